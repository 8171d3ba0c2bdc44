"""A student's folder: writing it, finding it again in a zip file, and keeping its answer sheet."""

import itertools
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from vibkit._internal.saving import whole_folder, write_new, write_whole
from vibkit.classroom.draws import MysteryMachine, ProblemSet, title_of
from vibkit.classroom.pages import page
from vibkit.classroom.problem import Expected
from vibkit.classroom.sheet import sheet_bytes
from vibkit.recording import Recording

MACHINE, HOMEWORK = "machine.json", "homework.json"  # one of these describes each folder
FORMAT_VERSION = 1
MOST_UNPACKED_BYTES = 100_000_000  # a machine is 3.5 MB
INSTRUCTIONS = """\
# Your mystery machine

For {student}.

Every recording here is simulated. The machine is a one-stage spur gearbox, described in
machine.json, and nobody else in the class has the same one.

- training/ has labelled recordings, in one folder per condition.
- mystery/ has the recordings to diagnose. Some are healthy, and some show a fault that is not in
  training/.
- answers.csv is the one file to hand in. Beside each recording, write one of: {choices}.

Lesson 10 opens this folder: set `assignment` in its first cell. `vibkit.read` opens any one file.
"""


def write_handout(draw: MysteryMachine | ProblemSet, student: str, folder: Path) -> None:
    """Write everything that a student gets."""
    if isinstance(draw, ProblemSet):
        name, facts = HOMEWORK, _write_problems(draw, student, folder)
    else:
        name, facts = MACHINE, _write_machine(draw, student, folder)
    text = json.dumps({"format_version": FORMAT_VERSION} | facts, indent=1)
    (folder / name).write_text(text, encoding="utf-8")
    blank = dict.fromkeys(draw.answers.expected, "")
    (folder / "answers.csv").write_bytes(sheet_bytes(blank, draw.answers.problems))


def _write_machine(machine: MysteryMachine, student: str, folder: Path) -> dict[str, Any]:
    """Write the recordings and the instructions, and return what machine.json says."""
    # All are simulated before any is written, so that the files' times say nothing.
    files = [(Path("training", label), recording) for label, recording in machine.training()]
    files += [(Path("mystery"), recording) for recording in machine.mystery()]
    for subfolder, recording in files:
        (folder / subfolder).mkdir(parents=True, exist_ok=True)
        _save(recording, folder / subfolder / f"{recording.name}.npz", np.float16)
    choices = ", ".join([*machine.answers.known, "unknown"])
    instructions = INSTRUCTIONS.format(student=student, choices=choices)
    (folder / "README.md").write_text(instructions, encoding="utf-8")
    return {"simulated": True} | asdict(machine.rig)


def _write_problems(draw: ProblemSet, student: str, folder: Path) -> dict[str, Any]:
    """Write the page and its data, and return what homework.json says."""
    (folder / "data").mkdir()
    files = []
    for name, file in draw.files.items():
        files.append(f"{name}.npz" if isinstance(file, Recording) else f"{name}.csv")
        if isinstance(file, Recording):
            _save(file, folder / "data" / files[-1], np.float32)
        else:
            file.to_csv(folder / "data" / files[-1], index=False)
    html = problems_page(draw, student, is_assigned=True)
    (folder / "problems.html").write_text(html, encoding="utf-8")
    asked = {
        name: {"title": each.title, "unit": each.unit, "choices": each.choices}
        for name, each in draw.answers.problems.items()
    }
    return {"problems": asked, "files": files}


def write_solution(draw: ProblemSet, student: str, folder: Path) -> None:
    """Write a student's worked solution and filled sheet, for the lecturer."""
    html = problems_page(draw, student, solved=True)
    (folder / "solution.html").write_text(html, encoding="utf-8")
    right = {
        name: str(each.answer) if each.choices else f"{each.answer:.10g}"
        for name, each in draw.answers.problems.items()
    }
    (folder / "answers.csv").write_bytes(sheet_bytes(right, draw.answers.problems))


def problems_page(draw: ProblemSet, student: str, **options: bool) -> str:
    """Return a homework's page. `solved` adds the solutions, and `is_assigned` how to hand in."""
    title = title_of(draw.homework)
    return page("problems", title=title, student=student, problems=draw.problems, **options)


def _save(recording: Recording, path: Path, precision: type) -> None:
    """Uncompressed, so that its size says nothing. Its name and notes are left out."""
    names = [
        f"{name} ({unit})" for name, unit in zip(recording.channels, recording.units, strict=True)
    ]
    arrays: dict[str, Any] = dict(zip(names, recording.signals.astype(precision), strict=True))
    arrays |= {} if recording.turns is None else {"turns": recording.turns}
    np.savez(path, fs=recording.fs, simulated=True, **arrays)


def load_recording(path: Path) -> Recording:
    """Return a recording that was handed out, sample for sample."""
    with np.load(path) as file:
        columns = [name for name in file if name.endswith(")")]
        channels, units = zip(*(name[:-1].rsplit(" (", 1) for name in columns), strict=True)
        signals, turns = np.array([file[name] for name in columns], float), file.get("turns")
        return Recording(signals, float(file["fs"]), channels, units, path.stem, turns, (), True)


@contextmanager
def opened(path: Path, facts: str) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yield a student's folder and what its file `facts` says. Any failure to read it is damage."""
    folder = _find_folder(path.expanduser(), facts)
    try:
        yield folder, json.loads((folder / facts).read_bytes())
    except Exception as error:  # each library has its own way of meeting a damaged file
        raise ValueError(f"{folder} is damaged ({error}). Get the folder again.") from error


def _find_folder(path: Path, facts: str) -> Path:
    """Return the folder with the file `facts`: this one, one just inside, or a zip's, unpacked."""
    if path.is_file() and zipfile.is_zipfile(path):
        try:
            return _unpacked(path, facts)
        except (zipfile.BadZipFile, RuntimeError) as error:
            raise ValueError(f"{path} cannot be unzipped ({error}). Download it again.") from None
    if path.name == facts and path.is_file():
        return path.parent
    if (path / facts).is_file():
        return path
    return _only(path, facts, [found.parent for found in path.glob(f"*/{facts}")])


def _only(path: Path, facts: str, folders: list[Path]) -> Path:
    if len(folders) > 1:
        raise ValueError(f"{path} holds {len(folders)} {Path(facts).stem}s. Name your own folder.")
    if not folders:
        what = f"has no {facts}" if path.exists() else "does not exist"
        raise ValueError(f"{path} {what}. Name the folder or zip file that your lecturer gave you.")
    return folders[0]


def _unpacked(zipped: Path, facts: str) -> Path:
    """Unpack beside the zip file, once: the folder will come to hold the student's answers."""
    with zipfile.ZipFile(zipped) as archive:
        members = {PurePosixPath(m.filename.replace("\\", "/")): m for m in archive.infolist()}
        inner = _only(zipped, facts, [Path(name.parent) for name in members if name.name == facts])
        if sum(member.file_size for member in members.values()) > MOST_UNPACKED_BYTES:
            raise ValueError(f"{zipped} unpacks to more than {MOST_UNPACKED_BYTES:,} bytes.")
        content = archive.read(members[PurePosixPath(inner.as_posix(), facts)])
        for suffix in itertools.chain([""], (f"-{number}" for number in itertools.count(2))):
            folder = zipped.with_name(zipped.stem + suffix)
            for place in folder, folder / inner.name:  # the student may have unzipped it
                if (place / facts).is_file() and (place / facts).read_bytes() == content:
                    return place
            if not folder.exists():
                break
        with whole_folder(folder) as unpacked:
            for name, member in members.items():
                if name.is_relative_to(inner.as_posix()) and member.filename[-1] not in "/\\":
                    member.filename = str(name.relative_to(inner.as_posix()))
                    archive.extract(member, unpacked)  # which keeps every file inside it
        return folder


def save_sheet(folder: Path, answers: dict[str, str], problems: dict[str, Expected]) -> Path:
    """Make answers.csv the only sheet to hand in, and say where any that it replaces is kept."""
    path, sheet = folder / "answers.csv", sheet_bytes(answers, problems)
    numbered = [p for p in folder.glob("answers-*.csv") if re.fullmatch(r"answers-\d+", p.stem)]
    earlier = folder / "earlier-answers"
    kept = {each.read_bytes(): each for each in earlier.glob("superseded-*.csv")}
    for old in sorted(filter(Path.exists, [path, *numbered]), key=lambda p: p.stat().st_mtime):
        content = old.read_bytes()
        if content not in (sheet, sheet_bytes(dict.fromkeys(answers, ""), problems)):
            if content not in kept:
                kept[content] = write_new(earlier / f"superseded-{len(kept) + 1}.csv", content)
            print(f"What was in {old.name} is now in {kept[content]}")
    write_whole(path, sheet)
    for old in numbered:
        old.unlink()
    return path
