"""Small tables of text, as spreadsheets save them and safely open them."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from vibkit.reading.cells import decode

MOST_BYTES = 5_000_000  # a roster of ten thousand students is a fifth of this
SEPARATORS = ",;\t|"
Rows = list[list[str]]


def read_tabs(content: bytes, fit: Callable[[Rows], Any]) -> dict[str, Rows]:
    """Return the filled rows of each tab of a workbook.

    A text file is one tab with no name, split by the separator that `fit` rates highest.
    """
    if len(content) > MOST_BYTES:
        raise ValueError(f"it is larger than the limit of {MOST_BYTES:,} bytes")
    try:
        if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            return _workbook(content)
        text = str(decode(content, ["cp1252"]))
        return {"": max((_tidied(split(text, each)) for each in SEPARATORS), key=fit)}
    except Exception as error:  # each library has its own way of meeting a damaged file
        raise ValueError(f"it cannot be read as a table ({error})") from error


def split(text: str, separator: str) -> Rows:
    """Return the rows of delimited text."""
    lines = io.StringIO(text, newline="")
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def _workbook(content: bytes) -> dict[str, Rows]:
    from vibkit.reading.binary import excel_sheets  # slow to import, and seldom needed

    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(info.file_size for info in archive.infolist()) > 10 * MOST_BYTES:
                raise ValueError(f"it unpacks to more than {10 * MOST_BYTES:,} bytes")
    tabs = excel_sheets(io.BytesIO(content))
    return {name: _tidied(tab.to_numpy().tolist()) for name, tab in tabs.items()}


def _tidied(rows: Rows) -> Rows:
    def tidy(cell: object) -> str:
        text = re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", str(cell)))
        text = re.sub(r"[\s\x00-\x1f]+", " ", text).strip()
        return re.sub(r"^(\d+)\.0$", r"\1", text)  # an id that a spreadsheet took for a number

    return [
        [tidy(cell) for cell in row] for row in rows if re.search(r"\w", "".join(map(str, row)))
    ]


def words(text: str) -> list[str]:
    """Return the words of a name or heading, without case, accents or punctuation."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text).casefold())
    plain = unicodedata.normalize("NFC", plain)
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain).split()


def listing(heading: str, items: Sequence[str], most: int | None = 20) -> list[str]:
    """Return indented lines for the screen, and a count of any that would not fit."""
    shown = [f"  {item}" for item in items[:most]]
    more = [f"  and {len(items) - len(shown)} more"] if len(items) > len(shown) else []
    return [heading, *shown, *more] if items else []


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """Return a CSV file that Excel opens in any script, and in which no text runs as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
