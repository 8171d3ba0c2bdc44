"""A class's homework as it is handed out, and the test of a lesson's own solvers."""

import html
import os
import re
import tempfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from vibkit import lessons
from vibkit.classroom import open_homework
from vibkit.classroom.draws import ProblemSet
from vibkit.classroom.handout import write_handout
from vibkit.classroom.scoring import score

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
NAMES = sorted(path.parent.name for path in NOTEBOOKS.glob("lessons/*/homework.py"))
STUDENTS = int(os.environ.get("HOMEWORK_SEEDS", 60))


@dataclass
class Given:
    """What a student has for one problem."""

    text: str  # as it reads on the page, without its subscripts and superscripts
    table: list[list[str]]  # the printed table's rows, headings first
    files: dict  # recordings and DataFrames, by name
    choices: list[str]
    instruction: str
    sizes: list[int]  # of the files, in bytes

    @property
    def numbers(self):
        """The numbers in the text, in order."""
        found = re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?", self.text.replace("−", "-"))
        return list(map(float, found))


def inside(tag, page, attributes="[^>]*"):
    return re.findall(rf"<{tag}\b{attributes}>(.*?)</{tag}>", page, re.S)


def as_text(page):
    return " ".join(html.unescape(re.sub(r"<(su[bp])>.*?</\1>|<[^>]*>", "", page)).split())


def read_folder(folder):
    """Return each problem's `Given`, from nothing but a student's folder."""
    files, given = open_homework(folder).files, []
    for section in inside("section", (folder / "problems.html").read_text("utf-8"))[:-1]:
        [instruction] = map(as_text, inside("p", section, ' class="instruction"'))
        choices = re.findall(r"^Write one of: (.*)\.$", instruction)
        names = inside("code", "".join(re.findall(r"<p>Files: .*", section)))
        given.append(
            Given(
                as_text(inside("div", section)[0]),
                [list(map(as_text, inside("t[hd]", row))) for row in inside("tr", section)],
                {name: files[name] for name in names},
                choices[0].split("; ") if choices else [],
                instruction,
                [next(folder.glob(f"data/{name}.*")).stat().st_size for name in names],
            )
        )
    return given


@lru_cache(maxsize=1)
def a_class(name):
    """Return each student's answers in the key, with what they were given."""
    homework, students = lessons.load(name, "homework"), []
    for number in range(STUDENTS):
        draw = ProblemSet(b"fairness", str(number), homework)
        with tempfile.TemporaryDirectory() as scratch:
            write_handout(draw, "A student", Path(scratch))
            students.append((draw.answers, read_folder(Path(scratch))))
    return students


def assert_solved(name, solvers):
    """Each solver, in the order of PROBLEMS, takes a `Given` and must earn its mark every time."""
    wrong = []
    for number, (answers, givens) in enumerate(a_class(name)):
        solved = [str(solve(given)) for solve, given in zip(solvers, givens, strict=True)]
        rows = score(answers, dict(zip(answers.expected, solved, strict=True))).rows
        wrong += [
            f"student {number}, {solve.__name__}: {row.given}, not {row.expected}"
            for solve, row in zip(solvers, rows, strict=True)
            if not row.is_right
        ]
    assert not wrong, "\n".join(wrong)
