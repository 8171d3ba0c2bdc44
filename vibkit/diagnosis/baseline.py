"""Step 1: check the training recordings once, for every detector (lesson 09).

What does not belong is set aside with its reason. The checks run from the plainest to the most
subtle: failed sensors, copies, odd levels, stops and transients, odd segments, and outliers.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import compress
from statistics import median_low, mode
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from vibkit._internal.validation import Array, check_has_healthy, one_per_record
from vibkit.dataset import Dataset, named
from vibkit.diagnosis.operating_states import OperatingStates, are_peers, at_speed, find_states
from vibkit.diagnosis.quality import clipped_share, find_copies, sensor_fault
from vibkit.diagnosis.speed import has_stated_speed
from vibkit.reading.timeline import timeline
from vibkit.recording import Recording
from vibkit.signals.levels import ShortTimeRMS, band_levels, level_names

if TYPE_CHECKING:
    from vibkit.diagnosis.spectral.training import TrainingSpectra

ODD_LEVEL = 18.0  # dB: just short of m/s² among files in g, and more than any load gives
FEWEST_SAMPLES = 256  # for levels: the low band then has 14 bins
LONGEST_BLOCK = 8  # seconds in one FFT: a finer resolution changes no level
MOST_BLOCKS = 3  # of one healthy recording: its level scatters less than the machine does
SHORTEST = 0.25  # of the usual length: a shorter recording's levels scatter twice as much
TO_CONFIRM = (
    "If the machine was healthy then, confirm that state with states= (on the command line, "
    "--confirm). If not, take those recordings out of the baseline."
)
MATCHES_DOUBTFUL = (
    "It matches only a few baseline recordings, in which one level is at least double that of the "
    f"rest. {TO_CONFIRM}"
)
IF_ANOTHER_SPEED = "If they ran at another speed, give each recording its speed."


@dataclass(eq=False)
class Member:
    """What is kept of one training recording."""

    name: str
    label: Any
    group: int  #: The members of one group are held out together.
    stated: int  #: Which of the user's own operating states it is in.
    speed: float  #: The shaft's speed in Hz, or 1 if none is known.
    state: int = 0  #: Which of its condition's operating states it is in.


@dataclass(eq=False)
class Candidate:
    """A training recording that has passed the checks so far."""

    member: Member
    recording: Recording
    rms: Array = field(default_factory=lambda: np.empty(0))  #: Of each channel.
    stretches: list[slice] = field(default_factory=list)  #: Without gaps, stops or transients.


class SetAside:
    """The list of what training left out."""

    def __init__(self) -> None:
        self.rows: list[tuple[str, Any, float, float, str]] = []
        self.whole: set[Candidate] = set()

    def add(self, each: Candidate, why: str, seconds: Sequence[float] = ()) -> None:
        """List some seconds of a recording, or by default all of it."""
        start, stop = seconds or (0, each.recording.seconds)
        self.rows.append((each.member.name, each.member.label, start, stop, why))
        if not seconds:
            self.whole.add(each)

    def rest_of(self, candidates: list[Candidate]) -> list[Candidate]:
        """Return those that are left, unless that is none of some condition."""
        kept = [each for each in candidates if each not in self.whole]
        for label in {c.member.label for c in candidates} - {c.member.label for c in kept}:
            whys = [f"{name!r}: {why}" for name, own, _, _, why in self.rows if own == label]
            raise ValueError(
                f"No recording of {label!r} is fit to learn from. {' '.join(whys[:5])}"
            )
        return kept


@dataclass
class Baseline:
    """What the training recordings showed. It holds no samples."""

    fs: float
    channels: Sequence[str]
    units: Sequence[str]
    live: Sequence[int]  #: The positions of the channels that work. Arrays cover only these.
    normal: Any  #: The healthy label.
    simulated: bool
    tracked: bool  #: Whether the speeds came from a tachometer.
    since: datetime | None  #: When the first recording was made.
    shortest: int  #: The fewest samples without a gap whose levels can be compared.
    quietest: Array  #: Each channel's lowest RMS.
    members: list[Member]
    states: OperatingStates  #: Of the healthy members.
    set_aside: list[tuple[str, Any, float, float, str]]
    #: Whether limits widen when few recordings set them. Version 1 model files keep theirs.
    allows_for_few: bool = True

    @property
    def set_aside_table(self) -> pd.DataFrame:
        """A row for each recording, or part of one, that was left out."""
        columns = ["recording", "label", "from (s)", "to (s)", "why"]
        return pd.DataFrame(self.set_aside, columns=columns).round(2)

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on what was set aside, and on what was taken on trust."""
        notes = [
            f"Set aside {name!r} ({label}), from {start:g} to {stop:g} s. {why}"
            for name, label, start, stop, why in self.set_aside_table.itertuples(index=False)
        ]
        has_peers = are_peers(self.states.speeds, self.states.stated).sum(axis=1) > 1
        for state, is_doubtful in enumerate(self.states.is_doubtful):
            if is_doubtful:
                notes.append(
                    f"Not taken as healthy: {self.names_in(state)}. They are outnumbered, and "
                    f"{self._largest_excess(state)} {TO_CONFIRM}"
                )
            elif has_peers[state]:
                notes.append(
                    f"Taken as an operating state of its own: {self.names_in(state)}. It is unlike "
                    "the other healthy recordings, so check that the machine was healthy."
                )
        return (*notes, *self.notes_on_channels)

    def _largest_excess(self, state: int) -> str:
        """Name the level that makes a state doubtful. Its other levels may well be lower."""
        excess = self.states.excess[state]
        row, level = np.unravel_index(excess.argmax(), excess.shape)
        name = f"{self.channels[self.live[row]]}: {level_names(self.fs)[level]}"
        text = f"one level ({name}) is {excess.max():.1f} times the others'."
        return f"{text} {IF_ANOTHER_SPEED}" if (self.states.speeds == 1).all() else text

    @property
    def notes_on_channels(self) -> list[str]:
        """A sentence for each channel that never worked."""
        return [
            f"The channel {name!r} was dead or stuck in the baseline, and is left out."
            for row, name in enumerate(self.channels)
            if row not in self.live
        ]

    def members_in(self, state: int, label: Any = None) -> list[Member]:
        """Return the members of an operating state, by default of the healthy machine."""
        label = self.normal if label is None else label
        return [each for each in self.members if (each.label, each.state) == (label, state)]

    def names_in(self, state: int, label: Any = None, most: int = 3) -> str:
        """Return the names of a state's first few recordings."""
        names = [repr(each.name) for each in self.members_in(state, label)]
        more = f" and {len(names) - most} more" if len(names) > most else ""
        return ", ".join(names[:most]) + more or f"{self.states.counts[state]} recording(s)"


def build_baseline(
    recordings: Sequence[Recording],
    labels: ArrayLike | None = None,
    normal: Any = "normal",
    groups: ArrayLike | None = None,
    states: ArrayLike | None = None,
    spectra: "TrainingSpectra | None" = None,
) -> Baseline:
    """Check training recordings, and sort them into operating states. See `Diagnoser.fit`."""
    recordings = named(recordings)
    data = Dataset(recordings, [normal] * len(recordings) if labels is None else labels)
    check_has_healthy(data.labels.tolist(), normal)
    groups = _numbered(range(len(data)) if groups is None else groups, len(data), "groups")
    stated = _numbered([0] * len(data) if states is None else states, len(data), "states")
    found = [
        Candidate(Member(each.name, label, group, state, each.shaft_hz or 1.0), each)
        for each, label, group, state in zip(
            data.recordings, data.labels.tolist(), groups, stated, strict=True
        )
    ]
    aside = SetAside()
    live = _live_channels(found, aside)
    _set_copies_aside(found := aside.rest_of(found), aside)
    _keep_steady_running(found := aside.rest_of(found), normal, aside)
    if spectra:
        spectra.describe(found := aside.rest_of(found), normal, aside)
    usual = _sort_into_states(found := aside.rest_of(found), normal, spectra, aside)
    found, first = aside.rest_of(found), data.recordings[0]
    times = timeline([each.name for each in recordings], [each.recorded_at for each in recordings])
    lengths = [each.recording.longest_stretch().n_samples for each in found]
    return Baseline(
        fs=data.fs,
        channels=first.channels,
        units=first.units,
        live=live,
        normal=normal,
        simulated=data.simulated,
        tracked=all(c.member.speed != 1 and not has_stated_speed(c.recording) for c in found),
        since=min((each.earliest for each in times if each.time and not each.doubt), default=None),
        shortest=max(FEWEST_SAMPLES, int(SHORTEST * np.median(lengths))),
        quietest=np.min([each.rms for each in found], axis=0),
        members=[each.member for each in found],
        states=usual,
        set_aside=aside.rows,
    )


def matching(
    recordings: Mapping[str, Recording], labels: Mapping[str, Any]
) -> tuple[dict[str, Recording], list[str]]:
    """Return the recordings that can be brought to the usual healthy rate, channels and units.

    Also say why each of the others cannot. If most have no speed, none keeps its own. Both
    arguments are by the recordings' names, as in a `Folder`, and the healthy label is "normal".

    >>> folder = vk.read_files(vk.datasets.example_folder())
    >>> kept, reasons = vk.matching(folder.recordings, folder.labels)
    >>> set(folder.recordings) - set(kept)
    {'phone.csv'}
    """
    healthy = [each for name, each in recordings.items() if labels.get(name) == "normal"]
    if not healthy:
        return dict(recordings), []
    kinds = [(each.channels, each.units, each.turns is None) for each in healthy]
    usual = mode(kinds)
    fs = median_low(each.fs for each, kind in zip(healthy, kinds, strict=True) if kind == usual)
    kept, whys = {}, []
    for name, each in recordings.items():
        try:
            if each.turns is None and not usual[2]:
                raise ValueError(f"The recording {name!r} has no speed, but the others have.")
            each = each.replace(turns=None) if usual[2] else each
            kept[name] = each.matched(fs, *usual[:2])
        except ValueError as error:
            whys.append(str(error))
    return kept, whys


def levels_of(recording: Recording, stretches: Sequence[slice], most: float = np.inf) -> Array:
    """Return each channel's `band_levels`, from at `most` so many blocks of the stretches."""
    least = min(FEWEST_SAMPLES, max(each.stop - each.start for each in stretches))
    parts = [recording.signals[:, each] for each in stretches if each.stop - each.start >= least]
    block = round(LONGEST_BLOCK * recording.fs)
    parts = [own for part in parts for own in np.array_split(part, -(-part.shape[1] // block), 1)]
    parts = parts[:: 1 + int((len(parts) - 1) / most)]
    squares = [band_levels(part, recording.fs) ** 2 for part in parts]
    levels = np.sqrt(np.average(squares, axis=0, weights=[part.shape[1] for part in parts]))
    return np.maximum(levels, 1e-6 * levels[:, :1] * [1, 1e-4, 1, 1, 1])  # rounding is no level


def is_usual(count: int, out_of: int) -> bool:
    """Whether something that so many healthy recordings have is the machine's own, and stays."""
    return count >= max(2, out_of / 4)


def _numbered(values: ArrayLike, count: int, name: str) -> list[int]:
    return pd.factorize(one_per_record(values, count, name))[0].tolist()


def _live_channels(candidates: list[Candidate], aside: SetAside) -> list[int]:
    """Leave out a channel that mostly fails, and set aside a recording in which another does."""
    faults = np.array(
        [[sensor_fault(x, c.recording.fs)[0] for x in c.recording.signals] for c in candidates]
    )
    is_live = np.mean(faults != "", axis=0) <= 0.5
    live = np.flatnonzero(is_live | ~is_live.any()).tolist()
    for each, own in zip(candidates, faults, strict=True):
        if failed := [channel for channel in live if own[channel]]:
            aside.add(each, f"Check {each.recording.channels[failed[0]]}: {own[failed[0]]}.")
        elif len(live) < len(own):
            each.recording = each.recording.select(*live)
    return live


def _set_copies_aside(candidates: list[Candidate], aside: SetAside) -> None:
    for row, other in find_copies([each.recording for each in candidates]).items():
        copy, original = candidates[row].member, candidates[other].member
        if copy.label != original.label:
            raise ValueError(
                f"{original.name!r} is labelled {original.label!r} and {copy.name!r} is labelled "
                f"{copy.label!r}, but they hold the same samples. Remove the one that is wrongly "
                "filed."
            )
        aside.add(candidates[row], f"It is a copy of {original.name!r}, and counts once.")


def _keep_steady_running(candidates: list[Candidate], normal: Any, aside: SetAside) -> None:
    """Cut out stops and transients, and set aside what is far louder or quieter throughout."""
    frames = [ShortTimeRMS.of(each.recording.signals, each.recording.fs) for each in candidates]
    rms = np.maximum([each.typical for each in frames], 1e-150)
    is_healthy = np.array([each.member.label == normal for each in candidates])
    peers = _peers(candidates) & is_healthy
    lengths = [each.recording.longest_stretch().n_samples for each in candidates]
    least = min(FEWEST_SAMPLES, SHORTEST * np.median(lengths))
    transients = [each.transients() for each in frames]
    are_usual = is_usual(sum(map(bool, compress(transients, is_healthy))), is_healthy.sum())
    for row, (each, own) in enumerate(zip(candidates, frames, strict=True)):
        each.rms, fs = rms[row], each.recording.fs
        usual = np.quantile(rms[peers[row] if peers[row].any() else [row]], 0.5, 0, method="higher")
        louder = 20 * np.log10(each.rms / usual)
        if louder.min() < -ODD_LEVEL:
            why = "The machine was stopped, a sensor was off, or the unit is another."
            aside.add(each, f"It is {-louder.min():.0f} dB quieter than healthy. {why}")
        elif louder.max() > ODD_LEVEL and is_healthy[row]:
            why = "Is its unit another, such as m/s² among files in g (20 dB)?"
            aside.add(each, f"It is {louder.max():.0f} dB louder than the rest. {why}")
        else:
            # A fault's own impacts are no accidents, and the lulls between them are no stops.
            stops = own.stops(each.rms if is_healthy[row] else np.minimum(usual, each.rms))
            brief = transients[row] if is_healthy[row] and not are_usual else own.taps(fs)
            for cut in stops + brief:
                why = "The machine is not running." if cut in stops else "A transient."
                aside.add(each, why, (cut.start / fs, cut.stop / fs))
            each.stretches = each.recording.stretches(without=stops + brief)
            if not any(part.stop - part.start >= least for part in each.stretches):
                aside.add(each, "It is too short.")


def _peers(candidates: list[Candidate]) -> Array:
    return are_peers(*np.array([(c.member.speed, c.member.stated) for c in candidates]).T)


def _sort_into_states(
    candidates: list[Candidate], normal: Any, spectra: "TrainingSpectra | None", aside: SetAside
) -> OperatingStates:
    """Give each member its state, set the outliers aside, and sum up the healthy states."""
    healthy = [each for each in candidates if each.member.label == normal]
    levels = np.array([levels_of(each.recording, each.stretches, MOST_BLOCKS) for each in healthy])
    for label in dict.fromkeys(each.member.label for each in candidates):
        own = [each for each in candidates if each.member.label == label]
        peers = _peers(own)
        may_repeat = spectra.may_repeat(own, peers) if spectra else peers
        states = find_states(may_repeat, levels if label == normal else None)
        is_lone = np.bincount(states)[states] == 1
        for row in np.flatnonzero(is_lone & (peers.sum(axis=1) > 1)):
            is_outnumbered = bool(is_lone[peers[row]].mean() < 0.5)
            if why := _why_outlier(own[row], candidates, normal, spectra, is_outnumbered):
                aside.add(own[row], why)
        is_kept = np.array([each not in aside.whole for each in own])
        numbers = pd.factorize(states[is_kept])[0].tolist()
        for each, number in zip(aside.rest_of(own), numbers, strict=True):
            each.member.state = number

    kept = aside.rest_of(healthy)
    return OperatingStates.of(
        state=np.array([each.member.state for each in kept]),
        levels=levels[[each not in aside.whole for each in healthy]],
        speeds=np.array([each.member.speed for each in kept]),
        stated=np.array([each.member.stated for each in kept]),
        clipped=np.array([list(map(clipped_share, each.recording.signals)) for each in kept]),
    )


def _why_outlier(
    lone: Candidate,
    every: list[Candidate],
    normal: Any,
    spectra: "TrainingSpectra | None",
    outnumbered: bool,
) -> str:
    """Say why a recording that no other of its condition repeats cannot stay, if it cannot."""
    label, speed = lone.member.label, np.array(lone.member.speed)
    rivals = [c for c in every if c.member.label != label and at_speed(speed, c.member.speed)]
    if spectra and (outnumbered or label == normal) and (twin := spectra.twin(lone, rivals)):
        return (
            f"It is unlike the other {label!r} recordings, and like {twin.member.name!r}, "
            f"which is {twin.member.label!r}. Is it wrongly filed?"
        )
    if outnumbered and label == normal:
        return (
            "It is unlike the other healthy recordings, which agree with each other. It may "
            "hold a fault. If it is healthy at another speed or load, add a second like it, or "
            "confirm it with states= (on the command line, --confirm)."
        )
    return ""
