"""The diagnoser's features: how far each spectral line stands above the floor around it.

Speed, load and sensor gain move the floor more than they move the lines' height above it. Three
views describe a window, all in decibels: its spectrum, the envelope spectra of its highest
octaves (where impacts ring), and its level in half-octave bands.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from vibkit._internal.validation import Array, TooShort
from vibkit.recording import Recording
from vibkit.signals.envelope import Band, band_envelope
from vibkit.signals.orders import Angles, padded_bins, values_at
from vibkit.signals.statistics import ratio, running_median, without_offset

HIGHEST_ORDER = 128  # a few harmonics of most gear meshes
HIGHEST_ENVELOPE = {True: 16, False: 500}  # in orders, or in Hz: beyond most defect frequencies
OCTAVES = 4  # for envelopes
HALF_OCTAVES = 16  # for levels
FLOOR_BINS = 161
DRIFT = 0.015  # with no tachometer, lines within this share of each other are pooled
BATCH = 16  # windows described at once, which bounds the memory


@dataclass(frozen=True)
class LineSpectra:
    """Turn recordings into one row of features per window (lesson 08).

    Args:
        fs: The recordings' sampling rate.
        window: The length of a window, an even number: turns if `fastest` is given, else samples.
            Each window averages three half-overlapping segments of half its length.
        fastest: The highest shaft speed in Hz to expect, or None to work in Hz, not in orders.
        softness: Lines lower than about this many times the floor are flattened, like noise.
        tracked: Whether `turns` come from a tachometer, rather than from a stated speed.
    """

    fs: float
    window: int
    fastest: float | None
    softness: float = 1.5
    tracked: bool = True

    @property
    def in_orders(self) -> bool:
        """Whether frequencies are measured in orders of the shaft rather than in Hz."""
        return self.fastest is not None

    @property
    def window_text(self) -> str:
        """The length of a window, with its unit."""
        return f"{self.window} turns" if self.in_orders else f"{self.window / self.fs:.3g} s"

    def transform(self, recording: Recording) -> Array:
        """Return features shaped (window, feature), from windows that lie end to end."""
        return self.describe(recording)[0][::2]

    def describe(
        self, recording: Recording, stretches: Sequence[slice] | None = None
    ) -> tuple[Array, Array]:
        """Return the features of half-overlapping windows, and each one's start and end in seconds.

        The windows cover `stretches`, by default the runs between gaps, and never span two.
        """
        rows, spans = [], []
        for stretch in recording.stretches() if stretches is None else stretches:
            for samples, turns, starts in self._batches(recording, stretch):
                rows.append(self._describe(recording.signals[:, samples], turns, starts))
                ends = np.c_[starts[:-2:2], starts[2::2] + self.window / 2]
                if turns is not None:
                    ends = np.interp(ends, np.arange(len(turns)), turns) * self.fs
                spans.append((samples.start + ends) / self.fs)
        if not rows:
            raise TooShort(
                f"The recording {recording.name!r} is too short: it needs "
                f"{self.window_text} without a gap."
            )
        return np.concatenate(rows), np.concatenate(spans)

    @cached_property
    def untracked(self) -> "LineSpectra":
        """The same features in the wider cells that a stated speed needs."""
        return replace(self, tracked=False)

    def pooled(self, rows: Array) -> Array:
        """Turn this object's rows into those of `untracked`."""
        firsts, offset = [], 0
        for (_, own), (_, wide) in zip(
            self._views.values(), self.untracked._views.values(), strict=True
        ):
            firsts.append(offset + np.searchsorted(own, wide[:-1]))
            offset += len(own) - 1
        width = offset + len(self._level_edges) - 1
        by_channel = rows.reshape(len(rows), -1, width)
        cells = np.concatenate([*firsts, np.arange(offset, width)])
        return np.maximum.reduceat(by_channel, cells, axis=2).reshape(len(rows), -1)

    def columns(self, channels: Sequence[str]) -> pd.DataFrame:
        """Return each feature's channel, view, position and the unit of that position."""
        unit = "orders" if self.in_orders else "Hz"
        views = [
            pd.DataFrame(
                {"view": name, "at": (edges[:-1] + edges[1:] - 1) / 2 * self._spacing, "unit": unit}
            )
            for name, (_, edges) in self._views.items()
        ]
        centres = np.sqrt(self._level_edges[:-1] * self._level_edges[1:])
        table = pd.concat(
            [*views, pd.DataFrame({"view": "band level", "at": centres, "unit": "Hz"})]
        )
        return pd.concat([table.assign(channel=name) for name in channels], ignore_index=True)

    @property
    def _spacing(self) -> float:
        """The distance between bins, in orders or in Hz."""
        return 2 / self.window * (1 if self.in_orders else self.fs)

    @cached_property
    def _views(self) -> dict[str, tuple[Band | None, Array]]:
        """For each spectrum, the band whose envelope it shows, and its cells' edges in bins."""
        per_hz = 1 / (self.fastest or 1)
        reach = min(HIGHEST_ORDER if self.in_orders else np.inf, 0.95 * self.fs / 2 * per_hz)
        # The first bin shows only a sensor's drift.
        views: dict[str, tuple[Band | None, Array]] = {"spectrum": (None, self._cells(reach)[1:])}
        for octave in range(OCTAVES):
            low = self.fs / 2 ** (octave + 2)
            reach = min(HIGHEST_ENVELOPE[self.in_orders], low / 2 * per_hz)
            # Its first two bins show only how a line on the band's edge meets the window's ends.
            if reach >= 16 * self._spacing:  # otherwise too few bins to find a floor
                views[f"envelope of {low:.0f}-{2 * low:.0f} Hz"] = (
                    (low, 2 * low),
                    self._cells(reach)[2:],
                )
        return views

    def _cells(self, reach: float) -> Array:
        last = max(3, int(reach / self._spacing))
        if self.in_orders and self.tracked:
            return np.arange(1, last + 2)
        steps = math.ceil(math.log(last + 1) / DRIFT)
        return np.unique(np.geomspace(1, last + 1, steps).round().astype(int))

    @cached_property
    def _level_edges(self) -> Array:
        """Half-octave edges in Hz, down to where a band would hold too few bins to be steady."""
        seconds = self.window / (self.fastest or self.fs)
        edges = self.fs / 2 * 2 ** (-np.arange(HALF_OCTAVES + 1) / 2)
        return edges[: max(2, np.sum(edges >= 40 / seconds))][::-1]

    def _batches(
        self, recording: Recording, stretch: slice
    ) -> Iterator[tuple[slice, Array | None, Array]]:
        """Yield a few windows' samples, their turns, and the start of each of their segments."""
        turns, length = None, stretch.stop - stretch.start
        if self.in_orders:
            turns = turns_within(recording, stretch)
            length = len(turns) - 1
        if length < self.window:
            return
        half = self.window // 2
        windows = 1 + round((length - self.window) / half)
        starts = np.linspace(0, length - half, 2 * windows + 1)
        for first in range(0, windows, BATCH):
            own = starts[2 * first : 2 * (first + BATCH) + 1]
            start, stop = int(own[0]), math.ceil(own[-1]) + half
            if turns is None:
                yield slice(stretch.start + start, stretch.start + stop), None, own - start
            else:
                samples = slice(int(turns[start] * self.fs), math.ceil(turns[stop] * self.fs) + 1)
                yield samples, turns[start : stop + 1] - samples.start / self.fs, own - start

    def _describe(self, x: Array, turns: Array | None, starts: Array) -> Array:
        """Return a batch's features, shaped (window, feature)."""
        x = without_offset(x)
        spectrum, spacing = padded_bins(x, self.fs)
        x = x.astype(np.float32)
        angles = None if turns is None else Angles(turns)
        parts = []
        for band, edges in self._views.values():
            values, fs = x, self.fs
            if band is not None:
                steps = fft.next_fast_len(int(2 * (band[1] - band[0]) / spacing) + 2)
                values, fs = band_envelope(spectrum, spacing, band, steps), steps * spacing
            per_unit = fs / self.fs  # values in a sample of the recording, or in a turn
            if angles is not None:
                reach = min(edges[-1] * self._spacing, fs / 2 * angles.durations.min())
                times, highest = angles.times(reach)
                bins = spectrum, spacing
                if band is not None:
                    bins = padded_bins(values - values.mean(axis=1, keepdims=True), fs)
                values, per_unit = values_at(times.ravel(), *bins, highest), times.shape[1]
            power = _window_power(values, starts * per_unit, round(per_unit * self.window / 2))
            parts.append(self._heights(power, edges))
        parts.append(self._levels(x, turns, starts))
        by_window = np.concatenate(parts, axis=2).swapaxes(0, 1)
        return by_window.reshape(len(by_window), -1).astype(np.float32)

    def _heights(self, power: Array, edges: Array) -> Array:
        """Return the height in dB of the highest line in each cell."""
        power = power[..., 1 : edges[-1]]
        # The second limit keeps rounding error in a noiseless signal from counting as lines.
        floor = np.maximum(
            running_median(power, FLOOR_BINS), 1e-8 * power.max(axis=-1, keepdims=True)
        )
        height = np.ones((*power.shape[:2], edges[-1] - 1))  # a fast shaft leaves the top empty
        height[..., : power.shape[-1]] = ratio(power, floor)
        highest = np.maximum.reduceat(height, edges[:-1] - 1, axis=-1)
        return 10 * np.log10((highest + self.softness**2) / (1 + self.softness**2))

    def _levels(self, x: Array, turns: Array | None, starts: Array) -> Array:
        """Return the mean square in each half octave, in dB."""
        segment = self.window // 2
        if turns is not None:
            starts = np.interp(starts, np.arange(len(turns)), turns) * self.fs
            segment = fft.prev_fast_len(int(segment * np.diff(turns).min() * self.fs), real=True)
        bounds = np.round(self._level_edges[:-1] * segment / self.fs).astype(int)
        bounds[0] = min(bounds[0], 3)  # all but drift, or a tone just below would leak in and out
        power = np.add.reduceat(_window_power(x, starts, segment), bounds, axis=-1).astype(float)
        return 10 * np.log10(power + 1e-10 * power.max(axis=-1, keepdims=True) + 1e-300)


def turns_within(recording: Recording, stretch: slice) -> Array:
    """Return the times of the turns that lie within a run of samples."""
    turns = np.empty(0) if recording.turns is None else recording.turns
    times = np.array([stretch.start - 1e-6, stretch.stop + 1e-6]) / recording.fs
    return turns[slice(*np.searchsorted(turns, times))]


@lru_cache(maxsize=16)
def _hann(length: int) -> Array:
    """A Hann window. It lets 3/8 of the power through, and half of that is at negative Hz."""
    return (np.hanning(length + 1)[:-1] * np.sqrt(2 / (3 / 8))).astype(np.float32)


def _window_power(x: Array, starts: Array, segment: int) -> Array:
    """Return each window's mean square in each bin, shaped (channel, window, bin)."""
    starts = np.minimum(starts.astype(int), x.shape[1] - segment)
    segments = sliding_window_view(x, segment, axis=1)[:, starts].astype(np.float32, copy=False)
    segments -= segments.mean(axis=-1, keepdims=True)
    segments *= _hann(segment)
    power = np.abs(fft.rfft(segments, norm="forward")) ** 2
    return (power[:, :-2:2] + power[:, 1:-1:2] + power[:, 2::2]) / 3
