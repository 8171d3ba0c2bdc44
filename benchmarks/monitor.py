"""The monitor beside three simple rules, on runs to failure: python -m benchmarks.monitor

It needs `vibkit fetch ims`. It also uses FEMTO-ST's learning set if VIBKIT_DATA has a folder femto
with a .npz file for each life, whose `milli_g` is shaped (snapshot, channel, sample) at 25.6 kHz.
"""

import functools
import os
from pathlib import Path

import numpy as np
from scipy import stats

import vibkit as vk


def alarms(healthy, later):
    """Whether each rule is in alarm at each later recording. One not judged changes nothing."""
    states = vk.Monitor().fit(healthy).track(later)["state"]
    found = {"Monitor": states.where(states != "not judged").ffill().isin(["alert", "danger"])}
    for name, measure in ("RMS", vk.rms), ("kurtosis", lambda x: stats.kurtosis(x, axis=1)):
        usual, now = ([measure(each.signals) for each in some] for some in (healthy, later))
        found[f"{name} + 3 sigma"] = (now > np.mean(usual, 0) + 3 * np.std(usual, 0)).any(axis=1)
        if name == "RMS":
            found["RMS x 2"] = (now > 2 * np.mean(usual, 0)).any(axis=1)
    return {rule: np.asarray(is_on) for rule, is_on in found.items()}


def changes(is_on):
    return int(np.count_nonzero(np.diff(np.r_[False, is_on])))


def lasting_from(is_on):
    """The position from which the alarm stays on; one past the end if it ends off."""
    return len(is_on) - int(np.argmin(np.r_[is_on[::-1], False]))


@functools.cache
def week():
    return vk.datasets.fetch_ims()


def ims():
    """For each rule and bearing: the index of the first alarm, of the lasting one, and changes."""
    data = week()
    index, found = np.r_[data.table["index"][24:-2], np.nan], {}
    for bearing in range(4):
        own = [each.select(bearing) for each in data.recordings[:-2]]  # it stopped for the last two
        for rule, is_on in alarms(own[:24], own[24:]).items():
            first = index[np.argmax(np.r_[is_on, True])]
            found.setdefault(rule, []).append((first, index[lasting_from(is_on)], changes(is_on)))
    return {rule: np.array(rows) for rule, rows in found.items()}


def femto():
    """For each rule and life: the lasting alarm's start, the share of early alarms, and changes."""
    found = {}
    for path in sorted(Path(os.environ.get("VIBKIT_DATA", ""), "femto").glob("*.npz")):
        life = [vk.Recording(x, 25_600, units="mg") for x in np.load(path)["milli_g"]]
        for rule, is_on in alarms(life[7:23], life[23:]).items():
            early = is_on[: int(0.4 * len(life)) - 23].mean()
            row = (23 + lasting_from(is_on)) / len(life), early, changes(is_on)
            found.setdefault(rule, []).append(row)
    return {rule: np.array(rows) for rule, rows in found.items()}


if __name__ == "__main__":
    np.set_printoptions(precision=2, suppress=True)
    for experiment in ims, femto:
        print(experiment.__doc__)
        for rule, rows in experiment().items():
            print(f"  {rule}:", *rows.T)
