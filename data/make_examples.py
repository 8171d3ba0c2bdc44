"""Write the simulated example files that examples.md describes.

python data/make_examples.py [FOLDER]
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.io import savemat

from vibkit.datasets import simulate_gearbox
from vibkit.recording import Recording

SECONDS, SEVERITY = 3, 1.5
TRAINING = {"normal": 5, "chipped tooth": 3, "outer race": 3}
# File name -> the true condition, and the recorder's range in g.
NEW = {
    "monday": ("normal", 2.0),
    "tuesday": ("outer race", 2.0),
    "wednesday": ("looseness", 2.0),
    "thursday": ("normal", 0.1),
}
PHONE_RATE, GRAVITY = 400, 9.81


def write_matlab(path: Path, recording: Recording) -> None:
    """Write a variable per channel, in steps of 0.001 g, as a recorder's MATLAB export does."""
    axial, vertical = recording.signals.round(3)
    variables = {"axial_g": axial, "vertical_g": vertical, "fs": recording.fs, "simulated": 1}
    savemat(path, variables, do_compression=True)


def write_text(path: Path, recording: Recording, limit: float) -> None:
    """Write settings above two columns, which are cut off at the recorder's range."""
    header = f"Simulated: yes\nSample rate: {recording.fs:g} Hz\nRange: {limit:g} g\n"
    samples = np.clip(recording.signals.T, -limit, limit)
    np.savetxt(path, samples, "%.3f", ",", header=header + "axial_g,vertical_g")


def write_phone(path: Path, seed: int) -> None:
    """Write a slow, unsteady log with gravity in it, a stall and a pause."""
    axial, vertical = GRAVITY * simulate_gearbox(seconds=6, fs=PHONE_RATE, seed=seed).signals
    rng = np.random.default_rng(seed)
    time = (np.arange(len(axial)) + rng.normal(0, 0.02, len(axial))) / PHONE_RATE + 0.01
    sideways = rng.normal(0, 0.1 * GRAVITY, len(axial))
    rows = np.column_stack([time, axial, sideways, vertical + GRAVITY])
    rows[500:700, 1:] = rows[500, 1:]
    rows = np.delete(rows, slice(1500, 1800), axis=0)
    header = "# Simulated: yes\nTime (s),x (m/s^2),y (m/s^2),z (m/s^2)"
    np.savetxt(path, rows, ["%.5f", "%.3f", "%.3f", "%.3f"], ",", header=header, comments="")


def joined(first: Recording, then: Recording, at: float) -> Recording:
    """Return one recording up to `at` seconds, and the other from there on."""
    return first.replace(signals=np.where(first.time < at, first.signals, then.signals))


def write_changes(folder: Path, seeds: Iterator[int]) -> None:
    """Write the files in which the machine starts late, breaks, or stops."""
    running = simulate_gearbox(seconds=4, seed=next(seeds))
    hiss = np.random.default_rng(next(seeds)).normal(0, 0.004, running.signals.shape)
    still = running.replace(signals=hiss)
    write_matlab(folder / "normal/run-6.mat", joined(still, running, at=1))
    day = next(seeds)
    before = simulate_gearbox(seconds=8, seed=day)
    after = simulate_gearbox("chipped tooth", severity=SEVERITY, seconds=8, seed=day)
    write_matlab(folder / "friday.mat", joined(before, after, at=5))
    running = simulate_gearbox(seconds=4, seed=next(seeds))
    write_matlab(folder / "saturday.mat", joined(running, still, at=2))


def main(folder: Path) -> None:
    seeds = iter(range(100))
    for condition, count in TRAINING.items():
        (folder / condition).mkdir(parents=True, exist_ok=True)
        for run in range(1, count + 1):
            recording = simulate_gearbox(
                condition, severity=SEVERITY, seconds=SECONDS, seed=next(seeds)
            )
            write_matlab(folder / condition / f"run-{run}.mat", recording)
    for name, (condition, limit) in NEW.items():
        recording = simulate_gearbox(
            condition, severity=SEVERITY, seconds=SECONDS, seed=next(seeds)
        )
        write_text(folder / f"{name}.csv", recording, limit)
    write_phone(folder / "phone.csv", next(seeds))
    write_changes(folder, seeds)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("examples"))
