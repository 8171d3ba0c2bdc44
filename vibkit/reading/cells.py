"""What text says: the letters in its bytes, and a cell's number, clock time or words."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from charset_normalizer import CharsetMatch, from_bytes

from vibkit._internal.validation import Array
from vibkit.units import OTHER_UNITS, parse_unit

UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
CLOCK = re.compile(
    r"(?P<date>(?:[^\W\d]+,? )*\d{1,4}(?:[-/. ]+\w+\.?,?){1,2}?,?[ T_]+)??"
    r"(?:(?P<hours>\d{1,2}):)?(?P<minutes>\d{1,2}):(?P<seconds>\d{1,2})(?:[.,:](?P<fraction>\d+))?"
    r"\s*(?P<half>[AaPp]\.?[Mm]\.?)?\s*(?:Z|UTC|GMT)?\s*(?:[+-]\d\d:?\d\d)?"
)
MISSING = {"", "nan", "na", "n/a", "null", "none", "-", "--"}
INFINITE = re.compile(r"[-+−]?(inf|infinity|∞|1\.#inf0*)", re.I)
ISO = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-][\d:]+)?")
TIME_WORDS = (
    "t time times timestamp timestamps elapsed epoch zeit temps tiempo tempo tid czas 时间 время"
)
COUNTER_WORDS = "index idx sample samples seq sequence counter row no nr id packet frame unnamed"
FREQUENCY_WORDS = "f freq frequency frequencies frequenz fréquence frecuencia hz order orders"
CODE = r"(?<![^\W_])([a-z]\d+|\d+[a-z]+|\d+[ _]hz)(?![^\W_])"  # such as F10 or 50Hz


def decode(content: bytes, legacy: list[str]) -> CharsetMatch:
    """Return the likeliest reading, as Unicode or in a `legacy` encoding. Latin-1 never fails."""
    return from_bytes(content, threshold=99, cp_isolation=[*UNICODE, *legacy, "latin_1"])[0]


@dataclass(frozen=True)
class Spelling:
    """How a file writes its numbers: with a decimal point, or with a decimal comma."""

    decimal: str

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        mark, group = (r"\.", ",") if self.decimal == "." else (",", r"\.")
        whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+)"
        fraction = r"\.\d*" if self.decimal == "." else r",\d+"
        return re.compile(rf"[-+−]?(?:{whole}(?:{fraction})?|{mark}\d+)(?:[eE][-+−]?\d+)?")

    def number(self, cell: str) -> float:
        """Return a cell's value, or NaN if it is not a number in this spelling."""
        cell = unicodedata.normalize("NFKC", cell).strip()
        if not self._pattern.fullmatch(cell):
            sign = -1 if cell.startswith(("-", "−")) else 1
            return sign * np.inf if INFINITE.fullmatch(cell) else np.nan
        digits = re.sub(rf"[^-+\deE{self.decimal}]", "", cell.replace("−", "-"))
        return float(digits.replace(",", "."))

    def numbers(self, cells: pd.Series) -> Array:
        """Return `number` of each cell."""
        return np.array([self.number(str(cell)) for cell in cells.tolist()])

    def kind(self, cell: str) -> str:
        """Return "empty", "number", "clock" or "text"."""
        cell = unicodedata.normalize("NFKC", cell).strip()
        if cell.casefold() in MISSING:
            return "empty"
        if self._pattern.fullmatch(cell) or INFINITE.fullmatch(cell):
            return "number"
        return "clock" if len(cell) < 50 and CLOCK.fullmatch(cell) else "text"


class Clock:
    """Turns a column of clock times, a chunk at a time, into seconds.

    Dates such as 01/02/2024 are never interpreted. It is enough to see that the date has changed.
    """

    def __init__(self) -> None:
        self.origin: pd.Timestamp | None = None
        self.last: tuple[str, float] | None = None
        self.days = 0.0
        self.first = ""  #: The first cell, which may give the date.
        self.unit = "s"  #: None is known for a bare "08:15", which may be hh:mm or mm:ss.

    def numbers(self, cells: pd.Series) -> Array:
        """Return each cell's time in seconds from some origin, or NaN if it holds none."""
        cells = cells.astype("string")
        first = next(iter(cells.dropna()), "")
        self.first = self.first or first.replace(" Z", "Z")
        if self.last is None and (self.origin is not None or ISO.fullmatch(first)):
            times = pd.to_datetime(cells, format="ISO8601", utc=True, errors="coerce")
            self.origin = self.origin or times.dropna().iloc[0]
            return (times - self.origin).dt.total_seconds().to_numpy(copy=True)
        return np.array([self._one(cell) for cell in cells.fillna("")])

    def _one(self, cell: str) -> float:
        match = CLOCK.fullmatch(cell.strip())
        if match is None:
            return np.nan
        date, hours, minutes, whole, fraction, half = match.groups("")
        if not hours and not fraction:
            if date or half:
                hours, minutes, whole = minutes, whole, "0"
            else:
                self.unit = ""
        hour = int(hours or 0) % 12 + 12 * (half[0] in "Pp") if half else int(hours or 0)
        # After a colon comes a count of milliseconds, which some phones write without its zeros.
        is_count = bool(fraction) and cell.strip()[match.start("fraction") - 1] == ":"
        part = float("0." + (fraction.zfill(3) if is_count else fraction))
        time = 3600 * hour + 60 * int(minutes) + int(whole) + part
        if self.last is not None:
            # It starts again after a day or, with two fields, after 23:59 or 59:59.
            period = 86_400 if hours else 1440 if self.last[1] // 60 == 23 else 3600
            if date != self.last[0] or time < self.last[1] - period / 2:
                self.days += period
        self.last = date, time
        return self.days + time


def words(name: str) -> list[str]:
    """Split a name such as "timeStamp_ms" into lower-case words. A code among them is no word."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    return re.findall(r"[^\W\d_]+", name if re.fullmatch(CODE, name) else re.sub(CODE, " ", name))


def has_word(name: str, vocabulary: str) -> bool:
    """Whether a name holds any of these space-separated words."""
    return not set(words(name)).isdisjoint(vocabulary.split())


def unbracketed(text: str) -> str:
    """Return a unit without the brackets around it."""
    return re.sub(r"^[(\[{]\s*(.*?)\s*[)\]}]$", r"\1", text.strip())


def is_unit(text: str) -> bool:
    """Whether a cell holds a unit and nothing else."""
    is_known = parse_unit(text).quantity or OTHER_UNITS.fullmatch(text) or text == "-"
    return bool(is_known) or unbracketed(text) != text.strip()


def seconds_in(name: str, unit: str = "") -> float | None:
    """Return how many seconds one unit of a column is, if its unit or else its name says."""
    said = map(parse_unit, [unit] if unit else words(name))
    return next((size for quantity, size in said if quantity == "time"), None)


def says_time(name: str, unit: str = "") -> bool:
    """Whether a heading claims to be time. A unit outweighs a name. "X_Value" is LabVIEW's."""
    is_named = not unit and (has_word(name, TIME_WORDS) or name == "X_Value")
    return is_named or seconds_in(name, unit) is not None


def says_count(name: str) -> bool:
    """Whether a heading claims to number the rows."""
    return has_word(name, COUNTER_WORDS)


def says_sensor(name: str) -> bool:
    """Whether a heading claims to tell which sensor each row is from."""
    tag = r"(sensor|channel|ch|axis|node|device|tag|type|id)([ _]?(id|no|number|name|type))?"
    return bool(re.fullmatch(tag, name, re.I))


def says_frequency(name: str, unit: str = "") -> bool:
    """Whether a heading claims to be a frequency. A unit outweighs a name."""
    return parse_unit(unit).quantity == "frequency" or has_word(unit or name, FREQUENCY_WORDS)
