"""From a file's columns to a Recording: the right samples, rate and shaft turns, or a question."""

from collections.abc import Sequence

import numpy as np

from vibkit._internal.validation import Array
from vibkit.reading.cells import has_word, is_unit
from vibkit.reading.roles import Roles, assign_roles
from vibkit.reading.table import FEW, ArgumentNeeded, Column, ReadError, Table
from vibkit.reading.timing import rate_and_gaps, settled_rate
from vibkit.recording import Recording
from vibkit.signals.orders import shaft_turns, turns_from_pulses
from vibkit.units import conversion, plain

OVERLOAD = 9e37  # SCPI instruments write 9.9e37 for infinity
SPEED_WORDS = "speed drehzahl vitesse velocidad"
IN_HZ = {"hz": 1, "1/s": 1, "rps": 1, "rev/s": 1, "rad/s": 0.5 / np.pi}
IN_HZ |= dict.fromkeys(["rpm", "cpm", "1/min", "r/min", "u/min", "tr/min", "rev/min"], 1 / 60)


def assemble(
    table: Table,
    fs: float | None,
    channels: Sequence[str | int] | None,
    units: str | Sequence[str] | None,
    time_unit: str | None,
    tacho: str | int | None,
    pulses: int,
) -> Recording:
    """Build the recording. This empties `table`, to spare memory."""
    if max((len(column.filled) for column in table.columns), default=0) < 2:
        raise ReadError("it has fewer than two samples.")
    roles = assign_roles(table, channels, tacho, time_unit)
    signals, tachometer, clock = roles.signals, roles.tacho, roles.clock
    start = clock.filled[0] * (clock.seconds or 1) if clock else 0
    gaps, breaks = _drop_incomplete_rows(table, roles, asked=channels is not None)
    gaps = np.concatenate([gaps, *(_skips(counter.values) for counter in roles.counters)])
    length, is_checked = len(signals[0].values), bool(roles.counters)
    if clock:
        fs, timing = rate_and_gaps(table, clock, signals[0].fs, fs, time_unit)
        gaps, is_checked = np.r_[gaps, timing.gaps], is_checked or not timing.doubt
    else:
        fs = settled_rate(fs, signals[0].fs)
    if len(breaks) and not is_checked:  # no time or counter says whether samples were lost there
        if len(breaks) > max(2, FEW * length):
            raise ReadError(
                f"its rows are interrupted {len(breaks)} times. Correct or delete those."
            )
        table.notes.append(f"The samples are interrupted {len(breaks)} time(s). Each is a gap.")
        gaps = np.r_[gaps, breaks]
    table.columns.clear()
    del roles, clock

    given = [column.name for column in signals]
    names = [
        name if name and given.count(name) == 1 else f"{name or 'channel'} {number}"
        for number, name in enumerate(given, start=1)
    ]
    is_single = all(column.values.dtype == np.float32 for column in signals)
    samples = np.array([c.values for c in signals], np.float32 if is_single else np.float64)
    for row, name in zip(samples, names, strict=True):
        if max(row.max(), -row.min()) > OVERLOAD:
            table.notes.append(_clip_overloads(row, name))
    inside = [int(gap) for gap in gaps if 0 < gap < length]
    recording = Recording(
        samples, fs, names, _units(signals, units), "", None, inside, table.simulated, table.notes
    )
    return _with_turns(recording, tachometer, pulses, start) if tachometer else recording


def _clip_overloads(x: Array, name: str) -> str:
    """Keep infinite samples at the channel's limits: they are the hardest impacts of all."""
    finite = x[np.abs(x) <= OVERLOAD]
    if not len(finite):
        raise ReadError(f"every sample of {name!r} is infinite. Choose a wider range.")
    np.clip(x, finite.min(), finite.max(), out=x)
    return (
        f"{name!r} was overloaded: {len(x) - len(finite)} infinite sample(s) were set to its "
        "highest or lowest value, so its peaks are understated."
    )


def _drop_incomplete_rows(table: Table, roles: Roles, asked: bool) -> tuple[Array, Array]:
    """Drop the rows that lack a value. Return those that follow a loss, and an interruption."""
    axes = [*roles.counters, *filter(None, [roles.clock])]
    breaks = np.unique([row for column in roles.sampled for row in column.breaks]).astype(int)
    for column in roles.sampled:  # a slope, worked out from its neighbours, lacks just its ends
        x = column.values
        if len(x) - 2 == len(column.filled) > 0 and np.isnan(x[[0, -1]]).all():
            column.values = column.filled = np.pad(column.filled, 1, "edge")
            table.notes.append(f"The ends of {column.name!r} were filled from their neighbours.")
    missing = {column: np.isnan(column.values) for column in roles.sampled}
    is_dropped = np.any([*missing.values(), *(~np.isfinite(axis.values) for axis in axes)], axis=0)
    if not len(dropped := np.flatnonzero(is_dropped)):
        return dropped, breaks
    is_lost = is_dropped.copy()
    if axes:  # rows that are empty, or another sensor's, are no loss unless the time says so
        sparse = [c for c in table.columns if len(c.filled) < len(c.values) == len(is_lost)]
        is_others = np.any([~np.isnan(c.values) for c in sparse if c not in axes], axis=0)
        is_empty = np.all([np.isnan(axis.values) for axis in axes], axis=0)
        is_lost &= ~((is_others | is_empty) & np.all([*missing.values()], axis=0))
    if asked or len({len(column.filled) for column in roles.sampled}) == 1:
        # Channels that were named, or that start and end alike, keep the span that they share.
        is_lost[: is_dropped.argmin()] = is_lost[len(is_lost) - is_dropped[::-1].argmin() :] = False
    _check_few_lost(table, missing, is_lost, kept := len(is_lost) - len(dropped))
    table.notes.append(
        f"Left out {len(dropped)} row(s) with a cell that is empty or no number, the first "
        f"being data row {dropped[0] + 1}."
    )
    for column in {*missing, *axes}:
        column.values = column.filled = column.values[~is_dropped]
    follows = dropped - np.arange(len(dropped))
    breaks = np.union1d(breaks - np.searchsorted(dropped, breaks), follows[~is_lost[dropped]])
    return follows[is_lost[dropped]], breaks[(breaks > 0) & (breaks < kept)]


def _check_few_lost(table: Table, missing: dict[Column, Array], is_lost: Array, kept: int) -> None:
    allowed = max(2, FEW * (is_lost.sum() + kept))
    if is_lost.sum() <= allowed and kept >= 2:
        return
    problem = (
        f"{is_lost.sum()} of its {len(is_lost)} rows have a cell that is empty or no number, "
        f"first in data row {is_lost.argmax() + 1}, and only {FEW:.0%} may"
    )
    groups: dict[bytes, list[Column]] = {}
    for column, rows in missing.items():
        groups.setdefault(rows.tobytes() if rows.sum() > allowed else b"", []).append(column)
    if len(groups) == 1:
        raise ReadError(f"{problem}. Correct or delete them.")
    choices = " or ".join(f"channels={table.listed(group)}" for group in groups.values())
    raise ArgumentNeeded(
        f"{problem}. Pass {choices}. If one only starts late or ends early, "
        "name them all to keep the rows that they share."
    )


def _skips(counter: Array) -> Array:
    """Return the rows at which a counter jumps, other than from its top back to its bottom."""
    steps = np.diff(counter.astype(float))
    return 1 + np.flatnonzero((steps != 1) & (steps != -np.ptp(counter.astype(float))))


def _units(signals: list[Column], units: str | Sequence[str] | None) -> list[str]:
    if units is None:
        return [column.unit for column in signals]
    units = [units] * len(signals) if isinstance(units, str) else list(units)
    for column, unit in zip(signals, units, strict=False):
        if is_unit(column.unit) and conversion(column.unit, unit) != 1:
            raise ArgumentNeeded(
                f"it gives {column.name!r} in {column.unit}, not {unit}. units= only names a unit "
                "that the file leaves out; it converts nothing."
            )
    return units


def _with_turns(recording: Recording, tacho: Column, pulses: int, start: float) -> Recording:
    """Return the recording with its `turns`. Its own clock reads `start` seconds at first."""
    x = tacho.filled.astype(float)
    in_hz = IN_HZ.get(plain(tacho.unit) or ("rpm" if has_word(tacho.heading, "rpm") else ""))
    # Pulses swing between low and high again and again. A speed does not.
    top = np.abs(x).max()
    is_level = np.count_nonzero(np.diff(x[(x < top / 3) | (x > top / 1.5)] > top / 2)) < 5
    if len(x) != recording.n_samples:
        kind, turns = "the times of pulses", _from_times(recording, tacho, pulses, start)
    elif is_level and in_hz:
        angle = np.r_[0, np.cumsum(np.abs(x))] * in_hz / recording.fs
        if angle[-1] < 1:
            raise ReadError(f"by {tacho.name!r}, the shaft completes no turn. Was it turning?")
        rows = np.interp(np.arange(int(angle[-1]) + 1), angle, np.arange(len(angle)))
        kind, turns = "the shaft's speed", rows / recording.fs
    elif is_level and x.min() > 0 and tacho.unit != "V" and has_word(tacho.heading, SPEED_WORDS):
        raise ReadError(f"{tacho.name!r} is a speed, but not in rpm or Hz. Pass shaft_hz= instead.")
    else:
        kind, turns = f"{pulses} pulse(s) per turn", _from_pulses(recording, x, pulses)
    note = f"{tacho.name!r} was read as a tachometer that gives {kind}."
    return recording.replace(turns=turns, notes=[*recording.notes, note])


def _from_pulses(recording: Recording, tacho: Array, pulses: int) -> Array:
    """Take a stretch at a time, as no pulse is counted in a gap."""
    turns, failures = [], []
    for stretch in recording.stretches():
        try:
            found = shaft_turns(tacho[stretch], recording.fs, pulses)
            turns.append(stretch.start / recording.fs + found)
        except ValueError as error:
            failures.append(((stretch.stop - stretch.start) / recording.fs, error))
    one_turn = np.median(np.concatenate([*map(np.diff, turns)])) if turns else 0
    for seconds, failure in failures:
        if seconds > 3 * one_turn:  # a shorter stretch may simply hold no whole turn
            raise failure
    return np.concatenate(turns)


def _from_times(recording: Recording, tacho: Column, pulses: int, start: float) -> Array:
    """With no unit, whole numbers that end with the recording count samples. Others are seconds."""
    times = tacho.filled.astype(float)
    if tacho.seconds or not np.array_equal(times, np.round(times)):
        times = times * (tacho.seconds or 1) - start
    elif 0 <= recording.n_samples - times[-1] < 2 * np.diff(times).max():
        times = times / recording.fs
    inside = times[(times >= 0) & (times <= recording.seconds)]
    if len(inside) <= max(pulses, len(times) / 100) or recording.gaps:
        raise ReadError(
            f"{tacho.name!r} seems to list the times of pulses, but they do not fit an unbroken "
            f"{recording.seconds:.4g} s. Leave tacho= out, and call .replace(turns=...) on what "
            "is read, with the time of each turn in seconds from the first sample."
        )
    return turns_from_pulses(inside, pulses)
