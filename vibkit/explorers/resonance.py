"""The toy in which resonances slide over the fixed harmonics of a force (lessons 00 and 01)."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from vibkit._internal.validation import Array
from vibkit.explorers.base import Explorer, Part
from vibkit.explorers.controls import slider
from vibkit.explorers.handles import Handle, Place, Values
from vibkit.figures.base import ACCENT, GREY, PALETTE, figure, line
from vibkit.figures.signals import listen
from vibkit.recording import Recording
from vibkit.signals.resonance import resonance_gain, ring_down

HARMONICS = np.arange(500.0, 1401, 100)  # Hz
FREE_MASS = 0.003  # g: what each harmonic of the force would give a free mass
DAMPINGS = np.linspace(0.015, 0.1, 18)
FS = 8000  # of the sound


def resonance_toy(natural_hz: Sequence[float]) -> Explorer:
    """Change the stiffness and damping of a part with these resonances; see and hear its hum.

    With a single resonance, a second panel shows the part ringing after an impact.

    >>> toy = vk.explorers.resonance_toy([905, 1010])
    """

    def draw(stiffness: float, damping: float) -> list[Part]:
        moved_hz = np.sqrt(stiffness) * np.array(natural_hz)
        heights = _response(HARMONICS, moved_hz, damping)
        hum = heights @ np.cos(2 * np.pi * np.outer(HARMONICS, np.arange(FS / 100) / FS))
        return [
            f"Natural frequency: {' and '.join(f'{hz:.0f} Hz' for hz in moved_hz)}. The largest "
            f"harmonic is at {HARMONICS[heights.argmax()]:.0f} Hz: {heights.max():.3f} g.",
            _lines_under_curve(heights, moved_hz, damping),
            *([_impulse_response(moved_hz[0], damping)] if len(moved_hz) == 1 else []),
            listen(Recording(hum, FS), full_scale=0.25),
        ]

    controls = {
        "stiffness": slider("Stiffness", 1.0, 0.76, 1.08, 0.01, ".0%"),
        "damping": slider("Damping", 0.02, DAMPINGS[0], DAMPINGS[-1], 0.005, ".1%"),
    }
    widths = (0.58, 0.42) if len(natural_hz) == 1 else ()
    handle = _first_peak(np.array(natural_hz))
    return Explorer(draw, controls, widths, drag=[handle], on_site={"stiffness": 17})


def _response(hz: Array, natural_hz: Array, damping: float) -> Array:
    """The amplitude in g. Neighbouring resonances move the sensor's spot in opposite directions."""
    signs = (-1) ** np.arange(len(natural_hz))
    return FREE_MASS * np.abs(signs @ resonance_gain(hz, natural_hz[:, None], damping))


def _first_peak(natural_hz: Array) -> Handle:
    """A grip on the first peak: across sets the stiffness, and down adds damping."""
    peaks = np.array([_response(natural_hz[:1], natural_hz, each)[0] for each in DAMPINGS])

    def places(now: Values) -> list[Place]:
        height = np.interp(now["damping"], DAMPINGS, peaks)
        return [(float(natural_hz[0] * now["stiffness"] ** 0.5), float(height))]

    def moved(now: Values, grip: int, x: float, y: float) -> tuple[float, float]:
        return (x / natural_hz[0]) ** 2, DAMPINGS[np.abs(peaks - y).argmin()]

    return Handle(("stiffness", "damping"), 0, places, moved)


def _lines_under_curve(heights: Array, natural_hz: Array, damping: float) -> go.Figure:
    hz = np.arange(450.0, 1451, 2.5)
    curve = line(hz, _response(hz, natural_hz, damping), "response", GREY)
    shades = np.where(heights == heights.max(), ACCENT, PALETTE[0]).tolist()
    lines = {"type": "bar", "x": HARMONICS, "y": heights, "width": 12, "name": "lines"}
    x = {"title": "Frequency (Hz)", "range": [550, 1350], "dtick": 100}
    y = {"title": "Amplitude (g)", "range": [0, 0.11]}
    traces = [lines | {"marker": {"color": shades}}, curve]
    return figure(traces, "Harmonics and frequency response", x, y, "computed", showlegend=False)


def _impulse_response(natural_hz: float, damping: float) -> go.Figure:
    time = np.linspace(0, 0.02, 400)
    ringing = line(1000 * time, ring_down(time, natural_hz, damping), color=PALETTE[0])
    y = {"title": "Displacement (relative)", "range": [-1, 1]}
    return figure([ringing], "After one impact", "Time (ms)", y, "computed")
