"""Working out, from its first lines, how a text file lays out its numbers."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise, takewhile, zip_longest

import numpy as np

from vibkit.reading.cells import Spelling
from vibkit.reading.table import MOST_COLUMNS, ArgumentNeeded, NotARecording, ReadError

SEPARATORS = ("\t", ";", "|", ",", " ")  # a space stands for any run of blanks
BODY_LINES = 120  # how many lines it takes to see a pattern
WORD = re.compile(r"\w")
# What kind a cell is does not depend on these digits, so many cells need one look between them.
SHAPE = str.maketrans("23456789", "11111111")
DATA = ("number", "clock")
COMMAS_FOR_BOTH = "commas are both its separator and its decimal mark. Use semicolons."
TOO_WIDE = (
    f"its rows are too long for {MOST_COLUMNS} channels or fewer. "
    "Save it with one row per sample and one column per channel."
)


@dataclass(frozen=True)
class Layout:
    """Where a text file's numbers are, and how they are written."""

    separator: str
    spelling: Spelling
    start: int  #: The first line of data, counted from 0.
    kinds: list[str]  #: Each column is "number", "clock", "text" or, so far, "empty".
    data: list[int]  #: The columns of numbers and clock times.
    rises: bool  #: Whether the first of those climbs, as time or a row number does.
    is_numbered: bool  #: Whether it climbs in ones.


def split(line: str, separator: str) -> list[str]:
    """Split one line into cells, minding quotes."""
    line = line.replace("\t", " ").strip() if separator == " " else line
    if line and '"' not in line and separator != " ":
        cells = line.split(separator)
    else:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return list(map(str.strip, cells))


def find_layout(lines: list[str], decimal: str | None) -> Layout:
    """Choose the separator and decimal mark under which most of the text is numbers."""
    numbers = [n for n, line in enumerate(lines) if line[-1:].isdigit() or WORD.search(line)]
    filled = [lines[number] for number in numbers]
    if max(map(len, filled), default=0) > 40 * MOST_COLUMNS:
        raise ReadError(TOO_WIDE)
    # The data fills the later half, or in a file that is mostly header, its last wordless lines.
    wordless = list(
        takewhile(lambda line: not re.search(r"[^\W\deE]", line), filled[:-BODY_LINES:-1])
    )
    is_mostly_header = 1 < len(wordless) < len(filled) / 2 < BODY_LINES / 2
    later = wordless[::-1] if is_mostly_header else filled[len(filled) // 2 :]
    body = later[:: len(later) // BODY_LINES | 1]  # an odd step, for rows that alternate
    separator, spelling = _dialect(filled, body, decimal)

    kind_of = cache(spelling.kind)

    def kinds_in(line: str) -> list[str]:
        return list(map(kind_of, split(line.translate(SHAPE), separator)))

    rows = [row for row in map(kinds_in, body) if set(DATA) & set(row)]
    usual = [_usual(column) for column in zip_longest(*rows, fillvalue="empty")]
    first = _first_row(map(kinds_in, filled), usual)
    if "number" not in usual or first is None:
        raise NotARecording("no column of numbers was found in it. Is it a recording?")
    first += _counts_columns(*(split(line, separator) for line in filled[first:][:12]))

    # Columns that end early, and notes beside the data, show only in the first rows.
    top = filled[first:][:20]
    early = zip_longest(usual, *map(kinds_in, top), fillvalue="empty")
    kinds = [k[0] if k[0] != "empty" else "text" if "text" in k else _usual(k) for k in early]
    data = [index for index, kind in enumerate(kinds) if kind in DATA]
    if len(data) > MOST_COLUMNS:
        raise ReadError(TOO_WIDE)
    cells = (split(line, separator) for line in later[: 4 * BODY_LINES])
    _check_columns(list(zip_longest(*cells, fillvalue="")), kinds)
    steps = np.diff(
        [spelling.number("".join(split(line, separator)[data[0] :][:1])) for line in top]
    )
    rises = kinds[data[0]] == "clock" or (len(top) > 4 and all(steps > 0))
    return Layout(
        separator, spelling, numbers[first], kinds, data, rises, rises and all(steps == 1)
    )


def _dialect(filled: list[str], body: list[str], decimal: str | None) -> tuple[str, Spelling]:
    fits = {
        (separator, mark): _fit(body, separator, Spelling(mark))
        for separator in SEPARATORS
        for mark in decimal or ".,"
        if separator == "\t" or any(separator in line.strip() for line in body)
    }
    best = [option for option, fit in fits.items() if fit == max(fits.values())]
    separator, mark = best[0]
    if (",", ".") in best and any(option[0] != "," for option in best):
        is_one = is_decimal_comma(body, bool(re.search(r"[^\W\d].*,.*[^\W\d]", filled[0])))
        separator, mark = ("\t", ",") if is_one else (",", ".")
    elif separator != "," and not decimal and fits[separator, "."][0] == fits[separator, ","][0]:
        _check_not_thousands(filled, separator, mark)
    return separator, Spelling(mark)


def _fit(lines: list[str], separator: str, spelling: Spelling) -> tuple[float, int]:
    """Rate a dialect by the share of digits that it reads, then by the fewest thousands marks."""
    digits, grouped = Counter[bool](), 0
    shapes = "\n".join(lines).translate(SHAPE).split("\n")
    for cell, count in Counter(chain(*(split(line, separator) for line in shapes))).items():
        kind = spelling.kind(cell)
        digits[kind in DATA] += count * sum(map(str.isdigit, cell))
        if kind == "number" and re.search(rf"\d[^\deE{spelling.decimal}]\d", cell):
            grouped += count
    return digits[True] / max(1, digits.total()), -grouped


def is_decimal_comma(texts: list[str], has_two_names: bool = False) -> bool:
    """Whether texts like "3,25" are one number each, and not two whole ones. Or ask."""
    if not all(re.fullmatch(r"\s*[-+]?\d+(,\d+([eE][-+]?\d+)?)?\s*", text) for text in texts):
        return False
    if any(re.search(r"^\s*-0,|,0\d|[eE]|^[^,]*$", text) for text in texts):
        return True
    if has_two_names or np.all(np.diff([int(text.split(",")[0]) for text in texts]) > 0):
        return False
    raise ArgumentNeeded(
        f"{texts[0].strip()!r} may be one number or two. "
        "Pass decimal=',' if it is one, or decimal='.' if it is two."
    )


def _check_not_thousands(filled: list[str], separator: str, mark: str) -> None:
    """Where 998 is followed by 1.002, the mark may group thousands."""
    rows = [split(line, separator) for line in filled[:: max(1, len(filled) // 2000)]]
    for cells in zip_longest(*rows, fillvalue=""):
        marked = [cell for cell in cells if re.fullmatch(rf"-?\d+[{mark}]\d+", cell)]
        may_group = all(re.fullmatch(rf"-?[1-9]\d?\d?[{mark}]\d{{3}}", cell) for cell in marked)
        if marked and may_group and sum(bool(re.fullmatch(r"-?\d{3}", cell)) for cell in cells) > 2:
            raise ArgumentNeeded(
                f"the mark in {marked[0]!r} may be a decimal mark or may group thousands. "
                "Name the decimal mark with decimal='.' or decimal=','."
            )


def _usual(kinds: tuple[str, ...]) -> str:
    """A column's usual kind. Numbers count for more, so that a spoilt channel is still one."""
    counts = Counter(kinds)
    counts["number"] *= 8
    if counts["number"] + counts["clock"] > counts["text"]:
        del counts["empty"]  # a slower sensor's column is mostly that
    return counts.most_common(1)[0][0]


def _first_row(rows: Iterable[list[str]], usual: list[str]) -> int | None:
    """Find three rows of data in a run, and go back over any with holes or notes beside them."""
    data = [index for index, kind in enumerate(usual) if kind in DATA]
    start, clean = 0, 0
    for number, row in enumerate(rows):
        hits = sum(row[index] == usual[index] for index in data if index < len(row))
        has_words = any(kind == "text" != other for kind, other in zip(row, usual, strict=False))
        if hits >= min(2, len(data)) and not has_words:
            clean += 1
        elif hits < len(data) and not (clean and hits and row[data[0]] != "text"):
            start, clean = number + 1, 0
        if clean == 3:
            break
    return start if clean else None


def _counts_columns(first: list[str], *following: list[str]) -> bool:
    """Whether a row is "0,1,2" or "1,2,3" above decimal numbers: a header that numbers them."""
    names = [cell for cell in first if cell]
    counting = [[str(number + base) for number in range(len(names))] for base in (0, 1)]
    has_decimals = any(re.search(r"[.,]", row[-1]) for row in following if row)
    # With two columns, "0,1" may also be a time and a sample: then the times go on rising.
    starts = [Spelling(".").number(row[0].replace(",", ".")) for row in (first, *following)]
    is_a_row = len(names) < 2 or (len(names) == 2 and np.all(np.diff(starts) > 0))
    return has_decimals and names in counting and (not first[0] or not is_a_row)


def _check_columns(columns: list[tuple[str, ...]], kinds: list[str]) -> None:
    """Refuse columns that are not what they seem."""
    for left, right in pairwise(columns):  # "-0" beside "07" is -0.07, cut at its comma
        is_whole = "-0" in left and all(re.fullmatch(r"-?\d*", cell) for cell in left + right)
        if is_whole and any(re.match(r"0\d", cell) for cell in right):
            raise ReadError(COMMAS_FOR_BOTH)
    for number, (tags, kind) in enumerate(zip(columns, kinds, strict=False), start=1):
        if kind != "text":
            continue
        wrapped = [tag for tag in tags if re.fullmatch(r"[-+(]?\d+([.,]\d+)?\D{1,8}", tag)]
        if len(set(wrapped)) > max(8, len(tags) / 6):
            raise ReadError(
                f"column {number} has numbers with text attached, such as {wrapped[0]!r}. "
                "Save it with plain numbers, and put the unit in the header."
            )
        changes = sum(before != after for before, after in pairwise(tags))
        if len(set(tags)) <= 32 and changes > max(10, len(tags) / 3):
            raise shared_columns_error(number, sorted(set(tags)))


def shared_columns_error(column: object, tags: list[str] | list[int]) -> ReadError:
    """Return the error for a table with a row for each sensor and instant."""
    return ReadError(
        f"its rows take turns between {tags}, so several sensors seem to share its columns. Save "
        f"it with one row per instant or, if column {column!r} means something else, delete that."
    )
