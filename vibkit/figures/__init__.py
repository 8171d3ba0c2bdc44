"""Functions that return a plotly figure. Those that one lesson needs are in its own folder."""

from vibkit.figures.base import colour, colours, curves, figure, grid, line, mark, markers
from vibkit.figures.points import dots
from vibkit.figures.scores import confusion, intervals, repeats
from vibkit.figures.signals import spectrum, stacked_waveforms, waveform
from vibkit.figures.sweep import accuracy_map

__all__ = [
    "accuracy_map",
    "colour",
    "colours",
    "confusion",
    "curves",
    "dots",
    "figure",
    "grid",
    "intervals",
    "line",
    "mark",
    "markers",
    "repeats",
    "spectrum",
    "stacked_waveforms",
    "waveform",
]
