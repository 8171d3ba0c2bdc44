"""The few levels by which a machine is followed over months."""

from functools import lru_cache

import numpy as np
from scipy import fft

from vibkit._internal.validation import Array

OCTAVES = 3  # a bearing's first impacts ring in the highest ones
LOWEST_HZ = 10  # where standards start to measure velocity


def level_names(fs: float) -> list[str]:
    """Return what each of `band_levels` is, at this sampling rate."""
    edges = fs / 2 ** np.arange(OCTAVES + 1, 0, -1)
    octaves = [f"{low:.0f}-{2 * low:.0f} Hz" for low in edges[:-1]]
    return ["overall RMS", f"velocity below {edges[0]:.0f} Hz", *octaves]


def band_levels(x: Array, fs: float) -> Array:
    """Replace the last axis of x with the RMS of the whole, the low band and the top octaves.

    The low band is integrated, so that in an acceleration the shaft's own lines lead (lesson 12).
    """
    x = np.subtract(x, x.mean(axis=-1, keepdims=True), out=np.empty(x.shape, np.float32))
    taper, starts, low, weights = _bands(x.shape[-1], fs)
    power = np.square(np.abs(fft.rfft(x * taper, norm="forward")), dtype=float)
    whole = np.mean(x**2, axis=-1, dtype=float)
    velocity, octaves = power[..., low] @ weights, np.add.reduceat(power, starts, axis=-1)
    return np.sqrt(np.concatenate([whole[..., None], velocity[..., None], octaves], axis=-1))


@lru_cache(maxsize=4)  # a machine's recordings are mostly of one length
def _bands(length: int, fs: float) -> tuple[Array, Array, slice, Array]:
    """Return the taper, each octave's first bin, the low band's bins and their weights."""
    # Only the ends are tapered, so that an impact counts the same almost anywhere.
    taper = np.sin(np.pi / 2 * np.minimum(1, 10 * (1 - np.abs(np.linspace(-1, 1, length))))) ** 2
    taper *= np.sqrt(2 / np.mean(taper**2))  # so that the bins' powers add up to the mean square
    hz = fft.rfftfreq(length, 1 / fs)
    starts = np.searchsorted(hz, fs / 2 ** np.arange(OCTAVES + 1, 1, -1))
    low = slice(max(2, int(np.searchsorted(hz, min(LOWEST_HZ, hz[starts[0]] / 4)))), starts[0])
    return taper.astype(np.float32), starts, low, (2 * np.pi * hz[low]) ** -2.0
