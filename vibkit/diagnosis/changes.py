"""Finding where a recording changes, so that its healthy part cannot outvote the rest."""

import numpy as np

from vibkit._internal.validation import Array
from vibkit.diagnosis.distances import Ruler
from vibkit.diagnosis.limits import Limit, independent

SEARCH = 0.05  # a change that could lie in n places must be n ** SEARCH times larger


def find_change(rows: Array, ruler: Ruler, limit: Limit) -> list[Array]:
    """Return the windows on either side of the clearest change, if it passes `limit`."""
    part, rest = _most_different(rows, ruler, limit)
    change = np.abs(ruler.changes(part, rest))
    lines = np.argsort(change)[-ruler.lines :]
    along = rows[:, lines] @ ((part - rest) * change)[lines]
    if np.ptp(along) == 0:
        return []
    # Windows that straddle the change belong to neither side.
    along = (along - along.min()) / np.ptp(along)
    sides = [np.flatnonzero(along > 2 / 3), np.flatnonzero(along < 1 / 3)]
    distance = ruler.distance(*(rows[side].mean(axis=0) for side in sides))
    windows = 1 / sum(1 / independent(len(side)) for side in sides)
    extra = (len(rows) / min(map(len, sides))) ** SEARCH
    return sides if distance > extra * limit.over(windows) else []


def _most_different(rows: Array, ruler: Ruler, limit: Limit) -> tuple[Array, Array]:
    """Return the mean of the stretch that differs most from the rest, and the mean of the rest.

    Stretches of many lengths are tried, so that a brief change is not averaged away and a faint
    one is not lost in the noise of single windows.
    """
    total, pieces = rows.sum(axis=0), len(rows)
    largest, found = 0.0, (rows[0], rows[0])
    while pieces >= 2:
        for some in np.array_split(np.arange(pieces), 1 + pieces // 64):
            ends = np.r_[some, some[-1] + 1] * len(rows) // pieces
            sums = np.add.reduceat(rows[: ends[-1]], ends[:-1])
            counts = np.diff(ends)[:, None].astype(np.float32)
            parts, rests = sums / counts, (total - sums) / (len(rows) - counts)
            excess = ruler.distance(parts, rests) / limit.over(independent(len(rows) // pieces))
            if excess.max() > largest:
                largest, found = excess.max(), (parts[excess.argmax()], rests[excess.argmax()])
        pieces = 2 if 2 < pieces < 6 else pieces // 3
    return found
