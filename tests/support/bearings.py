"""A simulated machine with one bearing, written apart from the package's own simulators."""

import numpy as np
from scipy import signal

import vibkit as vk

FS = 16_000


def ringing(times, sizes, length, hz, damping=0.04):
    """A resonance struck at these times. A blow of size 1 rings at about 1."""
    at = np.round(np.asarray(times) * FS).astype(int)
    inside = (at >= 0) & (at < length)
    blows = np.bincount(at[inside], np.broadcast_to(sizes, at.shape)[inside], length)
    radians = 2 * np.pi * hz / FS
    decay = np.exp(-damping * radians)
    return signal.lfilter([np.sin(radians)], [1, -2 * decay * np.cos(radians), decay**2], blows)


def machine(
    bearing,
    defect=None,
    *,
    shaft_hz=27.3,
    seconds=3.0,
    size=1.0,
    slip=0.005,
    jitter=0.005,
    ring_hz=4300,
    knock_order=None,
    knock_hz=600,
    seed=0,
):
    """Shaft lines, a gear mesh and noise; with a defect's impacts, and other knocks, if asked.

    The cage lags by the share `slip`, and the time between impacts varies by `jitter`. The
    recording has the true speed as a stated one.
    """
    rng = np.random.default_rng(seed)
    time = np.arange(round(seconds * FS)) / FS
    x = rng.normal(0, 0.1, len(time))
    for order, amplitude in {1: 0.1, 2: 0.06, 3: 0.04, 4: 0.02, 23: 0.4, 46: 0.2}.items():
        x += amplitude * np.sin(2 * np.pi * (order * shaft_hz * time + rng.random()))
    if defect:
        hz = bearing.frequencies(shaft_hz)
        cage = hz["cage"] * (1 - slip)
        rate, swell = {
            "outer": (bearing.balls * cage, 0),
            "inner": (bearing.balls * (shaft_hz - cage), shaft_hz),
            "ball": (hz["ball"] * (1 - slip), cage),
        }[defect]
        times = np.cumsum(rng.normal(1, jitter, int(seconds * rate) + 2)) / rate
        load = 0.55 + 0.45 * np.cos(2 * np.pi * swell * times)
        x += ringing(times, size * load, len(time), ring_hz)
    if knock_order:
        times = np.arange(rng.random(), seconds * knock_order * shaft_hz) / (knock_order * shaft_hz)
        x += ringing(times, 4.0, len(time), knock_hz)
    return vk.Recording(x, FS, units="g", simulated=True).with_speed(shaft_hz)


def random_case(seed):
    """A bearing and the settings of a machine, drawn from wide ranges."""
    rng = np.random.default_rng(seed)
    balls = int(rng.integers(7, 20))
    bearing = vk.Bearing(balls, rng.uniform(1.5, 2.1) / balls, 1, rng.choice([0, 15, 30]))
    settings = {
        "shaft_hz": rng.uniform(12, 48),
        "size": rng.uniform(0.6, 2),
        "slip": rng.uniform(0, 0.012),
        "jitter": rng.uniform(0, 0.01),
        "ring_hz": rng.uniform(2000, 7000),
        "knock_order": rng.choice([0, 0, 1, rng.uniform(0.2, 0.9)]),
        "knock_hz": rng.uniform(400, 1500),
        "seed": seed,
    }
    return bearing, settings
