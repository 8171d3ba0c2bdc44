"""Lesson 05: its exercises, and the values in its figures and explorers."""

import numpy as np
import pytest
from sklearn.svm import SVC

import vibkit as vk
from vibkit.lessons.classifier_cascade import exercises
from vibkit.lessons.classifier_cascade.explorers import cascade_explorer, gate_explorer
from vibkit.lessons.classifier_cascade.figures import flow, routes, two_conditions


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


def test_the_margin_runs_through_the_nearest_records():
    points = np.array([[1.0, 1], [2, 1], [6, 1], [9, 1]])
    y = np.array(["normal", "normal", "loose bolt", "loose bolt"])
    drawn = two_conditions(SVC(kernel="linear", C=100).fit(points, y), points, y, [300, 2000])
    np.testing.assert_allclose(sorted(trace.x[0] for trace in drawn.data[:3]), [2, 4, 6], atol=0.01)
    assert sorted(drawn.data[3].x) == [2, 6]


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


def test_only_the_calibrated_gate_keeps_its_rate_when_nu_moves():
    rng = np.random.default_rng(0)
    points = np.r_[rng.normal(50, 5, (300, 2)), rng.normal(150, 5, (50, 2))]
    y = np.repeat(["normal", "loose bolt"], [300, 50])
    explorer = gate_explorer(points, y, rng.normal(50, 5, (2000, 2)), [900, 1000])
    explorer.controls["nu"].value = 0.6
    explorer.controls["false_alarm"].value = 0.1
    own, calibrated = explorer.parts[2].data
    np.testing.assert_allclose(own.y, [0.6, 0.6, 1], atol=0.06)
    np.testing.assert_allclose(calibrated.y, [0.1, 0.1, 1], atol=0.04)


def test_the_fault_left_out_is_never_named_and_scarce_faults_spare_the_first_gate():
    data = vk.datasets.make_switchgear(60)
    X, y, _ = data.windows()
    explorer = cascade_explorer(X, y, np.arange(len(y)) % 60 < 40, data.fs)

    def ribbons():
        return [trace.text for trace in explorer.parts[1].data if trace.fill]

    def first_gate():
        return [text for text in ribbons() if text.endswith("called normal")]

    assert not any(text.endswith("called switch fault") for text in ribbons())
    explorer.controls["left_out"].value = "none"
    assert any(text.endswith("called switch fault") for text in ribbons())
    before = first_gate()
    explorer.controls["per_fault"].value = 20
    assert first_gate() == before != []
    explorer.controls["per_fault"].value = 10
    assert "has 10 sample" in explorer.canvas.message
