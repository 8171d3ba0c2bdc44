"""Lesson 06: its exercises, its verdicts, and the values in its figures and explorer."""

import itertools

import numpy as np
import pandas as pd
import pytest

from vibkit.lessons.papers_revisited import exercises
from vibkit.lessons.papers_revisited import figures as claims
from vibkit.lessons.papers_revisited.claims import CLAIMS, Ledger, by_checks, by_lead
from vibkit.lessons.papers_revisited.explorers import contest_explorer
from vibkit.papers.gearbox import Kernel


def by_listing(percent, n):
    scores = [round(100 * right / n, 2) for right in range(n + 1)]
    return min(scores, key=lambda score: abs(score - percent))


def by_counting(accuracy, half_width):
    variance = accuracy * (1 - accuracy)
    return next(n for n in itertools.count(1) if 2 * (variance / n) ** 0.5 <= half_width)


def by_trying_each_count(n, accuracy, f_measure):
    def miss(strays):
        precision = accuracy * n / (accuracy * n + strays)
        return abs(2 / (1 / precision + 1 / accuracy) - f_measure)

    return min(range(50), key=miss)


@pytest.mark.parametrize(
    ("exercise", "attempt", "words"),
    [
        (exercises.possible, by_listing, "Correct"),
        (exercises.possible, lambda p, n: p * n // 100 / n * 100, "round the count down"),
        (exercises.sample_size, by_counting, "Correct"),
        (exercises.sample_size, lambda a, h: int(a * (1 - a) * (2 / h) ** 2), "One short"),
        (exercises.hidden, by_trying_each_count, "Correct"),
        (exercises.hidden, lambda n, a, f: n - round(a * n), "own records that were missed"),
    ],
)
def test_answers_get_the_right_feedback(exercise, attempt, words):
    assert all(words in repr(exercise.check(attempt, seed)) for seed in range(5))


def test_verdicts():
    checks = [(True, True), (True, False), (False, False)]
    assert [by_checks(*each) for each in checks] == ["agrees", "partly agrees", "differs"]
    verdicts = [by_lead(lead, doubt=2) for lead in (3, 2, -1, -3)]
    assert verdicts == ["agrees", "too close to call", "too close to call", "differs"]


def test_the_ledger_holds_the_latest_finding_and_shows_what_is_untested():
    ledger = Ledger()
    ledger.enter("kpca", "first try", "agrees")
    card = ledger.enter("kpca", "1 < 2", "differs")
    assert "1 &lt; 2" in card._repr_html_()
    table = ledger.table()
    assert len(table) == len(CLAIMS) == 17
    tested = table[table.verdict != "not tested"]
    assert tested[["paper", "ours", "verdict"]].values.tolist() == [["Gearbox", "1 < 2", "differs"]]
    with pytest.raises(ValueError, match="no claim 'kcpa'"):
        ledger.enter("kcpa", "", "")


def test_each_end_of_an_interval_is_1_96_of_its_own_standard_errors_away():
    trace = claims.scores_out_of({"four errors": 86}, 90, "published", "").data[0]
    low, high = trace.x[0] - trace.error_x.arrayminus[0], trace.x[0] + trace.error_x.array[0]
    ends = np.array([low, high])
    np.testing.assert_allclose(
        (ends - 86 / 90) / np.sqrt(ends * (1 - ends) / 90), [-1.96, 1.96], 1e-4
    )


def test_a_search_map_sorts_by_value_and_not_by_spelling():
    wide, narrow = Kernel("rbf", 16), Kernel("rbf", 2)
    rows = [(wide, 64.0, 0.9), (narrow, 64.0, 0.8), (wide, 8.0, 0.7), (narrow, 8.0, 0.6)]
    search = pd.DataFrame(rows, columns=["kernel", "C", "accuracy"])
    cells = claims.search_map(search, ["C"], "").data[0]
    assert (cells.x, cells.y) == (("8", "64"), ("rbf, radius 2", "rbf, radius 16"))
    np.testing.assert_allclose(cells.z, [[60, 80], [70, 90]])


def test_confusions_keep_one_order_of_classes():
    predictions = pd.DataFrame({"true": list("bbaa"), "one": list("aaaa"), "two": list("bbab")})
    one, two = claims.confusions(predictions).data
    np.testing.assert_allclose([one.z, two.z], [[[0, 1], [0, 1]], [[1, 0], [0.5, 0.5]]])


def test_the_contest_follows_the_noise_and_the_thresholds():
    explorer = contest_explorer(n_per_class=50, n_splits=1)

    def svm_accuracy():
        panel = explorer.parts[1]
        return panel.data[panel.layout.yaxis.ticktext.index("SVM ")].x[0]

    assert svm_accuracy() > 0.95
    explorer.controls["noise"].value = 0.03
    assert svm_accuracy() < 0.9
    explorer.controls["thresholds"].value = (0.65, 0.9)
    assert svm_accuracy() > 0.9
