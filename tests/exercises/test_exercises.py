"""The checking mechanism, and every exercise against its own list of mistakes."""

import importlib
import pkgutil

import numpy as np
import pytest

import vibkit.lessons
from vibkit.exercises import Exercise

EXERCISES = {
    f"{module.name.split('.')[2]}.{name}": value
    for module in pkgutil.walk_packages(vibkit.lessons.__path__, "vibkit.lessons.")
    if module.name.endswith(".exercises")
    for name, value in vars(importlib.import_module(module.name)).items()
    if isinstance(value, Exercise)
}
every_exercise = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)


@every_exercise
@pytest.mark.parametrize("seed", range(3))
def test_each_listed_mistake_gets_its_own_advice(exercise, seed):
    assert len(exercise.hints) >= 2
    assert len(exercise.mistakes) >= 2
    for advice, mistake in exercise.mistakes.items():
        feedback = exercise.check(mistake, seed)
        assert (feedback.status, feedback.message) == ("wrong", advice)


@every_exercise
def test_a_memorised_answer_fails(exercise):
    memorised = exercise.answer(*exercise.inputs(np.random.default_rng(0)))
    assert exercise.check(lambda *arguments: memorised, seed=0).status == "wrong"


def double(x):
    return 2 * x


@pytest.fixture
def doubling():
    return Exercise(double, lambda rng: (rng.random(3),), ["first", "second"], {}, "Well done.")


def test_a_function_may_change_its_input(doubling):
    def in_place(x):
        x *= 2
        return x

    assert doubling.check(in_place).status == "right"


@pytest.mark.parametrize(
    ("attempt", "status", "words"),
    [
        (lambda x: None, "unanswered", "return its result"),
        (lambda x: ..., "unanswered", "return its result"),
        (lambda x: 1 / 0, "wrong", "ZeroDivisionError"),
        (lambda x: x[:2], "wrong", "shape (2,)"),
        (lambda x: x * np.nan, "wrong", "nan"),
        (lambda x: "<b>", "wrong", "&lt;b&gt;"),
        (4.0, "wrong", "the function itself"),
    ],
)
def test_odd_attempts_get_advice_and_never_raise(doubling, attempt, status, words):
    feedback = doubling.check(attempt)
    assert feedback.status == status
    assert words in feedback._repr_html_()


def test_hints_come_one_at_a_time_and_the_solution_only_on_request(doubling):
    in_sight, *folded = doubling.check(lambda x: None)._repr_html_().split("<details")
    assert "2 * x" not in in_sight
    assert ["first" in folded[0], "second" in folded[1], "2 * x" in folded[2]] == [True] * 3
    assert "second" not in doubling.hint().data
    assert "second" in doubling.hint().data
    assert "return 2 * x" in doubling.solution().data
