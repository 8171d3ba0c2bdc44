"""The analyser's four views, each drawn from its settings."""

from collections.abc import Sequence
from itertools import cycle
from types import SimpleNamespace

import numpy as np
import plotly.graph_objects as go

from vibkit._internal.validation import Array
from vibkit.diagnosis.analysis import AS_RECORDED, UNITS, Channel, Setup
from vibkit.diagnosis.machine import Excitation, Machine, name_line
from vibkit.diagnosis.peaks import MOST_WANDER
from vibkit.figures.base import ACCENT, INK, PALETTE, Axis, Trace, figure, line, markers, plain
from vibkit.figures.signals import source_of, with_unit
from vibkit.units import conversion

SNAP = 0.01  # of Fmax: how near a dragged cursor must come to a peak
MOST_HARMONICS, SIDEBANDS = 20, 4
DECIBELS = 80  # the range of a dB scale
ROWS = 200  # of a spectrogram
UNMARKED = ("0.5x", "oil whirl")  # any shaft can have these, so they are only named
OVERLAY = "rgba(110, 110, 110, 0.7)"
MARKER_DASHES = ["dot", "dash", "dashdot", "longdash", "longdashdot"]
MARKER_COLOURS = (*PALETTE[2:], "#999933", "#44AA99", INK)


class View:
    """One picture: a channel, any second one laid over it, and the settings of `analyse`."""

    def __init__(self, channels: Sequence[Channel], machine: Machine, now: SimpleNamespace) -> None:
        self.channels, self.now, self.main = channels, now, channels[0]
        self.sources = machine.forcing_frequencies(
            self.main.shaft_hz, min(self.main.wander, MOST_WANDER)
        )
        # Impacts are demodulated as the sensor gave them.
        is_plain = now.view == "envelope" or self.main.quantity == AS_RECORDED
        self.quantity = AS_RECORDED if is_plain else now.quantity
        self.unit = UNITS.get(self.quantity, self.main.unit)
        if self.quantity != AS_RECORDED and channels[-1].quantity == AS_RECORDED:
            raise channels[-1].recording.mismatch("units", [self.main.unit])
        band = None
        if now.view == "envelope":
            band = self.main.impulsive_band() if now.band == "kurtogram" else now.band
        averages = None if now.averages == "all" else now.averages
        is_tracked = now.axis == "orders" and self.main.has_tacho
        self.setup = Setup(now.fmax / now.lines, now.window, averages, band, is_tracked)

    def per_hz(self, channel: Channel) -> float:
        """Return the factor from Hz to the frequency axis's unit."""
        if self.now.axis == "orders":
            return 1 / (channel.shaft_hz or self.main.shaft_hz or 1)
        return 60 if self.now.axis == "CPM" else 1

    def peaks(self) -> tuple[Array, Array]:
        """Return the frequency and the height of each peak on the screen."""
        hz, rms = self.main.lines(self.setup, self.now.fmax)
        shown = (hz >= self.main.lowest_hz) & (hz <= self.now.fmax)
        return hz[shown], rms[shown] * self.main.gain(self.quantity, hz[shown])

    def snapped(self, hz: float) -> float:
        """Return the peak that a dragged cursor jumps to: the tallest, weighed by its nearness."""
        at, heights = self.peaks()
        pull = heights * np.maximum(1 - np.abs(at - hz) / (SNAP * self.now.fmax), 0) ** 4
        return float(at[pull.argmax()]) if pull.any() else hz

    def read(self, hz: float) -> tuple[float, float, bool]:
        """Return the frequency and height of a peak at `hz` and True, or else the spectrum's."""
        (at, heights), (bins, rms, _) = self.peaks(), self.main.spectrum(self.setup)
        if len(at) and (miss := np.abs(at - hz)).min() <= max(bins[1] / 2, 0.001 * hz):
            return at[miss.argmin()], heights[miss.argmin()], True
        gain = self.main.gain(self.quantity, np.array(max(hz, bins[1])))
        return hz, float(np.interp(hz, bins, rms) * gain), False

    def cursor(self) -> tuple[float, float]:
        """Return the cursor's frequency and the sidebands' spacing. Unset, they find a peak."""
        at, heights = self.peaks()
        tallest = at[heights.argmax()] if len(at) else self.now.fmax / 10
        hz = self.read(self.now.cursor_hz or tallest)[0]
        spacing = self.now.spacing_hz or self.main.shaft_hz or self.now.fmax / 20
        beside = self.read(hz + spacing)[0] - hz
        return hz, beside if beside > spacing / 2 else spacing

    def reading(self) -> str:
        """Say what lies under the cursor."""
        if self.now.cursor == "off":
            return "The cursor is off."
        (hz, spacing), shaft_hz = self.cursor(), self.main.shaft_hz
        _, height, is_peak = self.read(hz)

        def spelled(hz: float) -> str:
            return f"{hz:.2f} Hz, {60 * hz:,.0f} CPM" + (
                f", {hz / shaft_hz:.3f}x" if shaft_hz else ""
            )

        text = f"Cursor: {spelled(hz)}: {height:.3g} {self.unit} RMS"
        source = name_line(hz, self.main.spectrum(self.setup).hz[1], self.sources)
        text += (f". It can be: {source}." if source else ".") if is_peak else ", on no peak."
        return text + (f" Spacing: {spelled(spacing)}." if self.now.cursor == "sideband" else "")

    def waveform(self) -> go.Figure:
        """Draw a time block."""
        traces = []
        for channel in self.channels:
            time, x = channel.waveform(self.quantity, self.now.start, self.now.seconds)
            traces.append(self._trace(channel, time, x * self._to_main(channel)))
        shown = traces[0]["y"]
        title = f"Waveform: peak-to-peak {np.ptp(shown):.3g} {self.unit}"
        return self._figure(traces, title, "Time (s)", self._label(""))

    def spectrum(self) -> go.Figure:
        """Draw the spectrum or the envelope spectrum, with its markers and cursors."""
        traces, top = [], self.now.fmax * self.per_hz(self.main)
        for channel in self.channels:
            hz, rms, _ = channel.spectrum(self.setup)
            at = hz * self.per_hz(channel)
            shown = (hz > 0) & (at <= top + at[1])
            heights = rms[shown] * channel.gain(self.quantity, hz[shown]) * self._to_main(channel)
            traces.append(self._trace(channel, at[shown], self._scaled(heights)))
        # A ski slope may run off the top, so that it does not flatten the rest.
        lowest = min(self.main.lowest_hz * self.per_hz(self.main), top / 2)
        tallest = max(trace["y"][trace["x"] >= lowest].max(initial=-400) for trace in traces)
        tallest = self._scaled(self.peaks()[1]).max(initial=tallest)
        span = [tallest - DECIBELS, tallest + 6] if self.now.scale == "dB" else [0, 1.12 * tallest]
        traces = [*self._markers(span), *traces, *self._cursors()]

        hz, _, averages = self.main.spectrum(self.setup)
        band = self.setup.band
        title = f"Envelope spectrum of {band[0]:.0f} to {band[1]:.0f} Hz" if band else "Spectrum"
        title += f": Δf {hz[1]:.3g} Hz, {averages} average{'s' * (averages > 1)}"
        y = {"title": self._label(" RMS", self.now.scale), "range": span}
        return self._figure(traces, title, self._frequency_axis(), y)

    def spectrogram(self) -> go.Figure:
        """Draw the spectrum against time. Where lines share a pixel, the tallest is drawn."""
        times, hz, rms = self.main.spectrogram(self.setup)
        shown = np.flatnonzero(
            (hz >= min(self.main.lowest_hz, hz[1])) & (hz <= max(self.now.fmax, hz[2]))
        )
        shown = shown[shown > 0]
        rows = np.arange(0, len(shown), -(-len(shown) // ROWS))
        heights = rms[shown] * self.main.gain(self.quantity, hz[shown])[:, None]
        z = self._scaled(np.maximum.reduceat(heights, rows)).astype(np.float32)
        centres = np.add.reduceat(hz[shown], rows) / np.diff(rows, append=len(shown))
        trace: Trace = {
            "type": "heatmap",
            "x": times,
            "y": centres * self.per_hz(self.main),
            "z": z,
        }
        trace |= {"zmin": z.max() - 60 if self.now.scale == "dB" else 0, "zmax": z.max()}
        bar = {"title": {"text": plain(self._label(" RMS", self.now.scale)), "side": "right"}}
        trace |= {"colorscale": "Viridis", "colorbar": bar | {"thickness": 12}}
        title = f"Spectrogram: Δf {hz[1]:.3g} Hz"
        return self._figure([trace], title, "Time (s)", self._frequency_axis())

    def _markers(self, span: Sequence[float]) -> list[Trace]:
        """Broken lines: each source's own frequency or, of one source, every harmonic."""
        traces = []
        for source, color, dash in zip(self.sources, cycle(MARKER_COLOURS), cycle(MARKER_DASHES)):
            if self.now.markers == source.name:
                traces.append(self._marker(source, MOST_HARMONICS, span, color, "dot"))
            elif self.now.markers == "all" and source.name not in UNMARKED:
                traces.append(self._marker(source, 1, span, color, dash))
        return [trace for trace in traces if len(trace["x"])]

    def _marker(
        self, source: Excitation, count: int, span: Sequence[float], color: str, dash: str
    ) -> Trace:
        is_supply = source.name.startswith("line frequency")  # it shows at twice its frequency
        hz = source.hz * np.arange(1, max(count, 1 + is_supply) + 1)
        at = hz[hz <= self.now.fmax] * self.per_hz(self.main)
        name = source.name.partition(" (")[0]
        return line(np.repeat(at, 3), np.tile([*span, np.nan], len(at)), name, color, dash=dash)

    def _cursors(self) -> list[Trace]:
        """A ring at each harmonic or sideband, which is filled where there is a peak."""
        if self.now.cursor == "off":
            return []
        hz, spacing = self.cursor()
        wanted = hz * np.arange(1, MOST_HARMONICS + 1)
        if self.now.cursor == "sideband":
            wanted = hz + spacing * np.arange(-SIDEBANDS, SIDEBANDS + 1)
        found = [self.read(each) for each in wanted if 0 < each <= self.now.fmax]
        at, heights, is_peak = np.reshape(found, (-1, 3)).T
        symbols = np.where(is_peak, "circle", "circle-open").tolist()
        at, heights = at * self.per_hz(self.main), self._scaled(heights)
        return [markers(at, heights, color=ACCENT, size=8, symbol=symbols)]

    def _to_main(self, channel: Channel) -> float:
        """Return the factor that brings a channel, as recorded, to the main one's unit."""
        if self.quantity != AS_RECORDED:
            return 1.0
        if (factor := conversion(channel.unit, self.unit)) is None:
            raise channel.recording.mismatch("units", [self.unit])
        return factor

    def _scaled(self, heights: Array) -> Array:
        return 20 * np.log10(np.maximum(heights, 1e-20)) if self.now.scale == "dB" else heights

    def _trace(self, channel: Channel, x: Array, y: Array) -> Trace:
        is_main = channel is self.main
        name = channel.recording.name or ("recording" if is_main else "other")
        color = PALETTE[0] if is_main else OVERLAY
        return line(x, y, name if len(self.channels) > 1 else "", color, width=1.2)

    def _label(self, detection: str, scale: str = "linear") -> str:
        what = "Signal" if self.quantity == AS_RECORDED else self.quantity.capitalize()
        what = "Envelope" if self.setup.band else what
        if scale == "dB":
            return f"{what} (dB re 1 {self.unit or 'unit'})"
        return with_unit(what, self.unit and self.unit + detection)

    def _frequency_axis(self) -> Axis:
        top = self.now.fmax * self.per_hz(self.main)
        return {"title": f"Frequency ({self.now.axis})", "range": [0, top]}

    def _figure(self, traces: Sequence[Trace], title: str, x: Axis, y: Axis) -> go.Figure:
        origin = source_of([channel.recording for channel in self.channels])
        return figure(traces, title, x, y, origin, height=330, legend={"font": {"size": 11}})
