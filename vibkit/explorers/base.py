"""The one mechanism under every explorer: controls above, and a canvas that follows them."""

import copy
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import ipywidgets as widgets
import plotly.graph_objects as go
from IPython.display import HTML, Audio, display

from vibkit._internal.pages import is_still, paragraph
from vibkit.explorers.canvas import Canvas, display_widget
from vibkit.explorers.controls import nearest, shown, take_typed, value_of
from vibkit.explorers.handles import Handle, places_ahead

Part: TypeAlias = go.Figure | str | Audio


class Explorer(widgets.VBox):
    """Redraw figures, in place, whenever a control moves.

    A drag queues no stale frames: ipywidgets sends the kernel one move at a time and merges the
    rest, and the canvas paints only the newest frame that it has.

    Args:
        draw: Takes each control's value by keyword, and returns the parts to show: plotly
            figures, plain sentences and audio players. What it raises is shown as a message.
        controls: The controls, by the name of the argument that each feeds.
        widths: Each figure's share of a row; by default each has a row to itself.
        slow: For a `draw` that redoes an experiment. Sliders then act on release, and the
            canvas shows that it is busy.
        drag: Handles in the picture that move the controls, such as `drag_x("threshold")`.
        on_site: The controls that work on the site, where there is no kernel, each with the
            most stops that it may have there. Every combination is drawn when the site is built.

    Attributes:
        parts: What `draw` last returned.
        error: What `draw` last raised, or None if the last call went well.

    >>> speed = vk.explorers.slider("Speed (rpm)", 1500, 600, 3000, 60)
    >>> vk.explorers.Explorer(lambda rpm: [f"1x is at {rpm / 60:g} Hz."], {"rpm": speed}).parts
    ['1x is at 25 Hz.']
    """

    def __init__(
        self,
        draw: Callable[..., Sequence[Part]],
        controls: Mapping[str, widgets.ValueWidget],
        widths: Sequence[float] = (),
        slow: bool = False,
        drag: Sequence[Handle] = (),
        on_site: Mapping[str, int] | None = None,
    ) -> None:
        self.drag, self.on_site = list(drag), dict(on_site or {})
        named = {*self.on_site, *(name for handle in drag for name in handle.names)}
        if unknown := named - set(controls):
            raise ValueError(f"There is no control called {min(unknown)!r}.")
        self.draw, self.controls, self.slow = draw, dict(controls), slow
        self.parts: Sequence[Part] = []
        self.error: Exception | None = None
        self.canvas = Canvas(widths=list(widths), slow=slow)
        self.canvas.observe(self._dragged, "dragged")
        self.canvas.on_msg(self._hear)
        self._is_held = False
        self._drawing = threading.Lock()  # JupyterLab runs callbacks on a thread of their own
        for control in self.controls.values():
            if slow and control.has_trait("continuous_update"):
                control.continuous_update = False
            control.observe(self._moved, "value")
        self._refresh()
        row = widgets.Box(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        row.add_class("vibkit-controls")
        super().__init__([row, self.canvas.view], layout={"width": "100%"})
        self.add_class("vibkit-explorer")

    @property
    def values(self) -> dict[str, Any]:
        """The controls' present values."""
        return {name: value_of(control) for name, control in self.controls.items()}

    def grips(self, values: Mapping[str, Any]) -> list[dict[str, Any]]:
        """Where the handles' grips lie when the controls have these values."""
        grips = []
        for number, handle in enumerate(self.drag):
            label = " and ".join(self.controls[name].description for name in handle.names)
            places = handle.places(values)
            for grip, (x, y) in enumerate(places):
                name = f"{label} {grip + 1}" if len(places) > 1 else label
                place = {"figure": handle.figure, "x": x, "y": y}
                grips.append({"handle": number, "grip": grip, "name": name} | place)
        return grips

    def still(self) -> None:
        """Show the present frame as plain output, for pages that have no kernel behind them."""
        settings = ", ".join(
            f"{control.description}: {shown(control)}" for control in self.controls.values()
        )
        note = f"In JupyterLab this has live controls. Shown at {settings}."
        if any(width < 1 for width in self.canvas.widths):
            note += " Panels that run from left to right there run from top to bottom here."
        display(HTML(paragraph(note)))
        parts = [copy.copy(part) for part in self.parts]
        figures = [part for part in parts if isinstance(part, go.Figure)]
        for grip in self.canvas.grips if self.error is None else []:
            if grip["y"] is None:
                figures[grip["figure"]].add_vline(grip["x"], line_dash="dash")
            elif grip["x"] is None:
                figures[grip["figure"]].add_hline(grip["y"], line_dash="dash")
        for part in parts if self.error is None else [self.canvas.message]:
            display(HTML(paragraph(part)) if isinstance(part, str) else part)

    def _ipython_display_(self) -> None:
        if is_still():
            self.still()
        else:
            display_widget(self, {"text/plain": "Explorer: run this cell to use it."})

    def _hear(self, _canvas: Canvas, content: dict[str, Any], _buffers: object) -> None:
        self.canvas.send({"kind": "here"})
        if content["kind"] == "typed":
            every = [s for each in self.controls.values() for s in getattr(each, "sliders", [each])]
            sliders = [each for each in every if hasattr(each, "readout")]
            take_typed(sliders[content["slider"]], content["text"])

    def _moved(self, change: Any) -> None:
        is_rounding = isinstance(change.owner, widgets.FloatSlider) and (
            round(change.old, 12) == round(change.new, 12)
        )
        if not (self._is_held or is_rounding):
            self._refresh()

    def _dragged(self, change: Any) -> None:
        """Follow a grip. A key offers many places, and the first that makes a change is taken."""
        move, before = change.new, self.values
        handle = self.drag[move["handle"]]
        places = [(move["x"], move["y"])]
        if "ladder" in move:
            places = places_ahead(handle.places(before)[move["grip"]], move["axis"], move["ladder"])
        self._is_held = True  # two controls may move, and one frame is enough
        try:
            for x, y in places:
                wanted = handle.moved(before, move["grip"], x, y)
                for name, value in zip(handle.names, wanted, strict=True):
                    self.controls[name].value = nearest(self.controls[name], value)
                if self.values != before:
                    break
        finally:
            self._is_held = False
        if self.values != before:
            self._refresh()

    def _refresh(self) -> None:
        with self._drawing:
            self.canvas.busy = self.slow
            with self.canvas.hold_sync():  # the grips and their picture go in one message
                try:
                    self.canvas.grips = self.grips(self.values)
                    self.parts, self.error = self.draw(**self.values), None
                    self.canvas.show(self.parts)
                except Exception as error:  # left to ipywidgets, it would show nowhere on the page
                    self.error = error
                    is_advice = isinstance(error, ValueError)
                    self.canvas.message = str(error) if is_advice else f"Something broke: {error!r}"
                except KeyboardInterrupt:
                    self.canvas.message = "The kernel was interrupted. Move a control to redraw."
                    raise
                finally:
                    self.canvas.busy = False
