"""Files as real instruments wrote them, from the folder that VIBKIT_FILES names."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import vibkit as vk

FOLDER = Path(os.environ.get("VIBKIT_FILES", ""))
CASES = (
    json.loads((FOLDER / "expected.json").read_text("utf-8")) if FOLDER.name else [{"file": "all"}]
)


@pytest.mark.needs("VIBKIT_FILES")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_right_reading_or_the_right_question(case):
    path, fs = FOLDER / case["file"], case["fs"] or 1000
    if case["expect"] == "refuse":
        with pytest.raises(ValueError, match="spectrum, not a waveform"):
            vk.read(path)
        return
    try:
        recording = vk.read(path)
        assert case["expect"] != "ask"
    except ValueError as question:
        assert case["expect"] != "load", question
        answers = {"fs": fs, "channels": case["channels"]}
        recording = vk.read(path, **{k: v for k, v in answers.items() if f"{k}=" in str(question)})
    assert recording.fs == pytest.approx(fs, rel=1e-4)
    assert recording.signals.shape == (len(case["channels"]), case["n_samples"])
    assert recording.gaps == ()
    first = recording.signals[0].astype(float)
    assert [first[0], np.sqrt(np.mean(first**2))] == pytest.approx(
        [case["first_value"], case["rms"]]
    )
    if case["channels"][0]:
        assert list(recording.channels) == case["channels"]
