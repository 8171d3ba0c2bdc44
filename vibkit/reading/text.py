"""Delimited text of any make, LabVIEW's LVM included."""

import io
import re
from typing import IO

import numpy as np

from vibkit._internal.progress import track
from vibkit.reading.body import Body
from vibkit.reading.encoding import decode
from vibkit.reading.header import read_header
from vibkit.reading.labelled import as_columns, is_labelled
from vibkit.reading.layout import find_layout
from vibkit.reading.table import ReadError, Table, check_size

HEAD_BYTES = 131_072
BLOCK_LETTERS = 2_000_000
MOST_LABELLED_BYTES = 200_000_000  # hours of a serial port
CONTROLS = bytes([1, 2, 3, 5, 6, 7, 8, *range(14, 26)])  # bytes that text hardly ever has
NOT_QUOTES = bytes(set(range(256)) - set(b'"\n'))  # all but quotes and line ends


def read_text(
    file: IO[bytes], size: int, decimal: str | None = None, encoding: str | None = None
) -> Table:
    """Learn the layout from the first lines, then let pandas read the rest in blocks."""
    head = file.read(HEAD_BYTES)
    file.seek(0)
    if len(head) - len(head.translate(None, CONTROLS)) > 2 + len(head.rstrip(b"\0")) / 50:
        raise ReadError("it is binary, in a format that vibkit does not know. Export CSV or WAV.")
    # A header is too short to tell more encodings apart, and others would garble "m/s²" or "µs".
    encoding = encoding or decode(_whole_letters(head), ["cp1252"]).encoding
    with io.TextIOWrapper(file, encoding, errors="replace") as stream:
        lines = _tidied(stream.read(HEAD_BYTES) + stream.readline(HEAD_BYTES)).split("\n")
        if is_labelled(lines):
            check_size(size, "bytes of labelled text", MOST_LABELLED_BYTES)
            stream.seek(0)
            table = as_columns(_tidied(stream.read()).split("\n"), decimal).encode()
            return read_text(io.BytesIO(table), len(table), ".", "utf-8")
        layout = find_layout(lines, decimal)
        header = read_header(lines[: layout.start], lines[layout.start :], layout)
        rows = max(head.count(b"\n"), head.count(b"\r")) * size // len(head) + 1
        check_size(0.8 * rows * len(layout.data), "values or more")
        stream.seek(0)
        for _ in range(layout.start):
            stream.readline()
        blocks = iter(lambda: _tidied(stream.read(BLOCK_LETTERS) + stream.readline()), "")
        body = Body(layout, header, rows)
        for block in track(blocks, "Reading", size // BLOCK_LETTERS + 1):
            body.add(block)
    return body.table()


def _whole_letters(head: bytes) -> bytes:
    while len(head) > HEAD_BYTES - 400 and head[-1] > 127:  # the last may be cut in two
        head = head[:-4]
    return head


def _tidied(text: str) -> str:
    """Keep a crash's zero bytes and a stray quote from spoiling any line but their own."""
    if "\0" in text:
        text = re.sub(r"(?m)^.*\0.*$", "(zero bytes as after a crash)", text)
    if '"' in text and _has_stray_quote(text):
        lines = text.split("\n")
        text = "\n".join(line.replace('"', "") if line.count('"') % 2 else line for line in lines)
    return text.removeprefix("\ufeff")


def _has_stray_quote(text: str) -> bool:
    marks = np.frombuffer(text.encode().translate(None, NOT_QUOTES) + b"\n", np.uint8)
    quotes_by_line = np.diff(np.flatnonzero(marks == ord("\n")), prepend=-1) - 1
    return bool(np.any(quotes_by_line & 1))
