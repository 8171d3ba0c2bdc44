"""A lesson's code travels with it, and a lecturer's adapted course is never replaced by ours."""

import itertools
import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.test_editions import RELEASED, answer, edit, files_in, interrupt, notes, read, run
from vibkit._internal import locations
from vibkit.classroom.copying import copy_lessons
from vibkit.classroom.course_folder import LEDGER
from vibkit.cli import main

FANS, PUMPS = "01_fans.ipynb", "02_pumps.ipynb"
TOY, QUIZ = "lessons/fans/toys.py", "lessons/fans/questions.py"


def put(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)


def stub(name):
    return new_code_cell(f"def {name}(x):\n    return ...", metadata={"tags": ["answer"]})


def publish(course, edition):
    """Write a made-up course of two lessons, every file of which differs between editions."""
    put(course, "images/rig.svg", f"<svg>{edition}</svg>")
    for name in FANS, PUMPS:
        for module in "__init__", "toys", "questions":
            put(course, f"lessons/{name[3:-6]}/{module}.py", f"edition = {edition}")
        texts = [f"# Edition {edition}", "## Going deeper", "The end."]
        first, *rest = map(new_markdown_cell, texts)
        nbformat.write(new_notebook(cells=[first, stub("f"), *rest]), course / name)


def visible(folder):
    return {name: content for name, content in files_in(folder).items() if name != LEDGER}


def change_cells(path, change):
    notebook = read(path)
    change(notebook.cells)
    nbformat.write(notebook, path)


@pytest.fixture
def ours(tmp_path, monkeypatch):
    publish(tmp_path / "ours", 1)
    monkeypatch.setattr(locations, "NOTEBOOKS", tmp_path / "ours")
    return tmp_path / "ours"


@pytest.fixture
def mine(ours, tmp_path):
    copy_lessons(tmp_path / "mine")
    return tmp_path / "mine"


@pytest.fixture
def learner(mine):
    edit(mine / FANS, answer("f", 1))
    return mine


def test_the_code_is_handed_out_without_caches_and_follows_each_edition(ours, mine):
    put(ours, "lessons/fans/old.py", "")
    copy_lessons(mine)
    put(mine, "lessons/pumps/__pycache__/toys.pyc", "")
    publish(ours, 2)
    shutil.rmtree(ours / "lessons/pumps")
    for name in "lessons/fans/old.py", "images/rig.svg", PUMPS:
        (ours / name).unlink()
    wanted = visible(ours)
    put(ours, "lessons/fans/__pycache__/toys.pyc", "")
    put(ours, "lessons/fans/.ipynb_checkpoints/toys.py", "")
    assert copy_lessons(mine) == []
    assert visible(mine) == wanted and not (mine / "lessons/pumps").exists()


def test_a_learners_code_stays_until_ours_changes_and_is_then_kept_beside_it(ours, learner):
    put(learner, TOY, "mine")
    put(learner, "lessons/fans/helper.py", "my helper")
    put(ours, QUIZ, "corrected")
    assert copy_lessons(learner) == []
    assert [(learner / name).read_text() for name in (TOY, QUIZ)] == ["mine", "corrected"]
    publish(ours, 2)
    assert "toys-earlier.py" in copy_lessons(learner)[0]
    assert files_in(learner / "lessons/fans") == files_in(ours / "lessons/fans") | {
        "toys-earlier.py": b"mine",
        "helper.py": b"my helper",
    }
    assert "Edition 2" in notes(learner / FANS) and run(learner / FANS)["f"](0) == 1
    assert copy_lessons(learner) == []


def test_an_edited_module_that_is_dropped_cannot_hide_its_successor(ours, learner):
    put(ours, "lessons/fans/rig/__init__.py", "")
    copy_lessons(learner)
    put(learner, "lessons/fans/rig/__init__.py", "mine")
    shutil.rmtree(ours / "lessons/fans/rig")
    put(ours, "lessons/fans/rig.py", "")
    copy_lessons(learner)
    assert files_in(learner / "lessons/fans/rig") == {"__init__-earlier.py": b"mine"}


def test_a_saved_lesson_that_is_dropped_keeps_its_code_and_pictures(ours, learner):
    before = visible(learner)
    shutil.rmtree(ours / "lessons/fans")
    (ours / FANS).unlink()
    (ours / "images/rig.svg").unlink()
    [sentence] = copy_lessons(learner)
    assert FANS in sentence and visible(learner) == before


@pytest.mark.parametrize("name", [FANS, TOY, "lessons/fans"])
def test_a_link_holds_back_its_whole_lesson_and_no_other(ours, learner, tmp_path, name):
    (learner / name).rename(tmp_path / "elsewhere")
    (learner / name).symlink_to(tmp_path / "elsewhere")
    publish(ours, 2)
    [sentence] = copy_lessons(learner)
    assert sentence.startswith("Kept your") and (learner / name).is_symlink()
    assert "Edition 1" in notes(learner / FANS) and "Edition 2" in notes(learner / PUMPS)
    assert {(learner / each).read_text() for each in (TOY, QUIZ)} == {"edition = 1"}


@pytest.mark.parametrize("locked", [".", "lessons/fans"])
def test_a_read_only_folder_keeps_a_notebook_and_its_code_in_step(
    ours, learner, monkeypatch, locked
):
    monkeypatch.setattr(os, "access", lambda path, _: path != learner / locked)  # root may write
    publish(ours, 2)
    assert any(FANS in each and "read-only" in each for each in copy_lessons(learner))
    assert "Edition 1" in notes(learner / FANS) and (learner / TOY).read_text() == "edition = 1"


@pytest.mark.parametrize(("step", "is_done"), list(itertools.product(range(1, 8), [False, True])))
def test_an_interrupted_run_gives_no_notebook_old_code(ours, learner, monkeypatch, step, is_done):
    put(learner, TOY, "mine")
    publish(ours, 2)
    interrupt(monkeypatch, step, is_done)
    with pytest.raises(KeyboardInterrupt):
        copy_lessons(learner)
    assert "Edition 1" in notes(learner / FANS) or (learner / TOY).read_text() == "edition = 2"
    copy_lessons(learner)
    kept = {"01_fans-earlier.ipynb", "lessons/fans/toys-earlier.py"}
    assert visible(learner).keys() == visible(ours).keys() | kept
    assert "Edition 2" in notes(learner / FANS) and run(learner / FANS)["f"](0) == 1


def delete_a_lesson(folder):
    put(folder, "03_other.ipynb", (folder / PUMPS).read_text())
    (folder / PUMPS).unlink()
    shutil.rmtree(folder / "lessons/pumps")


ADAPTATIONS = {
    "question": lambda f: put(f, QUIZ, "mine"),
    "toy": lambda f: put(f, TOY, "mine"),
    "picture": lambda f: put(f, "images/rig.svg", "mine"),
    "wording": lambda f: edit(f / FANS, {"The end.": "Fin."}),
    "deleted section": lambda f: change_cells(f / FANS, lambda cells: cells.pop(2)),
    "new section": lambda f: change_cells(
        f / FANS, lambda cells: cells.insert(2, new_markdown_cell("## Our rig"))
    ),
    "new exercise": lambda f: edit(f / FANS, added=[stub("g")]),
    "new question": lambda f: edit(f / FANS, added=[new_code_cell("Question('?', {}).ask()")]),
    "new lesson": lambda f: shutil.copy(f / FANS, f / "07_belts.ipynb"),
    "deleted lesson": delete_a_lesson,
}


@pytest.mark.parametrize("has_ledger", [True, False])
@pytest.mark.parametrize("adapt", ADAPTATIONS.values(), ids=ADAPTATIONS)
def test_an_upgrade_changes_nothing_in_an_adapted_course(ours, mine, adapt, has_ledger):
    adapt(mine)
    if not has_ledger:
        (mine / LEDGER).unlink()
    before = visible(mine)
    publish(ours, 2)
    put(ours, "lessons/gears/toys.py", "")
    [sentence] = copy_lessons(mine)
    assert "--course vibkit" in sentence and visible(mine) == before


@pytest.mark.parametrize("adaptation", ["question", "new exercise", "new question"])
def test_a_lecturer_may_try_the_exercises(ours, learner, adaptation):
    ADAPTATIONS[adaptation](learner)
    before = visible(learner)
    publish(ours, 2)
    copy_lessons(learner)
    assert visible(learner) == before


@pytest.mark.parametrize("is_named", [True, False])
def test_a_course_stays_its_own_when_it_is_moved_and_answered(ours, mine, tmp_path, is_named):
    if not is_named:
        put(mine, TOY, "mine")
    copy_lessons(mine, mine if is_named else None)
    moved = mine.rename(tmp_path / "moved")
    edit(moved / FANS, answer("f", 1))
    before = visible(moved)
    publish(ours, 2)
    copy_lessons(moved)
    assert visible(moved) == before


def test_an_adapted_lesson_of_the_last_release_keeps_its_new_exercise(tmp_path):
    for (release, name), content in RELEASED.items():
        if release == "second":
            (tmp_path / name).write_bytes(content)
    edit(tmp_path / "01_fft_analysis.ipynb", added=[stub("our_own")])
    before = visible(tmp_path)
    copy_lessons(tmp_path)
    assert visible(tmp_path) == before


def test_a_learner_who_rewrote_one_lesson_gets_the_others_and_that_one_on_request(ours, learner):
    edit(learner / PUMPS, {"The end.": "Fin."})
    assert copy_lessons(learner) == []
    publish(ours, 2)
    assert any("--course vibkit" in each for each in copy_lessons(learner))
    assert "Edition 2" in notes(learner / FANS) and "Edition 1" in notes(learner / PUMPS)
    assert (learner / "lessons/pumps/toys.py").read_text() == "edition = 1"
    main(["copy", str(learner), "--course", "vibkit"])
    assert "Edition 2" in notes(learner / PUMPS) and "Fin." in notes(learner / PUMPS)
    assert copy_lessons(learner) == []


def test_a_lesson_that_is_renamed_comes_back_and_one_that_is_deleted_whole_does_not(learner):
    (learner / PUMPS).rename(learner / "02_mine.ipynb")
    copy_lessons(learner)
    (learner / PUMPS).unlink()
    shutil.rmtree(learner / "lessons/pumps")
    copy_lessons(learner)
    assert not (learner / PUMPS).exists() and not (learner / "lessons/pumps").exists()


def test_a_student_follows_the_lecturers_course_and_its_corrections(ours, mine, tmp_path):
    student = tmp_path / "student"
    copy_lessons(student)
    edit(student / FANS, answer("f", 1))
    edit(mine / FANS, added=[stub("g")])
    delete_a_lesson(mine)
    put(mine, "data/rig/run 1.csv", "1,2")
    course = visible(mine)
    private = ["class-key.json", "class-solutions/ada.csv", "01_fans-solved.ipynb"]
    for name in private:
        put(mine, name, "secret")
    before = files_in(mine)
    left_behind = copy_lessons(student, mine)[-1]
    assert "class-key.json" in left_behind and "01_fans-solved.ipynb" in left_behind
    assert visible(student).keys() == course.keys() | {"01_fans-earlier.ipynb"}
    assert files_in(mine) == before

    edit(student / FANS, answer("g", 2))
    put(student, QUIZ, "I peeked")
    publish(ours, 2)
    assert copy_lessons(student) == []
    edit(mine / FANS, {"The end.": "Corrected."})
    put(mine, QUIZ, "corrected")
    copy_lessons(student)
    names = run(student / FANS)
    assert (names["f"](0), names["g"](0)) == (1, 2) and "Corrected." in notes(student / FANS)
    assert (student / QUIZ).read_text() == "corrected"
    assert b"I peeked" in files_in(student).values()

    before = files_in(student)
    mine.rename(tmp_path / "unplugged")
    [sentence] = copy_lessons(student)
    assert str(mine) in sentence and files_in(student) == before


def test_a_wrong_course_is_refused_and_a_damaged_lesson_is_not_handed_out(ours, mine, tmp_path):
    with pytest.raises(SystemExit, match="no course"):
        main(["copy", str(tmp_path / "student"), "--course", str(tmp_path / "typo")])
    assert not (tmp_path / "student").exists()
    put(ours, FANS, "{")
    put(ours, TOY, "new")
    before = visible(mine)
    [sentence] = copy_lessons(mine)
    assert FANS in sentence and "damaged" in sentence and visible(mine) == before


def test_handing_out_runs_no_code_of_either_folder(mine, tmp_path):
    put(mine, "lessons/fans/__init__.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    for where, options in (mine, ["../student", "--course", "."]), (tmp_path / "student", ["."]):
        command = [sys.executable, "-P", "-m", "vibkit", "copy", *options]
        subprocess.run(command, cwd=where, check=True)
    assert (tmp_path / "student" / TOY).exists() and not (tmp_path / "ran").exists()


def test_a_notebook_loads_modules_from_the_course_beside_it(mine):
    code = "import ipykernel, vibkit.lessons as here; print(here.load('1', 'toys').edition)"
    assert subprocess.check_output([sys.executable, "-P", "-c", code], cwd=mine).strip() == b"1"


def test_a_lesson_that_is_not_beside_the_notebook_is_the_shipped_one(mine):
    code = "import ipykernel, vibkit.lessons as here; print(here.load('3', 'homework').__name__)"
    name = subprocess.check_output([sys.executable, "-P", "-c", code], cwd=mine, text=True)
    assert name.strip() == "vibkit.lessons.wavelet_packets.homework"


@given(st.lists(st.sampled_from(["edit", "answer", "drop", "publish", "copy"]), max_size=10))
def test_no_order_of_edits_and_editions_loses_work(tmp_path_factory, steps):
    course, student = (tmp_path_factory.mktemp(name) for name in ("course", "student"))
    publish(course, 0)
    copy_lessons(student, course)
    for number, step in enumerate([*steps, "publish", "copy"], start=1):
        if step == "edit":
            put(student, TOY, f"mine = {number}")
        elif step == "answer":
            edit(student / FANS, {"return": f"return {number} or"})
        elif step == "drop":
            (course / TOY).unlink(missing_ok=True)
        elif step == "publish":
            publish(course, number)
        else:
            own = {each for each in visible(student).values() if b"mine" in each or b" or" in each}
            copy_lessons(student)
            assert own <= set(visible(student).values())
    assert files_in(course / "lessons").items() <= files_in(student / "lessons").items()
    assert f"Edition {number - 1}" in notes(student / FANS)
    assert (run(student / FANS)["f"](0) is ...) == ("answer" not in steps)
