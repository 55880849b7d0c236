"""The values of named formulas for a model."""

from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp
from flint import arb, fmpq
from numpy.typing import NDArray

from proofs.alpha import limit
from proofs.alpha.definitions import Definitions, j, mu, n, p
from proofs.alpha.setting import Array, Setting
from proofs.alpha.stieltjes import stieltjes
from proofs.evaluate.arithmetics import BALLS, NUMPY


def parameters(setting: Setting) -> dict[sp.Expr, Fraction]:
    """The exact value of each scalar symbol but α."""
    return {
        limit.keep: setting.keep,
        limit.ridge: setting.ridge,
        limit.imbalance: setting.imbalance,
        n: Fraction(sum(setting.class_sizes)),
        p: Fraction(setting.p),
    }


def sympy_parameters(setting: Setting) -> dict[sp.Expr, Any]:
    return {name: sp.Rational(x) for name, x in parameters(setting).items()}


def flint_inputs(setting: Setting, alpha: Fraction) -> dict[sp.Expr, Any]:
    """The parameters and α, for ball arithmetic."""
    exact = parameters(setting) | {limit.alpha: alpha}
    return {name: fmpq(x.numerator, x.denominator) for name, x in exact.items()}


def grouped(setting: Setting) -> tuple[list[fmpq], NDArray[Any]]:
    """The distinct entries of μ, with 0 last, and how often each occurs."""
    counts = [count for _, count in setting.entries.exact]
    values = [value for value, _ in setting.entries.exact]
    return [*values, fmpq(0)], np.array([*counts, setting.p - sum(counts)], dtype=object)


def in_balls(named: Definitions, setting: Setting, alpha: Fraction) -> dict[sp.Expr, Any]:
    """The value of every name, at the current ``flint_precision``."""
    values, counts = grouped(setting)
    given = flint_inputs(setting, alpha)
    given[mu[j]] = np.fromiter(map(arb, values), dtype=object)
    return named.values(given, counts, BALLS)


def float_curve(named: Definitions, formula: sp.Expr, setting: Setting, alphas: Array) -> Array:
    """A formula at each α, to draw. It is NaN where undefined, as the printed formulas sometimes are."""
    result = sp.Symbol("result")
    named = (named | {result: formula}).needed_for(result)
    values, counts = setting.entries.distinct
    given: dict[sp.Expr, Any] = {name: np.float64(x) for name, x in parameters(setting).items()}
    given |= {mu[j]: values, limit.q: np.float64(stieltjes(float(setting.ridge), c=setting.c))}
    with np.errstate(all="ignore"):
        return np.array([named.values(given | {limit.alpha: x}, counts, NUMPY)[result] for x in alphas])
