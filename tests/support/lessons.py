"""Finding, filling in and running the lesson notebooks."""

import importlib
import re
import shutil
from pathlib import Path

import nbformat
import papermill

from vibkit.classroom.copying import copy_lessons

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def in_kernel(module, call):
    """Return a cell that calls a function of tests/support, and adds no name to the lesson."""
    return f"__import__('runpy').run_path({str(ROOT / 'tests/support' / module)!r}){call}"


DRIVE = in_kernel("drive.py", "['drive_all']()")


def own_tests(lesson):
    """Return the lesson's own test module, which lists its other parameters and its answers."""
    return importlib.import_module(f"tests.lessons.test_{lesson.stem[3:]}")


def read(lesson):
    return nbformat.read(lesson, as_version=4)


def uses_measured_data(lesson):
    return any(cell.cell_type == "code" and "fetch_" in cell.source for cell in read(lesson).cells)


def tagged(notebook, tag):
    return [n for n, cell in enumerate(notebook.cells) if tag in cell.metadata.get("tags", [])]


def with_solutions(lesson):
    """Return the lesson with each answer cell replaced by the solution that a learner is shown."""
    notebook = read(lesson)
    for number in tagged(notebook, "answer"):
        exercises = importlib.import_module(f"vibkit.lessons.{lesson.stem[3:]}.exercises")
        name = re.search(r"exercises\.(\w+)\.check\(", notebook.cells[number + 1].source)[1]
        notebook.cells[number].source = getattr(exercises, name).solution_source
    return notebook


def run(notebook, folder, *last_cells, parameters=None):
    """Run a notebook with papermill in a learner's folder, with some extra cells at its end."""
    shutil.rmtree(folder, ignore_errors=True)
    copy_lessons(folder)
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in last_cells]
    finished = papermill.execute_notebook(
        notebook,
        None,
        parameters,
        cwd=folder,
        progress_bar=False,
        execution_timeout=300,
        start_timeout=120,
    )
    for cell in finished.cells:
        if cell.cell_type == "code":
            cell.outputs = with_whole_streams(cell.outputs)
    return finished


def with_whole_streams(pieces):
    """Join printed text, which a kernel may send at any time, even in the middle of a line."""
    joined = []
    for output in pieces:
        if joined and output.output_type == "stream" and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]
