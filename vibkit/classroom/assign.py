"""`vibkit assign`: a folder for each student, and a key for the lecturer."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import filelock

from vibkit import lessons
from vibkit._internal.progress import track
from vibkit._internal.saving import PARTIAL, whole_folder
from vibkit.classroom.draws import MysteryMachine, ProblemSet, lesson_name, title_of
from vibkit.classroom.handout import HOMEWORK, MACHINE, write_handout, write_solution
from vibkit.classroom.key import Enrolment, Key
from vibkit.classroom.roster import Student, lookalikes, read_roster, same_students, updated
from vibkit.classroom.scoring import Answers, score
from vibkit.classroom.spreadsheets import listing

Writers = dict[Path, Callable[..., None]]  # where students' folders go, and what writes one
PATIENCE = 120  # seconds to wait for another run; 600 mystery machines take about a minute


def assign(
    roster: Path,
    out: Path,
    key_path: Path | None = None,
    lesson: str | None = None,
    course: Path | None = None,
) -> str:
    """Bring the key up to date, write the folders that are missing, and say what was done.

    They hold the homework of `lesson` or, without one, a mystery machine.
    """
    if course and not lesson:
        raise ValueError("--course needs --homework, as a mystery machine is in no course folder.")
    homework = lessons.load(lesson.zfill(2), "homework", course) if lesson else None
    out = out.resolve()
    key_path = (key_path or out.with_name(f"{out.name}-key.json")).resolve()
    if out.is_file():
        raise ValueError(f"{out} is a file. Name a folder for the assignments.")
    if key_path.is_relative_to(out):
        raise ValueError(f"The key must lie outside {out}, which goes to the students.")

    students, left_out = read_roster(roster)
    solutions = out.with_name(f"{out.name}-solutions")
    writers: Writers = {solutions: write_solution} if homework else {}
    writers[out] = write_handout
    with _turn_at(key_path):
        key = _key_for(homework, out, key_path)
        before = {entry.folder: entry.student for entry in key.entries}
        entries = enrol(students, key, lambda who: _draw(key, who, homework).answers)
        if homework and 0 < len(before) < len(key.entries):  # a late student gets the same one
            _check(_draw(key, key.entries[0].identity, homework), key.entries[0])
        if before != {entry.folder: entry.student for entry in key.entries}:
            key.save(key_path)  # first, so that no folder ever exists without its answers
        missing = [entry for entry in entries if not (out / entry.folder).exists()]
        for root in writers:
            for unfinished in root.glob(f"{PARTIAL}*"):  # left by a run that was killed
                shutil.rmtree(unfinished, ignore_errors=True)
        for entry in track(entries, "Writing folders"):
            _write(entry, _draw(key, entry.identity, homework), writers)

    listed = {entry.folder for entry in entries}
    new = [f"{e.student.label}: {e.folder}" for e in entries if e.folder not in before]
    changed = [
        f"{before[entry.folder].label} is now {entry.student.label}"
        for entry in key.entries
        if before.get(entry.folder, entry.student) != entry.student
    ]
    gone = [entry.student.label for entry in key.entries if entry.folder not in listed]
    lines = [
        f"{len(students)} student(s), {len(new)} new to the key. Wrote {len(missing)} folder(s) in "
        f"{out}, and left {len(students) - len(missing)} as they were.",
        *listing("Left out of the roster, as no student:", left_out, most=None),
        *listing("New to the key:", new),
        *listing("Changed in the key:", changed),
        *listing("Still in the key, but not in this roster:", gone),
    ]
    lines += [f"The worked solutions are in {solutions}"] if homework else []
    return "\n".join([*lines, f"Keep {key_path} to yourself, and back it up: marking needs it."])


def _turn_at(key_path: Path) -> filelock.AcquireReturnProxy:
    """Let one run at a time use a key. The lock goes with its run, even one that is killed."""
    lock = key_path.with_name(f"{key_path.name}.lock")
    try:
        return filelock.SoftFileLock(lock).acquire(PATIENCE)
    except filelock.Timeout:
        raise ValueError(
            f"Another `vibkit assign` is using {key_path.name}. Run this again when it has "
            f"finished. If none is running on any computer, delete {lock}."
        ) from None


def _key_for(homework: ModuleType | None, out: Path, path: Path) -> Key:
    """Return a new key, or the one at `path` if it is for this assignment and this folder."""
    new = Key(homework=lesson_name(homework), title=title_of(homework)) if homework else Key()
    key = Key.load(path) if path.exists() else new
    if key.homework != new.homework:
        again = f"--homework {key.homework}" if key.homework else "no --homework"
        raise ValueError(
            f"{path.name} is the key of another assignment, {key.title!r}. Choose another "
            f"folder and key, or give {again} to add to that one."
        )
    present = {file.parent.name for name in (MACHINE, HOMEWORK) for file in out.glob(f"*/{name}")}
    if strangers := present - {entry.folder for entry in key.entries}:
        raise ValueError(
            f"{out} holds assignments that {path.name} does not list, such as "
            f"{min(strangers)}. Name their key with --key, or choose another folder."
        )
    return key


def enrol(students: list[Student], key: Key, draw: Callable[[str], Answers]) -> list[Enrolment]:
    """Update those whom the key knows, add the rest, and return the roster's enrolments."""
    size = max(len(students), len(key.entries))
    found = _recognise(students, key.entries, size)
    taken = {entry.identity for entry in key.entries}
    for student in students:
        if student in found:
            found[student].student = updated(found[student].student, student, size)
            continue
        identity = student.identity
        while identity in taken:  # a row number that was once another student's
            identity += "+"
        taken.add(identity)
        found[student] = Enrolment(student, "", draw(identity), identity)
        key.entries.append(found[student])
    # No two rows of the gradebook may share an id, or an import would mix up their marks.
    holders = {entry.student.id: entry for entry in found.values()}
    for entry, name in zip(key.entries, key.file_names(), strict=True):
        entry.folder = entry.folder or name
        if entry.student.name and holders.get(entry.student.id, entry) is not entry:
            entry.student = replace(entry.student, id="")
    return [found[student] for student in students]


def _recognise(
    students: list[Student], entries: list[Enrolment], size: int
) -> dict[Student, Enrolment]:
    """Return the enrolment of each student who has one. Raise ValueError rather than guess.

    If two that are left over may be one student, the lecturer is asked, and answers in a column
    "folder".
    """
    spare = {entry.folder: entry for entry in entries}
    found = {each: spare.pop(each.folder) for each in students if each.folder in spare}
    rows, known = [each for each in students if each not in found], list(spare.values())
    for row, place in same_students(rows, [entry.student for entry in known], size).items():
        found[rows[row]] = spare.pop(known[place].folder)

    rows, known = [each for each in students if each not in found], list(spare.values())
    for row, place in lookalikes(rows, [entry.student for entry in known], size):
        entry = known[place]
        raise ValueError(
            f"Is {rows[row].label} in the roster the same person as {entry.student.label} in "
            f"the key? Add a column headed 'folder' to the roster, and put {entry.folder} in "
            "its owner's row. If they are two people, list both. Nothing was changed."
        )
    return found


def _draw(key: Key, identity: str, homework: ModuleType | None) -> MysteryMachine | ProblemSet:
    if homework:
        return ProblemSet(key.secret, identity, homework)
    return MysteryMachine(key.secret, identity)


def _write(entry: Enrolment, draw: MysteryMachine | ProblemSet, writers: Writers) -> None:
    """Put each of a student's folders that is missing in place, in one step."""
    for root, write in writers.items():
        if (root / entry.folder).exists():
            continue
        _check(draw, entry)
        with whole_folder(root / entry.folder) as folder:
            write(draw, entry.student.label, folder)


def _check(draw: MysteryMachine | ProblemSet, entry: Enrolment) -> None:
    """The key must give the draw full marks. Feedback and the last digits may differ."""
    drawn, stored = draw.answers, entry.answers
    right = {name: str(each.answer) for name, each in drawn.expected.items()}
    is_alike = drawn.truth == stored.truth and right.keys() == stored.expected.keys()
    if not is_alike or score(stored, right).score < 1:
        raise ValueError(
            f"The assignment for {entry.student} no longer matches the key. Use the --course "
            "and the versions of vibkit and NumPy that first made it, or a new folder."
        )
