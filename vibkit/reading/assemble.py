"""From a file's columns to a Recording: the right samples and rate, or a question."""

from collections.abc import Sequence

import numpy as np

from vibkit._internal.validation import Array
from vibkit.reading.names import is_unit
from vibkit.reading.rate import rate_and_gaps
from vibkit.reading.roles import Roles, assign_roles
from vibkit.reading.table import FEW, Column, Question, ReadError, Table
from vibkit.recording import Recording
from vibkit.units import conversion

OVERLOAD = 9e37  # SCPI instruments write 9.9e37 for infinity


def assemble(
    table: Table,
    fs: float | None,
    channels: Sequence[str | int] | None,
    units: str | Sequence[str] | None,
    time_unit: str | None,
    tacho: str | int | None,
) -> Recording:
    """Build the recording, with any tachometer last. This empties `table`, to spare memory."""
    if max((len(column.filled) for column in table.columns), default=0) < 2:
        raise ReadError("it has fewer than two samples.")
    roles = assign_roles(table, channels, tacho, time_unit)
    signals = roles.signals
    gaps = _drop_incomplete_rows(table, roles, asked=channels is not None)
    fs, jumps, is_timed = rate_and_gaps(table, roles.clock, signals[0].fs, fs, time_unit)
    gaps = np.concatenate([gaps, jumps, *(_skips(counter.values) for counter in roles.counters)])
    length = len(signals[0].values)
    if len(table.breaks) and not is_timed and not roles.counters:
        gaps = np.r_[gaps, table.breaks]
        if len(table.breaks) > max(2, FEW * length):
            raise ReadError(
                f"text interrupts its rows {len(table.breaks)} times. Mend or delete it."
            )
        table.notes.append(f"With no time to go by, {len(table.breaks)} interruption(s) are gaps.")
    table.columns.clear()
    del roles

    given = [column.name for column in signals]
    names = [
        name if name and given.count(name) == 1 else f"{name or 'channel'} {number}"
        for number, name in enumerate(given, start=1)
    ]
    is_single = all(column.values.dtype == np.float32 for column in signals)
    samples = np.empty((len(signals), length), np.float32 if is_single else np.float64)
    for row, column, name in zip(samples, signals, names, strict=True):
        row[:] = column.values
        if max(row.max(), -row.min()) > OVERLOAD:
            table.notes.append(_clip_overloads(row, name))
    units = _units(signals[: -1 if tacho is not None else None], units) + [""] * (tacho is not None)
    inside = [int(gap) for gap in gaps if 0 < gap < length]
    return Recording(samples, fs, names, units, "", None, inside, table.simulated, table.notes)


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


def _drop_incomplete_rows(table: Table, roles: Roles, asked: bool) -> Array:
    """Drop the rows that lack a value, if they are few, and return those that follow a loss."""
    axes = [*roles.counters, *filter(None, [roles.clock])]
    columns = list(dict.fromkeys([*roles.signals, *axes]))
    if all(c.filled is c.values for c in columns) and all(
        np.isfinite(a.values).all() for a in axes
    ):
        return np.empty(0, int)
    missing = {c: ~np.isfinite(c.values) if c in axes else np.isnan(c.values) for c in columns}
    for column in roles.signals:  # a slope, worked out from its neighbours, lacks just its ends
        if missing[column][[0, -1]].all() and len(column.values) - 2 == len(column.filled) > 0:
            column.values, missing[column][:] = np.pad(column.filled, 1, "edge"), False
            table.notes.append(f"The ends of {column.name!r} were filled from their neighbours.")
    is_dropped = np.any([*missing.values()], axis=0)
    is_lost = is_dropped.copy()
    if axes:  # rows that are empty, or another sensor's, are no loss unless the time says so
        is_others = np.all([*missing.values()], axis=0)
        for other in table.columns:
            if other not in columns and len(other.filled) < len(other.values) == len(is_lost):
                is_others |= ~np.isnan(other.values)
        is_lost &= ~(is_others & np.all([missing[column] for column in roles.signals], axis=0))
    if asked or len({len(column.filled) for column in roles.signals}) == 1:
        # Channels that were named, or that start and end alike, keep the span that they share.
        is_lost[: is_dropped.argmin()] = is_lost[len(is_lost) - is_dropped[::-1].argmin() :] = False
    allowed = max(2, FEW * (is_lost.sum() + (~is_dropped).sum()))
    if is_lost.sum() > allowed or (~is_dropped).sum() < 2:
        problem = (
            f"{is_lost.sum()} of its {len(is_lost)} rows have a cell that is empty or no number, "
            f"first in data row {is_lost.argmax() + 1}, and only {FEW:.0%} may"
        )
        groups: dict[bytes, list[Column]] = {}
        for column in roles.signals:
            pattern = missing[column].tobytes() if missing[column].sum() > allowed else b""
            groups.setdefault(pattern, []).append(column)
        if len(groups) == 1:
            raise ReadError(f"{problem}. Mend or delete them.")
        choices = " or ".join(f"channels={table.listed(group)}" for group in groups.values())
        raise Question(
            f"{problem}. Pass {choices}. If one only starts late or ends early, "
            "name them all to keep the rows that they share."
        )
    if len(dropped := np.flatnonzero(is_dropped)):
        table.notes.append(
            f"Left out {len(dropped)} row(s) with a cell that is empty or no number, the first "
            f"being data row {dropped[0] + 1}."
        )
        for column in columns:
            column.values = column.values[~is_dropped]
    follows = dropped - np.arange(len(dropped))
    breaks = np.r_[
        table.breaks - np.searchsorted(dropped, table.breaks), follows[~is_lost[dropped]]
    ]
    table.breaks = [row for row in np.unique(breaks) if 0 < row < len(is_lost) - len(dropped)]
    return follows[is_lost[dropped]]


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
            raise Question(
                f"it gives {column.name!r} in {column.unit}, not {unit}. units= only names a unit "
                "that the file leaves out; it converts nothing."
            )
    return units
