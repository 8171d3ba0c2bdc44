"""Lesson 09 as a new user meets it: from uploads to a downloaded report, in JupyterLab."""

import filecmp

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.lab import find_chromium, open_lesson, run_all, wait_for_kernel
from vibkit.classroom.copying import copy_lessons

pytestmark = pytest.mark.skipif(
    find_chromium() is None, reason="Chromium is not installed, and VIBKIT_CHROMIUM names none"
)

LESSON = "09_your_recordings.ipynb"
PATIENCE = 120_000  # ms
FS = 2000
FAULT = "<b>rub $x$"
CHANNEL = "<i>acc $y$"
ODD_NAME = "<img src=x onerror=alert(1)>.csv"
RESTART_AT_SECOND_CHUNK = """() => {
  const slice = File.prototype.slice;
  File.prototype.slice = function (start, end) {
    const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
    if (start > 0) window.restarted ??= kernel.restart();
    return slice.call(this, start, end);
  };
}"""


def write_fan(path, seed, extra_hz=None, seconds=6):
    """Write a fan's hum as a logger would that states no sampling rate."""
    rng = np.random.default_rng(seed)
    time = np.arange(seconds * FS) / FS
    x = rng.normal(0, 0.05, len(time))
    for hz in [25, 50, 175, *([extra_hz, 2 * extra_hz] if extra_hz else [])]:
        x += 0.2 * np.sin(2 * np.pi * (hz * time + rng.random()))
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, x, "%.18e", header=CHANNEL, comments="")
    return path


def upload(page, title, paths):
    with page.expect_file_chooser() as chooser:
        page.locator(".vibkit-slot", has_text=title).get_by_text("Choose files").click()
    chooser.value.set_files(paths)
    expect(page.locator(".vibkit-log")).to_contain_text(paths[-1].name, timeout=PATIENCE)
    expect(page.locator(".vibkit-uploads progress")).to_be_hidden(timeout=PATIENCE)
    return page.locator(".vibkit-log").inner_text()


def restart_during_an_upload(page, large, small):
    """Neither that upload nor the next may wait for a kernel that is gone."""
    page.evaluate(RESTART_AT_SECOND_CHUNK)
    for path in large, small:
        page.get_by_label("To diagnose").set_input_files(path)
        gone = f"{path.name}: The kernel has stopped or restarted"
        expect(page.locator(".vibkit-log")).to_contain_text(gone, timeout=60_000)
    page.evaluate("window.restarted")
    wait_for_kernel(page)


def outputs_after_run_all(page):
    run_all(page)
    expect(page.locator("[data-mime-type$=stderr]")).to_have_count(0)
    return "\n".join(page.locator(".jp-OutputArea-output").all_inner_texts())


def test_uploads_end_in_a_report_that_opens_offline(tmp_path):
    course, own = tmp_path / "course", tmp_path / "own"
    copy_lessons(course)
    healthy = [write_fan(own / f"day {day}" / "run.csv", day) for day in range(3)]
    faulty = [write_fan(own / f"rub-{n}.csv", 10 + n, 310) for n in range(3)]
    large = write_fan(own / "large.csv", 20, seconds=600)
    new = [large, write_fan(own / ODD_NAME, 21, 310), write_fan(own / "other.csv", 22, 415)]
    (own / "broken.csv").write_text("The logger was not switched on.\n")
    assert large.stat().st_size > 30e6

    with open_lesson(course, LESSON, height=720, width=1280) as page:
        shown = outputs_after_run_all(page)
        assert "SIMULATED EXAMPLES are in use" in shown and "YOUR FILES" not in shown

        analyser = page.locator(".vibkit-explorer:has(.vibkit-explorer)")
        for name, words in ("thursday.csv", "Clipping"), ("friday.mat", "8 s at 4096 Hz"):
            analyser.get_by_label("File").select_option(name)
            expect(analyser).to_contain_text(words, timeout=PATIENCE)
        analyser.get_by_label("View", exact=True).select_option("spectrum")
        expect(analyser).to_contain_text("Cursor: ", timeout=PATIENCE)

        restart_during_an_upload(page, large, healthy[0])
        assert list(course.glob("my_recordings/**/*")) == []
        run_all(page)

        for path in healthy:
            log = upload(page, "Healthy machine", [path])
        assert "Saved as normal/run-3.csv" in log
        page.get_by_label("Name of the fault").press_sequentially(FAULT)
        upload(page, "Known fault", faulty)
        upload(page, "To diagnose", [*new, own / "broken.csv"])
        assert filecmp.cmp(large, course / "my_recordings/large.csv", shallow=False)
        expect(page.locator(".vibkit-next")).to_contain_text("Run All Cells")

        page.get_by_role("button", name="Download the report").click()
        expect(page.locator(".vibkit-download")).to_contain_text("out of date", timeout=PATIENCE)

        shown = outputs_after_run_all(page)
        assert "Cannot read normal/run.csv: it gives no sampling rate" in shown
        assert "YOUR FILES are in use" in shown and "SIMULATED EXAMPLES" not in shown

        page.locator(".cm-line", has_text="fs = None").click()
        page.keyboard.press("End")
        page.keyboard.press("Shift+Home")
        page.keyboard.type(f"fs = {FS}")
        shown = outputs_after_run_all(page)
        assert "Read 9 of 10 files" in shown and "Cannot read broken.csv" in shown
        assert f"fs = {FS} names no file" in shown and "Judged 3 of 4" in shown
        assert f"train as {FAULT}" in shown and ODD_NAME in shown and CHANNEL in shown

        page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => null)")
        page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
        page.reload()
        wait_for_kernel(page)
        expect(page.locator(".vibkit-slot li")).to_have_count(10, timeout=PATIENCE)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the report on YOUR FILES").click()
        report = tmp_path / download.value.suggested_filename
        download.value.save_as(report)
        assert report.name == "vibration-report.html"
        page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => null)")
        assert (course / LESSON).stat().st_size < 3e6 < report.stat().st_size  # plotly.js, packed

        page.get_by_label("Remove broken.csv").click()
        expect(page.locator(".vibkit-slot li")).to_have_count(9, timeout=PATIENCE)
        check_report(page.context.browser.new_context(offline=True).new_page(), report)


def check_report(page, report):
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(report.as_uri())
    rows = page.locator("#recordings tr:has(td)").all()
    verdicts = dict(row.locator("td").all_inner_texts()[:2] for row in rows)
    assert verdicts.pop("broken.csv") == "not judged"
    assert verdicts == {"large.csv": "normal", ODD_NAME: FAULT, "other.csv": "unknown"}
    assert "1 of 4 files" in page.locator("#summary").inner_text()

    plots = page.locator(".plotly-graph-div")
    assert plots.count() >= 4 * len(verdicts)
    expect(page.locator(".plotly-graph-div:has(.main-svg)")).to_have_count(plots.count())
    assert FAULT in map(str.strip, page.locator(".ytick").all_text_contents())
    assert any(title.startswith(CHANNEL) for title in page.locator(".gtitle").all_text_contents())
    text = page.locator("body").inner_text()
    for words in "YOUR FILES", "Cannot read broken.csv", f"fs={FS}", "Data quality", "Settings":
        assert words in text
    assert page.locator("body img, body i, body b:has-text('rub')").count() == 0
    assert (requests, errors) == ([report.as_uri()], [])
