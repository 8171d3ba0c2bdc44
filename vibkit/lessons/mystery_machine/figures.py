"""Views of a gearbox that has a datasheet but no tachometer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from vibkit._internal.validation import Array
from vibkit.dataset import Dataset
from vibkit.datasets.gearbox import Gearbox
from vibkit.figures.base import GREY, INK, Source, colour, figure, grid, line
from vibkit.figures.signals import spectrum, waveform
from vibkit.recording import Recording
from vibkit.signals.envelope import Band, envelope_spectrum
from vibkit.signals.spectrum import amplitude_spectrum

SPEED_RANGE = 0.03  # how far the speed may be from the datasheet's, as a share of it
BAND_REACH = 0.2  # an envelope's band runs this share of the resonance to either side


class View(NamedTuple):
    """A stretch of a spectrum, in orders of the input shaft (lesson 10)."""

    low: float
    high: float
    band: Band | None = None  #: The band whose envelope is shown, in Hz, if any.
    centre: float = 0.0  #: The order that the cursors count from.


def expected_orders(rig: Gearbox) -> dict[str, float]:
    """Return how often each part repeats per turn of the input shaft (lesson 10)."""
    gears, bearing = rig.gears.frequencies(), rig.bearing.frequencies()
    return {
        "input shaft": gears["input"],
        "output shaft": gears["output"],
        "outer race": bearing["outer"],
        "inner race": bearing["inner"],
        "rolling element": bearing["ball"],
        "cage": bearing["cage"],
        "mesh": gears["mesh"],
    }


def speed_from_mesh(recording: Recording, rig: Gearbox) -> float:
    """Return the input shaft's speed in Hz, read from the vertical mesh line (lesson 10)."""
    hz, amplitude = amplitude_spectrum(recording.select("vertical").signals[0], recording.fs)
    near = np.abs(hz / (rig.gears.input_teeth * rig.shaft_hz) - 1) < SPEED_RANGE
    return float(hz[near][amplitude[near].argmax()] / rig.gears.input_teeth)


def views(rig: Gearbox) -> dict[str, View]:
    """Return the places in which this gearbox's faults can show, by name (lesson 10)."""
    mesh = rig.gears.input_teeth
    found = {
        "spectrum, low orders": View(0.1, 7),
        "spectrum, around the mesh": View(mesh - 4.5, mesh + 4.5, centre=mesh),
    }
    for name, hz, highest in [
        ("foot", rig.foot_hz, 3),
        ("tooth", rig.tooth_hz, 7),
        ("bearing", rig.bearing_hz, 14),
    ]:
        band = ((1 - BAND_REACH) * hz, (1 + BAND_REACH) * hz)
        found[f"envelope, {name} resonance"] = View(0.1, highest, band)
    return found


def in_view(recording: Recording, channel: str, speed: float, view: View) -> tuple[Array, Array]:
    """Return a view's orders, and the amplitude at each, for a shaft at `speed` Hz (lesson 10).

    The orders are the same for every recording, so that recordings can be compared.
    """
    x = recording.select(channel).signals[0]
    if view.band is None:
        hz, amplitude = amplitude_spectrum(x, recording.fs)
    else:
        hz, amplitude = envelope_spectrum(x, recording.fs, view.band)
    orders = np.arange(view.low, view.high, 0.005)
    return orders, np.interp(orders, hz / speed, amplitude)


def against_known(
    orders: Array,
    amplitude: Array,
    known: Array,
    label: str,
    cursors: Sequence[float],
    title: str,
    source: Source,
) -> go.Figure:
    """Draw a spectrum over the highest of a known condition's, which are rows (lesson 10)."""
    ceiling = known.max(axis=0)
    top = 1.1 * max(ceiling.max(), amplitude.max())
    shade = line(orders, ceiling, f"highest of {len(known)}: {label}", colour(label), width=0)
    ticks = {
        "type": "scatter",
        "mode": "lines",
        "name": "cursors",
        "x": [at for cursor in cursors for at in (cursor, cursor, None)],
        "y": [0, top, None] * len(cursors),
        "line": {"color": GREY, "width": 1, "dash": "dot"},
        "hoverinfo": "skip",
    }
    traces = [ticks, shade | {"fill": "tozeroy"}, line(orders, amplitude, "this recording", INK)]
    x = {"title": "Order (cycles per turn of the input shaft)", "range": [orders[0], orders[-1]]}
    y = {"title": "Amplitude (g)", "range": [0, top]}
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
    return figure(traces, title, x, y, source, height=380, legend=legend)


def one_of_each(training: Dataset, channel: str = "vertical") -> go.Figure:
    """Draw the first recording of each condition in time and in frequency (lesson 10)."""
    panels = []
    for label in dict.fromkeys(training.labels.tolist()):
        first = training.subset(training.labels == label).recordings[0].replace(name=label)
        panels.append(waveform(first, channel=channel, seconds=0.25, title=label))
        panels.append(spectrum(first, channel=channel, log=True, title=label))
    reach = 1.05 * max(np.abs(panel.data[0].y).max() for panel in panels[::2])
    for in_time, in_frequency in zip(panels[::2], panels[1::2], strict=True):
        in_time.update_yaxes(range=[-reach, reach], title_text="Acceleration (g)")
        in_frequency.update_yaxes(range=[-3, -0.3], dtick=1)
        in_frequency.update_traces(line_width=1)
    title = f"One recording of each known condition, {channel} sensor"
    return grid(panels, title, columns=2, height=200).update_layout(showlegend=False)
