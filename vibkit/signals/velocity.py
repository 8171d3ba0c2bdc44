"""Vibration velocity, the quantity in which machine standards set their limits."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft, signal

from vibkit._internal.validation import Array, as_samples, check_positive
from vibkit.signals.spectrum import frequency_grid, power_density
from vibkit.signals.statistics import without_offset
from vibkit.units import conversion, parse_unit

#: Velocity is each of these times the angular frequency to this power.
POWERS = {"acceleration": -1, "velocity": 0, "displacement": 1}


def velocity_rms(
    x: ArrayLike, fs: float, unit: str = "g", band: tuple[float, float] = (10, 1000)
) -> Array:
    """Return the RMS velocity in mm/s, within a band in Hz, of an acceleration (lesson 07).

    Integration divides each frequency's amplitude by 2 pi f. `unit` is g, mg, m/s^2 or the like.
    The default band is that of ISO 20816-3 from 600 rpm up.

    >>> x = 0.1 * np.sin(2 * np.pi * 50 * np.arange(8000) / 4000)
    >>> print(vk.velocity_rms(x, fs=4000, unit="g").round(1))
    2.2
    """
    x = as_samples(x)
    check_positive(fs, "fs")
    if conversion(str(unit), "mm/s2") is None:
        raise ValueError(f"unit must be g, mg, m/s^2 or mm/s^2, not {unit!r}. Convert volts first.")
    low, high = band
    if not 0 < low < high <= fs / 2:
        raise ValueError(f"band must lie above 0 and up to {fs / 2:g} Hz at this rate, not {band}.")
    if x.shape[-1] / fs < 1 / low:
        raise ValueError(f"Reaching down to {low:g} Hz needs {1 / low:g} s. Record for longer.")
    return band_velocity(x, fs, unit, band)


def band_velocity(x: Array, fs: float, unit: str, band: tuple[float, float]) -> Array:
    """Return `velocity_rms` of an acceleration, a velocity or a displacement."""
    # Segments of up to 20 cycles of the lowest frequency are averaged.
    hz, density = power_density(x, fs, nperseg=min(x.shape[-1], round(20 * fs / band[0])))
    inside = (hz >= band[0]) & (hz <= band[1])
    return np.sqrt(density[..., inside] @ to_velocity(unit, hz[inside]) ** 2 * hz[1])


def is_motion(unit: str) -> bool:
    """Whether a unit is that of an acceleration, a velocity or a displacement."""
    return parse_unit(unit).quantity in POWERS


def to_velocity(unit: str, hz: Array) -> Array:
    """Return the factor from a unit of motion to mm/s, at each frequency."""
    quantity, size = parse_unit(unit)
    return 1000 * size * (2 * np.pi * hz) ** float(POWERS[quantity])


def integrate(x: Array, fs: float, times: int, lowest_hz: float, margin: int) -> Array:
    """Integrate x so many times, or differentiate it if negative, above `lowest_hz`.

    The first and last `margin` samples are faded out, and are not to be used.
    """
    faded = without_offset(x) * signal.windows.tukey(len(x), 2 * margin / len(x))
    hz = frequency_grid(len(x), fs)[1:]
    high_pass = 1 / np.sqrt(1 + (lowest_hz / hz) ** 16)  # Butterworth's, with no phase shift
    return fft.irfft(fft.rfft(faded) * np.r_[0, high_pass / (2j * np.pi * hz) ** times], len(x))
