"""Assigning and marking, through the command."""

import csv
import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

import vibkit as vk
from vibkit.classroom import open_assignment, practice_machine
from vibkit.classroom.assign import assign
from vibkit.classroom.draws import MysteryMachine
from vibkit.classroom.key import Key
from vibkit.cli import main

NAMES = ["=1+1", "../x", "李明", "Zoë Müller", "अनु", "CON", "Ann Lee", "Ann Lee"]


def write_roster(path, names):
    path.write_text("name,id\n" + "".join(f"{n},{i}\n" for i, n in enumerate(names)), "utf-8")
    return str(path)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    main(["assign", write_roster(root / "roster.csv", NAMES), str(root / "out")])
    return root


@pytest.fixture(scope="module")
def students(course):
    return json.loads((course / "out-key.json").read_bytes())["students"]


def sheet(student, separator=","):
    known, truth = student["answers"]["known"], student["answers"]["truth"]
    rows = [(name, real if real in known else "unknown") for name, real in truth.items()]
    return "".join(separator.join(row) + "\n" for row in [("recording", "diagnosis"), *rows])


def gradebook(key, submissions):
    main(["mark", str(key), str(submissions), "--out", str(submissions.parent / "marks")])
    with (submissions.parent / "marks/gradebook.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_each_student_has_a_machine_of_their_own_inside_the_folder(course, students):
    assert sorted(path.name for path in course.iterdir()) == ["out", "out-key.json", "roster.csv"]
    assert len({path.read_text() for path in course.glob("out/*/machine.json")}) == len(NAMES)
    assert students[2]["folder"].startswith("李明-")
    assert students[4]["folder"].startswith("अनु-")


def test_no_name_size_or_time_gives_an_answer_away(course, students):
    files = sorted((course / "out" / students[0]["folder"] / "mystery").iterdir())
    assert len({file.stat().st_size for file in files}) == 1
    assert files == sorted(files, key=lambda file: file.stat().st_mtime_ns)
    orders = {
        tuple(MysteryMachine(bytes([n]), "same id").answers.truth.values()) for n in range(20)
    }
    assert len(orders) == 20
    first_is_normal = [
        list(MysteryMachine(b"s", str(n)).answers.truth.values())[0] == "normal" for n in range(300)
    ]
    assert 40 < sum(first_is_normal) < 80  # one in five


def test_the_key_remakes_the_set_and_takes_a_late_student(course, tmp_path):
    key = shutil.copy(course / "out-key.json", tmp_path / "key.json")
    command = [
        "assign",
        write_roster(tmp_path / "r.csv", NAMES[:2]),
        str(tmp_path / "again"),
        "--key",
        str(key),
    ]
    main(command)
    again = contents(tmp_path / "again")
    assert len(again) == 2 * 107
    assert again.items() <= contents(course / "out").items()

    filled = next(tmp_path.glob("again/*/answers.csv"))
    filled.write_text("my work")
    (tmp_path / "r.csv").write_text("id,name\n0,=1+1\n001,../x\n99,Late\n")
    main(command)
    assert filled.read_text() == "my work"
    assert len(list(tmp_path.glob("again/*"))) == 3
    assert len(json.loads(Path(key).read_bytes())["students"]) == len(NAMES) + 1


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("other.json", "Name their key"),
        ("out/key.json", "must lie outside"),
        ("roster.csv", "not a key"),
    ],
)
def test_a_wrong_key_changes_nothing(course, key, words):
    before = contents(course)
    with pytest.raises(SystemExit, match=words):
        main(
            ["assign", str(course / "roster.csv"), str(course / "out"), "--key", str(course / key)]
        )
    assert contents(course) == before


def test_a_learners_answers_go_from_the_folder_to_the_gradebook(course, students, tmp_path):
    folder = shutil.copytree(course / "out" / students[0]["folder"], tmp_path / "in/whoever")
    machine = open_assignment(folder)
    assert machine.training.simulated
    truth = list(students[0]["answers"]["truth"].values())
    assert machine.save(["Healthy"] * 24) == folder / "answers.csv"
    row = gradebook(course / "out-key.json", tmp_path / "in")[0]
    assert (row["name"], row["right"]) == ("'=1+1", str(truth.count("normal")))
    confusions = pd.read_csv(tmp_path / "marks/confusions.csv")
    assert (set(confusions["answer given"]), confusions["count"].sum()) == (
        {"normal"},
        24 - truth.count("normal"),
    )


def test_every_kind_of_submission_is_marked_or_reported(course, students, tmp_path):
    inbox = tmp_path / "in"
    inbox.mkdir()
    (inbox / "a.CSV").write_text("My answers\n\n" + sheet(students[0], ";").upper(), "utf-16")
    table = pd.DataFrame(line.split(",") for line in sheet(students[1]).splitlines()[1:])
    table.to_excel(inbox / "b.xlsx")
    (inbox / "c.csv").write_text(sheet(students[2]))
    (inbox / "c (1).csv").write_text(sheet(students[2]).replace("normal", "unknown"))
    (inbox / "Zoë Müller_123.csv").write_bytes(b"PK\3\4 broken")
    (inbox / "e.csv").write_text("\n".join(sheet(students[4]).splitlines()[:13]))
    (inbox / f"{students[5]['folder']}.csv").write_text(sheet(students[4]))  # copied
    (tmp_path / "g").mkdir()
    (tmp_path / "g/answers.csv").write_text(sheet(students[6]))
    shutil.make_archive(inbox / "g", "zip", tmp_path / "g")
    (inbox / "features.csv").write_text(
        "".join(f"{n},0.3\n" for n in students[6]["answers"]["truth"])
    )
    (inbox / "run_me.py").write_text("raise SystemExit")
    rows = gradebook(course / "out-key.json", inbox)
    assert [(row["status"], row["percent"]) for row in rows] == [
        ("marked", "100.0"),
        ("marked", "100.0"),
        ("duplicate", ""),
        ("unreadable", ""),
        ("marked", "50.0"),
        ("unreadable", ""),
        ("marked", "100.0"),
        ("missing", ""),
    ]
    assert len(list(tmp_path.glob("marks/feedback/*.txt"))) == len(NAMES)
    zipped = Path(shutil.make_archive(tmp_path / "download/all", "zip", inbox))
    assert [row["status"] for row in gradebook(course / "out-key.json", zipped)] == [
        row["status"] for row in rows
    ]
    first = contents(tmp_path / "marks")
    gradebook(course / "out-key.json", inbox)
    assert contents(tmp_path / "marks") == first == contents(tmp_path / "marks-2")


def test_a_version_1_key_opens_and_a_newer_one_is_refused(tmp_path):
    truth = {"bcdfghj-01": "normal", "bcdfghj-02": "looseness"}
    entry = {
        "student": {"name": "A", "id": "", "email": ""},
        "folder": "A-bcdfghj",
        "answers": {"code": "bcdfghj", "known": ["normal"], "truth": truth},
    }
    key = {"format": "vibkit key", "format_version": 1, "secret": "00", "students": [entry]}
    (tmp_path / "key").write_text(json.dumps(key))
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.csv").write_text("bcdfghj-01,unknown\nbcdfghj-02,looseness\n")
    assert gradebook(tmp_path / "key", tmp_path / "in")[0]["right"] == "1"
    (tmp_path / "key").write_text(json.dumps(key | {"format_version": 3}))
    with pytest.raises(SystemExit, match="version 3.*Upgrade"):
        gradebook(tmp_path / "key", tmp_path / "in")


def test_a_misspelt_practice_answer_reveals_nothing():
    machine = practice_machine(0)
    for typo in "nromal", "not judged", " ", None:
        with pytest.raises(ValueError, match="-24, .* cannot be marked") as refusal:
            machine.mark(["normal"] * 23 + [typo])
        assert machine.mark([""] * 24).new_fault not in str(refusal.value)
    with pytest.raises(ValueError, match="whole number"):
        practice_machine(0.5)


def test_namesakes_can_be_told_apart(course, students):
    for number in 6, 7:
        folder = course / "out" / students[number]["folder"]
        assert folder.name.startswith(f"Ann-Lee-{number}-")
        assert f"For Ann Lee ({number})." in (folder / "README.md").read_text("utf-8")


def test_two_runs_at_once_lose_no_entry(tmp_path, monkeypatch):
    save = Key.save
    monkeypatch.setattr(Key, "save", lambda *given: (time.sleep(0.2), save(*given)))
    (tmp_path / "a.csv").write_text("id\n1001\n1002\n")
    (tmp_path / "b.csv").write_text("id\n1001\n1003\n")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: assign(tmp_path / name, tmp_path / "out"), ["a.csv", "b.csv"]))
    folders = [entry.folder for entry in Key.load(tmp_path / "out-key.json").entries]
    assert sorted(folders) == sorted(path.name for path in (tmp_path / "out").iterdir())
    assert len(folders) == 3


def test_a_live_run_keeps_the_key_and_a_killed_one_does_not(tmp_path, monkeypatch):
    command = ["assign", write_roster(tmp_path / "r.csv", ["Ann"]), str(tmp_path / "out")]
    stalled = (
        "import sys, numpy, vibkit.cli;"
        "numpy.savez = lambda *_, **__: (print(flush=True), input());"
        "vibkit.cli.main(sys.argv[1:])"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", stalled, *command], **pipes) as other:
        other.stdout.readline()
        with monkeypatch.context() as patch, pytest.raises(SystemExit, match="Another"):
            patch.setattr("vibkit.classroom.assign.PATIENCE", 0.1)
            main(command)
        other.kill()
    main(command)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "out-key.json", "r.csv"]
    assert [path.name[:4] for path in (tmp_path / "out").iterdir()] == ["Ann-"]


def test_an_interruption_leaves_nothing_half_made(tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    command = ["assign", write_roster(tmp_path / "r.csv", ["Ann"]), str(tmp_path / "out")]
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="stopped"):
        patch.setattr("numpy.savez", interrupt)
        main(command)
    [entry] = Key.load(tmp_path / "out-key.json").entries
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="stopped"):
        patch.setattr(Path, "write_bytes", interrupt)
        main(["mark", str(tmp_path / "out-key.json"), str(tmp_path / "out")])
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["out", "out-key.json", "r.csv"]
    for killed in ".partial-x1y2z3", f".partial-{entry.answers.code}-x1":
        (tmp_path / "out" / killed / "machine").mkdir(parents=True)
    main(command)
    assert [path.name for path in (tmp_path / "out").iterdir()] == [entry.folder]


def test_careful_use_of_the_course_solves_practice_machines():
    scores = []
    for machine in map(practice_machine, range(4)):
        model = vk.Diagnoser().fit(machine.training.recordings, machine.training.labels)
        scores.append(machine.mark(model.predict(machine.recordings)).score)
        assert machine.mark(["normal"] * 24).score < 0.5
    assert sum(scores) / 4 > 0.85
