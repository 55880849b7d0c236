"""The score of a test example: its mean, its variance and the test error."""

from functools import partial

import sympy as sp

from proofs.alpha import limit
from proofs.alpha.definitions import CORRECTED, j, mu, over_entries
from proofs.alpha.formulas import formulas
from proofs.alpha.limit import m, nu
from proofs.alpha.printed import Fix, printed
from proofs.catalog.entry import Entry
from proofs.catalog.relations import equal
from proofs.catalog.seddik.experiments import (
    FIGURE,
    THRESHOLDS,
    UNEQUAL,
    WEAK,
    WIDE,
    WIDE_UNEQUAL,
    Experiment,
    by_formula,
)
from proofs.catalog.seddik.judge import Comparison, Simulated
from proofs.catalog.seddik.proving import Lemma, prove_all
from proofs.catalog.sources import OURS, SEDDIK
from proofs.claims.verdict import Verdict
from proofs.masks.moments import E, Var
from proofs.masks.variables import gaussian

_REPAIRED = Fix.SQUARE | Fix.ETA | Fix.SECOND_MOMENT


def _printed_mean(experiment: Experiment) -> Comparison:
    return Comparison("m", experiment, "mean", by_formula(printed, m))


def _printed_variance(experiment: Experiment, fixes: Fix) -> Comparison:
    return Comparison("ν", experiment, "variance", by_formula(partial(printed, fixes), nu))


def _corrected_moments(*experiments: Experiment) -> Simulated:
    return Simulated(
        [
            Comparison(label, experiment, key, by_formula(lambda: CORRECTED, name))
            for experiment in experiments
            for label, key, name in (("m", "mean", m), ("ν", "variance", nu))
        ]
    )


def _error(label: str, sign: int) -> Simulated:
    """The noise is symmetric and the rule has no intercept, so both classes have the simulated error."""
    formula = limit.TEST_ERROR.xreplace({m: sign * m})
    return Simulated([Comparison(label, WEAK, "test_error", by_formula(lambda: CORRECTED, formula))])


def _below(threshold: float) -> Comparison:
    formula = limit.TEST_ERROR.xreplace({m: m - sp.Rational(threshold)})
    predict = by_formula(lambda: CORRECTED, formula)
    return Comparison(f"P(g ≤ {threshold:g})", WIDE, f"below {threshold}", predict)


def _moments_given_the_weights(deep: bool) -> Verdict:
    w, y = sp.IndexedBase("w", real=True)[j], sp.Symbol("y", real=True)
    score = over_entries(w * (y * mu[j] + gaussian("z")[j]))
    return prove_all(
        "every p, μ and w",
        deep,
        Lemma("The mean:", equal(E(score), y * over_entries(w * mu[j]))),
        Lemma("The variance:", equal(Var(score), over_entries(w**2))),
    )


ENTRIES = (
    Entry(
        id="seddik/score-given-weights",
        title="The moments of a test score, given the weights",
        source=OURS,
        statement="Given the weights w, the score wᵀx of a clean example x = yμ + z has the mean yμᵀw and "
        "the variance ‖w‖². The simulations use these, and so need no test set.",
        check=_moments_given_the_weights,
        expected="proved",
    ),
    Entry(
        id="seddik/theorem-3.3-normal",
        title="A test score is normal",
        source=SEDDIK,
        number="Theorem 3.3",
        statement="Over training sets and test examples together, the score g of a clean example tends to "
        "a normal law. The check takes class 2 (y = +1), and compares P(g ≤ t) with Φ((t − m)/√ν) for the "
        "corrected m and ν, so that only the normal law is at issue.",
        check=Simulated([_below(threshold) for threshold in THRESHOLDS]),
        expected="supported",
    ),
    Entry(
        id="seddik/theorem-3.3-mean",
        title="The mean mₐ of a test score",
        source=SEDDIK,
        number="Theorem 3.3",
        statement="The classifier is w = QXy/n, and a clean example x has the score wᵀx. For equal classes, "
        "the mean score of class 2 (y = +1) tends to m, and that of class 1 to −m. Here u = μᵀQ̄μ.",
        formulas=lambda: printed().equations(m),
        check=Simulated([_printed_mean(FIGURE), _printed_mean(WIDE)]),
        expected="supported",
    ),
    Entry(
        id="seddik/theorem-3.3-variance",
        title="The variance ν of a test score",
        source=SEDDIK,
        number="Theorem 3.3",
        statement="The variance of a clean example's score tends to ν, where u = μᵀQ̄μ, η₁ = η(C₁) and Δ₁ = "
        "μᵀΔ(C₁)μ.",
        formulas=lambda: printed().equations(nu),
        check=Simulated([_printed_variance(FIGURE, Fix.NONE)]),
        expected="contradicted",
        corrected_by="seddik/corrected-variance",
    ),
    Entry(
        id="seddik/theorem-3.3-variance-squared",
        title="ν with the missing square alone",
        source=SEDDIK,
        number="Theorem 3.3",
        statement="A variance is E g² − m², so ν must subtract u², not u; the paper's Figure 2b agrees with "
        "that reading. The statement checked here is Theorem 3.3 with this one change of ours, for any c.",
        formulas=lambda: printed(Fix.SQUARE).equations(nu),
        check=Simulated([_printed_variance(WIDE, Fix.SQUARE)]),
        expected="contradicted",
        corrected_by="seddik/corrected-variance",
    ),
    Entry(
        id="seddik/corrected-variance",
        title="ν, corrected in the paper's notation",
        source=OURS,
        statement="For equal classes the variance tends to the printed ν with u² for u, with (1 + δ)η₁ for "
        "η₁, and with the corrected C_ε.",
        formulas=lambda: printed(_REPAIRED).equations(nu),
        check=Simulated([_printed_variance(FIGURE, _REPAIRED), _printed_variance(WIDE, _REPAIRED)]),
        expected="supported",
    ),
    Entry(
        id="seddik/theorem-3.3-unequal-classes",
        title="m and ν for any class sizes",
        source=SEDDIK,
        number="Theorem 3.3",
        statement="The growth assumptions allow any class shares in (0, 1), and m and ν do not depend on "
        "them. The check uses the corrected ν, so that only the class sizes are at issue.",
        check=Simulated([_printed_mean(UNEQUAL), _printed_variance(UNEQUAL, _REPAIRED)]),
        expected="contradicted",
        corrected_by="seddik/corrected-limit",
    ),
    Entry(
        id="seddik/corrected-limit",
        title="m and ν, corrected, for any class sizes",
        source=OURS,
        statement="Let ȳ be the mean label. As n and p grow together with ‖μ‖ bounded, the score of a clean "
        "example of class y has the mean ym and the variance ν below.",
        formulas=lambda: formulas().displayed("m", "nu"),
        check=_corrected_moments(FIGURE, WIDE, UNEQUAL, WIDE_UNEQUAL),
        expected="supported",
    ),
    Entry(
        id="seddik/corollary-3.4-error",
        title="The test error of each class",
        source=SEDDIK,
        number="Corollary 3.4",
        statement="For each class, the test error tends to Φ(−mₐ/√ν), with m₁ = −m and m₂ = m. The check "
        "takes class 1, with the corrected m and ν, so that only the sign is at issue. The slides do not "
        "have this; it follows a transcription of the workshop paper.",
        check=_error("the error of class 1", -1),
        expected="contradicted",
        corrected_by="seddik/corrected-test-error",
    ),
    Entry(
        id="seddik/corrected-test-error",
        title="The test error of both classes",
        source=OURS,
        statement="For both classes the test error tends to Φ(−m/√ν), which is the printed form for class 2.",
        check=_error("the test error", 1),
        expected="supported",
    ),
)
