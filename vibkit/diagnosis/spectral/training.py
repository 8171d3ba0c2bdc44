"""The spectra of the training recordings, which the baseline's checks use too."""

from statistics import median_high
from typing import Any

import numpy as np
from sklearn.metrics import euclidean_distances

from vibkit._internal.progress import track
from vibkit._internal.validation import Array
from vibkit.diagnosis.baseline import Candidate, Member, SetAside, is_usual
from vibkit.diagnosis.operating_states import FEW
from vibkit.diagnosis.spectral.conditions import NEIGHBOURS
from vibkit.diagnosis.spectral.distances import metrics_for
from vibkit.diagnosis.spectral.summary import Summary, clearest_change
from vibkit.diagnosis.speed import has_stated_speed
from vibkit.features.line_spectra import LineSpectra
from vibkit.signals.statistics import marked_runs

LONGEST_TURNS, SHORTEST_TURNS = 32, 4  # 32 resolve 1/16 order, and 4 just part whole orders
LONGEST_SECONDS, SHORTEST_SAMPLES = 1.8, 64  # a window fits in the 2 s that check_quality asks for
# These were chosen on phm09 and the simulators.
ODD_WINDOW = 1.25  # times the ceiling: a window this far from its recording does not belong to it
ALIKE = 0.75  # times the ceiling: recordings this close are always repeats


class TrainingSpectra:
    """A baseline's spectra, which show differences between recordings that levels do not.

    Args:
        ceiling: The distance in dB beyond which two recordings are never repeats of each other.
        softness: As in `LineSpectra`.
        lines: As in `Metric`.

    Attributes:
        features: How the windows were described.
        summaries: Each member's, in the features' own cells and last in those for a stated speed.
    """

    def __init__(self, ceiling: float, softness: float, lines: int) -> None:
        self.ceiling, self.softness, self.lines = ceiling, softness, lines
        self.summaries: dict[Member, list[Summary]] = {}

    def describe(self, candidates: list[Candidate], normal: Any, aside: SetAside) -> None:
        """Sum up each recording, less any windows that are unlike the rest of a healthy one."""
        self.features = _features_for(candidates, self.softness)
        self.metrics = metrics_for(self.features, candidates[0].recording.channels, self.lines)
        self.metric = self.metrics[0]
        healthy = [each for each in candidates if each.member.label == normal]
        searched, cleaned = healthy[:: 1 + len(healthy) // (2 * FEW)], {}
        for each in track(candidates, "Features"):
            try:
                rows, spans = self.features.describe(each.recording, each.stretches)
            except ValueError as error:
                aside.add(each, str(error))
                continue
            self.summaries[each.member] = self._sum_up(rows, each in searched)
            if each.member.label == normal and (is_odd := self._is_odd(rows)).any():
                times = [(spans[a, 0], spans[b - 1, 1]) for a, b in marked_runs(is_odd)]
                cleaned[each] = self._sum_up(rows[~is_odd], each in searched), times
        if is_usual(len(cleaned), len(healthy)):
            return
        for each, (summaries, times) in cleaned.items():
            self.summaries[each.member] = summaries
            for seconds in times:
                aside.add(each, "It is unlike the rest of the recording.", seconds)

    def may_repeat(self, candidates: list[Candidate], are_peers: Array) -> Array:
        """A repeat is within the ceiling, and at most twice as far as repeats usually are."""
        own = [self.summaries[each.member][0] for each in candidates]
        means = np.array([each.mean for each in own])
        rough = np.where(are_peers, euclidean_distances(means), np.inf)
        np.fill_diagonal(rough, np.inf)
        apart = np.full(rough.shape, np.inf)
        for row, each in enumerate(own):
            near = [n for n in np.argsort(rough[row])[:NEIGHBOURS] if rough[row, n] < np.inf]
            apart[row, near] = self.metric.distance(means[near], each.mean, each.variance)
        mutual = np.maximum(apart, np.where(np.isinf(apart.T), 0, apart.T))
        nearest = mutual.min(axis=1)[mutual.min(axis=1) <= self.ceiling]
        usual = np.median(nearest) if len(nearest) else 0
        return mutual <= np.clip(2 * usual, ALIKE * self.ceiling, self.ceiling)

    def twin(self, candidate: Candidate, others: list[Candidate]) -> Candidate | None:
        """Return the nearest of the others, if it is as near as a repeat."""
        mean, *means = (self.summaries[each.member][0].mean for each in [candidate, *others])
        distances = [self.metric.distance(each, mean) for each in means]
        is_near = min(distances, default=np.inf) <= ALIKE * self.ceiling
        return others[np.argmin(distances)] if is_near else None

    def _sum_up(self, rows: Array, with_change: bool) -> list[Summary]:
        views = [rows, self.features.pooled(rows)] if len(self.metrics) > 1 else [rows]
        first, *others = map(Summary.of, views, self.metrics)
        if with_change and (change := clearest_change(rows, self.metric)):
            first = first._replace(change=change.size, change_windows=change.windows)
        return [first, *others]

    def _is_odd(self, rows: Array) -> Array:
        sample = rows[:: 1 + len(rows) // FEW]
        apart = [np.median(self.metric.distance(sample, row)) for row in sample]
        distances = self.metric.distance(rows, sample[np.argmin(apart)])
        return (distances > ODD_WINDOW * self.ceiling) & (len(rows) > 2)


def _features_for(candidates: list[Candidate], softness: float) -> LineSpectra:
    """Choose the longest window that fits each condition's usual recording, with a tenth to spare.

    If it has few recordings, two must fit, so that one can be held out from the other.
    """
    fs, in_orders = candidates[0].recording.fs, candidates[0].recording.turns is not None
    for each in candidates:
        if (each.recording.turns is not None) != in_orders:
            without = (each if in_orders else candidates[0]).member.name
            raise ValueError(
                f"Some recordings have turns, but {without!r} has none. Give it a speed with "
                ".with_speed(shaft_hz), or drop the others' with .replace(turns=None)."
            )
    shortest, window = SHORTEST_TURNS, LONGEST_TURNS
    if not in_orders:
        shortest, window = SHORTEST_SAMPLES, max(256, int(LONGEST_SECONDS * fs))
    for label in dict.fromkeys(each.member.label for each in candidates):
        own = [each for each in candidates if each.member.label == label]
        lengths = [max(part.stop - part.start for part in each.stretches) for each in own]
        usual, slowest = median_high(lengths), min(each.member.speed for each in own)
        length = usual / fs * slowest - 1 if in_orders else usual
        share = 0.9 if len(own) >= FEW else 0.5
        window = min(window, int(share * length / 2) * 2)
        if window < shortest:
            needed = (shortest / share + 1) / slowest if in_orders else shortest / share / fs
            raise ValueError(
                f"The recording {own[lengths.index(usual)].member.name!r} is too short: "
                f"{label!r} needs recordings of {needed:.3g} s or more without a gap or a stop."
            )
    fastest = max(each.member.speed for each in candidates) if in_orders else None
    tracked = not any(has_stated_speed(each.recording) for each in candidates)
    return LineSpectra(fs, window, fastest, softness, tracked)
