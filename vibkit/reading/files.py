"""Reading one file, or a folder of them. The format goes by content, not by the file's name."""

import os
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import Any

import pandas as pd

from vibkit._internal.progress import track
from vibkit._internal.validation import check_positive
from vibkit.dataset import Dataset
from vibkit.reading import binary
from vibkit.reading.assemble import assemble
from vibkit.reading.names import TIME_UNITS
from vibkit.reading.table import MOST_BYTES, ReadError, Table, check_size, choose_part
from vibkit.reading.text import read_text
from vibkit.recording import Recording

CLUTTER = re.compile(
    r"[.~].*|thumbs\.db|desktop\.ini|(readme|notes)(\.txt)?|.*\.(md|png|jpe?g|pdf|html|tdms_index)",
    re.I,
)


def read(
    path: str | os.PathLike[str],
    fs: float | None = None,
    channels: str | int | Sequence[str | int] | None = None,
    units: str | Sequence[str] | None = None,
    time_unit: str | None = None,
    *,
    part: str | None = None,
    decimal: str | None = None,
) -> Recording:
    """Read a recording, with its values in the file's own units (lesson 09).

    It reads delimited text, zipped text, Excel, WAV, NumPy, MATLAB, LVM, TDMS and UFF 58. Where
    the file leaves something open, it does not guess: the error names the argument to add.

    Args:
        path: The file.
        fs: The sampling rate in Hz, if the file does not give it.
        channels: Which columns to read, by name or by position in the file (from 0).
            For a file with no names, a name for each signal column.
        units: The signals' unit, if the file does not give it. Nothing is converted.
        time_unit: "s", "ms", "us" or "ns", for a time column with no unit.
        part: Which archive member, sheet or TDMS group, if there are several.
        decimal: "." or ",", where the text could be read either way.
    """
    path = Path(path).expanduser()
    if fs is not None:
        check_positive(fs, "fs")
    if time_unit is not None and (time_unit := str(time_unit).casefold()) not in TIME_UNITS:
        raise ValueError(f"time_unit must be 's', 'ms', 'us' or 'ns', not {time_unit!r}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    channels = [channels] if isinstance(channels, str | int) else channels
    if channels is not None and len(channels) == 0:
        raise ValueError("channels is empty. Name at least one, or leave it out.")
    try:
        return assemble(_table(path, part, decimal), path.name, fs, channels, units, time_unit)
    except ValueError as error:
        raise ReadError(f"Cannot read {path.name}: {error}") from None


def read_folder(path: str | os.PathLike[str], **options: Any) -> Dataset:
    """Read a folder that has one subfolder per condition (lesson 09).

    A subfolder's name is its recordings' label; "Normal" or "healthy" becomes "normal". Hidden
    files, notes, pictures and files outside the subfolders are passed over. `options` go to `read`.
    """
    root = Path(path).expanduser()
    if not root.is_dir():
        raise ReadError(f"There is no folder {root}.")
    files = [file for file in recording_files(root) if file.parent != root]
    if not files:
        raise ReadError(
            f"{root} has no recordings in subfolders. Make one subfolder per condition, "
            "and call the healthy one 'normal'."
        )
    recordings, labels = [], []
    for file in track(files, "Reading files"):
        name = file.relative_to(root)
        try:
            recordings.append(read(file, **options).replace(name=name.as_posix()))
        except ReadError as error:
            raise ReadError(f"In {name.parent}: {error}") from None
        label = name.parts[0].strip()
        labels.append("normal" if label.casefold() in ("normal", "healthy") else label)
    return Dataset(recordings, labels, pd.DataFrame({"path": files}))


def recording_files(folder: Path) -> list[Path]:
    """Return the files below a folder that may be recordings, in order of name."""
    found = [*folder.glob("*"), *(file for sub in folder.glob("*/") for file in sub.rglob("*"))]
    return sorted(
        file for file in found if file.is_file() and not _is_clutter(file.relative_to(folder))
    )


def _is_clutter(name: PurePath) -> bool:
    is_hidden = any(part.startswith((".", "__")) for part in name.parts)
    return is_hidden or bool(CLUTTER.fullmatch(name.name))


def _table(path: Path, part: str | None, decimal: str | None) -> Table:
    if not path.is_file():
        raise ReadError(
            "it is a folder. Use vk.read_folder." if path.is_dir() else f"there is no file {path}."
        )
    size = path.stat().st_size
    check_size(size, MOST_BYTES, "bytes")
    if size == 0:
        raise ReadError("it is empty.")
    try:
        with path.open("rb") as file:
            start = file.read(256)
            file.seek(0)
            if start.startswith(b"PK"):
                return _read_archive(path, part, decimal)
            if start.startswith((b"RIFF", b"RIFX", b"RF64")):
                return binary.read_wav(path)
            if start.startswith(b"\x93NUMPY"):
                return binary.read_numpy(path)
            if start.startswith(b"MATLAB") and start[126:128] in (b"IM", b"MI"):
                return binary.read_matlab(path)
            if start.startswith(b"\xd0\xcf\x11\xe0"):
                return binary.read_excel(path, part, decimal)
            if start.startswith(b"TDSm"):
                return binary.read_tdms(path, part)
            if re.match(rb"\s* {4}-1 *\r?\n +\d+b?\s", start):
                return binary.read_uff(path)
            return read_text(file, size, decimal)
    except (ReadError, MemoryError):
        raise
    except Exception as error:  # each library has its own way of meeting a damaged file
        raise ReadError(f"it is damaged, or not a recording ({error}). Export it again.") from error


def _read_archive(path: Path, part: str | None, decimal: str | None) -> Table:
    """Read from a zip file without unpacking it. Excel's and NumPy's files are zips too."""
    with zipfile.ZipFile(path) as archive:
        sizes = {info.filename: info.file_size for info in archive.infolist() if not info.is_dir()}
        check_size(sum(sizes.values()), MOST_BYTES, "bytes when unpacked")
        if "[Content_Types].xml" in sizes or "mimetype" in sizes:
            return binary.read_excel(path, part, decimal)
        if sizes and all(name.endswith(".npy") for name in sizes):
            return binary.read_numpy(path)
        sizes = {name: size for name, size in sizes.items() if not _is_clutter(PurePath(name))}
        name = choose_part(sizes, part)
        with archive.open(name) as member:
            return read_text(member, sizes[name], decimal)
