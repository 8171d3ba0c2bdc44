"""The tour's explorer shows the chosen fault, and the verdicts of the model that it was given."""

import numpy as np
import pytest

import vibkit as vk
from vibkit.lessons.start_here.explorers import fault_explorer


@pytest.fixture(scope="module")
def explorer():
    data = vk.datasets.make_switchgear(seed=0)
    X, y, _ = data.windows()
    return fault_explorer(vk.papers.switchgear.pipeline(data.fs).fit(X, y), seed=1)


def tally(parts):
    bars = parts[2].data[0]
    return dict(zip(bars.y, bars.x, strict=True))


@pytest.mark.parametrize(
    ("fault", "severity", "verdict"),
    [
        ("loose bolt", 0.0, "normal"),
        ("loose bolt", 0.05, "normal"),
        ("loose bolt", 1.0, "loose bolt"),
        ("switch fault", 1.0, "switch fault"),
        ("loose flange", 1.0, "loose flange"),
        ("loose flange + loose bolt", 1.0, "unknown"),
    ],
)
def test_most_records_get_the_expected_verdict(explorer, fault, severity, verdict):
    counts = tally(explorer.draw(fault, severity))
    assert sum(counts.values()) == 20
    assert counts[verdict] >= 15


def test_a_half_grown_fault_is_often_unknown(explorer):
    assert tally(explorer.draw("loose bolt", 0.4))["unknown"] >= 5


def test_the_spectrum_is_that_of_the_chosen_record(explorer):
    _, drawn = explorer.draw("loose flange", 0.7)[1].data
    x = vk.datasets.simulate_switchgear("loose flange", severity=0.7, seed=1).signals[0]
    hann = np.hanning(1001)[:-1]
    expected = np.abs(np.fft.rfft(hann * (x - x.mean()))) / 250
    np.testing.assert_allclose(drawn.x, np.arange(10, 2501, 10))
    np.testing.assert_allclose(drawn.y, expected[1:251], atol=1e-7)


def test_severity_zero_looks_and_sounds_healthy(explorer):
    bolt, flange = explorer.draw("loose bolt", 0.0), explorer.draw("loose flange", 0.0)
    healthy, drawn = bolt[1].data
    np.testing.assert_allclose(drawn.y, healthy.y)
    assert bolt[3].data == flange[3].data != explorer.draw("loose bolt", 1.0)[3].data


def test_the_sentence_gives_the_verdict_on_the_record_that_is_drawn():
    shown = vk.datasets.simulate_switchgear("loose bolt", seed=3).signals[0]

    class KnowsOneRecord:
        def predict(self, X):
            return np.where((shown == X).all(axis=1), "switch fault", "normal")

    sentence = fault_explorer(KnowsOneRecord(), seed=3).parts[0]
    assert "“switch fault”" in sentence
    assert " 1 of 20 " in sentence
