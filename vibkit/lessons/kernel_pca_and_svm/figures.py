"""Figures of principal components, and of the boundary that an SVM draws between two classes."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
from sklearn.svm import SVC

from vibkit._internal.validation import Array
from vibkit.features.kpca import components_needed
from vibkit.figures.base import GREY, INK, Source, Trace, colour, figure, grid, line, mark, plain

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross")  # to back up the colours


def component_map(scores: Array, labels: Array, source: Source) -> go.Figure:
    """Draw the records on components 1 and 2, and on components 3 and 4 (lesson 04)."""
    panels = []
    for first in 0, 2:
        x, y = (f"Score on component {first + step} (no unit)" for step in (1, 2))
        dots = _dots(scores[:, first : first + 2], labels)
        panels.append(figure(dots, f"Components {first + 1} and {first + 2}", x, y, source))
    both = grid(panels, "The records on their first four components", columns=2, height=400)
    return both.update_layout(legend={"orientation": "h", "y": -0.2})


def retained_share(shares: Array, retain: float, source: Source) -> go.Figure:
    """Draw the running total of the components' shares of the variance (lesson 04)."""
    total = line(np.arange(1, len(shares) + 1), 100 * np.cumsum(shares), color=INK)
    y = {"title": "Variance retained (%)", "range": [0, 115], "dtick": 20}
    panel = figure([total], "How many components are enough?", "Components kept", y, source)
    kept = components_needed(shares, retain)
    return mark(panel, f"{kept} components hold {retain:.0%}", x=kept)


def margin(points: Array, labels: Array, C: float, x: str, y: str, source: Source) -> go.Figure:
    """Fit a linear SVM to two classes of points from 0 to 1, and draw its margin (lesson 04)."""
    svm = SVC(kernel="linear", C=C).fit(points, labels)
    w, b = svm.coef_[0], svm.intercept_[0]
    along = np.outer([-3, 3], [-w[1], w[0]]) / np.linalg.norm(w)
    traces = _dots(points, labels)
    for level, dash in (0, "solid"), (-1, "dot"), (1, "dot"):
        ends = (level - b) * w / (w @ w) + along
        traces.append(line(ends[:, 0], ends[:, 1], color=INK, dash=dash))
    rings = {"symbol": "circle-open", "size": 11, "color": GREY}
    traces.append(_markers(points[svm.support_], "support vector", rings))
    title = f"C = {C:g}: margin {2 / np.linalg.norm(w):.2f}, {len(svm.support_)} support vectors"
    square = {"range": [-0.05, 1.05]}
    return figure(traces, title, square | {"title": x}, square | {"title": y}, source)


def fault_share(scores: Array, labels: Array, source: Source) -> go.Figure:
    """Draw the share of each component's variance that lies between the classes (lesson 04)."""
    within = sum(
        np.sum(labels == label) * scores[labels == label].var(axis=0) for label in set(labels)
    )
    bars = {
        "type": "bar",
        "x": np.arange(1, scores.shape[1] + 1),
        "y": 100 * (1 - within / (len(scores) * scores.var(axis=0))),
        "marker": {"color": INK},
    }
    y = {"title": "Variance between classes (%)", "range": [0, 100]}
    return figure([bars], "Which components know about the faults?", "Component", y, source)


def component_spread(training: Array, held_out: Array, source: Source) -> go.Figure:
    """Draw each component's standard deviation in training and held-out records (lesson 04)."""
    numbers = np.arange(1, training.shape[1] + 1)
    traces = [
        line(numbers, training.std(axis=0), "training", GREY),
        line(numbers, held_out.std(axis=0), "held out", INK),
    ]
    x = {"title": "Component", "range": [0, len(training)]}
    y = {"title": "Standard deviation (no unit)", "range": [0, 0.35]}
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "top"}
    return figure(traces, "Spread of what the SVM receives", x, y, source, legend=legend)


def class_accuracy(accuracy: Mapping[str, float], source: Source) -> go.Figure:
    """Draw a bar for the share of each condition's records that were named rightly (lesson 04)."""
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": [plain(label) for label in accuracy],
        "x": [100 * share for share in accuracy.values()],
        "marker": {"color": [colour(label) for label in accuracy]},
    }
    x = {"title": "Accuracy (%)", "range": [0, 100]}
    y = {"title": "", "autorange": "reversed", "dtick": 1}
    return figure([bars], "Held-out records named rightly", x, y, source)


def _dots(points: Array, labels: Array) -> list[Trace]:
    traces = []
    for number, label in enumerate(dict.fromkeys(labels)):
        look = {"color": colour(label), "size": 5, "symbol": SYMBOLS[number % len(SYMBOLS)]}
        traces.append(_markers(points[labels == label], label, look))
    return traces


def _markers(points: Array, name: str, look: Mapping[str, object]) -> Trace:
    place = {"x": points[:, 0], "y": points[:, 1]}
    return {"type": "scatter", "mode": "markers", "name": plain(name), "marker": look, **place}
