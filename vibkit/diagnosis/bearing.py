"""The bearing detector: envelope analysis, from geometry and speed alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from vibkit._internal.validation import Array, TooShort
from vibkit.diagnosis.check import Check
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
from vibkit.signals.envelope import (
    Band,
    Envelopes,
    check_band,
    envelopes_by_order,
    overlapping_bands,
)
from vibkit.signals.orders import by_angle
from vibkit.signals.speed import is_mains
from vibkit.signals.statistics import ratio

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

# Slip is from Randall and Antoni (2011). The rest were chosen on cwru, adi and ims: see Results.
SLIP = 0.02  # a real line lies within this share of its geometric frequency
HARMONICS = 5  # are looked at, and the first three that nothing else explains are used
CLEAR = 7.0  # times the floor: pure noise reaches 3, and a sound bearing's rolling about 5
DEEP = 0.13  # share of the envelope's mean; unlike height, it does not grow with the length
TONES = 0.7  # steady tones beat without any impact, so a view that keeps them counts this much
ALIKE = 0.8  # lines this deep, relative to a comb's, are part of the same thing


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


@dataclass(frozen=True)
class Comb:
    """The best comb near one defect's order. Heights are in times the floor."""

    order: float
    offset: float  #: From the expected order: -1 and 1 are the ends of the search.
    view: int  #: The row of `Envelopes` that shows it best.
    height: float  #: The geometric mean over its harmonics, so one tall line is not enough.
    depth: float  #: Likewise.
    strength: float  #: 1 or more if it is both `CLEAR` and `DEEP`.
    lone_line: float  #: The best single line near the order; 1 if it is just `CLEAR` and `DEEP`.
    second_harmonic: float
    sidebands: float  #: The typical height of the lines to either side of its harmonics.
    without_tones: float  #: Its best height in the views whose discrete tones are removed.
    is_borrowed: bool  #: Whether its lines are just some of those of a wider family.
    hidden: float  #: The share of the search in which the shaft or the mains would hide its line.

    def __str__(self) -> str:
        return (
            f"harmonics of order {self.order:.3f}, {20 * np.log10(self.height):.0f} dB above the "
            f"noise floor, with a modulation index of {self.depth:.0%}"
        )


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
        name: _best_comb(envelopes, is_taken, expected[name], modulation[name], uncertainty)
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


def _best_comb(
    envelopes: Envelopes, is_taken: Array, expected: float, modulation: float, doubt: float
) -> Comb:
    """Return the strongest comb, in any view, near the expected order.

    `is_taken` marks the orders that the shaft or the mains explain. `modulation` is the order at
    which the defect passes through the load zone, and so the spacing of its sidebands; 0 if it
    stays put. `doubt` is the share by which the shaft's speed may be out.
    """
    reach = float(np.hypot(SLIP, doubt))  # the two errors are independent
    step = envelopes.orders[1]
    trials = np.arange(expected * (1 - reach), expected * (1 + reach), step / 3)
    # Slip moves a line but not the shaft. A wrong speed moves both.
    shaft = trials / expected if doubt > SLIP else np.ones_like(trials)
    harmonics = np.outer(trials, np.arange(1, HARMONICS + 1))
    at = envelopes.bins(harmonics)
    is_free = ~is_taken[at] & (harmonics < envelopes.orders[-1])
    is_used = is_free & (is_free.cumsum(axis=1) <= 3)

    tall = ratio(envelopes.depth, envelopes.floor)
    lines = np.maximum(tall[:, at], 1)  # shaped (view, trial, harmonic)
    if modulation:  # which moves part of each line's power into a pair of sidebands
        below, above = (
            envelopes.bins(harmonics + side * shaft[:, None]) for side in (-modulation, modulation)
        )
        pair = np.clip(np.minimum(tall[:, below], tall[:, above]), 1, lines)
        lines = np.sqrt(lines**2 + 2 * (pair**2 - 1))
    heights = np.exp(np.sum(np.log(lines) * is_used, axis=2) / np.maximum(is_used.sum(axis=1), 2))

    # The tallest trial gives each view's order, and then the views compete.
    floor = envelopes.floor[:, at[len(at) // 2, :3]].mean(axis=1)
    weight = np.where(envelopes.has_tones, TONES, 1) * np.minimum(1 / CLEAR, floor / DEEP)
    view = int(np.argmax(weight * heights.max(axis=1)))
    trial = heights[view].argmax()
    order, height = float(trials[trial]), float(heights[view, trial])

    own = harmonics[trial, is_used[trial]] if is_used[trial].any() else harmonics[trial]
    beside = np.add.outer(own, np.array([-1, 1]) * (modulation or 1) * shaft[trial])
    first = at[is_free[:, 0], 0]
    lone_line = np.max(tall[:, first] / CLEAR * envelopes.depth[:, first] / DEEP, initial=0)
    return Comb(
        order=order,
        offset=(order / expected - 1) / reach,
        view=view,
        height=height,
        depth=height * float(floor[view]),
        strength=height * float(weight[view]),
        lone_line=float(np.sqrt(lone_line)),
        second_harmonic=float(tall[view, at[trial, 1]]),
        sidebands=float(np.median(tall[view, envelopes.bins(beside)])),
        without_tones=float(heights[~envelopes.has_tones, trial].max()),
        is_borrowed=_is_sideband(envelopes, view, own, shaft[trial])
        or _is_from_slower_impacts(envelopes, view, order),
        hidden=float(1 - is_free[:, 0].mean()),
    )


def _is_sideband(envelopes: Envelopes, view: int, harmonics: Array, shaft: float) -> bool:
    """Whether the lines one shaft order to either side are clearly the deeper."""
    below, own, above = (
        envelopes.depth[view, envelopes.bins(harmonics + side)].mean()
        for side in (-shaft, 0, shaft)
    )
    return bool(own < ALIKE * max(below, above))


def _is_from_slower_impacts(envelopes: Envelopes, view: int, order: float) -> bool:
    """Whether the lines are only every third, or every fourth and so on, of an even comb."""
    for every in range(3, 41):
        teeth = order * np.arange(1, 3 * every + 1).reshape(3, every) / every
        depth = envelopes.depth[view, envelopes.bins(teeth)]
        if np.median(depth[:, :-1]) > ALIKE * depth[:, -1].mean():
            return True
    return False
