"""How hard the mystery machine is, over 60 machines: python -m benchmarks.mystery"""

import pandas as pd

import vibkit as vk
from vibkit._internal.progress import track
from vibkit.classroom import practice_machine


def scores(machine):
    training = machine.training
    X, y, _ = training.windows()
    new = vk.Dataset(machine.recordings, ["?"] * len(machine.recordings)).windows()[0]
    packets = vk.WaveletPacketStats().fit(X)
    features, new = packets.transform(X), packets.transform(new)
    answers = {
        "Diagnoser": vk.Diagnoser().fit(training.recordings, y).predict(machine.recordings),
        "packets and cascade": vk.CascadeClassifier().fit(features, y).predict(new),
        "packets and plain SVM": vk.TunedSVC().fit(features, y).predict(new),
        "always normal": ["normal"] * len(new),
    }
    # A recording that is not judged is left blank, and so counts as wrong.
    return {
        name: 100 * machine.mark([each.replace("not judged", "") for each in given]).score
        for name, given in answers.items()
    }


if __name__ == "__main__":
    table = pd.DataFrame(
        [scores(practice_machine(seed)) for seed in track(range(2000, 2060), "Machines")]
    )
    print(table.describe(percentiles=[0.1]).T[["mean", "std", "min", "10%", "max"]].round(1))
