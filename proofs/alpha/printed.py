"""The formulas of Seddik, Couillet and Tamaazousti as printed, and with any choice of our corrections.

The paper writes them with p × p matrices. Each is a diagonal plus terms of rank one,

    Q̄ = D − k DμμᵀD,    C_ε = L + a μμᵀ − β 11ᵀ,    C₁ = I + μμᵀ,

so that every trace and quadratic form is a polynomial in the sums σ_{i,k,l} = Σ Lⱼⁱ Dⱼᵏ μⱼˡ.
"""

from enum import Flag, auto
from functools import cache

import sympy as sp

from proofs.alpha import limit
from proofs.alpha.definitions import Definitions, j, mu, n, over_entries, p
from proofs.alpha.limit import a, alpha, b, c, delta, m, nu, q, ridge
from proofs.alpha.stieltjes import Z


class Fix(Flag):
    """A correction to the printed formulas."""

    NONE = 0
    SQUARE = auto()
    """ν subtracts (μᵀQ̄μ)², not μᵀQ̄μ."""
    ETA = auto()
    """Outside Δ, (1 + δ)η takes the place of η."""
    CROSS_TERM = auto()
    """The term δQ̄/(1 + δ)³ of ν̄ is doubled."""
    SECOND_MOMENT = auto()
    """C_ε loses its terms in 2αμⱼ and 11ᵀ."""


DISCRIMINANT = (c - Z - 1) ** 2 + 4 * Z * c
PRINTED_Q = (c - Z - 1 + sp.sqrt(DISCRIMINANT)) / (2 * Z * c)

D, L = (sp.IndexedBase(name, real=True)[j] for name in "DL")
beta, k, theta = sp.symbols("beta k theta", real=True)
u, v, w = sp.symbols("u v w", real=True)
"""μᵀQ̄μ, μᵀQ̄1 and 1ᵀQ̄1."""
U_I, U_L, U_1, U_C = sp.symbols("U_I U_L U_1 U_epsilon", real=True)
"""μᵀQ̄AQ̄μ for A = I, L, C₁ and C_ε."""
W_I, W_L = sp.symbols("W_I W_L", real=True)
"""1ᵀQ̄AQ̄1."""
V_I, V_L = sp.symbols("V_I V_L", real=True)
"""tr(LQ̄AQ̄)."""
T_1, T_C = sp.symbols("T_1 T_epsilon", real=True)
"""tr(C_ε Q̄AQ̄)/n."""
eta_1, eta_C = sp.symbols("eta_1 eta_epsilon", real=True)
"""η(A)."""
Delta_1, Delta_C = sp.symbols("Delta_1 Delta_epsilon", real=True)
"""μᵀΔ(A)μ."""
train_mean, train_square = sp.symbols("mbar nubar", real=True)
"""The mean and the second moment of a training example's score."""

TRAINING_ERROR = limit.TEST_ERROR.xreplace({m: train_mean, nu: train_square - train_mean**2})


@cache
def printed(fixes: Fix = Fix.NONE) -> Definitions:
    sums: dict[sp.Symbol, sp.Expr] = {}

    def sigma(of_l: int, of_d: int, of_mu: int) -> sp.Symbol:
        name = sp.Symbol(f"sigma_{of_l}{of_d}{of_mu}", real=True)
        sums[name] = over_entries(L**of_l * D**of_d * mu[j] ** of_mu)
        return name

    extra = 0 if Fix.SECOND_MOMENT in fixes else 1
    entries = {
        c: p / n,
        q: PRINTED_Q.xreplace({Z: ridge}),
        a: limit.DEFINITIONS[a],
        b: limit.DEFINITIONS[b],
        beta: extra * b * alpha**2 / p,
        D: q * (1 + c * q) / (1 + c * q + b * q * mu[j] ** 2),
        L: 1 + b * (mu[j] ** 2 + extra * 2 * alpha * mu[j]),
    }
    pull = k * sigma(0, 1, 1)  # Q̄1 = D(1 − pull μ), and Q̄μ = θDμ
    forms = {
        k: a / (1 + c * q + a * sigma(0, 1, 2)),
        theta: (1 + c * q) / (1 + c * q + a * sigma(0, 1, 2)),
        u: theta * sigma(0, 1, 2),
        v: theta * sigma(0, 1, 1),
        w: sigma(0, 1, 0) - pull * sigma(0, 1, 1),
    }
    for i, (U, V, W) in enumerate([(U_I, V_I, W_I), (U_L, V_L, W_L)]):
        forms[U] = theta**2 * sigma(i, 2, 2)
        forms[V] = sigma(i + 1, 2, 0) - 2 * k * sigma(i + 1, 3, 2) + k**2 * sigma(1, 2, 2) * sigma(i, 2, 2)
        forms[W] = sigma(i, 2, 0) - 2 * pull * sigma(i, 2, 1) + pull**2 * sigma(i, 2, 2)
    forms |= {
        U_1: U_I + u**2,
        U_C: U_L + a * u**2 - beta * v**2,
        T_1: (V_I + a * U_I - beta * W_I + U_C) / n,
        T_C: (V_L + a * (U_L + U_C) - beta * (2 * W_L + a * v**2 - beta * w**2)) / n,
        delta: (sigma(1, 1, 0) - k * sigma(1, 2, 2) + a * u - beta * w) / n,
    }
    for eta, Delta, T, U in [(eta_1, Delta_1, T_1, U_1), (eta_C, Delta_C, T_C, U_C)]:
        forms[eta] = (1 + delta) * T / ((1 + delta) ** 2 - T_C)
        forms[Delta] = U + eta * U_C / (1 + delta)
    return Definitions(entries | dict(sorted(sums.items(), key=str)) | forms | _scores(fixes))


def _scores(fixes: Fix) -> dict[sp.Symbol, sp.Expr]:
    """Theorems 3.3 and 3.5, for the class y = +1."""
    e = 1 + delta
    trace_1, trace_C = (e * eta if Fix.ETA in fixes else eta for eta in (eta_1, eta_C))
    subtracted = u**2 if Fix.SQUARE in fixes else u
    cross_term = (2 if Fix.CROSS_TERM in fixes else 1) * delta * u / e**3
    return {
        m: sp.sqrt(a) * u / e,
        nu: (trace_1 + a * (Delta_1 - subtracted - 2 * trace_1 * u / e)) / e**2,
        train_mean: delta / e + a * u / e**2,
        train_square: (delta / e) ** 2
        + trace_C / e**4
        + a * (cross_term + Delta_C / e**4 - 2 * trace_C * u / e**5),
    }
