"""Explorers of the files and verdicts on a workbench."""

from functools import lru_cache

from vibkit.explorers.base import Explorer, Part
from vibkit.explorers.controls import choice, slider, steps
from vibkit.figures import verdicts
from vibkit.figures.audio import listen
from vibkit.figures.base import INK, Trace, line
from vibkit.lessons.your_recordings.figures import close_up, whole_file, window_spectra
from vibkit.lessons.your_recordings.step import Step
from vibkit.lessons.your_recordings.workbench import Workbench
from vibkit.recording import Recording
from vibkit.signals.statistics import rms, without_offset

WINDOW_SECONDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)


def file_explorer(bench: Workbench) -> Explorer | Step:
    """Choose a file, a channel and a window, then look and listen (lesson 09)."""
    if not bench.recordings:
        return Step(bench.origin, "", ("No file has been read: see step 2.",))
    names = sorted(bench.recordings, key=lambda name: name in bench.labels)
    healthy = [name for name, label in bench.labels.items() if label == "normal"]
    healthy.sort(key=lambda name: bool(bench.flaws(name)))

    @lru_cache(2)
    def selected(name: str, channel: str) -> Recording:
        return bench.recordings[name].select(channel).replace(turns=None)

    @lru_cache(64)
    def outline(name: str, channel: str) -> Trace:
        whole = selected(name, channel)
        return line(whole.time, whole.signals[0], color=INK, width=0.7)

    def draw(file: str, channel: str, seconds: float, position: float) -> list[Part]:
        whole = selected(file, channel)
        samples = _window(whole, seconds, position)
        window = whole.cut(samples)
        compared = [window]
        for name in healthy:
            other = bench.recordings[name]
            if name != file and (channel, whole.units[0]) in zip(
                other.channels, other.units, strict=True
            ):
                other = selected(name, channel)
                compared.append(other.cut(_window(other, window.seconds, 0)))
                break
        start, stop = samples.start / whole.fs, samples.stop / whole.fs
        flaws = f" Its problems: {bench.flaws(file)}." if bench.flaws(file) else ""
        return [
            f"{bench.origin} From {start:.2f} to {stop:.2f} s, {file} has an RMS of "
            f"{rms(without_offset(window.signals[0])):.3g} {whole.units[0]}".rstrip()
            + f", and its bins are {1 / window.seconds:.3g} Hz apart.{flaws}",
            whole_file(whole, outline(file, channel), start, stop),
            close_up(window, start),
            window_spectra(compared),
            listen(window),
        ]

    file = choice("File", names[0], names)
    channels = bench.recordings[names[0]].channels
    channel = choice("Channel", channels[0], channels)

    def offer_channels(_change: object) -> None:
        if channel.options != (own := bench.recordings[file.value].channels):
            channel.options = own
            channel.value = own[0]

    file.observe(offer_channels, "value")  # before the explorer's own, which then draws
    controls = {
        "file": file,
        "channel": channel,
        "seconds": steps("Window", 0.5, {f"{length:g} s": length for length in WINDOW_SECONDS}),
        "position": slider("Position", 0.0, 0.0, 1.0, 0.01, ".0%"),
    }
    return Explorer(draw, controls, widths=(0.5, 0.5, 1))


def verdict_explorer(bench: Workbench) -> Explorer | Step:
    """Choose a diagnosed file, and see the evidence behind its verdict (lesson 09)."""
    found = dict(bench.verdicts)
    if not found:
        return Step(bench.origin, "", ("There is no verdict to explain yet.",))

    def draw(file: str) -> list[Part]:
        verdict, flaws = found[file], bench.flaws(file)
        doubt = f" Do not rely on this: the file has a problem ({flaws})." if flaws else ""
        panels = [verdicts.distances(verdict), *verdicts.evidence(verdict, most=2)]
        for panel in panels:  # each file has its own views, so an old zoom would mislead
            panel.layout.uirevision = file
        return [f"{bench.origin} {verdict!r}{doubt}", *panels]

    return Explorer(draw, {"file": choice("Diagnosed file", next(iter(found)), found.keys())})


def _window(recording: Recording, seconds: float, position: float) -> slice:
    """Return a window at a share of the way along, kept inside one unbroken stretch."""
    length = max(2, round(seconds * recording.fs))
    start = round(position * max(0, recording.n_samples - length))
    stretches = [each for each in recording.stretches() if each.stop - each.start >= 2]
    middle = start + length // 2
    inside = min(stretches, key=lambda each: max(each.start - middle, middle - each.stop + 1))
    start = max(inside.start, min(start, inside.stop - length))
    return slice(start, min(start + length, inside.stop))
