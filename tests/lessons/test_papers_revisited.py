"""Lesson 06: its exercises, its rule and verdicts, and the claims that its prose relies on."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from vibkit.lessons.papers_revisited import exercises, explorers, figures, toys
from vibkit.lessons.papers_revisited.claims import CLAIMS, check_parameters
from vibkit.lessons.papers_revisited.duel import Duel
from vibkit.lessons.papers_revisited.ledger import Ledger
from vibkit.papers.gearbox import Kernel

OTHER_PARAMETERS = {"seed": 1, "noise": 0.06, "n_select": 5, "n_train": 1}  # the hardest allowed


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


def by_squares(first, second):
    lead = sum(first) - sum(second)
    if lead**2 > 4 * sum(a != b for a, b in zip(first, second, strict=True)):
        return "first" if lead > 0 else "second"
    return "neither"


def by_one_accuracy(first, second):
    lead = first.mean() - second.mean()
    is_clear = abs(lead) > 2 * first.std() / np.sqrt(len(first))
    return "neither" if not is_clear else "first" if lead > 0 else "second"


ANSWERS = {
    "possible": {
        "right": [by_listing, lambda p, n: np.floor(p * n / 100 + 0.5) / n * 100],
        "wrong": [lambda p, n: p, lambda p, n: p * n // 100 / n * 100],
    },
    "sample_size": {
        "right": [by_counting, lambda a, h: np.ceil((2 * np.sqrt(a - a * a) / h) ** 2)],
        "wrong": [lambda a, h: round(4 * a * (1 - a) / h**2), lambda a, h: np.ceil(1 / h**2)],
    },
    "winner": {
        "right": [by_squares, lambda a, b: ["neither", "first", "second"][Duel.of(a, b).outcome]],
        "wrong": [by_one_accuracy, lambda a, b: by_squares(a, b).replace("second", "neither")],
    },
    "hidden": {
        "right": [by_trying_each_count, lambda n, a, f: n * (2 * a / f - 1 - a)],
        "wrong": [lambda n, a, f: n * (1 - a), lambda n, a, f: round(2 * a * n / f - n)],
    },
}


def percents(sentence):
    return [float(number) for number in re.findall(r"([\d.]+)%", sentence)]


@pytest.mark.parametrize("records", [90, 240])
@pytest.mark.parametrize("disagreeing", [0.02, 0.1, 0.32, 0.5])
def test_the_paired_rule_finds_a_false_lead_one_time_in_twenty_at_most(records, disagreeing):
    """Exactly: summed over every count of wins and losses that two equal methods can give."""
    wins, losses = np.array([(w, m - w) for m in range(records + 1) for w in range(m + 1)]).T
    chance = stats.binom.pmf(wins + losses, records, disagreeing)
    chance *= stats.binom.pmf(wins, wins + losses, 0.5)
    is_fooled = [Duel(0, w, v, 0).outcome != 0 for w, v in zip(wins, losses, strict=True)]
    assert (0.035 if disagreeing >= 0.1 else 0) < chance[is_fooled].sum() < 0.05


def test_the_rule_is_fooled_less_than_the_shortcut(nb):
    assert nb.fooled["paired rule"] / 4000 == pytest.approx(1 / 20, abs=0.015)
    assert nb.fooled["shortcut"] / 4000 == pytest.approx(1 / 6, abs=0.025)
    assert (nb.wins, nb.losses, nb.duel.outcome) == (3, 1, 0)
    assert nb.reports.std() == pytest.approx(nb.standard_error, rel=0.01)


def test_laboratories_scatter_by_the_formula_and_most_intervals_hold():
    toy = toys.one_test()
    held = []
    for n in toys.SIZES:
        _, funnel, bars = toy.draw(n)
        assert np.std(funnel.data[-1].y) == pytest.approx(np.sqrt(0.09 / n), rel=0.3)
        held.append(len(bars.data[1].x) / toys.LABS)
    assert np.mean(held) == pytest.approx(0.95, abs=0.025)
    np.testing.assert_allclose(percents(toy.draw(5000)[0])[:2], 90, atol=1.5)


def test_the_toys_lead_could_be_luck_and_five_clean_wins_could_not():
    toy = toys.a_lead()
    first, second, by_luck = percents(toy.parts[0])
    assert first - second > 4
    assert by_luck == pytest.approx(100 * stats.binomtest(7, 10).pvalue, abs=0.05)
    assert [Duel(0, *each, 0).outcome for each in [(7, 3), (4, 0), (5, 0)]] == [0, 0, 1]
    assert [len(trace.x) for trace in figures.mystery_duel().data] == [8, 0, 10, 72]
    assert Duel(72, 8, 0, 10).working.endswith("5.7: clearly ahead.")


def test_the_best_of_many_only_climbs():
    draw = toys.best_of_many().draw
    best = [percents(draw(tried)[0])[0] for tried in (1, 5, 20, 285)]
    assert best == sorted(best) and best[-1] > 94


def test_a_card_hides_its_verdict_and_the_ledger_holds_the_latest():
    ledger = Ledger()
    right, wrong = np.full(9, True), np.full(9, False)
    contests = [(right, wrong), (right, right), (wrong, right)]
    verdicts = [ledger.duel("kpca", *each).question.answer for each in contests]
    assert verdicts == ["agrees", "too close to call", "differs"]
    verdicts = [ledger.numbers("components", each).verdict for each in [(54, 60), (54, 9), (9, 99)]]
    assert verdicts == ["agrees", "partly agrees", "differs"]
    card = ledger.findings["kpca"].card()
    assert "We cannot show" in card and "differs" not in card
    assert ledger.table().verdict.value_counts().to_dict() == {"not tested": 16, "differs": 2}


def test_no_verdict_is_given_without_evidence():
    with pytest.raises(ValueError, match="finite"):
        Ledger().numbers("coherence", np.nan)
    with pytest.raises(ValueError, match="same records"):
        Ledger().duel("kpca", [True], [np.nan])
    with pytest.raises(ValueError, match="no claim 'kcpa'"):
        Ledger().numbers("kcpa", 1)


@pytest.mark.parametrize(
    ("name", "accepted", "refused"),
    [
        ("seed", [0, 2**32 - 1], [-1, 0.5, 2**32]),
        ("noise", [0, 0.005, 0.06], [-0.01, 0.07, np.nan]),
        ("n_select", [5, 80, 1000], [4, 40.0, 1001]),
        ("n_train", [1, 70, 1000], [0, 35.5, 1001]),
    ],
)
def test_a_parameter_is_refused_by_name_only_past_its_stated_limits(name, accepted, refused):
    for value in accepted:
        check_parameters(**OTHER_PARAMETERS | {name: value})
    for value in refused:
        with pytest.raises(ValueError, match=f"Set {name} "):
            check_parameters(**OTHER_PARAMETERS | {name: value})


def test_every_claim_has_a_finding_and_every_contest_is_paired(nb):
    findings = nb.ledger.findings
    assert findings.keys() == CLAIMS.keys()
    assert not any(re.search(r"\bnan", each.card()) for each in findings.values())
    assert sum("on the same" in each.test for each in findings.values()) == 11
    assert findings["flange"].verdict == findings["four errors"].verdict == "inconsistent"
    np.testing.assert_allclose(nb.rebuilt["F-measure"], nb.rebuilt.iloc[:, -1], atol=0.002)
    assert nb.rebuilt["accuracy"][["loose flange", "all"]].tolist() == pytest.approx([95, 98.75])


def test_what_happened_on_the_switchgear(as_given):
    verdicts = as_given.ledger.table().verdict
    assert verdicts["lines"] == verdicts["thresholds"] == "agrees"
    assert verdicts["coherence"] == verdicts["rivals"] == verdicts["composites"] == "differs"
    assert verdicts["screen leak"] == verdicts["tuning leak"] == "too close to call"
    assert np.ptp(as_given.sweep.accuracy[:2]) < 0.03
    mean, spread = as_given.by_split.mean(), as_given.by_split.std()
    assert mean["cascade"] == pytest.approx(0.9475, abs=0.03)
    assert mean["cascade as published"] < 0.85 and spread["cascade as published"] > 0.05
    assert mean.iloc[2:].min() > 0.98
    assert as_given.single["unknown"].max() < 50
    assert as_given.separate["unknown"].iloc[0] < 50 < 80 < as_given.separate["unknown"].iloc[1]


def test_what_happened_on_the_gearbox(as_given):
    verdicts, first = as_given.ledger.table().verdict, as_given.first
    assert first.kernel[0] == Kernel("rbf", 16) and verdicts["kpca kernel"] != "agrees"
    assert first.accuracy[first.kernel == Kernel("rbf", 2)].max() < 0.2
    assert (verdicts["packets"], verdicts["kpca"]) == ("agrees", "differs")
    assert as_given.unscaled.shape[1] < as_given.reduced.shape[1] / 2


def test_each_end_of_an_interval_is_1_96_of_its_own_standard_errors_away():
    trace = figures.published_counts({"four errors": 86}, 90).data[0]
    low, high = trace.x[0] - trace.error_x.arrayminus[0], trace.x[0] + trace.error_x.array[0]
    ends = np.array([low, high])
    np.testing.assert_allclose(
        (ends - 86 / 90) / np.sqrt(ends * (1 - ends) / 90), [-1.96, 1.96], 1e-4
    )


def test_a_search_map_sorts_by_value_and_not_by_spelling():
    wide, narrow = Kernel("rbf", 16), Kernel("rbf", 2)
    rows = [(wide, 64.0, 0.9), (narrow, 64.0, 0.8), (wide, 8.0, 0.7), (narrow, 8.0, 0.6)]
    search = pd.DataFrame(rows, columns=["kernel", "C", "accuracy"])
    cells = figures.search_map(search, ["C"], "").data[0]
    assert (cells.x, cells.y) == (("8", "64"), ("rbf, width 2", "rbf, width 16"))
    np.testing.assert_allclose(cells.z, [[60, 80], [70, 90]])


def test_confusions_keep_one_order_of_classes():
    predictions = pd.DataFrame({"true": list("bbaa"), "one": list("aaaa"), "two": list("bbab")})
    one, two = figures.confusions(predictions).data
    np.testing.assert_allclose([one.z, two.z], [[[0, 1], [0, 1]], [[1, 0], [0.5, 0.5]]])


def test_in_noise_the_thresholds_matter_more_than_the_classifier():
    right = explorers.contest(seed=0, noise=0.03)
    strict, gentle = (
        [right[thresholds, name].mean() for name in ["cascade", *explorers.RIVALS]]
        for thresholds in [(0.9, 0.65), (0.65, 0.9)]
    )
    assert min(gentle) - max(strict) > max(np.ptp(strict), np.ptp(gentle))
