"""A novelty detector, or "gate", set to a false-alarm rate, and the rows that would mislead it."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, OutlierMixin, clone

from vibkit._internal.validation import Array, check_false_alarm, one_per_record
from vibkit.features.inputs import checked_features
from vibkit.models.svm import ScaledOneClassSVM

FOLDS = 5

FEWEST = 6  # rows that it takes to tell what is usual
SURE = 19  # with fewer rows than this the percentile is unsure, so the reach grows
REACH = 2.5  # steps beyond the median distance; one step, on a log scale, is the 90th percentile
LEAST_RATIO = 1.7  # to the median distance, for classes whose rows are all about equally far out
COMPANY = 3  # far rows that lie together, this many or more, are a rare state of the machine


class CalibratedGate(OutlierMixin, BaseEstimator):
    """Set a one-class model's threshold on held-out data, to a false-alarm rate (lesson 05).

    The training records are cut into five folds, and each fold is scored by a copy of the model
    that never saw it. A new record is scored by the same copies. Its p-value is the share of
    held-out records that score at least as low, and it is rejected when that share is
    `false_alarm` or less. This is cross-conformal prediction (Vovk, 2015).

    Args:
        estimator: Any one-class model whose `decision_function` is higher for typical records.
            The default is `ScaledOneClassSVM`.
        false_alarm: The share of typical new records to reject.
        allowance: How much lower new records may score than held-out blocks of time, which cannot
            show what differs between recordings. It is divided by the number of groups.

    Attributes:
        calibration_: What was held out: "recordings" (whole groups), "blocks of time" (one
            group, cut up) or "records" (no groups given, so each row counts as its own).
            Blocks understate the scatter between days and remountings.
        estimators_: The fitted copies.
        held_out_scores_: For each copy, the sorted scores of the fold it never saw.

    >>> X = np.random.default_rng(0).normal(size=(100, 2))
    >>> vk.CalibratedGate(false_alarm=0.05).fit(X).predict([[0, 0], [9, 9]])
    array([ 1, -1])
    """

    def __init__(
        self,
        estimator: BaseEstimator | None = None,
        false_alarm: float = 0.05,
        allowance: float = 0.0,
    ) -> None:
        self.estimator = estimator
        self.false_alarm = false_alarm
        self.allowance = allowance

    def fit(
        self, X: ArrayLike, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        """Fit and calibrate. Rows that share a group are held out together.

        The rows of a lone group must be in time order, and must not overlap.
        """
        X = checked_features(self, X, fitting=True)
        check_enough(len(X), self.false_alarm, "X")
        n_groups = 0
        if groups is not None:
            names, codes = np.unique(one_per_record(groups, len(X), "groups"), return_inverse=True)
            n_groups = len(names)
        if n_groups >= 2:
            self.calibration_ = "recordings"
            folds = [np.flatnonzero(codes % FOLDS == fold) for fold in range(min(FOLDS, n_groups))]
        else:
            self.calibration_ = "blocks of time" if n_groups else "records"
            folds = np.array_split(np.arange(len(X)), min(FOLDS, len(X)))

        self.estimators_, self.held_out_scores_ = [], []
        for rows in folds:
            copy = ScaledOneClassSVM() if self.estimator is None else clone(self.estimator)
            scores = copy.fit(np.delete(X, rows, axis=0)).decision_function(X[rows])
            self.estimators_.append(copy)
            self.held_out_scores_.append(np.sort(scores) - self.allowance / (n_groups or len(X)))
        return self

    def raw_scores(self, X: ArrayLike) -> Array:
        """Return each copy's own score for each record, shaped (copy, record)."""
        X = checked_features(self, X, fitting=False)
        return np.array([copy.decision_function(X) for copy in self.estimators_])

    def p_values(self, raw_scores: Array) -> Array:
        """Turn `raw_scores` into the share of held-out records that scored at least as low."""
        tied = raw_scores + 1e-9 * np.abs(raw_scores)  # a tie counts, despite rounding
        pairs = zip(self.held_out_scores_, tied, strict=True)
        as_low = np.sum([np.searchsorted(held_out, own, "right") for held_out, own in pairs], 0)
        return (1 + as_low) / (1 + sum(map(len, self.held_out_scores_)))

    def score_samples(self, X: ArrayLike) -> Array:
        """Return each record's p-value: small when few held-out records scored as low."""
        return self.p_values(self.raw_scores(X))

    @property
    def threshold_(self) -> float:
        """The model's score below which, approximately, a record is rejected."""
        scores = np.sort(np.concatenate(self.held_out_scores_))
        return float(scores[max(1, math.floor(self.offset_ * (len(scores) + 1))) - 1])

    @property
    def offset_(self) -> float:
        """The smallest p-value that passes."""
        return self.false_alarm * (1 + 1e-9)

    def decision_function(self, X: ArrayLike) -> Array:
        """Return a score that is negative for the records rejected."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: ArrayLike) -> Array:
        """Return 1 for the records accepted, and -1 for those rejected."""
        return np.where(self.decision_function(X) >= 0, 1, -1)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "held_out_scores_")


def check_enough(n_records: int, false_alarm: float, what: str) -> None:
    """Refuse a rate that so few records cannot support: n give p-values down to 1 / (n + 1)."""
    check_false_alarm(false_alarm)
    needed = max(3, math.ceil(round(1 / false_alarm, 6)) - 1)
    if n_records < needed:
        lowest = math.ceil(1000 / (n_records + 1)) / 1000
        other_way = f", or raise false_alarm to {lowest:g}" if n_records >= 3 else ""
        raise ValueError(
            f"false_alarm={false_alarm:g} needs at least {needed} records to calibrate on, but "
            f"{what} has {n_records} sample(s). Add records{other_way}."
        )


def copied_rows(X: Array, y: Array) -> dict[int, str]:
    """Return a reason for each row that repeats an earlier one. Under two labels it is an error."""
    first: dict[bytes, int] = {}
    copies, labels = {}, y.tolist()
    for row, values in enumerate(X + 0.0):  # so that -0.0 equals 0.0
        original = first.setdefault(values.tobytes(), row)
        if labels[original] != labels[row]:
            raise ValueError(
                f"Rows {original} and {row} of X are the same, but are labelled "
                f"{labels[original]!r} and {labels[row]!r}. Remove one, or correct its label."
            )
        if original != row:
            copies[row] = f"a copy of row {original}"
    return copies


def outlying_rows(X: Array, rows: Array) -> dict[int, str]:
    """Return a reason for each of one class's `rows` that lies alone, far from all the others."""
    if len(rows) < FEWEST:
        return {}
    ninetieth = int(0.9 * (len(rows) - 1))
    deviation = X[rows] - np.median(X[rows], axis=0)
    sizes = np.sort(np.abs(deviation), axis=0)
    # A feature that seldom moves is measured by its second largest move, or else by next to none.
    spread = np.where(sizes[ninetieth] > 0, sizes[ninetieth], sizes[-2])
    deviation /= np.maximum(spread, 1e-9 * sizes[-1]) + np.finfo(float).tiny
    distance = np.linalg.norm(deviation, axis=1)
    usual, high = np.sort(distance)[[len(rows) // 2, ninetieth]]
    limit = usual * max(LEAST_RATIO, (high / usual) ** REACH) * max(1, SURE / len(rows))
    is_blank = ~X[rows].any(axis=1)  # as from a dead sensor: it gets no benefit of the doubt
    far = np.flatnonzero(distance > np.where(is_blank, high, limit))
    company = np.sum(cdist(deviation[far], deviation[far]) < distance[far, None] / 2, axis=1)
    return {
        int(rows[each]): f"{distance[each] / usual:.3g} times as far out as is usual in its class"
        for each in far[company < COMPANY]
    }
