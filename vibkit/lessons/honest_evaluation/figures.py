"""Figures of scores on measured recordings, from the tables of `vibkit.evaluation.splits`."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from vibkit.figures import scores as shared
from vibkit.figures.base import ACCENT, GREY, INK, line, markers, plain

WRONG_TO_RIGHT = [[0, "#f0a070"], [0.5, "#ffffff"], [1, "#8fc1e3"]]


def intervals(scores: pd.DataFrame, title: str, highlight: str | None = None) -> go.Figure:
    """Draw each row of `scores` with its 95% interval and its chance level (lesson 08)."""
    rows = np.arange(len(scores))
    heights = np.add.outer(rows, [-0.5, 0.5]).ravel()
    more = [line(np.repeat(scores["chance"], 2), heights, "chance", GREY, dash="dot")]
    if "windows" in scores:
        look = {"color": INK, "size": 8, "symbol": "diamond-open"}
        more.append(markers(scores["windows"], rows + 0.28, name="single windows", **look))
    panel = shared.intervals(scores, title, "measured", *more)
    inks = [ACCENT if name == highlight else INK for name in scores.index]
    panel.data[0].update(name="recordings, 95% interval", showlegend=True, marker_color=inks)
    return panel.update_xaxes(title_text="Named rightly (%)")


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
        "x": [run.replace(", ", "<br>") for run in share.columns],
        "text": mistakes.to_numpy().tolist(),
        "textfont": {"size": 12, "color": INK},
        "hovertemplate": "%{y}: %{z:.0%} of windows right<extra></extra>",
        "colorscale": WRONG_TO_RIGHT,
        "colorbar": {"title": {"text": "Windows right"}, "tickformat": ".0%", "thickness": 12},
        "showscale": True,
        "xgap": 2,
        "ygap": 2,
    }
    x, y = {"title": "Run", "tickangle": 0}, {"title": "True condition"}
    return shared.tiles(share, cells, title, x, y, "measured", plot_bgcolor="#dddddd")
