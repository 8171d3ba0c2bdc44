"""A vibration recording: samples that carry their rate, names and units."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import compress, pairwise
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import signal

from vibkit._internal.validation import Array, as_samples, as_turns, check_positive
from vibkit.units import conversion, plain, split_unit

Origin: TypeAlias = Literal["simulated", "measured", "supplied"]
RATE_TOLERANCE = 0.01  # two clocks this close were set to the same rate
RUN_NUMBER = re.compile(r"^(x|run|test|take|file|rec|data|meas)_?\d+[_.](?=[^\W\d])", re.I)


class Recording:
    """One stretch of measurement from one or more sensors (lesson 01).

    Args:
        signals: Samples shaped (channel, sample), or (sample,) for one channel.
        fs: Sampling rate in Hz.
        channels: A name for each channel.
        units: One unit for all channels, or one each. Unknown units are empty strings.
        name: What to call the recording in figures and messages.
        turns: Times in seconds (sample index / fs) at which the shaft completes a turn.
        gaps: Indices of the samples that follow a break. No window spans one.
        simulated: Whether the samples were computed rather than measured.
        notes: Sentences that say what was left out, repaired or assumed. Copies keep them.
        measured: Whether the samples are known to come from a sensor. A figure says "simulated",
            "measured" or, if neither is stated, "as supplied".
        recorded_at: When it was made, as a datetime or as text such as "2026-03-01 08:00". A time
            with a zone is kept as UTC. Text with the year last is kept until it is put in order.

    >>> vk.Recording(np.zeros((2, 5000)), fs=2500, channels=["x", "y"], units="g").seconds
    2.0
    """

    def __init__(
        self,
        signals: ArrayLike,
        fs: float,
        channels: str | Sequence[str] | None = None,
        units: str | Sequence[str] | None = None,
        name: str = "",
        turns: ArrayLike | None = None,
        gaps: Sequence[int] = (),
        simulated: bool = False,
        notes: str | Sequence[str] = (),
        measured: bool = False,
        recorded_at: datetime | str | None = None,
    ) -> None:
        check_positive(fs, "fs")
        self.signals = np.atleast_2d(as_samples(signals, "signals", 2 if channels is None else 1))
        # A name for each row settles which way round they are, however short a cut is.
        is_named = channels is not None and len(channels) == len(self.signals)
        if self.signals.ndim != 2 or (len(self.signals) > self.n_samples and not is_named):
            raise ValueError(
                f"signals must have the shape (channel, sample), not {self.signals.shape}. "
                "If each column is a channel, pass signals.T."
            )
        count = len(self.signals)
        if channels is None:
            channels = [f"channel {number}" for number in range(1, count + 1)]
        if units is None or isinstance(units, str):
            units = [units or ""] * count
        self.fs = float(fs)
        self.channels = _one_per_channel(channels, count, "channels")
        self.units = _one_per_channel(units, count, "units")
        self.name = str(name)
        self.turns = None if turns is None else as_turns(turns)
        self.gaps = tuple(sorted({int(gap) for gap in gaps}))
        self.simulated, self.measured = simulated, measured and not simulated
        self.recorded_at = None if recorded_at is None else as_time(recorded_at)
        self.notes = (notes,) if isinstance(notes, str) else tuple(dict.fromkeys(notes))
        if not all(0 < gap < self.n_samples and gap == int(gap) for gap in gaps):
            raise ValueError(f"gaps must be sample indices from 1 to {self.n_samples - 1}.")

    def __repr__(self) -> str:
        origin = "simulated, " if self.simulated else ""
        return (
            f"<Recording {self.name!r}: {origin}{self.seconds:.4g} s at {self.fs:g} Hz, "
            f"channels {list(self.channels)} in {list(self.units)}>"
        )

    @property
    def n_samples(self) -> int:
        """Samples in each channel."""
        return self.signals.shape[1]

    @property
    def seconds(self) -> float:
        """Recorded time, not counting gaps."""
        return self.n_samples / self.fs

    @property
    def time(self) -> Array:
        """The time of each sample in seconds, not counting gaps."""
        return np.arange(self.n_samples) / self.fs

    @property
    def shaft_hz(self) -> float | None:
        """The typical shaft speed in turns per second, or None without `turns`."""
        return None if self.turns is None else float(1 / np.median(np.diff(self.turns)))

    @property
    def origin(self) -> Origin:
        """Where the samples are said to come from: "simulated", "measured" or just "supplied"."""
        return "simulated" if self.simulated else "measured" if self.measured else "supplied"

    def replace(self, **changes: Any) -> "Recording":
        """Return a new recording with some of the constructor's arguments changed."""
        return Recording(**(vars(self) | changes))

    def select(self, *channels: int | str) -> "Recording":
        """Return only these channels, each given by name or by position."""
        rows = []
        for channel in channels:
            if channel not in (*self.channels, *range(len(self.channels))):
                raise ValueError(f"There is no channel {channel!r}. Choose from {self.channels}.")
            rows.append(self.channels.index(channel) if isinstance(channel, str) else channel)
        return self.replace(
            signals=self.signals[rows],
            channels=[self.channels[row] for row in rows],
            units=[self.units[row] for row in rows],
        )

    def with_speed(self, shaft_hz: float) -> "Recording":
        """Let a known steady speed, in turns per second, stand in for a tachometer."""
        check_positive(shaft_hz, "shaft_hz")
        if shaft_hz > self.fs / 2:
            raise ValueError(
                f"shaft_hz={shaft_hz:g} is above half the sampling rate. Is it in rpm?"
            )
        if self.seconds * shaft_hz < 1:
            raise ValueError(f"The recording {self.name!r} is too short: it is under one turn.")
        return self.replace(turns=np.arange(int(self.seconds * shaft_hz) + 1) / shaft_hz)

    def stretches(self, without: Sequence[slice] = ()) -> list[slice]:
        """Return the runs of samples that lie between gaps, less any that are to be cut out."""
        cuts = [end for cut in without for end in (cut.start, cut.stop)]
        ends = sorted({0, *self.gaps, *cuts, self.n_samples})
        is_kept = np.ones(len(ends) - 1, bool)
        for cut in without:
            is_kept[bisect_left(ends, cut.start) : bisect_left(ends, cut.stop)] = False
        return [slice(*pair) for pair in compress(pairwise(ends), is_kept)]

    def cut(self, samples: slice) -> "Recording":
        """Return a run of samples, with the turns and gaps that fall within it."""
        start, stop, step = samples.indices(self.n_samples)
        if step != 1:
            raise ValueError(
                "cut takes no step, as skipping samples would alias. "
                "To lower the rate, use .resampled(fs)."
            )
        turns = None
        if self.turns is not None:
            times = np.array([start, stop]) / self.fs
            first, last = np.searchsorted(self.turns, times + [-1e-9, 1e-9])
            turns = np.maximum(self.turns[first:last] - times[0], 0) if last - first >= 2 else None
        inside = self.gaps[bisect_right(self.gaps, start) : bisect_left(self.gaps, stop)]
        gaps = [gap - start for gap in inside]
        return self.replace(signals=self.signals[:, start:stop], turns=turns, gaps=gaps)

    def longest_stretch(self) -> "Recording":
        """Return the longest part that has no gap."""
        longest = max(self.stretches(), key=lambda stretch: stretch.stop - stretch.start)
        return self.cut(longest) if self.gaps else self

    def resampled(self, fs: float) -> "Recording":
        """Return the recording at another rate. Whatever lies above fs / 2 is filtered out."""
        check_positive(fs, "fs")
        if fs == self.fs:
            return self
        # The ends are rounded, not the lengths, so that many gaps add up to no drift.
        ends = np.round(np.array([*self.gaps, self.n_samples]) * fs / self.fs).astype(int)
        ends[-1] = max(1, ends[-1])
        pieces = [
            signal.resample(self.signals[:, stretch], length, axis=1)
            for stretch, length in zip(self.stretches(), np.diff(ends, prepend=0), strict=True)
            if length
        ]
        gaps = np.cumsum([piece.shape[1] for piece in pieces[:-1]])
        return self.replace(signals=np.hstack(pieces), fs=fs, gaps=gaps)

    def windows(self, length: int, step: int | None = None) -> Array:
        """Cut windows of `length` samples, `step` apart, shaped (window, channel, sample)."""
        starts = [
            start
            for stretch in self.stretches()
            for start in range(stretch.start, stretch.stop - length + 1, step or length)
        ]
        if not starts:
            raise ValueError(
                f"The recording {self.name!r} is too short: it has no unbroken stretch of "
                f"{length / self.fs:.4g} s. Use shorter windows or a longer recording."
            )
        return np.stack([self.signals[:, start : start + length] for start in starts])

    def matched(self, fs: float, channels: Sequence[str], units: Sequence[str]) -> "Recording":
        """Return the recording at this rate, in this channel order and in these units.

        Known units of one quantity, such as g and m/s², are converted, and `notes` says so. A rate
        that differs by more than 1%, other channels or any other units are an error.
        """
        if abs(self.fs - fs) > RATE_TOLERANCE * fs:
            raise self.rate_mismatch(fs)
        if (self.channels, self.units) == (tuple(channels), tuple(units)):
            return self.resampled(fs)
        own, wanted = channel_keys(self.channels), channel_keys(channels)
        if sorted(own) != sorted(wanted):
            raise self.mismatch("channels", channels)
        same = self if own == wanted else self.select(*map(own.index, wanted))
        signals, notes = same.signals.copy(), list(self.notes)
        for row, old, new in zip(signals, same.units, units, strict=True):
            if (factor := conversion(old, new)) is None:
                raise self.mismatch("units", units)
            if factor != 1:
                row *= factor
                notes.append(f"Values in {old} were converted to {new}, to match the others.")
        if list(map(plain, same.channels)) != list(map(plain, channels)):
            notes.append(f"The channels {list(same.channels)} were taken for {list(channels)}.")
        same = same.replace(signals=signals, channels=channels, units=units, notes=notes)
        return same.resampled(fs)

    def rate_mismatch(self, fs: float) -> ValueError:
        """Return the error for a sampling rate that differs from the others'."""
        return ValueError(
            f"The recording {self.name!r} has a sampling rate of {self.fs:g} Hz, but the "
            f"others have {fs:g} Hz. Use one recorder at one rate for them all. In a script, "
            f".resampled({min(fs, self.fs):g}) can bring one recorder's faster files down."
        )

    def mismatch(self, what: str, theirs: Sequence[str]) -> ValueError:
        """Return the error for "channels" or "units" that differ from `theirs`."""
        return ValueError(
            f"The recording {self.name!r} has the {what} {list(getattr(self, what))}, but the "
            f"others have {list(theirs)}. Use the same {what} throughout; if only their names "
            f"differ, use .replace({what}=...), or give {what}= for a file that states none."
        )


def check_is_recording(recording: object) -> None:
    """Refuse anything but one `Recording`."""
    if not isinstance(recording, Recording):
        raise ValueError("Pass one Recording. Wrap an array as vk.Recording(signals, fs).")


def channel_keys(names: Sequence[str]) -> list[str]:
    """Return channels' names as they are compared between recordings.

    Case and spacing do not count. Nor does a run's number that leads them all, as in
    "X105_DE_time", or a known unit at the end, which `units` holds.
    """
    runs = {match[0] if (match := RUN_NUMBER.match(name)) else "" for name in names}
    run = runs.pop() if len(runs) == 1 else ""
    keys = [plain(split_unit(name.removeprefix(run), known_only=True)[0]) for name in names]
    return keys if len(set(keys)) == len(keys) else [plain(name) for name in names]


class UTCTime(datetime):
    """A time that is known to be UTC. It has no zone, so that it compares with local times."""

    @classmethod
    def of(cls, time: datetime) -> "UTCTime":
        """Convert a time that has a zone."""
        utc = time.astimezone(UTC)
        return cls.combine(utc.date(), utc.time())


def as_time(value: datetime | str) -> datetime | str:
    """Return a time with no zone or, if it is not spelled with the year first, the text."""
    if isinstance(value, UTCTime):
        return value
    try:
        time = datetime.fromisoformat(str(value))
    except ValueError:
        return str(value)
    return UTCTime.of(time) if time.tzinfo else time


def _one_per_channel(names: str | Sequence[str], count: int, what: str) -> tuple[str, ...]:
    names = [names] if isinstance(names, str) else names
    if len(names) != count:
        raise ValueError(f"signals has {count} channel(s), but {what} lists {len(names)}.")
    return tuple(str(name) for name in names)
