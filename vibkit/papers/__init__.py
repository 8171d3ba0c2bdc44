"""The two papers' pipelines and experiments, with every fit kept inside the training data."""

from vibkit.papers import gearbox, switchgear
from vibkit.papers.sweep import ThresholdSweep, threshold_sweep

__all__ = ["ThresholdSweep", "gearbox", "switchgear", "threshold_sweep"]
