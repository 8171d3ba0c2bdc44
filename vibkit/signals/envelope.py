"""Envelope analysis by the Hilbert transform: of one band, or of many to search them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from vibkit._internal.validation import Array, as_samples, check_positive
from vibkit.signals.spectrum import amplitude_spectrum
from vibkit.signals.statistics import ratio, running_median, without_offset

Band = tuple[float, float]

LEVELS = 5  # the whole range, its halves, and so on down to sixteenths
LONGEST = 400  # turns in one transform: slip blurs a line, so longer ones would only lower it
PADDING = 2  # points per bin
STRETCHES = 8  # of time, so that one accidental impact spoils only one
OUTLIER = 3  # the envelope is cut off at this many times the peak of a typical stretch


def envelope(x: ArrayLike, fs: float, band: Band) -> Array:
    """Return the envelope of what x holds between two frequencies in Hz (lesson 07).

    >>> x = 3 * np.sin(2 * np.pi * 200 * np.arange(1000) / 1000)
    >>> print(vk.envelope(x, fs=1000, band=(150, 250)).mean().round(3))
    3.0
    """
    x = as_samples(x)
    check_band(band, fs, x.shape[-1])
    return band_envelope(one_sided(x), fs / x.shape[-1], band, x.shape[-1])


def envelope_spectrum(x: ArrayLike, fs: float, band: Band | None = None) -> tuple[Array, Array]:
    """Return frequencies in Hz and the envelope's amplitude at each (lesson 07).

    Impacts show as a line at the rate at which they repeat, and the envelope's mean at 0 Hz.
    The frequencies run up to the band's width. With no band, `impulsive_band` chooses it.
    For the method, see Randall and Antoni (2011).

    >>> x = vk.datasets.simulate_gearbox("outer race", noise=0.02).signals[1]
    >>> hz, amplitude = vk.envelope_spectrum(x, fs=4096, band=(1200, 1800))
    >>> print(hz[1:][amplitude[1:].argmax()].round())  # BPFO
    86.0
    """
    low, high = impulsive_band(x, fs) if band is None else band
    hz, amplitude = amplitude_spectrum(envelope(x, fs, (low, high)), fs)
    return hz[hz <= high - low], amplitude[..., hz <= high - low]


def impulsive_band(x: ArrayLike, fs: float, min_width: float | None = None) -> Band:
    """Return the band, in Hz, whose envelope has the highest kurtosis (lesson 07).

    This is a simple kurtogram (Antoni, 2007). Candidates are halves, quarters and so on of the
    whole range, half overlapping, down to `min_width` (fs / 16 by default). Kurtosis is the median
    over eight time blocks, so that a single impact does not decide. The band must be wider than
    the impacts' rate.

    >>> x = vk.datasets.simulate_gearbox("outer race", noise=0.02).signals[1]
    >>> vk.impulsive_band(x, fs=4096)  # the bearing excites 1480 Hz
    (1280.0, 1792.0)
    """
    x = as_samples(x, at_least=256)
    check_positive(fs, "fs")
    if x.ndim != 1:
        raise ValueError(f"A band is chosen for one channel, shaped (sample,), not {x.shape}.")
    min_width = fs / 16 if min_width is None else min_width
    check_positive(min_width, "min_width")
    spectrum, spacing = one_sided(x), fs / len(x)
    kurtosis = {}
    for level in range(1, max(1, int(math.log2(fs / 2 / max(min_width, 16 * spacing)))) + 1):
        width = fs / 2 ** (level + 1)
        length = 8 * fft.next_fast_len(math.ceil(width / spacing / 8) + 1)
        for step in range(2 ** (level + 1) - 1):
            band = (step * width / 2, step * width / 2 + width)
            power = band_envelope(spectrum, spacing, band, length).reshape(8, -1) ** 2
            kurtosis[band] = np.median(ratio(np.mean(power**2, axis=1), power.mean(axis=1) ** 2))
    return max(kurtosis, key=lambda band: kurtosis[band])


def one_sided(x: Array) -> Array:
    """Return the complex amplitude at each positive frequency."""
    return 2 * fft.rfft(without_offset(x), norm="forward")


def band_envelope(spectrum: Array, spacing: float, band: Band, length: int) -> Array:
    """Return a band's envelope at `length` equal steps, from `one_sided` bins `spacing` Hz apart.

    The positive frequencies alone give the analytic signal, whose magnitude is the envelope.
    """
    bins = slice(math.ceil(band[0] / spacing - 1e-9), math.floor(band[1] / spacing + 1e-9) + 1)
    return np.abs(fft.ifft(spectrum[..., bins], length, norm="forward"))


def check_band(band: Band, fs: float, n_samples: int) -> None:
    """Refuse a band that lies outside the range, or is narrower than two bins."""
    check_positive(fs, "fs")
    if (
        np.shape(band) != (2,)
        or not 0 <= band[0] <= band[1] - 2 * fs / n_samples <= band[1] <= fs / 2
    ):
        raise ValueError(
            f"band must be (low, high) in Hz, from 0 to {fs / 2:g} and at least "
            f"{2 * fs / n_samples:.3g} Hz wide, not {band!r}."
        )


@dataclass(frozen=True)
class Envelopes:
    """Envelope order spectra, one row for each view: a band, with its tones or without."""

    bands: list[Band]  #: In orders.
    orders: Array
    resolution: float  #: Orders between two lines that can just be told apart.
    depth: Array  #: Each line's amplitude, as a share of the envelope's mean.
    floor: Array  #: The depth between the lines.
    has_tones: Array  #: Of each view.
    locked: Array  #: Each view's deepest line at a whole order. Those are left out of `depth`.
    kurtosis: Array  #: Shaped (view, stretch of time): 2 for noise, and more for impacts.

    def bins(self, orders: Array) -> Array:
        """Return the column nearest to each order."""
        return np.clip(np.round(orders / self.orders[1]).astype(int), 0, len(self.orders) - 1)


def overlapping_bands(top: float, min_width: float) -> list[Band]:
    """Return the range up to `top`, then its half-overlapping halves, quarters and so on."""
    widths = [top / 2**level for level in range(LEVELS)]
    return [
        (step * width / 2, (step + 2) * width / 2)
        for level, width in enumerate(widths)
        for step in range(2 ** (level + 1) - 1)
        if level == 0 or width >= min_width
    ]


def whitened(spectrum: Array, width: int) -> tuple[Array, Array]:
    """Return a spectrum levelled by its floor over `width` bins, and that with its tones cut down.

    Levelling lets a quiet resonance count as much as a loud one. Cutting tones removes gears, which
    repeat exactly, and keeps a bearing, whose slip spreads it over many bins.
    """
    size = np.abs(spectrum)
    floor = np.maximum(running_median(size, width), 1e-6 * size.max())  # not rounding errors
    return ratio(spectrum, floor), ratio(spectrum, np.maximum(floor, size / 2))


def envelopes_by_order(angular: Array, bands: Sequence[Band], max_order: float) -> Envelopes:
    """Return each band's envelope spectrum, less whatever repeats in every turn (lesson 07).

    `angular` is shaped (turn, angle), as `by_angle` returns it.
    """
    n_parts = math.ceil(len(angular) / LONGEST)
    n_turns = len(angular) // n_parts
    orders = np.arange(int(max_order * n_turns * PADDING) + 1) / (n_turns * PADDING)
    views = [*bands, *bands]
    power, locked = np.zeros((len(views), len(orders))), np.zeros(len(views))
    kurtosis = np.zeros((len(views), n_parts, STRETCHES))
    for number, part in enumerate(angular[: n_parts * n_turns].reshape(n_parts, -1)):
        for view, magnitude in enumerate(_envelopes(part, n_turns, bands, max_order)):
            # The transform joins the two ends with a click, so they are left out here.
            length = int(0.98 * len(magnitude) / STRETCHES)
            squared = (
                magnitude[len(magnitude) // 100 :][: STRETCHES * length].reshape(-1, length) ** 2
            )
            kurtosis[view, number] = ratio(np.mean(squared**2, axis=1), squared.mean(axis=1) ** 2)

            by_turn = np.minimum(magnitude, OUTLIER * np.sqrt(np.median(squared.max(axis=1))))
            by_turn = ratio(by_turn, by_turn.mean()).reshape(n_turns, -1)
            average = by_turn.mean(axis=0)
            locked[view] += np.abs(one_sided(average)).max() / n_parts
            unlocked = (by_turn - average).ravel()
            amplitude = amplitude_spectrum(unlocked, 1.0, nfft=PADDING * len(unlocked))[1]
            power[view] += amplitude[: len(orders)] ** 2 / n_parts
    depth = np.sqrt(power)
    return Envelopes(
        bands=views,
        orders=orders,
        resolution=1 / n_turns,
        depth=depth,
        floor=running_median(depth, 2 * n_turns * PADDING),
        has_tones=np.repeat([True, False], len(bands)),
        locked=locked,
        kurtosis=kurtosis.reshape(len(views), -1),
    )


def _envelopes(x: Array, n_turns: int, bands: Sequence[Band], max_order: float) -> Iterator[Array]:
    for spectrum in whitened(one_sided(x), 4 * n_turns):
        for low, high in bands:
            per_turn = fft.next_fast_len(math.ceil(max(high - low, 2 * max_order)) + 1, real=True)
            yield band_envelope(spectrum, 1 / n_turns, (low, high), n_turns * per_turn)
