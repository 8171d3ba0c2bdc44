"""Vibration against the shaft's angle instead of time, so that lines hold still as speed moves."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft
from scipy.interpolate import CubicSpline

from vibkit._internal.validation import Array, as_samples, as_turns, check_count, check_positive
from vibkit.signals.spectrum import Window, amplitude_spectrum
from vibkit.signals.speed import MAINS_HZ
from vibkit.signals.statistics import running_median, without_offset

ECHO = 0.3  # a rise after less than this share of the usual rest is no new pulse
MAINS_TOLERANCE = 0.0045  # a public grid strays less, and a loaded induction motor slips more
LEAST_SWING = 0.05  # of its level: a smooth wave that swings less is ripple
FINE = 8  # straight lines between samples this much closer than needed err by about 1% at most


def shaft_turns(tacho: ArrayLike, fs: float, pulses_per_turn: int) -> Array:
    """Return the times in seconds at which the shaft completes a turn (lesson 07).

    `tacho` is a pulse train or a sine wave, in any unit. A missed pulse, a few tall ones and an
    echo after each edge are allowed for. A smooth wave is refused if it may be mains hum, or a
    ripple on a steady level.

    >>> tacho = np.arange(1000) % 40 >= 36  # a pulse every 40 ms
    >>> print(np.diff(vk.shaft_turns(tacho, fs=1000, pulses_per_turn=1)).mean().round(3))
    0.04
    """
    tacho = as_samples(tacho, "tacho", at_least=8)
    check_positive(fs, "fs")
    if tacho.ndim != 1:
        raise ValueError(f"tacho must be one channel, shaped (sample,), not {tacho.shape}.")

    if np.all(np.diff(tacho) > 0):
        raise ValueError(
            "tacho only rises. If it lists the pulses' times in seconds, the turns are "
            "tacho[::pulses_per_turn]."
        )
    # The range is that of the third widest of 16 stretches: one tall pulse spoils two at most,
    # and the stretches between sparse pulses hold none.
    typical = sorted(np.array_split(tacho, min(16, len(tacho) // 2)), key=np.ptp)[-3]
    low, high = typical.min(), typical.max()
    # A pulse must rise through both thirds of the range, so that noise on an edge counts once.
    lower, upper = low + (high - low) / 3, high - (high - low) / 3
    # Pulses jump across the middle third. A sine wave spends 22% of its time there.
    is_smooth = np.mean((lower < typical) & (typical < upper)) > 0.06
    if is_smooth and high - low < LEAST_SWING * abs(low):
        raise ValueError(
            f"tacho stays near {typical.mean():.4g}, with a ripple but no pulses. If that is the "
            "speed, give it in Hz as shaft_hz. If the ripple is the signal, subtract its mean."
        )
    turns = turns_from_pulses(_pulses(tacho, lower, upper) / fs, pulses_per_turn)
    pulse_hz = pulses_per_turn / np.diff(turns).mean()
    if is_smooth and any(abs(pulse_hz / hz - 1) < MAINS_TOLERANCE for hz in MAINS_HZ):
        raise ValueError(
            f"tacho is a smooth wave at {pulse_hz:.2f} Hz, like mains hum. Is the tachometer "
            f"plugged in? If that is the true speed, give shaft_hz={1 / np.diff(turns).mean():.4g}."
        )
    return turns


def turns_from_pulses(pulses: Array, pulses_per_turn: int) -> Array:
    """Return the time of each turn from the times of the pulses, some of which may be missed."""
    check_count(pulses_per_turn, "pulses_per_turn")
    if len(pulses) <= pulses_per_turn:
        raise ValueError(
            f"tacho has {len(pulses)} pulse(s), which is less than one turn. Check that it is the "
            "tachometer's channel, and that the shaft was turning."
        )

    spacing = np.diff(pulses)
    relative = spacing / running_median(spacing, 9)
    steps = np.maximum(1, np.round(relative))
    if (irregular := np.abs(relative - steps) > 0.4).any():
        raise ValueError(
            f"tacho's pulses are irregular near {pulses[irregular.argmax()]:.3f} s. Check that it "
            "is the tachometer's channel, or cut out that stretch."
        )
    counted = np.r_[0, np.cumsum(steps)]
    return np.interp(np.arange(0, counted[-1] + 1, pulses_per_turn), counted, pulses)


def _pulses(tacho: Array, lower: float, upper: float) -> Array:
    """Return where each pulse rises from below `lower` to above `upper`, in samples."""
    decided = np.flatnonzero((tacho < lower) | (tacho > upper))
    is_high = tacho[decided] > upper
    changes = decided[np.r_[True, is_high[1:] != is_high[:-1]][: len(decided)]]
    rises = np.flatnonzero(tacho[changes[1:]] > upper) + 1
    after = changes[rises]
    edges = after - (tacho[after] - upper) / (tacho[after] - tacho[after - 1])
    return _without_echoes(edges, after - changes[rises - 1]) if len(edges) > 3 else edges


def _without_echoes(edges: Array, rests: Array) -> Array:
    """Drop each edge that follows too short a rest, as when a contact bounces or a cable rings."""
    # Echoes may outnumber pulses, but take little time: so weigh each rest by its length.
    ends = np.cumsum(rests)
    moments = np.linspace(0, ends[-1], 2 * len(rests))
    usual = running_median(rests[np.searchsorted(ends, moments)], 65)
    is_pulse = rests > ECHO * np.interp(ends, moments, usual)
    pulses = edges[1:][is_pulse[1:]]
    # The first rest is cut short by the recording's start, so that edge is judged by its place.
    is_in_step = len(pulses) < 2 or pulses[0] - edges[0] > 0.9 * (pulses[1] - pulses[0])
    return np.r_[edges[0], pulses] if is_pulse[0] or is_in_step else pulses


def by_angle(
    x: ArrayLike, fs: float, turns: ArrayLike, max_order: float | None = None, ratio: float = 1.0
) -> Array:
    """Resample x at equal angles, and replace its last axis with (turn, angle) (lesson 07).

    Orders of the tachometer's shaft up to `max_order` come through unaliased; by default, all that
    the rate allows. For the turns of a shaft geared to it, `ratio` is that shaft's speed over the
    tachometer shaft's. The offset is removed.

    >>> x = np.sin(2 * np.pi * 50 * np.arange(1000) / 1000)
    >>> len(vk.by_angle(x, fs=1000, turns=np.arange(26) / 25))  # turns
    25
    """
    x = as_samples(x)
    check_positive(ratio, "ratio")
    turns, max_order = _checked(x, fs, turns, max_order)
    times, highest = Angles(turns, ratio).times(max_order)
    angular = np.empty((*x.shape[:-1], *times.shape))
    for index in np.ndindex(x.shape[:-1]):  # one at a time, which bounds the memory
        angular[index] = values_at(times, *padded_bins(without_offset(x[index]), fs), highest)
    return angular


class Angles:
    """When a shaft reaches each angle, given the `turns` of one that is `ratio` times slower."""

    def __init__(self, turns: Array, ratio: float = 1.0) -> None:
        self.durations, self.ratio = np.diff(turns), ratio
        if self.durations.max() > 20 * self.durations.min():
            raise ValueError("The speed varies more than twentyfold. Cut out starts and stops.")
        self.n_turns = math.floor(len(self.durations) * ratio + 1e-9)
        if self.n_turns == 0:
            raise ValueError("That shaft completes no turn within the signal. Record for longer.")
        self.time_at = CubicSpline(np.arange(len(turns)) * ratio, turns)

    def times(self, max_order: float) -> tuple[Array, float]:
        """Return times shaped (turn, angle) that are close enough for an order, and its top Hz."""
        highest = max_order / self.durations.min()
        cycles = highest * self.durations.max() / self.ratio  # the most in one turn
        per_turn = fft.next_fast_len(math.ceil(2 * cycles) + 1, real=True)
        times = self.time_at(np.arange(self.n_turns * per_turn) / per_turn)
        return times.reshape(self.n_turns, per_turn), highest


def padded_bins(x: Array, fs: float) -> tuple[Array, float]:
    """Return the complex amplitudes of x, padded to a quick length, and their spacing in Hz."""
    length = fft.next_fast_len(x.shape[-1], real=True)
    return fft.rfft(x, length, norm="forward"), fs / length


def values_at(times: Array, spectrum: Array, spacing: float, highest: float) -> Array:
    """Return a signal's values at any times, from its bins up to the `highest` frequency."""
    kept = spectrum[..., : math.ceil(highest / spacing) + 1].astype(np.complex64)
    fine_length = fft.next_fast_len(2 * FINE * kept.shape[-1], real=True)
    fine = fft.irfft(kept, fine_length, norm="forward")
    position = times * (spacing * fine_length)
    before = np.minimum(position.astype(int), fine_length - 2)
    values = fine.take(before, axis=-1)
    values += (fine.take(before + 1, axis=-1) - values) * (position - before).astype(np.float32)
    return values


def order_spectrum(
    x: ArrayLike,
    fs: float,
    turns: ArrayLike,
    max_order: float | None = None,
    window: Window = "hann",
) -> tuple[Array, Array]:
    """Return orders (cycles per turn of the shaft) and the peak amplitude at each (lesson 07).

    >>> x = np.sin(2 * np.pi * 50 * np.arange(1000) / 1000)
    >>> orders, amplitude = vk.order_spectrum(x, fs=1000, turns=np.arange(26) / 25)
    >>> print(orders[amplitude.argmax()])
    2.0
    """
    turns, max_order = _checked(as_samples(x), fs, turns, max_order)
    angular = by_angle(x, fs, turns, max_order)
    orders, amplitude = amplitude_spectrum(
        angular.reshape(*angular.shape[:-2], -1), angular.shape[-1], window
    )
    return orders[orders <= max_order], amplitude[..., orders <= max_order]


def synchronous_average(
    x: ArrayLike, fs: float, turns: ArrayLike, ratio: float = 1.0, max_order: float | None = None
) -> tuple[Array, Array]:
    """Return angles in degrees and the average of one shaft's turns (lesson 07).

    Whatever does not repeat a whole number of times per turn fades. `ratio` and `max_order` are
    as in `by_angle`.

    >>> x = np.sin(2 * np.pi * np.outer([25, 61], np.arange(1000) / 1000)).sum(axis=0)
    >>> degrees, average = vk.synchronous_average(x, fs=1000, turns=np.arange(26) / 25)
    >>> print(average.max().round(1))  # only the 1x is left
    1.0
    """
    average = by_angle(x, fs, turns, max_order, ratio).mean(axis=-2)
    return np.linspace(0, 360, average.shape[-1], endpoint=False), average


def order_phasor(x: Array, fs: float, turns: Array, order: float) -> complex:
    """Return the complex peak amplitude of one order, with the angle 0 at the first of `turns`."""
    samples = np.arange(math.ceil(turns[0] * fs), min(len(x), math.ceil(turns[-1] * fs)))
    turned = np.interp(samples / fs, turns, np.arange(len(turns)))
    # A Hann window over the angle keeps out other lines, however the speed varies.
    weights = np.sin(np.pi * turned / (len(turns) - 1)) ** 2 * np.gradient(turned)
    basis = np.exp(-2j * np.pi * order * turned)
    return complex(2 * np.average(without_offset(x[samples]) * basis, weights=weights))


def _checked(x: Array, fs: float, turns: ArrayLike, max_order: float | None) -> tuple[Array, float]:
    """Return the turns that lie within x, and the highest order wanted."""
    check_positive(fs, "fs")
    turns = as_turns(turns)
    turns = turns[(turns >= 0) & (turns <= x.shape[-1] / fs * (1 + 1e-9))]
    if len(turns) < 2:
        raise ValueError(
            "No whole turn lies within the signal. Are turns in seconds from its start?"
        )
    highest = fs / 2 * np.diff(turns).min()
    if max_order is None:
        return turns, highest
    check_positive(max_order, "max_order")
    if max_order > highest * (1 + 1e-9):
        raise ValueError(f"At this rate and speed, max_order can be {highest:.4g} at most.")
    return turns, max_order
