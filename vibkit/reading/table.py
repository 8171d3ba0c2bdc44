"""What every file format is reduced to, before anyone decides which column is what."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from vibkit._internal.validation import Array

MOST_BYTES = 8_000_000_000  # of a file, or of all that an archive unpacks to
MOST_VALUES = 400_000_000  # an hour of three channels and time at 25.6 kHz has 369 million


class ReadError(ValueError):
    """A file cannot be read rightly as it stands. The message says what would settle it."""


@dataclass(eq=False)
class Column:
    """A run of numbers with whatever the file says about it. Missing values are NaN."""

    name: str
    values: Array
    unit: str = ""
    fs: float | None = None  #: The sampling rate, if the file states one.
    is_signal: bool = False  #: Whether the format itself says that this is a waveform.


@dataclass
class Table:
    """A file's columns, and what its header says about all of them."""

    columns: list[Column]
    axis_unit: str = ""  #: The stated unit of the horizontal axis.
    breaks: list[int] = field(default_factory=list)  #: Rows that follow an interruption.
    simulated: bool = False


def spectrum_error(because: str) -> ReadError:
    """Return the error for a file that holds a spectrum."""
    return ReadError(
        f"it holds a spectrum, not a waveform ({because}). Export the time signal instead."
    )


def check_size(amount: float, limit: int, what: str) -> None:
    """Refuse a file past one of the two limits."""
    if amount > limit:
        raise ReadError(
            f"it comes to {amount:,.0f} {what}, past the limit of {limit:,}. "
            "Split it into shorter recordings."
        )


def choose_part(sizes: Mapping[str, int], wanted: str | None) -> str:
    """Pick the archive member, sheet or group that holds the recording, or ask which."""
    if wanted is not None:
        matches = [name for name in sizes if name.casefold() == wanted.casefold()]
        if not matches:
            raise ReadError(f"it has no part {wanted!r}. Choose part= from {list(sizes)}.")
        return matches[0]
    data = {
        name: size for name, size in sizes.items() if not re.match(r"meta(data)?\b", name, re.I)
    }
    large = [name for name, size in data.items() if size > 0.02 * max(data.values())]
    if not large:
        raise ReadError("it is empty.")
    for names in large, [name for name in large if re.search("accel|vibr", name, re.I)]:
        if len(names) == 1:
            return names[0]
    raise ReadError(f"it holds several recordings. Choose one of {large[:20]} with part=.")
