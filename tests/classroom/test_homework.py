"""A week's homework, from an adapted course to the term's table."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import vibkit as vk
from tests.classroom.test_classroom import contents
from tests.classroom.test_marking import gradebook, workbook
from vibkit.classroom import Problem, open_homework, practice_homework
from vibkit.classroom.key import Key
from vibkit.cli import main

COURSE = Path(__file__).with_name("course")
STORED = Path(__file__).with_name("version_2")  # a key, with a student's folder and their sheet
ROSTER = "name,id,email\nAnn Lee,5007,ann@example.org\n<i>Bo</i>,5008,\nCy,5009,\n"


def assign(root, roster=ROSTER, course=COURSE):
    (root / "roster.csv").write_text(roster)
    options = ["--homework", "sample", "--course", str(course)]
    main(["assign", str(root / "roster.csv"), str(root / "week"), *options])
    return Key.load(root / "week-key.json").entries


@pytest.fixture
def entries(tmp_path):
    return assign(tmp_path)


@pytest.fixture
def ann(entries, tmp_path):
    return open_homework(tmp_path / "week" / entries[0].folder)


def phase_of(entry):
    return int(list(entry.answers.expected.values())[1].answer)


def marked(root, folder="week"):
    return gradebook(root / "week-key.json", root / folder, root / "marks")


HEAD, REST = "problem,question,answer", "{c}-02,Phase (degrees),{p}\n{c}-03,Fault,2x Misalignment"
SEMI = REST.replace(",", ";")
CLEAR = {
    "a quoted comma": f'{HEAD}\n{{c}}-01,1x (Hz),"12,5"\n{REST}',
    "a comma typed in an editor": f"{HEAD}\n{{c}}-01,1x (Hz),12,5 Hz\n{REST}",
    "semicolons": f"problem;question;answer;notes\n{{c}}-01;1x (Hz);12,5;hm, 5\n{SEMI}",
    "a unit beside": f"{HEAD},\n{{c}}-01,1x (Hz),750,cpm\n{REST}",
    "a column of units": f"{HEAD},unit\n{{c}}-01,1x (Hz),750,rpm\n{REST}",
    "working beside": f"{HEAD},working\n{{c}}-01,1x (Hz),12.5,750/60\n{REST}",
    "a whole number with working": f"{HEAD},working\n{{c}}-01,1x (Hz),125e-1,750/60\n"
    "{c}-02,Phase (degrees),{p},0.9\n{c}-03,Fault,2x Misalignment",
    "from pandas": f",{HEAD}\n0,{{c}}-01,1x (Hz),12.5\n1," + REST.replace("\n", "\n2,"),
    "no headings": f"{{c}}-01,1x (Hz),1.25e1\n{REST}",
    "a title": f"Ann Lee,5007\n\n{HEAD}\n{{c}}-01,1x (Hz),12.5\n{REST}",
    "beside packed cells": f"{HEAD};\n{{c}}-01,1x (Hz),;12,5\n{{c}}-02,Phase (degrees),;{{p}}\n"
    "{c}-03,Fault,;2x misalignment",
    "a workbook": f"{HEAD}\n{{c}}-01,1x (Hz),12.5\n{REST}".replace(",", "|"),
}
UNCLEAR = {
    "thousands or decimals": f'{HEAD}\n{{c}}-01,1x (Hz),"12,500"\n{REST}',
    "a date": f"{HEAD}\n{{c}}-01,1x (Hz),12. Mai\n{REST}",
    "decimals in the notes": f"{HEAD},notes\n{{c}}-01,1x (Hz),12,5\n{REST}",
    "a slipped cell": f"{HEAD},\n{{c}}-01,1x (Hz),,12.5\n{REST}",
    "over the question": f"{HEAD}\n{{c}}-01,12.5,\n{REST}",
    "two columns": f"{HEAD},final\n{{c}}-01,1x (Hz),750,12.5\n{REST}",
    "a lost name": f"{HEAD}\n1,1x (Hz),12.5\n{REST}",
    "more than the choice": f"{HEAD}\n{{c}}-01,1x (Hz),12.5\n{REST} probably",
}


@pytest.mark.parametrize("kind", CLEAR | UNCLEAR)
def test_a_sheet_gets_its_true_mark_or_none_and_the_student_can_tell(
    kind, entries, ann, tmp_path, capsys
):
    text = (CLEAR | UNCLEAR)[kind].format(c=entries[0].answers.code, p=phase_of(entries[0]))
    (ann.folder / "answers.csv").write_bytes(workbook(a=text) if "|" in text else text.encode())
    row = marked(tmp_path)[0]
    try:
        ann.check()
        is_warned = "FIX THIS" in capsys.readouterr().out
    except ValueError:
        is_warned = True
    wanted = ("marked", "3", False) if kind in CLEAR else ("unclear", "", True)
    assert (row["status"], row["right"], is_warned) == wanted, row["note"]


def test_the_folder_has_the_data_and_no_answer(entries, ann):
    rotor = ann.files["rotor"]
    assert (rotor.channels, rotor.units, rotor.name) == (("x", "y (top)"), ("g", ""), "rotor")
    assert rotor.simulated and rotor.shaft_hz == pytest.approx(25)
    assert np.degrees(np.angle(np.fft.rfft(rotor.signals[0])[25])) == pytest.approx(
        phase_of(entries[0])
    )
    assert vk.read(ann.folder / "data/rotor.npz", tacho="turns").shaft_hz == pytest.approx(25)
    assert ann.files["trend"]["mm/s"].tolist() == [1.5, 2.5]
    everything = b"".join(contents(ann.folder).values()).lower()
    for secret in b"12.5", b"planted", b"divide by", b"raises 1x", b"harmonics":
        assert secret not in everything.replace(b"{1: 12.5", b"")  # the page's example


def test_text_stays_text_and_the_page_loads_nothing(entries, tmp_path):
    page = (tmp_path / "week" / entries[1].folder / "problems.html").read_text("utf-8")
    assert "f<sub>r</sub>" in page and "&lt;i&gt;Bo" in page and "&lt;mm/s&gt;" in page
    assert not any(each in page for each in ("<script", "<homework>", "src=", "href=", "http"))


def test_a_student_works_from_a_zip_file_and_loses_no_answer(entries, ann, tmp_path, capsys):
    zipped = shutil.make_archive(tmp_path / "binder/mine", "zip", ann.folder)
    open_homework(zipped).save({1: 99, 2: np.float64(phase_of(entries[0]))})
    homework = open_homework(zipped)
    sheet = homework.save({1: "750 cpm"})
    capsys.readouterr()
    homework.check()
    assert capsys.readouterr().out.splitlines() == [
        "1. 1x, in Hz: 12.5 Hz",
        f"2. Phase: {phase_of(entries[0])} degrees",
        "3. Fault: no answer yet",
    ]
    assert "'" not in sheet.read_text("utf-8")
    assert ",99" in (homework.folder / "earlier-answers/superseded-1.csv").read_text("utf-8")
    row = gradebook(tmp_path / "week-key.json", homework.folder, tmp_path / "marks")[0]
    assert (row["right"], row["note"]) == ("2", "1 row(s) have no answer.")


@pytest.mark.parametrize(
    "answers", [{4: 1}, {0: 1}, "12", 12, [1, 2, "bent"], ["1,250"], ["3 mm/s"], [float("nan")]]
)
def test_an_unreadable_answer_is_refused_and_changes_nothing(ann, answers):
    before = contents(ann.folder)
    with pytest.raises(ValueError, match="problem|list of answers"):
        ann.save(answers)
    assert contents(ann.folder) == before


def test_feedback_and_the_class_page_name_the_mistake(entries, tmp_path):
    for entry, first in zip(entries, [750, 750.05, 12.5], strict=True):
        open_homework(tmp_path / "week" / entry.folder).save([first, phase_of(entry), "unbalance"])
    assert [row["percent"] for row in marked(tmp_path)] == ["33.3", "33.3", "66.7"]
    feedback = (tmp_path / f"marks/feedback/{entries[0].folder}.txt").read_text("utf-8")
    assert 'you said 750; it is 12.5 Hz\n    This is in rpm. Reread "Harmonics"' in feedback
    page = (tmp_path / "marks/class.html").read_text("utf-8")
    assert page.index("3 ×</b> Unbalance raises") < page.index("2 ×</b> This is in rpm")
    assert "Ann" not in page and "500" not in page


def test_practice_is_marked_at_once_and_each_seed_differs(monkeypatch):
    shown = []
    monkeypatch.setattr("vibkit.classroom.student.display", shown.append)
    practice = practice_homework("sample", 1, COURSE)
    with pytest.raises(ValueError, match="none of the choices"):
        practice.mark([12.5, 0, "misaligned"])
    assert not shown and "Divide by 60" not in practice._repr_html_()
    assert practice.mark(["750 cpm", ..., "unbalance"]).right == 1
    assert "Divide by 60" in shown[0].data
    first = [practice_homework("01", seed).files["fan"].signals[0, 0] for seed in (0, 0, 1)]
    assert first[0] == first[1] != first[2]


def test_the_key_remakes_folders_and_refuses_changed_problems(entries, tmp_path):
    before = contents(tmp_path)
    for folder in "week", "week-solutions":
        shutil.rmtree(tmp_path / folder / entries[0].folder)
    assert assign(tmp_path) == entries and contents(tmp_path) == before
    assert len(assign(tmp_path, ROSTER + "Late,5010,\n")) == 4
    edited = shutil.copytree(COURSE, tmp_path / "edited") / "lessons/sample/homework.py"
    edited.write_text(edited.read_text("utf-8").replace("=12.5", "=25"), "utf-8")
    shutil.rmtree(tmp_path / "week" / entries[0].folder)
    with pytest.raises(SystemExit, match="no longer matches the key"):
        assign(tmp_path, course=tmp_path / "edited")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "another assignment.*--homework sample"),
        (["--homework", "01"], "another assignment"),
        (["--homework", "99"], "no homework.py"),
        (["--course", "."], "needs --homework"),
    ],
)
def test_another_assignment_never_takes_this_ones_place(entries, tmp_path, options, words):
    before = contents(tmp_path)
    with pytest.raises(SystemExit, match=words):
        main(["assign", str(tmp_path / "roster.csv"), str(tmp_path / "week"), *options])
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "wrong",
    [
        {"answer": "a"},
        {"answer": float("nan")},
        {"answer": "a", "choices": ["b"]},
        {"mistakes": {"feedback": 2}},
        {"tolerance": -1},
        {"files": {"../x": None}},
    ],
)
def test_a_faulty_problem_is_refused_by_its_title(wrong):
    with pytest.raises(ValueError, match="^Mine: "):
        Problem(**{"title": "Mine", "text": "", "solution": "", "answer": 1} | wrong)


def test_a_stored_version_2_key_and_its_folder_open_and_mark(tmp_path):
    assert json.loads((STORED / "key.json").read_bytes())["format_version"] == 2
    homework = open_homework(shutil.copy(STORED / "homework.zip", tmp_path))
    assert homework.files["rotor"].shaft_hz == pytest.approx(25)
    [row] = gradebook(STORED / "key.json", homework.folder, tmp_path / "marks")
    assert (row["name"], row["right"], row["out of"]) == ("Ann Lee", "2", "3")
    assert "This is in rpm." in next(tmp_path.glob("marks/feedback/*")).read_text("utf-8")


def combined(root, *weeks):
    for number, week in enumerate(weeks, 1):
        (root / f"week{number}-marks").mkdir()
        (root / f"week{number}-marks/gradebook.csv").write_text(week)
    main(["combine", *(f"week{n + 1}-marks" for n in range(len(weeks)))])
    with (root / "term.csv").open(encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def test_the_terms_table_follows_students_whose_details_change(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    first = "name,id,email,percent\nAnn Lee,,a@x.org,50\nBo,05008,,\nBo,5009,,0\n'=Cy,5010,,10\n"
    edited = "Name;ID;Email;Percent\nBo;5009;;83,3\nAnn Li;5007;A@x.org;100\nBo;5008;;1%\nDi;;;2\n"
    assert combined(tmp_path, first + "Average,,,20\n", edited) == [
        ["name", "id", "email", "week1", "week2"],
        ["Ann Li", "5007", "A@x.org", "50.0", "100.0"],
        ["Bo", "05008", "", "", "1.0"],
        ["Bo", "5009", "", "0.0", "83.3"],
        ["'=Cy", "5010", "", "10.0", ""],
        ["Di", "", "", "", "2.0"],
    ]
    said = capsys.readouterr().out
    assert "Not in every gradebook:\n  '=Cy (5010)\n  Di" in said
    assert "With no mark, so left blank:\n  week1: Bo (05008)" in said
    assert "Left out, as no student:\n  week1: 'Average, 20'" in said


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ("name,id,email,percent\nAnn,5008,,10\nBo,5007,,10\n", "different students"),
        ("name,id,email,percent\nAnn,5007,,nan\n", "week2-marks.*Ann has 'nan'"),
        ("name,id,email,percent\nAnn,5007,,0.85\n", "Write 85% as 85"),
        ("name,id,email,percent\nAnn,5007,,1\n", "Write 85% as 85"),
        ("name,id,email,percent\nAnn,5007,,500\n", "The most is 100"),
        ("name,id,percent,Percent\nAnn,5007,50,60\n", "two columns"),
        ("name,id\nAnn,5007\n", "lacks the headings"),
    ],
)
def test_gradebooks_that_do_not_fit_are_refused(tmp_path, monkeypatch, second, words):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=words):
        combined(tmp_path, "name,id,email,percent\nAnn,5007,,50\nBo,5008,,60\n", second)


def test_a_lecturers_own_columns_change_no_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = combined(tmp_path, "name,id,first,percent,last\nAnn Lee,5007,40,50,45\n")
    assert table[1] == ["Ann Lee", "5007", "", "50.0"]


@pytest.mark.parametrize("other", ["week1-marks-2/gradebook.csv", "week1-marks/gradebook.xlsx"])
def test_a_later_marking_or_an_edited_copy_is_not_passed_over(tmp_path, monkeypatch, other):
    monkeypatch.chdir(tmp_path)
    combined(tmp_path, "name,percent\nAnn,50\n")
    Path(other).parent.mkdir(exist_ok=True)
    Path(other).write_bytes(workbook(a="name|percent\nAnn|80"))
    with pytest.raises(SystemExit, match=f"Which has the marks.*{Path(other).name}"):
        main(["combine", "week1-marks"])
    main(["combine", other, "--out", "chosen.csv"])
    assert "Ann,,,80.0" in Path("chosen.csv").read_text("utf-8")


def test_a_late_student_gets_no_other_courses_homework(entries, tmp_path):
    other = shutil.copytree(COURSE, tmp_path / "other")
    with (other / "lessons/sample/homework.py").open("a") as file:
        file.write("PROBLEMS.pop()\n")
    before = contents(tmp_path / "week"), (tmp_path / "week-key.json").read_bytes()
    with pytest.raises(SystemExit, match="no longer matches the key. Use the --course"):
        assign(tmp_path, ROSTER + "Di,5010,\n", other)
    assert (contents(tmp_path / "week"), (tmp_path / "week-key.json").read_bytes()) == before
    assert len(assign(tmp_path, ROSTER + "Di,5010,\n")) == 4


def test_what_mark_writes_combines(entries, tmp_path):
    marked(tmp_path, "week-solutions")
    main(["combine", str(tmp_path / "marks/gradebook.csv"), "--out", str(tmp_path / "term.csv")])
    assert "Ann Lee,5007,ann@example.org,100.0" in (tmp_path / "term.csv").read_text("utf-8")
