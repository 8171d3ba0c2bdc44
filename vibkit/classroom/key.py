"""The lecturer's key: the secret, and each student's right answers."""

import json
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from vibkit._internal.saving import write_whole
from vibkit.classroom.roster import Student
from vibkit.classroom.scoring import Answers

FORMAT, FORMAT_VERSION = "vibkit key", 1


class Entry(NamedTuple):
    """One student's place in the key."""

    student: Student
    folder: str
    answers: Answers


@dataclass
class Key:
    """Answers are stored, not derived again, so marking never depends on the simulator."""

    secret: bytes = field(default_factory=lambda: secrets.token_bytes(32))
    entries: list[Entry] = field(default_factory=list)

    @classmethod
    def load(cls, path: Path) -> "Key":
        """Read a key file."""
        try:
            stored = json.loads(path.read_bytes())
            if (stored["format"], stored["format_version"]) == (FORMAT, FORMAT_VERSION):
                entries = [
                    Entry(Student(**each["student"]), each["folder"], Answers(**each["answers"]))
                    for each in stored["students"]
                ]
                return cls(bytes.fromhex(stored["secret"]), entries)
        except (ValueError, KeyError, TypeError):
            raise ValueError(
                f"{path} is not a key written by `vibkit assign`, or is damaged."
            ) from None
        raise ValueError(
            f"{path} has format version {stored['format_version']}, and this vibkit reads "
            f"version {FORMAT_VERSION}. Upgrade vibkit."
        )

    def save(self, path: Path) -> None:
        """Write the key so that only its owner can read it."""
        students = [
            {"student": asdict(student), "folder": folder, "answers": answers._asdict()}
            for student, folder, answers in self.entries
        ]
        stored = {"format": FORMAT, "format_version": FORMAT_VERSION, "secret": self.secret.hex()}
        text = json.dumps(stored | {"students": students}, indent=1, ensure_ascii=False)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, text.encode(), mode=0o600)
