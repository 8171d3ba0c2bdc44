import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vibkit as vk


def tone(fs, hz=100, seconds=2, **settings):
    return vk.Recording(np.sin(2 * np.pi * hz * np.arange(fs * seconds) / fs), fs, **settings)


def test_integer_samples_become_floats_before_any_arithmetic():
    loud = np.tile(np.array([32767, -32768], np.int16), 50)
    assert vk.Recording(loud, 100).signals.dtype == float
    assert vk.rms(loud) == pytest.approx(32767.5)
    assert vk.ten_statistics(loud)[vk.STATISTICS.index("peak")] == 32768
    assert vk.amplitude_spectrum(loud, 100)[1][-1] == pytest.approx(32767.5)


def test_rates_within_one_percent_come_to_a_common_grid():
    data = vk.Dataset([tone(1000), tone(1008), tone(1000)], ["normal"] * 3)
    X, _, _ = data.windows()
    hz, amplitude = vk.amplitude_spectrum(X, data.fs)
    assert data.fs == 1000
    assert list(hz[amplitude.argmax(axis=1)]) == [100, 100, 100]
    np.testing.assert_allclose(amplitude.max(axis=1), 1, rtol=1e-3)


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (tone(1011), "sampling rate of 1011"),
        (tone(1000, units="V"), "units"),
        (tone(1000, channels="x"), "channels"),
    ],
)
def test_recordings_that_do_not_match_are_refused(other, words):
    with pytest.raises(ValueError, match=words):
        vk.Dataset([tone(1000), other], ["a", "b"])


def test_resampling_filters_out_what_would_alias():
    both = vk.Recording(tone(8000, 100).signals + tone(8000, 1700).signals, 8000)
    np.testing.assert_allclose(both.resampled(2000).signals, tone(2000).signals, atol=1e-9)


@given(st.sets(st.integers(1, 150), max_size=4), st.integers(2, 40), st.sampled_from([0, 0.5]))
def test_no_window_spans_a_gap(gaps, length, overlap):
    data = vk.Dataset([vk.Recording(np.arange(200), 1, gaps=list(gaps))], ["normal"])
    for window in [*data.windows(length, overlap)[0], *data.windows()[0]]:
        assert not any(window[0] < gap <= window[-1] for gap in gaps)


def test_windows_say_which_recording_they_came_from():
    recordings = [vk.Recording(np.full((2, n), n), 10) for n in (25, 41)]
    X, y, groups = vk.Dataset(recordings, ["a", "b"]).windows(seconds=1)
    assert X.shape == (6, 2, 10)
    assert list(X[:, 0, 0]) == [25, 25, 41, 41, 41, 41]
    assert (list(y), list(groups)) == (list("aabbbb"), [0, 0, 1, 1, 1, 1])


def test_a_steady_speed_stands_in_for_a_tachometer():
    assert tone(1000).with_speed(24.5).shaft_hz == pytest.approx(24.5)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: vk.Recording([], 10), "empty"),
        (lambda: vk.Recording([1, np.nan, 2], 10), r"NaN.*\[1\]"),
        (lambda: vk.Recording(np.zeros((500, 3)), 10), r"signals\.T"),
        (lambda: vk.Recording([[1, 2], [3]], 10), "equal length"),
        (lambda: vk.Recording([1j, 2], 10), "complex"),
        (lambda: vk.Recording([1, 2], 0), "fs must be"),
        (lambda: vk.Recording([1, 2], 10, channels=["a", "b"]), "channels lists 2"),
        (lambda: vk.Recording([1, 2], 10, turns=[0.2, 0.1]), "rising"),
        (lambda: vk.Recording([1, 2], 10, gaps=[2]), "gaps must be"),
        (lambda: tone(100).select("z"), "no channel 'z'"),
        (lambda: tone(1000).with_speed(1500), "rpm"),
        (lambda: vk.Dataset([], []), "empty"),
        (lambda: vk.Dataset([tone(100)], ["a", "b"]), "one entry for each"),
        (lambda: vk.Dataset([tone(100)], [None]), "missing"),
        (lambda: vk.Dataset([tone(100)], ["a"]).windows(3), "too short"),
    ],
)
def test_bad_input_says_what_to_change(make, words):
    with pytest.raises(ValueError, match=words):
        make()


def test_notes_outlive_every_kind_of_copy():
    recording = vk.Recording(np.zeros((2, 100)), 100, gaps=[30], notes="Line 3 was left out.")
    copies = [
        recording.replace(name="other"),
        recording.select(1),
        recording.cut(slice(10, 50)),
        recording.longest_stretch(),
        recording.resampled(50),
        recording.with_speed(10),
    ]
    assert {copy.notes for copy in copies} == {("Line 3 was left out.",)}


def test_a_cut_with_a_step_is_refused():
    with pytest.raises(ValueError, match="resampled"):
        tone(1000).cut(slice(0, 100, 2))


@given(st.sets(st.integers(1, 59), max_size=40))
def test_stretches_of_any_length_can_be_cut_and_resampled(gaps):
    recording = vk.Recording(np.arange(180).reshape(3, 60), 60, gaps=list(gaps)).with_speed(6)
    pieces = [recording.cut(stretch) for stretch in recording.stretches()]
    np.testing.assert_array_equal(np.hstack([p.signals for p in pieces]), recording.signals)
    assert recording.cut(slice(10, 30)).gaps == tuple(sorted(g - 10 for g in gaps if 10 < g < 30))
    assert [recording.resampled(fs).n_samples for fs in (20, 90)] == [20, 90]


@pytest.mark.parametrize(
    ("unit", "wanted", "factor"),
    [
        ("g", "m/sec^2", 9.80665),
        ("mg", "G", 0.001),
        ("m·s⁻²", "mm/s/s", 1000),
        ("in/s", "mm/s", 25.4),
        ("mV", "Volts", 0.001),
    ],
)
def test_units_of_one_quantity_are_converted_with_a_note(unit, wanted, factor):
    recording = tone(1000, channels=f"x ({unit})", units=unit)
    matched = recording.matched(1000, [f"X [{wanted}]"], [wanted])
    np.testing.assert_allclose(matched.signals, factor * tone(1000).signals)
    assert matched.units == (wanted,) and "converted" in matched.notes[0]
    np.testing.assert_array_equal(recording.signals, tone(1000).signals)


def test_other_quantities_and_other_places_do_not_match():
    with pytest.raises(ValueError, match="units"):
        tone(1000, channels="x", units="mm/s").matched(1000, ["x"], ["g"])
    with pytest.raises(ValueError, match="channels"):
        tone(1000, channels="x (fan)").matched(1000, ["x (motor)"], [""])


def test_velocity_takes_any_spelling_of_an_acceleration():
    x = tone(4000).signals[0]
    assert vk.velocity_rms(x, 4000, "m/sec^2") == pytest.approx(1000 / 200 / np.pi / 2**0.5, 1e-2)
