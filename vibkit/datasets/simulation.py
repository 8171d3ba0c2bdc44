"""What both simulators share: resonances, fault names and seeding."""

import zlib
from collections.abc import Callable, Collection, Sequence
from typing import TypeAlias

import numpy as np

from vibkit._internal.progress import track
from vibkit._internal.validation import Array, check_count, check_positive
from vibkit.dataset import Dataset
from vibkit.recording import Recording
from vibkit.signals.resonance import resonance_gain

Seed: TypeAlias = int | np.random.Generator | None
LONGEST_RECORD = 20_000_000  # samples


def resonances(hz: Array, natural_hz: Array, damping: Array | float) -> Array:
    """Return each mode's acceleration per unit force at `hz`, shaped (mode, frequency).

    A mode is a mass on a spring with a damper. Its response is scaled to 1 at resonance.
    """
    damping = np.reshape(damping, (-1, 1))
    return 2 * damping * resonance_gain(hz, natural_hz[:, None], damping)


def faults_in(condition: str, known: Collection[str]) -> list[str]:
    """Split a condition such as "unbalance + outer race" into its faults."""
    names = [name.strip() for name in str(condition).split("+")]
    for name in names:
        if name != "normal" and name not in known:
            raise ValueError(
                f"There is no condition {name!r}. Choose 'normal', one of {list(known)}, "
                "or several joined by ' + '."
            )
    return [name for name in known if name in names]


def checked_length(seconds: float, fs: float, **amounts: float) -> int:
    """Check a simulator's settings, and return the number of samples they ask for."""
    check_positive(seconds, "seconds")
    check_positive(fs, "fs")
    for name, amount in amounts.items():
        check_positive(amount, name, or_zero=True)
    length = round(seconds * fs)
    if not 16 <= length <= LONGEST_RECORD:
        raise ValueError(
            f"seconds x fs gives {length:,} samples. Choose from 16 to {LONGEST_RECORD:,}."
        )
    return length


def generator(seed: Seed) -> np.random.Generator:
    """Return the random generator for a seed, and name the seed if it is at fault."""
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(f"seed must be a whole number of 0 or more, not {seed!r}.") from None


def repeat(
    simulate: Callable[..., Recording], conditions: Sequence[str], n_per_class: int, seed: int
) -> Dataset:
    """Simulate each condition `n_per_class` times.

    Each condition has its own random stream, so adding one leaves the others' records unchanged.
    """
    check_count(n_per_class, "n_per_class")
    check_count(seed, "seed", at_least=0)
    conditions = [conditions] if isinstance(conditions, str) else conditions
    streams = {
        name: np.random.default_rng([seed, zlib.crc32(str(name).encode())]) for name in conditions
    }
    labels = [name for name in streams for _ in range(n_per_class)]
    recordings = [simulate(name, seed=streams[name]) for name in track(labels, "Simulating")]
    return Dataset(recordings, labels)
