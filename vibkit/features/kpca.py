"""Kernel PCA that keeps as many components as a share of the variance needs."""

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.decomposition import PCA, KernelPCA

from vibkit._internal.validation import Array, check_count, check_positive, check_share
from vibkit.features.inputs import checked_features

KERNELS = ("linear", "rbf", "poly")
NO_DIFFERENCE = (
    "The kernel sees no difference between the records. Check that they vary, "
    "and standardise the features or raise gamma."
)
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
        if self.kernel == "linear":  # this needs no record-by-record matrix
            self.pca_ = PCA(svd_solver="full")
            scores = self.pca_.fit_transform(X - self.origin_)
        else:
            settings = {"gamma": self.gamma, "degree": self.degree, "coef0": self.coef0}
            self.pca_ = KernelPCA(kernel=self.kernel, **settings)
            scores = self._guarded(self.pca_.fit_transform, X)
        values = np.sum(scores**2, axis=0)
        self.eigenvalues_ = values[values > 1e-12 * values.max(initial=0)]
        if len(self.eigenvalues_) == 0:
            raise ValueError(NO_DIFFERENCE)
        self.explained_share_ = self.eigenvalues_ / values.sum()
        self.n_components_ = components_needed(self.explained_share_, self.retain)
        scores = scores[:, : self.n_components_]
        # A component's sign is arbitrary. Fixing it keeps figures from flipping.
        self.signs_ = np.sign(scores[np.abs(scores).argmax(axis=0), np.arange(self.n_components_)])
        return scores * self.signs_

    def transform(self, X: ArrayLike) -> Array:
        """Return the records' scores on the kept components."""
        X = checked_features(self, X, fitting=False)
        return self._guarded(self.pca_.transform, X)[:, : self.n_components_] * self.signs_

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def _guarded(self, step: Callable[[Array], Array], X: Array) -> Array:
        try:
            with np.errstate(over="raise"):
                return np.asarray(step(X - self.origin_))
        except FloatingPointError:
            raise ValueError(
                "The kernel overflows. Standardise the features or lower the degree."
            ) from None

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
