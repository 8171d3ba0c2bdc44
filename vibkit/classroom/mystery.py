"""A mystery machine as the learner meets it, for practice or from an assignment's folder."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vibkit._internal.saving import write_new, write_whole
from vibkit.classroom.machine import Machine
from vibkit.classroom.scoring import Answers, Marks, score, tidy
from vibkit.classroom.sheet import sheet_bytes
from vibkit.dataset import Dataset
from vibkit.datasets.gearbox import GEARBOX_FAULTS, Gearbox
from vibkit.kinematics import Bearing, GearPair
from vibkit.reading.files import read
from vibkit.reading.folders import read_folder
from vibkit.recording import Recording


@dataclass(frozen=True, repr=False)
class Mystery:
    """A simulated gearbox to diagnose (lesson 10)."""

    rig: Gearbox  #: Its nominal speed, geometry and resonances.
    training: Dataset  #: Labelled recordings.
    recordings: list[Recording]  #: The recordings to diagnose.
    folder: Path | None = None  #: Where an assignment is; None for a practice machine.
    _answers: Answers | None = field(default=None)

    def __repr__(self) -> str:
        return (
            f"<Mystery: {len(self.training)} simulated recordings to learn from and "
            f"{len(self.recordings)} to diagnose as one of {self.choices}>"
        )

    @property
    def choices(self) -> list[str]:
        """The possible answers."""
        faults = sorted(set(self.training.labels.tolist()) - {"normal"})
        return ["normal", *faults, "unknown"]

    def mark(self, answers: Sequence[str] | Mapping[str, str]) -> Marks:
        """Mark a practice machine: one answer per recording, in order or by name."""
        if self._answers is None:
            raise ValueError(
                "Your lecturer marks an assignment. Use .save(answers), and hand that in."
            )
        return score(self._answers, self._by_name(answers))

    def save(self, answers: Sequence[str] | Mapping[str, str]) -> Path:
        """Write an assignment's answer sheet, and return its path.

        If answers.csv has been changed, it is kept, and the new sheet gets a number.
        """
        if self.folder is None:
            raise ValueError("A practice machine has no sheet to hand in. Use .mark(answers).")
        by_name = self._by_name(answers)
        if strange := set(by_name.values()) - {"", *self.choices, *GEARBOX_FAULTS}:
            raise ValueError(f"{sorted(strange)} cannot be marked. Choose from {self.choices}.")
        path, sheet = self.folder / "answers.csv", sheet_bytes(by_name)
        if path.exists() and path.read_bytes() not in (
            sheet,
            sheet_bytes(dict.fromkeys(by_name, "")),
        ):
            return write_new(path, sheet)
        write_whole(path, sheet)
        return path

    def _by_name(self, answers: Sequence[str] | Mapping[str, str]) -> dict[str, str]:
        names = [recording.name for recording in self.recordings]
        if hasattr(answers, "keys"):
            given = dict(answers)
            if strange := set(given) - set(names):
                raise ValueError(f"There is no recording called {min(map(str, strange))!r}.")
            return {name: tidy(given.get(name, "")) for name in names}
        if isinstance(answers, str) or len(answers) != len(names):
            raise ValueError(f"Give one answer for each of the {len(names)} recordings.")
        return dict(zip(names, map(tidy, answers), strict=True))


def practice_machine(seed: int = 0) -> Mystery:
    """Return a machine that marks itself. Each seed gives another (lesson 10)."""
    machine = Machine(b"practice", str(seed))
    labels, recordings = zip(*machine.training(), strict=True)
    return Mystery(
        machine.rig, Dataset(recordings, labels), machine.mystery(), None, machine.answers
    )


def open_assignment(folder: str | os.PathLike[str]) -> Mystery:
    """Open the folder that `vibkit assign` made for you (lesson 10)."""
    folder = Path(folder).expanduser()
    if not (folder / "machine.json").is_file():
        raise ValueError(
            f"{folder} has no machine.json. Name the folder that your lecturer gave you."
        )
    facts = json.loads((folder / "machine.json").read_bytes())
    facts |= {"gears": GearPair(**facts["gears"]), "bearing": Bearing(**facts["bearing"])}
    rig = Gearbox(**{name: facts[name] for name in Gearbox.__dataclass_fields__})

    def renamed(recording: Recording) -> Recording:
        return recording.replace(name=Path(recording.name).stem, channels=("axial", "vertical"))

    training = read_folder(folder / "training")
    recordings = [renamed(read(path)) for path in sorted((folder / "mystery").glob("[!.]*.npz"))]
    return Mystery(
        rig, Dataset(list(map(renamed, training.recordings)), training.labels), recordings, folder
    )
