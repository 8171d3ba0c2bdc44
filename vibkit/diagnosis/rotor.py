"""A rotor diagnosis: which of the shaft's harmonics have grown since the machine was healthy."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from vibkit._internal.validation import Array
from vibkit.diagnosis.quality import clipped_share, why_unusable
from vibkit.diagnosis.running import (
    NAMEPLATE,
    estimate_speed,
    has_stated_speed,
    mean_speed,
    turns_of,
    why_stopped,
)
from vibkit.diagnosis.verdict import NOT_JUDGED
from vibkit.recording import Recording
from vibkit.signals.orders import order_spectrum
from vibkit.signals.spectrum import amplitude_spectrum
from vibkit.signals.statistics import ratio
from vibkit.units import parse_unit

ORDERS = np.array([0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9, 10])
RISE = 2.0  # a doubling, or 6 dB, is the usual mark of a real change
SAME_SPEED = 0.05  # within this share, speed alone changes a line far less than a doubling
FEWEST_TURNS = 15  # to part whole orders from half orders, with some floor between
# Velocity is each of these times the angular frequency to this power.
POWERS = {"acceleration": -1, "velocity": 0, "displacement": 1}
COLUMNS = ["baseline", "now", "ratio", "rose", "share"]


@dataclass(frozen=True)
class RotorVerdict:
    """What `diagnose_rotor` found (lesson 11)."""

    label: str
    """"unbalance", "misalignment", "looseness", "normal", "no clear signature" or "not judged"."""
    reason: str  #: Why, in a sentence or two.
    harmonics: pd.DataFrame
    """A row for each order: its RMS velocity over all channels in the "baseline" and "now" (in
    mm/s if the unit is known), their "ratio", whether it "rose", and its "share" of the velocity
    that these lines have gained. It is empty if the recording is not judged."""
    shaft_hz: float  #: The speed that the orders refer to.

    def __repr__(self) -> str:
        return f"{self.label}: {self.reason}"


def diagnose_rotor(recording: Recording, baseline: Recording | Iterable[Recording]) -> RotorVerdict:
    """Name a rotor fault from the shaft's harmonics that have at least doubled (lesson 11).

    "normal" means that no fault's pattern shows and no octave has doubled. A stopped machine or a
    failed sensor is "not judged". Any other change is "no clear signature".

    Args:
        recording: It needs `turns`: a tachometer, or `.with_speed(hz)`. A stated speed may be 3%
            out, and is refined. A channel that lies along the shaft should have "axial" in its
            name. An unknown unit is taken for an acceleration.
        baseline: One or more healthy recordings from the same sensors, also with `turns`. Those
            within 5% of the recording's speed are used.
    """
    recording = _at_best_speed(_motion_channels(recording))
    shaft_hz = mean_speed(recording)
    healthy = _same_speed(baseline, recording)
    if problem := _why_not_judged(recording, healthy):
        empty = pd.DataFrame(columns=COLUMNS).rename_axis("order")
        return RotorVerdict(NOT_JUDGED, problem, empty, shaft_hz)

    top = min(each.fs / 2 * np.diff(turns_of(each)).min() for each in [recording, *healthy])
    if top < 3.5:
        raise ValueError(f"Sample at {8 * shaft_hz:.0f} Hz or more, to see the third harmonic.")
    orders = ORDERS[top >= ORDERS + 0.5]
    lines, noise, octaves, rest = _powers(recording, orders, top)
    old_lines, old_noise, old_octaves, old_rest = (
        np.median(each, axis=0)
        for each in zip(*(_powers(one, orders, top) for one in healthy), strict=True)
    )
    # A blow shakes every frequency, the shaft's among them: so a line must outgrow the rest.
    rougher = float(np.sqrt(ratio(rest, old_rest).max()))
    now, before = np.sqrt(lines.sum(axis=0)), np.sqrt(old_lines.sum(axis=0))
    floor = np.sqrt(np.maximum(noise, old_noise).sum(axis=0))
    rose = now >= max(RISE, rougher) * np.maximum(before, floor)
    gained = np.maximum(lines - old_lines, 0)
    share = ratio(gained.sum(axis=0), gained.sum())
    columns = [before, now, ratio(now, before), rose, share]
    table = pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)), pd.Index(orders, name="order"))

    is_axial = ["axial" in name.lower() for name in recording.channels]
    at_1x = gained[:, orders == 1]
    label, reason = _pattern(table, at_1x[is_axial].sum() > at_1x.sum() / 2)
    if not label:
        label, reason = _no_pattern(table, float(np.sqrt(ratio(octaves, old_octaves).max())))
    if label in ("normal", "looseness") and any(map(clipped_share, recording.signals)):
        label = "no clear signature"
        reason = "The signal is clipped, which hides growth and makes harmonics. Lower the gain."
    return RotorVerdict(label, reason, table, shaft_hz)


def _pattern(table: pd.DataFrame, is_axial: bool) -> tuple[str, str]:
    """Return the fault whose pattern the risen lines make, and why; or two empty strings."""
    risen = table[table["rose"]]
    whole, halves = risen.index[risen.index % 1 == 0], risen.index[risen.index % 1 != 0]
    leader = table["share"].idxmax()
    leads = leader in whole and table["share"].max() > 0.5
    lead = (
        f"The {leader:g}x line is {table['ratio'][leader]:.1f} times its baseline, and holds "
        f"{table['share'].max():.0%} of the velocity that the harmonics have gained"
    )
    is_family = len(whole) >= 5 and whole[0] <= 2
    if len(halves) >= 2 and risen["share"][halves].sum() > 0.05:
        return "looseness", f"Half orders have risen ({_listed(halves)}), as when a part rattles."
    if leads and leader == 1 and is_axial:
        return "misalignment", f"{lead}, mostly along the shaft. A bent shaft does this too."
    if leads and leader == 1:
        also = f" Lines at {_listed(whole[1:])} rose too, so check for looseness first."
        return "unbalance", f"{lead}.{also if len(whole) > 2 else ''}"
    if leads and leader == 2:
        return "misalignment", f"{lead}."
    if is_family:
        return "looseness", f"Many harmonics have risen ({_listed(whole)}), as when a part knocks."
    return "", ""


def _no_pattern(table: pd.DataFrame, louder: float) -> tuple[str, str]:
    """Tell a machine that is as it was from one that has changed in some other way."""
    risen = table.index[table["rose"]]
    if louder >= RISE:
        reason = (
            f"One octave of the vibration is {louder:.1f} times its baseline, but the shaft's "
            "harmonics fit no rotor fault. Check the bearings, the coupling and the mounting."
        )
    elif len(risen) and risen[0] <= 3:
        reason = f"The vibration has risen at {_listed(risen)}, which fits no one rotor fault."
    else:
        return "normal", "No low harmonic of the shaft has doubled, and nor has any octave."
    return "no clear signature", reason


def _listed(orders: Iterable[float]) -> str:
    return ", ".join(f"{order:g}x" for order in orders)


def _powers(recording: Recording, orders: Array, top: float) -> tuple[Array, Array, Array, Array]:
    """Return mean squares, a row for each channel.

    They are of the velocity in each line, of the noise to expect there, of the velocity in each
    octave, and of the signal as recorded but without its lines.
    """
    at, amplitude = order_spectrum(recording.signals, recording.fs, turns_of(recording), top)
    step, at, amplitude = at[1], at[at > 1 / 3], amplitude[:, at > 1 / 3]
    omega = 2 * np.pi * mean_speed(recording) * at
    units = [parse_unit(unit) for unit in recording.units]
    to_mm_s = [
        1000 * unit.size * omega ** POWERS[unit.quantity] if unit.quantity in POWERS else 1 / at
        for unit in units
    ]
    power = amplitude**2 / 3  # 2 from peak to RMS, and 1.5 as Hann spreads a line over bins
    velocity = power * np.square(to_mm_s)
    distance = np.abs(at - orders[:, None])
    in_line = distance <= 2.01 * step + 0.002 * orders[:, None]  # the main lobe, and some wander
    is_floor = ~in_line.any(axis=0)
    # The median power of noise is ln 2 times its mean.
    noise = [np.median(velocity[:, is_floor & near], axis=1) for near in distance < 0.75]
    edges = [0, *2 ** np.arange(0.5, np.log2(top) - 0.5), top]
    octaves = [velocity[:, (at > low) & (at <= high)].sum(axis=1) for low, high in pairwise(edges)]
    return (
        velocity @ in_line.T,
        np.transpose(noise) * in_line.sum(axis=1) / np.log(2),
        np.transpose(octaves),
        power @ is_floor,
    )


def _motion_channels(recording: Recording) -> Recording:
    """Leave out a tachometer or a thermometer, if other channels are known to measure motion."""
    rows = [row for row, unit in enumerate(recording.units) if parse_unit(unit).quantity in POWERS]
    return recording.select(*rows) if rows else recording


def _at_best_speed(recording: Recording) -> Recording:
    """Return the longest unbroken stretch, with a stated speed refined from its vibration."""
    stated = mean_speed(recording)
    unbroken = recording.longest_stretch().cut(slice(None))  # the cut drops turns past its ends
    if unbroken.turns is None or len(unbroken.turns) <= FEWEST_TURNS:
        raise ValueError(
            f"The recording {recording.name!r} is too short: record {FEWEST_TURNS} unbroken turns "
            "or more."
        )
    if not has_stated_speed(unbroken):
        return unbroken
    try:
        return unbroken.with_speed(estimate_speed(unbroken, stated))
    except ValueError:  # no clear comb: take the speed that puts the most into 1x to 3x
        hz, amplitude = amplitude_spectrum(
            unbroken.signals, unbroken.fs, nfft=4 * unbroken.n_samples
        )
        trials = stated * np.linspace(1 - NAMEPLATE, 1 + NAMEPLATE, 801)
        power = np.interp(np.outer(trials, [1, 2, 3]), hz, np.sum(amplitude**2, axis=0))
        return unbroken.with_speed(trials[power.sum(axis=1).argmax()])


def _same_speed(baseline: Recording | Iterable[Recording], recording: Recording) -> list[Recording]:
    """Return the baselines at this recording's speed, in its rate, channels and units."""
    given = [baseline] if isinstance(baseline, Recording) else list(baseline)
    if not given or not all(isinstance(each, Recording) for each in given):
        raise ValueError("baseline must be a healthy Recording, or a list of them.")
    shaft_hz, like = mean_speed(recording), (recording.fs, recording.channels, recording.units)
    near = [
        _at_best_speed(_motion_channels(each).matched(*like))
        for each in given
        if abs(mean_speed(each) / shaft_hz - 1) <= SAME_SPEED + NAMEPLATE
    ]
    near = [each for each in near if abs(mean_speed(each) / shaft_hz - 1) <= SAME_SPEED]
    if near or all(_problems(recording)):  # a stopped machine's speed means nothing
        return near
    speeds = ", ".join(dict.fromkeys(f"{hz:.3g}" for hz in sorted(map(mean_speed, given))))
    raise ValueError(
        f"No baseline is within {SAME_SPEED:.0%} of this recording's speed, {shaft_hz:.3g} Hz: "
        f"they are at {speeds} Hz. Harmonics change with speed, so record one at this speed."
    )


def _problems(recording: Recording) -> list[str]:
    """Say for each channel why it shows no running machine, or give an empty string."""
    fs, shaft_hz = recording.fs, mean_speed(recording)
    return [why_unusable(x, fs) or why_stopped(x, fs, shaft_hz) for x in recording.signals]


def _why_not_judged(recording: Recording, healthy: list[Recording]) -> str:
    """Name a channel that has failed. One that never showed much of the machine is no loss."""
    problems = _problems(recording)
    for row, (x, problem) in enumerate(zip(recording.signals, problems, strict=True)):
        if all(problems) or (problem and all(_is_lost(x, each, row) for each in healthy)):
            return f"The channel {recording.channels[row]!r} cannot be judged: {problem}."
    for each in healthy:
        if all(problems := _problems(each)):
            raise ValueError(f"The baseline {each.name!r} cannot be used: {problems[0]}.")
    return ""


def _is_lost(x: Array, healthy: Recording, row: int) -> bool:
    """Whether a channel that worked in this baseline has since stuck, or fallen quiet."""
    before, fs = healthy.signals[row], healthy.fs
    has_failed = why_unusable(x, fs) or RISE * x.std() < before.std()
    return bool(has_failed) and not why_unusable(before, fs)
