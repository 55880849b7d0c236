"""The limit rewritten, by SymPy, as polynomials in a variable t that stays bounded while α does not.

In every chart R_j = σ/L_j and a = φ/σ, where σ, φ and each L_j are polynomials in t. Then s₁ = σ·t₁ and
s₂ = σ²·t₂, where t₁ and t₂ are the weighted sums of 1/L_j and 1/L_j², and ν/m² is a ratio of two polynomials
in t₁, t₂, σ and φ. The test error rises and falls with that ratio.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache

import sympy as sp

from proofs.alpha import limit
from proofs.alpha.balls import CONSTANTS, in_constants
from proofs.evaluate.arithmetics import BALLS
from proofs.evaluate.program import Program

t, t1, t2, sigma, phi, _drop = sp.symbols("t t_1 t_2 sigma phi drop")
_CONSTANTS = [constant.xreplace({1 - limit.keep: _drop}) for constant in CONSTANTS]


class Chart(Enum):
    EVEN = "t = 1/(1 + α²(1 − ε)) in [0, 1], for equal classes"
    NEAR = "t = α"
    FAR = "t = 1/α"


@dataclass(frozen=True)
class Polynomials:
    """``coefficients`` is run once a model. ``evaluate`` takes the variables and then those coefficients,
    which it only multiplies and adds: given upper bounds on their sizes, it bounds the polynomials' sizes."""

    coefficients: Program
    evaluate: Program

    @classmethod
    def of(
        cls, expressions: Sequence[sp.Expr], variables: Sequence[sp.Symbol], fixed: Sequence[sp.Symbol]
    ) -> "Polynomials":
        coefficients, skeletons = {}, []
        for expression in expressions:
            terms = []
            for powers, coefficient in sp.Poly(expression, *variables).terms():
                name = sp.Dummy()
                coefficients[name] = coefficient
                terms.append(sp.Mul(name, *map(sp.Pow, variables, powers)))
            skeletons.append(sp.Add(*terms))
        return cls(
            Program(list(coefficients.values()), fixed, BALLS),
            Program(skeletons, [*variables, *coefficients], BALLS),
        )


@dataclass(frozen=True)
class ChartFormulas:
    """``alpha`` and ``scales`` (σ and φ) take t and the constants; ``term`` gives μ_j's weight and L_j."""

    alpha: Program
    scales: Program
    term: Polynomials


@cache
def ratio() -> Polynomials:
    """The numerator and the denominator of ν/m², in t₁, t₂, σ and φ."""
    objective = limit.written_out(limit.nu / limit.m**2, leaving=[*CONSTANTS, limit.a, limit.N])
    objective = objective.xreplace({limit.s3: limit.S3_FROM_S1_S2})
    objective = objective.xreplace({limit.s1: sigma * t1, limit.s2: sigma**2 * t2, limit.a: phi / sigma})
    return Polynomials.of(sp.cancel(objective).as_numer_denom(), [t1, t2, sigma, phi], _CONSTANTS)


@cache
def formulas(chart: Chart) -> ChartFormulas:
    alpha, scale, substitutions = {
        Chart.EVEN: (sp.sqrt((1 / t - 1) / _drop), sp.S.One, {limit.imbalance: sp.S.Zero}),
        Chart.NEAR: (t, 1 + _drop * t**2, {}),
        Chart.FAR: (1 / t, t**2 + _drop, {}),
    }[chart]

    def scaled(expression: sp.Expr) -> sp.Expr:
        written = in_constants(expression).xreplace({1 - limit.keep: _drop})
        return sp.cancel(scale * written.xreplace({limit.alpha: alpha, **substitutions}))

    inputs = [t, *_CONSTANTS]
    return ChartFormulas(
        alpha=Program([alpha], inputs, BALLS),
        scales=Program([scale, scaled(limit.a)], inputs, BALLS),
        term=Polynomials.of([limit.WEIGHT, scaled(1 / limit.R)], [limit.entry], inputs),
    )
