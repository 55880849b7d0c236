"""The moments of independent Bernoulli masks and Rademacher signs, on which everything else rests."""

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.catalog.sources import OURS
from proofs.masks.moments import Cov, E, Var
from proofs.masks.variables import mask, signs

rho = sp.Symbol("rho")
d, k = sp.symbols("d k", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
x, y = sp.IndexedBase("x", real=True), sp.IndexedBase("y", real=True)
r, s = mask("r", keep=rho), signs("s")


def _sum(term: sp.Expr) -> sp.Expr:
    return sp.Sum(term, (i, 1, d))


def _identity(name: str, title: str, statement: str, lhs: sp.Expr, rhs: sp.Expr) -> Entry:
    return Entry(
        id=f"bernoulli/{name}",
        title=title,
        source=OURS,
        statement=statement,
        claim=sp.Eq(lhs, rhs, evaluate=False),
        expected="proved",
    )


_MASKS = "The masks rᵢ are independent, and each is 1 with probability ρ and otherwise 0."

ENTRIES = (
    _identity(
        "powers", "Powers of a mask", f"{_MASKS} Every positive power has the mean ρ.", E(r[i] ** k), rho
    ),
    _identity(
        "products",
        "Products of distinct masks",
        f"{_MASKS} The product of k of them is 1 only if all are.",
        E(sp.Product(r[i], (i, 1, k))),
        rho**k,
    ),
    _identity(
        "covariance",
        "Covariance of two masks",
        f"{_MASKS} The indices i and j may coincide.",
        Cov(r[i], r[j]),
        rho * (1 - rho) * sp.KroneckerDelta(i, j),
    ),
    _identity(
        "sum-mean",
        "Mean of a masked sum",
        f"{_MASKS} Masking scales the mean of a sum by ρ.",
        E(_sum(r[i] * x[i])),
        rho * _sum(x[i]),
    ),
    _identity(
        "sum-variance",
        "Variance of a masked sum",
        f"{_MASKS} The variances of the terms add up.",
        Var(_sum(r[i] * x[i])),
        rho * (1 - rho) * _sum(x[i] ** 2),
    ),
    _identity(
        "sum-covariance",
        "Covariance of two sums with one mask",
        f"{_MASKS} Two units that read the same masked input are correlated through it.",
        Cov(_sum(r[i] * x[i]), _sum(r[i] * y[i])),
        rho * (1 - rho) * _sum(x[i] * y[i]),
    ),
    _identity(
        "signed-sum",
        "Second moment of a signed sum",
        f"{_MASKS} The signs sᵢ are independent of them and of each other, and each is −1 or 1 with equal "
        "probability, so the cross terms vanish.",
        E(_sum(s[i] * r[i] * x[i]) ** 2),
        rho * _sum(x[i] ** 2),
    ),
)
