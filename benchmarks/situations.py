"""Untidy baselines and awkward recordings, made from good ones. The tests use these too."""

import numpy as np
from scipy import fft

import vibkit as vk


def seconds(recording, start, stop):
    part = recording.cut(slice(round(start * recording.fs), round(stop * recording.fs)))
    return part.replace(name=f"{recording.name}, {start} to {stop} s")


def stopped(recording, rng, until=None):
    """Replace the start, or all, with a recorder's own noise, 35 dB below the vibration."""
    signals = recording.signals.copy()
    quiet = signals[:, : None if until is None else round(until * recording.fs)]
    quiet[:] = rng.normal(size=quiet.shape) * vk.rms(recording.signals)[:, None] / 56
    return recording.replace(signals=signals)


def knocked(recording, rng):
    """Add one blow, which rings for about 20 ms at 20 to 100 times the vibration's RMS."""
    time = recording.time - rng.uniform(0.1, 0.9) * recording.seconds
    ring = np.sin(2 * np.pi * recording.fs / rng.uniform(6, 30) * time) * np.exp(-abs(time) / 0.01)
    blow = rng.uniform(20, 100) * vk.rms(recording.signals)[:, None] * ring * (time > 0)
    return recording.replace(signals=recording.signals + blow)


def spoilers(good, faulty, other_speed, rng):
    """Return each way to spoil a baseline, given a further `good` recording that is not in it."""
    dead = good.signals.copy()
    dead[rng.integers(len(dead))] = 0
    if good.turns is not None:
        other_speed = other_speed.with_speed(good.shaft_hz)
    made = {
        "starts a second late": stopped(good, rng, until=1),
        "stopped throughout": stopped(good, rng),
        "one knock": knocked(good, rng),
        "a dead channel": good.replace(signals=dead),
        "m/s² among files in g": good.replace(signals=9.81 * good.signals),
        "a fault filed as healthy": faulty,
        "another speed, not stated": other_speed,
        "0.02 s long": seconds(good, 0, 0.02).replace(turns=good.turns),
    }
    return {kind: recording.replace(name="spoiled") for kind, recording in made.items()}


def spliced(first, second, share):
    """Return `first` with its last `share` taken from `second`, joined at the end of a turn."""
    join = round((1 - share) * first.n_samples)
    if first.turns is None:
        return first.replace(signals=np.hstack([first.signals[:, :join], second.signals[:, join:]]))
    before, after = first.turns[first.turns <= join / first.fs], second.turns
    after = after[after >= before[-1]]
    head, tail = (round(time * first.fs) for time in (before[-1], after[0]))
    signals = np.hstack([first.signals[:, :head], second.signals[:, tail:]])
    return first.replace(signals=signals, turns=np.r_[before, after[1:] - after[0] + before[-1]])


def lifted(recording, hz, decibels):
    """Raise what lies within 3% of a frequency, as unbalance raises the shaft's own."""
    spectrum = fft.rfft(recording.signals)
    near = abs(fft.rfftfreq(recording.n_samples, 1 / recording.fs) / hz - 1) < 0.03
    spectrum[:, near] *= 10 ** (decibels / 20)
    return recording.replace(signals=fft.irfft(spectrum, recording.n_samples))
