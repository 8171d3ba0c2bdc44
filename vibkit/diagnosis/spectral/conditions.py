"""One known condition: its operating states, and how far a recording may be from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from sklearn.metrics import euclidean_distances

from vibkit._internal.validation import Array
from vibkit.diagnosis.baseline import Member
from vibkit.diagnosis.operating_states import at_speed
from vibkit.diagnosis.spectral.distances import Metric
from vibkit.diagnosis.spectral.summary import Summary

# Chosen on the healthy recordings of ims and the simulators: see Results, False alarms.
USUAL_SPREAD = 0.16  # distances between repeats differ by about this share, until data says more
PRIOR_RUNS = 4  # how many held-out runs that assumption is worth
TAIL = 6  # degrees of freedom of Student's t: far runs are commoner than a normal curve says

#: No limit exceeds this plus the allowance: 6 dB by default, which is twice the amplitude.
WIDEST = 5.0
# These were chosen on the healthy recordings of ims and the simulators: see Results.
NARROWEST = 4.0  # allowances, over the root of the number of runs: a few may agree by luck
WINDOW_NOISE = 2.5  # dB: how far the most changed lines of one window stray by chance
NEIGHBOURS = 5  # the most runs that a recording is compared with in one state
UNSURE = 4.0  # a limit from n repeats is larger by the share UNSURE / n², as they miss some scatter


@dataclass(frozen=True)
class Limit:
    """A limit on a distance, which a known condition exceeds with probability `false_alarm`."""

    decibels: float
    spread: float  #: The standard deviation of the logarithm of held-out distances.
    false_alarm: float
    windows: float  #: How many independent windows each held-out run had.
    noise: float  #: The distance that chance alone gives to a single window.

    @classmethod
    def from_held_out(
        cls,
        distances: ArrayLike,
        false_alarm: float,
        windows: float,
        noise: float,
        usual_spread: float = USUAL_SPREAD,
    ) -> "Limit":
        """Set the limit from the middle of held-out distances, so that no wild one can move it."""
        logs = np.log(np.maximum(distances, 0.1))
        middle = np.median(logs)
        # Distances have a long upper tail, so the spread is taken from that side alone.
        above = np.sort(logs[logs >= middle] - middle)
        # The farthest run may be wild, so it counts as only a little farther than the next.
        above = np.minimum(above, above[-2:][0] + usual_spread)
        spreads, weights = [np.sqrt(np.mean(above**2)), usual_spread], [len(logs) - 1, PRIOR_RUNS]
        spread = float(np.average(spreads, weights=weights))
        decibels = float(np.exp(middle - special.stdtrit(TAIL, false_alarm) * spread))
        return cls(decibels, spread, false_alarm, windows, noise)

    def over(self, windows: float) -> float:
        """Return the limit for the mean of so many windows. Fewer average out less noise."""
        extra = self.noise**2 * max(0, 1 / windows - 1 / self.windows)
        return float(np.sqrt(self.decibels**2 + extra))

    def p_value(self, distance: float, limit: float) -> float:
        """Return the share of runs expected to be as far, which is `false_alarm` at `limit`."""
        beyond = np.log(max(distance, 1e-9) / max(limit, 1e-9)) / self.spread
        return float(special.stdtr(TAIL, special.stdtrit(TAIL, self.false_alarm) - beyond))


class Calibration(NamedTuple):
    """How limits are set. See `Diagnoser` and `Baseline`."""

    false_alarm: float
    allowance: float
    allows_for_few: bool


class Gate(NamedTuple):
    """A way to measure rows against a condition, with the limit that goes with it."""

    measure: Callable[[Array], Array]
    limit: Limit
    reference: Array  #: The condition's own features, for showing what changed.


class Condition:
    """The checked runs of one label, with limits set on runs that were held out (lesson 08).

    Args:
        members: Its training recordings, each with its operating state.
        summaries: Their spectra.
        metric: Measures distances between those.
        settings: How to set limits.

    Attributes:
        in_state: The positions of each state's members.
        limits: Each state's limit.
        calibration: What was held out: "recordings" or "blocks of time".
    """

    def __init__(
        self,
        members: Sequence[Member],
        summaries: Sequence[Summary],
        metric: Metric,
        settings: Calibration,
    ) -> None:
        self.members, self.summaries, self.metric = members, summaries, metric
        self.settings = settings
        self.means = np.array([summary.mean for summary in summaries])
        self.speeds = np.array([each.speed for each in members])
        self.groups = np.array([each.group for each in members])
        states, self.states = np.unique([each.state for each in members], return_inverse=True)
        self.in_state = [np.flatnonzero(self.states == state) for state in range(len(states))]
        self.limits, self.calibration = self._calibrate()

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

    def change_margin(self) -> float:
        """Return how many times its limit a change within a recording must be, to count.

        A machine whose speed or load wanders changes within every recording. Half of `false_alarm`
        goes to this test.
        """
        shares = [
            each.change / self.limits[state].over(each.change_windows)
            for each, state in zip(self.summaries, self.states, strict=True)
            if not np.isnan(each.change)
        ]
        limit = shares and Limit.from_held_out(shares, self.settings.false_alarm / 2, 1, 0)
        return max(1, limit.decibels) if limit else 1

    def _against(self, ranked: Array) -> tuple[Callable[[Array], Array], Array]:
        """Return the distance from the median of one state's nearest runs, and that median."""
        nearest = [self.summaries[row] for row in ranked[:NEIGHBOURS]]
        reference, variance = np.median([(each.mean, each.variance) for each in nearest], axis=0)
        return partial(self.metric.distance, reference=reference, variance=variance), reference

    def _calibrate(self) -> tuple[list[Limit], str]:
        """Hold out each run that has a repeat, and blocks of time from each that has none."""
        false_alarm, allowance, allows_for_few = self.settings
        distances, windows, repeated = [], [], 0
        apart = euclidean_distances(self.means)
        for row, summary in enumerate(self.summaries):
            peers = self.in_state[self.states[row]]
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
        widening = 1 + UNSURE / max(repeated, 4) ** 2 if repeated and allows_for_few else 1
        limits = []
        for rows in self.in_state:
            runs = len(set(self.groups[rows]))
            decibels = widening * limit.decibels + 2 * allowance / (1 + runs)
            decibels = max(decibels, NARROWEST * allowance / runs**0.5)
            decibels = min(decibels, WIDEST + allowance)
            limits.append(replace(limit, decibels=decibels))
        return limits, "recordings" if 2 * repeated > len(distances) else "blocks of time"
