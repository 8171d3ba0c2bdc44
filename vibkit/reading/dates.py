"""When recordings were made, from their names or headers, so that they can be put in time order."""

import re
from collections.abc import Sequence
from datetime import datetime

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
UNSET_YEAR = 1980  # clocks that were never set start in 1904, 1970 or 1980
SEP, YEAR = r"[-_./ ]", r"(?P<year>(?:19|20)\d\d)"
MONTH_NAME = rf"(?P<month>{'|'.join(MONTHS)})[a-z]*"
DATES = [
    rf"{YEAR}{SEP}(?P<month>\d\d?){SEP}(?P<day>\d\d?)",
    rf"{YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"{YEAR}{SEP}?{MONTH_NAME}{SEP}?(?P<day>\d\d?)",
    rf"(?P<day>\d\d?){SEP}?{MONTH_NAME}{SEP}?{YEAR}",
    rf"(?<![a-z]){MONTH_NAME}{SEP}?(?P<day>\d\d?),?{SEP}{YEAR}",
    rf"(?P<first>\d\d?){SEP}(?P<second>\d\d?){SEP}{YEAR}",
    rf"(?P<first>\d\d)(?P<second>\d\d){YEAR}",
]
CLOCK = (
    r"(?:(?:[-_.,/ t]|at)*(?P<hour>[01]\d|2[0-3]|\d(?=[:.h]))[-_.:h ]?(?P<minute>[0-5]\d)"
    r"(?:[-_.:m ]?(?P<seconds>[0-5]\d)(?:\d{3})?)?(?:[-_\s]?(?P<half>[ap])m(?![a-z]))?)?"
)
PATTERNS = [re.compile(rf"(?<!\d){date}{CLOCK}(?!\d|.?(?:rpm|hz))", re.I) for date in DATES]


def readings_of(text: str) -> tuple[datetime | None, datetime | None]:
    """Return the time in a text with the day read first, and with the month first.

    The two are the same unless the year comes last. None means that there is no such date.
    """
    for match in (match for pattern in PATTERNS for match in pattern.finditer(text)):
        parts = match.groupdict()
        month = (parts.get("month") or "").lower()
        month = str(MONTHS.index(month) + 1) if month in MONTHS else month
        day_first = (parts.get("second", month), parts.get("first", parts.get("day")))
        month_first = day_first[::-1] if "first" in parts else day_first
        readings = _time(parts, *day_first), _time(parts, *month_first)
        if any(readings):
            return readings
    return None, None


def times_from_names(names: Sequence[str], day_first: bool | None = None) -> list[datetime | None]:
    """Return the time in each name, or None. Names that settle day against month speak for all."""
    pairs = [readings_of(name) for name in names]
    possible = [way for way in (0, 1) if all(pair[way] or not any(pair) for pair in pairs)]
    ways = possible if day_first is None else [way for way in possible if way != day_first]
    doubtful = [name for name, pair in zip(names, pairs, strict=True) if pair[0] != pair[1]]
    if not ways:
        raise ValueError(
            f"The dates in the names, such as {doubtful[0]!r}, cannot all have the day in the same "
            "place, or not where day_first says. Rename them with the year first: 2026-03-01."
        )
    if len(ways) == 2 and doubtful:
        raise ValueError(
            f"Is the day or the month first in {doubtful[0]!r}? Say so with day_first=True or "
            "False (on the command line, --day-first or --month-first)."
        )
    return [pair[ways[0]] for pair in pairs]


def time_order(
    names: Sequence[str], known: Sequence[datetime | str | None], day_first: bool | None = None
) -> tuple[list[int], list[datetime | None]]:
    """Return the positions in time order, and each one's time: the `known` one, or its name's.

    With no times at all, the order is kept. Some with a time and some without are an error.
    """
    given = [time or name for name, time in zip(names, known, strict=True)]
    from_text = times_from_names(
        [each if isinstance(each, str) else "" for each in given], day_first
    )
    times = [b if isinstance(a, str) else a for a, b in zip(given, from_text, strict=True)]
    dated = [(time, row) for row, time in enumerate(times) if time]
    if 0 < len(dated) < len(times):
        raise ValueError(
            f"The recording {names[times.index(None)]!r} has no time, but others have. Put one in "
            "its name, as in pump_2026-03-01_0800, or give it recorded_at."
        )
    return [row for _, row in sorted(dated)] or list(range(len(times))), times


def time_in_file(name: str, candidates: Sequence[str]) -> datetime | str | None:
    """Return the first time among a file's own texts, unless its name gives another day.

    A recorder's clock is often unset, and a name is chosen on purpose.
    """
    named = {time.date() for time in readings_of(name) if time}
    for text in candidates:
        times = {time for time in readings_of(text) if time and time.year > UNSET_YEAR}
        if times := {time for time in times if not named or time.date() in named}:
            return times.pop() if len(times) == 1 else text
    return None


def _time(parts: dict[str, str], month: str | None, day: str | None) -> datetime | None:
    hour, minute, seconds = (int(parts[key] or 0) for key in ("hour", "minute", "seconds"))
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "p")
    try:
        return datetime(int(parts["year"]), int(month or 0), int(day or 0), hour, minute, seconds)
    except ValueError:
        return None
