"""Recognising a roster's students in the key, although ids, names and order have changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher

from vibkit.classroom.key import Entry
from vibkit.classroom.roster import Student, is_row_number
from vibkit.classroom.spreadsheets import words

ALIKE = 0.75  # names that share this much of their letters may be one name, corrected


def recognise(students: list[Student], entries: list[Entry]) -> dict[Student, Entry]:
    """Return the entry of each student who has one. Raise ValueError rather than guess."""
    size = max(len(students), len(entries))

    def ids(student: Student) -> set[str]:
        return {
            each.casefold().lstrip("0") or "0" for each in (student.id, *student.other_ids) if each
        }

    def real_ids(student: Student) -> set[str]:
        return {each for each in ids(student) if not is_row_number(each, size)}

    def emails(student: Student) -> set[str]:
        return {student.email.casefold()} if "@" in student.email else set()

    def differ(one: Student, other: Student) -> list[bool]:
        pairs = [(sign(one), sign(other)) for sign in (real_ids, emails)]
        return [bool(ours and theirs and not ours & theirs) for ours, theirs in pairs]

    found: dict[Student, Entry] = {}
    spare = {entry.folder: entry for entry in entries}

    def pair(sign: Callable[[Student], Iterable[object]], must_agree: bool) -> None:
        """Match those who alone in the roster, and alone in the key, show some sign."""
        rows, listed = defaultdict(list), defaultdict(list)
        for student in students:
            for value in sign(student):
                rows[value].append(student)
        for entry in entries:
            for value in sign(entry.student):
                listed[value].append(entry)
        for value in rows:
            if len(rows[value]) == len(listed[value]) == 1:
                [student], [entry] = rows[value], listed[value]
                is_free = student not in found and entry.folder in spare
                if is_free and not (must_agree and any(differ(student, entry.student))):
                    found[student] = spare.pop(entry.folder)

    for student in students:
        if student.folder in spare:
            found[student] = spare.pop(student.folder)
    pair(lambda s: [(_name(s), each) for each in real_ids(s)], must_agree=False)
    pair(lambda s: [(_name(s), each) for each in emails(s)], must_agree=False)
    pair(lambda s: [s.name.casefold()] if s.name else [], must_agree=True)
    pair(lambda s: [_name(s)] if s.name else [], must_agree=True)
    pair(emails, must_agree=False)
    pair(real_ids, must_agree=False)
    pair(lambda s: [(_name(s), each) for each in ids(s)], must_agree=True)
    pair(lambda s: [(s.surname or s.name).casefold()] if s.name else [], must_agree=True)

    names = defaultdict(list)
    for entry in entries:
        names[_name(entry.student)].append(entry)
    for student, entry in found.items():  # an id that has moved to another student's name
        was = entry.student
        if student.name and _name(student) != _name(was) and student.folder != entry.folder:
            for other in names[_name(student)]:
                if not _are_alike(student, was):
                    raise _doubt(student, other)

    for student in students:
        for entry in [] if student in found else list(spare.values()):
            was = entry.student
            if _are_alike(student, was) and not all(differ(student, was)):
                if len(spare) == 1 < len(entries) and ids(student) & ids(was):
                    found[student] = spare.pop(entry.folder)  # the same row of the same list
                elif _name(student) == _name(was) or not any(differ(student, was)):
                    raise _doubt(student, entry)
    return found


def updated(was: Student, now: Student, size: int) -> Student:
    """Return what is now known of a student. A blank or a row number replaces nothing better."""
    is_worse = is_row_number(now.id, size) and was.id and not is_row_number(was.id, size)
    keeps_id = not now.id or is_worse or was.id.lstrip("0") == now.id  # Excel drops leading zeros
    return Student(now.name or was.name, was.id if keeps_id else now.id, now.email or was.email)


def _name(student: Student) -> str:
    return " ".join(sorted(words(student.name)))


def _are_alike(one: Student, other: Student) -> bool:
    ours, theirs = set(words(one.name)), set(words(other.name))
    if not ours or not theirs:
        return False
    spelling = SequenceMatcher(None, " ".join(words(one.name)), " ".join(words(other.name)))
    return ours <= theirs or theirs <= ours or spelling.ratio() >= ALIKE


def _doubt(student: Student, entry: Entry) -> ValueError:
    return ValueError(
        f"Is {student.label} in the roster the same person as {entry.student.label} in the key? "
        f"If so, add a column headed 'folder' to the roster, and put {entry.folder} in that row. "
        "If not, list both in the roster, each with their own id. Nothing was changed."
    )
