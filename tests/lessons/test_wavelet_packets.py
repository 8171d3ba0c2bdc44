"""Lesson 03: its exercises, figures and explorer, against answers worked out another way."""

import numpy as np
import pytest
import pywt
from scipy import stats

import vibkit as vk
from vibkit.lessons.wavelet_packets import exercises
from vibkit.lessons.wavelet_packets.explorers import packet_explorer
from vibkit.lessons.wavelet_packets.figures import (
    fault_map,
    packet_map,
    stft_map,
)


@pytest.fixture(scope="module")
def data():
    return vk.datasets.make_gearbox(20, 0, ["normal", "chipped tooth", "unbalance"])


def gray_code(hz, fs, level):
    band = int(2 * hz / fs * 2**level)
    return band ^ (band >> 1)


def knock_by_crest(packets, fs, centre=0.5):
    band = np.argmax(abs(packets).max(axis=1) / packets.std(axis=1))
    step = len(packets) / fs
    return [abs(packets[band]).argmax() * step, (band + centre) / (2 * step)]


@pytest.mark.parametrize(
    ("exercise", "attempt"),
    [
        (exercises.merge, lambda low, high: pywt.idwt(low, high, "haar")),
        (exercises.node, gray_code),
        (exercises.knock, knock_by_crest),
    ],
)
def test_other_right_answers_pass(exercise, attempt):
    assert {exercise.check(attempt, seed).status for seed in range(10)} == {"right"}


@pytest.mark.parametrize(
    ("exercise", "attempt", "words"),
    [
        (exercises.merge, lambda a, d: np.column_stack([a + d, a - d]).ravel() / 2, "Too small"),
        (exercises.merge, lambda a, d: np.r_[a + d, a - d] / 2**0.5, "take turns"),
        (exercises.node, lambda hz, fs, level: hz // (fs / 2 ** (level + 1)), "frequency order"),
        (exercises.node, lambda hz, fs, level: gray_code(hz, 2 * fs, level), "fs / 2"),
        (exercises.knock, lambda packets, fs: knock_by_crest(packets, fs, 0), "lower edge"),
    ],
)
def test_typical_mistakes_are_named(exercise, attempt, words):
    assert words in exercise.check(attempt, 0).message


@pytest.mark.parametrize("draw", [lambda burst: stft_map(burst, 32), packet_map])
def test_maps_put_a_burst_at_its_time_and_frequency(draw):
    time = np.arange(4096) / 4096
    burst = np.exp(-(((time - 0.1) / 0.004) ** 2)) * np.cos(2 * np.pi * 1470 * time)
    cells = draw(vk.Recording(burst, 4096)).data[0]
    row, column = np.unravel_index(np.argmax(cells.z), cells.z.shape)
    assert cells.x[column] == pytest.approx(0.1, abs=0.01)
    assert cells.y[row] == pytest.approx(1470, abs=64)


def test_stacked_waveforms_share_a_scale_that_clips_nothing():
    quiet, loud = (vk.Recording(size * np.sin(np.arange(400)), 1000) for size in (1, 5))
    layout = vk.figures.stacked_waveforms(quiet, loud, title="Two sines").layout
    assert layout.yaxis.range == layout.yaxis2.range
    assert 5 <= layout.yaxis.range[1] < 6


def test_gap_counts_standard_deviations_and_is_zero_for_a_constant():
    healthy = np.array([[-2.0, 7], [0, 7], [2, 7]])
    np.testing.assert_allclose(vk.class_gap(healthy - [6, 0], healthy), [3, 0])


def test_fault_map_finds_the_simulated_faults_on_the_vertical_sensor(data):
    axial, vertical = fault_map(data).data
    assert vertical.y == ("chipped tooth", "unbalance")
    tooth_hz, unbalance_hz = vertical.x[vertical.z.argmax(axis=1)]
    assert tooth_hz == pytest.approx(vk.datasets.Gearbox().tooth_hz, abs=192)
    assert unbalance_hz == 64
    assert axial.z[0].max() < vertical.z[0].max() / 2


def test_explorer_shows_the_kurtosis_that_pywavelets_and_scipy_give(data):
    explorer = packet_explorer(data)
    explorer.controls["wavelet"].value, explorer.controls["level"].value = "db6", 3
    X, y, _ = data.windows()
    for trace in explorer.parts[2].data:
        tree = pywt.WaveletPacket(X[y == trace.name, 1].astype(float), "db6", "periodization")
        bands = [stats.kurtosis(node.data, 1, fisher=False) for node in tree.get_level(3, "freq")]
        np.testing.assert_allclose(trace.y, np.median(bands, axis=1))
        np.testing.assert_allclose(trace.x, np.arange(128, 2048, 256))


def test_explorer_bears_out_the_lesson(data):
    explorer = packet_explorer(data)

    def widest_gap(**settings):
        for name, value in settings.items():
            explorer.controls[name].value = value
        return float(explorer.parts[0].split(" is ")[1].split()[0])

    at_first = widest_gap()
    assert widest_gap(level=7) < 0.6 * at_first
    assert widest_gap(level=4, channel="axial") < 0.4 * at_first
    widest_gap(channel="vertical", fault="unbalance")
    normal, unbalance = explorer.parts[2].data
    assert 1.5 < unbalance.y[0] < normal.y[0]


def test_explorer_asks_for_normal_records(data):
    with pytest.raises(ValueError, match="'normal'"):
        packet_explorer(data.subset(data.labels != "normal"))
