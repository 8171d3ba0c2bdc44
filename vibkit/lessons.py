"""Where `from vibkit.lessons.NAME import ...` finds a lesson's code.

The code belongs to the course, in the folder `lessons/NAME` beside the notebooks. A notebook uses
the copy in its own folder, or the shipped one where there is none. Anything else, such as a
command, uses the shipped one, and never runs code that it merely finds in the current folder.
"""

import hashlib
import importlib
import sys
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from vibkit._internal.locations import NOTEBOOKS

__path__ = [str(NOTEBOOKS / "lessons")]
if "ipykernel" in sys.modules:  # Jupyter starts a kernel in its notebook's folder
    __path__.insert(0, str(Path.cwd() / "lessons"))


def load(lesson: str, module: str, course: Path | None = None) -> ModuleType:
    """Import a module of a lesson, given by its number or its NAME, from a course's folder.

    With no `course`, a notebook gets the copy beside it, and anything else the shipped one.

    >>> from vibkit import lessons
    >>> lessons.load("01", "exercises").__name__
    'vibkit.lessons.fft_analysis.exercises'
    """
    package, folders = __name__, __path__
    if course:  # another course's modules need names of their own
        root = Path(course).expanduser().resolve()
        package = f"vibkit_course_{hashlib.sha256(bytes(root)).hexdigest()[:10]}"
        folders = [str(root / "lessons")]
        sys.modules.setdefault(package, ModuleType(package)).__path__ = folders
    numbered = (_numbered(lesson, Path(each).parent) for each in folders)
    for name in filter(str.isidentifier, next(filter(None, numbered), [lesson])):
        if find_spec(f"{package}.{name}") and find_spec(f"{package}.{name}.{module}"):
            return importlib.import_module(f"{package}.{name}.{module}")
    raise ValueError(f"Lesson {lesson} has no {module}.py in {' or '.join(folders)}.")


def _numbered(lesson: str, course: Path) -> list[str]:
    """Return the NAME of each of a course's notebooks that has this number."""
    notebooks = course.glob(f"{lesson.zfill(2)}_*.ipynb") if lesson.isdigit() else []
    return sorted(path.stem[3:] for path in notebooks)
