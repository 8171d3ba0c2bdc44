"""Reading one file. The format goes by content, not by the file's name."""

import os
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vibkit._internal.validation import check_positive
from vibkit.reading import arrays, binary, uff, wav
from vibkit.reading.assemble import assemble
from vibkit.reading.dates import time_in_file
from vibkit.reading.names import seconds_in
from vibkit.reading.table import NotARecording, ReadError, Table, check_size, choose_part
from vibkit.reading.text import read_text
from vibkit.recording import Recording
from vibkit.signals.orders import shaft_turns

# The first bytes of JPEG, PNG, GIF, TIFF, PDF, WebP and HEIC; then of FLAC, Ogg, MP3, AAC, MP4...
PICTURE = rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|%PDF-|RIFF....WEBP|....ftyp(hei|mif|avif)"
AUDIO = rb"fLaC|OggS\0|ID3[\2-\4]|\xff[\xe2-\xfb]|....ftyp|FORM....AIF|caff\0|#!AMR|\x1aE\xdf\xa3"
CLUTTER = (
    r"(.*/)?([.~].*|__macosx/.*|icon\r?|thumbs\.db|desktop\.ini|(readme|notes)(\.txt)?)|"
    r".*(zone\.identifier|\.(md|png|jpe?g|heic|bmp|svg|pdf|html|docx?|pptx?|lnk|py|ipynb|tdms_index))"
)


def read(
    path: str | os.PathLike[str],
    fs: float | None = None,
    channels: str | int | Sequence[str | int] | None = None,
    units: str | Sequence[str] | None = None,
    time_unit: str | None = None,
    *,
    tacho: str | int | tuple[str | int, int] | None = None,
    shaft_hz: float | None = None,
    part: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Recording:
    """Read a recording, with its values in the file's own units (lesson 09).

    It reads delimited text, zipped text, Excel, WAV, NumPy, MATLAB, LVM, TDMS and UFF 58. Every
    row, column and header line is used, or is left out and listed in the recording's `notes`.
    Where a choice would change the numbers, the error names the argument that makes it.

    Args:
        path: The file.
        fs: The sampling rate in Hz, if the file does not give it.
        channels: Which columns to read, by name or by position in the file (from 0).
            For a file with no names, a name for each signal column.
        units: The signals' unit, if the file does not give it. Nothing is converted.
        time_unit: "s", "ms", "us", "ns" or "min", for a time column with no unit.
        tacho: The tachometer's column and its pulses per turn, as ("key", 10), or just the
            column for one pulse. It gives the recording's `turns`, and is no signal.
        shaft_hz: A steady speed in turns per second, where there is no tachometer.
        part: Which archive member, sheet or TDMS group, if there are several.
        decimal: "." or ",", where the text could be read either way.
        encoding: Such as "gb18030", for text that is neither Unicode nor Windows-1252.
    """
    path = Path(path).expanduser()
    if fs is not None:
        check_positive(fs, "fs")
    if time_unit is not None and not seconds_in("", str(time_unit)):
        raise ValueError(f"time_unit must be 's', 'ms', 'us', 'ns' or 'min', not {time_unit!r}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if tacho is not None and shaft_hz is not None:
        raise ValueError("Pass tacho or shaft_hz, not both.")
    channels = [channels] if isinstance(channels, str | int) else channels
    if channels is not None and len(channels) == 0:
        raise ValueError("channels is empty. Name at least one, or leave it out.")
    column, pulses = tacho if isinstance(tacho, tuple | list) else (tacho, 1)
    try:
        table = _table(path, part, decimal, encoding)
        recording = assemble(table, fs, channels, units, time_unit, column)
        recording.name, recording.recorded_at = path.name, time_in_file(path.name, table.dates)
        recording = recording if tacho is None else _with_turns(recording, pulses)
        return recording if shaft_hz is None else recording.with_speed(shaft_hz)
    except (ValueError, MemoryError) as cause:
        error = cause if isinstance(cause, ReadError) else ReadError(str(cause))
        if isinstance(cause, MemoryError):
            error = ReadError("it does not fit in this computer's memory. Split it.")
        error.file = path.name
        raise error from None


def _with_turns(recording: Recording, pulses: int) -> Recording:
    """Turn the last channel into `turns`, a stretch at a time, as no pulse is counted in a gap."""
    turns, failures = [], []
    for stretch in recording.stretches():
        try:
            found = shaft_turns(recording.signals[-1, stretch], recording.fs, pulses)
            turns.append(stretch.start / recording.fs + found)
        except ValueError as error:
            failures.append(((stretch.stop - stretch.start) / recording.fs, error))
    one_turn = np.median(np.concatenate([*map(np.diff, turns)])) if turns else 0
    for seconds, failure in failures:
        if seconds > 3 * one_turn:  # a shorter stretch may simply hold no whole turn
            raise failure
    note = f"{recording.channels[-1]!r} was read as a tachometer with {pulses} pulse(s) per turn."
    signals = recording.select(*range(len(recording.channels) - 1))
    return signals.replace(turns=np.concatenate(turns), notes=[*recording.notes, note])


def _table(path: Path, part: str | None, decimal: str | None, encoding: str | None) -> Table:
    if not path.is_file():
        raise ReadError(
            "it is a folder. Use vk.read_folder." if path.is_dir() else f"there is no file {path}."
        )
    check_size(size := path.stat().st_size, "bytes")
    if size == 0:
        raise ReadError("it is empty.")
    try:
        with path.open("rb") as file:
            start = file.read(256)
            file.seek(0)
            if re.match(PICTURE, start, re.S):
                raise NotARecording("it is a picture or a document.")
            if re.match(AUDIO, start, re.S):
                raise ReadError(wav.COMPRESSED)
            if start.startswith((b"PK\3\4", b"PK\5\6")):
                return _read_archive(path, part, decimal, encoding)
            if re.match(rb"(RIFF|RIFX|RF64|BW64)....WAVE", start, re.S):
                return wav.read_wav(path)
            if start.startswith(b"\x93NUMPY"):
                return arrays.read_numpy(path)
            if start.startswith(b"MATLAB") and start[126:128] in (b"IM", b"MI"):
                return arrays.read_matlab(path)
            if start.startswith(b"\xd0\xcf\x11\xe0"):
                return binary.read_excel(path, part, decimal)
            if re.match(rb"TDSm.\0\0\0", start, re.S):
                return binary.read_tdms(path, part)
            if re.match(rb"\s* {4}-1 *\r?\n +\d+[bB]?\s.*[A-Za-z]", start, re.S):
                return uff.read_uff(path)
            return read_text(file, size, decimal, encoding)
    except (ReadError, MemoryError):
        raise
    except PermissionError:
        raise ReadError("it may not be opened. Is it open in another program?") from None
    except Exception as error:  # each library has its own way of meeting a damaged file
        raise ReadError(f"it is damaged, or not a recording ({error}). Export it again.") from error


def _read_archive(path: Path, part: str | None, decimal: str | None, encoding: str | None) -> Table:
    """Read from a zip file without unpacking it. Excel's and NumPy's files are zips too."""
    with zipfile.ZipFile(path) as archive:
        sizes = {info.filename: info.file_size for info in archive.infolist() if not info.is_dir()}
        check_size(sum(sizes.values()), "bytes when unpacked")
        if "[Content_Types].xml" in sizes or "mimetype" in sizes:
            return binary.read_excel(path, part, decimal)
        if sizes and all(name.endswith(".npy") for name in sizes):
            return arrays.read_numpy(path)
        name, notes = choose_part(
            {n: 0 if is_clutter(n) else size for n, size in sizes.items()}, part
        )
        with archive.open(name) as member:
            table = read_text(member, sizes[name], decimal, encoding)
    table.notes += notes
    return table


def is_clutter(name: str) -> bool:
    """Whether a path's name is that of a hidden file, a system file, a note or a picture."""
    return bool(re.fullmatch(CLUTTER, name, re.I | re.S))
