"""What the diagnoser says about one recording."""

import html
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True, repr=False)
class Verdict:
    """A diagnosis with its reasons (lesson 08)."""

    name: str  #: The recording's name.
    label: Any  #: A trained label, or "unknown".
    nearest: Any  #: The known condition that it is most like, even when it is unknown.
    confidence: float  #: The share of its windows that, taken alone, get the same label.
    #: For each known condition: how far the most changed lines are from it and how far they may
    #: be, in dB, and the share of its own held-out windows that were as far (the p-value).
    conditions: pd.DataFrame
    evidence: pd.DataFrame  #: The lines that differ most from the healthy machine.
    spectra: pd.DataFrame  #: Every feature, in dB, for the "recording" and when "healthy".
    notes: tuple[str, ...]  #: Reasons for caution, such as a speed outside the training range.
    simulated: bool  #: Whether the recording was simulated.

    def __repr__(self) -> str:
        return " ".join([f"{self.name or 'Recording'}: {self.summary}", *self.notes])

    @property
    def summary(self) -> str:
        """The verdict in a sentence or two."""
        distance, limit = self.conditions.loc[self.nearest, ["distance (dB)", "limit (dB)"]]
        likeness = "" if self.label == self.nearest else f" The nearest known is {self.nearest}."
        return (
            f"{self.label}, in {self.confidence:.0%} of its windows.{likeness} "
            f"In a typical window, its most changed lines are {distance:.1f} dB from that "
            f"condition, which allows {limit:.1f} dB."
        )

    def to_html(self) -> str:
        """Return the verdict and its evidence as a piece of HTML. Names in it stay text."""
        origin = "Simulated data." if self.simulated else "Measured data."
        sentences = [f"Verdict: {self.summary}", *self.notes, origin]
        return "\n".join(
            [
                '<div class="tex2jax_ignore mathjax_ignore">',
                f"<p class=verdict><strong>{html.escape(self.name or 'Recording')}</strong></p>",
                *(f"<p>{html.escape(sentence)}</p>" for sentence in sentences),
                "<p>The lines that differ most from the healthy machine, over all windows:</p>",
                self.evidence.round(2).to_html(index=False, border=0),
                "<p>Against each known condition:</p>",
                self.conditions.round({"distance (dB)": 1, "limit (dB)": 1, "p-value": 3})
                .reset_index()
                .to_html(index=False, border=0),
                "</div>",
            ]
        )

    def _repr_html_(self) -> str:
        return self.to_html()
