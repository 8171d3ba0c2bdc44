"""`vibkit mark`: a gradebook, feedback for each student, and a page on the class."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from vibkit._internal.saving import free_name, whole_folder
from vibkit.classroom.key import Enrolment, Key
from vibkit.classroom.pages import page
from vibkit.classroom.scoring import DIAGNOSES, Answers, Marks, score
from vibkit.classroom.spreadsheets import csv_bytes, listing
from vibkit.classroom.submissions import File, collect

HEADINGS = ["name", "id", "email", "status", "right", "out of", "percent", "note", "folder"]
#: What the student is told. The lecturer's note may name files and other students, so it is not.
EXPLANATIONS = {
    "missing": "No sheet was found.",
    "blank": "The sheet has no answers.",
    "unreadable": "No file could be read as the answers for your own assignment.",
    "duplicate": "There are several sheets for your assignment, and they disagree.",
    "unclear": "The sheet for your assignment can be read in more than one way.",
}


class Grade(NamedTuple):
    """What goes in the gradebook."""

    status: str
    note: str
    marks: Marks | None = None


def mark(key_path: Path, submissions: Path, out: Path | None = None) -> str:
    """Mark every student in the key, write the results to a new folder, and return a summary."""
    key, submissions = Key.load(key_path), submissions.resolve()
    files = collect(submissions, key.entries)
    grades = list(zip(key.entries, _judge_all(key.entries, files), strict=True))
    confusions = Counter(
        (row.expected, row.given)
        for entry, grade in grades
        for row in (grade.marks.rows if grade.marks else [])
        if row.given and not row.is_right and entry.answers.expected[row.recording].choices
    ).most_common()

    labels = {entry.answers.code: entry.student.label for entry in key.entries}
    fates = [[f.name, labels.get(f.sender or "", ""), f.why_not or "marked"] for f in files]
    written = {
        "gradebook.csv": csv_bytes([HEADINGS, *(_row(*each) for each in grades)]),
        "files.csv": csv_bytes([["file", "student", "what became of it"], *fates]),
        "confusions.csv": csv_bytes(
            [["right answer", "answer given", "count"], *([*pair, n] for pair, n in confusions)]
        ),
        "class.html": _class_page(key.title, grades).encode(),
    }
    for name, (entry, grade) in zip(key.file_names(), grades, strict=True):
        written[f"feedback/{name}.txt"] = _feedback(key.title, entry, grade).encode()
    wanted = out or submissions.with_name(f"{submissions.name.removesuffix('.zip')}-marks")
    out = free_name(wanted.resolve())
    with whole_folder(out) as folder:
        (folder / "feedback").mkdir()
        for name, content in written.items():
            (folder / name).write_bytes(content)

    marked = sum(grade.marks is not None for _, grade in grades)
    lines = [f"Marked {marked} of {len(grades)} student(s)."]
    lines += [f"  {e.student.label}: {r.status}. {r.note}" for e, r in grades if r.note]
    unused = sorted((f for f in files if f.why_not), key=lambda f: (f.is_clutter, bool(f.sender)))
    heading = f"{len(unused)} file(s) were not used. files.csv lists them all."
    lines += listing(heading, [f"{file.name!r}: {file.why_not}." for file in unused])
    lines += [f"{n} time(s), {right} was called {given!r}." for (right, given), n in confusions[:5]]
    return "\n".join([*lines, f"The gradebook, feedback and class page are in {out}"])


def _judge_all(entries: list[Enrolment], files: list[File]) -> list[Grade]:
    sent, elsewhere = defaultdict(list), defaultdict(list)
    for file in files:
        sent[file.sender].append(file)
        for code in file.codes - {file.sender}:
            elsewhere[code].append(file)
    grades = [_judge(e.answers, sent[e.answers.code], elsewhere[e.answers.code]) for e in entries]
    if unclaimed := sum(not file.is_clutter for file in sent[None]):
        hint = f" {unclaimed} file(s) fit no student, and one may be theirs: see files.csv."
        return [r._replace(note=r.note + hint) if r.status == "missing" else r for r in grades]
    return grades


def _judge(answers: Answers, sent: list[File], elsewhere: list[File]) -> Grade:
    """Give a student a mark only if all the sheets that they sent lead to the same one.

    `elsewhere` are others' files about this machine. An unused sheet gets a reason in `why_not`.
    """
    sheets = [file for file in sent if not file.why_not]
    failed = [file for file in sent if file.why_not and not file.is_clutter]
    unused = [f"{f.name!r}: {f.why_not}." for f in [*(failed if sheets else sent), *elsewhere]]
    if filled := [file for file in sheets if file.readings]:
        grade = _from_sheets(answers, filled)
    elif failed or elsewhere:
        grade = Grade("unreadable" if failed else "unclear", "")
    else:
        status = "blank" if sheets else "missing"
        grade = Grade(status, EXPLANATIONS[status])

    for file in sheets:
        if not file.readings:
            file.why_not = "it has no answers"
        elif grade.marks is None:
            file.why_not = f"no mark was given ({grade.status})"
    ignored = ["Not used:", *unused] if unused else []
    return grade._replace(note=" ".join([grade.note, *ignored]).strip())


def _from_sheets(answers: Answers, sheets: list[File]) -> Grade:
    readings = [reading for file in sheets for reading in file.readings]
    first = readings[0]
    if any(each.answers != first.answers for each in readings):
        rivals = [f"{r.place} would get {score(answers, r.answers).right}" for r in readings]
        note = f"These disagree, so remove all but one and mark again: {'; '.join(rivals)}."
        return Grade("duplicate" if len(sheets) > 1 else "unclear", note)
    for each in readings:
        if each.doubts:
            return Grade("unclear", f"In {each.place}, {each.doubts[0]}. Fix it and mark again.")

    marks = score(answers, first.answers)
    doubts = [f"{r.recording} is {r.given!r}. {r.mistake}" for r in marks.rows if r.is_ambiguous]
    if unsure := _may_be_right(answers, marks):
        doubts.append(f"{unsure} are none of the choices, but may mean the right one.")
    if doubts:
        without = f"Without that it would get {marks.right}. Fix it and mark again."
        return Grade("unclear", f"In {first.place}, {' '.join(doubts)} {without}")
    notes = []
    if len(readings) > 1:
        notes.append(f"The same answers are in {' and '.join(each.place for each in readings)}.")
    if blanks := sum(not row.given for row in marks.rows):
        notes.append(f"{blanks} row(s) have no answer.")
    if marks.unrecognised:
        notes.append(f"Counted as wrong, being none of the choices: {marks.unrecognised}.")
    return Grade("marked", " ".join(notes), marks)


def _may_be_right(answers: Answers, marks: Marks) -> list[str]:
    """Return the answers that only a person can mark. A single misspelling is just wrong."""
    meant = defaultdict(list)
    rows = [row for row in marks.rows if row.given and answers.expected[row.recording].choices]
    for row in rows:
        if row.given in marks.unrecognised and row.given not in DIAGNOSES:
            meant[row.given].append((row.expected, answers.truth.get(row.recording, row.expected)))
    if 2 * sum(map(len, meant.values())) > len(rows):
        return sorted(meant)[:5]  # another language, a code, or the wrong column
    return sorted(
        given
        for given, rights in meant.items()
        if (len(rights) > 1 and len(set(rights)) == 1)  # the student's own word for one condition
        or any(
            re.search(rf"\b{re.escape(name)}", given, re.I) for right in rights for name in right
        )
    )


def _row(entry: Enrolment, grade: Grade) -> list[object]:
    student, marks = entry.student, grade.marks
    right, percent = (marks.right, round(100 * marks.score, 1)) if marks else ("", "")
    outcome = [grade.status, right, len(entry.answers.expected), percent, grade.note]
    return [student.name, student.id, student.email, *outcome, entry.folder]


def _feedback(title: str, entry: Enrolment, grade: Grade) -> str:
    body = repr(grade.marks) if grade.marks else f"Not marked. {EXPLANATIONS[grade.status]}"
    return f"{title}: {entry.student.label}\n{body}\n"


def _class_page(title: str, grades: list[tuple[Enrolment, Grade]]) -> str:
    """Return the page that says which problems and which mistakes were common."""
    by_title = defaultdict(list)
    marked = [(entry.answers, grade.marks) for entry, grade in grades if grade.marks]
    for answers, marks in marked:
        for row in marks.rows:
            by_title[answers.expected[row.recording].title].append(row)
    problems = []
    for name, rows in by_title.items():
        right = sum(row.is_right for row in rows)
        mistakes = Counter(row.mistake for row in rows if not row.is_right).most_common(4)
        counts = {"right": right, "total": len(rows), "share": right / len(rows)}
        problems.append({"title": name, "reread": rows[0].reread, "mistakes": mistakes} | counts)
    return page("class", title=title, marked=len(marked), students=len(grades), problems=problems)
