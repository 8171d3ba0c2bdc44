"""Lesson 10: its exercises, its views of a gearbox, and both ways of ending the notebook."""

import math
import re

import numpy as np
import pytest

import vibkit as vk
from tests.support.lessons import ROOT, outputs, read, run, tagged
from vibkit.classroom import practice_machine
from vibkit.classroom.assign import assign
from vibkit.classroom.key import Key
from vibkit.classroom.sheet import read_sheet
from vibkit.lessons.mystery_machine import exercises
from vibkit.lessons.mystery_machine.datasheet import (
    expected_orders,
    in_view,
    speed_from_mesh,
    views,
)
from vibkit.lessons.mystery_machine.explorers import mystery_explorer
from vibkit.lessons.mystery_machine.figures import one_of_each

LESSON = ROOT / "notebooks/10_mystery_machine.ipynb"
BEARING = "envelope, bearing resonance"
under_papermill = pytest.mark.filterwarnings(
    "ignore::DeprecationWarning", "ignore::ResourceWarning"
)


def sources(line_hz, shaft_hz, orders, multiples=6):
    found = set()
    for name in orders:
        for k in range(1, multiples + 1):
            if abs(k * orders[name] * shaft_hz - line_hz) <= 0.01 * line_hz:
                found.add(name)
    return sorted(found)


def teeth_from_all_pairs(hz, amplitudes):
    return round(
        max(zip(amplitudes, hz, strict=True))[1] / min(b - a for a in hz for b in hz if b > a)
    )


def binomial(counts, n, a):
    return sum(math.comb(n, k) * a**k * (1 - a) ** (n - k) for k in counts)


@pytest.mark.parametrize(
    ("exercise", "attempt", "words"),
    [
        (exercises.suspects, sources, "Correct"),
        (exercises.suspects, lambda *given: sources(*given, multiples=1), "harmonics"),
        (exercises.suspects, lambda hz, speed, orders: sources(hz, 1, orders), "orders into Hz"),
        (exercises.gear, teeth_from_all_pairs, "Correct"),
        (exercises.gear, lambda hz, a: hz[a.argmax()] * (len(hz) - 1) / np.ptp(hz), "average gap"),
        (exercises.alarms, lambda k, n, a: 1 - binomial(range(k), n, a), "Correct"),
        (exercises.alarms, lambda k, n, a: binomial([k], n, a), "exactly"),
        (exercises.alarms, lambda k, n, a: 1 - binomial(range(k + 1), n, a), "count itself"),
    ],
)
def test_answers_get_the_right_feedback(exercise, attempt, words):
    assert all(words in repr(exercise.check(attempt, seed)) for seed in range(10))


def rise_in(sentence):
    own, known = map(float, re.findall(r"([\d.]+) g", sentence))
    return own / known


@pytest.fixture(scope="module")
def machine():
    return practice_machine(2)


@pytest.mark.parametrize("condition", ["normal", *vk.datasets.GEARBOX_FAULTS])
def test_the_mesh_gives_the_tachometers_speed(machine, condition):
    for seed in range(5):
        recording = vk.datasets.simulate_gearbox(condition, rig=machine.rig, severity=2, seed=seed)
        speed = speed_from_mesh(recording.replace(turns=None), machine.rig)
        assert speed == pytest.approx(recording.shaft_hz, rel=0.001)


def test_a_tone_shows_at_its_order_and_size(machine):
    tone = vk.Recording(0.3 * np.sin(2 * np.pi * 75 * np.arange(8192) / 4096), 4096, ["vertical"])
    orders, amplitude = in_view(tone, "vertical", 30, views(machine.rig)["spectrum, low orders"])
    assert (orders[amplitude.argmax()], amplitude.max()) == pytest.approx((2.5, 0.3))


@pytest.mark.parametrize(
    ("fault", "channel", "view", "part"),
    [
        ("unbalance", "vertical", "spectrum, low orders", "output shaft"),
        ("misalignment", "axial", "spectrum, low orders", "input shaft"),
        ("looseness", "vertical", "envelope, foot resonance", "output shaft"),
        ("gear crack", "vertical", "spectrum, around the mesh", "output shaft"),
        ("chipped tooth", "vertical", "envelope, tooth resonance", "input shaft"),
        ("outer race", "vertical", BEARING, "outer race"),
        ("inner race", "vertical", BEARING, "inner race"),
        ("rolling element", "vertical", BEARING, "rolling element"),
    ],
)
def test_each_fault_shows_where_the_lessons_table_says(machine, fault, channel, view, part):
    pair = [
        vk.datasets.simulate_gearbox(name, rig=machine.rig, seed=3) for name in (fault, "normal")
    ]
    explorer = mystery_explorer(machine.rig, machine.training, pair)
    faulty, healthy = (explorer.draw(row, channel, view, part, "normal")[0] for row in (0, 1))
    assert rise_in(faulty) > 2 and "rises most above" in faulty
    assert rise_in(healthy) < 1.4


def test_the_worked_example_shows_what_the_prose_says():
    example = practice_machine(-55)
    orders = expected_orders(example.rig)
    assert (orders["outer race"], orders["inner race"]) == pytest.approx((3.5, 5.5))
    explorer = mystery_explorer(example.rig, example.training, example.recordings)

    def rise(number, part, against):
        return rise_in(explorer.draw(number - 1, "vertical", BEARING, part, against)[0])

    assert 2 < rise(19, "outer race", "normal") < rise(11, "outer race", "normal")
    for number in 1, 4:
        assert rise(number, "inner race", "inner race") > 1
        assert rise(number, "outer race", "normal") < 2


def test_the_overview_has_two_panels_for_each_condition(machine):
    names = [trace.name for trace in one_of_each(machine.training).data]
    assert names[::2] == names[1::2] == machine.choices[:-1]


def run_then_answer(folder, **parameters):
    """Return what Run All prints, and what the last cell prints once the answers are in."""
    notebook = read(LESSON)
    ending = notebook.cells[tagged(notebook, "diagnosis")[0] + 2].source
    sheet = "print(open(assignment + '/answers.csv').read() if assignment else '')"
    answer = "answers = {each.name: 'normal' for each in machine.recordings}"
    notebook = run(notebook, folder, sheet, f"{answer}\n{ending}", parameters=parameters)
    texts = [o.get("text") or o["data"].get("text/plain", "") for o in outputs(notebook)]
    return "\n".join(texts[:-1]), texts[-1]


@under_papermill
def test_a_practice_machine_keeps_its_secret_until_it_is_answered(tmp_path):
    before, after = run_then_answer(tmp_path, seed=1)
    truth = practice_machine(1).mark(["normal"] * 24)
    assert "24 still to answer" in before
    assert truth.new_fault not in before
    assert after.strip() == repr(truth)


@under_papermill
def test_an_assignment_ends_in_a_sheet_and_only_once_it_is_answered(tmp_path):
    (tmp_path / "roster.csv").write_text("id\n1001\n")
    assign(tmp_path / "roster.csv", tmp_path / "class", tmp_path / "key.json")
    [entry] = Key.load(tmp_path / "key.json").entries
    folder = tmp_path / "class" / entry.folder
    before, after = run_then_answer(tmp_path / "course", assignment=str(folder))
    assert all(f"{name},\n" in before for name in entry.answers.truth)
    assert after.strip() == f"Hand in {folder / 'answers.csv'}"
    sheet = read_sheet((folder / "answers.csv").read_bytes())
    assert sheet == dict.fromkeys(entry.answers.truth, "normal")
