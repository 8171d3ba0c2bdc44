"""The quick searches give what scikit-learn's plain ones give, and nothing leaks."""

import numpy as np
import pytest
from sklearn.metrics import f1_score, recall_score
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

import vibkit as vk
from vibkit.papers import gearbox as gearbox_paper
from vibkit.papers import switchgear as switchgear_paper
from vibkit.papers import threshold_sweep
from vibkit.papers.gearbox import Kernel

KERNELS = [Kernel("linear"), Kernel("rbf", 16), Kernel("poly", 2)]
ALIKE = [Kernel("poly", 1), Kernel("rbf", 0.25), Kernel("rbf", 0.125)]  # these share fits


def test_the_sweep_equals_a_grid_search_over_the_pipeline(switchgear):
    grid = {"screen__n_th": [0.6, 0.9], "screen__r_th": [0.5, 0.9, 0.95]}
    search = GridSearchCV(switchgear_paper.pipeline(10_000), grid, cv=3).fit(*switchgear)
    sweep = threshold_sweep(*switchgear, 10_000, r_values=[0.5, 0.9, 0.95], n_values=[0.6, 0.9])
    np.testing.assert_allclose(sweep.accuracy.T.ravel(), search.cv_results_["mean_test_score"])
    screen = vk.CoherenceScreen(10_000, 0.9, 0.6).fit(*switchgear)
    for label, kept in zip(sweep.classes, sweep.kept(0.9, 0.6), strict=True):
        np.testing.assert_array_equal(sweep.hz[kept], screen.class_frequencies_[label])


def test_the_sweep_has_the_papers_285_cells_and_marks_empty_ones():
    X, y, _ = vk.datasets.make_switchgear(12, noise=0.05).windows()
    sweep = threshold_sweep(X, y, 10_000, classifier=GaussianNB())
    assert sweep.accuracy.shape == (19, 15)
    assert sweep.confusion(*sweep.best).to_numpy().sum() == 48
    assert np.isnan(sweep.accuracy_at(0.95, 0.95))
    with pytest.raises(ValueError, match="Lower r_th"):
        sweep.confusion(0.95, 0.95)


def test_the_published_gate_accepts_about_a_third_when_it_converges():
    X, new = np.random.default_rng(0).normal(size=(2, 140, 10))
    model = switchgear_paper.published_cascade().fit(X, ["normal"] * 140)
    assert np.mean(model.predict(new) == "normal") == pytest.approx(0.34, abs=0.1)


def test_on_tiny_features_the_published_gate_has_table_3s_values():
    X = np.random.default_rng(0).normal(0.01, 0.0015, (140, 100))
    gate = switchgear_paper.published_cascade().fit(X, ["normal"] * 140).gates_["normal"]
    assert len(gate.support_) == 93
    assert gate.offset_[0] == pytest.approx(92.3991, abs=0.001)


def test_classifiers_score_at_chance_on_shuffled_labels_and_well_on_true_ones(switchgear):
    X, y = switchgear
    screen = vk.CoherenceScreen(10_000)
    table = switchgear_paper.compare_classifiers(X, y, screen, n_splits=2)
    overall = table[table["class"] == "all"].groupby("method")["accuracy"].mean()
    assert len(overall) == 6
    assert overall.drop("cascade as published").min() > 0.85
    shuffled = np.random.default_rng(0).permutation(y)
    table = switchgear_paper.compare_classifiers(X, shuffled, screen, {"SVM": vk.TunedSVC()}, 4)
    assert table[table["class"] == "all"]["accuracy"].mean() < 0.35


def test_the_screen_and_the_classifiers_never_see_a_test_record(switchgear):
    # Shuffled labels cannot show a leak through the screen, which hardly uses them.
    sizes = []

    class Screen(vk.CoherenceScreen):
        def fit(self, X, y):
            sizes.append(len(X))
            return super().fit(X, y)

    class Classifier(GaussianNB):
        def fit(self, X, y):
            sizes.append(len(X))
            return super().fit(X, y)

    switchgear_paper.compare_classifiers(*switchgear, Screen(10_000), {"": Classifier()}, 2)
    assert sizes == [168] * 4  # 70% of 240


def test_coherence_within_and_between_splits_the_pairs_by_label():
    rng = np.random.default_rng(0)
    y = np.array(list("aaabbb"))
    X = np.repeat(rng.normal(size=(2, 1000)), 3, axis=0)  # each class repeats its own noise
    means = switchgear_paper.coherence_within_and_between(X, y, 1000).iloc[1:].mean()
    assert means["within"] == pytest.approx(1, abs=1e-3)
    assert means["between"] < 0.3


def test_composite_faults_are_mostly_unknown(switchgear):
    model = switchgear_paper.pipeline(10_000).fit(*switchgear)
    X, y, _ = vk.datasets.make_switchgear(20, 2, vk.datasets.SWITCHGEAR_COMPOSITES).windows()
    table = switchgear_paper.composite_faults(model, X, y)
    assert list(table.sum(axis=1)) == [20, 20]
    assert table["unknown"].sum() > 20
    assert table["normal"].sum() == 0
    # A model that called everything unknown would pass the lines above.
    X, y, _ = vk.datasets.make_switchgear(20, 2).windows()
    table = switchgear_paper.composite_faults(model, X, y)
    assert min(table.loc[state, state] for state in vk.datasets.SWITCHGEAR_STATES) >= 15


def test_windows_of_one_recording_stay_on_one_side_of_a_split():
    rng = np.random.default_rng(0)
    noise = [vk.Recording(rng.normal(size=2000), 1000) for _ in range(20)]
    X, y, groups = vk.Dataset(noise, ["a", "b"] * 10).windows(1, overlap=0.95)
    features, model = vk.amplitude_spectrum(X, 1000)[1], KNeighborsClassifier(1)
    assert cross_val_score(model, features, y, cv=KFold(shuffle=True, random_state=0)).mean() > 0.95
    assert cross_val_score(model, features, y, cv=GroupKFold(), groups=groups).mean() < 0.7
    loose = {"r_values": [0.0], "n_values": [0.0], "classifier": model}
    rows = rng.permutation(len(X))[::2]  # in order, plain folds would keep recordings whole too
    assert threshold_sweep(X[rows], y[rows], 1000, **loose).accuracy > 0.9
    assert threshold_sweep(X[rows], y[rows], 1000, groups=groups[rows], **loose).accuracy < 0.7


def test_the_sweep_passes_the_groups_on_to_its_classifier(switchgear):
    class Classifier(GaussianNB):
        def fit(self, X, y, groups=None):
            seen.append(len(set(groups)))
            return super().fit(X, y)

    seen, one_cell = [], {"r_values": [0.9], "n_values": [0.6], "classifier": Classifier()}
    threshold_sweep(*switchgear, 10_000, groups=np.arange(240) // 20, **one_cell)
    assert seen == [8] * 3


def test_class_scores_match_scikit_learn():
    rng = np.random.default_rng(0)
    true, predicted = rng.choice(["normal", "a"], 90), rng.choice(["normal", "a", "unknown"], 90)
    scores = vk.class_scores(true, predicted)
    settings = {"labels": ["normal", "a"], "average": None}
    np.testing.assert_allclose(scores["accuracy"][:2], recall_score(true, predicted, **settings))
    np.testing.assert_allclose(scores["F-measure"][:2], f1_score(true, predicted, **settings))
    assert scores.loc["all", "accuracy"] == np.mean(true == predicted)


def test_the_gearbox_split_has_the_papers_sizes():
    rows = gearbox_paper.split(np.repeat(range(9), 160))
    assert [len(part) for part in rows] == [720, 630, 90]
    assert len(np.unique(np.concatenate(rows))) == 1440


def test_the_first_search_equals_cross_validating_the_pipeline(gearbox):
    for row in gearbox_paper.feature_search(
        *gearbox, ["db3"], [2, 3], [*KERNELS, *ALIKE]
    ).itertuples():
        model = gearbox_paper.pipeline(row.wavelet, row.level, row.kernel)
        # A kernel that sees no two records as alike has arbitrary components, and only guesses.
        slack = 0.03 if row.kernel in ALIKE[1:] else 1e-9
        assert row.accuracy == pytest.approx(cross_val_score(model, *gearbox).mean(), abs=slack)


def test_the_second_search_equals_cross_validating_the_pipeline(gearbox):
    features, y = vk.WaveletPacketStats().fit_transform(gearbox[0]), gearbox[1]
    table = gearbox_paper.svm_search(features, y, kernels=KERNELS, c_values=[0.25, 64, 4096])
    assert table["accuracy"].is_monotonic_decreasing
    for row in table.itertuples():
        model = gearbox_paper.pipeline(svm=row.kernel, C=row.C)[1:]
        assert row.accuracy == pytest.approx(cross_val_score(model, features, y).mean())


def test_the_ablation_trains_on_the_training_rows_and_leaves_x_alone(gearbox):
    X, y = gearbox[0].copy(), gearbox[1]
    rows = gearbox_paper.split(y)
    table = gearbox_paper.ablation(X, y, rows, [Kernel("linear")], [1.0])
    np.testing.assert_array_equal(X, gearbox[0])
    full = gearbox_paper.pipeline(svm=Kernel("linear")).fit(X[rows.train], y[rows.train])
    assert list(table["full pipeline"]) == list(full.predict(X[rows.test]))
    flat = X.reshape(len(X), -1)
    flat = MinMaxScaler().fit(flat[rows.train]).transform(flat)
    raw = SVC(kernel="linear").fit(flat[rows.train], y[rows.train])
    assert list(table["raw samples"]) == list(raw.predict(flat[rows.test]))
