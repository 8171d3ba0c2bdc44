"""The look that every figure shares: colours, axes, thinned lines and the data's origin."""

import colorsys
import html
import itertools
import math
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from vibkit._internal.validation import Array
from vibkit.figures.showing import Figure

Trace: TypeAlias = dict[str, Any]
Source: TypeAlias = Literal["simulated", "measured", "supplied", "computed", "published"]
Axis: TypeAlias = str | dict[str, Any]

INK, GREY, ACCENT = "#222222", "#8a8a8a", "#D55E00"
# From the colour-blind-safe palettes of Okabe and Ito, and of Paul Tol.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#882255")
BLUE, GREEN, PURPLE, YELLOW, PALE = PALETTE[0], PALETTE[2], PALETTE[3], PALETTE[4], "#c8c8c8"
CONDITION_COLOURS = {
    "normal": "#0072B2",
    "unknown": "#555555",
    "switch fault": "#E69F00",
    "loose flange": "#009E73",
    "loose bolt": "#CC79A7",
    "switch fault + loose bolt": "#882255",
    "loose flange + loose bolt": "#332288",
    "unbalance": "#E69F00",
    "looseness": "#009E73",
    "misalignment": "#CC79A7",
    "chipped tooth": "#D55E00",
    "gear crack": "#56B4E9",
    "rolling element": "#999933",
    "outer race": "#882255",
    "inner race": "#44AA99",
    "ball": "#999933",
    "outer": "#882255",
    "inner": "#44AA99",
    "spur 2": "#D55E00",
    "spur 3": "#E69F00",
    "spur 4": "#009E73",
    "spur 5": "#332288",
    "spur 6": "#882255",
    "spur 7": "#56B4E9",
    "spur 8": "#CC79A7",
    "unbalance + outer race": "#332288",
    "misalignment + chipped tooth": "#000000",
}
CAPTIONS = {
    "simulated": "Simulated data",
    "measured": "Measured data",
    "supplied": "Data as supplied",  # nothing says whether it was measured or simulated
    "computed": "Computed from a formula",
    "published": "As published in the paper",
}
MOST_POINTS = 2400  # per line: more than a screen has pixels for, and still quick to draw
AXIS = {"gridcolor": "#ebebeb", "zeroline": False, "automargin": True, "linecolor": "#bbbbbb"}
LEGEND_ABOVE = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}


def colour(label: object) -> str:
    """Return a condition's usual colour. For several in one figure, use `colours`.

    >>> vk.figures.colour("normal") == vk.figures.BLUE
    True
    """
    return CONDITION_COLOURS.get(str(label)) or PALETTE[1 + zlib.crc32(str(label).encode()) % 7]


def colours(labels: Iterable[Any]) -> dict[Any, str]:
    """Return a colour of its own for each condition: its usual one, unless another has that.

    >>> len(set(vk.figures.colours(["outer", "outer race"]).values()))
    2
    """
    return _distinct({label: colour(label) for label in labels}, {})


def plain(text: object) -> str:
    """Escape a name, so that plotly shows it as it is and finds no markup or maths in it.

    >>> vk.figures.plain("<b>fan")
    '&lt;b&gt;fan'
    """
    return html.escape(str(text), quote=False).replace("$", "&#36;")


def thin(x: Array, y: Array, most: int = MOST_POINTS) -> tuple[Array, Array]:
    """Keep about `most` points: the lowest and highest of each stretch, so that peaks survive.

    >>> x, y = vk.figures.thin(np.arange(100_000), np.arange(100_000) == 777, most=100)
    >>> x[y].tolist()
    [777]
    """
    if len(y) <= most:
        return x, y
    width = math.ceil(2 * len(y) / most)
    stretches = np.pad(y, (0, -len(y) % width), mode="edge").reshape(-1, width)
    extremes = np.stack([stretches.argmin(axis=1), stretches.argmax(axis=1)])
    keep = np.union1d(extremes + np.arange(0, len(y), width), [0, len(y) - 1])
    return x[keep], y[keep]


def line(
    x: ArrayLike, y: ArrayLike, name: str = "", color: str | None = None, **style: Any
) -> Trace:
    """Return a thinned line for `figure`. A condition's name brings its colour with it.

    `style` is plotly's line style, such as width=2 or dash="dot".

    >>> trace = vk.figures.line([0, 1, 2], [0, 1, 0], "loose bolt", dash="dot")
    """
    x, y = thin(np.asarray(x, dtype=float), np.asarray(y, dtype=float))
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "name": plain(name),
        "showlegend": bool(name),
        "line": {"color": color, "width": 1.5} | style,
    }


def markers(x: ArrayLike, y: ArrayLike, *, name: object = "", **look: Any) -> Trace:
    """Return points for `figure`. `look` is plotly's marker style, such as size=8.

    >>> trace = vk.figures.markers([25, 50], [1.0, 0.3], name="peaks", size=8)
    """
    legend = {"name": plain(name), "showlegend": name != ""}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": look} | legend


def decoration(x: ArrayLike, y: ArrayLike, **settings: Any) -> Trace:
    """Return a scatter trace that has no legend entry or tooltip, and may overhang the axes.

    >>> trace = vk.figures.decoration([0], [0], marker={"symbol": "cross"})
    """
    quiet = {"mode": "markers", "showlegend": False, "hoverinfo": "skip", "cliponaxis": False}
    return {"type": "scatter", "x": x, "y": y} | quiet | settings


def figure(
    traces: Sequence[Trace], title: str, x: Axis, y: Axis, source: Source, **layout: Any
) -> go.Figure:
    """Return one panel in the course's style, captioned with where its data came from.

    Args:
        traces: Plotly traces as dictionaries, such as those from `line`.
        title: Plain text.
        x: The axis title with its unit, or a dictionary of plotly axis settings with a "title".
        y: The same for the other axis.
        source: "simulated", "measured", "supplied" (of unknown origin), "computed" (from a
            formula) or "published".
        layout: Any other plotly layout settings.

    >>> trace = vk.figures.line([0, 1, 2], [0, 1, 0])
    >>> panel = vk.figures.figure([trace], "An impact", "Time (ms)", "Force (N)", "computed")
    """
    defaults = {
        # A small template of our own builds much faster than plotly's default.
        "template": {"layout": {"colorway": PALETTE}},
        **_heading(title, CAPTIONS[source]),
        "font": {"family": "Helvetica, Arial, sans-serif", "size": 12, "color": INK},
        "xaxis": _axis(x),
        "yaxis": _axis(y),
        "height": 320,
        "margin": {"l": 60, "r": 20, "t": 54, "b": 48},
    }
    return Figure(_painted(traces), defaults | layout)


def curves(
    at: ArrayLike, named: Mapping[str, ArrayLike], title: str, x: Axis, y: Axis, source: Source
) -> go.Figure:
    """Draw several named curves over the same points. Of two, the second is dashed.

    >>> named = {"1x": [1, 4, 9], "2x": [1, 1, 1]}
    >>> panel = vk.figures.curves([10, 20, 30], named, "Run-up", "Speed (Hz)", "mm/s", "computed")
    """
    dashes = ["solid", "dash"] if len(named) == 2 else ["solid"] * len(named)
    traces = [
        line(at, values, name, dash=dash)
        for (name, values), dash in zip(named.items(), dashes, strict=True)
    ]
    return figure(traces, title, x, y, source)


def mark(
    panel: go.Figure,
    text: str,
    *,
    x: float | None = None,
    y: float | None = None,
    color: str = GREY,
) -> go.Figure:
    """Add a labelled, dotted line across a panel at `x` or at `y`, and return the panel.

    >>> panel = vk.figures.mark(vk.figures.spectrum(vk.datasets.simulate_gearbox()), "1x", x=24)
    """
    place: dict[str, Any]
    if x is None:
        ends = {"xref": "x domain", "x0": 0, "x1": 1, "yref": "y", "y0": y, "y1": y}
        place = {"textposition": "end", "yanchor": "bottom"}
    else:
        ends = {"xref": "x", "x0": x, "x1": x, "yref": "y domain", "y0": 0, "y1": 1}
        place = {"textposition": "end", "xanchor": "left", "yanchor": "top", "textangle": 0}
    label = {"text": plain(text), "font": {"size": 11, "color": color}, "padding": 3} | place
    shape = {"type": "line", "line": {"color": color, "width": 1.5, "dash": "dot"}, "label": label}
    panel.layout.shapes += (shape | ends,)
    return panel


def grid(panels: Sequence[go.Figure], title: str, columns: int = 1, height: int = 230) -> go.Figure:
    """Lay panels from `figure` out as one figure, in rows of `height` pixels.

    In a narrow window the columns stack.

    >>> recording = vk.datasets.simulate_gearbox()
    >>> both = [vk.figures.waveform(recording), vk.figures.spectrum(recording)]
    >>> panels = vk.figures.grid(both, "A healthy gearbox", columns=2)
    """
    rows = math.ceil(len(panels) / columns)
    gap_x, gap_y = 0.115, 86 / (rows * height)
    wide, tall = (1 + gap_x) / columns, (1 + gap_y) / rows
    layouts = [panel.layout.to_plotly_json() for panel in panels]
    captions = dict.fromkeys(own["meta"]["caption"] for own in layouts)
    layout = layouts[0] | {"height": rows * height + 50, "annotations": [], "shapes": []}
    layout["margin"] = layout["margin"] | {"t": 84}
    traces, in_legend = [], set()
    for index, (panel, own) in enumerate(zip(panels, layouts, strict=True)):
        row, column = divmod(index, columns)
        number = str(index + 1) if index else ""
        x, y = f"x{number}", f"y{number}"
        left, top = column * wide, 1 - row * tall
        across, up = [left, min(1, left + wide - gap_x)], [max(0, top - tall + gap_y), top]
        layout[f"xaxis{number}"] = own["xaxis"] | {"anchor": y, "domain": across}
        layout[f"yaxis{number}"] = own["yaxis"] | {"anchor": x, "domain": up}
        if "scaleanchor" in own["yaxis"]:
            layout[f"yaxis{number}"]["scaleanchor"] = x
        heading = {"text": own["meta"]["title"], "showarrow": False, "font": {"size": 13}}
        heading |= {"name": "heading", "align": "left", "xanchor": "left"}
        heading |= {"xref": "x domain", "yref": "y domain", "x": 0, "y": 1, "yanchor": "bottom"}
        for kind, extra in ("annotations", [heading]), ("shapes", []):
            for item in [*own.get(kind, []), *extra]:
                refs = {"xref": item.get("xref", "x"), "yref": item.get("yref", "y")}
                moved = {key: ref.replace("x", x).replace("y", y) for key, ref in refs.items()}
                layout[kind].append(item | moved)
        for trace in panel.data:
            settings = trace.to_plotly_json() | {"xaxis": x, "yaxis": y}
            if trace.name:
                settings["legendgroup"] = trace.name
                settings["showlegend"] = (
                    trace.showlegend is not False and trace.name not in in_legend
                )
                in_legend.add(trace.name)
            traces.append(settings)
    layout |= _heading(title, "; ".join(captions))
    layout["meta"] |= {"columns": columns, "panels": len(panels), "row": height}
    return Figure(_painted(traces), layout)


def _painted(traces: Sequence[Trace]) -> list[Trace]:
    """Give each line that has no colour one that no line of another name has.

    A line's meta repeats a colour given here, so that `grid` can choose again for all its panels.
    """
    names, taken = {}, {}
    for number, trace in enumerate(traces):
        color = trace.get("line", {}).get("color")
        if "line" in trace and color in (None, trace.get("meta")):
            names[number] = trace.get("name") or f"line {number}"
        elif isinstance(color, str):
            taken[color] = trace.get("name")
    chosen = _distinct({name: CONDITION_COLOURS.get(name) for name in names.values()}, taken)
    painted = list(traces)
    for number, name in names.items():
        style = traces[number]["line"] | {"color": chosen[name]}
        painted[number] = traces[number] | {"line": style, "meta": chosen[name]}
    return painted


def _distinct(preferred: Mapping[Any, str | None], taken: Mapping[str, Any]) -> dict[Any, str]:
    """Give each name its preferred colour if that is free, and else an unused one."""
    owners: dict[str | None, Any] = {color: name for color, name in taken.items() if name}
    for name in sorted(preferred, key=lambda name: (name not in CONDITION_COLOURS, str(name))):
        owners.setdefault(preferred[name], name)
    # Past the palette, hues a golden angle apart stay as far from each other as they can.
    hues = (colorsys.hls_to_rgb(0.381966 * step % 1, 0.42, 0.6) for step in itertools.count())
    more = ("#" + bytes(round(255 * part) for part in rgb).hex() for rgb in hues)
    spare = (color for color in itertools.chain(PALETTE, more) if color not in owners)
    return {
        name: color if color and owners[color] == name else next(spare)
        for name, color in preferred.items()
    }


def _heading(title: str, caption: str) -> dict[str, Any]:
    """The layout settings for a title with its caption beneath. `grid` reads them from meta."""
    text = f'{plain(title)}<br><span style="font-size: 11px; color: #6b6b6b">{caption}</span>'
    place = {"x": 0, "y": 1, "yanchor": "top", "pad": {"t": 22, "l": 8}}
    return {
        "title": {"text": text, "font": {"size": 15}} | place,
        "meta": {"title": plain(title), "caption": caption},
    }


def _axis(axis: Axis) -> dict[str, Any]:
    settings = {"title": axis} if isinstance(axis, str) else axis
    return AXIS | settings | {"title": {"text": plain(settings["title"]), "standoff": 8}}
