"""The two papers' claims, and a ledger of our results beside them."""

import html
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd


class Claim(NamedTuple):
    """Something that a paper states or does, in our words (lesson 06)."""

    paper: str
    topic: str
    published: str
    limit: str  #: What our test of it cannot show.


SWITCHGEAR_CLAIMS = {
    "lines": (
        "Each state has its strongest line",
        "900, 1000, 1100 and 1000 Hz",
        "Anything new: the simulator was built from these numbers.",
    ),
    "coherence": (
        "Coherence is low between classes",
        "Many bins near 1 within a class, few between (two example pairs)",
        "Whether real faults make the lines less steady than ours.",
    ),
    "thresholds": (
        "The thresholds matter, and 0.65 / 0.9 is best",
        "98.75% at R_th 0.65, N_th 0.9",
        "The best setting for the real rig, which depends on its noise.",
    ),
    "accuracy": (
        "The cascade is accurate over ten splits",
        "94.75 ± 3.09%",
        "The accuracy on the rig. Ours mostly reflects the false-alarm rate that we chose.",
    ),
    "rivals": (
        "The cascade beats four rivals",
        "94.75%, against 74.25% to 85.29%",
        "The ranking on harder data, or with the authors' settings for the rivals.",
    ),
    "composites": (
        "Composite faults are called unknown",
        "17 and 19 of 20",
        "How two real faults combine. Ours simply add their symptoms together.",
    ),
    "flange": (
        "The loose flange's score",
        "97.5% of 60 records",
        "Which number the authors meant, though their other tables leave little doubt.",
    ),
    "screen leak": (
        "Test records help to choose the features",
        "Screened on all records; thresholds tuned on the reported score",
        "The size of the leak in the paper.",
    ),
}
GEARBOX_CLAIMS = {
    "wavelet": (
        "db4 at level 4 is best",
        "96.26%, with a linear kernel",
        "The best bands for the real gearbox, whose resonances are not given.",
    ),
    "kpca kernel": (
        "The linear KPCA kernel is best",
        "Ahead of RBF and polynomial",
        "The ranking with the authors' scaling and kernel formulas.",
    ),
    "svm kernel": (
        "The polynomial SVM is best",
        "97.77%, ahead of RBF and linear",
        "The ranking on the authors' features.",
    ),
    "components": (
        "KPCA shrinks the features to about 54",
        "54 components hold 95%",
        "The count on real data, which depends on its noise and scaling.",
    ),
    "one-versus-one": (
        "One-versus-one beats one-versus-all",
        "Argued from earlier work, not measured",
        "A general rule: this is one data set and one value of C.",
    ),
    "packets": (
        "Packets and statistics beat raw samples",
        "80.00% against 41.11%",
        "Why raw samples did better there. Our records start at a random shaft angle.",
    ),
    "kpca": (
        "KPCA improves on the statistics",
        "97.77% against 80.00%",
        "Whether KPCA helps with real features, which may be more redundant than ours.",
    ),
    "four errors": (
        "The full pipeline's score",
        "97.77%, with four errors in 90",
        "Whether the count or the percentage is the right one.",
    ),
    "kpca leak": (
        "Test records help to fit KPCA",
        "KPCA and scaling come before the split",
        "The size of the leak in the paper.",
    ),
}
CLAIMS = {
    key: Claim(paper, *words)
    for paper, claims in {"Switchgear": SWITCHGEAR_CLAIMS, "Gearbox": GEARBOX_CLAIMS}.items()
    for key, words in claims.items()
}
# The switchgear paper's Table 6: mean and standard deviation of the accuracy over ten splits.
PUBLISHED_SPLITS = {
    "cascade": (0.94751, 0.03088),
    "softmax": (0.79046, 0.04147),
    "SVM": (0.83444, 0.09847),
    "neural network": (0.74254, 0.04727),
    "naive Bayes": (0.85290, 0.03670),
}


def by_checks(*checks: bool) -> str:
    """Return the verdict on a claim whose parts each hold or fail (lesson 06)."""
    return "agrees" if all(checks) else "partly agrees" if any(checks) else "differs"


def by_lead(lead: float, doubt: float) -> str:
    """Return the verdict on a claimed winner, given its lead and the doubt in that (lesson 06)."""
    return "too close to call" if abs(lead) <= doubt else by_checks(lead > 0)


@dataclass(frozen=True)
class Finding:
    """One claim beside our result, which a notebook shows as a card (lesson 06)."""

    claim: Claim
    ours: str
    verdict: str

    def _repr_html_(self) -> str:
        rows = {
            "Published": self.claim.published,
            "Ours": self.ours,
            "We cannot show": self.claim.limit,
        }
        heading = html.escape(f"{self.claim.topic}: {self.verdict}")
        body = "".join(f"<br><i>{name}:</i> {html.escape(text)}" for name, text in rows.items())
        style = "border-left: 4px solid #0072B2; padding: 4px 10px; line-height: 1.6"
        return f'<p style="{style}"><b>{heading}</b>{body}</p>'


class Ledger:
    """Collect a finding for each of the `CLAIMS` (lesson 06)."""

    def __init__(self) -> None:
        self.findings: dict[str, Finding] = {}

    def enter(self, key: str, ours: str, verdict: str) -> Finding:
        """Record our result and verdict on one claim, replacing any earlier ones."""
        if key not in CLAIMS:
            raise ValueError(f"There is no claim {key!r}. Choose from {list(CLAIMS)}.")
        self.findings[key] = Finding(CLAIMS[key], ours, verdict)
        return self.findings[key]

    def table(self) -> pd.DataFrame:
        """Return a row for every claim, including those not tested yet."""
        found = [self.findings.get(key, Finding(CLAIMS[key], "", "not tested")) for key in CLAIMS]
        rows = [(*each.claim[:3], each.ours, each.verdict) for each in found]
        return pd.DataFrame(rows, columns=["paper", "claim", "published", "ours", "verdict"])
