"""Figures of a mystery machine's recordings."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from vibkit._internal.validation import Array
from vibkit.dataset import Dataset
from vibkit.figures.base import GREY, INK, LEGEND_ABOVE, Source, colour, figure, grid, line
from vibkit.figures.signals import spectrum, waveform


def against_known(
    orders: Array,
    amplitude: Array,
    known: Array,
    label: str,
    cursors: Sequence[float],
    title: str,
    source: Source,
) -> go.Figure:
    """Draw a spectrum over the highest of a known condition's, which are rows (lesson 10)."""
    ceiling = known.max(axis=0)
    top = 1.1 * max(ceiling.max(), amplitude.max())
    shade = line(orders, ceiling, f"highest of {len(known)}: {label}", colour(label), width=0)
    ticks = {
        "type": "scatter",
        "mode": "lines",
        "name": "cursors",
        "x": [at for cursor in cursors for at in (cursor, cursor, None)],
        "y": [0, top, None] * len(cursors),
        "line": {"color": GREY, "width": 1, "dash": "dot"},
        "hoverinfo": "skip",
    }
    traces = [ticks, shade | {"fill": "tozeroy"}, line(orders, amplitude, "this recording", INK)]
    x = {"title": "Order (cycles per turn of the input shaft)", "range": [orders[0], orders[-1]]}
    y = {"title": "Amplitude (g)", "range": [0, top]}
    return figure(traces, title, x, y, source, height=380, legend=LEGEND_ABOVE)


def one_of_each(training: Dataset, channel: str = "vertical") -> go.Figure:
    """Draw the first recording of each condition in time and in frequency (lesson 10)."""
    panels = []
    for label in dict.fromkeys(training.labels.tolist()):
        first = training.subset(training.labels == label).recordings[0].replace(name=label)
        panels.append(waveform(first, channel=channel, seconds=0.25, title=label))
        panels.append(spectrum(first, channel=channel, log=True, title=label))
    reach = 1.05 * max(np.abs(panel.data[0].y).max() for panel in panels[::2])
    for in_time, in_frequency in zip(panels[::2], panels[1::2], strict=True):
        in_time.update_yaxes(range=[-reach, reach], title_text="Acceleration (g)")
        in_frequency.update_yaxes(range=[-3, -0.3], dtick=1)
        in_frequency.update_traces(line_width=1)
    title = f"One recording of each known condition, {channel} sensor"
    return grid(panels, title, columns=2, height=200).update_layout(showlegend=False)
