"""From a file's columns to a Recording: the right samples and rate, or a question."""

from collections.abc import Sequence

import numpy as np

from vibkit._internal.validation import Array
from vibkit.reading import names, roles
from vibkit.reading.rate import seconds_per_unit, settle_rate
from vibkit.reading.table import Column, ReadError, Table, spectrum_error
from vibkit.reading.timing import timing_of
from vibkit.recording import Recording, same_name

MOST_MISSING = 0.02  # of rows: more than this is no longer a few lost samples


def assemble(
    table: Table,
    name: str,
    fs: float | None,
    channels: Sequence[str | int] | None,
    units: str | Sequence[str] | None,
    time_unit: str | None,
) -> Recording:
    """Build the recording. This empties `table`, so that a large file is never held twice."""
    if not table.columns or max(len(column.values) for column in table.columns) < 2:
        raise ReadError("it has fewer than two samples.")
    clock = roles.split_clock(table)
    axes = clock[::-1] + [axis for axis in roles.find_axes(table) if axis not in clock]
    signals = roles.choose_signals(table, axes, channels)
    _check_alike(table, signals)
    beside = [axis for axis in axes if len(axis.values) == len(signals[0].values)]
    counters = [axis for axis in beside if roles.is_counter(axis) and axis not in clock]
    timers = [a for a in beside if a not in counters and not names.is_frequency(a.name, a.unit)]
    if time_unit and not timers:  # then a column that counts in ones is the time
        timers, counters = counters[:1], counters[1:]

    scale = seconds_per_unit(timers[0], table, time_unit) if timers else None
    if clock and scale:
        whole = sum(60**power * column.values for power, column in enumerate(clock[-2:-5:-1]))
        clock[-1].values = clock[-1].values + whole / scale
    used = [] if clock and not scale else timers[:1]
    gaps = _drop_incomplete_rows(table, signals, used + counters, asked=channels is not None)
    timing = timing_of(used[0].values.astype(float, copy=False)) if used else None
    fs = settle_rate(
        timing, scale, None if time_unit and timers else signals[0].fs, fs, bool(timers)
    )
    gaps = np.concatenate([gaps, *(_skips(counter.values) for counter in counters)])
    if timing is not None:
        gaps = np.r_[gaps, timing.gaps]
    if not counters and (timing is None or timing.doubt):
        gaps = np.r_[gaps, table.breaks]  # nothing says otherwise, so text in mid-file is a break
    table.columns.clear()
    for column in axes:
        if column not in signals:
            column.values = np.empty(0)

    length = len(signals[0].values)
    samples = np.empty((len(signals), length), np.result_type(*(_float_type(c) for c in signals)))
    for row, column in zip(samples, signals, strict=True):
        row[:] = column.values
    inside = [int(gap) for gap in gaps if 0 < gap < length]
    return Recording(
        samples, fs, _names(signals), _units(signals, units), name, None, inside, table.simulated
    )


def _check_alike(table: Table, signals: list[Column]) -> None:
    for column in signals:
        if np.iscomplexobj(column.values) or "/hz" in column.unit.casefold().replace("√", ""):
            raise spectrum_error(f"{column.name or 'it'} has complex values, or a unit per Hz")
    kinds: dict[tuple[int, float | None], list[Column]] = {}
    for column in signals:
        kinds.setdefault((len(column.values), column.fs), []).append(column)
    if len(kinds) > 1:
        choices = " or ".join(f"channels={roles.listed(table, alike)}" for alike in kinds.values())
        raise ReadError(f"its channels differ in length or rate. Pass {choices}.")


def _drop_incomplete_rows(
    table: Table, signals: list[Column], axes: list[Column], asked: bool
) -> Array:
    """Drop the few rows that lack a value, and return the rows that then follow a gap."""
    columns = list(dict.fromkeys([*signals, *axes]))
    is_missing = np.zeros(len(signals[0].values), bool)
    ragged = []
    for column in columns:
        missing = ~np.isfinite(column.values)
        if column not in axes and missing[0] and missing[-1] and missing.sum() == 2 < len(missing):
            # A column worked out from its neighbours, such as a slope, lacks its end values.
            column.values = np.pad(column.values[~missing], 1, "edge")
            continue
        is_missing |= missing
        # When asked for by name, a column may end early, and the recording ends with it.
        counted = missing[: len(missing) - missing[::-1].argmin()] if asked else missing
        if counted.sum() > max(2, MOST_MISSING * len(missing)):
            ragged.append(column)
    if ragged:
        whole = roles.listed(table, [column for column in signals if column not in ragged])
        advice = (
            f"Pass channels={whole} to leave them out"
            if whole and set(axes).isdisjoint(ragged)
            else "Mend or delete them"
        )
        first = np.isfinite(ragged[0].values).argmin() + 1
        raise ReadError(
            f"the column(s) {roles.listed(table, ragged)} have many cells that are empty or not "
            f"numbers, first in data row {first}. {advice}."
        )
    dropped = np.flatnonzero(is_missing)
    if len(dropped):
        for column in columns:
            column.values = column.values[~is_missing]
        table.breaks = [row - int(np.searchsorted(dropped, row)) for row in table.breaks]
    if len(signals[0].values) < 2:
        raise ReadError("it has fewer than two complete rows of samples.")
    return dropped - np.arange(len(dropped))


def _skips(counter: Array) -> Array:
    """Return the rows at which a counter jumps, other than from its top back to its bottom."""
    steps = np.diff(counter.astype(float))
    return 1 + np.flatnonzero((steps != 1) & (steps != -np.ptp(counter)))


def _float_type(column: Column) -> type:
    return np.float32 if column.values.dtype == np.float32 else np.float64


def _names(signals: list[Column]) -> list[str]:
    given = [column.name for column in signals]
    return [
        name if name and given.count(name) == 1 else f"{name or 'channel'} {number}"
        for number, name in enumerate(given, start=1)
    ]


def _units(signals: list[Column], units: str | Sequence[str] | None) -> list[str]:
    if units is None:
        return [column.unit for column in signals]
    units = [units] * len(signals) if isinstance(units, str) else list(units)
    for column, unit in zip(signals, units, strict=False):
        if names.is_unit(column.unit) and not same_name(column.unit, unit):
            raise ReadError(
                f"it gives {column.name!r} in {column.unit}, not {unit}. units= only names a unit "
                "that the file leaves out; it converts nothing."
            )
    return units
