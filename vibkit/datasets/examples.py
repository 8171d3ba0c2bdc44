"""The simulated example files, which stand in for a learner's own."""

from pathlib import Path

from vibkit._internal import locations


def example_folder() -> Path:
    """Return a folder with one subfolder per condition, and new files to diagnose (lesson 09)."""
    return locations.DATA / "examples"
