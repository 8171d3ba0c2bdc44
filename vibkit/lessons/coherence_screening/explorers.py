"""Explorers of coherence: how many segments to average, and where to put the two thresholds."""

from collections.abc import Mapping

import ipywidgets as widgets
import numpy as np
import pandas as pd

from vibkit._internal.validation import Array
from vibkit.explorers.base import Explorer, Part
from vibkit.explorers.controls import choice, steps
from vibkit.figures.base import Source
from vibkit.figures.scores import confusion
from vibkit.figures.signals import source_of
from vibkit.figures.sweep import accuracy_map
from vibkit.lessons.coherence_screening.figures import (
    coherence_with_limits,
    kept_bins,
    segment_windows,
)
from vibkit.papers.sweep import PAPER_SETTINGS, ThresholdSweep
from vibkit.recording import Recording
from vibkit.signals.coherence import Segments, pairwise_coherence

SEGMENT_COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)


def segments_explorer(record: Recording, partners: Mapping[str, Recording]) -> Explorer:
    """Trade resolution against noise in the coherence of `record` and a partner (lesson 02)."""
    source = source_of([record, *partners.values()])

    def draw(count: int, partner: str) -> list[Part]:
        nperseg = 2 * (record.n_samples // (count + 1))  # neighbours overlap by half
        segments = Segments.of(record.n_samples, nperseg)
        pair = [record.signals[0], partners[partner].signals[0]]
        hz, (coherence,) = pairwise_coherence(pair, record.fs, nperseg)
        resolution, level = segments.resolution(record.fs), segments.noise_level()
        return [
            f"{segments.count} segments of {1000 * nperseg / record.fs:.1f} ms: the resolution is "
            f"{resolution:.0f} Hz and the noise level is {level:.2f}. "
            f"Here {np.mean(coherence > level):.0%} of the bins lie above it.",
            segment_windows(record, segments, source),
            coherence_with_limits(hz, coherence, level, resolution, source),
        ]

    controls = {
        "count": steps("Segments", 8, SEGMENT_COUNTS),
        "partner": choice("Compare with", next(iter(partners)), list(partners)),
    }
    return Explorer(draw, controls, widths=[0.35, 0.65])


def threshold_explorer(
    sweep: ThresholdSweep, spectra: pd.DataFrame | None = None, source: Source = "supplied"
) -> Explorer:
    """Move R_th and N_th, and see the kept bins, the accuracy and the mistakes (lesson 02).

    Nothing is refitted: every frame is a look-up in `sweep`.

    Args:
        sweep: The result of `vibkit.papers.threshold_sweep`.
        spectra: The classes' `mean_spectra`, to draw the kept bins against.
        source: Where the data came from.
    """
    ever_kept = sweep.kept(sweep.r_values.min(), sweep.n_values.min()).any(axis=0)
    max_hz = min(1.1 * sweep.hz[ever_kept].max(initial=sweep.hz[1]), sweep.hz[-1])

    def draw(r_th: float, n_th: float) -> list[Part]:
        table = sweep.confusion(r_th, n_th)  # raises the library's advice if no bin is kept
        masks = sweep.kept(r_th, n_th)
        kept = {label: sweep.hz[mask] for label, mask in zip(sweep.classes, masks, strict=True)}
        counts = table.to_numpy()
        return [
            f"R_th = {r_th:g} and N_th = {n_th:g} keep {masks.any(axis=0).sum()} of "
            f"{len(sweep.hz)} bins. Validation accuracy is {sweep.accuracy_at(r_th, n_th):.1%} "
            f"({counts.trace()} of {counts.sum()} records).",
            kept_bins(sweep.hz, kept, source, spectra, max_hz),
            accuracy_map(sweep, source, here=(r_th, n_th)),
            confusion(table, source, "Validation records by diagnosis"),
        ]

    r_start, n_start = PAPER_SETTINGS["section 3.2"]
    controls = {
        "r_th": _threshold_slider("R_th", sweep.r_values, r_start),
        "n_th": _threshold_slider("N_th", sweep.n_values, n_start),
    }
    return Explorer(draw, controls, widths=[1, 0.5, 0.5])


def _threshold_slider(label: str, values: Array, start: float) -> widgets.ValueWidget:
    """A slider over the values that the sweep tried, set to the one nearest `start`."""
    stops = sorted(values.tolist())
    nearest = min(stops, key=lambda value: abs(value - start))
    return steps(label, nearest, {f"{value:.3f}": value for value in stops})
