"""The theory curves of the paper's Figure 2b."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from proofs.alpha import limit
from proofs.alpha.printed import Fix, printed
from proofs.catalog.entry import Entry
from proofs.catalog.seddik.experiments import FIGURE, FIGURE_SCALE, by_formula
from proofs.catalog.seddik.tables import Reading, agreement
from proofs.catalog.sources import SEDDIK
from proofs.claims.verdict import Verdict

TOLERANCE = 0.01

CURVES = {
    "0.1": (
        2.97e-3,
        1.49e-3,
        1.11e-3,
        1.56e-3,
        2.74e-3,
        5.01e-3,
        8.78e-3,
        1.43e-2,
        2.18e-2,
        3.10e-2,
        4.17e-2,
    ),
    "0.25": (
        5.85e-4,
        3.39e-4,
        2.44e-4,
        2.76e-4,
        3.86e-4,
        5.98e-4,
        9.63e-4,
        1.56e-3,
        2.47e-3,
        3.81e-3,
        5.66e-3,
    ),
    "0.5": (
        2.18e-4,
        1.60e-4,
        1.19e-4,
        1.15e-4,
        1.28e-4,
        1.54e-4,
        1.96e-4,
        2.58e-4,
        3.48e-4,
        4.74e-4,
        6.49e-4,
    ),
}
"""The test error at α = 0, 1, …, 10 for each ε: the curves of Seddik, Couillet and Tamaazousti."""


def reproduction(fixes: Fix) -> Verdict:
    predict = by_formula(partial(printed, fixes), limit.TEST_ERROR)
    readings = []
    for keep, curve in CURVES.items():
        setting = replace(FIGURE, keep=Fraction(keep)).setting(FIGURE_SCALE)
        errors = [predict(setting, Fraction(alpha)) for alpha in range(len(curve))]
        readings += [
            Reading((keep, str(alpha), f"{plotted:.3g}", f"{error:.4g}"), abs(error / plotted - 1))
            for alpha, (plotted, error) in enumerate(zip(curve, errors, strict=True))
        ]
    return agreement("the plotted points", ("ε", "α", "plotted", "formula"), readings, TOLERANCE)


ENTRIES = (
    Entry(
        id="seddik/figure-2b",
        title="The theory curves of the test error",
        source=SEDDIK,
        number="Figure 2b",
        statement="For μ = (2, 2, −2, −2, 0, …), p = 125, two classes of 1000 and γ = 0.01, the plotted "
        "theory curves are Φ(−m/√ν), with the printed formulas and one correction: ν subtracts (μᵀQ̄μ)². So "
        "the missing square appears to be a misprint that did not reach the figure. The points are a "
        "transcription, to three digits, of the workshop paper's figure.",
        check=lambda deep: reproduction(Fix.SQUARE),
        expected="supported",
    ),
)
