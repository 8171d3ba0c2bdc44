"""Recognising a condition at a speed that it was not trained at (lesson 08)."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vibkit._internal.validation import Array
from vibkit.diagnosis.conditions import Condition
from vibkit.diagnosis.limits import Limit
from vibkit.diagnosis.runs import speed_groups

FEWEST_SPEEDS = 3  # with two, the one held out is compared with too little to set a safe limit
SPREAD = 0.07  # distances at held-out speeds differ by about this share, until data says more
REACH = 1.5  # a new speed may be this much further off than the trained ones lie apart
RISE = 1.5  # times what held-out speeds showed: no line may stand so far above all trained speeds
LOUDER = 6.0  # dB: nor may most bands be twice as loud
#: A healthy pattern must share at least half of its variance with the one expected.
WIDEST_PATTERN = 10 * np.sqrt(2 - 2 * np.sqrt(0.5))


class AcrossSpeeds:
    """A condition's pattern of lines at each trained speed, with a limit from held-out speeds.

    Attributes:
        limit: On the distance between patterns, at most `widest`. None with too few speeds.
    """

    def __init__(self, condition: Condition, false_alarm: float, widest: float) -> None:
        self.ruler = condition.ruler
        self.speeds = np.array([np.median(condition.speeds[rows]) for rows in condition.members])
        self.means = np.array([np.median(condition.means[rows], 0) for rows in condition.members])
        self.patterns, self.groups = self.ruler.pattern(self.means), speed_groups(self.speeds)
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
        limit = Limit.from_held_out(distances, false_alarm, windows, noise, SPREAD)
        self.limit = replace(limit, decibels=min(limit.decibels, widest))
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
        ruler = self.ruler
        fit = np.where(allowed, ruler.pattern_distance(self.patterns, ruler.pattern(row)), np.inf)
        ranked = np.argsort(fit)[: np.sum(fit < np.inf)]
        best = ranked[np.unique(self.groups[ranked], return_index=True)[1]]
        weights = 1 / (np.log(self.speeds[best] / speed) ** 2 + 1e-6)
        expected = np.average(self.patterns[best], axis=0, weights=weights)
        return lambda rows: ruler.pattern_distance(ruler.pattern(rows), expected)

    def is_exceeded_by(self, row: Array) -> bool:
        """Whether a row is much louder, or has lines much taller, than at any trained speed.

        A pattern overlooks both.
        """
        louder = np.median((row - self.means.max(axis=0))[self.ruler.is_level])
        return bool(louder > LOUDER or self._rise(row) > self.highest_rise)

    def _rise(self, rows: Array, allowed: Array | slice = slice(None)) -> Array:
        """Return how far lines and levels stand above their highest at any trained speed."""
        highest = self.means[allowed].max(axis=0)
        return self.ruler.distance(np.maximum(rows, highest), highest)
