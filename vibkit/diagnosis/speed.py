"""Whether a machine turns, and how fast, from one recording and no baseline."""

import numpy as np

from vibkit._internal.validation import Array
from vibkit.recording import Recording
from vibkit.signals.spectrum import amplitude_spectrum
from vibkit.signals.speed import is_mains, shaft_speed, spectral_lines
from vibkit.signals.statistics import ratio, without_offset
from vibkit.units import conversion

NAMEPLATE = 0.04  # a stated speed may be out by a motor's slip, and a little more
ESTIMATE = 0.002  # one that the vibration confirms: the worst error against phm09's tachometer
FEWEST_LEVELS = 8  # three bits: fewer values are the converter's own noise
TALL = 8  # times the noise floor: a line that noise never makes
SHAFT_ORDERS = 40  # shafts, blades and gears have lines below this; electronics mostly above
HUMP = 1.5  # a resonance lifts the noise floor by this factor at least
NOISIEST_SENSOR = 0.1  # g RMS: above the noise of a 200 g MEMS accelerometer
IMPACTS = 0.5  # excess kurtosis: Gaussian noise has 0, and hum less


def estimate_speed(recording: Recording, near_hz: float) -> float:
    """Return the shaft's steady speed in Hz, from the vibration of all channels (lesson 07).

    `near_hz` is a rough speed, such as the nameplate's rpm / 60, and may be up to 8% out. Any
    `turns` are ignored. Raises ValueError if the vibration does not tell the speed.

    >>> recording = vk.datasets.simulate_gearbox("misalignment", scatter=0)
    >>> round(vk.estimate_speed(recording, near_hz=25), 1)
    24.0
    """
    unbroken = recording.longest_stretch()
    speed = shaft_speed(unbroken.signals, unbroken.fs, near_hz)
    if reason := why_stopped(unbroken, speed):
        raise ValueError(f"The vibration does not tell the speed: {reason}.")
    return speed


def refine_speed(recording: Recording, stretch: slice) -> tuple[Recording, float]:
    """Refine a stated speed from one stretch. Also return the share by which it may be out."""
    if not has_stated_speed(recording):
        return recording, 0.0
    try:
        speed = estimate_speed(recording.cut(stretch), mean_speed(recording))
        return recording.with_speed(speed), ESTIMATE
    except ValueError:
        return recording, NAMEPLATE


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


def why_stopped(recording: Recording, shaft_hz: float) -> str:
    """Say why no channel shows a running machine, or return an empty string.

    A machine that turns at about `shaft_hz` makes lines, resonances or impacts. Electronics alone
    make faint Gaussian noise with a flat or falling spectrum, and the mains' harmonics.
    """
    for x, unit in zip(recording.signals, recording.units, strict=True):
        if not (why := _why_silent(x, recording.fs, unit, shaft_hz)):
            break
    return why


def _why_silent(x: Array, fs: float, unit: str, shaft_hz: float) -> str:
    if len(np.unique(x)) < FEWEST_LEVELS:
        return "it barely moves the recorder, so the machine is stopped or the gain is far too low"
    if x.std() * (conversion(unit, "g") or 0) > NOISIEST_SENSOR or _rings(x) or _has_impacts(x):
        return ""
    hz, height = spectral_lines(x[None], fs, 4 * shaft_hz, SHAFT_ORDERS * shaft_hz)
    is_own = (height >= TALL) & (hz > shaft_hz / 2) & ~is_mains(hz, 1.5 * fs / len(x))
    if is_own.any():
        return ""
    return "it holds only noise or mains hum, so the machine is stopped or the sensor is off it"


def _has_impacts(x: Array) -> bool:
    """Whether most stretches have a high kurtosis, so that one accidental impact does not count."""
    parts = without_offset(x[: len(x) // 8 * 8].reshape(8, -1))
    kurtosis = ratio(np.mean(parts**4, axis=1), np.mean(parts**2, axis=1) ** 2) - 3
    by_chance = 3 * np.sqrt(24 / parts.shape[1])  # three standard errors
    return bool(np.median(kurtosis) > max(IMPACTS, by_chance))


def _rings(x: Array) -> bool:
    """Whether the spectrum's floor anywhere rises with frequency, by more than chance allows."""
    amplitude = amplitude_spectrum(x, 1.0)[1]
    width = max(len(amplitude) // 32, min(len(amplitude), 64))
    floor = np.median(amplitude[: len(amplitude) // width * width].reshape(-1, width), axis=1)
    by_chance = np.exp(7 / np.sqrt(width))  # seven standard errors of such a median
    lowest_yet = np.maximum(np.minimum.accumulate(floor), 1e-6 * amplitude[1:].max())
    return bool(np.any(floor > max(HUMP, by_chance) * lowest_yet))
