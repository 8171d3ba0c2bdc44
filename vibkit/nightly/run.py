"""One run of `vibkit diagnose`: from folders to a state, a report, a table and an exit status."""

import argparse
import os
import re
import sys
from collections.abc import Iterable
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

from vibkit._internal.progress import track
from vibkit._internal.saving import write_new
from vibkit.classroom.spreadsheets import csv_bytes
from vibkit.diagnosis import outputs
from vibkit.diagnosis.baseline import matching
from vibkit.diagnosis.check import Check
from vibkit.diagnosis.detectors import Detectors
from vibkit.diagnosis.diagnoser import Diagnoser
from vibkit.diagnosis.finding import NOT_JUDGED, Finding, Result
from vibkit.diagnosis.loading import load
from vibkit.diagnosis.machine import Machine
from vibkit.diagnosis.monitor import Monitor
from vibkit.diagnosis.state import Point, exit_status
from vibkit.figures.report import Shown, page, to_show
from vibkit.kinematics import Bearing, GearPair
from vibkit.nightly.cache import Cache, stamp
from vibkit.nightly.files import REPORT, PointFiles, lay_out, matches, printable
from vibkit.reading.dates import timestamp
from vibkit.reading.files import read
from vibkit.reading.table import NotARecording
from vibkit.recording import Recording

OPTIONS = "Here, an argument such as fs= or channels= is the option --fs or --channels."
LEFT_OUT = "Left out of the baseline. "
MOST_SHOWN = 3  # recordings whose evidence is drawn
MANY_HEALTHY = 20  # with so many, the verdict can be asked for few false alarms
RPM_IN_NAME = re.compile(r"(\d+(?:\.\d+)?)(?:rpm|[-_ ]rpm(?![-_ ]?[1-9]\d\d))|rpm[-_ ]?(\d+)", re.I)


def diagnose(options: argparse.Namespace) -> int:
    """Run the command, and return its exit status. Only one new file is in memory at a time."""
    bearing = options.bearing and Bearing.from_orders(*options.bearing)
    name = printable(options.machine or options.baseline.resolve().stem)
    gears = [GearPair(*teeth) for teeth in options.gears or ()]
    parts = gears, options.blades, options.belt_hz, options.supply_hz
    machine = Machine(name, bearing, options.group, options.support, (), *parts)
    files = lay_out(options.baseline, options.new, options.confirm)
    unused = _unused_patterns(files, options)
    files = {point: own for point, own in files.items() if own.new or own.missing}
    runs = {point: PointRun(point, own, machine, options) for point, own in files.items()}
    notes = list(dict.fromkeys(note for run in runs.values() for note in run.notes))
    if not (bearing or options.group or any(run.detectors.model for run in runs.values())):
        why = notes[0].removeprefix(LEFT_OUT) if "Cannot read" in notes[0] else notes[-1]
        raise ValueError(f"{why} {OPTIONS}" if "=" in why else why)
    points = [run.assess(unused) for run in runs.values()]

    # The state comes first, and nothing that fails after it changes an alarm's exit status.
    remarks = [line for run in runs.values() for line in run.remarks]
    _say([*notes, *remarks, *_summary(name, points)])
    try:
        _say([_write_report(runs, points, notes, options.out)])
    except Exception as error:
        _say([f"The report could not be written: {error}"])
        return exit_status(points) or 1
    return exit_status(points)


class PointRun:
    """Trains on one measuring point's baseline, and judges its new files.

    Attributes:
        notes: Sentences on the baseline's files.
        remarks: Sentences for the terminal only.
    """

    def __init__(
        self, name: str, files: PointFiles, machine: Machine, options: argparse.Namespace
    ) -> None:
        self.name, self.files, self.options = name, files, options
        self.reading = _reading_options(options)
        is_folder = options.baseline.is_dir()
        asked = options.rpm, options.confirm, options.bearing, options.group, options.support
        parts = options.gears, options.blades, options.belt_hz, options.supply_hz
        settings = options.baseline.resolve(), name, self.reading, asked, parts
        sources = files.baseline.values() if is_folder else [options.baseline]
        self.cache = Cache(settings, sources, options.afresh)
        self.notes: list[str] = []
        self._may_change = False  # a file that was locked tonight may open tomorrow
        model = self._trained() if is_folder else load(options.baseline)
        self.detectors = Detectors(model, machine, healthy=self._healthy if is_folder else None)
        self.remarks = list(model.notes_) if model else []

    def read(self, name: str, path: Path) -> Recording:
        """Read a file, with its own speed if the options give one."""
        rpm = _rpm_of(name, self.name, self.options.rpm)
        return read(path, **self.reading, shaft_hz=rpm and rpm / 60).replace(name=name)

    def assess(self, doubt: str) -> Point:
        """Judge each new file, unless an earlier run has, and return the point's state.

        A `doubt` about the options, if there is one, holds for every file.
        """
        files = self.files.new
        results = {name: self.cache.recall(path, name) for name, path in files.items()}
        if recalled := sum(map(bool, results.values())):
            self.remarks.append(f"{recalled} of {len(files)} files are unchanged since last time.")
        try:
            found = [
                results[n] or self._examine(n, p) for n, p in track(files.items(), "Diagnosing")
            ]
        finally:  # so that a run that is stopped can go on from there
            self.cache.save()
        for result in found:
            result.findings["options"] = Finding(doubt=doubt)
        missing = Result.unread(self.name, self.files.missing)
        return self.detectors.assess(self.name, found or [missing], self.options.day_first)

    def _examine(self, name: str, path: Path) -> Result:
        then = stamp(path)
        try:
            result, _ = self.detectors.examine(self.read(name, path))
        except Exception as error:  # no one file may cost the others their alarm
            return Result.unread(name, printable(str(error)))
        self.cache.note(path, then, result)
        return result

    @cached_property
    def _baseline(self) -> tuple[dict[str, Recording], list[str]]:
        """The recordings to train on, and notes on the files that are left out."""
        recordings, whys = {}, []
        for name, path in track(self.files.baseline.items(), "Reading the baseline"):
            try:
                if name not in self.files.labels:
                    whys.append(f"{name} is in no subfolder.")
                    continue
                recordings[name] = self.read(name, path)
            except (ValueError, OSError) as error:
                whys.append(printable(str(error)))
                self._may_change |= not isinstance(error, NotARecording)
        recordings, mismatches = matching(recordings, self.files.labels)
        return recordings, [LEFT_OUT + why for why in whys + mismatches]

    def _healthy(self) -> list[Recording]:
        return [r for name, r in self._baseline[0].items() if self.files.labels[name] == "normal"]

    def _trained(self) -> Diagnoser | Monitor | None:
        if self.cache.model:
            self.notes = self.cache.notes
            return self.cache.model
        model = self._fit()
        self.cache.keep_training(None if self._may_change else model, self.notes)
        return model

    def _fit(self) -> Diagnoser | None:
        recordings, self.notes = self._baseline
        model = Diagnoser(false_alarm=0.01 if len(self._healthy()) >= MANY_HEALTHY else 0.05)
        labels = [self.files.labels[name] for name in recordings]
        patterns = self.options.confirm
        states = [next((p for p in patterns if matches(n, self.name, p)), "") for n in recordings]
        try:
            if not self._healthy():
                raise ValueError(
                    "It has no healthy recordings. Put them in the folder itself or, beside "
                    "faults, in a subfolder called normal. For several measuring points, give "
                    "each a subfolder of the same name in BASELINE and in NEW."
                )
            return model.fit(list(recordings.values()), labels, states=states)
        except ValueError as error:
            self.notes.append(f"{self.name or self.options.baseline} gives no baseline. {error}")
            return None


def _reading_options(options: argparse.Namespace) -> dict[str, Any]:
    def column(text: str) -> str | int:
        return int(text) if text.isdigit() else text

    given = {
        name: getattr(options, name)
        for name in ("fs", "units", "time_unit", "decimal", "part", "encoding")
    }
    given["channels"] = options.channels and [
        column(c.strip()) for c in options.channels.split(",")
    ]
    given["tacho"] = options.tacho and (column(options.tacho), options.pulses)
    return {name: value for name, value in given.items() if value is not None}


def _unused_patterns(files: dict[str, PointFiles], options: argparse.Namespace) -> str:
    """Name each pattern that fits no file. It is a doubt and no error, so that no alarm is lost."""
    old = [(name, point) for point, own in files.items() for name in own.baseline]
    every = old + [(name, point) for point, own in files.items() for name in own.new]
    whys = [
        f"--rpm {repr(pattern) if rpm else 'names'} gives no file a speed."
        for pattern, rpm in options.rpm
        if not any(_rpm_of(*file, [(pattern, rpm)]) for file in every)
    ]
    whys += [
        f"--confirm {pattern!r} fits no file in BASELINE."
        for pattern in options.confirm
        if not any(matches(*file, pattern) for file in old)
    ]
    return " ".join([*whys, "Correct it, or leave it out."]) if whys else ""


def _rpm_of(name: str, point: str, speeds: list[tuple[str, float | None]]) -> float | None:
    """Return a file's speed: from the first pattern that fits, its name, or that for all."""
    in_name = [float("".join(found)) for found in RPM_IN_NAME.findall(timestamp(name).rest)]
    for pattern, rpm in sorted(speeds, key=lambda pair: (pair[0] == "*", bool(pair[1]))):
        if matches(name, point, pattern) and (rpm or in_name):
            return rpm or in_name[-1]
    return None


def _write_report(
    runs: dict[str, PointRun], points: list[Point], notes: list[str], out: Path
) -> str:
    shown = {}
    for point, step in to_show(points, MOST_SHOWN):
        run, name = runs[point.name], step.result.name
        recording, model = run.read(name, run.files.new[name]), run.detectors.diagnoser
        verdict = model.examine(Check(recording, model.baseline_))[1] if model else None
        shown[step.result] = Shown(recording, verdict)
    html = page(points, {name: run.detectors for name, run in runs.items()}, shown, notes)
    report = write_new(out / f"{REPORT}-{date.today()}.html", html.encode(errors="replace"))
    table = outputs.table(points)
    rows = [list(table), *table.astype(object).fillna("").to_numpy().tolist()]
    sheet = write_new(report.with_suffix(".csv"), csv_bytes(rows))
    return f"Wrote {report} and {sheet}"


def _summary(machine: str, points: list[Point]) -> list[str]:
    steps = [step for point in points for step in point.steps]
    noted: dict[str, list[str]] = {}
    for step in steps:
        for note in step.result.notes:
            noted.setdefault(note, []).append(step.result.name)
    lines = [
        f"{names[0]}{f' and {len(names) - 1} more' * (len(names) > 1)}: {note}"
        for note, names in list(noted.items())[:10]
    ]
    skipped = [step for step in steps if step.state == NOT_JUDGED]
    lines += [f"Not judged: {step.result.name}. {step.why}" for step in skipped]
    lines += [OPTIONS] if any("=" in step.why for step in skipped) else []
    lines += outputs.doubts_on_time(points)
    worst, *others = outputs.ranked(points)
    lines += [f"Point {point.name}: {point.state}" for point in [worst, *others] if others]
    lines.append(f"{machine}: {worst.state} ({worst.deciding.result.name}). {worst.deciding.why}")
    return [*map(str.strip, lines), f"{outputs.age(worst)} {outputs.next_step(points)}"]


def _say(lines: Iterable[str]) -> None:
    """Print, unless the output goes to a full disk or a closed pipe."""
    try:
        print(*lines, sep="\n", flush=True)
    except OSError:  # Python would try again as it exits, and end with a status of its own
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
