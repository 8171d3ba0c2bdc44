"""The monitor and `vibkit diagnose`: beside a plain loop on ims, and at ten times the size."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import vibkit as vk
from benchmarks import plain_levels as plain
from benchmarks.scaling import grows
from benchmarks.timing import report, timed
from vibkit.datasets.measured import fetch_files, file_table

HEALTHY = 24  # the first day
# Runs the command, then prints the process's peak memory (Linux).
COMMAND = """import atexit, vibkit.cli
atexit.register(lambda: print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]))
vibkit.cli.main()"""


def read(path):
    return vk.read(path, plain.FS, units="g")


def diagnose(folder, baseline, *options):
    """Run the command on folder/new with a cache of its own, and return its peak memory in MB."""
    arguments = [baseline, "new", "--fs", str(plain.FS), "--units", "g", "--out", "out", *options]
    environment = os.environ | {"XDG_CACHE_HOME": f"{folder}/cache"}
    command = [sys.executable, "-c", COMMAND, "diagnose", *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    assert b"Wrote" in done.stdout, done.stderr
    return int(done.stdout.split()[-1]) * 1024 / 1e6


def monitoring():
    paths = fetch_files("ims", file_table("ims"), download=False)
    recordings = list(map(read, paths))

    def tracked(recordings):
        recordings = iter(recordings)
        return vk.Monitor().fit([next(recordings) for _ in range(HEALTHY)]).track(recordings)

    for source, (own, signals) in {
        "in memory": (lambda: recordings, lambda: [each.signals for each in recordings]),
        "from files": (lambda: map(read, paths), lambda: plain.signals_in(paths)),
    }.items():
        table, ours = timed(lambda own=own: tracked(own()), 5)
        found = table.filter(like="channel").dropna()
        for spectrum in plain.by_periodogram, plain.by_rfft:
            expected, theirs = timed(lambda s=signals, f=spectrum: plain.levels(s(), f), 5)
            # A periodogram counts the very last bin half as much.
            np.testing.assert_allclose(found, expected[HEALTHY:][found.index], rtol=1e-3)
            report(f"Monitor {source}, against a loop {spectrum.__name__}", ours, theirs)

    script = [sys.executable, "-P", plain.__file__, *paths]
    theirs = timed(lambda: subprocess.run(script, check=True, capture_output=True), 3)[1]
    with tempfile.TemporaryDirectory() as folder:
        for name, some in ("healthy", paths[:HEALTHY]), ("new", paths[HEALTHY:]):
            Path(folder, name).mkdir()
            for path in some:
                shutil.copy(path, Path(folder, name))
        vk.Monitor().fit(recordings[:HEALTHY]).save(Path(folder, "monitor"))
        for baseline in "monitor", "healthy":
            ours = timed(lambda b=baseline: diagnose(folder, b, "--afresh"), 3)[1]
            report(f"vibkit diagnose {baseline}, against the loop as a script", ours, theirs)
            for path in sorted(Path(folder, "new").iterdir())[-24:]:
                path.touch()
            ours = timed(lambda b=baseline: diagnose(folder, b))[1]
            report("    the next night, with 24 new files", ours, theirs)


def ten_times_watched():
    rng = np.random.default_rng(0)

    def noise(samples=19_999):
        return vk.Recording(rng.normal(size=(3, samples)), plain.FS, units="g")

    monitor = vk.Monitor().fit([noise() for _ in range(12)])
    some = [noise() for _ in range(10)]
    grows(
        "Monitor.track, recordings", (200, 2000), lambda n: lambda: monitor.track(some * (n // 10))
    )

    with tempfile.TemporaryDirectory() as folder:

        def with_gaps(work):
            def prepare(gaps):
                rows = np.flatnonzero(np.arange(1010 * (gaps + 1)) % 1010 < 1000)
                table = np.c_[rows / 1000, rng.normal(size=len(rows))]
                path = Path(folder, "gaps.csv")
                np.savetxt(path, table, "%.4f", ",", header="Time (s),x (g)", comments="")
                recording = vk.read(path)
                assert len(recording.gaps) == gaps
                return lambda: work(path, recording)

            return prepare

        for name, work in {
            "read": lambda path, _: vk.read(path),
            "Monitor, fit and track": lambda _, r: vk.Monitor().fit([r]).track([r]),
            "Diagnoser, fit and diagnose": lambda _, r: vk.Diagnoser().fit([r]).diagnose(r),
        }.items():
            grows(f"{name}, gaps a second apart", (200, 2000), with_gaps(work))

        monitor.save(Path(folder, "monitor"))
        Path(folder, "new").mkdir()
        np.savetxt(one := Path(folder, "one.txt"), noise().signals.T, "%.3f", "\t")
        for count in 150, 1500:
            for number in range(count):
                shutil.copy(one, Path(folder, "new", f"run {number:04}.txt"))
            memory, first = timed(lambda: diagnose(folder, "monitor"))
            again = timed(lambda: diagnose(folder, "monitor"))[1]
            print(f"diagnose, {count} files: {first:.3g} s, {memory:.0f} MB; again {again:.3g} s")
