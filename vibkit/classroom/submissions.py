"""Finding each student's answer sheets among whatever was handed in. No file is ever run."""

import io
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from vibkit._internal.progress import track
from vibkit.classroom.key import Enrolment
from vibkit.classroom.sheet import AnswerColumn, SheetReader
from vibkit.classroom.spreadsheets import MOST_BYTES, words

SUFFIXES = {"", ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
HANDED_OUT = re.compile(
    r"(.*/)?((machine|homework)\.json|(problems|solution)\.html|data/[^/.]+\.npz|"
    r"(mystery|training/[^/]+)/[^/.]+-\d\d\.npz)"
)
MOST_ZIP_BYTES, DEEPEST_ZIP = 20 * MOST_BYTES, 2
SHARED = 3  # a folder with sheets for this many machines is the class's, whatever its name
SHORTEST_ID = 3  # a shorter number in a file's name is more likely to count its copies
Openers = Iterator[tuple[str, Callable[[], IO[bytes]]]]  # each file's name, and how to open it


@dataclass
class File:
    """One file that was handed in, and what became of it."""

    name: str
    readings: list[AnswerColumn] = field(default_factory=list)  #: Those that are not blank.
    why_not: str = ""  #: Why it was not used, if it was not.
    is_clutter: bool = False  #: Nobody meant it to be marked.
    codes: set[str] = field(default_factory=set)  #: The codes in the key that its rows name.
    sender: str | None = None  #: The code of the student who seems to have handed it in.


def collect(submissions: Path, entries: Sequence[Enrolment]) -> list[File]:
    """Read every file but those that `assign` handed out, and work out whose each is."""
    if not submissions.is_dir() and not zipfile.is_zipfile(submissions):
        raise ValueError(f"{submissions} is neither a folder nor a zip file.")
    codes = {row: entry.answers.code for entry in entries for row in entry.answers.expected}
    length = max((len(entry.answers.expected) for entry in entries), default=0)
    reader = SheetReader(length, any(entry.answers.problems for entry in entries))
    found = _in_folder(submissions) if submissions.is_dir() else _in_zip(submissions, "")
    files = list(track(_read_all(found, partial(_read, reader, codes)), "Reading sheets"))
    _find_senders(files, entries)
    return files


def _read_all(found: Openers, read: Callable[[str, bytes], File]) -> Iterator[File]:
    for name, open_file in found:
        if HANDED_OUT.fullmatch(name):
            continue
        if passed_over := _passed_over(name):
            yield passed_over
            continue
        try:
            with open_file() as file:
                if not name.lower().endswith(".zip"):
                    yield read(name, file.read(MOST_BYTES + 1))
                elif name.lower().count(".zip/") < DEEPEST_ZIP:
                    yield from _read_all(_in_zip(file, f"{name}/"), read)
                else:
                    raise ValueError("it is too deep in zip files. Unzip it")
        except ValueError as problem:
            is_data = PurePosixPath(name).parent.name == "data"  # a table that was handed out
            yield File(name, why_not=str(problem), is_clutter=is_data)
        except Exception as error:  # one unreadable file must not stop the rest
            yield File(name, why_not=f"it cannot be opened ({error})")


def _read(reader: SheetReader, codes: dict[str, str], name: str, content: bytes) -> File:
    """Keep what a file says in the key's rows, whose `codes` say whose they are."""
    file = File(name)
    for column in reader.read(content):
        rows = [row for row in column.answers if row in codes]
        file.codes |= {codes[row] for row in rows}
        given = {row: column.answers[row] for row in rows if column.answers[row]}
        if given or (rows and column.doubts):  # an untouched sheet is no rival to a filled one
            file.readings.append(AnswerColumn(f"{name!r} ({column.place})", given, column.doubts))
    if not file.codes:
        file.why_not = "its rows are not in this key: it may be for another assignment"
    return file


def _find_senders(files: list[File], entries: Sequence[Enrolment]) -> None:
    """A sheet's rows say whose machine it is. Its path can only cast doubt on that."""
    owners = _Owners(entries)
    students = {entry.answers.code: entry.student.label for entry in entries}
    within = defaultdict[PurePosixPath, set[str]](set)
    for file in files:
        for folder in PurePosixPath(file.name).parents:
            within[folder] |= file.codes
    for file in files:
        path = PurePosixPath(file.name)
        parts = [each.name for each in [*path.parents[::-1], path] if len(within[each]) < SHARED]
        # The outermost name decides, as a platform puts the sender's there.
        senders = next(filter(None, map(owners.named_in, parts)), file.codes)
        senders = senders & file.codes or senders
        file.sender = min(senders) if len(senders) == 1 else None
        if file.codes and file.codes != {file.sender}:
            whose = " and ".join(sorted(students[code] for code in file.codes))
            file.why_not = f"it answers for the assignment of {whose}"
            if len(file.codes) == 1:
                file.why_not += f", but lies under the name of {students[min(senders)]}"


def _in_folder(root: Path) -> Openers:
    def open_file(path: Path) -> IO[bytes]:
        if path.is_symlink() or not path.is_file():
            raise ValueError("it is a link, or a folder that cannot be opened")
        return path.open("rb")

    for path in sorted(root.rglob("*")):
        if path.is_symlink() or not (path.is_dir() and os.access(path, os.R_OK | os.X_OK)):
            yield path.relative_to(root).as_posix(), partial(open_file, path)


def _in_zip(zipped: Path | IO[bytes], prefix: str) -> Openers:
    def open_file(member: zipfile.ZipInfo) -> IO[bytes]:
        if member.file_size > MOST_ZIP_BYTES:
            raise ValueError(f"it unpacks to more than {MOST_ZIP_BYTES:,} bytes")
        return io.BytesIO(archive.read(member))

    with zipfile.ZipFile(zipped) as archive:
        for member in archive.infolist():
            if not member.filename.endswith(("/", "\\")):
                yield prefix + member.filename.replace("\\", "/"), partial(open_file, member)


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


class _Owners:
    """Finds students by their machine's code, name, id or email, as a path may spell them."""

    def __init__(self, entries: Sequence[Enrolment]) -> None:
        # A sign is a set of words. It is filed, with its student's code, under the longest.
        self._signs: dict[str, list[tuple[set[str], str]]] = defaultdict(list)
        for entry in entries:
            code, student = entry.answers.code, entry.student
            name = words(student.name) if any(map(str.isalpha, student.name)) else []
            joined = [["".join(name[cut:] + name[:cut])] for cut in range(len(name))]  # "leeann"
            ids = [words(student.id), words(student.email.partition("@")[0])]
            ids = [each for each in ids if len("".join(each)) >= SHORTEST_ID]
            for sign in [code], *joined, *ids, name:
                if len("".join(sign)) > 1:
                    self._signs[max(sign, key=len)].append((set(sign), code))

    def named_in(self, part: str) -> set[str]:
        """Return the codes of the students whom one folder's or file's name may mean.

        "Mary Ann Lee" does not mean Ann Lee, if the class also has a Mary Ann Lee.
        """
        present, matched = set(words(part)), defaultdict[str, set[str]](set)
        for word in present:
            for sign, code in self._signs.get(word, ()):
                if sign <= present:
                    matched[code] |= sign
        return {code for code, own in matched.items() if not any(own < m for m in matched.values())}
