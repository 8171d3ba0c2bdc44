"""Ordinary ipywidgets controls, sized to sit side by side above an explorer."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import ipywidgets as widgets
import numpy as np
import traitlets
from numpy.typing import ArrayLike

Options: TypeAlias = Iterable[Any] | Mapping[str, Any]  # values, or {text to show: value}
# The units that a typed value is converted between, each as a multiple of the first of its kind.
UNITS = (
    {"hz": 1, "khz": 1e3, "rpm": 1 / 60, "cpm": 1 / 60},
    {"s": 1, "ms": 1e-3, "us": 1e-6, "μs": 1e-6, "min": 60, "h": 3600, "hours": 3600},
    {"g": 1, "mg": 1e-3, "grams": 1, "kg": 1e3},
    {"n/m": 1, "kn/m": 1e3},
    {"°": 1, "degrees": 1, "rad": 180 / np.pi},
)


def slider(
    label: str, value: float, low: float, high: float, step: float, shown_as: str = ".2f"
) -> widgets.ValueWidget:
    """Return a slider. It gives integers when all four numbers are integers.

    `shown_as` is the format of the number beside it, such as ".3f" or ".0%".

    >>> control = vk.explorers.slider("Damping", 0.02, 0.01, 0.1, 0.01, ".0%")
    """
    is_whole = all(isinstance(number, int) for number in (value, low, high, step))
    kind = widgets.IntSlider if is_whole else widgets.FloatSlider
    readout = "d" if is_whole else shown_as
    return kind(value, min=low, max=high, step=step, readout_format=readout, **_look(label))


def steps(label: str, value: Any, options: Options) -> widgets.ValueWidget:
    """Return a slider that stops only at the given values.

    >>> control = vk.explorers.steps("Lines", 400, [100, 400, 1600])
    """
    return widgets.SelectionSlider(value=value, options=_listed(options), **_look(label))


def choice(label: str, value: Any, options: Options) -> widgets.ValueWidget:
    """Return a drop-down list.

    >>> control = vk.explorers.choice("Window", "hann", {"Hann": "hann", "flat-top": "flattop"})
    """
    return widgets.Dropdown(value=value, options=_listed(options), **_look(label))


def switch(label: str, value: bool) -> widgets.ValueWidget:
    """Return a tick box.

    >>> control = vk.explorers.switch("Anti-alias filter", True)
    """
    return widgets.Checkbox(value, **_look(label))


def points(label: str, value: ArrayLike, low: float, high: float) -> widgets.ValueWidget:
    """Return a set of points for `drag_points`, each coordinate between `low` and `high`.

    Its value is a tuple of (x, y) pairs.

    >>> vk.explorers.points("Point", [[0, 1], [1, 0]], -2, 2).value
    ((0.0, 1.0), (1.0, 0.0))
    """
    return Points(label, value, low, high)


class Points(widgets.HBox, widgets.ValueWidget):
    """Movable points. For the keyboard, one slider picks a point and two more move it."""

    value: Any = traitlets.Tuple()

    def __init__(self, label: str, value: ArrayLike, low: float, high: float) -> None:
        start = tuple((x, y) for x, y in np.asarray(value, dtype=float).tolist())
        self.description, self.min, self.max = label, float(low), float(high)
        self.which = slider(label, 1, 1, len(start), 1)
        self.across, self.up = (
            slider(name, self.min, self.min, self.max, (high - low) / 100) for name in "xy"
        )
        reset = widgets.Button(description="Put back", layout={"width": "90px"})
        self.sliders = [self.which, self.across, self.up]
        for each in self.sliders:
            each.layout.flex, each.style.description_width = "1 1 220px", "initial"
        super().__init__([*self.sliders, reset], value=start)
        self.layout.flex, self.layout.flex_flow = "1 1 100%", "row wrap"
        self._show_point()
        reset.on_click(lambda _: self.set_trait("value", start))
        self.observe(self._follow, "value")
        self.which.observe(self._show_point, "value")
        self.across.observe(self._move_point, "value")
        self.up.observe(self._move_point, "value")

    def _follow(self, change: Any) -> None:
        moved = np.flatnonzero(np.not_equal(change.old, change.new).any(axis=1))
        self.which.value = int(moved[0]) + 1
        self._show_point()

    def _show_point(self, _change: object = None) -> None:
        self._is_showing = True
        self.across.value, self.up.value = self.value[self.which.value - 1]
        self._is_showing = False

    def _move_point(self, change: Any) -> None:
        moved = np.array(self.value)
        coordinate = self.which.value - 1, int(change.owner is self.up)
        # The browser rounds what a slider shows to a step, and reports that as a move.
        if not self._is_showing and abs(change.new - moved[coordinate]) > 0.51 * self.up.step:
            moved[coordinate] = change.new
            self.value = tuple(map(tuple, moved.tolist()))


def value_of(control: widgets.ValueWidget) -> Any:
    """Return a control's value: 0.3, where the browser's arithmetic gave 0.30000000000000004."""
    return round(control.value, 12) if isinstance(control, widgets.FloatSlider) else control.value


def shown(control: widgets.ValueWidget) -> str:
    """Return a control's value as the learner reads it."""
    if isinstance(control, Points):
        return "as drawn"
    if isinstance(control, widgets.Checkbox):
        return "on" if control.value else "off"
    if hasattr(control, "readout_format"):
        return format(value_of(control), control.readout_format)
    if hasattr(control, "options"):  # its label is empty while a slider rests on its first stop
        return list(stops(control))[control.index]
    return str(control.value)


def stops(control: widgets.ValueWidget) -> dict[str, Any]:
    """Return every value that a slider, list or tick box can take, by the text that shows it."""
    if hasattr(control, "options"):
        return dict(control.options)
    if isinstance(control, widgets.Checkbox):
        return {"off": False, "on": True}
    count = int((control.max - control.min) / control.step + 1e-9) + 1
    values = [round(control.min + n * control.step, 12) for n in range(count)]
    return {format(value, control.readout_format): value for value in values}


def nearest(control: widgets.ValueWidget, wanted: Any) -> Any:
    """Return the value nearest to `wanted` that a control can take."""
    if isinstance(control, Points):
        return tuple(map(tuple, np.clip(wanted, control.min, control.max).tolist()))
    if hasattr(control, "options"):
        return min(stops(control).values(), key=lambda value: abs(value - wanted))
    count = round((min(max(wanted, control.min), control.max) - control.min) / control.step)
    return min(round(control.min + count * control.step, 12), control.max)


def take_typed(control: widgets.ValueWidget, text: str) -> None:
    """Move a slider to the stop nearest to what was typed beside it.

    A bare number is in the unit that the slider shows. Another unit, such as kHz, is converted.
    """
    named = {label.casefold(): value for label, value in stops(control).items()}
    if text.strip().casefold() in named:
        control.value = named[text.strip().casefold()]
        return
    # The slider's unit follows its number, or is in brackets in its label.
    bracketed = re.findall(r"\(([^\s)]+)", control.description.casefold())
    unit = _unit_in(shown(control)) or "".join(bracketed[-1:])
    typed = _number_in(text, unit)
    if typed is not None and not hasattr(control, "options"):
        control.value = nearest(control, typed / 100 if "%" in shown(control) else typed)
    elif typed is not None:
        numbers = {
            label: n for label in stops(control) if (n := _number_in(label, unit)) is not None
        }
        if numbers:
            control.label = min(numbers, key=lambda label: abs(numbers[label] - typed))


def _number_in(text: str, unit: str) -> float | None:
    """Read 1,000 or 1 000 or 1k as a thousand, 0,5 as a half and 1/4 as a quarter, in `unit`."""
    text = re.sub(r"(?<=\d)[,\s](?=\d{3}(?!\d))", "", re.sub(r"\b0,", "0.", text))
    pattern = r"(-?\d*\.?\d+(?:e[-+]?\d+)?)(?:/([1-9]\d*))?"
    found = re.search(pattern, text.replace(",", ".").replace("−", "-").lower())
    if not found:
        return None
    own = _unit_in(text)
    factors = [sizes[own] / sizes[unit] for sizes in UNITS if own in sizes and unit in sizes]
    factor = factors[0] if factors else 1e3 if own == "k" else 1
    return min(factor * float(found[1]) / float(found[2] or 1), 1e12)


def _unit_in(text: str) -> str:
    """Return what follows the last digit, in lower case."""
    return "".join(re.findall(r"\d\s*([^\d\s]+)\D*$", text.casefold()))


def _listed(options: Options) -> list[tuple[str, Any]]:
    if isinstance(options, Mapping):
        return list(options.items())
    return [each if isinstance(each, tuple) else (str(each), each) for each in options]


def _look(label: str) -> dict[str, Any]:
    layout = {"flex": "1 1 340px", "width": "auto", "max_width": "620px"}
    return {"description": label, "style": {"description_width": "130px"}, "layout": layout}
