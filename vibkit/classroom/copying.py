"""Giving a learner the latest edition of a course, without ever losing anyone's work."""

import errno
import json
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import Literal, TypeAlias

from vibkit._internal import locations
from vibkit._internal.saving import free_name, write_whole
from vibkit.classroom.course_folder import (
    CACHE_OR_COPY,
    Ledger,
    course_files,
    is_notebook,
    lesson_of,
    notebooks_in,
)
from vibkit.classroom.editions import Edition, Notebook, Work, carried_over, edition_of

OWN = "."  # the course that a lecturer's folder follows: itself
TO_TAKE_OURS = (
    "To get vibkit's own edition instead, with your answers and a copy of each file that you "
    "changed, run this again with --course vibkit."
)
# Only a lecturer sets tasks, and a course to hand out has no answers. Anyone may edit the rest.
EditKind: TypeAlias = Literal["tasks", "answers", "content"]
TASK_FILES = "questions.py", "exercises.py", "homework.py"
NEW_TASK = re.compile(r"\b(Exercise|Question|Prediction)\(")
BLANK = re.compile(r"(?m)\.\.\.\s*(#|$)")  # where an answer is still to be written


def copy_lessons(folder: Path, course: Path | None = None) -> list[str]:
    """Bring the lessons in `folder` up to date, and return what the user should be told.

    The folder remembers `course`. With none it follows ours, which replaces no adapted lesson.
    Each file is replaced in one step, and only once a copy is safe, so an interrupted run can be
    run again. No code of the course is run.
    """
    if course and not notebooks_in(course):
        raise ValueError(f"{course} is no course: it has no notebook named like 01_name.ipynb.")
    folder.mkdir(parents=True, exist_ok=True)
    folder, ledger, ours = folder.resolve(), Ledger(folder), locations.NOTEBOOKS.resolve()
    if course:
        course = course.resolve()
        ledger.record("course", {folder: OWN, ours: ""}.get(course, str(course)))
    source, adapted = folder / (ledger.latest.get("course") or ours), set[str]()
    if source == ours and not course:
        adapted, is_own = _adapted_lessons(folder, ours, ledger)
        ledger.record("course", OWN if is_own else "")
    if ledger.latest.get("course") == OWN:
        return [f"This folder is an adapted course, so it stays as it is. {TO_TAKE_OURS}"]
    if not notebooks_in(source):
        return [f"Could not look for a new edition in {source}. If it has moved, give --course."]
    sentences = list(_Update(folder, source, ledger).run(adapted))
    return sentences + (_not_handed_out(source, folder) if course and course != ours else [])


def _not_handed_out(source: Path, folder: Path) -> list[str]:
    given = {name.partition("/")[0] for name in course_files(source)}
    others = [path.name for path in sorted(source.glob("[!.]*")) if path != folder]
    names = [name for name in others if name not in given and not CACHE_OR_COPY.search(name)]
    advice = "A lesson's name has no hyphen, and its files belong in data/, images/ or lessons/."
    return [f"Not part of the course, so not copied: {', '.join(names)}. {advice}"] if names else []


class _Update:
    """One run, lesson by lesson: a notebook is renewed only after all of its code."""

    def __init__(self, folder: Path, source: Path, ledger: Ledger) -> None:
        self.folder, self.source, self.ledger = folder, source, ledger
        self.fresh = course_files(source)
        self.dropped = [
            name
            for name in course_files(folder)
            if name not in self.fresh
            and (ledger.latest.get(name) or (is_notebook(name) and ledger.editions(name)))
        ]

    def run(self, adapted: set[str]) -> Iterator[str]:
        """Update all but the adapted lessons, and yield what the user should be told."""
        lessons: dict[str, list[str]] = {}
        for name in self.dropped + self.fresh:
            lessons.setdefault(lesson_of(name), []).append(name)
        # Pictures and data that the course has dropped go last, if no old notebook may need them.
        spare = [name for name in self.dropped if lesson_of(name) == name]
        is_complete = True
        for lesson in sorted(lessons, key=spare.__contains__):
            names = lessons[lesson]
            try:
                due = [name for name in names if self._is_due(name)]
                obstacle = self._obstacle(names, due, lesson in adapted)
                if obstacle:
                    is_complete = False
                    yield obstacle
                elif is_complete or lesson not in spare:
                    yield from filter(None, (self._update(name, name in due) for name in names))
            except (OSError, ValueError) as error:
                if isinstance(error, OSError) and not notebooks_in(self.folder):
                    raise
                is_complete, cause = False, getattr(error, "strerror", None) or error
                yield f"Could not bring {names[-1]} up to date: {str(cause).rstrip('.')}."

    def _is_due(self, name: str) -> bool:
        """Whether a file must change. An edited one waits until the course's own has changed."""
        target = self.folder / name
        if name in self.dropped or not target.is_file():
            return True
        present, fresh = target.read_bytes(), (self.source / name).read_bytes()
        if present == fresh:
            return False
        if is_notebook(name) and not self.ledger.gave(name, present):
            new = Edition.of(Notebook(fresh))
            with suppress(ValueError):  # a tab that was left open may have saved an old edition
                return edition_of(Notebook(present), [*self.ledger.editions(name), new]) != new
            return True
        return self.ledger.gave(name, present) or not self.ledger.gave_last(name, fresh)

    def _obstacle(self, names: list[str], due: list[str], is_adapted: bool) -> str:
        """Say why a lesson must stay as it is, notebook and code together, if it must."""
        if set(names) <= set(self.dropped) and not all(map(self._is_as_given, names)):
            return f"Kept your {names[-1]}, which is no longer part of the course."
        for name in due:
            target = self.folder / name
            if target.resolve() != target or target.is_dir():  # a link, or in a linked folder
                return f"Kept your {name}. For a fresh copy, rename it and run this again."
            if is_notebook(name) and name in self.fresh:
                Notebook((self.source / name).read_bytes())  # refuses a damaged edition
            if not os.access(next(filter(Path.exists, target.parents)), os.W_OK):
                raise OSError(errno.EACCES, "The folder is read-only", str(target.parent))
        if due and is_adapted:
            return f"Kept your changes to {names[-1]}, with no new edition. {TO_TAKE_OURS}"
        return ""

    def _is_as_given(self, name: str) -> bool:
        return self.ledger.gave(name, (self.folder / name).read_bytes())

    def _update(self, name: str, is_due: bool) -> str:
        target, sentence = self.folder / name, ""
        is_edited = is_due and target.exists() and not self._is_as_given(name)
        if name in self.dropped:
            if is_edited:
                sentence = f"The new edition has no {name}. Yours is kept as {_keep(target)}."
            _remove(target)
            self.ledger.record(name, "")
            return sentence
        fresh = (self.source / name).read_bytes()
        if is_edited and is_notebook(name):
            sentence = _renew(target, fresh, self.ledger.editions(name))
        elif is_due:
            if is_edited:
                sentence = f"{target} is now the new edition. Yours is kept as {_keep(target)}."
            elif is_notebook(name) and self.ledger.latest.get(name) and not target.exists():
                sentence = f"{name} was missing, so here is a fresh copy."
                if not self.ledger.latest.get("course"):
                    sentence += " To leave a lesson out, also delete its folder in lessons/."
            target.parent.mkdir(parents=True, exist_ok=True)
            write_whole(target, fresh)
        self.ledger.record_file(name, fresh)
        return sentence


def _renew(target: Path, fresh: bytes, known: list[Edition]) -> str:
    """Put the new edition in a saved notebook's place, with the learner's work in it."""
    new, kept = Notebook(fresh), _keep(target)
    try:
        saved = Notebook(target.read_bytes())
    except ValueError:
        write_whole(target, fresh, _mode(target))
        return f"Your {target.name} is damaged. It is kept as {kept}, and {target} is a fresh copy."
    known = [*known, Edition.of(new)]
    earlier = {}
    for name, state in saved.history.get("earlier", {}).items():
        with suppress(OSError, ValueError, TypeError):  # it has been removed or damaged since
            other, then = Notebook(target.with_name(name).read_bytes()), Edition(*json.loads(state))
            earlier[name] = Work(other, edition_of(other, known) or then, new), then
    work = Work(saved, edition_of(saved, known) or known[0], new)
    content, names = carried_over(new, kept.name, work, earlier)
    write_whole(target, content, _mode(target))
    carried = f", with your {', '.join(names)} carried over" if names else ""
    return f"{target} is now the new edition{carried}. What you saved is kept as {kept}."


def _keep(target: Path) -> Path:
    """Copy a file beside itself, where a notebook's pictures and data are still found."""
    content, wanted = target.read_bytes(), target.with_stem(f"{target.stem}-earlier")
    for path in target.parent.iterdir():
        if path.name.startswith(wanted.stem) and path.is_file() and path.read_bytes() == content:
            return path
    path = free_name(wanted)
    write_whole(path, content, _mode(target))
    return path


def _remove(target: Path) -> None:
    """Delete a file, and its folder if that leaves nothing there but Python's cache."""
    target.unlink()
    if {path.name for path in target.parent.iterdir()} <= {"__pycache__"}:
        shutil.rmtree(target.parent, ignore_errors=True)


def _mode(target: Path) -> int:
    return target.stat().st_mode & 0o777 | 0o600


def _adapted_lessons(folder: Path, source: Path, ledger: Ledger) -> tuple[set[str], bool]:
    """Return the lessons that were adapted in `folder`, and whether it is a course of its own.

    A lecturer and a learner start from the same copy. Where the changes could be either's, they
    count as the lecturer's: a learner then only waits for a new edition, and is told how to get it.
    """
    here, ours = course_files(folder), course_files(source)
    count, numbers = sum(map(is_notebook, here)), {name[:2] for name in ours}
    changes: dict[str, set[EditKind]] = defaultdict(set)
    for name in here:
        is_added = is_notebook(name) and name[:2] not in numbers and not ledger.editions(name)
        if name in ours or name.startswith("lessons/") or is_added:
            fresh = (source / name).read_bytes() if name in ours else None
            changes[lesson_of(name)] |= _changes(folder, name, fresh, ledger)
    for name in ours:  # a lesson was deleted if its code went with its notebook
        if count and name.startswith("lessons/") and ledger.latest.get(name):
            changes.setdefault(lesson_of(name), {"content"})

    adapted = {name for name, found in changes.items() if _is_adapted(found)}
    return adapted, count > 1 and _is_adapted(set().union(*changes.values()))


def _is_adapted(changes: set[EditKind]) -> bool:
    return "tasks" in changes or changes == {"content"}


def _changes(folder: Path, name: str, fresh: bytes | None, ledger: Ledger) -> set[EditKind]:
    try:
        present = (folder / name).read_bytes()
        if present == fresh or ledger.gave(name, present):
            return set()
        if fresh is None or not is_notebook(name):
            return {"tasks" if Path(name).name in TASK_FILES else "content"}
        saved = Notebook(present)
    except (OSError, ValueError):  # copying reports a file that is unreadable or damaged
        return set()
    edition = edition_of(saved, [*ledger.editions(name), Edition.of(Notebook(fresh))])
    return _changes_in_notebook(saved, edition) if edition else {"content"}


def _changes_in_notebook(saved: Notebook, edition: Edition) -> set[EditKind]:
    """Changed parameters, changed or added code, and added notes do not count."""
    changes: set[EditKind] = set()
    for cell in saved.cells:
        if cell.kind == "code" and not edition.has(cell.text):
            is_blank = cell.is_answer and BLANK.search(cell.text)
            if NEW_TASK.search(cell.text) or (is_blank and cell.sets.isdisjoint(edition.answers)):
                changes.add("tasks")
            elif cell.is_answer and not is_blank:
                changes.add("answers")
    blocks = SequenceMatcher(None, edition.cells, Edition.of(saved).cells, autojunk=False)
    for kind, start, end, own_start, own_end in blocks.get_opcodes():
        own = saved.cells[own_start:own_end]
        has_lost_text = end - start > sum(cell.kind == "code" for cell in own)
        has_heading = any(cell.kind == "markdown" and cell.text.startswith("#") for cell in own)
        if kind != "equal" and (has_lost_text or (has_heading and end < len(edition.cells))):
            changes.add("content")
    return changes
