"""How rough a machine runs, by the zones of ISO 20816-3 (formerly 10816-3)."""

import numpy as np

from vibkit._internal.validation import check_positive
from vibkit.recording import Recording
from vibkit.signals.spectrum import power_density
from vibkit.signals.velocity import velocity_rms
from vibkit.units import conversion

BAND = (10, 1000)
#: The A/B, B/C and C/D boundaries in mm/s. They are as several independent implementations give
#: them: the standard itself was not at hand, and some sources differ.
BOUNDARIES = {
    (1, "rigid"): (2.3, 4.5, 7.1),
    (1, "flexible"): (3.5, 7.1, 11.0),
    (2, "rigid"): (1.4, 2.8, 4.5),
    (2, "flexible"): (2.3, 4.5, 7.1),
}
MEANINGS = {
    "A": "as a new machine",
    "B": "fit to run without restriction",
    "C": "fit to run for a limited time only",
    "D": "rough enough to do damage",
}


def severity_zone(velocity: float, group: int, support: str) -> str:
    """Return the zone, "A" to "D", of an RMS velocity from 10 to 1,000 Hz in mm/s (lesson 12).

    `group` is 1 for machines above 300 kW, or 2 for 15 to 300 kW. `support` is "rigid" or
    "flexible". A bearing can be near failure in zone A.
    """
    check_positive(velocity, "velocity", or_zero=True)
    if (group, support) not in BOUNDARIES:
        raise ValueError(
            "A zone needs group=1 (above 300 kW) or 2 (15 to 300 kW), and support='rigid' or "
            f"'flexible', not {group!r} and {support!r}."
        )
    return "ABCD"[np.searchsorted(BOUNDARIES[group, support], velocity, "right")]


def highest_velocity(recording: Recording) -> float:
    """Return the roughest channel's RMS velocity over the whole band, in mm/s.

    Raises ValueError if the unit, the rate or the length does not allow it.
    """
    recording = recording.longest_stretch()
    if recording.fs < 2 * BAND[1] or recording.seconds < 5 / BAND[0]:
        raise ValueError("the band from 10 to 1,000 Hz needs 0.5 s sampled at 2,000 Hz or more")
    velocities = []
    for x, unit in zip(recording.signals, recording.units, strict=True):
        if conversion(unit, "g"):
            velocities.append(velocity_rms(x, recording.fs, unit, BAND))
        elif scale := conversion(unit, "mm/s"):
            hz, density = power_density(x, recording.fs, nperseg=min(len(x), int(2 * recording.fs)))
            inside = (hz >= BAND[0]) & (hz <= BAND[1])
            velocities.append(scale * np.sqrt(density[inside].sum() * hz[1]))
    if not velocities:
        raise ValueError("no channel's unit is an acceleration or a velocity")
    return float(np.max(velocities))
