"""Links to the glossary name its headings exactly, as JupyterLab needs."""

import re

from tests.support.lessons import ROOT, read


def test_each_linked_term_has_an_entry(lesson):
    glossary = (ROOT / "notebooks/glossary.md").read_text(encoding="utf-8")
    anchors = {heading.replace(" ", "-") for heading in re.findall(r"(?m)^## (.+)", glossary)}
    prose = "\n".join(cell.source for cell in read(lesson).cells)
    assert set(re.findall(r"\]\(glossary\.md#([^)]+)", prose)) - anchors == set()
