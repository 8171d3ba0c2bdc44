"""An exercise tries the learner's function on fresh inputs, and names the likely mistake."""

import copy
import html
import inspect
import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from IPython.display import HTML, Markdown

from vibkit._internal.pages import is_still, paragraph

TRIALS = 12
EDGES = {"right": "#009E73", "wrong": "#D55E00", "unanswered": "#bbbbbb"}
OPENINGS = {"right": "Correct.", "wrong": "Not yet.", "unanswered": "Not answered yet."}


@dataclass(frozen=True)
class Feedback:
    """The result of a check, which a notebook shows as a coloured note."""

    status: Literal["right", "wrong", "unanswered"]
    message: str
    folded: str = ""  #: HTML for the hints and solution, on pages with no kernel to ask.

    def __repr__(self) -> str:
        return f"{OPENINGS[self.status]} {self.message}"

    def _repr_html_(self) -> str:
        return paragraph(repr(self), EDGES[self.status]) + self.folded


class Exercise:
    """One exercise: a model answer, a way to make inputs, hints, and the usual mistakes.

    Args:
        answer: The model answer. Its source is shown as the solution, so it should use nothing
            but what the notebook has imported.
        inputs: Makes one tuple of arguments from a random generator.
        hints: From a nudge to nearly the answer.
        mistakes: Advice, each with a function that makes the mistake which it mends.
        praise: What a right answer has shown.
        tolerance: The relative error allowed in numbers.
    """

    def __init__(
        self,
        answer: Callable[..., Any],
        inputs: Callable[[np.random.Generator], tuple[Any, ...]],
        hints: Sequence[str],
        mistakes: Mapping[str, Callable[..., Any]],
        praise: str,
        tolerance: float = 1e-6,
    ) -> None:
        self.answer, self.inputs, self.hints = answer, inputs, hints
        self.mistakes, self.praise, self.tolerance = mistakes, praise, tolerance
        self._hint_counts = itertools.count(1)

    def check(self, attempt: Callable[..., Any], seed: int | None = None) -> Feedback:
        """Try the learner's function on fresh inputs. This never raises, so Run All goes on."""
        if not callable(attempt):
            return Feedback("wrong", "Pass the function itself, with no brackets after its name.")
        rng = np.random.default_rng(seed)
        trials = [self.inputs(rng) for _ in range(TRIALS)]
        try:
            results = _results(attempt, trials)
        except Exception as error:
            return Feedback("wrong", f"Your function raised {type(error).__name__}: {error}")
        if all(result is None or result is ... for result in results):
            advice = "Make the function above return its result, then run both cells again."
            return Feedback("unanswered", advice, self._folded_help() if is_still() else "")

        expected = _results(self.answer, trials)
        if self._same(results, expected):
            return Feedback("right", self.praise)
        for advice, mistake in self.mistakes.items():
            if self._same(results, _results(mistake, trials)):
                return Feedback("wrong", advice)
        got, wanted = next(p for p in zip(results, expected, strict=True) if not self._same(*p))
        return Feedback(
            "wrong",
            f"On a fresh input your function gave {_describe(got)}, "
            f"but the answer is {_describe(wanted)}. Try .hint().",
        )

    def hint(self) -> HTML:
        """Show the hints so far, and one more each time it is called."""
        shown = enumerate(self.hints[: next(self._hint_counts)], start=1)
        return HTML("".join(paragraph(f"Hint {n} of {len(self.hints)}: {h}") for n, h in shown))

    def solution(self) -> Markdown:
        """Show the model answer."""
        return Markdown(f"```python\n{self.solution_source}```")

    @property
    def solution_source(self) -> str:
        """The model answer as code that runs in the lesson's notebook."""
        return inspect.getsource(self.answer)

    def _folded_help(self) -> str:
        folds = {f"Hint {number}": paragraph(hint) for number, hint in enumerate(self.hints, 1)}
        folds["Solution"] = f"<pre>{html.escape(self.solution_source)}</pre>"
        return "".join(f"<details><summary>{k}</summary>{v}</details>" for k, v in folds.items())

    def _same(self, got: Any, wanted: Any) -> bool:
        if isinstance(wanted, list | tuple):
            is_listed = isinstance(got, list | tuple) or np.ndim(got) > 0
            return is_listed and len(got) == len(wanted) and all(map(self._same, got, wanted))
        try:
            got, wanted = np.asarray(got), np.asarray(wanted)
            if got.shape != wanted.shape or wanted.dtype.kind not in "fc":
                return np.array_equal(got, wanted)
            near_zero = self.tolerance * 1e-3 * np.abs(np.nan_to_num(wanted)).max(initial=0)
            return np.allclose(got, wanted, self.tolerance, near_zero + 1e-12, equal_nan=True)
        except (TypeError, ValueError):  # not numbers at all
            return False


def _results(function: Callable[..., Any], trials: list[tuple[Any, ...]]) -> list[Any]:
    # Each call gets copies, in case the function changes its arguments.
    with np.errstate(all="ignore"):
        return [function(*copy.deepcopy(arguments)) for arguments in trials]


def _describe(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_describe, value))})"
    if isinstance(value, np.ndarray) and value.ndim:
        numbers = np.array2string(value.ravel(), precision=4, threshold=6, separator=", ")
        return f"an array of shape {value.shape}, {numbers}"
    return f"{value:.6g}" if isinstance(value, float | np.floating) else str(value)[:200]
