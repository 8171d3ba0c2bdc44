"""NumPy and MATLAB files: named arrays, perhaps in structs with their names, units and rate."""

import math
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from scipy.io import loadmat, matlab, whosmat

from vibkit._internal.validation import Array
from vibkit.reading.binary import optional
from vibkit.reading.cells import Spelling
from vibkit.reading.header import stated_rate
from vibkit.reading.names import says_time, words
from vibkit.reading.table import MOST_COLUMNS, Column, ReadError, Table, check_size, left_out
from vibkit.units import split_unit

NAMES_KEY = r"((channel|chan|ch|column|signal) ?)?(names?|labels?|titles?)|channels|columns"
UNITS_KEY = r"((channel|y) ?)?units?"


def read_numpy(path: Path) -> Table:
    """Read a .npy or .npz file. Pickled objects are refused, as loading one can run code."""
    loaded = np.load(path, mmap_mode="r", allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        check_size(loaded.size * len(loaded.dtype.names or "1"))
        return _table({"": loaded})
    with loaded, zipfile.ZipFile(path) as archive:
        shapes = [
            (
                npy.read_array_header_1_0
                if npy.read_magic(file)[0] == 1
                else npy.read_array_header_2_0
            )(file)[0]
            for file in map(archive.open, archive.namelist())
        ]
        check_size(sum(map(math.prod, shapes)))
        return _table(dict(loaded))


def read_matlab(path: Path) -> Table:
    """Read a MATLAB file. Version 7.3 is HDF5 inside, and needs another library."""
    if matlab.matfile_version(path, appendmat=False)[0] < 2:
        check_size(sum(math.prod(shape) for _, shape, _ in whosmat(path, appendmat=False)))
        return _table(loadmat(path, appendmat=False, simplify_cells=True))
    sizes: list[int] = []
    with optional("h5py").File(path) as file:
        file.visititems(lambda _, item: sizes.append(getattr(item, "size", 0) or 0))
    check_size(sum(sizes))
    return _table(optional("pymatreader").read_mat(path))


def _table(variables: Mapping[str, Any]) -> Table:
    table, unused = Table([]), list[str]()
    table.columns = _struct(variables, "", table, unused)
    check_size(sum(len(column.values) for column in table.columns))
    if (
        len(rates := {column.fs for column in table.columns} - {None}) == 1
    ):  # kept in a struct apart
        for column in table.columns:
            column.fs = next(iter(rates))
    table.notes += left_out("the variables", unused)
    return table


def _struct(
    fields: Mapping[str, Any], prefix: str, table: Table, unused: list[str]
) -> list[Column]:
    """Take a struct's arrays as columns, and its other fields as facts about them."""
    columns, texts, fs = list[Column](), {}, 0.0
    for key, value in fields.items():
        name = prefix + key
        if key.startswith("__"):  # the library's own
            continue
        if isinstance(value, np.ndarray) and value.dtype.names:
            value = {field: value[field] for field in value.dtype.names}
        elif isinstance(value, list) or (isinstance(value, np.ndarray) and value.dtype == object):
            is_text = all(isinstance(item, str) for item in value)
            value = list(value) if is_text else {str(n): v for n, v in enumerate(value, start=1)}
        if isinstance(value, Mapping):
            inner = _struct(value, name and f"{name}.", table, unused)
            rates = [_rate(field, each) for field, each in value.items()]
            columns, fs = columns + inner, fs if inner else max([fs, *rates])
        elif (array := np.asarray(value).squeeze()).dtype.kind == "U":
            texts[key] = [text.strip() for text in np.atleast_1d(array).tolist()]
        elif array.size > 1 and array.dtype.kind in "fiucM":
            columns += _columns(name, array)
        elif key == "simulated":
            table.simulated = bool(array)
        elif not (rate := _rate(key, array)):
            unused.append(name)
        elif fs and not math.isclose(fs, rate, rel_tol=1e-4):
            raise ReadError(f"its variables give two rates, {fs:g} and {rate:g} Hz. Save only one.")
        else:
            fs = rate
    signals = [c for c in columns if not says_time(c.name.rpartition(".")[2], c.unit)] or columns
    for key, said in texts.items():
        is_names, is_units = (re.fullmatch(k, " ".join(words(key))) for k in (NAMES_KEY, UNITS_KEY))
        said = said * len(signals) if is_units and len(said) == 1 else said
        about = columns if len(said) == len(columns) else signals
        if (
            len(said) != len(about)
            or not (is_names or is_units)
            or (is_names and not prefix and len(said) == 1)
        ):
            unused.append(prefix + key)
            continue
        for column, text in zip(about, said, strict=True):
            if is_names:
                column.variable, column.name = column.name, text
            column.unit = (text if is_units else column.unit or split_unit(text)[1]) or column.unit
    for column in columns:
        column.fs = column.fs or fs or None
    return columns


def _rate(key: str, value: Any) -> float:
    is_a_number = isinstance(value, int | float | np.number | np.ndarray) and np.size(value) == 1
    return (
        stated_rate(key, [str(np.asarray(value).item())], Spelling("."), True) if is_a_number else 0
    )


def _columns(name: str, array: Array) -> list[Column]:
    """Split an array into columns, taking its longer side as time."""
    if array.dtype.kind == "M":
        return [Column(name, (array - array[0]) / np.timedelta64(1, "s"), "s")]
    if array.ndim > 2 or min(np.atleast_2d(array).shape) > MOST_COLUMNS:
        raise ReadError(
            f"the array {name!r} is shaped {array.shape}. Save it as (channel, sample)."
        )
    if array.ndim == 1:
        return [Column(name, array, split_unit(name)[1])]
    rows = array if array.shape[0] < array.shape[1] else array.T
    return [Column(name and f"{name} {number}", row) for number, row in enumerate(rows, start=1)]
