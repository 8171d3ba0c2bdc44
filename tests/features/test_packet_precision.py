import numpy as np
import pytest

import vibkit as vk


@pytest.mark.parametrize("scale", [1e-25, 1e-9, 1, 2e9, 1e25])
def test_float32_windows_give_the_same_features_in_float32_in_any_unit(scale):
    noise = np.random.default_rng(0).standard_t(4, (5, 2, 2000))
    X = (scale * (noise + 100 + 30 * np.sin(np.arange(2000) / 9))).astype(np.float32)
    single, double = (vk.WaveletPacketStats().fit_transform(X.astype(kind)) for kind in "fd")
    assert (single.dtype, double.dtype) == (np.float32, np.float64)
    units = np.tile([scale] * 4 + [1] * 6, 32)
    np.testing.assert_allclose(single / units, double / units, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("kind", [np.float32, np.float64, np.int16])
def test_a_band_that_holds_only_rounding_is_zero_in_any_precision(kind):
    steps = np.random.default_rng(0).integers(-99, 99, (3, 64)).repeat(8, axis=1).astype(kind)
    bands = vk.WaveletPacketStats("haar", 3).fit_transform(steps).reshape(3, 8, 10)
    assert not bands[:, 1:].any() and bands[:, 0, 1].all()
