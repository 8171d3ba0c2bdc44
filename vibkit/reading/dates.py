"""The date and time in a file's name or header."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from vibkit.recording import UTCTime

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
UNSET_YEAR = 1980  # clocks that were never set start in 1904, 1970 or 1980
SEP, YEAR = r"[-_./ ]", r"(?P<year>(?:19|20)\d\d)"
MONTH_NAME = rf"(?P<month>{'|'.join(MONTHS)})(?:uary?|ruary?|ch|il|e|y|i|ust|t?ember|t|ober)?"
ISO_DATE = r"\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?!\d|-\d\d(?![-\d]))"
# A year between two sets of numbers goes with those that a hyphen joins it to, and not with those
# beyond a "_" or a space: "P_1_2_2026-03-01" and "01-03-2026_1_2_0800" are both of 1 March.
FIRST_YEAR = rf"(?!(?<=[-.]\d\d[-.])(?<=\d....)\d{{4}}[_ ]){YEAR}"
LAST_YEAR = rf"(?!(?<=[_ ]){ISO_DATE}){YEAR}"
DATES = [
    rf"{FIRST_YEAR}(?P<sep>{SEP})(?P<month>\d\d?)(?:(?P=sep)|/)(?P<day>\d\d?)",
    rf"{YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"{FIRST_YEAR}{SEP}?{MONTH_NAME}{SEP}?(?P<day>\d\d?)",
    rf"(?P<day>\d\d?){SEP}?{MONTH_NAME}{SEP}?{LAST_YEAR}",
    rf"(?<![a-z]){MONTH_NAME}{SEP}?(?P<day>\d\d?),?{SEP}{LAST_YEAR}",
    rf"(?P<first>\d\d?)(?P<sep>{SEP})(?P<second>\d\d?)(?P=sep){LAST_YEAR}",
    rf"(?P<first>\d\d)(?P<second>\d\d){YEAR}",
]
HALF = r"[-_\s]?(?P<half>[ap])\.?m(?![a-z])"
HOUR_ALONE = r"(?=h(?![a-z\d])|[-_\s]?(?:[ap]\.?m|uhr)(?![a-z]))h?"
CLOCK = (
    r"(?P<iso>(?<=\dt))?(?P<hour>[01]\d|2[0-3]|\d(?!\d))"
    r"(?:[-_.:h ]?(?P<minute>[0-5]\d)(?:[-_.:m ]?(?P<seconds>[0-5]\d)(?:[.,]\d+|\d{3})?)?"
    rf"|{HOUR_ALONE})(?:{HALF})?"
    r"(?P<utc>z(?![a-z])|[-_ ]?(?:utc|gmt))?"
    # After a bare "0800", a minus starts a second time or a serial number, and no UTC offset.
    r"(?:[_ ]?(?P<sign>\+|(?(utc)-|(?(seconds)-|(?(iso)-|-(?=\d\d:)))))"
    r"(?P<ahead>0?\d|1[0-4])(?:[-_:]?(?P<and_minutes>00|30|45))?)?"
)
END = r"(?!\d|rpm|hz|.(?:rpm|hz)(?![-_ ]?[1-9]\d\d))"  # "1200_rpm" is no time; "1200_rpm990" is
PATTERNS = [re.compile(rf"(?<!\d){date}(?:(?:[-_.,/ t]|at)*{CLOCK})?{END}", re.I) for date in DATES]
# Away from its date, a time must be marked as one: "08:00", "8h", "8-00-00" or "8.00 PM".
LONE_CLOCK = re.compile(
    rf"(?<![\da-z])(?=\d\d?(?:[:h]|[-_.]\d\d[-_.]\d\d|[-_.\d]*\s?[ap]\.?m)){CLOCK}{END}", re.I
)


class Timestamp(NamedTuple):
    """The time in a text. The two readings differ only if the year comes last."""

    day_first: datetime | None = None
    month_first: datetime | None = None
    has_clock: bool = False  #: Whether there is a time of day.
    rest: str = ""  #: The text without its date and time.
    is_year_last: bool = False  #: Whether the date is three numbers, and the last is the year.
    may_start_at_year: bool = False  #: Whether that year starts a date too: "1_2_2026_03_01".

    @property
    def times(self) -> set[datetime]:
        """Each time that the text can mean."""
        return {time for time in (self.day_first, self.month_first) if time}


def timestamp(text: str) -> Timestamp:
    """Return the time in a text or a path. A file's own date counts before its folder's."""
    for start in text.rfind("/") + 1, 0:
        matches = [match for pattern in PATTERNS for match in pattern.finditer(text, start)]
        # "25_03_2026_08_15" also holds "2026_08_15", so the match with most digits comes first.
        matches.sort(key=lambda match: -sum(map(str.isdigit, match[0])))
        if stamps := {match: stamp for match in matches if (stamp := _read(match)).times}:
            best, *others = stamps
            has_rival = best.start("year") in [other.start() for other in others]
            stamp = stamps[best]
            # With a day above 12 before it, the year surely ends the date.
            is_open = stamp.is_year_last and stamp.day_first and stamp.month_first
            return stamp._replace(may_start_at_year=bool(has_rival and is_open))
    return Timestamp(rest=text)


def time_in_file(name: str, candidates: Sequence[str]) -> datetime | str | None:
    """Return the first time among a file's own texts, unless its name says more or otherwise.

    A recorder's clock is often unset, and a name is chosen on purpose.
    """
    named = timestamp(name)
    days = {time.date() for time in named.times}
    for text in candidates:
        found = timestamp(text)
        times = {time for time in found.times if time.year > UNSET_YEAR}
        times = {time for time in times if not days or time.date() in days}
        if times and found.has_clock >= named.has_clock:
            return times.pop() if len(times) == 1 else text
    return None


def _read(match: re.Match[str]) -> Timestamp:
    """Return the time that a date's match gives, with any time of day further on in the text."""
    parts, text = match.groupdict(), match.string
    before, after = text[: match.start()], text[match.end() :]
    if not parts["hour"] and (clock := LONE_CLOCK.search(after)):
        parts, after = parts | clock.groupdict(), after.replace(clock[0], "")
    name = (parts.get("month") or "").lower()
    month = str(MONTHS.index(name) + 1) if name in MONTHS else name
    order = [parts.get("second", month), parts.get("first", parts.get("day"))]
    other = order[::-1] if "first" in parts else order
    readings = _time(parts, *order), _time(parts, *other)
    return Timestamp(*readings, bool(parts["hour"]), before + after, "first" in parts)


def _time(parts: dict[str, str], month: str | None, day: str | None) -> datetime | None:
    numbers = ("hour", "minute", "seconds", "ahead", "and_minutes")
    hour, minute, seconds, ahead, and_minutes = (int(parts[key] or 0) for key in numbers)
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "p")
    offset = timedelta(hours=ahead, minutes=and_minutes) * (-1 if parts["sign"] == "-" else 1)
    # A minus needs its minutes too, or "08-00-00-1" would be in another time zone.
    is_zoned = parts["utc"] or parts["sign"] == "+" or parts["and_minutes"]
    with suppress(ValueError):
        time = datetime(int(parts["year"]), int(month or 0), int(day or 0), hour, minute, seconds)
        return UTCTime.of(time.replace(tzinfo=timezone(offset))) if is_zoned else time
    return None
