"""The lecturer's key: the secret, and each student's right answers."""

import json
import re
import secrets
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vibkit._internal.saving import write_whole
from vibkit.classroom.problem import Expected
from vibkit.classroom.roster import Student
from vibkit.classroom.scoring import Answers
from vibkit.classroom.spreadsheets import words

FORMAT, FORMAT_VERSION = "vibkit key", 2  # version 2 added homework


@dataclass
class Enrolment:
    """One student's place in the key."""

    student: Student
    folder: str
    answers: Answers
    identity: str  #: What the machine was drawn from. It stays when the student's details change.


@dataclass
class Key:
    """Answers are stored, not derived again, so marking never depends on the simulator."""

    secret: bytes = field(default_factory=lambda: secrets.token_bytes(32))
    entries: list[Enrolment] = field(default_factory=list)
    homework: str = ""  #: The lesson's name, or "" for the mystery machine.
    title: str = "Mystery machine"

    @classmethod
    def load(cls, path: Path) -> "Key":
        """Read a key file."""
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] == FORMAT and stored["format_version"] in (1, FORMAT_VERSION):
                secret, entries = bytes.fromhex(stored["secret"]), map(_entry, stored["students"])
                return cls(secret, list(entries), **stored.get("assignment", {}))
        except (ValueError, KeyError, TypeError):
            raise ValueError(
                f"{path} is not a key written by `vibkit assign`, or is damaged."
            ) from None
        raise ValueError(
            f"{path} has format version {stored['format_version']}, and this vibkit reads "
            f"versions up to {FORMAT_VERSION}. Upgrade vibkit."
        )

    def save(self, path: Path) -> None:
        """Write the key so that only its owner can read it."""
        students = [
            {
                "student": {name: getattr(entry.student, name) for name in ("name", "id", "email")},
                "folder": entry.folder,
                "answers": _stored(entry.answers),
                "identity": entry.identity,
            }
            for entry in self.entries
        ]
        stored = {"format": FORMAT, "format_version": 1, "secret": self.secret.hex()}
        if self.homework:
            assignment = {"homework": self.homework, "title": self.title}
            stored |= {"format_version": FORMAT_VERSION, "assignment": assignment}
        text = json.dumps(stored | {"students": students}, indent=1, ensure_ascii=False)
        write_whole(path, text.encode(), mode=0o600)

    def file_names(self) -> list[str]:
        """Return a name for each entry's folder or feedback. Namesakes' have their id or email."""
        names = [" ".join(words(str(entry.student)[:40])) for entry in self.entries]
        counts, found = Counter(names), []
        for entry, name in zip(self.entries, names, strict=True):
            parts = [_slug(str(entry.student)) or "student", entry.answers.code]
            if counts[name] > 1:
                parts.insert(1, _slug(entry.student.id or entry.student.email))
            found.append("-".join(filter(None, parts)))
        return found


def _stored(answers: Answers) -> dict[str, Any]:
    if not answers.problems:
        return {"code": answers.code, "known": answers.known, "truth": answers.truth}
    problems = {  # mistakes are pairs, as JSON would turn a number that is a key into text
        name: vars(each) | {"mistakes": list(each.mistakes.items())}
        for name, each in answers.problems.items()
    }
    return {"code": answers.code, "problems": problems}


def _entry(stored: dict[str, Any]) -> Enrolment:
    problems = {
        name: Expected(**each | {"mistakes": dict(each["mistakes"])})
        for name, each in dict(stored["answers"]).get("problems", {}).items()
    }
    student = Student(**stored["student"])
    answers = Answers(**stored["answers"] | {"problems": problems})
    return Enrolment(student, stored["folder"], answers, stored.get("identity", student.identity))


def _slug(text: str) -> str:
    """Return text as a safe part of a file's name. Letters of any script stay."""
    letters = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text[:40])
    return re.sub(r" +", "-", letters.strip())
