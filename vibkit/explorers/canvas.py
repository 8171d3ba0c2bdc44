"""The widgets that paint an explorer's parts in the browser, with the scripts in browser/.

Plotly's own FigureWidget sends 5 MB of JavaScript with every figure, and shows its first data again
after a page reload. Here plotly.js is sent once, and the whole picture is widget state.
"""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

import ipywidgets as widgets
import plotly.graph_objects as go
import traitlets
from anywidget import AnyWidget
from IPython.display import HTML, Audio, display

from vibkit._internal.pages import is_still, paragraph
from vibkit.figures.describing import describe
from vibkit.figures.showing import packed_plotly, source

PAINTING = ("fit.js", "grips.js", "canvas.js")
# A saved notebook keeps this output, which rewords JupyterLab's "model not found".
WHEN_REOPENED = """<style>
.jp-OutputArea-output.jupyter-widgets:not(:has(*)) { font-size: 0; }
.jp-OutputArea-output.jupyter-widgets:not(:has(*))::before {
  content: "Run this cell, and those above it, to use it again."; font-size: 14px;
}
</style>"""


class PlotlyLibrary(AnyWidget):
    """An invisible widget that brings plotly.js from the kernel, so that no network is needed."""

    _esm = source("widget.js", "library.js") + (
        "export default { initialize: ({ model }) => loadPlotly(model.get('compressed')) };"
    )
    compressed = traitlets.Bytes().tag(sync=True)


@cache
def send_plotly_once() -> PlotlyLibrary:
    """Send plotly.js to the page, unless this kernel already has."""
    return PlotlyLibrary(compressed=packed_plotly())


class WidgetView(AnyWidget):
    """Shows a plain widget, which holds all the state and takes all the messages.

    An anywidget whose script takes over two seconds to load, as it can during Run All, reports
    "Failed to initialize model" and then drops every message from the kernel. It is still shown.
    So a view has nothing that changes. Its script starts with widget.js, and calls `stateOf`.
    """

    state = traitlets.Unicode().tag(sync=True)  #: The plain widget's model_id.


class CanvasView(WidgetView):
    """Paints a canvas."""

    _esm = source("widget.js", *PAINTING, "controls.js", "kernel.js")
    _css = source("canvas.css")


class Canvas(widgets.Widget):
    """Figures, sentences and audio players, and a message that replaces them on an error."""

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
        self.view = CanvasView(state=self.model_id)

    def show(self, parts: Sequence[go.Figure | str | Audio]) -> None:
        """Replace what is shown, and clear any message, in one update."""
        with self.hold_sync():
            self.parts, self.message = [for_the_browser(part) for part in parts], ""


def display_widget(widget: widgets.Widget, otherwise: dict[str, Any]) -> None:
    """Display a widget, with what to show where widgets are not trusted or not known."""
    view = {"version_major": 2, "version_minor": 1, "model_id": widget.model_id}
    display({"application/vnd.jupyter.widget-view+json": view} | otherwise, raw=True)
    display({"text/html": WHEN_REOPENED}, raw=True)


def for_the_browser(part: go.Figure | str | Audio) -> tuple[str, str]:
    """Return a part's kind, and its content as text."""
    if isinstance(part, str):
        return "text", part
    if isinstance(part, Audio):
        return "audio", part.src_attr()
    # Plotly's own encoder copes with NaN, infinity, float16 and big-endian arrays.
    encoded = part.to_json(validate=False, engine="json")
    return "figure", f'{{"description":{json.dumps(describe(part))},{encoded.removeprefix("{")}'


class ScriptView(WidgetView):
    """A view whose script and style are given when it is made."""

    _css = ""


class ScriptedWidget(widgets.Widget):
    """A widget that your own script draws, and that still works if the page was busy as it began.

    A subclass adds traits, and handles messages with `on_msg`, as in ipywidgets.

    Args:
        script: An anywidget module. In its `render`, `await stateOf(model)` gives this widget's
            model. Give its element the class "vibkit-panel", so that typing in it cannot reach
            JupyterLab's shortcuts.
        purpose: What it lets the reader do, for pages that have no kernel.
        css: Its style sheet.

    >>> script = "export default { render({ el }) { el.textContent = 'Hello'; } };"
    >>> greeting = vk.explorers.ScriptedWidget(script, "read a greeting")
    """

    def __init__(self, script: str, purpose: str, css: str = "", **state: Any) -> None:
        super().__init__(**state)
        self.purpose = purpose
        self.view = ScriptView(state=self.model_id, _esm=source("widget.js") + script, _css=css)

    def _ipython_display_(self) -> None:
        if is_still():
            display(HTML(paragraph(f"In JupyterLab, a button here lets you {self.purpose}.")))
        else:
            display_widget(self.view, {"text/plain": f"Run this cell to {self.purpose}."})
