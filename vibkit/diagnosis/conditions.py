"""One known condition: its operating states, and how far a recording may be from them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.metrics import euclidean_distances

from vibkit._internal.validation import Array
from vibkit.diagnosis.distances import Ruler
from vibkit.diagnosis.limits import Limit
from vibkit.diagnosis.runs import NEIGHBOURS, Run, at_speed
from vibkit.signals.statistics import median_row

#: No limit exceeds this plus the allowance: 6 dB by default, which is twice the amplitude.
WIDEST = 5.0
NARROWEST = 4.0  # allowances, over the root of the number of runs: a few may agree by luck
WINDOW_NOISE = 2.5  # dB: how far the most changed lines of one window stray by chance


class Gate(NamedTuple):
    """A way to measure rows against a condition, with the limit that goes with it."""

    measure: Callable[[Array], Array]
    limit: Limit
    reference: Array  #: The condition's own features, for showing what changed.


class Condition:
    """The checked runs of one label, with limits set on runs that were held out (lesson 08).

    Args:
        runs: Its training recordings, each with its operating state.
        view: Which of each run's summaries to use.
        ruler: Measures distances in that view.
        false_alarm: The share of new recordings that may be turned away.
        allowance: Added to the limit of a state with one run, and less the more runs it has.

    Attributes:
        members: The positions of each state's runs.
        limits: Each state's limit.
        calibration: What was held out: "recordings" or "blocks of time".
    """

    def __init__(
        self, runs: Sequence[Run], view: int, ruler: Ruler, false_alarm: float, allowance: float
    ) -> None:
        self.runs, self.ruler, self.allowance = runs, ruler, allowance
        self.summaries = [run.summaries[view] for run in runs]
        self.means = np.array([summary.mean for summary in self.summaries])
        self.speeds = np.array([run.speed for run in runs])
        self.groups = np.array([run.group for run in runs])
        states, self.states = np.unique([run.state for run in runs], return_inverse=True)
        self.members = [np.flatnonzero(self.states == state) for state in range(len(states))]
        self.limits, self.calibration = self._calibrate(false_alarm)

    def knows(self, speed: float) -> bool:
        """Whether it was trained at this speed."""
        return bool(at_speed(self.speeds, speed).any())

    def gate(self, row: Array, speed: float) -> Gate:
        """Return the gate of the operating state that a recording's mean `row` is nearest to."""
        if not self.knows(speed):
            speed = self.speeds[np.abs(np.log(self.speeds / speed)).argmin()]
        rows = np.flatnonzero(at_speed(self.speeds, speed))
        differences = self.means[rows] - row
        ranked = rows[np.argsort(np.vecdot(differences, differences))]
        gates = []
        for state in dict.fromkeys(self.states[ranked[:NEIGHBOURS]].tolist()):
            measure, reference = self._against(ranked[self.states[ranked] == state])
            gates.append(Gate(measure, self.limits[state], reference))
        return gates[0] if len(gates) == 1 else min(gates, key=lambda gate: gate.measure(row))

    def _against(self, ranked: Array) -> tuple[Callable[[Array], Array], Array]:
        """Return the distance from the median of one state's nearest runs, and that median."""
        near = ranked[:NEIGHBOURS]
        reference = median_row(self.means[near])
        flutter = median_row(np.array([self.summaries[row].flutter for row in near]))
        return partial(self.ruler.distance, reference=reference, flutter=flutter), reference

    def _calibrate(self, false_alarm: float) -> tuple[list[Limit], str]:
        """Hold out each run that has a repeat, and blocks of time from each that has none."""
        distances, windows, repeated = [], [], 0
        apart = euclidean_distances(self.means)
        for row, summary in enumerate(self.summaries):
            peers = self.members[self.states[row]]
            repeats = peers[self.groups[peers] != self.groups[row]]
            if len(repeats):
                repeated += 1
                measure, _ = self._against(repeats[np.argsort(apart[row, repeats])])
                # Runs that agree far better than the parts of one run do must share samples.
                distances.append(np.fmax(measure(summary.mean), summary.block_distance / 3))
                windows.append(summary.windows)
            else:
                distances.append(np.nan_to_num(summary.block_distance, nan=WINDOW_NOISE))
                windows.append(summary.block_windows)
        limit = Limit.from_held_out(distances, false_alarm, np.median(windows), WINDOW_NOISE)
        limits = []
        for rows in self.members:
            runs = len(set(self.groups[rows]))
            decibels = limit.decibels + 2 * self.allowance / (1 + runs)
            decibels = max(decibels, NARROWEST * self.allowance / runs**0.5)
            decibels = min(decibels, WIDEST + self.allowance)
            limits.append(replace(limit, decibels=decibels))
        return limits, "recordings" if 2 * repeated > len(distances) else "blocks of time"
