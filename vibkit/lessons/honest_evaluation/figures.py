"""Figures of scores on measured recordings, from the tables of `vibkit.evaluation.splits`."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from vibkit.figures.base import ACCENT, GREY, INK, Trace, figure, plain

WRONG_TO_RIGHT = [[0, "#f0a070"], [0.5, "#ffffff"], [1, "#8fc1e3"]]


def intervals(scores: pd.DataFrame, title: str, highlight: str | None = None) -> go.Figure:
    """Draw each row of `scores` with its 95% interval and its chance level (lesson 08)."""
    rows = np.arange(len(scores))
    accuracy, low, high, chance = scores[["accuracy", "low", "high", "chance"]].to_numpy().T
    colours = [ACCENT if name == highlight else INK for name in scores.index]
    recordings = _dots(accuracy, rows, "recordings, 95% interval", color=colours, size=10)
    recordings["error_x"] = {"array": high - accuracy, "arrayminus": accuracy - low, "color": GREY}
    guessing = {
        "type": "scatter",
        "mode": "lines",
        "name": "chance",
        "x": np.repeat(chance, 2),
        "y": np.add.outer(rows, [-0.5, 0.5]).ravel(),
        "line": {"color": GREY, "dash": "dot", "width": 1.5},
    }
    traces = [recordings, guessing]
    if "windows" in scores:
        look = {"color": INK, "size": 8, "symbol": "diamond-open"}
        traces.append(_dots(scores["windows"].to_numpy(), rows + 0.28, "single windows", **look))
    x = {"title": "Named rightly (%)", "range": [-0.02, 1.02], "tickformat": ".0%"}
    y = {
        "title": "",
        "range": [len(rows) - 0.5, -0.5],
        "tickvals": rows,
        "ticktext": [f"{plain(name)} " for name in scores.index],
    }
    return figure(traces, title, x, y, "measured", height=120 + 34 * len(rows))


def recording_map(answers: pd.DataFrame, title: str) -> go.Figure:
    """Draw a tile per recording of one split, with its answer where that is wrong (lesson 08).

    A recording's name is its label followed by its run, as in "ball 0.007 in, 0 hp".
    """
    pairs = zip(answers["name"], answers["label"], strict=True)
    tiles = answers.assign(
        run=[plain(name.removeprefix(label).strip(", ")) for name, label in pairs],
        mistake=answers["answer"].where(answers["answer"] != answers["label"], "").map(plain),
    ).set_index(["label", "run"])
    share, mistakes = tiles["share"].unstack(), tiles["mistake"].unstack(fill_value="")
    cells = {
        "type": "heatmap",
        "x": [run.replace(", ", "<br>") for run in share.columns],
        "y": [plain(label) for label in share.index],
        "z": share.to_numpy(),
        "text": mistakes.to_numpy().tolist(),
        "texttemplate": "%{text}",
        "textfont": {"size": 12, "color": INK},
        "hovertemplate": "%{y}: %{z:.0%} of windows right<extra></extra>",
        "colorscale": WRONG_TO_RIGHT,
        "colorbar": {"title": {"text": "Windows right"}, "tickformat": ".0%", "thickness": 12},
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
    }
    categories = {"type": "category", "showgrid": False}
    x = {"title": "Run", "tickangle": 0} | categories
    y = {"title": "True condition", "autorange": "reversed"} | categories
    return figure([cells], title, x, y, "measured", plot_bgcolor="#dddddd")


def _dots(x: object, y: object, name: str, **marker: object) -> Trace:
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker}
