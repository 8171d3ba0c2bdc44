"""The files that make up a course, and a folder's record of those that it was given."""

import glob
import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path

from vibkit._internal import locations
from vibkit.classroom.editions import Edition, Notebook

LEDGER = ".vibkit-copies"
# Only these are handed out, so that a key, a roster or marks beside them stay private.
PATTERNS = "*.md", "images/**", "data/**", "lessons/**", "[0-9][0-9]*.ipynb"
CACHE_OR_COPY = re.compile(r"__pycache__|-earlier\b|-Copy\d")
PRIVATE_NOTEBOOK = re.compile(r"[^/]*-[^/]*\.ipynb")  # such as 01_fft_analysis-solved.ipynb


def course_files(root: Path) -> list[str]:
    """Return the names of a course's files, with the notebooks after all that they need."""
    names = [
        Path(name).as_posix()
        for pattern in PATTERNS  # unlike Path.glob, this follows links and skips hidden files
        for name in sorted(glob.glob(pattern, root_dir=root, recursive=True))  # noqa: PTH207
    ]
    names = [name for name in names if not PRIVATE_NOTEBOOK.fullmatch(name)]
    return [name for name in names if not CACHE_OR_COPY.search(name) and (root / name).is_file()]


def is_notebook(name: str) -> bool:
    """Whether a course's file is a lesson's notebook."""
    return name.endswith(".ipynb") and "/" not in name


def notebooks_in(root: Path) -> list[str]:
    """Return the names of a course's notebooks, in order."""
    return list(filter(is_notebook, course_files(root)))


def lesson_of(name: str) -> str:
    """Return NAME for NN_NAME.ipynb and all in lessons/NAME/. Any other file stands alone."""
    match = re.fullmatch(r"lessons/([^/]+)/.*|\d[^/_]*_([^/]+)\.ipynb", name)
    return match[1] or match[2] if match else name


def edition_line(name: str, content: bytes) -> str:
    """Return a lesson's line for a ledger, or for the released editions in data/editions.jsonl."""
    return json.dumps([name, *Edition.of(Notebook(content))], separators=(",", ":"))


class Ledger:
    """What a folder was given. Lines are only added, so a line that is cut short spoils no other.

    A line is a file's checksum, a notebook's edition, or an object that updates `latest`.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / LEDGER
        exists = self.path.exists()
        self.lines = self.path.read_text("utf-8", "replace").splitlines() if exists else []
        self.latest: dict[str, str] = {}  #: Each file's last checksum, and the "course" followed.
        for line in self.lines:
            with suppress(ValueError):
                self.latest |= json.loads(line) if line.startswith("{") else {}

    def gave(self, name: str, content: bytes) -> bool:
        """Whether the folder was ever given this file, which is then safe to replace."""
        return _checksum(name, content) in self.lines

    def gave_last(self, name: str, content: bytes) -> bool:
        """Whether this is the last version of the file that the folder was given."""
        return _checksum(name, content) == self.latest.get(name)

    def editions(self, name: str) -> list[Edition]:
        """Return the editions that a notebook may have been saved from, the likeliest first."""
        released = (locations.DATA / "editions.jsonl").read_text("utf-8").splitlines()
        editions = []
        for line in reversed(released + self.lines):
            with suppress(ValueError, TypeError):
                if line.startswith(f"[{json.dumps(name)}"):
                    editions.append(Edition(*json.loads(line)[1:]))
        return editions

    def record_file(self, name: str, content: bytes) -> None:
        """Record that the folder now has this version of a file."""
        if not self.gave_last(name, content):
            edition = [edition_line(name, content)] if is_notebook(name) else []
            self.record(name, _checksum(name, content), _checksum(name, content), *edition)

    def record(self, key: str, value: str, *lines: str) -> None:
        """Set a value of `latest`, and add some lines. A read-only folder needs no record."""
        if self.latest.get(key, "") != value:
            self.latest[key] = value
            self.lines += lines
            with suppress(OSError), self.path.open("a", encoding="utf-8") as file:
                print("", *lines, json.dumps({key: value}), sep="\n", file=file)


def _checksum(name: str, content: bytes) -> str:
    return hashlib.sha256(name.encode(errors="replace") + content).hexdigest()
