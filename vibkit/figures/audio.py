"""Vibration as sound."""

import math

import numpy as np
from IPython.display import Audio

from vibkit._internal.validation import check_positive
from vibkit.recording import Recording
from vibkit.signals.statistics import without_offset

SLOWEST_RATE, FASTEST_RATE = 8_000, 48_000  # what every browser can play
FADE_SECONDS = 0.02


def listen(
    recording: Recording,
    channel: int | str = 0,
    seconds: float = 2.0,
    full_scale: float | None = None,
) -> Audio:
    """Return a player for one channel of a recording (lesson 00).

    Args:
        recording: What to play, at its true pitch.
        channel: Its name or position.
        seconds: How long to play. A shorter recording is repeated.
        full_scale: The value that plays loudest; by default the recording's own peak.
            Give several players the same one to compare their loudness.
    """
    check_positive(seconds, "seconds")
    one = recording.select(channel)
    start = one.signals[:, : max(2, math.ceil(seconds * one.fs))]
    rate = round(np.clip(one.fs, SLOWEST_RATE, FASTEST_RATE))
    sound = Recording(without_offset(start), one.fs).resampled(rate).signals[0]
    sound = np.resize(sound, round(seconds * rate))
    from_nearest_end = np.minimum(np.arange(len(sound)), np.arange(len(sound))[::-1]) / rate
    fade = np.minimum(1, from_nearest_end / FADE_SECONDS)  # so that it does not click
    loudest = full_scale or np.abs(sound).max() or 1
    return Audio(0.7 * np.clip(fade * sound / loudest, -1, 1), rate=rate, normalize=False)
