"""Figures of the evidence behind a verdict."""

import plotly.graph_objects as go

from vibkit.diagnosis.spectral.verdict import Verdict
from vibkit.figures.base import ACCENT, INK, colour, figure, line, markers, plain
from vibkit.figures.scores import condition_bars


def evidence(verdict: Verdict, most: int = 3) -> list[go.Figure]:
    """Draw the recording over the healthy machine, in the views that changed most (lesson 09).

    >>> *healthy, today = vk.datasets.make_gearbox(5, 0, ["normal"]).recordings
    >>> panels = vk.figures.verdicts.evidence(vk.Diagnoser().fit(healthy).diagnose(today))
    """
    panels, spectra = [], verdict.spectra
    views = list(verdict.evidence.groupby(["channel", "view"], sort=False))
    for (channel, view), lines in views[:most]:
        shown = spectra[(spectra["channel"] == channel) & (spectra["view"] == view)]
        marked = shown[shown["at"].isin(lines["at"])]
        tops = marked[["recording", "healthy"]].max(axis=1)
        ring = {"symbol": "circle-open", "size": 13, "color": INK, "line": {"width": 1.5}}
        traces = [
            line(shown["at"], shown["recording"], "this recording", ACCENT),
            line(shown["at"], shown["healthy"], "healthy", colour("normal"), dash="dot"),
            markers(marked["at"].to_numpy(), tops.to_numpy(), name="largest changes", **ring),
        ]
        x = "Order (cycles per turn)" if lines["unit"].iloc[0] == "orders" else "Frequency (Hz)"
        y = "Level (dB)" if view == "band level" else "Above the noise floor (dB)"
        panels.append(figure(traces, f"{channel}: {view}", x, y, verdict.origin, height=280))
    return panels


def distances(verdict: Verdict) -> go.Figure:
    """Draw the recording's distance from each known condition, and its limit (lesson 09).

    >>> *healthy, today = vk.datasets.make_gearbox(5, 0, ["normal"]).recordings
    >>> panel = vk.figures.verdicts.distances(vk.Diagnoser().fit(healthy).diagnose(today))
    """
    table, title = verdict.conditions, "Distance from each known condition"
    edge = {"color": "white", "width": 1.5}  # so that a limit shows on a dark bar
    diamond = {"symbol": "diamond-tall", "size": 14, "color": INK, "line": edge}
    names = [plain(label) for label in table.index]
    limits = markers(table["limit (dB)"].tolist(), names, name="limit", **diamond)
    x = f"Change in the {'pattern of' if verdict.by_pattern else 'most changed'} lines (dB)"
    values, height = table["distance (dB)"].to_dict(), 150 + 34 * len(table)
    return condition_bars(values, title, x, verdict.origin, limits, height=height)
