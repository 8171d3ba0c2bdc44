"""One channel under analysis: its spectra at any settings, and what is wrong with its data."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from vibkit._internal.validation import Array
from vibkit.diagnosis.peaks import MOST_WANDER, one_channel, speed_of
from vibkit.diagnosis.quality import check_quality
from vibkit.diagnosis.rotor import FEWEST_TURNS
from vibkit.diagnosis.speed import has_stated_speed, turns_of
from vibkit.recording import Recording
from vibkit.signals.envelope import Band, envelope, impulsive_band
from vibkit.signals.orders import by_angle
from vibkit.signals.spectrum import FLOOR_BINS, Spectrum, averaged_spectrum, find_lines
from vibkit.signals.velocity import POWERS, integrate, is_motion, to_velocity
from vibkit.units import parse_unit

UNITS = {"acceleration": "g", "velocity": "mm/s", "displacement": "µm"}
AS_RECORDED = "as recorded"
MOST_WHOLE = 2**21  # samples that are demodulated or order tracked, which is done in one piece
SAMPLED = 2**17  # samples from which the band is chosen, and the data's quality judged
LOWEST_HZ = 5  # below this, and a third of the shaft's speed, integration mostly amplifies drift
SPECTROGRAM_COLUMNS = 120


class Setup(NamedTuple):
    """What decides a spectrum."""

    spacing: float  #: The line spacing that is asked for, in Hz.
    window: str = "hann"
    averages: int | None = None
    band: Band | None = None  #: The band to demodulate, for an envelope spectrum.
    is_tracked: bool = False  #: Whether to resample at equal angles of the shaft.


class Channel:
    """The longest unbroken stretch of one channel. Its spectra are kept, as a drag reuses them."""

    def __init__(self, recording: Recording, channel: int | str) -> None:
        self.recording, self.has_gaps = one_channel(recording, channel), bool(recording.gaps)
        self.x, self.fs = self.recording.signals[0], self.recording.fs
        self.unit = self.recording.units[0]
        self.shaft_hz, self.wander = speed_of(recording)
        self.has_tacho = self.recording.turns is not None and not has_stated_speed(self.recording)
        self.lowest_hz = min(LOWEST_HZ, (self.shaft_hz or np.inf) / 3)
        self.spectrum, self.lines = cache(self._spectrum), cache(self._lines)
        self.samples = lru_cache(maxsize=2)(self._samples)
        self.impulsive_band, self.problems = cache(self._impulsive_band), cache(self._problems)

    def gain(self, quantity: str, hz: Array) -> Array:
        """Return the factor from the recorded unit to a quantity's, at each frequency."""
        if quantity == AS_RECORDED:
            return np.ones_like(hz)
        return to_velocity(self.unit, hz) / to_velocity(UNITS[quantity], hz)

    def waveform(self, quantity: str, start: float, seconds: float) -> tuple[Array, Array]:
        """Return times and values. An integrated waveform stays clear of the recording's ends."""
        times = 0 if quantity == AS_RECORDED else POWERS[quantity] - POWERS[self.quantity]
        margin = min(len(self.x) // 4, round(2 * self.fs / self.lowest_hz)) if times else 0
        count = min(max(2, round(seconds * self.fs)), len(self.x) - 2 * margin, MOST_WHOLE)
        first = min(max(round(start * self.fs), margin), len(self.x) - margin - count)
        block = self.x[first - margin : first + count + margin]
        if times:
            block = integrate(block, self.fs, times, self.lowest_hz, margin)[margin:-margin]
        scale = self.gain(quantity, np.array(0.5 / np.pi))  # at 1 rad/s only the units differ
        return np.arange(first, first + count) / self.fs, scale * block

    @property
    def quantity(self) -> str:
        """What the sensor measures."""
        return parse_unit(self.unit).quantity if is_motion(self.unit) else AS_RECORDED

    def spectrogram(self, setup: Setup) -> tuple[Array, Array, Array]:
        """Return times, frequencies, and RMS amplitudes shaped (frequency, time)."""
        length = max(16, min(round(self.fs / setup.spacing), len(self.x) // 16))
        span = max(length, len(self.x) // SPECTROGRAM_COLUMNS)
        count = min(SPECTROGRAM_COLUMNS, 4 * len(self.x) // length)
        starts = np.linspace(0, len(self.x) - span, count).astype(int)
        columns = [
            averaged_spectrum(self.x[n : n + span], self.fs, length, setup.window) for n in starts
        ]
        return (starts + span / 2) / self.fs, columns[0].hz, np.transpose([c.rms for c in columns])

    def _samples(self, band: Band | None, is_tracked: bool) -> tuple[Array, float]:
        """Return what is transformed, and its rate. Order tracking holds the mean speed steady."""
        x = self.x[:MOST_WHOLE] if band or is_tracked else self.x
        x = envelope(x, self.fs, band) if band else x
        if not (is_tracked and self.has_tacho and self.shaft_hz):
            return x, self.fs
        angular = by_angle(x, self.fs, turns_of(self.recording))
        return angular.ravel(), angular.shape[1] * self.shaft_hz

    def _spectrum(self, setup: Setup) -> Spectrum:
        x, fs = self.samples(setup.band, setup.is_tracked)
        length = max(16, round(fs / setup.spacing))
        return averaged_spectrum(x, fs, length, setup.window, setup.averages)

    def _lines(self, setup: Setup, fmax: float) -> tuple[Array, Array]:
        """Lines are read with the Hann window, whichever is drawn."""
        wander = 0 if setup.is_tracked and self.has_tacho else min(self.wander, MOST_WANDER)
        hz, rms, averages = self.spectrum(setup._replace(window="hann"))
        count = np.searchsorted(hz, 1.1 * fmax) + FLOOR_BINS
        return find_lines(Spectrum(hz[:count], rms[:count], averages), wander)

    def _impulsive_band(self) -> Band:
        return impulsive_band(self.x[:SAMPLED], self.fs)

    def _problems(self) -> list[str]:
        """Say what is wrong with the data. Clipping is looked for around the largest value."""
        extreme = max(self.x.argmax(), self.x.argmin(), key=lambda n: abs(self.x[n]))
        first = max(0, min(extreme - SAMPLED // 2, len(self.x) - SAMPLED))
        table = check_quality(self.recording.cut(slice(first, first + SAMPLED)), min_seconds=0)
        where = f" near {extreme / self.fs:.3g} s" if len(self.x) > SAMPLED else ""
        found = [
            f"{row.check.capitalize()}{where}: {row.finding}"
            for row in table[table["level"] == "problem"].itertuples()
        ]
        if self._has_ski_slope():
            found.append(
                "Ski slope: drift outweighs the vibration. Let the sensor settle, and check its "
                "mounting, cable and range."
            )
        if self.shaft_hz and (turns := self.shaft_hz * self.recording.seconds) < FEWEST_TURNS:
            found.append(f"Too few turns: {turns:.0f}. Record {FEWEST_TURNS} or more.")
        if self.wander > MOST_WANDER:
            found.append(f"The speed varies by {self.wander:.0%}: choose the axis in orders.")
        if self.has_gaps:
            found.append(f"Gaps: the longest stretch, {self.recording.seconds:.3g} s, is shown.")
        return found

    def _has_ski_slope(self) -> bool:
        """Whether the lowest bins top the velocity spectrum, and not from white noise alone."""
        hz, rms, _ = self.spectrum(Setup(self.lowest_hz / 5, averages=16))
        hz, rms = hz[1:], rms[1:]
        shown = rms * self.gain("velocity" if is_motion(self.unit) else AS_RECORDED, hz)
        low = shown[hz < self.lowest_hz / 2].max(initial=shown[0])
        is_tallest = low > shown[1:][hz[1:] >= self.lowest_hz].max(initial=0)
        return bool(is_tallest and rms[:2].max() > 5 * np.median(rms[:200]))
