"""One self-contained HTML report on some recordings."""

import os
from collections.abc import Sequence
from datetime import date
from importlib.metadata import version
from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs
from sklearn.utils.validation import check_is_fitted

from vibkit._internal.progress import track
from vibkit._internal.saving import write_new
from vibkit.diagnosis.diagnoser import Diagnoser
from vibkit.diagnosis.quality import check_quality
from vibkit.diagnosis.verdict import Verdict
from vibkit.figures import verdicts
from vibkit.figures.signals import spectrum, waveform
from vibkit.recording import Recording

TEMPLATE = Path(__file__).with_name("report.html")
CONFIG = {"displaylogo": False, "typesetMath": False, "showSendToCloud": False}


def report_html(
    model: Diagnoser,
    recordings: Recording | Sequence[Recording],
    max_hz: float | None = None,
    notes: Sequence[str] = (),
) -> str:
    """Return a page of verdicts, evidence, data quality and settings (lesson 09).

    It needs no network to open. `max_hz` is the highest frequency of interest, for `check_quality`.
    `notes` are sentences to put at the top.
    """
    recordings = [recordings] if isinstance(recordings, Recording) else list(recordings)
    if not recordings:
        raise ValueError("There is nothing to report on. Pass at least one recording.")
    check_is_fitted(model)
    sections = []
    for recording in track(recordings, "Diagnosing"):
        verdict, shown = _verdict_on(recording, model)
        panels = []
        if verdict.nearest is not None:
            panels = [verdicts.distances(verdict), *verdicts.evidence(verdict)]
        channel = next(iter(verdict.evidence["channel"]), 0)
        panels += [waveform(shown, channel=channel), spectrum(shown, channel=channel)]
        sections.append(
            {
                "recording": recording,
                "verdict": verdict,
                "quality": check_quality(recording, max_hz, min_seconds=0),
                "plots": [
                    p.to_html(CONFIG, include_plotlyjs=False, full_html=False) for p in panels
                ],
            }
        )
    template = jinja2.Template(TEMPLATE.read_text(encoding="utf-8"), autoescape=True)
    return template.render(
        sections=sections,
        notes=notes,
        model=model,
        settings=_settings(model, max_hz),
        plotly=get_plotlyjs(),
    )


def save_report(
    model: Diagnoser,
    recordings: Recording | Sequence[Recording],
    path: str | os.PathLike[str] = "report.html",
    max_hz: float | None = None,
) -> Path:
    """Write `report_html` to a file, and return its path (lesson 09).

    If the name is taken, the file becomes "report-2.html" and so on: nothing is overwritten.
    """
    return write_new(Path(path).expanduser(), report_html(model, recordings, max_hz).encode())


def _verdict_on(recording: Recording, model: Diagnoser) -> tuple[Verdict, Recording]:
    """Return the verdict, and the recording to draw. One that is refused stops no other's."""
    try:
        matched = recording.matched(recording.fs, model.channels_, model.units_)
        return model.diagnose(recording), matched
    except ValueError as error:
        return Verdict.not_judged(recording, str(error)), recording


def _settings(model: Diagnoser, max_hz: float | None) -> dict[str, object]:
    features, speeds = model.features_, model.speeds_
    return {
        "Made": f"{date.today()} with vibkit {version('vibkit')}",
        "Trained on": "simulated recordings" if model.simulated_ else "the recordings supplied",
        **{
            f"Limit for {label}": f"set on held-out {how}"
            for label, how in model.calibration_.items()
        },
        "Channels": ", ".join(model.channels_),
        "Units": ", ".join(unit or "not stated" for unit in model.units_),
        "Sampling rate": f"{features.fs:g} Hz",
        "Window": features.window_text,
        "Speeds": "not known" if speeds is None else f"{speeds.min():.1f} to {speeds.max():.1f} Hz",
        "Highest frequency of interest": f"{max_hz:g} Hz" if max_hz else "not given",
        **model.get_params(),
    }
