"""A bearing diagnosis from physics alone: no training, only geometry and speed."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vibkit._internal.validation import Array
from vibkit.diagnosis.combs import DEEP, HARMONICS, SLIP, Comb, best_comb
from vibkit.diagnosis.quality import clipped_share, why_unusable
from vibkit.diagnosis.running import (
    NAMEPLATE,
    estimate_speed,
    has_stated_speed,
    mean_speed,
    turns_of,
    why_stopped,
)
from vibkit.diagnosis.verdict import NOT_JUDGED
from vibkit.kinematics import Bearing
from vibkit.recording import Recording
from vibkit.signals.demodulation import Envelopes, envelopes_by_order, overlapping_bands
from vibkit.signals.envelope import Band, check_band
from vibkit.signals.orders import by_angle
from vibkit.signals.speed import is_mains

DEFECTS = ("outer", "inner", "ball")
PARTS = {"outer": "the outer race", "inner": "the inner race", "ball": "a ball or roller"}
FEWEST_TURNS = 20
LOWEST_RATE = 4000  # Hz, to call a bearing normal
ESTIMATE = 0.002  # and one that it confirms, by this
FAINT = 0.55  # a comb of this strength is too weak to name, and too strong to call normal
LONE = 2.0  # so is a single line this strong
HIDDEN = 0.25  # nor is a race cleared if the shaft's lines cover this share of the search
ABOVE_NOISE = 2.5  # times the floor: noise gets there in one bin of 75
IMPULSIVE = 3.0  # a wide band's envelope kurtosis: noise has 2, and smooth machines up to this


@dataclass(frozen=True)
class BearingVerdict:
    """What `diagnose_bearing` found (lesson 07)."""

    label: str  #: "outer", "inner", "ball", "normal", "no clear signature" or "not judged".
    band: Band  #: The band in Hz whose envelope shows the strongest comb.
    lines: pd.DataFrame  #: Each defect's best comb of lines. An "evidence" of 1 can name it.
    reason: str  #: Why, in a sentence or two.
    shaft_hz: float  #: The speed that the orders refer to.

    def __repr__(self) -> str:
        return f"{self.label}: {self.reason}"


def diagnose_bearing(
    recording: Recording, bearing: Bearing, channel: int | str = 0, band: Band | None = None
) -> BearingVerdict:
    """Name a bearing defect whose comb of harmonics stands out in some envelope (lesson 07).

    "normal" means that no band shows impacts, or even a faint comb. A stopped machine or a failed
    sensor is "not judged". Anything between is "no clear signature".

    Args:
        recording: It needs `turns` for the bearing's shaft: a tachometer, or `.with_speed(hz)`.
            A stated speed may be 3% out, and is refined from the vibration.
        bearing: Its geometry, or `Bearing.from_orders`.
        channel: The sensor nearest to the bearing.
        band: Read only this band, in Hz, instead of searching.
    """
    expected = bearing.frequencies()
    highest = max(expected[name] for name in DEFECTS)
    recording = _checked(recording, channel, highest, band)
    x, fs = recording.select(channel).signals[0], recording.fs
    if problem := why_unusable(x, fs) or why_stopped(x, fs, mean_speed(recording)):
        reason = f"The channel cannot be judged: {problem}."
        lines = _table(expected, {})
        return BearingVerdict(NOT_JUDGED, band or (0, fs / 2), lines, reason, mean_speed(recording))

    recording, doubt = _with_best_speed(recording)
    shaft_hz = mean_speed(recording)
    angular = by_angle(x, fs, turns_of(recording))
    top = min(angular.shape[1] / 2, fs / 2 / shaft_hz)
    if band is None:
        bands = overlapping_bands(top, min_width=3 * highest)
    else:
        bands = [(band[0] / shaft_hz, band[1] / shaft_hz)]
    max_order = min(top, HARMONICS * highest * (1 + SLIP + doubt) + 1)
    envelopes = envelopes_by_order(angular, bands, max_order)
    is_taken = _shaft_or_mains(envelopes, shaft_hz, min(doubt, ESTIMATE))
    # A defect that travels through the load zone swells and fades once for each trip.
    swell = {"outer": 0.0, "inner": 1.0, "ball": expected["cage"]}
    combs = {
        name: best_comb(envelopes, is_taken, expected[name], swell[name], doubt) for name in DEFECTS
    }

    label, reason, comb = _decide(combs, envelopes)
    if label == "normal" and (blind_spot := _blind_spot(x, fs, band, highest * shaft_hz)):
        label, reason = "no clear signature", f"No impacts show, but {blind_spot}."
    if doubt == NAMEPLATE:
        reason += " The vibration did not confirm the stated speed, so the search was widened."
    low, high = envelopes.bands[comb.view]
    band = band or (low * shaft_hz, min(high * shaft_hz, fs / 2))
    return BearingVerdict(label, band, _table(expected, combs), reason, shaft_hz)


def defect_on(recording: Recording, bearing: Bearing | None, channel: int | str) -> str:
    """Return the defect that a channel shows, or "" if none does or none can be looked for."""
    if bearing is None:
        return ""
    try:
        label = diagnose_bearing(recording, bearing, channel).label
    except ValueError:  # no speed, or too few turns
        return ""
    return label if label in DEFECTS else ""


def _checked(
    recording: Recording, channel: int | str, highest: float, band: Band | None
) -> Recording:
    """Return the longest unbroken stretch, if it is long and fast enough for this bearing."""
    if recording.shaft_hz is None:
        raise ValueError("Defect frequencies need the shaft's speed: use recording.with_speed(hz).")
    unbroken = recording.longest_stretch().cut(slice(None))  # the cut drops turns past its ends
    if unbroken.turns is None or len(unbroken.turns) <= FEWEST_TURNS:
        raise ValueError(
            f"The recording is too short: record {FEWEST_TURNS} unbroken turns or more."
        )
    # Half the range must hold a second harmonic, with some floor beyond it.
    needed = 4 * 2.4 * highest * recording.shaft_hz
    if recording.fs < needed:
        raise ValueError(f"Sample at {needed:.0f} Hz or more for this bearing.")
    if band is not None:
        check_band(band, unbroken.fs, unbroken.n_samples)
    return unbroken


def _with_best_speed(recording: Recording) -> tuple[Recording, float]:
    """Refine a stated speed, and return the share by which the speed may still be out."""
    if not has_stated_speed(recording):
        return recording, 0.0
    with suppress(ValueError):
        return recording.with_speed(estimate_speed(recording, mean_speed(recording))), ESTIMATE
    return recording, NAMEPLATE


def _shaft_or_mains(envelopes: Envelopes, shaft_hz: float, doubt: float) -> Array:
    """Mark where unbalance and gears swing the envelope, or a motor does twice in a mains cycle."""
    orders, blur = envelopes.orders, 1.25 * envelopes.resolution
    is_whole = np.abs(orders - np.round(orders)) <= blur + doubt * orders
    return is_whole | is_mains(orders * shaft_hz / 2, blur * shaft_hz / 2)


def _evidence(name: str, comb: Comb) -> float:
    """The comb's strength as a sign of this defect."""
    if comb.is_borrowed:
        return 0.0
    evidence = comb.strength * (1 - comb.offset**4 / 2)  # so much slip is rare
    # Only the cage's sidebands tell a ball from a race's sideband, or from a motor's poles.
    return evidence / 2 if name == "ball" and comb.sidebands < ABOVE_NOISE else evidence


def _decide(combs: dict[str, Comb], envelopes: Envelopes) -> tuple[str, str, Comb]:
    """Return the label, the reason, and the comb that they rest on."""
    # Where a ball with the cage's sidebands and a race claim the same lines, the ball has them.
    name = max(
        combs, key=lambda each: _evidence(each, combs[each]) * (1.1 if each == "ball" else 1)
    )
    if _evidence(name, combs[name]) >= 1:
        reason = f"The envelope has {combs[name]}, as from a defect on {PARTS[name]}."
        return name, reason, combs[name]

    name = max(combs, key=lambda each: combs[each].strength)
    comb, hidden = combs[name], max(combs["outer"].hidden, combs["inner"].hidden)
    if comb.strength >= 1:
        reason = f"The envelope has {comb}, but the lines around them point to another source."
    elif comb.strength >= FAINT:
        reason = f"The envelope has {comb}: too faint to blame {PARTS[name]}. Measure again soon."
    elif max(each.lone_line for each in combs.values()) >= LONE:
        reason = "The envelope has a deep line at a defect's order, but no harmonics to confirm it."
    elif _knocks(envelopes):
        reason = "Something knocks, though not at a defect's rate, and it could hide a defect."
    elif hidden > HIDDEN and envelopes.locked[~envelopes.has_tones].max() > DEEP:
        reason = "A race's line would lie too near the shaft's to be seen. Record for longer."
    else:
        return "normal", "No band shows impacts, or a comb of lines at a defect's order.", comb
    return "no clear signature", reason, comb


def _knocks(envelopes: Envelopes) -> bool:
    """Whether a wide band is impulsive most of the time, or strongly so more than once."""
    widths = np.ptp(envelopes.bands, axis=1)
    is_wide = widths > widths.max() / 5  # a narrow band's kurtosis scatters too much
    kurtosis = np.sort(envelopes.kurtosis[is_wide & ~envelopes.has_tones])
    return bool(
        np.median(kurtosis, axis=1).max() >= IMPULSIVE or kurtosis[:, -2].max() >= 2 * IMPULSIVE
    )


def _blind_spot(x: Array, fs: float, band: Band | None, highest_hz: float) -> str:
    """Say why a defect's impacts could have been missed, or return an empty string."""
    if fs < LOWEST_RATE:
        return f"bearings mostly ring above {fs / 2:g} Hz, so sample faster"
    if band is not None and band[1] - band[0] < 2 * highest_hz:
        return f"the band must be {2 * highest_hz:.0f} Hz wide or more to follow them"
    if clipped_share(x):
        return "the signal is clipped, which cuts them off"
    return ""


def _table(expected: dict[str, float], combs: dict[str, Comb]) -> pd.DataFrame:
    rows = {
        name: [comb.order, comb.height, comb.depth, comb.second_harmonic, _evidence(name, comb)]
        for name, comb in combs.items()
    }
    columns = ["found at", "times the floor", "depth", "second harmonic", "evidence"]
    table = pd.DataFrame(list(rows.values()), list(rows), columns, float).reindex(DEFECTS)
    table.insert(0, "expected order", [expected[name] for name in DEFECTS])
    return table
