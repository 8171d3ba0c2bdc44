"""Figures and explorers for the site, where sliders choose among frames drawn beforehand."""

import base64
import gzip
import itertools
import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import plotly.graph_objects as go
from IPython import get_ipython
from IPython.display import HTML, display

from vibkit._internal.pages import paragraph
from vibkit.exercises.base import Feedback
from vibkit.explorers.base import Explorer, Part
from vibkit.explorers.canvas import for_the_browser
from vibkit.explorers.controls import Points, shown, stops

Asked: TypeAlias = Mapping[str, Any]
"""The stops that a lesson's text asks for, by the control's label: `{"Level": ["4", "7"]}`.

Points take named moves instead: `{"Point": {"A near B": [which point from 1, x, y]}}`.
"""

UNCHECKED = "JupyterLab checks your code. On this page, compare your answer with the solution."


def show_as_on_the_site(asked: Asked | None = None) -> None:
    """Make this kernel show figures and explorers as HTML for frames.js."""

    def show_explorer(explorer: Explorer) -> None:
        limits = _limits(explorer, live_stops(explorer, asked or {}))
        display(HTML(limits + explorer_page(explorer, asked)))

    shell: Any = get_ipython()
    formatter = shell.display_formatter.ipython_display_formatter
    formatter.for_type(Explorer, show_explorer)
    formatter.for_type(go.Figure, lambda figure: display(HTML(figure_page(figure))))
    formatter.for_type(Feedback, lambda check: display(HTML(paragraph(UNCHECKED) + check.folded)))


def figure_page(figure: go.Figure) -> str:
    """Return a plain figure as a page's HTML."""
    pool = Pool()
    return _page(pool, [{"stops": [], "grips": [], "parts": pool.parts([figure])}], controls=[])


def explorer_page(explorer: Explorer, asked: Asked | None = None) -> str:
    """Return an explorer as a page's HTML, with a frame for each setting of its `live_stops`."""
    live = live_stops(explorer, asked or {})
    movable = {name for name in live if not isinstance(explorer.controls[name], Points)}
    moves = [
        [n for n, name in enumerate(live) if name in movable and name in each.names]
        for each in explorer.drag
    ]
    pool, frames = Pool(), []
    for setting in itertools.product(*(enumerate(each.values()) for each in live.values())):
        values = explorer.values | dict(zip(live, (value for _, value in setting), strict=True))
        grips = [grip | {"fixed": not moves[grip["handle"]]} for grip in explorer.grips(values)]
        frame: dict[str, Any] = {"stops": [stop for stop, _ in setting], "grips": grips}
        try:
            frames.append(frame | {"parts": pool.parts(explorer.draw(**values))})
        except ValueError as advice:
            frames.append(frame | {"message": str(advice)})

    controls = []
    for name, options in live.items():
        start = list(options).index(shown(explorer.controls[name]))
        label = explorer.controls[name].description
        controls.append({"label": label, "stops": list(options), "start": start})
    return _page(pool, frames, controls=controls, moves=moves, widths=explorer.canvas.widths)


def live_stops(explorer: Explorer, asked: Asked) -> dict[str, dict[str, Any]]:
    """Return the stops of each control that works on the site: its `on_site`, and those asked."""
    names = {control.description: name for name, control in explorer.controls.items()}
    if unknown := asked.keys() - names.keys():
        raise ValueError(f"There is no control labelled {min(unknown)!r}.")
    live = {}
    for label, name in names.items():
        if isinstance(explorer.controls[name], Points):
            if label in asked:
                live[name] = _arrangements(explorer.controls[name], asked[label])
        elif name in explorer.on_site or label in asked:
            live[name] = _some_stops(explorer, name, asked.get(label, []))
    return live


def _limits(explorer: Explorer, live: Mapping[str, Any]) -> str:
    """Say what the page cannot do, for a reader who has just been told to do it."""
    sentences, fixed = [], []
    for name, control in explorer.controls.items():
        if name not in live:
            fixed.append(f"{control.description}: {shown(control)}")
        elif isinstance(control, Points):
            sentences.append(
                "The points can be dragged only in JupyterLab. "
                f"Here, the slider “{control.description}” shows the results of such moves."
            )
    if fixed:
        sentences.append(f"Fixed on this page, and free in JupyterLab: {'; '.join(fixed)}.")
    return paragraph(" ".join(sentences)) if sentences else ""


class Pool:
    """Keeps one copy of each piece of a figure, as most do not change from frame to frame."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def parts(self, parts: Sequence[Part]) -> Any:
        encoded = map(for_the_browser, parts)
        return self.add([[k, json.loads(part) if k == "figure" else part] for k, part in encoded])

    def add(self, piece: Any) -> Any:
        """Return a short piece as it is, and a reference to a long one."""
        if isinstance(piece, dict) and "bdata" in piece:
            piece = _in_single_precision(piece)
        elif isinstance(piece, dict):
            piece = {key: self.add(value) for key, value in piece.items()}
        elif isinstance(piece, list) and piece and isinstance(piece[-1], str | list | dict):
            piece = [self.add(item) for item in piece]
        text = json.dumps(piece, separators=(",", ":"))
        if len(text) < 100:
            return piece
        return {"pooled": self.numbers.setdefault(text, len(self.numbers))}


def _in_single_precision(array: dict[str, str]) -> dict[str, str]:
    """Halve one of plotly's packed arrays, unless the loss could show."""
    if array["dtype"] != "f8":
        return array
    values = np.frombuffer(base64.b64decode(array["bdata"]))
    finite = values[np.isfinite(values)]
    if not finite.size or not np.abs(finite).max() < min(1e3 * np.ptp(finite), 1e30):
        return array
    return array | {"dtype": "f4", "bdata": base64.b64encode(values.astype("f4").data).decode()}


def _arrangements(control: Points, moves: Mapping[str, Sequence[Any]]) -> dict[str, Any]:
    """The points as they are, and after each move."""
    start = control.value
    moved = {name: (*start[: n - 1], (x, y), *start[n:]) for name, (n, x, y) in moves.items()}
    return {shown(control): start} | moved


def _some_stops(explorer: Explorer, name: str, asked: Sequence[str]) -> dict[str, Any]:
    """Spread stops over a control's range, and add those asked for.

    The nearest of the spread gives way to the present value.
    """
    control, most = explorer.controls[name], explorer.on_site.get(name, 1)
    every = stops(control) | {shown(control): explorer.values[name]}
    if not hasattr(control, "options"):
        every = dict(sorted(every.items(), key=lambda stop: stop[1]))
    if unknown := set(asked) - every.keys():
        raise ValueError(f"{control.description} has no stop at {min(unknown)!r}.")
    texts = list(every)
    kept = np.linspace(0, len(texts) - 1, min(most, len(texts))).round().astype(int)
    now = texts.index(shown(control))
    kept[np.abs(kept - now).argmin()] = now
    return {text: every[text] for n, text in enumerate(texts) if n in kept or text in asked}


def _page(pool: Pool, frames: list[dict[str, Any]], **more: Any) -> str:
    content = json.dumps({"pool": list(pool.numbers), "frames": frames, "widths": []} | more)
    packed = base64.b64encode(gzip.compress(content.encode(), 6, mtime=0)).decode()
    return f'<div class="vibkit-page" data-frames="{packed}"><div></div><div></div></div>'
