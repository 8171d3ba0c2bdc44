"""What `vibkit diagnose` keeps from one run to the next, so that it reads only the new files.

It is a cache: anything that has changed, is missing or is damaged is simply worked out again.
States are never kept, as each depends on the recordings before it.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pooch

from vibkit._internal.saving import write_whole
from vibkit.diagnosis.diagnoser import Diagnoser
from vibkit.diagnosis.loading import load
from vibkit.diagnosis.monitor import Monitor, Reading
from vibkit.diagnosis.survey import Entry
from vibkit.reading.folders import recording_files
from vibkit.recording import as_time

PACKAGE = Path(__file__).parents[1]
UNUSABLE = (OSError, ValueError, KeyError, TypeError)


class Memory:
    """One baseline's trained models, and what they found in each file.

    Args:
        baseline: A folder, or a saved model.
        settings: Every option that changes what is found in a file.
        afresh: Forget what earlier runs found.
    """

    def __init__(self, baseline: Path, settings: Mapping[str, Any], afresh: bool = False) -> None:
        baseline = baseline.resolve()
        self.folder = pooch.os_cache("vibkit") / "diagnose" / _digest([baseline, settings])
        sources = recording_files(baseline) if baseline.is_dir() else [baseline]
        code = sorted(PACKAGE.rglob("*.py"))
        self.key = _digest([(path, stamp(path)) for path in [*sources, *code]])
        self.files: dict[str, Any] = {}
        self.afresh = afresh

    def models(self) -> tuple[list[Diagnoser | Monitor], list[str]] | None:
        """Return the models and notes that `keep_models` was given, if they still hold."""
        with suppress(*UNUSABLE):
            names, notes = self._read("training")
            return [load(self.folder / name) for name in names], notes
        return None

    def keep_models(self, models: Sequence[Diagnoser | Monitor], notes: Sequence[str]) -> None:
        """Keep what was trained on the baseline, with the notes on its files."""
        with suppress(OSError):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            for old in self.folder.glob("*.vibkit"):
                old.unlink()
            names = [f"{type(model).__name__}-{self.key}.vibkit" for model in models]
            for model, name in zip(models, names, strict=True):
                model.save(self.folder / name, overwrite=True)
            self._write("training", [names, notes])

    def open_files(self, notes: Sequence[str]) -> None:
        """Take up what was found in files, by models that were trained with these very notes."""
        self.key = _digest([self.key, notes])
        with suppress(*UNUSABLE):
            self.files = dict(self._read("files"))

    def recall(self, path: Path, name: str) -> Entry | None:
        """Return what was found in a file, if it has not changed since."""
        with suppress(*UNUSABLE):
            then, facts = self.files[str(path)]
            if then == stamp(path) and facts["name"] == name:
                return _entry_from(facts)
        return None

    def note(self, path: Path, then: list[int], entry: Entry) -> None:
        """Note what was found in a file, whose `stamp` was taken before it was read."""
        self.files[str(path)] = [then, asdict(entry)]

    def save(self) -> None:
        """Write the notes down, less those on files that are gone. A full disk is no error."""
        with suppress(OSError):
            self._write("files", {path: own for path, own in self.files.items() if stamp(path)})

    def _read(self, what: str) -> Any:
        kept = {} if self.afresh else json.loads((self.folder / f"{what}.json").read_bytes())
        return kept[self.key]

    def _write(self, what: str, content: object) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        text = json.dumps({self.key: content}, default=_plain)
        write_whole(self.folder / f"{what}.json", text.encode())


def stamp(path: Path | str) -> list[int]:
    """Return numbers that change whenever a file does, or none if it cannot be seen."""
    try:
        status = Path(path).stat()
    except OSError:
        return []
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _digest(facts: Iterable[object]) -> str:
    return hashlib.sha256(json.dumps(facts, default=str).encode()).hexdigest()[:20]


def _plain(value: Any) -> object:
    """Return a NumPy number as Python's, and a time as text."""
    return value.item() if hasattr(value, "item") else str(value)


def _entry_from(facts: dict[str, Any]) -> Entry:
    time: dict[str, Any] = {"recorded_at": facts["recorded_at"] and as_time(facts["recorded_at"])}
    entry = Entry(**facts | time)
    entry.reading = facts["reading"] and Reading(**facts["reading"] | time)
    entry.notes, entry.changed = tuple(entry.notes), facts["changed"] and tuple(facts["changed"])
    return entry
