"""The analyser: an explorer for any recording, with no baseline."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from functools import cache
from types import SimpleNamespace
from typing import Any

import ipywidgets as widgets
import numpy as np

from vibkit._internal.validation import check_count, check_positive
from vibkit.diagnosis.analysis import AS_RECORDED, MOST_WHOLE, UNITS, Channel
from vibkit.diagnosis.machine import Machine
from vibkit.diagnosis.rotor import FEWEST_TURNS
from vibkit.explorers.base import Explorer, Part
from vibkit.explorers.controls import choice, nearest, slider, switch
from vibkit.explorers.handles import Handle, Place, Values
from vibkit.figures.analyser import UNMARKED, View
from vibkit.figures.signals import listen
from vibkit.kinematics import Bearing, GearPair
from vibkit.recording import Recording
from vibkit.signals.envelope import Band, check_band
from vibkit.signals.velocity import is_motion

ROUND = [step * 10**power for power in range(7) for step in (1, 2, 5)]
WINDOWS = {"Hann": "hann", "flat-top": "flattop", "rectangular": "boxcar"}
FOR_ALL = "view channel sound"
FOR_SPECTRA = "axis scale fmax lines window"
FOR_CURSORS = "averages markers cursor cursor_hz spacing_hz overlay"
#: The controls that each view shows.
VIEWS = {
    "waveform": f"{FOR_ALL} quantity start seconds overlay".split(),
    "spectrum": f"{FOR_ALL} quantity {FOR_SPECTRA} {FOR_CURSORS}".split(),
    "envelope": f"{FOR_ALL} band {FOR_SPECTRA} {FOR_CURSORS}".split(),
    "spectrogram": f"{FOR_ALL} quantity {FOR_SPECTRA}".split(),
}


def analyse(
    recording: Recording,
    other: Recording | None = None,
    *,
    bearing: Bearing | None = None,
    gears: GearPair | Sequence[GearPair] | None = None,
    blades: int | None = None,
    belt_hz: float | None = None,
    supply_hz: float | None = None,
    **settings: Any,
) -> Explorer:
    """Open a recording in the analyser (lesson 14). Its spectra are those of Welch (1967).

    `other` is a second recording to lay over it. The machine's facts are as in `peaks`. Every
    control is a keyword, and the analyser shows the call that reproduces its view. Frequencies are
    given in Hz, whatever the axis.

    Keyword Args:
        view: "waveform", "spectrum", "envelope" or "spectrogram".
        channel: Its name or position.
        quantity: "acceleration", "velocity" or "displacement", if the unit is known.
        axis: "Hz", "CPM" or, with a speed, "orders".
        scale: "linear" or "dB".
        fmax: The highest frequency shown.
        lines: How many lie below `fmax`, if the recording is long enough.
        window: "hann", "flattop" or "boxcar".
        averages: The most segments to average, or "all".
        band: The (low, high) to demodulate, or "kurtogram" to have it chosen.
        markers: "all", "none", or one source whose harmonics to mark, such as "belt".
        cursor: "harmonic", "sideband" or "off".
        cursor_hz: Where it is. At 0, it takes the tallest peak.
        spacing_hz: Of the sidebands. At 0, it is the shaft's speed.
        start: Of the waveform, in seconds.
        seconds: The waveform's length.
        overlay: Whether `other` is drawn.
        sound: Whether to show a player.

    >>> x = 0.1 * np.sin(2 * np.pi * 148.2 * np.arange(8000) / 4000)
    >>> analyser = vk.analyse(vk.Recording(x, 4000, units="g"), axis="CPM")
    >>> print(*analyser.parts[::2], sep="\\n")
    Cursor: 148.20 Hz, 8,892 CPM: 0.745 mm/s RMS.
    vk.analyse(recording, axis='CPM')
    """
    machine = Machine("", bearing, gears=gears, blades=blades, belt_hz=belt_hz, supply_hz=supply_hz)
    return Analyser(recording, other, machine, settings)


class Analyser(Explorer):
    """The controls of `analyse`, tied to a `View`."""

    def __init__(
        self,
        recording: Recording,
        other: Recording | None,
        machine: Machine,
        settings: dict[str, Any],
    ) -> None:
        if not isinstance(other, Recording | None):
            raise ValueError("other must be a second Recording. Give each setting by its name.")
        self.machine, self.has_other = machine, other is not None
        first = Channel(recording, settings.pop("channel", 0))
        (name,) = first.recording.channels
        self._channel = cache(lambda key: first if key == name else Channel(recording, key))
        self._other = cache(lambda key: _same_channel(key, recording, other or recording))
        self._sound = cache(lambda name: listen(self._channel(name).recording))
        controls = _controls(recording, first, machine, self.has_other)
        self._defaults = {key: control.value for key, control in controls.items()}
        # Fmax comes first, as it sets the cursors' range.
        controls["fmax"].observe(lambda _: _fit_cursors(controls), "value")
        _fit_cursors(controls)
        for key in sorted(settings, key=lambda key: key != "fmax"):
            _set(controls, key, settings[key], recording)
        controls["channel"].value = name
        # What leaves no choice gets no control.
        fixed = [key for key, each in controls.items() if len(getattr(each, "options", "ab")) < 2]
        fixed += [] if self.has_other else ["overlay"]
        self._fixed = {key: self._defaults[key] for key in fixed}
        drag = [
            Handle(("cursor_hz",), 0, self._cursor_grip, self._cursor_moved),
            Handle(("spacing_hz",), 0, self._spacing_grip, self._spacing_moved),
        ]
        super().__init__(
            self._draw, {k: v for k, v in controls.items() if k not in fixed}, drag=drag
        )
        controls["view"].observe(self._arrange, "value")
        controls["cursor"].observe(self._arrange, "value")
        self._arrange()

    def _view(self, now: Values) -> View:
        now = self._fixed | dict(now)
        channels = [self._channel(now["channel"])]
        if now["overlay"]:
            channels.append(self._other(now["channel"]))
        return View(channels, self.machine, SimpleNamespace(**now))

    def _draw(self, **now: Any) -> list[Part]:
        view, name = self._view(now), now["view"]
        notes = view.main.problems() + [
            f"In the other recording: {each}" for c in view.channels[1:] for each in c.problems()
        ]
        if name in ("waveform", "spectrogram"):
            picture = view.waveform() if name == "waveform" else view.spectrogram()
            reading = f"{view.main.recording.seconds:.4g} s at {view.main.fs:g} Hz."
        else:
            picture, reading = view.spectrum(), view.reading()
            notes += _notes_on_settings(view)
        warning = "".join(f" ⚠ {note}" for note in notes)
        sound = [self._sound(view.now.channel)] if now["sound"] else []
        return [reading + warning, picture, self._code(now), *sound]

    def _code(self, now: Values) -> str:
        """Return the call that opens this view."""
        given = {key: value for key, value in vars(self.machine).items() if value}
        given |= {key: now[key] for key in now if now[key] != self._defaults[key]}
        arguments = ["recording", *["other"] * self.has_other]
        arguments += [f"{key}={_as_code(value)}" for key, value in given.items()]
        return f"vk.analyse({', '.join(arguments)})"

    def _arrange(self, _change: object = None) -> None:
        """Show only the controls that do something in this view."""
        now = self.values
        idle = {"spacing_hz": now["cursor"] != "sideband", "cursor_hz": now["cursor"] == "off"}
        shown = [key for key in now if key in VIEWS[now["view"]] and not idle.get(key)]
        self.children[0].children = [self.controls[key] for key in shown]

    def _grip(self, now: Values, modes: Sequence[str], steps: int) -> list[Place]:
        """Return the place of the cursor, or of the sideband so many steps above it."""
        if now["view"] not in ("spectrum", "envelope") or now["cursor"] not in modes:
            return []
        try:
            view = self._view(now)
            hz, spacing = view.cursor()
        except ValueError:  # the picture says why
            return []
        return [(float((hz + steps * spacing) * view.per_hz(view.main)), None)]

    def _cursor_grip(self, now: Values) -> list[Place]:
        return self._grip(now, ["harmonic", "sideband"], 0)

    def _spacing_grip(self, now: Values) -> list[Place]:
        return self._grip(now, ["sideband"], 1)

    def _cursor_moved(self, now: Values, _grip: int, x: float, _y: float) -> tuple[float]:
        view = self._view(now)
        return (max(view.snapped(x / view.per_hz(view.main)), view.setup.spacing),)

    def _spacing_moved(self, now: Values, grip: int, x: float, y: float) -> tuple[float]:
        view = self._view(now)
        return (
            max(abs(self._cursor_moved(now, grip, x, y)[0] - view.cursor()[0]), view.setup.spacing),
        )


def _controls(
    recording: Recording, channel: Channel, machine: Machine, has_other: bool
) -> dict[str, widgets.ValueWidget]:
    """Return every control at its default. What the recording cannot give is not offered."""
    shaft_hz, nyquist, seconds = channel.shaft_hz, channel.fs / 2, channel.recording.seconds
    sources = machine.forcing_frequencies(shaft_hz, 0)
    is_known = any(map(is_motion, recording.units))
    quantities = list(UNITS) if is_known else [AS_RECORDED]
    fmaxes = {f"{hz:g} Hz": hz for hz in [*(n for n in ROUND if 10 <= n < nyquist), nyquist]}
    # Enough for the shaft's low harmonics, and for three of the highest forcing frequency.
    wanted = max([20 * shaft_hz if shaft_hz else 1000, *(3.2 * each.hz for each in sources)])
    fmax = min(hz for hz in fmaxes.values() if hz >= min(wanted, nyquist))
    spans = {
        f"{n / 100:g} s": n / 100 for n in ROUND if n / 100 < min(seconds, MOST_WHOLE / channel.fs)
    }
    spans |= {f"{seconds:.4g} s": seconds} if recording.n_samples <= MOST_WHOLE else {}
    span = min(spans.values(), key=lambda each: abs(each - 8 / (shaft_hz or 16)))
    octaves = [(nyquist / 2**n, 2 * nyquist / 2**n) for n in range(1, 5)]
    bands = {"kurtogram": "kurtogram"} | {_label(band): band for band in octaves}
    names = [each.name for each in sources if each.name not in UNMARKED]
    controls = {
        "view": choice("View", "spectrum", list(VIEWS)),
        "channel": choice("Channel", recording.channels[0], recording.channels),
        "quantity": choice("Show", "velocity" if is_known else AS_RECORDED, quantities),
        "band": choice("Band", "kurtogram", bands),
        "axis": choice("Axis", "Hz", ["Hz", "CPM", *["orders"] * bool(shaft_hz)]),
        "scale": choice("Scale", "linear", ["linear", "dB"]),
        "fmax": choice("Fmax", fmax, fmaxes),
        "lines": choice("Lines", 3200, [100 * 2**n for n in range(9)]),
        "window": choice("Window", "hann", WINDOWS),
        "averages": choice("Averages", "all", ["all", *(2**n for n in range(7))]),
        "markers": choice("Markers", "all", ["all", *names, *["none"] * bool(names)]),
        "cursor": choice("Cursor", "harmonic", ["harmonic", "sideband", "off"]),
        "seconds": choice("Length", span, spans),
        "sound": switch("Sound", False),
        "overlay": switch("Overlay", has_other),
        "cursor_hz": slider("Cursor (Hz), 0 = auto", 0.0, 0.0, fmax, 0.01),
        "spacing_hz": slider("Spacing (Hz), 0 = auto", 0.0, 0.0, fmax, 0.01),
        "start": slider("Start", 0.0, 0.0, seconds, 0.01),
    }
    for control in controls.values():
        flex = {widgets.Dropdown: "0 1 160px", widgets.Checkbox: "0 0 80px"}
        control.layout.flex = flex.get(type(control), "1 1 300px")
        control.style.description_width = "initial"
    controls["sound"].indent = controls["overlay"].indent = False
    controls["start"].readout = False  # the time axis shows it
    return controls


def _fit_cursors(controls: Mapping[str, Any]) -> None:
    """Let the cursors' sliders reach Fmax, in steps of five digits."""
    fmax = controls["fmax"].value
    for key in "cursor_hz", "spacing_hz":
        controls[key].step = 10.0 ** (math.ceil(math.log10(fmax)) - 5)
        controls[key].max = fmax


def _set(controls: Mapping[str, Any], key: str, value: Any, recording: Recording) -> None:
    """Move a control to a keyword's value. A number that its list lacks is added to it."""
    if key not in controls:
        raise ValueError(f"The analyser has no setting {key!r}. Choose from {list(controls)}.")
    control = controls[key]
    if isinstance(control, widgets.FloatSlider):
        check_positive(value, key, or_zero=True)
        if value > control.max:
            raise ValueError(f"{key} can be {control.max:g} at most: Fmax, or the recording's end.")
        control.value = nearest(control, value)
        return
    options = dict(getattr(control, "options", {"on": True, "off": False}))
    value = tuple(value) if isinstance(value, list | np.ndarray) else value
    if key == "markers":  # by the legend's name too
        value = next((each for each in options if each.startswith(f"{value} (")), value)
    if value not in options.values():
        _check(key, value, recording, list(options.values()))
        control.options = [*options.items(), (_label(value), value)]
    control.value = value


def _check(key: str, value: Any, recording: Recording, offered: list[Any]) -> None:
    """Refuse a value that a control's list lacks, unless it is a number that makes sense."""
    if key == "band":
        check_band(value, recording.fs, recording.n_samples)
    elif key in ("lines", "averages"):
        check_count(value, key)
    elif key in ("fmax", "seconds"):
        check_positive(value, key)
        if key == "fmax" and value > recording.fs / 2:
            raise ValueError(
                f"fmax is in Hz, and can be {recording.fs / 2:g} at most at this rate."
            )
    else:
        why = {"axis": " Orders need a speed.", "quantity": " Integration needs a known unit."}
        raise ValueError(f"{key} must be one of {offered}, not {value!r}.{why.get(key, '')}")


def _notes_on_settings(view: View) -> list[str]:
    """Say where the settings hide something."""
    notes, main, setup = [], view.main, view.setup
    turns = (main.shaft_hz or np.inf) / setup.spacing
    if turns < FEWEST_TURNS <= (main.shaft_hz or 0) * main.recording.seconds:
        notes.append(f"Too few turns in a segment: {turns:.0f}. Lower Fmax, or use more lines.")
    if (setup.band or setup.is_tracked) and len(main.x) > MOST_WHOLE:
        notes.append(f"This view is of the first {MOST_WHOLE / main.fs:.3g} s.")
    return notes


def _same_channel(name: str, recording: Recording, other: Recording) -> Channel:
    """Return the other recording's channel of this name, or else the one in its position."""
    position = min(recording.channels.index(name), len(other.channels) - 1)
    return Channel(other, name if name in other.channels else position)


def _label(value: float | Band) -> str:
    return "{:.0f}-{:.0f} Hz".format(*value) if isinstance(value, tuple) else f"{value:g}"


def _as_code(value: Any) -> str:
    """Spell a setting or a machine's fact as Python."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_as_code, value))}]"
    if hasattr(value, "orders"):
        return f"vk.Bearing.from_orders({_as_code(value.orders)[1:-1]})"
    if isinstance(value, Bearing | GearPair):
        return f"vk.{type(value).__name__}({_as_code(astuple(value))[1:-1]})"
    return repr(value.item() if isinstance(value, np.generic) else value)
