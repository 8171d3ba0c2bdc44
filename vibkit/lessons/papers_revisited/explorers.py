"""An explorer that repeats the switchgear paper's contest on other data."""

from vibkit.datasets import make_switchgear
from vibkit.explorers.base import Explorer, Part
from vibkit.explorers.controls import choice, slider, steps
from vibkit.features.screen import CoherenceScreen
from vibkit.lessons.papers_revisited.figures import splits
from vibkit.models.cascade import CascadeClassifier
from vibkit.papers.sweep import PAPER_SETTINGS
from vibkit.papers.switchgear import compare_classifiers, published_cascade, rivals

NOISES = (0.005, 0.01, 0.015, 0.02, 0.025, 0.03, 0.04, 0.05, 0.06)
THRESHOLDS = {f"{r} / {n} ({name})": (r, n) for name, (r, n) in PAPER_SETTINGS.items()}


def contest_explorer(
    seed: int = 0, noise: float = 0.015, n_per_class: int = 200, n_splits: int = 3
) -> Explorer:
    """Simulate the switchgear afresh, and score the cascades and their rivals (lesson 06).

    The neural network sits out, because it is slow to converge on noisy records.
    """
    others = {name: model for name, model in rivals().items() if name != "neural network"}
    models = {"cascade": CascadeClassifier(), "cascade as published": published_cascade()} | others

    def draw(seed: int, noise: float, thresholds: tuple[float, float]) -> list[Part]:
        data = make_switchgear(n_per_class, seed, noise=noise)
        X, y, _ = data.windows()
        screen = CoherenceScreen(data.fs, *thresholds)
        scores = compare_classifiers(X, y, screen, models, n_splits, seed)
        overall = scores[scores["class"] == "all"]
        accuracy = overall.pivot_table("accuracy", "split", "method")[list(models)]
        mean = accuracy.mean()
        best = mean[list(others)].idxmax()
        return [
            f"Over {n_splits} splits the cascade averages {mean['cascade']:.1%}, or "
            f"{mean['cascade as published']:.1%} with the published settings. "
            f"The best rival, {best}, averages {mean[best]:.1%}.",
            splits(accuracy, "Accuracy: one dot per split"),
        ]

    noises = {f"{level:g}": level for level in sorted({*NOISES, noise})}
    controls = {
        "seed": slider("Seed", seed, 0, max(20, seed), 1),
        "noise": steps("Noise (g RMS)", noise, noises),
        "thresholds": choice("R_th / N_th", (0.9, 0.65), THRESHOLDS),
    }
    return Explorer(draw, controls, slow=True)
