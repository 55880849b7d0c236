"""The score of a training example, and the training error."""

from functools import partial

import sympy as sp

from proofs.alpha import limit, training
from proofs.alpha.definitions import CORRECTED
from proofs.alpha.printed import Fix, printed, train_mean, train_square
from proofs.catalog.entry import Entry
from proofs.catalog.relations import equal
from proofs.catalog.seddik.experiments import FIGURE, PLAIN, UNEQUAL, WIDE, Experiment, by_formula
from proofs.catalog.seddik.judge import Comparison, Simulated
from proofs.catalog.sources import OURS, SEDDIK

_REPAIRED = Fix.ETA | Fix.CROSS_TERM | Fix.SECOND_MOMENT
_MEAN_OF_CLASS_1 = 2 * limit.delta / (1 + limit.delta) - train_mean
_NORMAL_ERROR = limit.ERROR_OF_MARGIN.xreplace({limit.margin: train_mean / sp.sqrt(training.train_variance)})


def _printed_variance(label: str, experiment: Experiment, fixes: Fix) -> Comparison:
    predict = by_formula(partial(printed, fixes), train_square - train_mean**2)
    return Comparison(label, experiment, "train_variance", predict)


def _corrected(label: str, experiment: Experiment, key: str, formula: sp.Expr) -> Comparison:
    return Comparison(label, experiment, key, by_formula(lambda: training.MOMENTS, formula))


def _mixture_formulas() -> list[sp.Basic]:
    return training.SCORE.equations(*(name for name in training.SCORE.table if name not in CORRECTED.table))


ENTRIES = (
    Entry(
        id="seddik/theorem-3.5-mean",
        title="The mean of a training score, class 2",
        source=SEDDIK,
        number="Theorem 3.5",
        statement="For equal classes, the mean score of the training examples of class 2 (y = +1) tends to "
        "m̄, where u = μᵀQ̄μ. The slides do not have this; it follows a transcription of the workshop "
        "paper.",
        formulas=lambda: printed().equations(train_mean),
        check=Simulated(
            [
                Comparison("m̄", setting, "train_mean", by_formula(printed, train_mean))
                for setting in (FIGURE, WIDE)
            ]
        ),
        expected="supported",
    ),
    Entry(
        id="seddik/theorem-3.5-sign",
        title="The mean of a training score, class 1",
        source=SEDDIK,
        number="Theorem 3.5",
        statement="The sign of the class multiplies only the second term of m̄, so that for class 1 the "
        "mean tends to δ/(1 + δ) − au/(1 + δ)². The slides do not have this; it follows a transcription of "
        "the workshop paper.",
        check=Simulated(
            [Comparison("m̄₁", WIDE, "train_mean_of_class_1", by_formula(printed, _MEAN_OF_CLASS_1))]
        ),
        expected="contradicted",
        corrected_by="seddik/corrected-training-moments",
    ),
    Entry(
        id="seddik/theorem-3.5-variance",
        title="The variance of a training score",
        source=SEDDIK,
        number="Theorem 3.5",
        statement="The variance of a training example's score tends to V̄ = ν̄ − m̄², where η_ε = η(C_ε) and "
        "Δ_ε = μᵀΔ(C_ε)μ. It is checked as printed, and again with η corrected, which leaves the term δu/(1 + "
        "δ)³ at issue. The slides do not have this; it follows a transcription of the workshop paper.",
        formulas=lambda: printed().equations(train_square),
        check=Simulated(
            [
                _printed_variance("V̄ as printed", WIDE, Fix.NONE),
                _printed_variance("V̄ with η corrected", WIDE, Fix.ETA),
            ]
        ),
        expected="contradicted",
        corrected_by="seddik/corrected-training-moments",
    ),
    Entry(
        id="seddik/corrected-training-moments",
        title="The moments of a training score, corrected",
        source=OURS,
        statement="For equal classes, the score of a training example of class y has the mean ym̄. Over both "
        "classes together, y times the score has as its second moment the printed ν̄, with (1 + δ)η_ε for η_ε "
        "and with the term δu/(1 + δ)³ doubled. In the names of the corrected limit, its variance is V̄.",
        formulas=lambda: [
            *printed(_REPAIRED).equations(train_square),
            *training.MOMENTS.equations(train_mean, training.train_variance),
        ],
        check=Simulated(
            [
                _corrected("−m̄", WIDE, "train_mean_of_class_1", -train_mean),
                *(_printed_variance("ν̄ − m̄²", setting, _REPAIRED) for setting in (FIGURE, WIDE)),
                *(
                    _corrected("V̄", setting, "train_variance", training.train_variance)
                    for setting in (FIGURE, WIDE)
                ),
            ]
        ),
        expected="supported",
    ),
    Entry(
        id="seddik/theorem-3.5-error",
        title="The training score is normal",
        source=SEDDIK,
        number="Theorem 3.5",
        statement="A training example's score is normal in the limit, so the training error tends to "
        "Φ(−m̄/√(ν̄ − m̄²)). The check uses the corrected moments, so that only the normal law is at issue. "
        "The slides do not have this; it follows a transcription of the workshop paper.",
        check=Simulated([_corrected("the training error", PLAIN, "train_error", _NORMAL_ERROR)]),
        expected="contradicted",
        corrected_by="seddik/corrected-training-error",
    ),
    Entry(
        id="seddik/corrected-training-error",
        title="The training score is a mixture over masks",
        source=OURS,
        statement="Given an example's label y and its masks Bⱼ, its score is normal, but the masks of the "
        "large entries of μ do not average out. For any class sizes, the training error tends to the mean "
        "over y and B of the probability P below. The other names are those of the corrected limit.",
        formulas=lambda: [*_mixture_formulas(), equal(sp.Symbol("P"), training.ERROR_GIVEN_MASKS)],
        check=Simulated(
            [
                Comparison("the training error", setting, "train_error", training.training_error)
                for setting in (PLAIN, FIGURE, UNEQUAL)
            ]
        ),
        expected="supported",
    ),
)
