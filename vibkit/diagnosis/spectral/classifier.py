"""The diagnoser's one decision: the nearest condition that accepts a recording wins (lesson 08)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from vibkit._internal.validation import Array
from vibkit.diagnosis.spectral.conditions import Condition, Gate
from vibkit.diagnosis.spectral.new_speeds import AcrossSpeeds
from vibkit.diagnosis.spectral.summary import independent

UNKNOWN = "unknown"
UNCONFIRMED = "unconfirmed state"  # the doubtful part of the baseline, as a condition of its own


@dataclass(frozen=True)
class Decision:
    """The label of some windows taken together, with the distances and limits that decided it."""

    label: Any  #: The nearest condition whose limit they are within, or "unknown".
    nearest: Any  #: That label or, for "unknown", the nearest condition.
    mean: Array  #: Their mean features.
    gates: Mapping[Any, Gate]  #: What each condition measured them with.
    distances: Array
    limits: Array
    by_pattern: bool  #: Whether the speed was new, so that patterns of lines were compared.

    @property
    def table(self) -> pd.DataFrame:
        """Each condition's distance, its limit, and the p-value that says the same."""
        p_values = [
            gate.limit.p_value(distance, limit)
            for gate, distance, limit in zip(
                self.gates.values(), self.distances, self.limits, strict=True
            )
        ]
        columns = {"distance (dB)": self.distances, "limit (dB)": self.limits, "p-value": p_values}
        return pd.DataFrame(columns, pd.Index(list(self.gates), name="condition"))


class Classifier:
    """Compares windows with every known condition.

    Args:
        conditions: By label.
        normal: The healthy label.
    """

    def __init__(self, conditions: Mapping[Any, Condition], normal: Any) -> None:
        self.conditions, self.normal, self.healthy = conditions, normal, conditions[normal]
        self.change_margin = self.healthy.change_margin()
        self.across = {
            label: AcrossSpeeds(own, label == normal) for label, own in conditions.items()
        }

    def decide(self, rows: Array, speed: float) -> Decision:
        """Label windows by their mean: line by line or, if the speed is new, by their pattern."""
        mean, windows = rows.mean(axis=0), independent(len(rows))
        gates = {label: each.gate(mean, speed) for label, each in self.conditions.items()}
        by_line = self._decide(mean, windows, gates, by_pattern=False)
        if by_line.label != UNKNOWN or self.healthy.knows(speed):
            return by_line
        measures = {label: each.measure(mean, speed) for label, each in self.across.items()}
        usual = self.across[self.normal].limit
        if usual is None or not self.across[self.normal].reaches(speed):
            nearest = min(measures, key=lambda label: measures[label](mean))
            return replace(by_line, nearest=nearest)
        gates = {
            label: Gate(measures[label], self.across[label].limit or usual, gate.reference)
            for label, gate in gates.items()
        }
        by_pattern = self._decide(mean, windows, gates, by_pattern=True)
        own = self.across.get(by_pattern.label)
        is_healthy = by_pattern.label == self.normal
        if own and (
            own.is_exceeded_by(mean) or (is_healthy and own.has_a_taller_harmonic(mean, speed))
        ):
            return replace(by_line, nearest=by_pattern.label)
        return by_pattern

    def share_agreeing(self, rows: Array, decision: Decision) -> float:
        """Return the share of windows that, taken alone, get a decision's label."""
        winners = [
            _winners(*self._measured(some, 1, decision.gates))
            for some in np.array_split(rows, 1 + len(rows) // 64)
        ]
        wanted = [*decision.gates, UNKNOWN].index(decision.label)
        return float(np.mean(np.concatenate(winners) == wanted))

    def _decide(
        self, mean: Array, windows: float, gates: Mapping[Any, Gate], by_pattern: bool
    ) -> Decision:
        [distances], [limits] = self._measured(mean[None], windows, gates)
        label = [*gates, UNKNOWN][_winners(distances, limits)]
        nearest = list(gates)[distances.argmin()] if label == UNKNOWN else label
        return Decision(label, nearest, mean, gates, distances, limits, by_pattern)

    def _measured(
        self, rows: Array, windows: float, gates: Mapping[Any, Gate]
    ) -> tuple[Array, Array]:
        """Return distances and limits, both shaped (row, condition)."""
        distances = np.array([gate.measure(rows) for gate in gates.values()], float).T
        limits = np.tile([gate.limit.over(windows) for gate in gates.values()], (len(rows), 1))
        # What is nearer to a fault than to health is never healthy, however wide that limit is.
        healthy = list(gates).index(self.normal)
        nearest_fault = np.delete(distances, healthy, axis=1).min(axis=1, initial=np.inf)
        limits[:, healthy] = np.minimum(limits[:, healthy], nearest_fault)
        return distances, limits


def _winners(distances: Array, limits: Array) -> Array:
    """The position of the nearest condition that accepts, or one past the last if none does."""
    accepted = np.where(distances < limits, distances, np.inf)
    return np.where(accepted.min(axis=-1) < np.inf, accepted.argmin(axis=-1), limits.shape[-1])
