"""Questions with no code. They are plain HTML, so they work with no kernel and on the site."""

import string
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from IPython.display import HTML, display

from vibkit._internal.pages import fold, paragraph
from vibkit.exercises.base import EDGES, Feedback

ASKING = "#0072B2"


@dataclass(frozen=True, repr=False)
class Question:
    """A multiple-choice question. A click on a choice opens the feedback on it.

    Args:
        prompt: The question. Here and in the choices, `$...$` is a formula, and all else is text.
        choices: Each choice, with why it is right or what mistake leads to it.
        answer: The right choice.

    >>> choices = {"25 Hz": "Divide rpm by 60.", "1500 Hz": "That is the speed in rpm."}
    >>> question = vk.exercises.Question("What is 1x at 1500 rpm?", choices, answer="25 Hz")
    """

    prompt: str
    choices: Mapping[str, str]
    answer: str

    def __post_init__(self) -> None:
        if self.answer not in self.choices:
            raise ValueError(f"The answer {self.answer!r} is not one of the choices.")

    def ask(self, *evidence: object) -> None:
        """Show the question, then any figures, tables or sounds, then the choices."""
        replies = {}
        for choice, why in self.choices.items():
            feedback = Feedback("right" if choice == self.answer else "wrong", why, formulas=True)
            replies[choice] = feedback._repr_html_()
        _ask(f"Question. {self.prompt}", evidence, replies)


@dataclass(frozen=True, repr=False)
class Prediction:
    """A question that takes the learner's choice, and leaves the experiment to answer it.

    Args:
        prompt: The question. Here and in the choices, `$...$` is a formula, and all else is text.
        choices: What might happen.
        answer: What does happen. It is never shown: it lets an author check that a choice's
            position gives nothing away.

    >>> prediction = vk.exercises.Prediction("Loosen a bolt. $f_n$ will", ["rise", "fall"], "fall")
    """

    prompt: str
    choices: Sequence[str]
    answer: str | None = None

    def __post_init__(self) -> None:
        if self.answer is not None and self.answer not in self.choices:
            raise ValueError(f"The answer {self.answer!r} is not one of the choices.")

    def ask(self, *evidence: object) -> None:
        """Show the question, then any figures, tables or sounds, then the choices."""
        reply = paragraph("That is your prediction. Now put it to the test.", EDGES["unanswered"])
        _ask(f"Predict. {self.prompt}", evidence, dict.fromkeys(self.choices, reply))


def _ask(prompt: str, evidence: Sequence[object], replies: Mapping[str, str]) -> None:
    group = f"choices-{zlib.crc32(repr([prompt, *replies]).encode())}"
    choices = [
        fold(f"{letter}. {choice}", reply, group, formulas=True)
        for letter, (choice, reply) in zip(string.ascii_uppercase, replies.items(), strict=False)
    ]
    display(HTML(paragraph(prompt, ASKING, formulas=True)), *evidence, HTML("".join(choices)))
