"""An explorer of kernel PCA and the SVM that follows it."""

from functools import lru_cache

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from vibkit._internal.validation import Array
from vibkit.explorers.base import Explorer, Part
from vibkit.explorers.controls import choice, slider, steps
from vibkit.features.kpca import RetainedKPCA, components_needed
from vibkit.figures.base import Source
from vibkit.figures.scores import condition_bars
from vibkit.lessons.kernel_pca_and_svm.figures import component_spread
from vibkit.papers.gearbox import Kernel

KERNELS = {"linear": "linear", "RBF": "rbf", "polynomial, degree 2": "poly"}
SCALINGS = {"min-max, each component": True, "one factor for all": False}
RADII = (4, 6, 8, 12, 16, 24, 32, 64, 128)
ACCURACY_AXIS = {"title": "Accuracy (%)", "range": [0, 100]}
C_VALUES = {f"{2.0**power:.3g}": 2.0**power for power in range(-5, 8)}


def kpca_explorer(features: Array, labels: Array, source: Source, n_train: int = 30) -> Explorer:
    """Refit kernel PCA and a linear SVM, and score them on held-out records (lesson 04).

    The first `n_train` records of each class do the training, and the rest are held out.
    """
    classes = list(dict.fromkeys(labels))
    if min(np.sum(labels == label) for label in classes) <= n_train:
        raise ValueError(f"Every class needs more than {n_train} records. Lower n_train.")
    train = np.concatenate([np.flatnonzero(labels == label)[:n_train] for label in classes])
    rest = np.setdiff1d(np.arange(len(labels)), train)
    standard = StandardScaler().fit(features[train]).transform(features)

    @lru_cache(maxsize=16)
    def components(kernel: Kernel) -> tuple[Array, Array, Array]:
        """All components are found once, so that a new retained share only takes a slice."""
        kpca = RetainedKPCA(retain=1, **kernel.settings)
        known = kpca.fit_transform(standard[train])
        return known, kpca.transform(standard[rest]), kpca.explained_share_

    def draw(kernel: str, radius: float, retain: float, C: float, minmax: bool) -> list[Part]:
        value = {"linear": 1, "rbf": radius, "poly": 2}[kernel]
        known, new, shares = components(Kernel(kernel, value))
        kept = components_needed(shares, retain)
        # An SVM ignores a shift, so dividing by the range is all that min-max scaling does here.
        ranges = np.ptp(known[:, :kept], axis=0)
        known, new = (
            each[:, :kept] / (ranges if minmax else ranges.max()) for each in (known, new)
        )
        svm = SVC(C=C, kernel="precomputed").fit(known @ known.T, labels[train])
        right = svm.predict(new @ known.T) == labels[rest]
        by_class = {name: 100 * right[labels[rest] == name].mean() for name in classes}
        return [
            f"{kept} components hold {shares[:kept].sum():.0%} of the variance. Accuracy is "
            f"{right.mean():.1%} on {len(rest)} held-out records, and "
            f"{svm.score(known @ known.T, labels[train]):.1%} on the {len(train)} used to train.",
            component_spread(known, new, source),
            condition_bars(by_class, "Held-out records named rightly", ACCURACY_AXIS, source),
        ]

    controls = {
        "kernel": choice("KPCA kernel", "rbf", KERNELS),
        "radius": steps("Radius (RBF only)", 16, RADII),
        "retain": slider("Retained share", 0.95, 0.3, 0.99, 0.01, ".0%"),
        "C": steps("C", 1.0, C_VALUES),
        "minmax": choice("Scaling", True, SCALINGS),
    }
    return Explorer(draw, controls, widths=[0.5, 0.5])
