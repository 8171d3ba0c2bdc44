"""Writing files so that nobody's work is lost."""

import itertools
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL = ".partial-"  # how the name of a folder starts while it is being written


def free_name(wanted: Path) -> Path:
    """Return `wanted`, or "name-2.ext" and so on if that is taken."""
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
    return next(name for name in itertools.chain([wanted], numbered) if not os.path.lexists(name))


def write_new(wanted: Path, content: bytes) -> Path:
    """Write a file under a name that is free, and return that name.

    >>> from pathlib import Path
    >>> [vk.write_new(Path("report.html"), b"<p>Normal").name for _ in range(2)]
    ['report.html', 'report-2.html']
    """
    wanted.parent.mkdir(parents=True, exist_ok=True)
    path = free_name(wanted)
    path.touch(exist_ok=False)  # takes the name
    try:
        path.write_bytes(content)
    except BaseException:  # such as a full disk: part of a file must not pass for the whole
        path.unlink()
        raise
    return path


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Put a file in place in one step, so that an interruption leaves the old one intact."""
    partial = free_name(path.with_name(f".{path.name}.partial"))
    partial.touch(mode, exist_ok=False)
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """Yield a folder to fill, then put it at `path` in one step, so that none is half made."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=PARTIAL, dir=path.parent) as scratch:
        folder = Path(scratch, "new")  # `scratch` itself is closed to other users
        folder.mkdir()
        yield folder
        folder.rename(path)
