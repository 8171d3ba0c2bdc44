"""The bearing detector: envelope analysis, from geometry and speed alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from vibkit._internal.validation import Array, TooShort
from vibkit.diagnosis.check import Check
from vibkit.diagnosis.combs import CLEAR, DEEP, HARMONICS, SLIP, Comb, best_comb
from vibkit.diagnosis.finding import ALERT, NO_SIGNATURE, NORMAL, NOT_JUDGED, Finding
from vibkit.diagnosis.quality import clipped_share
from vibkit.diagnosis.speed import (
    ESTIMATE,
    NAMEPLATE,
    mean_speed,
    refine_speed,
    turns_of,
    why_stopped,
)
from vibkit.kinematics import Bearing
from vibkit.recording import Recording
from vibkit.signals.demodulation import Envelopes, envelopes_by_order, overlapping_bands
from vibkit.signals.envelope import Band, check_band
from vibkit.signals.orders import by_angle
from vibkit.signals.speed import is_mains

DEFECTS = ("outer", "inner", "ball")
PARTS = {"outer": "the outer race", "inner": "the inner race", "ball": "a ball or roller"}
FEWEST_TURNS = 20  # to resolve 0.05 orders, which parts a defect's line from the shaft's
LOWEST_RATE = 4000  # Hz, to call a bearing normal: housings mostly ring above 2 kHz
ABOVE_NOISE = 2.5  # times the floor: noise gets there in one bin of 75
# These were chosen on cwru, adi and ims, so that no race fault there is called normal.
FAINT = 0.55  # a comb of this strength is too weak to name, and too strong to call normal
LONE = 2.0  # so is a single line this strong
HIDDEN = 0.25  # nor is a race cleared if the shaft's lines cover this share of the search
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

    The method is envelope analysis after pre-whitening: see Randall and Antoni, "Rolling element
    bearing diagnostics: a tutorial", Mechanical Systems and Signal Processing 25 (2011).

    >>> recording = vk.datasets.simulate_gearbox("outer race", fs=8192, severity=2)
    >>> vk.diagnose_bearing(recording, vk.datasets.Gearbox().bearing, channel="vertical").label
    'outer'
    """
    chosen = recording.select(channel)
    _require(chosen, chosen.longest_stretch(), bearing, band)
    check, why = Check(chosen), why_stopped(chosen.longest_stretch(), mean_speed(chosen))
    doubt = " ".join(check.lost) or (why and f"The channel cannot be judged: {why}.")
    # The speed is read from all channels, and the defect from this one.
    refined, uncertainty = refine_speed(recording, check.longest)
    usable = refined.select(channel).cut(check.longest)
    if check.stretches and _count_turns(usable) >= FEWEST_TURNS:
        verdict = _search(usable, uncertainty, bearing, band)
        if verdict.label in DEFECTS or not doubt:
            return verdict
    doubt = doubt or f"Fewer than {FEWEST_TURNS} turns are usable. Record for longer."
    lines = _table(bearing.frequencies(), {})
    return BearingVerdict(NOT_JUDGED, band or (0, chosen.fs / 2), lines, doubt, mean_speed(chosen))


def bearing_finding(check: Check, bearing: Bearing, ranked: list[str]) -> Finding:
    """Search every working channel. Of those with a defect, the first in `ranked` is blamed."""
    recording, uncertainty = check.unbroken, check.refined[1]
    try:
        _require(check.recording, recording, bearing, None)
    except ValueError as error:
        return Finding.failed(error, f"The bearing was not checked. {error}")
    channels = list(dict.fromkeys([*ranked, *recording.channels]))
    verdicts = [_search(recording.select(each), uncertainty, bearing, None) for each in channels]
    named = [pair for pair in zip(channels, verdicts, strict=True) if pair[1].label in DEFECTS]
    if not named:
        unclear = [each.reason for each in verdicts if each.label == NO_SIGNATURE]
        return Finding(unclear[0], NO_SIGNATURE) if unclear else Finding(label=NORMAL)
    (channel, verdict), *others = named
    cause = f"A bearing defect on {PARTS[verdict.label]} shows on {channel}."
    if others:
        also = ", ".join(name for name, _ in others)
        cause += f" The same or another shows on {also}, but vibration travels through a machine."
    text = f"There are impacts at a bearing's defect frequency on {channel}."
    return Finding(text, verdict.label, at_once=ALERT, cause=cause)


def _count_turns(recording: Recording) -> int:
    inside = recording.cut(slice(None)).turns  # the cut drops turns past its ends
    return 0 if inside is None else len(inside) - 1


def _require(whole: Recording, unbroken: Recording, bearing: Bearing, band: Band | None) -> None:
    """Refuse a stretch that has no speed, or is too short or too slow for this bearing."""
    if whole.turns is None:
        raise ValueError(
            "Defect frequencies need the shaft's speed: use recording.with_speed(hz) (on the "
            "command line, --rpm)."
        )
    if _count_turns(unbroken) < FEWEST_TURNS:
        raise TooShort(f"The recording is too short: record {FEWEST_TURNS} unbroken turns or more.")
    # Half the range must hold a second harmonic, with some floor beyond it.
    needed = 4 * 2.4 * max(bearing.frequencies(mean_speed(unbroken))[name] for name in DEFECTS)
    if unbroken.fs < needed:
        raise ValueError(f"Sample at {needed:.0f} Hz or more for this bearing.")
    if band is not None:
        check_band(band, unbroken.fs, unbroken.n_samples)


def _search(
    recording: Recording, uncertainty: float, bearing: Bearing, band: Band | None
) -> BearingVerdict:
    """Judge one unbroken channel, whose speed may be out by the share `uncertainty`."""
    x, fs, shaft_hz = recording.signals[0], recording.fs, mean_speed(recording)
    expected = bearing.frequencies()
    highest = max(expected[name] for name in DEFECTS)
    angular = by_angle(x, fs, turns_of(recording))
    top = min(angular.shape[1] / 2, fs / 2 / shaft_hz)
    if band is None:
        bands = overlapping_bands(top, min_width=3 * highest)
    else:
        bands = [(band[0] / shaft_hz, band[1] / shaft_hz)]
    max_order = min(top, HARMONICS * highest * (1 + SLIP + uncertainty) + 1)
    envelopes = envelopes_by_order(angular, bands, max_order)
    is_taken = _shaft_or_mains(envelopes, shaft_hz, min(uncertainty, ESTIMATE))
    # A defect that travels through the load zone is amplitude-modulated, once for each trip.
    modulation = {"outer": 0.0, "inner": 1.0, "ball": expected["cage"]}
    combs = {
        name: best_comb(envelopes, is_taken, expected[name], modulation[name], uncertainty)
        for name in DEFECTS
    }

    label, reason, comb = _decide(combs, envelopes)
    if label == NORMAL and (blind_spot := _blind_spot(x, fs, band, highest * shaft_hz)):
        label, reason = NO_SIGNATURE, f"No impacts show, but {blind_spot}."
    if uncertainty == NAMEPLATE:
        reason += " The vibration did not confirm the stated speed, so the search was widened."
    low, high = envelopes.bands[comb.view]
    band = band or (low * shaft_hz, min(high * shaft_hz, fs / 2))
    return BearingVerdict(label, band, _table(expected, combs), reason, shaft_hz)


def _shaft_or_mains(envelopes: Envelopes, shaft_hz: float, doubt: float) -> Array:
    """Mark where unbalance and gears modulate the envelope, and twice the line frequency."""
    orders, blur = envelopes.orders, 1.25 * envelopes.resolution
    is_whole = np.abs(orders - np.round(orders)) <= blur + doubt * orders
    return is_whole | is_mains(orders * shaft_hz / 2, blur * shaft_hz / 2)


def _evidence(name: str, comb: Comb) -> float:
    """The comb's strength as a sign of this defect."""
    if comb.is_borrowed or comb.without_tones < ABOVE_NOISE:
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
        reason = f"The envelope spectrum has {combs[name]}, as from a defect on {PARTS[name]}."
        return name, reason, combs[name]

    name = max(combs, key=lambda each: combs[each].strength)
    comb, hidden = combs[name], max(combs["outer"].hidden, combs["inner"].hidden)
    found = f"The envelope spectrum has {comb}"
    if comb.strength >= 1 and comb.without_tones < ABOVE_NOISE:
        reason = (
            f"{found}, but only from discrete tones that beat, as a variable-frequency drive's do. "
            "To tell them from a defect, record at another load, or with the drive switched off."
        )
    elif comb.strength >= 1:
        reason = f"{found}, but their sidebands or their slip do not fit {PARTS[name]}."
    elif comb.strength >= FAINT:
        is_past = comb.height >= CLEAR and comb.depth >= DEEP
        why = "mostly from discrete tones, which can beat with no impacts" if is_past else "weak"
        reason = f"{found}. They are {why}, so {PARTS[name]} is not confirmed. Measure again soon."
    elif max(each.lone_line for each in combs.values()) >= LONE:
        reason = "The envelope spectrum has a peak at a defect frequency, but no harmonics."
    elif _is_impulsive(envelopes):
        reason = "There are impacts at no defect frequency, and they could hide a defect."
    elif hidden > HIDDEN and envelopes.locked[~envelopes.has_tones].max() > DEEP:
        reason = "BPFO or BPFI is too near a shaft harmonic to resolve. Record for longer."
    else:
        return NORMAL, "No band shows impacts, or harmonics of a defect frequency.", comb
    return NO_SIGNATURE, reason, comb


def _is_impulsive(envelopes: Envelopes) -> bool:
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
