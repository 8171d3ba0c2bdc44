"""One-sided spectra, scaled to be read in the signal's own units, and the lines in them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import fft, signal, special

from vibkit._internal.validation import (
    Array,
    as_samples,
    check_count,
    check_positive,
    one_per_record,
)
from vibkit.signals.statistics import running_median, without_offset

Window = str | tuple[str, float]

BATCH = 8  # segments transformed at once: SciPy then works on several with each instruction
HANN_ENBW = 1.5  # bins
LOBE = 2  # bins: half the width of Hann's main lobe
FLOOR_BINS = 101
BY_CHANCE = 1e-8  # the share of bins in which noise passes for a line
DYNAMIC_RANGE = 1e-5  # of the tallest line: what is lower is rounding


def amplitude_spectrum(
    x: ArrayLike, fs: float, window: Window = "hann", nfft: int | None = None
) -> tuple[Array, Array]:
    """Return frequencies in Hz and the peak amplitude at each (lesson 01).

    A sine of amplitude A that falls on a bin reads A, whatever the window. An offset reads its
    own value at 0 Hz and leaks into no other bin. The scaling follows Heinzel et al. (2002).

    Args:
        x: Samples, with time on the last axis.
        fs: Sampling rate in Hz.
        window: Any window that `scipy.signal.get_window` knows; "boxcar" for none.
        nfft: Pad with zeros to this length, for a finer grid (not a finer resolution).

    >>> hz, amplitude = vk.amplitude_spectrum(2 * np.sin(np.pi * np.arange(1000) / 10), fs=1000)
    >>> print(hz[amplitude.argmax()], amplitude.max().round(3))
    50.0 2.0
    """
    x = as_samples(x)
    check_positive(fs, "fs")
    nfft = x.shape[-1] if nfft is None else nfft
    check_count(nfft, "nfft", at_least=x.shape[-1])
    vibration = without_offset(x)
    weights = signal.get_window(window, x.shape[-1])
    vibration *= 2 * weights / weights.sum()  # one-sided: add the negative frequencies' half
    amplitude = np.abs(fft.rfft(vibration, nfft))
    amplitude[..., 0] = np.abs(x.mean(axis=-1, dtype=float))
    if nfft % 2 == 0:
        amplitude[..., -1] /= 2  # the Nyquist bin has no negative frequency
    return frequency_grid(nfft, fs), amplitude


def power_density(
    x: ArrayLike, fs: float, window: Window = "hann", nperseg: int | None = None
) -> tuple[Array, Array]:
    """Return frequencies in Hz and the power spectral density (PSD) in units²/Hz (lesson 01).

    Its area is the signal's variance, so it suits noise as `amplitude_spectrum` suits lines.
    Given `nperseg`, it is averaged over half-overlapping segments of that length (Welch, 1967).

    >>> hz, psd = vk.power_density(2 * np.sin(np.arange(1000)), fs=1000)
    >>> print(round(psd.sum() * hz[1], 3))  # the variance
    2.0
    """
    check_positive(fs, "fs")
    if nperseg is not None:
        check_count(nperseg, "nperseg", at_least=2)
    x = as_samples(x, at_least=nperseg or 2)
    length = nperseg or x.shape[-1]
    density = signal.welch(without_offset(x), fs, window, length)[1]
    return frequency_grid(length, fs), density


def frequency_grid(nfft: int, fs: float) -> Array:
    """Return the frequencies of a one-sided FFT. Round ones, such as 900 Hz, come out exact."""
    return np.arange(nfft // 2 + 1) * fs / nfft


def mean_spectra(X: ArrayLike, y: ArrayLike, fs: float) -> pd.DataFrame:
    """Return each class's mean amplitude spectrum as a column, indexed by Hz (lesson 01).

    >>> X, y, _ = vk.datasets.make_switchgear(5).windows()
    >>> print(vk.mean_spectra(X, y, fs=10_000)["normal"].idxmax())
    900.0
    """
    hz, amplitude = amplitude_spectrum(X, fs)
    if amplitude.ndim != 2:
        raise ValueError("X must have the shape (record, sample). Pick one channel.")
    y = one_per_record(y, len(amplitude), "y")
    means = {label: amplitude[y == label].mean(axis=0) for label in dict.fromkeys(y.tolist())}
    return pd.DataFrame(means, pd.Index(hz, name="Hz"))


class Spectrum(NamedTuple):
    """The RMS amplitude at each frequency, and the number of segments averaged."""

    hz: Array
    rms: Array
    averages: int


def averaged_spectrum(
    x: Array, fs: float, length: int, window: str = "hann", averages: int | None = None
) -> Spectrum:
    """Average the power of segments of `length` samples, spread evenly over x (Welch, 1967).

    They overlap by about half, unless fewer `averages` are asked for. The length is rounded up to
    one that transforms quickly.
    """
    length = min(fft.next_fast_len(length, real=True), len(x))
    count = min(round(2 * len(x) / length) - 1, averages or len(x))
    starts = np.linspace(0, len(x) - length, count).round().astype(int)
    weights = signal.get_window(window, length)
    weights = (weights * np.sqrt(2) / weights.sum()).astype(np.float32)
    power = np.zeros(length // 2 + 1)
    for batch in np.split(starts, range(BATCH, count, BATCH)):
        segments = np.empty((len(batch), length), np.float32)
        for segment, start in zip(segments, batch, strict=True):
            np.subtract(x[start : start + length], x[start], out=segment)
        # The offset as the window weighs it: any other would leak into the lowest bins.
        segments -= (segments @ weights / weights.sum())[:, None]
        segments *= weights
        power += np.square(np.abs(fft.rfft(segments))).sum(axis=0)
    return Spectrum(frequency_grid(length, fs), np.sqrt(power / count), count)


def find_lines(spectrum: Spectrum, wander: float = 0.0) -> tuple[Array, Array]:
    """Return the frequency and RMS of each line that stands out of a Hann spectrum's noise floor.

    A line's power is the sum over its bins, and its frequency is their centroid, so both are true
    between bins. Peaks closer than the share `wander` of their frequency are one smeared line.
    """
    hz, rms, averages = spectrum
    floor = _noise_floor(rms, wander)
    # Averaged noise power has a gamma distribution, whose median is the floor.
    rare, median = special.gammainccinv(averages, [BY_CHANCE, 0.5])
    least = np.maximum(max(2, np.sqrt(rare / median)) * floor, DYNAMIC_RANGE * rms.max())
    tops, shape = signal.find_peaks(rms, height=least, prominence=0)
    tops = tops[(shape["prominences"] > 0.3 * rms[tops]) & (tops > LOBE)]  # a dip of 3 dB
    if not len(tops):
        return np.zeros(0), np.zeros(0)
    is_apart = np.diff(tops) > wander * tops[1:]
    firsts, lasts = tops[np.r_[True, is_apart]], tops[np.r_[is_apart, True]]

    # A line reaches down to the noise floor, or to the valley between it and the next.
    valleys = [a + rms[a:b].argmin() for a, b in zip(lasts[:-1], firsts[1:], strict=True)]
    quiet = np.r_[-LOBE, np.flatnonzero(rms <= 2 * floor), len(rms) + LOBE]
    starts = np.maximum(quiet[np.searchsorted(quiet, firsts - LOBE, "right") - 1], [1, *valleys])
    stops = np.minimum(quiet[np.searchsorted(quiet, lasts + LOBE)] + 1, [*valleys, len(rms)])
    excess = np.maximum(rms**2 - floor**2, 0)
    sums = np.cumsum(np.pad([excess, excess * hz], [(0, 0), (1, 0)]), axis=1)
    power, moment = sums[:, stops] - sums[:, starts]
    return moment / power, np.sqrt(power / HANN_ENBW)


def _noise_floor(rms: Array, wander: float) -> Array:
    """Return a running median which, in each octave, is far wider than a smeared line."""
    floor, width = running_median(rms, FLOOR_BINS), 2 * FLOOR_BINS
    while wander and (start := round(width / (10 * wander))) < len(rms):
        floor[start : 2 * start] = running_median(rms[: 3 * start], width)[start : 2 * start]
        width *= 2
    return floor
