"""Following one machine through time."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from vibkit._internal.model_file import restore, write_model
from vibkit._internal.progress import track
from vibkit._internal.validation import Array, check_count, check_positive
from vibkit.dataset import Dataset, named
from vibkit.diagnosis import alarms
from vibkit.diagnosis.bearing import defect_on
from vibkit.diagnosis.copies import find_copies
from vibkit.diagnosis.explaining import why_not_healthy, why_not_judged
from vibkit.diagnosis.loudness import Loudness
from vibkit.diagnosis.quality import clipped_share
from vibkit.diagnosis.runs import at_speed
from vibkit.diagnosis.usual_levels import UsualLevels, usual_levels
from vibkit.diagnosis.verdict import NOT_JUDGED
from vibkit.kinematics import Bearing
from vibkit.reading.dates import time_order
from vibkit.recording import Recording
from vibkit.signals.levels import band_levels, level_names

LEAST_RISE = 0.15  # no limit is nearer to the baseline than this share
LEAST_VELOCITY_RISE = 1.0  # velocity rests on a few lines, which come and go with the load
FEWEST_SAMPLES = 256
SHORTEST = 0.25  # of the healthy recordings' length: less scatters too much for their limits
STORED = ("fs", "channels", "units", "simulated", "shortest", "notes")


@dataclass
class Reading:
    """One recording, as the monitor measured it. It is small, so thousands can be kept."""

    name: str
    recorded_at: datetime | str | None
    why_not: str = ""  #: Why it cannot be judged, if it cannot.
    alert: float = np.nan  #: Its highest level: 0 at the baseline, and 1 at the alert limit.
    danger: float = np.nan  #: The same for the danger limit.
    rise: float = np.nan  #: In dB, of the level that is nearest to its limit or furthest past it.
    what: str = ""  #: That level's channel and name.
    defect: str = ""
    levels: dict[str, float] = field(default_factory=dict)
    doubt: str = ""  #: Why its levels may read too low. It can raise an alarm, but is never normal.


class Monitor(BaseEstimator):
    """Learn a machine's healthy levels, and give each later recording a state (lesson 12).

    It watches each channel's RMS, its top three octaves, and the velocity below them. Only rises
    count, against the operating state that a recording is nearest to.

    Args:
        sigmas: The alert limit is this many standard deviations above the healthy level.
        persistence: How many recordings in a row must pass a limit.
        danger: The danger limit is this many times the healthy level, or twice the alert limit.
        bearing: If given, a recording past its limit is searched for this bearing's defects.
            That needs a speed, and 20 turns.

    Attributes:
        usual_: The healthy levels of each operating state, and their scatter.
        clipped_: The most that each state's channels clipped, as a share of their samples.
        notes_: Sentences on the recordings that training set aside.
    """

    def __init__(
        self,
        sigmas: float = 6.0,
        persistence: int = 2,
        danger: float = 4.0,
        bearing: Bearing | None = None,
    ) -> None:
        self.sigmas = sigmas
        self.persistence = persistence
        self.danger = danger
        self.bearing = bearing

    def fit(self, recordings: Sequence[Recording]) -> Self:
        """Learn from healthy recordings: a dozen or more in each operating state, if you can."""
        check_positive(self.sigmas, "sigmas")
        check_positive(self.danger, "danger")
        check_count(self.persistence, "persistence")
        recordings = named(recordings)
        data = Dataset(recordings, ["normal"] * len(recordings))
        recordings, first = data.recordings, data.recordings[0]
        self.fs_, self.channels_, self.units_ = data.fs, first.channels, first.units
        self.simulated_ = data.simulated
        lengths = [each.longest_stretch().n_samples for each in recordings]
        self.shortest_ = max(FEWEST_SAMPLES, int(SHORTEST * np.median(lengths)))

        loudness = np.array([Loudness.of(each).typical for each in recordings])
        speeds = np.array([each.shaft_hz or 1.0 for each in recordings])
        aside = dict.fromkeys(find_copies(recordings), "It is a copy of another.")
        for row, each in enumerate(recordings):
            usual = np.quantile(loudness[at_speed(speeds, speeds[row])], 0.5, 0, method="higher")
            # Another load may be half as loud as the usual one, and a stop is far below that.
            if why := self._why_not(each, np.maximum(loudness[row], usual / 2)):
                aside[row] = why
        kept = np.setdiff1d(np.arange(len(recordings)), list(aside))
        if len(kept) == 0:
            raise ValueError(f"No recording is fit to learn from. {first.name!r}: {aside[0]}")
        levels = np.array([self._levels(recordings[row]) for row in kept])
        self.usual_, is_stray = usual_levels(levels, speeds[kept])
        aside |= dict.fromkeys(kept[is_stray].tolist(), "Its levels are unlike all the others'.")
        self.quietest_ = loudness[kept[~is_stray]].min(axis=0)
        self.clipped_ = np.zeros(self.usual_.levels.shape[:2])
        for row, own in zip(kept[~is_stray], levels[~is_stray], strict=True):
            most = self.clipped_[self._nearest_state(own, speeds[row])]
            np.maximum(most, list(map(clipped_share, recordings[row].signals)), out=most)
        self.notes_ = tuple(f"Set aside {recordings[n].name!r}. {aside[n]}" for n in sorted(aside))
        return self

    def track(self, recordings: Iterable[Recording], day_first: bool | None = None) -> pd.DataFrame:
        """Return a row for each recording, in time order. No row depends on a later one.

        Times come from `recorded_at` or from the names; with none, the order given is kept.
        `day_first` settles a name such as 01-03-2026. Recordings are taken one at a time, so a
        generator keeps the memory small. Each call starts afresh, with no alarm on.

        Returns:
            "name", "time" and "state" ("normal", "alert", "danger" or "not judged"); "what
            changed", in words; "rise (dB)" and "share of limit" for the level that is nearest to
            its limit; the "defect", given a bearing; and every level, in its channel's unit.
        """
        if isinstance(recordings, Recording | Dataset):
            raise ValueError("Pass a list of recordings: [recording], or a Dataset's .recordings.")
        return self.follow([self.read(each) for each in track(recordings, "Measuring")], day_first)

    def read(self, recording: Recording) -> Reading:
        """Measure one recording against the baseline, apart from all others."""
        check_is_fitted(self)
        if not isinstance(recording, Recording):
            raise ValueError("Pass Recording objects. Wrap an array as vk.Recording(signals, fs).")
        name, time = recording.name, recording.recorded_at
        try:
            recording = recording.matched(self.fs_, self.channels_, self.units_)
        except ValueError as error:
            return Reading(name, time, str(error))
        if why := self._why_not(recording, self.quietest_):
            return Reading(name, time, why)

        levels, speeds = self._levels(recording), self.usual_.speeds
        is_near = at_speed(speeds, recording.shaft_hz or 1.0)
        is_covered = is_near.any() or recording.shaft_hz is None or (speeds == 1).all()
        rises = np.log(levels / self.usual_.levels)
        state = self._nearest_state(levels, recording.shaft_hz or 1.0)
        limits = np.log1p(self.limits_[state])
        alert = rises[state] / limits
        danger = np.max(rises[state] / np.maximum(np.log(self.danger), limits + np.log(2)))
        if not is_covered and danger <= 1:
            why = (
                f"The baseline does not cover {recording.shaft_hz:.1f} Hz. Add runs at that speed."
            )
            return Reading(name, time, why)
        spans = np.array([(s.start, s.stop) for s in _measurable(recording)]) / self.fs_
        doubt = why_not_healthy(recording, spans, 2 * self.clipped_[state]) if danger <= 1 else ""
        if doubt and alert.max() <= 1:
            return Reading(name, time, doubt)

        worst = int(alert.argmax())
        names = [f"{c}: {level}" for c in self.channels_ for level in level_names(self.fs_)]
        rise = 20 / np.log(10) * rises[state].flat[worst]
        channel = worst // alert.shape[1]
        defect = defect_on(recording, self.bearing, channel) if alert.max() > 1 else ""
        by_name = dict(zip(names, levels.ravel().tolist(), strict=True))
        facts = alert.max(), danger, rise, names[worst], defect, by_name
        return Reading(name, time, "", *facts, doubt)

    def follow(self, readings: Sequence[Reading], day_first: bool | None = None) -> pd.DataFrame:
        """Return `track`'s table for recordings that `read` has measured."""
        names = [each.name for each in readings]
        order, times = time_order(names, [each.recorded_at for each in readings], day_first)
        excess = np.array([(readings[n].alert, readings[n].danger) for n in order]).reshape(-1, 2)
        # What is not judged neither raises an alarm nor clears one.
        alert, danger = excess[~np.isnan(excess[:, 0])].T
        states = iter(alarms.states(alert, danger, self.persistence))
        rows = []
        for each, time in ((readings[row], times[row]) for row in order):
            state = NOT_JUDGED if each.why_not else next(states)
            state = NOT_JUDGED if each.doubt and state == "normal" else state
            facts = (each.name, time, state, _what_changed(each, state), each.rise, each.alert)
            rows.append([*facts, each.defect])
        columns = ["name", "time", "state", "what changed", "rise (dB)", "share of limit", "defect"]
        table = pd.DataFrame(rows, columns=columns)
        table = table.join(pd.DataFrame([readings[row].levels for row in order]))
        return table if self.bearing else table.drop(columns="defect")

    @property
    def limits_(self) -> Array:
        """The share by which each level may rise, shaped (state, channel, level)."""
        least = np.full(self.usual_.scatter.shape[-1], LEAST_RISE)
        least[1] = LEAST_VELOCITY_RISE
        # A few recordings cannot show how much a level scatters.
        least = np.maximum(least, 1 / self.usual_.counts[:, None, None])
        return np.maximum(self.sigmas * self.usual_.scatter, least)

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Write the monitor to a file for `vk.load`, and return its path."""
        check_is_fitted(self)
        settings = self.get_params(deep=False) | {"bearing": self.bearing and asdict(self.bearing)}
        facts = {name: getattr(self, f"{name}_") for name in STORED} | {"settings": settings}
        arrays = self.usual_._asdict() | {"quietest": self.quietest_, "clipped": self.clipped_}
        return write_model(path, "Monitor", facts, arrays, overwrite)

    @classmethod
    def _restored(cls, facts: dict[str, Any], arrays: dict[str, Array]) -> Self:
        bearing = facts["settings"]["bearing"]
        if bearing:
            orders = bearing.get("orders")
            bearing = Bearing.from_orders(*orders) if orders else Bearing(**bearing)
        monitor = cls(**facts["settings"] | {"bearing": bearing})
        restore(monitor, facts, STORED)
        monitor.usual_ = UsualLevels(*(arrays[name] for name in UsualLevels._fields))
        monitor.quietest_ = arrays["quietest"]
        # A file that does not say how much the healthy machine clipped is allowed a little.
        monitor.clipped_ = arrays.get("clipped", np.full(arrays["levels"].shape[:2], 0.01))
        return monitor

    def _nearest_state(self, levels: Array, speed: float) -> int:
        is_near = at_speed(self.usual_.speeds, speed)
        apart = np.sum(np.log(levels / self.usual_.levels) ** 2, axis=(1, 2))
        return int(np.argmin(apart + 1e9 * ~is_near * is_near.any()))

    def _why_not(self, recording: Recording, quietest: Array) -> str:
        if recording.longest_stretch().n_samples < self.shortest_:
            return f"It is too short: it needs {self.shortest_ / self.fs_:.3g} s without a gap."
        return why_not_judged(recording, quietest)

    def _levels(self, recording: Recording) -> Array:
        """Each channel's levels, over all the stretches that are long enough."""
        parts = [recording.signals[:, stretch] for stretch in _measurable(recording)]
        squares = [band_levels(part, self.fs_) ** 2 for part in parts]
        levels = np.sqrt(np.average(squares, axis=0, weights=[part.shape[1] for part in parts]))
        return np.maximum(levels, 1e-6 * levels[:, :1] * [1, 1e-4, 1, 1, 1])  # rounding is no level


def _measurable(recording: Recording) -> list[slice]:
    return [each for each in recording.stretches() if each.stop - each.start >= FEWEST_SAMPLES]


def _what_changed(reading: Reading, state: str) -> str:
    if state == NOT_JUDGED or (state == "normal" and reading.alert <= 1):
        return reading.why_not or reading.doubt
    if reading.alert < 0.5:
        return "The levels are back down. The alarm clears if they stay there."
    unconfirmed = ", but not for long enough to alarm" if state == "normal" else ""
    return (
        f"{reading.what} is {10 ** (reading.rise / 20):.1f} times its healthy level{unconfirmed}."
    )
