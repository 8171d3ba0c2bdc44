"""Input checks shared by the whole package. Each error says what to change."""

from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]


class TooShort(ValueError):
    """A recording is too short for the method that was asked for."""


def as_samples(values: ArrayLike, name: str = "x", at_least: int = 2) -> Array:
    """Return finite floats with time on the last axis. Integers become float64; float32 stays."""
    try:
        samples = np.asarray(values)
        if samples.dtype != np.float32 and not np.iscomplexobj(samples):
            samples = samples.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must be an array of numbers, with rows of equal length. "
            "For a Recording pass its .signals; for a Dataset, the X from .windows()."
        ) from error
    if np.iscomplexobj(samples):
        raise ValueError(f"{name} is complex. Pass the waveform, not its Fourier transform.")
    if samples.size == 0:
        raise ValueError(f"{name} is empty (shape {samples.shape}). Pass at least one record.")
    length = samples.shape[-1] if samples.ndim else 1
    if length < at_least:
        raise ValueError(
            f"{name} is too short: {length} sample(s) on its last axis, and at least {at_least} "
            "are needed. Use longer records, with time on the last axis."
        )
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values. Cut them out or repair them first.")
    check_finite(samples, name)
    return samples


def as_turns(turns: ArrayLike | None) -> Array:
    """Return the times at which a shaft completes its turns, which must rise."""
    times = np.asarray(turns, dtype=float)
    is_a_list = times.ndim == 1 and len(times) >= 2 and np.isfinite(times).all()
    if not is_a_list or (np.diff(times) <= 0).any():
        raise ValueError(
            "turns must list two or more rising times in seconds, one for each turn of the shaft. "
            "For a known steady speed use recording.with_speed(shaft_hz)."
        )
    return times


def check_finite(values: Array, name: str) -> None:
    """Refuse NaN and infinity, and say where the first one is."""
    if not np.isfinite(values).all():
        first = np.unravel_index(np.isfinite(values).argmin(), values.shape)
        raise ValueError(
            f"{name} contains NaN or infinity, first at index {[int(i) for i in first]}. "
            "Drop that record, or cut out the bad stretch."
        )


def check_positive(value: object, name: str, *, or_zero: bool = False) -> None:
    """Refuse anything but a finite number above zero."""
    is_number = isinstance(value, Real) and np.isfinite(float(value))
    if not is_number or value < 0 or (value == 0 and not or_zero):  # type: ignore[operator]
        wanted = "of zero or more" if or_zero else "above zero"
        raise ValueError(f"{name} must be a number {wanted}, not {value!r}.")


def check_count(value: object, name: str, at_least: int = 1) -> None:
    """Refuse anything but a whole number of at least `at_least`."""
    if not isinstance(value, Integral) or int(value) < at_least:
        raise ValueError(f"{name} must be a whole number of {at_least} or more, not {value!r}.")


def check_share(value: object, name: str) -> None:
    """Refuse anything outside 0 to 1."""
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise ValueError(f"{name} must lie between 0 and 1 (5% is 0.05), not {value!r}.")


def check_false_alarm(rate: object) -> None:
    """Refuse a false-alarm rate that no limit can give."""
    if not isinstance(rate, float | np.floating) or not 0 < rate < 1:
        raise ValueError(f"false_alarm must be above 0 and below 1 (5% is 0.05), not {rate!r}.")


def check_has_healthy(labels: list[Any], normal: Any) -> None:
    """Refuse training labels that lack the healthy one."""
    if normal not in labels:
        raise ValueError(
            f"No record has the healthy label {normal!r}; the labels are {sorted(set(labels))}. "
            "Add healthy records, or say which label is healthy with normal=..."
        )


def one_per_record(values: ArrayLike, n_records: int, name: str) -> Array:
    """Return labels or groups as an array with exactly one entry per record."""
    values = np.asarray(values)
    if values.shape != (n_records,):
        raise ValueError(
            f"{name} must have one entry for each of the {n_records} records, "
            f"but has shape {values.shape}."
        )
    if any(value is None or value != value for value in values.tolist()):
        raise ValueError(
            f"{name} has a missing entry (None or NaN). Fill it in or drop the record."
        )
    return values


def classes_of(labels: Array) -> Array:
    """Return the sorted classes, refusing any that has a single record."""
    classes, counts = np.unique(labels, return_counts=True)
    if counts.min() < 2:
        raise ValueError(
            f"The class {classes.tolist()[counts.argmin()]!r} has only one record (1 sample). "
            "Add more records of that class, or leave it out."
        )
    return classes
