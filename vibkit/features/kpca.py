"""Kernel PCA that keeps as many components as a share of the variance needs."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin

from vibkit._internal.validation import Array, check_count, check_positive, check_share
from vibkit.features.components import (
    NO_DIFFERENCE,
    KernelComponents,
    leading_eigenvectors,
    signs_of,
)
from vibkit.features.inputs import checked_features
from vibkit.features.kernels import DotProducts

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
        if not np.ptp(X, axis=0).any():
            raise ValueError(NO_DIFFERENCE)
        # Only the polynomial kernel depends on the origin; the others are more exact near it.
        self.origin_ = 0 if self.kernel == "poly" else X.mean(axis=0)
        X = X - self.origin_
        if self.kernel == "linear" and X.shape[1] <= len(X):
            # The feature-by-feature matrix has the same eigenvalues, and is smaller.
            self.records_: Array | None = None
            self.eigenvalues_, axes = leading_eigenvectors(X.T @ X, self.retain)
            scores = X @ axes
            signs = signs_of(scores)
            self.axes_, scores = axes * signs, scores * signs
        else:
            self.records_ = X
            self.components_ = KernelComponents(self._kernel(X, X), self.retain)
            self.eigenvalues_, scores = self.components_.eigenvalues, self.components_.scores()
        self.explained_share_ = self.eigenvalues_ / self.eigenvalues_.sum()
        self.n_components_ = scores.shape[1]
        return scores

    def transform(self, X: ArrayLike) -> Array:
        """Return the records' scores on the kept components."""
        X = checked_features(self, X, fitting=False) - self.origin_
        if self.records_ is None:
            return X @ self.axes_
        return self.components_.scores_of(self._kernel(X, self.records_))

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def _kernel(self, X: Array, training: Array) -> Array:
        gamma = 1 / X.shape[1] if self.gamma is None else self.gamma
        return DotProducts.of(X, training).kernel(self.kernel, gamma, self.degree, self.coef0)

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
