"""Every docstring's example runs as written, with `vk` and `np` defined."""

import doctest
import importlib
import inspect
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import vibkit as vk

PACKAGE = Path(vk.__file__).parent


def examples():
    for path in sorted(PACKAGE.rglob("*.py")):
        if ">>>" not in path.read_text("utf-8"):
            continue
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        module = importlib.import_module(".".join(parts).removesuffix(".__init__"))
        for example in doctest.DocTestFinder().find(module, globs={"vk": vk, "np": np}):
            code = "".join(line.source for line in example.examples)
            is_measured = re.search(r"\b(fetch_\w+|require)\(", code)
            marks = [pytest.mark.needs("VIBKIT_DATA")] if is_measured else []
            if code:
                yield pytest.param(example, id=example.name, marks=marks)


@pytest.mark.parametrize("example", list(examples()))
def test_the_example_gives_what_it_shows(example, tmp_path, monkeypatch):
    """It runs in a folder of its own, which holds a student's `machine.zip`."""
    shutil.copy(Path(__file__).parent / "classroom/released/machine.zip", tmp_path)
    monkeypatch.chdir(tmp_path)
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    assert not runner.run(example, out=report.append).failed, "".join(report)


@pytest.mark.parametrize("package", [vk, vk.datasets, vk.figures, vk.explorers, vk.classroom])
def test_every_public_function_has_an_example(package):
    functions = filter(inspect.isfunction, (getattr(package, name) for name in package.__all__))
    assert [each.__name__ for each in functions if ">>>" not in each.__doc__] == []
