"""Every lesson runs under papermill: as a learner gets it, and with its solutions filled in."""

import json
import re

import pytest

from tests.support.lessons import (
    DRIVE,
    LESSONS,
    outputs,
    read,
    run,
    tagged,
    uses_measured_data,
    with_solutions,
)

# These come from papermill's own process. Warnings inside the kernel fail the tests below.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning")


def case(lesson):
    marks = [pytest.mark.needs("VIBKIT_DATA")] if uses_measured_data(lesson) else []
    return pytest.param(lesson, id=lesson.stem, marks=marks)


each_runnable_lesson = pytest.mark.parametrize("lesson", [case(lesson) for lesson in LESSONS])


def texts(notebook):
    return [output.get("data", {}).get("text/plain", "") for output in outputs(notebook)]


def assert_no_warnings(notebook):
    assert [output.text for output in outputs(notebook) if output.get("name") == "stderr"] == []


@each_runnable_lesson
def test_runs_as_a_learner_gets_it_and_every_control_moves(lesson, tmp_path):
    notebook = run(read(lesson), tmp_path, DRIVE)
    assert_no_warnings(notebook)
    unanswered = [text for text in texts(notebook) if text.startswith("Not answered yet.")]
    assert len(unanswered) == len(tagged(notebook, "answer"))
    driven = json.loads(notebook.cells[-1].outputs[-1].text)
    assert len(driven) == sum(text.startswith("Explorer:") for text in texts(notebook)) >= 1
    assert any("<audio" in json.dumps(output) for output in outputs(notebook))


@each_runnable_lesson
def test_solutions_pass_their_checks_and_explorers_stand_still(lesson, tmp_path, monkeypatch):
    monkeypatch.setenv("VIBKIT_STILL", "1")
    notebook = run(with_solutions(lesson), tmp_path)
    assert_no_warnings(notebook)
    passed = [text for text in texts(notebook) if text.startswith("Correct.")]
    assert len(passed) == len(tagged(notebook, "answer"))
    assert not any(text.startswith("Explorer:") for text in texts(notebook))
    assert any("has live controls" in json.dumps(output) for output in outputs(notebook))


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_has_the_shape_of_a_lesson(lesson):
    notebook = read(lesson)
    assert outputs(notebook) == []
    assert "widgets" not in notebook.metadata
    assert len(tagged(notebook, "parameters")) == 1
    assert len(tagged(notebook, "answer")) >= (0 if lesson == LESSONS[0] else 3)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (lesson.parent / link).exists()] == []
    if lesson != LESSONS[-1]:
        assert LESSONS[LESSONS.index(lesson) + 1].name in links
