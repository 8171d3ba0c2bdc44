"""Rosters as people save them, and as they change during a term."""

import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vibkit.classroom.assign import assign
from vibkit.classroom.key import Key
from vibkit.classroom.roster import Student, read_roster


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name,id\nZoë Müller,7\nBo Li,8\n", "utf-8"),
        (
            "Vibration 2027;;\n\nSTUDENT ID;Surname;First name\n7;Müller;Zoë\n;;\n8.0;Li;Bo\n",
            "cp1252",
        ),
        ("Full_Name\tGroup\tID number\r\n Zoë  Müller \tA\t7\r\nBo Li\tB\t8\r\n", "utf-16"),
    ],
)
def test_rosters_as_spreadsheets_save_them(tmp_path, text, encoding):
    (tmp_path / "r").write_bytes(text.encode(encoding))
    assert read_roster(tmp_path / "r")[0] == [Student("Zoë Müller", "7"), Student("Bo Li", "8")]


def test_a_plain_list_of_names_is_a_roster(tmp_path):
    (tmp_path / "r").write_text("Иван Петров\nGivo 👩‍💻\n", "utf-8")
    assert read_roster(tmp_path / "r")[0] == [Student("Иван Петров"), Student("Givo 👩‍💻")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name\nAnn Lee\nann  lee\n", "appears 2 times"),
        ("Ann,7\nBo,8\n", "Add a row of headings"),
        ("name,id\nLee, Ann,7\n", "Quote any comma"),
        ("name\n", "0 students"),
        ("", "0 students"),
    ],
)
def test_an_unclear_roster_names_the_cause(tmp_path, text, words):
    (tmp_path / "r").write_text(text)
    with pytest.raises(ValueError, match=words):
        read_roster(tmp_path / "r")


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("Name,Surname,ID\nZoë,Müller,5007\nBo,Li,5008\n", 0),
        ("Name;Vorname;Matrikelnummer\nMüller;Zoë;5007\nLi;Bo;5008\n", 0),
        ("Full name,Surname,ID\nZoë Müller,Müller,5007\nBo Li,Li,5008\n", 0),
        ("ID,Name,Student number\n1,Zoë Müller,5007\n2,Bo Li,5008\n", 0),
        ("ID,Name,Username\n1,Zoë Müller,5007\n2,Bo Li,5008\n", 0),
        ("Students,\nName,ID\nZoë Müller,5007\nBo Li,5008\nTotal,2\n", 2),
        ("ID,Name\n,Group A\n5007,Zoë Müller\nID,Name\n5008,Bo Li\nCount:,2\n,2 students\n", 4),
        ("Name,ID,Mark\nZoë Müller,5007,\nBo Li,5008,\nMean,,61\nAs of 2 Jan 2027,,\n,,5\n", 3),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_each_row_is_a_student_or_is_reported(tmp_path, text, left_out, encoding):
    (tmp_path / "r").write_bytes(text.encode(encoding))
    students, lines = read_roster(tmp_path / "r")
    assert students == [Student("Zoë Müller", "5007"), Student("Bo Li", "5008")]
    assert len(lines) == left_out


@pytest.mark.parametrize("top", ["ME301 Spring 2027", "Class list", "Students\nName", "Name"])
def test_a_list_of_names_loses_its_title_and_total_but_no_student(tmp_path, top):
    names = ["Jimmy Page", "Sum Yee Chan", "Zoë O’Brien", "Anna List", "Count Basie", "Bo Li 2"]
    (tmp_path / "r").write_bytes("\n".join([top, *names, "Total: 5"]).encode("cp1252"))
    assert read_roster(tmp_path / "r")[0] == [Student(name) for name in names]


def test_a_name_with_a_comma_is_judged_whole(tmp_path):
    (tmp_path / "r").write_text("Name\nPage, Jimmy\nLee, Ann\nTotal,2\n")
    assert read_roster(tmp_path / "r")[0] == [Student("Page, Jimmy"), Student("Lee, Ann")]


def test_a_tab_that_is_not_read_is_reported(tmp_path):
    with pd.ExcelWriter(tmp_path / "r.xlsx") as book:
        pd.DataFrame({"name": ["Ann"], "id": [5007]}).to_excel(book, sheet_name="A")
        pd.DataFrame({"name": ["Bo"], "id": [5008]}).to_excel(book, sheet_name="B")
    students, [line] = read_roster(tmp_path / "r.xlsx")
    assert students == [Student("Ann", "5007")] and "'B'" in line


@pytest.fixture
def enrol(tmp_path, monkeypatch):
    """Assign from a roster's text, with empty folders, and return the students by folder."""
    monkeypatch.setattr("vibkit.classroom.assign.write_handout", lambda *_: None)

    def run(text):
        (tmp_path / "r.csv").write_text(text.replace("/", "\n"), "utf-8")
        assign(tmp_path / "r.csv", tmp_path / "out")
        entries = Key.load(tmp_path / "out-key.json").entries
        assert len({entry.answers.code for entry in entries}) == len(entries)
        return {entry.folder: entry.student.label for entry in entries}

    return run


@pytest.mark.parametrize(
    ("before", "after", "labels"),
    [
        ("name/Ann Lee/Bo Li", "name,id/Bo Li,5008/Ann Lee,5007", "Ann Lee (5007)/Bo Li (5008)"),
        ("name,id/An Lea,5007", "name,id/Ann Smith,5007", "Ann Smith (5007)"),
        ("name,id/Ann Lee,005007", "name,id/Ann Lee,5007", "Ann Lee (005007)"),
        ("name,id/Ann Lee,5007", "name/Ann Lee", "Ann Lee (5007)"),
        ("name/Zoe Muller", 'name,group/"Müller, Zoë",A', "Müller, Zoë"),
        ("email/a@x.org", "name,id,email/Ann,5007,A@x.org", "Ann (5007, A@x.org)"),
        ("name,id,email/Ann,5007,a@x.org", "name,id,email/Ann,5070,a@x.org", "Ann (5070, a@x.org)"),
        (
            "id,name/1,Bo Li/2,Cy Fox",
            "id,name/1,Ann/2,Bo Li/3,Cy Fox",
            "Bo Li (2)/Cy Fox (3)/Ann (1)",
        ),
        ("id,name/1,Bo Li/2,Cy Fox", "id,name/1,Ann Lee", "Bo Li/Cy Fox (2)/Ann Lee (1)"),
        ("first,last/,Li/Bo,Li", "first,last/Bo,Li/,Li", "Li/Bo Li"),
        ("name/Li Wei/Wei Li", "name/Wei Li/Li Wei", "Li Wei/Wei Li"),
        ("name,id/Ann,5007/Ann,", "name,id/Ann,/Ann,5007", "Ann (5007)/Ann"),
        ("id,name/1,Bo Li", "id,name,student no/1,Bo Li,5008", "Bo Li (5008)"),
        (
            "id,name/5007,Ann Lee",
            "id,name/5008,Ann Lee/5007,Ann Lee",
            "Ann Lee (5007)/Ann Lee (5008)",
        ),
        ("id,name/5007,Ann Lee", "id,name/5008,Dan Lee", "Ann Lee (5007)/Dan Lee (5008)"),
        ("id,name/1,Ann/2,Ann", "id,name/1,Ann/2,Ann/3,Bo", "Ann (1)/Ann (2)/Bo (3)"),
    ],
)
def test_students_keep_their_machines_and_the_key_learns_their_details(
    enrol, before, after, labels
):
    first, second = enrol(before), enrol(after)
    assert list(second)[: len(first)] == list(first)
    assert "/".join(second.values()) == labels
    assert enrol(after) == second


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("name/Ann Lee/Bo Li", "name/Anne Lee/Bo Li"),
        ("name,id/Ann Lee,5007", "name,id/Ann Lee,6001"),
        ("id,name/1,Bo Li/2,Cy Fx", "id,name/1,Bo Li/2,Cy Fox"),
        ("name,id/Ann Lee,5007/Bo Li,5008", "name,id/Ann Lee,5008/Bo Li,5007"),
        ("name,id/Ann Lee,5007", "name,id/Ann Smith,5007/Ann Lee,6001"),
        ("id/1/2", "id,name/1,Ann/2,Bo"),
        ("name/Ann Lee", "name,id/Ann Lee,5007/Ann Lee,5008"),
        ("id,name/1,Ann/2,Ann", "id,name/1,Bo/2,Ann/3,Ann"),
    ],
)
def test_a_student_who_may_or_may_not_be_new_is_a_question(enrol, before, after):
    first = enrol(before)
    with pytest.raises(ValueError, match="the same person"):
        enrol(after)
    assert enrol(before) == first


def test_a_folder_column_settles_who_is_who(enrol, tmp_path):
    [folder] = enrol("name/Ann Lee")
    (tmp_path / "out" / folder).rmdir()
    assert enrol(f"name,folder/Anne Leigh,{folder}") == {folder: "Anne Leigh"}
    assert (tmp_path / "out" / folder).is_dir()  # remade, although the name has changed


PEOPLE = [
    (name, f"500{n}", f"s{n}@x.org")
    for n, name in enumerate(["Ann Lee", "Ann Lee", "Anne Lee", "Li Wei", "Wei Li", "Bo Li"])
]
columns = st.sampled_from([[0, 1], [0, 2], [1, 2], [0, 1, 2]])


@given(st.permutations(PEOPLE), st.permutations(PEOPLE), st.integers(1, 6), columns, columns)
def test_no_student_ever_gets_anothers_machine(first, second, early, shown, shown_later):
    """The class grows, is reordered and is exported with other columns."""

    def folders(people, shown):
        rows = [[row[i] for i in shown] for row in [("name", "id", "email"), *people]]
        roster.write_text("".join(",".join(row) + "\n" for row in rows))
        assign(roster, roster.with_name("out"))
        entries = Key.load(roster.with_name("out-key.json")).entries
        details = {e.folder: {e.student.id, e.student.email} for e in entries}
        return {p: [f for f in details if details[f] & set(p)] for p in people}

    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr("vibkit.classroom.assign.write_handout", lambda *_: None)
        roster = Path(folder, "r.csv")
        before = folders(first[:early], shown)
        try:
            after = folders(second, shown_later)
        except ValueError as question:
            assert "the same person" in str(question)
            assert not set(shown) & set(shown_later) - {0}  # only names were left to go by
        else:
            assert before.items() <= after.items()
