"""The steps from a folder of files to a report. A bad file is named, and the rest go on."""

import hashlib
import os
from collections import Counter
from pathlib import Path
from statistics import median_low
from typing import Any

import numpy as np
import pandas as pd

from vibkit._internal.progress import track
from vibkit._internal.validation import check_positive
from vibkit.datasets.examples import example_folder
from vibkit.diagnosis.diagnoser import Diagnoser
from vibkit.diagnosis.quality import check_quality
from vibkit.diagnosis.verdict import Verdict
from vibkit.figures.report import report_html
from vibkit.figures.signals import source_of
from vibkit.lessons.your_recordings.step import Step
from vibkit.lessons.your_recordings.uploads import UPLOADS, DownloadButton
from vibkit.reading.folders import read_files, recording_files
from vibkit.reading.table import Question
from vibkit.recording import Recording

SETTLE = "Arguments such as fs= go in the settings, the first code cell. Then Run All Cells."


class Workbench:
    """One folder of recordings, and what has been learnt from it so far (lesson 09).

    Files in subfolders are for training, and a subfolder's name is their condition. Files that lie
    loose in the folder are to be diagnosed.

    Args:
        folder: None for the uploads or, only while there are none, the simulated examples.
        max_hz: The highest frequency of interest.
        shaft_hz: A steady shaft speed to work in orders by, or one for each file's name.
        reading: Arguments for `vk.read`, each one value or a mapping by file name, as for
            `vk.read_folder`. The examples need none, and take none.

    Attributes:
        recordings: Each file that could be read, by its name within the folder.
        labels: The condition of each training file.
        unread: Why each of the other files could not be read.
        skipped: The files that are no recordings, such as photos.
        findings: The table from `check_quality` for each recording.
        model: The `Diagnoser`, once `train` has succeeded.
        verdicts: The verdict on each new file, once `diagnose` has run.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        max_hz: float | None = None,
        shaft_hz: float | dict[str, float] | None = None,
        **reading: Any,
    ) -> None:
        if max_hz is not None:
            check_positive(max_hz, "max_hz")
        self._watched = Path(folder or UPLOADS).expanduser().resolve()
        self._seen = _fingerprint(self._watched)
        self.folder = self._watched if folder or self._seen else example_folder().resolve()
        self.uses_examples = self.folder == example_folder().resolve()
        self.max_hz, self.shaft_hz = max_hz, shaft_hz
        given = {name: value for name, value in reading.items() if value is not None}
        self.reading = {} if self.uses_examples else given
        self.origin = (
            "SIMULATED EXAMPLES are in use, not your files."
            if self.uses_examples
            else f"YOUR FILES are in use, from the folder {folder or UPLOADS}."
        )
        found = read_files(self.folder, self.reading | {"shaft_hz": shaft_hz})
        self.recordings, self.labels, self.skipped = found.recordings, found.labels, found.skipped
        self.unread = {name: str(error) for name, error in found.unread.items()}
        self._has_questions = any(isinstance(error, Question) for error in found.unread.values())
        self.findings = {n: check_quality(each, max_hz) for n, each in self.recordings.items()}
        self.model: Diagnoser | None = None
        self.verdicts: dict[str, Verdict] = {}
        self._training: list[str] = []
        self._training_problems: list[str] = []
        self._diagnosis_problems: list[str] = []

    def files(self) -> Step:
        """List the files as they were read, and say why any could not be."""
        if not self.recordings and not self.unread:
            lack = "has no recordings" if self.folder.is_dir() else "does not exist"
            advice = f"The folder {self.folder} {lack}. Name another, or set folder = None."
            return Step(self.origin, "", (advice,))
        rows = [
            {
                "file": name,
                "use": f"train as {self.labels[name]}" if name in self.labels else "diagnose",
                "length (s)": f"{recording.seconds:.1f}",
                "rate (Hz)": f"{recording.fs:g}",
                "channels": ", ".join(recording.channels),
                "unit": ", ".join(unit or "not stated" for unit in dict.fromkeys(recording.units)),
                "origin": source_of([recording]),
                "notes": " ".join(recording.notes),
            }
            for name, recording in self.recordings.items()
        ]
        rows.sort(key=lambda row: row["use"] == "diagnose")
        problems = [*self.unread.values()]
        problems += [SETTLE] if self._has_questions else []
        text = f"Read {len(rows)} of {len(rows) + len(self.unread)} files."
        if self.skipped:
            text += f" Skipped, as no recordings: {', '.join(self.skipped)}."
        return Step(self.origin, text, tuple(problems), pd.DataFrame(rows))

    def quality(self) -> Step:
        """List what `check_quality` found in each file."""
        if not self.recordings:
            return self._not_yet("No file has been read: see step 2.")
        found = {name: table for name, table in self.findings.items() if len(table)}
        sound = [name for name in self.findings if not self.flaws(name)]
        text = f"{len(sound)} of {len(self.findings)} files have no problem."
        if any(name in found for name in sound):
            text += " A note needs nothing from you."
        if self.max_hz is None:
            text += " To check their sampling rate too, give max_hz in the settings."
        table = pd.concat(found, names=["file"]).reset_index("file") if found else None
        return Step(self.origin, text, table=table)

    def flaws(self, name: str) -> str:
        """Return the checks that found a problem in a file, or an empty string."""
        return ", ".join(self._failed(name))

    def _failed(self, name: str) -> list[str]:
        table = self.findings[name]
        return list(table["check"][table["level"] == "problem"].unique())

    def train(self, false_alarm: float = 0.05, healthy_only: bool = False) -> Step:
        """Fit a `Diagnoser` to the training files, or to the healthy ones alone."""
        self.model, self.verdicts, self._training = None, {}, []
        names = [n for n, label in self.labels.items() if label == "normal" or not healthy_only]
        if "normal" not in self.labels.values():
            return self._not_yet(
                "There is no healthy recording to train on. Upload some under “Healthy machine” in "
                "step 2, or put them in a subfolder called normal."
            )
        usable, problems = self._fit_to_train_on(names)
        self._training_problems = problems
        labels = [self.labels[name] for name in usable]
        try:
            model = Diagnoser(false_alarm=false_alarm).fit(list(usable.values()), labels)
        except ValueError as error:
            return Step(self.origin, "", (*problems, f"No model was trained. {error}"))
        self.model, self._training = model, list(usable)
        rows = [
            {"condition": label, "files": count, "limit set on held-out": model.calibration_[label]}
            for label, count in Counter(labels).items()
        ]
        text = (
            f"Trained on {len(usable)} file(s), in windows of {model.features_.window_text}. "
            f"The possible verdicts are {', '.join(dict.fromkeys(labels))} and unknown."
        )
        return Step(self.origin, text, tuple(problems), pd.DataFrame(rows))

    def _fit_to_train_on(self, names: list[str]) -> tuple[dict[str, Recording], list[str]]:
        """Keep the files that match most healthy ones. Keep flawed ones only for want of better."""
        healthy = [self.recordings[name] for name in names if self.labels[name] == "normal"]
        healthy = [each for each in healthy if not self.flaws(each.name)] or healthy
        [(usual, _)] = Counter((each.channels, each.units) for each in healthy).most_common(1)
        fs = median_low(each.fs for each in healthy if (each.channels, each.units) == usual)
        usable, problems = {}, []
        for name in names:
            try:
                usable[name] = self.recordings[name].matched(fs, *usual)
            except ValueError as error:
                problems.append(f"Left out of training: {error}")
        flaws = {name: self.flaws(name) for name in usable}
        counts = pd.Series({name: len(self._failed(name)) for name in usable})
        fewest = counts.groupby(self.labels).transform("min")
        for name in counts.index[counts > fewest]:
            problems.append(f"Left out of training: {name} ({flaws.pop(name)}).")
            del usable[name]
        if kept := [f"{name} ({flaw})" for name, flaw in flaws.items() if flaw]:
            problems.append(f"Trained on for want of better: {', '.join(kept)}.")
        return usable, problems

    def diagnose(self) -> Step:
        """Give a verdict on each new file."""
        self.verdicts, self._diagnosis_problems = {}, []
        if self.model is None:
            return self._not_yet("There is no model yet: see step 5.")
        new = {name: each for name, each in self.recordings.items() if name not in self.labels}
        if not new:
            return self._not_yet(
                "There is no new recording. Upload some under “To diagnose” in step 2, "
                "or put them in the folder itself, outside its subfolders."
            )
        problems = self._diagnosis_problems
        trained_on = {_checksum(self.recordings[name]): name for name in self._training}
        for name, recording in track(new.items(), "Diagnosing"):
            try:
                self.verdicts[name] = self.model.diagnose(recording)
            except ValueError as error:
                problems.append(f"Not diagnosed: {error}")
            if twin := trained_on.get(_checksum(recording)):
                problems.append(f"{name} is a copy of {twin}, so its verdict proves nothing.")
        rows = [
            {
                "file": name,
                "verdict": verdict.label,
                "windows that agree": f"{verdict.confidence:.0%}",
                "nearest known": verdict.nearest,
                "data quality": self.flaws(name) or "no problem found",
            }
            for name, verdict in self.verdicts.items()
        ]
        unread = [why for name, why in self.unread.items() if "/" not in name]
        text = f"Diagnosed {len(rows)} of {len(new) + len(unread)} new file(s)."
        return Step(self.origin, text, (*unread, *problems), pd.DataFrame(rows))

    def report(self) -> str:
        """Return the report as HTML, headed by whose files these are and which were left out."""
        if _fingerprint(self._watched) != self._seen:
            raise ValueError(
                "Your files have changed since they were read, so this report would be out of "
                "date. Choose Run ▸ Run All Cells, then click again."
            )
        if self.model is None or not self.verdicts:
            raise ValueError("There is no verdict to report yet: see steps 5 and 6.")
        settings = self.reading | ({} if self.shaft_hz is None else {"shaft_hz": self.shaft_hz})
        text = f"Trained on {', '.join(self._training)}."
        if settings:
            text += f" Read with {', '.join(f'{k}={v!r}' for k, v in settings.items())}."
        problems = (*self.unread.values(), *self._training_problems, *self._diagnosis_problems)
        recordings = [self.recordings[name] for name in self.verdicts]
        return report_html(self.model, recordings, self.max_hz, [self.origin, text, *problems])

    def _not_yet(self, advice: str) -> Step:
        return Step(self.origin, "", (advice,))


def report_button(bench: Workbench) -> DownloadButton:
    """Return the button that downloads the report, and says whose files it is on (lesson 09)."""
    if bench.uses_examples:
        label, name = "Download the report on the SIMULATED EXAMPLES", "example-report.html"
    else:
        label, name = "Download the report on YOUR FILES", "vibration-report.html"
    return DownloadButton(label, name, bench.report)


def _fingerprint(folder: Path) -> list[tuple[Path, int, int]]:
    return [
        (path, path.stat().st_size, path.stat().st_mtime_ns) for path in recording_files(folder)
    ]


def _checksum(recording: Recording) -> bytes:
    return hashlib.sha256(np.ascontiguousarray(recording.signals).data).digest()
