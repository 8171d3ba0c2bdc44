"""Lesson 09: its exercises, the example files, uploads, and the steps from files to a report."""

import gzip
import math
import re
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest

import vibkit as vk
from tests.support.lessons import ROOT, read
from vibkit.datasets.examples import example_folder
from vibkit.lessons.your_recordings import exercises
from vibkit.lessons.your_recordings.explorers import file_explorer, verdict_explorer
from vibkit.lessons.your_recordings.uploads import UPLOADS, uploader
from vibkit.lessons.your_recordings.workbench import Workbench, report_button
from vibkit.reading.folders import recording_files


def plan(rpm, teeth, rates, margin=2.56):
    return next(r for r in sorted(rates) if r / margin >= rpm * teeth / 20), 480 / rpm


def lost_from_span(stamps):
    steps = np.diff(stamps)
    return round(np.ptp(stamps) / steps[steps < 1.5 * steps.min()].mean()) + 1 - len(stamps)


def range_from_ends(x, growth):
    return max(abs(growth * end - (growth - 1) * x.mean()) for end in (min(x), max(x)))


@pytest.mark.parametrize(
    ("exercise", "attempt", "words"),
    [
        (exercises.plan, plan, "Correct"),
        (exercises.plan, lambda *given: plan(*given, margin=2), "anti-alias"),
        (exercises.lost, lost_from_span, "Correct"),
        (exercises.lost, lambda t: sum(np.diff(t) > 1.5 * min(np.diff(t))), "counts the gaps"),
        (exercises.headroom, range_from_ends, "Correct"),
        (exercises.headroom, lambda x, growth: max(abs(x * growth)), "Gravity does not grow"),
    ],
)
def test_answers_written_another_way_get_the_right_feedback(exercise, attempt, words):
    assert all(words in repr(exercise.check(attempt, seed)) for seed in range(10))


@pytest.fixture(autouse=True)
def beside_the_notebook(tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    monkeypatch.chdir(tmp_path / "course")


def test_the_script_remakes_the_examples_which_are_small_and_marked_simulated(tmp_path):
    runpy.run_path(ROOT / "data/make_examples.py")["main"](tmp_path / "made")
    shipped, made = recording_files(example_folder()), recording_files(tmp_path / "made")
    assert sum(path.stat().st_size for path in shipped) < 1.5e6
    for one, other in zip(map(vk.read, shipped), map(vk.read, made), strict=True):
        assert one.simulated and one.name == other.name
        np.testing.assert_allclose(one.signals, other.signals, atol=0.002)


def ask(panel, request, *buffers):
    """Send a request as the page would, and return the reply."""
    replies = []
    panel.send = lambda reply, buffers=(): replies.append(reply | {"buffers": buffers})
    panel._reply(panel, request | {"id": 1}, buffers)
    return replies[0]


def send(name, content, condition=None, offsets=None, size=None):
    facts = {"transfer": "t", "name": name, "condition": condition, "size": size or len(content)}
    for offset in offsets or range(0, max(1, len(content)), 4):
        reply = ask(uploader(), facts | {"offset": offset}, content[offset : offset + 4])
        if "error" in reply:
            return reply["error"]
    return reply["text"]


def on_disk(root=UPLOADS):
    files = [path for path in root.rglob("*") if path.is_file()]
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def test_uploads_are_sorted_and_nothing_is_overwritten_doubled_or_deleted():
    assert send("a.csv", b"first file", "Healthy") == "Saved as normal/a.csv."
    assert "normal/a-2.csv" in send("a.csv", b"other file", "normal")
    assert send("a.csv", b"other file", "normal") == "Already here as normal/a-2.csv."
    send("a.csv", b"new")
    ask(uploader(), {"remove": "normal/a.csv"})
    assert [file["name"] for file in uploader().files] == ["a.csv", "normal/a-2.csv"]
    assert on_disk() == {
        ".removed/normal/a.csv": b"first file",
        "normal/a-2.csv": b"other file",
        "a.csv": b"new",
    }


@pytest.mark.parametrize("name", ["../x", "../../x", "/x", "..\\x", ".x", "_x", "<b>", "a\0b"])
def test_odd_names_stay_inside_the_folder_and_in_sight(name, tmp_path):
    send(name, b"12345", name)
    [saved] = on_disk(tmp_path)
    [listed] = uploader().files
    assert saved == f"course/my_recordings/{listed['name']}" and saved.count("/") == 3


@pytest.mark.parametrize(
    ("upload", "words"),
    [
        ({"content": b""}, "empty"),
        ({"size": 300_000_000, "offsets": [0]}, "limit is 200 MB"),
        ({"offsets": [0, 8]}, "lost on the way"),
        ({"name": ".."}, "cannot be used"),
        ({"name": "notes.txt"}, "Rename it"),
        ({"name": "x" * 300}, "too long"),
        ({"condition": "Unknown"}, "is a verdict"),
    ],
)
def test_a_refused_upload_says_why_and_leaves_nothing(upload, words):
    assert words in send(**{"name": "a.csv", "content": b"0123456789"} | upload)
    assert on_disk() == {}


def test_half_an_upload_is_not_a_recording_and_only_uploads_can_be_removed():
    send("a.csv", b"0123456789", offsets=[0])
    assert uploader().files == []
    Path("lesson.txt").write_text("mine")
    assert "error" in ask(uploader(), {"remove": "../lesson.txt"})
    assert Path("lesson.txt").exists()


def test_the_examples_stand_in_only_until_there_is_a_file_or_a_folder():
    bench = Workbench(fs=123)
    assert bench.uses_examples and len(bench.recordings) == 16
    missing = Workbench("nowhere")
    assert not missing.recordings and "does not exist" in repr(missing.files())

    send("bad.csv", b"no numbers")
    with pytest.raises(ValueError, match="out of date"):
        bench.report()
    own = Workbench()
    assert not own.uses_examples and not own.recordings
    assert "Cannot read bad.csv" in repr(own.files())
    for step in own.quality(), file_explorer(own), own.train(), own.diagnose():
        assert "YOUR FILES" in repr(step) and step.problems
    assert verdict_explorer(own).problems
    assert "no verdict" in ask(report_button(own), {})["error"]


def test_bad_files_are_named_and_the_rest_reach_the_report():
    folder = shutil.copytree(example_folder(), Path("pump"))
    shutil.copy(folder / "phone.csv", folder / "normal/a phone.csv")
    shutil.copy(folder / "thursday.csv", folder / "normal/clipped.csv")
    shutil.copy(folder / "normal/run-1.mat", folder / "copy.mat")
    (folder / "normal/<b>.csv").write_text("nothing")
    bench = Workbench(folder)
    trained, diagnosed = repr(bench.train()), repr(bench.diagnose())
    assert "Trained on 11 file" in trained
    assert "normal/a phone.csv" in trained and "normal/clipped.csv (clipping)" in trained
    assert "copy.mat is a copy of normal/run-1.mat" in diagnosed
    assert {name: verdict.label for name, verdict in bench.verdicts.items()} == {
        "copy.mat": "normal",
        "monday.csv": "normal",
        "tuesday.csv": "outer race",
        "wednesday.csv": "unknown",
        "thursday.csv": "unknown",
    }
    page = gzip.decompress(ask(report_button(bench), {})["buffers"][0]).decode()
    body = page.rpartition("<body>")[2].partition("<section")[0]
    for words in "YOUR FILES", "normal/&lt;b&gt;.csv", "Not diagnosed", "normal/clipped.csv":
        assert words in body
    assert "<b>" not in body


def test_a_note_is_not_counted_as_a_problem():
    # Of the 16 examples, one is clipped and one has a gap. Gravity alone must not add to those.
    shutil.copytree(example_folder(), UPLOADS)
    time = np.arange(3000) / 1000
    upright = 1 + np.random.default_rng(0).normal(0, 0.1, len(time))
    np.savetxt(UPLOADS / "upright.csv", np.c_[time, upright], header="time_s acc_g", comments="")
    step = Workbench().quality()
    assert step.table.query("file == 'upright.csv'")["level"].tolist() == ["note"]
    assert step.text.startswith("15 of 17 files have no problem. A note needs nothing")


def test_a_flaw_that_every_file_has_does_not_stop_training():
    bench = Workbench(max_hz=3000)
    assert "want of better: normal/run-1.mat (rate)" in repr(bench.train(healthy_only=True))
    bench.diagnose()
    assert [bench.verdicts[f"{day}.csv"].label for day in ("monday", "tuesday")] == [
        "normal",
        "unknown",
    ]


def test_speeds_by_name_and_a_nameplate_speed_that_keeps_the_limit_tight():
    named = Workbench(shaft_hz={"monday.csv": 23.9})
    assert named.recordings["monday.csv"].shaft_hz == pytest.approx(23.9)
    assert "no speed" in named.unread["tuesday.csv"]
    limits = []
    for bench in Workbench(), Workbench(shaft_hz=24):
        bench.train(), bench.diagnose()
        limits.append(bench.verdicts["monday.csv"].conditions.loc["normal", "limit (dB)"])
    assert limits[1] == pytest.approx(limits[0], abs=0.5)


def test_the_file_explorer_shows_the_chosen_window_and_never_spans_a_gap():
    time = np.arange(4000) / 1000
    x = 5 + np.where(time < 2, np.sin(2 * np.pi * 40 * time), 3 * np.sin(2 * np.pi * 120 * time))
    UPLOADS.mkdir()
    rows = np.c_[time + (time >= 2), x]
    np.savetxt(UPLOADS / "a.csv", rows, delimiter=",", header="time (s),x (g)", comments="")
    shutil.copy(example_folder() / "monday.csv", UPLOADS)
    explorer = file_explorer(Workbench())
    for position, hz, amplitude in (0.45, 40, 1), (0.55, 120, 3):
        explorer.controls["position"].value = position
        sentence, *_, spectrum, _ = explorer.parts
        [trace] = spectrum.data
        assert (trace.x[trace.y.argmax()], trace.y.max()) == pytest.approx((hz, amplitude), 1e-3)
        assert f"RMS of {amplitude / math.sqrt(2):.3g} g" in sentence
    explorer.controls["file"].value = "monday.csv"
    assert explorer.error is None and explorer.values["channel"] == "axial_g"


def test_the_five_lines_run_as_printed():
    prose = "\n".join(
        cell.source for cell in read(ROOT / "notebooks/09_your_recordings.ipynb").cells
    )
    [script] = re.findall(r"```python\n(.*?)```", prose, re.S)
    assert len([line for line in script.splitlines() if line]) == 5
    shutil.copytree(example_folder(), UPLOADS)
    (UPLOADS / "tuesday.csv").rename(UPLOADS / "today.csv")
    exec(script, {})
    assert "Verdict: outer race" in Path("report.html").read_text(encoding="utf-8")
