"""Figures of where a signal lies in time and frequency, and of what its bands reveal."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from vibkit._internal.validation import Array
from vibkit.dataset import Dataset
from vibkit.features.packet_stats import WaveletPacketStats
from vibkit.figures.base import (
    LEGEND_ABOVE,
    Source,
    colours,
    figure,
    grid,
    plain,
)
from vibkit.figures.scores import BLUES
from vibkit.figures.signals import source_of, with_unit
from vibkit.recording import Recording
from vibkit.signals.classes import class_gap
from vibkit.signals.packets import band_edges, wavelet_packets
from vibkit.signals.statistics import STATISTICS, ratio
from vibkit.signals.tapers import short_time_spectra

WITH_UNITS = ("mean", "std", "rms", "peak")  # the other six statistics are pure numbers
SHADES = [BLUES[0], BLUES[-1]]
PLAIN_GAP = 6  # a gap of this many standard deviations gets the darkest shade


def stft_map(recording: Recording, nperseg: int, seconds: float = 0.25) -> go.Figure:
    """Draw the start of a one-channel recording's short-time Fourier transform (lesson 03)."""
    time, hz, size = short_time_spectra(recording.signals[0], recording.fs, nperseg)
    title = f"STFT, {1000 * nperseg / recording.fs:.0f} ms window"
    return _shaded(time, hz, size, seconds, title, recording)


def packet_map(
    recording: Recording, wavelet: str = "db4", level: int = 4, seconds: float = 0.25
) -> go.Figure:
    """Draw the size of a one-channel recording's first packet coefficients (lesson 03)."""
    size = np.abs(wavelet_packets(recording.signals[0], wavelet, level))
    time = (np.arange(size.shape[1]) + 0.5) * 2**level / recording.fs
    title = f"Packets, {wavelet}, level {level}"
    return _shaded(time, _band_centres(recording.fs, level), size, seconds, title, recording)


def band_profile(
    by_condition: Mapping[str, Array], statistic: str, fs: float, unit: str, source: Source
) -> go.Figure:
    """Draw one statistic by band, from each condition's (record, band) array (lesson 03).

    A dot is the median over the records, and its whiskers span the middle 80% of them.
    """
    traces, shades = [], colours(by_condition)
    for condition, values in by_condition.items():
        low, median, high = np.percentile(values, [10, 50, 90], axis=0)
        whiskers = {"array": high - median, "arrayminus": median - low, "width": 0, "thickness": 1}
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": plain(condition),
                "x": _band_centres(fs, int(np.log2(len(median)))),
                "y": median,
                "error_y": whiskers,
                "line": {"color": shades[condition], "width": 1.5},
                "marker": {"size": 5},
            }
        )
    x = {"title": "Centre of the band (Hz)", "range": [0, fs / 2]}
    name = "RMS" if statistic == "rms" else statistic.capitalize()
    y = with_unit(name, unit if statistic in WITH_UNITS else "no unit")
    return figure(traces, f"{name} by band", x, y, source, legend=LEGEND_ABOVE)


def fault_map(data: Dataset, wavelet: str = "db4", level: int = 4) -> go.Figure:
    """Draw each fault's widest `class_gap` from normal, by channel and band (lesson 03)."""
    X, y, _ = data.windows()
    channels = data.recordings[0].channels
    features = WaveletPacketStats(wavelet, level).fit_transform(X)
    features = features.reshape(len(X), len(channels), 2**level, len(STATISTICS))
    faults = [label for label in dict.fromkeys(y) if label != "normal"]
    gaps = np.array([class_gap(features[y == fault], features[y == "normal"]) for fault in faults])
    panels = []
    for number, channel in enumerate(channels):
        cells = {
            "type": "heatmap",
            "x": _band_centres(data.fs, level),
            "y": [plain(fault) for fault in faults],
            "z": gaps[:, number].max(axis=-1),
            "text": np.array(STATISTICS)[gaps[:, number].argmax(axis=-1)],
            "hovertemplate": "%{y}, %{x} Hz: %{z:.1f} in %{text}<extra></extra>",
            "colorscale": SHADES,
            "zmin": 0,
            "zmax": PLAIN_GAP,
            "showscale": number == 0,
            "colorbar": {"title": {"text": "Gap (standard deviations)", "side": "right"}},
        }
        rows = {"title": "", "autorange": "reversed", "showgrid": False, "dtick": 1}
        x = {"title": "Frequency (Hz)", "dtick": data.fs / 16, "showgrid": False}
        panels.append(figure([cells], f"{channel} sensor", x, rows, source_of(data.recordings)))
    return grid(panels, "Where each fault differs from normal", height=260)


def _band_centres(fs: float, level: int) -> Array:
    edges = band_edges(fs, level)
    return (edges[:-1] + edges[1:]) / 2


def _shaded(
    time: Array, hz: Array, size: Array, seconds: float, title: str, recording: Recording
) -> go.Figure:
    """Shade `size`, shaped (frequency, time), as a share of the largest value shown."""
    shown = (time >= 0) & (time <= seconds)
    cells = {
        "type": "heatmap",
        "x": time[shown],
        "y": hz,
        "z": ratio(size[:, shown], size[:, shown].max()).astype(np.float32),
        "colorscale": SHADES,
        "showscale": False,
        "hovertemplate": "%{x:.3f} s, %{y:.0f} Hz: %{z:.0%} of the largest<extra></extra>",
    }
    x = {"title": "Time (s)", "range": [0, seconds], "showgrid": False}
    y = {"title": "Frequency (Hz)", "range": [0, recording.fs / 2], "showgrid": False}
    return figure([cells], title, x, y | {"dtick": recording.fs / 8}, source_of([recording]))
