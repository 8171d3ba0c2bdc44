"""A bearing diagnosis from physics alone: no training, only geometry and speed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from vibkit._internal.validation import Array
from vibkit.kinematics import Bearing
from vibkit.recording import Recording
from vibkit.signals.envelope import Band, envelope, impulsive_band
from vibkit.signals.orders import order_spectrum
from vibkit.signals.statistics import ratio, running_median

DEFECTS = ("outer", "inner", "ball")
FEWEST_TURNS = 20
SLIP = 0.02  # a real line lies within this share of its geometric frequency
ABOVE_NOISE = 4  # times the floor: noise alone gets there in one bin out of 65,000
CLEAR = 6  # times the floor
DEEP = 0.2  # impacts swing the envelope by at least this share of its mean


@dataclass(frozen=True)
class BearingVerdict:
    """What `diagnose_bearing` found (lesson 07)."""

    label: str  #: "outer", "inner", "ball", "normal" (clean) or "no clear signature".
    band: Band  #: The band in Hz whose envelope was read.
    lines: pd.DataFrame  #: For each defect, the strongest line near its order.

    def __repr__(self) -> str:
        return f"{self.label} (envelope of {self.band[0]:.0f} to {self.band[1]:.0f} Hz)"


def diagnose_bearing(
    recording: Recording, bearing: Bearing, channel: int | str = 0, band: Band | None = None
) -> BearingVerdict:
    """Name a bearing defect only if its signature in the envelope is clear (lesson 07).

    Clear means that the strongest line off the shaft's own orders lies at a defect's order, stands
    `CLEAR` times above the floor, is `DEEP`, and has a second harmonic above the noise. "normal"
    means that the envelope has no deep line and nothing at any defect's order. Some real defects
    leave no such mark, so it does not prove the bearing sound.

    The recording needs `turns` for the bearing's shaft: a tachometer, or `.with_speed(hz)`.
    """
    if recording.shaft_hz is None:
        raise ValueError("Defect frequencies need the shaft's speed: use recording.with_speed(hz).")
    unbroken = recording.select(channel).longest_stretch()
    x, turns = unbroken.signals[0], unbroken.turns
    if turns is None or len(turns) <= FEWEST_TURNS:
        raise ValueError(
            f"The recording is too short: record {FEWEST_TURNS} unbroken turns or more."
        )
    expected = {name: bearing.frequencies()[name] for name in DEFECTS}
    top = 2.4 * max(expected.values())  # room for second harmonics and the floor around them
    if top * recording.shaft_hz > recording.fs / 4:
        raise ValueError(
            f"Sample at {4 * top * recording.shaft_hz:.0f} Hz or more for this bearing."
        )
    if band is None:
        band = impulsive_band(x, recording.fs, max(recording.fs / 16, top * recording.shaft_hz))

    loudness = envelope(x, recording.fs, band)
    orders, amplitude = order_spectrum(loudness, recording.fs, turns, top)
    height = ratio(amplitude, running_median(amplitude, round(2 / orders[1])))
    depth = ratio(amplitude, loudness.mean())
    # Unbalance and gears mark the envelope at whole orders. A bearing does not.
    off_shaft = np.abs(orders - np.round(orders)) > 1.5 * orders[1] + 0.003 * orders

    def peak_near(order: float) -> int:
        return _peak(
            amplitude, off_shaft & (np.abs(orders - order) <= SLIP * order + orders[1] / 2)
        )

    peaks = {name: peak_near(order) for name, order in expected.items()}
    at = list(peaks.values())
    lines = pd.DataFrame(
        {
            "expected order": pd.Series(expected),
            "found at": orders[at],
            "times the floor": height[at],
            "depth": depth[at],
            "second harmonic": [height[peak_near(2 * orders[peak])] for peak in at],
        }
    )
    is_clear = (
        (height[at] >= CLEAR) & (depth[at] >= DEEP) & (lines["second harmonic"] >= ABOVE_NOISE)
    )
    named = lines.index[is_clear]
    if len(named) == 1 and peaks[named[0]] == _peak(amplitude, off_shaft):
        return BearingVerdict(named[0], band, lines)
    is_clean = (
        height[at].max() < ABOVE_NOISE and not ((depth > DEEP / 2) & (height > ABOVE_NOISE)).any()
    )
    return BearingVerdict(
        "normal" if is_clean and x.std() > 0 else "no clear signature", band, lines
    )


def _peak(amplitude: Array, allowed: Array) -> int:
    """The position of the highest allowed bin, or 0 (which holds nothing) if none is allowed."""
    return int(np.argmax(amplitude * allowed))
