"""Figures about reading a spectrum: aliases, windows, scalings and mean spectra."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from vibkit._internal.validation import Array
from vibkit.figures.base import GREY, INK, Source, figure, grid, line, markers
from vibkit.figures.signals import source_of, with_unit
from vibkit.recording import Recording
from vibkit.signals.spectrum import amplitude_spectrum, power_density
from vibkit.signals.tapers import tapered_spectrum
from vibkit.signals.tones import sum_of_tones

DECADES = {"type": "log", "exponentformat": "power", "dtick": 1}


def aliasing(tones_hz: Sequence[float], ticks: Array) -> go.Figure:
    """Draw cosines of 1 g, and the first one's samples at the times `ticks` (lesson 01)."""
    time = np.linspace(ticks[0], ticks[-1], 1000)
    traces = [line(time, sum_of_tones({hz: 1}, time), f"{hz:g} Hz") for hz in tones_hz]
    traces.append(markers(ticks, sum_of_tones({tones_hz[0]: 1}, ticks), name="samples", color=INK))
    return figure(traces, "Tones and their samples", "Time (s)", "Acceleration (g)", "computed")


def leakage(x: Array, fs: float, tapers: Mapping[str, Array], around_hz: float) -> go.Figure:
    """Draw named windows beside the spectrum that each gives of a tone x, in g (lesson 01)."""
    shapes, spectra = [], []
    for name, taper in tapers.items():
        hz, amplitude = tapered_spectrum(x, fs, taper)
        shown = np.abs(hz - around_hz) <= 20 * hz[1]
        shapes.append(line(np.arange(len(x)) / fs, taper, name))
        spectra.append(line(hz[shown], amplitude[shown], name) | {"mode": "lines+markers"})
    y = {"title": "Amplitude (g)"} | DECADES
    panels = [
        figure(shapes, "The windows", "Time (s)", "Weight", "computed"),
        figure(spectra, "The spectra that they give", "Frequency (Hz)", y, "computed"),
    ]
    title = f"One tone at {around_hz:g} Hz, through {len(tapers)} windows"
    return grid(panels, title, columns=2, height=320)


def two_scalings(*recordings: Recording, band: tuple[float, float]) -> go.Figure:
    """Draw recordings' amplitude spectra beside their power densities, in a band (lesson 01)."""
    unit = recordings[0].units[0]
    scalings = [
        (amplitude_spectrum, "Amplitude spectrum", with_unit("Amplitude", unit)),
        (power_density, "Power density", with_unit("Density", unit and f"{unit}²/Hz")),
    ]
    panels = []
    for transform, title, quantity in scalings:
        traces = []
        for recording in recordings:
            hz, values = transform(recording.signals[0], recording.fs)
            shown = (hz >= band[0]) & (hz <= band[1])
            traces.append(line(hz[shown], values[shown], f"{recording.seconds:g} s"))
        y = {"title": quantity} | DECADES
        panels.append(figure(traces, title, "Frequency (Hz)", y, source_of(recordings)))
    return grid(panels, "One signal, scaled in two ways", columns=2, height=320)


def over_normal(means: pd.DataFrame, source: Source, max_hz: float = 3000) -> go.Figure:
    """Draw each state's spectrum in g, one column of `means`, over that of "normal" (lesson 01).

    `means` is a table like that of `vibkit.mean_spectra`.
    """
    shown = means[(means.index > 0) & (means.index <= max_hz)]
    y = {"title": "Amplitude (g)", "range": [0, 1.1 * shown.max(axis=None)]}
    healthy = line(shown.index, shown["normal"], color=GREY, width=1)
    healthy |= {"fill": "tozeroy", "fillcolor": "#dddddd", "hoverinfo": "skip"}
    panels = []
    for state in shown:
        own = line(shown.index, shown[state], state) | {"showlegend": False}
        panels.append(figure([healthy, own], state, "Frequency (Hz)", y, source))
    return grid(panels, "Mean spectrum of each state, with normal in grey", columns=2, height=270)
