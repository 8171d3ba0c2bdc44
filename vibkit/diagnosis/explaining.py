"""What the diagnoser tells its user: about the baseline, a verdict, or why there is none."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from vibkit._internal.validation import Array
from vibkit.diagnosis.conditions import Condition
from vibkit.diagnosis.judging import UNKNOWN, Judge, Judgement
from vibkit.diagnosis.loudness import Loudness
from vibkit.diagnosis.quality import clipped_share, why_unusable
from vibkit.diagnosis.runs import at_speed
from vibkit.recording import Recording

LEAST_SEEN = 0.5  # of a recording: the rest may lie in scraps between gaps, too short to judge
HOW_TO_ADD = (
    "If an inspection finds the machine healthy, record it twice in this state, add both to the "
    "healthy recordings, and train again."
)


def why_not_judged(recording: Recording, quietest: Array) -> str:
    """Say why a recording can support no verdict, given each channel's lowest RMS in training."""
    for channel, x in zip(recording.channels, recording.signals, strict=True):
        if why := why_unusable(x, recording.fs):
            return f"Check {channel}: {why}."
    for stop in Loudness.of(recording).stops(quietest):
        return (
            f"From {stop.start / recording.fs:.3g} to {stop.stop / recording.fs:.3g} s it is far "
            "quieter than anything in training. The machine was stopped, a sensor was off, or the "
            "unit is another."
        )
    return ""


def why_not_healthy(recording: Recording, spans: Array, may_clip: Iterable[float]) -> str:
    """Say how a recording that looks healthy, in windows with these `spans`, may hide a fault.

    `may_clip` is the share of each channel's samples that may clip on the healthy machine.
    """
    for channel, x, share in zip(recording.channels, recording.signals, may_clip, strict=True):
        if share < 1 and clipped_share(x) > share:
            return (
                f"The sensor of {channel} is overloaded, as it never was on the healthy machine, "
                "and that hides the size of the peaks. Record again with a wider range."
            )
    overlaps = np.maximum(spans[:-1, 1] - spans[1:, 0], 0)
    seen = (np.sum(np.diff(spans)) - overlaps.sum()) / recording.seconds
    if seen < LEAST_SEEN:
        return f"Gaps leave only {seen:.0%} of it in stretches long enough to judge. Record again."
    return ""


def on_verdict(
    judgement: Judgement, judge: Judge, speed: float, trained: Array | None
) -> list[str]:
    """Return the cautions that go with a judgement, given the speeds trained on."""
    notes, is_unknown = [], judgement.label == UNKNOWN
    if trained is not None and not judge.healthy.knows(speed):
        low, high = judge.healthy.speeds.min(), judge.healthy.speeds.max()
        where = "between the speeds" if low < speed < high else "outside the range"
        notes.append(
            f"The speed, {speed:.1f} Hz, is {where} of the healthy recordings "
            f"({low:.1f} to {high:.1f} Hz)."
        )
    if judgement.by_pattern and not is_unknown:
        notes.append(
            "So only the pattern of its lines was compared, which can miss a fault that changes "
            "few of them. Recordings at this speed would give a finer verdict."
        )
    if is_unknown:
        notes.append(
            "This may be a new fault, or the baseline may not cover this state: another speed, "
            f"load or sensor position looks the same. {HOW_TO_ADD}"
        )
        if judge.conditions[judgement.nearest].calibration == "blocks of time":
            notes.append(
                f"The limit for {judgement.nearest} was set on blocks of time, with no repeat "
                "recordings. Another day or a remounted sensor can exceed it."
            )
    return notes


def on_dead_channels(dead: Sequence[str]) -> list[str]:
    """Return a caution for each channel that the model ignores."""
    return [f"The channel {name!r} was dead or stuck in training, and is ignored." for name in dead]


def on_baseline(set_aside: pd.DataFrame, judge: Judge, dead: Sequence[str]) -> list[str]:
    """Return sentences on what training left out, and on what it had to take on trust."""
    notes = [
        f"Set aside {name!r} ({label}), from {start:g} to {stop:g} s. {why}"
        for name, label, start, stop, why in set_aside.itertuples(index=False)
    ]
    healthy = judge.healthy
    for rows in healthy.members:
        run = healthy.runs[rows[0]]
        peers = [other for other in healthy.runs if other.stated == run.stated]
        if at_speed(np.array([other.speed for other in peers]), run.speed).sum() > len(rows):
            notes.append(
                f"Taken as an operating state of its own: {_names(healthy, rows)}. It is unlike "
                "the other healthy recordings, so check that the machine was healthy."
            )
    return notes + on_dead_channels(dead)


def states_table(conditions: Mapping[Any, Condition], in_orders: bool) -> pd.DataFrame:
    """Return a row for each operating state of each condition."""
    table = pd.DataFrame(
        {
            "condition": label,
            "speed (Hz)": round(float(np.median(each.speeds[rows])), 1),
            "recordings": len(rows),
            "names": _names(each, rows),
            "limit (dB)": round(each.limits[state].decibels, 1),
        }
        for label, each in conditions.items()
        for state, rows in enumerate(each.members)
    )
    return table if in_orders else table.drop(columns="speed (Hz)")


def _names(condition: Condition, rows: Array, most: int = 3) -> str:
    names = ", ".join(repr(condition.runs[row].name) for row in rows[:most])
    return names if len(rows) <= most else f"{names} and {len(rows) - most} more"
