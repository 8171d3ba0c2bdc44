"""One student's assignment, drawn from a secret. Without it, no source gives anything away."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from vibkit.classroom.problem import Problem
from vibkit.classroom.scoring import Answers
from vibkit.datasets.gearbox import GEARBOX_FAULTS, Gearbox, simulate_gearbox
from vibkit.kinematics import Bearing, GearPair
from vibkit.recording import Recording

CODE_LETTERS = "bcdfghjklmnpqrstvwxz"  # no digits or vowels: a spreadsheet leaves the code alone
MOST_DRAWS = 20  # of a problem, to find one in which no mistake earns the mark
KNOWN_FAULTS = 3
TRAINING_RECORDINGS = 20  # of each condition: enough to calibrate a gate to 5%
MYSTERY_RECORDINGS = 24
AT_LEAST = 3  # mystery recordings of each condition


@dataclass(frozen=True)
class Draw:
    """The random numbers of a mystery machine or a homework, fixed by a secret and an identity."""

    secret: bytes
    identity: str

    def _random(self, purpose: str) -> np.random.Generator:
        """Every draw has its own stream, so the noise in one file says nothing of another."""
        digest = hmac.digest(self.secret, f"{purpose}/{self.identity}".encode(), "sha256")
        return np.random.default_rng(int.from_bytes(digest))

    def _names(self, count: int) -> tuple[str, list[str]]:
        """Return the student's code, and the names of their sheet's rows, which carry it."""
        code = "".join(self._random("code").choice(list(CODE_LETTERS), 7))
        return code, [f"{code}-{number:02}" for number in range(1, count + 1)]


def title_of(homework: ModuleType) -> str:
    """Return the first line of a homework.py's docstring, or else its lesson's name."""
    return (homework.__doc__ or lesson_name(homework)).strip().partition("\n")[0].rstrip(".")


def lesson_name(homework: ModuleType) -> str:
    """Return the name of the lesson's folder."""
    return Path(str(homework.__file__)).parent.name


@dataclass(frozen=True)
class ProblemSet(Draw):
    """One student's problems from a lesson's homework.py."""

    homework: ModuleType

    @cached_property
    def problems(self) -> list[Problem]:
        """A draw of each of the homework's PROBLEMS."""
        problems = [self._draw(write) for write in getattr(self.homework, "PROBLEMS", [])]
        files = [name.casefold() for problem in problems for name in problem.files]
        if not 0 < len(problems) < 100:
            raise ValueError(f"{self.homework.__file__} must list 1 to 99 functions in PROBLEMS.")
        if len(set(files)) < len(files):
            raise ValueError(f"Two files have the same name in {self.homework.__file__}.")
        return problems

    @property
    def files(self) -> dict[str, Any]:
        """The recordings and tables of all the problems, by name."""
        return {name: file for problem in self.problems for name, file in problem.files.items()}

    @cached_property
    def answers(self) -> Answers:
        """What the key stores."""
        code, names = self._names(len(self.problems))
        expected = [problem._expected() for problem in self.problems]
        return Answers(code, problems=dict(zip(names, expected, strict=True)))

    def _draw(self, write: Callable[[np.random.Generator], Problem]) -> Problem:
        """The stream goes by the function's name, so adding a problem changes no other."""
        rng = self._random(f"{lesson_name(self.homework)} {write.__name__}")
        for _ in range(MOST_DRAWS):
            if not isinstance(problem := write(rng), Problem):
                raise ValueError(f"{write.__name__} must return a vk.classroom.Problem.")
            if not problem.rewards_a_mistake:
                return problem
        raise ValueError(f"{problem.title}: a mistake is within the tolerance in every draw.")


class MysteryMachine(Draw):
    """A simulated gearbox with its faults and recordings."""

    @cached_property
    def rig(self) -> Gearbox:
        """The machine's own speed, geometry and resonances."""
        rng = self._random("rig")
        gears = GearPair(int(rng.choice([17, 19, 21, 23, 25])), int(rng.choice([31, 37, 41, 43])))
        pitch = round(rng.uniform(34, 46), 1)
        bearing = Bearing(
            int(rng.integers(7, 12)), round(pitch * rng.uniform(0.17, 0.24), 1), pitch
        )
        foot_hz, tooth_hz, bearing_hz = rng.uniform([260, 700, 1250], [400, 1000, 1700])
        return Gearbox(round(rng.uniform(20, 32), 1), gears, bearing, foot_hz, tooth_hz, bearing_hz)

    @cached_property
    def answers(self) -> Answers:
        """The machine's code, the conditions to train on, and what each mystery recording is."""
        code, names = self._names(MYSTERY_RECORDINGS)
        faults = self._random("faults").permutation(GEARBOX_FAULTS).tolist()
        known = ["normal", *sorted(faults[:KNOWN_FAULTS])]
        possible = [*known, self._random("new fault").choice(sorted(faults[KNOWN_FAULTS:])).item()]
        rng = self._random("answers")
        truth = AT_LEAST * possible
        truth += rng.choice(possible, MYSTERY_RECORDINGS - len(truth)).tolist()
        return Answers(code, known, dict(zip(names, rng.permutation(truth).tolist(), strict=True)))

    def training(self) -> list[tuple[str, Recording]]:
        """Return the labelled recordings."""
        return [
            (label, self._record(label, f"{label}-{number:02}"))
            for label in self.answers.known
            for number in range(1, TRAINING_RECORDINGS + 1)
        ]

    def mystery(self) -> list[Recording]:
        """Return the recordings to diagnose."""
        return [self._record(truth, name) for name, truth in self.answers.truth.items()]

    def _record(self, condition: str, name: str) -> Recording:
        recording = simulate_gearbox(condition, rig=self.rig, seed=self._random(f"record {name}"))
        return recording.replace(name=name, turns=None)  # this machine has no tachometer
