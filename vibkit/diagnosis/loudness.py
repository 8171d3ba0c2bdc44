"""How loud a recording is from moment to moment, which shows stops and knocks."""

from dataclasses import dataclass

import numpy as np

from vibkit._internal.validation import Array
from vibkit.recording import Recording
from vibkit.signals.statistics import marked_runs

MOMENTS, LONGEST_MOMENT = 40, 0.1  # a moment is this fraction of a recording, or so many seconds
SHORTEST_MOMENT = 32  # samples: the RMS of fewer is mostly chance
STOPPED = 4.0  # times quieter than a running machine: 12 dB
KNOCK = 2.0  # times louder than nine moments in ten
MOST_KNOCKS = 3  # impacts that come more often are the machine's own


@dataclass(frozen=True)
class Loudness:
    """The RMS of each channel in each short moment of a recording."""

    rms: Array  #: Shaped (channel, moment).
    edges: Array  #: The samples at which the moments start, and the last one ends.

    @classmethod
    def of(cls, recording: Recording) -> "Loudness":
        """Measure a recording."""
        total = recording.n_samples
        length = min(
            total, max(SHORTEST_MOMENT, int(min(total / MOMENTS, LONGEST_MOMENT * recording.fs)))
        )
        count = total // length
        moments = recording.signals[:, : count * length].reshape(-1, count, length)
        rms = np.empty(moments.shape[:2])
        for start in range(0, count, MOMENTS * 2):  # a few at a time, which bounds the memory
            some = moments[:, start : start + MOMENTS * 2]
            some = some - some.mean(axis=-1, keepdims=True)
            rms[:, start : start + MOMENTS * 2] = np.sqrt(np.vecdot(some, some) / length)
        return cls(rms, np.append(np.arange(count) * length, total))

    @property
    def typical(self) -> Array:
        """Each channel's RMS in a typical moment while the machine runs."""
        running = [rms[rms >= np.quantile(rms, 0.9) / STOPPED] for rms in self.rms]
        return np.array([np.median(rms) for rms in running])

    def stops(self, running: Array) -> list[slice]:
        """Return the lasting stretches in which a channel is far quieter than `running`."""
        is_quiet = np.max(self.rms < running[:, None] / STOPPED, axis=0)
        return self._stretches(is_quiet, shortest=min(3, len(is_quiet)))

    def knocks(self) -> list[slice]:
        """Return the few brief stretches in which a channel is far louder than elsewhere."""
        usual = np.quantile(self.rms, 0.9, axis=1, keepdims=True)
        knocks = self._stretches((self.rms > KNOCK * usual).any(axis=0))
        return knocks if len(knocks) <= MOST_KNOCKS else []

    def _stretches(self, is_marked: Array, shortest: int = 1) -> list[slice]:
        """Turn marked moments into runs of samples, with the moment on either side."""
        ends = marked_runs(is_marked)
        ends = np.clip(ends[ends[:, 1] - ends[:, 0] >= shortest] + [-1, 1], 0, len(is_marked))
        return [slice(*pair) for pair in self.edges[ends].tolist()]


def without(recording: Recording, cuts: list[slice]) -> list[slice]:
    """Return the unbroken runs of samples that are left when some are cut out."""
    ends = np.unique([0, *recording.gaps, recording.n_samples, *(c.start for c in cuts)])
    ends = np.union1d(ends, [cut.stop for cut in cuts]).astype(int)
    is_kept = np.ones(len(ends) - 1, bool)
    for cut in cuts:
        is_kept[slice(*np.searchsorted(ends, [cut.start, cut.stop]))] = False
    return [slice(*pair) for pair in np.c_[ends[:-1], ends[1:]][is_kept].tolist()]
