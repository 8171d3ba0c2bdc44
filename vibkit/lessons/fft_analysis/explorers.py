"""Explorers that draw an estimated spectrum over the tones which are known to be there."""

import numpy as np
import plotly.graph_objects as go

from vibkit._internal.validation import Array
from vibkit.explorers.base import Explorer, Part
from vibkit.explorers.controls import choice, steps, switch
from vibkit.figures.audio import listen
from vibkit.figures.base import (
    ACCENT,
    GREY,
    LEGEND_ABOVE,
    PALETTE,
    Trace,
    figure,
    line,
    mark,
    markers,
)
from vibkit.lessons.fft_analysis.figures import DECADES
from vibkit.recording import Recording
from vibkit.signals.spectrum import amplitude_spectrum
from vibkit.signals.tones import Tones, alias_hz, sum_of_tones

RATES = (1000, 1250, 1500, 1750, 2000, 2250, 2500, 3000, 5000, 10_000)  # Hz
LENGTHS = (0.025, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)  # s
NOISES = (0.0, 0.0005, 0.002, 0.005, 0.015, 0.05)  # g RMS
WINDOWS = {"boxcar": "boxcar", "Hann": "hann", "Hamming": "hamming", "flat top": "flattop"}
PADDING = 8


def sampling_explorer(tones: Tones) -> Explorer:
    """Sample some tones at a chosen rate, with or without an anti-alias filter (lesson 01)."""

    def draw(fs: float, filtered: bool) -> list[Part]:
        passed = {hz: size for hz, size in tones.items() if hz < fs / 2 or not filtered}
        second = sum_of_tones(passed, np.arange(fs) / fs)
        hz, amplitude = amplitude_spectrum(second[: round(fs / 10)], fs)
        x = {"title": "Frequency (Hz)", "range": [0, 1.25 * max(tones)]}
        y = {"title": "Amplitude (g)", "range": [0, 1.25 * max(tones.values())]}
        traces = [line(hz, amplitude, "estimate", PALETTE[0]), _truth(tones)]
        spectrum = figure(traces, "Spectrum of the samples", x, y, "computed", legend=LEGEND_ABOVE)
        if fs / 2 <= 1.25 * max(tones):
            mark(spectrum, "Nyquist", x=fs / 2)
        return [
            f"The Nyquist frequency is {fs / 2:g} Hz, so {_fates(tones, fs, filtered)}.",
            _samples(tones, second, fs),
            spectrum,
            listen(Recording(second, fs), seconds=1, full_scale=2 * sum(tones.values())),
        ]

    controls = {
        "fs": steps("Sampling rate", 2500, {f"{rate} Hz": rate for rate in RATES}),
        "filtered": switch("Anti-alias filter", False),
    }
    return Explorer(draw, controls, widths=(0.45, 0.55))


def resolution_explorer(tones: Tones, fs: float = 10_000, seed: int = 0) -> Explorer:
    """Look for close or faint tones with a chosen length, window, noise and padding (lesson 01)."""
    hiss = np.random.default_rng(seed).normal(size=round(max(LENGTHS) * fs))
    band = [min(tones) - 100, max(tones) + 100]

    def draw(seconds: float, window: str, noise: float, padded: bool) -> list[Part]:
        n = round(seconds * fs)
        # The tones are in step at mid-record, so that their phases favour no length over another.
        x = sum_of_tones(tones, (np.arange(n) - n / 2) / fs) + noise * hiss[:n]
        hz, amplitude = amplitude_spectrum(x, fs, window, nfft=n * PADDING if padded else n)
        shown = (hz >= band[0] - hz[1]) & (hz <= band[1] + hz[1])
        estimate = line(hz[shown], amplitude[shown], "estimate", PALETTE[0])
        if shown.sum() <= 300:
            estimate |= {"mode": "lines+markers", "marker": {"size": 4}}
        across = {"title": "Frequency (Hz)", "range": band}
        up = {"title": "Amplitude (g)", "range": [-5.5, -0.7]} | DECADES
        title = "The estimate, over the truth"
        traces = [estimate, _truth(tones)]
        return [
            f"{n:,} samples: 1/T is {1 / seconds:g} Hz, and the points are {hz[1]:.3g} Hz apart. "
            f"The highest reads {amplitude[shown].max():.3f} g; the strongest tone is "
            f"{max(tones.values()):.3f} g.",
            figure(traces, title, across, up, "simulated", legend=LEGEND_ABOVE, height=380),
        ]

    controls = {
        "seconds": steps("Length", 0.1, {f"{length:g} s": length for length in LENGTHS}),
        "window": choice("Window", "boxcar", WINDOWS),
        "noise": steps("Noise (RMS)", 0.0005, {f"{noise:g} g": noise for noise in NOISES}),
        "padded": switch(f"Pad with zeros to {PADDING} times the length", False),
    }
    return Explorer(draw, controls)


def _truth(tones: Tones) -> Trace:
    ring = {"symbol": "circle-open", "size": 11, "color": ACCENT, "line": {"width": 2}}
    return markers(list(tones), list(tones.values()), name="true tones", **ring)


def _fates(tones: Tones, fs: float, filtered: bool) -> str:
    """Say what becomes of each tone that is too high for the rate."""
    fates = [
        f"{hz:g} Hz is filtered out"
        if filtered
        else f"{hz:g} Hz appears at {alias_hz(hz, fs):g} Hz"
        for hz in tones
        if hz >= fs / 2
    ]
    outcome = "the filter has nothing to remove" if filtered else "each appears where it belongs"
    return "; ".join(fates) or f"every tone lies below it and {outcome}"


def _samples(tones: Tones, samples: Array, fs: float) -> go.Figure:
    """Draw the first few milliseconds of the true signal, with the samples on top."""
    time = np.linspace(0, 0.006, 400)
    taken = np.arange(int(time[-1] * fs) + 1)
    traces = [
        line(1000 * time, sum_of_tones(tones, time), "true signal", GREY, width=1),
        line(1000 * taken / fs, samples[taken], "samples", PALETTE[0]) | {"mode": "markers"},
    ]
    limit = 1.1 * sum(tones.values())
    x = {"title": "Time (ms)", "range": [-0.1, 6.1]}
    y = {"title": "Acceleration (g)", "range": [-limit, limit]}
    return figure(traces, "Samples", x, y, "computed", legend=LEGEND_ABOVE)
