"""From whole recordings to a verdict: the model that we recommend for a real machine."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from vibkit._internal.model_file import restore, write_model
from vibkit._internal.progress import track
from vibkit._internal.validation import Array, check_count, check_positive, one_per_record
from vibkit.dataset import Dataset, named
from vibkit.diagnosis import explaining
from vibkit.diagnosis.baseline import Baseline, Candidate
from vibkit.diagnosis.changes import find_change
from vibkit.diagnosis.conditions import WIDEST, Condition
from vibkit.diagnosis.distances import rulers_for
from vibkit.diagnosis.judging import UNKNOWN, Judge, Judgement
from vibkit.diagnosis.running import estimate_speed, has_stated_speed
from vibkit.diagnosis.runs import Run, packed, unpacked
from vibkit.diagnosis.verdict import NOT_JUDGED, Verdict, largest_changes
from vibkit.features.line_spectra import LineSpectra
from vibkit.recording import Recording

STORED = ("channels", "units", "live", "clips", "simulated")


class Finding(NamedTuple):
    """The judgement that decides a recording, with what is needed to explain it."""

    judgement: Judgement
    judge: Judge
    rows: Array
    changed: tuple[float, float] | None


class Diagnoser(ClassifierMixin, BaseEstimator):
    """Learn a machine's conditions from whole recordings, and diagnose new ones (lesson 08).

    It checks the training recordings, sorts each condition's into operating states, and sets a
    limit on how far a recording may be from its state. The nearest condition whose limit a new
    recording is within gives the label. It works in orders when the recordings have `turns`, and
    in Hz otherwise. From healthy recordings alone, it answers healthy or "unknown".

    Args:
        normal: The label of the healthy recordings.
        false_alarm: The share of a known condition's recordings that may be turned away, in
            operating states that training covers.
        softness: Lines lower than about this many times the floor count as noise.
        lines: How many of the most changed lines a distance averages.
        allowance: The extra change, in dB, allowed for what differs from run to run when there
            are no repeat recordings to measure that on. Each repeat reduces it. No limit at a
            trained speed is set above 5 dB plus this.

    Attributes:
        classes_: The labels seen in training.
        set_aside_: A table of what training left out: which recording, which seconds, and why.
        states_: A table of each condition's operating states, with their recordings and limits.
        notes_: Sentences on what was set aside, and on anything else to check in the baseline.
        calibration_: For each label, "recordings" if whole repeats were held out to set its
            limit, or "blocks of time", which understate the scatter between days and remountings.
        speeds_: The shaft speeds in Hz of the recordings learnt from, or None when working in Hz.
        features_: The `LineSpectra` in use, with the window length that was chosen.
    """

    spectra_class = LineSpectra  # a subclass may swap it, as lesson 08 does to share work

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
        states: ArrayLike | None = None,
    ) -> Self:
        """Train on recordings. With no `labels`, all are taken to be healthy.

        `groups` marks recordings that belong together, such as those from one day or mounting.
        Limits are then set on whole groups, and so allow for what differs between them.
        `states` names each recording's operating state, such as its load. The model finds states
        by itself, but doubts a single recording that is unlike all others unless it is named here.
        """
        self._check_settings()
        recordings = named(recordings)
        data = Dataset(recordings, [self.normal] * len(recordings) if labels is None else labels)
        _check_labels(data.labels.tolist(), self.normal)
        _check_turns(data.recordings)
        groups = _numbered(range(len(data)) if groups is None else groups, len(data), "groups")
        stated = _numbered([0] * len(data) if states is None else states, len(data), "states")
        candidates = list(map(Candidate, data.recordings, data.labels.tolist(), groups, stated))
        ceiling = WIDEST + self.allowance
        baseline = Baseline(
            candidates, self.normal, ceiling, self.softness, self.lines, self.spectra_class
        )

        self.channels_, self.units_ = data.recordings[0].channels, data.recordings[0].units
        self.live_, self.clips_, self.simulated_ = baseline.live, baseline.clips, data.simulated
        return self._learn(baseline.runs, baseline.features, baseline.set_aside)

    def diagnose(self, recording: Recording) -> Verdict:
        """Return the verdict on one recording, whose rate, channels and units match training."""
        recording = self._matched(recording)
        finding = self._examine(recording)
        if isinstance(finding, str):
            return Verdict.not_judged(recording, finding)
        judgement, judge, rows, changed = finding
        ruler, healthy = judge.healthy.ruler, judgement.gates[self.normal].reference
        spectra = ruler.columns.assign(recording=judgement.mean, healthy=healthy)
        notes = explaining.on_verdict(judgement, judge, self._speed(recording), self.speeds_)
        notes += explaining.on_dead_channels(self._dead)
        if self.simulated_ and not recording.simulated:
            notes.append("The model was trained on simulated data, but this recording is not.")
        return Verdict(
            name=recording.name,
            label=judgement.label,
            nearest=judgement.nearest,
            confidence=judge.share_agreeing(rows, judgement),
            conditions=judgement.table,
            evidence=largest_changes(spectra, ruler.changes(judgement.mean, healthy)),
            spectra=spectra,
            notes=tuple(notes),
            origin=recording.origin,
            changed=changed,
            by_pattern=judgement.by_pattern,
        )

    def predict(self, recordings: Sequence[Recording]) -> Array:
        """Return just the label of each recording."""
        found = (self._examine(self._matched(r)) for r in track(named(recordings), "Diagnosing"))
        labels = [NOT_JUDGED if isinstance(each, str) else each.judgement.label for each in found]
        return np.array(labels, dtype=None if isinstance(self.normal, str) else object)

    def score(self, recordings: Sequence[Recording], labels: ArrayLike) -> float:
        """Return the share of recordings that get the given label."""
        predicted = self.predict(recordings)
        return float(np.mean(predicted == one_per_record(labels, len(predicted), "labels")))

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Write the diagnoser to a file for `vk.load`, and return its path."""
        check_is_fitted(self)
        runs, arrays = packed(self.runs_)
        facts = {name: getattr(self, f"{name}_") for name in STORED}
        facts |= {"settings": self.get_params(), "features": asdict(self.features_), "runs": runs}
        facts["set aside"] = self.set_aside_.to_dict("list")
        return write_model(path, "Diagnoser", facts, arrays, overwrite)

    @classmethod
    def _restored(cls, facts: dict[str, Any], arrays: dict[str, Array]) -> Self:
        model = cls(**facts["settings"])
        restore(model, facts, STORED)
        runs, features = unpacked(facts["runs"], arrays), LineSpectra(**facts["features"])
        return model._learn(runs, features, pd.DataFrame(facts["set aside"]))

    def _learn(self, runs: list[Run], features: LineSpectra, set_aside: pd.DataFrame) -> Self:
        """Set every condition's limits, from the runs that passed the baseline's checks."""
        self.runs_, self.features_, self.set_aside_ = runs, features, set_aside
        self.classes_ = np.unique([run.label for run in runs])
        own = {label: [r for r in runs if r.label == label] for label in self.classes_.tolist()}
        live = [self.channels_[row] for row in self.live_]
        self.judges_ = []
        for view, ruler in enumerate(rulers_for(features, live, self.lines)):
            settings = view, ruler, self.false_alarm, self.allowance
            conditions = {label: Condition(some, *settings) for label, some in own.items()}
            self.judges_.append(Judge(conditions, self.normal, self.false_alarm))
        known = self.judges_[0].conditions
        self.calibration_ = {label: each.calibration for label, each in known.items()}
        self.speeds_ = np.array([run.speed for run in runs]) if features.in_orders else None
        self.quietest_ = np.min([run.level for run in runs], axis=0)
        self.states_ = explaining.states_table(known, features.in_orders)
        self.notes_ = tuple(explaining.on_baseline(set_aside, self.judges_[0], self._dead))
        return self

    def _check_settings(self) -> None:
        check_positive(self.softness, "softness")
        check_positive(self.allowance, "allowance", or_zero=True)
        check_count(self.lines, "lines")
        if not isinstance(self.false_alarm, float | np.floating) or not 0 < self.false_alarm < 1:
            raise ValueError(
                f"false_alarm must be above 0 and below 1 (5% is 0.05), not {self.false_alarm!r}."
            )

    def _matched(self, recording: Recording) -> Recording:
        check_is_fitted(self)
        if not isinstance(recording, Recording):
            raise ValueError("Pass one Recording. Wrap an array as vk.Recording(signals, fs).")
        recording = recording.matched(self.features_.fs, self.channels_, self.units_)
        if self.features_.in_orders and recording.turns is None:
            raise ValueError(
                f"The model works in orders, but the recording {recording.name!r} has no turns. "
                "Give it a tachometer's turns, or a steady speed with .with_speed(shaft_hz)."
            )
        recording = recording.select(*self.live_) if self._dead else recording
        if len(self.judges_) > 1 and has_stated_speed(recording):
            # Training had a tachometer, so it knows true speeds, and this may be a nameplate's.
            with suppress(ValueError):
                speed = estimate_speed(recording, self._speed(recording))
                return recording.with_speed(speed)
        return recording

    @property
    def _dead(self) -> list[str]:
        return [name for row, name in enumerate(self.channels_) if row not in self.live_]

    def _speed(self, recording: Recording) -> float:
        return (self.features_.in_orders and recording.shaft_hz) or 1.0

    def _examine(self, recording: Recording) -> Finding | str:
        """Return what a matched recording shows, or why it can support no verdict."""
        if why := explaining.why_not_judged(recording, self.quietest_):
            return why
        rows, spans = self.features_.describe(recording)
        judge, speed = self.judges_[0], self._speed(recording)
        if len(self.judges_) > 1 and has_stated_speed(recording):
            rows, judge = self.features_.pooled(rows), self.judges_[1]
        whole = judge.judge(rows, speed)

        # If only a part is healthy, the other part decides, however small it is.
        sides = find_change(rows, judge.healthy.ruler, judge.healthy.gate(whole.mean, speed).limit)
        parts = [(judge.judge(rows[side], speed), side) for side in sides]
        unhealthy = [(part, side) for part, side in parts if part.label != self.normal]
        if len(unhealthy) == 1 or (unhealthy and whole.label == self.normal):
            part, side = unhealthy[0]
            return Finding(part, judge, rows, (spans[side[0], 0].item(), spans[side[-1], 1].item()))
        is_healthy = whole.label == self.normal
        doubt = explaining.why_not_healthy(recording, spans, self.clips_) if is_healthy else ""
        return doubt or Finding(whole, judge, rows, None)


def _numbered(values: ArrayLike, count: int, name: str) -> list[int]:
    return pd.factorize(one_per_record(values, count, name))[0].tolist()


def _check_labels(labels: list[Any], normal: Any) -> None:
    if normal not in labels:
        raise ValueError(
            f"No recording has the healthy label {normal!r}; the labels are {sorted(set(labels))}. "
            "Add healthy recordings, or say which label is healthy with normal=..."
        )
    for answer in {UNKNOWN, NOT_JUDGED} & set(labels):
        raise ValueError(f"{answer!r} is one of the diagnoser's own answers. Use another label.")


def _check_turns(recordings: Sequence[Recording]) -> None:
    without = [recording.name for recording in recordings if recording.turns is None]
    if 0 < len(without) < len(recordings):
        raise ValueError(
            f"Some recordings have turns, but {without[0]!r} has none. Give it a speed with "
            ".with_speed(shaft_hz), or drop the others' with .replace(turns=None)."
        )
