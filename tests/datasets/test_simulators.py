"""Each signature lies where theory or the paper puts it."""

from functools import cache

import numpy as np
import pytest
from scipy import signal, stats

import vibkit as vk
from vibkit.datasets import make_gearbox, make_switchgear, simulate_gearbox, simulate_switchgear

FAULTS = vk.datasets.SWITCHGEAR_STATES[1:]
# The default gearbox, worked out here from its speed and geometry.
INPUT, OUTPUT, MESH = 24, 24 * 23 / 37, 24 * 23
RATIO = 7.9 / 38.5
AXIAL, VERTICAL = 0, 1


@cache
def lines(condition, severity=1.0):
    X, _, _ = make_switchgear(100, conditions=[condition], severity=severity).windows()
    hz, amplitude = vk.amplitude_spectrum(X, 10_000)
    return dict(zip(hz, amplitude.mean(axis=0), strict=True))


def test_the_data_sets_have_the_papers_shapes():
    data = make_switchgear()
    X, y, _ = data.windows()
    assert (X.shape, data.fs, data.simulated) == ((800, 1000), 10_000, True)
    assert np.abs(X).max() <= 0.5
    data = make_gearbox(2)
    assert (data.windows()[0].shape, data.fs) == ((20, 2, 8192), 4096)
    assert len(vk.datasets.GEARBOX_CASES) == 9
    assert set(data.labels) == {"normal", *vk.datasets.GEARBOX_CASES}


@pytest.mark.parametrize("make", [make_switchgear, make_gearbox])
def test_a_seed_fixes_the_records_and_records_differ(make):
    first, again, other = (make(2, seed).windows()[0] for seed in (3, 3, 4))
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)
    assert not np.allclose(first[0], first[1])


@pytest.mark.parametrize(
    ("condition", "hz"),
    [("normal", 900), ("switch fault", 1000), ("loose flange", 1100), ("loose bolt", 1000)],
)
def test_the_strongest_switchgear_line(condition, hz):
    spectrum = lines(condition)
    assert max(spectrum, key=spectrum.get) == hz
    power = np.array(list(spectrum.values())) ** 2
    assert power[251:].sum() < 0.01 * power.sum()


@pytest.mark.parametrize("fault", FAULTS)
def test_faults_weaken_700_and_1200_hz(fault):
    assert all(lines(fault)[hz] < 0.75 * lines("normal")[hz] for hz in (700, 1200))


def test_only_the_flange_raises_2_khz_and_faults_combine():
    quiet = max(lines(other)[2000] for other in ("normal", "switch fault", "loose bolt"))
    assert lines("loose flange")[2000] > 5 * quiet
    both = lines("loose flange + loose bolt")
    assert both[2000] > 5 * quiet
    assert both[800] < 0.5 * lines("loose flange")[800]


def test_the_screen_keeps_the_lines_that_section_3_2_lists():
    kept = vk.CoherenceScreen(10_000).fit(*make_switchgear().windows()[:2]).class_frequencies_

    def keepers(hz):
        return {label for label in kept if hz in kept[label]}

    assert keepers(300) == set(FAULTS)
    assert keepers(400) == {"loose flange"}
    assert keepers(500) == {"normal"}
    assert keepers(600) == {"loose flange", "loose bolt"}
    assert "loose bolt" not in keepers(800)
    assert {label for label in kept if kept[label].max() > 1500} == {"loose flange"}


def test_without_noise_the_shell_repeats_every_force_cycle_from_a_random_phase():
    first, second = (simulate_switchgear(noise=0, scatter=0, seed=s).signals[0] for s in (0, 1))
    np.testing.assert_allclose(first[:100], first[100:200], atol=1e-12)
    np.testing.assert_allclose(abs(np.fft.rfft(first)), abs(np.fft.rfft(second)), atol=1e-9)
    assert not np.allclose(first, second)


def test_severity_and_noise_mean_what_they_say():
    assert lines("loose bolt", 0.0)[600] < lines("loose bolt", 0.5)[600] < lines("loose bolt")[600]
    for simulate in simulate_switchgear, simulate_gearbox:
        clean, noisy = (simulate(noise=n, scatter=0, seconds=2).signals for n in (0, 0.03))
        np.testing.assert_allclose(vk.rms(noisy - clean), 0.03, rtol=0.04)


def gearbox_line(condition, hz, channel=VERTICAL):
    rec = simulate_gearbox(condition, scatter=0, noise=0.02, seconds=8)
    grid, amplitude = vk.amplitude_spectrum(rec.signals[channel], rec.fs, "flattop")
    return amplitude[np.abs(grid - hz).argmin()]


@pytest.mark.parametrize(
    ("condition", "hz", "channel"),
    [
        ("unbalance", OUTPUT, VERTICAL),
        ("misalignment", 2 * INPUT, AXIAL),
        ("looseness", 1.5 * OUTPUT, VERTICAL),
        ("looseness", 4 * OUTPUT, VERTICAL),
        ("chipped tooth", MESH + 3 * INPUT, VERTICAL),
        ("gear crack", MESH - 2 * OUTPUT, VERTICAL),
        ("unbalance + outer race", OUTPUT, VERTICAL),
    ],
)
def test_gearbox_faults_raise_their_lines(condition, hz, channel):
    assert gearbox_line(condition, hz, channel) > 3 * gearbox_line("normal", hz, channel)


def test_spur_gears_barely_show_axially():
    assert gearbox_line("normal", MESH) == pytest.approx(0.2, rel=0.02)
    chipped = simulate_gearbox("chipped tooth", scatter=0).signals
    high = signal.sosfilt(signal.butter(6, [700, 1000], "band", fs=4096, output="sos"), chipped)
    axial, vertical = stats.kurtosis(high, axis=1)
    assert abs(axial) < 0.5 < 2 < vertical


@pytest.mark.parametrize(
    ("condition", "hz"),
    [
        ("outer race", 9 / 2 * INPUT * (1 - RATIO)),
        ("inner race", 9 / 2 * INPUT * (1 + RATIO)),
        ("rolling element", INPUT / RATIO * (1 - RATIO**2)),
    ],
)
def test_bearing_impacts_come_at_the_defect_frequency(condition, hz):
    x = simulate_gearbox(condition, scatter=0, noise=0.02).signals[AXIAL]
    band = signal.sosfilt(signal.butter(4, [1250, 1600], "band", fs=4096, output="sos"), x)
    grid, envelope = signal.periodogram(np.abs(signal.hilbert(band)), 4096)
    assert grid[grid > 40][envelope[grid > 40].argmax()] == pytest.approx(hz, rel=0.01)


def test_the_tachometer_follows_the_input_shaft():
    assert simulate_gearbox(scatter=0).shaft_hz == pytest.approx(INPUT)


@pytest.mark.parametrize("simulate", [simulate_switchgear, simulate_gearbox])
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"condition": "rust"}, "no condition 'rust'"),
        ({"noise": -1}, "noise must be"),
        ({"seconds": 1e9}, "samples"),
    ],
)
def test_bad_settings_are_named(simulate, settings, words):
    with pytest.raises(ValueError, match=words):
        simulate(**settings)


def test_unbalance_grows_with_the_square_of_the_speed():
    heights = []
    for shaft_hz in 18.5, 37:
        rig = vk.datasets.Gearbox(shaft_hz)
        record = vk.datasets.simulate_gearbox("unbalance", noise=0, scatter=0, rig=rig)
        hz, amplitude = vk.amplitude_spectrum(record.signals[VERTICAL], record.fs)
        heights.append(np.interp(shaft_hz * 23 / 37, hz, amplitude))
    assert heights[1] / heights[0] == pytest.approx(4, rel=0.01)
