"""Figures of one window within a recording."""

import numpy as np
import plotly.graph_objects as go

from vibkit.figures.base import ACCENT, Trace, colour, figure, line
from vibkit.figures.signals import source_of, with_unit
from vibkit.recording import Recording
from vibkit.signals.spectrum import amplitude_spectrum


def whole_file(whole: Recording, outline: Trace, start: float, stop: float) -> go.Figure:
    """Draw a recording's outline, with its gaps dotted and a window shaded (lesson 09)."""
    upright = {"xref": "x", "yref": "y domain", "y0": 0, "y1": 1}
    shade = {"type": "rect", "x0": start, "x1": stop, "fillcolor": ACCENT, "opacity": 0.3}
    shapes = [upright | shade | {"line": {"width": 0}}]
    for gap in np.array(whole.gaps[:50]) / whole.fs:
        shapes.append(upright | {"type": "line", "x0": gap, "x1": gap, "line": {"dash": "dot"}})
    title = "The whole file, with gaps dotted" if whole.gaps else "The whole file"
    y, source = with_unit("Signal", whole.units[0]), source_of([whole])
    look = {"shapes": shapes, "height": 230, "uirevision": _identity(whole)}
    return figure([outline], title, "Recorded time (s)", y, source, **look)


def close_up(window: Recording, start: float) -> go.Figure:
    """Draw a window that begins `start` seconds into its recording (lesson 09)."""
    trace = line(start + window.time, window.signals[0], color=ACCENT, width=1)
    y, source = with_unit("Signal", window.units[0]), source_of([window])
    look = {"height": 230, "uirevision": f"{_identity(window)} {start} {window.seconds}"}
    return figure([trace], "The window", "Recorded time (s)", y, source, **look)


def window_spectra(windows: list[Recording]) -> go.Figure:
    """Draw a window's spectrum, over a healthy one's if there is a second (lesson 09)."""
    traces = []
    for window, color in zip(windows, (ACCENT, colour("normal")), strict=False):
        hz, amplitude = amplitude_spectrum(window.signals[0], window.fs)
        traces.append(line(hz[1:], amplitude[1:], window.name, color, width=1.2))
    y = {"title": with_unit("Amplitude", windows[0].units[0]), "rangemode": "tozero"}
    title = "Its spectrum" + (", over a healthy file's" if windows[1:] else "")
    legend = {"x": 1, "xanchor": "right", "y": 1}
    look = {"legend": legend, "showlegend": True, "height": 280}
    look["uirevision"] = f"{windows[0].channels}"  # a zoom lasts while files are compared
    return figure(traces[::-1], title, "Frequency (Hz)", y, source_of(windows), **look)


def _identity(recording: Recording) -> str:
    return f"{recording.name} {recording.channels}"
