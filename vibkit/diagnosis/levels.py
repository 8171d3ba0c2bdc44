"""The level detector: whether a band's RMS has risen past its limit (lesson 12)."""

import numpy as np

from vibkit._internal.validation import Array
from vibkit.diagnosis.baseline import FEWEST_SAMPLES, MATCHES_DOUBTFUL, Baseline
from vibkit.diagnosis.check import Check
from vibkit.diagnosis.finding import NORMAL, RECHECK, Finding
from vibkit.diagnosis.operating_states import DOUBLE, at_speed
from vibkit.signals.levels import VELOCITY, level_names
from vibkit.units import conversion

LEAST_RISE = 0.15  # no limit is nearer to the baseline than this share. Chosen on ims and femto
LEAST_VELOCITY_RISE = 1.0  # a doubling: velocity rests on a few lines, which vary with the load
UNSURE = 12  # nor, from n recordings, than this over n². Chosen on simulated monthly readings


def level_limits(baseline: Baseline, sigmas: float) -> Array:
    """Return the share by which each level may rise, shaped (state, channel, level)."""
    counts = baseline.states.counts[:, None, None]
    least = np.full(baseline.states.levels.shape[-1], LEAST_RISE)
    least[VELOCITY : VELOCITY + 1] = LEAST_VELOCITY_RISE
    # A few recordings cannot show how much a level scatters.
    unsure = min(1, UNSURE / counts.sum() ** 2) if baseline.allows_for_few else 0
    least = np.maximum(least, np.maximum(1 / counts, unsure))
    return np.maximum(sigmas * baseline.states.scatter, least)


def level_finding(check: Check, baseline: Baseline, sigmas: float, danger: float) -> Finding:
    """Compare a recording's levels with those of the nearest operating state. Only rises count."""
    if not check.is_comparable:
        return Finding()
    length = check.longest.stop - check.longest.start
    needed = f"It is too short: it needs {baseline.shortest / baseline.fs:.3g} s without a gap."
    too_short = Finding(doubt=needed, is_too_short=True)
    if length < min(FEWEST_SAMPLES, baseline.shortest):
        return too_short
    states, state, speed = baseline.states, check.state(), check.matched.shaft_hz
    usual = states.levels[state, check.compared]
    limits = np.log1p(level_limits(baseline, sigmas)[state, check.compared])
    rises = np.log(check.levels[:, : usual.shape[1]] / usual)
    alert = rises / limits
    past_danger = float(np.max(rises / np.maximum(np.log(danger), limits + np.log(DOUBLE))))
    is_covered = not speed or (states.speeds == 1).all() or at_speed(states.speeds, speed).any()
    uncovered = f"The baseline does not cover {speed or 0:.1f} Hz. Add runs at that speed."
    # Where the comparison is rough, only a level past the danger limit counts.
    if (length < baseline.shortest or not is_covered) and past_danger <= 1:
        return too_short if length < baseline.shortest else Finding(doubt=uncovered)

    recording, worst = check.matched, int(alert.argmax())
    headings = [
        (f"{channel}: {name}", unit, scale)
        for channel, own in zip(recording.channels, recording.units, strict=True)
        for name, unit, scale in level_headings(baseline.fs, own)[: usual.shape[1]]
    ]
    pairs = np.c_[(usual * np.exp(rises)).ravel(), (usual * np.exp(limits)).ravel()]
    indicators = {
        f"{name} ({unit})": tuple(scale * pair)
        for (name, unit, scale), pair in zip(headings, pairs, strict=True)
    }
    text = f"{headings[worst][0]} is {np.exp(rises.flat[worst]):.1f} times its healthy level."
    is_unconfirmed = states.is_doubtful[state] and alert.max() <= 1
    decibels = 20 / np.log(10) * np.take_along_axis(rises, alert.argmax(axis=1)[:, None], 1)[:, 0]
    return Finding(
        text=MATCHES_DOUBTFUL if is_unconfirmed else text,
        label=recording.channels[worst // usual.shape[1]],
        alert=float(alert.max()),
        danger=past_danger,
        at_once=RECHECK if is_unconfirmed else NORMAL,
        rises=dict(zip(recording.channels, decibels.tolist(), strict=True)),
        indicators=indicators,
        worst=list(indicators)[worst],
    )


def level_headings(fs: float, unit: str) -> list[tuple[str, str, float]]:
    """Return each level's name and unit, and the factor to that unit from the channel's own."""
    headings = [(name, unit or "unit not stated", 1.0) for name in level_names(fs)]
    name = headings[VELOCITY][0]
    if scale := conversion(unit, "mm/s2"):
        headings[VELOCITY] = name, "mm/s", scale
    elif scale := conversion(unit, "mm/s"):
        headings[VELOCITY] = name.replace("velocity", "displacement"), "µm", 1000 * scale
    else:
        headings[VELOCITY] = name, f"{unit or 'unit'} × s", 1.0
    return headings
