"""The answer sheet. Recording names carry the machine's code, so a sheet may be renamed freely.

Every tab and column that could hold the answers is read. None is preferred for its position.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest

from vibkit.classroom.machine import CODE_LETTERS, MYSTERY_RECORDINGS
from vibkit.classroom.scoring import DIAGNOSES, tidy
from vibkit.classroom.spreadsheets import SEPARATORS, Rows, csv_bytes, read_tabs, split, words

NAME = rf"([{CODE_LETTERS}]{{7}}) ?[-_ ‐-―−] ?(\d\d?)(?:\.npz)?"
RECORDING = re.compile(rf"(?:[^,;|]*[/\\])?['\"]?{NAME}['\"]?", re.I)
PACKED = re.compile(rf"\W*({NAME}|recording)['\"]?(?P<mark> ?[,;|:=]| )(?P<rest>.*)", re.I)
# What a column's heading says that it holds. The first that fits decides.
ASIDE = r"\b(note|comment|remark|reason|why|evidence|confiden|distance)"
HEADINGS = [
    ("answer", r"\b(final|revis|correct|overr|updat)"),
    ("draft", r"\b(draft|old|first|initial|previous|earlier)"),
    ("aside", r"^(nearest|closest)"),
    ("model", r"^(model|predict|svm|diagnoser|classifier)"),
    ("answer", r"\b(diagnos|answer)"),
    ("aside", ASIDE),
    ("model", r"^verdict"),
]
Column = tuple[int, str]  # its position and heading


@dataclass
class Reading:
    """One way to read a file: a column of one of its tabs."""

    place: str  #: The tab and column, in words.
    answers: dict[str, str]  #: By recording; blank where the column is.
    doubts: list[str] = field(default_factory=list)  #: Why it may not say what the student meant.


def sheet_bytes(answers: Mapping[str, str]) -> bytes:
    """Return an answer sheet as a CSV file."""
    return csv_bytes([("recording", "diagnosis"), *answers.items()])


def read_sheet(content: bytes) -> list[Reading]:
    """Return every way in which a file can be read as answers."""
    readings: list[Reading] = []
    for tab, rows in read_tabs(content, _fit).items():
        rows = [_unpacked(row) for row in rows]
        turned = [list(column) for column in zip_longest(*rows, fillvalue="")] if rows else []
        if 1 < _most_names(rows) > _most_names(turned):  # the names run across the page
            rows = turned
        readings += _readings(rows, f"tab {tab!r}, " if tab else "")
    if not readings:
        raise ValueError("it has no column of diagnoses beside the recordings' names")
    return readings


def _readings(rows: Rows, tab: str) -> Iterator[Reading]:
    columns: dict[Column, dict[str, str]] = defaultdict(dict)
    listed: dict[str, bool] = {}  # does the recording's row hold a diagnosis anywhere?
    headings: list[str] = []
    twice, doubts, has_stray = {}, [], False
    for row in rows:
        names, has_diagnosis = _names(row), any(tidy(cell) in DIAGNOSES for cell in row)
        if not names:
            has_stray |= has_diagnosis
            if not has_diagnosis and (any(map(_kind, row[1:])) or "recording" in map(tidy, row)):
                headings = row
            continue
        if len(names) > 1:
            doubts.append(f"{names[0]} and {names[1]} share a row")
        name = names[0]
        listed[name] = listed.get(name, False) or has_diagnosis
        for position, (heading, cell) in enumerate(zip_longest(headings, row, fillvalue="")):
            if not RECORDING.fullmatch(cell):
                column, answer = columns[position, heading], tidy(cell)
                if answer and column.get(name, "") not in ("", answer):
                    twice[position, heading] = f"it gives two answers for {name}"
                column[name] = answer or column.get(name, "")

    chosen, blank = _candidates(columns), dict.fromkeys(listed, "")
    if not chosen and any(listed.values()):
        yield Reading(f"{tab}any column", blank, ["there is no heading 'diagnosis'"])
    elif listed and not any(any(column.values()) for column in columns.values()):
        yield Reading(f"{tab}any column", blank)
    for key in chosen:
        answers = blank | columns[key]
        own = doubts[:1] + ([twice[key]] if key in twice else [])
        if missed := [name for name in listed if listed[name] and not answers[name]]:
            own.append(f"{missed[0]} has no answer, but has one in another column")
        if has_stray and sum(map(bool, answers.values())) < MYSTERY_RECORDINGS:
            own.append("an answer is missing, and a row has a diagnosis but no recording's name")
        yield Reading(f"{tab}column {repr(key[1]) if key[1] else key[0] + 1}", answers, own)


def _candidates(columns: dict[Column, dict[str, str]]) -> list[Column]:
    """Return the columns that may be the answers. One is passed over only for a better heading."""
    kinds = {key: _kind(key[1]) for key in columns}
    found = [key for key in columns if DIAGNOSES & set(columns[key].values())]
    if not all(heading for _, heading in found):  # the headings may have slipped by a column
        kinds |= dict.fromkeys(found, "")
    headed = [k for k in columns if kinds[k] == "answer" and not re.search(ASIDE, k[1].lower())]
    found += [key for key in headed if key not in found and any(columns[key].values())]
    present = {kinds[key] for key in found}
    if "answer" in present or (headed and present <= {"aside", "model"}):
        return [key for key in found if kinds[key] not in ("aside", "model")] or headed
    if "model" in present or present == {"aside"}:
        return [key for key in found if kinds[key] != "aside"]
    return found


def _kind(heading: str) -> str:
    text = " ".join(words(heading))
    return next((kind for kind, pattern in HEADINGS if re.search(pattern, text)), "")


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


def _fit(rows: Rows) -> tuple[int, int]:
    """Rate a separator by the answers that it sets apart, and then by the names."""
    named = [row for row in map(_unpacked, rows) if _names(row)]
    answered = sum(any(tidy(cell) in DIAGNOSES for cell in row) for row in named)
    return answered, sum(bool(_names(row)) for row in rows)
