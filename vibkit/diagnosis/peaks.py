"""The table of a recording's spectral peaks, and the one among them that has risen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vibkit._internal.validation import Array
from vibkit.diagnosis.check import Check
from vibkit.diagnosis.finding import Finding
from vibkit.diagnosis.levels import level_headings
from vibkit.diagnosis.machine import CENTRE, Machine, name_line
from vibkit.diagnosis.spectral.verdict import Verdict
from vibkit.diagnosis.speed import ESTIMATE, NAMEPLATE, has_stated_speed, mean_speed, refine_speed
from vibkit.kinematics import Bearing, GearPair
from vibkit.recording import Recording, check_is_recording
from vibkit.signals.levels import VELOCITY
from vibkit.signals.spectrum import averaged_spectrum, find_lines
from vibkit.signals.statistics import running_median
from vibkit.signals.velocity import is_motion, to_velocity

LONGEST_SEGMENT = 32  # s: fine enough for pole-pass sidebands. Longer recordings are averaged
SPEED_SECONDS = 4  # of a recording, from which a stated speed is refined
MOST_WANDER = 0.05  # beyond this share, the speed is not steady and lines need order tracking
RISEN = 6  # dB


def peaks(
    recording: Recording,
    channel: int | str = 0,
    *,
    bearing: Bearing | None = None,
    gears: GearPair | Sequence[GearPair] | None = None,
    blades: int | None = None,
    belt_hz: float | None = None,
    supply_hz: float | None = None,
) -> pd.DataFrame:
    """List the peaks of a recording's spectrum, tallest first, and what each can be (lesson 14).

    The forcing frequencies are those of Randall (2011), Vibration-based Condition Monitoring.

    Args:
        recording: With `turns`, peaks get orders. A stated speed is refined from the vibration.
        channel: Its name or position.
        bearing: A rolling bearing on the shaft whose speed the recording has.
        gears: A gear pair that this shaft drives, or several, each driven by the one before.
        blades: The number of blades or vanes on this shaft.
        belt_hz: How often the whole belt goes round in a second.
        supply_hz: The line frequency of the electrical supply, such as 50 or 60.

    Returns:
        The columns "hz", "order" (NaN with no speed), "mm/s" (RMS) and "source", which names all
        that this resolution cannot tell apart, or is empty. If the unit is not one of motion,
        "mm/s" is NaN, and a column "rms" gives the size as recorded.

    >>> x = 0.1 * np.sin(2 * np.pi * 148.2 * np.arange(8000) / 4000)
    >>> vk.peaks(vk.Recording(x, 4000, units="g").with_speed(24.7), blades=6).round(2)
          hz  order  mm/s                  source
    0  148.2    6.0  0.74  6x, vane or blade pass
    """
    machine = Machine("", bearing, gears=gears, blades=blades, belt_hz=belt_hz, supply_hz=supply_hz)
    return _peak_table(recording, channel, machine)


def one_channel(recording: Recording, channel: int | str) -> Recording:
    """Return the longest unbroken stretch of one channel."""
    check_is_recording(recording)
    is_alone = len(recording.channels) == 1 and channel in (0, *recording.channels)
    one = (recording if is_alone else recording.select(channel)).longest_stretch()
    if one.n_samples < 64:
        raise ValueError(f"{one.name!r} is too short: a spectrum needs 64 samples without a gap.")
    return one


def speed_of(recording: Recording) -> tuple[float | None, float]:
    """Return the shaft's speed in Hz, if it is known, and the share by which it wanders."""
    unbroken = recording.longest_stretch()
    if unbroken.turns is None:
        return recording.shaft_hz, ESTIMATE
    if has_stated_speed(unbroken):
        seconds = max(SPEED_SECONDS, 40 / mean_speed(unbroken))
        start = unbroken.cut(slice(round(seconds * unbroken.fs)))
        refined, error = refine_speed(start, slice(None))
        return mean_speed(refined) if error < NAMEPLATE else _nearest_line(start), ESTIMATE
    speeds = 1 / running_median(np.diff(unbroken.turns), 9)  # without the pulses' jitter
    return mean_speed(unbroken), max(ESTIMATE, float(np.ptp(speeds) / speeds.mean()))


def _nearest_line(recording: Recording) -> float:
    """Return the line that a stated speed must mean, or that speed if none is clearly another."""
    stated = mean_speed(recording)
    spectra = [averaged_spectrum(x, recording.fs, len(x)) for x in recording.signals]
    lines = np.concatenate([find_lines(each)[0] for each in spectra])
    nearest = min(lines, key=lambda hz: abs(hz - stated), default=stated)
    is_1x = CENTRE / recording.seconds < abs(nearest - stated) <= NAMEPLATE * stated
    return float(nearest) if is_1x else stated


def _peak_table(recording: Recording, channel: int | str, machine: Machine) -> pd.DataFrame:
    one = one_channel(recording, channel)
    shaft_hz, wander = speed_of(recording)
    spectrum = averaged_spectrum(one.signals[0], one.fs, round(LONGEST_SEGMENT * one.fs))
    wander, unit = min(wander, MOST_WANDER), one.units[0]
    hz, rms = find_lines(spectrum, wander)
    sources = machine.forcing_frequencies(shaft_hz, wander)
    table = pd.DataFrame({"hz": hz, "order": hz / (shaft_hz or np.nan)})
    table["mm/s"] = rms * to_velocity(unit, hz) if is_motion(unit) else np.nan
    table["source"] = pd.Series([name_line(f, spectrum.hz[1], sources) for f in hz], dtype=str)
    if is_motion(unit):
        return table.sort_values("mm/s", ascending=False, ignore_index=True)
    return table.assign(rms=rms).sort_values("rms", ascending=False, ignore_index=True)


def line_finding(check: Check, channel: str, machine: Machine, verdict: Verdict | None) -> Finding:
    """Name the tallest line that has risen on a channel. It is no evidence, and sets no state."""
    table = _peak_table(check.recording.cut(check.longest), channel, machine)
    if verdict and len(verdict.spectra):
        has_risen = _rises(table, verdict.spectra, channel, check.matched.shaft_hz) >= RISEN
    else:  # with no healthy spectrum, a line has surely risen if it outgrew the overall velocity
        has_risen = (table["mm/s"] > _healthy_velocity(check, channel)) & (table["hz"] >= 10)
    if not has_risen.any():
        return Finding()
    line = table[has_risen].iloc[0]
    order = f" ({line['order']:.2f}x)" if line["order"] > 0 else ""
    size = f", at {line['mm/s']:.2g} mm/s" if line["mm/s"] > 0 else ""
    source = f" It can be: {line['source']}." if line["source"] else ""
    text = f"The tallest line that rose is at {line['hz']:.1f} Hz{order} on {channel}{size}."
    return Finding(text + source, label=line["source"])


def _rises(table: pd.DataFrame, spectra: pd.DataFrame, channel: str, speed: float | None) -> Array:
    """Return each peak's rise in dB, from the nearest of the diagnoser's features."""
    own = spectra[(spectra["channel"] == channel) & (spectra["view"] == "spectrum")]
    hz = own["at"] * (speed if own["unit"].iloc[0] == "orders" else 1)
    now, healthy = (np.interp(table["hz"], hz, own[n], right=0) for n in ("recording", "healthy"))
    return now - healthy


def _healthy_velocity(check: Check, channel: str) -> float:
    """Return the baseline's RMS velocity on a channel in mm/s, or NaN if it has none."""
    assert check.baseline
    row = check.matched.channels.index(channel)
    levels = check.baseline.states.levels[check.state(), check.compared[row]]
    _, unit, scale = level_headings(check.baseline.fs, check.matched.units[row])[VELOCITY]
    return scale * levels[VELOCITY] if unit == "mm/s" and len(levels) > VELOCITY else np.nan
