"""From levels and their limits to a state that does not flicker (lesson 12)."""

import numpy as np

from vibkit._internal.validation import Array

STATES = ("normal", "alert", "danger")
CLEAR_AFTER = 5  # recordings in a row, each less than half way to the limit


def latched(excess: Array, persistence: int, at_once: Array | None = None) -> Array:
    """Return whether an alarm is on at each step. No step depends on a later one.

    `excess` is 0 at the baseline and 1 at the limit. The alarm comes on after `persistence` steps
    in a row above 1, or `at_once`, and goes off after `CLEAR_AFTER` in a row below a half.
    """
    is_on, above, below = np.zeros(len(excess), bool), 0, 0
    for step, value in enumerate(excess):
        above, below = (above + 1) * (value > 1), (below + 1) * (value < 0.5)
        is_raised = above >= persistence or (at_once is not None and at_once[step])
        is_on[step] = is_raised or (step > 0 and is_on[step - 1] and below < CLEAR_AFTER)
    return is_on


def states(alert: Array, danger: Array, persistence: int) -> list[str]:
    """Return each step's state, given its excess over the alert limit and the danger limit.

    One step past the danger limit is an alert at once.
    """
    is_danger = latched(danger, persistence)
    is_alert = latched(alert, persistence, at_once=danger > 1) | is_danger
    return [STATES[level] for level in is_alert.astype(int) + is_danger]
