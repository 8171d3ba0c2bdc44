"""Imports run down the table in docs/contributing.md, and each lesson keeps to its own folder."""

import ast
import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.lessons import LESSONS, ROOT, read

LAYERS = [
    {"__init__", "_internal", "lessons"},
    {"recording", "dataset", "kinematics", "units"},
    {"signals"},
    {"reading", "datasets"},
    {"features", "models", "evaluation"},
    {"diagnosis"},
    {"papers"},
    {"figures", "explorers", "exercises"},
    {"classroom"},
    {"nightly"},
    {"cli", "__main__"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}
MODULES = sorted(path.relative_to(ROOT) for path in (ROOT / "vibkit").rglob("*.py"))


def names_used(source):
    """Return what some code imports, as dotted names."""
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def breaches(path, source):
    """Return the imports that a module may not make."""
    room = path.with_suffix("").parts[1]
    found = []
    for name in names_used(source):
        package, *parts = name.split(".")
        if package in ("plotly", "ipywidgets", "anywidget"):
            is_allowed = LEVEL[room] >= LEVEL["figures"]
        elif package != "vibkit":
            is_allowed = not (room == "figures" and name.startswith(("scipy.signal", "scipy.fft")))
        else:  # a flat name, such as vibkit.read, could come from any level
            is_allowed = LEVEL.get((parts or [""])[0], LEVEL["cli"]) <= LEVEL[room]
        found += [] if is_allowed else [name]
    return found


def test_imports_run_down_the_table():
    found = {path.as_posix(): breaches(path, (ROOT / path).read_text("utf-8")) for path in MODULES}
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("signals/new.py", "from vibkit.models import svm"),
        ("signals/new.py", "import vibkit"),
        ("papers/new.py", "def draw():\n    import plotly.express"),
        ("figures/new.py", "from scipy import signal"),
    ],
)
def test_a_wrong_import_is_noticed(path, source):
    assert breaches(Path("vibkit", path), source)


def test_no_class_or_type_has_another_ones_name():
    homes = {}
    for path in MODULES:
        source = (ROOT / path).read_text("utf-8")
        for name in re.findall(r"(?m)^(?:class )?([A-Z][a-z]\w*)(?:[(:]| =)", source):
            homes.setdefault(name, []).append(path.name)
    assert "Recording" in homes
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def test_figures_compute_no_transforms():
    drawing = [path for path in MODULES if "figures" in path.with_suffix("").parts]
    assert [path for path in drawing if "np.fft" in (ROOT / path).read_text("utf-8")] == []


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda p: p.stem)
def test_a_notebook_imports_only_vibkit_and_its_own_lesson(lesson):
    code = "\n".join(cell.source for cell in read(lesson).cells if cell.cell_type == "code")
    ours = {name for name in names_used(code) if name.split(".")[0] == "vibkit"}
    own = f"vibkit.lessons.{lesson.stem[3:]}."
    assert {name for name in ours if not f"{name}.".startswith(own)} == {"vibkit"}
    assert "vk.lessons" not in code


def is_public(name):
    """Whether a dotted name is one that docs/api.md or docs/kit.md documents."""
    module, _, last = name.rpartition(".")
    documented = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("api.md", "kit.md"))
    if re.search(rf"auto\w+:: {re.escape(name)}$", documented, re.M) or name == "vibkit":
        return True
    is_open = module == "vibkit" or re.search(rf"automodule:: {module}$", documented, re.M)
    own = importlib.import_module(module)
    return bool(is_open) and last in getattr(own, "__all__", dir(own)) and last[0] != "_"


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda p: p.stem)
def test_a_lessons_code_uses_only_public_names(lesson):
    for path in (lesson.parent / "lessons" / lesson.stem[3:]).glob("*.py"):
        source = path.read_text("utf-8")
        ours = {name for name in names_used(source) if name.split(".")[0] == "vibkit"}
        assert sorted(name for name in ours if not is_public(name)) == [], path.name
        assert not re.search(r"from \.\.|(?<!self)(?<!cls)\._[a-z]", source), path.name


def test_only_a_notebook_uses_the_code_in_the_current_folder(tmp_path):
    (tmp_path / "lessons/start_here").mkdir(parents=True)
    (tmp_path / "lessons/start_here/__init__.py").write_text("print('mine')")
    code = "import vibkit.lessons.start_here, vibkit.lessons.fft_analysis"
    for before, said in ("", b""), ("import ipykernel; ", b"mine"):
        command = [sys.executable, "-P", "-c", before + code]
        assert subprocess.check_output(command, cwd=tmp_path).strip() == said
