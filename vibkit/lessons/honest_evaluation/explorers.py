"""An explorer that shows one set of recordings under several splits and features."""

from collections.abc import Mapping

import pandas as pd

from vibkit.evaluation.splits import compare
from vibkit.explorers.base import Explorer, Part
from vibkit.explorers.controls import choice
from vibkit.lessons.honest_evaluation.figures import intervals, recording_map


def split_explorer(answers: Mapping[str, pd.DataFrame]) -> Explorer:
    """Browse the `window_answers` of several kinds of feature, split by split (lesson 08)."""
    answers = {features: own.copy() for features, own in answers.items()}
    first = next(iter(answers))
    tables = {split: compare(answers, split) for split in answers[first]["split"].unique()}

    def draw(split: str, features: str) -> list[Part]:
        own, score = answers[features], tables[split].loc[features]
        return [
            f"With {features}, {score['right']:.0f} of {score['of']:.0f} recordings are named "
            f"rightly ({score['low']:.0%} to {score['high']:.0%}), and {score['windows']:.0%} "
            f"of single windows. Chance is {score['chance']:.0%}.",
            intervals(tables[split], split, highlight=features),
            recording_map(own[own["split"] == split], f"Every recording, with {features}"),
        ]

    controls = {
        "split": choice("Split", next(iter(tables)), list(tables)),
        "features": choice("Features", first, list(answers)),
    }
    return Explorer(draw, controls)
