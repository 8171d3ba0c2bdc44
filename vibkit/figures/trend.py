"""The report's picture of how a machine has changed."""

import numpy as np
import plotly.graph_objects as go

from vibkit.diagnosis.survey import Survey
from vibkit.figures.base import GREY, figure, plain
from vibkit.figures.signals import common_source

STATE_COLOURS = {"normal": "#0072B2", "alert": "#E69F00", "danger": "#D55E00"}
STATE_SYMBOLS = {"normal": "circle", "alert": "triangle-up", "danger": "square"}


def trend(survey: Survey) -> go.Figure | None:
    """Draw the monitor's highest rise or else the velocity, if three recordings have one."""
    if survey.monitor:
        values = [each.reading and 10 ** (each.reading.rise / 20) for each in survey.entries]
        title, y = "Trend of the most changed level", "Times healthy"
    else:
        values = [each.velocity for each in survey.entries]
        title, y = "Velocity from 10 to 1,000 Hz", "RMS (mm/s)"
    heights = np.array(values, float)
    states = np.array([each.state for each in survey.entries])
    is_shown = np.isin(states, list(STATE_COLOURS)) & ~np.isnan(heights)
    is_timed = is_shown.any() and survey.entries[0].time is not None
    if is_shown.sum() < 3 or not (is_timed or survey.monitor):
        return None
    at = np.array([str(e.time) if is_timed else n + 1 for n, e in enumerate(survey.entries)])
    names = np.array([plain(each.name) for each in survey.entries])
    line = {"x": at[is_shown], "y": heights[is_shown], "mode": "lines", "hoverinfo": "skip"}
    traces = [line | {"line": {"color": GREY, "width": 1}, "showlegend": False}]
    for state, colour in STATE_COLOURS.items():
        own = is_shown & (states == state)
        marker = {"color": colour, "size": 6, "symbol": STATE_SYMBOLS[state]}
        points = {"x": at[own], "y": heights[own], "text": names[own], "mode": "markers"}
        traces += [points | {"name": state, "marker": marker, "showlegend": True}] * bool(own.any())
    source = common_source({each.origin for each in survey.entries})
    scale = {"type": "log", "dtick": "D2"} if survey.monitor else {"rangemode": "tozero"}
    x = "Time" if is_timed else "Recording"
    return figure(traces, title, x, {"title": y} | scale, source, height=220)
