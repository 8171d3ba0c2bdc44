"""The cascade's default SVMs, whose kernels are scaled to the data so that units do not matter."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, OutlierMixin
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.svm import SVC, OneClassSVM

from vibkit._internal.validation import (
    Array,
    check_positive,
    check_share,
    classes_of,
    one_per_record,
)
from vibkit.features.inputs import checked_features, checked_labels
from vibkit.features.kernels import DotProducts


class ScaledKernel:
    """An RBF kernel against a set of training records, with each feature in standard deviations."""

    def __init__(self, X: Array, gamma: float) -> None:
        check_positive(gamma, "gamma")
        self.mean = X.mean(axis=0)
        centred = X - self.mean
        # A feature that never varied gets a tiny spread, so any change in it counts as large.
        spread = np.sqrt(np.einsum("rf,rf->f", centred, centred) / len(X))
        spread = np.maximum(spread, 1e-9 * np.abs(self.mean))
        spread[spread == 0] = 1e-9 * spread.max() or 1
        self.scale = np.sqrt(gamma / X.shape[1]) / spread
        self.records = centred * self.scale

    def __call__(self, X: Array | None = None) -> Array:
        """Return exp(-squared distance) from each row of X to each training record.

        With no X, it is that of the training records to each other.
        """
        rows = self.records if X is None else (X - self.mean) * self.scale
        return DotProducts.of(rows, self.records).kernel("rbf")

    def keep(self, rows: Array) -> None:
        """Forget every training record but these: the support vectors."""
        self.records = self.records[rows]


class ScaledOneClassSVM(OutlierMixin, BaseEstimator):
    """A one-class SVM on standardised features: the cascade's default gate (lesson 05).

    Args:
        nu: Roughly the share of training records that become support vectors. It is not the
            false-alarm rate on new records; `CalibratedGate` sets that.
        gamma: The kernel's sharpness, relative to the data: scikit-learn's gamma x n_features.
    """

    def __init__(self, nu: float = 0.5, gamma: float = 0.5) -> None:
        self.nu = nu
        self.gamma = gamma

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn the region that the training records fill."""
        X = checked_features(self, X, fitting=True)
        self.kernel_ = ScaledKernel(X, self.gamma)
        check_positive(self.nu, "nu")
        check_share(self.nu, "nu")
        with trusted_settings():
            svm = OneClassSVM(kernel=ready_made, nu=self.nu).fit(self.kernel_())
        self.kernel_.keep(svm.support_)
        self.support_ = svm.support_
        total = svm.dual_coef_.sum()
        self.weights_, self.offset_ = svm.dual_coef_[0] / total, svm.offset_[0] / total
        return self

    def score_samples(self, X: ArrayLike) -> Array:
        """Return each record's likeness to the training records, from 0 to 1."""
        X = checked_features(self, X, fitting=False)
        return self.kernel_(X) @ self.weights_

    def decision_function(self, X: ArrayLike) -> Array:
        """Return a score that is negative outside the SVM's own boundary."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: ArrayLike) -> Array:
        """Return 1 inside the SVM's own boundary, and -1 outside."""
        return np.where(self.decision_function(X) >= 0, 1, -1)


class TunedSVC(ClassifierMixin, BaseEstimator):
    """An RBF SVM on standardised features, with C chosen by 3-fold validation (lesson 05).

    Args:
        c_values: The values of C to try. The smallest of the best wins.
        gamma: The kernel's sharpness, as in `ScaledOneClassSVM`.

    Attributes:
        C_: The value chosen.
    """

    def __init__(self, c_values: Sequence[float] = (1.0, 10.0, 100.0), gamma: float = 0.5) -> None:
        self.c_values = c_values
        self.gamma = gamma

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Choose C, keeping each of `groups` within one fold where they allow it, then fit."""
        X = checked_features(self, X, fitting=True)
        y = checked_labels(y, len(X))
        self.classes_ = classes_of(y)
        codes = np.searchsorted(self.classes_, y)
        self.kernel_ = ScaledKernel(X, self.gamma)
        kernel = self.kernel_()

        folds = _validation_folds(codes, groups)
        fewest_errors = len(X) + 1
        for C in sorted(self.c_values):
            errors, at_bound = 0, False
            for train, held_out in folds:
                columns = kernel.take(train, axis=1)
                svm = fitted_svc(columns[train], codes[train], C)
                errors += np.sum(svm.predict(columns[held_out]) != codes[held_out])
                at_bound |= limited_by_c(svm)
            if errors < fewest_errors:
                self.C_, fewest_errors = C, errors
            if errors == 0 or not at_bound:
                break
        with trusted_settings():  # "precomputed", as this one is kept and the matrix is not
            self.svm_ = SVC(C=self.C_, kernel="precomputed").fit(kernel, codes)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Return the class that wins the most one-versus-one votes."""
        X = checked_features(self, X, fitting=False)
        return self.classes_[self.svm_.predict(self.kernel_(X))]


def trusted_settings() -> AbstractContextManager[None]:
    """Skip scikit-learn's check of settings that we have checked. It outlasts a small fit."""
    return config_context(skip_parameter_validation=True)


def ready_made(kernel: Array, _: Array) -> Array:
    """A kernel function for a matrix that is one already. Scikit-learn then checks it less."""
    return kernel


def fitted_svc(kernel: Array, codes: Array, C: float) -> SVC:
    """Return an SVM fitted to a ready-made kernel matrix."""
    check_positive(C, "C")
    with trusted_settings():
        return SVC(C=C, kernel=ready_made).fit(kernel, codes)


def limited_by_c(svm: SVC) -> bool:
    """Whether any record's weight has reached C. If none has, a larger C changes nothing."""
    return bool(np.abs(svm.dual_coef_).max() >= svm.C * (1 - 1e-9))


def _validation_folds(codes: Array, groups: ArrayLike | None) -> list[tuple[Array, Array]]:
    if groups is not None:
        groups = one_per_record(groups, len(codes), "groups")
        fewest = min(len(np.unique(groups[codes == code])) for code in np.unique(codes))
        if fewest >= 3:
            return list(StratifiedGroupKFold(3).split(codes, codes, groups))
    return _blocks(tuple(codes.tolist()))


@lru_cache(maxsize=4)  # a search fits the same labels many times
def _blocks(codes: tuple[int, ...]) -> list[tuple[Array, Array]]:
    """Return folds of consecutive rows, which keeps neighbouring windows together."""
    return list(StratifiedKFold(min(3, np.bincount(codes).min())).split(codes, codes))
