"""Giving each of a file's columns its role: time, row number, signal, or left out with a note."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vibkit._internal.validation import Array
from vibkit.reading import cells
from vibkit.reading.layout import shared_columns_error
from vibkit.reading.table import FEW, LOOK, ArgumentNeeded, Column, ReadError, Table, spectrum_error
from vibkit.recording import RUN_NUMBER
from vibkit.units import parse_unit, plain, split_unit

ByRole = dict[str, list[Column]]


@dataclass
class Roles:
    """The columns that make the recording."""

    signals: list[Column]
    tacho: Column | None
    sampled: list[Column]  #: The signals, and the tachometer unless it lists its pulses' times.
    clock: Column | None
    counters: list[Column]


def assign_roles(
    table: Table, wanted: Sequence[str | int] | None, tacho: str | int | None, time_unit: str | None
) -> Roles:
    """Return the columns to use, and note each of the others in `table`."""
    if cells.says_frequency(table.axis_unit):
        raise spectrum_error(f"its horizontal axis is in {table.axis_unit}")
    pulses = None if tacho is None else _find(table, tacho, table.columns)
    split = _join_split_clock(table, time_unit)
    found = defaultdict(list, clock=split[-1:])
    for column in table.columns:
        if column not in [*split, pulses]:
            found[_role(column, table)].append(column)
    _check_a_row_per_instant(table, found["signal"])
    clocks, counters = sorted(found["clock"], key=_rank), found["counter"]
    if time_unit and not clocks:  # then a column that counts in ones is the time
        clocks, counters = counters[:1], counters[1:]

    signals = _signals(table, found, wanted, pulses)
    sampled = [*signals, pulses] if pulses and not _lists_times(pulses, signals[0]) else signals
    clock = _common_clock(table, sampled, clocks, pulses)
    counters = [counter for counter in counters if _may_time(counter, signals[0])]
    used = [*signals, pulses, *counters, clock, *(split if clock in split else [])]
    table.leave_out("the columns", table.listed([c for c in table.columns if c not in used]))
    if clock and not clock.says_time:
        table.notes.append(f"{clock.name or 'An unnamed column'} climbs, and was taken for time.")
    return Roles(signals, pulses, sampled, clock, counters)


def _role(column: Column, table: Table) -> str:
    """Return "signal", "frequency", "counter" or "clock"."""
    if not _is_axis(column, table):
        return "signal"
    if cells.says_frequency(column.heading, column.unit):
        return "frequency"
    return "counter" if _is_counter(column) else "clock"


def _signals(
    table: Table, found: ByRole, wanted: Sequence[str | int] | None, tacho: Column | None
) -> list[Column]:
    """Return the channels that are wanted, or else all the waveforms. Refuse a spectrum."""
    rest, frequencies = found["signal"], found["frequency"]
    if not rest:
        raise ReadError("it has no column of samples, only time, row numbers or a tachometer.")
    spectra = [column for column in rest if _is_spectrum(column, frequencies, found["clock"])]
    if wanted is None:
        signals = _waveforms(table, [column for column in rest if column not in spectra] or spectra)
    elif not (signals := [c for c in _chosen(table, wanted, found) if c is not tacho]):
        raise ReadError("it has no channel but the tachometer's.")
    if set(signals) & set(spectra):
        axis = f"its axis is {frequencies[0].name or frequencies[0].unit!r}" if frequencies else ""
        raise spectrum_error(axis or "it has complex values, or a unit per Hz")
    if wanted is None and any(_are_beside(axis, signals[0]) for axis in frequencies):
        raise ArgumentNeeded(
            f"it has time and frequency. Choose channels= from {table.listed(signals)}."
        )
    return signals


def _lists_times(tacho: Column, signal: Column) -> bool:
    """Whether a tachometer is a short list of its pulses' times, not sampled with the signal."""
    is_short = 2 < 2 * len(tacho.filled) < len(signal.filled)
    return is_short and bool(np.all(np.diff(tacho.filled.astype(float)) > 0))


def _waveforms(table: Table, columns: list[Column]) -> list[Column]:
    """Leave out columns that are all but empty, and those in a unit that no waveform has."""
    fullest = max(len(column.filled) for column in columns)
    columns = [column for column in columns if len(column.filled) > FEW * fullest]
    others = ("time", "temperature", "share")
    waves = [column for column in columns if parse_unit(column.unit).quantity not in others]
    if 1 < len(waves) < len(columns) and not all(column.unit for column in waves):
        raise ArgumentNeeded(
            "it logs other things too, and has no units to tell the vibration by. "
            f"Choose channels= from {table.listed(columns)}."
        )
    return waves or columns


def _chosen(table: Table, wanted: Sequence[str | int], found: ByRole) -> list[Column]:
    rest, axes = found["signal"], found["clock"] + found["counter"] + found["frequency"]
    if any(column.name for column in rest) or not all(isinstance(name, str) for name in wanted):
        times = [axis for axis in axes if axis.says_time or axis is table.columns[0]]
        return [_find(table, name, rest, times) for name in wanted]
    if len(wanted) != len(rest):
        raise ArgumentNeeded(
            f"channels= gives {len(wanted)} name(s) for {len(rest)} unnamed column(s). "
            "Name them all, or pick some by position, as in channels=[1, 2]."
        )
    for column, name in zip(rest, wanted, strict=True):
        column.name = str(name)
    return rest


def _find(
    table: Table, wanted: str | int, offered: list[Column], times: Sequence[Column] = ()
) -> Column:
    """Return the column that has this position or name or, failing that, nearly this name."""

    def spellings(name: str) -> list[str]:
        return [name, split_unit(name)[0], name.rpartition(".")[2], RUN_NUMBER.sub("", name)]

    exact = [c for place, c in enumerate(table.columns) if wanted in (place, c.name, c.variable)]
    near = [c for c in table.columns if plain(str(wanted)) in map(plain, spellings(c.name))]
    if len(found := exact or near) != 1:
        problem = f"it has {'more than one' if found else 'no'} column {wanted!r}"
    elif found[0] in times:
        problem = f"{wanted!r} holds time or row numbers, not a signal"
    else:
        return found[0]
    raise ArgumentNeeded(f"{problem}. Choose channels= or tacho= from {table.listed(offered)}.")


def _common_clock(
    table: Table, signals: list[Column], clocks: list[Column], tacho: Column | None
) -> Column | None:
    """Return the signals' time column, having checked that they were recorded together."""
    own = {signal: _own_clock(table, signal, clocks) for signal in signals}

    def together(one: Column, other: Column) -> bool:
        a, b = own[one], own[other]
        if (len(one.values), one.fs) != (len(other.values), other.fs):
            return False
        if a and b and a is not b:  # within a sample of each other throughout
            step = np.ptp(a.filled) / len(a.filled)
            return len(a.filled) == len(b.filled) and np.abs(a.filled - b.filled).max() <= step
        return abs(one.start - other.start) * (one.fs or 0) <= 1

    groups: dict[Column, list[Column]] = {}
    for signal in signals:
        first = next((first for first in groups if together(first, signal)), signal)
        groups.setdefault(first, []).append(signal)
    if len(groups) == 1:
        return own[signals[0]]
    problem = "its channels differ in length or rate, or do not start together"
    if tacho in groups:
        raise ArgumentNeeded(f"{problem}: the tachometer fits none. Pass shaft_hz=, not tacho=.")
    choices = " or ".join(f"channels={table.listed(group)}" for group in groups.values())
    raise ArgumentNeeded(f"{problem}. Pass {choices}.")


def _own_clock(table: Table, signal: Column, clocks: list[Column]) -> Column | None:
    """Return the best clock or, where clocks stand between the signals, the one to the left."""
    fitting, place = [clock for clock in clocks if _may_time(clock, signal)], table.columns.index
    before = [place(clock) for clock in fitting if place(clock) < place(signal) and clock.says_time]
    if before and set(table.columns[place(fitting[0]) : max(before)]) - set(clocks):
        return table.columns[max(before)]
    return fitting[0] if fitting else None


def _may_time(axis: Column, signal: Column) -> bool:
    return len(axis.values) == len(signal.values) and 2 * len(axis.filled) > len(signal.filled)


def _are_beside(one: Column, other: Column) -> bool:
    return abs(len(one.filled) - len(other.filled)) <= 2


def _is_spectrum(column: Column, frequencies: list[Column], clocks: list[Column]) -> bool:
    if np.iscomplexobj(column.values) or "/hz" in plain(column.unit).replace("√", ""):
        return True
    if any(clock.says_time and _are_beside(clock, column) for clock in clocks):
        return False
    return any(len(column.filled) <= len(axis.filled) + 2 for axis in frequencies)


def _check_a_row_per_instant(table: Table, rest: list[Column]) -> None:
    """Refuse a column that numbers sensors: it is named so, or it goes round a few numbers."""
    whole = [column for column in table.columns if _is_whole(column.filled[:LOOK].real)]
    for column in whole:
        if column.unit or column.is_signal or rest == [column]:
            continue
        head, is_named = column.filled[:LOOK].real, cells.says_sensor(column.heading)
        tags = np.unique(column.filled if is_named else head)
        repeats = np.array_equal(head[len(tags) :], head[: -len(tags)])
        goes_round = repeats and whole != table.columns  # among raw counts, it may be a wave
        if 1 < len(tags) <= min(16 if is_named else 8 * goes_round, len(column.filled) / 5):
            raise shared_columns_error(column.name, tags.astype(int).tolist())


def _is_whole(values: Array) -> bool:
    return np.array_equal(values, np.round(values))


def _join_split_clock(table: Table, time_unit: str | None) -> list[Column]:
    """Return any columns of hour, minute, second and its part, having added them up in the last."""
    for start in range(min(4, len(table.columns) - 4)):  # a date may come first
        *clock, part = table.columns[start : start + 4]
        heads = [column.filled[:LOOK].real for column in clock]
        fits = (np.isin(head, range(n)).all() for head, n in zip(heads, (24, 60, 61), strict=True))
        is_clock = all(fits) and np.mean(np.diff(heads[2]) == 0) > 0.8
        if is_clock and _rises(part.filled[:LOOK]) and part.filled.min() >= 0:
            size = cells.seconds_in(part.heading, time_unit or part.unit)
            size = size or 1000 ** -np.ceil(np.log10(part.filled.max()) / 3)
            whole = sum(n * column.values for n, column in zip((3600, 60, 1), clock, strict=True))
            part.values = part.values + whole / size
            del part.filled
            return table.columns[: start + 4]
    return []


def _rank(clock: Column) -> tuple[bool, bool, int]:
    """The best clock has a unit, is named as time, and is the finest."""
    return not clock.seconds, not clock.says_time, -len(np.unique(clock.filled[:LOOK]))


def _is_counter(column: Column) -> bool:
    """Whether a column just numbers the rows, perhaps starting again now and then."""
    return not column.says_time and bool(np.mean(np.diff(column.filled[:LOOK]) == 1) > 0.9)


def _rises(values: Array) -> bool:
    steps = np.diff(values.astype(float))
    return bool(np.any(steps > 0) and np.sum(steps < 0) <= 0.05 * np.count_nonzero(steps))


def _is_axis(column: Column, table: Table) -> bool:
    """Whether a column runs one way, as time, frequency and row numbers do."""
    if column.is_signal or np.iscomplexobj(column.values) or len(column.filled) < 2:
        return False
    head = column.filled[:LOOK].astype(float)
    is_one_way, is_first = _rises(head) or _rises(-head), column is table.columns[0]
    if column.says_time:  # or it is a signal, such as "X105_DE_time"
        return is_one_way or (not np.ptp(head) and is_first)
    is_frequency = cells.says_frequency(column.heading, column.unit)
    is_measured = parse_unit(column.unit).quantity and not is_frequency
    if len(table.columns) == 1 or not is_one_way or is_measured:
        return False
    if _is_counter(column) or cells.says_count(column.heading):
        return True
    throughout = column.filled[:: max(1, len(column.filled) // 200)].astype(float)
    if len(column.filled) > LOOK and not (_rises(throughout) or _rises(-throughout)):
        return False  # a slow wave, which only began by climbing
    # No vibration climbs steadily for long. A short run must be even, or stand first and unnamed.
    steps = np.abs(np.diff(head))
    is_even = len(steps) > 2 and np.ptp(steps) < 0.01 * steps.mean()
    leads = is_first and (not column.name or is_frequency) and len(steps) > 4
    return bool(np.count_nonzero(steps) >= 30 or is_even or leads)
