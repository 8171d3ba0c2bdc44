"""Records as points in a plane, and the line that an SVM draws between them."""

from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from vibkit._internal.validation import Array
from vibkit.figures.base import INK, Trace, colours, line, markers

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross")  # to back up the colours


def dots(points: Array, labels: ArrayLike) -> list[Trace]:
    """Return the markers for records with two features, one trace per condition (lesson 04)."""
    labels = np.asarray(labels)
    return [
        markers(*points[labels == label].T, name=label, color=color, size=5, symbol=symbol)
        for (label, color), symbol in zip(colours(labels).items(), cycle(SYMBOLS))
    ]


def margin_lines(w: Array, b: float, support_vectors: Array) -> list[Trace]:
    """Return a linear SVM's boundary w.x + b = 0, margin and support vectors (lesson 04).

    The lines run far past the points, so give both axes a range.
    """
    along = np.outer([-10, 10], [-w[1], w[0]]) / np.linalg.norm(w) * np.abs(support_vectors).max()
    traces = []
    for level, name, dash in (0, "boundary", "solid"), (-1, "margin", "dot"), (1, "", "dot"):
        ends = (level - b) * w / (w @ w) + along
        traces.append(line(ends[:, 0], ends[:, 1], name, INK, dash=dash))
    across, up = support_vectors.T
    ring = {"symbol": "circle-open", "size": 12, "color": INK}
    return [*traces, markers(across, up, name="support vectors", **ring)]
