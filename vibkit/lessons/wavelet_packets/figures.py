"""Figures of where a signal lies in time and frequency, and of what its bands reveal."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
from scipy import signal

from vibkit._internal.validation import Array
from vibkit.dataset import Dataset
from vibkit.features.packet_stats import WaveletPacketStats
from vibkit.figures.base import CONDITION_COLOURS, GREY, Source, colour, figure, grid, line, plain
from vibkit.figures.scores import BLUES
from vibkit.figures.signals import source_of, with_unit
from vibkit.recording import Recording
from vibkit.signals.packets import band_edges, wavelet_packets
from vibkit.signals.statistics import STATISTICS, ratio

WITH_UNITS = ("mean", "std", "rms", "peak")  # the other six statistics are pure numbers
SHADES = [BLUES[0], BLUES[-1]]
PLAIN_GAP = 6  # a gap of this many standard deviations gets the darkest shade


def stacked_waveforms(*recordings: Recording, title: str, seconds: float = 0.25) -> go.Figure:
    """Draw the start of one-channel recordings, one above another on one scale (lesson 03)."""
    starts = [each.signals[0, : round(seconds * each.fs)] for each in recordings]
    reach = 1.05 * max(float(np.abs(start).max()) for start in starts)
    panels = []
    for each, start in zip(recordings, starts, strict=True):
        shade = CONDITION_COLOURS.get(each.name, GREY)
        trace = line(each.time[: len(start)], start, color=shade, width=1)
        y = {"title": with_unit(each.channels[0].capitalize(), each.units[0])}
        y_axis = y | {"range": [-reach, reach]}
        panels.append(figure([trace], each.name, "Time (s)", y_axis, source_of([each])))
    return grid(panels, title, height=190)


def stft_map(recording: Recording, nperseg: int, seconds: float = 0.25) -> go.Figure:
    """Draw the start of a one-channel recording's short-time Fourier transform (lesson 03)."""
    stft = signal.ShortTimeFFT.from_window("hann", recording.fs, nperseg, nperseg * 3 // 4)
    size = np.abs(stft.stft(recording.signals[0]))
    title = f"STFT, {1000 * nperseg / recording.fs:.0f} ms window"
    return _shaded(stft.t(recording.n_samples), stft.f, size, seconds, title, recording)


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
    traces = []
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
                "line": {"color": colour(condition), "width": 1.5},
                "marker": {"size": 5},
            }
        )
    x = {"title": "Centre of the band (Hz)", "range": [0, fs / 2]}
    name = "RMS" if statistic == "rms" else statistic.capitalize()
    y = with_unit(name, unit if statistic in WITH_UNITS else "no unit")
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
    return figure(traces, f"{name} by band", x, y, source, legend=legend)


def gap(faulty: Array, healthy: Array) -> Array:
    """Return how many standard deviations lie between two groups' means, by column (lesson 03)."""
    spread = np.sqrt((faulty.var(axis=0, ddof=1) + healthy.var(axis=0, ddof=1)) / 2)
    return ratio(np.abs(faulty.mean(axis=0) - healthy.mean(axis=0)), spread)


def fault_map(data: Dataset, wavelet: str = "db4", level: int = 4) -> go.Figure:
    """Draw each fault's widest `gap` from normal, by channel and band (lesson 03)."""
    X, y, _ = data.windows()
    channels = data.recordings[0].channels
    features = WaveletPacketStats(wavelet, level).fit_transform(X)
    features = features.reshape(len(X), len(channels), 2**level, len(STATISTICS))
    faults = [label for label in dict.fromkeys(y) if label != "normal"]
    gaps = np.array([gap(features[y == fault], features[y == "normal"]) for fault in faults])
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
