"""Exercises for lesson 06: checking a score, sizing a test, and recovering a count."""

import numpy as np

from vibkit.exercises.base import Exercise


def nearest_possible(percent: float, n_records: int) -> float:
    """Return the accuracy in percent, nearest to `percent`, that n_records can give."""
    right = round(percent / 100 * n_records)
    return 100 * right / n_records


def _reported_score(rng: np.random.Generator) -> tuple[float, int]:
    n_records = int(rng.integers(30, 250))
    # Well clear of halfway between two counts, where either would be right.
    right = rng.integers(n_records // 2, n_records) + rng.uniform(-0.4, 0.4)
    return round(100 * float(right) / n_records, 2), n_records


def _count_rounded_down(percent: float, n_records: int) -> float:
    return 100 * int(percent / 100 * n_records) / n_records


possible = Exercise(
    nearest_possible,
    _reported_score,
    hints=[
        "The number of records named rightly must be a whole number.",
        "Turn the percentage into a count, round the count, and turn it back.",
    ],
    mistakes={
        "You round the count down, but the nearest one may lie above.": _count_rounded_down,
        "That is the count of right answers. Turn it back into a percentage.": (
            lambda percent, n: round(percent / 100 * n)
        ),
        "That is a share from 0 to 1. Multiply by 100.": (
            lambda percent, n: round(percent / 100 * n) / n
        ),
        "You rounded the percentage. It is the count of records that must be whole.": (
            lambda percent, n: round(percent)
        ),
    },
    praise="Try 97.77 with 90 records, and then the scores in the next paper that you read.",
    tolerance=1e-4,  # two decimals are enough
)


def records_needed(accuracy: float, half_width: float) -> int:
    """Return the fewest test records for which two standard errors are at most half_width."""
    return int(np.ceil(4 * accuracy * (1 - accuracy) / half_width**2))


sample_size = Exercise(
    records_needed,
    lambda rng: (rng.uniform(0.6, 0.97), rng.uniform(0.005, 0.05)),
    hints=[
        "Set 2 x sqrt(a (1 - a) / n) equal to half_width, and solve for n.",
        "Square both sides, the 2 included. Then round in the direction that is safe.",
    ],
    mistakes={
        "Four times too few: you used one standard error, not two.": (
            lambda a, half_width: np.ceil(a * (1 - a) / half_width**2)
        ),
        "Half as many as needed: when you square both sides, the 2 becomes a 4.": (
            lambda a, half_width: np.ceil(2 * a * (1 - a) / half_width**2)
        ),
        "One short. Round up, or the interval is still a little too wide.": (
            lambda a, half_width: np.floor(4 * a * (1 - a) / half_width**2)
        ),
        "Records come in whole numbers. Round up.": (
            lambda a, half_width: 4 * a * (1 - a) / half_width**2
        ),
    },
    praise="Pinning 95% down to one point either way takes about 1,900 test records.",
)


def wrongly_named(n_records: int, accuracy: float, f_measure: float) -> float:
    """Return how many records of other classes were given this class's name."""
    right = accuracy * n_records
    given_its_name = 2 * right / f_measure - n_records
    return given_its_name - right


def _class_scores(rng: np.random.Generator) -> tuple[int, float, float]:
    n_records, strays = int(rng.integers(40, 200)), int(rng.integers(1, 15))
    right = n_records - int(rng.integers(1, 15))
    return n_records, right / n_records, 2 * right / (n_records + right + strays)


hidden = Exercise(
    wrongly_named,
    _class_scores,
    hints=[
        "The accuracy gives the number named rightly. That leaves one unknown in the F-measure.",
        "Solve for the records given its name. Some of those deserved it.",
    ],
    mistakes={
        "That is every record given its name. Take away those that deserved it.": (
            lambda n, accuracy, f: 2 * accuracy * n / f - n
        ),
        "Those are the class's own records that were missed. The F-measure reveals the others.": (
            lambda n, accuracy, f: n * (1 - accuracy)
        ),
        "That includes the class's own missed records. Count only those of other classes.": (
            lambda n, accuracy, f: 2 * accuracy * n * (1 / f - 1)
        ),
    },
    praise="Try the switch fault's published 60, 1.0 and 0.9836: two flanges took its name.",
)
