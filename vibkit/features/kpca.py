"""Kernel PCA that keeps as many components as a share of the variance needs."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.metrics.pairwise import pairwise_kernels

from vibkit._internal.validation import Array, check_count, check_positive, check_share
from vibkit.features.inputs import checked_features

KERNELS = ("linear", "rbf", "poly")
MOST_RECORDS = 15_000  # a non-linear kernel needs a record-by-record matrix: 1.8 GB at this size


class RetainedKPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Kernel PCA with the fewest components that hold a share of the variance (lesson 04).

    The share is measured against the trace of the whole centred kernel matrix. Features are not
    standardised here: put a `StandardScaler` first, or those with large values dominate.

    Args:
        kernel: "linear" (which is plain PCA), "rbf" or "poly".
        retain: The share of the variance to keep.
        gamma: As in scikit-learn: rbf is `exp(-gamma |x-y|^2)`, and poly is
            (gamma x.y + coef0)^degree. None means 1 / n_features.
        degree: The degree of the polynomial kernel.
        coef0: The constant in the polynomial kernel.

    Attributes:
        n_components_: How many components are kept.
        eigenvalues_: The centred kernel matrix's non-zero eigenvalues, largest first.
        explained_share_: Each of those as a share of the trace.
    """

    def __init__(
        self,
        kernel: str = "linear",
        retain: float = 0.95,
        gamma: float | None = None,
        degree: int = 3,
        coef0: float = 1.0,
    ) -> None:
        self.kernel = kernel
        self.retain = retain
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Find the components of the training records."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> Array:
        """Find the components, and return the training records' scores on them."""
        X = checked_features(self, X, fitting=True)
        self._check_settings(len(X))
        # A linear kernel has the eigenvalues of the feature-by-feature matrix, if that is smaller.
        by_feature = self.kernel == "linear" and X.shape[1] <= len(X)
        self.mean_ = X.mean(axis=0)
        self.training_records_ = None if by_feature else X.copy()
        rows = self._rows(X)
        self.column_means_ = rows.mean(axis=0)
        rows = self._centred(rows)
        matrix = rows.T @ rows if by_feature else rows

        values, vectors = linalg.eigh(matrix, driver="evd", check_finite=False)
        values, vectors = values[::-1], vectors[:, ::-1]
        self.eigenvalues_ = values[values > 1e-12 * values[0]]
        if not np.ptp(X, axis=0).any() or len(self.eigenvalues_) == 0:
            raise ValueError(
                "The kernel sees no difference between the records. Check that they vary, "
                "and standardise the features or raise gamma."
            )
        self.explained_share_ = self.eigenvalues_ / np.trace(matrix)
        self.n_components_ = components_needed(self.explained_share_, self.retain)

        axes = vectors[:, : self.n_components_]
        axes = axes if by_feature else axes / np.sqrt(self.eigenvalues_[: self.n_components_])
        scores = rows @ axes
        # An eigenvector's sign is arbitrary. Fixing it keeps figures from flipping.
        signs = np.sign(scores[np.abs(scores).argmax(axis=0), np.arange(self.n_components_)])
        self.axes_ = axes * signs
        return scores * signs

    def transform(self, X: ArrayLike) -> Array:
        """Return the records' scores on the kept components."""
        X = checked_features(self, X, fitting=False)
        return self._centred(self._rows(X)) @ self.axes_

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def _rows(self, X: Array) -> Array:
        """Describe each record by its kernel with every training record, or by its features."""
        if self.training_records_ is None:
            return X - self.mean_
        # Only the polynomial kernel depends on the origin; the others are more exact near it.
        origin = 0 if self.kernel == "poly" else self.mean_
        settings = {"gamma": self.gamma, "degree": self.degree, "coef0": self.coef0}
        with np.errstate(over="ignore"):
            rows = pairwise_kernels(
                X - origin,
                self.training_records_ - origin,
                self.kernel,
                filter_params=True,
                **settings,
            )
        if not np.isfinite(rows).all():
            raise ValueError("The kernel overflows. Standardise the features or lower the degree.")
        return rows

    def _centred(self, rows: Array) -> Array:
        rows -= self.column_means_
        if self.training_records_ is not None:
            rows -= rows.mean(axis=1, keepdims=True)
        return rows

    def _check_settings(self, n_records: int) -> None:
        if self.kernel not in KERNELS:
            raise ValueError(f"kernel must be one of {KERNELS}, not {self.kernel!r}.")
        check_positive(self.retain, "retain")
        check_share(self.retain, "retain")
        check_count(self.degree, "degree")
        if self.gamma is not None:
            check_positive(self.gamma, "gamma")
        if n_records < 2:
            raise ValueError("PCA needs two records or more, but X has one (1 sample).")
        if self.kernel != "linear" and n_records > MOST_RECORDS:
            raise ValueError(
                f"{n_records:,} records pass the limit of {MOST_RECORDS:,} for a non-linear "
                "kernel. Fit on a random subset, or use kernel='linear'."
            )


def components_needed(explained_share: Array, retain: float) -> int:
    """Return how many of the leading shares it takes to reach `retain`."""
    enough = int(np.searchsorted(np.cumsum(explained_share), retain - 1e-12)) + 1
    return min(enough, len(explained_share))
