"""Reading a folder that has one subfolder per condition."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from vibkit._internal.progress import track
from vibkit.dataset import Dataset
from vibkit.reading.dates import timestamp
from vibkit.reading.files import is_clutter, read
from vibkit.reading.table import ArgumentNeeded, NotARecording, ReadError, left_out
from vibkit.recording import Recording, channel_keys

LEFT_BY_PROGRAMS = re.compile(r"\._|~\$|\.~|__MACOSX|\.(git|venv|ipynb_check|trash|snapshot)", re.I)


@dataclass
class Folder:
    """What became of each file, by its path within the folder. That is its recording's name too."""

    recordings: dict[str, Recording] = field(default_factory=dict)  #: Those that were read.
    labels: dict[str, str] = field(default_factory=dict)  #: Of the recordings in subfolders.
    unread: dict[str, ReadError] = field(default_factory=dict)  #: A ValueError that says why.
    skipped: list[str] = field(default_factory=list)  #: Photos, notes, and the system's files.
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  #: What `read` was given.


def read_folder(path: str | os.PathLike[str], **options: Any) -> Dataset:
    """Read a folder that has one subfolder per condition (lesson 09).

    A subfolder's name is its recordings' label; "Normal" or "healthy" becomes "normal". Photos,
    notes and files outside the subfolders are skipped, and listed in the result's `notes`.

    `options` go to `read`. Each is one value for all files, or a mapping from the name of a file
    or subfolder to its own, as in `shaft_hz={"normal/a.csv": 24.5, "worn belt": 24.1}`.

    >>> data = vk.read_folder(vk.datasets.example_folder())
    >>> len(data.recordings), data.recordings[3].name, str(data.labels[3])
    (12, 'normal/run-1.mat', 'normal')
    """
    root = Path(path).expanduser()
    folder = read_files(root, loose=False, **options)
    if folder.unread:
        raise next(iter(folder.unread.values()))
    if not folder.recordings:
        raise ValueError(
            f"{root} has no recordings in subfolders. Make one subfolder per condition, "
            "and call the healthy one 'normal'."
        )
    # A channel that no healthy recording has can be compared with nothing.
    healthy = [folder.recordings[name] for name, is_ in folder.labels.items() if is_ == "normal"]
    usual = {key for recording in healthy for key in channel_keys(recording.channels)}
    for name, each in folder.recordings.items():
        keys = dict(zip(channel_keys(each.channels), each.channels, strict=True))
        if usual and usual < set(keys) and each.channels[0] != "channel 1":
            extra = left_out(
                "what no healthy recording has", [keys[k] for k in keys if k not in usual]
            )
            each = each.select(*(keys[key] for key in keys if key in usual))
            folder.recordings[name] = each.replace(notes=[*each.notes, *extra])
    table = pd.DataFrame({"path": [root / name for name in folder.recordings]})
    notes = [f"Skipped {name}, which is no recording in a subfolder." for name in folder.skipped]
    return Dataset([*folder.recordings.values()], [*folder.labels.values()], table, notes)


def read_files(path: str | os.PathLike[str], *, loose: bool = True, **options: Any) -> Folder:
    """Read every file below a folder. One that cannot be read is listed, and stops no other.

    Labels and `options` are as in `read_folder`. Files outside the subfolders are read too, unless
    `loose` is False, and get no label. In a mapping, "a.csv" then means the loose file of that
    name if there is one, and never also "normal/a.csv".

    >>> folder = vk.read_files(vk.datasets.example_folder())
    >>> len(folder.recordings), folder.labels["normal/run-1.mat"], folder.unread
    (19, 'normal', {})
    """
    root, folder = Path(path).expanduser(), Folder()
    if not root.is_dir():
        raise ValueError(f"There is no folder {root}.")
    paths = {file.relative_to(root).as_posix(): file for file in visible_files(root)}
    folder.skipped = [name for name in paths if is_clutter(name) or not (loose or "/" in name)]
    skipped = set(folder.skipped)
    for name in track([name for name in paths if name not in skipped], "Reading files"):
        folder.settings[name] = {}
        try:
            folder.settings[name] = _settings_for(name, options, paths, loose)
            recording = read(paths[name], **folder.settings[name]).replace(name=name)
            if options.get("shaft_hz") and recording.turns is None:
                raise ArgumentNeeded("shaft_hz= gives no speed for this name.")
        except ValueError as error:
            folder.unread[name] = (
                error if isinstance(error, ReadError) else ArgumentNeeded(str(error))
            )
            continue
        folder.recordings[name] = recording
    folder.labels = labels_by_subfolder(folder.recordings)
    # A file without samples is skipped, unless its like hold some: then it may have been spoilt.
    endings = {PurePosixPath(name).suffix for name in folder.recordings}
    for name, why in list(folder.unread.items()):
        if isinstance(why, NotARecording) and PurePosixPath(name).suffix not in endings | {".csv"}:
            folder.skipped.append(name)
            del folder.unread[name]
    keys = {key for name in paths for key in _keys_of(name)}
    for option, values in options.items():
        for key in set(values) - keys if isinstance(values, Mapping) else ():
            folder.unread[key] = ArgumentNeeded(f"{option}= names it, but it is not in the folder.")
    for name, why in folder.unread.items():
        why.file = name
    return folder


def _keys_of(name: str) -> list[str]:
    """Return what a mapping may call a file: its path, its name, its stem, or a folder above it."""
    path = PurePosixPath(name)
    return [name, path.name, path.stem, *map(str, path.parents)]


def _settings_for(
    name: str, options: Mapping[str, Any], names: Collection[str], loose: bool
) -> dict[str, Any]:
    """Return one file's arguments for `read`. Beside loose files, a name must mean one file."""
    settings = {}
    for option, value in options.items():
        if isinstance(value, Mapping):
            keys = [k for k in _keys_of(name) if k in value and (k == name or k not in names)]
            if loose and keys[:1] != [name] and set(keys[:1]) & set(_keys_of(name)[1:3]):
                namesakes = [other for other in names if keys[0] in _keys_of(other)[1:3]]
                if len(namesakes) > 1:
                    raise ArgumentNeeded(f"{option}= names {keys[0]!r}: write one of {namesakes}.")
            value = value[keys[0]] if keys else None
        if value is not None:
            settings[option] = value
    return settings


def labels_by_subfolder(names: Iterable[str], depth: int = 0) -> dict[str, str]:
    """Label the files that lie in a subfolder at this depth. "Belt" and "belt" are one label."""
    labels = {n: condition_of(n.split("/")[depth]) for n in names if n.count("/") > depth}
    first: dict[str, str] = {}
    return {name: first.setdefault(label.casefold(), label) for name, label in labels.items()}


def condition_of(folder_name: str) -> str:
    """Return the label that a subfolder's name stands for.

    >>> vk.condition_of("Healthy"), vk.condition_of("worn  belt")
    ('normal', 'worn belt')
    """
    label = " ".join(folder_name.split())
    return "normal" if label.casefold() in ("normal", "healthy") else label


def visible_files(folder: Path, hidden: bool = False) -> list[Path]:
    """Return the files below a folder in order of name, with broken links and locked folders.

    Hidden ones are passed over unless they are asked for, and other programs' own always are.
    """
    found, seen = list[Path](), set[str]()
    passed_over = LEFT_BY_PROGRAMS if hidden else re.compile(r"\.|__")
    walk = os.walk(folder, onerror=lambda why: found.append(Path(why.filename)), followlinks=True)
    for above, folders, files in walk:
        if (real := os.path.realpath(above)) in seen:  # a link that leads back
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not passed_over.match(name))
        found += [Path(above, name) for name in files if not passed_over.match(name)]
    return sorted(path for path in found if path != folder)


def recording_files(folder: Path, hidden: bool = False) -> list[Path]:
    """Return the files below a folder whose names may be those of recordings.

    With `hidden`, so may a hidden file that has a date or the others' ending, as a logger's newest
    can be.

    >>> vk.recording_files(vk.datasets.example_folder() / "normal")[0].name
    'run-1.mat'
    """
    shown = {file for file in visible_files(folder) if not is_clutter(file.name)}
    endings = {file.suffix for file in shown} - {""}
    others = {
        file
        for file in (set(visible_files(folder, hidden)) - shown if hidden else ())
        if (file.suffix in endings or timestamp(file.name).times)
        and not is_clutter(file.name.lstrip(".~"))
    }
    return sorted(shown | others)
