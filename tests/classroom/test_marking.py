"""A sheet gets its true mark, or none."""

import csv
import io
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from vibkit.classroom import open_assignment
from vibkit.classroom.assign import assign
from vibkit.classroom.draws import MysteryMachine
from vibkit.classroom.key import Enrolment, Key
from vibkit.classroom.mark import mark
from vibkit.classroom.roster import Student

RELEASED = Path(__file__).with_name("released")  # made by commit c4f4446, with short recordings
STUDENTS = [Student("Ann Lee", "5007"), Student("Zoë Müller", "5008"), Student("Mary Ann Lee")]
ENTRIES = [
    Enrolment(s, f"f{n}", MysteryMachine(b"k", str(n)).answers, "") for n, s in enumerate(STUDENTS)
]
ANN = ENTRIES[0].answers
RIGHT = {name: real if real in ANN.known else "unknown" for name, real in ANN.truth.items()}
FIRST = next(iter(RIGHT))


def sheet(heading="recording,diagnosis", row="{name},{right}", answers=RIGHT):
    rows = [row.format(name=name, right=right, wrong="normal") for name, right in answers.items()]
    return "\n".join([heading, *rows, ""])


def workbook(**tabs):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        for name, text in tabs.items():
            table = pd.DataFrame(line.split("|") for line in text.splitlines())
            table.to_excel(book, sheet_name=name, header=False, index=False)
    return file.getvalue()


def gradebook(key, submissions, out):
    mark(key, submissions, out)
    with (out / "gradebook.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def hand_in(tmp_path):
    def run(files):
        Key(b"k", ENTRIES).save(tmp_path / "key.json")
        for name, content in files.items():
            path = tmp_path / "in" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return gradebook(tmp_path / "key.json", tmp_path / "in", tmp_path / "marks")

    return run


FINAL, DRAFT = (sheet("recording|diagnosis", row) for row in ("{name}|{right}", "{name}|{wrong}"))
CLEAR = {
    "semicolons": sheet("recording;diagnosis", "{name};{right}"),
    "typed beside a packed cell": sheet("recording,diagnosis;", "{name},;{right}"),
    "typed beside a quoted cell": sheet('"recording,diagnosis";', '"{name},";{right};so, yes'),
    "typed in a packed cell": sheet("recording,diagnosis;;", "{name},{right};;"),
    "quoted whole": sheet('"recording,diagnosis"', '"{name},{right}"'),
    "packed in a workbook": workbook(a=sheet("recording,diagnosis|", "{name},|{right}")),
    "commas in notes": sheet("recording;diagnosis;notes", "{name};{right};hm, normal, or not"),
    "nearest first": sheet("recording,nearest,my answer", "{name},{wrong},{right}"),
    **{
        f"beside a {heading}": sheet(f"recording,{heading},diagnosis", "{name},{wrong},{right}")
        for heading in ["nearest known diagnosis", "closest answer", "model note"]
    },
    "a triage table": sheet(",verdict,nearest,distance / limit", "{name},{right},{wrong},1.2"),
    "overruled": sheet("recording,verdict,diagnosis", "{name},{wrong},{right}"),
    "a model's diagnosis": sheet("recording,svm diagnosis,diagnosis", "{name},{wrong},{right}"),
    "in German": sheet("Aufnahme;diagnoser;Diagnose", "{name};{wrong};{right}"),
    "a number between": sheet("", "{name},0.93,{right}"),
    "answer first": sheet("diagnosis,recording", "{right},mystery/{name}.npz"),
    "across the page": ",".join(RIGHT) + "\n" + ",".join(RIGHT.values()),
    "a dictionary": sheet("answers = {", "    '{name}': '{right}',"),
    "spaces": sheet("", "{name} {right}"),
    "short numbers": sheet().replace("-0", "_"),
    "a blank tab first": workbook(given=sheet("recording|diagnosis", "{name}|"), mine=FINAL),
    "a tab of features": workbook(rms=sheet("recording|rms", "{name}|0.3"), mine=FINAL),
}
UNCLEAR = {
    "draft first": workbook(draft=DRAFT, final=FINAL),
    "draft last": workbook(final=FINAL, Sheet2=DRAFT),
    "a tab of verdicts": workbook(a=DRAFT, b=FINAL.replace("diagnosis", "verdict")),
    "a draft beside verdicts": sheet("recording,old answer,verdict", "{name},{wrong},{right}"),
    "a second look": sheet("recording,diagnosis,answer from evidence", "{name},{wrong},{right}"),
    "two columns": sheet("recording,diagnosis,final", "{name},{wrong},{right}"),
    "two columns, one heading": sheet("recording,diagnosis,diagnosis", "{name},{wrong},{right}"),
    "a foreign heading": sheet("recording,diagnosis,endgültig", "{name},{wrong},{right}"),
    "no headings": sheet("", "{name},{wrong},{right}"),
    "slipped headings": sheet("verdict,nearest", "{name},{right},{wrong}"),
    "only nearest": sheet("recording,nearest", "{name},{wrong}"),
    "nearest beside blanks": sheet("recording,diagnosis,nearest", "{name},,{wrong}"),
    "verdicts beside blanks": sheet("recording,diagnosis,verdict", "{name},,{wrong}"),
    "in and beside a packed cell": sheet("recording,diagnosis;", "{name},{wrong};{right}"),
    "one table below another": sheet(row="{name},{wrong}") + sheet(),
    "a slipped cell": sheet().replace(f"{FIRST},", f"{FIRST},,"),
    "a misspelt name": sheet().replace(FIRST, FIRST[1:]),
    "side by side": sheet(row=f"{{name}},{{right}},{FIRST},normal"),
    "notes on the answer": sheet("recording,svm,notes on the answer", "{name},{right},{wrong}"),
    "a revised verdict": sheet("recording,diagnosis,verdict (revised)", "{name},{wrong},{right}"),
    "a draft beside blanks": sheet("recording,diagnosis,draft", "{name},,{wrong}"),
    "numbers": sheet(row="{name},3"),
    "a word of their own": sheet().replace("normal", "gesund"),
    "more than the answer": sheet().replace("unknown", "unknown (a bearing?)", 1),
}


@pytest.mark.parametrize("kind", CLEAR)
def test_a_right_sheet_gets_full_marks(hand_in, kind):
    row = hand_in({"a.csv": CLEAR[kind]})[0]
    assert (row["status"], row["right"]) == ("marked", "24"), row["note"]


@pytest.mark.parametrize("kind", UNCLEAR)
def test_a_sheet_that_can_be_read_two_ways_gets_no_mark(hand_in, kind):
    row = hand_in({"a.csv": UNCLEAR[kind]})[0]
    assert (row["status"], row["right"]) == ("unclear", "") and "a.csv" in row["note"]


def test_a_blank_a_slip_and_a_wrong_fault_each_cost_one_mark(hand_in):
    healthy = [name for name in RIGHT if RIGHT[name] == "normal"]
    answers = RIGHT | dict(zip(healthy, ["", "nromal", "looseness"], strict=False))
    row = hand_in({"a.csv": sheet(answers=answers)})[0]
    assert row["right"] == "21" and "nromal" in row["note"] and "1 row(s)" in row["note"]


@pytest.mark.parametrize("name", ["Ann Lee/for Zoë Müller.csv", "answers (1).csv", "v2/a.txt"])
def test_no_file_is_preferred_for_its_name(hand_in, name):
    rows = hand_in({"Ann Lee/answers.csv": sheet(row="{name},{wrong}"), name: sheet()})
    assert rows[0]["status"] == "duplicate" and "would get 24" in rows[0]["note"]


@pytest.mark.parametrize(
    ("copy", "sender"),
    [
        ("Zoë Müller_88_assignsubmission_file_/answers.csv", 1),
        ("mullerzoe_1_2_answers.csv", 1),
        ("5008/answers.csv", 1),
        (f"x-{ENTRIES[1].answers.code}/answers.csv", 1),
        (f"MULLER, Zoe/Ann-Lee-{ANN.code}/answers.csv", 1),
        ("Mary Ann Lee/answers.csv", 2),
    ],
)
def test_a_copy_in_anothers_folder_costs_its_owner_nothing(hand_in, tmp_path, copy, sender):
    rows = hand_in({"Ann Lee/answers.csv": sheet(), copy: sheet(row="{name},{wrong}")})
    assert (rows[0]["right"], rows[sender]["status"]) == ("24", "unreadable")
    assert copy in rows[0]["note"] and "Ann Lee (5007)" in rows[sender]["note"]
    for path in (tmp_path / "marks/feedback").iterdir():
        heading, body = path.read_text("utf-8").split("\n", 1)
        assert not any(word in body for word in ("Zo", "Lee", "5008", ".csv"))
        assert (ANN.code in body) <= ("Ann Lee (5007)" in heading)


def test_a_sheet_found_only_under_anothers_name_gives_nobody_a_mark(hand_in):
    rows = hand_in({"Zoe Muller/answers.csv": sheet()})
    assert [row["status"] for row in rows] == ["unclear", "unreadable", "missing"]


def test_every_file_is_accounted_for(hand_in, tmp_path):
    files = {
        "Ann Lee/answers.csv": sheet(),
        "Ann Lee/.ipynb_checkpoints/a.csv": sheet(row="{name},"),
    }
    files |= {"5008/answers.numbers": "?", "photo.jpg": "?", "bad.zip": "?"}
    files["practice.csv"] = "recording,diagnosis\nzphxskz-01,normal\n"
    rows = hand_in(files)
    assert rows[1]["status"] == "unreadable" and "answers.numbers" in rows[1]["note"]
    assert rows[2]["status"] == "missing" and "3 file(s) fit no student" in rows[2]["note"]
    fates = pd.read_csv(tmp_path / "marks/files.csv", index_col="file")["what became of it"]
    assert set(fates.index) == set(files)
    assert list(fates[fates == "marked"].index) == ["Ann Lee/answers.csv"]


@pytest.fixture
def old(tmp_path):
    """A released machine from its zip file. Its student saved twice, and so has two sheets."""
    return open_assignment(shutil.copy(RELEASED / "machine.zip", tmp_path))


def old_result(submissions):
    row = gradebook(RELEASED / "key.json", submissions, submissions.with_name("marks"))[0]
    shutil.rmtree(submissions.with_name("marks"))
    return row["status"], row["right"]


def test_a_released_machine_opens_and_its_sheets_mark_the_same(old):
    assert old.choices == ["normal", "outer race", "rolling element", "unbalance", "unknown"]
    assert (old.rig.shaft_hz, old.rig.gears.input_teeth, len(old.recordings)) == (25, 19, 24)
    assert old.recordings[0].signals[1, :2] == pytest.approx([0.02127075, 0.1628418])
    assert old_result(old.folder) == ("duplicate", "")  # either may be the later
    first = (old.folder / "answers.csv").read_bytes()
    (old.folder / "answers.csv").unlink()
    assert old_result(old.folder) == ("marked", "21")
    (old.folder / "answers-2.csv").write_bytes(first)
    assert old_result(old.folder) == ("marked", "5")


def test_saving_leaves_one_sheet_with_the_latest_answers_and_loses_none(old):
    had = {path.read_bytes() for path in old.folder.glob("*.csv")}
    truth = Key.load(RELEASED / "key.json").entries[0].answers.truth
    for answers in ["unknown"] * 24, truth, truth:
        had.add(old.save(answers).read_bytes())
    assert [path.name for path in old.folder.glob("*.csv")] == ["answers.csv"]
    assert sorted(path.read_bytes() for path in old.folder.rglob("*.csv")) == sorted(had)
    assert old_result(old.folder) == ("marked", "24")
    assert open_assignment(old.folder.with_name("machine.zip")).folder == old.folder
    assert old_result(old.folder) == ("marked", "24")


def test_a_released_key_learns_the_first_names_that_it_dropped(tmp_path):
    key = Path(shutil.copy(RELEASED / "key.json", tmp_path))
    (tmp_path / "r.csv").write_text("Name,Surname\nZoë,Müller\nBo,Li\n", "utf-8")
    assert "0 new to the key. Wrote 2" in assign(tmp_path / "r.csv", tmp_path / "out", key)
    rows = gradebook(key, tmp_path / "out", tmp_path / "marks")
    assert [(row["name"], row["status"]) for row in rows] == [
        ("Zoë Müller", "blank"),
        ("Bo Li", "blank"),
    ]


def test_a_zip_file_unpacks_only_into_its_own_folder(tmp_path):
    zipped = Path(shutil.copy(RELEASED / "machine.zip", tmp_path))
    with zipfile.ZipFile(zipped, "a") as archive:
        archive.writestr(f"{archive.namelist()[0]}../../notes.txt", "")
    assert (open_assignment(zipped).folder / "notes.txt").exists()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["machine", "machine.zip"]


def test_a_wrong_or_incomplete_handout_names_the_cause(old, tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("a/machine.json", "{}")
        archive.writestr("b/machine.json", "{}")
    with pytest.raises(ValueError, match="holds 2 machines"):
        open_assignment(tmp_path / "class.zip")
    next(old.folder.glob("mystery/*")).unlink()
    with pytest.raises(ValueError, match="23 recordings"):
        open_assignment(tmp_path)
    (old.folder / "machine.json").write_text("{")
    with pytest.raises(ValueError, match="damaged"):
        open_assignment(old.folder)
