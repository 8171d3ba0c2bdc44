"""Pure tones: making them, and finding where they appear."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from vibkit._internal.validation import Array
from vibkit.signals.spectrum import amplitude_spectrum

Tones: TypeAlias = Mapping[float, float]  # frequency in Hz -> peak amplitude


def sum_of_tones(tones: Tones, time: Array) -> Array:
    """Return the sum of cosines that all peak at time 0 (lesson 01)."""
    waves = (size * np.cos(2 * np.pi * hz * time) for hz, size in tones.items())
    return sum(waves, np.zeros_like(time))


def alias_hz(hz: float, fs: float) -> float:
    """Return the frequency at which a tone appears when it is sampled at `fs` (lesson 01)."""
    return abs(hz - fs * round(hz / fs))


def strongest_near(x: Array, fs: float, near_hz: float, reach: float) -> float:
    """Return the frequency of the tallest line within the share `reach` of near_hz (lesson 10)."""
    hz, amplitude = amplitude_spectrum(x, fs)
    near = np.abs(hz / near_hz - 1) < reach
    return float(hz[near][amplitude[near].argmax()])
