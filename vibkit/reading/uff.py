"""The Universal File Format's data set 58. pyuff drops a last set that is cut short, unseen."""

import re
from pathlib import Path

import numpy as np

from vibkit.reading.encoding import decode
from vibkit.reading.names import seconds_in
from vibkit.reading.table import Column, ReadError, Table, check_size, left_out, spectrum_error

OPENING = re.compile(rb"(?m)^ {4}-1 *\r?\n +(\d+)([bB]?)(.*)\n")
CLOSING = re.compile(rb" {4}-1 *(\r?\n|\Z)|\Z")
TIME_RESPONSE, TIME_AXIS, SINGLE, DOUBLE = 1, 17, 2, 4  # the format's own codes


def read_uff(path: Path) -> Table:
    """Read the time histories among a Universal File's data sets."""
    content, end, table, unused = path.read_bytes(), 0, Table([]), []
    while opening := OPENING.search(content, end):
        start, facts = opening.end(), opening[3].split()
        if opening[1] == b"58":  # eleven lines describe the values that follow
            start += len(re.compile(rb"(.*\n){0,11}").match(content, start)[0])  # type: ignore[index]
        closing = CLOSING.search(content, start + (int(facts[3]) if opening[2] else 0))
        body, end = (
            (content[start : closing.start()], closing.end())
            if closing
            else (content[start:], len(content))
        )
        if opening[1] != b"58":
            unused.append(f"type {opening[1].decode()}")
            continue
        lines = str(decode(content[opening.end() : start], ["cp1252"])).split("\n")
        function, axis = int(lines[5][:5]), int(lines[7][:10])
        kind, count, is_even = (int(lines[6][at : at + 10]) for at in (0, 10, 20))
        first, step = (float(lines[6][at : at + 13].upper().replace("D", "E")) for at in (30, 43))
        axis_unit, unit = (line[47:68].strip().replace("NONE", "") for line in lines[7:9])
        is_history = function == TIME_RESPONSE or (function == 0 and axis == TIME_AXIS)
        if not is_history or kind not in (SINGLE, DOUBLE):
            unused.append(f"spectrum {lines[0].strip()}")
            table.axis_unit = "Hz"
            continue
        check_size(count + sum(len(column.values) for column in table.columns))
        if opening[2]:
            dtype = np.dtype(f"{'<' if facts[0] == b'1' else '>'}f{4 if kind == SINGLE else 8}")
            values = np.frombuffer(body, dtype, min(len(body), int(facts[3])) // dtype.itemsize)
        else:  # fields of a fixed width may touch, as in 1.0E+00-2.0E+00
            values = np.array(re.sub(rb"(?<=\d)-", b" -", body.upper().replace(b"D", b"E")).split())
        name, wanted = lines[0].strip(), count * (2 - is_even)
        if not wanted <= len(values) < wanted + 6:  # a line holds six, so fewer are padding
            raise ReadError(
                f"{name!r} is incomplete or damaged, with {len(values)} of {wanted} values."
            )
        if len(values) > wanted:
            table.notes.append(f"Left out {len(values) - wanted} value(s) that pad {name!r}.")
        values, size = values[:wanted].astype(float), seconds_in(axis_unit or "s") or 0
        if not is_even:
            table.columns.append(Column("time", values[::2], axis_unit or "s"))
        fs = 1 / (step * size) if is_even and step * size else None
        table.columns.append(
            Column(name, values if is_even else values[1::2], unit, fs, True, first * size)
        )
    if not table.columns and table.axis_unit:
        raise spectrum_error("none of its UFF functions is a time response")
    if not table.columns:
        raise ReadError("it has no UFF data set of type 58, which is the one for signals.")
    return Table(table.columns, table.notes + left_out("the data sets", unused))
