"""Figures of how well a model did."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from vibkit._internal.validation import Array
from vibkit.figures.base import (
    ACCENT,
    GREY,
    INK,
    PALETTE,
    Axis,
    Source,
    Trace,
    colours,
    decoration,
    figure,
    markers,
    plain,
)

BLUES = [[0, "#ffffff"], [0.1, "#d5e7f4"], [1, "#08519c"]]

if TYPE_CHECKING:  # so that drawing a waveform does not load scikit-learn
    from vibkit.papers.sweep import ThresholdSweep

SAND_TO_SEA = [
    [0, "#fdf6e3"],
    [0.35, "#d3e9cf"],
    [0.65, "#7cc3c4"],
    [0.85, "#2f7fb0"],
    [1, "#122b63"],
]


def confusion(table: pd.DataFrame, source: Source, title: str = "Confusion matrix") -> go.Figure:
    """Draw a `confusion_table` as counts, shaded by their share of each row (lesson 02).

    >>> panel = vk.figures.confusion(vk.confusion_table(["a", "b"], ["a", "a"]), "simulated")
    """
    counts = table.to_numpy()
    cells = {
        "z": counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        "text": [[str(count or "") for count in row] for row in counts],
        "hovertemplate": "%{y} called %{x}: %{z:.0%}<extra></extra>",
    }
    x, y = {"title": "Predicted", "mirror": True}, {"title": "True", "mirror": True}
    return tiles(table, cells, title, x, y, source, height=max(320, 220 + 26 * len(table)))


def tiles(
    table: pd.DataFrame,
    cells: Trace,
    title: str,
    x: Mapping[str, Any],
    y: Mapping[str, Any],
    source: Source,
    **layout: Any,
) -> go.Figure:
    """Draw a table of shares as shaded tiles. `cells` holds more settings for plotly's heat map.

    >>> table, x, y = vk.class_scores(["a", "b"], ["a", "a"]), {"title": ""}, {"title": "Class"}
    >>> panel = vk.figures.tiles(table, {"texttemplate": "%{z:.0%}"}, "Scores", x, y, "simulated")
    """
    defaults = {
        "type": "heatmap",
        "x": [plain(label) for label in table.columns],
        "y": [plain(label) for label in table.index],
        "z": table.to_numpy(),
        "texttemplate": "%{text}",
        "textfont": {"size": 12},
        "colorscale": BLUES,
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
    }
    categories = {"type": "category", "showgrid": False}
    down = {"autorange": "reversed", **categories, **y}
    return figure([defaults | cells], title, {**categories, **x}, down, source, **layout)


def condition_bars(
    values: Mapping[Any, float], title: str, x: Axis, source: Source, *more: Trace, **layout: Any
) -> go.Figure:
    """Draw a bar for each condition, in its colour, and any `more` traces over them (lesson 00).

    >>> panel = vk.figures.condition_bars({"normal": 18, "unknown": 2}, "Answers", "n", "simulated")
    """
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(values.values()),
        "y": [plain(label) for label in values],
        "marker": {"color": list(colours(values).values())},
        "showlegend": False,
    }
    y = {"title": "", "type": "category", "autorange": "reversed", "dtick": 1, "ticksuffix": " "}
    return figure([bars, *more], title, x, y, source, **layout)


def repeats(
    shares: Mapping[str, ArrayLike] | pd.DataFrame, title: str, x: str, source: Source
) -> go.Figure:
    """Draw a row of dots for each method: the share that each of its repeats gave (lesson 05).

    >>> panel = vk.figures.repeats({"SVM": [0.9, 0.95]}, "Two splits", "Accuracy", "simulated")
    """
    traces = [
        markers(values, [row] * np.size(values), color=PALETTE[0], size=10, opacity=0.45)
        for row, (_, values) in enumerate(shares.items())
    ]
    return _rows(traces, list(shares), title, x, source)


def intervals(scores: pd.DataFrame, title: str, source: Source, *more: Trace) -> go.Figure:
    """Draw each row's "accuracy" with a bar from its "low" to its "high" (lesson 06).

    The rows lie at heights 0, 1, 2... for `more` traces to be drawn on.

    >>> import pandas as pd
    >>> scores = pd.DataFrame({"accuracy": 0.95, "low": 0.76, "high": 0.99}, index=["SVM"])
    >>> panel = vk.figures.intervals(scores, "19 of 20", "simulated")
    """
    accuracy, low, high = scores[["accuracy", "low", "high"]].to_numpy().T
    trace = markers(accuracy, np.arange(len(scores)), color=INK, size=10)
    trace["error_x"] = {"array": high - accuracy, "arrayminus": accuracy - low, "color": GREY}
    return _rows([trace, *more], list(scores.index), title, "Test accuracy", source)


def _rows(
    traces: Sequence[Trace], names: Sequence[str], title: str, x: str, source: Source
) -> go.Figure:
    across = {"title": x, "range": [-0.02, 1.03], "tickformat": ".0%"}
    ticks = {"tickvals": np.arange(len(names)), "ticktext": [f"{plain(name)} " for name in names]}
    down = {"title": "", "range": [len(names) - 0.5, -0.5]} | ticks
    return figure(traces, title, across, down, source, height=120 + 34 * len(names))


def accuracy_map(
    sweep: "ThresholdSweep", source: Source, here: tuple[float, float] | None = None
) -> go.Figure:
    """Draw validation accuracy over both thresholds (lessons 02 and 06).

    Diamonds mark the paper's two settings, a star the best, and a ring the (R_th, N_th) given as
    `here`. Cells that keep no bin are blank. The colours span 60% to 100%, or more if need be, so
    that a flat map looks flat.

    >>> X, y, _ = vk.datasets.make_switchgear(30).windows()
    >>> sweep = vk.papers.threshold_sweep(X, y, 10_000, r_values=[0.5, 0.9], n_values=[0.6])
    >>> panel = vk.figures.accuracy_map(sweep, "simulated")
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
