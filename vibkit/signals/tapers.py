"""A signal seen through a taper, whole or a short stretch at a time."""

import numpy as np
from scipy import fft, signal

from vibkit._internal.validation import Array
from vibkit.signals.coherence import Segments
from vibkit.signals.spectrum import frequency_grid


def tapered_spectrum(x: Array, fs: float, taper: Array) -> tuple[Array, Array]:
    """Return frequencies in Hz and tones' amplitudes, through a taper of your own (lesson 01)."""
    return frequency_grid(len(x), fs), 2 * np.abs(fft.rfft(taper * x)) / taper.sum()


def segment_tapers(segments: Segments) -> tuple[Array, Array]:
    """Return the sample indices of each Welch segment, a row each, and their taper (lesson 02)."""
    starts = (segments.nperseg - segments.noverlap) * np.arange(segments.count)
    indices = np.add.outer(starts, np.arange(segments.nperseg))
    return indices, signal.get_window(segments.window, segments.nperseg)


def short_time_spectra(x: Array, fs: float, nperseg: int) -> tuple[Array, Array, Array]:
    """Return times, frequencies and the STFT's size, shaped (frequency, time) (lesson 03)."""
    stft = signal.ShortTimeFFT.from_window("hann", fs, nperseg, nperseg * 3 // 4)
    return stft.t(len(x)), stft.f, np.abs(stft.stft(x))


def smooth_cycle(cycle: Array, points: int) -> Array:
    """Return one cycle of a repeating signal at `points` or more samples, exactly (lesson 07)."""
    return signal.resample(cycle, max(points, len(cycle)))
