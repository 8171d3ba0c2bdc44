"""Who is in the class: reading a list of students, and recognising them in another.

Each row is a student, or is reported as left out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import product
from pathlib import Path

from vibkit.classroom.spreadsheets import MOST_BYTES, Rows, read_tabs, words

MOST_STUDENTS = 5000
TITLE_ROWS = 30  # the headings may be this far down
HEADINGS = {  # without case, accents or punctuation; the first that fits decides
    "first": r"(student )?(first|given|fore) ?names?( s)?|first|"
    r"vorname|prenom|nombre|nome|voornaam|名",
    "last": r"(student )?(last|family|sur) ?names?|last|nachname|familienname|apellidos?( s)?|"
    r"nom de famille|cognome|sobrenome|achternaam|фамилия|姓",
    "name": r"((full|students?|display) ?)?names?|students?|nom|naam|"
    r"姓名|氏名|名前|имя|фио|이름",
    "id": r"(student|user|sis|sis user|candidate) ?(id( number)?|identifier)|id number|"
    r"(student|candidate|matriculation|registration|roll) ?(number|no)|"
    r"matrikelnummer|id nummer|学号|学籍番号",
    "any id": r"id|identifier|user ?name|login( ?id)?",  # used if there is no better
    "email": r"(.* )?(e ?mail|correo|courriel)( ?(address|adresse|electronico))?",
    "folder": r"folder",
    "percent": r"percent",
}
# No name has one of the first words. A name may have one of the second, but is not only those.
NEVER_IN_A_NAME = re.compile(
    r"\b((sub)?totals?|average|students|participants|roster|(class|student|name) list|semester|"
    r"printed|generated|exported|enrolled|vibrations?|engineering|"
    r"points possible|gesamt|summe|anzahl)\b"
)
LABELS = re.compile("sum|count|mean|median|group|section|class|page|of|end|lab|week|year|list")
PLACEHOLDERS = {"student, test", "test student"}  # rows that Canvas adds
ALIKE = 0.75  # names that share this much of their letters may be one name, corrected
Details = set[tuple[str, str]]  # each a kind and its value, such as ("id", "5007")


@dataclass(frozen=True)
class Student:
    """One row of the roster. Any of the three may be empty, but not all."""

    name: str
    id: str = ""
    email: str = ""
    #: What else the row says, to find the student in a key that was made from another roster.
    other_ids: tuple[str, ...] = field(default=(), compare=False)
    surname: str = field(default="", compare=False)
    folder: str = field(default="", compare=False)
    percent: str | None = field(default=None, compare=False)  #: Only a gradebook has a mark.

    @property
    def identity(self) -> str:
        """What tells this student from all others in one roster."""
        return (self.id or self.email or self.name).casefold()

    @property
    def label(self) -> str:
        """The name, with whatever tells this student from a namesake."""
        first, *rest = filter(None, [self.name, self.id, self.email])
        return f"{first} ({', '.join(rest)})" if rest else first

    def __str__(self) -> str:
        return self.name or self.id or self.email


def read_roster(path: Path, is_gradebook: bool = False) -> tuple[list[Student], list[str]]:
    """Read a CSV or Excel file with a name, id or email column, or a plain list of names.

    Returns the students, and a line for each row or tab that was left out.
    """
    try:
        with path.open("rb") as file:
            tabs = read_tabs(file.read(MOST_BYTES + 1), _fit)
        best = max(tabs, key=lambda tab: _fit(tabs[tab]))
        students, left_out = _students(tabs[best], is_gradebook)
        _check(students)
    except ValueError as error:
        what = "gradebook" if is_gradebook else "roster"
        raise ValueError(f"Cannot use the {what} {path}: {error}.") from None
    others = [f"the tab {tab!r}, as {best!r} was read" for tab in tabs if tabs[tab] and tab != best]
    return students, others + [repr(", ".join(filter(None, row))) for row in left_out]


def _students(rows: Rows, is_gradebook: bool) -> tuple[list[Student], Rows]:
    place, columns = _header(rows)
    if is_gradebook:  # its names are whole, so "first" and "last" are the lecturer's own columns
        columns = {each: at for each, at in columns.items() if each not in ("first", "last")}
        if len(columns.get("percent", [])) > 1:
            raise ValueError("two columns are headed 'percent'. Rename one")
    if is_plain_list := not columns:
        rows, columns = [["name"], *rows], {"name": [0]}
    left_out, headings, body = rows[:place], rows[place], rows[place + 1 :]
    if len(headings) == 1:  # one column of names such as: Lee, Ann
        body = [[", ".join(filter(None, row))] for row in body]
    body = [row + [""] * (len(headings) - len(row)) for row in body]
    read = [_student(row, columns) for row in body]
    # A date or a count marks a title, unless the students' names have numbers too.
    has_digits = 2 * sum(bool(re.search(r"\d", each.name)) for each in read) > len(read)
    kept = []
    for row, student in zip(body, read, strict=True):
        if row == headings or not student.identity or _is_label(student, has_digits):
            left_out.append(row)
        elif is_plain_list and re.search(r"[,;\t|]", row[0]):
            raise ValueError("no column is headed 'name', 'id' or 'email'. Add a row of headings")
        elif any(row[len(headings) :]):
            raise ValueError(f"the row {row} has more cells than the headings. Quote any comma")
        else:
            kept.append(row)
    # Of several ids, a column that only numbers the rows is the last resort.
    ids = [*columns.pop("id", []), *columns.pop("any id", [])]
    columns["id"] = sorted(ids, key=lambda column: _says_little([row[column] for row in kept]))
    return [_student(row, columns) for row in kept], left_out


def _student(row: list[str], columns: dict[str, list[int]]) -> Student:
    cells = {each: row[places[0]] for each, places in columns.items() if places}
    first, last, name, email, folder = (
        cells.get(each, "") for each in ("first", "last", "name", "email", "folder")
    )
    # Beside a surname, "name" is the first name, and the other way about, unless it holds both.
    if first and last:
        name = f"{first} {last}"
    elif not set(words(first or last)) < set(words(name)):
        name = " ".join(filter(None, [first, name, last]))
    ids = [row[place] for each in ("id", "any id") for place in columns.get(each, [])] or [""]
    other_ids = tuple(filter(None, ids[1:]))
    return Student(name, ids[0], email, other_ids, last, folder, cells.get("percent"))


def _says_little(ids: list[str]) -> tuple[bool, bool]:
    return not any(ids), all(_is_row_number(each, len(ids)) for each in ids if each)


def _is_row_number(text: str, rows: int) -> bool:
    """Could this id be no more than a place in a list of so many rows, below a title?"""
    return bool(re.fullmatch(r"[0-9]{1,5}\.?", text)) and int(text.rstrip(".")) <= rows + TITLE_ROWS


def _is_label(student: Student, names_have_digits: bool) -> bool:
    """Is the row a title, a total or a heading, rather than a person?"""
    text = f"{student.name} {student.id} {student.email}"
    if student.name.casefold() in PLACEHOLDERS:
        return True
    if "@" in student.email or re.search(r"\d{5}", student.id):
        return bool(NEVER_IN_A_NAME.fullmatch(" ".join(words(student.name))))
    rest = {word for word in words(text) if len(word) > 1 and not word.isdigit()}
    alone = student.name if not student.id and not student.email else ""
    return bool(
        NEVER_IN_A_NAME.search(" ".join(words(text)))
        or (rest and all(map(LABELS.fullmatch, rest)))
        or _field(alone)
        or ":" in alone + student.id
        or alone.startswith("#")
        or (re.search(r"^\d|\d{3}|\d[/.-]\d", alone) and not names_have_digits)
    )


def _check(students: list[Student]) -> None:
    if not 0 < len(students) <= MOST_STUDENTS:
        raise ValueError(
            f"it lists {len(students):,} students; from 1 to {MOST_STUDENTS:,} are allowed"
        )
    for student in students:
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", student.id, re.I):
            raise ValueError(f"a spreadsheet has rounded an id to {student.id}. Save ids as text")
    identities = [student.identity for student in students]
    identities += [f"{s.name} <{s.email}>".casefold() for s in students if "@" in s.email]
    identity, count = Counter(identities).most_common(1)[0]
    if count > 1:
        raise ValueError(f"{identity!r} appears {count} times. Remove the copy, or give each an id")


def _field(heading: str) -> str | None:
    text = " ".join(words(heading))
    return next((name for name, pattern in HEADINGS.items() if re.fullmatch(pattern, text)), None)


def _header(rows: Rows) -> tuple[int, dict[str, list[int]]]:
    """Find the row of headings, below any title, and the columns of each field."""
    found: list[dict[str, list[int]]] = [{} for _ in rows[:TITLE_ROWS]]
    for columns, row in zip(found, rows, strict=False):
        for place, name in enumerate(map(_field, row)):
            if name:
                columns.setdefault(name, []).append(place)
    if not any(found):
        return 0, {}
    best = max(range(len(found)), key=lambda n: (len(found[n]), sum(map(bool, rows[n]))))
    return best, found[best]


def _fit(rows: Rows) -> tuple[int, int]:
    place, columns = _header(rows)
    return len(columns), len(rows[place]) if columns else bool(rows)


def same_students(ours: list[Student], theirs: list[Student], size: int) -> dict[int, int]:
    """Pair the places of those whose known details all point to each other, and to nobody else.

    `size` is that of the class, which tells an id from a row number.
    """
    left, right = ([_details(each, size) for each in side] for side in (ours, theirs))
    back = _only_matches(right, left)
    return {
        one: other
        for one, other in _only_matches(left, right).items()
        if back.get(other) == one and not _conflict(left[one], right[other])
    }


def lookalikes(ours: list[Student], theirs: list[Student], size: int) -> Iterator[tuple[int, int]]:
    """Yield the places of any two who may be one person."""
    left, right = ([_details(each, size) for each in side] for side in (ours, theirs))
    for one, other in product(range(len(ours)), range(len(theirs))):
        if left[one] & right[other] or (
            not _conflict(left[one], right[other]) and _are_alike(ours[one], theirs[other])
        ):
            yield one, other


def _details(student: Student, size: int) -> Details:
    """A row number identifies nobody, so it counts only as part of the whole row."""
    details = {("row", student.label.casefold())}
    for name in filter(None, [student.name, student.surname]):  # a key may hold surnames alone
        details.add(("name", " ".join(sorted(words(name))) or name))
    for each in filter(None, [student.id, *student.other_ids]):
        if not _is_row_number(each, size):
            details.add(("id", each.casefold().lstrip("0")))
    if "@" in student.email:
        details.add(("email", student.email.casefold()))
    return details


def _only_matches(ours: list[Details], theirs: list[Details]) -> dict[int, int]:
    """Match each of `ours` to the only one of `theirs` that has all the details known to them."""
    holders = defaultdict(set)
    for other, details in enumerate(theirs):
        for detail in details:
            holders[detail].add(other)
    matches = {}
    for one, details in enumerate(ours):
        known = [detail for detail in details if detail in holders]
        unchanged = [detail for detail in known if detail[0] == "row"]  # which outweighs the rest
        groups = sorted((holders[detail] for detail in unchanged or known), key=len)
        if groups and len(common := set.intersection(*groups)) == 1:
            matches[one] = common.pop()
    return matches


def _conflict(ours: Details, theirs: Details) -> bool:
    """Whether both have an id, or both an email, and they share neither."""
    comparable = {kind for kind, _ in ours} & {kind for kind, _ in theirs} & {"id", "email"}
    return bool(comparable) and not any(kind in comparable for kind, _ in ours & theirs)


def _are_alike(one: Student, other: Student) -> bool:
    ours, theirs = words(one.name), words(other.name)
    if not ours or not theirs:
        return one.id == other.id != ""
    spelling = SequenceMatcher(None, " ".join(ours), " ".join(theirs))
    return set(ours) <= set(theirs) or set(theirs) <= set(ours) or spelling.ratio() >= ALIKE


def updated(was: Student, now: Student, size: int) -> Student:
    """Return what is now known of a student. A blank or a row number replaces nothing better."""
    is_worse = _is_row_number(now.id, size) and was.id and not _is_row_number(was.id, size)
    keeps_id = not now.id or is_worse or was.id.lstrip("0") == now.id  # Excel drops leading zeros
    return Student(now.name or was.name, was.id if keeps_id else now.id, now.email or was.email)
