"""`vibkit combine`: the term's gradebooks as one table, for a learning management system."""

import glob
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from vibkit._internal.saving import write_new
from vibkit.classroom.roster import Student, read_roster, same_students, updated
from vibkit.classroom.spreadsheets import csv_bytes, listing


def combine(gradebooks: Sequence[Path], out: Path) -> str:
    """Write a row for each student and a column for each gradebook, and return a summary."""
    students: list[Student] = []
    weeks: dict[str, dict[int, float | str]] = {}
    left_out, unmarked = [], []
    for path in gradebooks:
        week = re.sub(r"(-marks)?(/gradebook\.\w+)?$", "", path.as_posix())
        rows, others = read_roster(_gradebook_at(path, gradebooks), is_gradebook=True)
        unmarked += [f"{week}: {each.label}" for each in rows if not each.percent]
        left_out += [f"{week}: {each}" for each in others]
        size = max(len(rows), len(students))
        known = same_students(rows, students, size)
        weeks[week] = {}
        for row, student in enumerate(rows):
            place = known.get(row, len(students))
            if row in known:
                students[place] = updated(students[place], student, size)
            else:
                students.append(student)
            weeks[week][place] = _percent(student, path)
    for each, count in Counter(s.id or s.email.casefold() for s in students).items():
        if each and count > 1:
            raise ValueError(f"{each} belongs to different students in these gradebooks. Fix it.")
    table = [
        [student.name, student.id, student.email, *(week.get(n, "") for week in weeks.values())]
        for n, student in enumerate(students)
    ]
    path = write_new(out, csv_bytes([["name", "id", "email", *weeks], *table]))
    absent = [s.label for n, s in enumerate(students) if not all(n in w for w in weeks.values())]
    lines = [f"{len(students)} student(s) and {len(weeks)} gradebook(s) are in {path}"]
    lines += listing("Left out, as no student:", left_out, most=None)
    lines += listing("With no mark, so left blank:", unmarked)
    return "\n".join(lines + listing("Not in every gradebook:", absent))


def _gradebook_at(path: Path, named: Sequence[Path]) -> Path:
    """Return a folder's gradebook, unless an edited copy or a later marking may be meant."""
    if not path.is_dir():
        return path
    later = path.parent.glob(f"{glob.escape(path.name)}-[0-9]*/gradebook.csv")
    found = sorted(path.glob("gradebook*")) or [path / "gradebook.csv"]
    found += [each for each in sorted(later) if each.parent not in named]
    if len(found) > 1:
        raise ValueError(
            f"Which has the marks that count: {' or '.join(map(str, found))}? Give that file "
            f"in place of {path}, or move the others away."
        )
    return found[0]


def _percent(student: Student, path: Path) -> float | str:
    """Return a student's percentage, or "". The lecturer may have edited the gradebook."""
    if student.percent is None:
        raise ValueError(f"{path} lacks the headings of a gradebook: it has no 'percent'.")
    if not student.percent:
        return ""
    if not re.fullmatch(r"\d{1,3}([.,]\d+)? ?%?", student.percent):
        raise ValueError(f"In {path}, {student} has {student.percent!r} for a percentage.")
    percent = float(student.percent.rstrip("%").replace(",", "."))
    if percent > 100 or (0 < percent <= 1 and "%" not in student.percent):  # Excel's 85% is 0.85
        raise ValueError(
            f"In {path}, {student} has {student.percent} for a percentage. Write 85% as 85, "
            "in a cell that is not formatted as a percentage. The most is 100."
        )
    return percent
