"""Every verdict on a set of recordings, and what they add up to."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from vibkit.diagnosis.alarms import STATES
from vibkit.diagnosis.bearing import PARTS, defect_on
from vibkit.diagnosis.diagnoser import Diagnoser
from vibkit.diagnosis.judging import UNKNOWN
from vibkit.diagnosis.monitor import Monitor, Reading
from vibkit.diagnosis.quality import check_quality
from vibkit.diagnosis.rotor import diagnose_rotor
from vibkit.diagnosis.severity import highest_velocity, severity_zone
from vibkit.diagnosis.verdict import NOT_JUDGED, Verdict
from vibkit.kinematics import Bearing
from vibkit.reading.dates import time_order
from vibkit.recording import Origin, Recording

ZONE_STATES = {"C": "alert", "D": "danger"}


@dataclass(frozen=True)
class Machine:
    """What its user knows of a machine, for the report (lesson 12). Each fact is optional."""

    name: str = ""
    bearing: Bearing | None = None  #: With a speed, it lets the report name a defect.
    group: int | None = None  #: With `support`, it gives a zone: see `severity_zone`.
    support: str | None = None
    healthy: Sequence[Recording] = ()  #: With speeds, they let the report name a rotor fault.

    def __post_init__(self) -> None:
        if self.group is not None or self.support is not None:
            self.zone(0)

    def zone(self, velocity: float) -> str:
        """Return the severity zone of a velocity, or an empty string if none was asked for."""
        if self.group is None and self.support is None:
            return ""
        return severity_zone(velocity, self.group or 0, self.support or "")


@dataclass
class Entry:
    """What was found in one recording. It holds no samples, so thousands can be kept."""

    name: str
    recorded_at: datetime | str | None
    origin: Origin
    problems: list[str]  #: The quality checks that it failed.
    notes: tuple[str, ...]
    reading: Reading | None = None
    label: Any = None  #: The diagnoser's.
    confidence: float | None = None
    changed: tuple[float, float] | None = None
    summary: str = ""
    velocity: float | None = None  #: In mm/s.
    why_no_velocity: str = ""
    # These depend on the other entries, and are set by `Survey.finish`.
    time: datetime | None = None
    trend: str = ""  #: The monitor's state.
    change: str = ""  #: And its words.
    state: str = NOT_JUDGED
    why: list[str] = field(default_factory=list)


class Survey:
    """Gathers verdicts one recording at a time, from a diagnoser, a monitor or both.

    Attributes:
        entries: One for each recording; in time order after `finish`.
        unread: Why each file that gave no recording failed, by its name.
        deciding: After `finish`, the entry that gives the machine's state: the last judged or,
            if they have no order, the worst. None if nothing was judged.
    """

    def __init__(
        self,
        models: Sequence[Diagnoser | Monitor],
        machine: Machine | None = None,
        max_hz: float | None = None,
    ) -> None:
        for model in models:
            check_is_fitted(model)
        self.models, self.machine, self.max_hz = models, machine or Machine(), max_hz
        self.diagnoser = next((each for each in models if isinstance(each, Diagnoser)), None)
        self.monitor = next((each for each in models if isinstance(each, Monitor)), None)
        self.bearing = self.machine.bearing or (self.monitor.bearing if self.monitor else None)
        self.entries: list[Entry] = []
        self.unread: dict[str, str] = {}
        self.deciding: Entry | None = None

    def add(self, recording: Recording) -> Verdict | None:
        """Judge a recording, and return the diagnoser's verdict, which is too large to keep."""
        findings = check_quality(recording, self.max_hz)
        problems = findings["check"][findings["level"] == "problem"].unique().tolist()
        name, time = recording.name, recording.recorded_at
        entry = Entry(name, time, recording.origin, problems, recording.notes)
        try:
            entry.velocity = highest_velocity(recording)
        except ValueError as error:
            entry.why_no_velocity = str(error)
        entry.reading = self.monitor.read(recording) if self.monitor else None
        if verdict := self.verdict_on(recording):
            entry.label, entry.changed = verdict.label, verdict.changed
            is_judged = verdict.label != NOT_JUDGED
            entry.confidence = verdict.confidence if is_judged else None
            entry.summary = _in_plain_words(verdict) if is_judged else verdict.notes[0]
        self.entries.append(entry)
        return verdict

    def verdict_on(self, recording: Recording) -> Verdict | None:
        """Return the diagnoser's verdict, if there is one. What it refuses is not judged."""
        try:
            return self.diagnoser.diagnose(recording) if self.diagnoser else None
        except ValueError as error:
            return Verdict.not_judged(recording, str(error))

    def finish(self, day_first: bool | None = None) -> None:
        """Put the entries in time order, and give each its state."""
        names = [each.name for each in self.entries]
        try:
            order, times = time_order(names, [e.recorded_at for e in self.entries], day_first)
        except ValueError:
            if self.monitor:
                raise
            order, times = list(range(len(names))), [None] * len(names)  # verdicts need no order
        for entry, time in zip(self.entries, times, strict=True):
            entry.time = time
        self.entries = [self.entries[row] for row in order]
        if self.monitor and order:
            table = self.monitor.follow([e.reading for e in self.entries if e.reading], day_first)
            for entry, row in zip(self.entries, table.to_dict("records"), strict=True):
                entry.trend, entry.change = row["state"], row["what changed"]
        for entry in self.entries:
            self._settle(entry)
        judged = [each for each in self.entries[::-1] if each.state != NOT_JUDGED]
        if judged:
            worst = max(judged, key=lambda each: STATES.index(each.state))
            self.deciding = judged[0] if judged[0].time else worst

    @property
    def state(self) -> str:
        """The machine's state: "normal", "alert", "danger" or "not judged"."""
        return self.deciding.state if self.deciding else NOT_JUDGED

    def causes(self, recording: Recording) -> list[str]:
        """Return a sentence from each verdict that names a cause, given the deciding recording."""
        found, entry = [], self.deciding
        if (
            self.diagnoser
            and entry
            and entry.label not in (self.diagnoser.normal, UNKNOWN, NOT_JUDGED)
        ):
            found.append(f"It matches the recordings of {entry.label}.")
        for channel in recording.channels:
            if defect := defect_on(recording, self.bearing, channel):
                found.append(f"A bearing defect on {PARTS[defect]} shows on {channel}.")
        with suppress(ValueError):  # no baseline at this speed
            rotor = diagnose_rotor(recording, list(self.machine.healthy))
            if rotor.label in ("unbalance", "misalignment", "looseness"):
                found.append(f"{rotor.label.capitalize()}. {rotor.reason}")
        return found

    def table(self) -> pd.DataFrame:
        """Return a row for each recording, and for each file that could not be read."""
        rows = [
            {
                "file": each.name,
                "time": each.time,
                "state": each.state,
                "why": " ".join(each.why),
                "verdict": each.label,
                "trend": each.trend,
                "defect": each.reading and each.reading.defect,
                "velocity (mm/s)": each.velocity,
                "zone": "" if each.velocity is None else self.machine.zone(each.velocity),
                "data quality": ", ".join(each.problems),
                "notes": " ".join(each.notes),
                **(each.reading.levels if each.reading else {}),
            }
            for each in self.entries
        ]
        rows += [{"file": name, "state": NOT_JUDGED, "why": w} for name, w in self.unread.items()]
        return pd.DataFrame(rows)

    def _settle(self, entry: Entry) -> None:
        """The worst finding gives the state, and "normal" needs every model to have judged."""
        found = {entry.trend: [entry.change]} if entry.trend else {}
        if entry.label is not None:
            is_normal = self.diagnoser and entry.label == self.diagnoser.normal
            state = NOT_JUDGED if entry.label == NOT_JUDGED else "normal" if is_normal else "alert"
            found.setdefault(state, []).append("" if is_normal else entry.summary)
        zone = "" if entry.velocity is None else self.machine.zone(entry.velocity)
        if zone in ZONE_STATES and set(found) != {NOT_JUDGED}:
            found.setdefault(ZONE_STATES[zone], []).append(f"Its velocity is in zone {zone}.")
        entry.state = next(s for s in ("danger", "alert", NOT_JUDGED, "normal") if s in found)
        behind = ("danger", "alert") if entry.state == "danger" else (entry.state,)
        reasons = [reason for state in behind for reason in found.get(state, [])]
        entry.why = list(filter(None, dict.fromkeys(reasons)))


def _in_plain_words(verdict: Verdict) -> str:
    like = (
        "unlike every known condition's" if verdict.label == UNKNOWN else f"that of {verdict.label}"
    )
    when = " from {:.3g} to {:.3g} s".format(*verdict.changed) if verdict.changed else ""
    return f"Its spectrum is {like}{when}."
