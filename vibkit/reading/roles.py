"""Deciding which of a file's columns is time, and which are signals."""

from collections.abc import Sequence

import numpy as np

from vibkit._internal.validation import Array
from vibkit.reading import names
from vibkit.reading.table import Column, ReadError, Table, spectrum_error
from vibkit.recording import same_name

LOOK = 5000  # rows that are enough to see what kind of column it is


def find_axes(table: Table) -> list[Column]:
    """Return the columns that only count time or rows, the best clock first."""
    if names.is_frequency(table.axis_unit, ""):
        raise spectrum_error(f"its horizontal axis is in {table.axis_unit}")
    axes = [column for place, column in enumerate(table.columns) if _is_axis(column, place, table)]
    times = [axis for axis in axes if _says_time(axis)]
    for axis in axes:
        if not times and names.is_frequency(axis.name, axis.unit):
            raise spectrum_error(f"its axis is {axis.name!r}")
    return sorted(
        axes,
        key=lambda axis: (
            names.is_frequency(axis.name, axis.unit),
            names.seconds_per_step(axis.name, axis.unit) is None,
            axis not in times,
            is_counter(axis),
            -len(np.unique(axis.values[:LOOK])),
        ),
    )


def split_clock(table: Table) -> list[Column]:
    """Return the columns of hour, minute, second and a part of a second, if the file has them."""
    for start in range(min(4, len(table.columns) - 4)):  # a date may come first
        hour, minute, second, part = (c.values[:LOOK] for c in table.columns[start : start + 4])
        is_whole = all(
            np.all((values == np.round(values)) & (values >= 0) & (values < limit))
            for values, limit in [(hour, 24), (minute, 60), (second, 61)]
        )
        if is_whole and _rises(part) and np.mean(np.diff(second) == 0) > 0.8 and part.min() >= 0:
            return table.columns[: start + 4]
    return []


def is_counter(column: Column) -> bool:
    """Whether a column just numbers the rows, perhaps starting again now and then."""
    return not _says_time(column) and bool(np.mean(np.diff(column.values[:LOOK]) == 1) > 0.9)


def choose_signals(
    table: Table, axes: Sequence[Column], wanted: Sequence[str | int] | None
) -> list[Column]:
    """Return the columns that were asked for, or else those that may be vibration."""
    rest = [column for column in table.columns if column not in axes]
    if not rest:
        raise ReadError("it has no column of samples, only time or row numbers.")
    if wanted is None:
        return _without_housekeeping(rest)
    if not any(column.name for column in rest) and all(isinstance(name, str) for name in wanted):
        if len(wanted) != len(rest):
            raise ReadError(
                f"channels= gives {len(wanted)} name(s) for {len(rest)} unnamed column(s). "
                "Name them all, or pick some by position, as in channels=[1, 2]."
            )
        for column, name in zip(rest, wanted, strict=True):
            column.name = str(name)
        return rest
    chosen = [_find(table.columns, name) for name in wanted]
    for column in chosen:
        if column in axes and (_says_time(column) or column is table.columns[0]):
            raise ReadError(
                f"{listed(table, [column])} holds time or row numbers, not a signal. "
                f"Choose channels= from {listed(table, rest)}."
            )
    return chosen


def listed(table: Table, columns: Sequence[Column]) -> list[str | int]:
    """Return the columns as `channels=` would name them."""
    return [column.name or table.columns.index(column) for column in columns]


def _without_housekeeping(columns: list[Column]) -> list[Column]:
    """A logger that also notes its temperature or battery is there for its vibration sensor."""
    signals = [
        column
        for column in columns
        if column.is_signal
        or names.is_vibration(column.name, column.unit)
        or not (names.has_word(column.name, names.HOUSEKEEPING_WORDS) or _is_a_duration(column))
    ]
    if len(signals) == len(columns):
        return columns
    return [c for c in signals if names.is_vibration(c.name, c.unit)] or signals or columns


def _is_a_duration(column: Column) -> bool:
    return (
        names.seconds_per_step(column.name, column.unit) is not None
        and column.values[:LOOK].min() >= 0
    )


def _find(columns: list[Column], wanted: str | int) -> Column:
    for place, column in enumerate(columns):
        spellings = column.name, names.split_unit(column.name)[0], column.name.rpartition(".")[2]
        if wanted == place or any(
            same_name(str(wanted), each) for each in spellings if isinstance(wanted, str)
        ):
            return column
    known = [column.name or place for place, column in enumerate(columns)]
    raise ReadError(f"it has no column {wanted!r}. Choose channels= from {known}.")


def _says_time(column: Column) -> bool:
    if names.seconds_per_step(column.name, column.unit):
        return True
    return not column.unit and names.has_word(column.name, names.TIME_WORDS)


def _rises(values: Array) -> bool:
    steps = np.diff(values[np.isfinite(values)])
    return bool(np.any(steps > 0) and np.sum(steps < 0) <= 0.05 * np.count_nonzero(steps))


def _is_axis(column: Column, place: int, table: Table) -> bool:
    if column.is_signal or np.iscomplexobj(column.values):
        return False
    values = column.values[:LOOK].astype(float)
    if _says_time(column) and not names.is_vibration(column.name, column.unit):
        return _rises(values) or _rises(-values) or not np.ptp(values)  # "X105_DE_time" is a signal
    if len(table.columns) == 1 or not (_rises(values) or _rises(-values)):
        return False
    steps = np.abs(np.diff(values[np.isfinite(values)]))
    if is_counter(column) or names.has_word(column.name, names.COUNTER_WORDS):
        return True
    throughout = column.values[:: max(1, len(column.values) // 200)].astype(float)
    if len(column.values) > LOOK and not (_rises(throughout) or _rises(-throughout)):
        return False  # a slow wave, which only began by climbing
    # No vibration climbs steadily for long. A short run must be even, or stand first and unnamed.
    is_even = len(steps) > 2 and np.ptp(steps) < 0.01 * steps.mean()
    is_first = place == 0 and (not column.name or names.is_frequency(column.name, column.unit))
    return bool(np.count_nonzero(steps) >= 30 or is_even or (is_first and len(steps) > 4))
