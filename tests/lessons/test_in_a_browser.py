"""Every lesson fits a projector and half of one, in real JupyterLab and Chromium."""

import pytest

from tests.support.lab import find_chromium, open_lesson
from tests.support.look import Visit


@pytest.mark.skipif(find_chromium() is None, reason="Chromium is not installed")
def test_explorers_fit_and_no_label_overprints(runnable, tmp_path):
    with open_lesson(tmp_path, runnable.name, width=1280, height=720) as page:
        assert Visit(page).tour(moves=False) == []
