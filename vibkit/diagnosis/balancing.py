"""Single-plane balancing from recordings with a once-per-turn tachometer."""

import cmath
import math
import re

import numpy as np

from vibkit._internal.validation import check_positive
from vibkit.diagnosis.quality import clipped_share
from vibkit.diagnosis.speed import has_stated_speed, mean_speed, turns_of
from vibkit.recording import Recording
from vibkit.signals.orders import order_phasor
from vibkit.units import conversion

FEWEST_TURNS = 4  # with fewer, the window lets the neighbouring orders in
SAME_SPEED = 0.03  # beyond this share, the speed alone changes the vector too much
LEAST_EFFECT = 0.1  # of the vibration: two runs with no trial weight can differ by nearly this
#: The reader's note on a tachometer that marks no one place on the shaft.
NO_MARK = re.compile(r"tachometer that gives (the shaft's speed|(?!1 )\d+ pulse)")


def order_vector(recording: Recording, order: float = 1, channel: int | str = 0) -> complex:
    """Return one order's complex peak amplitude, against the tachometer's mark (lesson 11).

    The vibration is `abs(vector) * cos(order * angle + np.angle(vector))`, in the channel's unit,
    where `angle` is how far the shaft has turned since the pulse. So the phase is a lead; many
    instruments show the lag, which is its negative. With only a stated speed, the first sample
    stands in for the mark. This is computed order tracking (Fyfe and Munck, 1997).

    >>> x = 2 * np.cos(2 * np.pi * 25 * (np.arange(4000) / 2000 - 0.01) + np.radians(30))
    >>> vector = vk.order_vector(vk.Recording(x, 2000, turns=0.01 + np.arange(49) / 25))
    >>> print(round(abs(vector), 3), np.angle(vector, deg=True).round(1))
    2.0 30.0
    """
    if not isinstance(recording, Recording):
        raise ValueError("Pass a Recording with a tachometer, as from vk.read(path, tacho=...).")
    check_positive(order, "order")
    one = recording.select(channel).longest_stretch()
    if one.turns is None:
        raise ValueError(f"{recording.name!r} has no tachometer. Read its file with tacho=.")
    turns = one.turns[(one.turns >= 0) & (one.turns <= one.seconds)]
    if len(turns) <= FEWEST_TURNS:
        raise ValueError(f"{recording.name!r} is too short: record {FEWEST_TURNS} turns or more.")
    if order >= (highest := one.fs / 2 * np.diff(turns).min()):
        raise ValueError(f"At this rate and speed, order must be below {highest:.4g}.")
    return order_phasor(one.signals[0], one.fs, turns, order)


def balance(
    first: Recording, second: Recording, trial: tuple[float, float], channel: int | str = 0
) -> tuple[float, float]:
    """Return the grams and degrees of the weight to fit in place of the trial weight (lesson 11).

    Angles on the rotor are measured **in the direction of rotation**, from any one place on it,
    such as the tachometer's mark. The weight goes at the trial's radius. This is the influence
    coefficient method in one plane (Goodman, 1964).

    Args:
        first: The machine as found, with one tachometer pulse per turn.
        second: The same with the trial weight, at the same speed and with no sensor moved.
        trial: The trial weight's (grams, degrees).
        channel: The sensor to use, by name or position.

    >>> angle, turns = 2 * np.pi * (np.arange(4000) / 80 - 0.25), 0.01 + np.arange(49) / 25
    >>> first = vk.Recording(np.cos(angle), 2000, turns=turns)
    >>> second = first.replace(signals=np.cos(angle) - 2 * np.sin(angle))
    >>> np.round(vk.balance(first, second, trial=(10, 90)), 1)
    array([  5., 180.])
    """
    if np.shape(trial) != (2,) or np.asarray(trial).dtype.kind not in "iuf":
        raise ValueError(f"trial must be two numbers, (grams, degrees), not {trial!r}.")
    check_positive(trial[0], "The trial's grams")
    check_positive(abs(trial[1]), "The trial's degrees", or_zero=True)
    before, after = (order_vector(each, 1, channel) for each in (first, second))
    first, second = first.select(channel), second.select(channel)
    _check_runs(first, second)
    if (factor := conversion(second.units[0], first.units[0])) is None:
        raise second.mismatch("units", first.units)
    effect = factor * after - before
    if abs(effect) <= LEAST_EFFECT * abs(before):
        raise ValueError(
            f"The trial weight changed the 1x vector by {LEAST_EFFECT:.0%} or less, which is too "
            "little to calculate from. Use a heavier one: aim for 30%."
        )
    weight = -before / effect * cmath.rect(trial[0], math.radians(trial[1]))
    return abs(weight), round(math.degrees(cmath.phase(weight)), 9) % 360


def _check_runs(*runs: Recording) -> None:
    """Refuse runs whose vectors cannot be compared."""
    for run in runs:
        is_stated = has_stated_speed(run) and turns_of(run)[0] == 0
        if is_stated or NO_MARK.search(" ".join(run.notes)):
            raise ValueError(
                f"{run.name!r} has a speed, but no mark on the shaft to measure phase from. "
                "Record a tachometer with one pulse per turn, and read it with tacho=."
            )
        if clipped_share(run.signals[0]):
            raise ValueError(f"{run.name!r} is clipped. Record it again with a wider range.")
    slower, faster = sorted(mean_speed(run.longest_stretch()) for run in runs)
    if faster > (1 + SAME_SPEED) * slower:
        raise ValueError(
            f"The runs are at {60 * slower:.0f} and {60 * faster:.0f} rpm. Make both at one speed."
        )
