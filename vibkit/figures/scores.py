"""Figures of how well a model did."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from vibkit.figures.base import (
    GREY,
    INK,
    PALETTE,
    Axis,
    Source,
    Trace,
    colours,
    figure,
    markers,
    plain,
)

BLUES = [[0, "#ffffff"], [0.1, "#d5e7f4"], [1, "#08519c"]]


def confusion(table: pd.DataFrame, source: Source, title: str = "Confusion matrix") -> go.Figure:
    """Draw a `confusion_table` as counts, shaded by their share of each row (lesson 02)."""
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
    """Draw a table of shares as shaded tiles. `cells` holds more settings for plotly's heat map."""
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
    """Draw a bar for each condition, in its colour, and any `more` traces over them (lesson 00)."""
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
    """Draw a row of dots for each method: the share that each of its repeats gave (lesson 05)."""
    traces = [
        markers(values, [row] * np.size(values), color=PALETTE[0], size=10, opacity=0.45)
        for row, (_, values) in enumerate(shares.items())
    ]
    return _rows(traces, list(shares), title, x, source)


def intervals(scores: pd.DataFrame, title: str, source: Source, *more: Trace) -> go.Figure:
    """Draw each row's "accuracy" with a bar from its "low" to its "high" (lesson 06).

    The rows lie at heights 0, 1, 2... for `more` traces to be drawn on.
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
