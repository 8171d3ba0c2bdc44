"""Builds the manual and every executed lesson: sphinx-build docs docs/_build"""

import html
import os
import re
import shutil
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell
from plotly.offline import get_plotlyjs

from vibkit._internal.locations import NOTEBOOKS
from vibkit.classroom.course_folder import course_files, notebooks_in
from vibkit.datasets.download import DataUnavailable
from vibkit.datasets.measured import SMALL, fetch_files, file_table
from vibkit.explorers.canvas import PAINTING, source

HERE = Path(__file__).parent

project = "vibkit"
copyright = "2027, the vibkit contributors"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx-mathjax-offline"]
exclude_patterns = ["_build", "jupyter_execute", "lessons/*/*"]
html_theme = "furo"
html_title = "vibkit"
html_css_files = ["canvas.css", "site.css"]
html_js_files = ["tables.js"]
html_static_path = ["static"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
autodoc_member_order = "bysource"
autodoc_default_options = {
    "exclude-members": "set_fit_request, set_predict_request, set_score_request"  # scikit-learn's
}
autodoc_typehints = "none"
napoleon_use_ivar = True
default_role = "literal"
nb_execution_timeout = 600
nb_execution_raise_on_error = True
nb_execution_excludepatterns = []
nb_merge_streams = True
nb_ipywidgets_js = {}  # no page shows a widget, and the default scripts come from the network

# The lessons' kernels inherit these: explorers stand still, and no progress bar is drawn.
os.environ.update(VIBKIT_STILL="1", TQDM_DISABLE="1")
os.environ["PYTHONPATH"] = str(HERE.parent)  # where they find docs.frames

# For hidden cells. Plotly's own renderers would fetch from the network.
FIGURES_AS_HTML = "from docs.frames import show_as_on_the_site\nshow_as_on_the_site({})"
FINISHED_RUN = (
    "Every cell on this page has been run for you. Its sliders, questions and sounds work. To edit "
    "or run code, change a parameter or have an exercise checked, "
    "[open the lesson in JupyterLab](../hosting.md)."
)
NOT_RUN = "**This page has no figures.** Run `vibkit fetch --small`, then build the site again."


def has_measured_data():
    try:
        for name in SMALL:
            fetch_files(name, file_table(name, "small"), download=False)
    except DataUnavailable:
        return False
    return True


def fold_deeper_sections(cells):
    """Yield the cells, with each section that JupyterLab collapses inside a fold."""
    open_level = 0
    for cell in cells:
        is_prose = cell.cell_type == "markdown"
        ending = is_prose and open_level and re.search(rf"(?m)^#{{1,{open_level}}} ", cell.source)
        if ending:
            yield new_markdown_cell("</details>")
            open_level = 0
        if cell.metadata.get("jp-MarkdownHeadingCollapsed"):
            marks, title = cell.source.strip().split(" ", 1)
            open_level = len(marks)
            cell.source = f"<details><summary><b>{html.escape(title)}</b></summary>"
        elif is_prose and open_level:  # the fold's title is no heading, so nothing below it can be
            cell.source = re.sub(r"(?m)^#{3,} (.*)", r"**\1**", cell.source)
        if not is_prose and re.fullmatch(r"[\w.]+\.(ask|check)\(.*\)", cell.source.strip()):
            cell.metadata["tags"] = ["remove-input"]
        yield cell
    if open_level:
        yield new_markdown_cell("</details>")


def hidden(code):
    return new_code_cell(code, metadata={"tags": ["remove-cell"]})


def note(text):
    return new_markdown_cell(f"```{{note}}\n{text}\n```")


def adapt_tasks(cells):
    """Yield the cells, with what the metadata "site" asks for (see hosting.md)."""
    for cell in cells:
        site = cell.metadata.pop("site", {})
        if "note" in site:
            yield note(site["note"])
        if "code" in site:
            yield hidden(site["code"])
        if "stops" in site:
            yield hidden(FIGURES_AS_HTML.format(site["stops"]))
        yield cell
        if "stops" in site:
            yield hidden(FIGURES_AS_HTML.format({}))


def copy_lessons(_app, config):
    """Put the lessons among the sources. The build downloads nothing."""
    shutil.rmtree(HERE / "lessons", ignore_errors=True)
    (HERE / "lessons").mkdir()
    for name in course_files(NOTEBOOKS):  # the kernels import the lessons' code from NOTEBOOKS
        if name.startswith(("images/", "data/")):
            (HERE / "lessons" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(NOTEBOOKS / name, HERE / "lessons" / name)
    can_run_all = has_measured_data()
    for lesson in map(NOTEBOOKS.joinpath, notebooks_in(NOTEBOOKS)):
        notebook = nbformat.read(lesson, as_version=4)
        needs_data = any(
            "fetch_" in cell.source for cell in notebook.cells if cell.cell_type == "code"
        )
        if needs_data and not can_run_all:
            config.nb_execution_excludepatterns.append(f"*{lesson.name}")
            extra = [note(NOT_RUN)]
        else:
            extra = [note(FINISHED_RUN), hidden(FIGURES_AS_HTML.format({}))]
        notebook.cells = list(adapt_tasks(fold_deeper_sections(notebook.cells)))
        title, opening = notebook.cells[0].source.split("\n", 1)
        notebook.cells[0].source = opening
        notebook.cells[:0] = [new_markdown_cell(title), *extra]
        nbformat.write(notebook, HERE / "lessons" / lesson.name)


def link_glossary(_app, page, text):
    """Put the lessons' glossary on its page, and point their links there."""

    def plain(link):  # JupyterLab's anchors keep capitals and punctuation, and the site's do not
        return re.sub("[':]", "", link[0].lower()).replace("(glossary.md", "(../glossary.md")

    if page == "glossary":
        glossary = (NOTEBOOKS / "glossary.md").read_text(encoding="utf-8")
        text[0] = re.sub(r"\]\(#[^)]*", plain, glossary)
    elif page.startswith("lessons/"):
        text[0] = re.sub(r"\]\((glossary\.md|#)[^)]*", plain, text[0])


def add_scripts(app, page, *_):
    if page.startswith("lessons/"):
        app.add_js_file("plotly.min.js", loading_method="defer")
        app.add_js_file("canvas.js", loading_method="defer")


def write_scripts(app):
    static = Path(app.outdir, "_static")
    static.mkdir(parents=True, exist_ok=True)
    script = source(*PAINTING) + (HERE / "frames.js").read_text(encoding="utf-8")
    files = {
        "plotly.min.js": get_plotlyjs(),
        "canvas.js": "'use strict';{" + script + "}",  # keeps its names to itself
        "canvas.css": source("canvas.css"),
    }
    for name, text in files.items():
        (static / name).write_text(text, encoding="utf-8")


def setup(app):
    app.set_html_assets_policy("always")  # MathJax: a page's only formula may be in a question
    app.connect("config-inited", copy_lessons)
    app.connect("builder-inited", write_scripts)
    app.connect("source-read", link_glossary)
    app.connect("html-page-context", add_scripts)
