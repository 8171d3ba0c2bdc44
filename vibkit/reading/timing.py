"""From time stamps to the step between samples and a list of gaps."""

from dataclasses import dataclass

import numpy as np

from vibkit._internal.validation import Array
from vibkit.signals.statistics import running_median

SAMPLED = 100_000  # steps that are enough to judge the usual one by
LONG_STEP = 1.55  # a lost sample doubles a step, so the limit lies just past halfway
NOT_DOUBLE = 1.9  # under this ratio, two steps differ by rounding and not by a lost sample
JITTERS = 4  # how many times the spread of the short steps is added to that limit
RECOVERED = 0.4  # of a step: stamps this near their old line have lost no sample
LONG_TICK = 2.5  # a coarse clock may skip one tick by rounding, but not two
SHORT_TICK = 0.2  # the share of a tick's samples that must be missing to count as a loss
MOST_BEND = 0.02  # of a stretch's length: how far its stamps may stray from a straight line
MOST_LATE = 0.1  # of a batch's length: how late its stamp may be
BURSTS, MANY = 1 / 300, 1 / 10  # gaps per sample that hint at buffering, and at a change of rate


@dataclass(frozen=True)
class Timing:
    """What a column of time stamps shows, in its own unit."""

    step: float  #: The mean step between samples, over the whole span less its gaps.
    gaps: Array  #: The rows that follow a gap.
    doubt: str = ""  #: Why `step` cannot be trusted, if it cannot.
    late_batch: int = 0  #: The size of the batches whose stamps were taken as late, if any.


def timing_of(stamps: Array) -> Timing:
    """Tell gaps from rounding and jitter, and measure the step over the whole span."""
    steps = np.empty(len(stamps) - 1, np.float32)
    np.subtract(stamps[1:], stamps[:-1], out=steps, casting="same_kind")
    if np.count_nonzero(steps > 0) <= np.count_nonzero(steps < 0):
        return Timing(np.nan, np.empty(0, int), "its time stamps do not rise")
    some = steps if len(steps) <= SAMPLED else np.random.default_rng(0).choice(steps, SAMPLED)
    is_coarse = np.mean(some == 0) > 0.02  # more repeats than a hiccup would explain
    gaps = _gaps_in_ticks(steps) if is_coarse else _gaps_in_steps(stamps, steps, some)
    gaps, batch = _without_late_batches(gaps, steps, float(np.median(some)))

    firsts, lasts = np.r_[0, gaps], np.r_[gaps, len(stamps)] - 1
    if is_coarse:  # a clock that repeats itself is exact only at the moments when it ticks
        ticks = 1 + np.flatnonzero(steps)
        inner: Array = np.searchsorted(ticks, np.array([firsts, lasts]), "right")
        inner[1] -= 1
        firsts, lasts = ticks[inner[:, inner[0] < inner[1]]]
    span, count = np.sum(stamps[lasts] - stamps[firsts]), np.sum(lasts - firsts)
    if count == 0 or span <= 0:
        return Timing(np.nan, gaps, "its time stamps are too coarse to give a rate")
    step, pauses = float(span / count), steps[gaps - 1]
    if len(gaps) > max(4, BURSTS * len(steps)) and np.sum(pauses, dtype=float) > span / 2:
        long_gaps = gaps[(pauses < 0) | (pauses > NOT_DOUBLE * np.median(pauses))]
        return Timing(step, long_gaps, "its time stamps come in bursts, as if stamped on arrival")
    if len(gaps) > max(10, MANY * len(steps)):
        return Timing(step, gaps, "its sampling rate changes, or many samples are lost")
    # Rounding and jitter stay near a straight line. A change of rate bends away from it.
    for first, last in np.c_[firsts, lasts][lasts - firsts > 100]:
        rows = np.linspace(first, last, 9).astype(int)
        bend = np.abs(stamps[rows] - stamps[first] - step * (rows - first)).max()
        if bend > MOST_BEND * step * (last - first) + 2 * steps[first:last].max():
            return Timing(step, gaps, "its sampling rate changes along the way")
    return Timing(step, gaps, late_batch=batch)


def unpacked(stamps: Array) -> Array | None:
    """Return in seconds a clock that is packed as HHMMSS.s or HHMMSSmmm, if it is one."""
    for per_second in 1, 1000:
        some = stamps[:: len(stamps) // 1000 + 1] / per_second
        if np.all(some % 100 < 60) and stamps[0] // (100 * per_second) != stamps[-1] // (
            100 * per_second
        ):
            minutes, seconds = np.divmod(stamps / per_second % 1e6, 100)
            times = np.unwrap(minutes // 100 * 3600 + minutes % 100 * 60 + seconds, period=86_400)
            steps, is_new_minute = np.diff(times), np.diff(minutes) != 0
            within = steps[~is_new_minute & (steps > 0)]
            # Only in a packed clock do small steps run on evenly from 59 to 100.
            if len(within) and np.median(steps[is_new_minute]) <= 3 * np.median(within) < 20:
                return times
    return None


def _without_late_batches(gaps: Array, steps: Array, usual: float) -> tuple[Array, int]:
    """Small jumps at the start of every batch are late stamps, unless they are whole samples."""
    if len(gaps) < 2 or usual <= 0:
        return gaps, 0
    uneven = 1 + np.flatnonzero(np.abs(steps / usual - 1) > RECOVERED)
    lengths, counts = np.unique(np.diff(uneven), return_counts=True)
    batch = int(lengths[counts.argmax()]) if len(counts) else 1
    is_on_beat = gaps % batch == np.bincount(uneven % batch, minlength=1).argmax()
    beats = steps[np.bincount(uneven % batch, minlength=1).argmax() - 1 + batch :: batch] / usual
    is_regular = batch >= 8 and counts.max() > max(1, len(beats) / 10)
    if not is_regular or np.all((np.abs(beats - np.round(beats)) < 0.02) & (beats > 0.5)):
        return gaps, 0
    return gaps[
        ~is_on_beat | (np.abs(steps[gaps - 1] / usual - 1) > max(3, MOST_LATE * batch))
    ], batch


def _gaps_in_ticks(steps: Array) -> Array:
    """With a coarse clock, a gap is a tick that is too long, or that holds too few samples."""
    ticks = np.flatnonzero(steps)
    sizes, counts = steps[ticks], np.diff(ticks)
    gaps = ticks[(sizes < 0) | (sizes > LONG_TICK * running_median(sizes, 9))]
    if len(counts) >= 3:
        expected = np.abs(sizes[1:]) * np.median(counts / np.abs(sizes[1:]))
        is_short = expected - counts > np.maximum(JITTERS, SHORT_TICK * expected)
        is_short &= ~np.isin(ticks[1:], gaps)
        # The loss lies somewhere within that tick, so both of its ends count.
        gaps = np.unique(np.r_[gaps, ticks[:-1][is_short], ticks[1:][is_short]])
    return 1 + gaps


def _gaps_in_steps(stamps: Array, steps: Array, some: Array) -> Array:
    """Jitter makes short steps as well as long ones; lost samples make only long ones."""
    short, usual, long = np.quantile(some, [0.02, 0.5, 0.9], method="lower")
    is_rounded = _is_one_digit(long - usual) and long < NOT_DOUBLE * usual  # 2 and 3 ms, say
    limit = LONG_STEP * (long if is_rounded else usual) + JITTERS * (usual - max(0, short))
    gaps = 1 + np.flatnonzero((steps > limit) | (steps < -usual))

    # After a stamp that was merely late or early, its neighbours carry on as before.
    typical = some[(some <= limit) & (some >= -usual)].mean()
    for before, after in (1, 1), (1, 2), (1, 3), (2, 0):
        first, last = np.maximum(gaps - before, 0), np.minimum(gaps + after, len(stamps) - 1)
        shift = stamps[last] - stamps[first] - typical * (last - first)
        gaps = gaps[np.abs(shift) > RECOVERED * typical]

    # Steps of 1, 2 or 3 ms are rounding too, if the stamps stay within a count of a straight line
    # between the larger gaps, or within two where such steps are common.
    large = gaps[np.round(np.abs(steps[gaps - 1]) / usual, 1) > 3]
    if len(gaps) - len(large) >= 3 and _is_one_digit(usual):
        parts = np.split(stamps, large)
        stray = max(np.ptp(part - np.linspace(part[0], part[-1], len(part))) for part in parts)
        if stray < usual * (1.8 if len(gaps) > 0.02 * len(steps) else 1.05):
            return large
    return gaps


def _is_one_digit(step: float) -> bool:
    """Whether a step is a power of ten, as one count of a clock's last digit is."""
    return bool(step > 0 and abs(np.log10(step) - round(np.log10(step))) < 0.01)
