"""The base of a widget that a lesson draws with a script of its own."""

from typing import Any

import ipywidgets as widgets
from IPython.display import HTML, display

from vibkit._internal.pages import is_still, paragraph
from vibkit.explorers.canvas import WidgetView, display_widget
from vibkit.figures.showing import source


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
