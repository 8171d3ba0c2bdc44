"""A homework or a mystery machine as the student meets it, for practice or from their folder."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

import pandas as pd
from IPython.display import HTML, display

from vibkit import lessons
from vibkit._internal.pages import fold
from vibkit.classroom.draws import MYSTERY_RECORDINGS, MysteryMachine, ProblemSet
from vibkit.classroom.handout import (
    HOMEWORK,
    MACHINE,
    load_recording,
    opened,
    problems_page,
    save_sheet,
)
from vibkit.classroom.problem import Answer, Expected
from vibkit.classroom.scoring import Answers, Marks, chosen, read_number, score, tidy
from vibkit.classroom.sheet import SheetReader, sheet_bytes
from vibkit.dataset import Dataset
from vibkit.datasets.gearbox import GEARBOX_FAULTS, Gearbox
from vibkit.kinematics import Bearing, GearPair
from vibkit.recording import Recording

Given = Sequence[Answer] | Mapping[int, Answer]


@dataclass(frozen=True, repr=False)
class Homework:
    """A set of problems. In a notebook it shows as its page.

    Answers are given in a list, or in a dictionary by problem number, counted from 1. Each is a
    number in the problem's unit, text such as "750 cpm", or a choice.

    >>> vk.classroom.practice_homework("01").files["fan"].units
    ('g',)
    """

    files: dict[str, Recording | pd.DataFrame]  #: The recordings and tables, by name.
    folder: Path | None  #: Where an assignment is; None for a practice set.
    _page: str
    _asked: dict[str, Expected]  # of an assignment, only the titles, units and choices
    _practice: ProblemSet | None = None

    def __repr__(self) -> str:
        return f"<Homework: {len(self._asked)} problems, with the files {list(self.files)}>"

    def _repr_html_(self) -> str:
        return _main(self._page)

    def mark(self, answers: Given) -> Marks:
        """Mark a practice set, and show its worked solutions, folded.

        An answer that cannot be read raises ValueError, and nothing is revealed.
        """
        if self._practice is None:
            raise ValueError("Your lecturer marks an assignment. Use .save(answers) and .check().")
        marks = score(self._practice.answers, self._by_name(answers))
        display(HTML(fold("Worked solutions", _main(_practice_page(self._practice, solved=True)))))
        return marks

    def save(self, answers: Given) -> Path:
        """Put answers in an assignment's answers.csv, and return its path.

        Its other answers stay. The sheet as it was is kept in earlier-answers/, and it prints
        where.
        """
        given = self._saved() | self._by_name(answers)
        return save_sheet(self._sheet().parent, given, self._asked)

    def check(self) -> None:
        """Print how each answer in answers.csv will be read. It cannot tell what is right."""
        saved = self._saved()
        for number, (name, asked) in enumerate(self._asked.items(), 1):
            try:
                reading = _as_read(saved[name], asked)
            except ValueError as why:
                reading = f"FIX THIS: {saved[name]!r} {why}"
            print(f"{number}. {asked.title}: {reading}")

    def _sheet(self) -> Path:
        if self.folder is None:
            raise ValueError("A practice set has no sheet to hand in. Use .mark(answers).")
        return self.folder / "answers.csv"

    def _saved(self) -> dict[str, str]:
        """Read the sheet as `vibkit mark` will."""
        path, blank = self._sheet(), dict.fromkeys(self._asked, "")
        content = path.read_bytes() if path.exists() else sheet_bytes(blank, self._asked)
        try:
            columns = SheetReader(len(blank), has_numbers=True).read(content)
            filled = [each.answers for each in columns if any(each.answers.values())] or [blank]
            doubts = [doubt for each in columns for doubt in each.doubts]
            doubts += ["two columns or tabs disagree" for each in filled if each != filled[0]]
            doubts += [f"{name} is not your problem" for name in filled[0] if name not in blank]
        except ValueError as why:
            doubts = [str(why)]
        if doubts:
            raise ValueError(f"{path} cannot be marked: {doubts[0]}. Fix it, or rename it.")
        return blank | filled[0]

    def _by_name(self, answers: Given) -> dict[str, str]:
        names, given = dict(enumerate(self._asked, 1)), {}
        if not isinstance(answers, Mapping):
            if isinstance(answers, str) or not hasattr(answers, "__len__"):
                raise ValueError("Give a list of answers, or a dictionary such as {1: 12.5}.")
            answers = dict(enumerate(answers, 1))
        for number, answer in answers.items():
            if number not in names:
                raise ValueError(f"There is no problem {number!r}. They are 1 to {len(names)}.")
            given[names[number]] = "" if answer is None or answer is ... else tidy(answer)
            try:
                _as_read(given[names[number]], self._asked[names[number]])
            except ValueError as why:
                raise ValueError(f"The answer to problem {number}, {answer!r}, {why}.") from None
        return given


def _as_read(given: str, asked: Expected) -> str:
    """Return an answer as the marker understands it, or raise ValueError with the reason."""
    if not given:
        return "no answer yet"
    if asked.choices:
        if choice := chosen(given, asked):
            return choice
        raise ValueError(f"is none of the choices {list(asked.choices)}")
    values = read_number(given, asked.unit)
    if not values:
        raise ValueError(f"is no value in {asked.unit or 'figures'}")
    if values[1:] and "," in given:
        raise ValueError(f"may mean {values[0]:g} or {values[1]:g}. Write one of those")
    return f"{values[0]:g} {asked.unit}".strip()


def _main(html: str) -> str:
    """Return a page without its style, which would spread to the whole notebook."""
    return "".join(re.findall(r"<main.*</main>", html, re.S))


def _practice_page(draw: ProblemSet, solved: bool = False) -> str:
    return problems_page(draw, f"practice, seed {draw.identity}", solved=solved)


def _practice_identity(seed: int) -> str:
    """Return what a practice set is drawn from, in place of a student."""
    if not isinstance(seed, Integral):
        raise ValueError(f"seed must be a whole number, not {seed!r}.")
    return str(seed)


def practice_homework(
    lesson: str, seed: int = 0, course: str | os.PathLike[str] | None = None
) -> Homework:
    """Return a lesson's problems, to be marked at once. Each seed gives other numbers.

    `course` is the folder of an adapted course.

    >>> vk.classroom.practice_homework("01", seed=3).mark({1: "2 kHz"}).right
    <IPython.core.display.HTML object>
    0
    """
    homework = lessons.load(str(lesson).zfill(2), "homework", Path(course) if course else None)
    draw = ProblemSet(b"practice", _practice_identity(seed), homework)
    return Homework(draw.files, None, _practice_page(draw), draw.answers.expected, draw)


def open_homework(folder: str | os.PathLike[str]) -> Homework:
    """Open the homework that `vibkit assign` made for you: its folder, or a zip file of it.

    >>> vk.classroom.open_homework("week1")
    Traceback (most recent call last):
    ValueError: week1 does not exist. Name the folder or zip file that your lecturer gave you.
    """
    with opened(Path(folder), HOMEWORK) as (folder, facts):
        asked = {name: Expected(answer="", **each) for name, each in facts["problems"].items()}
        files = {
            path.stem: load_recording(path) if path.suffix == ".npz" else pd.read_csv(path)
            for path in (folder / "data" / name for name in facts["files"])
        }
        return Homework(files, folder, (folder / "problems.html").read_text("utf-8"), asked)


@dataclass(frozen=True, repr=False)
class Mystery:
    """A simulated gearbox to diagnose (lesson 10).

    >>> vk.classroom.practice_machine(seed=0).choices
    ['normal', 'chipped tooth', 'gear crack', 'outer race', 'unknown']
    """

    rig: Gearbox  #: Its nominal speed, geometry and resonances.
    training: Dataset  #: Labelled recordings.
    recordings: list[Recording]  #: The recordings to diagnose.
    folder: Path | None = None  #: Where an assignment is; None for a practice machine.
    _answers: Answers | None = None

    def __repr__(self) -> str:
        return (
            f"<Mystery: {len(self.training)} simulated recordings to learn from and "
            f"{len(self.recordings)} to diagnose as one of {self.choices}>"
        )

    @property
    def choices(self) -> list[str]:
        """The possible answers."""
        faults = sorted(set(self.training.labels.tolist()) - {"normal"})
        return ["normal", *faults, "unknown"]

    def mark(self, answers: Sequence[str] | Mapping[str, str]) -> Marks:
        """Mark a practice machine: one answer per recording, in order or by name.

        A misspelt answer raises ValueError, and nothing is revealed.
        """
        if self._answers is None:
            raise ValueError(
                "Your lecturer marks an assignment. Use .save(answers), and hand that in."
            )
        return score(self._answers, self._by_name(answers))

    def save(self, answers: Sequence[str] | Mapping[str, str]) -> Path:
        """Write an assignment's answer sheet, and return its path.

        It is always answers.csv. Any answers that it replaces are kept in earlier-answers/, and
        it prints where.
        """
        if self.folder is None:
            raise ValueError("A practice machine has no sheet to hand in. Use .mark(answers).")
        return save_sheet(self.folder, self._by_name(answers), {})

    def _by_name(self, answers: Sequence[str] | Mapping[str, str]) -> dict[str, str]:
        names = [recording.name for recording in self.recordings]
        if hasattr(answers, "keys"):
            given = dict(answers)
            if strange := set(given) - set(names):
                raise ValueError(f"There is no recording called {min(map(str, strange))!r}.")
        elif isinstance(answers, str) or len(answers) != len(names):
            raise ValueError(f"Give one answer for each of the {len(names)} recordings.")
        else:
            given = dict(zip(names, answers, strict=True))
        for name, answer in given.items():
            # Every fault's name passes, so that a refusal says nothing of the new one.
            if tidy(answer) not in {*self.choices, *GEARBOX_FAULTS} and str(answer) != "":
                raise ValueError(
                    f"The answer for {name}, {str(answer)!r}, cannot be marked. "
                    f"Choose from {self.choices}."
                )
        return {name: tidy(given.get(name, "")) for name in names}


def practice_machine(seed: int = 0) -> Mystery:
    """Return a machine that marks itself. Each seed gives another (lesson 10).

    >>> len(vk.classroom.practice_machine(seed=1).recordings)
    24
    """
    machine = MysteryMachine(b"practice", _practice_identity(seed))
    labels, recordings = zip(*machine.training(), strict=True)
    return Mystery(
        machine.rig, Dataset(recordings, labels), machine.mystery(), None, machine.answers
    )


def open_assignment(folder: str | os.PathLike[str]) -> Mystery:
    """Open the folder that `vibkit assign` made for you, or a zip file of it (lesson 10).

    A zip file is unpacked beside itself, the first time.

    >>> vk.classroom.open_assignment("machine.zip").rig.shaft_hz
    25.0
    """
    with opened(Path(folder), MACHINE) as (folder, facts):
        facts |= {"gears": GearPair(**facts["gears"]), "bearing": Bearing(**facts["bearing"])}
        rig = Gearbox(**{name: facts[name] for name in Gearbox.__dataclass_fields__})
        mystery = sorted(folder.glob("mystery/[!.]*-[0-9][0-9].npz"))
        if len(mystery) != MYSTERY_RECORDINGS:
            raise ValueError(f"mystery/ has {len(mystery)} recordings, not {MYSTERY_RECORDINGS}")
        labelled = sorted(folder.glob("training/[!.]*/[!.]*.npz"))
        labels = [path.parent.name for path in labelled]
        training = Dataset(list(map(load_recording, labelled)), labels)
        return Mystery(rig, training, list(map(load_recording, mystery)), folder)
