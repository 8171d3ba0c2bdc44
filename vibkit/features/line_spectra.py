"""The diagnoser's features: how far each spectral line stands above the floor around it.

Speed, load and sensor gain move the floor more than they move the lines' height above it. Three
views describe a window, all in decibels: its spectrum, the envelope spectra of its highest
octaves (where impacts ring), and its level in half-octave bands.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from vibkit._internal.validation import Array
from vibkit.recording import Recording
from vibkit.signals.envelope import Band, band_envelope, one_sided
from vibkit.signals.orders import by_angle
from vibkit.signals.spectrum import amplitude_spectrum
from vibkit.signals.statistics import ratio, running_median

HIGHEST_ORDER = 128  # a few harmonics of most gear meshes
HIGHEST_ENVELOPE = {True: 16, False: 500}  # in orders, or in Hz: beyond most defect frequencies
OCTAVES = 4  # for envelopes
HALF_OCTAVES = 16  # for levels
FLOOR_BINS = 161
DRIFT = 0.015  # with no tachometer, lines within this share of each other are pooled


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

    def transform(self, recording: Recording, cover: bool = False) -> Array:
        """Return features shaped (window, feature), from windows that span no gap.

        Windows do not overlap, unless `cover` asks for the whole recording to be covered.
        """
        rows = []
        for stretch in map(recording.cut, recording.stretches()):
            length = length_of(stretch, self.in_orders)
            if length < self.window:
                continue
            count = math.ceil(length / self.window) if cover else length // self.window
            for start in np.linspace(0, length - self.window, count).astype(int):
                rows.append(self._describe(stretch, start).ravel())
        if not rows:
            raise ValueError(
                f"The recording {recording.name!r} is too short: it needs "
                f"{self.window_text} without a gap."
            )
        return np.array(rows, np.float32)

    def columns(self, channels: tuple[str, ...]) -> pd.DataFrame:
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
        views: dict[str, tuple[Band | None, Array]] = {"spectrum": (None, self._cells(reach))}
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
        last = max(2, int(reach / self._spacing))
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

    def _describe(self, stretch: Recording, start: int) -> Array:
        """Return one window's features, shaped (channel, feature)."""
        turns, samples = None, slice(start, start + self.window)
        if self.in_orders and stretch.turns is not None:
            turns = stretch.turns[start : start + self.window + 1]
            samples = slice(int(turns[0] * self.fs), math.ceil(turns[-1] * self.fs) + 1)
            turns = turns - samples.start / self.fs
        x = stretch.signals[:, samples]
        length = fft.next_fast_len(x.shape[1], real=True)
        spectrum, spacing = one_sided(x, length), self.fs / length

        parts = []
        for band, edges in self._views.values():
            if band is None:
                parts.append(self._heights(x, self.fs, turns, edges))
            else:
                steps = fft.next_fast_len(int(2 * (band[1] - band[0]) / spacing) + 2)
                loudness = band_envelope(spectrum, spacing, band, steps)
                parts.append(self._heights(loudness, steps * spacing, turns, edges))

        bounds = np.round(self._level_edges / spacing).astype(int)
        power = np.add.reduceat(np.abs(spectrum) ** 2, bounds[:-1], axis=1) * length / x.shape[1]
        return np.hstack(
            [*parts, 10 * np.log10(power + 1e-10 * power.max(axis=1, keepdims=True) + 1e-300)]
        )

    def _heights(self, x: Array, fs: float, turns: Array | None, edges: Array) -> Array:
        """Return the height in dB of the highest line in each cell."""
        if turns is None:
            segment = round(fs / self._spacing)
        else:
            reach = min(edges[-1] * self._spacing, fs / 2 * np.diff(turns).min())
            angular = by_angle(x, fs, turns, reach)
            x, segment = angular.reshape(len(x), -1), angular.shape[-1] * self.window // 2
        segments = sliding_window_view(x, segment, axis=1)[:, :: segment // 2][:, :3]
        amplitude = np.sqrt(
            np.mean(amplitude_spectrum(segments, 1)[1][..., 1 : edges[-1]] ** 2, axis=1)
        )
        # The second limit keeps rounding error in a noiseless signal from counting as lines.
        floor = np.maximum(
            running_median(amplitude, FLOOR_BINS), 1e-4 * amplitude.max(axis=1, keepdims=True)
        )
        height = np.ones(
            (len(x), edges[-1] - 1)
        )  # a shaft faster than expected leaves the top empty
        height[:, : amplitude.shape[1]] = ratio(amplitude, floor)
        highest = np.maximum.reduceat(height, edges[:-1] - 1, axis=1)
        return 10 * np.log10((highest**2 + self.softness**2) / (1 + self.softness**2))


def length_of(stretch: Recording, in_orders: bool) -> int:
    """Return the length of a gapless recording in whole turns, or in samples."""
    if not in_orders:
        return stretch.n_samples
    return 0 if stretch.turns is None else len(stretch.turns) - 1
