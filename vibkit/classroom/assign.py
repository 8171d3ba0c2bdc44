"""`vibkit assign`: a folder for each student, and a key for the lecturer."""

import json
import re
import tempfile
import unicodedata
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from vibkit._internal.progress import track
from vibkit.classroom.key import Entry, Key
from vibkit.classroom.machine import Machine
from vibkit.classroom.roster import Student, read_roster
from vibkit.classroom.sheet import sheet_bytes
from vibkit.recording import Recording

INSTRUCTIONS = """\
# Your mystery machine

Every recording here is simulated. The machine is a one-stage spur gearbox, described in
machine.json, and nobody else in the class has the same one.

- training/ has labelled recordings, in one folder per condition.
- mystery/ has the recordings to diagnose. Some are healthy, and some show a fault that is not in
  training/.
- answers.csv is what you hand in. Beside each recording, write one of: {choices}.

Lesson 10 opens this folder: set `assignment` in its first cell. `vibkit.read` opens any one file.
"""


def assign(roster: Path, out: Path, key_path: Path | None = None) -> str:
    """Write the folders that are missing, add new students to the key, and say what was done."""
    students = read_roster(roster)
    out = out.resolve()
    key_path = (key_path or out.with_name(f"{out.name}-key.json")).resolve()
    if out.is_file():
        raise ValueError(f"{out} is a file. Name a folder for the assignments.")
    if key_path.is_relative_to(out):
        raise ValueError(f"The key must lie outside {out}, which goes to the students.")
    key = Key.load(key_path) if key_path.exists() else Key()
    present = {path.parent.name for path in out.glob("*/machine.json")}
    if strangers := present - {entry.folder for entry in key.entries}:
        raise ValueError(
            f"{out} holds assignments that {key_path.name} does not list, such as "
            f"{min(strangers)}. Name their key with --key, or choose another folder."
        )

    entries = _already_listed(students, key)
    new = [student for student in students if student not in entries]
    for student in new:
        answers = Machine(key.secret, student.identity).answers
        entries[student] = Entry(student, f"{_slug(student)}-{answers.code}", answers)
        key.entries.append(entries[student])
    if new:  # first, so that no folder ever exists without its answers
        key.save(key_path)

    missing = [entry for entry in entries.values() if not (out / entry.folder).exists()]
    out.mkdir(parents=True, exist_ok=True)
    for entry in track(missing, "Making machines"):
        machine = Machine(key.secret, entry.student.identity)
        if machine.answers != entry.answers:
            raise ValueError(
                f"The machine for {entry.student} no longer matches the key. "
                "Use the versions of vibkit and NumPy that first made it."
            )
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=out) as scratch:
            _write_machine(machine, Path(scratch, "machine"))
            Path(scratch, "machine").rename(out / entry.folder)
    return (
        f"{len(students)} student(s), {len(new)} new to the key. Wrote {len(missing)} folder(s) in "
        f"{out}, and left {len(students) - len(missing)} as they were.\n"
        f"Keep {key_path} to yourself, and back it up: marking needs it."
    )


def _already_listed(students: list[Student], key: Key) -> dict[Student, Entry]:
    """Find students in the key, even if a spreadsheet has since changed or added their id."""
    found: dict[Student, Entry] = {}
    spare = {entry.student: entry for entry in key.entries}
    ways: list[Callable[[Student], str]] = [
        lambda student: student.identity,
        lambda student: student.id.lstrip("0"),
        lambda student: student.email.casefold(),
    ]
    for way in ways:
        known = {way(student): student for student in spare if way(student)}
        for student in students:
            if student not in found and way(student) in known:
                found[student] = spare.pop(known.pop(way(student)))
    by_name_alone = {s.name.casefold(): s for s in spare if not s.id and not s.email}
    for student in students:
        if student not in found and student.name.casefold() in by_name_alone:
            found[student] = spare.pop(by_name_alone.pop(student.name.casefold()))
    return found


def _slug(student: Student) -> str:
    """The student's name as a safe folder name. Letters of any script stay."""
    letters = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in str(student)[:40])
    return re.sub(r" +", "-", letters.strip()) or "student"


def _write_machine(machine: Machine, folder: Path) -> None:
    # All are simulated before any is written, so that the files' times say nothing.
    files = [(Path("training", label), recording) for label, recording in machine.training()]
    files += [(Path("mystery"), recording) for recording in machine.mystery()]
    for subfolder, recording in files:
        (folder / subfolder).mkdir(parents=True, exist_ok=True)
        _save(recording, folder / subfolder / f"{recording.name}.npz")
    choices = ", ".join([*machine.answers.known, "unknown"])
    (folder / "README.md").write_text(INSTRUCTIONS.format(choices=choices), encoding="utf-8")
    facts = {"format_version": 1, "simulated": True} | asdict(machine.rig)
    (folder / "machine.json").write_text(json.dumps(facts, indent=1), encoding="utf-8")
    (folder / "answers.csv").write_bytes(sheet_bytes(dict.fromkeys(machine.answers.truth, "")))


def _save(recording: Recording, path: Path) -> None:
    """Uncompressed, so that every file has the same size. Three digits are far below the noise."""
    names = [
        f"{name} ({unit})" for name, unit in zip(recording.channels, recording.units, strict=True)
    ]
    channels = dict(zip(names, recording.signals.astype(np.float16), strict=True))
    np.savez(path, fs=recording.fs, simulated=True, **channels)
