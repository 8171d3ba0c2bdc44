"""Giving each of a file's columns its role: time, row number, signal, or left out with a note."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vibkit._internal.validation import Array
from vibkit.reading import names
from vibkit.reading.layout import shared_columns_error
from vibkit.reading.table import (
    FEW,
    LOOK,
    Column,
    Question,
    ReadError,
    Table,
    left_out,
    spectrum_error,
)
from vibkit.recording import RUN_NUMBER
from vibkit.units import parse_unit, plain, split_unit


@dataclass
class Roles:
    """The columns that make the recording."""

    signals: list[Column]  #: With the tachometer last, if there is one.
    clock: Column | None
    counters: list[Column]


def assign_roles(
    table: Table, wanted: Sequence[str | int] | None, tacho: str | int | None, time_unit: str | None
) -> Roles:
    """Return the columns to use, and note each of the others in `table`."""
    if names.says_frequency(table.axis_unit):
        raise spectrum_error(f"its horizontal axis is in {table.axis_unit}")
    split = _join_split_clock(table, time_unit)
    axes = [c for c in table.columns if c in split[-1:] or (c not in split and _is_axis(c, table))]
    rest = [column for column in table.columns if column not in axes + split]
    _check_a_row_per_instant(table, rest)
    if not rest:
        raise ReadError("it has no column of samples, only time or row numbers.")
    frequencies = [axis for axis in axes if names.says_frequency(axis.name, axis.unit)]
    counters = [axis for axis in axes if axis not in frequencies and _is_counter(axis)]
    clocks = sorted(set(axes) - {*frequencies, *counters}, key=lambda axis: _rank(axis, table))
    if time_unit and not clocks:  # then a column that counts in ones is the time
        clocks, counters = counters[:1], counters[1:]

    spectra = [column for column in rest if _is_spectrum(column, frequencies, clocks)]
    pulses = [] if tacho is None else [_find(table, tacho, rest)]
    rest = [column for column in rest if column not in pulses]
    if wanted is None:
        signals = _waveforms(table, [column for column in rest if column not in spectra] or spectra)
    else:
        signals = [column for column in _chosen(table, wanted, rest) if column not in pulses]
    if not signals:
        raise ReadError("it has no channel but the tachometer's.")
    if set(signals) & set(spectra):
        axis = f"its axis is {frequencies[0].name!r}" if frequencies else ""
        raise spectrum_error(axis or "it has complex values, or a unit per Hz")
    if wanted is None and any(_are_beside(axis, signals[0]) for axis in frequencies):
        raise Question(f"it has time and frequency. Choose channels= from {table.listed(signals)}.")

    signals, spectra = signals + pulses, spectra + frequencies
    clock = _common_clock(table, signals, clocks)
    counters = [c for c in counters if _may_time(c, signals[0])]
    used = [*signals, *counters, clock, *(split if clock in split else [])]
    unused = [column for column in table.columns if column not in used]
    table.notes += left_out("the spectra", table.listed([c for c in unused if c in spectra]))
    table.notes += left_out("the columns", table.listed([c for c in unused if c not in spectra]))
    if clock and not _says_time(clock):
        table.notes.append(f"{clock.name or 'An unnamed column'} climbs, and was taken for time.")
    return Roles(signals, clock, counters)


def _waveforms(table: Table, columns: list[Column]) -> list[Column]:
    """Leave out columns that are all but empty, and those in a unit that no waveform has."""
    fullest = max(len(column.filled) for column in columns) if columns else 0
    columns = [column for column in columns if len(column.filled) > FEW * fullest]
    waves = [
        c for c in columns if parse_unit(c.unit).quantity not in ("time", "temperature", "share")
    ]
    if len(waves) < len(columns) and len(waves) > 1 and not all(c.unit for c in waves):
        raise Question(
            "it logs other things too, and has no units to tell the vibration by. "
            f"Choose channels= from {table.listed(columns)}."
        )
    return waves or columns


def _chosen(table: Table, wanted: Sequence[str | int], rest: list[Column]) -> list[Column]:
    if any(column.name for column in rest) or not all(isinstance(name, str) for name in wanted):
        return [_find(table, name, rest) for name in wanted]
    if len(wanted) != len(rest):
        raise Question(
            f"channels= gives {len(wanted)} name(s) for {len(rest)} unnamed column(s). "
            "Name them all, or pick some by position, as in channels=[1, 2]."
        )
    for column, name in zip(rest, wanted, strict=True):
        column.name = str(name)
    return rest


def _find(table: Table, wanted: str | int, signals: list[Column]) -> Column:
    def spellings(name: str) -> list[str]:
        return [split_unit(name)[0], name.rpartition(".")[2], RUN_NUMBER.sub("", name)]

    found = [
        c for place, c in enumerate(table.columns) if wanted in (place, c.name, c.variable)
    ] or [
        c for c in table.columns if plain(str(wanted)) in map(plain, [c.name, *spellings(c.name)])
    ]
    if len(found) != 1:
        problem = f"it has {'more than one' if found else 'no'} column {wanted!r}"
    elif found[0] not in signals and (_says_time(found[0]) or found[0] is table.columns[0]):
        problem = f"{wanted!r} holds time or row numbers, not a signal"
    else:
        return found[0]
    raise Question(f"{problem}. Choose channels= from {table.listed(signals)}.")


def _common_clock(table: Table, signals: list[Column], clocks: list[Column]) -> Column | None:
    """Return the signals' time column, having checked that they were recorded together."""

    def own_clock(signal: Column) -> Column | None:
        fitting = [clock for clock in clocks if _may_time(clock, signal)]
        place = table.columns.index
        before = [c for c in fitting if place(c) < place(signal) and _says_time(c)]
        nearest = max(before, key=place, default=None)
        # Where time columns stand between the signals, each times those to its right.
        is_between = nearest and any(
            c not in clocks and place(fitting[0]) < place(c) < place(nearest) for c in table.columns
        )
        return nearest if is_between else next(iter(fitting), None)

    def together(one: Column, other: Column) -> bool:
        a, b = own_clock(one), own_clock(other)
        if (len(one.values), one.fs) != (len(other.values), other.fs):
            return False
        if a and b and a is not b:  # within a sample of each other throughout
            step = np.ptp(a.filled) / len(a.filled)
            return len(a.filled) == len(b.filled) and np.abs(a.filled - b.filled).max() <= step
        return abs(one.start - other.start) * (one.fs or 0) <= 1

    groups: list[list[Column]] = []
    for signal in signals:
        group = next((group for group in groups if together(group[0], signal)), None)
        groups.append([signal]) if group is None else group.append(signal)
    if len(groups) > 1:
        choices = " or ".join(f"channels={table.listed(group)}" for group in groups)
        raise Question(
            f"its channels differ in length or rate, or do not start together. Pass {choices}."
        )
    return own_clock(signals[0])


def _may_time(axis: Column, signal: Column) -> bool:
    return len(axis.values) == len(signal.values) and 2 * len(axis.filled) > len(signal.filled)


def _are_beside(one: Column, other: Column) -> bool:
    return abs(len(one.filled) - len(other.filled)) <= 2


def _is_spectrum(column: Column, frequencies: list[Column], clocks: list[Column]) -> bool:
    if np.iscomplexobj(column.values) or "/hz" in plain(column.unit).replace("√", ""):
        return True
    if any(_says_time(clock) and _may_time(clock, column) for clock in clocks):
        return any(_are_beside(f, column) for f in frequencies) and not any(
            _are_beside(c, column) for c in clocks
        )
    return any(len(column.filled) <= len(axis.filled) + 2 for axis in frequencies)


def _check_a_row_per_instant(table: Table, rest: list[Column]) -> None:
    """Refuse a column that numbers sensors: it is named so, or it goes round a few numbers."""
    for column in table.columns:
        head, is_named = column.filled[:LOOK].real, names.says_sensor(column.name)
        if column.unit or column.is_signal or rest == [column] or not _is_whole(head):
            continue
        tags = np.unique(column.filled if is_named else head)
        is_beside_samples = not all(_is_whole(c.filled[:LOOK].real) for c in table.columns)
        goes_round = is_beside_samples and np.array_equal(head[len(tags) :], head[: -len(tags)])
        if 1 < len(tags) <= min(16 if is_named else 8 * goes_round, len(column.filled) / 5):
            raise shared_columns_error(column.name, tags.astype(int).tolist())


def _is_whole(values: Array) -> bool:
    return np.array_equal(values, np.round(values))


def _join_split_clock(table: Table, time_unit: str | None) -> list[Column]:
    """Return any columns of hour, minute, second and its part, having added them up in the last."""
    for start in range(min(4, len(table.columns) - 4)):  # a date may come first
        *clock, part = table.columns[start : start + 4]
        heads = [column.filled[:LOOK].real for column in clock]
        fits = [np.isin(head, range(n)).all() for head, n in zip(heads, (24, 60, 61), strict=True)]
        if (
            all(fits)
            and _rises(part.filled[:LOOK])
            and part.filled.min() >= 0
            and np.mean(np.diff(heads[2]) == 0) > 0.8
        ):
            size = names.seconds_in(part.name, time_unit or part.unit)
            size = size or 1000 ** -np.ceil(np.log10(part.filled.max()) / 3)
            whole = sum(n * column.values for n, column in zip((3600, 60, 1), clock, strict=True))
            part.values = part.values + whole / size
            del part.filled
            return table.columns[: start + 4]
    return []


def _rank(clock: Column, table: Table) -> tuple[bool, bool, int, int]:
    """The best clock has a unit, is named as time, and is the finest."""
    ticks = len(np.unique(clock.filled[:LOOK]))
    return (
        not names.seconds_in(clock.name, clock.unit),
        not _says_time(clock),
        -ticks,
        table.columns.index(clock),
    )


def _says_time(column: Column) -> bool:
    return names.says_time(column.name, column.unit)


def _is_counter(column: Column) -> bool:
    """Whether a column just numbers the rows, perhaps starting again now and then."""
    return not _says_time(column) and bool(np.mean(np.diff(column.filled[:LOOK]) == 1) > 0.9)


def _rises(values: Array) -> bool:
    steps = np.diff(values.astype(float))
    return bool(np.any(steps > 0) and np.sum(steps < 0) <= 0.05 * np.count_nonzero(steps))


def _is_axis(column: Column, table: Table) -> bool:
    """Whether a column runs one way, as time, frequency and row numbers do."""
    if column.is_signal or np.iscomplexobj(column.values) or len(column.filled) < 2:
        return False
    head = column.filled[:LOOK].astype(float)
    is_one_way = _rises(head) or _rises(-head)
    if _says_time(column):  # or it is a signal, such as "X105_DE_time"
        return is_one_way or (not np.ptp(head) and column is table.columns[0])
    is_frequency = names.says_frequency(column.name, column.unit)
    if (
        len(table.columns) == 1
        or not is_one_way
        or (parse_unit(column.unit).quantity and not is_frequency)
    ):
        return False
    if _is_counter(column) or names.has_word(column.name, names.COUNTER_WORDS):
        return True
    throughout = column.filled[:: max(1, len(column.filled) // 200)].astype(float)
    if len(column.filled) > LOOK and not (_rises(throughout) or _rises(-throughout)):
        return False  # a slow wave, which only began by climbing
    # No vibration climbs steadily for long. A short run must be even, or stand first and unnamed.
    steps = np.abs(np.diff(head))
    is_even = len(steps) > 2 and np.ptp(steps) < 0.01 * steps.mean()
    is_first = column is table.columns[0] and (not column.name or is_frequency)
    return bool(np.count_nonzero(steps) >= 30 or is_even or (is_first and len(steps) > 4))
