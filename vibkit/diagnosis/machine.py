"""What is known of a machine, and which of its forcing frequencies a spectral line can be."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vibkit._internal.validation import check_count, check_positive
from vibkit.diagnosis.severity import severity_zone
from vibkit.kinematics import Bearing, GearPair
from vibkit.recording import Recording
from vibkit.signals.spectrum import LOBE

CENTRE = 0.35  # bins: a line's frequency is known better than this
BEARING_SLIP = 0.015  # rolling elements slip, and their contact angle changes with the load
BELT_SLIP = 0.01
GRID = 0.002  # a public grid's frequency strays less
MOTOR_SLIP = 0.06  # an induction motor runs within this share of its synchronous speed
WHIRL = 0.435, 0.125  # an order, and a share of it either side: from 0.38x to 0.49x
SHAFT, BALL = "shaft", "2 x BSF (ball)"


class Excitation(NamedTuple):
    """A forcing frequency."""

    name: str
    hz: float
    harmonics: int  #: How many multiples of it to expect, itself included.
    error: float  #: The share by which `hz` may be out.
    sidebands: tuple[tuple[str, float], ...] = ()  #: What may modulate it, and at how many Hz.

    def harmonic(self, number: int) -> str:
        """Return the name of a multiple."""
        if self.name == SHAFT:
            return f"{number}x"
        if self.name == BALL:
            return f"{2 * number}{BALL.removeprefix('2')}"
        return self.name if number == 1 else f"{number} x {self.name}"


@dataclass(frozen=True)
class Machine:
    """What its user knows of a machine, for the report (lesson 12). Each fact is optional.

    A fact asks for a check. If that check cannot run, the machine is not called normal. The last
    four are as in `peaks`. They only name the line that rose, and change no state.

    >>> vk.Machine("Pump 7", group=2, support="rigid").zone(3.2)
    'C'
    """

    name: str = ""
    bearing: Bearing | None = None  #: With a speed, it lets the report name a defect.
    group: int | None = None  #: With `support`, it gives a zone: see `severity_zone`.
    support: str | None = None
    healthy: Sequence[Recording] = ()  #: With speeds, they let the report name a rotor fault.
    gears: GearPair | Sequence[GearPair] | None = None
    blades: int | None = None
    belt_hz: float | None = None
    supply_hz: float | None = None

    def __post_init__(self) -> None:
        self.zone(0)
        if not isinstance(self.bearing, Bearing | None):
            raise ValueError("bearing must be a vk.Bearing, or vk.Bearing.from_orders(...).")
        if not all(isinstance(pair, GearPair) for pair in self._train):
            raise ValueError("gears must be a vk.GearPair, or a list of them from input to output.")
        if self.blades is not None:
            check_count(self.blades, "blades")
        for name, hz in ("belt_hz", self.belt_hz), ("supply_hz", self.supply_hz):
            if hz is not None:
                check_positive(hz, name)

    def zone(self, velocity: float) -> str:
        """Return the severity zone of a velocity, or an empty string if none was asked for."""
        if self.group is None and self.support is None:
            return ""
        return severity_zone(velocity, self.group or 0, self.support or "")

    @property
    def _train(self) -> Sequence[GearPair]:
        """The gear pairs, each driven by the one before."""
        if self.gears is None:
            return []
        return self.gears if isinstance(self.gears, Sequence) else [self.gears]

    def forcing_frequencies(self, shaft_hz: float | None, error: float) -> list[Excitation]:
        """Return the forcing frequencies at a speed, which may be out by the share `error`."""
        found = self._turning(shaft_hz, error) if shaft_hz else []
        if self.belt_hz:
            found.append(Excitation("belt", self.belt_hz, 6, BELT_SLIP))
        if self.supply_hz:
            found.append(Excitation("line frequency (supply)", self.supply_hz, 2, GRID))
        return found

    def _turning(self, shaft_hz: float, error: float) -> list[Excitation]:
        turn = ("1x", shaft_hz)
        found = [
            Excitation(SHAFT, shaft_hz, 10, error, self._pole_pass(shaft_hz)),
            Excitation("0.5x", shaft_hz / 2, 1, error),
            Excitation("oil whirl", WHIRL[0] * shaft_hz, 1, WHIRL[1]),
        ]
        if self.bearing:
            hz, loose = self.bearing.frequencies(shaft_hz), error + BEARING_SLIP
            found += [
                Excitation("BPFO (outer race)", hz["outer"], 5, loose),
                Excitation("BPFI (inner race)", hz["inner"], 4, loose, (turn,)),
                Excitation(BALL, hz["ball"], 3, loose, (("FTF", hz["cage"]),)),
                Excitation("FTF (cage)", hz["cage"], 1, loose),
            ]
        if self.blades:
            blade_pass = self.blades * shaft_hz
            found.append(Excitation("vane or blade pass", blade_pass, 3, error, (turn,)))
        for number, pair in enumerate(self._train, 1):
            hz, is_last = pair.frequencies(turn[1]), number == len(self._train)
            driven = ("output shaft" if is_last else f"shaft {number + 1}", hz["output"])
            mesh = f"gear mesh {number}" if len(self._train) > 1 else "gear mesh"
            found += [
                Excitation(*driven, 3, error),
                Excitation(mesh, hz["mesh"], 4, error, (turn, driven)),
            ]
            turn = driven
        return found

    def _pole_pass(self, shaft_hz: float) -> tuple[tuple[str, float], ...]:
        """Poles times slip, if the speed is that of an induction motor on this supply."""
        supply = self.supply_hz or 0
        slip_hz = supply % shaft_hz  # times the pairs of poles
        return (("pole pass", 2 * slip_hz),) if 0 < slip_hz < MOTOR_SLIP * supply else ()


def name_line(hz: float, spacing: float, sources: Sequence[Excitation]) -> str:
    """List what a line can be, in a spectrum whose bins are `spacing` Hz apart.

    Sources within the window's main lobe of it are not resolved, so all are named. A lone one is
    named only if the line is centred on it. Sidebands are named only where nothing else fits.
    """
    misses = {}
    sidebands: dict[int, list[str]] = {1: [], 2: []}
    for source in sources:
        number = min(max(round(hz / source.hz), 1), source.harmonics)
        name, offset = source.harmonic(number), hz - number * source.hz
        slack = source.error * number * source.hz
        misses[name] = (abs(offset) - slack) / spacing
        for modulator, step in source.sidebands:
            count = round(abs(offset) / step)
            if count in sidebands and abs(abs(offset) - count * step) <= slack + CENTRE * spacing:
                times = "2 x " if count == 2 else ""
                sidebands[count].append(f"{name} {'+' if offset > 0 else '-'} {times}{modulator}")
    near = [name for name, miss in misses.items() if miss < LOBE]
    is_named = len(near) > 1 or any(misses[name] <= CENTRE for name in near)
    return ", ".join(near if is_named else sidebands[1] or sidebands[2]).replace("2 x 1x", "2x")
