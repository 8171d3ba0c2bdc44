"""What one recording's windows show: their statistics, and the clearest change among them.

A change is looked for so that a healthy part cannot outvote the rest.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vibkit._internal.validation import Array
from vibkit.diagnosis.spectral.distances import Metric

BLOCK = 3  # the most windows in a block of time

#: A change that could lie in n places is divided by n to this power. Chosen on the simulators.
SEARCH = 0.05


class Summary(NamedTuple):
    """The statistics of one recording's windows."""

    mean: Array
    variance: Array  #: Of each feature, from window to window.
    windows: float  #: How many independent windows it is worth.
    block_windows: float  #: The same for one of its blocks of time.
    block_distance: float  #: How far a block of time typically is from the other windows.
    pattern_noise: float  #: How far a window's pattern typically is from that of the mean.
    change: float = np.nan  #: The size of its clearest `Change`, if that was looked for.
    change_windows: float = np.nan  #: And how many independent windows that rests on.

    @classmethod
    def of(cls, rows: Array, metric: Metric) -> "Summary":
        """Sum up half-overlapping windows, shaped (window, feature)."""
        mean, variance = rows.mean(axis=0), rows.var(axis=0, ddof=int(len(rows) > 1))
        size = max(1, min(BLOCK, (len(rows) - 1) // 2))
        distances = []
        for start in np.unique(np.linspace(0, len(rows) - size, 2 + len(rows) // 16).astype(int)):
            # The windows on either side of a block share samples with it.
            shared = rows[max(0, start - 1) : start + size + 1]
            if others := len(rows) - len(shared):
                rest = (mean * len(rows) - shared.sum(axis=0)) / others
                distances.append(metric.distance(rows[start : start + size].mean(axis=0), rest))
        patterns = metric.pattern(rows[:: 1 + len(rows) // 8])
        noise = float(np.median(metric.pattern_distance(patterns, metric.pattern(mean))))
        block_distance = float(np.median(distances)) if distances else np.nan
        return cls(mean, variance, independent(len(rows)), independent(size), block_distance, noise)

    def select(self, channels: Sequence[int], out_of: int) -> "Summary":
        """Return the summary of only some of the channels."""
        mean, variance = (each.reshape(out_of, -1)[list(channels)].ravel() for each in self[:2])
        return self._replace(mean=mean, variance=variance)


def independent(windows: int | Array) -> float:
    """Return how many separate windows are worth as much as so many half-overlapping ones."""
    return float((2 * windows + 1) / 3)


class Change(NamedTuple):
    """The clearest difference between a part of a recording and the rest."""

    sides: list[Array]  #: The windows of each.
    size: float  #: Their distance in dB, less what the search for it adds.
    windows: float  #: The number of independent windows whose mean scatters as much.


def clearest_change(rows: Array, metric: Metric) -> Change | None:
    """Return the clearest change among windows, shaped (window, feature), if any two differ."""
    part, rest = _most_different(rows, metric)
    change = np.abs(metric.changes(part, rest))
    lines = np.argpartition(change, -metric.lines)[-metric.lines :]
    along = rows[:, lines] @ ((part - rest) * change)[lines]
    if np.ptp(along) == 0:
        return None
    # Windows that straddle the change belong to neither side.
    along = (along - along.min()) / np.ptp(along)
    sides = [np.flatnonzero(along > 2 / 3), np.flatnonzero(along < 1 / 3)]
    distance = float(metric.distance(*(rows[side].mean(axis=0) for side in sides)))
    windows = 1 / sum(1 / independent(len(side)) for side in sides)
    return Change(sides, distance / (len(rows) / min(map(len, sides))) ** SEARCH, windows)


def _most_different(rows: Array, metric: Metric) -> tuple[Array, Array]:
    """Return the mean of the stretch that differs most from the rest, and the mean of the rest.

    Stretches of many lengths are tried, so that a brief change is not averaged away and a faint
    one is not lost in the noise of single windows.
    """
    total, pieces = rows.sum(axis=0), len(rows)
    largest, found = 0.0, (rows[0], rows[0])
    while pieces >= 2:
        # Limits are about as large as one window's noise, and that noise averages out.
        scale = np.sqrt(1 + 1 / independent(len(rows) // pieces))
        for some in np.array_split(np.arange(pieces), 1 + pieces // 64):
            ends = np.r_[some, some[-1] + 1] * len(rows) // pieces
            sums = np.add.reduceat(rows[: ends[-1]], ends[:-1])
            counts = np.diff(ends)[:, None].astype(np.float32)
            parts, rests = sums / counts, (total - sums) / (len(rows) - counts)
            excess = metric.distance(parts, rests) / scale
            if excess.max() > largest:
                largest, found = excess.max(), (parts[excess.argmax()], rests[excess.argmax()])
        pieces = 2 if 2 < pieces < 6 else pieces // 3
    return found
