"""Axes and marks from which toys are built. Each returns a plain dictionary of plotly settings."""

from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vibkit._internal.validation import Array
from vibkit.figures.base import BLUE, GREY, INK, Trace, colours, decoration, line, markers, plain

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross")  # to back up the colours


def axis(title: str, low: float, high: float, **settings: Any) -> dict[str, Any]:
    """Return an axis whose range stays fixed while a control moves. `settings` are plotly's.

    >>> vk.figures.axis("Frequency (Hz)", 0, 500, dtick=100)
    {'title': 'Frequency (Hz)', 'range': [0, 500], 'dtick': 100}
    """
    return {"title": title, "range": [low, high]} | settings


def log_axis(title: str, *ticks: float) -> dict[str, Any]:
    """Return a fixed logarithmic axis that runs from its first tick to its last.

    >>> vk.figures.log_axis("RMS (g)", 0.1, 1, 10)["ticktext"]
    ['0.1', '1', '10']
    """
    labels = {"tickvals": ticks, "ticktext": [f"{tick:g}" for tick in ticks]}
    return axis(title, np.log10(ticks[0]), np.log10(ticks[-1]), type="log") | labels


def shade(start: float, end: float, text: str = "", color: str = GREY) -> dict[str, Any]:
    """Return a labelled band across the x axis, for the `shapes` of a `figure`.

    >>> vk.figures.shade(0, 48, "baseline")["type"]
    'rect'
    """
    place = {"xref": "x", "x0": start, "x1": end, "yref": "y domain", "y0": 0, "y1": 1}
    label = {"text": plain(text), "textposition": "top left", "font": {"size": 11, "color": INK}}
    look = {"fillcolor": f"rgba{(*bytes.fromhex(color[1:]), 0.18)}", "line": {"width": 0}}
    return {"type": "rect", "label": label, "layer": "below"} | place | look


def stems(x: ArrayLike, heights: ArrayLike, width: float, color: str = BLUE) -> Trace:
    """Return a thin bar at each x, as in a line spectrum.

    >>> vk.figures.stems([50, 100], [1.0, 0.3], width=2)["type"]
    'bar'
    """
    look = {"width": width, "marker": {"color": color}, "name": "", "showlegend": False}
    return {"type": "bar", "x": x, "y": heights} | look


def labels(x: ArrayLike, y: ArrayLike, texts: list[str], color: str = INK) -> Trace:
    """Return plain texts, each centred on a point.

    >>> vk.figures.labels([25], [1.1], ["1x"])["text"]
    ['1x']
    """
    font = {"color": color, "size": 13}
    return decoration(x, y, mode="text", text=list(map(plain, texts)), textfont=font)


def arrows(tails: ArrayLike, tips: ArrayLike, color: str = INK, width: float = 2) -> list[Trace]:
    """Return arrows between complex numbers, as for phasors. They need axes of equal scale.

    >>> shafts, heads = vk.figures.arrows(0, [1 + 1j, 2])
    """
    tail, tip = np.broadcast_arrays(
        *(np.atleast_1d(each).astype(complex) for each in (tails, tips))
    )
    shafts = np.column_stack([tail, tip, np.nan * tip]).ravel()  # a NaN breaks the line
    heads = {"symbol": "arrow", "angle": 90 - np.angle(tip - tail, deg=True), "color": color}
    heads |= {"size": np.where(tip == tail, 0, 8 + 2 * width), "line": {"width": 0}}
    return [
        decoration(shafts.real, shafts.imag, mode="lines", line={"color": color, "width": width}),
        decoration(tip.real, tip.imag, marker=heads),
    ]


def equal_axes(x: str, y: str, reach: float) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return two axes of equal scale from -reach to reach, so that a circle is round.

    >>> across, up = vk.figures.equal_axes("Real part", "Imaginary part", 1.2)
    """
    settings = {"zeroline": True, "constrain": "domain"}
    return axis(x, -reach, reach, **settings), axis(y, -reach, reach, scaleanchor="x", **settings)


def dots(points: Array, labels: ArrayLike) -> list[Trace]:
    """Return the markers for records with two features, one trace per condition (lesson 04).

    >>> len(vk.figures.dots(np.eye(2), ["normal", "unbalance"]))
    2
    """
    labels = np.asarray(labels)
    return [
        markers(*points[labels == label].T, name=label, color=color, size=5, symbol=symbol)
        for (label, color), symbol in zip(colours(labels).items(), cycle(SYMBOLS))
    ]


def margin_lines(w: Array, b: float, support_vectors: Array) -> list[Trace]:
    """Return a linear SVM's boundary w.x + b = 0, margin and support vectors (lesson 04).

    The lines run far past the points, so give both axes a range.

    >>> traces = vk.figures.margin_lines(np.array([1, -1]), 0, support_vectors=np.eye(2))
    """
    along = np.outer([-10, 10], [-w[1], w[0]]) / np.linalg.norm(w) * np.abs(support_vectors).max()
    traces = []
    for level, name, dash in (0, "boundary", "solid"), (-1, "margin", "dot"), (1, "", "dot"):
        ends = (level - b) * w / (w @ w) + along
        traces.append(line(ends[:, 0], ends[:, 1], name, INK, dash=dash))
    across, up = support_vectors.T
    ring = {"symbol": "circle-open", "size": 12, "color": INK}
    return [*traces, markers(across, up, name="support vectors", **ring)]
