"""From time stamps to a sampling rate and a list of gaps."""

from dataclasses import dataclass

import numpy as np

from vibkit._internal.validation import Array
from vibkit.signals.statistics import running_median

SAMPLED = 100_000  # steps that are enough to judge the usual one by


@dataclass(frozen=True)
class Timing:
    """What a column of time stamps shows, in its own unit."""

    step: float  #: The mean step between samples, over the whole span less its gaps.
    gaps: Array  #: The rows that follow a gap.
    doubt: str  #: Why `step` cannot be trusted, if it cannot.


def timing_of(stamps: Array) -> Timing:
    """Tell gaps from rounding and jitter, and measure the step over the whole span."""
    steps = np.empty(len(stamps) - 1, np.float32)
    np.subtract(stamps[1:], stamps[:-1], out=steps, casting="same_kind")
    if np.count_nonzero(steps > 0) <= np.count_nonzero(steps < 0):
        return Timing(np.nan, np.empty(0, int), "its time stamps do not rise")
    some = steps if len(steps) <= SAMPLED else np.random.default_rng(0).choice(steps, SAMPLED)
    is_coarse = np.mean(some <= 0) > 0.02
    gaps = _gaps_in_ticks(steps) if is_coarse else _gaps_in_steps(stamps, steps, some)

    firsts, lasts = np.r_[0, gaps], np.r_[gaps, len(stamps)] - 1
    if is_coarse:  # a clock that repeats itself is exact only at the moments when it ticks
        ticks = 1 + np.flatnonzero(steps)
        inner: Array = np.searchsorted(ticks, np.array([firsts, lasts]), "right")
        inner[1] -= 1
        firsts, lasts = ticks[inner[:, inner[0] < inner[1]]]
    span, count = np.sum(stamps[lasts] - stamps[firsts]), np.sum(lasts - firsts)
    if count == 0 or span <= 0:
        return Timing(np.nan, gaps, "its time stamps are too coarse to give a rate")
    step = float(span / count)

    pauses = steps[gaps - 1]
    if len(gaps) > max(4, len(steps) / 300) and np.sum(pauses, dtype=float) > span / 2:
        long_gaps = gaps[(pauses < 0) | (pauses > 1.9 * np.median(pauses))]
        return Timing(step, long_gaps, "its time stamps come in bursts, as if stamped on arrival")
    if len(gaps) > max(10, len(steps) / 10):
        return Timing(step, gaps, "its sampling rate changes, or many samples are lost")
    # Rounding and jitter stay near a straight line. A change of rate bends away from it.
    for first, last in np.c_[firsts, lasts][lasts - firsts > 100]:
        rows = np.linspace(first, last, 9).astype(int)
        bend = np.abs(stamps[rows] - stamps[first] - step * (rows - first)).max()
        if bend > 0.02 * step * (last - first) + 2 * steps[first:last].max():
            return Timing(step, gaps, "its sampling rate changes along the way")
    return Timing(step, gaps, "")


def _gaps_in_ticks(steps: Array) -> Array:
    """With a coarse clock, a gap is a tick that is too long, or that holds too few samples."""
    ticks = np.flatnonzero(steps)
    sizes, counts = steps[ticks], np.diff(ticks)
    gaps = ticks[(sizes < 0) | (sizes > 2.5 * running_median(sizes, 9))]
    if len(counts) >= 3:
        expected = np.abs(sizes[1:]) * np.median(counts / np.abs(sizes[1:]))
        is_short = expected - counts > np.maximum(4, 0.2 * expected)
        is_short &= ~np.isin(ticks[1:], gaps)
        # The loss lies somewhere within that tick, so both of its ends count.
        gaps = np.unique(np.r_[gaps, ticks[:-1][is_short], ticks[1:][is_short]])
    return 1 + gaps


def _gaps_in_steps(stamps: Array, steps: Array, some: Array) -> Array:
    """Jitter makes short steps as well as long ones; lost samples make only long ones."""
    short, usual, long = np.quantile(some, [0.02, 0.5, 0.9], method="lower")
    is_rounded = _is_one_digit(long - usual) and long < 1.9 * usual  # steps of 2 and 3 ms, say
    limit = 1.55 * (long if is_rounded else usual) + 4 * (usual - short)
    gaps = 1 + np.flatnonzero((steps > limit) | (steps < -usual))

    # After a stamp that was merely late or early, the others carry on as before.
    typical = some[some <= limit].mean()
    for before, after in (1, 1), (1, 2), (1, 3), (2, 0):
        first, last = np.maximum(gaps - before, 0), np.minimum(gaps + after, len(stamps) - 1)
        gaps = gaps[np.abs(stamps[last] - stamps[first] - typical * (last - first)) > 0.4 * typical]

    # Steps of 1 and 2 ms are rounding too, if the stamps keep to a line between the large gaps.
    large = gaps[np.abs(steps[gaps - 1]) > 3.1 * usual]
    if len(gaps) - len(large) >= 3 and _is_one_digit(usual):
        parts = np.split(stamps, large)
        stray = max(np.ptp(part - np.linspace(part[0], part[-1], len(part))) for part in parts)
        if stray < usual * (1.8 if len(gaps) > 0.02 * len(steps) else 1.05):
            return large
    return gaps


def _is_one_digit(step: float) -> bool:
    """Whether a step is a power of ten, as one count of a clock's last digit is."""
    return bool(step > 0 and abs(np.log10(step) - round(np.log10(step))) < 0.01)
