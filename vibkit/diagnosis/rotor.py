"""The rotor detector: which of the shaft's harmonics have grown since the machine was healthy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from vibkit._internal.validation import Array, TooShort
from vibkit.dataset import named
from vibkit.diagnosis.baseline import Baseline, build_baseline
from vibkit.diagnosis.check import Check
from vibkit.diagnosis.finding import ALERT, NO_SIGNATURE, NORMAL, NOT_JUDGED, Finding
from vibkit.diagnosis.operating_states import DOUBLE
from vibkit.diagnosis.quality import clipped_share
from vibkit.diagnosis.speed import NAMEPLATE, mean_speed, turns_of, why_stopped
from vibkit.recording import Recording
from vibkit.signals.orders import order_spectrum
from vibkit.signals.speed import harmonic_product_speed, is_mains
from vibkit.signals.statistics import ratio
from vibkit.signals.velocity import is_motion, to_velocity

FAULTS = ("unbalance", "misalignment", "looseness")
ORDERS = np.array([0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9, 10])
SAME_SPEED = 0.05  # within this share, speed alone changes a line far less than a doubling
FEWEST_TURNS = 15  # to part whole orders from half orders, with some floor between
OUTGROWS = 1.15  # times the rest: more than two ratios differ by chance when only the gain changed
OFF_ORDER = 0.35  # bins: a line's centre is known better than this, once it has doubled
WANDER = 0.002  # of its frequency: how far a line moves with a steady shaft's speed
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

    >>> time, noise = np.arange(8000) / 4000, np.random.default_rng(0).normal(0, 0.01, (2, 8000))
    >>> signals = np.outer([0.02, 0.1], np.sin(2 * np.pi * 24 * time)) + noise
    >>> before, now = (vk.Recording(x, 4000, units="g").with_speed(24) for x in signals)
    >>> vk.diagnose_rotor(now, before).label
    'unbalance'
    """
    given = [baseline] if isinstance(baseline, Recording) else list(baseline)
    if not given or not all(isinstance(each, Recording) for each in given):
        raise ValueError("baseline must be a healthy Recording, or a list of them.")
    recording = _motion_channels(recording)
    healthy = [_motion_channels(each) for each in _near_speed(named(given), recording, NAMEPLATE)]
    healthy = [each.matched(recording.fs, recording.channels, recording.units) for each in healthy]
    for each in healthy:
        if why := why_stopped(each, mean_speed(each)):
            raise ValueError(f"The baseline {each.name!r} cannot be used: {why}.")
    rotor = RotorDetector(healthy, build_baseline(healthy))
    check, why = Check(recording, rotor.baseline), why_stopped(recording, mean_speed(recording))
    verdict = rotor.verdict(check) if check.is_comparable and not why else None
    if verdict and (verdict.label != NORMAL or not check.lost):
        return verdict
    reason = " ".join(check.lost) or f"The recording cannot be judged: {why}."
    empty = pd.DataFrame(columns=COLUMNS).rename_axis("order")
    return RotorVerdict(NOT_JUDGED, reason, empty, mean_speed(recording))


class Powers(NamedTuple):
    """Mean squares, with a row for each channel."""

    lines: Array  #: Of the velocity in each order's line.
    moments: Array  #: The same, times the line's distance from its order in orders.
    noise: Array  #: Of the noise to expect in each line.
    octaves: Array  #: Of the velocity in each octave.
    rest: Array  #: Of the signal as recorded, without its lines.


class RotorDetector:
    """Compares a recording's harmonics with those of healthy recordings in its operating state."""

    def __init__(self, healthy: Sequence[Recording], baseline: Baseline) -> None:
        self.healthy, self.baseline = named(healthy), baseline
        self._steady: dict[Recording, Recording] = {}
        self._powers: dict[tuple[Recording, tuple[str, ...], float], Powers] = {}

    def finding(self, check: Check) -> Finding:
        """Return the verdict as a finding. Raises ValueError if there can be none."""
        verdict = self.verdict(check)
        if verdict.label not in FAULTS:
            return Finding(verdict.reason, verdict.label)
        cause = f"{verdict.label.capitalize()}. {verdict.reason}"
        text = "The vibration at the shaft's speed, or at a multiple of it, has at least doubled."
        return Finding(text, verdict.label, at_once=ALERT, cause=cause)

    def verdict(self, check: Check) -> RotorVerdict:
        """Judge the channels that can be compared with the baseline."""
        recording = _motion_channels(_steady(check).select(*range(len(check.compared))))
        healthy = self._healthy_for(check, recording)
        nyquist = min(each.fs / 2 * np.diff(turns_of(each)).min() for each in healthy)
        top = min(nyquist * (1 - SAME_SPEED), recording.fs / 2 * np.diff(turns_of(recording)).min())
        if top < 3.5:
            needed = 8 * mean_speed(recording)
            raise ValueError(f"Sample at {needed:.0f} Hz or more, to see the third harmonic.")
        keys = [(each, recording.channels, top) for each in healthy]
        for key in set(keys) - set(self._powers):
            self._powers[key] = _powers(key[0].select(*recording.channels), top)
        columns = zip(*(self._powers[key] for key in keys), strict=True)
        before = Powers(*(np.median(column, axis=0) for column in columns))
        return _compare(recording, _powers(recording, top), before)

    def _healthy_for(self, check: Check, recording: Recording) -> list[Recording]:
        """Return those at a recording's speed and, if the baseline names them, in its state."""
        names = {each.name for each in self.baseline.members_in(check.state(trusted=True))}
        healthy = [each for each in self.healthy if each.name in names] or self.healthy
        healthy = _near_speed(healthy, recording, NAMEPLATE)
        for each in set(healthy) - set(self._steady):
            self._steady[each] = _steady(Check(each, self.baseline))
        return _near_speed([self._steady[each] for each in healthy], recording)


def _compare(recording: Recording, now: Powers, before: Powers) -> RotorVerdict:
    orders, shaft_hz = ORDERS[: now.lines.shape[1]], mean_speed(recording)
    # An impact excites every frequency, the shaft's among them: so a line must outgrow the rest.
    rougher = float(np.sqrt(ratio(now.rest, before.rest).max()))
    new, old = np.sqrt(now.lines.sum(axis=0)), np.sqrt(before.lines.sum(axis=0))
    floor = np.sqrt(np.maximum(now.noise, before.noise).sum(axis=0))
    rose = new >= max(DOUBLE, OUTGROWS * rougher) * np.maximum(old, floor)
    gained = np.maximum(now.lines - before.lines, 0)
    columns = [old, new, ratio(new, old), rose, ratio(gained.sum(axis=0), gained.sum())]
    table = pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)), pd.Index(orders, name="order"))

    is_axial = ["axial" in name.lower() for name in recording.channels]
    at_1x = gained[:, orders == 1]
    label, reason = _pattern(table, at_1x[is_axial].sum() > at_1x.sum() / 2)
    if label == "misalignment" and table["share"].idxmax() == 2:
        offset = (now.moments - before.moments)[:, orders == 2].sum() / gained[:, orders == 2].sum()
        if rival := _rival_of_2x(2 + offset, recording):
            label, reason = NO_SIGNATURE, rival
    if not label:
        louder = float(np.sqrt(ratio(now.octaves, before.octaves).max()))
        label, reason = _no_pattern(table, louder)
    if label in (NORMAL, "looseness") and any(map(clipped_share, recording.signals)):
        label = NO_SIGNATURE
        reason = "The signal is clipped, which hides growth and makes harmonics. Lower the gain."
    return RotorVerdict(label, reason, table, shaft_hz)


def _rival_of_2x(order: float, recording: Recording) -> str:
    """Say what else the line that rose at this order may be, if it is not surely the shaft's 2x."""
    shaft_hz = mean_speed(recording)
    hz, slack = order * shaft_hz, OFF_ORDER / recording.seconds + 2 * WANDER * shaft_hz
    apart = abs(hz - 2 * shaft_hz)
    is_electrical = hz < 125 and is_mains(hz / 2, (slack if apart <= slack else apart) / 2)
    if apart <= slack and not is_electrical:
        return ""
    source = "twice the line frequency (an electrical fault)"
    source = source if is_electrical else f"a belt, another shaft or {source}"
    advice = "Record while the power is cut: an electrical line vanishes at once, and 2x fades."
    if apart > slack:
        advice = (
            f"Record for {max(4 / apart, 2 * recording.seconds):.0f} s or more to resolve them."
        )
    return (
        f"The line that rose is at {hz:.1f} Hz ({order:.2f}x). This recording cannot tell the "
        f"shaft's 2x, at {2 * shaft_hz:.1f} Hz, from {source}. {advice}"
    )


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
        return "looseness", f"Many harmonics have risen ({_listed(whole)}), as from impacts."
    return "", ""


def _no_pattern(table: pd.DataFrame, louder: float) -> tuple[str, str]:
    """Tell a machine that is as it was from one that has changed in some other way."""
    risen = table.index[table["rose"]]
    if louder >= DOUBLE:
        reason = (
            f"One octave of the vibration is {louder:.1f} times its baseline, but the shaft's "
            "harmonics fit no rotor fault. Check the bearings, the coupling and the mounting."
        )
    elif len(risen) and risen[0] <= 3:
        reason = f"The vibration has risen at {_listed(risen)}, which fits no one rotor fault."
    else:
        return NORMAL, "No low harmonic of the shaft has doubled, and nor has any octave."
    return NO_SIGNATURE, reason


def _listed(orders: Iterable[float]) -> str:
    return ", ".join(f"{order:g}x" for order in orders)


def _powers(recording: Recording, top: float) -> Powers:
    """Measure a recording's order spectrum, up to the order `top`."""
    orders = ORDERS[top >= ORDERS + 0.5]
    at, amplitude = order_spectrum(recording.signals, recording.fs, turns_of(recording), top)
    step, at, amplitude = at[1], at[at > 1 / 3], amplitude[:, at > 1 / 3]
    hz = mean_speed(recording) * at
    to_mm_s = [to_velocity(unit, hz) if is_motion(unit) else 1 / at for unit in recording.units]
    power = amplitude**2 / 3  # 2 from peak to RMS, and 1.5 as Hann spreads a line over bins
    velocity = power * np.square(to_mm_s)
    offset = at - orders[:, None]
    in_line = np.abs(offset) <= 2.01 * step + WANDER * orders[:, None]  # Hann's main lobe
    is_floor = ~in_line.any(axis=0)
    noise = [np.median(velocity[:, is_floor & near], axis=1) for near in np.abs(offset) < 0.75]
    edges = [0, *2 ** np.arange(0.5, np.log2(top) - 0.5), top]
    octaves = [velocity[:, (at > low) & (at <= high)].sum(axis=1) for low, high in pairwise(edges)]
    return Powers(
        lines=velocity @ in_line.T,
        moments=velocity @ (in_line * offset).T,
        noise=np.transpose(noise) * in_line.sum(axis=1) / np.log(2),  # its median is ln 2 x mean
        octaves=np.transpose(octaves),
        rest=power @ is_floor,
    )


def _motion_channels(recording: Recording) -> Recording:
    """Leave out a tachometer or a thermometer, if other channels are known to measure motion."""
    rows = [row for row, unit in enumerate(recording.units) if is_motion(unit)]
    return recording.select(*rows) if rows else recording


def _steady(check: Check) -> Recording:
    """Return the longest usable stretch. If its speed is unconfirmed, align it with 1x to 3x."""
    turns_of(check.recording)
    recording = check.unbroken
    if recording.turns is None or len(recording.turns) <= FEWEST_TURNS:
        raise TooShort(
            f"The recording {recording.name!r} is too short: record {FEWEST_TURNS} unbroken turns "
            "or more."
        )
    if check.refined[1] < NAMEPLATE:
        return recording
    near = mean_speed(recording)
    speed = harmonic_product_speed(recording.signals, recording.fs, near, NAMEPLATE)
    return recording.with_speed(speed)


def _near_speed(healthy: list[Recording], now: Recording, slack: float = 0.0) -> list[Recording]:
    """Return the healthy recordings at the speed of this one, which may be out by `slack`."""
    shaft_hz = mean_speed(now)
    if near := [r for r in healthy if abs(mean_speed(r) / shaft_hz - 1) <= SAME_SPEED + slack]:
        return near
    speeds = ", ".join(dict.fromkeys(f"{hz:.3g}" for hz in sorted(map(mean_speed, healthy))))
    raise ValueError(
        f"No baseline is within {SAME_SPEED:.0%} of this recording's speed, {shaft_hz:.3g} Hz: "
        f"they are at {speeds} Hz. Harmonics change with speed, so record one at this speed."
    )
