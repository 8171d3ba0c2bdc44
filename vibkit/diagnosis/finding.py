"""The one form in which every detector answers."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from vibkit._internal.validation import TooShort
from vibkit.recording import Origin

#: From best to worst.
STATES = NORMAL, NOT_JUDGED, RECHECK, ALERT, DANGER = (
    "normal",
    "not judged",
    "recheck",
    "alert",
    "danger",
)
NO_SIGNATURE = "no clear signature"


@dataclass(frozen=True)
class Finding:
    """What one detector found in one recording."""

    text: str = ""  #: In a sentence or two.
    label: Any = None  #: The detector's own answer: a condition, a defect, a zone or a channel.
    alert: float = 0.0  #: The size of a change: 0 at the baseline, and 1 at the alert limit.
    danger: float = 0.0  #: The same for the danger limit.
    at_once: str = NORMAL  #: The state that it gives without being repeated.
    doubt: str = ""  #: Why it could not rule a fault out. It can still raise an alarm.
    is_too_short: bool = False  #: Whether that doubt is the recording's length.
    cause: str = ""  #: The fault that it names, as a sentence.
    rises: dict[str, float] = field(default_factory=dict)  #: Each channel's change, in dB.
    #: The condition indicators that it measured, each with its limit, by name and unit.
    indicators: dict[str, tuple[float, float]] = field(default_factory=dict)
    worst: str = ""  #: The indicator that is nearest to its limit, or furthest past it.

    @classmethod
    def failed(cls, error: ValueError, why: str) -> "Finding":
        """Return the finding of a check that could not run."""
        return cls(doubt=why, is_too_short=isinstance(error, TooShort))

    @property
    def is_abnormal(self) -> bool:
        """Whether it is evidence against the machine."""
        return self.alert > 1 or self.at_once != NORMAL


@dataclass(eq=False)
class Result:
    """All that was found in one recording. It holds no samples, so thousands can be kept."""

    name: str
    recorded_at: datetime | str | None = None
    origin: Origin | None = None  #: None for a file that could not be read.
    #: By detector: "check", "levels", "spectrum", "zone", "bearing", "rotor" or "line".
    #: The command adds "options".
    findings: dict[str, Finding] = field(default_factory=dict)
    problems: tuple[str, ...] = ()  #: The tests of `check_quality` that it failed.
    notes: tuple[str, ...] = ()  #: The reader's.

    @classmethod
    def unread(cls, name: str, why: str) -> "Result":
        """Return the result for a file that gave no recording."""
        return cls(name, findings={"check": Finding(doubt=why)})

    def __getitem__(self, detector: str) -> Finding:
        """Return a detector's finding, which is empty if it did not run."""
        return self.findings.get(detector, Finding())

    @property
    def alert(self) -> float:
        """The largest change, as a share of its alert limit."""
        return max((each.alert for each in self.findings.values()), default=0.0)

    @property
    def danger(self) -> float:
        """The largest change, as a share of its danger limit."""
        return max((each.danger for each in self.findings.values()), default=0.0)

    @property
    def at_once(self) -> str:
        """The worst state that a finding gives without being repeated."""
        return max([NORMAL, *(each.at_once for each in self.findings.values())], key=STATES.index)

    @property
    def rises(self) -> dict[str, float]:
        """Each channel's change in dB, the largest first: in its levels, or else its spectrum."""
        rises = self["levels"].rises or self["spectrum"].rises
        return dict(sorted(rises.items(), key=lambda item: -item[1]))

    @property
    def evidence(self) -> list[str]:
        """What speaks against the machine."""
        return [each.text for each in self.findings.values() if each.is_abnormal]

    @property
    def doubts(self) -> list[str]:
        """What stands in the way of calling it normal."""
        return list(dict.fromkeys(each.doubt for each in self.findings.values() if each.doubt))
