"""Figures and explorers for the site, where sliders choose among frames drawn beforehand."""

import base64
import gzip
import itertools
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from IPython import get_ipython
from IPython.display import HTML, display

from vibkit._internal.pages import paragraph
from vibkit.explorers.base import Explorer, Part
from vibkit.explorers.canvas import for_the_browser
from vibkit.explorers.controls import shown, stops


def show_as_on_the_site() -> None:
    """Make this kernel show figures and explorers as HTML for browser/page.js."""
    shell: Any = get_ipython()
    formatter = shell.display_formatter.ipython_display_formatter
    formatter.for_type(Explorer, lambda explorer: display(HTML(explorer_page(explorer))))
    formatter.for_type(go.Figure, lambda figure: display(HTML(figure_page(figure))))


def figure_page(figure: go.Figure) -> str:
    """Return a plain figure as a page's HTML."""
    pool = Pool()
    return _page(pool, [{"stops": [], "grips": [], "parts": pool.parts([figure])}], controls=[])


def explorer_page(explorer: Explorer) -> str:
    """Return an explorer as a page's HTML, with a frame for each setting that `on_site` allows."""
    live = {name: _some_stops(explorer, name, most) for name, most in explorer.on_site.items()}
    moves = [[n for n, name in enumerate(live) if name in each.names] for each in explorer.drag]
    pool, frames = Pool(), []
    for setting in itertools.product(*(enumerate(each.values()) for each in live.values())):
        values = explorer.values | dict(zip(live, (value for _, value in setting), strict=True))
        grips = [grip | {"fixed": not moves[grip["handle"]]} for grip in explorer.grips(values)]
        frame: dict[str, Any] = {"stops": [stop for stop, _ in setting], "grips": grips}
        try:
            frames.append(frame | {"parts": pool.parts(explorer.draw(**values))})
        except ValueError as advice:
            frames.append(frame | {"message": str(advice)})

    controls, fixed = [], []
    for name, options in live.items():
        start = list(options).index(shown(explorer.controls[name]))
        label = explorer.controls[name].description
        controls.append({"label": label, "stops": list(options), "start": start})
    for name, control in explorer.controls.items():
        if name not in live:
            fixed.append(f"{control.description}: {shown(control)}")
    note = f"JupyterLab has {'more' if live else 'live'} controls. Shown at {', '.join(fixed)}."
    page = _page(pool, frames, controls=controls, moves=moves, widths=explorer.canvas.widths)
    return page + (paragraph(note) if fixed else "")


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


def _some_stops(explorer: Explorer, name: str, most: int) -> dict[str, Any]:
    """Spread stops over a control's range. The nearest gives way to the present value."""
    control = explorer.controls[name]
    every = stops(control) | {shown(control): explorer.values[name]}
    if not hasattr(control, "options"):
        every = dict(sorted(every.items(), key=lambda stop: stop[1]))
    texts = list(every)
    kept = np.linspace(0, len(texts) - 1, min(most, len(texts))).round().astype(int)
    now = texts.index(shown(control))
    kept[np.abs(kept - now).argmin()] = now
    return {texts[n]: every[texts[n]] for n in kept}


def _page(pool: Pool, frames: list[dict[str, Any]], **more: Any) -> str:
    content = json.dumps({"pool": list(pool.numbers), "frames": frames, "widths": []} | more)
    packed = base64.b64encode(gzip.compress(content.encode(), 6, mtime=0)).decode()
    return f'<div class="vibkit-page" data-frames="{packed}"><div></div><div></div></div>'
