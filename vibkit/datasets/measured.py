"""Two public sets of measured recordings. The cards in data/ give their credit and terms."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import loadmat

from vibkit._internal import locations
from vibkit._internal.progress import track
from vibkit.dataset import Dataset
from vibkit.datasets.download import local_files
from vibkit.kinematics import Bearing, GearPair
from vibkit.recording import Recording
from vibkit.signals.orders import shaft_turns

CWRU_BEARING = Bearing(balls=9, ball_diameter=0.3126, pitch_diameter=1.537)  # at the drive end
PHM09_BEARING = Bearing(balls=8, ball_diameter=0.3125, pitch_diameter=1.319)
PHM09_GEARS = (GearPair(32, 96), GearPair(48, 80))

# Enough for lessons 07 and 08, and quick to download.
SMALL = {
    "cwru": "load_hp == 0",
    "phm09": "case in ['spur 1', 'spur 2', 'spur 3', 'spur 8'] and shaft_hz in [30, 40, 50]",
}


def fetch_cwru(subset: str = "all", download: bool = True, **where: Any) -> Dataset:
    """Load the Case Western Reserve University bearing recordings (lesson 07).

    Labels are "normal", "inner", "ball" and "outer". The channels are "drive end" and "fan end",
    in g with their offsets removed, at 12 kHz: the healthy file is brought down from 48 kHz.
    `turns` come from the speed noted in each file, as there is no tachometer signal.

    Args:
        subset: "all" (19 files), or "small" (the 10 at no load).
        download: Whether to fetch files that are not on disk.
        where: Keep only some rows of the table, as in label="inner" or load_hp=[0, 3].
    """
    return _load("cwru", _read_cwru, subset, download, where)


def fetch_phm09(subset: str = "all", download: bool = True, **where: Any) -> Dataset:
    """Load the PHM Society's 2009 spur gearbox recordings (lesson 07).

    Labels are "normal" (the case "spur 1") and "spur 2" to "spur 8". The channels are "input
    side" and "output side", in g with their offsets removed. `turns` come from the tachometer.

    Args:
        subset: "all" (80 files), or "small" (24: four cases at three speeds).
        download: Whether to fetch files that are not on disk.
        where: Keep only some rows of the table, as in shaft_hz=[30, 40] or repeat=1.
    """
    return _load("phm09", _read_phm09, subset, download, where)


def file_table(name: str, subset: str = "all", **where: Any) -> pd.DataFrame:
    """Return a data set's download table, or some of its rows."""
    if name not in SMALL or subset not in ("all", "small"):
        raise ValueError(f"Choose a data set from {list(SMALL)}, and subset 'all' or 'small'.")
    table = pd.read_csv(locations.DATA / f"{name}.csv")
    if "label" not in table:
        table.insert(1, "label", table["case"].replace("spur 1", "normal"))
    table = table.query(SMALL[name]) if subset == "small" else table
    for column, wanted in where.items():
        if column not in table:
            raise ValueError(f"{name} has no column {column!r}. Choose from {list(table)}.")
        if missing := set(np.ravel(wanted).tolist()) - set(table[column]):
            present = table[column].unique().tolist()
            raise ValueError(f"No file has {column} = {missing}. Choose from {present}.")
        table = table[table[column].isin(np.ravel(wanted))]
    return table


def fetch_files(name: str, table: pd.DataFrame, download: bool = True) -> list[Path]:
    """Return the paths of a table's files, downloading what is missing."""
    is_small = table.index.isin(file_table(name, "small").index).all()
    return local_files(table, f"vibkit fetch {name}{' --small' if is_small else ''}", download)


def _load(
    name: str,
    read: Callable[[Path, Mapping[str, Any]], Recording],
    subset: str,
    download: bool,
    where: Mapping[str, Any],
) -> Dataset:
    table = file_table(name, subset, **where)
    files = list(zip(fetch_files(name, table, download), table.to_dict("records"), strict=True))
    recordings = [read(path, row) for path, row in track(files, f"Reading {name}")]
    facts = table.drop(columns=["sha256", "url", "mirror_url", "fs"], errors="ignore")
    return Dataset(recordings, table["label"].tolist(), facts)


def _read_cwru(path: Path, row: Mapping[str, Any]) -> Recording:
    variables, prefix = loadmat(path), f"X{int(path.stem):03}"
    signals = np.hstack([variables[f"{prefix}_{end}_time"] for end in ("DE", "FE")]).T
    size = f" {row['diameter_in']} in" if row["diameter_in"] else ""
    recording = Recording(
        np.ascontiguousarray(signals - signals.mean(axis=1, keepdims=True)),
        row["fs"],
        ["drive end", "fan end"],
        "g",
        f"{row['label']}{size}, {row['load_hp']} hp",
    )
    return recording.resampled(12_000).with_speed(variables[f"{prefix}RPM"].item() / 60)


def _read_phm09(path: Path, row: Mapping[str, Any]) -> Recording:
    fs, volts_per_g = 200_000 / 3, 0.010
    *volts, tacho = pd.read_csv(path, sep=r"\s+", header=None).to_numpy().T
    signals = (volts - np.mean(volts, axis=1, keepdims=True)) / volts_per_g
    return Recording(
        signals.astype(np.float32),  # the files hold five digits
        fs,
        ["input side", "output side"],
        "g",
        f"{row['label']}, {row['shaft_hz']} Hz, repeat {row['repeat']}",
        shaft_turns(tacho, fs, pulses_per_turn=10),
    )
