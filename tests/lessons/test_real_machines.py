"""Lesson 07: its exercises, its pictures, and the numbers that its prose relies on."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import vibkit as vk
from vibkit.figures import colour
from vibkit.lessons.real_machines import exercises, explorers, toys
from vibkit.lessons.real_machines import figures as machines
from vibkit.lessons.real_machines.explorers import envelope_explorer, shaft_explorer

OTHER_PARAMETERS = {"seed": 1, "subset": "all"}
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


def fixed_outer_race(balls, ratio, hub_hz):
    rates = vk.Bearing(balls, ratio, 1).frequencies(hub_hz)
    return rates["cage"], rates["outer"], rates["inner"]


def down_to_zero(*tones):
    rate, _, highest = by_measuring_an_envelope(*tones)
    return rate, 0, highest


def spaced_by_the_input(teeth, faulty, input_hz):
    return from_gear_pairs(teeth, faulty, input_hz)[1] + np.array([-input_hz, 0, input_hz])


def from_the_two_lines(hz, amplitudes, band):
    (f1, a1), (f2, a2) = [
        (f, a) for f, a in zip(hz, amplitudes, strict=True) if band[0] < f < band[1]
    ]
    return [f2 - f1, max(a1, a2) - min(a1, a2), a1 + a2]


def shaft_by_shaft(teeth, faulty, input_hz):
    speed = input_hz
    if faulty > 0:
        speed *= teeth[0] / teeth[1]
    if faulty == 3:
        speed *= teeth[2] / teeth[3]
    return [speed * (teeth[faulty] + side) for side in (-1, 0, 1)]


ANSWERS = {
    "hub": {
        "right": [
            seen_from_the_hub,
            lambda n, r, hz: hz / 2 * np.array([1 + r, n * (1 - r), n * (1 + r)]),
        ],
        "wrong": [fixed_outer_race, lambda n, r, hz: (hz / 2, n * hz / 2, n * hz / 2)],
    },
    "beats": {
        "right": [by_measuring_an_envelope, from_the_two_lines],
        "wrong": [down_to_zero, lambda hz, a, band: (hz[1] - hz[0], abs(a[0] - a[1]), a[0] + a[1])],
    },
    "eccentric": {
        "right": [from_gear_pairs, shaft_by_shaft],
        "wrong": [spaced_by_the_input, lambda t, k, hz: shaft_by_shaft(t, max(k, 1), hz)],
    },
}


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


def height_at(hz, amplitude, rate, within=0.01):
    return amplitude[np.abs(hz - rate) < within * rate].max()


def drawn_at(figure, rate):
    return height_at(figure.data[0].x, figure.data[0].y, rate)


def numbers_in(sentence):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", sentence)]


def test_one_turn_of_the_drawn_bearing():
    assert numbers_in(toys.rolling().draw(360, 0.2)[0]) == [360, 144, 3.6, 5.4]


@pytest.mark.parametrize(
    ("defect", "rate", "spacing"), [("outer", 108, 0), ("inner", 162, 30), ("ball", 144, 12)]
)
def test_a_travelling_pit_has_sidebands_at_its_own_speed(defect, rate, spacing):
    spectrum = toys.pit().draw(toys.RADII[defect], 270)[-1]
    assert drawn_at(spectrum, rate) > 0.05
    for step in 12, 30:
        assert (drawn_at(spectrum, rate + step) > 0.02) == (step == spacing)


def test_the_pit_snaps_to_the_part_that_it_is_dragged_to():
    toy = toys.pit()
    loaded = peak(toy.parts[-1])
    toy.canvas.dragged = {"handle": 0, "grip": 0, "x": 0, "y": 1.4}
    assert peak(toy.parts[-1]) == pytest.approx((108, loaded[1] / 10))
    toy.canvas.dragged = {"handle": 0, "grip": 0, "x": -0.5, "y": 0}
    assert toy.values == {"radius": toys.RADII["inner"], "degrees": 180}


def test_the_envelope_outlasts_slip_and_a_moved_resonance():
    draw = toys.bell().draw
    _, raw, outline = draw(2000, 0)
    _, smeared, slipped = draw(2000, 0.02)
    assert peak(smeared)[1] < 0.5 * peak(raw)[1]
    for other in slipped, draw(1500, 0)[2], draw(4000, 0)[2]:
        assert peak(other)[0] == 108
        assert peak(other)[1] == pytest.approx(peak(outline)[1], rel=0.2)


def test_the_arrow_is_long_where_the_signal_is_zero():
    height, length = numbers_in(toys.arrow().draw(0.62)[0])
    assert height < 0.1 * length


def test_a_dragged_sideband_has_a_twin():
    spectrum = toys.swell().draw(202, 0.4)[1]
    assert [drawn_at(spectrum, hz) for hz in (122, 162, 202)] == pytest.approx([0.4, 1, 0.4])


def test_a_run_up_smears_hertz_and_not_orders():
    *_, hertz, orders = toys.run_up().draw(20)
    assert peak(hertz)[1] < 0.3
    assert peak(orders) == pytest.approx((8, 1), rel=0.01)


def test_four_times_the_turns_halve_the_noise():
    few, many = (numbers_in(toys.averaging().draw(count)[0])[1] for count in (16, 64))
    assert few / many == pytest.approx(2, rel=0.15)


def test_the_mystery_is_a_ball_with_the_cages_sidebands():
    figure = toys.mystery()
    assert drawn_at(figure, 96) > drawn_at(figure, 104) > 5 * drawn_at(figure, 108)
    assert peak(figure)[1] < figure.layout.yaxis.range[1]


def test_the_raw_spectrum_misleads_and_the_envelope_does_not(nb):
    raw = [vk.amplitude_spectrum(one.signals[0], one.fs) for one in nb.three.recordings]
    own = height_at(*raw[1], nb.rates["outer"])
    assert own == pytest.approx(0.003, abs=0.0005)
    assert 3 < np.abs(nb.x).max() < 4
    assert min(height_at(*each, nb.rates["inner"]) for each in raw) > 3 * own
    assert height_at(nb.hz, nb.amplitude, nb.rates["outer"]) > 200 * own
    depth = height_at(nb.hz, nb.amplitude, nb.rates["outer"]) / nb.amplitude[0]
    assert depth == pytest.approx(1, abs=0.1)
    assert [round(rate) for rate in nb.rates.values()] == [107, 162, 141]
    assert nb.band[1] < vk.impulsive_band(nb.x, nb.fs)[0] < nb.fs / 2


def test_a_narrow_band_and_a_ball_fault_show_little(as_given):
    draw = envelope_explorer(as_given.bearings, as_given.bearing).draw
    assert draw(as_given.rows[1], "outer", 3250, 50)[2].data[0].x.max() <= 50
    assert "tallest line is at 30.0 Hz" in draw(as_given.rows[1], "outer", 3250, 50)[0]
    for row in np.flatnonzero(as_given.bearings.labels == "ball"):
        assert drawn_at(draw(row, "ball", 3250, 1500)[2], as_given.rates["ball"]) < 0.2


def test_the_comb_fits_best_at_the_outer_order(as_given):
    draw = explorers.comb_explorer(as_given.outer, as_given.band).draw
    start, fitting, lucky = (numbers_in(draw(order)[0]) for order in (3, 3.6, 5.4))
    assert fitting[3] > 5 * max(start[3], lucky[3])
    assert lucky[1] == fitting[2]


def test_six_are_named_and_four_left_open(nb):
    assert (nb.table["verdict"] == "normal").sum() == 1
    table = nb.table[nb.table.index.str.endswith(" 0 hp")]
    is_open = table.index.str.startswith(("ball", "outer 0.014"))
    truth = [re.split("[ ,]", name)[0] for name in table.index]
    assert list(table["verdict"]) == list(np.where(is_open, "no clear signature", truth))
    assert (len(table), is_open.sum()) == (10, 4)
    balls = table.loc[table.index.str.startswith("ball"), ["outer", "inner", "ball"]]
    assert "ball" not in set(balls.idxmax(axis=1))
    quiet = "ball 0.014 in, 0 hp"
    assert balls.loc[quiet].max() < table.loc["normal, 0 hp", balls.columns].max()
    assert "knocks" in nb.verdicts[quiet].reason


def test_what_the_verdict_can_and_cannot_do(nb):
    assert round(60 * nb.f_0) == 1796
    assert nb.from_catalogue.frequencies() == pytest.approx(nb.bearing.frequencies(), rel=0.001)
    inner = nb.verdict.lines.loc["inner"]
    assert inner["second harmonic"] > 4 * inner["times the floor"]
    assert re.search(r"1796 rpm.*outer: ", nb.shown_by("from_orders"), re.DOTALL)
    assert re.search(r"inner: .*order 5\.38.*did not confirm", nb.shown_by("1200 / 60"))
    with pytest.raises(ValueError, match="29.9. Hz apart, which is too far"):
        vk.estimate_speed(nb.outer, 1500 / 60)
    assert nb.verdict.lines.loc["outer", "found at"] * nb.verdict.shaft_hz == pytest.approx(
        107.7, abs=0.1
    )
    assert "normal: " in nb.shown_by("band=(4500, 5500)")


def test_a_file_with_a_tachometer_reads_as_the_lesson_says(nb, tmp_path):
    columns = {"time (s)": nb.time, "vibration (g)": np.sin(50 * nb.angle), "key": nb.tacho}
    pd.DataFrame(columns).to_csv(tmp_path / "pump.csv", index=False)
    recording = vk.read(tmp_path / "pump.csv", tacho=("key", 10))
    assert recording.turns == pytest.approx(nb.starts, abs=1 / 20_000)


def test_healthy_sidebands_are_as_tall_at_one_speed(as_given):
    draw = shaft_explorer(as_given.gearbox, as_given.shafts, 16).draw
    heights = [numbers_in(draw("idler", speed, 1)[0])[:2] for speed in (30, 40, 50)]
    assert heights == [[0.16, 0.15], [0.05, 0.23], [0.02, 0.32]]


def test_velocity_notices_the_gear_and_barely_the_pit(nb):
    pit, gear = np.divide(nb.sizes[1::2], nb.sizes[::2])
    assert (round(pit[0]), round(pit[1], 1), round(gear[1], 1)) == (9, 1.2, 1.6)
