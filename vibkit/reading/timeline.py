"""When each of a set of recordings was made, and how sure that is."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta
from itertools import compress, count, pairwise
from typing import NamedTuple

from vibkit.reading.dates import MONTH_NAME, MONTHS, UNSET_YEAR, Timestamp, timestamp
from vibkit.recording import UTCTime

DAY = timedelta(days=1)
WIDEST_ZONE = timedelta(hours=14)  # no local time is further from UTC
LONGEST_PAUSE = 2 * 365 * DAY  # twice a yearly survey's: what lies before it may be a reset clock
COUNTED = "run|test|take|file|rec|data|meas|no|nr|day|week"
WEEKDAY = "(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?"
WORD = r"(?<![a-z\d])(?:{})(?![a-z\d])"
COUNT = rf"({COUNTED})[-_ #]?\d+"
#: A year with its month, a month's name with its number, or a count such as "week 12".
CALENDAR = rf"(\d\d[-_. ])?20\d\d([-_./ ]?\d\d?)?|(\d\d[-_. ])?{MONTH_NAME}|(day|week)[-_ #]?\d+"
PERIOD = re.compile(WORD.format(f"{CALENDAR}|{COUNT}"))
NO_POINT = re.compile(WORD.format(rf"{COUNT}|\d+ ?(rpm|hz)|{WEEKDAY}"))
MONTH = re.compile(WORD.format(MONTH_NAME))
YEAR_AND_MONTH = re.compile(WORD.format(r"20\d\d[-_. ]?(0[1-9]|1[0-2])"))
NUMBER = re.compile(WORD.format(r"\d+"))
POINT = re.compile(r"(?<![a-z])(point|position|sensor|bearing|channel|ch)[-_ #]+(?=\d\d?(?!\d))")
#: In "01_03_2026-08-05", a day and a month before the year, or else a point's numbers.
BEFORE_YEAR = re.compile(r"(?<!\d)[0-3]\d[_ ][0-3]\d[_ ](?=20\d\d-\d\d-\d\d(?!\d))")
TWO_DATES = "has a year that fits two dates. Write its time as in pump_2026-03-01_0800."
NO_TIME = "has no time, but others have. Put one in its name, as in pump_2026-03-01_0800."
DAY_OR_MONTH = (
    "may have the day or the month first. Say which with day_first=True or False (on the command "
    "line, --day-first or --month-first)."
)


class When(NamedTuple):
    """A recording's stated time, and the range in which its true time lies."""

    time: datetime | None
    earliest: datetime = datetime.min
    latest: datetime = datetime.max
    doubt: str = ""  #: Why that is a range, as the end of a sentence about the recording.


def timeline(
    names: Sequence[str],
    known: Sequence[datetime | str | None],
    day_first: bool | None = None,
    since: datetime | None = None,
) -> list[When]:
    """Return when each recording was made: from its `known` time, or else from its name.

    `day_first` settles a date such as 01-03-2026, and so does any other date in the set that can
    be read in one way only. No recording is expected before `since`.
    """
    named = [timestamp(name) for name in names]
    stamps = [_stamp_of(time) if time else own for own, time in zip(named, known, strict=True)]
    is_utc = [isinstance(min(each.times), UTCTime) for each in stamps if each.times]
    has_two_zones = any(is_utc) and not all(is_utc)
    if has_two_zones:  # a local time in the name brings a file in line with the others
        stamps = [a if a.has_clock else b for a, b in zip(named, stamps, strict=True)]
    ways = [way for way in (0, 1) if all(each[way] or not each.times for each in stamps)]
    ways = ways if day_first is None else [way for way in ways if way != day_first]
    timed_days = {time.date() for each in stamps if each.has_clock for time in each.times}
    found = [_when(each, ways, timed_days, has_two_zones) for each in stamps]
    if not any(each.time for each in found):
        return [When(None)] * len(found)
    for row in _with_two_dates(names, named, day_first):
        found[row] = found[row] if known[row] else When(found[row].time, doubt=TWO_DATES)
    return _with_clocks_checked(found, since)


def _stamp_of(time: datetime | str) -> Timestamp:
    return Timestamp(time, time, True) if isinstance(time, datetime) else timestamp(time)


def _with_two_dates(
    names: Sequence[str], stamps: list[Timestamp], day_first: bool | None
) -> list[int]:
    """Return which names have a year that fits the numbers before it, and those after it too."""
    # One that was read year first is in doubt if the numbers before it vary as days do.
    before = {row: own[0] for row, name in enumerate(names) if (own := BEFORE_YEAR.search(name))}
    do_vary = len(set(before.values())) > 1
    rows = [row for row, own in before.items() if do_vary and own in stamps[row].rest]
    if day_first is not None:  # which says that the year comes last
        return rows
    # One that was read year last is in doubt unless a namesake can be read in that way only.
    sure = {each.rest for each in stamps if each.is_year_last and not each.may_start_at_year}
    doubted = (each.may_start_at_year and each.rest not in sure for each in stamps)
    return [*rows, *compress(count(), doubted)]


def _when(stamp: Timestamp, ways: list[int], timed_days: set[date], two_zones: bool) -> When:
    readings = stamp.day_first, stamp.month_first
    times = {time for way in ways if (time := readings[way])} or stamp.times
    if not times:
        return When(None, doubt=NO_TIME)
    time = min(times)
    if len(times) > 1:
        return When(time, time, max(times), DAY_OR_MONTH)
    if two_zones and isinstance(time, UTCTime):
        why = "has its time in UTC, but others have local times."
        return When(time, time - WIDEST_ZONE, time + WIDEST_ZONE, why)
    if not stamp.has_clock and time.date() in timed_days:
        return When(time, time, time + DAY, "has no time of day, but others of its day have.")
    return When(time, time, time)


def _with_clocks_checked(found: list[When], since: datetime | None) -> list[When]:
    """Doubt the times that lie in the future, or so far back that the clock may have been reset."""
    now = datetime.now() + DAY
    past = sorted(each.time for each in found if each.time and each.time <= now)
    restarts = [after for before, after in pairwise(past) if after - before > LONGEST_PAUSE]
    start = max([*restarts, since - DAY if since else datetime.min])
    sides = {each: (each.latest < start, each.earliest > now) for each in found if each.time}
    agree = not restarts and len(set(sides.values())) == 1  # a clock that is always wrong will do
    checked = []
    for each in found:
        if each.time and (each.time.year <= UNSET_YEAR or (any(sides[each]) and not agree)):
            where = "in the future" if each.time > now else "before the baseline or the others"
            each = When(each.time, doubt=f"is dated {where}. Check the recorder's clock.")
        checked.append(each)
    return checked


def natural_key(name: str) -> list[str | int]:
    """Return a key that sorts "run10" after "run9"."""
    pieces = re.split(r"([0-9]+)", name.casefold())
    return [int(piece) if row % 2 else piece for row, piece in enumerate(pieces)]


def series_of(names: Sequence[str]) -> list[str]:
    """Return each path without its time. Files that differ in this may be from different points.

    A number in a file's name stays only if that name recurs, as a point's number does.
    """
    paths = [timestamp(name).rest.casefold().rpartition("/") for name in names]
    stems = [(PERIOD.sub("", timestamp(folder).rest), file) for folder, _, file in paths]
    counts = Counter(stems)
    return [f"{top}/{file if counts[top, file] > 1 else point_in(file)}" for top, file in stems]


def point_in(name: str, numbers: Collection[int] = ()) -> str:
    """Return a name in small letters, less its time, its run's number and its speed.

    A number that stands alone is taken for a run's, unless its place among those is in `numbers`.
    """
    stamp, places = timestamp(name), count()
    text = stamp.rest.casefold() if stamp.times else YEAR_AND_MONTH.sub("", name.casefold())
    text = MONTH.sub(lambda word: "" if _is_month(word[0]) else word[0], text)
    text = NO_POINT.sub("", POINT.sub(r"\1", text))
    return NUMBER.sub(lambda found: found[0] if next(places) in numbers else "", text).strip("-_ .")


def is_period(folder: str, file: str) -> bool:
    """Whether a folder's path tells only when a file was made, as "2026/03" and "March" do."""
    text = timestamp(folder).rest.casefold()
    rest = re.sub(WORD.format(CALENDAR), "", text)
    fits = all(_is_month(word[0], timestamp(file).times) for word in MONTH.finditer(text))
    return fits and rest != folder.casefold() and not rest.strip("-_ ./")


def _is_month(word: str, times: Collection[datetime] = ()) -> bool:
    """Tell a month from a point such as SEP: it agrees with the date, or else is written out."""
    if times:
        return any(word.startswith(MONTHS[time.month - 1]) for time in times)
    return word == "may" or word not in MONTHS
