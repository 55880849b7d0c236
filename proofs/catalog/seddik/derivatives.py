"""The derivatives in α, and the condition for a stationary test error."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import sympy as sp

from proofs.alpha import limit
from proofs.alpha.definitions import prime
from proofs.alpha.formulas import STATIONARITY, deviation, formulas
from proofs.alpha.setting import Setting
from proofs.catalog.entry import Entry
from proofs.catalog.relations import below, equal
from proofs.catalog.seddik.experiments import FIGURE, FIGURE_SCALE, WIDE_UNEQUAL
from proofs.catalog.seddik.proving import Lemma, prove_all
from proofs.catalog.seddik.tables import Reading, agreement
from proofs.catalog.sources import OURS, SEDDIK
from proofs.claims.verdict import Verdict
from proofs.evaluate.precision import mp_context

DIGITS = 80
STEP = Fraction(1, 10**25)
TOLERANCE = 1e-45
"""A central difference is off by about the square of its step."""


def _readings(version: str, name: str, setting: Setting, alpha: Fraction) -> Iterator[Reading]:
    context = mp_context(DIGITS)

    def value(formula: str, point: Fraction) -> object:
        return context.convert(formulas(version).evaluate(formula, setting, point, digits=DIGITS))

    means = [value("m", alpha + step) for step in (-STEP, STEP)]
    deviations = [context.sqrt(value("nu", alpha + step)) for step in (-STEP, STEP)]
    log_margins = [context.log(context.fdiv(*pair)) for pair in zip(means, deviations, strict=True)]
    for label, formula, (before, after) in [
        ("∂m/∂α", "dm_dalpha", means),
        ("∂√ν/∂α", "dsqrt_nu_dalpha", deviations),
        ("Ψ", "stationarity", log_margins),
    ]:
        derived = value(formula, alpha)
        numerical = context.fsub(after, before) * STEP.denominator / 2
        yield Reading(
            (label, name, str(alpha), context.nstr(derived, 12)), float(abs(numerical / derived - 1))
        )


def _against_differences(version: str, deep: bool) -> Verdict:
    alphas = [Fraction(step, 3) for step in range(-31, 32, 2)] if deep else [Fraction(-1, 3), Fraction(2)]
    readings = [
        reading
        for experiment in (FIGURE, WIDE_UNEQUAL)
        for alpha in alphas
        for reading in _readings(version, experiment.name, experiment.setting(FIGURE_SCALE), alpha)
    ]
    scope = f"central differences at {DIGITS} digits, with a step of {float(STEP):g}"
    return agreement(scope, ("derivative", "setting", "α", "value"), readings, TOLERANCE)


def _stationarity(deep: bool) -> Verdict:
    margin, m = limit.margin, limit.m
    slope = limit.ERROR_OF_MARGIN.diff(margin)
    margin_slope = (m / deviation).diff(m) * prime(m) + (m / deviation).diff(deviation) * prime(deviation)
    return prove_all(
        "any differentiable m ≠ 0 and ν > 0",
        deep,
        Lemma("The error Φ(−M) has a negative derivative in the margin M:", below(slope, 0)),
        Lemma(
            "With σ = √ν, the derivative of M = m/σ is M times the difference of the two sides:",
            equal(margin_slope, sp.Mul(m / deviation, STATIONARITY)),
        ),
    )


def _derivatives_entry(version: str, notation: str) -> Entry:
    return Entry(
        id=f"seddik/derivatives-{version}",
        title=f"∂m/∂α and ∂√ν/∂α of the {version} formulas",
        source=OURS,
        statement=f"For any p, the chain rule gives these derivatives of the {version} m and σ = √ν. A prime "
        f"is ∂/∂α, and the error is stationary where Ψ = 0. {notation}",
        formulas=lambda: formulas(version).displayed(),
        check=partial(_against_differences, version),
        expected="supported",
    )


ENTRIES = (
    Entry(
        id="seddik/corollary-3.4-stationarity",
        title="The condition on the best α",
        source=SEDDIK,
        number="Corollary 3.4",
        statement="The error Φ(−m/√ν) is stationary in α exactly where (∂m/∂α)/m = (∂√ν/∂α)/√ν. So the best "
        "α solves this equation; so do maxima, and minima that are only local.",
        check=_stationarity,
        expected="proved",
    ),
    _derivatives_entry("corrected", "The names are those of the corrected limit."),
    _derivatives_entry(
        "printed",
        "This checks the differentiation, not the printed ν. With Q̄ = D − kDμμᵀD and C_ε = L + aμμᵀ − β11ᵀ, "
        "the paper's traces and forms become sums: u = μᵀQ̄μ, v = μᵀQ̄1 and w = 1ᵀQ̄1. For the matrix A "
        "that a subscript names (1 for C₁, ε for C_ε), U = μᵀQ̄AQ̄μ, V = tr(LQ̄AQ̄), W = 1ᵀQ̄AQ̄1, "
        "T = tr(C_ε Q̄AQ̄)/n and Δ = μᵀΔ(A)μ.",
    ),
)
