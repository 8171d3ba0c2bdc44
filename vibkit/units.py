"""Units as people spell them: which quantity each measures, and how large it is."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

STANDARD_GRAVITY = 9.80665  # m/s²
METRES = {"m": 1, "cm": 1e-2, "mm": 1e-3, "um": 1e-6, "in": 0.0254, "ft": 0.3048}
# Quantity -> the spellings of a unit, once made plain -> its size in SI units.
SPELLINGS: dict[str, dict[str, float]] = {
    "acceleration": {"g": STANDARD_GRAVITY, "mg": STANDARD_GRAVITY / 1000}
    | {f"{name}/s2 {name}/s/s {name}s-2 {name}ps2": size for name, size in METRES.items()},
    "velocity": {f"{name}/s {name}s-1": size for name, size in METRES.items()} | {"ips": 0.0254},
    "displacement": METRES | {"mil mils": 25.4e-6},
    "time": {
        "s sek sekunden": 1,
        "ms millis": 1e-3,
        "us micros": 1e-6,
        "ns nanos": 1e-9,
        "min minutes": 60,
    },
    "frequency": {"hz 1/s s/s sa/s sps samples/s": 1, "cpm": 1 / 60}
    | {
        f"{k}hz {k}s/s {k}sa/s {k}sps": size
        for k, size in [("k", 1e3), ("m", 1e6), ("g", 1e9)]  # nobody samples in millihertz
    },
    "voltage": {"v volt volts": 1, "mv": 1e-3, "uv": 1e-6},
    "force": {"n newton newtons": 1, "kn": 1e3},
    "pressure": {"pa": 1, "kpa": 1e3},
    "temperature": {"°c c degc": 1},
    "share": {"%": 0.01},
}
OTHER_UNITS = re.compile(r"db|(rad|deg)(/s)?|rpm|counts?|lsb", re.I)  # never converted


class Unit(NamedTuple):
    """A quantity such as "acceleration", and the unit's size in SI units."""

    quantity: str = ""
    size: float = 0.0


KNOWN = {
    spelling: Unit(quantity, size)
    for quantity, units in SPELLINGS.items()
    for spellings, size in units.items()
    for spelling in spellings.split()
}


def plain(text: str) -> str:
    """Return a name or unit without its case, its spacing or its way of writing a power."""
    return re.sub(r"[\s^*·⋅]", "", unicodedata.normalize("NFKC", text)).casefold()


@lru_cache(maxsize=1024)
def parse_unit(text: str) -> Unit:
    """Return what "m/sec^2", "m·s⁻²" or "G" stands for. An unknown unit has no quantity."""
    text = re.sub(r"sec(ond)?s?", "s", plain(text))
    text = re.sub(r"/\((.*)\)", r"/\1", text)  # as in "m/(s^2)"
    return KNOWN.get(text.translate(str.maketrans("μ−_", "u-/")), Unit())


def conversion(unit: str, wanted: str) -> float | None:
    """Return the factor that takes values from one unit to another, or None if there is none."""
    old, new = parse_unit(unit), parse_unit(wanted)
    if old.quantity and old.quantity == new.quantity:
        return old.size / new.size
    return 1.0 if plain(unit) == plain(wanted) else None


def split_unit(name: str, known_only: bool = False) -> tuple[str, str]:
    """Split "x (g)", "x [g]", "x / g", "x in g" or "x_g" into the name and its unit."""
    match = re.fullmatch(r"(.*?)\s*[(\[（](?!\d+\W$)([^()\[\]]+)[)\]）]", name)
    if match and (parse_unit(match[2]).quantity or not known_only):
        return match[1], match[2].strip()
    for match in re.finditer(r"\s*(?:/|:|,| in |_| )\s*", name):
        unit = name[match.end() :]
        is_a_word = unit.casefold() in ("c", "n", "m", "in")  # as in "phase C" or "line in"
        if (parse_unit(unit).quantity and not is_a_word) or OTHER_UNITS.fullmatch(unit):
            return name[: match.start()], unit
    return name, ""
