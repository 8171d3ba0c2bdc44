"""The widget that paints an explorer's parts in the browser.

Plotly's own FigureWidget sends 5 MB of JavaScript with every figure, and shows its first data again
after a page reload. Here plotly.js is sent once, and the whole picture is widget state.
"""

import gzip
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import traitlets
from anywidget import AnyWidget
from IPython.display import Audio
from plotly.offline import get_plotlyjs

from vibkit._internal.pages import is_still

HERE = Path(__file__).parent


class PlotlyLibrary(AnyWidget):
    """An invisible widget that brings plotly.js from the kernel, so that no network is needed."""

    _esm = (HERE / "library.js").read_text()
    compressed = traitlets.Bytes().tag(sync=True)


@cache
def send_plotly_once() -> PlotlyLibrary:
    """Send plotly.js to the page, unless this kernel already has."""
    return PlotlyLibrary(compressed=gzip.compress(get_plotlyjs().encode(), compresslevel=1))


class Canvas(AnyWidget):
    """Figures, sentences and audio players, and a message that replaces them on an error."""

    _esm = (HERE / "canvas.js").read_text()
    _css = (HERE / "canvas.css").read_text()
    parts: Any = traitlets.List().tag(sync=True)
    widths: Any = traitlets.List().tag(sync=True)
    grips: Any = traitlets.List().tag(sync=True)
    dragged: Any = traitlets.Dict().tag(sync=True)  # the browser sets this
    slow = traitlets.Bool().tag(sync=True)
    message = traitlets.Unicode().tag(sync=True)
    busy = traitlets.Bool().tag(sync=True)

    def __init__(self, **state: Any) -> None:
        if not is_still():
            send_plotly_once()
        super().__init__(**state)

    def show(self, parts: Sequence[go.Figure | str | Audio]) -> None:
        """Replace what is shown, and clear any message, in one update."""
        with self.hold_sync():
            self.parts, self.message = [_for_the_browser(part) for part in parts], ""


def _for_the_browser(part: go.Figure | str | Audio) -> tuple[str, str]:
    if isinstance(part, str):
        return "text", part
    if isinstance(part, Audio):
        return "audio", part.src_attr()
    # Plotly's own encoder copes with NaN, infinity, float16 and big-endian arrays.
    return "figure", part.to_json(validate=False, engine="json")
