import pickle

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score

import vibkit as vk
from vibkit.datasets import Gearbox, make_gearbox, make_switchgear, simulate_gearbox
from vibkit.diagnosis.spectral import ShrunkLDA

KNOWN = ["normal", "unbalance", "outer race"]
RIG = Gearbox(31, vk.GearPair(17, 29), vk.Bearing(8, 7, 33), 280, 700, 1600)  # not the default


@pytest.fixture(scope="module")
def model():
    data = make_gearbox(20, 1, KNOWN, rig=RIG)
    return vk.Diagnoser().fit(data.recordings, data.labels)


def fan(seed, fs=400, seconds=20, unbalance=0.0):
    """A phone on a fan: gravity, noise, and a speed that differs a little from run to run."""
    rng = np.random.default_rng(seed)
    angle = 2 * np.pi * rng.normal(23, 0.1) * np.arange(round(fs * seconds)) / fs
    x = 9.81 + (0.1 + unbalance) * np.sin(angle) + 0.05 * np.sin(5 * angle)
    return vk.Recording(x + rng.normal(0, 0.05, len(x)), fs, "z", "m/s^2", f"fan {seed}")


def test_known_conditions_are_named_and_a_new_fault_is_unknown(model):
    data = make_gearbox(15, 2, [*KNOWN, "chipped tooth"], rig=RIG)
    assert (
        model.score(data.recordings, np.char.replace(data.labels, "chipped tooth", "unknown"))
        > 0.88
    )
    assert model.calibration_["normal"] == "recordings"


def test_the_evidence_points_at_the_faults_own_line(model):
    verdict = model.diagnose(simulate_gearbox("outer race", rig=RIG, seed=5, scatter=0))
    assert (verdict.label, verdict.nearest, verdict.confidence) == ("outer race", "outer race", 1)
    envelope_lines = verdict.evidence[verdict.evidence["view"].str.startswith("envelope")]
    assert envelope_lines["at"].iloc[0] == pytest.approx(4 * (1 - 7 / 33), abs=0.07)
    assert verdict.conditions.loc["normal", "p-value"] <= 0.05
    assert "Simulated data" in verdict.to_html()


def test_it_says_when_the_speed_is_outside_its_training(model):
    assert model.diagnose(simulate_gearbox(rig=RIG, scatter=0)).notes == ()
    faster = simulate_gearbox(rig=Gearbox(**vars(RIG) | {"shaft_hz": 45}))
    assert "45.0 Hz, is outside the range" in model.diagnose(faster).notes[0]


def test_in_hz_on_the_switchgear_and_inside_scikit_learn():
    data = make_switchgear(45, 3)
    assert cross_val_score(vk.Diagnoser(), data.recordings, data.labels, cv=2).mean() > 0.88


def test_one_healthy_recording_is_enough_for_normal_or_unknown():
    model = pickle.loads(pickle.dumps(vk.Diagnoser().fit([fan(0)])))
    assert model.calibration_ == {"normal": "blocks of time"}
    assert np.mean(model.predict([fan(seed) for seed in range(1, 21)]) == "normal") >= 0.9
    verdict = model.diagnose(fan(30, unbalance=0.4))
    assert (verdict.label, verdict.nearest) == ("unknown", "normal")
    assert verdict.evidence["at"][0] == pytest.approx(23, abs=2.5)
    assert model.diagnose(fan(31, fs=402)).label == "normal"  # a phone's clock


def test_units_offsets_and_a_dead_channel_do_not_change_the_verdicts():
    def odd(recording):
        signals = [1e-6 * recording.signals[0] - 5, np.full(recording.n_samples, 0.1)]
        return vk.Recording(signals, recording.fs)

    new = fan(1, unbalance=0.4)
    expected = vk.Diagnoser().fit([fan(0)]).diagnose(new).conditions
    found = vk.Diagnoser().fit([odd(fan(0))]).diagnose(odd(new)).conditions
    np.testing.assert_allclose(found, expected, rtol=0.01)


def test_a_jump_at_a_gap_is_not_vibration():
    model, recording = vk.Diagnoser().fit([fan(0)]), fan(1)
    gaps = np.arange(500, recording.n_samples, 500)
    jumpy = recording.signals + 40 * (np.arange(recording.n_samples) // 500)
    assert model.diagnose(recording.replace(signals=jumpy, gaps=gaps)).label == "normal"
    assert model.diagnose(recording.replace(signals=jumpy)).label == "unknown"


@pytest.mark.parametrize(
    ("speeds", "groups", "held_out"),
    [
        ([10, 15, 20], None, "blocks of time"),
        ([10, 15, 20], "abc", "blocks of time"),
        ([10, 10.1, 20, 20], None, "recordings"),
        ([10, 10.1, 20, 20], "abab", "recordings"),
        ([10, 10.1, 20, 20], "aabb", "blocks of time"),
    ],
)
def test_only_repeats_of_a_speed_are_held_out_whole(speeds, groups, held_out):
    recordings = [fan(seed, seconds=8).with_speed(hz) for seed, hz in enumerate(speeds)]
    model = vk.Diagnoser().fit(recordings, groups=groups and list(groups))
    assert model.calibration_["normal"] == held_out


def test_a_nominal_speed_that_is_slightly_off_hides_no_fault():
    healthy = make_gearbox(24, 1, ["normal"], rig=RIG).recordings
    faulty = make_gearbox(20, 2, ["outer race"], rig=RIG, severity=1.3).recordings
    model = vk.Diagnoser().fit([each.with_speed(31) for each in healthy])
    assert model.score([each.with_speed(31) for each in faulty], ["unknown"] * 20) >= 0.9


def test_names_stay_text_in_html():
    model = vk.Diagnoser(normal="<i>").fit([fan(0).replace(channels="<u>")])
    page = model.diagnose(fan(1).replace(channels="<u>", name="<script>")).to_html()
    assert not any(tag in page for tag in ("<i>", "<u>", "<script>"))


@pytest.mark.parametrize("width", [5, 200])
def test_the_classifier_is_scikit_learns_shrunk_lda(width):
    X, new = np.random.default_rng(0).normal(size=(2, 60, width))
    y = np.arange(60) % 3
    theirs = LinearDiscriminantAnalysis("lsqr", shrinkage=width / (60 + width)).fit(X, y)
    assert list(ShrunkLDA().fit(X, y).predict(new)) == list(theirs.predict(new))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"fs": 4200}, "sampling rate of 4200"),
        ({"channels": ["x", "y"]}, "channels"),
        ({"units": "V"}, "units"),
        ({"turns": None}, "with_speed"),
        ({"turns": [0, 0.03, 0.06]}, "too short"),
    ],
)
def test_a_recording_that_does_not_match_training_is_refused(model, changes, words):
    with pytest.raises(ValueError, match=words):
        model.diagnose(simulate_gearbox(rig=RIG).replace(**changes))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([],), "empty"),
        ((fan(0),), "list of recordings"),
        (([fan(0)], ["broken"]), "healthy label"),
        (([fan(0, seconds=1)],), "too little of 'normal'.*1.52 s"),
        (([fan(0), fan(1).with_speed(23)],), "'fan 0' has none"),
        (([np.zeros(999)],), "Recording objects"),
    ],
)
def test_bad_training_data_says_what_to_change(arguments, words):
    with pytest.raises(ValueError, match=words):
        vk.Diagnoser().fit(*arguments)
