"""Settling the sampling rate from the time stamps, the header and the user."""

import numpy as np

from vibkit._internal.validation import Array
from vibkit.reading import names
from vibkit.reading.table import LOOK, Column, Question, Table
from vibkit.reading.timing import timing_of, unpacked
from vibkit.recording import RATE_TOLERANCE

EPOCH_SECONDS = (1e9, 4e9)  # the years 2001 to 2096
CLOCK_UNITS = (1, 1e-3, 1e-6, 1e-9, 1e-7, 60, 3600, 86_400)  # 1e-7 is Windows's, a day Excel's
ASK_UNIT = "Pass time_unit='s', 'ms', 'us', 'ns' or, as for hh:mm, 'min'"


def rate_and_gaps(
    table: Table,
    clock: Column | None,
    stated: float | None,
    given: float | None,
    time_unit: str | None,
) -> tuple[float, Array, bool]:
    """Return the rate, the gaps that the stamps show, and whether they can be trusted to."""
    if clock is None:
        if not (given or stated):
            raise Question("it gives no sampling rate. Pass the rate in Hz as fs=.")
        return _settled([stated] if stated else [], given), np.empty(0, int), False
    stamps = clock.values.astype(float, copy=False)
    scale = _seconds_per_unit(clock, table, time_unit)
    if (times := unpacked(stamps)) is not None:
        table.notes.append("The time stamps were read as hours, minutes and seconds run together.")
        stamps, scale = times, 1
    timing, stated = timing_of(stamps), None if time_unit else stated
    if timing.late_batch:
        table.notes.append(
            f"Small jumps every {timing.late_batch} samples were taken for late stamps, not gaps."
        )
    if np.any(stamps[timing.gaps] < stamps[timing.gaps - 1]):
        table.notes.append("The time goes back, as if takes were joined. Each join is a gap.")
    known = [stated] if stated else []
    if timing.doubt:
        if scale and not given:
            raise Question(
                f"{timing.doubt}. If the samples are evenly spaced, pass their rate as fs=."
            )
        table.notes.append(f"The samples were taken as evenly spaced, though {timing.doubt}.")
    elif scale:
        known.insert(0, 1 / (timing.step * scale))
    elif (rate := given or stated) and not any(
        _agree(1 / (timing.step * size), rate) for size in CLOCK_UNITS
    ):
        problem = f"its time steps of {timing.step:.4g} fit a rate of {rate:g} Hz in no usual unit"
        if not given or (names.says_time(clock.name) and timing.step != 1):
            raise Question(
                f"{problem}. {ASK_UNIT}, with no fs=. "
                "If the stamps are wrong, call .replace(fs=...) on what is read."
            )
        table.notes.append(f"fs={given:g} was taken on trust: {problem}.")
    if not (known or given):
        raise Question(f"its time column has no unit. {ASK_UNIT}; or the rate in Hz as fs=.")
    return _settled(known, given), timing.gaps, not timing.doubt


def _settled(known: list[float], given: float | None) -> float:
    """Reconcile the file's own rates, that of the stamps first, with the user's."""
    if given and known and not any(_agree(given, rate) for rate in known):
        raise Question(
            f"its own sampling rate is {known[0]:g} Hz, not fs={given:g}. Leave fs out, "
            "or, if the file is wrong, call .replace(fs=...) on what is read."
        )
    if not given and not _agree(known[0], known[-1]):
        raise Question(
            f"its time stamps give {known[0]:g} Hz, but its header says {known[-1]:g} Hz. "
            "Pass the right one as fs=."
        )
    return given or (known[-1] if abs(known[0] / known[-1] - 1) < 1e-5 else known[0])


def _agree(one: float, other: float) -> bool:
    return abs(one - other) <= RATE_TOLERANCE * other


def _seconds_per_unit(clock: Column, table: Table, time_unit: str | None) -> float | None:
    """Return the size of the clock's unit, if the user, the header or a calendar date gives it."""
    stated = names.seconds_in(clock.name, clock.unit) or names.seconds_in(
        table.axis_unit.replace("Time", "s")
    )
    given = names.seconds_in(time_unit or "")
    if given and stated and given != stated:
        raise Question(
            f"it gives {clock.name!r} another unit than time_unit={time_unit!r}. Leave that out."
        )
    start = clock.values[:LOOK]
    dates = (
        size
        for size in CLOCK_UNITS[:4]
        if EPOCH_SECONDS[0] < start.min() * size < EPOCH_SECONDS[1]
        and np.ptp(start) * size < 0.5 * len(start)
    )
    return given or stated or next(dates, None)
