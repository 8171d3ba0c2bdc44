"""Vibration velocity, the quantity in which machine standards set their limits."""

import numpy as np
from numpy.typing import ArrayLike

from vibkit._internal.validation import Array, as_samples, check_positive
from vibkit.signals.spectrum import power_density
from vibkit.units import conversion


def velocity_rms(
    x: ArrayLike, fs: float, unit: str = "g", band: tuple[float, float] = (10, 1000)
) -> Array:
    """Return the RMS velocity in mm/s, within a band in Hz, of an acceleration (lesson 07).

    Integration divides each frequency's amplitude by 2 pi f. `unit` is g, mg, m/s^2 or the like.
    """
    x = as_samples(x)
    check_positive(fs, "fs")
    scale = conversion(str(unit), "mm/s2")
    if scale is None:
        raise ValueError(f"unit must be g, mg, m/s^2 or mm/s^2, not {unit!r}. Convert volts first.")
    low, high = band
    if not 0 < low < high <= fs / 2:
        raise ValueError(f"band must lie above 0 and up to {fs / 2:g} Hz at this rate, not {band}.")
    if x.shape[-1] / fs < 1 / low:
        raise ValueError(f"Reaching down to {low:g} Hz needs {1 / low:g} s. Record for longer.")
    # Segments of up to 20 cycles of the lowest frequency are averaged.
    hz, density = power_density(x, fs, nperseg=min(x.shape[-1], round(20 * fs / low)))
    inside = (hz >= low) & (hz <= high)
    return scale * np.sqrt(np.sum(density[..., inside] / (2 * np.pi * hz[inside]) ** 2, -1) * hz[1])
