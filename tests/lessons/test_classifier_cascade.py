"""Lesson 05: its exercises, and the numbers and claims that its prose relies on."""

import re

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.svm import OneClassSVM

import vibkit as vk
from vibkit.lessons.classifier_cascade import exercises, explorers, figures, toys
from vibkit.lessons.classifier_cascade.flow import flow, routes

OTHER_PARAMETERS = {"seed": 4}  # here a gate per fault notices all of the new fault at any rate


def by_projection(points, w, b):
    on_boundary = -b * w / (w @ w)
    return [abs((point - on_boundary) @ w) / np.sqrt(w @ w) for point in points]


def one_by_one(healthy, known, fault):
    return [
        "normal" if first else name if second else "unknown"
        for first, second, name in zip(healthy, known, fault, strict=True)
    ]


def by_odds(faulty, caught, false_alarm):
    odds = faulty / (1 - faulty) * caught / false_alarm
    return odds / (1 + odds)


def unknown_last(healthy, known, fault):
    answers = fault.copy()
    answers[healthy] = "normal"
    answers[~known] = "unknown"
    return answers


@pytest.mark.parametrize(
    ("exercise", "attempt", "words"),
    [
        (exercises.distance, by_projection, "Correct"),
        (exercises.distance, lambda x, w, b: abs(x @ w + b) / sum(w**2), "square root"),
        (exercises.routing, one_by_one, "Correct"),
        (exercises.routing, unknown_last, "the second has no say"),
        (exercises.alarms, by_odds, "Correct"),
        (exercises.alarms, lambda f, c, a: 1 / (1 + a / c), "Weigh each rate"),
    ],
)
def test_answers_get_the_right_feedback(exercise, attempt, words):
    assert all(words in repr(exercise.check(attempt, seed)) for seed in range(10))


def by_counting_up(scores, rate):
    ranked = enumerate(sorted(scores), start=1)
    return max(score for k, score in ranked if k / (len(scores) + 1) <= rate)


ANSWERS = {
    "distance": {
        "right": [by_projection, lambda x, w, b: np.sqrt((x @ w + b) ** 2 / (w @ w))],
        "wrong": [lambda x, w, b: abs(x @ w + b), lambda x, w, b: abs(x @ w + b) / sum(abs(w))],
    },
    "threshold": {
        "right": [by_counting_up, lambda s, r: sorted(s)[: int(r * len(s) + r)][-1]],
        "wrong": [
            np.quantile,
            lambda s, r: sorted(s)[int(r * len(s)) - 1],
            lambda s, r: sorted(s)[int(r * len(s))],
            lambda s, r: sorted(s)[int(np.ceil(r * (len(s) + 1))) - 2],
        ],
    },
    "alarms": {
        "right": [
            lambda f, c, a: 1 / (1 + (1 - f) * a / (f * c)),
            lambda f, c, a: 1 - (a - a * f) / (f * c + a - a * f),
        ],
        "wrong": [lambda f, c, a: c / (c + a), lambda f, c, a: f * c / (f * c + a)],
    },
    "routing": {
        "right": [one_by_one, lambda h, k, f: np.select([h, k], ["normal", f], "unknown")],
        "wrong": [unknown_last, lambda h, k, f: np.where(h, "normal", f)],
    },
}


def percents(sentence):
    return [float(number) for number in re.findall(r"([\d.]+)%", sentence)]


def test_the_svm_is_sure_of_the_flange_and_surer_far_from_its_records(nb):
    known = nb.svm, nb.points[nb.seen], nb.y[nb.seen]
    flange = nb.points[nb.y == "loose flange"]
    explorer = explorers.newcomer_explorer(*known, flange)
    assert percents(explorer.draw(True)[0])[0] > 50
    assert percents(explorer.parts[0]) == []
    assert "loose flange" not in [trace.name for trace in explorer.parts[1].data]
    assert np.mean(np.all(flange < explorers.SVM_CORNER, axis=1)) > 0.9
    sentence, _ = explorers.score_explorer(*known).draw(60, 100)
    assert f"{nb.svm.decision_function([[60, 100]])[0]:+.1f}, so the SVM says switch" in sentence


def test_the_lone_record_needs_a_lower_threshold():
    toy = toys.bumps()
    assert "accepts 7 of" in toy.parts[0]
    assert "accepts 8 of" in toy.draw(8, 0.1)[0]


def test_nu_and_the_width_move_only_the_uncalibrated_rate(nb):
    records = nb.train_pairs, nb.y[nb.train], nb.new_pairs, nb.pair
    own, calibrated = (explorers.gate_explorer(*records, each) for each in (False, True))
    np.testing.assert_allclose(own.draw(0.5, 2)[2].data[0].y[:2], 0.5, atol=0.12)
    assert own.draw(0.05, 2)[2].data[0].y[1] < 0.15 < 0.4 < own.draw(0.05, 0.15)[2].data[0].y[1]
    for settings in (0.05, 2), (0.9, 2), (0.05, 0.15):
        assert calibrated.draw(*settings)[2].data[0].y[1] < 0.12


def test_gamma_is_scikit_learns_and_lesson_04s(nb):
    healthy = nb.train_pairs[nb.y[nb.train] == "normal"]
    mean, spread = healthy.mean(axis=0), healthy.std(axis=0)
    stock = OneClassSVM(nu=0.3, gamma=1 / (2 * 0.5**2)).fit((healthy - mean) / spread)
    explorer = explorers.gate_explorer(nb.train_pairs, nb.y[nb.train], nb.new_pairs, nb.pair)
    sentence, _, bars = explorer.draw(0.3, 0.5)
    assert "gamma = 2." in sentence
    expected = np.mean(stock.predict((nb.new_pairs - mean) / spread) == -1)
    assert bars.data[0].y[1] == pytest.approx(expected, abs=0.01)  # the solver stops early


def test_nu_is_not_the_false_alarm_rate(nb):
    assert 70 <= nb.healthy.shape[1] <= 90
    assert nb.rates[30] > 0.35 and nb.rates[140] > 0.1 > nb.rates[1000]


def test_the_published_gate_is_a_lottery(nb):
    assert len(nb.raw_gate.support_) in (93, 94)
    assert nb.raw_gate.offset_[0] == pytest.approx(92.3991, abs=0.01)
    assert 0.15 < np.mean(nb.fits["scaled kernel"]) < 0.5
    assert np.ptp(nb.fits["scaled kernel"]) < 0.02 < 0.4 < np.ptp(nb.fits["half as large"])


def test_the_rows_overlap_and_the_point_lies_on_the_roc_curve(nb):
    healthy, faulty = nb.held_out_scores, nb.early_scores
    assert healthy.min() < faulty.max() and healthy.max() < 0.5
    sentence, strips, roc = explorers.threshold_explorer(healthy, faulty).draw(0.3)
    crosses = {trace.name: len(trace.x) for trace in strips.data}
    assert f"alarms: {crosses['false alarm']} of 59" in sentence
    assert f"Misses: {crosses['miss']} of 100" in sentence
    _, curve, point = roc.data
    assert (point.x[0], point.y[0]) == (np.mean(healthy < 0.3), np.mean(faulty < 0.3))
    assert (point.x[0], point.y[0]) in zip(curve.x, curve.y, strict=True)
    area = roc_auc_score([1] * 59 + [0] * 100, np.r_[healthy, faulty])
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(area)


def test_the_second_of_nine_gives_a_fifth_and_more_records_scatter_less():
    toy = toys.gaps()
    few, many = ([percents(toy.draw(n, each)[0])[1] for each in range(60)] for n in (9, 499))
    np.testing.assert_allclose([np.mean(few), np.mean(many)], 20, atol=4)
    np.testing.assert_allclose([np.std(few), np.std(many)], [12, 1.8], rtol=0.3)


def test_the_dial_scatters_as_the_prose_says(nb):
    dial = explorers.false_alarm_dial(nb.training_sets, nb.new_healthy, nb.early)
    assert "false_alarm" in dial.on_site
    assert percents(dial.parts[0])[1] == pytest.approx(
        100 * np.mean(nb.calibrated.predict(nb.new_healthy) == -1), abs=0.05
    )
    asked, obtained, low, high = np.transpose([percents(dial.draw(0.3, n)[0]) for n in range(1, 9)])
    assert (asked[0], low[0], high[0]) == (30, 22, 38)
    assert np.sum((low <= obtained) & (obtained <= high)) >= 6
    assert [round(100 * np.sqrt(r * (1 - r) / 140), 1) for r in (0.05, 0.1, 0.3)] == [1.8, 2.5, 3.9]


def test_five_alarms_in_six_are_false_when_faults_are_rare():
    assert toys.alarms().draw(0.01, 0.05)[0].startswith("10 real alarms and 50 false")


def test_one_recording_cannot_calibrate(nb):
    assert nb.rate_from[1] > 0.5 > 0.3 > nb.rate_from[30]


def test_one_gate_takes_in_what_lies_between_faults(nb):
    toy = toys.between()
    assert (
        percents(toy.parts[0])[0] > 90 > 10 > percents(toy.draw("a gate per fault", 50, 50)[0])[0]
    )
    assert nb.noticed.loc["loose flange"].min() > 0.9
    one, each = nb.noticed.drop("loose flange").mean()
    assert one < 0.7 and each > one + 0.2


def test_the_cascade_pays_about_its_rate_and_is_deaf_between_its_bins(nb):
    answers = nb.cascade.predict(nb.features[~nb.train])
    assert 0.01 < np.mean(answers == "unknown") < 0.1
    assert np.abs(nb.screen.frequencies_ - figures.WHISTLE_HZ).min() > 50
    record = figures.mystery_record().signals
    assert nb.cascade.predict(nb.screen.transform(record)) == ["normal"]


def test_scarce_faults_spare_the_first_gate_and_a_low_rate_hides_the_new_one(nb):
    draw = explorers.cascade_explorer(nb.X, nb.y, nb.train, nb.data.fs).draw

    def ribbons(left_out, per_fault, answer):
        _, picture = draw(left_out, "a gate per fault", 0.05, per_fault)
        return [trace.text for trace in picture.data if trace.fill and trace.text.endswith(answer)]

    assert ribbons("switch fault", 140, "called switch fault") == []
    assert ribbons("none", 140, "called switch fault") != []
    assert ribbons("none", 140, "called normal") == ribbons("none", 20, "called normal") != []
    each, single = (
        [percents(draw("switch fault", design, r, 140)[0]) for r in (0.01, 0.3)]
        for design in ("a gate per fault", "one gate for all")
    )
    for strict, loose in each, single:
        assert strict[0] > loose[0] and strict[1] <= loose[1]
    assert single[0][1] < 15 < 50 < min(single[1][1], each[0][1])
    usual = percents(draw("switch fault", "a gate per fault", 0.05, 140)[0])
    assert usual[2] >= usual[0] and usual[3] == 0
    with pytest.raises(ValueError, match="Raise Records per fault"):
        draw("none", "a gate per fault", 0.05, 10)


def test_each_record_flows_to_its_own_answer():
    centres = {"normal": [0, 0], "loose bolt": [20, 0], "switch fault": [0, 20]}
    y = np.repeat(list(centres), 40)
    features = np.array([centres[label] for label in y]) + np.random.default_rng(0).normal(
        size=(120, 2)
    )
    cascade = vk.CascadeClassifier().fit(features, y)
    new = np.repeat([[0, 0], [20, 0], [50, 50], [0, 0]], [5, 3, 2, 1], axis=0)
    truth = np.repeat(["normal", "loose bolt", "loose flange"], [5, 3, 3])

    assert routes(cascade, new, truth) == {
        ("normal", "healthy", "healthy", "normal"): 5,
        ("loose bolt", "not healthy", "known", "loose bolt"): 3,
        ("loose flange", "not healthy", "not known", "unknown"): 2,
        ("loose flange", "healthy", "healthy", "normal"): 1,
    }
    *ribbons, _, labels = flow(cascade, new, truth, "simulated").data
    assert {ribbon.text: ribbon.y[-1] - ribbon.y[0] for ribbon in ribbons} == pytest.approx(
        {
            "5 normal called normal": 5,
            "3 loose bolt called loose bolt": 3,
            "2 loose flange called unknown": 2,
            "1 loose flange called normal": 1,
        }
    )
    assert {"healthy: 6", "not healthy: 5", "known: 3", "unknown: 2"} <= set(labels.text)
