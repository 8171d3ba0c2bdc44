"""What tells classes of records apart."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from vibkit._internal.validation import Array, one_per_record
from vibkit.signals.spectrum import amplitude_spectrum
from vibkit.signals.statistics import ratio


def mean_spectra(X: ArrayLike, y: ArrayLike, fs: float) -> pd.DataFrame:
    """Return each class's mean amplitude spectrum as a column, indexed by Hz (lesson 01)."""
    hz, amplitude = amplitude_spectrum(X, fs)
    if amplitude.ndim != 2:
        raise ValueError("X must have the shape (record, sample). Pick one channel.")
    y = one_per_record(y, len(amplitude), "y")
    means = {label: amplitude[y == label].mean(axis=0) for label in dict.fromkeys(y.tolist())}
    return pd.DataFrame(means, pd.Index(hz, name="Hz"))


def class_gap(faulty: Array, healthy: Array) -> Array:
    """Return how many standard deviations lie between two groups' means, by column (lesson 03)."""
    spread = np.sqrt((faulty.var(axis=0, ddof=1) + healthy.var(axis=0, ddof=1)) / 2)
    return ratio(np.abs(faulty.mean(axis=0) - healthy.mean(axis=0)), spread)


def share_between(table: Array, y: Array) -> Array:
    """Return the share of each column's variance that lies between the classes (lesson 04)."""
    within = sum(np.sum(y == label) * table[y == label].var(axis=0) for label in set(y))
    return 1 - within / (len(table) * table.var(axis=0))
