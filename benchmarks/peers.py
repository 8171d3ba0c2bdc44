"""vibkit beside stock libraries doing the same work. Each pair's results are compared first."""

import contextlib
import itertools
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pywt
from scipy import signal, stats
from sklearn.decomposition import KernelPCA
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import vibkit as vk
from benchmarks.timing import peak_mb, report, timed
from vibkit.papers import gearbox, switchgear
from vibkit.papers.sweep import N_VALUES, R_VALUES


def scipy_coherence(one, others):
    return signal.coherence(one, others, 10_000, "hamming", 222, 111, 1000)[1]


def screen():
    X, y, _ = vk.datasets.make_switchgear().windows()

    def kept_bins(pairs_of):
        kept = [(pairs_of(X[y == label]) > 0.9).mean(axis=0) > 0.65 for label in set(y)]
        return np.flatnonzero(np.any(kept, axis=0))

    def broadcast(X):
        return np.vstack([scipy_coherence(X[i], X[i + 1 :]) for i in range(len(X) - 1)])

    def pair_loop(X):
        return np.array([scipy_coherence(*pair) for pair in itertools.combinations(X, 2)])

    model, ours = timed(lambda: vk.CoherenceScreen(10_000).fit(X, y), 7)
    for peer in broadcast, pair_loop:
        bins, theirs = timed(lambda peer=peer: kept_bins(peer))
        np.testing.assert_array_equal(model.bins_, bins)
        report(f"CoherenceScreen.fit against SciPy, {peer.__name__}", ours, theirs)


def pywt_features(X):
    X = X - X.mean(axis=-1, keepdims=True, dtype=float)
    tree = pywt.WaveletPacket(X, "db4", "periodization", 4)
    bands = np.stack([node.data for node in tree.get_level(4, "freq")], axis=-2)
    size, level = np.abs(bands), np.sqrt(np.mean(bands**2, axis=-1))
    peak, mean_size = size.max(axis=-1), size.mean(axis=-1)
    columns = [bands.mean(axis=-1), bands.std(axis=-1), level, peak]
    columns += [stats.skew(bands, axis=-1), stats.kurtosis(bands, axis=-1, fisher=False)]
    columns += [peak / level, peak / np.sqrt(size).mean(axis=-1) ** 2]
    return np.stack([*columns, level / mean_size, peak / mean_size], axis=-1)


def packets():
    X = vk.datasets.make_gearbox(conditions=vk.datasets.GEARBOX_CASES).windows()[0]
    peers = {
        "batch": lambda: pywt_features(X),
        "loop": lambda: np.array([*map(pywt_features, X)]),
        "batches of 8": lambda: np.vstack([*map(pywt_features, np.split(X, len(X) // 8))]),
    }
    results = {name: timed(peer, 2) for name, peer in peers.items()}
    for windows, rounding in (X, 1e-4), (X.astype(float), 1e-9):
        features, ours = timed(lambda x=windows: vk.WaveletPacketStats().fit_transform(x), 5)
        for name, (expected, theirs) in results.items():
            np.testing.assert_allclose(features, expected.reshape(len(X), -1), rounding, rounding)
            report(
                f"WaveletPacketStats in {windows.dtype} against PyWavelets, {name}", ours, theirs
            )


def sweep():
    X, y, _ = vk.datasets.make_switchgear(140).windows()
    result, ours = timed(lambda: vk.papers.threshold_sweep(X, y, 10_000))
    grid = {"screen__n_th": N_VALUES, "screen__r_th": R_VALUES}
    with tempfile.TemporaryDirectory() as cache:
        model = switchgear.pipeline(10_000).set_params(memory=cache)
        search, theirs = timed(lambda: GridSearchCV(model, grid, cv=3, refit=False).fit(X, y))
    # The sweep pools its folds, and GridSearchCV averages folds of nearly equal size.
    np.testing.assert_allclose(
        result.accuracy.T.ravel(), search.cv_results_["mean_test_score"], atol=1e-3
    )
    report("285-cell sweep against GridSearchCV", ours, theirs)


class StockKPCA(KernelPCA):
    """scikit-learn's KernelPCA, cut to the components that hold 95%."""

    def fit_transform(self, X, y=None):
        scores = super().fit_transform(X)
        kept = np.searchsorted(np.cumsum(self.eigenvalues_), 0.95 * self.eigenvalues_.sum()) + 1
        self.eigenvalues_, self.eigenvectors_ = (
            self.eigenvalues_[:kept],
            self.eigenvectors_[:, :kept],
        )
        return scores[:, :kept]


def kpca():
    X = vk.datasets.make_gearbox(300, seconds=0.25).windows()[0]
    statistics = scale(vk.WaveletPacketStats().fit_transform(X).astype(float))
    for X in statistics, np.random.default_rng(0).normal(size=(3000, 5)):
        scores, ours = timed(lambda X=X: vk.RetainedKPCA("rbf").fit_transform(X), 2)
        expected, theirs = timed(lambda X=X: StockKPCA(kernel="rbf").fit_transform(X), 2)
        np.testing.assert_allclose(abs(scores), abs(expected), atol=1e-6)
        report(
            f"RetainedKPCA of {X.shape}, {scores.shape[1]} kept, against KernelPCA", ours, theirs
        )


def searches():
    X, y, _ = vk.datasets.make_gearbox(80, conditions=vk.datasets.GEARBOX_CASES).windows()
    settings = itertools.product(gearbox.WAVELETS, gearbox.LEVELS)
    ready = {pair: vk.WaveletPacketStats(*pair).fit_transform(X.astype(float)) for pair in settings}
    model = gearbox.pipeline()[1:].set_params(kpca=StockKPCA())

    def scores(features, grid, memory=None):
        search = GridSearchCV(model.set_params(memory=memory), grid, refit=False).fit(features, y)
        return search.cv_results_["mean_test_score"]

    ours = timed(lambda: gearbox.feature_search(X, y))[1]
    # Compared in double precision, as a kernel that scores near chance is swayed by rounding.
    table = gearbox.feature_search(X.astype(float), y)
    grid = {"kpca": [StockKPCA(**kernel.settings) for kernel in gearbox.KERNELS]}
    expected, theirs = timed(lambda: [scores(features, grid) for features in ready.values()])
    found = table.set_index(["wavelet", "level", "kernel"])["accuracy"].to_dict()
    found = np.array([[found[*pair, kernel] for kernel in gearbox.KERNELS] for pair in ready])
    # A very narrow kernel has one repeated eigenvalue, so its components are anyone's choice.
    is_defined = np.array([k.name != "rbf" or k.value >= 4 for k in gearbox.KERNELS])
    np.testing.assert_allclose(found[:, is_defined], np.array(expected)[:, is_defined], atol=0.01)
    report("First gearbox search against GridSearchCV", ours, theirs)

    table, ours_too = timed(lambda: gearbox.svm_search(ready["db4", 4], y))
    cells = list(itertools.product(gearbox.KERNELS, gearbox.C_VALUES))
    grid = {"svm": [SVC(C=C, **kernel.settings) for kernel, C in cells]}
    with tempfile.TemporaryDirectory() as cache:
        expected, theirs_too = timed(lambda: scores(ready["db4", 4], grid, cache))
    found = table.set_index(["kernel", "C"])["accuracy"].to_dict()
    np.testing.assert_allclose([found[cell] for cell in cells], expected, atol=0.01)
    report("Second gearbox search against GridSearchCV", ours_too, theirs_too)
    report("Both searches", ours + ours_too, theirs + theirs_too)


def reading():
    with contextlib.suppress(pd.errors.OptionError):  # pandas reads on several threads from 3.1
        pd.set_option("mode.max_threads", 1)
    rng = np.random.default_rng(0)
    for rows, channels in (2_650_000, 3), (5_100_000, 1), (20_000, 3):
        table = pd.DataFrame(rng.normal(size=(rows, channels))).add_prefix("acc ").round(6)
        table.insert(0, "Time (s)", np.round(np.arange(rows) / 25_600, 6))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "big.csv")
            table.to_csv(path, index=False)
            recording, ours = timed(lambda path=path: vk.read(path), 5)
            expected, theirs = timed(lambda path=path: pd.read_csv(path), 5)
            np.testing.assert_array_equal(recording.signals.T, expected.iloc[:, 1:])
            memory = 1e6 * peak_mb(lambda path=path: vk.read(path)) / recording.signals.nbytes
            size = f"{path.stat().st_size / 1e6:.0f} MB, {channels} channel(s)"
        report(f"read against pandas.read_csv, {size}, {memory:.1f} times the array", ours, theirs)
