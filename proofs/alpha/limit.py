"""The test score of the α-dropout ridge classifier as n and p grow together, for any class sizes.

This is the one place where the corrected formulas are written. Each named quantity is a symbol, and
``DEFINITIONS`` gives it in terms of the parameters and the names before it.
"""

from collections.abc import Collection

import sympy as sp

from proofs.alpha.stieltjes import C, Q, Z

alpha = sp.Symbol("alpha", real=True)
keep = sp.Symbol("epsilon", positive=True)
ridge = sp.Symbol("gamma", positive=True)
c = C
imbalance = sp.Symbol("ybar", real=True)
"""The mean label, (n₊ − n₋)/n."""
entry = sp.Symbol("mu_j", real=True)

q, delta, tau, G, kappa, a, b, S, R, s1, s2, s3, N, m, nu = sp.symbols(
    "q delta tau G kappa a b S_j R_j s_1 s_2 s_3 N m nu", real=True
)

DEFINITIONS: dict[sp.Symbol, sp.Expr] = {
    q: Q.xreplace({Z: ridge}),
    delta: c * q,
    tau: c * q**2,
    G: (1 + delta) ** 2 - tau,
    kappa: 1 - imbalance**2,
    a: keep / (1 + alpha**2 * (1 - keep)),
    b: (1 - keep) / (1 + alpha**2 * (1 - keep)),
    S: 1 + b * (entry**2 - 2 * alpha * imbalance * entry),
    R: 1 / (S / (1 + delta) + ridge),
    N: 1 + delta + kappa * a * s1,
    m: kappa * sp.sqrt(a) * s1 / N,
    nu: (kappa**2 * a * (s2 + tau * s3 / G) + kappa * tau * (1 + delta) ** 2 / G) / N**2,
}

WEIGHT = entry**2
SUMMANDS: dict[sp.Symbol, sp.Expr] = {s1: WEIGHT * R, s2: WEIGHT * R**2, s3: WEIGHT * R**2 * S}
"""Each of these names is the sum of its expression over the entries of μ."""

S3_FROM_S1_S2 = (1 + delta) * (s1 - ridge * s2)
"""Equal to s₃. It saves a sum, but cancels for a large ridge, so only ball arithmetic uses it."""

MARGIN = m / sp.sqrt(nu)
margin = sp.Symbol("M", real=True)
ERROR_OF_MARGIN = sp.erfc(margin / sp.sqrt(2)) / 2
TEST_ERROR = ERROR_OF_MARGIN.xreplace({margin: MARGIN})

norm_squared = sp.Symbol("||mu||^2", positive=True)
TUNED_MARGIN = 1 / sp.sqrt(1 / norm_squared + c / (kappa * keep * norm_squared**2))
"""The margin at α = 0 as the ridge grows without bound. No ridge gives more at α = 0, and for equal classes
no ridge gives more at any α."""


def written_out(expression: sp.Expr, *, leaving: Collection[sp.Symbol] = ()) -> sp.Expr:
    """``expression`` with every name replaced by its definition, except the sums and those in ``leaving``.

    >>> written_out(G, leaving=[q])
    -c*q**2 + (c*q + 1)**2
    """
    for name in reversed(DEFINITIONS):
        if name not in leaving:
            expression = expression.xreplace({name: DEFINITIONS[name]})
    return expression
