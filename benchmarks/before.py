"""Today's code beside release 0.1.0, which is taken from git. Each side runs in its own process.

Run as a script, this file does one piece of work with whichever vibkit is on the path.
"""

import compileall
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

RELEASE = "c4f4446"
ROOT = Path(__file__).parents[1]
WORK = [["lesson", f"{number:02}"] for number in range(11)]
WORK += [["lesson", "08", "all"], ["diagnoser", "phm09"], ["diagnoser", "ten minutes"]]


def before():
    with tempfile.TemporaryDirectory() as release:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(release, filter="data")
        for tree in release, ROOT:
            compileall.compile_dir(Path(tree, "vibkit"), quiet=1)
        for work in WORK:
            runs = [[seconds_in(tree, work) for tree in (release, ROOT)] for _ in range(2)]
            for what in runs[0][0]:
                then, now = (min(run[side][what] for run in runs) for side in (0, 1))
                name = " ".join([*work, what])
                print(
                    f"{name}: before {then:.3g} s, now {now:.3g} s, {then / now:.2f}x", flush=True
                )


def seconds_in(tree, work):
    environment = os.environ | {"PYTHONPATH": str(tree)}
    command = [sys.executable, "-P", __file__, *work]
    done = subprocess.run(command, env=environment, check=True, capture_output=True)
    return json.loads(done.stdout.splitlines()[-1])


def lesson(number, subset=None):
    from tests.support.lessons import LESSONS, read, run

    notebook = read(next(each for each in LESSONS if each.name.startswith(number)))
    with tempfile.TemporaryDirectory() as folder:
        cells = run(notebook, Path(folder), parameters=subset and {"subset": subset}).cells
    found, seconds = {}, 0
    for cell in cells:
        seconds += cell.metadata.papermill.duration or 0
        if "threshold_explorer(" in cell.source:
            found["to the sliders"] = seconds
    return found | {"Run All": seconds}


def diagnoser(data):
    from vibkit import Diagnoser, datasets

    if data == "phm09":
        gearbox = datasets.fetch_phm09("all")
        first, second = (gearbox.subset(gearbox.table["repeat"] == n) for n in (1, 2))
        known, labels, new = first.recordings, first.labels, second.recordings
    else:
        known, new = ([datasets.simulate_gearbox(seconds=600, fs=25_600, seed=n)] for n in (0, 1))
        labels = None
    started = time.perf_counter()
    model = Diagnoser().fit(known, labels)
    for recording in new:
        model.diagnose(recording)
    return {"fit and diagnose": time.perf_counter() - started}


if __name__ == "__main__":
    print(json.dumps({"lesson": lesson, "diagnoser": diagnoser}[sys.argv[1]](*sys.argv[2:])))
