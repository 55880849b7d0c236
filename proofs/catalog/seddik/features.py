"""The masked features and their moments, by the algebra of masks."""

from dataclasses import replace
from functools import partial

import sympy as sp

from proofs.alpha import limit
from proofs.alpha.definitions import CORRECTED, S, indexed, mu, p
from proofs.alpha.limit import a, alpha, b, imbalance, kappa, keep
from proofs.catalog.entry import Entry
from proofs.catalog.relations import equal
from proofs.catalog.seddik.proving import Lemma, decide, prove_all
from proofs.catalog.sources import OURS, SEDDIK
from proofs.claims.combine import all_of
from proofs.claims.verdict import Status, Step, Verdict
from proofs.masks.moments import Cov, E, Var
from proofs.masks.variables import gaussian, mask, signs

_B, _z, _y = mask("B", keep=keep), gaussian("z"), signs("y")
_SCALE_SQUARED = keep + alpha**2 * keep * (1 - keep)
_C, _C_CLEAN = sp.IndexedBase("C"), sp.IndexedBase("K")
_EVERY_MODEL = "every p, μ and α, and 0 < ε ≤ 1"


def _clean(place: int, label: sp.Expr) -> sp.Expr:
    return label * mu[place] + _z[place]


def _masked(place: int, label: sp.Expr) -> sp.Expr:
    return _B[place] * _clean(place, label) + alpha * (1 - _B[place])


def _in_parameters(formula: sp.Expr) -> sp.Expr:
    """A formula in the names of the limit, written out for the first entry of μ."""
    return limit.written_out(formula.xreplace({S.base[1]: limit.S})).xreplace({limit.entry: mu[1]})


def _moment(text: str, column: int, label: sp.Expr, formula: sp.Expr) -> Lemma:
    """An entry in the first row of C = E xxᵀ, once the features are centred and rescaled."""
    moment = Cov(_masked(1, label), _masked(column, label)) / _SCALE_SQUARED
    return Lemma(text, equal(moment, _in_parameters(formula)), shown=equal(_C[1, column], formula))


def _differs_by_a_constant(sign: int, deep: bool) -> Verdict:
    verdict = decide(equal(Var(_masked(1, _y) - _B[1] * (_clean(1, _y) + sign * alpha)), 0), deep)
    meaning = Step("The claim is that the two forms of an entry differ by something with no variance.")
    return replace(verdict, scope=_EVERY_MODEL, steps=(meaning, *verdict.steps), correction=None)


def _printed_second_moment(deep: bool) -> Verdict:
    spread = b * alpha**2 / p
    entries = [
        _moment("On the diagonal", 1, _y, 1 + a * mu[1] ** 2 + b * (mu[1] ** 2 + 2 * alpha * mu[1]) - spread),
        _moment("Off the diagonal", 2, _y, a * mu[1] * mu[2] - spread),
    ]
    verdicts = [decide(entry.claim, deep, [p >= 2]) for entry in entries]
    verdict = all_of(verdicts)
    if verdict.status is not Status.REFUTED:
        return verdict
    failing = verdicts.index(verdict)
    shown, other = entries[failing], entries[1 - failing]
    steps = (
        Step(f"{other.text} the printed entry is {verdicts[1 - failing].status}:", other.shown),
        Step(f"{shown.text} it is the claim above."),
    )
    return replace(verdict, scope=_EVERY_MODEL, claim=shown.shown, steps=steps, correction=None)


def _corrected_second_moment(deep: bool) -> Verdict:
    return prove_all(
        _EVERY_MODEL,
        deep,
        _moment(
            "The features are alike, so two entries settle C. On the diagonal:",
            1,
            _y,
            1 + (a + b) * mu[1] ** 2,
        ),
        _moment("Off the diagonal:", 2, _y, a * mu[1] * mu[2]),
    )


def _clean_second_moment(deep: bool) -> Verdict:
    def entry(text: str, column: int, formula: sp.Expr) -> Lemma:
        claim = equal(E(_clean(1, y) * _clean(column, y)), formula)
        return Lemma(text, claim, [equal(y**2, 1)], shown=equal(_C_CLEAN[1, column], formula))

    y = sp.Symbol("y", real=True)
    return prove_all(
        "every p and μ, and each class",
        deep,
        entry("With K = E xxᵀ, on the diagonal:", 1, 1 + mu[1] ** 2),
        entry("Off the diagonal:", 2, mu[1] * mu[2]),
    )


def _unequal_classes(deep: bool) -> Verdict:
    y = 2 * mask("Y", keep=(1 + imbalance) / 2) - 1
    return prove_all(
        "every p, μ and α, 0 < ε ≤ 1 and −1 ≤ ȳ ≤ 1",
        deep,
        _moment("On the diagonal:", 1, y, S.base[1] + kappa * a * mu[1] ** 2),
        _moment("Off the diagonal:", 2, y, kappa * a * mu[1] * mu[2]),
        Lemma(
            "With y = 2Y − 1 for a Bernoulli Y, and before the division by s:",
            equal(E((y - imbalance) * _masked(1, y)), _in_parameters(kappa * keep * mu[1])),
        ),
        Lemma("And ε/s = √a:", equal(keep**2 / _SCALE_SQUARED, _in_parameters(a))),
    )


def _even_in_alpha(deep: bool) -> Verdict:
    balanced = {
        indexed(name): indexed(value.xreplace({imbalance: 0}))
        for name, value in (limit.DEFINITIONS | limit.SUMMANDS).items()
        if value.has(alpha)
    }
    lemmas = [
        Lemma(
            "This is the same at −α:", equal(value.xreplace({alpha: -alpha}), value), shown=equal(name, value)
        )
        for name, value in balanced.items()
    ]
    return prove_all(f"{_EVERY_MODEL}, with equal classes", deep, *lemmas)


ENTRIES = (
    Entry(
        id="seddik/features",
        title="The sign of α in the features",
        source=SEDDIK,
        number="Equation 3",
        statement="An example of class y = ±1 is yμ + z, with z standard normal. Each entry is kept with "
        "probability ε, when its mask B is 1, and otherwise replaced by α. Up to a constant, which centring "
        "removes, the result is B(yμ + z) + αB. The check is of the formula on the slides.",
        check=partial(_differs_by_a_constant, 1),
        expected="refuted",
        corrected_by="seddik/corrected-features",
    ),
    Entry(
        id="seddik/corrected-features",
        title="The features, with −αB",
        source=OURS,
        statement="Up to a constant the masked entry is B(yμ + z) − αB, so the sign of α flips.",
        check=partial(_differs_by_a_constant, -1),
        expected="proved",
    ),
    Entry(
        id="seddik/clean-second-moment",
        title="The second moment of a clean example",
        source=SEDDIK,
        number="Definitions for Theorem 3.3",
        statement="In either class, a clean example x = yμ + z has E xxᵀ = C₁ = I + μμᵀ.",
        check=_clean_second_moment,
        expected="proved",
    ),
    Entry(
        id="seddik/second-moment",
        title="The second moment of the features",
        source=SEDDIK,
        number="Definitions for Theorem 3.3",
        statement="Let x be a masked example, centred and divided by s = √(ε + α²ε(1 − ε)), and let a = "
        "ε²/s² and b = ε(1 − ε)/s². For equal classes, C = E xxᵀ is C_ε = I + aμμᵀ + b(diag(μⱼ² + 2αμⱼ) − "
        "α²11ᵀ/p). The slides do not define C_ε; this follows a transcription of the workshop paper.",
        check=_printed_second_moment,
        expected="refuted",
        corrected_by="seddik/corrected-second-moment",
    ),
    Entry(
        id="seddik/corrected-second-moment",
        title="The second moment for equal classes",
        source=OURS,
        statement="For equal classes, C = E xxᵀ = I + aμμᵀ + b diag(μⱼ²). The term 2αμⱼ has opposite signs "
        "in the two classes, and centring over the examples leaves no term in 11ᵀ.",
        formulas=lambda: CORRECTED.equations(a, b),
        check=_corrected_second_moment,
        expected="proved",
    ),
    Entry(
        id="seddik/moments-unequal-classes",
        title="The moments for any class sizes",
        source=OURS,
        statement="Let ȳ be the mean label. Then C = E xxᵀ = diag(Sⱼ) + κaμμᵀ and E yx = κ√a μ. These two "
        "moments are all that the corrected limit takes from the features.",
        formulas=lambda: CORRECTED.equations(kappa, a, b, S),
        check=_unequal_classes,
        expected="proved",
    ),
    Entry(
        id="seddik/even-in-alpha",
        title="For equal classes the sign of α does not matter",
        source=OURS,
        statement="For equal classes the corrected m and ν are even in α, since each of their definitions "
        "that holds α is.",
        check=_even_in_alpha,
        expected="proved",
    ),
)
