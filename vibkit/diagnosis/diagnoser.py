"""From whole recordings to a verdict: the model that we recommend for a real machine."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import signal
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from vibkit._internal.progress import track
from vibkit._internal.validation import Array, check_count, check_positive, one_per_record
from vibkit.dataset import Dataset
from vibkit.diagnosis.spectral import NearestSpectrum, ShrunkLDA, changes
from vibkit.diagnosis.training_plan import SAME_SPEED, calibration_groups, window_length
from vibkit.diagnosis.verdict import Verdict
from vibkit.features.line_spectra import LineSpectra
from vibkit.models.cascade import CascadeClassifier, Stages, check_labels
from vibkit.models.gate import CalibratedGate, records_needed
from vibkit.recording import Recording

EVIDENCE_LINES = 8


class Diagnoser(ClassifierMixin, BaseEstimator):
    """Learn a machine's conditions from whole recordings, and diagnose new ones (lesson 08).

    It cuts the recordings into windows, describes them by `LineSpectra`, and trains a
    `CascadeClassifier` on those. It works in orders when the recordings have `turns`, and in Hz
    otherwise. From healthy recordings alone, it answers healthy or "unknown".

    Args:
        normal: The label of the healthy recordings.
        false_alarm: The share of a known condition's recordings that may be turned away.
        softness: Lines lower than about this many times the floor count as noise.
        lines: How many of the most changed lines a gate averages.
        allowance: The extra change, in dB, that a gate allows for what differs from run to run
            when it has no repeat recordings to measure that on. Each repeat reduces it.

    Attributes:
        classes_: The labels seen in training.
        calibration_: For each label, "recordings" if whole repeats were held out to set its
            gate, or "blocks of time", which understate the scatter between days and remountings.
        speeds_: The training recordings' shaft speeds in Hz, or None when working in Hz.
        features_: The `LineSpectra` in use, with the window length that was chosen.
        cascade_: The fitted cascade.
    """

    def __init__(
        self,
        normal: Any = "normal",
        false_alarm: float = 0.05,
        softness: float = 1.5,
        lines: int = 16,
        allowance: float = 1.0,
    ) -> None:
        self.normal = normal
        self.false_alarm = false_alarm
        self.softness = softness
        self.lines = lines
        self.allowance = allowance

    def fit(
        self,
        recordings: Sequence[Recording],
        labels: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Train on recordings. With no `labels`, all are taken to be healthy.

        `groups` marks recordings that belong together, such as those from one day or mounting.
        The gates are then calibrated on whole groups, and so allow for what differs between them.
        Groups at different speeds are not repeats of each other, and are never held out whole.
        """
        check_positive(self.softness, "softness")
        check_positive(self.allowance, "allowance", or_zero=True)
        check_count(self.lines, "lines")
        recordings = _listed(recordings)
        data = Dataset(recordings, [self.normal] * len(recordings) if labels is None else labels)
        groups = None if groups is None else one_per_record(groups, len(data), "groups")
        check_labels(np.unique(data.labels).tolist(), self.normal, "unknown")
        speeds = _speeds(data.recordings)

        window = window_length(data, speeds is not None, records_needed(self.false_alarm))
        fastest = None if speeds is None else float(speeds.max())
        features = LineSpectra(data.fs, window, fastest, self.softness, _tracked(data.recordings))
        rows = [features.transform(recording) for recording in track(data.recordings, "Features")]
        counts = [len(part) for part in rows]
        held_out_by = calibration_groups(data.labels, speeds, groups, self.false_alarm)
        # In this order, a block of rows is the same stretch of time from each recording.
        order = np.argsort(np.concatenate([np.arange(n) / n for n in counts]), kind="stable")
        X, y = np.concatenate(rows)[order], np.repeat(data.labels, counts)[order]

        gate = CalibratedGate(NearestSpectrum(self.lines), allowance=self.allowance)
        cascade = CascadeClassifier(
            self.normal, self.false_alarm, normal_gate=gate, fault_gate=gate, classifier=ShrunkLDA()
        )
        self.cascade_ = cascade.fit(X, y, np.repeat(held_out_by, counts)[order])
        # The cascade names faults alone. The nearest condition may also be the healthy one.
        self.nearest_ = ShrunkLDA().fit(X, y)
        self.features_, self.speeds_ = features, speeds
        self.classes_, self.calibration_ = cascade.classes_, cascade.calibration_
        self.channels_, self.units_ = recordings[0].channels, recordings[0].units
        self.columns_ = features.columns(self.channels_)
        self.simulated_ = data.simulated
        return self

    def diagnose(self, recording: Recording) -> Verdict:
        """Return the verdict on one recording, whose rate, channels and units match training."""
        X = self._features_of(recording)
        gates = self.cascade_.gates_
        raw = {name: gate.raw_scores(X) for name, gate in gates.items()}
        p_values = {name: gates[name].p_values(scores) for name, scores in raw.items()}
        label, *by_window = self._labels(X, p_values.__getitem__)
        [nearest] = self.nearest_.predict(X.mean(axis=0, keepdims=True)).tolist()
        conditions = {
            "distance (dB)": [-np.median(scores) for scores in raw.values()],
            "limit (dB)": [-gate.threshold_ for gate in gates.values()],
            "p-value": [np.median(values) for values in p_values.values()],
        }
        copies = gates[self.normal].estimators_
        healthy = np.mean([copy.neighbours(X).mean(axis=(0, 1)) for copy in copies], axis=0)
        spectra = self.columns_.assign(recording=X.mean(axis=0), healthy=healthy)
        return Verdict(
            name=recording.name,
            label=label,
            nearest=nearest if label == "unknown" else label,
            confidence=by_window.count(label) / len(X),
            conditions=pd.DataFrame(conditions, pd.Index(list(gates), name="condition")),
            evidence=_largest_changes(spectra),
            spectra=spectra,
            notes=tuple(self._notes(recording, label, nearest)),
            simulated=recording.simulated,
        )

    def predict(self, recordings: Sequence[Recording]) -> Array:
        """Return just the label of each recording."""
        labels = [self._label(each) for each in track(_listed(recordings), "Diagnosing")]
        return np.array(labels, dtype=None if isinstance(self.normal, str) else object)

    def score(self, recordings: Sequence[Recording], labels: ArrayLike) -> float:
        """Return the share of recordings that get the given label."""
        predicted = self.predict(recordings)
        return float(np.mean(predicted == one_per_record(labels, len(predicted), "labels")))

    def _features_of(self, recording: Recording) -> Array:
        check_is_fitted(self)
        if not isinstance(recording, Recording):
            raise ValueError("Pass one Recording. Wrap an array as vk.Recording(signals, fs).")
        recording = recording.matched(self.features_.fs, self.channels_, self.units_)
        if self.features_.in_orders and recording.turns is None:
            raise ValueError(
                f"The model works in orders, but the recording {recording.name!r} has no turns. "
                "Give it a tachometer's turns, or a steady speed with .with_speed(shaft_hz)."
            )
        return self.features_.transform(recording, cover=True)

    def _label(self, recording: Recording) -> Any:
        X = self._features_of(recording)
        return self._labels(X, cache(lambda label: self.cascade_.gates_[label].score_samples(X)))[0]

    def _labels(self, X: Array, p_values: Callable[[Any], Array]) -> list[Any]:
        """Return the cascade's answer for the whole recording, and then for each window.

        For the whole, the classifier sees the mean window, and each gate the median p-value.
        """

        def accepted(label: Any) -> Array:
            return (
                np.r_[np.median(p_values(label)), p_values(label)]
                >= self.cascade_.gates_[label].offset_
            )

        fault = self.cascade_.classifier_.predict(np.vstack([X.mean(axis=0), X]))
        by_gate = {label: accepted(label) for label in {self.normal, *fault.tolist()}}
        known = np.array([by_gate[label][row] for row, label in enumerate(fault.tolist())])
        return self.cascade_.decide(Stages(by_gate[self.normal], known, fault)).tolist()

    def _notes(self, recording: Recording, label: Any, nearest: Any) -> list[str]:
        notes = []
        if self.speeds_ is not None and (speed := recording.shaft_hz):
            low, high = self.speeds_.min(), self.speeds_.max()
            if np.abs(self.speeds_ / speed - 1).min() > SAME_SPEED:
                where = "between the speeds" if low < speed < high else "outside the range"
                notes.append(
                    f"The speed, {speed:.1f} Hz, is {where} trained on ({low:.1f} to {high:.1f} "
                    "Hz), and that alone can make a known condition unknown."
                )
        if label == self.normal != nearest:
            notes.append(f"It is within the healthy limit, but leans towards {nearest}.")
        if label == "unknown" and self.calibration_[nearest] == "blocks of time":
            notes.append(
                f"The limit for {nearest} was set on blocks of time, with no repeat recordings. "
                "Another day or a remounted sensor can exceed it."
            )
        if self.simulated_ and not recording.simulated:
            notes.append("The model was trained on simulated data, but this recording is measured.")
        return notes


def _listed(recordings: Sequence[Recording]) -> list[Recording]:
    if isinstance(recordings, Recording | Dataset):
        raise ValueError("Pass a list of recordings: [recording], or a Dataset's .recordings.")
    return list(recordings)


def _speeds(recordings: Sequence[Recording]) -> Array | None:
    without = [recording.name for recording in recordings if recording.turns is None]
    if 0 < len(without) < len(recordings):
        raise ValueError(
            f"Some recordings have turns, but {without[0]!r} has none. Give it a speed with "
            ".with_speed(shaft_hz), or drop the others' with .replace(turns=None)."
        )
    return None if without else np.array([recording.shaft_hz for recording in recordings])


def _tracked(recordings: Sequence[Recording]) -> bool:
    """Whether all turns were measured. Those from a stated speed are perfectly even."""
    return all(each.turns is not None and np.ptp(np.diff(each.turns)) > 1e-9 for each in recordings)


def _largest_changes(spectra: pd.DataFrame) -> pd.DataFrame:
    change = changes(spectra["recording"].to_numpy(), spectra["healthy"].to_numpy()[None])
    peaks = signal.find_peaks(np.pad(np.abs(change), 1), distance=3)[0] - 1
    largest = peaks[np.argsort(-np.abs(change[peaks]))[:EVIDENCE_LINES]]
    lines = spectra.loc[largest, ["channel", "view", "at", "unit"]]
    return lines.assign(**{"change (dB)": change[largest]}).reset_index(drop=True)
