"""What `vibkit diagnose` keeps from one run to the next, so that it reads only the new files.

Anything that has changed, is missing or is damaged is simply worked out again. States are never
kept, as each depends on the recordings before it.
"""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

import pooch

from vibkit._internal.saving import write_whole
from vibkit.diagnosis.diagnoser import Diagnoser
from vibkit.diagnosis.finding import Finding, Result
from vibkit.diagnosis.loading import load
from vibkit.diagnosis.monitor import Monitor
from vibkit.recording import UTCTime, as_time

PACKAGE = Path(__file__).parents[1]
UNUSABLE = (OSError, ValueError, KeyError, TypeError)


class Cache:
    """One measuring point's trained model, and what was found in each of its files.

    Args:
        settings: The baseline's path, the point, and every option that changes what is found.
        sources: The baseline's files.
        afresh: Forget what earlier runs found.
    """

    def __init__(self, settings: object, sources: Iterable[Path], afresh: bool) -> None:
        self.folder = pooch.os_cache("vibkit") / "diagnose" / _digest(settings)
        code = sorted(PACKAGE.rglob("*.py"))
        self.key = _digest([(path, stamp(path)) for path in [*sources, *code]])
        self.notes: list[str] = []  #: On the baseline's files.
        self.files: dict[str, Any] = {}
        self.model: Diagnoser | Monitor | None = None
        with suppress(*UNUSABLE):
            kept = {} if afresh else json.loads((self.folder / "files.json").read_bytes())
            self.notes, self.files = kept[self.key]["notes"], dict(kept[self.key]["files"])
            self.model = load(self.folder / f"{self.key}.vibkit")

    def keep_training(self, model: Diagnoser | None, notes: list[str]) -> None:
        """Keep a model, if it is given. What a model with other notes found no longer holds."""
        if notes != self.notes:
            self.notes, self.files = notes, {}
        with suppress(OSError):
            for old in self.folder.glob("*.vibkit"):
                old.unlink()
            self.save()
            if model:
                model.save(self.folder / f"{self.key}.vibkit")

    def recall(self, path: Path, name: str) -> Result | None:
        """Return what was found in a file, if it has not changed since."""
        with suppress(*UNUSABLE):
            then, facts = self.files[str(path.absolute())]
            if then == stamp(path) and facts["name"] == name:
                findings = {key: Finding(**each) for key, each in facts["findings"].items()}
                time = facts["recorded_at"] and as_time(facts["recorded_at"])
                return Result(**facts | {"findings": findings, "recorded_at": time})
        return None

    def note(self, path: Path, then: list[int], result: Result) -> None:
        """Note what was found in a file, whose `stamp` was taken before it was read."""
        self.files[str(path.absolute())] = [then, asdict(result)]

    def save(self) -> None:
        """Write the notes down, less those on files that are gone. A full disk is no error."""
        files = {path: own for path, own in self.files.items() if stamp(path)}
        text = json.dumps({self.key: {"notes": self.notes, "files": files}}, default=_plain)
        with suppress(OSError):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            write_whole(self.folder / "files.json", text.encode())


def stamp(path: Path | str) -> list[int]:
    """Return numbers that change whenever a file does, or none if it cannot be seen."""
    try:
        status = Path(path).stat()
    except OSError:
        return []
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _digest(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, default=str).encode()).hexdigest()[:20]


def _plain(value: Any) -> object:
    """Return a time as text, and a NumPy number as Python's."""
    if isinstance(value, datetime):
        return f"{value}Z" if isinstance(value, UTCTime) else str(value)
    return value.item()
