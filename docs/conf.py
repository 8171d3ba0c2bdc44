"""Builds the manual and every executed lesson: sphinx-build docs docs/_build"""

import os
import shutil
from pathlib import Path

import nbformat
from plotly.offline import get_plotlyjs

from vibkit._internal.locations import NOTEBOOKS
from vibkit.datasets.download import DataUnavailable
from vibkit.datasets.measured import SMALL, fetch_files, file_table

HERE = Path(__file__).parent

project = "vibkit"
copyright = "2027, the vibkit contributors"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx-mathjax-offline"]
exclude_patterns = ["_build", "jupyter_execute"]
html_theme = "furo"
html_title = "vibkit"
html_css_files = ["site.css"]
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

# A hidden first cell makes figures plain HTML. Plotly's own renderers would fetch from the network.
FIGURES_AS_HTML = """
import plotly.io as pio
from plotly.io.base_renderers import MimetypeRenderer

class Page(MimetypeRenderer):
    library = iter(["../_static/plotly.min.js"])  # only a page's first figure loads it

    def to_mimebundle(self, figure):
        config = {"displaylogo": False, "typesetMath": False, "showSendToCloud": False}
        script = next(self.library, False)
        return {"text/html": pio.to_html(figure, config, include_plotlyjs=script, full_html=False)}

pio.renderers["page"] = Page()
pio.renderers.default = "page"
"""
NOT_RUN = "**This page has no figures.** Run `vibkit fetch --small`, then build the site again."


def has_measured_data():
    try:
        for name in SMALL:
            fetch_files(name, file_table(name, "small"), download=False)
    except DataUnavailable:
        return False
    return True


def copy_lessons(_app, config):
    """Put the lessons among the sources. The build downloads nothing."""
    shutil.rmtree(HERE / "lessons", ignore_errors=True)
    shutil.copytree(NOTEBOOKS / "images", HERE / "lessons/images")
    can_run_all = has_measured_data()
    for lesson in NOTEBOOKS.glob("*.ipynb"):
        notebook = nbformat.read(lesson, as_version=4)
        needs_data = any(
            "fetch_" in cell.source for cell in notebook.cells if cell.cell_type == "code"
        )
        if needs_data and not can_run_all:
            config.nb_execution_excludepatterns.append(f"*{lesson.name}")
            extra = nbformat.v4.new_markdown_cell(NOT_RUN)
        else:
            extra = nbformat.v4.new_code_cell(FIGURES_AS_HTML, metadata={"tags": ["remove-cell"]})
        notebook.cells.insert(1, extra)
        nbformat.write(notebook, HERE / "lessons" / lesson.name)


def write_plotly(app, error):
    if error is None:
        Path(app.outdir, "_static/plotly.min.js").write_text(get_plotlyjs(), encoding="utf-8")


def setup(app):
    app.connect("config-inited", copy_lessons)
    app.connect("build-finished", write_plotly)
