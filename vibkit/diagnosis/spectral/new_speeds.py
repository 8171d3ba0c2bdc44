"""Recognising a condition at a speed that it was not trained at (lesson 08)."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vibkit._internal.validation import Array
from vibkit.diagnosis.operating_states import at_speed
from vibkit.diagnosis.spectral.conditions import Condition, Limit
from vibkit.diagnosis.spectral.distances import LOW_LINE

FEWEST_SPEEDS = 3  # with two, the one held out is compared with too little to set a safe limit
# The next three were chosen on phm09, with each speed held out.
SPREAD = 0.07  # distances at held-out speeds differ by about this share, until data says more
REACH = 1.5  # a new speed may be this much further off than the trained ones lie apart
RISE = 1.5  # times what held-out speeds showed: no line may stand so far above all trained speeds
UNSURE = 1.25  # times wider, for a healthy limit from the fewest speeds: as from a few repeats
LOUDER = 6.0  # dB: nor may most bands, or one low harmonic, be twice as loud
#: A healthy pattern must share at least half of its variance with the one expected.
WIDEST_PATTERN = 10 * np.sqrt(2 - 2 * np.sqrt(0.5))


class AcrossSpeeds:
    """A condition's pattern of lines at each trained speed, with a limit from held-out speeds.

    Attributes:
        limit: On the distance between patterns. None with too few speeds.
    """

    def __init__(self, condition: Condition, is_healthy: bool) -> None:
        self.metric = condition.metric
        self.speeds = np.array([np.median(condition.speeds[rows]) for rows in condition.in_state])
        self.means = np.array([np.median(condition.means[rows], 0) for rows in condition.in_state])
        self.patterns, self.groups = self.metric.pattern(self.means), _speed_groups(self.speeds)
        self.limit: Limit | None = None
        self.highest_rise = np.inf
        if self.groups.max() + 1 < FEWEST_SPEEDS:
            return
        distances, rises = [], []
        for row, speed, group in zip(self.means, self.speeds, self.groups, strict=True):
            distances.append(self.measure(row, speed, self.groups != group)(row))
            rises.append(self._rise(row, self.groups != group))
        windows = np.median([summary.windows for summary in condition.summaries])
        noise = np.median([summary.pattern_noise for summary in condition.summaries])
        false_alarm = condition.settings.false_alarm
        limit = Limit.from_held_out(distances, false_alarm, windows, noise, SPREAD)
        is_unsure = condition.settings.allows_for_few and self.groups.max() < FEWEST_SPEEDS
        decibels = min(limit.decibels * (UNSURE if is_unsure else 1), WIDEST_PATTERN)
        self.limit = replace(limit, decibels=decibels) if is_healthy else limit
        self.highest_rise = RISE * float(np.median(rises))

    def reaches(self, speed: float) -> bool:
        """Whether it was trained at enough speeds, and near enough to this one."""
        trained = np.log(np.sort(self.speeds))
        away = np.abs(trained - np.log(speed)).min()
        return self.limit is not None and away <= REACH * np.diff(trained).max()

    def measure(
        self, row: Array, speed: float, allowed: Array | bool = True
    ) -> Callable[[Array], Array]:
        """Return the distance from the pattern expected at a speed. Near speeds count most.

        Where a speed has several states, the one most like a recording's mean `row` stands for it.
        """
        metric = self.metric
        fit = np.where(allowed, metric.pattern_distance(self.patterns, metric.pattern(row)), np.inf)
        ranked = np.argsort(fit)[: np.sum(fit < np.inf)]
        best = ranked[np.unique(self.groups[ranked], return_index=True)[1]]
        weights = 1 / (np.log(self.speeds[best] / speed) ** 2 + 1e-6)
        expected = np.average(self.patterns[best], axis=0, weights=weights)
        return lambda rows: metric.pattern_distance(metric.pattern(rows), expected)

    def is_exceeded_by(self, row: Array) -> bool:
        """Whether a row is much louder, or has lines much taller, than at any trained speed.

        A pattern overlooks both.
        """
        louder = np.median((row - self.means.max(axis=0))[self.metric.is_level])
        return bool(louder > LOUDER or self._rise(row) > self.highest_rise)

    def has_a_taller_harmonic(self, row: Array, speed: float) -> bool:
        """Whether a row's 1x, 2x or 3x stands far above that of the trained speeds beside it.

        Unbalance or misalignment changes one line, and so hardly changes a pattern.
        """
        below = self.groups[self.speeds < speed].max(initial=0)
        below = min(below, self.groups.max() - 1)
        beside = self.means[np.isin(self.groups, [below, below + 1])].max(axis=0)
        now, before = (np.max(each * self.metric.harmonics, axis=1) for each in (row, beside))
        return bool(LOW_LINE * np.max(now - before) > LOUDER)

    def _rise(self, rows: Array, allowed: Array | slice = slice(None)) -> Array:
        """Return how far lines and levels stand above their highest at any trained speed."""
        highest = self.means[allowed].max(axis=0)
        return self.metric.distance(np.maximum(rows, highest), highest)


def _speed_groups(speeds: Array) -> Array:
    """Number the speeds from the lowest up, so that those that count as the same share a number."""
    ordered = np.sort(speeds)
    lowest = ordered[np.r_[True, ~at_speed(ordered[1:], ordered[:-1])]]
    return np.searchsorted(lowest, speeds, "right") - 1
