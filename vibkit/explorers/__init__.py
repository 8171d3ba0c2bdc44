"""Figures with live controls."""

from vibkit.explorers.base import Explorer, Part
from vibkit.explorers.canvas import ScriptedWidget
from vibkit.explorers.controls import choice, points, slider, steps, switch
from vibkit.explorers.handles import Handle, drag_angle, drag_point, drag_points, drag_x, drag_y
from vibkit.explorers.resonance import resonance_toy

__all__ = [
    "Explorer",
    "Handle",
    "Part",
    "ScriptedWidget",
    "choice",
    "drag_angle",
    "drag_point",
    "drag_points",
    "drag_x",
    "drag_y",
    "points",
    "resonance_toy",
    "slider",
    "steps",
    "switch",
]
