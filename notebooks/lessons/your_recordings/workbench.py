"""The steps from a folder of files to a report. They only show what the library decides."""

import os
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

import vibkit as vk

from .step import Step
from .uploads import UPLOADS, DownloadButton

Correction: TypeAlias = Callable[[vk.Recording], vk.Recording]
ADVICE = (
    "Advice that starts with a dot, such as .replace(...), goes in the function mend in step 2."
)
NO_FILE = "No file has been read: see step 2."


class Workbench:
    """One folder of recordings, and what has been learnt from it so far.

    Files in subfolders are for training, and a subfolder's name is their condition. Files in the
    folder itself are new, and are diagnosed. A bad file is named, and stops no other.

    Args:
        folder: None for the uploads or, only while there are none, the simulated examples.
        max_hz: The highest frequency of interest.
        shaft_hz: A steady shaft speed, or one for each file's name.
        correct: Takes each recording as it was read, and returns it with any corrections.
        reading: Options for `vk.read_files`. The examples need none, and take none.

    Attributes:
        recordings: Each file that could be read, by its name within the folder.
        labels: The condition of each training file.
        unread: Why each of the other files could not be read.
        model: The `Diagnoser`, once `train` has succeeded.
        result: The `Report` on the new files, once `diagnose` has run.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        max_hz: float | None = None,
        shaft_hz: float | dict[str, float] | None = None,
        correct: Correction | None = None,
        **reading: Any,
    ) -> None:
        self._watched = Path(folder or UPLOADS).expanduser().resolve()
        self._seen, examples = _fingerprint(self._watched), vk.datasets.example_folder().resolve()
        self.folder = self._watched if folder or self._seen else examples
        self.uses_examples = self.folder == examples
        self.origin = f"YOUR FILES are in use, from the folder {folder or UPLOADS}."
        if self.uses_examples:
            self.origin, reading = "SIMULATED EXAMPLES are in use, not your files.", {}
        self._options: dict[str, Any] = reading | {"shaft_hz": shaft_hz}
        found = vk.read_files(self.folder, **self._options) if self.folder.is_dir() else vk.Folder()
        self.recordings, self.labels = found.recordings, found.labels
        self._settings, self._skipped = found.settings, found.skipped
        self.unread = {name: str(error) for name, error in found.unread.items()}
        if correct:
            for name in list(self.recordings):
                self._correct(name, correct)
        self.max_hz = max_hz
        self.findings = {n: vk.check_quality(each, max_hz) for n, each in self.recordings.items()}
        self.model: vk.Diagnoser | None = None
        self.result: vk.Report | None = None
        self._training: dict[str, vk.Recording] = {}
        self._cautions: list[str] = []

    def files(self) -> Step:
        """List the files as they were read, and say why any could not be."""
        if not self.recordings and not self.unread:
            lack = "has no recordings" if self.folder.is_dir() else "does not exist"
            return self.not_yet(f"{self.folder} {lack}. Name another folder, or set folder = None.")
        rows = [
            {
                "file": name,
                "use": f"train as {self.labels[name]}" if name in self.labels else "diagnose",
                "length (s)": f"{recording.seconds:.1f}",
                "rate (Hz)": f"{recording.fs:g}",
                "speed (Hz)": f"{recording.shaft_hz:.2f}" if recording.shaft_hz else "",
                "channels": ", ".join(recording.channels),
                "unit": ", ".join(unit or "not stated" for unit in dict.fromkeys(recording.units)),
                "origin": recording.origin,
                "your settings": self._settings_of(name),
            }
            for name, recording in self.recordings.items()
        ]
        tables = {
            "Files": pd.DataFrame(sorted(rows, key=lambda row: row["use"] == "diagnose")),
            "Left out, repaired or assumed": pd.DataFrame(self._notes(), columns=["file", "note"]),
        }
        text = f"Read {len(rows)} of {len(rows) + len(self.unread)} files. {self._on_skipped()}"
        return Step(self.origin, text, [*self.unread.values(), *self._on_settings()], tables)

    def quality(self) -> Step:
        """List what `vk.check_quality` found in each file."""
        if not self.recordings:
            return self.not_yet(NO_FILE)
        found = {name: table for name, table in self.findings.items() if len(table)}
        good = [name for name in self.findings if not self.problems(name)]
        text = f"{len(good)} of {len(self.findings)} files have no problem."
        if any(name in found for name in good):
            text += " A note needs nothing from you."
        if self.max_hz is None:
            text += " To check their sampling rate too, give max_hz in the settings."
        tables = {"Findings": pd.concat(found, names=["file"]).reset_index("file")} if found else {}
        return Step(self.origin, text, tables=tables)

    def problems(self, name: str) -> str:
        """Return the checks that found a problem in a file, or an empty string."""
        table = self.findings[name]
        return ", ".join(table["check"][table["level"] == "problem"].unique())

    def train(
        self,
        false_alarm: float = 0.05,
        healthy_only: bool = False,
        states: Mapping[str, str] | None = None,
    ) -> Step:
        """Fit a `Diagnoser`. `states` names the operating state of some files, or of a pattern."""
        self.model, self.result = None, None
        if "normal" not in self.labels.values():
            return self.not_yet(
                "There is no healthy recording to train on. Upload some under “Healthy machine” in "
                "step 2, or put them in a subfolder called normal."
            )
        names = [n for n, label in self.labels.items() if label == "normal" or not healthy_only]
        usable, reasons = vk.matching({n: self.recordings[n] for n in names}, self.labels)
        cautions = [f"Left out of training: {reason}" for reason in reasons]
        try:
            stated, labels = _states_of(list(usable), states or {}), map(self.labels.get, usable)
            model = vk.Diagnoser(false_alarm=false_alarm)
            model.fit(list(usable.values()), list(map(str, labels)), states=stated)
        except ValueError as error:
            return self.not_yet(*cautions, f"No model was trained. {error}", ADVICE)
        if bad := [f"{name} ({self.problems(name)})" for name in usable if self.problems(name)]:
            cautions.append(f"Training files with a problem: {', '.join(bad)}.")
        if states:
            cautions.append(f"Operating states confirmed by the user: {dict(states)}.")
        self.model, self._training, self._cautions = model, usable, cautions

        aside, table = model.set_aside_, model.states_
        text = (
            f"Checked {len(usable)} file(s), and set aside "
            f"{'what is listed below' if len(aside) else 'nothing'}. "
            f"A segment lasts {model.features_.window_text}. The possible verdicts are "
            f"{', '.join(model.classes_)}, unknown and not judged."
        )
        other_notes = model.notes_[len(aside) :]  # the first ones repeat the table
        problems = [*cautions, *([ADVICE] if reasons else []), *other_notes]
        table = table.assign(**{"held out": table["condition"].map(model.calibration_)})
        return Step(self.origin, text, problems, {"Set aside": aside, "Operating states": table})

    def diagnose(self) -> Step:
        """Show the machine's state, and each new file's verdict or why it is not judged."""
        self.result = None
        if self.model is None:
            return self.not_yet("There is no model yet: see step 5.")
        new = [each for name, each in self.recordings.items() if name not in self.labels]
        if not new and not self._unread_new():
            return self.not_yet(
                "There is no new recording. Upload some under “To diagnose” in step 2, "
                "or put them in the folder itself, outside its subfolders."
            )
        self.result = vk.Report(self.model, new, self.max_hz, unread=self._unread_new())
        table = self.result.table.fillna({"verdict": "not judged"})
        judged = (table["verdict"] != "not judged").sum()
        text = f"{self.result.summary} Judged {judged} of {len(table)} new file(s)."
        if any(".replace(" in why for why in table["why"]):
            text += f" {ADVICE}"
        shown = table[["file", "verdict", "state", "why", "data quality"]]
        return Step(self.origin, text, self._on_copies(self.result), {"Verdicts": shown})

    def report(self) -> str:
        """Return the report as HTML, with notes on whose files these are and how they were read."""
        if _fingerprint(self._watched) != self._seen:
            raise ValueError(
                "Your files have changed since they were read, so this report would be out of "
                "date. Choose Run ▸ Run All Cells, then click again."
            )
        if self.result is None:
            raise ValueError("There is no verdict to report yet: see steps 5 and 6.")
        notes = [self.origin, f"Training was given {', '.join(self._training)}."]
        notes += [self.unread[name] for name in sorted(self.unread.keys() - self._unread_new())]
        read_with: dict[str, list[str]] = {}
        for name in filter(self._settings_of, self.recordings):
            read_with.setdefault(self._settings_of(name), []).append(name)
        notes += [f"Read with {how}: {', '.join(names)}." for how, names in read_with.items()]
        notes += [f"{name}: {note}" for name, note in self._notes()]
        notes += [self._on_skipped(), *self._cautions, *self._on_copies(self.result)]
        return self.result.html(list(filter(None, notes)))

    def not_yet(self, *advice: str) -> Step:
        """Return a step that cannot run, with what to do first."""
        return Step(self.origin, "", advice)

    def _correct(self, name: str, correct: Correction) -> None:
        original = self.recordings[name]
        try:
            corrected = correct(original)
            if not isinstance(corrected, vk.Recording):
                raise TypeError("it must end with: return recording")
        except Exception as error:  # the learner's own code may fail in any way
            self.unread[name] = f"Cannot read {name}: your correction failed on it ({error})."
            del self.recordings[name]
            self.labels.pop(name, None)
            return
        if corrected is not original:
            note = f"Corrected by the user, from {original!r}."
            self.recordings[name] = corrected.replace(name=name, notes=[*corrected.notes, note])

    def _unread_new(self) -> dict[str, str]:
        """Say why each file to diagnose gave no recording, even one that holds no numbers."""
        return {
            name: self.unread.get(name, f"Cannot read {name}: it holds no samples.")
            for name in self._settings
            if "/" not in name and name not in self.recordings
        }

    def _notes(self) -> list[tuple[str, str]]:
        """Return the reader's notes on each file, and those on matching it to the baseline."""
        matched = self.recordings | vk.matching(self.recordings, self.labels)[0]
        return [(name, note) for name, each in matched.items() for note in each.notes]

    def _settings_of(self, name: str) -> str:
        return ", ".join(f"{option}={value!r}" for option, value in self._settings[name].items())

    def _on_skipped(self) -> str:
        return f"Skipped (not recordings): {', '.join(self._skipped)}." if self._skipped else ""

    def _on_settings(self) -> list[str]:
        """Say how to answer the reader, and point out each setting that names no file."""
        names = list(self._settings)
        asking = [name for name in names if "=" in self.unread.get(name, "")]
        answer = [
            "To answer, give the setting with the file's name under “Settings”, at the top of this "
            f"lesson: a rate would be fs = { ({name: 25600})!r}. Then choose Run ▸ Run All Cells."
            for name in asking[:1]
        ]
        return answer + [
            f"{option} = {value!r} names no file, so it was given to all {len(names)} here, and "
            f"will be to any that you add. If it is meant for only some, name them: "
            f"{option} = { ({names[0]: value})!r}."
            for option, value in self._options.items()
            if names and value is not None and not isinstance(value, Mapping)
        ]

    def _on_copies(self, result: vk.Report) -> list[str]:
        """Say which new files hold the samples of a training file."""
        matched = vk.matching(self.recordings, self.labels)[0]
        names = [name for name in matched if name in self._training or name in result.verdicts]
        copies = vk.find_copies([matched[name] for name in names])
        return [
            f"{names[one]} holds the same samples as {names[other]}, so its verdict proves nothing."
            for pair in copies.items()
            for one, other in (pair, pair[::-1])
            if names[one] in result.verdicts and names[other] in self._training
        ]


def report_button(bench: Workbench) -> DownloadButton:
    """Return the button that downloads the report, and says whose files it is on."""
    if bench.uses_examples:
        label, name = "Download the report on the SIMULATED EXAMPLES", "example-report.html"
    else:
        label, name = "Download the report on YOUR FILES", "vibration-report.html"
    return DownloadButton(label, name, bench.report)


def _states_of(names: list[str], states: Mapping[str, str]) -> list[str]:
    """Return the operating state that the user gave each file, or an empty string."""
    example = f"states = { ({names[-1]: 'full load'})!r}"
    if not isinstance(states, Mapping):
        raise ValueError(f"Give each operating state with its file's name, as in {example}.")
    stated = dict.fromkeys(names, "")
    for pattern, state in states.items():
        named = [name for name in names if name == pattern or fnmatchcase(name, pattern)]
        if not named:
            raise ValueError(f"No training file is called {pattern!r}. Write it as in {example}.")
        stated |= dict.fromkeys(named, state)
    return list(stated.values())


def _fingerprint(folder: Path) -> list[tuple[Path, int, int]]:
    files = vk.recording_files(folder)
    return [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
