"""Lesson 02's threshold explorer under a real mouse, in real JupyterLab and Chromium."""

import re
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.lab import find_chromium, open_lesson, run_all, wait_for_kernel
from tests.support.lessons import ROOT

pytestmark = pytest.mark.skipif(
    find_chromium() is None, reason="Chromium is not installed, and VIBKIT_CHROMIUM names none"
)

LESSON = "02_coherence_screening.ipynb"
PATIENCE = 60_000  # ms
LIBRARY_BYTES = 500_000  # plotly.js is larger than this even when packed, and nothing else is
STOPS = {"R_th": (0.5, 0.95), "N_th": (0.6, 0.95)}
# What plotly has drawn: the outlines of the lanes, the ring's place and the numbers in the figures.
PICTURE = """explorer => {
  const [bins, map, confusion] = explorer.querySelectorAll(".js-plotly-plot");
  const all = (figure, selector) => [...figure.querySelectorAll(selector)];
  const ring = map.data.find((trace) => trace.name == "here");
  return {
    bins: all(bins, ".js-fill").map((path) => path.getAttribute("d")).join(),
    union: all(bins, ".textpoint").at(-1).textContent,
    here: [ring.x[0], ring.y[0]],
    counts: all(confusion, ".heatmap-label text").map((text) => Number(text.textContent)),
  };
}"""


class Traffic:
    """Every address that a page asks for, and the size of every message that it is sent."""

    def __init__(self, page):
        self.urls, self.sizes = [], []
        page.context.on("request", lambda request: self.urls.append(request.url))
        page.on("websocket", self._listen)

    def _listen(self, socket):
        self.urls.append(socket.url)
        socket.on("framereceived", lambda frame: self.sizes.append(len(frame)))

    @property
    def hosts(self):
        addresses = map(urlsplit, self.urls)
        return {address.hostname for address in addresses if address.scheme not in ("blob", "data")}

    @property
    def copies_of_plotly(self):
        return sum(size > LIBRARY_BYTES for size in self.sizes)


def slider(within, label):
    return within.locator(f".widget-slider:has(.widget-label:text-is('{label}'))")


def find_explorer(page):
    explorer = page.locator(".jp-OutputArea-output", has=slider(page, "R_th"))
    explorer.scroll_into_view_if_needed()
    expect(explorer.locator(".js-plotly-plot")).to_have_count(3, timeout=PATIENCE)
    explorer.evaluate("node => node.scrollIntoView({block: 'center'})")
    return explorer


def drag(explorer, label, value):
    control, mouse = slider(explorer, label), explorer.page.mouse
    control.locator(".noUi-handle").hover()
    track = control.locator(".noUi-base").bounding_box()
    low, high = STOPS[label]
    x = track["x"] + track["width"] * (value - low) / (high - low)
    mouse.down()
    mouse.move(x, track["y"] + track["height"] / 2, steps=20)
    mouse.up()
    expect(control.locator(".widget-readout")).to_have_text(f"{value:.3f}", timeout=PATIENCE)


def settled_picture(explorer, r_th, n_th):
    """Wait for the frame at these thresholds, and check that all of its parts agree."""
    sentence = explorer.locator(".vibkit-text")
    expect(sentence).to_contain_text(f"R_th = {r_th} and N_th = {n_th} keep", timeout=PATIENCE)
    expect(explorer.get_by_role("alert")).to_be_hidden()
    explorer.page.wait_for_timeout(500)  # a stale frame would arrive now
    for label, value in ("R_th", r_th), ("N_th", n_th):
        expect(slider(explorer, label).locator(".widget-readout")).to_have_text(f"{value:.3f}")
    picture = explorer.evaluate(PICTURE)
    bins, right, total = re.search(r"keep (\d+) .*\((\d+) of (\d+)", sentence.inner_text()).groups()
    assert picture["here"] == [r_th, n_th]
    assert picture["union"].split() == ["union", bins]
    assert sum(picture["counts"]) == int(total) > int(right)
    return picture


def assert_fills_the_cell(explorer):
    cell = explorer.bounding_box()
    drawn = explorer.locator(".js-plotly-plot .main-svg:first-child").all()
    bins, accuracy, confusion = (figure.bounding_box() for figure in drawn)
    assert bins["width"] == pytest.approx(cell["width"], rel=0.03)
    assert accuracy["width"] + confusion["width"] == pytest.approx(cell["width"], rel=0.03)
    assert accuracy["y"] == confusion["y"]
    assert cell["height"] < 740


def reload(page):
    page.reload()
    wait_for_kernel(page)


def test_dragging_a_threshold_repaints_and_survives_a_reload(tmp_path):
    shutil.copy(ROOT / "notebooks" / LESSON, tmp_path)
    with open_lesson(tmp_path, LESSON) as page:
        traffic = Traffic(page)
        reload(page)  # so that the page's start and its kernel connection are watched too
        run_all(page)
        explorer = find_explorer(page)
        strict = settled_picture(explorer, 0.9, 0.65)
        assert_fills_the_cell(explorer)

        drag(explorer, "R_th", 0.7)
        gentle = settled_picture(explorer, 0.7, 0.65)
        assert all(gentle[part] != strict[part] for part in strict)
        expect(page.locator(".vibkit-canvas")).to_have_count(2)
        assert traffic.copies_of_plotly == 1

        page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => null)")
        page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
        assert "Explorer: run this cell" in (tmp_path / LESSON).read_text(encoding="utf-8")
        reload(page)
        explorer = find_explorer(page)
        assert settled_picture(explorer, 0.7, 0.65) == gentle
        assert_fills_the_cell(explorer)

        drag(explorer, "N_th", 0.95)
        assert settled_picture(explorer, 0.7, 0.95)["bins"] != gentle["bins"]
        drag(explorer, "R_th", 0.95)
        message = "No frequency bin passes r_th=0.95 and n_th=0.95"
        expect(explorer.get_by_role("alert")).to_contain_text(message, timeout=PATIENCE)
        drag(explorer, "R_th", 0.9)
        drag(explorer, "N_th", 0.65)
        assert settled_picture(explorer, 0.9, 0.65) == strict

        assert traffic.copies_of_plotly == 2  # the reloaded page needed its own
        assert traffic.hosts and traffic.hosts <= {"localhost", "127.0.0.1", "::1"}
