"""What the diagnoser remembers of each training recording, and which ones repeat each other."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import euclidean_distances

from vibkit._internal.validation import Array
from vibkit.diagnosis.distances import Ruler
from vibkit.diagnosis.limits import independent

SAME_SPEED = 0.03  # runs whose speeds are this close can be repeats of each other
NEIGHBOURS = 5  # the most runs that a recording is compared with in one state
BLOCK = 3  # the most windows in a block of time


@dataclass(frozen=True)
class Summary:
    """The windows of one recording, boiled down."""

    mean: Array
    flutter: Array  #: Each feature's variance from window to window.
    windows: float  #: How many independent windows it is worth.
    block_windows: float  #: The same for one of its blocks of time.
    block_distance: float  #: How far a block of time typically is from the other windows.
    pattern_noise: float  #: How far a window's pattern typically is from that of the mean.

    @classmethod
    def of(cls, rows: Array, ruler: Ruler) -> "Summary":
        """Sum up half-overlapping windows, shaped (window, feature)."""
        mean, flutter = rows.mean(axis=0), rows.var(axis=0, ddof=int(len(rows) > 1))
        size = max(1, min(BLOCK, (len(rows) - 1) // 2))
        distances = []
        for start in np.unique(np.linspace(0, len(rows) - size, 2 + len(rows) // 16).astype(int)):
            # The windows on either side of a block share samples with it.
            shared = rows[max(0, start - 1) : start + size + 1]
            if others := len(rows) - len(shared):
                rest = (mean * len(rows) - shared.sum(axis=0)) / others
                distances.append(ruler.distance(rows[start : start + size].mean(axis=0), rest))
        patterns = ruler.pattern(rows[:: 1 + len(rows) // 8])
        noise = float(np.median(ruler.pattern_distance(patterns, ruler.pattern(mean))))
        block_distance = float(np.median(distances)) if distances else np.nan
        return cls(mean, flutter, independent(len(rows)), independent(size), block_distance, noise)


@dataclass
class Run:
    """One training recording."""

    name: str
    label: Any
    group: int  #: Runs of one group are held out together.
    stated: int  #: Which of the user's own operating states it is in.
    speed: float  #: The shaft's speed in Hz, or 1 if none is known.
    seconds: float
    level: Array  #: Each channel's RMS in a typical moment.
    summaries: list[Summary]  #: In the model's own cells, and last in those for a stated speed.
    state: int = 0  #: Which of its condition's operating states it is in.


def packed(runs: Sequence[Run]) -> tuple[list[dict[str, Any]], dict[str, Array]]:
    """Return runs as plain facts and as arrays, to be saved."""
    facts = [vars(run) | {"level": run.level.tolist(), "summaries": None} for run in runs]
    arrays = {
        f"{name} {view}": np.array([getattr(run.summaries[view], name) for run in runs])
        for view, summary in enumerate(runs[0].summaries)
        for name in vars(summary)
    }
    return facts, arrays


def unpacked(facts: Sequence[dict[str, Any]], arrays: dict[str, Array]) -> list[Run]:
    """Undo `packed`."""
    names = [each.name for each in fields(Summary)]
    views = [
        list(map(Summary, *(arrays[f"{name} {view}"] for name in names)))
        for view in range(len(arrays) // len(names))
    ]
    return [
        Run(**own | {"level": np.array(own["level"]), "summaries": summaries})
        for own, *summaries in zip(facts, *views, strict=True)
    ]


def at_speed(speeds: Array, speed: Array | float) -> Array:
    """Return which of the speeds count as the same as `speed`."""
    return np.abs(np.log(speeds / speed)) <= SAME_SPEED


def speed_groups(speeds: Array) -> Array:
    """Number the speeds, so that those that count as the same share a number."""
    ordered = np.sort(speeds)
    lowest = ordered[np.r_[True, ~at_speed(ordered[1:], ordered[:-1])]]
    return np.searchsorted(lowest, speeds, "right") - 1


def neighbour_distances(runs: Sequence[Run], ruler: Ruler) -> Array:
    """Return the distance from each run to its few nearest at that speed; else infinity."""
    means = np.array([run.summaries[0].mean for run in runs])
    speeds, stated = np.array([(run.speed, run.stated) for run in runs]).T
    rough = euclidean_distances(means)
    rough[~at_speed(speeds[:, None], speeds) | (stated[:, None] != stated)] = np.inf
    np.fill_diagonal(rough, np.inf)
    distances = np.full(rough.shape, np.inf)
    for row, run in enumerate(runs):
        near = [n for n in np.argsort(rough[row])[:NEIGHBOURS] if rough[row, n] < np.inf]
        distances[row, near] = ruler.distance(means[near], means[row], run.summaries[0].flutter)
    return distances


def find_states(distances: Array, ceiling: float) -> Array:
    """Number the operating states, given `neighbour_distances`: repeats share a number.

    A repeat is within the ceiling, and at most twice as far as repeats usually are.
    """
    mutual = np.maximum(distances, np.where(np.isinf(distances.T), 0, distances.T))
    nearest = mutual.min(axis=1)
    usual = np.median(nearest[nearest <= ceiling]) if (nearest <= ceiling).any() else 0
    is_repeat = mutual <= np.clip(2 * usual, 0.75 * ceiling, ceiling)
    return connected_components(sparse.csr_array(is_repeat), directed=False)[1]
