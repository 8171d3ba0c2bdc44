"""The diagnoser on the measured recordings, which VIBKIT_DATA must hold."""

import numpy as np
import pytest
from scipy.io import savemat

import vibkit as vk
from benchmarks import verdicts
from benchmarks.situations import seconds, stopped

pytestmark = pytest.mark.needs("VIBKIT_DATA")


@pytest.fixture(scope="module")
def gearbox():
    return vk.datasets.fetch_phm09(download=False)


def shares(counts):
    return {what: hits / total for what, (hits, total) in counts.items()}


def test_no_spoiler_lets_more_than_one_more_fault_through(gearbox):
    passed = {what: hits for what, (hits, _) in verdicts.spoiled_baselines(gearbox, [35]).items()}
    assert passed["faults called normal: no spoiler"] == 0
    assert max(passed.values()) <= 1


def test_two_states_with_one_run_each(gearbox):
    found = shares(verdicts.unstated_states(gearbox))
    assert found["healthy called normal"] >= 0.8 and found["faults called normal"] <= 0.05


def test_a_new_speed(gearbox):
    found = shares(verdicts.new_speeds(gearbox))
    assert found["healthy called normal"] >= 0.9 and found["faults named"] >= 0.88
    assert found["faults called normal"] <= 0.03
    assert found["healthy-only baseline: faults called normal"] <= 0.05


def test_stated_speeds_late_faults_and_unbalance(gearbox):
    found = shares(verdicts.awkward_recordings(gearbox))
    assert found["named rightly"] == 1
    assert found["named rightly from a nominal speed + 0%"] >= 0.95
    assert found["named rightly from a nominal speed + 3%"] >= 0.9
    assert found["a fault in the last 40%: timed"] == 1
    assert found["a fault in the last 40%: called normal"] == 0
    assert found["1x up by 8.7 dB: called normal"] == 0


def test_no_fault_is_normal_at_a_new_load_or_on_other_rigs():
    assert verdicts.new_loads()["faults called normal"] == (0, 9)
    found = shares(verdicts.other_rigs())
    assert found["adi: faults called normal"] == found["ims after index 560: called normal"] == 0
    assert found["adi: healthy called normal"] == found["ims, stopped: not judged"] == 1
    assert found["ims before index 500: called normal"] >= 0.95


def test_the_readmes_program_on_an_untidy_folder(gearbox, tmp_path):
    def save(recording, name):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        savemat(tmp_path / name, {"x": recording.signals.T, "fs": recording.fs})

    first, second, faulty, *_ = verdicts.pick(gearbox, "shaft_hz == 40").recordings
    save(seconds(first, 0, 2), "machine/normal/one.mat")
    save(seconds(first, 0, 2), "machine/normal/one - Copy.mat")
    save(seconds(first, 2, 4), "machine/normal/two.mat")
    save(stopped(seconds(second, 0, 2), np.random.default_rng(0)), "machine/normal/off.mat")
    save(seconds(second, 2, 4), "healthy.mat")
    save(faulty, "faulty.mat")

    data = vk.read_folder(tmp_path / "machine")
    model = vk.Diagnoser().fit(data.recordings, data.labels)
    new = [vk.read(tmp_path / name) for name in ("healthy.mat", "faulty.mat")]
    report = vk.save_report(model, new, tmp_path / "report.html").read_text("utf-8")
    assert report.index("<strong>normal</strong>") < report.index("<strong>unknown</strong>")
    assert "is a copy of" in report and "off.mat" in report
