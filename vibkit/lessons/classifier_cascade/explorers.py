"""Explorers of one gate, and of the whole cascade."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from vibkit._internal.validation import Array
from vibkit.explorers.base import Explorer, Part
from vibkit.explorers.controls import choice, slider, steps
from vibkit.features.screen import CoherenceScreen
from vibkit.figures.base import GREY
from vibkit.figures.points import dots
from vibkit.lessons.classifier_cascade.figures import flow, outline, plane, turned_away
from vibkit.models.cascade import CascadeClassifier
from vibkit.models.gate import CalibratedGate
from vibkit.models.svm import ScaledOneClassSVM, TunedSVC
from vibkit.papers.switchgear import published_cascade

RATES = {f"{rate:.0%}": rate for rate in (0.01, 0.02, 0.05, 0.1, 0.2, 0.3)}
DESIGNS = ("a gate per fault", "one gate for all faults", "as published")
NONE = "none"


def gate_explorer(points: Array, y: Array, new_healthy: Array, hz: Sequence[float]) -> Explorer:
    """Move nu, gamma and the false-alarm rate of a gate with two features (lesson 05).

    Args:
        points: Simulated amplitudes in mg, shaped (record, 2). The gate learns the normal ones.
        y: Their labels.
        new_healthy: The same amplitudes of healthy records that the gate never sees.
        hz: The two frequencies.
    """
    healthy = points[y == "normal"]
    kinds = {
        "healthy,<br>training": healthy,
        "healthy,<br>new": new_healthy,
        "faulty": points[y != "normal"],
    }
    markers = [trace | {"opacity": 0.7} for trace in dots(points, y)]

    def refused_by(gate: ScaledOneClassSVM | CalibratedGate) -> dict[str, float]:
        return {kind: float(np.mean(gate.predict(X) == -1)) for kind, X in kinds.items()}

    def draw(nu: float, gamma: float, false_alarm: float) -> list[Part]:
        own = ScaledOneClassSVM(nu, gamma).fit(healthy)
        calibrated = CalibratedGate(own, false_alarm).fit(healthy)
        shares = {"own threshold": refused_by(own), "calibrated": refused_by(calibrated)}
        (_, own_alarms, _), (_, alarms, caught) = (each.values() for each in shares.values())
        outlines = [
            outline(own, healthy, "own threshold", color=GREY),
            outline(calibrated, healthy, "calibrated"),
        ]
        return [
            f"With its own threshold the gate turns away {own_alarms:.0%} of new healthy records. "
            f"Calibrated to {false_alarm:.0%}, it turns away {alarms:.0%} of them, "
            f"and {caught:.0%} of the faulty ones.",
            plane(markers + outlines, points, hz, "A gate around the healthy records"),
            turned_away(shares),
        ]

    controls = {
        "nu": slider("nu", 0.05, 0.01, 0.9, 0.01),
        "gamma": steps("gamma", 0.5, [0.1, 0.2, 0.5, 1, 2, 5, 10, 20]),
        "false_alarm": steps("False-alarm rate", 0.05, RATES),
    }
    return Explorer(draw, controls, widths=[0.6, 0.4])


def cascade_explorer(X: Array, y: Array, train: Array, fs: float) -> Explorer:
    """Leave a fault out of training, and follow the test records through a cascade (lesson 05).

    Args:
        X: Simulated windows, shaped (record, sample).
        y: Their labels.
        train: Marks the training records. The rest are the test records.
        fs: Sampling rate in Hz.
    """
    faults = [label for label in dict.fromkeys(y.tolist()) if label != "normal"]
    # The screen must not see the missing fault either, or it would keep that fault's lines.
    features = {}
    for missing in [NONE, *faults]:
        seen = train & (y != missing)
        features[missing] = CoherenceScreen(fs).fit(X[seen], y[seen]).transform(X)
    place_in_class = np.zeros(len(y), int)
    for fault in faults:
        place_in_class[y == fault] = np.cumsum(train[y == fault])
    most = int(place_in_class.max())
    truth = y[~train]

    def rows(left_out: str, per_fault: int) -> Array:
        return train & (y != left_out) & (place_in_class <= per_fault)

    @cache
    def plain_answers(left_out: str, per_fault: int) -> Array:
        chosen, table = rows(left_out, per_fault), features[left_out]
        return TunedSVC().fit(table[chosen], y[chosen]).predict(table[~train])

    def scores(answers: Array, left_out: str) -> str:
        is_new = truth == left_out
        right = np.mean(answers[~is_new] == truth[~is_new])
        known = f"is right on {right:.0%} of the records of known conditions"
        if not is_new.any():
            return known
        noticed = np.mean(answers[is_new] == "unknown")
        return f"{known} and calls {noticed:.0%} of the new fault's records unknown"

    def draw(left_out: str, design: str, false_alarm: float, per_fault: int) -> list[Part]:
        chosen, table = rows(left_out, per_fault), features[left_out]
        cascade = CascadeClassifier(false_alarm=false_alarm, gate_per_fault=design == DESIGNS[0])
        note = ""
        if design == "as published":
            cascade, note = published_cascade(), " The published gates take no false-alarm rate."
        cascade.fit(table[chosen], y[chosen])
        return [
            f"The cascade {scores(cascade.predict(table[~train]), left_out)}. "
            f"A plain SVM {scores(plain_answers(left_out, per_fault), left_out)}.{note}",
            flow(cascade, table[~train], truth, "simulated"),
        ]

    sizes = [size for size in (5, 10, 20, 40, 80) if size < most] + [most]
    controls = {
        "left_out": choice("Fault left out", faults[0], [NONE, *faults]),
        "design": choice("Cascade", DESIGNS[0], DESIGNS),
        "false_alarm": steps("False-alarm rate", 0.05, RATES),
        "per_fault": steps("Records per fault", most, sizes),
    }
    return Explorer(draw, controls)
