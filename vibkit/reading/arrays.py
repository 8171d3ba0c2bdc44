"""NumPy and MATLAB files: named arrays, perhaps in structs with their names, units and rate."""

import math
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from scipy.io import loadmat, matlab, whosmat

from vibkit._internal.validation import Array
from vibkit.reading.binary import optional
from vibkit.reading.cells import words
from vibkit.reading.header import UNITS_KEY, stated_rate
from vibkit.reading.table import MOST_COLUMNS, Column, ReadError, Table, check_size
from vibkit.units import split_unit

NAMES_KEY = r"((channel|chan|ch|column|signal) ?)?(names?|labels?|titles?)|channels|columns"
ANY_VALUES = r"data|values?|samples|\d+"  # a field's name that says no more than its struct's


def read_numpy(path: Path) -> Table:
    """Read a .npy or .npz file. Pickled objects are refused, as loading one can run code."""
    loaded = np.load(path, mmap_mode="r", allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        check_size(loaded.size * len(loaded.dtype.names or "1"))
        return _table({"": loaded})
    with loaded, zipfile.ZipFile(path) as archive:
        check_size(sum(_count(archive.open(name)) for name in archive.namelist()))
        return _table(dict(loaded))


def _count(file: IO[bytes]) -> int:
    header = (
        npy.read_array_header_1_0 if npy.read_magic(file)[0] == 1 else npy.read_array_header_2_0
    )
    return math.prod(header(file)[0])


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
    table.columns, _ = _struct(variables, [], table, unused)
    check_size(sum(len(column.values) for column in table.columns))
    rates = {column.fs for column in table.columns} - {None}
    for column in table.columns if len(rates) == 1 else []:  # it was kept in a struct apart
        [column.fs] = rates
    table.leave_out("the variables", unused)
    return table


def _struct(
    fields: Mapping[str, Any], path: list[str], table: Table, unused: list[str]
) -> tuple[list[Column], list[float]]:
    """Return a struct's arrays as columns, and its rates. Its other fields describe them."""
    columns, texts, rates = list[Column](), dict[str, list[str]](), list[float]()
    lent: list[float] = []  # the rates of inner structs that have no arrays of their own
    for key in (key for key in fields if not key.startswith("__")):  # those are the library's own
        value, place = _unwrapped(fields[key]), [*path, key] if key else path
        if isinstance(value, Mapping):
            inner, said = _struct(value, place, table, unused)
            columns += inner
            lent += [] if inner else said
        elif value.dtype.kind == "U":
            texts[key] = [text.strip() for text in np.atleast_1d(value).tolist()]
        elif value.size > 1 and value.dtype.kind in "fiucM":
            columns += _columns(place, value)
        elif key == "simulated":
            table.simulated = bool(value)
        elif value.size == 1 and (rate := stated_rate(key, [str(value.item())], in_si=True)):
            rates.append(rate)
        else:
            unused.append(".".join(place))
    if (known := rates + lent) and max(known) > 1.0001 * min(known):
        raise ReadError(
            f"its variables give two rates, {min(known):g} and {max(known):g} Hz. Save only one."
        )
    for column in columns:
        column.fs = column.fs or next(iter(known), None)
    unused += [".".join([*path, k]) for k in texts if not _describe(columns, k, texts[k], path)]
    return columns, rates


def _unwrapped(value: Any) -> Any:
    """Return a struct, a record array or a cell array as a mapping, and all else as an array."""
    if isinstance(value, np.ndarray) and value.dtype.names:
        return {field: value[field] for field in value.dtype.names}
    if isinstance(value, list) or (isinstance(value, np.ndarray) and value.dtype == object):
        is_text = all(isinstance(item, str) for item in value)
        value = list(value) if is_text else {str(n): v for n, v in enumerate(value, start=1)}
    return value if isinstance(value, Mapping) else np.asarray(value).squeeze()


def _describe(columns: list[Column], key: str, said: list[str], path: list[str]) -> bool:
    """Give columns the names or units that a field of text holds. Return whether it holds any."""
    signals = [column for column in columns if not column.says_time] or columns
    is_units = re.fullmatch(UNITS_KEY, " ".join(words(key)))
    # A lone name outside any struct is the file's title.
    is_names = re.fullmatch(NAMES_KEY, " ".join(words(key))) and (path or len(said) > 1)
    said = said * len(signals) if is_units and len(said) == 1 else said
    about = columns if len(said) == len(columns) else signals
    if len(said) != len(about) or not (is_names or is_units):
        return False
    for column, text in zip(about, said, strict=True):
        if is_names:
            column.variable, column.name, column.heading = column.name, text, text
        column.unit = (text if is_units else column.unit or split_unit(text)[1]) or column.unit
    return True


def _columns(path: list[str], array: Array) -> list[Column]:
    """Split an array into columns, taking its longer side as time."""
    name = ".".join(path)
    if array.ndim > 2 or min(np.atleast_2d(array).shape) > MOST_COLUMNS:
        raise ReadError(
            f"the array {name!r} is shaped {array.shape}. Save it as (channel, sample)."
        )
    # A struct is named for the test, so its words count only if it wraps a single quantity.
    is_wrapped = len(path) > 1 and re.fullmatch(ANY_VALUES, path[-1], re.I)
    heading = "".join(path[-2:-1] if is_wrapped else path[-1:])
    if array.ndim == 1:
        return [Column(name, array, split_unit(heading)[1], heading=heading)]
    rows = enumerate(array if array.shape[0] < array.shape[1] else array.T, start=1)
    return [Column(name and f"{name} {number}", row, heading=heading) for number, row in rows]
