"""Explorers beside plotly's stock widgets, in real JupyterLab and Chromium."""

import statistics
import tempfile
import time
from pathlib import Path

import nbformat

from benchmarks.timing import report
from tests.support.lab import open_lesson, run_all

SETUP = """
import ipywidgets, plotly.graph_objects as go, vibkit as vk
from vibkit.explorers import Explorer, slider
from vibkit.lessons.coherence_screening.explorers import threshold_explorer
recording = vk.datasets.simulate_switchgear()
"""
SWEEP = """
X, y, _ = vk.datasets.make_switchgear(140, noise=0.03).windows()
sweep = vk.papers.threshold_sweep(X, y, 10_000)
explorer = threshold_explorer(sweep, vk.mean_spectra(X, y, 10_000), "simulated")
"""
INTERACT = """
@ipywidgets.interact(r_th=ipywidgets.FloatSlider(0.9, min=0.5, max=0.95, step=0.025))
def show(r_th):
    for part in explorer.draw(r_th=round(r_th, 3), n_th=0.65):
        print(part) if isinstance(part, str) else part.show()
"""
SIX = "for _ in range(6):\n    display({})"
OURS = "Explorer(lambda x: [vk.figures.spectrum(recording)], {'x': slider('x', 0, 0, 9, 1)})"
STOCK = "ipywidgets.VBox([ipywidgets.IntSlider(), go.FigureWidget(vk.figures.spectrum(recording))])"

# From the next key press until the three figures are there and have stopped changing.
WATCH = """() => {
  const notebook = document.querySelector('.jp-Notebook');
  let start, last;
  addEventListener('keydown', () => (start ??= performance.now()), {capture: true, once: true});
  const watcher = new MutationObserver(changes => {
    if (changes.some(change => change.target.closest?.('.js-plotly-plot')))
      requestAnimationFrame(() => setTimeout(() => (last = performance.now())));
  });
  watcher.observe(notebook, {subtree: true, childList: true, attributes: true});
  window.settled = () => {
    const drawn = notebook.querySelectorAll('.js-plotly-plot .gtitle').length == 3;
    if (!drawn || !last || performance.now() - last < 800) return false;
    watcher.disconnect();
    return (last - start) / 1000;
  };
}"""


def seconds_after(page, key):
    page.evaluate(WATCH)
    page.keyboard.press(key)
    return page.wait_for_function("settled()", polling=100).json_value()


def in_notebook(sources, measure):
    with tempfile.TemporaryDirectory() as folder:
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, Path(folder, "timed.ipynb"))
        with open_lesson(folder, "timed.ipynb", height=2800) as page:
            return measure(page)


def one_move(page):
    run_all(page)
    page.wait_for_timeout(4000)
    page.locator(".noUi-handle").first.focus()
    seconds = statistics.median(seconds_after(page, "ArrowLeft") for _ in range(11))
    page.wait_for_timeout(500)
    return seconds, page.evaluate(
        "[...document.querySelectorAll('.gtitle')].map(t => t.textContent)"
    )


def six_appear(page):
    page.locator(".jp-Cell .cm-content").first.click()
    page.evaluate("jupyterapp.commands.execute('notebook:run-cell').then(() => null)")
    page.locator(".jp-Cell .cm-content").last.click()
    started = time.perf_counter()
    page.keyboard.press("Control+Enter")
    while page.locator(".gtitle").count() < 6:  # a locator also sees into a widget's shadow DOM
        assert time.perf_counter() < started + 120
        time.sleep(0.02)
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return time.perf_counter() - started


def browser():
    (ours, titles), (theirs, their_titles) = (
        in_notebook([SETUP + SWEEP, last], one_move) for last in ("explorer", INTERACT)
    )
    assert titles == their_titles, (titles, their_titles)
    report("Slider to repaint in lesson 02, against interact", ours, theirs)
    ours, theirs = (in_notebook([SETUP, SIX.format(each)], six_appear) for each in (OURS, STOCK))
    report("Six explorers appear, against FigureWidget", ours, theirs)
