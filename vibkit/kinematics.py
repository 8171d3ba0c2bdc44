"""Where a bearing or a gear pair puts its lines, from geometry alone."""

import math
from dataclasses import dataclass

from vibkit._internal.validation import check_count, check_positive


@dataclass(frozen=True)
class Bearing:
    """A rolling bearing whose inner race turns with the shaft. Diameters share any one unit."""

    balls: int
    ball_diameter: float
    pitch_diameter: float
    contact_degrees: float = 0.0

    def __post_init__(self) -> None:
        check_count(self.balls, "balls", at_least=2)
        check_positive(self.ball_diameter, "ball_diameter")
        check_positive(self.pitch_diameter, "pitch_diameter")
        if self.ball_diameter >= self.pitch_diameter:
            raise ValueError("ball_diameter must be smaller than pitch_diameter. Are they swapped?")
        if not 0 <= self.contact_degrees <= 90:
            raise ValueError(f"contact_degrees must be from 0 to 90, not {self.contact_degrees!r}.")

    def frequencies(self, shaft_hz: float = 1.0) -> dict[str, float]:
        """Return the rate of impacts from each defect, and the cage's speed.

        With `shaft_hz` left out these are orders: events per turn of the shaft.
        """
        check_positive(shaft_hz, "shaft_hz")
        size = self.ball_diameter / self.pitch_diameter
        ratio = size * math.cos(math.radians(self.contact_degrees))
        cage = shaft_hz * (1 - ratio) / 2
        return {
            "outer": self.balls * cage,
            "inner": self.balls * (shaft_hz - cage),
            "ball": shaft_hz * (1 - ratio**2) / size,  # twice per spin: once on each race
            "cage": cage,
        }


@dataclass(frozen=True)
class GearPair:
    """Two gears in mesh, given by their numbers of teeth."""

    input_teeth: int
    output_teeth: int

    def __post_init__(self) -> None:
        check_count(self.input_teeth, "input_teeth")
        check_count(self.output_teeth, "output_teeth")

    def frequencies(self, shaft_hz: float = 1.0) -> dict[str, float]:
        """Return both shaft speeds and the mesh frequency, or their orders by default."""
        check_positive(shaft_hz, "shaft_hz")
        mesh = shaft_hz * self.input_teeth
        return {"input": shaft_hz, "output": mesh / self.output_teeth, "mesh": mesh}
