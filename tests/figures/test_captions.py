"""A figure says "measured" only of data that is known to be."""

import pytest

import vibkit as vk

BARE = vk.Recording([0, 1, 0, -1], 4)
MEASURED, SIMULATED = BARE.replace(measured=True), BARE.replace(simulated=True)


@pytest.mark.parametrize(
    ("recordings", "caption"),
    [
        ([BARE], "Data as supplied"),
        ([MEASURED], "Measured data"),
        ([MEASURED, BARE], "Data as supplied"),
        ([MEASURED, SIMULATED], "Simulated data"),
    ],
)
def test_the_caption_claims_no_more_than_was_stated(recordings, caption):
    assert caption in vk.figures.waveform(*recordings).layout.title.text
