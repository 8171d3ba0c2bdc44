"""The answer sheet. Its rows' names carry the student's code, so a sheet may be renamed freely.

Every tab and column that could hold the answers is read. None is preferred for its position.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import zip_longest

from vibkit.classroom.draws import CODE_LETTERS
from vibkit.classroom.problem import Expected
from vibkit.classroom.scoring import DIAGNOSES, STARTS_AS_NUMBER, is_unit, tidy
from vibkit.classroom.spreadsheets import SEPARATORS, Rows, csv_bytes, read_tabs, split, words

NAME = rf"([{CODE_LETTERS}]{{7}}) ?[-_ ‐-―−] ?(\d\d?)(?:\.npz)?"
RECORDING = re.compile(rf"(?:[^,;|]*[/\\])?['\"]?{NAME}['\"]?", re.I)
PACKED = re.compile(rf"\W*({NAME}|recording|problem)['\"]?(?P<mark> ?[,;|:=]| )(?P<rest>.*)", re.I)
MODEL = re.compile(r"^(model|predict|svm|diagnoser|classifier)\w*( diagnos\w*| answer)?")
NEAREST = re.compile(r"^(nearest|closest)( known)?( diagnos\w*| answer)?")
WORKING = re.compile(r"\d+ ?([*/×÷=]|\.\d)")  # which cannot be a number's decimals
# What a column's heading says that it holds. One that fits two kinds, as "old answer" does, says
# nothing certain.
HEADINGS = {
    "answer": r"\b(diagnos|answer|final|revis|correct|overr|updat)",
    "draft": r"\b(draft|old|first|initial|previous|earlier)",
    "model": r"^(model|verdict)",
    "aside": r"^nearest|"
    r"\b(question|working|note|comment|remark|reason|why|evidence|confiden|distance)",
}
Heading = tuple[int, str]  # a column's position and its title
Columns = dict[Heading, dict[str, list[str]]]  # what each column says in each named row


@dataclass
class AnswerColumn:
    """A column of one of a file's tabs that may hold the student's answers."""

    place: str  #: The tab and column, in words.
    answers: dict[str, str]  #: By the row's name; blank where the column is.
    doubts: list[str] = field(default_factory=list)  #: Why it may not say what the student meant.


def sheet_bytes(answers: dict[str, str], problems: dict[str, Expected] | None = None) -> bytes:
    """Return an answer sheet as a CSV file. A homework's also says what each row asks."""
    if not problems:
        return csv_bytes([("recording", "diagnosis"), *answers.items()])
    rows: list[tuple[object, ...]] = [("problem", "question", "answer")]
    for name, answer in answers.items():
        asked = problems[name]
        kind = asked.unit or ("choice" if asked.choices else "number")
        question = re.sub(r'[,;|"]', "", f"{asked.title} ({kind})")  # without any separator
        is_negative = re.fullmatch(r"-\d+(\.\d+)?(e-\d\d)?", answer)  # text gets an apostrophe
        rows.append((name, question, Decimal(answer) if is_negative else answer))
    return csv_bytes(rows)


@dataclass(frozen=True)
class SheetReader:
    """Reads the sheets of one assignment."""

    length: int  #: How many answers a full sheet has.
    has_numbers: bool  #: Whether a number can be an answer. If not, only a diagnosis can.

    def read(self, content: bytes) -> list[AnswerColumn]:
        """Return every way in which a file can be read as answers."""
        readings: list[AnswerColumn] = []
        for tab, rows in read_tabs(content, self._fit).items():
            rows = [_unpacked(row) for row in rows]
            turned = [list(column) for column in zip_longest(*rows, fillvalue="")]
            if 1 < _most_names(rows) > _most_names(turned):  # the names run across the page
                rows = turned
            readings += self._readings(rows, f"tab {tab!r}, " if tab else "")
        if not readings:
            raise ValueError("it has no column of answers beside the names that its rows came with")
        return readings

    def _readings(self, rows: Rows, tab: str) -> Iterator[AnswerColumn]:
        columns = self._columns(rows)
        blank = {name: "" for row in rows for name in _names(row)[:1]}
        found = [key for key in columns if any(map(self._has_answer, columns[key].values()))]
        answered = {
            n for key in found for n, said in columns[key].items() if self._has_answer(said)
        }
        has_stray = any(self._has_answer(row) and not _names(row) for row in rows)
        shared = [f"{n[0]} and {n[1]} share a row" for n in map(_names, rows) if n[1:]]

        chosen = _candidates(columns, found)
        if not chosen and (answered or (shared and has_stray)):
            yield AnswerColumn(f"{tab}any column", blank, shared or ["none is headed 'answer'"])
        elif blank and not chosen and (self.has_numbers or not any(columns.values())):
            yield AnswerColumn(f"{tab}any column", blank)
        for position, heading in chosen:
            given = columns[position, heading]
            doubts = shared + [f"it gives two answers for {n}" for n in given if given[n][1:]]
            for name in sorted(answered - set(given)):
                doubts.append(f"{name} has no answer, but has one in another column")
            if has_stray and 0 < len(given) < self.length:
                doubts.append("an answer is missing, and a row has an answer but no name")
            place = f"{tab}column {repr(heading) if heading else position + 1}"
            yield AnswerColumn(place, blank | {name: given[name][0] for name in given}, doubts)

    def _columns(self, rows: Rows) -> Columns:
        columns: Columns = defaultdict(dict)
        headings: list[str] = []
        for row in rows:
            if names := _names(row):
                cells = _rejoined(row, headings) if self.has_numbers else row
                for place, (heading, cell) in enumerate(zip_longest(headings, cells, fillvalue="")):
                    column, answer = columns[place, heading], tidy(cell)
                    if answer and not RECORDING.fullmatch(cell):
                        column[names[0]] = list(dict.fromkeys([*column.get(names[0], []), answer]))
            elif not self._has_answer(row) and (
                any(map(_kinds, row[1:])) or {"recording", "problem"} & set(map(tidy, row))
            ):
                headings = row
        return {key: said for key, said in columns.items() if not _counts_rows(key, said)}

    def _has_answer(self, cells: Iterable[str]) -> bool:
        return any(
            cell in DIAGNOSES
            or (self.has_numbers and STARTS_AS_NUMBER.match(cell) and not cell.endswith(")"))
            for cell in map(tidy, cells)
        )

    def _fit(self, rows: Rows) -> tuple[int, int]:
        """Rate a separator by the answers that it sets apart, and by the names.

        With numbers the names come first, as a comma also sets apart the halves of 12,5.
        """
        answers = sum(self._has_answer(row) for row in map(_unpacked, rows) if _names(row))
        names = sum(bool(_names(row)) for row in rows)
        return (names, answers) if self.has_numbers else (answers, names)


def _rejoined(row: list[str], headings: list[str]) -> list[str]:
    """Put back a number's decimals or unit, if they lie in the next cell."""
    row = list(row)
    for place in reversed(range(1, len(row))):
        before, cell = tidy(row[place - 1]), row[place]
        heading_before, heading = [*headings[place - 1 : place + 1], "", ""][:2]
        if not STARTS_AS_NUMBER.match(before) or before.endswith(")"):
            continue
        if tidy(heading) in ("unit", "units") or is_unit(cell):
            row[place - 1 : place + 1] = f"{before} {cell}" if before[-1].isdigit() else before, ""
        elif re.fullmatch(r"\W?\d+", before) and cell[:1].isdigit():
            if 0 < len(headings) < len(row) and not heading:
                row[place - 1 : place + 1] = f"{before},{cell}", ""  # typed in a text editor
            elif "answer" in _kinds(heading_before) - _kinds(heading) and not WORKING.match(cell):
                row[place - 1 : place + 1] = f"{before} | {cell}", ""  # which only a person reads
    return row


def _counts_rows(column: Heading, said: dict[str, list[str]]) -> bool:
    """Whether a first column only numbers the rows, as pandas writes one."""
    numbers = [[str(number)] for number in range(len(said) + 1)]
    return column[0] == 0 and len(said) > 2 and list(said.values()) in (numbers[:-1], numbers[1:])


def _candidates(columns: Columns, found: list[Heading]) -> list[Heading]:
    """Return the columns that may be the answers. One is passed over only for a better heading."""
    headed = [key for key in columns if _kinds(key[1]) == {"answer"}]
    filled = [key for key in headed if columns[key]]
    if not all(heading for _, heading in found):  # the headings may have slipped by a column
        return found + [key for key in filled if key not in found]
    passed_over = {"answer"}, {"model"}, {"aside"}, {"model", "aside"}
    rivals = [key for key in found if _kinds(key[1]) not in passed_over]
    if headed:
        return (filled or headed) + rivals
    return found if rivals else [key for key in found if _kinds(key[1]) == {"model"}]


def _kinds(heading: str) -> set[str]:
    text = MODEL.sub("model", " ".join(words(heading)))  # "svm diagnosis" is not the student's
    text = NEAREST.sub("nearest", text)
    return {kind for kind, pattern in HEADINGS.items() if re.search(pattern, text)}


def _names(row: list[str]) -> list[str]:
    matches = filter(None, map(RECORDING.fullmatch, row))
    return list(dict.fromkeys(f"{match[1].lower()}-{int(match[2]):02}" for match in matches))


def _most_names(rows: Rows) -> int:
    return max((len(_names(row)) for row in rows), default=0)


def _unpacked(row: list[str]) -> list[str]:
    """Split a first cell that holds a whole line, as when Excel expected another separator."""
    match = PACKED.fullmatch(row[0])
    if not match or RECORDING.fullmatch(row[0]):
        return row
    mark = match["mark"].strip()
    if mark and mark in SEPARATORS:
        return [match[1], *(split(match["rest"], mark) or [[""]])[0], *row[1:]]
    return [match[1], match["rest"], *row[1:]] if match[2] else row
