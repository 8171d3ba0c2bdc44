"""How a figure shows itself in a notebook."""

import json
from typing import Any

import plotly.graph_objects as go

from vibkit._internal.pages import is_still

CONFIG = {"displaylogo": False, "showSendToCloud": False}


class Figure(go.Figure):
    """A plotly figure that offers no upload, and whose columns stack in a narrow window."""

    def show(self, *renderer: Any, **settings: Any) -> None:
        """Show the figure as plotly does."""
        super().show(*renderer, **{"config": CONFIG} | settings)

    def _ipython_display_(self) -> None:
        meta = self.layout.meta
        if is_still() or not isinstance(meta, dict) or meta.get("columns", 1) == 1:
            return self.show()
        from vibkit.explorers.canvas import Canvas, display_widget  # slow to import

        canvas = Canvas()
        canvas.show([self])
        unstacked = json.loads(canvas.parts[0][1]) | {"config": CONFIG}
        return display_widget(canvas.painter, {"application/vnd.plotly.v1+json": unstacked})
