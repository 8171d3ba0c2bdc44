"""Scikit-learn's own checks. They use tiny tables, so the settings here suit tiny tables."""

import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import estimator_checks_generator

import vibkit as vk

ESTIMATORS = [
    vk.CoherenceScreen(fs=1, r_th=0, n_th=0, nperseg=2, noverlap=1),
    vk.WaveletPacketStats("haar", level=1),
    vk.RetainedKPCA(),
    vk.RetainedKPCA("rbf"),
    vk.RetainedKPCA("poly"),
    vk.ScaledOneClassSVM(),
    vk.TunedSVC(),
    vk.CalibratedGate(false_alarm=0.25),
    vk.CascadeClassifier(normal=1, false_alarm=0.25, unknown_label=-9),
]

# (estimator, check) -> the error that the check rightly meets.
EXCEPTIONS = {
    # These checks pass records of two samples, and coherence needs two segments.
    **{
        ("CoherenceScreen", name): "too short for two segments"
        for name in [
            "check_estimators_overwrite_params",
            "check_estimators_fit_returns_self",
            "check_readonly_memmap_input",
            "check_fit_idempotent",
            "check_fit_check_is_fitted",
            "check_n_features_in",
        ]
    },
    # It renames the classes from one fit to the next, so none stays the healthy one.
    ("CascadeClassifier", "check_classifiers_classes"): "No record has the healthy label",
}


def cases():
    for estimator in ESTIMATORS:
        for _, check in estimator_checks_generator(estimator):
            name = check.func.__name__
            if name != "check_array_api_input":  # we take NumPy arrays only
                yield pytest.param(estimator, check, name, id=f"{estimator!r}-{name}")


@pytest.mark.parametrize(("estimator", "check", "name"), list(cases()))
def test_scikit_learn_check(estimator, check, name):
    kind = type(estimator).__name__
    if (kind, name) == ("CascadeClassifier", "check_classifiers_train"):
        # This check has enough records for the usual rate, and wants 83% of them named rightly.
        estimator = clone(estimator).set_params(false_alarm=0.05)
    if (kind, name) in EXCEPTIONS:
        with pytest.raises(ValueError, match=EXCEPTIONS[kind, name]):
            check(estimator)
    else:
        check(estimator)
