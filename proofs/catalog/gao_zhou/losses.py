"""The remarks after Lemma 3, that the two usual losses are Lipschitz."""

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.catalog.relations import at_most, equal
from proofs.catalog.sources import GAO_ZHOU, OURS
from proofs.claims.check import check
from proofs.claims.combine import all_of
from proofs.claims.verdict import Verdict

f, g, y, F, Y = sp.symbols("f g y F Y", real=True)
_LOGISTIC = 1 / (1 + sp.exp(-f))
_ENTROPY = -y * sp.log(_LOGISTIC) - (1 - y) * sp.log(1 - _LOGISTIC)
"""Without y ln y + (1 − y) ln(1 − y), which does not depend on f."""


def _entropy(deep: bool) -> Verdict:
    claims = equal(_ENTROPY.diff(f), _LOGISTIC - y), at_most(abs(_LOGISTIC - y), 1)
    return all_of(check(claim, assume=[y >= 0, y <= 1]) for claim in claims)


def _negative_label(deep: bool) -> Verdict:
    return check(at_most(_ENTROPY.diff(f), 1), assume=[equal(y, -1)])


ENTRIES = (
    Entry(
        id="gao-zhou/entropy-loss",
        title="The entropy loss has slope at most 1 for labels ±1",
        source=GAO_ZHOU,
        number="After Lemma 3",
        statement="The derivative of the entropy loss in the prediction f lies in [−1, 1]. The paper's "
        "labels are ±1; at y = −1 the loss has no real value, and this entry takes its formal derivative.",
        check=_negative_label,
        expected="refuted",
        corrected_by="gao-zhou/entropy-loss-corrected",
    ),
    Entry(
        id="gao-zhou/entropy-loss-corrected",
        title="The entropy loss has slope at most 1 for labels in [0, 1]",
        source=OURS,
        statement="For y in [0, 1] the derivative of the entropy loss is the logistic function of f minus "
        "y, which lies in [−1, 1].",
        check=_entropy,
        formulas=lambda: [equal(sp.Symbol("ℓ"), _ENTROPY)],
        expected="proved",
    ),
    Entry(
        id="gao-zhou/square-loss",
        title="The square loss is Lipschitz on bounded values",
        source=GAO_ZHOU,
        number="After Lemma 3",
        statement="The square loss is Lipschitz in the prediction if predictions and labels are bounded. "
        "The paper gives no constant; with the bounds F and Y it is 2(F + Y).",
        claim=at_most(abs((y - f) ** 2 - (y - g) ** 2), 2 * (F + Y) * abs(f - g)),
        assume=(f <= F, f >= -F, g <= F, g >= -F, y <= Y, y >= -Y),
        expected="proved",
    ),
)
