"""One self-contained HTML report: half a page for a manager, and then the evidence."""

import os
from collections.abc import Mapping, Sequence
from datetime import date
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from vibkit._internal.progress import track
from vibkit._internal.saving import write_new
from vibkit.dataset import named
from vibkit.diagnosis import outputs
from vibkit.diagnosis.check import Check
from vibkit.diagnosis.detectors import Detectors
from vibkit.diagnosis.diagnoser import Diagnoser
from vibkit.diagnosis.finding import NORMAL, Result
from vibkit.diagnosis.machine import Machine
from vibkit.diagnosis.monitor import Monitor
from vibkit.diagnosis.quality import check_quality
from vibkit.diagnosis.severity import MEANINGS
from vibkit.diagnosis.spectral.verdict import Verdict
from vibkit.diagnosis.state import Point, Step
from vibkit.figures import verdicts
from vibkit.figures.base import GREY, INK, figure, plain
from vibkit.figures.describing import describe
from vibkit.figures.showing import CONFIG
from vibkit.figures.signals import common_source, spectrum, waveform
from vibkit.recording import Recording

TEMPLATE = Path(__file__).with_name("report.html")
WIDTH = 680  # pixels: what A4 leaves between its margins
MOST_SHOWN = 20  # recordings whose evidence is drawn

MARKERS = {
    "normal": {"color": "#0072B2", "symbol": "circle"},
    "recheck": {"color": "#CC79A7", "symbol": "diamond"},
    "alert": {"color": "#E69F00", "symbol": "triangle-up"},
    "danger": {"color": "#D55E00", "symbol": "square"},
}


class Shown(NamedTuple):
    """A recording whose evidence is drawn."""

    recording: Recording
    verdict: Verdict | None


class Report:
    """The state of a machine with one measuring point, from recordings that are in memory.

    Args:
        model: The trained model.
        recordings: What to judge.
        max_hz: The highest frequency of interest, for `check_quality`.
        machine: Which further checks to run.
        unread: Why each file that gave no recording failed, by its name.

    Attributes:
        point: The state, with each recording's findings.
        verdicts: The diagnoser's verdict on each recording, by its name.

    >>> *healthy, today = vk.datasets.make_gearbox(9, 0, ["normal"], scatter=0).recordings
    >>> vk.Report(vk.Diagnoser().fit(healthy), today).point.state
    'normal'
    """

    def __init__(
        self,
        model: Diagnoser | Monitor,
        recordings: Recording | Sequence[Recording],
        max_hz: float | None = None,
        machine: Machine | None = None,
        unread: Mapping[str, str] | None = None,
    ) -> None:
        recordings = named([recordings] if isinstance(recordings, Recording) else recordings)
        if not recordings and not unread:
            raise ValueError("There is nothing to report on. Pass at least one recording.")
        self._detectors = Detectors(model, machine or Machine(), max_hz)
        self._found: dict[Result, Shown] = {}
        for recording in track(recordings, "Diagnosing"):
            result, verdict = self._detectors.examine(recording)
            self._found[result] = Shown(recording, verdict)
        failed = [Result.unread(*pair) for pair in (unread or {}).items()]
        self.point = self._detectors.assess("", [*self._found, *failed])
        self.verdicts = {r.name: own.verdict for r, own in self._found.items() if own.verdict}

    @property
    def summary(self) -> str:
        """The state, the recording that gives it and why, and what to do."""
        step = self.point.deciding
        opening = f"The machine's state is {self.point.state}, from {step.result.name}."
        return " ".join(filter(None, [opening, step.why, outputs.next_step([self.point])]))

    @property
    def table(self) -> pd.DataFrame:
        """A row for each file, read or not, in time order: the CSV of `vibkit diagnose`."""
        return outputs.table([self.point])

    def html(self, notes: Sequence[str] = ()) -> str:
        """Return the page, which needs no network. `notes` go above the evidence."""
        shown = {s.result: self._found[s.result] for _, s in to_show([self.point], MOST_SHOWN)}
        return page([self.point], {"": self._detectors}, shown, notes)


def save_report(
    model: Diagnoser | Monitor,
    recordings: Recording | Sequence[Recording],
    path: str | os.PathLike[str] = "report.html",
    max_hz: float | None = None,
    machine: Machine | None = None,
) -> Path:
    """Write a page with the machine's state and the evidence, and return its path (lesson 09).

    `max_hz` is the highest frequency of interest, for `check_quality`. `machine` adds its name, a
    severity zone, and bearing and rotor verdicts. If the file's name is taken, it becomes
    "report-2.html" and so on: nothing is overwritten.

    >>> import tempfile
    >>> *healthy, today = vk.datasets.make_gearbox(5, 0, ["normal"]).recordings
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     vk.save_report(vk.Diagnoser().fit(healthy), today, f"{folder}/pump.html").name
    'pump.html'
    """
    html = Report(model, recordings, max_hz, machine).html()
    return write_new(Path(path).expanduser(), html.encode(errors="replace"))


def to_show(points: Sequence[Point], most: int) -> list[tuple[Point, Step]]:
    """Return what to draw: the evidence of the worst points, then the latest of the worst one."""
    points = outputs.ranked(points)
    worst, latest = points[0], points[0].steps[::-1]
    wanted = [(point, point.evidence) for point in points if point.state != NORMAL]
    wanted += [(worst, step) for step in sorted(latest, key=lambda step: step.state == NORMAL)]
    once = {step.result: (point, step) for point, step in wanted if step.result.origin}
    return list(once.values())[:most]


def page(
    points: Sequence[Point],
    detectors: Mapping[str, Detectors],
    shown: Mapping[Result, Shown],
    notes: Sequence[str],
) -> str:
    """Return the report on a machine's points, given each one's detectors by its name."""
    points = outputs.ranked(points)
    worst, models = points[0], [each.model for each in detectors.values() if each.model]
    steps = {step.result: (point, step) for point in points for step in point.steps}
    zone = worst.evidence.result["zone"].label
    template = jinja2.Template(TEMPLATE.read_text(encoding="utf-8"), autoescape=True)
    return template.render(
        words=outputs,
        points=points,
        steps=[step for _, step in steps.values()],
        machine=detectors[worst.name].machine,
        diagnoser=detectors[worst.name].diagnoser,
        today=date.today(),
        # A low zone is no comfort when something else stands against the machine.
        meaning=zone and (zone > "B" or worst.state == NORMAL) and MEANINGS[zone],
        trend=(panel := _trend(worst)) and _as_html(panel),
        sections={
            result: _section(step, shown[result], detectors[point.name])
            for result, (point, step) in steps.items()
            if result in shown
        },
        notes=[*notes, *outputs.doubts_on_time(points)],
        baseline_notes=dict.fromkeys(note for model in models for note in model.notes_),
        settings=_settings(detectors[worst.name]),
        plotly=get_plotlyjs(),
    )


def _section(step: Step, shown: Shown, detectors: Detectors) -> dict[str, Any]:
    """Draw the channel that has changed most."""
    (recording, verdict), panels = shown, []
    if verdict and verdict.nearest is not None:
        panels = [verdicts.distances(verdict), *verdicts.evidence(verdict)]
    channel = next(iter(step.result.rises), None)
    drawn = Check(recording, detectors.baseline).recording if channel else recording
    panels += [draw(drawn, channel=channel or 0) for draw in (waveform, spectrum)]
    quality, plots = check_quality(recording, detectors.max_hz, 0), list(map(_as_html, panels))
    return {"step": step, **shown._asdict(), "quality": quality, "plots": plots}


def _as_html(panel: go.Figure) -> str:
    panel.layout.width = WIDTH
    plot = panel.to_html(CONFIG | {"typesetMath": False}, include_plotlyjs=False, full_html=False)
    return f'<div role="img" aria-label="{escape(describe(panel))}">{plot}</div>'


def _settings(detectors: Detectors) -> dict[str, object]:
    max_hz, diagnoser = detectors.max_hz, detectors.diagnoser
    settings: dict[str, object] = {"Made": f"{date.today()} with vibkit {version('vibkit')}"}
    if baseline := detectors.baseline:
        source = "simulated recordings" if baseline.simulated else "the recordings supplied"
        settings |= {
            "Trained on": source,
            "Channels": ", ".join(baseline.channels),
            "Units": ", ".join(unit or "not stated" for unit in baseline.units),
            "Sampling rate": f"{baseline.fs:g} Hz",
            "Highest frequency of interest": f"{max_hz:g} Hz" if max_hz else "not given",
        }
    if diagnoser:
        settings["Segment"] = diagnoser.features_.window_text
        for label, how in diagnoser.calibration_.items():
            settings[f"Limit for {label}"] = f"set on held-out {how}"
    for model in filter(None, [diagnoser, detectors.monitor if detectors.follows_levels else None]):
        own = {name: value for name, value in model.get_params().items() if name != "bearing"}
        settings[type(model).__name__] = ", ".join(f"{k} = {v}" for k, v in own.items())
    if bearing := detectors.machine.bearing:
        orders = bearing.frequencies().items()
        settings["Bearing's orders"] = ", ".join(f"{name} {order:.3f}" for name, order in orders)
    return settings


def _trend(point: Point) -> go.Figure | None:
    """Draw the indicator that matters most beside its limit, if three recordings have it."""
    result = point.evidence.result
    detectors = [name for name in ("levels", "zone", "spectrum") if result[name].worst]
    detector = max(detectors, key=lambda name: result[name].is_abnormal, default="")
    indicator = result[detector].worst
    steps = [
        step
        for step in point.steps
        if indicator in step.result[detector].indicators and step.state in MARKERS
    ]
    if len(steps) < 3:
        return None
    values, limits = np.array([step.result[detector].indicators[indicator] for step in steps]).T
    is_timed = all(step.when.time and not step.when.doubt for step in steps)
    at = np.array([str(step.when.time) if is_timed else n + 1 for n, step in enumerate(steps)])
    names = np.array([plain(step.result.name) for step in steps])
    line = {"x": at, "mode": "lines", "hoverinfo": "skip"}
    dashed = {"color": INK, "width": 1.5, "dash": "dash", "shape": "hvh"}
    traces = [line | {"y": values, "line": {"color": GREY, "width": 1}, "showlegend": False}]
    for state, marker in MARKERS.items():
        if (own := np.array([step.state == state for step in steps])).any():
            points = {"x": at[own], "y": values[own], "text": names[own], "mode": "markers"}
            traces.append(points | {"name": state, "marker": marker, "showlegend": True})
    if not np.isnan(limits).all():
        traces.append(line | {"y": limits, "line": dashed, "name": "alert limit"})
    what, _, unit = indicator.rpartition(" (")
    is_wide = values.max() > 10 * values.min() > 0
    y = {"type": "log", "dtick": "D2"} if is_wide else {"rangemode": "tozero"}
    y["title"] = f"{'Change' if detector == 'spectrum' else 'Vibration'} ({unit}"
    x = "Time" if is_timed else "Recordings, in the worst possible order"
    source = common_source({step.result.origin or "supplied" for step in steps})
    return figure(
        traces, " ".join(f"Trend of {point.name} {what}".split()), x, y, source, height=240
    )
