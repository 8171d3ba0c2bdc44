"""`vibkit mark`: a gradebook, feedback for each student, and the class's confusions."""

from collections import Counter
from pathlib import Path

from vibkit._internal.saving import free_name
from vibkit.classroom.key import Entry, Key
from vibkit.classroom.scoring import Marks, score
from vibkit.classroom.spreadsheets import csv_bytes
from vibkit.classroom.submissions import HandedIn, collect


def mark(key_path: Path, submissions: Path, out: Path | None = None) -> str:
    """Mark every student in the key, write the results to a new folder, and return a summary."""
    entries = Key.load(key_path).entries
    submissions = submissions.resolve()
    handed_in = collect(submissions, entries)
    out = free_name(out or submissions.with_name(f"{submissions.name.removesuffix('.zip')}-marks"))
    (out / "feedback").mkdir(parents=True)

    gradebook: list[list[object]] = [
        ["name", "id", "email", "status", "right", "out of", "percent", "note"]
    ]
    confusions = Counter[tuple[str, str]]()
    unmarked = []
    for entry in entries:
        status, note, marks = _judge(entry, handed_in[entry.answers.code])
        student = entry.student
        result: list[object] = ["", len(entry.answers.truth), ""]
        if marks is None:
            unmarked.append(f"  {student}: {status}. {note}")
        else:
            result = [marks.right, len(marks.rows), round(100 * marks.score, 1)]
            confusions.update(
                (r.expected, r.given) for r in marks.rows if r.given and not r.is_right
            )
        gradebook.append([student.name, student.id, student.email, status, *result, note])
        feedback = [
            f"Mystery machine: {student}",
            note,
            repr(marks) if marks else f"Not marked: {status}.",
        ]
        path = out / "feedback" / f"{Path(entry.folder).name}.txt"
        path.write_text("\n".join(filter(None, feedback)) + "\n", encoding="utf-8")

    ranked = [[*pair, count] for pair, count in confusions.most_common()]
    (out / "gradebook.csv").write_bytes(csv_bytes(gradebook))
    (out / "confusions.csv").write_bytes(
        csv_bytes([["right answer", "answer given", "count"], *ranked])
    )
    lines = [f"Marked {len(entries) - len(unmarked)} of {len(entries)} student(s).", *unmarked]
    lines += [
        f"Matched to no student: {name!r}: {why}." for name, why in handed_in[None].problems.items()
    ]
    lines += [
        f"{count} time(s), {right} was called {given!r}." for right, given, count in ranked[:5]
    ]
    return "\n".join([*lines, f"The gradebook, feedback and confusions are in {out}"])


def _judge(entry: Entry, handed_in: HandedIn) -> tuple[str, str, Marks | None]:
    """Return a student's status, a note for the lecturer, and the marks if there are any."""
    # An untouched copy of the sheet is no rival to a filled one.
    filled = {name: sheet for name, sheet in handed_in.sheets.items() if any(sheet.values())}
    if not filled:
        if handed_in.problems:
            return (
                "unreadable",
                " ".join(f"{n!r}: {why}." for n, why in handed_in.problems.items()),
                None,
            )
        return (
            ("blank", "The sheet has no answers.", None)
            if handed_in.sheets
            else ("missing", "No sheet was found.", None)
        )
    # Nor is some other table that happens to list the recordings.
    choices = {*entry.answers.known, "unknown"}
    filled = {name: s for name, s in filled.items() if choices & set(s.values())} or filled
    first, *others = filled.values()
    if any(other != first for other in others):
        return "duplicate", f"These sheets disagree, so remove all but one: {list(filled)}.", None

    marks = score(entry.answers, first)
    notes = []
    if others:
        notes.append(f"Duplicate sheets, with the same answers: {list(filled)}.")
    if blanks := sum(not row.given for row in marks.rows):
        notes.append(f"{blanks} recording(s) have no answer.")
    if marks.unrecognised:
        notes.append(f"Answers that are none of the choices: {marks.unrecognised}.")
    return "marked", " ".join(notes), marks
