"""Giving a learner a copy of the lessons, without ever overwriting their work."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from vibkit._internal import locations
from vibkit._internal.saving import write_whole

FIRST_LESSON = "00_start_here.ipynb"
LEDGER = ".vibkit-copies"


def copy_lessons(folder: Path) -> list[Path]:
    """Copy the lessons into `folder`, and return the files left alone because they were edited.

    A ledger in the folder lists the checksum of every file handed out. A file that is on it has
    not been touched, so a newer release may replace it.
    """
    folder.mkdir(parents=True, exist_ok=True)
    ledger = folder / LEDGER
    handed_out = set(ledger.read_bytes().split()) if ledger.exists() else set()
    edited = []
    for source, name in _course_files():
        target, fresh = folder / name, source.read_bytes()
        present = target.read_bytes() if target.is_file() else None
        if present == fresh:
            continue
        is_taken = target.is_symlink() or target.exists()
        if is_taken and (present is None or _checksum(name, present) not in handed_out):
            edited.append(target)
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        write_whole(target, fresh)
        with ledger.open("ab") as lines:
            lines.write(_checksum(name, fresh) + b"\n")
    return edited


def _course_files() -> Iterator[tuple[Path, Path]]:
    root = locations.NOTEBOOKS
    for source in sorted([*root.glob("[0-9][0-9]_*.ipynb"), *root.glob("images/*.svg")]):
        yield source, source.relative_to(root)


def _checksum(name: Path, content: bytes) -> bytes:
    return hashlib.sha256(name.as_posix().encode() + content).hexdigest().encode()
