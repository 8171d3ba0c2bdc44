"""Delimited text of any make, LabVIEW's LVM included."""

import csv
import io
import re
from collections.abc import Iterable
from typing import IO

import numpy as np
import pandas as pd

from vibkit._internal.progress import track
from vibkit._internal.validation import Array
from vibkit.reading.cells import Clock
from vibkit.reading.encoding import decode
from vibkit.reading.header import read_header
from vibkit.reading.labelled import as_columns, is_labelled
from vibkit.reading.layout import Layout, find_layout
from vibkit.reading.table import MOST_VALUES, Column, Table, check_size

HEAD_BYTES = 131_072
MOST_LABELLED_BYTES = 200_000_000  # hours of a serial port
CHUNK_ROWS = 65_536
# A header is too short to tell more encodings apart, and others would garble "m/s²" or "µs".
LEGACY_ENCODINGS = ["cp1252", "gb18030"]


def read_text(file: IO[bytes], size: int, decimal: str | None) -> Table:
    """Learn the layout from the first lines, then let pandas read the rest in chunks."""
    head = file.read(HEAD_BYTES)
    text = decode(head, LEGACY_ENCODINGS)
    lines = re.split(r"\r\n|\r|\n", str(text))
    lines = lines[: -1 if size > len(head) and len(lines) > 1 else None]  # the last may be cut
    if is_labelled(lines):
        check_size(size, MOST_LABELLED_BYTES, "bytes of labelled text")
        table = as_columns((head + file.read()).decode(text.encoding, "replace")).encode(
            "utf-8-sig"
        )
        return read_text(io.BytesIO(table), len(table), ".")
    layout = find_layout(lines, decimal)
    header = read_header(lines, layout)
    expected_rows = len(lines) * size // len(head)
    check_size(0.8 * expected_rows * len(layout.kinds), MOST_VALUES, "values or more")

    file.seek(0)
    encoding = "utf-8-sig" if text.encoding == "utf_8" else text.encoding
    with io.TextIOWrapper(file, encoding, errors="replace", newline="") as stream:
        for _ in range(layout.start):
            stream.readline()
        with _chunks(stream, layout) as chunks:
            values, interruptions = _gather(chunks, layout, expected_rows)
    breaks = _drop_rows_without_data(values, interruptions)

    columns = []
    for index, kind in layout.kinds.items():
        unit = "s" if kind == "clock" else header.units.get(index, "")
        name = header.names.get(index, "time" if kind == "clock" else "")
        columns.append(Column(name, values[index], unit, header.fs))
    simulated = any(re.search(r"\bsimulated\b", line, re.I) for line in lines[: layout.start])
    return Table(columns, header.axis_unit, breaks, simulated)


def _chunks(stream: IO[str], layout: Layout) -> "pd.io.parsers.TextFileReader":
    return pd.read_csv(
        stream,
        sep=r"\s+" if layout.separator == " " else layout.separator,
        decimal=layout.spelling.decimal,
        header=None,
        names=range(max(layout.kinds) + 1),
        usecols=[*layout.margin, *layout.kinds],
        keep_default_na=False,  # so that "NaN", a lost sample, differs from an empty row
        na_values=[""],
        index_col=False,
        quoting=csv.QUOTE_MINIMAL if layout.is_quoted else csv.QUOTE_NONE,
        skipinitialspace=layout.is_padded,
        chunksize=CHUNK_ROWS,
        low_memory=False,
    )


def _gather(
    chunks: Iterable[pd.DataFrame], layout: Layout, expected_rows: int
) -> tuple[dict[int, Array], list[int]]:
    """Return each column's numbers, and the rows where text stands in place of a number."""
    values = {index: np.empty(expected_rows) for index in layout.kinds}
    clocks = {index: Clock() for index, kind in layout.kinds.items() if kind == "clock"}
    interruptions: list[int] = []
    rows = 0
    for chunk in track(chunks, "Reading", expected_rows // CHUNK_ROWS + 1):
        end = rows + len(chunk)
        check_size(end * len(values), MOST_VALUES, "values or more")
        is_note = np.zeros(len(chunk), bool)
        for index in layout.margin:
            is_note |= _is_written(chunk[index])
        has_text = is_note.copy()
        for index, column in values.items():
            if end > len(column):
                column.resize(end, refcheck=False)  # in place, to spare memory
            cells = chunk[index]
            if cells.dtype.kind in "fiu" and index not in clocks:
                column[rows:end] = cells.to_numpy()
            else:
                to_numbers = clocks[index].seconds if index in clocks else layout.spelling.numbers
                column[rows:end] = to_numbers(cells)
                lost = np.isnan(column[rows:end])
                has_text[lost] |= _is_written(cells[lost])
            column[rows:end][is_note] = np.nan
        interruptions += (rows + np.flatnonzero(has_text)).tolist()
        rows = end
    for column in values.values():
        column.resize(rows, refcheck=False)
    return values, interruptions


def _is_written(cells: pd.Series) -> Array:
    """Mark the cells that hold more than blanks."""
    is_written = cells.notna().to_numpy(copy=True)
    is_written[is_written] = [bool(str(cell).strip()) for cell in cells[is_written]]
    return is_written


def _drop_rows_without_data(values: dict[int, Array], interruptions: list[int]) -> list[int]:
    """Drop empty rows and blocks of text, and return the rows that follow a block of text."""
    is_empty = np.logical_and.reduce([np.isnan(column) for column in values.values()])
    is_text = np.zeros_like(is_empty)
    is_text[interruptions] = True
    # A header in mid-file has a few rows of numbers among its text, such as its settings.
    for before, after in zip(interruptions, interruptions[1:], strict=False):
        if after - before <= 4 and is_empty[[before, after]].any():
            is_text[before:after] = is_empty[before:after] = True
    if not is_empty.any():
        return []
    for index in values:
        values[index] = values[index][~is_empty]
    dropped = np.flatnonzero(is_empty)
    return sorted(set((dropped - np.arange(len(dropped)))[is_text[dropped]].tolist()))
