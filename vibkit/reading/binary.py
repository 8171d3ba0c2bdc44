"""Workbooks and LabVIEW's TDMS, each through its library."""

import datetime
import importlib
import io
import re
import struct
import zipfile
from itertools import groupby, islice
from pathlib import Path
from types import ModuleType
from typing import IO

import numpy as np
import pandas as pd

from vibkit.reading.names import seconds_in
from vibkit.reading.table import (
    Column,
    ReadError,
    Table,
    check_size,
    choose_part,
    left_out,
)
from vibkit.reading.text import read_text
from vibkit.units import split_unit

MOST_EMPTY_CELLS = 4_000_000  # calamine keeps 32 bytes for each, up to a sheet's farthest cell
TDMS_BIG_ENDIAN = 1 << 6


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
    name, notes = choose_part(
        {n: int((s != "").any(axis=1).sum()) for n, s in sheets.items()}, part
    )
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
            f"a sheet has stray cells as far as column {letters.decode()} and row {rows}. "
            "Delete those, or save the table as CSV."
        )
    check_size(count)


def read_tdms(path: Path, part: str | None) -> Table:
    """Read one group of a LabVIEW TDMS file, with its stored scaling applied."""
    with path.open("rb") as stream, optional("nptdms").TdmsFile.open(stream) as file:
        sizes = {group.name: sum(map(len, group.channels())) for group in file.groups()}
        name, notes = choose_part(sizes, part)
        check_size(sizes[name])
        table, origin, unused = Table([], notes), None, []
        steps = _tdms_steps(path, [c.path for group in file.groups() for c in group.channels()])
        for channel in file[name].channels():
            facts, values = channel.properties, channel[:]
            if len(values) < 2 or values.dtype.kind not in "fiucM":
                unused.append(channel.name)
                continue
            if np.ptp(seen := steps.get(channel.path, [1])) > 1e-4 * min(seen):
                raise ReadError(
                    f"the rate of {channel.name!r} changes along the way. Log each rate apart."
                )
            table.axis_unit = (
                facts.get("wf_xunit_string") or facts.get("wf_xname") or table.axis_unit
            )
            size = seconds_in(facts.get("wf_xunit_string") or "s") or 0
            step = facts.get("wf_increment", 1)  # LabVIEW writes exactly 1 when it was given none
            column = Column(
                channel.name, values, facts.get("unit_string") or split_unit(channel.name)[1]
            )
            column.fs = 1 / (step * size) if step not in (0, 1) and size else None
            column.start = facts.get("wf_start_offset", 0) * size
            if isinstance(began := facts.get("wf_start_time"), np.datetime64):
                origin = began if origin is None else origin
                table.dates = [str(origin)]
                column.start += (began - origin) / np.timedelta64(1, "s")
            if values.dtype.kind == "M":
                column.values, column.unit = (values - values[0]) / np.timedelta64(1, "s"), "s"
            table.columns.append(column)
        table.notes += left_out("the channels that hold no samples", unused)
        if file.file_status.incomplete_final_segment:
            table.notes.append("The file is cut short, as after a crash. What it holds was read.")
    return table


def _tdms_steps(path: Path, channels: list[str]) -> dict[str, list[float]]:
    """Return every increment that each channel has had. npTDMS keeps only the last."""
    names = b"|".join(re.escape(name.encode()) for name in sorted(channels, key=len, reverse=True))
    pattern = re.compile(rb"(%b)|wf_increment(?:\n\0\0\0|\0\0\0\n)(.{8})" % names, re.S)
    steps: dict[str, list[float]] = {}
    with path.open("rb") as file:
        while len(lead := file.read(28)) == 28:  # a tag, flags, a version and two lengths
            order, owner = ">" if lead[4] & TDMS_BIG_ENDIAN else "<", b""
            length, header_length = struct.unpack(f"{order}QQ", lead[12:])
            end = min(file.tell() + length, path.stat().st_size)
            for name, step in pattern.findall(file.read(min(header_length, end))):
                owner = name or owner
                if step:
                    steps.setdefault(owner.decode(), []).extend(struct.unpack(f"{order}d", step))
            file.seek(end)
    return steps
