import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats

import vibkit as vk

WINDOWS = ["boxcar", "hann", "hamming", "blackman", "flattop"]
seeds = st.integers(0, 2**32)


@given(st.sampled_from(WINDOWS), st.integers(100, 1001), st.floats(1e-6, 1e6), st.floats(0, 7))
def test_a_sine_reads_true_under_every_window(window, n, size, phase):
    x = size * np.sin(2 * np.pi * 20 * np.arange(n) / n + phase)
    hz, amplitude = vk.amplitude_spectrum(x, 2 * n, window)
    assert hz[20] == 40
    assert amplitude[20] == pytest.approx(size)


@pytest.mark.parametrize("window", WINDOWS)
def test_dc_and_nyquist_are_not_doubled_and_an_offset_does_not_leak(window):
    _, amplitude = vk.amplitude_spectrum(9.81 + 2 * (-1.0) ** np.arange(64), 64, window)
    assert amplitude[[0, -1]] == pytest.approx([9.81, 2])
    assert amplitude[1:20] == pytest.approx(0, abs=1e-12)


@given(seeds, st.integers(8, 300))
def test_the_spectrum_agrees_with_scipy(seed, n):
    x = np.random.default_rng(seed).normal(size=(2, n))
    power = signal.periodogram(x, 1, "hann", scaling="spectrum")[1]
    twinned = slice(1, (n + 1) // 2)
    np.testing.assert_allclose(
        vk.amplitude_spectrum(x, 1)[1][:, twinned] ** 2 / 2, power[:, twinned]
    )


@pytest.mark.parametrize("window", WINDOWS)
def test_power_density_integrates_to_the_variance(window):
    x = np.random.default_rng(0).normal(5, 2, 200_000)
    hz, density = vk.power_density(x, 1000, window, nperseg=1024)
    assert density.sum() * hz[1] == pytest.approx(4, rel=0.02)


@given(st.integers(2, 90), st.integers(0, 200), st.sampled_from(["hann", "boxcar", ("tukey", 0.3)]))
def test_power_density_equals_welch(nperseg, extra, window):
    x = np.random.default_rng(extra).normal(9.81, 1, (2, nperseg + extra))
    found, expected = vk.power_density(x, 50, window, nperseg), signal.welch(x, 50, window, nperseg)
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-12)


def test_rms_leaves_out_gravity():
    assert vk.rms(9.81 + np.sin(np.linspace(0, 20 * np.pi, 1000, endpoint=False))) == pytest.approx(
        0.5**0.5
    )


@given(seeds, st.floats(1e-6, 1e6))
def test_the_ten_statistics_match_their_definitions(seed, scale):
    x = scale * np.random.default_rng(seed).gamma(2, size=200) - scale
    level, peak, size = np.sqrt(np.mean(x**2)), np.abs(x).max(), np.abs(x).mean()
    expected = [x.mean(), x.std(), level, peak, stats.skew(x), stats.kurtosis(x, fisher=False)]
    expected += [peak / level, peak / np.mean(np.abs(x) ** 0.5) ** 2, level / size, peak / size]
    np.testing.assert_allclose(vk.ten_statistics(x), expected)


@pytest.mark.parametrize(
    ("x", "fs", "words"),
    [([], 1, "empty"), ([1], 1, "too short"), ([1, np.inf], 1, "infinity"), ([1, 2], -1, "fs")],
)
def test_bad_input_says_what_to_change(x, fs, words):
    with pytest.raises(ValueError, match=words):
        vk.amplitude_spectrum(x, fs)
