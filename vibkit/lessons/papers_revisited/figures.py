"""Figures that set our results beside the two papers' claims."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from vibkit.evaluation.scores import accuracy_interval, confusion_table
from vibkit.figures.base import Source, grid
from vibkit.figures.scores import confusion, intervals, repeats, tiles
from vibkit.lessons.papers_revisited.claims import PUBLISHED_SPLITS


def splits(accuracy: pd.DataFrame, title: str = "Ours: one dot per split") -> go.Figure:
    """Draw accuracies on simulated data, given as a table of split by method (lesson 06)."""
    return repeats(accuracy, title, "Test accuracy", "simulated")


def splits_beside_published(accuracy: pd.DataFrame) -> go.Figure:
    """Draw `splits` under the switchgear paper's own means and spreads (lesson 06)."""
    table = pd.DataFrame(PUBLISHED_SPLITS, ["accuracy", "spread"]).T
    table = table.assign(low=table.accuracy - table.spread, high=table.accuracy + table.spread)
    published = intervals(table, "Published: mean and standard deviation", "published")
    return grid([published, splits(accuracy)], "Accuracy over random splits", height=240)


def scores_out_of(right: Mapping[str, int], total: int, source: Source, title: str) -> go.Figure:
    """Draw scores out of `total` records, each with its 95% interval (lesson 06)."""
    rows = [(count / total, *accuracy_interval(count, total)) for count in right.values()]
    return intervals(pd.DataFrame(rows, list(right), ["accuracy", "low", "high"]), title, source)


def search_map(search: pd.DataFrame, across: Sequence[str], title: str) -> go.Figure:
    """Draw a search on simulated data: accuracy by kernel and the columns `across` (lesson 06)."""
    table = search.assign(
        family=[kernel.name for kernel in search["kernel"]],
        value=[kernel.value for kernel in search["kernel"]],
        kernel=search["kernel"].map(str),
    ).pivot_table("accuracy", ["family", "value", "kernel"], list(across))
    settings = table.columns.to_frame().itertuples(index=False)
    names = [", ".join(v if isinstance(v, str) else f"{v:g}" for v in each) for each in settings]
    table = 100 * table.droplevel(["family", "value"]).set_axis(names, axis="columns")
    cells = {"texttemplate": "%{z:.0f}", "zmax": 100}
    cells["hovertemplate"] = "%{y}; %{x}: %{z:.1f}%<extra></extra>"
    x, y = {"title": ", ".join(across).capitalize()}, {"title": "Kernel"}
    return tiles(table, cells, title, x, y, "simulated", height=130 + 28 * len(table))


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
