"""On the measured recordings, which VIBKIT_DATA must hold."""

import numpy as np
import pytest

import vibkit as vk
from vibkit.datasets.measured import fetch_files, file_table

pytestmark = pytest.mark.needs("VIBKIT_DATA")


def test_the_healthy_cwru_file_is_read_at_its_own_rate():
    data = vk.datasets.fetch_cwru(download=False, label="normal")
    assert (data.fs, data.simulated) == (12_000, False)
    assert data.recordings[0].seconds == pytest.approx(243_938 / 48_000, abs=1e-3)


def test_phm09_is_in_g_without_offsets_and_its_second_mesh_is_at_order_16():
    data = vk.datasets.fetch_phm09(download=False, label="normal", repeat=1)
    for recording, nominal in zip(data.recordings, data.table["shaft_hz"], strict=True):
        assert recording.shaft_hz == pytest.approx(nominal, rel=0.01)
        assert np.abs(recording.signals.mean(axis=1)).max() < 1e-4
        assert 0.1 < vk.rms(recording.signals[0]) < 2
        orders, amplitude = vk.order_spectrum(recording.signals[1], data.fs, recording.turns, 40)
        hz, plain = vk.amplitude_spectrum(recording.signals[1], data.fs)
        at_the_mesh = plain[np.abs(hz / recording.shaft_hz - 16) < 0.03].max()
        assert amplitude[orders == 16] == pytest.approx([at_the_mesh], rel=0.2)
        assert at_the_mesh > 5 * np.median(amplitude[np.abs(orders - 16) < 2])


@pytest.mark.parametrize("name", ["cwru_fan_end", "adi", "brito", "ims"])
def test_a_small_subset_is_at_most_25_megabytes(name):
    paths = fetch_files(name, file_table(name, "small"), download=False)
    assert 0 < sum(path.stat().st_size for path in paths) <= 25e6


def test_adi_is_in_g_and_its_first_order_rises_with_unbalance():
    data = vk.datasets.fetch_adi("small", download=False, label=["normal", "unbalance"])
    sizes = []
    for recording in data.recordings:
        hz, amplitude = vk.amplitude_spectrum(recording.signals, data.fs, "flattop")
        sizes.append(np.linalg.norm(amplitude[:, np.abs(hz - 30) < 1].max(axis=1)))
    assert sizes == pytest.approx([0.059, 0.382, 0.437, 0.587, 0.793], rel=0.15)


def test_brito_has_its_shaft_line_where_the_loader_says():
    (recording,) = vk.datasets.fetch_brito(download=False, label="unbalance").recordings
    hz, amplitude = vk.amplitude_spectrum(recording.signals, recording.fs, nfft=250_000)
    low = (hz > 5) & (hz < 35)
    assert hz[low][amplitude.sum(axis=0)[low].argmax()] == pytest.approx(21.7, rel=0.01)


def test_ims_is_in_time_order_and_its_labels_follow_bearing_1():
    data = vk.datasets.fetch_ims("small", download=False)
    assert data.table["hours"].is_monotonic_increasing
    level = np.array([vk.rms(recording.signals[0]) for recording in data.recordings])
    healthy = level[data.labels == "normal"]
    assert level[data.labels == "stopped"].max() < healthy.min() / 10
    assert level[data.labels == "outer"].min() > healthy.max()
