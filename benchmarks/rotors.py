"""Score the rotor verdict on four rigs, each against its own healthy recordings.

python -m benchmarks.rotors     (needs `vibkit fetch`; takes under a minute)
"""

import pandas as pd

import vibkit as vk


def verdicts(data, baseline, error=0.0):
    """Judge all but the baseline, with each stated speed out by the share `error`."""
    rows = []
    for recording, facts in zip(data.recordings, data.table.to_dict("records"), strict=True):
        if recording not in baseline:
            stated = recording.with_speed(recording.shaft_hz * (1 + error))
            rows.append(facts | {"verdict": vk.diagnose_rotor(stated, baseline).label})
    return pd.DataFrame(rows)


def healthy(data):
    return data.subset(data.labels == "normal").recordings


def halves(recordings):
    """Judge each half of a healthy recording against its other half."""
    for recording in recordings:
        middle = recording.n_samples // 2
        first, second = recording.cut(slice(middle)), recording.cut(slice(middle, None))
        yield from (vk.diagnose_rotor(*pair).label for pair in [(first, second), (second, first)])


def show(title, table):
    print(f"\n{title}\n{pd.crosstab(table['label'], table['verdict'])}", flush=True)


if __name__ == "__main__":
    adi = vk.datasets.fetch_adi(download=False)
    for error in 0, -0.03, 0.03:
        table = verdicts(adi, healthy(adi), error)
        show(f"adi, with the stated speed out by {error:.0%}", table)
        graded = table.query("label == 'unbalance' and grade != 'very light'")["verdict"]
        bearings = table.query("label in ['inner', 'outer', 'ball']")["verdict"]
        blamed = bearings.isin(["unbalance", "misalignment"]).sum()
        print(f"Light to very heavy named: {(graded == 'unbalance').sum()} of {len(graded)}")
        print(f"Bearing faults called unbalance or misalignment: {blamed} of {len(bearings)}")
    print("\nadi, healthy halves:", list(halves(healthy(adi))))
    for name in "brito", "cwru":
        data = getattr(vk.datasets, f"fetch_{name}")(download=False)
        show(name, verdicts(data, healthy(data)))
    ims = vk.datasets.fetch_ims("small", download=False)
    show("ims (model-labelled), against its first day", verdicts(ims, ims.recordings[:6]))
