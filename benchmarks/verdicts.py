"""The diagnoser's verdicts in awkward situations: python -m benchmarks.verdicts

It needs `vibkit fetch`, and takes a few minutes. Each function returns counts as (so many, out of).
"""

import itertools

import numpy as np

import vibkit as vk
from benchmarks.situations import lifted, seconds, spliced, spoilers

SPEEDS = (30, 35, 40, 45, 50)


def pick(data, query):
    return data.subset(data.table.eval(query))


def fit(data):
    return vk.Diagnoser().fit(data.recordings, data.labels)


def count(hits):
    return int(np.sum(hits)), np.size(hits)


def spoiled_baselines(data, speeds=SPEEDS):
    """Faults that pass, given four healthy recordings of 2 s at one speed and one spoiler."""
    passed, rng = {}, np.random.default_rng(0)
    for speed in speeds:
        healthy = pick(data, f"shaft_hz == {speed} and label == 'normal'").recordings
        faulty = pick(data, f"shaft_hz == {speed} and label != 'normal'").recordings
        other = pick(data, f"shaft_hz != {speed} and label == 'normal'").recordings[0]
        good = [seconds(each, start, start + 2) for each in healthy for start in (0, 2)]
        filed = seconds(faulty[rng.integers(len(faulty))], 0, 2)
        made = spoilers(seconds(healthy[0], 1, 3), filed, seconds(other, 0, 2), rng)
        for kind, more in {"no spoiler": [], **{k: [each] for k, each in made.items()}}.items():
            labels = vk.Diagnoser().fit(good + more).predict(faulty)
            passed.setdefault(f"faults called normal: {kind}", []).append(labels == "normal")
    return {kind: count(hits) for kind, hits in passed.items()}


def unstated_states(data):
    """Two states with one run each. phm09 has one load here, so unstated speeds stand in."""
    data = vk.Dataset([r.replace(turns=None) for r in data.recordings], data.labels, data.table)
    healthy, faulty = [], []
    for speeds, repeat in itertools.product(itertools.pairwise(SPEEDS), (1, 2)):
        own = pick(data, f"shaft_hz in {speeds}")
        model = fit(pick(own, f"label == 'normal' and repeat == {repeat}"))
        test = pick(own, f"repeat != {repeat}")
        is_normal = model.predict(test.recordings) == "normal"
        healthy += list(is_normal[test.labels == "normal"])
        faulty += list(is_normal[test.labels != "normal"])
    return {"healthy called normal": count(healthy), "faults called normal": count(faulty)}


def new_speeds(data):
    """Each speed is held out in turn."""
    labels, alone = np.empty((2, len(data)), object)
    for speed in SPEEDS:
        train, is_new = pick(data, f"shaft_hz != {speed}"), data.table["shaft_hz"] == speed
        test = data.subset(is_new).recordings
        labels[is_new] = fit(train).predict(test)
        alone[is_new] = fit(pick(train, "label == 'normal'")).predict(test)
    is_healthy = data.labels == "normal"
    return {
        "healthy called normal": count(labels[is_healthy] == "normal"),
        "faults named": count((labels == data.labels)[~is_healthy]),
        "faults called normal": count(labels[~is_healthy] == "normal"),
        "healthy-only baseline: healthy called normal": count(alone[is_healthy] == "normal"),
        "healthy-only baseline: faults called normal": count(alone[~is_healthy] == "normal"),
    }


def awkward_recordings(data):
    """Trained on repeat 1 with its tachometer, and asked about repeat 2."""
    model, test = fit(pick(data, "repeat == 1")), pick(data, "repeat == 2")
    healthy, faulty = pick(test, "label == 'normal'"), pick(test, "label != 'normal'")
    found = {"named rightly": count(model.predict(test.recordings) == test.labels)}
    for error in 0, 0.03:
        speeds = (1 + error) * test.table["shaft_hz"]
        stated = list(map(vk.Recording.with_speed, test.recordings, speeds))
        right = model.predict(stated) == test.labels
        found[f"named rightly from a nominal speed + {error:.0%}"] = count(right)
    for share in 0.4, 0.1:
        pairs = zip(itertools.cycle(healthy.recordings), faulty.recordings)
        verdicts = [model.diagnose(spliced(*pair, share)) for pair in pairs]
        late = f"a fault in the last {share:.0%}"
        found[f"{late}: called normal"] = count([each.label == "normal" for each in verdicts])
        found[f"{late}: timed"] = count([each.changed is not None for each in verdicts])
    unbalanced = [lifted(each, each.shaft_hz, 8.7) for each in healthy.recordings]
    found["1x up by 8.7 dB: called normal"] = count(model.predict(unbalanced) == "normal")
    return found


def new_loads():
    """Trained on cwru at no load, and asked about the same faulty bearings at 3 hp."""
    data = vk.datasets.fetch_cwru()
    model, test = fit(pick(data, "load_hp == 0")), pick(data, "load_hp == 3")
    labels = model.predict(test.recordings)
    return {f"faults called {word}": count(labels == word) for word in ("normal", "unknown")}


def other_rigs():
    """Healthy-only baselines on adi (1 s at each speed) and ims (bearing 1's first day)."""
    adi = vk.datasets.fetch_adi()
    healthy, faulty = (pick(adi, f"label {sign} 'normal'").recordings for sign in ("==", "!="))
    model = vk.Diagnoser().fit([seconds(each, 0, 1) for each in healthy])
    later = model.predict([seconds(each, 1, 2) for each in healthy])
    ims = vk.datasets.fetch_ims()
    first, index = [each.select(0) for each in ims.recordings], ims.table["index"].to_numpy()
    labels = vk.Diagnoser().fit(first[:24]).predict(first)
    return {
        "adi: healthy called normal": count(later == "normal"),
        "adi: faults called normal": count(model.predict(faulty) == "normal"),
        "ims before index 500: called normal": count(labels[24:][index[24:] < 500] == "normal"),
        "ims after index 560: called normal": count(labels[:-2][index[:-2] > 560] == "normal"),
        "ims, stopped: not judged": count(labels[-2:] == "not judged"),
    }


def false_alarms(trials=8):
    """Healthy recordings flagged, with baselines drawn at random from the same pool."""
    ims = pick(vk.datasets.fetch_ims(), "`index` < 480").recordings
    pools = {
        "simulated gearbox": [vk.datasets.make_gearbox(400, 2027, ["normal"]).recordings],
        "simulated switchgear": [vk.datasets.make_switchgear(400, 2027, ["normal"]).recordings],
        "ims before index 480": [[each.select(bearing) for each in ims] for bearing in range(4)],
    }
    found, rng = {}, np.random.default_rng(0)
    for (name, own), size in itertools.product(pools.items(), (4, 10, 40)):
        alarms = []
        for pool in itertools.islice(itertools.cycle(own), trials):
            drawn = [pool[row] for row in rng.permutation(len(pool))[: size + 40]]
            models = [vk.Diagnoser(false_alarm=r).fit(drawn[:size]) for r in (0.01, 0.05, 0.2)]
            alarms.append([model.predict(drawn[size:]) != "normal" for model in models])
        for rate, flagged in zip((0.01, 0.05, 0.2), np.swapaxes(alarms, 0, 1), strict=True):
            found[f"{name}, {size} recordings, false_alarm={rate}"] = count(flagged)
    return found


def show(experiment, *arguments):
    print(f"\n{experiment.__doc__}")
    for what, (hits, total) in experiment(*arguments).items():
        print(f"  {what}: {hits} of {total} ({hits / total:.1%})", flush=True)


if __name__ == "__main__":
    gearbox = vk.datasets.fetch_phm09()
    for each in spoiled_baselines, unstated_states, new_speeds, awkward_recordings:
        show(each, gearbox)
    for each in new_loads, other_rigs, false_alarms:
        show(each)
