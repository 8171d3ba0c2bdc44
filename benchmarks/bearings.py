"""Score the bearing verdict and the speed estimate on every rig, and on simulated bearings.

python -m benchmarks.bearings     (needs `vibkit fetch`; takes about five minutes)
"""

import numpy as np
import pandas as pd

import vibkit as vk
from tests.support.bearings import machine, random_case
from vibkit.diagnosis.bearing import DEFECTS

sets = vk.datasets
RACES = ["outer", "inner"]
# For each of phm09's shafts: input turns to one of its own, the channel, and its bearings' defects.
SHAFTS = {
    "input": (1, 0, {4: "ball", 5: "inner", 6: "inner", 7: "inner"}),
    "idler": (3, 0, {5: "ball", 6: "ball", 8: "ball"}),
    "output": (5, 1, {5: "outer", 6: "outer", 8: "outer"}),
}


def measured_cases(data):
    """Yield the rig, the recording, its channel and bearing, and the truth."""
    for rig, channel, bearing in [
        ("cwru", 0, sets.CWRU_BEARING),
        ("cwru_fan_end", 1, sets.CWRU_FAN_BEARING),
        ("adi", 0, sets.ADI_BEARING),
        ("ims", 0, sets.IMS_BEARING),
        ("brito", 0, sets.CWRU_BEARING),  # its own is not stated, and any name would be wrong
    ]:
        for recording, truth in zip(data[rig].recordings, data[rig].labels, strict=True):
            if truth != "degrading":  # nobody knows the truth there
                yield rig, recording, channel, bearing, truth
    for shaft, (step, channel, defects) in SHAFTS.items():
        for recording, case in zip(
            data["phm09"].recordings, data["phm09"].table["case"], strict=True
        ):
            truth = defects.get(int(case[-1]), "normal" if case == "spur 1" else "other")
            geared = recording.replace(turns=recording.turns[::step])
            yield f"phm09 {shaft}", geared, channel, sets.PHM09_BEARING, truth


def simulated_cases():
    for seed in range(1000, 1100):
        bearing, settings = random_case(seed)
        for defect in (*DEFECTS, None):
            truth = defect or ("other" if settings["knock_order"] else "normal")
            yield "simulated", machine(bearing, defect, **settings), 0, bearing, truth


def verdicts(cases, error=0.0):
    """With an `error`, the speed is stated that far out: too high and too low by turns."""
    rows = []
    for number, (rig, recording, channel, bearing, truth) in enumerate(cases):
        if error:
            recording = recording.with_speed(recording.shaft_hz * (1 + error * (-1) ** number))
        verdict = vk.diagnose_bearing(recording, bearing, channel)
        evidence = verdict.lines["evidence"].fillna(0)
        rows.append([rig, truth, verdict.label, evidence.idxmax(), evidence.max()])
    return pd.DataFrame(rows, columns=["rig", "truth", "label", "likeliest", "evidence"])


def is_wrong(table):
    return table["label"].isin(DEFECTS) & (table["label"] != table["truth"])


def show(title, table):
    print(f"\n{title}\n")
    print(
        "| Rig | Race faults named | Race faults normal | Ball faults named "
        "| Wrong defect | Healthy normal |"
    )
    print("|---|---|---|---|---|---|")
    parts = dict(list(table.groupby("rig", sort=False)))
    if len(parts) > 1:
        parts |= {"All": table, "All but phm09": table[~table["rig"].str.startswith("phm09")]}
    for rig, part in parts.items():
        is_right, is_race = part["label"] == part["truth"], part["truth"].isin(RACES)
        counts = [
            is_right[is_race],
            part["label"][is_race] == "normal",
            is_right[part["truth"] == "ball"],
            is_wrong(part),
            is_right[part["truth"] == "normal"],
        ]
        cells = [f"{each.sum()} of {len(each)}" if len(each) else "" for each in counts]
        print(f"| {rig} | {' | '.join(cells)} |", flush=True)


def with_a_rig_left_out(table):
    """Judge each rig at the threshold of evidence that suits the other rigs best."""

    def at(threshold, part):
        unnamed = part["label"].replace(dict.fromkeys(DEFECTS, "no clear signature"))
        return part.assign(label=part["likeliest"].where(part["evidence"] >= threshold, unnamed))

    def merit(part):  # a wrong name costs as much as three right ones gain
        return part["label"].isin(DEFECTS).sum() - 4 * is_wrong(part).sum()

    machines, parts = table["rig"].str.split("[ _]").str[0], []
    for name, part in table.groupby(machines, sort=False):
        others = table[machines != name]
        threshold = max(np.arange(0.5, 3, 0.05), key=lambda each: merit(at(each, others)))
        parts.append(at(threshold, part))
        print(f"Without {name}, the best threshold is {threshold:.2f}.")
    return pd.concat(parts)


def speeds(data):
    print("\n| Rig | Speed within 0.5% | Refused | Further out | Worst |\n|---|---|---|---|---|")
    for rig, each in data.items():
        errors = []
        for recording in each.recordings:
            truth = 1 / np.diff(recording.turns).mean()  # only phm09's is from a tachometer
            for nameplate in 0.97 * truth, 1.03 * truth:
                try:
                    errors.append(abs(vk.estimate_speed(recording, nameplate) / truth - 1))
                except ValueError:
                    errors.append(np.nan)
        errors = np.array(errors)
        print(
            f"| {rig} | {np.sum(errors <= 0.005)} of {len(errors)} | {np.isnan(errors).sum()} "
            f"| {np.sum(errors > 0.005)} | {np.nan_to_num(errors).max():.2%} |",
            flush=True,
        )


if __name__ == "__main__":
    names = ["cwru", "cwru_fan_end", "adi", "ims", "brito", "phm09"]
    data = {name: getattr(sets, f"fetch_{name}")(download=False) for name in names}
    table = verdicts(measured_cases(data))
    show("At the speed that each rig gives", table)
    show("With each rig left out of the choice of threshold", with_a_rig_left_out(table))
    # Two phm09 cases show an inner race's comb against their labels, which sways that choice.
    others = table[~table["rig"].str.startswith("phm09")]
    show("The same without phm09", with_a_rig_left_out(others))
    show("With a nameplate speed 3% out", verdicts(measured_cases(data), 0.03))
    show("Simulated, with a nameplate speed 3% out", verdicts(simulated_cases(), 0.03))
    speeds(data)
