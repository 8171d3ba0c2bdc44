"""Step 3: run every detector that applies to one measuring point."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from sklearn.utils.validation import check_is_fitted

from vibkit.diagnosis.bearing import bearing_finding
from vibkit.diagnosis.check import Check
from vibkit.diagnosis.diagnoser import Diagnoser
from vibkit.diagnosis.finding import STATES, Finding, Result
from vibkit.diagnosis.levels import level_finding
from vibkit.diagnosis.machine import Machine
from vibkit.diagnosis.monitor import Monitor
from vibkit.diagnosis.peaks import line_finding
from vibkit.diagnosis.quality import check_quality
from vibkit.diagnosis.rotor import RotorDetector
from vibkit.diagnosis.severity import zone_finding
from vibkit.diagnosis.spectral.verdict import Verdict
from vibkit.diagnosis.state import Point, assess
from vibkit.recording import Recording


class Detectors:
    """The detectors of one measuring point, which share one baseline.

    Args:
        model: It brings the baseline. With None, only the zone and the bearing can be checked.
        machine: Which further checks are asked for.
        max_hz: The highest frequency of interest, for `check_quality`.
        healthy: Gives the recordings that a diagnoser was trained on. With it, the levels and the
            rotor are checked too.
    """

    def __init__(
        self,
        model: Diagnoser | Monitor | None,
        machine: Machine,
        max_hz: float | None = None,
        healthy: Callable[[], Sequence[Recording]] | None = None,
    ) -> None:
        if not isinstance(model, Diagnoser | Monitor | None):
            raise ValueError(
                f"The model must be a trained Diagnoser or Monitor, not a {type(model).__name__}. "
                "To open a saved one, use vk.load(path)."
            )
        if not isinstance(machine, Machine):
            raise ValueError(f"machine= must be a vk.Machine, not a {type(machine).__name__}.")
        if model is not None:
            check_is_fitted(model)
        self.model, self.max_hz, self._healthy = model, max_hz, healthy
        self.baseline = model.baseline_ if model else None
        self.diagnoser = model if isinstance(model, Diagnoser) else None
        self.monitor = model if isinstance(model, Monitor) else Monitor()
        self.follows_levels = model is self.monitor or healthy is not None
        self.machine = replace(machine, bearing=machine.bearing or self.monitor.bearing)

    def examine(self, recording: Recording) -> tuple[Result, Verdict | None]:
        """Return all findings, and the diagnoser's verdict, which is too large to keep."""
        check, quality = Check(recording, self.baseline), check_quality(recording, self.max_hz, 0)
        problems = tuple(quality["check"][quality["level"] == "problem"].unique())
        result = Result(recording.name, recording.recorded_at, recording.origin, {}, problems)
        result.notes, found, verdict = recording.notes, result.findings, None
        found["check"] = Finding(doubt=check.doubt if self.model else "It has no baseline.")
        if self.baseline:
            levels = level_finding(check, self.baseline, self.monitor.sigmas, self.monitor.danger)
            # A diagnoser alone has its own limits, but a level past the danger limit always counts.
            found["levels"] = levels if self.follows_levels or levels.danger > 1 else Finding()
        if self.diagnoser:
            found["spectrum"], verdict = self.diagnoser.examine(check)
        found |= self._without_baseline(check, list(result.rises))
        # What the match to the baseline had to drop may still show harm, one channel at a time.
        for channel in recording.channels if check.lost or check.mismatch else ():
            for name, own in self._without_baseline(Check(recording.select(channel)), []).items():
                found[name] = max(result[name], own, key=lambda each: STATES.index(each.at_once))
        if check.is_comparable and (self.machine.healthy or (self._healthy and recording.shaft_hz)):
            found["rotor"] = self._rotor_finding(check)
        if result.evidence and result.rises:
            channel = next(iter(result.rises))
            with suppress(ValueError):  # a line that cannot be measured takes nothing from the rest
                found["line"] = line_finding(check, channel, self.machine, verdict)
        # Each detector needs a length of its own, so only they can tell.
        if any(each.is_too_short for each in found.values()):
            result.problems += ("too short",)
        return result, verdict

    def assess(self, name: str, results: Sequence[Result], day_first: bool | None = None) -> Point:
        """Return the state that this point's results add up to."""
        since = self.baseline.since if self.baseline else None
        return assess(name, results, self.monitor.persistence, day_first, since)

    def _without_baseline(self, check: Check, ranked: list[str]) -> dict[str, Finding]:
        if not check.stretches:
            return {}
        zone = {"zone": zone_finding(check, self.machine.group, self.machine.support)}
        if not self.machine.bearing:
            return zone
        return zone | {"bearing": bearing_finding(check, self.machine.bearing, ranked)}

    @cached_property
    def _rotor(self) -> RotorDetector:
        assert self.baseline
        healthy = self._healthy() if self._healthy else self.machine.healthy
        return RotorDetector(healthy, self.baseline)

    def _rotor_finding(self, check: Check) -> Finding:
        try:
            return self._rotor.finding(check)
        except ValueError as error:
            why = f"The rotor was not checked. {error}"
            return Finding.failed(error, why) if self.machine.healthy else Finding(why)
