"""Recordings to look at and listen to: waveforms, spectra and sound."""

import math
from collections.abc import Sequence
from itertools import cycle

import numpy as np
import plotly.graph_objects as go
from IPython.display import Audio

from vibkit._internal.validation import check_positive
from vibkit.figures.base import Source, figure, grid, line
from vibkit.recording import Origin, Recording
from vibkit.signals.spectrum import Window, amplitude_spectrum
from vibkit.signals.statistics import without_offset

DASHES = ("solid", "dot", "dash", "dashdot")  # so that no line is known by its colour alone

SLOWEST_RATE, FASTEST_RATE = 8_000, 48_000  # what every browser can play
FADE_SECONDS = 0.02


def waveform(
    *recordings: Recording,
    channel: int | str = 0,
    seconds: float | None = None,
    title: str = "Waveform",
) -> go.Figure:
    """Draw one channel of each recording against time, or its first `seconds` (lesson 01).

    >>> panel = vk.figures.waveform(vk.datasets.simulate_switchgear(), seconds=0.02)
    """
    chosen = [recording.select(channel) for recording in recordings]
    traces = []
    for recording, dash in zip(chosen, cycle(DASHES)):
        shown = slice(None if seconds is None else round(seconds * recording.fs))
        traces.append(
            line(
                recording.time[shown],
                recording.signals[0, shown],
                recording.name,
                width=1,
                dash=dash,
            )
        )
    y = with_unit(f"Signal, {chosen[0].channels[0]}", chosen[0].units[0])
    return figure(traces, title, "Time (s)", y, source_of(chosen), showlegend=len(chosen) > 1)


def stacked_waveforms(*recordings: Recording, title: str, seconds: float = 0.25) -> go.Figure:
    """Draw the start of one-channel recordings, one above another on one scale (lesson 03).

    >>> pair = map(vk.datasets.simulate_switchgear, ["normal", "loose bolt"])
    >>> panels = vk.figures.stacked_waveforms(*pair, title="Before and after")
    """
    starts = [each.signals[0, : round(seconds * each.fs)] for each in recordings]
    reach = 1.05 * max(float(np.abs(start).max()) for start in starts)
    panels = []
    for each, start in zip(recordings, starts, strict=True):
        trace = line(each.time[: len(start)], start, each.name, width=1) | {"showlegend": False}
        y = {"title": with_unit(each.channels[0].capitalize(), each.units[0])}
        y_axis = y | {"range": [-reach, reach]}
        panels.append(figure([trace], each.name, "Time (s)", y_axis, source_of([each])))
    return grid(panels, title, height=190)


def spectrum(
    *recordings: Recording,
    channel: int | str = 0,
    max_hz: float | None = None,
    window: Window = "hann",
    log: bool = False,
    title: str = "Amplitude spectrum",
) -> go.Figure:
    """Draw the amplitude spectrum of one channel of each recording, without 0 Hz (lesson 01).

    Of a recording with gaps, the longest unbroken stretch is used.

    >>> panel = vk.figures.spectrum(vk.datasets.simulate_switchgear(), max_hz=2500, log=True)
    """
    chosen = [recording.select(channel).longest_stretch() for recording in recordings]
    traces = []
    for recording, dash in zip(chosen, cycle(DASHES)):
        hz, amplitude = amplitude_spectrum(recording.signals[0], recording.fs, window)
        shown = (hz > 0) & (hz <= (max_hz or recording.fs))
        traces.append(line(hz[shown], amplitude[shown], recording.name, dash=dash))
    x = {"title": "Frequency (Hz)", "rangemode": "tozero"}
    y = {"title": with_unit("Amplitude", chosen[0].units[0]), "rangemode": "tozero"}
    if log:
        y |= {"type": "log", "exponentformat": "power"}
    return figure(traces, title, x, y, source_of(chosen), showlegend=len(chosen) > 1)


def source_of(recordings: Sequence[Recording]) -> Source:
    """Return "simulated" if any recording is, "measured" if all are, and else "supplied".

    >>> vk.figures.source_of([vk.datasets.simulate_gearbox()])
    'simulated'
    """
    return common_source({recording.origin for recording in recordings})


def common_source(origins: set[Origin]) -> Source:
    """Return `source_of` for recordings of which only the origins are at hand."""
    if "simulated" in origins:
        return "simulated"
    return "supplied" if "supplied" in origins else "measured"


def with_unit(quantity: str, unit: str) -> str:
    """Return an axis title such as "Amplitude (g)".

    >>> vk.figures.with_unit("Amplitude", "")
    'Amplitude (unit not stated)'
    """
    return f"{quantity.removesuffix(f' ({unit})')} ({unit or 'unit not stated'})"


def listen(
    recording: Recording,
    channel: int | str = 0,
    seconds: float = 2.0,
    full_scale: float | None = None,
) -> Audio:
    """Return a player for one channel of a recording (lesson 00).

    Args:
        recording: What to play, at its true pitch.
        channel: Its name or position.
        seconds: How long to play. A shorter recording is repeated.
        full_scale: The value that plays loudest; by default the recording's own peak.
            Give several players the same one to compare their loudness.

    >>> player = vk.listen(vk.datasets.simulate_gearbox("outer race"), channel="vertical")
    """
    check_positive(seconds, "seconds")
    one = recording.select(channel)
    start = one.signals[:, : max(2, math.ceil(seconds * one.fs))]
    rate = round(np.clip(one.fs, SLOWEST_RATE, FASTEST_RATE))
    sound = Recording(without_offset(start), one.fs).resampled(rate).signals[0]
    sound = np.resize(sound, round(seconds * rate))
    from_nearest_end = np.minimum(np.arange(len(sound)), np.arange(len(sound))[::-1]) / rate
    fade = np.minimum(1, from_nearest_end / FADE_SECONDS)  # so that it does not click
    loudest = full_scale or np.abs(sound).max() or 1
    return Audio(0.7 * np.clip(fade * sound / loudest, -1, 1), rate=rate, normalize=False)
