"""Checks that recordings are fit to diagnose from: their sensors, their rate, and copies."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from vibkit._internal.validation import Array, check_positive
from vibkit.recording import Recording
from vibkit.signals.statistics import marked_runs

RATE_MARGIN = 2.56  # recorders filter out what lies above their rate divided by this
STUCK = 0.05  # of a recording: no running machine holds one value for so long
PILE = 0.02  # of the samples: what each of 50 histogram bins would hold if they were spread evenly

ROUNDING = 0.002  # samples that agree within this share of their RMS are the same
PROBE = 6  # how many samples around a recording's peak are compared first


def check_quality(
    recording: Recording, max_hz: float | None = None, min_seconds: float = 2.0
) -> pd.DataFrame:
    """List what is wrong with a recording. An empty table means that nothing was found (lesson 09).

    Args:
        recording: What to check.
        max_hz: The highest frequency of interest, to check the sampling rate against.
        min_seconds: The shortest useful stretch without a gap.

    Returns:
        Rows of check, channel, level ("problem", or "note" for what vibkit copes with) and
        finding. The checks are "too short", "gaps", "rate", "dead channel", "clipping",
        "held values" and "offset".

    >>> clipped = vk.Recording(np.sin(np.arange(5000)).clip(-0.8, 0.8), fs=1000)
    >>> vk.check_quality(clipped)["check"].tolist()
    ['clipping']
    """
    check_positive(min_seconds, "min_seconds", or_zero=True)
    rows = []
    if (longest := recording.longest_stretch().seconds) < min_seconds:
        finding = (
            f"The longest unbroken stretch is {longest:.3g} s. Record {min_seconds:g} s or more."
        )
        rows.append(("too short", "all", "problem", finding))
    if recording.gaps:
        finding = (
            f"{len(recording.gaps)} gap(s), the first at {recording.gaps[0] / recording.fs:.3g} s. "
            "No segment spans one. Keep the recorder awake and its other work light."
        )
        rows.append(("gaps", "all", "note", finding))
    if max_hz is not None:
        check_positive(max_hz, "max_hz")
        if recording.fs < RATE_MARGIN * max_hz:
            finding = (
                f"{recording.fs:.4g} Hz shows up to about {recording.fs / RATE_MARGIN:.0f} Hz. "
                f"For {max_hz:g} Hz, sample at {RATE_MARGIN * max_hz:.0f} Hz or more."
            )
            rows.append(("rate", "all", "problem", finding))
    for channel, unit, x in zip(
        recording.channels, recording.units, recording.signals, strict=True
    ):
        rows += [(check, channel, level, finding) for check, level, finding in _findings(x, unit)]
    return pd.DataFrame(rows, columns=["check", "channel", "level", "finding"])


def sensor_fault(x: Array, fs: float) -> tuple[str, slice]:
    """Say how a channel's sensor has failed, or give an empty string; and in which samples."""
    is_held = x[1:] == x[:-1]
    if _is_dead(is_held):
        return "it hardly ever changes, so the sensor is dead or unplugged", slice(0, len(x))
    longest = max(20, STUCK * len(x))
    start, stop = _longest_hold(is_held) if np.count_nonzero(is_held) + 1 > longest else (0, 0)
    if stop - start > longest and _held_by_chance(x) < 0.5:
        return f"it is stuck at one value from {start / fs:.3g} to {stop / fs:.3g} s", slice(
            start, stop
        )
    return "", slice(0, 0)


def _is_dead(is_held: Array) -> bool:
    return bool(len(is_held) - np.count_nonzero(is_held) < min(8, len(is_held) / 100))


def _longest_hold(is_held: Array) -> tuple[int, int]:
    """Return the start and the stop of the longest run of samples that have one value."""
    held = marked_runs(is_held) + [0, 1]
    return tuple(held[np.diff(held).argmax()]) if len(held) else (0, 1)


def _held_by_chance(x: Array) -> float:
    """A value repeats by chance when the signal moves by less than the converter's least step."""
    steps = np.abs(np.diff(x))
    moves = steps[steps > 0]
    return float(np.mean(moves < 1.5 * moves.min()))


def _findings(x: Array, unit: str) -> list[tuple[str, str, str]]:
    is_held = x[1:] == x[:-1]
    if _is_dead(is_held):
        return [
            ("dead channel", "problem", "It hardly ever changes. Check the sensor and its cable.")
        ]
    findings = []
    if clipped := clipped_share(x):
        finding = (
            f"{clipped:.1%} of samples sit at the limit. Choose a wider range or a lower gain."
        )
        findings.append(("clipping", "problem", finding))

    is_held &= (x[1:] != x.max()) & (x[1:] != x.min())
    share = np.count_nonzero(is_held) / len(is_held)
    start, stop = _longest_hold(is_held)
    is_long = stop - start > max(20, 0.01 * len(x))
    if (share > 0.1 and share > 0.1 + _held_by_chance(x)) or (is_long and _held_by_chance(x) < 0.5):
        finding = (
            f"{share:.0%} of samples repeat the one before, up to {stop - start} in a row. "
            "The sensor stalled, or is read faster than it measures: lower the rate."
        )
        findings.append(("held values", "problem", finding))
    if abs(x.mean()) > x.std():
        finding = (
            f"The mean is {x.mean():.3g} {unit}".strip()
            + ", from gravity or the sensor. vibkit removes it."
        )
        findings.append(("offset", "note", finding))
    return findings


def clipped_share(x: Array) -> float:
    """The share of samples piled up at either extreme, far beyond those just inside it."""
    clipped, most_near = 0, 0
    low, high = x.min(), x.max()
    for extreme, near in (low, x < low + (high - low) / 10), (high, x > high - (high - low) / 10):
        distance = np.round(np.abs(x[near] - extreme) / (high - low), 6)
        at_limit, nearby = np.count_nonzero(distance == 0), distance[distance > 0]
        most_near = max(most_near, len(distance))
        # A clean sine also lingers near its peaks, but then the next values are as common.
        if (
            at_limit >= 5
            and len(nearby)
            and at_limit > 4 * np.unique(nearby, return_counts=True)[1].max()
        ):
            clipped += int(at_limit)
    if clipped or most_near <= PILE * len(x):
        return clipped / len(x)
    # A sensor that saturates before the converter leaves noise on its limit.
    counts = np.histogram(x, 50)[0]
    piled = sum(
        int(end[:3].sum())
        for end in (counts, counts[::-1])
        if end[:3].max() > max(PILE * len(x), 6 * end[3:9].mean()) and end[3:9].all()
    )
    return piled / len(x)


def find_copies(recordings: Sequence[Recording]) -> dict[int, int]:
    """Return the position of each copy, with that of the recording to keep: the longest, or first.

    A copy has its highest peak in common with the original, so only those that match there are
    compared in full. All must have the same channels.

    >>> one, other = (vk.datasets.simulate_gearbox(seed=seed) for seed in (1, 2))
    >>> vk.find_copies([one, other, one.replace(signals=one.signals.round(5))])
    {2: 0}
    """
    peaks = [int(np.abs(np.diff(each.signals[0])).argmax()) for each in recordings]
    probes = [
        each.signals[0].take(peak + np.arange(PROBE), mode="clip")
        for each, peak in zip(recordings, peaks, strict=True)
    ]
    alike = KDTree(probes).query_ball_point(probes, 10 * ROUNDING * np.ptp(probes, axis=1))
    copies: dict[int, int] = {}
    for kept in sorted(range(len(recordings)), key=lambda row: -recordings[row].n_samples):
        for other in () if kept in copies else alike[kept]:
            is_open = other != kept and other not in copies and other not in copies.values()
            shift = peaks[kept] - peaks[other]
            if is_open and _lies_in(recordings[other], recordings[kept], shift):
                copies[other] = kept
    return copies


def _lies_in(copy: Recording, original: Recording, shift: int) -> bool:
    """Whether most of `copy` is found `shift` samples later in `original`."""
    start, stop = max(0, -shift), min(copy.n_samples, original.n_samples - shift)
    if stop - start <= copy.n_samples / 2:
        return False
    own, theirs = copy.signals[:, start:stop], original.signals[:, start + shift : stop + shift]
    return bool(np.all(np.std(own - theirs, axis=1) <= ROUNDING * np.std(theirs, axis=1)))
