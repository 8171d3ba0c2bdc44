"""What a lesson's text tells the reader to do with an explorer can be done on the site too."""

import itertools
import re

from nbformat.v4 import new_code_cell, new_notebook

from tests.support.lessons import LESSONS, outputs, read, run

ORDER = re.compile(
    r"\b(drag|raise|lower|set|put|try|move|choose|slide|leave|tick|change|switch|pull|read|add)\b",
    re.I,
)
NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?!\w)")
NO_SETTING = re.compile(
    r"(lesson|panel|step|section|part) \d+|\]\([^)]*\)|\$+[^$]*\$+|^\d\. ", re.I | re.M
)


def orders_for(cells, number, explorers):
    """Return the sentences that give orders, in the text on each side of an explorer's cell."""
    before = itertools.dropwhile(lambda cell: cell.cell_type == "code", reversed(cells[:number]))
    text, after = next(before).source.split("\n#")[-1], cells[number + 1]
    is_followed_up = after.cell_type == "markdown" and cells[number + 2].id not in explorers
    if is_followed_up:
        text += " " + re.split(r"(?m)^#", after.source)[0]
    text = NO_SETTING.sub("", text)
    sentences = re.split(r"(?<=[.?])\**\s+", text.replace("\n", " "))
    return " ".join(filter(ORDER.search, sentences))


def numbers_in(text):
    return set(map(float, NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3})", "", text))))


def is_named(words, text):
    return re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.I)


def out_of_reach(orders, controls):
    """Yield each control, choice and value that the orders name and the site lacks."""
    offered = [stop for control in controls.values() for stop in control["on_site"]]
    values = numbers_in(orders) - numbers_in(" ".join(offered))
    for label, control in controls.items():
        is_used = is_named(label.split(" (")[0], orders)
        is_used = is_used or (control["is_dragged"] and is_named("drag", orders))
        if is_used and len(control["on_site"]) < 2:
            yield label
        for stop in sorted(set(control["in_jupyter"]) - set(offered)):
            is_value = stop[0].isdigit() and numbers_in(stop) & values
            is_choice = control["on_site"] and is_named(stop, orders) and not stop[0].isdigit()
            if is_value or is_choice:
                yield f"{label}: {stop}"


def test_every_control_and_value_that_the_text_asks_for_is_on_the_site(lesson, as_given):
    cells, explorers, missing = read(lesson).cells, as_given.site_stops(), {}
    assert len(explorers) == as_given.shown_by().count("Explorer: run this cell")
    for number, cell in enumerate(cells):
        if cell.id in explorers:
            controls = explorers[cell.id]
            assert any(each["on_site"] for each in controls.values()), f"A still: {cell.source}"
            if lacking := list(out_of_reach(orders_for(cells, number, explorers), controls)):
                missing[cell.source] = lacking
    assert missing == {}, 'Give these in on_site, or in the "site" metadata of the cell'


def test_the_site_says_first_what_it_cannot_do(tmp_path):
    sources = [
        "from docs.frames import show_as_on_the_site\nshow_as_on_the_site()",
        "from vibkit.lessons.kernel_pca_and_svm import exercises, explorers",
        "explorers.margin_toy()",
        "exercises.voting.check(lambda decisions, n_classes: ...)",
    ]
    notebook = new_notebook(
        cells=list(map(new_code_cell, sources)), metadata=read(LESSONS[0]).metadata
    )
    toy, check = (output.data["text/html"] for output in outputs(run(notebook, tmp_path)))
    assert toy.index("Fixed on this page") < toy.index("data-frames")
    assert "Not answered" not in check and "Solution" in check


def test_a_missing_control_value_or_choice_is_found():
    controls = {
        "Level (dB)": {
            "in_jupyter": ["1", "12.5", "20"],
            "on_site": ["1", "20"],
            "is_dragged": False,
        },
        "Fault": {"in_jupyter": ["none", "crack"], "on_site": ["none"], "is_dragged": False},
        "Rate": {"in_jupyter": ["5%", "30%"], "on_site": [], "is_dragged": True},
    }
    assert list(out_of_reach("Raise the level to 20.", controls)) == []
    assert list(out_of_reach("Put it at 12.5.", controls)) == ["Level (dB): 12.5"]
    assert list(out_of_reach("Try the crack.", controls)) == ["Fault: crack"]
    assert list(out_of_reach("Drag the ring.", controls)) == ["Rate"]
