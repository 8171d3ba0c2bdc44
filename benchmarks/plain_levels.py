"""The monitor's levels, by a plain pandas and SciPy loop: python plain_levels.py FILE ..."""

import sys

import numpy as np
import pandas as pd
from scipy import fft, signal

FS = 20_480


def by_periodogram(x, taper):
    return signal.periodogram(x, FS, taper)[1] * FS / len(taper)


def by_rfft(x, taper):
    return 2 * np.abs(fft.rfft(x * taper)) ** 2 / len(taper) / (taper @ taper)


def levels(signals, spectrum=by_periodogram):
    taper, hz = signal.windows.tukey(FS, 0.1), fft.rfftfreq(FS, 1 / FS)
    low, rows = (hz >= 10) & (hz < FS / 16), []
    for x in signals:
        x = x - x.mean(axis=1, keepdims=True)
        power = spectrum(x, taper)
        velocity = power[:, low] @ (2 * np.pi * hz[low]) ** -2
        octaves = np.add.reduceat(power, [FS // 16, FS // 8, FS // 4], axis=1)
        rows.append(np.sqrt(np.c_[np.mean(x**2, axis=1), velocity, octaves]).ravel())
    return np.array(rows)


def signals_in(paths):
    return (pd.read_csv(path, sep="\t", header=None).to_numpy().T for path in paths)


if __name__ == "__main__":
    print(levels(signals_in(sys.argv[1:])))
