"""Finding each student's answer sheets among whatever was handed in. No file is ever run."""

import io
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from vibkit._internal.progress import track
from vibkit.classroom.key import Entry
from vibkit.classroom.owners import Owners
from vibkit.classroom.sheet import Reading, read_sheet
from vibkit.classroom.spreadsheets import MOST_BYTES

SUFFIXES = {"", ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
HANDED_OUT = re.compile(r"(.*/)?(machine\.json|(mystery|training/[^/]+)/[^/.]+-\d\d\.npz)")
MOST_ZIP_BYTES, DEEPEST_ZIP = 20 * MOST_BYTES, 3
SHARED = 3  # a folder with sheets for this many machines is the class's, whatever its name


@dataclass
class File:
    """One file that was handed in, and what became of it."""

    name: str
    readings: list[Reading] = field(default_factory=list)
    why_not: str = ""  #: Why it was not used, if it was not.
    is_clutter: bool = False  #: Nobody meant it to be marked.
    machines: set[str] = field(default_factory=set)  #: The codes in the key that its rows name.
    sender: str | None = None  #: The code of the student who seems to have handed it in.


def collect(submissions: Path, entries: Sequence[Entry]) -> list[File]:
    """Read every file but those that `assign` handed out, and work out whose each is."""
    if not submissions.is_dir() and not zipfile.is_zipfile(submissions):
        raise ValueError(f"{submissions} is neither a folder nor a zip file.")
    codes = {entry.answers.code for entry in entries}
    found = _in_folder(submissions) if submissions.is_dir() else _in_zip(submissions, "", 1)
    files = [
        each if isinstance(each, File) else _read(*each, codes)
        for each in track(found, "Reading sheets")
    ]
    _find_senders(files, entries)
    return files


def _read(name: str, content: bytes, codes: set[str]) -> File:
    try:
        readings = read_sheet(content)
    except ValueError as problem:
        return File(name, why_not=str(problem))
    file = File(name)
    for reading in readings:
        if named := {recording.split("-")[0] for recording in reading.answers} & codes:
            file.readings.append(reading)
            file.machines |= named
    if not file.machines:
        file.why_not = "its recordings are not in this key: it may be a practice machine's"
    return file


def _find_senders(files: list[File], entries: Sequence[Entry]) -> None:
    """A sheet's rows say whose machine it is. Its path can only cast doubt on that."""
    owners, students = Owners(entries), {entry.answers.code: entry.label for entry in entries}
    within = defaultdict[PurePosixPath, set[str]](set)
    for file in files:
        for folder in PurePosixPath(file.name).parents:
            within[folder] |= file.machines
    for file in files:
        path = PurePosixPath(file.name)
        parts = [each.name for each in [*path.parents[::-1], path] if len(within[each]) < SHARED]
        # The outermost name decides, as a platform puts the sender's there.
        senders = next(filter(None, map(owners.named_in, parts)), file.machines)
        senders = senders & file.machines or senders
        file.sender = min(senders) if len(senders) == 1 else None
        if file.machines and file.machines != {file.sender}:
            whose = " and ".join(sorted(students[code] for code in file.machines))
            file.why_not = f"it answers for the machine of {whose}"
            if len(file.machines) == 1:
                file.why_not += f", but lies under the name of {students[min(senders)]}"


def _in_folder(root: Path) -> Iterator[File | tuple[str, bytes]]:
    errors: list[OSError] = []
    paths = []
    for folder, folders, names in os.walk(root, onerror=errors.append):
        paths += [Path(folder, name) for name in names]
        paths += [Path(folder, name) for name in folders if Path(folder, name).is_symlink()]
    for error in errors:
        name = Path(error.filename).relative_to(root).as_posix()
        yield File(name, why_not=f"it cannot be opened ({error.strerror})")
    for path in sorted(paths):
        name = path.relative_to(root).as_posix()
        try:
            if HANDED_OUT.fullmatch(name):
                continue
            if path.is_symlink() or not path.is_file():
                yield File(name, why_not="it is a link, not a file")
            elif passed_over := _passed_over(name):
                yield passed_over
            elif name.lower().endswith(".zip"):
                yield from _in_zip(path, f"{name}/", 2)
            else:
                with path.open("rb") as file:
                    yield name, file.read(MOST_BYTES + 1)
        except Exception as error:  # one unreadable file must not stop the rest
            yield File(name, why_not=f"it cannot be opened ({error})")


def _in_zip(
    zipped: Path | io.BytesIO, prefix: str, depth: int
) -> Iterator[File | tuple[str, bytes]]:
    with zipfile.ZipFile(zipped) as archive:
        for member in archive.infolist():
            name = prefix + member.filename.replace("\\", "/")
            try:
                if name.endswith("/") or HANDED_OUT.fullmatch(name):
                    continue
                if passed_over := _passed_over(name):
                    yield passed_over
                elif not name.lower().endswith(".zip"):
                    with archive.open(member) as file:
                        yield name, file.read(MOST_BYTES + 1)
                elif member.file_size > MOST_ZIP_BYTES or depth >= DEEPEST_ZIP:
                    yield File(name, why_not="it is too large, or too deep in zip files. Unzip it")
                else:
                    yield from _in_zip(io.BytesIO(archive.read(member)), f"{name}/", depth + 1)
            except Exception as error:
                yield File(name, why_not=f"it cannot be opened ({error})")


def _passed_over(name: str) -> File | None:
    """Return the file, with the reason, if its name says that it should not be read."""
    path = PurePosixPath(name)
    if any(re.match(r"\.[^.]|~\$|__MACOSX", part) for part in path.parts):
        return File(name, why_not="it is a hidden or temporary file", is_clutter=True)
    if re.search(r"superseded-\d", path.name):
        return File(name, why_not="the student has since saved other answers", is_clutter=True)
    if path.name == "README.md":
        return File(name, why_not="it holds the instructions", is_clutter=True)
    if path.suffix.lower() not in {*SUFFIXES, ".zip"}:
        return File(name, why_not="it is not a CSV, text or Excel file")
    return None
