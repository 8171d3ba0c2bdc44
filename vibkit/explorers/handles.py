"""Handles that the learner drags in the picture itself. Each moves ordinary controls."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

Values: TypeAlias = Mapping[str, Any]
Place: TypeAlias = tuple[float | None, float | None]  # a line has only an x, or only a y


@dataclass(frozen=True)
class Handle:
    """Ties controls to places on a figure's axes. The `drag_` functions make the usual ones."""

    names: tuple[str, ...]  #: The controls that it moves.
    figure: int  #: Which of the explorer's figures it lies on, counting from 0.
    places: Callable[[Values], list[Place]]  #: Where its grips are, given the controls' values.
    moved: Callable[[Values, int, float, float], tuple[Any, ...]]
    """The named controls' new values, once a grip has been dragged to x, y."""


def places_ahead(start: Place, axis: str, ladder: Sequence[float]) -> list[tuple[float, float]]:
    """Return where an arrow key may take a grip, nearest first.

    `ladder` holds positions all along the axis "x" or "y", in the key's direction.
    """
    x, y = start[0] or 0.0, start[1] or 0.0
    now, direction = x if axis == "x" else y, ladder[-1] - ladder[0]
    ahead = [rung for rung in ladder if (rung - now) / direction > 1e-6]
    return [(rung, y) if axis == "x" else (x, rung) for rung in ahead]


def drag_x(name: str, figure: int = 0) -> Handle:
    """Return a vertical line that moves a slider.

    >>> handle = vk.explorers.drag_x("cutoff_hz")
    """
    return Handle((name,), figure, lambda now: [(now[name], None)], lambda now, grip, x, y: (x,))


def drag_y(name: str, figure: int = 0) -> Handle:
    """Return a horizontal line that moves a slider.

    >>> handle = vk.explorers.drag_y("limit", figure=1)
    """
    return Handle((name,), figure, lambda now: [(None, now[name])], lambda now, grip, x, y: (y,))


def drag_point(x_name: str, y_name: str, figure: int = 0) -> Handle:
    """Return a point that moves two sliders.

    >>> handle = vk.explorers.drag_point("r_th", "n_th")
    """

    def places(now: Values) -> list[Place]:
        return [(now[x_name], now[y_name])]

    return Handle((x_name, y_name), figure, places, lambda now, grip, x, y: (x, y))


def drag_angle(name: str, radius: float, figure: int = 0, period: float = 360) -> Handle:
    """Return a point on a circle round the origin, which moves a slider in degrees.

    Angles run anticlockwise from the x axis, from 0 to `period`: 180 suits a line with two ends.

    >>> handle = vk.explorers.drag_angle("phase", radius=1)
    """

    def places(now: Values) -> list[Place]:
        angle = math.radians(now[name])
        return [(radius * math.cos(angle), radius * math.sin(angle))]

    def moved(now: Values, grip: int, x: float, y: float) -> tuple[float]:
        return (math.degrees(math.atan2(y, x)) % period,)

    return Handle((name,), figure, places, moved)


def drag_points(name: str, figure: int = 0) -> Handle:
    """Return a grip on each point of a `points` control.

    >>> handle = vk.explorers.drag_points("records")
    """

    def moved(now: Values, grip: int, x: float, y: float) -> tuple[Any]:
        return ((*now[name][:grip], (x, y), *now[name][grip + 1 :]),)

    return Handle((name,), figure, lambda now: list(now[name]), moved)
