"""Figures that set our results beside the two papers' claims."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from vibkit.evaluation.scores import accuracy_interval, confusion_table
from vibkit.figures.base import GREY, INK, PALETTE, Source, Trace, figure, grid, plain
from vibkit.figures.scores import BLUES, confusion
from vibkit.lessons.papers_revisited.claims import PUBLISHED_SPLITS

ACCURACY_AXIS = {"title": "Test accuracy", "range": [0, 1.03], "tickformat": ".0%"}


def splits(accuracy: pd.DataFrame, title: str = "Ours: one dot per split") -> go.Figure:
    """Draw accuracies on simulated data, given as a table of split by method (lesson 06)."""
    traces = [
        _markers(values, [plain(method)] * len(values), color=PALETTE[0], opacity=0.45)
        for method, values in accuracy.items()
    ]
    return _by_method(traces, list(accuracy), title, "simulated")


def splits_beside_published(accuracy: pd.DataFrame) -> go.Figure:
    """Draw `splits` under the switchgear paper's own means and spreads (lesson 06)."""
    means, spreads = np.transpose(list(PUBLISHED_SPLITS.values()))
    trace = _markers(means, list(PUBLISHED_SPLITS), color=INK)
    trace["error_x"] = {"array": spreads, "color": GREY}
    title = "Published: mean and standard deviation"
    published = _by_method([trace], list(PUBLISHED_SPLITS), title, "published")
    return grid([published, splits(accuracy)], "Accuracy over random splits", height=240)


def intervals(right: Mapping[str, int], total: int, source: Source, title: str) -> go.Figure:
    """Draw scores out of `total` records, each with its 95% interval (lesson 06)."""
    shares = np.array(list(right.values())) / total
    low, high = np.transpose([accuracy_interval(count, total) for count in right.values()])
    trace = _markers(shares, [plain(name) for name in right], color=INK)
    trace["error_x"] = {"array": high - shares, "arrayminus": shares - low, "color": GREY}
    return _by_method([trace], list(right), title, source)


def search_map(search: pd.DataFrame, across: Sequence[str], title: str) -> go.Figure:
    """Draw a search on simulated data: accuracy by kernel and the columns `across` (lesson 06)."""
    table = search.assign(
        family=[kernel.name for kernel in search["kernel"]],
        value=[kernel.value for kernel in search["kernel"]],
        kernel=search["kernel"].map(str),
    ).pivot_table("accuracy", ["family", "value", "kernel"], list(across))
    settings = table.columns.to_frame().itertuples(index=False)
    cells = {
        "type": "heatmap",
        "x": [", ".join(v if isinstance(v, str) else f"{v:g}" for v in each) for each in settings],
        "y": list(table.index.get_level_values("kernel")),
        "z": 100 * table.to_numpy(),
        "texttemplate": "%{z:.0f}",
        "textfont": {"size": 12},
        "hovertemplate": "%{y}; %{x}: %{z:.1f}%<extra></extra>",
        "colorscale": BLUES,
        "zmin": 0,
        "zmax": 100,
        "showscale": False,
    }
    categories = {"type": "category", "showgrid": False}
    x = {"title": ", ".join(across).capitalize()} | categories
    y = {"title": "Kernel", "autorange": "reversed"} | categories
    return figure([cells], title, x, y, "simulated", height=130 + 28 * len(table))


def confusions(predictions: pd.DataFrame) -> go.Figure:
    """Draw a confusion matrix for each method in a simulated `ablation` (lesson 06)."""
    true = predictions["true"]
    numbers = {label: str(number) for number, label in enumerate(true.unique(), start=1)}
    names = {label: f"{label} · {number}" for label, number in numbers.items()}
    panels: list[go.Figure] = []
    for method, predicted in predictions.drop(columns="true").items():
        table = confusion_table(true, predicted).reindex(columns=list(numbers), fill_value=0)
        table = table.rename(index=numbers if panels else names, columns=numbers)
        panel = confusion(table, "simulated", f"{method}: {np.mean(predicted == true):.0%}")
        panels.append(panel.update_yaxes(title_text="" if panels else "True"))
    return grid(panels, "The same test records, three ways", columns=len(panels), height=320)


def _markers(x: object, y: Sequence[str], **marker: object) -> Trace:
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": {"size": 10} | marker}


def _by_method(traces: list[Trace], methods: list[str], title: str, source: Source) -> go.Figure:
    y = {"title": "", "range": [len(methods) - 0.5, -0.5]}
    height = 120 + 34 * len(methods)
    return figure(traces, title, ACCURACY_AXIS, y, source, height=height, showlegend=False)
