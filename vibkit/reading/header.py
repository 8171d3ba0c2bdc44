"""Reading what stands above or beside a text file's numbers: names, units and the rate."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from vibkit.reading.cells import Spelling, is_unit, says_count, says_time, unbracketed, words
from vibkit.reading.layout import COMMAS_FOR_BOTH, SEPARATORS, Layout, split
from vibkit.reading.table import ReadError
from vibkit.recording import RATE_TOLERANCE
from vibkit.units import parse_unit, split_unit

RATE_KEY = r"(sampl(e|ing) ?(rate|freq(uency)?)|(data|scan) rate|abtastrate|fs|sr|odr)( hz)?"
STEP_KEY = r"sampl(e|ing) ?(interval|period)|time (step|increment)|(x )?increment|delta [xt]|dt"
AXIS_KEY = r"(horizontal|time|x( axis)?) (units?( label)?|dimension)"
UNITS_KEY = r"((vertical|y|channel) ?)?units?( label)?"
ROW_TITLE = r"|.*:|(channel )?(names?|units?|labels?)|channels?|headers?|source|legend"
NAMES_ROW = r'"?(t|time|x_value|legend)( ?[(\[]\w+[)\]])?"? *[,;|\t]'
# What a row such as "Volts/Unit" or "Coupling" holds for each channel, and no channel is called.
SETTING = r"[-+]?[\d.,]+(e-?\d+)?( ?\w+/.+)?|on|off|yes|no|true|false|[ad]c|iepe|icp|\w+/(unit|eu)"
DATE = r"\d{4}[-/. ]\w+[-/. ]\d\d?|(?:\d\d?[-/. ]\w+[-/. ]|[a-z]{3,9} \d\d?,? |\d{4})\d{4}"
TIME = r"\d\d?[:h]\d\d(?::\d\d)?|\d\d[.-]?\d\d[.-]?\d\d(?![\d./-])"
STAMP = re.compile(  # a date, a time of day, or both, after the words that say what they are
    rf"(?P<key>[^\d,;\t]{{0,40}}?)[^\w(]*+\b(?={DATE}|{TIME})(?P<date>{DATE})?(?:(?:\W|[T_]|at)*"
    rf"(?P<time>{TIME})(?:[.,]\d+)?(?P<half> ?[ap]m)? ?"
    r"(?P<utc>z|utc|gmt)?(?P<offset>[+-]\d\d:?\d\d)?)?",
    re.I,
)
DATE_WORDS = {"date", "time", "datetime", "timestamp", "datum", "uhrzeit"}
FILLER = r"(?i)\b((mon|tues|wednes|thurs|fri|satur|sun)day|of|on|and|local)\b,?| +(?= )"
START_WORDS = {"start", "started", "starting", "begin", "trigger"}
RUN_WORDS = {"recorded", "recording", "measurement", "acquisition", "test", "at", "stamp", "utc"}
SIDE_LINES = 40  # how far down notes may stand beside the data
Setting = tuple[str, str, list[str], int]  # its line, key, values, and the last column it is about


@dataclass
class Header:
    """What a text file says about its columns, each by its position."""

    names: dict[int, str] = field(default_factory=dict)
    units: dict[int, str] = field(default_factory=dict)
    rates: dict[int, float] = field(default_factory=dict)
    axis_unit: str = ""
    simulated: bool = False
    date: str = ""  #: When it was recorded.
    unused: list[str] = field(default_factory=list)  #: The lines that gave none of these.


def read_header(above: list[str], beside: list[str], layout: Layout) -> Header:
    """Find the rows of names and units nearest the data, and any settings further up or beside."""
    above = [line.lstrip("#%/ ") for line in above if re.search(r"\w", line)]
    if said := re.search(r"alternate lines|interleaved|dB scale", " ".join(above), re.I):
        raise ReadError(f"its header says {said[0]!r}. Export linear values, a column per channel.")
    header = Header(date=_start_time(above))
    used = _read_headings(header, above, layout)
    used |= _read_settings(header, _settings(above, beside[:SIDE_LINES], layout), layout)
    in_names = {index: split_unit(name)[1] for index, name in header.names.items()}
    header.units = {index: unit for index, unit in in_names.items() if unit} | header.units
    header.unused = [re.sub(r"\s+", " ", line).strip(",; ") for line in above if line not in used]
    return header


def _read_headings(header: Header, above: list[str], layout: Layout) -> set[str]:
    """Fill in the names and the units below them, and return their lines."""
    headings = [(line, row) for line in above[::-1][:12] if (row := _as_names(line, layout))]
    # A lone "v" may be a name, so the topmost row must also have a unit over the time.
    is_timed = headings and layout.rises and is_unit(headings[-1][1].get(layout.data[0], ""))
    possible = headings if is_timed else headings[:-1]
    units = (n for n, (_, row) in enumerate(possible) if _are_units(row, n == 0, layout))
    named = (n for n, (line, _) in enumerate(headings) if re.match(NAMES_ROW, line, re.I))
    used, unit_row = set(), next(units, -1)
    if unit_row >= 0:
        line, row = headings[unit_row]
        header.units = {i: unbracketed(c) for i, c in row.items() if is_unit(c) and c != "-"}
        used.add(line)
    if unit_row + 1 < len(headings):
        # The row that says it has the names, or else the nearest above the units.
        line, header.names = headings[next((n for n in named if n > unit_row), unit_row + 1)]
        return used | {line}
    if (
        above
        and not used
        and layout.separator == ","
        and len(layout.data) == 2 * above[-1].count(",") + 2 > 2
    ):
        raise ReadError(COMMAS_FOR_BOTH)
    return used


def _are_units(row: dict[int, str], is_nearest: bool, layout: Layout) -> bool:
    over_data = [row[index] for index in layout.data if index in row]
    first = row.get(layout.data[0], "")
    if layout.rises and first and not (is_unit(first) or says_time(*split_unit(first))):
        over_data = over_data[1:]  # a count has no unit, and its cell may hold any word
    is_plain = is_nearest or is_unit(row.get(0, ""))  # further up, a titled row is a setting
    return is_plain and 2 * sum(map(is_unit, over_data)) > len(over_data)


def _read_settings(header: Header, settings: Iterator[Setting], layout: Layout) -> set[str]:
    """Fill in what the settings say, and return their lines."""
    used, has_names, decimal = set(), bool(header.names), layout.spelling.decimal
    rates: dict[int, list[float]] = {index: [] for index in range(len(layout.kinds))}
    for line, full_key, values, last in settings:
        key = " ".join(words(full_key))
        per_column = {last - back: value for back, value in enumerate(values[::-1]) if value}
        if rate := stated_rate(full_key, values, decimal):
            own = {i: stated_rate(full_key, [v], decimal) for i, v in per_column.items()}
            for index, stated in rates.items():
                stated.append(own.get(index, rate) if all(own.values()) else rate)
        elif re.fullmatch(AXIS_KEY, key):
            header.axis_unit = values[0]
        elif re.fullmatch(UNITS_KEY, key):
            header.units = per_column | header.units
        elif key == "source" and not has_names:
            header.names[last] = values[0]
        elif key == "simulated":
            header.simulated = values[0].casefold() in ("yes", "true", "1")
        else:
            continue
        used.add(line)
    if any(each and max(each) > (1 + RATE_TOLERANCE) * min(each) for each in rates.values()):
        return set()  # they contradict each other
    header.rates = {index: each[0] for index, each in rates.items() if each}
    return used


def _start_time(lines: list[str]) -> str:
    """Return the date and time at which recording began, and not those of a download, say."""
    every = [stamp for line in lines for stamp in STAMP.finditer(re.sub(FILLER, "", line))]
    keys = {stamp: set(words(stamp["key"].partition("(")[0])) for stamp in every}
    about = {stamp: key - DATE_WORDS for stamp, key in keys.items() if key}
    stamps = [stamp for stamp in about if about[stamp] & START_WORDS or about[stamp] <= RUN_WORDS]
    stamps.sort(key=lambda stamp: (not about[stamp] & START_WORDS, len(about[stamp])))
    day = next((stamp for stamp in stamps if stamp["date"]), None)
    if day is None:
        return ""
    # A lone "recording time" may be a duration. Beside a "recording date" it is not.
    times = [stamp for stamp in stamps if not stamp["date"]]
    own = (time for time in times if about[time] & START_WORDS or about[time] <= about[day])
    if not (clock := day if day["time"] else next(own, None)):
        return "" if any(s["time"] and keys[s] & DATE_WORDS for s in every) else day["date"]
    is_utc = clock["utc"] or "utc" in words(clock["key"])
    zone = clock["offset"] or ("+00:00" if is_utc else "")
    return f"{day['date']} {clock['time']}{clock['half'] or ''}{zone}"


def stated_rate(key: str, values: list[str], decimal: str = ".", in_si: bool = False) -> float:
    """Return the sampling rate that a setting gives, or 0.

    Unless it is known to be `in_si`, a value with no unit must make sense in Hz or s alone.
    """
    key, key_unit = split_unit(key)
    key, following = " ".join(words(key)), "".join(values[1:2])
    match = re.fullmatch(r"([-+]?[\d.,' ]*\d(?:[eE][-+]?\d+)?)\s*([^\s\d,;]*).*", values[0])
    if not match or re.fullmatch(r"\d{3} ?\D+", following):  # "25,600 Hz", cut at its comma
        return 0
    spellings = map(Spelling, decimal + ".,")
    value = next((number for each in spellings if (number := each.number(match[1])) > 0), 0)
    unit = unbracketed(match[2] or key_unit or (following if is_unit(following) else ""))
    quantity, size = parse_unit(unit.rstrip("."))
    if value and re.fullmatch(RATE_KEY, key):
        return value * (size if quantity == "frequency" else not unit and (in_si or value >= 100))
    if value and re.fullmatch(f"{STEP_KEY}|t ?(inc|interval)", key):
        return (1 / size if quantity == "time" else not unit and (in_si or value < 0.02)) / value
    return 0


def _settings(above: list[str], beside: list[str], layout: Layout) -> Iterator[Setting]:
    """Yield what may be a setting. Its value stands after a colon, to its right, or below it."""
    rows = [split(line, layout.separator) if layout.separator != " " else [line] for line in above]
    for line, row, below in zip(above, rows, [*rows[1:], []], strict=False):
        row = row[: max((index + 1 for index, cell in enumerate(row) if cell), default=0)]
        for index, cell in enumerate(row):
            right = row[next((i for i in range(index + 1, len(row)) if row[i]), len(row)) :]
            pattern = r"([^\W\d][^:=,;]*?)(?:\s*[:=]\s*|\s+(?=\d))([^:=;]+?)(?=[,;] |$|  )"
            inline = re.findall(pattern, cell)
            yield from ((line, key, [value, *right], layout.data[-1]) for key, value in inline)
            if right and not inline and (not any(row[:index]) or re.match(r"[\d.]", right[0])):
                yield line, cell, right, layout.data[-1]
            elif index and index < len(below) and re.match(r"[\d.]", below[index]):
                yield line, cell, [below[index]], layout.data[-1]
    ends = [index for index in layout.data if index + 1 not in layout.data]
    for row in (split(line, layout.separator) for line in beside):
        for index, (key, value) in enumerate(zip(row, row[1:], strict=False)):
            if key and value and index not in layout.data and index + 1 not in layout.data:
                yield "", key, [value], next((end for end in ends if end > index), ends[-1])


def _as_names(line: str, layout: Layout) -> dict[int, str]:
    """Return a line's cell for each column, if it has text above most of the data."""
    cells = _heading_cells(line, layout)
    placed = zip(_places(cells, layout), cells, strict=False)
    row = {index: cell.strip('"') for index, cell in placed if cell and index >= 0}
    over_data = [row[index] for index in layout.data if index in row]
    # Only the first column may go unnamed. A title fills just the first cell.
    is_full = set(row) >= set(layout.data[1:]) or len(over_data) > max(1, len(layout.data) / 2)
    has_axis = any(map(_says_axis, cells[:2]))
    return row if is_full and not _are_values(over_data, has_axis, layout) else {}


def _heading_cells(line: str, layout: Layout) -> list[str]:
    """Split a line. Names may hold spaces, or be set apart in another way than the numbers are."""
    width = layout.data[-1] + 1
    cells = split(line.rstrip(layout.separator), layout.separator)
    if layout.separator != " " and len(cells) >= width - 1:
        return cells
    ways = [re.split(gap, line.strip()) for gap in (r"\s{2,}|\t", r"\s+(?![(\[])")]
    ways += [cells, *(split(line, separator) for separator in SEPARATORS[:-1])]
    fitting = (width, width - layout.rises)
    return next((way for count in fitting for way in ways if len(way) == count), [])


def _places(cells: list[str], layout: Layout) -> Sequence[int]:
    """Return the column that each of a heading's cells is about, or -1 for the row's own title."""
    width = layout.data[-1] + 1
    if layout.separator == " " and layout.data[0] == 0 and len(cells) == len(layout.data):
        return layout.data  # the columns between those hold a unit for each number
    if len(cells) == width + 1 and layout.data[0] == 0 and _has_title(cells, layout):
        return range(-1, width)
    if len(cells) == width - 1 > 0 and layout.rises and cells[0]:  # the time may have no name
        is_over_axis = says_count(cells[0]) if layout.is_numbered else _says_axis(cells[0])
        is_a_title = len(cells) == 1 and " " in split_unit(cells[0])[0]
        if not (is_over_axis or is_a_title):
            return range(1, width)
    return range(len(cells))


def _has_title(cells: list[str], layout: Layout) -> bool:
    """Whether a row that is one cell too long starts with a title, as "Name,Time,x" does."""
    is_title = bool(re.fullmatch(ROW_TITLE, cells[0], re.I))
    is_time_next = says_time(cells[1]) or (is_title and _says_axis(cells[1]))
    return not _says_axis(cells[0]) and (is_time_next if layout.rises else is_title)


def _says_axis(cell: str) -> bool:
    return says_time(*split_unit(cell)) or says_count(cell)


def _are_values(cells: list[str], has_axis: bool, layout: Layout) -> bool:
    """Whether the cells over the data are settings or a spoilt row of samples, and no names."""
    texts = [cell for cell in cells if layout.spelling.kind(cell) == "text"]
    if all(re.search(r"[:=]\s*(\d|yes$|no$)", cell) for cell in texts):  # settings, or no text
        return True
    others = [cell for cell in cells if cell not in [*texts, "-"]]
    if others and (len(layout.data) == 2 or not all(map(str.isdigit, others))):
        return True
    values = cells[len(cells) > 1 :]  # less what may be the row's title
    is_named = has_axis and len(set(values)) == len(values)  # as in "time,1,2,3"
    return all(re.fullmatch(SETTING, cell, re.I) for cell in values) and not is_named
