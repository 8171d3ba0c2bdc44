"""The principal components of a matrix, as many as a share of the variance needs (lesson 04)."""

from contextlib import suppress

import numpy as np
from scipy.linalg import LinAlgError, eigh_tridiagonal, eigvalsh_tridiagonal, lapack

from vibkit._internal.progress import progress_bar
from vibkit._internal.validation import Array

NO_DIFFERENCE = (
    "The kernel sees no difference between the records. Check that they vary, "
    "and standardise the features or raise gamma."
)
SLOW = 2000  # rows: from here on each step is long enough to want a progress bar at once


class KernelComponents:
    """Kernel PCA of the training records' kernel matrix, which it overwrites.

    Attributes:
        eigenvalues: The centred matrix's, largest first.
        axes: Each kept component, as a weight for each training record.
    """

    def __init__(self, matrix: Array, retain: float) -> None:
        self.column_means = matrix.mean(axis=0)
        self.eigenvalues, vectors = leading_eigenvectors(self._centred(matrix), retain)
        self.axes = vectors * (signs_of(vectors) / np.sqrt(self.eigenvalues[: vectors.shape[1]]))

    def scores(self) -> Array:
        """Return the training records' scores."""
        return self.axes * self.eigenvalues[: self.axes.shape[1]]

    def scores_of(self, rows: Array) -> Array:
        """Return new records' scores, given their kernel with each training record."""
        return self._centred(rows) @ self.axes

    def _centred(self, rows: Array) -> Array:
        rows -= self.column_means
        rows -= rows.mean(axis=1, keepdims=True)
        return rows


def leading_eigenvectors(matrix: Array, retain: float) -> tuple[Array, Array]:
    """Return a symmetric matrix's non-zero eigenvalues, and the vectors of enough to hold `retain`.

    These are the three steps of `scipy.linalg.eigh`: reflect the matrix until three diagonals are
    left, solve that, and reflect its eigenvectors back. Taking them one by one lets us leave out
    of the last step the vectors that are not kept. The matrix is overwritten.
    """
    room = 128 * (len(matrix) + 64)  # LAPACK's working space
    with progress_bar("Components", 3, delay=0 if len(matrix) >= SLOW else 2) as bar:
        mirrors, diagonal, beside, sizes, _ = lapack.dsytrd(matrix.T, 1, room, overwrite_a=True)
        bar.update()
        values, vectors = _of_three_diagonals(diagonal, beside, retain)
        bar.update()
        if len(matrix) > 1:  # no reflection moves the first row
            vectors[1:] = lapack.dormqr("L", "N", mirrors[1:, :-1], sizes, vectors[1:], room)[0]
    return values, vectors


def _of_three_diagonals(diagonal: Array, beside: Array, retain: float) -> tuple[Array, Array]:
    n, vectors = len(diagonal), None
    if n < SLOW:
        values, vectors = eigh_tridiagonal(diagonal, beside)
    else:  # first see how many vectors are wanted: a few are quicker to find one by one
        values = eigvalsh_tridiagonal(diagonal, beside)
    if -values[0] > max(1e-5 * values[-1], 1e-10):  # more than rounding, by scikit-learn's rule
        raise ValueError(
            "The kernel has negative eigenvalues, so it has no variance to share. "
            "Standardise the features, and keep coef0 at zero or more."
        )
    values = values[values > 1e-12 * values[-1]][::-1]
    if len(values) == 0:
        raise ValueError(NO_DIFFERENCE)
    kept = components_needed(values / values.sum(), retain)
    if vectors is None and kept < n / 10:
        last = n - kept, n - 1
        with suppress(LinAlgError):  # as when the last one kept is one of many equals
            _, vectors = eigh_tridiagonal(diagonal, beside, select="i", select_range=last)
    if vectors is None:
        _, vectors = eigh_tridiagonal(diagonal, beside)
    return values, vectors[:, ::-1][:, :kept]


def signs_of(scores: Array) -> Array:
    """Return the sign of each component's largest score. It is arbitrary, and flips figures."""
    return np.where(scores.max(axis=0) >= -scores.min(axis=0), 1.0, -1.0)


def components_needed(explained_share: Array, retain: float) -> int:
    """Return how many of the leading shares it takes to reach `retain`."""
    enough = int(np.searchsorted(np.cumsum(explained_share), retain - 1e-12)) + 1
    return min(enough, len(explained_share))
