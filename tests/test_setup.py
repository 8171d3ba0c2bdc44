"""Packaging, the conda environment and `vibkit lab`."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import urllib.error
import urllib.request
import zipfile

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder

from tests.support.lab import serve
from tests.support.lessons import LESSONS, ROOT
from vibkit.cli import main


def test_the_conda_environment_is_in_step_with_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    environment = yaml.safe_load((ROOT / "environment.yml").read_text())
    python, *packages, _, from_pip = environment["dependencies"]
    *more, vibkit = from_pip["pip"]
    assert python.startswith("python=3.")
    assert sorted(packages + more) == sorted(
        project["dependencies"] + project["optional-dependencies"]["formats"]
    )
    assert vibkit == "-e ."


def test_ci_runs_the_readmes_test_command():
    lines = (ROOT / "README.md").read_text().splitlines()
    command = next(line for line in lines if "pytest" in line)
    assert command in (ROOT / ".ci/run").read_text().splitlines()


def test_the_science_imports_no_plotting_or_widgets():
    code = (
        "import sys, vibkit as vk; assert 'numpy' not in sys.modules;"
        "vk.datasets, vk.papers, vk.CascadeClassifier;"
        "assert not {'plotly', 'anywidget', 'vibkit.exercises'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "notes").touch()
    with pytest.raises(SystemExit, match="is a file"):
        main(["lab", str(tmp_path / "notes")])


def test_the_wheel_opens_the_course_behind_a_token(tmp_path, monkeypatch):
    wheel = next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"]))
    with zipfile.ZipFile(wheel) as files:
        files.extractall(tmp_path / "site")
    shutil.copy(LESSONS[0], tmp_path / "site/vibkit/course_files/notebooks/99_from_the_wheel.ipynb")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    with serve(tmp_path / "lessons") as server:
        with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
            urllib.request.urlopen(f"{server['url']}api/contents")
        refusal.value.close()
        with urllib.request.urlopen(
            f"{server['url']}api/contents?token={server['token']}"
        ) as reply:
            names = {entry["name"] for entry in json.load(reply)["content"]}
        with urllib.request.urlopen(f"{server['url']}?token={server['token']}") as reply:
            assert "/lab/tree/00_start_here.ipynb" in reply.url
    assert names >= {"99_from_the_wheel.ipynb", "images", *(lesson.name for lesson in LESSONS)}
