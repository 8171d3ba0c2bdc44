"""The diagnoser's gate and classifier, for rows of spectra in decibels."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.base import BaseEstimator, ClassifierMixin

from vibkit._internal.validation import Array, classes_of
from vibkit.features.inputs import checked_features, checked_labels

NEIGHBOURS = 3
BATCH = 64  # rows compared at once, which bounds the memory


class NearestSpectrum(BaseEstimator):
    """Score a spectrum by how much its most changed lines differ from training (lesson 08).

    It is compared with the mean of the three most similar training spectra, so one condition may
    span several speeds and loads. Only the largest changes count: one new line matters more than
    thousands of bins of noise.

    Args:
        lines: How many of the largest changes to average.
    """

    def __init__(self, lines: int = 16) -> None:
        self.lines = lines

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Remember the training spectra."""
        X = checked_features(self, X, fitting=True)
        self.mean_ = X.mean(axis=0).astype(np.float32)
        self.spectra_ = np.subtract(X, self.mean_, dtype=np.float32)
        self.sizes_ = np.vecdot(self.spectra_, self.spectra_)
        return self

    def neighbours(self, X: Array) -> Array:
        """Return the most similar training spectra, shaped (row, neighbour, feature)."""
        centred = np.subtract(X, self.mean_, dtype=np.float32)
        nearest = np.argsort(self.sizes_ - 2 * centred @ self.spectra_.T)[:, :NEIGHBOURS]
        return self.spectra_[nearest] + self.mean_

    def decision_function(self, X: ArrayLike) -> Array:
        """Return minus the RMS, in dB, of each row's largest changes.

        A change in one line alone, as from unbalance, counts for at least half of its size.
        """
        X = checked_features(self, X, fitting=False)
        scores = []
        for start in range(0, len(X), BATCH):
            rows = X[start : start + BATCH].astype(np.float32)
            largest = np.sort(np.abs(changes(rows, self.neighbours(rows))))[:, -self.lines :]
            scores.append(-np.maximum(np.sqrt(np.mean(largest**2, axis=1)), largest[:, -1] / 2))
        return np.concatenate(scores)


def changes(spectra: Array, references: Array) -> Array:
    """Return how far each line has risen (+) or fallen (-), letting lines move by one cell.

    Each spectrum has several references, on the last axis but one. They are widened before they
    are averaged, or a line that falls now in one cell and now in the next would lose height.
    """
    risen = spectra - _widened(references).mean(axis=-2)
    fallen = references.mean(axis=-2) - _widened(spectra)
    return np.maximum(risen, 0) - np.maximum(fallen, 0)


def _widened(spectra: Array) -> Array:
    """The highest of each cell and its two neighbours."""
    widened = spectra.copy()
    np.maximum(widened[..., 1:], spectra[..., :-1], out=widened[..., 1:])
    np.maximum(widened[..., :-1], spectra[..., 1:], out=widened[..., :-1])
    return widened


class ShrunkLDA(ClassifierMixin, BaseEstimator):
    """Linear discriminant analysis for many more features than records (lesson 08).

    It picks the nearest class mean, discounting the directions in which records of one class
    differ among themselves, such as those that speed moves.

    Args:
        shrinkage: How much to trust plain distance instead, relative to a record's own scatter.
    """

    def __init__(self, shrinkage: float = 1.0) -> None:
        self.shrinkage = shrinkage

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find each class's mean, and the scatter within the classes."""
        X = checked_features(self, X, fitting=True)
        y = checked_labels(y, len(X))
        self.classes_ = classes_of(y)
        self.centre_ = X.mean(axis=0)
        means = np.array([X[y == label].mean(axis=0) for label in self.classes_])
        scatter = X - means[np.searchsorted(self.classes_, y)]
        means -= self.centre_
        ridge = self.shrinkage * np.vdot(scatter, scatter) / len(X) or 1.0

        # Solve (scatter' scatter + ridge) weights = means, with the smaller of the two matrices.
        is_wide = X.shape[1] > len(X)
        matrix = scatter @ scatter.T if is_wide else scatter.T @ scatter
        matrix[np.diag_indices_from(matrix)] += ridge
        factor = linalg.cho_factor(matrix, overwrite_a=True)
        if is_wide:
            self.weights_ = (
                means.T - scatter.T @ linalg.cho_solve(factor, scatter @ means.T)
            ) / ridge
        else:
            self.weights_ = linalg.cho_solve(factor, means.T)
        self.offsets_ = np.vecdot(means, self.weights_.T) / 2
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Return the nearest class."""
        X = checked_features(self, X, fitting=False)
        return self.classes_[np.argmax((X - self.centre_) @ self.weights_ - self.offsets_, axis=1)]
