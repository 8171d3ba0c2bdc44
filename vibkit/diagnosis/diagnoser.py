"""From whole recordings to a verdict: the model that we recommend for a real machine."""

import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from vibkit._internal.progress import track
from vibkit._internal.validation import (
    Array,
    check_count,
    check_false_alarm,
    check_positive,
    one_per_record,
)
from vibkit.dataset import named
from vibkit.diagnosis.baseline import MATCHES_DOUBTFUL, Baseline, Member, build_baseline
from vibkit.diagnosis.check import Check
from vibkit.diagnosis.finding import ALERT, NOT_JUDGED, RECHECK, Finding
from vibkit.diagnosis.model_files import write_model
from vibkit.diagnosis.spectral.classifier import UNCONFIRMED, UNKNOWN, Classifier, Decision
from vibkit.diagnosis.spectral.conditions import WIDEST, Calibration, Condition
from vibkit.diagnosis.spectral.distances import metrics_for
from vibkit.diagnosis.spectral.summary import Summary, clearest_change, independent
from vibkit.diagnosis.spectral.training import TrainingSpectra
from vibkit.diagnosis.spectral.verdict import Verdict, largest_changes, notes_on
from vibkit.diagnosis.speed import has_stated_speed
from vibkit.features.line_spectra import LineSpectra
from vibkit.recording import Recording

DISTANCE = "change in the spectrum (dB)"


class Outcome(NamedTuple):
    """The decision on a recording, with what is needed to explain it."""

    decision: Decision
    classifier: Classifier
    rows: Array
    changed: tuple[float, float] | None = None

    @property
    def label(self) -> Any:
        """The label that a user gets: a match to a doubtful state is no match."""
        return UNKNOWN if self.decision.label == UNCONFIRMED else self.decision.label


class Diagnoser(ClassifierMixin, BaseEstimator):
    """Learn a machine's conditions from whole recordings, and diagnose new ones (lesson 08).

    It checks the training recordings, sorts each condition's into operating states, and sets a
    limit on how far a recording may be from its state. The nearest condition whose limit a new
    recording is within gives the label. It works in orders when the recordings have `turns`, and
    in Hz otherwise. From healthy recordings alone, it answers healthy or "unknown".

    Args:
        normal: The label of the healthy recordings.
        false_alarm: The share of a known condition's recordings that may be rejected, in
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

    >>> data = vk.datasets.make_gearbox(6, 0, ["normal", "outer race"])
    >>> model = vk.Diagnoser().fit(data.recordings, data.labels)
    >>> model.diagnose(vk.datasets.simulate_gearbox("outer race", scatter=0)).label
    'outer race'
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
        states: ArrayLike | None = None,
    ) -> Self:
        """Train on recordings. With no `labels`, all are taken to be healthy.

        `groups` marks recordings that belong together, such as those from one day or mounting.
        Limits are then set on whole groups, and so allow for what differs between them.
        `states` names each recording's operating state, such as its load. The model finds states
        by itself, but doubts one that is outnumbered and much louder, or has a single recording,
        unless it has a name of its own here.
        """
        check_positive(self.softness, "softness")
        check_positive(self.allowance, "allowance", or_zero=True)
        check_count(self.lines, "lines")
        check_false_alarm(self.false_alarm)
        for answer in {UNKNOWN, NOT_JUDGED, UNCONFIRMED} & set(np.asarray(labels).ravel().tolist()):
            raise ValueError(
                f"{answer!r} is one of the diagnoser's own answers. Use another label."
            )
        spectra = TrainingSpectra(WIDEST + self.allowance, self.softness, self.lines)
        baseline = build_baseline(recordings, labels, self.normal, groups, states, spectra)
        summaries = [spectra.summaries[each] for each in baseline.members]
        return self._learn(baseline, spectra.features, summaries)

    def diagnose(self, recording: Recording) -> Verdict:
        """Return the verdict on one recording, whose rate, channels and units match training."""
        return self._verdict(self._matched(recording))

    def predict(self, recordings: Sequence[Recording]) -> Array:
        """Return just the label of each recording."""
        found = (self._decide(self._matched(r)) for r in track(named(recordings), "Diagnosing"))
        labels = [NOT_JUDGED if isinstance(each, str) else each.label for each in found]
        return np.array(labels, dtype=None if isinstance(self.normal, str) else object)

    def score(self, recordings: Sequence[Recording], labels: ArrayLike) -> float:
        """Return the share of recordings that get the given label."""
        predicted = self.predict(recordings)
        return float(np.mean(predicted == one_per_record(labels, len(predicted), "labels")))

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Write the diagnoser to a file for `vk.load`, and return its path."""
        check_is_fitted(self)
        arrays = {
            f"{name} {view}": np.array(column)
            for view, own in enumerate(zip(*self.summaries_, strict=True))
            for name, column in zip(Summary._fields, zip(*own, strict=True), strict=True)
        }
        facts = {"settings": self.get_params(), "features": asdict(self.features_)}
        return write_model(path, "Diagnoser", self.baseline_, facts, arrays, overwrite)

    def examine(self, check: Check) -> tuple[Finding, Verdict]:
        """Return the verdict on a checked recording, and the same as a finding, for the report."""
        try:
            verdict = self._verdict(check)
        except ValueError as error:
            failed = replace(Finding.failed(error, str(error)), label=NOT_JUDGED)
            return failed, Verdict.not_judged(check.recording, str(error))
        if verdict.label == NOT_JUDGED:
            return Finding(label=NOT_JUDGED, doubt=verdict.notes[0]), verdict
        distance, limit = map(float, verdict.conditions.loc[self.normal].iloc[:2])
        rises = verdict.evidence.groupby("channel")["change (dB)"].max().to_dict()
        measured = {DISTANCE: (distance, limit)}
        found = Finding(label=verdict.label, rises=rises, indicators=measured, worst=DISTANCE)
        when = " from {:.3g} to {:.3g} s".format(*verdict.changed) if verdict.changed else ""
        if verdict.unconfirmed:
            found = replace(found, text=MATCHES_DOUBTFUL, at_once=RECHECK)
        elif verdict.label == UNKNOWN:
            text = f"The vibration is unlike that of every known condition{when}."
            found = replace(found, text=text, alert=max(distance / limit, 1.01))
        elif verdict.label != self.normal:
            text = f"The vibration is that of {verdict.label}{when}."
            cause = f"It matches the recordings of {verdict.label}."
            found = replace(found, text=text, cause=cause, at_once=ALERT)
        return found, verdict

    @classmethod
    def _restored(cls, baseline: Baseline, facts: dict[str, Any], arrays: dict[str, Array]) -> Self:
        # Only a model with a tachometer has a second view, and version 1 lacks the last fields.
        views = [
            map(Summary, *(arrays[key] for f in Summary._fields if (key := f"{f} {n}") in arrays))
            for n in range(1 + ("mean 1" in arrays))
        ]
        summaries, features = list(zip(*views, strict=True)), LineSpectra(**facts["features"])
        return cls(**facts["settings"])._learn(baseline, features, summaries)

    def _learn(
        self, baseline: Baseline, features: LineSpectra, summaries: Sequence[Sequence[Summary]]
    ) -> Self:
        """Set every condition's limits, from the recordings that passed the baseline's checks."""
        self.baseline_, self.features_, self.summaries_ = baseline, features, summaries
        self._classifiers: dict[tuple[int, ...], list[Classifier]] = {}
        conditions = self._classifiers_for(range(len(baseline.live)))[0].conditions
        self.channels_, self.units_ = tuple(baseline.channels), tuple(baseline.units)
        self.classes_ = np.unique([each.label for each in baseline.members])
        self.calibration_ = {label: each.calibration for label, each in conditions.items()}
        self.speeds_ = np.array([m.speed for m in baseline.members]) if features.in_orders else None
        self.set_aside_, self.notes_ = baseline.set_aside_table, baseline.notes
        states = pd.DataFrame(
            {
                "condition": label,
                "speed (Hz)": round(float(np.median(each.speeds[rows])), 1),
                "recordings": len(rows),
                "names": baseline.names_in(each.members[rows[0]].state, each.members[0].label),
                "limit (dB)": round(limit.decibels, 1),
            }
            for label, each in conditions.items()
            for rows, limit in zip(each.in_state, each.limits, strict=True)
        )
        self.states_ = states if features.in_orders else states.drop(columns="speed (Hz)")
        return self

    def _classifiers_for(self, channels: Sequence[int]) -> list[Classifier]:
        """Return a classifier for some live channels; with a tachometer, one for without it too."""
        if (key := tuple(channels)) in self._classifiers:
            return self._classifiers[key]
        baseline, is_doubtful = self.baseline_, self.baseline_.states.is_doubtful
        settings = Calibration(self.false_alarm, self.allowance, baseline.allows_for_few)
        by_label: dict[Any, dict[Member, Sequence[Summary]]] = {}
        for member, own in zip(baseline.members, self.summaries_, strict=True):
            is_trusted = member.label != self.normal or not is_doubtful[member.state]
            by_label.setdefault(member.label if is_trusted else UNCONFIRMED, {})[member] = own
        names, found = tuple(baseline.channels[baseline.live[row]] for row in key), []
        for view, metric in enumerate(metrics_for(self.features_, names, self.lines)):
            conditions = {}
            for label in sorted(by_label, key=lambda label: (label == UNCONFIRMED, label)):
                own = [
                    each[view].select(key, len(baseline.live)) for each in by_label[label].values()
                ]
                conditions[label] = Condition(list(by_label[label]), own, metric, settings)
            found.append(Classifier(conditions, self.normal))
        return self._classifiers.setdefault(key, found)

    def _matched(self, recording: Recording) -> Check:
        check_is_fitted(self)
        check = Check(recording, self.baseline_)
        if check.mismatch:
            raise ValueError(check.mismatch)
        return check

    def _speed(self, check: Check) -> float:
        if self.features_.in_orders and check.recording.turns is None:
            raise ValueError(
                f"The model works in orders, but the recording {check.recording.name!r} has no "
                "turns. Give it a tachometer's turns, or a steady speed with .with_speed(shaft_hz)."
            )
        return (self.features_.in_orders and check.matched.shaft_hz) or 1.0

    def _decide(self, check: Check) -> Outcome | str:
        """Return what a checked recording shows, or why it can support no verdict."""
        if not check.is_comparable:
            return check.doubt
        speed, classifiers = self._speed(check), self._classifiers_for(check.compared)
        try:
            rows, spans = self.features_.describe(check.matched, check.stretches)
        except ValueError:
            if check.lost:  # which is why too little is left
                return check.doubt
            raise
        classifier = classifiers[0]
        if len(classifiers) > 1 and has_stated_speed(check.matched):
            rows, classifier = self.features_.pooled(rows), classifiers[1]
        whole = classifier.decide(rows, speed)
        gate = whole.gates[self.normal]
        if check.lost:  # what is left must itself be past the healthy limit, to count against it
            is_past = gate.measure(whole.mean) > gate.limit.over(independent(len(rows)))
            is_faulty = is_past and whole.label != self.normal
            return Outcome(whole, classifier, rows) if is_faulty else check.doubt

        # If only a part is healthy, the other part decides, however small it is.
        change, sides = clearest_change(rows, classifier.healthy.metric), []
        gate = classifier.healthy.gate(whole.mean, speed) if whole.by_pattern else gate
        if change and change.size > classifiers[0].change_margin * gate.limit.over(change.windows):
            sides = change.sides
        parts = [(classifier.decide(rows[side], speed), side) for side in sides]
        unhealthy = [(part, side) for part, side in parts if part.label != self.normal]
        if len(unhealthy) == 1 or (unhealthy and whole.label == self.normal):
            part, side = unhealthy[0]
            changed = spans[side[0], 0].item(), spans[side[-1], 1].item()
            return Outcome(part, classifier, rows, changed)
        if whole.label != self.normal:
            return Outcome(whole, classifier, rows)
        overlaps = np.maximum(spans[:-1, 1] - spans[1:, 0], 0)
        seen = np.sum(np.diff(spans)) - overlaps.sum()
        return check.doubt or check.why_too_little(seen) or Outcome(whole, classifier, rows)

    def _verdict(self, check: Check) -> Verdict:
        outcome, recording = self._decide(check), check.recording
        if isinstance(outcome, str):
            return Verdict.not_judged(recording, outcome)
        decision, classifier, rows, changed = outcome
        metric, healthy = classifier.healthy.metric, decision.gates[self.normal].reference
        spectra = metric.columns.assign(recording=decision.mean, healthy=healthy)
        notes = notes_on(decision, classifier, self._speed(check))
        notes += [*check.lost, *self.baseline_.notes_on_channels]
        if self.baseline_.simulated and not recording.simulated:
            notes.append("The model was trained on simulated data, but this recording is not.")
        return Verdict(
            name=recording.name,
            label=outcome.label,
            nearest=self.normal if decision.nearest == UNCONFIRMED else decision.nearest,
            confidence=classifier.share_agreeing(rows, decision),
            conditions=decision.table,
            evidence=largest_changes(spectra, metric.changes(decision.mean, healthy)),
            spectra=spectra,
            notes=tuple(notes),
            origin=recording.origin,
            changed=changed,
            by_pattern=decision.by_pattern,
            unconfirmed=decision.label == UNCONFIRMED,
        )
