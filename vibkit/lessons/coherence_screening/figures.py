"""Figures of coherence, and of the bins that a screen keeps."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from vibkit._internal.validation import Array
from vibkit.figures.base import (
    ACCENT,
    GREY,
    INK,
    Source,
    Trace,
    colour,
    colours,
    decoration,
    figure,
    line,
    mark,
    plain,
)
from vibkit.recording import Recording
from vibkit.signals.coherence import Segments
from vibkit.signals.tapers import segment_tapers

COHERENCE_AXIS = {"title": "Coherence (0 to 1)", "range": [0, 1.05]}
UNION_LANE = 0.4  # the height of the bottom lane of `kept_bins`; each class has a height of 1


def kept_bins(
    hz: Array,
    kept: Mapping[Any, Array],
    source: Source,
    spectra: pd.DataFrame | None = None,
    max_hz: float = 2500,
    title: str = "Bins kept by each class",
    unit: str = "g",
) -> go.Figure:
    """Draw a lane for each class with its kept bins in colour, and their union (lesson 02).

    Args:
        hz: The frequency of every bin.
        kept: The frequencies that each class keeps, like a screen's `class_frequencies_`.
        source: Where the data came from.
        spectra: From `mean_spectra`, to draw in the lanes on one common scale.
        max_hz: The highest frequency to show.
        title: Plain text.
        unit: The unit of the spectra.
    """
    floors = dict(zip(kept, range(len(kept) - 1, -1, -1), strict=True))
    shades = colours(kept)
    masks = {label: np.isin(hz, frequencies) for label, frequencies in kept.items()}
    union = np.any(list(masks.values()), axis=0)
    traces = [
        _bands(hz, masks[label], floor, floor + 0.92, label, shades[label], 0.22)
        for label, floor in floors.items()
    ]
    traces.append(_bands(hz, union, -UNION_LANE + 0.04, -0.12, "union", INK, 0.85))
    y: dict[str, Any] = {"title": "Class", "tickvals": list(floors.values()), "ticktext": []}
    y["showticklabels"] = spectra is not None

    if spectra is not None:
        shown = spectra.loc[hz[1] : max_hz]
        scale = 0.88 / shown.to_numpy().max()
        for label, floor in floors.items():
            height = scale * shown[label].to_numpy()
            is_kept = np.isin(shown.index, kept[label])
            traces.append(_lit(shown.index.to_numpy(), floor, height, is_kept, shades[label]))
        outlines = [[*(floor + scale * shown[label]), np.nan] for label, floor in floors.items()]
        at = np.tile([*shown.index, np.nan], len(floors))  # a NaN lifts the pen between lanes
        pen = {"color": "#555555", "width": 0.9}
        traces.append(decoration(at, np.ravel(outlines), name="spectra", mode="lines", line=pen))
        tick = float(f"{0.55 / scale:.1g}")
        y["title"] = f"Mean amplitude ({unit})"
        y["tickvals"] = [floor + scale * at for floor in floors.values() for at in (0, tick)]
        y["ticktext"] = ["0", f"{tick:g}"] * len(floors)

    counts = [(label, mask.sum()) for label, mask in masks.items()] + [("union", union.sum())]
    names = decoration(
        [max_hz] * len(counts),
        [floor + 0.4 for floor in floors.values()] + [-0.6 * UNION_LANE],
        mode="text",
        text=[f"  <b>{plain(label)}</b>  {count}" for label, count in counts],
        textposition="middle right",
        textfont={"color": [*shades.values(), INK], "size": 13},
    )
    x = {"title": "Frequency (Hz)", "range": [0, max_hz], "showgrid": False, "ticks": "outside"}
    y |= {"range": [-UNION_LANE, len(kept)], "showgrid": False, "tickfont": {"size": 10}}
    margin = {"l": 60, "r": 48 + 7 * max(len(str(label)) for label, _ in counts), "t": 54, "b": 48}
    return figure([*traces, names], title, x, y, source, margin=margin, height=320)


def segment_windows(record: Recording, segments: Segments, source: Source) -> go.Figure:
    """Draw the window of each Welch segment over the record that it cuts (lesson 02)."""
    ms, samples = 1000 * record.time, record.signals[0]
    indices, taper = segment_tapers(segments)
    # One line draws all the windows: each ends in a NaN, which lifts the pen.
    at = np.concatenate([[*ms[row], np.nan] for row in indices])
    heights = np.tile([*np.abs(samples).max() * taper, np.nan], segments.count)
    windows = decoration(at, heights, mode="lines")
    traces = [line(ms, samples, color=colour(record.name), width=0.7), windows]
    windows["line"] = {"color": INK, "width": 1.2}
    y = f"Signal ({record.units[0]})"
    return figure(traces, "The record and its segments", "Time (ms)", y, source)


def coherence_with_limits(
    hz: Array, coherence: Array, noise_level: float, resolution: float, source: Source
) -> go.Figure:
    """Draw a coherence with its noise level, and a bar one resolution wide (lesson 02)."""
    start = 0.7 * hz[-1]
    bar = decoration([start, start + resolution], [1, 1], mode="lines+text", name="resolution")
    bar |= {"text": ["resolution   ", ""], "textposition": "middle left"}
    bar |= {"line": {"color": ACCENT, "width": 7}, "textfont": {"color": ACCENT}}
    curve = line(hz, coherence, color=INK, width=1.2)
    x = {"title": "Frequency (Hz)", "range": [0, hz[-1]]}
    panel = figure([curve, bar], "Coherence of the pair", x, COHERENCE_AXIS, source)
    shade = {"type": "rect", "xref": "x domain", "x0": 0, "x1": 1, "y0": 0, "y1": noise_level}
    panel.add_shape(shade | {"fillcolor": GREY, "opacity": 0.15, "line": {"width": 0}})
    return mark(panel, "noise level", y=noise_level, color=ACCENT)


def _bands(
    hz: Array, mask: Array, low: float, high: float, name: object, fill: str, opacity: float
) -> Trace:
    """One filled outline that rises from `low` to `high` over each run of marked bins."""
    changes = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    edges = (changes - 0.5) * hz[1]
    heights = np.tile([low, high, high, low], len(edges) // 2)
    style = {"mode": "none", "fill": "toself", "fillcolor": fill, "opacity": opacity}
    return decoration(np.repeat(edges, 2), heights, name=plain(name), **style)


def _lit(hz: Array, floor: float, height: Array, mask: Array, fill: str) -> Trace:
    """Fill the area under a spectrum, at the marked bins alone."""
    # Each bin is drawn from its left edge, through its centre, to its right edge.
    at = (hz[mask, None] + (hz[1] - hz[0]) * np.array([-0.5, -0.5, 0, 0.5, 0.5])).ravel()
    rise = np.interp(at, hz, height) * np.tile([0, 1, 1, 1, 0], mask.sum())
    return decoration(at, floor + rise, mode="none", fill="toself", fillcolor=fill)
