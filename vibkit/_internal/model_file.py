"""The file that holds a trained model: a zip of plain arrays and one JSON text, with no pickle."""

import io
import json
import os
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from vibkit._internal.saving import write_whole
from vibkit._internal.validation import Array

VERSION = 1
LARGEST = 2**31  # bytes when unpacked; a model of 10,000 recordings has half of that


def write_model(
    path: str | os.PathLike[str],
    kind: str,
    facts: Mapping[str, Any],
    arrays: Mapping[str, Any],
    overwrite: bool,
) -> Path:
    """Write a model's facts and arrays in one step, and return the path."""
    path = Path(path).expanduser()
    if os.path.lexists(path) and not overwrite:
        raise ValueError(f"{path} already exists. Choose another name, or pass overwrite=True.")
    heading = {"vibkit model": kind, "version": VERSION}
    text = json.dumps(heading | dict(facts), default=lambda value: np.asarray(value).item())
    content = io.BytesIO()
    np.savez_compressed(content, facts=np.frombuffer(text.encode(), np.uint8), **arrays)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content.getvalue())
    return path


def read_model(path: Path) -> tuple[dict[str, Any], dict[str, Array]]:
    """Return a file's facts and arrays. The zip's checksums show any damage."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST:
            raise ValueError("it is far larger than any model")
        arrays = {
            name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
            for name in archive.namelist()
        }
    return json.loads(arrays.pop("facts").tobytes()), arrays


def restore(model: object, facts: Mapping[str, Any], names: Sequence[str]) -> None:
    """Set a model's fitted attributes, such as `channels_`, from the facts of the same names."""
    for name in names:
        value = facts[name]
        setattr(model, f"{name}_", tuple(value) if isinstance(value, list) else value)
