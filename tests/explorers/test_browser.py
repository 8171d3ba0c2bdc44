"""Explorers and questions under a real mouse and finger, in real JupyterLab and Chromium."""

import string
from urllib.parse import urlsplit

import nbformat
import pytest
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from tests.support.lab import find_chromium, open_lesson, run_all, wait_for_kernel
from tests.support.lessons import ROOT
from tests.support.look import APART, LAYOUT_FAULTS, SETTLE

pytestmark = [
    pytest.mark.skipif(find_chromium() is None, reason="Chromium is not installed"),
    pytest.mark.xdist_group("explorers in a browser"),
]
expect.set_options(timeout=60_000)

LIBRARY_BYTES = 500_000  # plotly.js is larger than this even when packed, and nothing else is
CELLS = [
    new_code_cell((ROOT / "tests/explorers/toys.py").read_text()),
    *(new_markdown_cell("Prose\n\n" * 30) for _ in range(3)),  # for JupyterLab to leave out of view
    new_code_cell("lines()"),
    new_code_cell("cloud(slow=True)"),
    new_code_cell("display(*plain_figures())"),
    new_code_cell("display(*panels())"),
    new_markdown_cell("## Going deeper", metadata={"jp-MarkdownHeadingCollapsed": True}),
    new_code_cell("print('The deeper', 'result')"),
    new_markdown_cell("## Onward"),
    new_code_cell(
        "from vibkit.exercises import Question\n"
        "Question('Which?', {'this': 'It is not.', 'that': 'It is.'}, 'that').ask()"
    ),
]
# Keeps the page busy for longer than anywidget waits, whenever it starts to load a widget's script.
STALL = """() => {
  const create = URL.createObjectURL;
  window.endStalls = () => void (URL.createObjectURL = create);
  URL.createObjectURL = (blob) => {
    for (const end = Date.now() + 2100; Date.now() < end; );
    return create(blob);
  };
}"""
# Lists each command that a key gives JupyterLab from now on.
RECORD_COMMANDS = """() => {
  window.commands = [];
  jupyterapp.commands.commandExecuted.connect((_, {id, args}) => {
    if (args._luminoEvent?.type == "keybinding") commands.push(id);
  });
}"""
KEYS = [
    *string.ascii_lowercase,
    *"ddii00123456",
    *(f"Shift+{key}" for key in [*"ABJKLMRZ", "ArrowUp", "ArrowDown", "Home", "End"]),
    *(f"Control+{key}" for key in ["a", "z", "Shift+Z", "Backspace", "Shift+ArrowUp", "Shift+M"]),
    *(f"Arrow{way}" for way in ["Up", "Down", "Left", "Right"]),
    *["Escape", "x", "Shift+Enter", "Control+Enter", "Alt+Enter", "Enter", "x"],
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toys")
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(
        new_notebook(cells=CELLS, metadata={"kernelspec": kernel}), folder / "toys.ipynb"
    )
    return folder


@pytest.fixture(scope="module")
def lab(folder):
    with open_lesson(folder, "toys.ipynb", width=1280, height=900) as page:
        yield page


@pytest.fixture
def page(lab):
    run_all(lab)
    expect(lab.locator(".vibkit-grip:visible")).to_have_count(6)
    lab.evaluate(SETTLE)
    return lab


def explorer(page, number=0):
    found = page.locator(".vibkit-explorer").nth(number)
    found.evaluate("node => node.scrollIntoView({block: 'center'})")
    return found


def says(toy, text):
    expect(toy.locator(".vibkit-text")).to_have_text(text)
    toy.page.evaluate(SETTLE)


def middle(node):
    box = node.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def spot(toy, figure, across, up):
    """The pixel at these shares of a figure's axes."""
    box = toy.locator(".nsewdrag").nth(figure).bounding_box()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def swipe(page, start, end):
    screen = page.context.new_cdp_session(page)
    for kind, places in ("Start", [start]), ("Move", [end]), ("End", []):
        fingers = [{"x": x, "y": y} for x, y in places]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})


def type_in(toy, slider, text):
    toy.locator(".widget-readout").nth(slider).click()
    toy.page.keyboard.type(text)
    toy.page.keyboard.press("Enter")


def command(page, name):
    page.evaluate(f"jupyterapp.commands.execute('{name}').then(() => null)")


def save(page):
    command(page, "docmanager:save")
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")


def save_and_reload(page):
    save(page)
    page.reload()
    wait_for_kernel(page)


def test_lines_and_points_follow_a_mouse_and_a_finger_and_move_their_sliders(page):
    toy = explorer(page)
    drag(page, spot(toy, 0, 0.3, 0.5), spot(toy, 0, 0.71, 0.5))
    says(toy, "7.0 0.2 2 5")
    swipe(page, spot(toy, 0, 0.1, 0.2), spot(toy, 0, 0.1, 0.6))
    says(toy, "7.0 0.6 2 5")
    drag(page, middle(toy.locator(".vibkit-point")), spot(toy, 1, 2 / 3, 0.1))
    says(toy, "1.0 0.6 10 5")
    expect(toy.locator(".widget-readout")).to_have_text(["1.00", "60%", "10", "5"])
    assert middle(toy.locator(".vibkit-point")) == pytest.approx(spot(toy, 1, 2 / 3, 0.1), abs=2)

    toy = explorer(page, 1)
    drag(page, spot(toy, 0, 4 / 6, 2 / 6), spot(toy, 0, 1 / 6, 1 / 6))
    drag(page, spot(toy, 0, 5 / 6, 0.5), spot(toy, 0, 0.5, 0.1))
    says(toy, "[[0, 1], [-2, -2]] 270")
    toy.get_by_text("Put back").click()
    says(toy, "[[0, 1], [1, -1]] 270")


def test_typed_values_are_taken_and_a_zoom_lasts_as_long_as_its_data(page):
    toy = explorer(page)
    zoom = "node => node.layout.xaxis.range[1]"
    drag(page, spot(toy, 2, 0.2, 0.5), spot(toy, 2, 0.4, 0.5))
    for slider, text in enumerate(["6.4 Hz", "70%", "45x"]):
        type_in(toy, slider, text)
    says(toy, "6.5 0.7 50 5")
    assert toy.locator(".js-plotly-plot").last.evaluate(zoom) == pytest.approx(2, abs=0.1)
    type_in(toy, 3, "9")
    says(toy, "6.5 0.7 50 9")
    assert toy.locator(".js-plotly-plot").last.evaluate(zoom) == 9
    type_in(toy, 1, "100")
    expect(toy.get_by_role("alert")).to_have_text("Lower the share.")


def test_a_reloaded_page_shows_the_present_frame(page):
    type_in(explorer(page), 0, "8")
    says(explorer(page), "8.0 0.2 2 5")
    urls, sizes = [], []
    page.on("request", lambda request: urls.append(urlsplit(request.url)))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: sizes.append(len(f))))
    save_and_reload(page)
    says(explorer(page), "8.0 0.2 2 5")
    type_in(explorer(page), 0, "9")
    says(explorer(page), "9.0 0.2 2 5")
    assert sum(size > LIBRARY_BYTES for size in sizes) == 1
    assert {url.hostname for url in urls if url.scheme == "http"} <= {"localhost", "127.0.0.1"}
    assert {url.scheme for url in urls} <= {"http", "blob", "data"}


def test_no_key_pressed_in_a_widget_reaches_the_notebook_but_the_one_that_saves(page):
    cells = "jupyterapp.shell.currentWidget.model.toJSON().cells.map(c => c.cell_type + c.source)"
    before = page.evaluate(cells)
    page.evaluate(RECORD_COMMANDS)
    page.on("filechooser", lambda chooser: None)
    clicked = [".widget-readout", ".noUi-base", ".vibkit-grip", ".nsewdrag", ".vibkit-text"]
    clicked += [".widget-checkbox input", ".widget-button", ".vibkit-slot [type=text]"]
    for selector in [
        *clicked,
        ".vibkit-next",
        ".vibkit-download button",
        ".widget-dropdown select",
    ]:
        target = page.locator(selector).first
        target.focus() if "select" in selector else target.click(force=True)
        for key in KEYS:
            page.keyboard.press(key)
        assert (selector, page.evaluate("commands")) == (selector, [])
    assert page.evaluate(cells) == before
    page.keyboard.press("Escape")  # shuts the list
    page.locator(".noUi-handle").first.press("Control+s")
    page.locator(".jp-CodeCell .jp-InputPrompt").nth(1).click()
    page.keyboard.press("j")
    page.evaluate(SETTLE)
    assert page.evaluate("commands") == ["docmanager:save", "notebook:move-cursor-down"]


def test_an_explorer_works_without_a_mouse_and_names_its_parts(page):
    toy = explorer(page)
    page.locator(".jp-CodeCell").nth(1).focus()
    size = toy.get_by_role("slider", name="Size")
    for _ in range(12):
        if not size.evaluate("node => node == document.activeElement"):
            page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(toy.get_by_role("status")).to_have_text("3.0 0.2 10 5")
    expect(size).to_have_attribute("aria-valuetext", "10")
    for grip, key, sentence in [
        ("Place:", "ArrowRight", "3.5 0.2 10 5"),
        ("Share:", "ArrowDown", "3.5 0.1 10 5"),
        ("Size and Place:", "ArrowLeft", "3.5 0.1 2 5"),
        ("Size and Place:", "ArrowUp", "4.0 0.1 2 5"),
    ]:
        toy.get_by_role("application", name=grip).first.press(key)
        says(toy, sentence)
    expect(
        toy.get_by_role("img", name="Wave. Computed from a formula. y against x.")
    ).to_be_visible()

    toy = explorer(page, 1)
    toy.get_by_role("slider", name="Angle").press("ArrowRight")
    says(toy, "[[0, 1], [1, -1]] 15")
    toy.get_by_role("application", name="Angle").press("ArrowUp")
    says(toy, "[[0, 1], [1, -1]] 30")
    toy.get_by_label("Title").press("ArrowDown")  # the sentence does not tell of this
    expect(toy.locator("[aria-live]")).to_contain_text("Swarm.")
    assert (
        "Figure: a. Computed from a formula." in page.locator(".jp-CodeCell").nth(3).aria_snapshot()
    )


def test_widgets_that_started_on_a_stalled_page_still_hear_their_kernel(page, folder, tmp_path):
    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.evaluate(STALL)
    run_all(page)
    expect(page.locator(".vibkit-panel")).to_have_count(2)
    page.evaluate(SETTLE)
    page.evaluate("endStalls()")
    assert any("Failed to initialize model" in error for error in errors)
    type_in(explorer(page), 0, "9")
    says(explorer(page), "9.0 0.2 2 5")
    (tmp_path / "fan.csv").write_text("1\n2\n")
    page.get_by_label("To diagnose").set_input_files(tmp_path / "fan.csv")
    expect(page.locator(".vibkit-log")).to_contain_text("Saved as fan.csv")
    expect(page.get_by_label("Remove fan.csv")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Fetch").click()
    assert download.value.path().read_text() == "Hi"


def test_an_exported_notebook_draws_its_plain_figures_offline(page, folder, tmp_path):
    run_all(page)  # which replaces the output that held plotly.js
    page.evaluate(SETTLE)
    save(page)
    exported, _ = HTMLExporter().from_filename(folder / "toys.ipynb")
    assert exported.count("loadPlotly(Uint8Array") == 1
    (tmp_path / "toys.html").write_text(exported, encoding="utf-8")
    with page.context.browser.new_context(offline=True) as offline:
        reader = offline.new_page()
        reader.goto((tmp_path / "toys.html").as_uri())
        expect(reader.locator(".scatterlayer .js-line")).to_have_count(3)
        expect(reader.get_by_role("img", name="Computed from a formula")).to_have_count(2)


def test_folds_stay_shut_through_run_all_and_open_with_a_click(page):
    expect(page.get_by_text("The deeper result")).to_be_hidden()
    feedback = page.get_by_text("Not yet. It is not.")
    expect(feedback).to_be_hidden()
    page.get_by_text("A. this").click()
    expect(feedback).to_be_visible()
    page.locator(".jp-showHiddenCellsButton").click()
    expect(page.get_by_text("The deeper result")).to_be_visible()


def test_panels_fill_the_cell_and_stack_at_half_width(page):
    toy = explorer(page)
    for width, is_stacked in (640, True), (1280, False):
        page.set_viewport_size({"width": width, "height": 900})
        page.evaluate(SETTLE)
        first, second, third = (each.bounding_box() for each in toy.locator(".svg-container").all())
        assert (second["y"] > first["y"]) == is_stacked
        assert third["width"] == pytest.approx(toy.bounding_box()["width"], rel=0.03)
        grid = page.locator(".js-plotly-plot", has_text="Side by side").locator(".nsewdrag")
        assert (grid.last.bounding_box()["y"] > grid.first.bounding_box()["y"]) == is_stacked
        expect(page.locator(".jp-RenderedPlotly .modebar")).to_have_count(1)
        assert page.locator(".jp-Notebook").evaluate(LAYOUT_FAULTS) == []


@pytest.mark.parametrize("mode", ["full", "contentVisibility"])
def test_controls_stay_in_view_at_half_width_however_jupyterlab_windows_its_cells(page, mode):
    set_mode = """mode => {
      const notebook = jupyterapp.shell.currentWidget.content;
      notebook.notebookConfig = {...notebook.notebookConfig, windowingMode: mode};
    }"""
    page.set_viewport_size({"width": 640, "height": 500})
    page.evaluate(set_mode, mode)
    page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(4, 'start')")
    page.evaluate(SETTLE)
    toy = page.locator(".vibkit-explorer", has_text="Span")
    for _ in range(20):  # after a change of mode, JupyterLab goes on scrolling for a while
        height, faults = toy.bounding_box()["height"], toy.evaluate(APART)
        if height > 500 and not faults:
            break
        page.wait_for_timeout(500)
    page.evaluate(set_mode, "none")
    page.set_viewport_size({"width": 1280, "height": 900})
    assert height > 500 and faults == []


def test_an_untrusted_copy_says_what_to_do_and_its_questions_work(page, folder):
    save(page)
    changed = (folder / "toys.ipynb").read_text().replace("Onward", "Further")
    (folder / "copy.ipynb").write_text(changed)
    page.evaluate(
        "jupyterapp.commands.execute('docmanager:open', {path: 'copy.ipynb'}).then(() => 0)"
    )
    copy = page.locator(".jp-Notebook", has_text="Further")
    expect(copy.get_by_text("Explorer: run this cell")).to_have_count(2)
    copy.get_by_text("B. that").click()
    expect(copy.get_by_text("Correct. It is.")).to_be_visible()
    page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    wait_for_kernel(page)


def test_a_kernel_that_stops_answering_in_the_middle_of_a_drag_is_reported(page):
    toy = explorer(page)
    x, y = middle(toy.locator(".noUi-handle").first)
    page.mouse.move(x, y)
    page.mouse.down()
    page.wait_for_timeout(1000)  # the kernel answers the press
    freeze = "import ctypes; ctypes.PyDLL(None).sleep(8)"  # holds up every thread
    kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
    page.evaluate(f"code => void {kernel}.requestExecute({{code}})", freeze)
    page.wait_for_timeout(500)
    page.mouse.move(x + 30, 5)
    page.mouse.up()
    warning = toy.get_by_text("The kernel is not answering")
    expect(warning).to_be_visible()
    expect(warning).to_have_count(0)


@pytest.mark.parametrize("end", ["restartKernel", "shutdown"])
def test_controls_say_when_the_kernel_has_gone_and_a_reopened_lesson_says_what_to_do(page, end):
    session = "jupyterapp.shell.currentWidget.sessionContext"
    page.evaluate(f"{session}.{end}().then(() => null)")
    toy = explorer(page)
    toy.locator(".noUi-handle").first.click(force=True)
    expect(toy.get_by_role("alert")).to_contain_text("Run All Cells")
    page.evaluate(f"{session}.changeKernel({{name: 'python3'}}).then(() => null)")
    save_and_reload(page)
    failed = page.get_by_text("model not found").first
    expect(failed).to_have_css("font-size", "0px")
    assert "Run this cell" in failed.evaluate("node => getComputedStyle(node, '::before').content")
