"""One-sided spectra, scaled so that they can be read in the signal's own units."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from scipy import fft, signal

from vibkit._internal.validation import Array, as_samples, check_count, check_positive
from vibkit.signals.statistics import without_offset

Window = str | tuple[str, float]


def amplitude_spectrum(
    x: ArrayLike, fs: float, window: Window = "hann", nfft: int | None = None
) -> tuple[Array, Array]:
    """Return frequencies in Hz and the peak amplitude at each (lesson 01).

    A sine of amplitude A that falls on a bin reads A, whatever the window. An offset reads its
    own size at 0 Hz and leaks into no other bin.

    Args:
        x: Samples, with time on the last axis.
        fs: Sampling rate in Hz.
        window: Any window that `scipy.signal.get_window` knows; "boxcar" for none.
        nfft: Pad with zeros to this length, for a finer grid (not a finer resolution).
    """
    x = as_samples(x)
    check_positive(fs, "fs")
    nfft = x.shape[-1] if nfft is None else nfft
    check_count(nfft, "nfft", at_least=x.shape[-1])
    vibration = without_offset(x)
    vibration *= _scaled_taper(window, x.shape[-1])
    amplitude = np.abs(fft.rfft(vibration, nfft))
    amplitude[..., 0] = np.abs(x.mean(axis=-1, dtype=float))
    if nfft % 2 == 0:
        amplitude[..., -1] /= 2  # the bin at fs / 2 has no twin
    return frequency_grid(nfft, fs), amplitude


@lru_cache(maxsize=8)
def _scaled_taper(window: Window, length: int) -> Array:
    taper = signal.get_window(window, length)
    return 2 * taper / taper.sum()  # twice: each bin has a twin at a negative frequency


def power_density(
    x: ArrayLike, fs: float, window: Window = "hann", nperseg: int | None = None
) -> tuple[Array, Array]:
    """Return frequencies in Hz and the power per Hz, in units squared (lesson 01).

    Its area is the signal's variance, so it suits noise as `amplitude_spectrum` suits lines.
    Given `nperseg`, it is averaged over half-overlapping segments of that many samples.
    """
    check_positive(fs, "fs")
    if nperseg is not None:
        check_count(nperseg, "nperseg", at_least=2)
    x = as_samples(x, at_least=nperseg or 2)
    length = nperseg or x.shape[-1]
    # Welch's method, as in scipy.signal.welch, which is slow to set up for long segments.
    step = length - length // 2
    segments = without_offset(sliding_window_view(x, length, axis=-1)[..., ::step, :])
    taper = _scaled_taper(window, length)
    segments *= taper
    density = np.mean(np.abs(fft.rfft(segments)) ** 2, axis=-2) / (fs * (taper @ taper))
    density[..., 1 : (length + 1) // 2] *= 2  # each of these has a twin at a negative frequency
    return frequency_grid(length, fs), density


def frequency_grid(nfft: int, fs: float) -> Array:
    """Return the frequencies of a one-sided FFT. Round ones, such as 900 Hz, come out exact."""
    return np.arange(nfft // 2 + 1) * fs / nfft
