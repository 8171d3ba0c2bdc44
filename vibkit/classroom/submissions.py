"""Finding each student's answer sheet among whatever was handed in. No file is ever run."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from vibkit._internal.progress import track
from vibkit.classroom.key import Entry
from vibkit.classroom.sheet import read_sheet
from vibkit.classroom.spreadsheets import MOST_BYTES

SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods"}


@dataclass
class HandedIn:
    """One student's readable sheets, and what is wrong with their other files, by file name."""

    sheets: dict[str, dict[str, str]] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)


def collect(submissions: Path, entries: Sequence[Entry]) -> dict[str | None, HandedIn]:
    """Sort the files by machine code. Those that belong to no student come under None."""
    if not submissions.is_dir() and not zipfile.is_zipfile(submissions):
        raise ValueError(f"{submissions} is neither a folder nor a zip file.")
    codes = {entry.answers.code for entry in entries}
    owners = defaultdict(set)
    for student, _, machine in entries:
        for text in filter(None, map(_words, (student.name, student.id, student.email))):
            owners[text].add(machine.code)

    found: dict[str | None, HandedIn] = defaultdict(HandedIn)
    for name, content in track(_files(submissions), "Reading sheets"):
        code = next((word for word in _words(name).split() if word in codes), None)
        try:
            if isinstance(content, Exception):
                raise ValueError(f"it cannot be opened ({content})")
            answers = read_sheet(content)
            named = {recording.split("-")[0] for recording in answers} & codes
            if len(named) != 1 or (code and named != {code}):
                raise ValueError("its recordings are not those of one machine, the student's own")
            found[named.pop()].sheets[name] = answers
        except ValueError as problem:
            likely = {
                c for text, own in owners.items() if f" {text} " in f" {_words(name)} " for c in own
            }
            found[code or (likely.pop() if len(likely) == 1 else None)].problems[name] = str(
                problem
            )
    return found


def _words(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text).casefold().strip()


def _files(root: Path) -> Iterator[tuple[str, bytes | Exception]]:
    """Yield each possible sheet's name and content, looking inside zip files too."""
    for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
        name = path.relative_to(root).as_posix() if root.is_dir() else path.name
        try:
            if path.suffix.lower() == ".zip" or path == root:
                yield from _members(path, name)
            elif _may_be_a_sheet(name) and path.is_file() and not path.is_symlink():
                with path.open("rb") as file:
                    yield name, file.read(MOST_BYTES + 1)
        except Exception as error:  # one unreadable file must not stop the rest
            yield name, error


def _members(zipped: Path | io.BytesIO, name: str) -> Iterator[tuple[str, bytes | Exception]]:
    """Yield the sheets in a zip file, and in students' own zip files directly within it."""
    with zipfile.ZipFile(zipped) as archive:
        for member in archive.infolist():
            inner = f"{name}/{member.filename}"
            try:
                if _may_be_a_sheet(member.filename):
                    with archive.open(member) as file:
                        yield inner, file.read(MOST_BYTES + 1)
                elif inner.lower().endswith(".zip") and isinstance(zipped, Path):
                    if member.file_size > 20 * MOST_BYTES:
                        raise ValueError(f"it is larger than {20 * MOST_BYTES:,} bytes")
                    yield from _members(io.BytesIO(archive.read(member)), inner)
            except Exception as error:
                yield inner, error


def _may_be_a_sheet(name: str) -> bool:
    path = PurePath(name)
    is_hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return path.suffix.lower() in SUFFIXES and not is_hidden
