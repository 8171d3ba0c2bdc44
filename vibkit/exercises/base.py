"""An exercise tries the learner's function on many inputs, and names the likely mistake."""

import contextlib
import copy
import html
import inspect
import io
import itertools
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from IPython.display import HTML, Markdown

from vibkit._internal.pages import fold, paragraph
from vibkit.exercises.comparing import is_same

Status: TypeAlias = Literal["right", "wrong", "unanswered"]

TRIALS = 24
EDGES = {"right": "#009E73", "wrong": "#D55E00", "unanswered": "#bbbbbb"}
OPENINGS = {"right": "Correct.", "wrong": "Not yet.", "unanswered": "Not answered yet."}


@dataclass(frozen=True)
class Feedback:
    """The result of a check, which a notebook shows as a coloured note."""

    status: Status
    message: str
    folded: str = ""  #: HTML for the hints and solution, which open with a click.
    formulas: bool = False  #: Whether $...$ in the message is a formula. Not in a learner's text.

    def __repr__(self) -> str:
        return f"{OPENINGS[self.status]} {self.message}"

    def _repr_html_(self) -> str:
        return paragraph(repr(self), EDGES[self.status], self.formulas) + self.folded


class Exercise:
    """One exercise: a model answer, a way to make inputs, hints, and the usual mistakes.

    Hints, advice and praise are plain text, in which `$...$` is a formula.

    Args:
        answer: The model answer. Its source is shown as the solution, so it should use nothing
            but what the notebook has imported.
        inputs: Makes one tuple of arguments from a random generator.
        hints: From a nudge to nearly the answer.
        mistakes: Advice, each with a function that makes the mistake which it fixes.
        praise: What a right answer has shown.
        tolerance: The relative error allowed in numbers. By default, four significant digits.
            A right result that was rounded to three decimals or more always passes.
        absolute: An error that is allowed however small the number, in the answer's own unit.
        edge_cases: Tuples of arguments that every check includes: a tie, a zero, an empty class.
        compare_as: Applied to both results first, where several are right: `np.sort` if the
            order is free, `np.abs` if the sign is.

    >>> def period(hz):
    ...     return 1 / hz
    >>> exercise = vk.exercises.Exercise(
    ...     period, lambda rng: (rng.uniform(5, 50),), hints=["Hz is cycles per second."],
    ...     mistakes={"That is in ms.": lambda hz: 1000 / hz}, praise="It is 1 / f.",
    ... )
    >>> exercise.check(lambda hz: 1000 / hz)
    Not yet. That is in ms.
    """

    def __init__(
        self,
        answer: Callable[..., Any],
        inputs: Callable[[np.random.Generator], tuple[Any, ...]],
        hints: Sequence[str],
        mistakes: Mapping[str, Callable[..., Any]],
        praise: str,
        tolerance: float = 5e-4,
        absolute: float = 0,
        edge_cases: Sequence[tuple[Any, ...]] = (),
        compare_as: Callable[[Any], Any] = lambda result: result,
    ) -> None:
        self.answer, self.inputs, self.hints = answer, inputs, hints
        self.mistakes, self.praise, self.tolerance = mistakes, praise, tolerance
        self.absolute, self.edge_cases, self.compare_as = absolute, edge_cases, compare_as
        self._hint_counts = itertools.count(1)

    def check(self, attempt: Callable[..., Any], seed: int | None = 0) -> Feedback:
        """Try the learner's function. This never raises, so Run All goes on.

        The inputs follow from `seed`, so the same code always gets the same result.
        """
        feedback = self._judge(attempt, np.random.default_rng(seed))
        hints = enumerate([] if feedback.status == "right" else self.hints, start=1)
        folds = [fold(f"Hint {n}", paragraph(hint, formulas=True)) for n, hint in hints]
        folds.append(fold("Solution", f"<pre>{html.escape(self.solution_source)}</pre>"))
        return replace(feedback, folded="".join(folds))

    def hint(self) -> HTML:
        """Show the hints so far, and one more each time it is called."""
        shown = enumerate(self.hints[: next(self._hint_counts)], start=1)
        hints = [f"Hint {n} of {len(self.hints)}: {hint}" for n, hint in shown]
        return HTML("".join(paragraph(hint, formulas=True) for hint in hints))

    def solution(self) -> Markdown:
        """Show the model answer."""
        return Markdown(f"```python\n{self.solution_source}```")

    @property
    def solution_source(self) -> str:
        """The model answer as code that runs in the lesson's notebook."""
        return inspect.getsource(self.answer)

    def _judge(self, attempt: Callable[..., Any], rng: np.random.Generator) -> Feedback:
        if not callable(attempt):
            return Feedback("wrong", "Pass the function itself, with no brackets after its name.")
        trials = [*(self.inputs(rng) for _ in range(TRIALS)), *self.edge_cases]
        results = []
        for arguments in trials:
            try:
                results.append(_call(attempt, arguments))
            except (Exception, SystemExit) as error:
                blame = _blame(attempt, error)
                return Feedback("wrong", f"{blame}\nIts input was {_describe(arguments)}.")
        if all(result is None or result is ... for result in results):
            advice = "Make the function above return its result, then run both cells."
            return Feedback("unanswered", advice)

        misses = self._misses(results, self.answer, trials)
        if not (miss := next(misses, None)):
            return Feedback("right", self.praise, formulas=True)
        for advice, mistake in self.mistakes.items():
            with contextlib.suppress(Exception):  # a mistake may itself fail on an edge case
                if not next(self._misses(results, mistake, trials), None):
                    return Feedback("wrong", advice, formulas=True)
        given, got, wanted = map(_describe, miss)
        message = f"Your function gave {got}, but the answer is {wanted}.\nIts input was {given}."
        return Feedback("wrong", message)

    def _misses(
        self, results: list[Any], model: Callable[..., Any], trials: list[tuple[Any, ...]]
    ) -> Iterator[tuple[Any, Any, Any]]:
        """Yield the arguments and both results, wherever the learner's is not the model's."""
        for arguments, got in zip(trials, results, strict=True):
            wanted = _call(model, arguments)
            if not self._same(got, wanted):
                yield arguments, got, wanted

    def _same(self, got: Any, wanted: Any) -> bool:
        wanted = self.compare_as(wanted)
        try:
            return is_same(self.compare_as(got), wanted, self.tolerance, self.absolute)
        except Exception:  # the learner's result can be anything at all
            return False


def _call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Call a function quietly, and on copies, in case it changes its arguments."""
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
        result = function(*copy.deepcopy(arguments))
        return list(result) if isinstance(result, Iterator | ValuesView) else result


def _blame(attempt: Callable[..., Any], error: BaseException) -> str:
    """Say what went wrong, and on which of the learner's own lines."""
    what = f"Your function raised {type(error).__name__}: {error}"
    cell = getattr(getattr(inspect.unwrap(attempt), "__code__", None), "co_filename", None)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == cell]
    return f"{what}\nLook at line {own[-1].lineno} of its cell:  {own[-1].line}" if own else what


def _describe(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_describe, value))})"
    if isinstance(value, np.ndarray) and value.ndim:
        numbers = np.array2string(value.ravel(), precision=4, threshold=6, separator=", ")
        return f"an array of shape {value.shape}, {numbers}"
    return f"{value:.6g}" if isinstance(value, float | np.floating) else str(value)[:200]
