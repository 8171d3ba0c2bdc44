"""`vibkit diagnose`: from a baseline and new files to a report, a table and an exit status."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from vibkit._internal.progress import track
from vibkit._internal.saving import write_new
from vibkit.classroom.spreadsheets import csv_bytes
from vibkit.diagnosis.diagnoser import Diagnoser
from vibkit.diagnosis.loading import load
from vibkit.diagnosis.memory import Memory, stamp
from vibkit.diagnosis.monitor import Monitor
from vibkit.diagnosis.survey import Machine, Survey
from vibkit.diagnosis.verdict import NOT_JUDGED
from vibkit.figures.report import page, to_show
from vibkit.kinematics import Bearing
from vibkit.reading.dates import readings_of
from vibkit.reading.files import read
from vibkit.reading.folders import Folder, read_files, recording_files
from vibkit.recording import Recording

NORMAL, ERROR, ALARM = 0, 1, 3  # argparse has 2 for a command that is mistyped
REPORT = "vibration-report"
OPTIONS = "Here, an argument such as fs= or channels= is the option --fs or --channels."
MOST_SHOWN = 3  # recordings whose evidence is drawn
MANY_HEALTHY = 20  # with so many, the verdict can be asked for few false alarms


def diagnose(options: argparse.Namespace) -> int:
    """Run the command, and return its exit status. Only one new file is in memory at a time."""
    reading = _reading_options(options)
    files = _new_files(options.new)
    bearing = options.bearing and Bearing.from_orders(*options.bearing)
    Machine(group=options.group, support=options.support)  # refuse a mistake before the slow part
    memory = Memory(options.baseline, reading | {"bearing": options.bearing}, options.afresh)
    baseline_files = cache(lambda: read_files(options.baseline, reading))  # read once, if at all
    models, notes = _models(options.baseline, baseline_files, bearing, memory)
    memory.open_files(notes)
    name = options.machine or options.baseline.resolve().stem
    survey = Survey(models, Machine(name, bearing, options.group, options.support))

    def recording_of(name: str) -> Recording:
        return read(files[name], **reading).replace(name=name)

    recalled = _add_files(survey, files, recording_of, memory)
    _set_undated_aside(survey)
    survey.finish(options.day_first)

    shown = {row: recording_of(survey.entries[row].name) for row in to_show(survey, MOST_SHOWN)}
    if options.baseline.is_dir() and any(each.turns is not None for each in shown.values()):
        # The rotor verdict compares the recordings themselves.
        survey.machine = replace(survey.machine, healthy=_healthy_in(baseline_files()))
    html = page(
        survey, {row: (each, survey.verdict_on(each)) for row, each in shown.items()}, notes
    )
    report = write_new(options.out / f"{REPORT}-{date.today()}.html", html.encode())
    table = survey.table()
    rows = [list(map(_rounded, row)) for row in table.itertuples(index=False)]
    sheet = write_new(report.with_suffix(".csv"), csv_bytes([list(table), *rows]))

    if recalled:
        print(f"{recalled} of {len(files)} files are unchanged, so what was found before stands.")
    print(*_summary(survey, notes), f"Wrote {report} and {sheet}", sep="\n")
    if survey.state in ("alert", "danger"):
        return ALARM
    latest = survey.entries[-1:] if survey.deciding and survey.deciding.time else survey.entries
    is_whole = survey.deciding and all(each.state != NOT_JUDGED for each in latest)
    return NORMAL if is_whole and not survey.unread else ERROR


def _rounded(cell: object) -> object:
    if pd.isna(cell):
        return ""
    return float(f"{cell:.4g}") if isinstance(cell, float) else cell


def _reading_options(options: argparse.Namespace) -> dict[str, Any]:
    def column(text: str) -> str | int:
        return int(text) if text.isdigit() else text

    given = {
        "fs": options.fs,
        "units": options.units,
        "time_unit": options.time_unit,
        "decimal": options.decimal,
        "part": options.part,
        "encoding": options.encoding,
        "channels": options.channels and [column(c.strip()) for c in options.channels.split(",")],
        "tacho": options.tacho and (column(options.tacho), options.pulses),
        "shaft_hz": options.rpm and options.rpm / 60,
    }
    return {name: value for name, value in given.items() if value is not None}


def _new_files(paths: list[Path]) -> dict[str, Path]:
    """Return each file once, by a name that tells it from the others."""
    files: dict[Path, str] = {}
    for path in paths:
        if not path.is_dir():
            files.setdefault(path.resolve(), path.name)
        for file in recording_files(path) if path.is_dir() else ():
            if not file.name.startswith(REPORT):
                files.setdefault(file.resolve(), file.relative_to(path).as_posix())
    if not files:
        raise ValueError(f"There are no recordings in {', '.join(map(str, paths))}.")
    are_distinct = len(set(files.values())) == len(files)
    return {name if are_distinct else str(path): path for path, name in files.items()}


def _models(
    baseline: Path, baseline_files: Callable[[], Folder], bearing: Bearing | None, memory: Memory
) -> tuple[list[Diagnoser | Monitor], list[str]]:
    """Return a saved model or both that a folder trains, and notes on the files left out."""
    if not baseline.is_dir():
        return [load(baseline)], []
    if known := memory.models():
        return known
    folder = baseline_files()
    labels, healthy = _labels_in(folder), _healthy_in(folder)
    notes = [f"Left out of the baseline. {why}" for why in folder.unread.values()]
    notes += [
        f"{name} is in no subfolder, so it was not trained on."
        for name in folder.recordings
        if name not in labels
    ]
    if folder.unread and not healthy:
        raise ValueError(f"{next(iter(folder.unread.values()))} {OPTIONS}")
    if not healthy:
        advice = "Put them in the folder itself or, beside faults, in a subfolder called normal."
        raise ValueError(f"{baseline} has no healthy recordings. {advice}")
    monitor = Monitor(bearing=bearing).fit(healthy)
    diagnoser = Diagnoser(false_alarm=0.01 if len(healthy) >= MANY_HEALTHY else 0.05)
    diagnoser.fit([folder.recordings[name] for name in labels], list(labels.values()))
    if not folder.unread:  # a file that was locked tonight may open tomorrow
        memory.keep_models([diagnoser, monitor], notes)
    return [diagnoser, monitor], notes


def _labels_in(folder: Folder) -> dict[str, str]:
    return folder.labels or dict.fromkeys(folder.recordings, "normal")


def _healthy_in(folder: Folder) -> list[Recording]:
    return [folder.recordings[name] for name, is_ in _labels_in(folder).items() if is_ == "normal"]


def _add_files(
    survey: Survey, files: dict[str, Path], recording_of: Callable[[str], Recording], memory: Memory
) -> int:
    """Judge each file, unless an earlier run has. Return how many that spared."""
    recalled = 0
    try:
        for name, path in track(files.items(), "Diagnosing"):
            if entry := memory.recall(path, name):
                survey.entries.append(entry)
                recalled += 1
                continue
            then = stamp(path)
            try:
                survey.add(recording_of(name))
                memory.note(path, then, survey.entries[-1])
            except (ValueError, OSError) as error:
                survey.unread[name] = str(error)
    finally:  # so that a run that is stopped can go on from there
        memory.save()
    return recalled


def _set_undated_aside(survey: Survey) -> None:
    """Where other files have a time, one without has no place in the order."""
    undated = [e for e in survey.entries if not e.recorded_at and not any(readings_of(e.name))]
    if survey.monitor and len(undated) < len(survey.entries):
        for entry in undated:
            why = "has no time, but others have. Put one in its name, as in pump_2026-03-01_0800."
            survey.unread[entry.name] = f"{entry.name} {why}"
        survey.entries = [each for each in survey.entries if each.name not in survey.unread]


def _summary(survey: Survey, notes: list[str]) -> list[str]:
    lines = [*notes, *dict.fromkeys(note for model in survey.models for note in model.notes_)]
    noted: dict[str, list[str]] = {}
    for entry in survey.entries:
        for note in entry.notes:
            noted.setdefault(note, []).append(entry.name)
    for note, names in list(noted.items())[:10]:
        lines.append(f"{names[0]}{f' and {len(names) - 1} more' * (len(names) > 1)}: {note}")
    lines += survey.unread.values()
    skipped = [each for each in survey.entries if each.state == NOT_JUDGED]
    lines += [f"Not judged: {each.name}. {' '.join(each.why)}" for each in skipped]
    lines += [OPTIONS] * bool(survey.unread or (skipped and not survey.deciding))
    because = (
        f" ({survey.deciding.name}). {' '.join(survey.deciding.why)}" if survey.deciding else ""
    )
    return [*lines, f"{survey.machine.name}: {survey.state}{because}".strip()]
