"""Where the lessons, tables and example files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries notebooks/ and data/ inside the package. In a checkout they lie beside it.
_ROOT = _PACKAGE / "course_files" if (_PACKAGE / "course_files").is_dir() else _PACKAGE.parent
NOTEBOOKS = _ROOT / "notebooks"
DATA = _ROOT / "data"
