"""The masked features and their moments, by the algebra of masks."""

import sympy as sp

from proofs.alpha import limit
from proofs.alpha.definitions import mu, p
from proofs.alpha.limit import alpha, imbalance, keep
from proofs.catalog.entry import Entry
from proofs.catalog.seddik.proving import Lemma, decide, equal, prove_all
from proofs.catalog.sources import OURS, SEDDIK
from proofs.claims.verdict import Verdict
from proofs.masks.moments import Cov, E, Var
from proofs.masks.variables import gaussian, mask, signs

_B, _z = mask("B", keep=keep), gaussian("z")
_SCALE_SQUARED = keep + alpha**2 * keep * (1 - keep)


def _clean(j: int, label: sp.Expr) -> sp.Expr:
    return label * mu[j] + _z[j]


def _masked(j: int, label: sp.Expr) -> sp.Expr:
    return _B[j] * _clean(j, label) + alpha * (1 - _B[j])


def _second_moment(i: int, j: int, label: sp.Expr) -> sp.Expr:
    """E xᵢxⱼ, once the features are centred and rescaled."""
    return Cov(_masked(i, label), _masked(j, label)) / _SCALE_SQUARED


def _of_first_entry(formula: sp.Expr) -> sp.Expr:
    return limit.written_out(formula).xreplace({limit.entry: mu[1]})


def _differs_by_a_constant(sign: int) -> sp.Eq:
    y = signs("y")
    return equal(Var(_masked(1, y) - _B[1] * (_clean(1, y) + sign * alpha)), 0)


def _printed_second_moment(deep: bool) -> Verdict:
    a, b, entry = limit.a, limit.b, limit.entry
    diagonal = 1 + a * entry**2 + b * (entry**2 + 2 * alpha * entry - alpha**2 / p)
    return decide(equal(_second_moment(1, 1, signs("y")), _of_first_entry(diagonal)), deep)


def _corrected_second_moment(deep: bool) -> Verdict:
    a, b, entry, y = limit.a, limit.b, limit.entry, signs("y")
    diagonal, off_diagonal = 1 + (a + b) * entry**2, a * entry * mu[2]
    return prove_all(
        "every p, μ and α, and 0 < ε ≤ 1",
        deep,
        Lemma("On the diagonal:", equal(_second_moment(1, 1, y), _of_first_entry(diagonal))),
        Lemma("Off the diagonal:", equal(_second_moment(1, 2, y), _of_first_entry(off_diagonal))),
    )


def _unequal_classes(deep: bool) -> Verdict:
    y, entry = 2 * mask("Y", keep=(1 + imbalance) / 2) - 1, limit.entry
    between = limit.kappa * limit.a * entry
    return prove_all(
        "every p, μ and α, 0 < ε ≤ 1 and −1 ≤ ȳ ≤ 1",
        deep,
        Lemma(
            "With y = 2Y − 1, on the diagonal:",
            equal(_second_moment(1, 1, y), _of_first_entry(limit.S + between * entry)),
        ),
        Lemma("Off the diagonal:", equal(_second_moment(1, 2, y), _of_first_entry(between * mu[2]))),
        Lemma(
            "With the label:",
            equal(E((y - imbalance) * _masked(1, y)), _of_first_entry(limit.kappa * keep * entry)),
        ),
        Lemma("And ε/s = √a:", equal(keep**2 / _SCALE_SQUARED, _of_first_entry(limit.a))),
    )


ENTRIES = (
    Entry(
        id="seddik/features",
        title="The sign of α in the features",
        source=SEDDIK,
        number="Equation 3",
        statement="An example of class y = ±1 is yμ + z, with z standard normal. Each entry is kept with "
        "probability ε, when its mask B is 1, and otherwise replaced by α. Up to a constant, which centring "
        "removes, the result is B(yμ + z) + αB. The check is of the formula on the slides.",
        claim=_differs_by_a_constant(1),
        expected="refuted",
        corrected_by="seddik/corrected-features",
    ),
    Entry(
        id="seddik/corrected-features",
        title="The features, with −αB",
        source=OURS,
        statement="Up to a constant the masked entry is B(yμ + z) − αB. So the sign of α flips, which "
        "changes the test error only for unequal classes.",
        claim=_differs_by_a_constant(-1),
        expected="proved",
    ),
    Entry(
        id="seddik/second-moment",
        title="The second moment of the features",
        source=SEDDIK,
        number="Definitions for Theorem 3.3",
        statement="Let x be a masked example, centred and divided by s = √(ε + α²ε(1 − ε)), and let a = "
        "ε²/s² and b = ε(1 − ε)/s². For equal classes, E xxᵀ is C_ε = I + aμμᵀ + b(diag(μⱼ² + 2αμⱼ) − "
        "α²11ᵀ/p). The check takes its first diagonal entry. The slides do not define C_ε; this follows a "
        "transcription of the workshop paper.",
        check=_printed_second_moment,
        expected="refuted",
        corrected_by="seddik/corrected-second-moment",
    ),
    Entry(
        id="seddik/corrected-second-moment",
        title="The second moment for equal classes",
        source=OURS,
        statement="For equal classes, E xxᵀ = I + aμμᵀ + b diag(μⱼ²). The term 2αμⱼ has opposite signs in "
        "the two classes, and centring over the examples leaves no term in 11ᵀ.",
        check=_corrected_second_moment,
        expected="proved",
    ),
    Entry(
        id="seddik/moments-unequal-classes",
        title="The moments for any class sizes",
        source=OURS,
        statement="Let ȳ be the mean label and κ = 1 − ȳ². Then E xxᵀ = diag(Sⱼ) + κaμμᵀ and E yx = κ√a μ. "
        "These two moments are all that the corrected limit takes from the features.",
        formulas=lambda: [equal(name, limit.DEFINITIONS[name]) for name in (limit.a, limit.b, limit.S)],
        check=_unequal_classes,
        expected="proved",
    ),
)
