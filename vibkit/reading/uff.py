"""The Universal File Format's data set 58. pyuff drops a last set that is cut short, unseen."""

import re
from pathlib import Path

import numpy as np

from vibkit._internal.validation import Array
from vibkit.reading.cells import decode, seconds_in
from vibkit.reading.table import Column, ReadError, Table, check_size, spectrum_error

# A data set's number, "b" if it is binary, more facts and, for a function, 11 lines about it.
OPENING = re.compile(rb"(?m)^ {4}-1 *\r?\n +((58(?!\d))|\d+)([bB]?)(.*)\n(?(2)((?:.*\n){0,11}))")
CLOSING = re.compile(rb" {4}-1 *(\r?\n|\Z)|\Z")
SHORT_YEAR = re.compile(r"\b(\d\d?[- ][A-Za-z]{3}[- ])(\d\d)\b(?!:)")  # as in 30-Apr-20
TIME_RESPONSE, TIME_AXIS, SINGLE, DOUBLE = 1, 17, 2, 4  # the format's own codes


def read_uff(path: Path) -> Table:
    """Read the time histories among a Universal File's data sets."""
    content, end, table, unused = path.read_bytes(), 0, Table([]), []
    while opening := OPENING.search(content, end):
        number, is_function, is_binary, facts, description = opening.groups(b"")
        binary = facts.split() if is_binary else []  # the byte order first, and the size fourth
        start, lines = opening.end(), description.split(b"\n")
        closing = CLOSING.search(content, start + (int(binary[3]) if binary else 0))
        stop, end = closing.span() if closing else (len(content), len(content))
        if not is_function:
            unused.append(f"type {number.decode()}")
        elif _is_time_history(lines):
            _add_function(table, lines, content[start:stop], binary)
        else:
            unused.append(f"spectrum {lines[0].decode(errors='replace').strip()}")
    if not table.columns and any(name.startswith("spectrum") for name in unused):
        raise spectrum_error("none of its UFF functions is a time response")
    if not table.columns:
        raise ReadError("it has no UFF data set of type 58, which is the one for signals.")
    table.leave_out("the data sets", unused)
    return table


def _is_time_history(lines: list[bytes]) -> bool:
    function, kind, axis = int(lines[5][:5]), int(lines[6][:10]), int(lines[7][:10])
    is_in_time = function == TIME_RESPONSE or (function == 0 and axis == TIME_AXIS)
    return is_in_time and kind in (SINGLE, DOUBLE)


def _add_function(table: Table, lines: list[bytes], body: bytes, binary: list[bytes]) -> None:
    encoding = decode(b"\n".join(lines), ["cp1252"]).encoding
    name, _, date = (line.decode(encoding).strip() for line in lines[:3])
    axis_unit, unit = (_unit(line, encoding) for line in lines[7:9])
    kind, count, is_even = (int(lines[6][at : at + 10]) for at in (0, 10, 20))
    first, step = (float(lines[6][at : at + 13].upper().replace(b"D", b"E")) for at in (30, 43))
    check_size(count + sum(len(column.values) for column in table.columns))
    values, wanted = _values(body, binary, kind, 0 if is_even else count), count * (2 - is_even)
    if not wanted <= len(values) < wanted + 6:  # a line holds six, so fewer are padding
        raise ReadError(f"{name!r} is incomplete, with {len(values)} of {wanted} values.")
    if len(values) > wanted:
        table.notes.append(f"Left out {len(values) - wanted} value(s) that pad {name!r}.")
    values, size = values[:wanted].astype(float), seconds_in(axis_unit or "s") or 0
    if is_even:
        fs = 1 / (step * size) if step * size else None
        table.columns.append(Column(name, values, unit, fs, True, first * size))
    else:
        table.columns.append(Column("time", values[::2], axis_unit or "s"))
        table.columns.append(Column(name, values[1::2], unit, is_signal=True))
    dated = SHORT_YEAR.sub(lambda m: m[1] + ("19" if m[2] > "68" else "20") + m[2], date)
    table.dates.append(dated)


def _unit(line: bytes, encoding: str) -> str:
    """Return the last field. Fields are counted in bytes, though some writers count letters."""
    unit = line[47:].decode(encoding) if line[46:47] == b" " else line.decode(encoding)[47:]
    return unit.strip().replace("NONE", "")


def _values(body: bytes, binary: list[bytes], kind: int, pairs: int) -> Array:
    """Return a function's numbers. If unevenly spaced, they are `pairs` of a time and a value."""
    if not binary:  # fields of a fixed width may touch, as in 1.0E+00-2.0E+00
        return np.array(re.sub(rb"(?<=\d)-", b" -", body.upper().replace(b"D", b"E")).split())
    order, body = "<" if binary[0] == b"1" else ">", body[: max(int(binary[3]), 16 * pairs)]
    if (
        kind == DOUBLE and len(body) // 12 == pairs
    ):  # the standard keeps times in 4 bytes, pyuff in 8
        both = np.frombuffer(body, f"{order}f4, {order}f8", len(body) // 12)
        return np.c_[both["f0"], both["f1"]].ravel()
    width = 4 if kind == SINGLE else 8
    return np.frombuffer(body, f"{order}f{width}", len(body) // width)
