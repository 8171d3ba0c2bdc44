"""Lesson 08: its exercises, its splits, and the values in its figures and explorer."""

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

import vibkit as vk
from vibkit.evaluation import splits
from vibkit.lessons.honest_evaluation import exercises
from vibkit.lessons.honest_evaluation.explorers import split_explorer
from vibkit.lessons.honest_evaluation.figures import intervals, recording_map


def by_sets(starts, length, is_test, extra=0):
    seen = {n for start in starts[~is_test] for n in range(start, start + length + extra)}
    ends = [{start, start + length + extra - 1} for start in starts[is_test]]
    return sum(not seen.isdisjoint(pair) for pair in ends) / len(ends)


def by_pairs(faults, diameters, is_test):
    tested = set(zip(faults[is_test], diameters[is_test], strict=True))
    return [pair not in tested for pair in zip(faults, diameters, strict=True)]


def by_grouping(is_right, groups, passes=np.greater):
    shares = pd.Series(is_right).groupby(groups).mean()
    return vk.accuracy_interval(passes(shares, 0.5).sum(), len(shares))


@pytest.mark.parametrize(
    ("exercise", "attempt", "words"),
    [
        (exercises.leak, by_sets, "Correct"),
        (exercises.leak, lambda *given: by_sets(*given, extra=1), "share no sample"),
        (exercises.bearings, by_pairs, "Correct"),
        (exercises.bearings, lambda f, d, test: [x not in d[test] for x in d], "wasteful"),
        (exercises.trials, by_grouping, "Correct"),
        (exercises.trials, lambda r, g: by_grouping(r, g, np.greater_equal), "exactly half"),
        (exercises.trials, lambda r, g: vk.accuracy_interval(sum(r), len(g)), "too narrow"),
    ],
)
def test_answers_get_the_right_feedback(exercise, attempt, words):
    assert all(words in repr(exercise.check(attempt, seed)) for seed in range(3))


@pytest.fixture(scope="module")
def answers():
    """Each recording is one constant level, and the next level always has the other label."""
    levels, labels, days = [0, 10, 30, 20], ["a", "b", "b", "a"], [1, 1, 2, 2]
    recordings = [
        vk.Recording(np.full(100, level), 100, name=f"{label}, day {day}")
        for level, label, day in zip(levels, labels, days, strict=True)
    ]
    data = vk.Dataset(recordings, labels, pd.DataFrame({"day": days, "load": 0}))
    named = {"shuffled": None, "load": "load", "day": "day"}
    return splits.window_answers(data, lambda r: r.windows(5)[:, 0], KNeighborsClassifier(1), named)


def test_only_a_shuffled_split_lets_a_model_recognise_recordings(answers):
    assert answers.groupby("split")["answer"].sum().to_dict() == {"shuffled": "abba", "day": "aabb"}
    assert answers["share"].tolist() == [1, 1, 1, 1, 1, 0, 1, 0]


def test_scores_count_recordings(answers):
    day = splits.scores(answers).loc["day"]
    assert day.tolist() == pytest.approx([0.5, 2, 4, 0.5, 0.15, 0.85, 0.5], abs=1e-3)
    assert splits.scores(answers.iloc[:3]).loc["shuffled", "chance"] == pytest.approx(2 / 3)


def test_a_misspelt_column_is_refused():
    data = vk.datasets.make_switchgear(2)
    with pytest.raises(ValueError, match="no column"):
        splits.diagnoser_answers(data, {"day": "dya"})


def test_the_diagnoser_never_trains_on_what_it_is_asked_about():
    cases = ["normal", "chipped tooth", "outer race"] * 2
    recordings = [vk.datasets.simulate_gearbox(c, seconds=6, seed=n) for n, c in enumerate(cases)]
    # The names are swapped on day 2, so only a model that had seen the test could match them.
    labels = ["a", "b", "b", "a"]
    faulty = vk.Dataset(
        [recordings[n] for n in (1, 2, 4, 5)], labels, pd.DataFrame({"day": [1, 1, 2, 2]})
    )
    found = splits.diagnoser_answers(faulty, {"shuffled": None, "day": "day"}, recordings[::3])
    assert found["split"].tolist() == ["day"] * 4
    assert found["nearest"].tolist() == ["b", "a", "a", "b"]


def test_intervals_show_the_score_its_ends_and_chance(answers):
    dots, chance, windows = intervals(splits.scores(answers), "").data
    assert list(dots.x) == list(windows.x) == [1, 0.5]
    assert dots.x - dots.error_x.arrayminus == pytest.approx([0.510, 0.150], abs=1e-3)
    assert dots.x + dots.error_x.array == pytest.approx([1, 0.850], abs=1e-3)
    assert set(chance.x) == {0.5}


def test_the_map_writes_each_wrong_answer_on_its_own_tile(answers):
    tiles = recording_map(answers[answers["split"] == "day"], "").data[0]
    assert (tiles.y, tiles.x) == (("a", "b"), ("day 1", "day 2"))
    assert tiles.z.tolist() == [[1, 0], [0, 1]]
    assert np.array(tiles.text).tolist() == [["", "b"], ["a", ""]]


def test_the_explorer_reads_out_the_chosen_split_and_features(answers):
    explorer = split_explorer({"levels": answers, "guesses": answers.assign(answer="c", share=0.0)})
    assert "4 of 4" in explorer.parts[0]
    explorer.controls["split"].value = "day"
    assert "2 of 4 recordings are named rightly (15% to 85%)" in explorer.parts[0]
    explorer.controls["features"].value = "guesses"
    assert "0 of 4" in explorer.parts[0]
    assert list(explorer.parts[1].data[0].x) == [0.5, 0]
