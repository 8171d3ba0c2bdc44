"""A mass on a spring with a damper: how it answers a steady shake, and a knock."""

import numpy as np
from numpy.typing import ArrayLike

from vibkit._internal.validation import Array


def resonance_gain(hz: ArrayLike, natural_hz: ArrayLike, damping: ArrayLike) -> Array:
    """Return the acceleration of a mass on a spring, as a multiple of a free mass's (lesson 01).

    The result is complex: its size is the gain, and its angle the phase against the force.

    Args:
        hz: The frequencies of the force.
        natural_hz: The frequency at which the mass would ring with no damper.
        damping: The damping ratio, such as 0.02 for 2%.
    """
    ratio = np.divide(hz, natural_hz)
    return -(ratio**2) / (1 - ratio**2 + 2j * np.multiply(damping, ratio))


def ring_down(time: Array, natural_hz: float, damping: float) -> Array:
    """Return the motion after a knock at time 0, inside an outline that starts at 1 (lesson 01)."""
    angle = 2 * np.pi * natural_hz * time
    return np.exp(-damping * angle) * np.sin(np.sqrt(1 - damping**2) * angle)
