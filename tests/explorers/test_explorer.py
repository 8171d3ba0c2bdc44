"""The mechanism under every explorer, and the figures' shared style."""

import base64
import gzip
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import wavfile

import vibkit as vk
from docs.frames import explorer_page
from tests.explorers import toys
from tests.support.drive import drive
from vibkit import figures
from vibkit.explorers import Explorer, drag_x, slider, steps
from vibkit.explorers.canvas import send_plotly_once
from vibkit.explorers.controls import shown, take_typed
from vibkit.figures.base import thin


def inverse(x):
    if x < 0:
        raise ValueError("Raise x.")
    return [f"{1 / x:g}"]


def test_errors_show_as_messages_and_the_explorer_recovers():
    explorer = Explorer(inverse, {"x": slider("x", 1, -1, 4, 1)})
    for x, message in (-1, "Raise x."), (0, "ZeroDivisionError"):
        explorer.controls["x"].value = x
        assert message in explorer.canvas.message
    explorer.controls["x"].value = 4
    assert (explorer.canvas.message, explorer.canvas.parts) == ("", [("text", "0.25")])


def test_an_interrupted_draw_says_that_the_picture_is_not_the_controls():
    def draw(x):
        if x == 2:
            raise KeyboardInterrupt
        return [str(x)]

    explorer = Explorer(draw, {"x": slider("x", 1, 1, 4, 1)}, slow=True)
    with pytest.raises(KeyboardInterrupt):
        explorer.controls["x"].value = 2
    assert "interrupted" in explorer.canvas.message and not explorer.canvas.busy
    explorer.controls["x"].value = 3
    assert explorer.canvas.message == ""


@pytest.mark.parametrize("lowest", [0, -1])
def test_the_test_driver_fails_on_an_exception_in_a_callback(lowest):
    with pytest.raises(RuntimeError, match="explorer failed"):
        drive(Explorer(inverse, {"x": slider("x", 1, lowest, 4, 1)}))


def test_a_slow_explorer_acts_on_release_and_shows_that_it_is_busy():
    explorer = Explorer(inverse, {"x": slider("x", 1, 1, 4, 1)}, slow=True)
    seen = []
    explorer.canvas.observe(lambda change: seen.append(change.new), "busy")
    explorer.controls["x"].value = 2
    assert seen == [True, False]
    assert not explorer.controls["x"].continuous_update


def test_a_drag_moves_both_sliders_to_their_nearest_stops_in_one_frame():
    explorer, frames = toys.lines(), []
    explorer.canvas.observe(frames.append, "parts")
    explorer.canvas.dragged = {"handle": 2, "grip": 0, "x": 12.0, "y": 99.0}
    assert explorer.values == {"place": 10, "share": 0.2, "size": 10, "span": 5}
    assert len(frames) == 1
    with pytest.raises(ValueError, match="no control called 'y'"):
        Explorer(inverse, {"x": slider("x", 1, 1, 4, 1)}, drag=[drag_x("y")])


def test_points_move_by_their_sliders_but_not_by_the_browsers_rounding():
    explorer = toys.cloud()
    dots = explorer.controls["dots"]
    dots.up.value = 1.02
    dots.which.value = 2
    dots.across.value = -3
    assert dots.value == ((0, 1), (-3, -1))
    drive(explorer)


@pytest.mark.parametrize(
    ("text", "on_a_slider", "on_steps"),
    [
        ("30%", 0.3, 10),
        ("1,000", 1, 1000),
        ("0,4", 0, 0.5),
        ("1/2", 0, 0.5),
        (" 8e2 Hz", 1, 1000),
        ("−3", 0, 0.5),
        ("1e999", 1, 1000),
        ("many", 0.5, 2),
    ],
)
def test_a_typed_value_goes_to_the_nearest_stop(text, on_a_slider, on_steps):
    share = slider("Share", 0.5, 0, 1, 0.1, ".0%")
    rate = steps("Rate", 2, {"1/2 Hz": 0.5, "2 Hz": 2, "10 Hz": 10, "1,000 Hz": 1000})
    take_typed(share, text)
    take_typed(rate, text)
    assert (share.value, rate.value) == (on_a_slider, on_steps)


@pytest.mark.parametrize(
    ("control", "text", "expected"),
    [
        (steps("Rate", 1, {"500 Hz": 1, "2000 Hz": 2, "10 kHz": 3}), "2 kHz", 2),
        (steps("Rate", 1, {"500 Hz": 1, "2000 Hz": 2, "10 kHz": 3}), "9 000Hz", 3),
        (steps("Rate", 1, {"500 Hz": 1, "2000 Hz": 2, "10 kHz": 3}), "2k", 2),
        (steps("Window", 250, {"4 ms": 4, "16 ms": 16, "250 ms": 250}), "0.016 s", 16),
        (steps("Springs", 1, {"the same": 1, "2 ×": 2, "4 ×": 4}), "4x", 4),
        (steps("Springs", 4, {"the same": 1, "2 ×": 2, "4 ×": 4}), "The same", 1),
        (slider("Speed (rpm)", 600, 0, 3000, 10), "25 Hz", 1500),
        (slider("Noise (g RMS)", 0.0, 0, 1, 0.01), "30 mg", 0.03),
        (slider("Time (ms)", 0, 0, 900, 1), "5000 µs", 5),
        (slider("Overlap (%)", 0, 0, 90, 5), "50%", 50),
    ],
)
def test_a_typed_unit_is_converted_to_the_sliders_own(control, text, expected):
    take_typed(control, text)
    assert control.value == expected


def test_each_arrow_key_moves_a_grip_on_by_one_stop_even_if_the_page_lags():
    explorer, ladder = toys.lines(), np.linspace(0, 10, 101).tolist()
    key = {"handle": 0, "grip": 0, "x": 3.0, "y": None, "axis": "x", "ladder": ladder}
    for move in range(20):
        explorer.canvas.dragged = key | {"move": move}
        assert explorer.values["place"] == min(10, 3.5 + move / 2)


def test_the_site_gets_the_frames_that_draw_makes_and_starts_where_the_lesson_does():
    packed = explorer_page(toys.lines()).split('data-frames="')[1].split('"')[0]
    page = json.loads(gzip.decompress(base64.b64decode(packed)))

    def expand(piece):
        if "pooled" in piece:
            return json.loads(page["pool"][piece["pooled"]], object_hook=expand)
        return piece

    place, share = page["controls"]
    assert (place["stops"][place["start"]], share["stops"]) == ("3.00", ["20%", "50%", "100%"])
    frames = json.loads(json.dumps(page["frames"]), object_hook=expand)
    frames = {tuple(frame["stops"]): frame for frame in frames}
    assert len(frames) == 33
    assert frames[0, 2]["message"] == "Lower the share."
    (_, sentence), *_, (_, wave) = frames[7, 1]["parts"]
    assert sentence == "7.0 0.5 2 5"
    y = np.frombuffer(base64.b64decode(wave["data"][0]["y"]["bdata"]), "f4")
    np.testing.assert_allclose(y, np.sin(7 * np.linspace(0, 5, 200)), atol=1e-6)


def test_explorers_share_one_copy_of_plotly():
    explorers = [Explorer(inverse, {"x": slider("x", 1, 1, 4, 1)}) for _ in range(3)]
    assert send_plotly_once.cache_info().misses == 1
    assert all(len(json.dumps(each.canvas.get_state())) < 20_000 for each in explorers)


@pytest.mark.parametrize("dtype", ["float16", ">f8"])
def test_awkward_arrays_reach_the_browser_as_strict_json(dtype):
    trace = {"type": "scatter", "y": np.array([1.5, np.nan, np.inf], dtype)}
    explorer = Explorer(lambda: [figures.figure([trace], "", "x", "y", "computed")], {})
    sent = json.loads(explorer.canvas.parts[0][1], parse_constant=pytest.fail)
    assert sent["data"][0]["y"] == [1.5, None, None]


@given(st.integers(1, 30_000))
def test_thinning_keeps_the_peaks(n):
    y = np.random.default_rng(n).normal(size=n)
    kept_x, kept_y = thin(np.arange(n), y)
    assert (kept_y.min(), kept_y.max()) == (y.min(), y.max())
    assert len(kept_y) <= 2402
    np.testing.assert_array_equal(y[kept_x], kept_y)


def test_figures_say_where_their_data_came_from_and_names_stay_text():
    simulated = vk.datasets.simulate_switchgear()
    measured = simulated.replace(simulated=False, name="<b>$x$</b>")
    assert "Simulated data" in figures.spectrum(simulated).layout.title.text
    figure = figures.waveform(measured)
    assert "Data as supplied" in figure.layout.title.text
    assert not {"<", "$"} & set(figure.data[0].name)


@pytest.mark.parametrize("fs", [4096, 10_000, 96_000])
def test_audio_keeps_its_pitch_at_a_rate_that_browsers_play(fs):
    tone = vk.Recording(9.81 + np.sin(2 * np.pi * 500 * np.arange(fs // 2) / fs), fs)
    rate, sound = wavfile.read(io.BytesIO(vk.listen(tone).data))
    hz, amplitude = vk.amplitude_spectrum(sound, rate)
    assert 8000 <= rate <= 48_000
    assert hz[amplitude.argmax()] == 500


def test_a_slider_that_starts_on_its_first_stop_shows_that_stop():
    assert shown(steps("Noise", 0.1, {"low": 0.1, "high": 0.3})) == "low"
