"""The large-n test score for any two class means Mₖ and covariances Cₖ. It is written here and nowhere else.

The features are left unscaled, so the ridge is γs². Every trace and quadratic form is linear in four
matrices, C₁, C₂ and the diagonal noises D₁, D₂ that masking adds. ``in_traces`` writes a quantity in
terms of theirs, which is all that linear algebra has to supply.
"""

from functools import cache

import sympy as sp

from proofs.alpha import limit
from proofs.alpha.definitions import Definitions, j, n
from proofs.alpha.limit import alpha, keep, ridge

CLASSES = (0, 1)


def _pair(name: str, *, commutative: bool = True) -> tuple[sp.Symbol, ...]:
    return tuple(sp.Symbol(f"{name}_{k + 1}", commutative=commutative) for k in CLASSES)


def _square(name: str) -> sp.Matrix:
    return sp.Matrix(2, 2, lambda row, column: sp.Symbol(f"{name}_{row + 1}{column + 1}"))


C, D, V = (_pair(name, commutative=False) for name in "CDV")
R = sp.Symbol("R", commutative=False)
share, delta, trace, mean, variance = map(_pair, ("c", "delta", "t", "m", "nu"))
T, U, e = map(_square, "TUe")
scale, determinant, offset, separation = sp.symbols("s Delta o g")
"""g is rᵀ(M₂ − M₁), for the direction r = εR(M₂ − M₁)."""
tr, form = sp.Function("tr", commutative=True), sp.Function("f", commutative=True)
"""The trace of a matrix A, and rᵀAr."""

entry_mean, entry_variance = (sp.IndexedBase(name)[j] for name in "Mv")
NOISE = keep * (1 - keep) * (entry_variance + (entry_mean - alpha) ** 2)
"""Entry j of the diagonal D, for a class in which feature j has the mean Mⱼ and the variance vⱼ."""

SQUARED_SCALE = keep**2 / limit.DEFINITIONS[limit.a]
MASKED = {V[k]: keep**2 * C[k] + D[k] for k in CLASSES}
"""The covariance of a masked row of each class."""
INVERSE_OF_R = sum(share[k] * V[k] / (1 + delta[k]) for k in CLASSES) + ridge * scale**2

_FEEDBACK = sp.eye(2) - T
_ADJUGATE = sp.Matrix([[_FEEDBACK[1, 1], T[0, 1]], [T[1, 0], _FEEDBACK[0, 0]]])
_PAIRS = [(k, i) for k in CLASSES for i in CLASSES]

SCORE = Definitions(
    {trace[k]: tr(V[k] * R) / n for k in CLASSES}
    | {T[k, i]: share[i] * tr(V[k] * R * V[i] * R) / (n * (1 + delta[i]) ** 2) for k, i in _PAIRS}
    | {determinant: _FEEDBACK[0, 0] * _FEEDBACK[1, 1] - T[0, 1] * T[1, 0]}
    | {U[i, k]: tr(V[i] * R * C[k] * R) / n for i, k in _PAIRS}
    | {e[i, k]: (_ADJUGATE * U)[i, k] / determinant for i, k in _PAIRS}
    | {
        variance[k]: form(C[k])
        + sum(e[i, k] * (share[i] * form(V[i]) / (1 + delta[i]) ** 2 + 1 / share[i]) for i in CLASSES)
        for k in CLASSES
    }
    # A midpoint estimated from the rows that trained the weights shifts every score by o.
    | {offset: keep * (tr(C[1] * R) / share[1] - tr(C[0] * R) / share[0]) / (2 * n)}
    | {mean[0]: separation / 2 + offset, mean[1]: separation / 2 - offset}
)
"""The mean and the variance of each class's clean score, signed so that a positive one is right, at the
fixed point δₖ = tₖ."""

NEWTON_STEP = tuple(_ADJUGATE * (sp.Matrix(trace) - sp.Matrix(delta)) / determinant)
"""Toward that fixed point: T is the derivative of t in δ."""

_MATRICES = (*C, *D)
TRACES = tuple(tr(A * R) for A in _MATRICES)
PRODUCTS = tuple(tr(A * R * B * R) for A in _MATRICES for B in _MATRICES)
FORMS = tuple(form(A) for A in _MATRICES)


@cache
def _by_linearity(call: sp.Function) -> sp.Expr:
    terms = sp.Add.make_args(sp.expand_mul(call.args[0].xreplace(MASKED)))
    parts = (term.args_cnc() for term in terms)
    return sp.Add(*(sp.Mul(*numbers) * call.func(sp.Mul(*matrices)) for numbers, matrices in parts))


def in_traces(formula: sp.Basic) -> sp.Basic:
    """``formula`` in terms of the parameters, δ, g, ``TRACES``, ``PRODUCTS`` and ``FORMS``."""
    for name, value in reversed(SCORE.table.items()):
        linear = value.xreplace({call: _by_linearity(call) for call in value.atoms(tr, form)})
        formula = formula.xreplace({name: linear})
    return formula
