import numpy as np
import pytest

import vibkit as vk
from vibkit.datasets import simulate_gearbox
from vibkit.features.line_spectra import LineSpectra


@pytest.mark.parametrize("features", [LineSpectra(4096, 32, 25), LineSpectra(4096, 4096, None)])
def test_band_levels_are_mean_squares_and_windows_cover_all_but_the_gaps(features):
    time = np.arange(30 * 4096) / 4096
    x = 3 * np.sin(2 * np.pi * 600 * time) + np.random.default_rng(0).normal(0, 0.01, len(time))
    recording = vk.Recording(x + 9.81, 4096, gaps=[20 * 4096]).with_speed(24)
    rows, spans = features.describe(recording)
    columns = features.columns(recording.channels)
    levels = rows[:, columns["view"] == "band level"]
    np.testing.assert_allclose(levels.max(axis=1), 10 * np.log10(3**2 / 2), atol=0.01)
    tallest = columns[columns["view"] == "spectrum"]["at"][rows[0].argmax()]
    assert tallest == pytest.approx(25 if features.in_orders else 600, rel=0.01)
    assert (spans[0, 0], spans[-1, 1]) == pytest.approx((0, 30), abs=0.05)
    assert np.all(spans[1:, 0] <= spans[:-1, 1] + 1e-9)
    assert not np.any((spans[:, 0] < 19.999) & (spans[:, 1] > 20.001))


def test_pooling_fine_cells_equals_describing_in_wide_ones():
    features, recording = LineSpectra(4096, 22, 25), simulate_gearbox("outer race")
    pooled = features.pooled(features.transform(recording))
    np.testing.assert_allclose(pooled, features.untracked.transform(recording), atol=0.3)
