"""Delimited text of any make, LabVIEW's LVM included."""

import io
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, groupby
from typing import IO

import numpy as np
import pandas as pd

from vibkit._internal.progress import track
from vibkit._internal.validation import Array
from vibkit.reading.cells import Clock, decode, says_sensor, words
from vibkit.reading.header import Header, read_header
from vibkit.reading.layout import Layout, find_layout, is_decimal_comma, shared_columns_error, split
from vibkit.reading.table import FEW, Column, ReadError, Table, check_size, left_out

HEAD_BYTES = 131_072
BLOCK_LETTERS = 2_000_000
CONTROLS = bytes([1, 2, 3, 5, 6, 7, 8, *range(14, 26)])  # bytes that text hardly ever has
NOT_ASCII = bytes(range(128, 256))  # at the end of the head, these may be a letter cut in two
NOT_QUOTES = bytes(set(range(256)) - set(b'"\n'))  # all but quotes and line ends
MOST_TOTALS = 8  # rows that may be typed under a table
DATA, EMPTY, BLANK, TEXT = range(4)  # a line has numbers, only separators, nothing, or words
# A serial monitor prints lines such as "10:00:01.5 -> X: 0.13, Y: -0.63".
TIME = r"\d+:\d\d:\d\d(?:[.,]\d+)?"
LABEL = r"(?:([^\W\d][\w ]*?(?: ?\([^()]*\))?)\s*[:=]\s*)?"  # perhaps with its unit
# What leads a number: an arrow, a label, or a decimal comma's number and another comma.
LEAD = r"(?:->|[^\W\d]\)?\s*[:=]|^-?\d+,\d+,(?= +-?\d+,\d))\s*([-+]?\d[\d.]*(?:,\d+)?)(?![\d:])"


def read_text(
    file: IO[bytes], size: int, decimal: str | None = None, encoding: str | None = None
) -> Table:
    """Learn the layout from the first lines, then let pandas read the rest in blocks."""
    head = file.read(HEAD_BYTES)
    file.seek(0)
    if not head.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"):  # blanks, or a byte order mark
        raise ReadError("it is empty.")
    if len(head) - len(head.translate(None, CONTROLS)) > 2 + len(head.rstrip(b"\0")) / 50:
        raise ReadError("it is binary, in a format that vibkit does not know. Export CSV or WAV.")
    # A header is too short to tell more encodings apart, and others would garble "m/s²" or "µs".
    encoding = encoding or decode(head.rstrip(NOT_ASCII), ["cp1252"]).encoding
    with io.TextIOWrapper(file, encoding, errors="replace") as stream:
        lines = _tidied(stream.read(HEAD_BYTES) + stream.readline(HEAD_BYTES)).split("\n")
        blocks = iter(lambda: _tidied(stream.read(BLOCK_LETTERS) + stream.readline()), "")
        if _is_labelled(lines):
            lines, as_columns = _without_labels(lines, decimal)
            blocks, decimal = map(as_columns, blocks), "."
        layout = find_layout(lines, decimal)
        header = read_header(lines[: layout.start], lines[layout.start :], layout)
        rows = max(head.count(b"\n"), head.count(b"\r")) * size // len(head) + 1
        check_size(0.8 * rows * len(layout.data), "values or more")
        first = "\n".join(lines[layout.start :]) + next(blocks, "")
        body = Body(layout, header, rows)
        for block in track(chain([first], blocks), "Reading", size // BLOCK_LETTERS + 1):
            body.add(block)
    return body.table()


def _tidied(text: str) -> str:
    """Keep a crash's zero bytes and a stray quote from spoiling any line but their own."""
    if "\0" in text:
        text = re.sub(r"(?m)^.*\0.*$", "(zero bytes as after a crash)", text)
    # Of the quotes and line ends alone, a quote that is not one of a pair is a stray.
    if '"' in text and b'"' in text.encode().translate(None, NOT_QUOTES).replace(b'""', b""):
        lines = text.split("\n")
        text = "\n".join(line.replace('"', "") if line.count('"') % 2 else line for line in lines)
    return text.removeprefix("\ufeff")


def _is_labelled(lines: list[str]) -> bool:
    """Whether most lines put a label or an arrow before a number that keeps changing."""
    later = [line for line in lines[len(lines) // 2 :][:200] if line.strip()]
    if not re.search("[>:=]|, ", "\n".join(later)):
        return False
    marked = [re.findall(LEAD, line) for line in later if not re.match(r"[^>]*;\s*-?\d", line)]
    return 2 * sum(map(bool, marked)) > len(later) and len(set(map(tuple, marked))) > 4


def _without_labels(
    lines: list[str], decimal: str | None
) -> tuple[list[str], Callable[[str], str]]:
    """Return the lines as a table headed by their labels, and a function that converts more."""
    some = re.sub(TIME, "", "\n".join(lines[len(lines) // 2 :][:200]))
    runs = [run for run in re.findall(r"-?\d(?:[\d.,-]*\d)?", some) if re.search("[.,]", run)]
    mark = decimal or ("," if runs and is_decimal_comma(runs) else ".")
    value = re.compile(rf"{LABEL}(?<![\w.^/])({TIME}|[-+]?\d+(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?)")
    found = [tuple(label for label, _ in value.findall(line)) for line in lines]
    [(labels, _)] = Counter(filter(None, found)).most_common(1)

    def as_row(line: str) -> str:
        pairs = value.findall(line)
        if tuple(label for label, _ in pairs) != labels:
            return line and f"({line})"
        return "\t".join(cell for _, cell in pairs).replace(",", ".")

    first = found.index(labels)
    table = [*lines[:first], "\t".join(labels), *map(as_row, lines[first:])]
    return table, lambda block: "\n".join(map(as_row, block.split("\n")))


class Body:
    """Gathers the columns a block of lines at a time, and what sort each line is."""

    def __init__(self, layout: Layout, header: Header, expected_rows: int) -> None:
        self.layout, self.header, self.count = layout, header, 0
        self.columns = {index: np.empty(expected_rows) for index in layout.data}
        self.clocks = {i: Clock() for i, kind in enumerate(layout.kinds) if kind == "clock"}
        self.wordy = {i for i, kind in enumerate(layout.kinds) if kind == "text"}
        self.tags = {i: set[str]() for i in self.wordy if says_sensor(header.names.get(i, ""))}
        # One column more than any seen so far is read too, in case a sensor joins late.
        self.width = max([len(layout.kinds), *(index + 1 for index in header.names)]) + 1
        self.numeric = [index for index in range(self.width) if index not in self.wordy]
        self.sorts: list[Array] = []
        self.texts: dict[int, str] = {}

    def add(self, block: str) -> None:
        """Take some whole lines."""
        frame, data = self._parsed(block), self.layout.data
        start, self.count = self.count, self.count + len(frame)
        check_size(self.count * len(self.columns), "values or more")
        sort, starts_with_text = np.full(len(frame), EMPTY, np.int8), np.zeros(len(frame), bool)
        for index in (index for index in self.numeric if index in frame):
            cells = frame[index]
            if cells.dtype.kind in "fiu" and index not in self.clocks:
                values = cells.to_numpy(float)
            else:
                values = (self.clocks.get(index) or self.layout.spelling).numbers(cells)
                is_text = np.isnan(values) & cells.notna().to_numpy()
                starts_with_text |= is_text & (index <= data[0])
                if index not in data and np.any(is_text & (sort == DATA) & ~starts_with_text):
                    self.wordy.add(index)
            sort[~np.isnan(values)] = DATA
            self._store(index, values, start)
        if odd := np.flatnonzero(starts_with_text | (sort != DATA)).tolist():
            lines = block.split("\n")
            sort[odd] = [self._sort(lines[row], sort[row] == DATA) for row in odd]
            self.texts |= {start + row: lines[row] for row in odd if sort[row] == TEXT}
        self.sorts.append(sort)
        for index, seen in self.tags.items():
            seen.update(map(str, frame[index][sort == DATA].dropna().unique()))
            if len(seen) > 1:
                raise shared_columns_error(self.header.names[index], sorted(seen)[:8])

    def _store(self, index: int, values: Array, start: int) -> None:
        if index not in self.columns and not np.isnan(values).all():
            self.columns[index] = np.full(start, np.nan)
        if index in self.columns:
            if len(self.columns[index]) < self.count:
                self.columns[index].resize(self.count, refcheck=False)  # to spare memory
            self.columns[index][start : self.count] = values

    def _sort(self, line: str, has_numbers: bool) -> int:
        cells = split(line, self.layout.separator) if line else []
        if "text" in map(self.layout.spelling.kind, cells):
            return TEXT
        if has_numbers or any(cells):
            return DATA
        return EMPTY if line.strip(" " if self.layout.separator == "\t" else None) else BLANK

    def _parsed(self, block: str) -> pd.DataFrame:
        """Return a row for every line."""
        separator, data = self.layout.separator, self.layout.data
        dialect = {
            "sep": r"\s+" if separator == " " else separator,
            "decimal": self.layout.spelling.decimal,
            "skip_blank_lines": False,
            "skipinitialspace": " " in block,
            "low_memory": False,
        }
        if set(self.layout.kinds) == {"number"}:
            with suppress(ValueError):  # the quick way, for a block with no flaw
                content = io.BytesIO(block.encode())
                frame = pd.read_csv(content, header=None, dtype=float, na_filter=False, **dialect)
                if len(frame.columns) == len(data):
                    return frame
        heading = separator.join(map(str, range(self.width)))  # makes pandas pad short lines
        content, wanted = io.BytesIO(f"{heading}\n{block}".encode()), [*self.numeric, *self.tags]
        return pd.read_csv(content, usecols=wanted, index_col=False, **dialect).rename(columns=int)

    def table(self) -> Table:
        """Return the columns, with notes on all else."""
        header, names = self.header, self.header.names
        table = Table([], left_out("these lines above the data", header.unused), header.axis_unit)
        (keep, breaks), table.simulated = self._rows_to_keep(table), header.simulated
        table.dates = [*(clock.first for clock in self.clocks.values()), header.date]
        self._check_later_headers(keep)
        unread = self.wordy | set(names)
        for index in sorted(self.columns):
            values = self.columns.pop(index)[: self.count]
            values = values if keep.all() else values[keep]
            clock = self.clocks.get(index)
            unit = clock.unit if clock else header.units.get(index, "")
            column = Column(names.get(index, "time" if clock else ""), values, unit)
            column.fs, column.breaks = header.rates.get(index), breaks
            if len(column.filled):
                table.columns.append(column)
                unread.discard(index)
        headings = [names.get(index, f"column {index + 1}") for index in sorted(unread)]
        table.leave_out("the columns that are text or empty", headings)
        return table

    def _rows_to_keep(self, table: Table) -> tuple[Array, list[int]]:
        """Return which lines are rows, and the rows that follow others. Note those others."""
        sort, is_single = np.concatenate(self.sorts), len(self.layout.data) == 1
        if (keep := sort == DATA).all():
            return keep, []
        # Blank lines all along are spacing. In a single column they may be lost samples instead.
        rows = np.flatnonzero(keep)
        many = 0.9 * len(rows) - 1 if is_single else max(2, FEW * len(rows))
        is_spacing = (sort == BLANK) & (np.sum(sort[rows[:-1] + 1] == BLANK) > many)

        # A few rows set apart at the end are totals, unless the time runs on through them.
        last = rows[-min(MOST_TOTALS, len(rows) // 5) - 1 :]
        is_apart = np.diff(np.cumsum(~keep & ~is_spacing)[last]) > 0
        steps = (np.diff(values[rows[-2 * len(last) :]]) for values in self.columns.values())
        if is_apart.any() and not any(0 < step.max() < 3 * step.min() for step in steps):
            totals = last[1 + is_apart.argmax() :]
            keep[totals], rows = False, rows[: -len(totals)]
            lines = (totals + self.layout.start + 1).tolist()
            table.leave_out("what may be totals, set apart below the data, on lines", lines)
        table.leave_out("these lines among or below the data", [*self.texts.values()])
        inside = slice(rows[-1])
        keep[inside] |= ((sort == EMPTY) | ((sort == BLANK) & ~is_spacing & is_single))[inside]
        return keep, np.unique(np.cumsum(keep)[inside][(~keep & ~is_spacing)[inside]]).tolist()

    def _check_later_headers(self, keep: Array) -> None:
        """Refuse a second take whose header gives another rate, other units or other columns."""
        first, rows_before = self.header, np.cumsum(keep) if self.texts else keep
        blocks = {
            tuple(self.texts[row] for row in rows): self.layout.start + 1 + rows[0]
            for place, group in groupby(self.texts, rows_before.__getitem__)
            if (rows := list(group)) and place < rows_before[-1]
        }
        for lines, number in blocks.items():
            later = read_header([line for line in lines if words(line)], [], self.layout)
            is_heading = len(set(later.names.values())) >= max(2, len(self.layout.data))
            if (
                any(abs(fs / first.rates.get(i, -1) - 1) > 1e-3 for i, fs in later.rates.items())
                or any(first.units.get(i, unit) != unit for i, unit in later.units.items())
                or (is_heading and first.names and later.names != first.names)
            ):
                raise ReadError(
                    f"a second header, at line {number}, gives another rate, unit or order of "
                    "columns. Save each take as a file of its own."
                )
