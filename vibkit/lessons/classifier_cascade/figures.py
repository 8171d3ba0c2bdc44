"""Figures of margins, gates and records on their way through the cascade."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import plotly.graph_objects as go
from sklearn.base import BaseEstimator

from vibkit._internal.validation import Array
from vibkit.figures.base import (
    GREY,
    INK,
    Source,
    Trace,
    colours,
    figure,
    line,
    plain,
)
from vibkit.figures.points import dots, margin_lines
from vibkit.models.cascade import CascadeClassifier

QUESTIONS = ("1 · Healthy?", "2 · A known fault?", "3 · Which one?")
# Where a record stands after each gate, by its `Stages.exit`.
PLACES = (("healthy", "healthy"), ("not healthy", "known"), ("not healthy", "not known"))

Route: TypeAlias = tuple[str, str, str, str]  # the true condition, then the place after each stage


def plane(traces: Sequence[Trace], points: Array, hz: Sequence[float], title: str) -> go.Figure:
    """Draw traces over two simulated amplitudes in mg, with room for all `points` (lesson 05)."""
    x, y = (
        {"title": f"Amplitude at {frequency:g} Hz (mg)", "range": [0, 1.05 * largest]}
        for frequency, largest in zip(hz, points.max(axis=0), strict=True)
    )
    legend = {"orientation": "h", "y": -0.18, "yanchor": "top"}
    return figure(traces, title, x, y, "simulated", height=440, legend=legend)


def two_conditions(svm: BaseEstimator, points: Array, y: Array, hz: Sequence[float]) -> go.Figure:
    """Draw a linear SVM's boundary, margin and support vectors among records (lesson 05)."""
    traces = margin_lines(svm.coef_[0], svm.intercept_[0], svm.support_vectors_) + dots(points, y)
    return plane(traces, points, hz, "An SVM that knows two conditions")


def outline(gate: BaseEstimator, around: Array, name: str, **style: Any) -> Trace:
    """Return the boundary of a gate with two features, searched for near `around` (lesson 05)."""
    low, high = around.min(axis=0), around.max(axis=0)
    across, up = np.linspace(low - 0.4 * (high - low), high + 0.4 * (high - low), 60).T
    scores = gate.decision_function(np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2))
    return {
        "type": "contour",
        "x": across,
        "y": up,
        "z": scores.reshape(len(up), len(across)).astype(np.float32),
        "contours": {"start": 0, "end": 0, "size": 1, "coloring": "none"},
        "line": {"color": INK, "width": 2} | style,
        "name": name,
        "showlegend": True,
        "hoverinfo": "skip",
    }


def turned_away(shares: Mapping[str, Mapping[str, float]]) -> go.Figure:
    """Draw, for two gates, the share of each kind of record that they turn away (lesson 05)."""
    bars = [
        {
            "type": "bar",
            "x": list(by_kind),
            "y": list(by_kind.values()),
            "name": name,
            "marker": {"color": shade},
            "texttemplate": "%{y:.0%}",
            "textposition": "outside",
        }
        for (name, by_kind), shade in zip(shares.items(), (GREY, INK), strict=True)
    ]
    y = {"title": "Share turned away", "range": [0, 1.09], "tickformat": ".0%"}
    x = {"title": "Records", "tickangle": 0}
    legend = {"orientation": "h", "y": -0.22, "yanchor": "top"}
    return figure(bars, "Who is turned away?", x, y, "simulated", height=440, legend=legend)


def routes(cascade: CascadeClassifier, features: Array, y: Array) -> Counter[Route]:
    """Count the records that take each way through a fitted cascade (lesson 05)."""
    stages = cascade.stages(features)
    first, second = np.array(PLACES)[stages.exit].T
    columns = y, first, second, cascade.decide(stages)
    return Counter(zip(*(map(str, column) for column in columns), strict=True))


def flow(
    cascade: CascadeClassifier,
    features: Array,
    y: Array,
    source: Source,
    title: str = "Records on their way through the cascade",
) -> go.Figure:
    """Draw records as ribbons from their true condition to the cascade's answer (lesson 05)."""
    counts = routes(cascade, features, y)
    conditions = sorted(dict.fromkeys(map(str, y)), key=lambda label: label != cascade.normal)
    answers = dict.fromkeys([*conditions, *map(str, cascade.classes_), str(cascade.unknown_label)])
    places = [conditions, ["healthy", "not healthy"], ["healthy", "known", "not known"], [*answers]]
    gap = 0.09 * len(y)

    # Within a bar, ribbons lie in order of condition and then of answer, so that few cross.
    ordered = sorted(counts, key=lambda way: (conditions.index(way[0]), places[3].index(way[3])))
    tops: dict[Route, list[float]] = {route: [] for route in ordered}
    bars, labels = [], []
    for column, names in enumerate(places):
        depth = 0.0
        for name in names:
            top = depth
            for route in (route for route in ordered if route[column] == name):
                tops[route].append(depth)
                depth += counts[route]
            if depth > top:
                bars += [(column, top), (column, depth), (np.nan, np.nan)]
                at = (column + {0: -0.03, 3: 0.03}.get(column, 0), top)
                at = at if column in (1, 2) else (at[0], (top + depth) / 2)
                side = {0: "middle left", 3: "middle right"}.get(column, "top center")
                labels.append((*at, f"{plain(name)}: {round(depth - top)}", side))
                depth += gap

    shades = colours(conditions)
    traces = [_ribbon(route, tops[route], counts[route], shades[route[0]]) for route in ordered]
    columns, depths = np.transpose(bars)
    traces.append(line(columns, depths, color=INK, width=5) | {"hoverinfo": "skip"})
    texts = dict(zip(("x", "y", "text", "textposition"), zip(*labels, strict=True), strict=True))
    traces.append({"type": "scatter", "mode": "text", "hoverinfo": "skip", **texts})
    bare = {"title": "", "showgrid": False, "showline": False, "fixedrange": True}
    ticks = {"tickvals": [-0.3, 0.5, 1.5, 2.5, 3.3], "ticktext": ["Truth", *QUESTIONS, "Answer"]}
    across = bare | ticks | {"range": [-0.65, 3.65], "tickfont": {"size": 13}}
    down = bare | {"range": [len(y) + len(answers) * gap - gap / 2, -gap], "showticklabels": False}
    edges = {"l": 10, "r": 10, "t": 54, "b": 30}
    return figure(traces, title, across, down, source, height=420, showlegend=False, margin=edges)


def _ribbon(route: Route, tops: Sequence[float], count: int, shade: str) -> Trace:
    along = np.linspace(0, len(tops) - 1, 49)
    eased = along - np.sin(2 * np.pi * along) / (2 * np.pi)  # level at every bar
    upper = np.interp(eased, np.arange(len(tops)), tops)
    return {
        "type": "scatter",
        "mode": "none",
        "x": np.r_[along, along[::-1]],
        "y": np.r_[upper, upper[::-1] + count],
        "fill": "toself",
        "fillcolor": shade,
        "opacity": 0.7,
        "text": plain(f"{count} {route[0]} called {route[-1]}"),
        "hoverinfo": "text",
    }
