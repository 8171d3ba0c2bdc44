"""Score the diagnoser and both papers' methods per recording, on the same splits.

python -m benchmarks.accuracy     (needs `vibkit fetch phm09`; takes about twenty minutes)
With --no-papers it scores the diagnoser alone, in about two.
"""

import itertools
import sys

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, PredefinedSplit

import vibkit as vk
from vibkit.papers import gearbox, switchgear


def diagnoser(train, test):
    """Like every method here: return the test recordings' labels and nearest conditions."""
    model = vk.Diagnoser().fit(train.recordings, train.labels)
    verdicts = [model.diagnose(recording) for recording in test.recordings]
    return np.array([(verdict.label, verdict.nearest) for verdict in verdicts]).T


def inner_folds(train, groups):
    """Validate as the test will: on other speeds if there are repeats, else on later windows."""
    if train.table["repeat"].nunique() > 1:
        return list(
            LeaveOneGroupOut().split(groups, groups=train.table["shaft_hz"].to_numpy()[groups])
        )
    is_late = pd.Series(groups).groupby(groups).rank(method="first", pct=True) > 0.5
    return list(PredefinedSplit(is_late.astype(int)).split())


def gearbox_paper(train, test):
    """Both of its searches, in turn, on half-second windows. It has no answer "unknown"."""
    X, y, groups = train.windows(0.5)
    folds, best = inner_folds(train, groups), []
    for level, kpca in itertools.product((3, 4, 5), (gearbox.LINEAR, gearbox.Kernel("rbf", 16))):
        features = vk.WaveletPacketStats(level=level).fit_transform(X)
        row = gearbox.svm_search(features, y, gearbox.reducer(kpca), cv=folds).iloc[0]
        best.append(
            (row["accuracy"], gearbox.pipeline("db4", level, kpca, row["kernel"], row["C"]))
        )
    model = max(best, key=lambda pair: pair[0])[1].fit(X, y)
    X, _, groups = test.windows(0.5)
    return [vk.majority_vote(model.predict(X), groups)] * 2


def switchgear_paper(train, test):
    """At its own rate and record length, with thresholds searched well below its own."""
    train, test = (
        vk.Dataset([r.resampled(10_000) for r in data.recordings], data.labels, data.table)
        for data in (train, test)
    )
    X, y, groups = train.windows(0.1)
    pairs = [
        (0, 0),
        (0.1, 0.3),
        (0.2, 0.3),
        (0.35, 0.15),
    ]  # its own keep no bin here, and (0, 0) all
    grid = [{"screen__r_th": [r_th], "screen__n_th": [n_th]} for r_th, n_th in pairs]
    namer = switchgear.pipeline(10_000, cascade=vk.TunedSVC())
    namer = GridSearchCV(namer, grid, cv=inner_folds(train, groups)).fit(X, y).best_estimator_
    # The same stretch of time from every recording is held out together.
    blocks = np.ceil(5 * pd.Series(groups).groupby(groups).rank(method="first", pct=True))
    cascade = vk.CascadeClassifier().fit(namer[0].transform(X), y, blocks)
    X, _, groups = test.windows(0.1)
    answers = cascade.predict(namer[0].transform(X)), namer.predict(X)
    return [vk.majority_vote(each, groups) for each in answers]


def score_new_speeds(method, data):
    """Whether the nearest condition is right, for each recording with its speed held out."""
    speeds = data.table["shaft_hz"].to_numpy()
    right = np.zeros(len(data), bool)
    for speed in np.unique(speeds):
        test = data.subset(speeds == speed)
        right[speeds == speed] = method(data.subset(speeds != speed), test)[1] == test.labels
    return right


def score_new_faults(method, data, is_training):
    """Leave each fault out in turn. For each recording: is it unknown then, and known otherwise?"""
    test = data.subset(~is_training)
    faults = sorted(set(data.labels) - {"normal"})
    labels = np.array(
        [method(data.subset(is_training & (data.labels != f)), test)[0] for f in faults]
    )
    left_out = test.labels == np.array(faults)[:, None]
    known = np.sum((labels == test.labels) & ~left_out, axis=0) / np.sum(~left_out, axis=0)
    return (labels == "unknown")[left_out], known


def shown(scores):
    """A mean with its 95% interval. Each recording is one trial, however often it was tested."""
    low, high = vk.accuracy_interval(round(np.sum(scores)), len(scores))
    return f"{np.mean(scores):.1%} ({low:.0%} to {high:.0%})"


def measured(methods):
    data = vk.datasets.fetch_phm09()
    print(
        "| phm09 | New speed: nearest is right | Left-out fault is unknown | Known named rightly |"
    )
    for method in methods:
        faults = score_new_faults(method, data, (data.table["repeat"] == 1).to_numpy())
        print(
            "|",
            " | ".join([method.__name__, *map(shown, [score_new_speeds(method, data), *faults])]),
            "|",
            flush=True,
        )


def simulated():
    print("| Simulator | Left-out fault is unknown | Known named rightly | Healthy flagged |")
    gears = vk.datasets.make_gearbox(80, 2027, ["normal", *vk.datasets.GEARBOX_FAULTS])
    in_hz = vk.Dataset([each.replace(turns=None) for each in gears.recordings], gears.labels)
    machines = {"gearbox in orders": gears, "gearbox in Hz": in_hz}
    for name, data in (machines | {"switchgear": vk.datasets.make_switchgear(80, 2027)}).items():
        is_training = np.arange(len(data)) % 2 == 0
        unknown, known = score_new_faults(diagnoser, data, is_training)
        flagged = 1 - known[data.labels[~is_training] == "normal"]
        print("|", " | ".join([name, *map(shown, [unknown, known, flagged])]), "|", flush=True)

    print("| One 12 s healthy baseline (mean of 5) | Healthy flagged | Faults flagged |")
    for name, data in machines.items():
        flagged = []
        for seed in range(5):
            baseline = vk.datasets.simulate_gearbox(seconds=12, seed=seed)
            baseline = baseline.replace(turns=None) if data is in_hz else baseline
            flagged.append(vk.Diagnoser().fit([baseline]).predict(data.recordings[::2]) != "normal")
        flagged, is_healthy = np.mean(flagged, axis=0), data.labels[::2] == "normal"
        print(
            f"| {name} | {shown(flagged[is_healthy])} | {shown(flagged[~is_healthy])} |", flush=True
        )


if __name__ == "__main__":
    simulated()
    measured(
        [diagnoser] if "--no-papers" in sys.argv else [diagnoser, gearbox_paper, switchgear_paper]
    )
