"""The switchgear paper's three questions: healthy? a known fault? which one?"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.utils.validation import has_fit_parameter

from vibkit._internal.validation import Array, check_has_healthy, classes_of, one_per_record
from vibkit.features.inputs import checked_features, checked_labels
from vibkit.models.gate import CalibratedGate, check_enough, copied_rows, outlying_rows
from vibkit.models.svm import ScaledOneClassSVM, TunedSVC


class Stages(NamedTuple):
    """Each stage's answer for each record, whether or not the record got that far."""

    healthy: Array  #: The first gate accepts it.
    known: Array  #: The second gate accepts it.
    fault: Array  #: The known fault that the last classifier picks.

    @property
    def exit(self) -> Array:
        """Where each record leaves: 0 as healthy, 1 as a known fault, 2 as unknown."""
        return np.select([self.healthy, self.known], [0, 1], 2)


class CascadeClassifier(ClassifierMixin, BaseEstimator):
    """Classify a record as healthy, as a known fault, or as unknown (lesson 05).

    A "gate" is a novelty detector. The first learns the healthy records alone. What it rejects
    meets the second, which has learned the known faults, and what that accepts goes to the last
    classifier. Trained on healthy records alone, the cascade answers healthy or unknown. The
    method is that of the switchgear paper (Sensors 19, 1949, 2019).

    Args:
        normal: The label of the healthy records.
        false_alarm: The share of new records that each gate may wrongly reject, set by
            `CalibratedGate`. None leaves the gates their own thresholds, as the paper does.
        unknown_label: What to call a record that no gate accepts.
        normal_gate: A one-class estimator for the first gate; by default `ScaledOneClassSVM`.
        fault_gate: The same for the second gate.
        classifier: The estimator that names a fault; by default `TunedSVC`.
        gate_per_fault: Give each fault its own second gate, and ask the gate of the fault that
            the classifier picks. False gives the paper's single gate around all of them, which
            lets through more of the new faults that lie between known ones.

    Attributes:
        classes_: The labels seen in training.
        gates_: The fitted gate of each label. With a single second gate, the faults share it.
        classifier_: The fitted last classifier.
        calibration_: For each label, what its gate held out (see `CalibratedGate`).
        set_aside_: The rows of X that were left out, each with the reason: it is a copy, or lies
            alone and far from its class. With `false_alarm=None`, every row is used.

    >>> X = np.random.default_rng(0).normal(size=(100, 2))
    >>> model = vk.CascadeClassifier().fit([*X, *X + 9], ["normal"] * 100 + ["loose"] * 100)
    >>> model.predict([[0, 0], [9, 9], [0, 30]]).tolist()
    ['normal', 'loose', 'unknown']
    """

    def __init__(
        self,
        normal: Any = "normal",
        false_alarm: float | None = 0.05,
        unknown_label: Any = "unknown",
        normal_gate: BaseEstimator | None = None,
        fault_gate: BaseEstimator | None = None,
        classifier: BaseEstimator | None = None,
        gate_per_fault: bool = True,
    ) -> None:
        self.normal = normal
        self.false_alarm = false_alarm
        self.unknown_label = unknown_label
        self.normal_gate = normal_gate
        self.fault_gate = fault_gate
        self.classifier = classifier
        self.gate_per_fault = gate_per_fault

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Train all three stages on features shaped (record, feature).

        If several rows come from one recording, name it in `groups`: the gates are then
        calibrated on whole recordings, or on blocks of time for a class that has just one.
        """
        X = checked_features(self, X, fitting=True)
        y = checked_labels(y, len(X))
        groups = None if groups is None else one_per_record(groups, len(X), "groups")
        self.classes_ = classes_of(y)
        self._check_labels()
        faults = [label for label in self.classes_.tolist() if label != self.normal]

        self.set_aside_ = {} if self.false_alarm is None else copied_rows(X, y)
        is_distinct = ~np.isin(np.arange(len(X)), list(self.set_aside_))
        for label in self.classes_ if self.false_alarm is not None else []:
            self.set_aside_ |= outlying_rows(X, np.flatnonzero(is_distinct & (y == label)))
        is_used = ~np.isin(np.arange(len(X)), list(self.set_aside_))

        gated = [[self.normal]]
        if faults:
            gated += [[fault] for fault in faults] if self.gate_per_fault else [faults]
        self.gates_: dict[Any, BaseEstimator] = {}
        for labels in gated:
            rows = np.isin(y, labels) & is_distinct
            if self.false_alarm is not None:
                what = "the class " + " with ".join(map(repr, labels))
                what += "" if is_distinct.all() else ", less its copies,"
                check_enough(rows.sum(), self.false_alarm, what)
            rows &= is_used
            gate = self._fit_gate(labels, X[rows], None if groups is None else groups[rows])
            self.gates_ |= dict.fromkeys(labels, gate)
        self.calibration_ = {
            label: getattr(gate, "calibration_", "none") for label, gate in self.gates_.items()
        }

        if len(faults) < 2:  # there is nothing to choose between
            only = (faults or [self.normal])[0]
            self.classifier_ = DummyClassifier().fit(X[y == only], y[y == only])
        else:
            model = TunedSVC() if self.classifier is None else clone(self.classifier)
            self.classifier_ = fit_with_groups(model, X, y, groups, is_used & (y != self.normal))
        return self

    def stages(self, X: ArrayLike) -> Stages:
        """Return what each of the three stages makes of each record."""
        X = checked_features(self, X, fitting=False)
        fault = self.classifier_.predict(X)
        known = np.zeros(len(X), bool)
        for label, gate in self.gates_.items():
            if label != self.normal and (rows := fault == label).any():
                known[rows] = gate.predict(X[rows]) == 1
        return Stages(self.gates_[self.normal].predict(X) == 1, known, fault)

    def predict(self, X: ArrayLike) -> Array:
        """Return a trained label, or `unknown_label`, for each record."""
        return self.decide(self.stages(X))

    def decide(self, stages: Stages) -> Array:
        """Turn the three stages' answers into one label per record."""
        labels = [*self.classes_.tolist(), self.unknown_label]
        is_mixed = isinstance(labels[0], str) != isinstance(labels[-1], str)
        fault = np.searchsorted(self.classes_, stages.fault)
        choice = np.choose(stages.exit, [labels.index(self.normal), fault, -1])
        return np.array(labels, dtype=object if is_mixed else None)[choice]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: Array | None = None) -> float:
        """Return the accuracy. "Unknown" is correct only where y says so."""
        predicted = self.predict(X)
        right = predicted == one_per_record(np.ravel(y), len(predicted), "y")
        return float(np.average(right, weights=sample_weight))

    def _check_labels(self) -> None:
        check_has_healthy(self.classes_.tolist(), self.normal)
        if self.unknown_label in self.classes_.tolist():
            raise ValueError(
                f"{self.unknown_label!r} is both a training label and the answer for unknown "
                "faults. Rename that class, or choose another unknown_label."
            )

    def _fit_gate(self, labels: list[Any], X: Array, groups: Array | None) -> BaseEstimator:
        model = self.normal_gate if labels == [self.normal] else self.fault_gate
        if self.false_alarm is None:
            return (ScaledOneClassSVM() if model is None else clone(model)).fit(X)
        if groups is None and len(labels) > 1:
            # Rows often come sorted by fault, and a fold must not hold out a whole fault.
            X = np.random.default_rng(0).permutation(X)
        gate = clone(model) if isinstance(model, CalibratedGate) else CalibratedGate(model)
        gate.false_alarm = max(self.false_alarm, 1 / (len(X) + 1))  # an outlier may leave too few
        return gate.fit(X, groups=groups)


def fit_with_groups(
    model: BaseEstimator, X: Array, y: Array, groups: Array | None, rows: Array
) -> BaseEstimator:
    """Fit `model` on some rows, and pass on their groups if it can use them."""
    if groups is not None and has_fit_parameter(model, "groups"):
        return model.fit(X[rows], y[rows], groups=groups[rows])
    return model.fit(X[rows], y[rows])
