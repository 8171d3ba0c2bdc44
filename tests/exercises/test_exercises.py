"""The checking mechanism, and every exercise against its own list of mistakes."""

import collections
import importlib
import pkgutil
import sys

import numpy as np
import pandas as pd
import pytest

import vibkit.lessons
from vibkit.exercises import Exercise, Prediction, Question, compare, questions
from vibkit.exercises.comparing import is_same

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
        (lambda x: sys.exit(), "wrong", "SystemExit"),
        (lambda x: [1, [2, 3], 4], "wrong", "the answer is"),
        (lambda x: (1 / 0 for _ in x), "wrong", "ZeroDivisionError"),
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


COUNTS = np.array([2, 0, 1, 0])


@pytest.mark.parametrize(
    ("wanted", "right", "wrong"),
    [
        (0.5**0.5, [0.7071, np.array([0.7071]), [0.7071], pd.Series([0.7071])], [0.71, "0.7071"]),
        (1.959964, [1.96], [2, None, np.nan, [1.96, 1.96]]),
        (12_345, [12_345.0, np.array([12_345])], [12_346, 12_345.2, "12345"]),
        (
            COUNTS,
            [[2, 0, 1, 0], collections.Counter([2, 0, 0]), pd.Series([2, 0, 0]).value_counts()],
            [np.bincount([2, 0, 0]), {0: 2, 1: 1}, {0: 2, 2: 1, 4: 1}, 2, COUNTS[:, None]],
        ),
        ((0.0, 0.25), [[1e-17, 0.25], {"low": 0, "high": 0.25}], [(0.25, 0), {0, 0.25}, 0.25]),
        ({"a": 2, "b": 0}, [{"a": 2}, pd.Series({"b": 0, "a": 2})], [{"a": 2, "c": 1}, {}, 2]),
        ({1, 2}, [[2, 1], np.array([1, 2])], [[1, 2, 2], [1], 1]),
        (np.array([True, False]), [[1, 0]], [[0, 1], True]),
        (np.array([1.0, np.inf]), [[1, np.inf]], [[2, np.inf]]),
        ("ball", [np.array(["ball"]), np.str_("ball")], ["bal", 0]),
    ],
)
def test_results_are_compared_by_value_however_they_are_written(wanted, right, wrong):
    assert [got for got in right if not is_same(got, wanted, 5e-4, 0)] == []
    assert [got for got in wrong if is_same(got, wanted, 5e-4, 0)] == []


def test_edge_cases_are_always_tried_and_order_can_be_free():
    options = {"edge_cases": [(np.zeros(2),)], "compare_as": np.sort}
    exercise = Exercise(double, lambda rng: (rng.random(3),), [], {}, "", **options)
    assert exercise.check(lambda x: 2 * x[::-1]).status == "right"
    assert exercise.check(lambda x: 2 * x * x / x).status == "wrong"


def test_an_error_names_the_learners_line_and_nothing_else_is_printed(doubling, capsys):
    def attempt(x):
        print(x)
        return np.stack([x, x[1:]])

    assert "return np.stack([x, x[1:]])" in doubling.check(attempt).message
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("by_hand", "library", "verdict"),
    [
        (0.1 + 0.2, [0.3], "agree"),
        ([1, 2], pd.Series([1.0, 2.0]), "agree"),
        ([1, 2], [1, 2.001], "DIFFER"),
        ([1, np.nan], [1, 2], "DIFFER"),
        ([1, 1], 1, "DIFFER"),
        (["a", "b"], ["a", "b"], "agree"),
        ([True, True], [True, False], "DIFFER"),
    ],
)
def test_compare_says_whether_two_results_agree(by_hand, library, verdict, capsys):
    compare(by_hand, library)
    assert f"library {verdict}:" in capsys.readouterr().out


def test_questions_fold_their_feedback_and_predictions_give_nothing_away(monkeypatch):
    shown = []
    monkeypatch.setattr(questions, "display", lambda *parts: shown.append(parts))
    Question("Which?", {"<a>": "Too low.", "b": "Just so."}, "b").ask("a figure")
    Prediction("Which way?", ["up", "down"]).ask()
    (_, evidence, choices), (_, guesses) = shown
    first, second, _ = (each.split("</summary>") for each in choices.data.split("</details>"))
    assert evidence == "a figure" and first[0].endswith("A. &lt;a&gt;")
    assert "Not yet. Too low." in first[1] and "Correct. Just so." in second[1]
    assert guesses.data.count("That is your prediction.") == 2
    with pytest.raises(ValueError, match="not one of the choices"):
        Question("Which?", {"a": ""}, "b")
