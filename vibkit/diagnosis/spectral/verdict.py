"""What the diagnoser says about one recording."""

import html
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import signal

from vibkit._internal.validation import Array
from vibkit.diagnosis.baseline import MATCHES_DOUBTFUL
from vibkit.diagnosis.finding import NOT_JUDGED
from vibkit.diagnosis.spectral.classifier import UNCONFIRMED, UNKNOWN, Classifier, Decision
from vibkit.recording import Origin, Recording

EVIDENCE_LINES = 8


@dataclass(frozen=True, repr=False)
class Verdict:
    """A diagnosis with its reasons (lesson 08)."""

    name: str  #: The recording's name.
    #: A trained label; "unknown"; or "not judged", for a stopped machine or a failed sensor.
    label: Any
    nearest: Any  #: The known condition that it is most like, or None if it was not judged.
    confidence: float  #: The share of its segments that, taken alone, get the same label.
    #: For each known condition: how far the recording is from it and how far it may be, in dB,
    #: and the share of its own recordings expected to be as far (the p-value).
    conditions: pd.DataFrame
    evidence: pd.DataFrame  #: The lines that differ most from the healthy machine.
    spectra: pd.DataFrame  #: Every feature, in dB, for the "recording" and when "healthy".
    notes: tuple[str, ...]  #: Reasons for caution, or why it was not judged.
    origin: Origin  #: The recording's: "simulated", "measured" or just "supplied".
    #: If the recording is healthy only in part: the seconds between which the label holds.
    changed: tuple[float, float] | None = None
    by_pattern: bool = False  #: Whether the speed was new, so that patterns were compared.
    unconfirmed: bool = False  #: Whether it is "unknown" as it matches a doubtful baseline state.

    @classmethod
    def not_judged(cls, recording: Recording, why: str) -> "Verdict":
        """Return the verdict on a recording that can support none."""
        conditions = pd.DataFrame(columns=["distance (dB)", "limit (dB)", "p-value"], dtype=float)
        line = ["channel", "view", "at", "unit"]
        evidence = pd.DataFrame(columns=[*line, "change (dB)"])
        spectra = pd.DataFrame(columns=[*line, "recording", "healthy"])
        tables = conditions, evidence, spectra
        return cls(recording.name, NOT_JUDGED, None, 0.0, *tables, (why,), recording.origin)

    def __repr__(self) -> str:
        return " ".join([f"{self.name or 'Recording'}: {self.summary}", *self.notes])

    @property
    def simulated(self) -> bool:
        """Whether the recording was simulated."""
        return self.origin == "simulated"

    @property
    def summary(self) -> str:
        """The verdict in a few sentences."""
        if self.nearest is None:
            return f"{self.label}."
        opening = f"{self.label}, in {self.confidence:.0%} of its segments."
        if self.changed:
            start, stop = self.changed
            opening = f"{self.label}, from about {start:.2f} to {stop:.2f} s: it changed."
        nearest = "" if self.label == self.nearest else f" The nearest known is {self.nearest}."
        distance, limit = self.conditions.loc[self.nearest, ["distance (dB)", "limit (dB)"]]
        digits = next((n for n in (1, 2) if round(distance, n) != round(limit, n)), 3)
        what = "Its pattern of lines is" if self.by_pattern else "Its most changed lines are"
        return (
            f"{opening}{nearest} {what} {distance:.{digits}f} dB from that condition, "
            f"which allows {limit:.{digits}f} dB."
        )

    def to_html(self) -> str:
        """Return the verdict and its evidence as a piece of HTML. Names in it stay text."""
        origin = (
            "Data as supplied." if self.origin == "supplied" else f"{self.origin.title()} data."
        )
        sentences = [f"Verdict: {self.summary}", *self.notes, origin]
        parts = [
            f"<p class=verdict><strong>{html.escape(self.name or 'Recording')}</strong></p>",
            *(f"<p>{html.escape(sentence)}</p>" for sentence in sentences),
        ]
        if self.nearest is not None:
            digits = {"distance (dB)": 2, "limit (dB)": 2, "p-value": 3}
            parts += [
                "<p>The lines that differ most from the healthy machine:</p>",
                self.evidence.round({"at": 2, "change (dB)": 1}).to_html(index=False, border=0),
                "<p>Against each known condition:</p>",
                self.conditions.round(digits).reset_index().to_html(index=False, border=0),
            ]
        return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *parts, "</div>"])

    def _repr_html_(self) -> str:
        return self.to_html()


def largest_changes(spectra: pd.DataFrame, change: Array) -> pd.DataFrame:
    """Return the separate lines that changed most, given each feature's change in dB."""
    # A line that rises lifts its band too, and says more than the band does.
    size = np.abs(change) * np.where(spectra["view"] == "band level", 0.7, 1)
    peaks = signal.find_peaks(np.pad(size, 1), distance=3)[0] - 1
    largest = peaks[np.argsort(-size[peaks])[:EVIDENCE_LINES]]
    lines = spectra.loc[largest, ["channel", "view", "at", "unit"]]
    return lines.assign(**{"change (dB)": change[largest].astype(float)}).reset_index(drop=True)


def notes_on(decision: Decision, classifier: Classifier, speed: float) -> list[str]:
    """Return what a user should know of a decision that was made at this speed."""
    notes, healthy = [], classifier.healthy
    if not healthy.knows(speed):
        low, high = healthy.speeds.min(), healthy.speeds.max()
        where = "between the speeds" if low < speed < high else "outside the range"
        notes.append(
            f"The speed, {speed:.1f} Hz, is {where} of the healthy recordings "
            f"({low:.1f} to {high:.1f} Hz)."
        )
    if decision.label == UNCONFIRMED:
        notes.append(MATCHES_DOUBTFUL)
    elif decision.label == UNKNOWN:
        notes.append(
            "This may be a new fault, or the baseline may not cover this state: another speed, "
            "load or sensor position looks the same. If an inspection finds the machine healthy, "
            "record it twice in this state, add both to the healthy recordings, and train again. "
            "If it is much louder than they are, also name it with states=."
        )
        if classifier.conditions[decision.nearest].calibration == "blocks of time":
            notes.append(
                f"The limit for {decision.nearest} was set on blocks of time, with no repeat "
                "recordings. Another day or a remounted sensor can exceed it."
            )
    elif decision.by_pattern:
        notes.append(
            "So only the pattern of its lines and the heights of 1x to 3x were compared. "
            "Recordings at this speed would give a finer verdict."
        )
    return notes
