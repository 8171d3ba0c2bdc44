"""On the measured recordings, which VIBKIT_DATA must hold."""

import numpy as np
import pytest

import vibkit as vk

pytestmark = pytest.mark.needs("VIBKIT_DATA")


def test_the_physics_verdict_on_cwru():
    data = vk.datasets.fetch_cwru(download=False)
    found = [vk.diagnose_bearing(each, vk.datasets.CWRU_BEARING).label for each in data.recordings]
    is_unclear = data.table.eval("label == 'ball' or (label == 'outer' and diameter_in == 0.014)")
    assert found == list(np.where(is_unclear, "no clear signature", data.labels))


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


def test_the_diagnoser_on_a_new_repeat_with_one_fault_left_out():
    data = vk.datasets.fetch_phm09("small", download=False)
    train = data.subset((data.table["repeat"] == 1) & (data.labels != "spur 8"))
    test = data.subset(data.table["repeat"] == 2)
    model = vk.Diagnoser().fit(train.recordings, train.labels)
    assert set(model.calibration_.values()) == {"blocks of time"}
    assert (
        model.score(test.recordings, np.where(test.labels == "spur 8", "unknown", test.labels))
        > 0.9
    )
