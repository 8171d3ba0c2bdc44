"""`vibkit mark`: a gradebook, feedback for each student, and the class's confusions."""

import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from vibkit._internal.saving import free_name
from vibkit.classroom.judging import EXPLANATIONS, Result, judge
from vibkit.classroom.key import Entry, Key
from vibkit.classroom.spreadsheets import csv_bytes, listing
from vibkit.classroom.submissions import File, collect

HEADINGS = ["name", "id", "email", "status", "right", "out of", "percent", "note", "folder"]


def mark(key_path: Path, submissions: Path, out: Path | None = None) -> str:
    """Mark every student in the key, write the results to a new folder, and return a summary."""
    key, submissions = Key.load(key_path), submissions.resolve()
    files = collect(submissions, key.entries)
    results = list(zip(key.entries, _judge_all(key.entries, files), strict=True))
    confusions = Counter(
        (row.expected, row.given)
        for _, result in results
        for row in (result.marks.rows if result.marks else [])
        if row.given and not row.is_right
    ).most_common()

    labels = {entry.answers.code: entry.label for entry in key.entries}
    fates = [[f.name, labels.get(f.sender or "", ""), f.why_not or "marked"] for f in files]
    written = {
        "gradebook.csv": csv_bytes([HEADINGS, *(_row(*each) for each in results)]),
        "files.csv": csv_bytes([["file", "student", "what became of it"], *fates]),
        "confusions.csv": csv_bytes(
            [["right answer", "answer given", "count"], *([*pair, n] for pair, n in confusions)]
        ),
    }
    for name, (entry, result) in zip(key.file_names(), results, strict=True):
        written[f"feedback/{name}.txt"] = _feedback(entry, result).encode()
    wanted = out or submissions.with_name(f"{submissions.name.removesuffix('.zip')}-marks")
    out = _write_folder(wanted.resolve(), written)

    marked = sum(result.marks is not None for _, result in results)
    lines = [f"Marked {marked} of {len(results)} student(s)."]
    lines += [f"  {e.label}: {r.status}. {r.note}" for e, r in results if r.note]
    unused = sorted((f for f in files if f.why_not), key=lambda f: (f.is_clutter, bool(f.sender)))
    if unused:
        lines.append(f"{len(unused)} file(s) were not used. files.csv lists them all.")
        lines += listing([f"{file.name!r}: {file.why_not}." for file in unused])
    lines += [f"{n} time(s), {right} was called {given!r}." for (right, given), n in confusions[:5]]
    return "\n".join([*lines, f"The gradebook, feedback and confusions are in {out}"])


def _judge_all(entries: list[Entry], files: list[File]) -> list[Result]:
    sent, elsewhere = defaultdict(list), defaultdict(list)
    for file in files:
        sent[file.sender].append(file)
        for code in file.machines - {file.sender}:
            elsewhere[code].append(file)
    results = [judge(e.answers, sent[e.answers.code], elsewhere[e.answers.code]) for e in entries]
    if strays := sum(not file.is_clutter for file in sent[None]):
        hint = f" {strays} file(s) fit no student, and one may be theirs: see files.csv."
        return [r._replace(note=r.note + hint) if r.status == "missing" else r for r in results]
    return results


def _row(entry: Entry, result: Result) -> list[object]:
    student, marks = entry.student, result.marks
    right, percent = (marks.right, round(100 * marks.score, 1)) if marks else ("", "")
    outcome = [result.status, right, len(entry.answers.truth), percent, result.note]
    return [student.name, student.id, student.email, *outcome, entry.folder]


def _feedback(entry: Entry, result: Result) -> str:
    body = repr(result.marks) if result.marks else f"Not marked. {EXPLANATIONS[result.status]}"
    return f"Mystery machine: {entry.label}\n{body}\n"


def _write_folder(wanted: Path, files: dict[str, bytes]) -> Path:
    """Put the results in place in one step, so that an interruption leaves no half of them."""
    wanted.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=wanted.parent) as scratch:
        Path(scratch, "marks/feedback").mkdir(parents=True)
        for name, content in files.items():
            Path(scratch, "marks", name).write_bytes(content)
        return Path(scratch, "marks").rename(free_name(wanted))
