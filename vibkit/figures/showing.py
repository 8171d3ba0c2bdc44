"""How a figure shows itself in a notebook."""

import json
import os
import sys
from typing import Any

import plotly.graph_objects as go

from vibkit._internal.pages import is_still

MIME_TYPE = "application/vnd.plotly.v1+json"
CONFIG = {"displaylogo": False, "showSendToCloud": False}


class Figure(go.Figure):
    """A plotly figure that offers no upload, and whose columns stack in a narrow window."""

    def show(self, *renderer: Any, **settings: Any) -> None:
        """Show the figure as plotly does."""
        super().show(*renderer, **{"config": CONFIG} | settings)

    def _ipython_display_(self) -> None:
        meta = self.layout.meta
        has_columns = isinstance(meta, dict) and meta.get("columns", 1) > 1
        if is_still() or not (has_columns or _is_plain_jupyter()):
            return self.show()
        if not has_columns:
            from IPython.display import display

            return display(_bundle(self.to_json(validate=False, engine="json")), raw=True)
        from vibkit.explorers.canvas import Canvas, display_widget  # slow to import

        canvas = Canvas()
        canvas.show([self])
        return display_widget(canvas.painter, _bundle(canvas.parts[0][1]))


def _bundle(figure_json: str) -> dict[str, Any]:
    return {MIME_TYPE: json.loads(figure_json) | {"config": CONFIG}}


def _is_plain_jupyter() -> bool:
    """Whether plotly would only hand the figure to Jupyter, after a second's import of nbformat.

    Choosing a renderer in code makes that import, so such a choice is still followed.
    """
    is_chosen = {"nbformat", "google.colab"} & set(sys.modules) or "PLOTLY_RENDERER" in os.environ
    return "ipykernel" in sys.modules and not is_chosen
