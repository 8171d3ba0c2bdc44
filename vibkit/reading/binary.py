"""Workbooks and LabVIEW's TDMS, each through its library."""

import datetime
import importlib
import io
import re
import struct
import zipfile
from collections import defaultdict
from itertools import groupby, islice
from pathlib import Path
from types import ModuleType
from typing import IO, Any

import numpy as np
import pandas as pd

from vibkit.reading.cells import seconds_in
from vibkit.reading.table import Column, ReadError, Table, check_size, choose_part
from vibkit.reading.text import read_text
from vibkit.units import split_unit

MOST_EMPTY_CELLS = 4_000_000  # calamine keeps 32 bytes for each, up to a sheet's farthest cell
TDMS_BIG_ENDIAN = 1 << 6
TDMS_EPOCH = datetime.datetime(1904, 1, 1, tzinfo=datetime.UTC)
# A property that times a waveform: its name, its type (a double or a time stamp) and its value.
TDMS_TIMING = rb"wf_(increment|start_offset|start_time)(?:\0\0\0[\nD]|[\nD]\0\0\0)(?=(.{8,16}))"
TdmsTiming = dict[int, dict[str, float]]  # those properties, from each byte of the file onwards


def optional(name: str) -> ModuleType:
    """Import a library of the `formats` extra."""
    try:
        return importlib.import_module(name)
    except ImportError:
        raise ReadError(f"it needs {name}: install vibkit with its 'formats' extra.") from None


def read_excel(path: Path, part: str | None, decimal: str | None) -> Table:
    """Read a sheet by the same rules as text, since titles and unit rows are the same there."""
    with path.open("rb") as file:
        sheets = excel_sheets(file)
    rows = {name: int((sheet != "").any(axis=1).sum()) for name, sheet in sheets.items()}
    name, notes = choose_part(rows, part)
    sheet = sheets[name]
    if decimal == ",":  # that is for numbers stored as text, so spell the others to match
        sheet = sheet.map(lambda c: repr(c).replace(".", ",") if isinstance(c, float) else c)
    text = sheet.to_csv(sep="\t", header=False, index=False).encode()
    table = read_text(io.BytesIO(text), len(text), decimal, "utf-8")
    table.notes += notes
    return table


def excel_sheets(file: IO[bytes]) -> dict[str, pd.DataFrame]:
    """Return every sheet of a workbook, cell for cell, with at most 1,000 empty rows in a run."""
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            for name in filter(re.compile(r"xl/worksheets/[^/]*\.xml").match, archive.namelist()):
                _check_no_far_cell(archive.open(name))
    file.seek(0)
    book, sheets = optional("python_calamine").CalamineWorkbook.from_filelike(file), {}
    for name in book.sheet_names:
        sheet = book.get_sheet_by_name(name)
        runs = groupby(sheet.iter_rows() if sheet.height else [], lambda r: r.count("") == len(r))
        rows = [row for is_empty, run in runs for row in islice(run, 1000 if is_empty else None)]
        sheets[name] = pd.DataFrame([[*map(_cell, row)] for row in rows], dtype=object)
    return sheets


def _cell(value: object) -> object:
    if type(value) is datetime.date:  # a time stamp at midnight
        return f"{value} 00:00:00"
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _check_no_far_cell(xml: IO[bytes]) -> None:
    count, rows, letters = 0, 0, b"A"
    while block := xml.read(1 << 22):
        if cells := re.findall(rb'c r="([A-Z]+)(\d+)"[^>/]*>', block):
            count, rows = count + len(cells), int(cells[-1][1])
            letters = max(letters, *{cell[0] for cell in cells}, key=lambda name: (len(name), name))
    width = sum(26**power * (letter - 64) for power, letter in enumerate(letters[::-1]))
    if rows * width > MOST_EMPTY_CELLS + 4 * count:
        raise ReadError(
            f"a sheet has isolated cells as far as column {letters.decode()} and row {rows}. "
            "Delete those, or save the table as CSV."
        )
    check_size(count)


def read_tdms(path: Path, part: str | None) -> Table:
    """Read one group of a LabVIEW TDMS file, with its stored scaling applied."""
    with path.open("rb") as stream, optional("nptdms").TdmsFile.open(stream) as file:
        sizes = {group.name: sum(map(len, group.channels())) for group in file.groups()}
        name, notes = choose_part(sizes, part)
        check_size(sizes[name])
        table, channels, unused = Table([], notes), file[name].channels(), []
        timing = _tdms_timing(path, [o.path for g in file.groups() for o in (g, *g.channels())])
        began = (each.get("start_time") for c in channels for each in timing[c.path].values())
        if origin := next(filter(None, began), 0):
            time = TDMS_EPOCH + datetime.timedelta(seconds=origin)
            table.dates = [time.isoformat(timespec="seconds")]
        for channel in channels:
            if len(channel) < 2 or channel.dtype.kind not in "fiucM":
                unused.append(channel.name)
                continue
            axis = channel.properties.get("wf_xunit_string") or channel.properties.get("wf_xname")
            table.axis_unit = axis or table.axis_unit
            table.columns.append(_tdms_column(channel, timing[channel.path], origin, stream))
        table.leave_out("the channels that hold no samples", unused)
        if file.file_status.incomplete_final_segment:
            table.notes.append("The file is cut short, as after a crash. What it holds was read.")
    return table


def _tdms_column(channel: Any, segments: TdmsTiming, origin: float, stream: IO[bytes]) -> Column:
    """Return a channel, with a break wherever a segment does not start as the last one ends."""
    facts, timings = channel.properties, list(segments.values())
    steps = [timing["increment"] for timing in timings if "increment" in timing] or [1]
    if np.ptp(steps) > 1e-4 * min(steps):
        raise ReadError(f"the rate of {channel.name!r} changes along the way. Log each rate apart.")
    size = seconds_in(facts.get("wf_xunit_string") or "s") or 0
    offsets = size * np.array([timing.get("start_offset", 0) for timing in timings])
    starts = offsets + [timing.get("start_time", origin) - origin for timing in timings]
    unit = facts.get("unit_string") or split_unit(channel.name)[1]
    column = Column(channel.name, channel[:], unit, start=starts[0] if timings else 0)
    if steps[0] not in (0, 1) and size:  # LabVIEW writes exactly 1 when it was given none
        column.fs = 1 / (steps[0] * size)
    if len(set(starts)) > 1:
        # Where the stream stands after each chunk of samples tells which segment held them.
        ends, firsts = np.array([(stream.tell(), c.offset) for c in channel.data_chunks()]).T
        is_new = np.diff(starts, prepend=np.nan) != 0
        rows = np.r_[firsts, len(channel)][np.searchsorted(ends, list(segments))][is_new]
        late = np.diff(starts[is_new]) * (column.fs or 0) - np.diff(rows)  # in samples
        jitter = -late.min(initial=0, where=late > -np.diff(rows) / 2)  # no pause makes one early
        column.breaks = rows[1:][np.abs(late) > 1.5 + 3 * jitter + 1e-3 * np.diff(rows)].tolist()
    return column


def _tdms_timing(path: Path, objects: list[str]) -> dict[str, TdmsTiming]:
    """Return each object's timing through the file. npTDMS keeps only the last."""
    names = b"|".join(re.escape(name.encode()) for name in sorted(objects, key=len, reverse=True))
    pattern, size = re.compile(rb"(%b)|%b" % (names, TDMS_TIMING), re.S), path.stat().st_size
    timing: dict[str, TdmsTiming] = defaultdict(dict)
    with path.open("rb") as file:
        while len(lead := file.read(28)) == 28:  # a tag, flags, a version and two lengths
            order, owner, at = ">" if lead[4] & TDMS_BIG_ENDIAN else "<", {}, file.tell()
            length, header_length = struct.unpack(f"{order}QQ", lead[12:])
            for name, key, value in pattern.findall(file.read(min(header_length, size))):
                if name:
                    history = timing[name.decode()]
                    owner = history[at] = dict(next(reversed(history.values()), {}))
                elif key == b"start_time":  # seconds, with 64 bits after the binary point
                    stamp = int.from_bytes(value, "big" if order == ">" else "little", signed=True)
                    owner["start_time"] = stamp / 2**64
                else:
                    [owner[key.decode()]] = struct.unpack_from(f"{order}d", value)
            file.seek(min(at + length, size))
    return timing
