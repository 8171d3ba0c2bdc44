"""Frequency responses: of a mass on a spring, and of a structure from a bump test."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from vibkit._internal.validation import Array, as_samples, check_positive
from vibkit.signals.spectrum import frequency_grid
from vibkit.signals.statistics import ratio


def resonance_gain(hz: ArrayLike, natural_hz: ArrayLike, damping: ArrayLike) -> Array:
    """Return the acceleration of a mass on a spring, as a multiple of a free mass's (lesson 01).

    The result is complex: its magnitude is the gain, and its angle the phase against the force.

    Args:
        hz: The frequencies of the force.
        natural_hz: The frequency at which the mass would vibrate with no damper.
        damping: The damping ratio, such as 0.02 for 2%.

    >>> print(abs(vk.resonance_gain(100, natural_hz=100, damping=0.02)))
    25.0
    """
    ratio = np.divide(hz, natural_hz)
    return -(ratio**2) / (1 - ratio**2 + 2j * np.multiply(damping, ratio))


def ring_down(time: Array, natural_hz: float, damping: float) -> Array:
    """Return the response to an impact at time 0, whose envelope starts at 1 (lesson 01)."""
    angle = 2 * np.pi * natural_hz * time
    return np.exp(-damping * angle) * np.sin(np.sqrt(1 - damping**2) * angle)


def frequency_response(
    force: ArrayLike, response: ArrayLike, fs: float
) -> tuple[Array, Array, Array]:
    """Return frequencies in Hz, the complex frequency response H1, and the coherence (lesson 13).

    H1 is the cross-spectrum over the force's auto-spectrum, each averaged over the hits (Bendat
    and Piersol, 2010). Its angle is negative where the response lags. No window is applied, so the
    response must die away within each record. The coherence of a single hit is always 1.

    Args:
        force: Shaped (hit, sample), or (sample,) for one hit.
        response: The same shape.
        fs: Sampling rate in Hz.

    >>> force = np.random.default_rng(0).normal(size=(5, 1000))
    >>> hz, H, coherence = vk.frequency_response(force, 3 * force, fs=1000)
    >>> print(hz[50], abs(H[50]).round(3), coherence[50].round(3))
    50.0 3.0 1.0
    """
    force = np.atleast_2d(as_samples(force, "force"))
    response = np.atleast_2d(as_samples(response, "response"))
    check_positive(fs, "fs")
    if force.shape != response.shape or force.ndim != 2 or len(force) > force.shape[1]:
        raise ValueError(
            "force and response must have one shape, (hit, sample), "
            f"not {force.shape} and {response.shape}."
        )
    if not np.ptp(force, axis=1).all():
        raise ValueError("A hit's force never changes. Check the hammer's cable, or drop that hit.")
    F, X = fft.rfft(force.astype(float)), fft.rfft(response.astype(float))
    cross = np.mean(F.conj() * X, axis=0)
    of_force, of_response = np.mean(np.abs(F) ** 2, axis=0), np.mean(np.abs(X) ** 2, axis=0)
    coherence = np.minimum(ratio(np.abs(cross) ** 2, of_force * of_response), 1)
    return frequency_grid(force.shape[1], fs), ratio(cross, of_force), coherence
