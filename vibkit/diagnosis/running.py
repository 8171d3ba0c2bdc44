"""Whether a machine turns, and how fast, from one recording and no baseline."""

import numpy as np

from vibkit._internal.validation import Array, check_positive
from vibkit.recording import Recording
from vibkit.signals.spectrum import amplitude_spectrum
from vibkit.signals.speed import is_mains, shaft_speed, spectral_lines

NAMEPLATE = 0.04  # a stated speed that the vibration cannot confirm may be out by this share
FEWEST_LEVELS = 8  # values that a signal must take to be more than the converter's own noise
TALL = 8  # times the floor: a line that noise never makes
SHAFT_ORDERS = 40  # shafts, blades and gears have lines below this; electronics mostly above
HUMP = 1.5  # a resonance lifts the floor by this factor at least


def estimate_speed(recording: Recording, near_hz: float) -> float:
    """Return the shaft's steady speed in Hz, from the vibration of all channels (lesson 07).

    `near_hz` is a rough speed, such as the nameplate's rpm / 60, and may be up to 8% out. Any
    `turns` are ignored. Raises ValueError if the vibration does not tell the speed.
    """
    unbroken = recording.longest_stretch()
    speed = shaft_speed(unbroken.signals, unbroken.fs, near_hz)
    for x in unbroken.signals:
        if not (reason := why_stopped(x, unbroken.fs, speed)):
            return speed
    raise ValueError(f"The vibration does not tell the speed: {reason}.")


def turns_of(recording: Recording) -> Array:
    """Return a recording's turns, or raise ValueError if it has none."""
    if recording.turns is None:
        raise ValueError(
            f"The recording {recording.name!r} has no shaft speed: use .with_speed(hz) on it."
        )
    return recording.turns


def mean_speed(recording: Recording) -> float:
    """Return the turns made per second, which is what converts orders to Hz."""
    return float(1 / np.diff(turns_of(recording)).mean())


def has_stated_speed(recording: Recording) -> bool:
    """Whether the turns are perfectly even, as from `with_speed` and never from a tachometer."""
    if recording.turns is None:
        return False
    durations = np.diff(recording.turns)
    return bool(np.ptp(durations) < 1e-7 * durations.mean())


def why_stopped(x: Array, fs: float, shaft_hz: float) -> str:
    """Say why one channel shows no running machine, or return an empty string.

    A machine that turns at about `shaft_hz` makes lines of its own, or rings its structure.
    Electronics alone make a floor that is flat or falls, and lines at the mains' harmonics.
    """
    check_positive(shaft_hz, "shaft_hz")
    if len(np.unique(x)) < FEWEST_LEVELS:
        return "it barely moves the recorder, so the machine is stopped or the gain is far too low"
    if _rings(x):
        return ""
    hz, height = spectral_lines(x[None], fs, 4 * shaft_hz, SHAFT_ORDERS * shaft_hz)
    is_own = (height >= TALL) & (hz > shaft_hz / 2) & ~is_mains(hz, 1.5 * fs / len(x))
    if is_own.any():
        return ""
    return "it holds only noise or mains hum, so the machine is stopped or the sensor is off it"


def _rings(x: Array) -> bool:
    """Whether the spectrum's floor anywhere rises with frequency, by more than chance allows."""
    amplitude = amplitude_spectrum(x, 1.0)[1]
    width = max(len(amplitude) // 32, min(len(amplitude), 64))
    floor = np.median(amplitude[: len(amplitude) // width * width].reshape(-1, width), axis=1)
    by_chance = np.exp(7 / np.sqrt(width))  # seven standard errors of such a median
    lowest_yet = np.maximum(np.minimum.accumulate(floor), 1e-6 * amplitude[1:].max())
    return bool(np.any(floor > max(HUMP, by_chance) * lowest_yet))
