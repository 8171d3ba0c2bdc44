"""Lesson 07: its exercises, and what its figures and explorers show."""

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import vibkit as vk
from vibkit.figures import colour
from vibkit.lessons.real_machines import exercises
from vibkit.lessons.real_machines import figures as machines
from vibkit.lessons.real_machines.explorers import envelope_explorer, shaft_explorer

FS = 12_000
TIME = np.arange(4 * FS) / FS
BEARING = vk.Bearing(balls=9, ball_diameter=1, pitch_diameter=5)  # orders 3.6, 5.4 and 4.8
SHAFTS = {"input": 1, "idler": 1 / 3, "output": 1 / 5}


def seen_from_the_hub(balls, ratio, hub_hz):
    relative = vk.Bearing(balls, ratio, 1).frequencies(hub_hz)
    return [hub_hz - relative["cage"], relative["outer"], relative["inner"]]


def by_measuring_an_envelope(hz, amplitudes, band):
    inside = np.flatnonzero((band[0] <= hz) & (hz <= band[1]))
    period = 1 / np.ptp(hz[inside])
    arrows = np.exp(2j * np.pi * np.outer(np.linspace(0, period, 101), hz[inside]))
    envelope = np.abs(arrows @ amplitudes[inside])
    return 1 / period, envelope.min(), envelope.max()


def from_gear_pairs(teeth, faulty, input_hz):
    first = vk.GearPair(*teeth[:2]).frequencies(input_hz)
    pair = first if faulty < 2 else vk.GearPair(*teeth[2:]).frequencies(first["output"])
    return pair["mesh"] + pair["output" if faulty % 2 else "input"] * np.array([-1, 0, 1])


@pytest.mark.parametrize(
    ("exercise", "attempt"),
    [
        (exercises.hub, seen_from_the_hub),
        (exercises.beats, by_measuring_an_envelope),
        (exercises.eccentric, from_gear_pairs),
    ],
)
def test_other_right_answers_pass(exercise, attempt):
    assert exercise.check(attempt, seed=0).status == "right"


def fixed_outer_race(balls, ratio, hub_hz):
    rates = vk.Bearing(balls, ratio, 1).frequencies(hub_hz)
    return rates["cage"], rates["outer"], rates["inner"]


def down_to_zero(*tones):
    rate, _, highest = by_measuring_an_envelope(*tones)
    return rate, 0, highest


def spaced_by_the_input(teeth, faulty, input_hz):
    return from_gear_pairs(teeth, faulty, input_hz)[1] + np.array([-input_hz, 0, input_hz])


@pytest.mark.parametrize(
    ("exercise", "attempt", "words"),
    [
        (exercises.hub, fixed_outer_race, "cage is faster"),
        (exercises.beats, down_to_zero, "touches zero"),
        (exercises.eccentric, spaced_by_the_input, "spaced by"),
        (exercises.eccentric, lambda t, k, hz: hz * (t[k] + np.arange(-1, 2)), "Only gear 0"),
    ],
)
def test_typical_mistakes_are_named(exercise, attempt, words):
    feedback = exercise.check(attempt, seed=0)
    assert feedback.status == "wrong"
    assert words in feedback.message


def peak(figure, trace=0):
    x, y = figure.data[trace].x, figure.data[trace].y
    return x[y.argmax()], y.max()


def cursors(figure):
    return [shape.x0 for shape in figure.layout.shapes]


@pytest.fixture(scope="module")
def bearings():
    """Two tones whose loudness swings by a known depth: at 108 Hz, and at 135 Hz."""
    recordings = []
    for name, speed, rate, depth in ("outer", 30, 108, 0.6), ("inner", 25, 135, 0.3):
        x = (1 + depth * np.cos(2 * np.pi * rate * TIME)) * np.sin(2 * np.pi * 3250 * TIME)
        x += np.random.default_rng(0).normal(0, 0.001, len(x))
        recordings.append(vk.Recording(x, FS, units="g", name=name).with_speed(speed))
    return vk.Dataset(recordings, ["outer", "inner"])


def test_the_envelope_explorer_reads_a_known_depth_under_its_cursors(bearings):
    explorer = envelope_explorer(bearings, BEARING)
    sentence, spectrum, envelope = explorer.parts
    assert peak(spectrum) == pytest.approx((3250, 1), rel=1e-3)
    assert (spectrum.layout.shapes[0].x0, spectrum.layout.shapes[0].x1) == (2500, 4000)
    assert peak(envelope) == pytest.approx((108, 0.6), rel=1e-3)
    assert cursors(envelope) == pytest.approx([108, 216, 324, 432])
    assert "108.0 Hz, with a depth of 0.60" in sentence

    explorer.controls["row"].value, explorer.controls["defect"].value = 1, "inner"
    envelope = explorer.parts[2]
    assert peak(envelope) == pytest.approx((135, 0.3), rel=1e-3)
    assert cursors(envelope) == pytest.approx([135, 270, 405])
    assert envelope.data[0].line.color == colour("inner race")


def test_a_band_that_misses_the_sidebands_has_a_flat_envelope(bearings):
    explorer = envelope_explorer(bearings, BEARING)
    explorer.controls["width"].value = 200
    assert peak(explorer.parts[2])[1] < 0.001


@pytest.mark.parametrize(("centre", "words"), [(250, "0 to 1750"), (5750, "4250 to 6000")])
def test_a_band_stops_at_the_ends_of_the_spectrum(bearings, centre, words):
    explorer = envelope_explorer(bearings, BEARING)
    explorer.controls["width"].value, explorer.controls["centre"].value = 3000, centre
    assert explorer.parts[0].startswith(f"From {words} Hz")


def test_a_recording_without_a_speed_gets_advice():
    data = vk.Dataset([vk.Recording(np.sin(TIME), FS)], ["normal"])
    with pytest.raises(ValueError, match="with_speed"):
        envelope_explorer(data, BEARING)


def test_low_spectra_share_a_scale_and_mark_every_rate(bearings):
    figure = machines.low_spectra(bearings, {"outer": 108, "inner": 162})
    assert figure.layout.yaxis.range == figure.layout.yaxis2.range
    marks = [(shape.xref, shape.x0, shape.label.text) for shape in figure.layout.shapes]
    assert marks == [(x, *mark) for x in ("x", "x2") for mark in [(108, "outer"), (162, "inner")]]


def mesh_tone(turn, depth):
    """Order 16, swelling once in every three input turns."""
    return (1 + depth * np.cos(2 * np.pi * turn / 3)) * np.sin(2 * np.pi * 16 * turn)


@pytest.fixture(scope="module")
def gearbox():
    rows = [(label, speed) for label in ("normal", "eccentric") for speed in (30, 45)]
    recordings = []
    for label, speed in rows:
        x = speed / 45 * mesh_tone(speed * TIME, 0.8 * (label == "eccentric"))
        recordings.append(vk.Recording([x / 2, x], FS, units="g").with_speed(speed))
    table = pd.DataFrame(rows, columns=["label", "shaft_hz"])
    return vk.Dataset(recordings, table["label"], table)


def test_lines_move_in_hertz_and_not_in_orders(gearbox):
    figure = machines.hertz_and_orders(gearbox.subset([0, 1]), channel=1)
    assert [peak(figure, trace)[0] for trace in range(4)] == pytest.approx([480, 16, 720, 16])


@pytest.mark.parametrize(("shaft", "depth"), [("input", 0), ("idler", 0.8), ("output", 0)])
def test_only_the_faulty_shaft_shows_sidebands_and_a_swell(gearbox, shaft, depth):
    explorer = shaft_explorer(gearbox, SHAFTS, mesh=16)
    explorer.controls["shaft"].value = shaft
    sentence, _, _, sidebands, average = explorer.parts
    assert f"0.00 g for normal and {depth / 2:.2f} g for eccentric" in sentence
    assert cursors(sidebands) == pytest.approx(16 + SHAFTS[shaft] * np.array([-2, -1, 1, 2]))
    turn = average.data[0].x / 360 / SHAFTS[shaft]
    np.testing.assert_allclose(average.data[0].y, mesh_tone(turn, depth), atol=0.03)


def test_the_speed_and_sensor_controls_pick_their_signal(gearbox):
    explorer = shaft_explorer(gearbox, SHAFTS, mesh=16)
    explorer.controls["speed"].value, explorer.controls["channel"].value = 30, 0
    assert peak(explorer.parts[1]) == pytest.approx((16, 1 / 3), rel=0.02)


@pytest.mark.needs("VIBKIT_DATA")
def test_the_measured_inner_race_has_sidebands_in_steps_of_the_shaft_speed():
    data = vk.datasets.fetch_cwru("small", download=False, label="inner", diameter_in=0.007)
    drawn = envelope_explorer(data, vk.Bearing(9, 0.3126, 1.537)).parts[2].data[0]

    band_pass = signal.butter(12, (2500, 4000), "bandpass", fs=FS, output="sos")
    x = signal.sosfiltfilt(band_pass, data.recordings[0].signals[0, : 4 * FS])
    envelope = np.abs(signal.hilbert(x))
    hz, power = signal.periodogram(envelope, FS, "hann", scaling="spectrum")
    depths = []
    for line in 161.7 + 29.95 * np.arange(-2, 3):
        depth = drawn.y[np.abs(drawn.x - line) < 1].max()
        expected = np.sqrt(2 * power[np.abs(hz - line) < 1].max()) / envelope.mean()
        assert depth == pytest.approx(expected, abs=0.03)
        depths.append(depth)
    assert min(depths) > 5 * np.median(drawn.y)
    assert depths[0] > depths[1]
    assert depths[4] > depths[3]
