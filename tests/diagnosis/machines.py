import numpy as np

import vibkit as vk


def fan(seed, fs=400, seconds=20, unbalance=0.0, load=0):
    """A phone on a fan: gravity, noise, and a speed that differs a little from run to run.

    Each load raises a line of its own.
    """
    rng = np.random.default_rng(seed)
    angle = 2 * np.pi * rng.normal(23, 0.1) * np.arange(round(fs * seconds)) / fs
    x = 9.81 + (0.1 + unbalance) * np.sin(angle) + 0.05 * np.sin(5 * angle)
    x += 0.1 * np.sin((1 + load) * angle) * (load > 0)
    return vk.Recording(x + rng.normal(0, 0.05, len(x)), fs, "z", "m/s^2", f"fan {seed}")
