"""Figures of principal components, and of the boundary that an SVM draws between two classes."""

import numpy as np
import plotly.graph_objects as go
from sklearn.svm import SVC

from vibkit._internal.validation import Array
from vibkit.features.kpca import components_needed
from vibkit.figures.base import GREY, INK, Source, figure, grid, line, mark
from vibkit.figures.points import dots, margin_lines
from vibkit.signals.classes import share_between


def component_map(scores: Array, labels: Array, source: Source) -> go.Figure:
    """Draw the records on components 1 and 2, and on components 3 and 4 (lesson 04)."""
    panels = []
    for first in 0, 2:
        x, y = (f"Score on component {first + step} (no unit)" for step in (1, 2))
        points = dots(scores[:, first : first + 2], labels)
        panels.append(figure(points, f"Components {first + 1} and {first + 2}", x, y, source))
    both = grid(panels, "The records on their first four components", columns=2, height=400)
    return both.update_layout(legend={"orientation": "h", "y": -0.2})


def retained_share(shares: Array, retain: float, source: Source) -> go.Figure:
    """Draw the running total of the components' shares of the variance (lesson 04)."""
    total = line(np.arange(1, len(shares) + 1), 100 * np.cumsum(shares), color=INK)
    y = {"title": "Variance retained (%)", "range": [0, 115], "dtick": 20}
    panel = figure([total], "How many components are enough?", "Components kept", y, source)
    kept = components_needed(shares, retain)
    return mark(panel, f"{kept} components hold {retain:.0%}", x=kept)


def soft_margin(
    points: Array, labels: Array, C: float, x: str, y: str, source: Source
) -> go.Figure:
    """Fit a linear SVM to two classes of points from 0 to 1, and draw its margin (lesson 04)."""
    svm = SVC(kernel="linear", C=C).fit(points, labels)
    w, b = svm.coef_[0], svm.intercept_[0]
    traces = dots(points, labels) + margin_lines(w, b, svm.support_vectors_)
    title = f"C = {C:g}: margin {2 / np.linalg.norm(w):.2f}, {len(svm.support_)} support vectors"
    square = {"range": [-0.05, 1.05]}
    return figure(traces, title, square | {"title": x}, square | {"title": y}, source)


def fault_share(scores: Array, labels: Array, source: Source) -> go.Figure:
    """Draw the share of each component's variance that lies between the classes (lesson 04)."""
    bars = {
        "type": "bar",
        "x": np.arange(1, scores.shape[1] + 1),
        "y": 100 * share_between(scores, labels),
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
