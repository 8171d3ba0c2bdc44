"""Lesson 04: its exercises, figures and explorer, against scikit-learn and plain geometry."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from sklearn.decomposition import PCA, KernelPCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KernelCenterer, MinMaxScaler, StandardScaler
from sklearn.svm import SVC

import vibkit as vk
from vibkit.lessons.kernel_pca_and_svm import exercises
from vibkit.lessons.kernel_pca_and_svm.explorers import kpca_explorer
from vibkit.lessons.kernel_pca_and_svm.figures import (
    component_map,
    fault_share,
    retained_share,
    soft_margin,
)


@pytest.fixture(scope="module")
def records():
    X, y, _ = vk.datasets.make_gearbox(50, 0, vk.datasets.GEARBOX_CASES).windows()
    return vk.WaveletPacketStats().fit_transform(X), y


def by_pca(table, k):
    pca = PCA(k, svd_solver="full")
    return pca.inverse_transform(pca.fit_transform(table))


def tally(decisions, n_classes):
    pairs = zip(combinations(range(n_classes), 2), decisions, strict=True)
    wins = Counter(pair[int(value < 0)] for pair, value in pairs)
    return [wins[number] for number in range(n_classes)]


def held_out_accuracy(explorer, **settings):
    for name, value in settings.items():
        explorer.controls[name].value = value
    return np.mean(explorer.parts[2].data[0].x) / 100


@pytest.mark.parametrize(
    ("exercise", "attempt"),
    [
        (exercises.compression, by_pca),
        (exercises.centring, lambda new, train: KernelCenterer().fit(train).transform(new)),
        (exercises.voting, tally),
    ],
)
def test_other_right_answers_pass(exercise, attempt):
    assert {exercise.check(attempt, seed).status for seed in range(10)} == {"right"}


@pytest.mark.parametrize(
    ("exercise", "attempt", "words"),
    [
        (exercises.compression, lambda X, k: by_pca(X - X.mean(axis=0), k), "means back"),
        (
            exercises.centring,
            lambda K, _: K - K.mean(axis=1, keepdims=True) - K.mean(axis=0) + K.mean(),
            "depends on the others",
        ),
        (exercises.voting, lambda d, n: n - 1 - np.array(tally(d, n)), "defeats"),
    ],
)
def test_typical_mistakes_are_named(exercise, attempt, words):
    assert words in exercise.check(attempt, 0).message


def test_margin_lies_midway_between_the_nearest_points():
    points = np.array([[0.5, 0.3], [0.1, 0.0], [0.5, 0.7], [0.9, 1.0]])
    panel = soft_margin(points, np.array(list("aabb")), 1000, "x", "y", "computed")
    *_, boundary, below, above, support = panel.data
    heights = [boundary.y, below.y, above.y]
    np.testing.assert_allclose(heights, [[0.5] * 2, [0.3] * 2, [0.7] * 2], atol=1e-3)
    assert sorted(support.y) == [0.3, 0.7]
    assert "margin 0.40" in panel.layout.title.text


def test_fault_share_runs_from_pure_signal_to_pure_noise():
    signal, noise = np.array([1.0, 1, -1, -1]), np.array([1.0, -1, 1, -1])
    scores = np.column_stack([signal, signal + noise, noise])
    bars = fault_share(scores, np.array(list("aabb")), "computed").data[0]
    np.testing.assert_allclose(bars.y, [100, 50, 0], atol=1e-9)


def test_retained_share_marks_the_first_count_that_is_enough():
    panel = retained_share(np.array([0.6, 0.3, 0.06, 0.04]), 0.95, "computed")
    np.testing.assert_allclose(panel.data[0].y, [60, 90, 96, 100])
    assert panel.layout.shapes[0].x0 == 3


def test_component_map_pairs_the_right_columns():
    dots = component_map(np.arange(8.0).reshape(2, 4), np.array(["a", "b"]), "computed").data
    assert [(each.x[0], each.y[0]) for each in dots if each.name == "b"] == [(4, 5), (6, 7)]


@pytest.mark.parametrize(
    ("kernel", "settings"),
    [("linear", {}), ("rbf", {"gamma": 1 / 512}), ("poly", {"gamma": 1, "degree": 2})],
)
def test_explorer_scores_as_a_scikit_learn_pipeline_does(records, kernel, settings):
    features, y = records
    explorer = kpca_explorer(features, y, "simulated")
    shown = held_out_accuracy(explorer, kernel=kernel, retain=0.8, C=2.0)
    train = np.arange(len(y)) % 50 < 30
    everything = make_pipeline(StandardScaler(), KernelPCA(kernel=kernel, **settings))
    values = everything.fit(features[train])[-1].eigenvalues_
    kept = np.sum(values.cumsum() < 0.8 * values.sum()) + 1
    assert explorer.parts[0].startswith(f"{kept} components")
    kpca = KernelPCA(kept, kernel=kernel, **settings)
    model = make_pipeline(StandardScaler(), kpca, MinMaxScaler(), SVC(kernel="linear", C=2))
    expected = model.fit(features[train], y[train]).score(features[~train], y[~train])
    assert shown == pytest.approx(expected, abs=0.006)  # one record may sit on a boundary


def test_explorer_bears_out_the_lesson(records):
    explorer = kpca_explorer(*records, "simulated")
    training, held_out = explorer.parts[1].data
    assert held_out.y[-50:].mean() < 0.6 * training.y[-50:].mean()
    assert held_out_accuracy(explorer) > held_out_accuracy(explorer, radius=128) + 0.05
    assert held_out_accuracy(explorer, radius=4) < 0.15
    few = held_out_accuracy(explorer, kernel="linear", retain=0.6)
    assert held_out_accuracy(explorer, retain=0.99, minmax=False) > few - 0.03
    for C in 2.0**-5, 2.0**-2, 128.0, 1.0:
        assert held_out_accuracy(explorer, minmax=True, C=C) < few - 0.08
    assert "100.0% on the 270" in explorer.parts[0]


def test_explorer_needs_records_to_hold_out(records):
    with pytest.raises(ValueError, match="Lower n_train"):
        kpca_explorer(*records, "simulated", n_train=50)
