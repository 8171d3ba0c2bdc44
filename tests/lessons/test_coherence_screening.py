"""Lesson 02: its exercises, and what its figures and explorers show."""

import math

import numpy as np
import pytest
from scipy import signal
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

import vibkit as vk
from vibkit.figures import accuracy_map
from vibkit.lessons.coherence_screening import exercises
from vibkit.lessons.coherence_screening.explorers import (
    SEGMENT_COUNTS,
    segments_explorer,
    threshold_explorer,
)
from vibkit.lessons.coherence_screening.figures import kept_bins
from vibkit.signals.classes import mean_spectra

FS = 10_000
R_VALUES, N_VALUES = [0.5, 0.65, 0.9, 0.999], [0.65, 0.8, 0.9]


def from_signal_to_noise(amplitude, density, resolution):
    return (1 + 2 * density * resolution / amplitude**2) ** -2


def by_counting_votes(coherence, n_th):
    return [max(c for c in pairs if np.mean(pairs >= c) > n_th) for pairs in coherence.T]


def by_rows_and_columns(validation, test):
    rows, columns = np.where(validation == np.nanmax(validation))
    return test[rows[0], columns[0]]


@pytest.mark.parametrize(
    ("exercise", "attempt"),
    [
        (exercises.line, from_signal_to_noise),
        (exercises.critical, by_counting_votes),
        (exercises.report, by_rows_and_columns),
    ],
)
def test_other_right_answers_pass(exercise, attempt):
    assert exercise.check(attempt, seed=0).status == "right"


@pytest.mark.parametrize(
    ("exercise", "attempt", "words"),
    [
        (exercises.line, lambda a, d, r: a**2 / (a**2 + 2 * d * r), "one record's share"),
        (exercises.line, lambda a, d, r: (1 + d * r / a**2) ** -2, "half the square"),
        (exercises.critical, lambda c, n: np.percentile(c, 100 - 100 * n, 0), "interpolates"),
        (exercises.critical, lambda c, n: -np.sort(-c, 0)[math.ceil(n * len(c)) - 1], "at least"),
        (exercises.report, lambda v, t: np.nanmax(t), "test records choose"),
        (exercises.report, lambda v, t: t.ravel()[v.argmax()], "NaN"),
    ],
)
def test_typical_mistakes_are_named(exercise, attempt, words):
    feedback = exercise.check(attempt, seed=0)
    assert feedback.status == "wrong"
    assert words in feedback.message


def test_the_formula_of_exercise_1_predicts_a_measured_coherence():
    amplitude, rms = 0.01, 0.05
    hum = amplitude * np.sin(2 * np.pi * 1000 * np.arange(400_000) / FS)
    first, second = hum + np.random.default_rng(0).normal(0, rms, (2, len(hum)))
    hz, measured = signal.coherence(first, second, FS, "hann", nperseg=200)
    predicted = exercises.line_coherence(amplitude, rms**2 / (FS / 2), 1.5 * FS / 200)
    assert measured[hz == 1000] == pytest.approx(predicted, abs=0.03)


@pytest.fixture(scope="module")
def data():
    return vk.datasets.make_switchgear(n_per_class=18, noise=0.03)


@pytest.fixture(scope="module")
def sweep(data):
    X, y, _ = data.windows()
    return vk.papers.threshold_sweep(
        X, y, FS, classifier=GaussianNB(), r_values=R_VALUES, n_values=N_VALUES
    )


def trace(figure, name):
    (found,) = figure.select_traces({"name": name})
    return found


def shaded(figure, name):
    """The frequencies on the 10 Hz grid that lie under a lane's bands."""
    hz, bands = np.arange(501) * 10, np.reshape(trace(figure, name).x, (-1, 4))
    return [f for f in hz if any(left < f < right for left, _, _, right in bands)]


@pytest.mark.parametrize(("r_th", "n_th"), [(0.9, 0.65), (0.65, 0.9), (0.5, 0.8)])
def test_a_frame_equals_a_fresh_screen_and_cross_validation(data, sweep, r_th, n_th):
    X, y, _ = data.windows()
    explorer = threshold_explorer(sweep, mean_spectra(X, y, FS))
    explorer.controls["r_th"].value, explorer.controls["n_th"].value = r_th, n_th
    sentence, bins, accuracy, confusion = explorer.parts

    screen = vk.CoherenceScreen(FS, r_th, n_th).fit(X, y)
    for label, frequencies in screen.class_frequencies_.items():
        assert shaded(bins, label) == frequencies.tolist()
    assert shaded(bins, "union") == screen.frequencies_.tolist()
    assert screen.frequencies_.max() < bins.layout.xaxis.range[1]

    predicted = cross_val_predict(make_pipeline(screen, GaussianNB()), X, y, cv=3)
    cells = confusion.data[0]
    counts = [[int(text or 0) for text in row] for row in cells.text]
    assert counts == confusion_matrix(y, predicted, labels=cells.x)[:-1].tolist()
    score = np.mean(predicted == y)
    assert accuracy.data[0].z[N_VALUES.index(n_th), R_VALUES.index(r_th)] == pytest.approx(
        100 * score
    )
    assert (trace(accuracy, "here").x[0], trace(accuracy, "here").y[0]) == (r_th, n_th)
    assert f"keep {len(screen.frequencies_)} of 501" in sentence
    assert f"{score:.1%}" in sentence


def test_thresholds_that_keep_nothing_give_advice_and_then_recover(sweep):
    explorer = threshold_explorer(sweep)
    assert [control.description for control in explorer.controls.values()] == ["R_th", "N_th"]
    explorer.controls["r_th"].value = 0.999
    assert explorer.canvas.message.startswith("No frequency bin passes r_th=0.999")
    explorer.controls["r_th"].value = 0.5
    assert explorer.canvas.message == ""
    assert explorer.parts[0].startswith("R_th = 0.5 ")


def test_a_sweep_of_one_cell_away_from_the_papers_settings_can_be_shown(data):
    X, y, _ = data.windows()
    one = vk.papers.threshold_sweep(X, y, FS, classifier=GaussianNB(), r_values=0.7, n_values=0.8)
    assert threshold_explorer(one).parts[0].startswith("R_th = 0.7 and N_th = 0.8 ")
    landmarks = trace(accuracy_map(one, "simulated"), "landmarks")
    assert (landmarks.x, landmarks.y, landmarks.marker.symbol) == ((0.7,), (0.8,), ("star",))


def test_a_spectrum_reads_true_against_the_ticks_of_its_lane():
    tone = np.sin(2 * np.pi * 900 * np.arange(1000) / FS)
    spectra = mean_spectra(np.outer([0.1, 0.3, 0.05], tone), np.array(["a", "a", "b"]), FS)
    figure = kept_bins(spectra.index.to_numpy(), {"a": [900], "b": []}, "computed", spectra)
    outline, axis = trace(figure, "spectra"), figure.layout.yaxis
    zeros, ticks = np.reshape(axis.tickvals, (2, 2)).T
    read = float(axis.ticktext[1]) * (outline.y[outline.x == 900] - zeros) / (ticks - zeros)
    np.testing.assert_allclose(read, [0.2, 0.05])


@pytest.mark.parametrize("count", SEGMENT_COUNTS[1:])
def test_the_segments_explorer_equals_scipy(data, count):
    first, second = data.recordings[:2]
    explorer = segments_explorer(first, {"another": second})
    explorer.controls["count"].value = count
    sentence, windows, coherence = explorer.parts
    nperseg = 2 * (1000 // (count + 1))
    _, expected = signal.coherence(
        *first.signals, *second.signals, FS, "hamming", nperseg, nfft=1000
    )
    np.testing.assert_allclose(coherence.data[0].y, expected, atol=1e-9)
    assert sentence.startswith(f"{count} segments")
    assert np.isnan(windows.data[1].x).sum() == count
    hamming_bandwidth = 1.363 * FS / nperseg
    assert np.ptp(trace(coherence, "resolution").x) == pytest.approx(hamming_bandwidth, rel=1e-3)


def test_one_bin_in_twenty_of_pure_noise_crosses_the_drawn_level():
    noises = np.random.default_rng(0).normal(size=(2, 20_000))
    first, second = (vk.Recording(noise, FS) for noise in noises)
    explorer = segments_explorer(first, {"noise": second})
    level = explorer.parts[2].layout.shapes[-1].y0
    _, coherence = signal.coherence(*noises, FS, "hamming", nperseg=4444)
    assert np.mean(coherence > level) == pytest.approx(0.05, abs=0.015)
    explorer.controls["count"].value = 1
    assert "a single segment" in explorer.canvas.message
