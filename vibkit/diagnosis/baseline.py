"""Checking training recordings, and sorting those that pass into operating states (lesson 09).

What does not belong is set aside with its reason. The checks run from the plainest to the most
subtle: dead sensors, copies, odd levels, stops and knocks, odd windows, and lone runs.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median_high
from typing import Any

import numpy as np
import pandas as pd

from vibkit._internal.progress import track
from vibkit._internal.validation import Array
from vibkit.diagnosis.copies import find_copies
from vibkit.diagnosis.distances import rulers_for
from vibkit.diagnosis.loudness import Loudness, without
from vibkit.diagnosis.quality import usually_clips, why_unusable
from vibkit.diagnosis.running import has_stated_speed
from vibkit.diagnosis.runs import Run, Summary, at_speed, find_states, neighbour_distances
from vibkit.features.line_spectra import LineSpectra
from vibkit.recording import Recording
from vibkit.signals.statistics import marked_runs

LONGEST_TURNS, SHORTEST_TURNS = 32, 4
LONGEST_SECONDS, SHORTEST_SAMPLES = 1.8, 64  # a window fits in the 2 s that check_quality asks for
MANY_RUNS = 8  # with so many, repeats can set the limits, and no blocks of time are needed
ODD_LEVEL = 18.0  # dB: no load does this at one speed, but a stop or another unit does
ODD_WINDOW = 1.25  # times the ceiling: a window this far from its own run does not belong to it


@dataclass(eq=False)
class Candidate:
    """A training recording that has passed the checks so far."""

    recording: Recording
    label: Any
    group: int
    stated: int
    level: Array = field(default_factory=lambda: np.empty(0))
    stretches: list[slice] = field(default_factory=list)

    @property
    def speed(self) -> float:
        """The shaft's speed in Hz, or 1 if none is known."""
        return self.recording.shaft_hz or 1.0


class Baseline:
    """The runs that a diagnoser may learn from, and what it set aside.

    Args:
        candidates: The training recordings, with matching rates, channels and units.
        normal: The healthy label.
        ceiling: The distance in dB beyond which two runs are never repeats of each other.
        softness: As in `LineSpectra`.
        lines: As in `Ruler`.
        spectra: The class that describes windows.

    Attributes:
        runs: Those that passed, each with its operating state.
        features: How their windows were described.
        rulers: One for each of a run's summaries.
        live: The positions of the channels that work.
        clips: For each of those, whether it clips even on the healthy machine.
    """

    def __init__(
        self,
        candidates: list[Candidate],
        normal: Any,
        ceiling: float,
        softness: float,
        lines: int,
        spectra: type[LineSpectra],
    ) -> None:
        self.normal, self.ceiling = normal, ceiling
        self._aside: list[tuple[str, Any, float, float, str]] = []
        self._labels = list(dict.fromkeys(each.label for each in candidates))
        candidates = self._with_live_sensors(candidates)
        candidates = self._without_copies(candidates)
        candidates = self._running_steadily(candidates)
        self.clips = usually_clips([each.recording for each in candidates if each.label == normal])
        self.features = _features_for(candidates, softness, spectra)
        self.rulers = rulers_for(self.features, self.channels, lines)
        runs = [run for each in track(candidates, "Features") if (run := self._summed_up(each))]
        self.runs = self._in_states(self._checked(runs))

    @property
    def set_aside(self) -> pd.DataFrame:
        """A row for each recording, or part of one, that was left out."""
        columns = ["recording", "label", "from (s)", "to (s)", "why"]
        return pd.DataFrame(self._aside, columns=columns).round(2)

    def _leave_out(self, each: Candidate, why: str, seconds: Sequence[float] = ()) -> None:
        start, stop = seconds or (0, each.recording.seconds)
        self._aside.append((each.recording.name, each.label, start, stop, why))

    def _checked(self, kept: list[Any]) -> list[Any]:
        """Return what is left, unless that is nothing of some condition."""
        for label in set(self._labels) - {each.label for each in kept}:
            whys = [f"{name!r}: {why}" for name, own, _, _, why in self._aside if own == label]
            raise ValueError(
                f"No recording of {label!r} is fit to learn from. {' '.join(whys[:5])}"
            )
        return kept

    def _with_live_sensors(self, candidates: list[Candidate]) -> list[Candidate]:
        """Ignore a channel that mostly does not work, and set aside what has another that fails."""
        names = candidates[0].recording.channels
        flaws = np.array(
            [[why_unusable(x, c.recording.fs) for x in c.recording.signals] for c in candidates]
        )
        is_live = np.mean(flaws != "", axis=0) <= 0.5
        self.live = np.flatnonzero(is_live | ~is_live.any()).tolist()
        self.channels = tuple(names[channel] for channel in self.live)
        kept = []
        for each, own in zip(candidates, flaws, strict=True):
            if failed := [channel for channel in self.live if own[channel]]:
                self._leave_out(each, f"Check {names[failed[0]]}: {own[failed[0]]}.")
                continue
            if len(self.live) < len(names):
                each.recording = each.recording.select(*self.live)
            kept.append(each)
        return self._checked(kept)

    def _without_copies(self, candidates: list[Candidate]) -> list[Candidate]:
        copies = find_copies([each.recording for each in candidates])
        for copy, original in ((candidates[c], candidates[o]) for c, o in copies.items()):
            if copy.label != original.label:
                raise ValueError(
                    f"{original.recording.name!r} is labelled {original.label!r} and "
                    f"{copy.recording.name!r} is labelled {copy.label!r}, but they hold the same "
                    "samples. Remove the one that is wrongly filed."
                )
            self._leave_out(copy, f"It is a copy of {original.recording.name!r}, and counts once.")
        return [each for row, each in enumerate(candidates) if row not in copies]

    def _running_steadily(self, candidates: list[Candidate]) -> list[Candidate]:
        """Cut out stops and knocks, and set aside what is far louder or quieter throughout."""
        loudness = {each: Loudness.of(each.recording) for each in candidates}
        for each in candidates:
            each.level = loudness[each].typical
        healthy = [each for each in candidates if each.label == self.normal]
        speeds, stated = np.array([(each.speed, each.stated) for each in healthy]).T
        levels = np.array([each.level for each in healthy])
        kept = []
        for each in candidates:
            is_healthy = each.label == self.normal
            peers = levels[at_speed(speeds, each.speed) & (stated == each.stated)]
            usual = np.quantile(peers, 0.5, axis=0, method="higher") if len(peers) else each.level
            louder = 20 * np.log10(np.maximum(each.level, 1e-150) / np.maximum(usual, 1e-150))
            if louder.min() < -ODD_LEVEL:
                why = "The machine was stopped, a sensor was off, or the unit is another."
                self._leave_out(each, f"It is {-louder.min():.0f} dB quieter than healthy. {why}")
            elif louder.max() > ODD_LEVEL and is_healthy:
                why = "Is its unit another, such as m/s² among files in g (20 dB)?"
                self._leave_out(each, f"It is {louder.max():.0f} dB louder than the rest. {why}")
            else:
                # A fault's own impacts are no knocks, and the lulls between them are no stops.
                running = each.level if is_healthy else np.minimum(usual, each.level)
                stops = loudness[each].stops(running)
                knocks = loudness[each].knocks() if is_healthy else []
                for cuts, why in (stops, "The machine is not running."), (knocks, "A knock."):
                    for cut in cuts:
                        fs = each.recording.fs
                        self._leave_out(each, why, (cut.start / fs, cut.stop / fs))
                each.stretches = without(each.recording, stops + knocks)
                kept.append(each)
        return self._checked(kept)

    def _summed_up(self, each: Candidate) -> Run | None:
        """Describe a recording by the windows that are like its most typical one."""
        try:
            rows, spans = self.features.describe(each.recording, each.stretches)
        except ValueError as error:
            self._leave_out(each, str(error))
            return None
        ruler, sample = self.rulers[0], rows[:: 1 + len(rows) // 12]
        apart = [np.median(ruler.distance(sample, row)) for row in sample]
        is_odd = ruler.distance(rows, sample[np.argmin(apart)]) > ODD_WINDOW * self.ceiling
        if each.label == self.normal and len(rows) > 2:
            for first, last in marked_runs(is_odd):
                when = (spans[first, 0], spans[last - 1, 1])
                self._leave_out(each, "It is unlike the rest of the recording.", when)
            rows = rows[~is_odd]
        views = [rows, self.features.pooled(rows)] if len(self.rulers) > 1 else [rows]
        summaries = [Summary.of(*pair) for pair in zip(views, self.rulers, strict=True)]
        name, seconds = each.recording.name, each.recording.seconds
        return Run(
            name, each.label, each.group, each.stated, each.speed, seconds, each.level, summaries
        )

    def _in_states(self, runs: list[Run]) -> list[Run]:
        """Give each run its state. Set aside a lone run that the others outweigh."""
        kept = []
        for label in self._labels:
            own = [run for run in runs if run.label == label]
            states = find_states(neighbour_distances(own, self.rulers[0]), self.ceiling)
            sizes = Counter(states.tolist())
            is_lone = np.array([sizes[state] == 1 for state in states])
            speeds, stated = np.array([(run.speed, run.stated) for run in own]).T
            for run, state, lone in zip(own, states.tolist(), is_lone, strict=True):
                run.state = state
                peers = is_lone[at_speed(speeds, run.speed) & (stated == run.stated)]
                why = ""
                if lone and len(peers) > 1:
                    why = self._doubt(run, runs, is_outweighed=peers.mean() < 0.5)
                if why:
                    self._aside.append((run.name, label, 0, run.seconds, why))
                else:
                    kept.append(run)
        return self._checked(kept)

    def _doubt(self, run: Run, runs: list[Run], is_outweighed: bool) -> str:
        """Say why a run that no other of its condition repeats cannot stay, if it cannot."""
        rivals = [other for other in runs if other.label != run.label]
        rivals = [other for other in rivals if at_speed(np.array(other.speed), run.speed)]
        if rivals and (is_outweighed or run.label == self.normal):
            means = np.array([other.summaries[0].mean for other in rivals])
            distances = self.rulers[0].distance(means, run.summaries[0].mean)
            if distances.min() <= 0.75 * self.ceiling:
                twin = rivals[distances.argmin()]
                return (
                    f"It is unlike the other {run.label!r} recordings, and like {twin.name!r}, "
                    f"which is {twin.label!r}. Is it wrongly filed?"
                )
        if is_outweighed and run.label == self.normal:
            return (
                "It is unlike the other healthy recordings, which agree with each other. It may "
                "hold a fault. If it is healthy at another speed or load, add a second like it."
            )
        return ""


def _features_for(
    candidates: list[Candidate], softness: float, spectra: type[LineSpectra]
) -> LineSpectra:
    """Choose the longest window that fits each condition's usual recording, with a tenth to spare.

    If it has few recordings, two must fit, so that one can be held out from the other.
    """
    fs, in_orders = candidates[0].recording.fs, candidates[0].recording.turns is not None
    shortest, window = SHORTEST_TURNS, LONGEST_TURNS
    if not in_orders:
        shortest, window = SHORTEST_SAMPLES, max(256, int(LONGEST_SECONDS * fs))
    for label in dict.fromkeys(each.label for each in candidates):
        own = [each for each in candidates if each.label == label]
        lengths = [max((s.stop - s.start for s in each.stretches), default=0) for each in own]
        usual, slowest = median_high(lengths), min(each.speed for each in own)
        length = usual / fs * slowest - 1 if in_orders else usual
        share = 0.9 if len(own) >= MANY_RUNS else 0.5
        window = min(window, int(share * length / 2) * 2)
        if window < shortest:
            needed = (shortest / share + 1) / slowest if in_orders else shortest / share / fs
            raise ValueError(
                f"The recording {own[lengths.index(usual)].recording.name!r} is too short: "
                f"{label!r} needs recordings of {needed:.3g} s or more without a gap or a stop."
            )
    fastest = max(each.speed for each in candidates) if in_orders else None
    tracked = not any(has_stated_speed(each.recording) for each in candidates)
    return spectra(fs, window, fastest, softness, tracked)
