"""Lesson 01's exercises, figures and explorers, against answers worked out another way."""

import numpy as np
import pandas as pd
import pytest
from scipy import constants, signal

import vibkit as vk
from vibkit.lessons.fft_analysis import exercises
from vibkit.lessons.fft_analysis.explorers import resolution_explorer, sampling_explorer
from vibkit.lessons.fft_analysis.figures import aliasing, leakage, over_normal, two_scalings

SHELL = {700: 0.03, 900: 0.07, 1200: 0.035}
PAIR_AND_FAINT = {903: 0.07, 911: 0.05, 1015: 0.0003}


def fold_both_halves(raw, taper):
    two_sided = np.abs(np.fft.fft(np.fft.irfft(raw, len(taper)))) / sum(taper)
    bins = np.arange(len(taper))
    return np.bincount(np.minimum(bins, len(taper) - bins), two_sided)


def velocity_from_the_waveform(hz, peak_g):
    t = np.arange(1000) / 100_000
    waves = peak_g * constants.g / (2 * np.pi * hz) * np.sin(2 * np.pi * np.outer(t, hz))
    return 1000 * waves.sum(axis=1).std()


def band_by_trapezia(hz, density, low, high):
    inside = (hz > low) & (hz < high)
    return np.trapezoid(density[inside], hz[inside]) ** 0.5


@pytest.mark.parametrize(
    ("exercise", "attempt"),
    [
        (exercises.aliases, lambda hz, fs: [abs(f - fs * round(f / fs)) for f in hz]),
        (exercises.aliases, lambda hz, fs: np.arccos(np.cos(2 * np.pi * hz / fs)) * fs / 2 / np.pi),
        (exercises.scaling, fold_both_halves),
        (exercises.velocity, velocity_from_the_waveform),
        (exercises.velocity, lambda hz, a: np.linalg.norm(9800 * a / hz) / (8**0.5 * np.pi)),
        (exercises.band, band_by_trapezia),
    ],
)
def test_other_right_answers_pass(exercise, attempt):
    assert {exercise.check(attempt, seed).status for seed in range(10)} == {"right"}


@pytest.mark.parametrize(
    ("exercise", "attempt", "words"),
    [
        (exercises.aliases, lambda hz, fs: np.where(hz > fs / 2, fs - hz, hz), "negative"),
        (exercises.aliases, np.mod, "above the Nyquist"),
        (exercises.scaling, lambda raw, w: 2 * abs(raw) / sum(w), "no twin"),
        (exercises.scaling, lambda raw, w: fold_both_halves(raw, np.ones(len(w))), "its sum"),
        (
            exercises.scaling,
            lambda raw, w: abs(raw) / sum(w) * np.r_[1, [2] * (len(raw) - 2), 1],
            "odd",
        ),
        (exercises.velocity, lambda hz, a: np.linalg.norm(9807 * a / (2 * np.pi * hz)), "√2"),
        (exercises.velocity, lambda hz, a: sum(9807 * a / hz) / (8**0.5 * np.pi), "squares"),
        (exercises.band, lambda hz, p, lo, hi: sum(p[(lo < hz) & (hz < hi)]) ** 0.5, "per hertz"),
    ],
)
def test_typical_wrong_answers_get_the_right_advice(exercise, attempt, words):
    feedback = exercise.check(attempt, seed=0)
    assert feedback.status == "wrong"
    assert words in feedback.message


def peaks(trace, above):
    found, _ = signal.find_peaks(trace.y, height=above)
    return dict(zip(trace.x[found], trace.y[found], strict=True))


@pytest.mark.parametrize(
    ("fs", "filtered", "lines", "words"),
    [
        (5000, False, SHELL, "where it belongs"),
        (5000, True, SHELL, "nothing to remove"),
        (2000, False, {700: 0.03, 800: 0.035, 900: 0.07}, "1200 Hz appears at 800 Hz"),
        (2000, True, {700: 0.03, 900: 0.07}, "1200 Hz is filtered out"),
        (1000, False, {100: 0.07, 200: 0.035, 300: 0.03}, "1200 Hz appears at 200 Hz"),
        (1000, True, {}, "700 Hz is filtered out"),
    ],
)
def test_the_sampling_explorer_folds_or_filters_high_tones(fs, filtered, lines, words):
    sentence, _, spectrum, _ = sampling_explorer(SHELL).draw(fs, filtered)
    estimate, truth = spectrum.data
    assert peaks(estimate, above=0.001) == pytest.approx(lines)
    assert dict(zip(truth.x, truth.y, strict=True)) == SHELL
    assert words in sentence


def estimate(seconds=0.1, window="boxcar", noise=0.0005, padded=False):
    return resolution_explorer(PAIR_AND_FAINT).draw(seconds, window, noise, padded)[1].data[0]


@pytest.mark.parametrize("window", ["boxcar", "hann"])
@pytest.mark.parametrize("padded", [False, True])
def test_length_splits_the_pair_and_padding_does_not(window, padded):
    assert len(peaks(estimate(0.1, window, padded=padded), above=0.03)) == 1
    split = peaks(estimate(0.4, window, padded=padded), above=0.03)
    assert list(split) == pytest.approx([903, 911], abs=1.25)


def test_padding_keeps_the_old_points_and_adds_seven_between_each():
    plain, padded = estimate(), estimate(padded=True)
    np.testing.assert_allclose(np.diff(padded.x), 1.25)
    np.testing.assert_allclose(np.interp(plain.x, padded.x, padded.y)[1:-1], plain.y[1:-1])


@pytest.mark.parametrize(
    ("settings", "stands_out"),
    [
        ({}, False),
        ({"window": "hann"}, True),
        ({"window": "hann", "noise": 0.005}, False),
        ({"window": "hann", "noise": 0.005, "seconds": 3.2}, True),
    ],
)
def test_the_faint_tone_needs_a_window_and_in_noise_a_long_record(settings, stands_out):
    drawn = estimate(**settings)
    distance = np.abs(drawn.x - 1015)
    around = np.median(drawn.y[(distance > 10) & (distance < 50)])
    assert (drawn.y[distance <= 5].max() > 3 * around) == stands_out


def test_the_samples_lie_on_both_aliases():
    *tones, dots = aliasing([900, 100], np.arange(21) / 1000).data
    assert [len(peaks(tone, above=0.9)) for tone in tones] == [17, 1]
    for tone in tones:
        np.testing.assert_allclose(np.interp(dots.x, tone.x, tone.y), dots.y, atol=0.01)


def test_leakage_shows_the_textbook_losses_between_bins():
    tone = np.sin(2 * np.pi * 905 * np.arange(1000) / 10_000)
    tapers = {"boxcar": np.ones(1000), "hann": np.hanning(1000)}
    *_, boxcar, hann = leakage(tone, 10_000, tapers, around_hz=905).data
    assert [boxcar.y.max(), hann.y.max()] == pytest.approx([2 / np.pi, 8 / (3 * np.pi)], abs=0.005)


def test_two_scalings_shows_a_tone_in_both_units():
    tone = vk.Recording(3 * np.sin(2 * np.pi * 50 * np.arange(2000) / 1000), 1000, units="g")
    drawn = two_scalings(tone, band=(40, 60))
    amplitude, density = drawn.data
    assert amplitude.y.max() == pytest.approx(3)
    assert np.trapezoid(density.y, density.x) == pytest.approx(3**2 / 2)
    assert drawn.layout.yaxis2.title.text == "Density (g²/Hz)"


def test_over_normal_draws_each_state_over_normal():
    means = pd.DataFrame({"normal": [9, 1, 2, 9], "loose bolt": [9, 3, 4, 9]}, [0, 10, 20, 4000])
    drawn = [list(trace.y) for trace in over_normal(means, "simulated").data]
    assert drawn == [[1, 2], [1, 2], [1, 2], [3, 4]]
