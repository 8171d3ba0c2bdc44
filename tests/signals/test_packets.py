import numpy as np
import pytest
import pywt
from hypothesis import given
from hypothesis import strategies as st

import vibkit as vk

orthogonal = st.sampled_from(["haar", "db3", "db4", "db6", "sym5", "coif2"])


@given(orthogonal | st.just("bior2.2"), st.integers(1, 5), st.integers(400, 900))
def test_packets_equal_pywavelets_after_dropping_the_odd_samples(wavelet, level, n):
    x = np.random.default_rng(n).normal(size=(2, n))
    tree = pywt.WaveletPacket(x[:, : n - n % 2**level], wavelet, "periodization", level)
    expected = np.stack([node.data for node in tree.get_level(level, "freq")], axis=1)
    np.testing.assert_allclose(vk.wavelet_packets(x, wavelet, level), expected, atol=1e-12)


@given(orthogonal, st.integers(1, 5), st.integers(12, 30))
def test_band_energies_sum_to_the_signals(wavelet, level, blocks):
    x = np.random.default_rng(blocks).normal(3, 1, blocks * 2**level)
    assert np.sum(vk.wavelet_packets(x, wavelet, level) ** 2) == pytest.approx(np.sum(x**2))


@pytest.mark.parametrize("band", range(16))
def test_a_tone_is_loudest_in_the_band_named_for_it(band):
    X = np.sin(2 * np.pi * (128 * band + 64) * np.arange(4096) / 4096)[None]
    packets = vk.WaveletPacketStats(fs=4096).fit(X)
    features = dict(zip(packets.get_feature_names_out(), packets.transform(X)[0], strict=True))
    loudest = max((name for name in features if name.endswith("rms")), key=features.get)
    assert loudest == f"ch0 {128 * band}-{128 * band + 128} Hz rms"


def test_offsets_change_nothing_and_a_constant_channel_gives_zeros(gearbox):
    X = gearbox[0][:3, :, :2001].astype(float)
    features = vk.WaveletPacketStats().fit_transform(X)
    assert features.shape == (3, 320)
    np.testing.assert_allclose(vk.WaveletPacketStats().fit_transform(X + 9.81), features, atol=1e-9)
    X[:, 0] = 0.1
    assert not vk.WaveletPacketStats().fit_transform(X)[:, :160].any()


@pytest.mark.parametrize(
    ("settings", "X", "words"),
    [
        ({}, np.ones((2, 50)), "too short for db4 at level 4"),
        ({}, np.ones((2, 500, 2)), "time on the last axis"),
        ({}, np.full((2, 500), np.nan), "NaN"),
        ({"wavelet": "db"}, np.ones((2, 500)), "no discrete wavelet"),
        ({"level": 0}, np.ones((2, 500)), "level must be"),
    ],
)
def test_bad_input_says_what_to_change(settings, X, words):
    with pytest.raises(ValueError, match=words):
        vk.WaveletPacketStats(**settings).fit(X)
