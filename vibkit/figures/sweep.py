"""The map of the switchgear paper's search over both thresholds."""

from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go

from vibkit._internal.validation import Array
from vibkit.figures.base import ACCENT, INK, Source, decoration, figure

if TYPE_CHECKING:  # so that drawing a waveform does not load scikit-learn
    from vibkit.papers.sweep import ThresholdSweep

SAND_TO_SEA = [
    [0, "#fdf6e3"],
    [0.35, "#d3e9cf"],
    [0.65, "#7cc3c4"],
    [0.85, "#2f7fb0"],
    [1, "#122b63"],
]


def accuracy_map(
    sweep: "ThresholdSweep", source: Source, here: tuple[float, float] | None = None
) -> go.Figure:
    """Draw validation accuracy over both thresholds (lessons 02 and 06).

    Diamonds mark the paper's two settings, a star the best, and a ring the (R_th, N_th) given as
    `here`. Cells that keep no bin are blank. The colours span 60% to 100%, or more if need be, so
    that a flat map looks flat.
    """
    percent = 100 * sweep.accuracy.T
    lowest = min(60, 10 * np.floor(np.nanmin(percent) / 10))
    cells = {
        "type": "heatmap",
        "x": sweep.r_values,
        "y": sweep.n_values,
        "z": percent,
        "zmin": lowest,
        "zmax": 100,
        "colorscale": SAND_TO_SEA,
        "colorbar": {"thickness": 10, "outlinewidth": 0, "ticksuffix": "%", "dtick": 10},
        "hoverongaps": False,
        "hovertemplate": "R_th %{x}, N_th %{y}: %{z:.1f}%<extra></extra>",
    }
    places = [(*place, "diamond", name) for name, place in sweep.published.items()]
    r_th, n_th, symbols, names = zip(*places, (*sweep.best, "star", ""), strict=True)
    is_dark = [
        100 * sweep.accuracy_at(*place) > lowest + 0.75 * (100 - lowest)
        for place in zip(r_th, n_th, strict=True)
    ]
    inks = ["white" if dark else INK for dark in is_dark]
    marker = {"symbol": symbols, "size": 10, "color": inks, "line": {"width": 0}}
    labels = decoration(r_th, n_th, mode="markers+text", text=names, textposition="bottom center")
    labels["marker"] = {"size": 21, "opacity": 0}  # unseen, but it leaves room for the ring
    labels["textfont"] = {"color": inks, "size": 11}
    traces = [cells, decoration(r_th, n_th, name="landmarks", marker=marker), labels]
    if here is not None:
        ring = {"symbol": "circle-open", "size": 21, "color": ["white", ACCENT]}
        ring["line"] = {"width": [7, 4]}
        traces.append(decoration([here[0]] * 2, [here[1]] * 2, name="here", marker=ring))
    x = {"title": "R_th (coherence to exceed)", "range": _edges(sweep.r_values), "showgrid": False}
    y = {"title": "N_th (share of pairs)", "range": _edges(sweep.n_values), "showgrid": False}
    margin = {"l": 60, "r": 72, "t": 54, "b": 48}
    return figure(traces, "Validation accuracy (★ best)", x, y, source, margin=margin)


def _edges(centres: Array) -> list[float]:
    """The range that a row of heat-map cells covers."""
    half = np.ptp(centres) / (2 * len(centres) - 2) if len(centres) > 1 else 0.0125
    return [centres.min() - half, centres.max() + half]
