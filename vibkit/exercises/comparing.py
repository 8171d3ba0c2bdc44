"""Deciding whether two results are the same, however each is written down."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

FEWEST_DECIMALS = 3  # to which a learner may round a result, as the lessons do


def compare(by_hand: ArrayLike, library: ArrayLike, tolerance: float = 1e-9) -> None:
    """Print how far a result worked out by hand lies from the library's.

    They agree if no difference is more than `tolerance` times the largest value.

    >>> vk.compare(np.sqrt(np.mean(np.square([2, -2]))), vk.rms([2, -2]))
    By hand and library agree: 2 and 2, a difference of 0.
    """
    ours, theirs = np.asarray(by_hand).squeeze(), np.asarray(library).squeeze()
    if ours.shape != theirs.shape:
        print(f"By hand and library DIFFER: their shapes are {ours.shape} and {theirs.shape}.")
    elif theirs.dtype.kind not in "iufc":
        equal = np.sum(ours == theirs)
        verdict = "agree" if equal == theirs.size else "DIFFER"
        print(f"By hand and library {verdict}: {equal:,} of {theirs.size:,} values are equal.")
    else:
        gap, size = np.abs(1.0 * ours - theirs).max(initial=0), np.abs(theirs).max(initial=0)
        verdict = "agree" if gap <= tolerance * size else "DIFFER"
        if theirs.size == 1:
            detail = f"{ours:.6g} and {theirs:.6g}, a difference of {gap:.2g}"
        else:
            detail = f"{theirs.size:,} values, up to {size:.3g}, differ by {gap:.2g} at most"
        print(f"By hand and library {verdict}: {detail}.")


def is_same(got: Any, wanted: Any, relative: float, absolute: float) -> bool:
    """Whether `got` holds the wanted values. Whole numbers, truths and words must be exact."""
    try:
        return all(_same_values(*pair, relative, absolute) for pair in _paired(got, wanted))
    except (TypeError, ValueError, OverflowError):  # another kind of thing, or another length
        return False


def _paired(got: Any, wanted: Any) -> Iterator[tuple[Any, Any]]:
    """Yield each number, word or array in `wanted`, after the one that stands for it in `got`."""
    if isinstance(wanted, Mapping):
        got = dict(got)  # a count of zero may be left out
        for key in {*got, *wanted}:
            yield from _paired(got.get(key, 0), wanted.get(key, 0))
    elif isinstance(wanted, Set):
        yield Counter(list(got)) == Counter(wanted), True
    elif isinstance(wanted, list | tuple):
        got = _ordered(got, wanted)
        items = got if isinstance(got, Iterable) and not isinstance(got, str) else [got]
        for pair in zip(items, wanted, strict=True):
            yield from _paired(*pair)
    else:
        yield _ordered(got, wanted), wanted


def _same_values(got: Any, wanted: Any, relative: float, absolute: float) -> bool:
    got, wanted = np.asarray(got), np.asarray(wanted)
    if got.shape != wanted.shape and not got.size == wanted.size == 1:
        return False
    if wanted.dtype.kind not in "iufc":
        return bool(np.all(got == wanted))
    got = (1.0 * got).astype(complex)  # text that looks like a number fails here
    if wanted.dtype.kind in "iu":
        return np.allclose(got, wanted, 1e-12, 1e-9)
    largest = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
    near_zero = max(absolute, 1e-3 * relative * largest, 1e-12)
    return np.allclose(got, wanted, relative, near_zero + _lost_in_rounding(got), equal_nan=True)


def _lost_in_rounding(got: np.ndarray) -> float:
    """The most that rounding can have moved these numbers, if they look rounded."""
    for decimals in range(FEWEST_DECIMALS, 13):
        if np.array_equal(got.real, got.real.round(decimals)):
            half_step = 0.5 * 10.0**-decimals
            return half_step * np.sqrt(2) if got.imag.any() else half_step
    return 0


def _ordered(got: Any, wanted: Any) -> Any:
    """Return a dictionary, Series or set as a list, and anything else as it is."""
    if isinstance(got, Mapping | pd.Series):
        return _in_order(got, wanted)
    if isinstance(got, Set):
        if isinstance(wanted, tuple):
            raise TypeError("A set has no order, so it cannot stand for a tuple's fields.")
        return sorted(got)
    return got


def _in_order(labelled: Any, wanted: Any) -> list[Any]:
    """List a dictionary or Series: by its labels if they are positions, as with counts."""
    labels = list(labelled.keys())
    positions = range(len(wanted) if isinstance(wanted, list | tuple) else np.size(wanted))
    if len(set(labels)) == len(labels) and all(label in positions for label in labels):
        return [labelled.get(position, 0) for position in positions]
    return [value for _, value in labelled.items()]
