"""One self-contained HTML report: half a page for a manager, and then the evidence."""

import os
from collections.abc import Mapping, Sequence
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from vibkit._internal.progress import track
from vibkit._internal.saving import write_new
from vibkit.diagnosis.diagnoser import Diagnoser
from vibkit.diagnosis.monitor import Monitor
from vibkit.diagnosis.quality import check_quality
from vibkit.diagnosis.severity import MEANINGS
from vibkit.diagnosis.survey import Machine, Survey
from vibkit.diagnosis.verdict import NOT_JUDGED, Verdict
from vibkit.figures import verdicts
from vibkit.figures.showing import CONFIG
from vibkit.figures.signals import spectrum, waveform
from vibkit.figures.trend import trend
from vibkit.recording import Recording

TEMPLATE = Path(__file__).with_name("report.html")
WIDTH = 680  # pixels: what A4 leaves between its margins
MOST_SHOWN = 20  # recordings whose evidence is drawn
NEXT_STEPS = {
    "normal": "Nothing now. Measure again at the usual time.",
    "alert": "Check that the speed, load and sensor are as usual, and measure again. If the "
    "alert stays, plan an inspection, and measure more often until then.",
    "explained": "Plan an inspection of the part named above, and measure more often until then.",
    "danger": "Have the machine inspected now, and decide whether it may go on running.",
    NOT_JUDGED: "Its state is not known. Check the sensor, and measure again while it runs.",
}


def report_html(
    model: Diagnoser | Monitor,
    recordings: Recording | Sequence[Recording],
    max_hz: float | None = None,
    notes: Sequence[str] = (),
    machine: Machine | None = None,
) -> str:
    """Return a page with the machine's state, then verdicts, evidence and settings (lesson 09).

    It needs no network to open. `max_hz` is the highest frequency of interest, for `check_quality`.
    `notes` are sentences to put above the evidence.
    """
    recordings = [recordings] if isinstance(recordings, Recording) else list(recordings)
    if not recordings:
        raise ValueError("There is nothing to report on. Pass at least one recording.")
    survey = Survey([model], machine, max_hz)
    found = {}
    for number, recording in enumerate(track(recordings, "Diagnosing"), start=1):
        recording = recording if recording.name else recording.replace(name=f"Recording {number}")
        verdict = survey.add(recording)
        found[id(survey.entries[-1])] = recording, verdict
    survey.finish()
    shown = to_show(survey, MOST_SHOWN)
    return page(survey, {row: found[id(survey.entries[row])] for row in shown}, notes)


def save_report(
    model: Diagnoser | Monitor,
    recordings: Recording | Sequence[Recording],
    path: str | os.PathLike[str] = "report.html",
    max_hz: float | None = None,
    machine: Machine | None = None,
) -> Path:
    """Write `report_html` to a file, and return its path (lesson 09).

    `machine` adds its name, a severity zone, and bearing and rotor verdicts. If the file's name is
    taken, it becomes "report-2.html" and so on: nothing is overwritten.
    """
    html = report_html(model, recordings, max_hz, machine=machine)
    return write_new(Path(path).expanduser(), html.encode())


def to_show(survey: Survey, most: int) -> list[int]:
    """Return the entries to draw: the deciding one, then the latest that are not normal."""
    entries = survey.entries
    ranks = [(e is not survey.deciding, e.state == "normal", -n) for n, e in enumerate(entries)]
    return sorted(-rank[2] for rank in sorted(ranks)[:most])


def page(
    survey: Survey, shown: Mapping[int, tuple[Recording, Verdict | None]], notes: Sequence[str]
) -> str:
    """Return the report on a finished survey, with the evidence for some of its entries."""
    causes, deciding = [], survey.deciding
    for row, (recording, _) in shown.items():
        if survey.entries[row] is deciding:
            causes = survey.causes(recording)
    zone = deciding and deciding.velocity is not None and survey.machine.zone(deciding.velocity)
    template = jinja2.Template(TEMPLATE.read_text(encoding="utf-8"), autoescape=True)
    return template.render(
        survey=survey,
        today=date.today(),
        zone=zone,
        # A low zone is no comfort when something else has raised an alarm.
        meaning=zone and (zone > "B" or survey.state == "normal") and MEANINGS[zone],
        trend=(panel := trend(survey)) and _as_html(panel),
        causes=causes,
        next_step=NEXT_STEPS["explained" if causes and survey.state == "alert" else survey.state],
        sections={row: _section(survey, *pair) for row, pair in shown.items()},
        notes=notes,
        baseline_notes=dict.fromkeys(note for model in survey.models for note in model.notes_),
        settings=_settings(survey),
        plotly=get_plotlyjs(),
    )


def _section(survey: Survey, recording: Recording, verdict: Verdict | None) -> dict[str, Any]:
    panels, channel = [], 0
    if verdict and verdict.nearest is not None and survey.diagnoser:
        panels = [verdicts.distances(verdict), *verdicts.evidence(verdict)]
        model, channel = survey.diagnoser, next(iter(verdict.evidence["channel"]), 0)
        recording = recording.matched(recording.fs, model.channels_, model.units_)
    panels += [waveform(recording, channel=channel), spectrum(recording, channel=channel)]
    quality = check_quality(recording, survey.max_hz)
    plots = list(map(_as_html, panels))
    return {"recording": recording, "verdict": verdict, "quality": quality, "plots": plots}


def _as_html(panel: go.Figure) -> str:
    panel.layout.width = WIDTH
    return panel.to_html(CONFIG | {"typesetMath": False}, include_plotlyjs=False, full_html=False)


def _settings(survey: Survey) -> dict[str, object]:
    model = survey.models[0]
    fs = model.fs_ if isinstance(model, Monitor) else model.features_.fs
    settings: dict[str, object] = {
        "Made": f"{date.today()} with vibkit {version('vibkit')}",
        "Trained on": "simulated recordings" if model.simulated_ else "the recordings supplied",
        "Channels": ", ".join(model.channels_),
        "Units": ", ".join(unit or "not stated" for unit in model.units_),
        "Sampling rate": f"{fs:g} Hz",
        "Highest frequency of interest": f"{survey.max_hz:g} Hz" if survey.max_hz else "not given",
    }
    if survey.diagnoser:
        settings["Window"] = survey.diagnoser.features_.window_text
        for label, how in survey.diagnoser.calibration_.items():
            settings[f"Limit for {label}"] = f"set on held-out {how}"
    for model in survey.models:
        own = {name: value for name, value in model.get_params().items() if name != "bearing"}
        settings[type(model).__name__] = ", ".join(f"{k} = {v}" for k, v in own.items())
    if bearing := survey.bearing:
        orders = bearing.frequencies().items()
        settings["Bearing's orders"] = ", ".join(f"{name} {order:.3f}" for name, order in orders)
    return settings
