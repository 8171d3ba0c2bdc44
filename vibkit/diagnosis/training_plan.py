"""The diagnoser's two choices about its training data: the window, and what to hold out."""

import numpy as np

from vibkit._internal.validation import Array
from vibkit.dataset import Dataset
from vibkit.features.line_spectra import length_of

LONGEST_TURNS, SHORTEST_TURNS = 32, 4
LONGEST_SECONDS, SHORTEST_SAMPLES = 2.0, 32
SAME_SPEED = 0.03  # runs whose speeds are this close are repeats of each other


def window_length(data: Dataset, in_orders: bool, needed: int) -> int:
    """Return the longest window, in turns or samples, that gives each class `needed` windows."""
    lengths = [
        np.array([length_of(recording.cut(part), in_orders) for part in recording.stretches()])
        for recording in data.recordings
    ]
    by_class = {
        label: np.concatenate([lengths[row] for row in np.flatnonzero(data.labels == label)])
        for label in np.unique(data.labels).tolist()
    }
    shortest, longest = SHORTEST_TURNS, LONGEST_TURNS
    if not in_orders:
        shortest, longest = SHORTEST_SAMPLES, max(256, int(LONGEST_SECONDS * data.fs))
    unit, per_unit = ("turns", 1.0) if in_orders else ("s", 1 / data.fs)

    # A tenth is left spare, so that a new recording may be a little shorter or slower.
    briefest = int(np.argmin([own.max() for own in lengths]))
    window = min(longest, int(0.9 * lengths[briefest].max())) // 2 * 2
    if window < shortest:
        raise ValueError(
            f"The recording {data.recordings[briefest].name!r} is too short: it needs "
            f"{np.ceil(shortest / 0.9) * per_unit:.3g} {unit} without a gap. Leave it out."
        )
    while scarce := [label for label, own in by_class.items() if np.sum(own // window) < needed]:
        if window == shortest:
            raise ValueError(
                f"There is too little of {scarce[0]!r} to calibrate on: this false-alarm rate "
                f"needs {needed * shortest * per_unit:.3g} {unit} of it. "
                "Record more, or raise false_alarm."
            )
        window = max(shortest, int(0.98 * window) // 2 * 2)
    return window


def calibration_groups(
    labels: Array, speeds: Array | None, groups: Array | None, false_alarm: float
) -> Array:
    """Return a group for each recording. A class with a single group is cut into blocks of time.

    What is held out must differ from the rest as new data will, and no more. A recording at a
    speed of its own would differ far more, and would leave the gate wide open.
    """
    if speeds is None:
        return np.arange(len(labels)) if groups is None else groups
    # Numbered by speed, so that repeats of one speed fall into different folds.
    by_speed = np.argsort(np.argsort(speeds))
    groups = by_speed if groups is None else np.unique(groups, return_inverse=True)[1]
    for label in np.unique(labels):
        own, own_groups = np.log(speeds[labels == label]), groups[labels == label]
        has_a_repeat = [
            np.any((np.abs(own - speed) <= SAME_SPEED) & (own_groups != group))
            for speed, group in zip(own, own_groups, strict=True)
        ]
        if 1 - np.mean(has_a_repeat) > false_alarm:
            groups[labels == label] = -1
    return groups
