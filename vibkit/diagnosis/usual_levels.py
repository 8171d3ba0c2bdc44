"""A healthy machine's levels in each of its operating states, and how much they scatter."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from vibkit._internal.validation import Array
from vibkit.diagnosis.runs import at_speed

APART = 5  # times the usual step between neighbours: levels this far apart are another state
LEAST_APART = 2.0  # dB: but levels this close never are
STRAY = 0.15  # one or two recordings, if they are less than this share at their speed, are no state


class UsualLevels(NamedTuple):
    """A row for each operating state."""

    levels: Array  #: The median of each level, shaped (state, channel, level).
    scatter: Array  #: Its standard deviation, as a share of it.
    speeds: Array
    counts: Array  #: How many recordings show it.


def usual_levels(levels: Array, speeds: Array) -> tuple[UsualLevels, Array]:
    """Sort recordings' levels into states. Also return which recordings belong to none."""
    decibels = 20 * np.log10(levels.reshape(len(levels), -1))
    same_speed = at_speed(speeds[:, None], speeds)
    apart = np.where(same_speed, cdist(decibels, decibels, "chebyshev"), np.inf)
    np.fill_diagonal(apart, np.inf)
    steps = apart.min(axis=1)
    # With only a few recordings, the step between neighbours may be the one between two states.
    step = np.median(steps[steps < np.inf]) if np.sum(steps < np.inf) >= 6 else 0
    state = connected_components(apart <= max(APART * step, LEAST_APART), directed=False)[1]
    sizes = np.bincount(state)[state]
    is_stray = (sizes <= 2) & (sizes < STRAY * same_speed.sum(axis=1))
    is_stray |= (sizes == 1) & (same_speed @ (sizes > 2) > same_speed.sum(axis=1) / 2)
    is_stray &= not is_stray.all()

    members = [state == each for each in np.unique(state[~is_stray])]
    middles = np.array([np.median(levels[rows], axis=0) for rows in members])
    shares = [levels[rows] / middle - 1 for rows, middle in zip(members, middles, strict=True)]
    pooled = _scatter(np.concatenate(shares))
    scatter = np.array([_scatter(own) if len(own) >= 8 else pooled for own in shares])
    state_speeds = np.array([np.median(speeds[rows]) for rows in members])
    return UsualLevels(middles, scatter, state_speeds, np.sum(members, axis=1)), is_stray


def _scatter(shares: Array) -> Array:
    """The standard deviation. The largest may be wild, so it counts as twice the next at most."""
    sizes = np.sort(np.abs(shares), axis=0)
    return np.sqrt(
        np.sum(np.minimum(sizes, 2 * sizes[-2:][0]) ** 2, axis=0) / max(1, len(sizes) - 1)
    )
