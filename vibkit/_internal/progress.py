"""Progress bars that appear only when the work turns out to be slow."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from joblib import Parallel, delayed
from tqdm import tqdm

Item = TypeVar("Item")
Output = TypeVar("Output")


def track(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    """Pass `items` through, with a bar once they have taken two seconds."""
    return progress_bar(what, total, items)


def progress_bar(
    what: str, total: int | None, items: Iterable[Item] | None = None, delay: float = 2
) -> "tqdm[Item]":
    """Return a bar that shows at its first `update` after `delay` seconds, or at once for 0."""
    # A text bar, as a widget would leave an error behind in a saved notebook. Jupyter paints
    # stderr red, so there it goes to stdout. A log gets none, as its disk may be full.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    if "ipykernel" not in sys.modules and not (stream and stream.isatty()):
        return tqdm(items, total=total, disable=True)
    return tqdm(items, what, total, leave=False, file=stream, position=0, delay=delay, ncols=80)


def run_all(
    work: Callable[[Item], Output], items: Sequence[Item], what: str, n_jobs: int | None = None
) -> list[Output]:
    """Do `work` on every item, in order, on `n_jobs` joblib workers."""
    results = Parallel(n_jobs, return_as="generator")(delayed(work)(item) for item in items)
    return list(track(results, what, len(items)))
