"""Lemma 4: the mean squared norm of a masked vector, for every dimension d and every number k of masks."""

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.catalog.relations import equal
from proofs.catalog.sources import GAO_ZHOU
from proofs.masks.moments import E
from proofs.masks.variables import mask

rho = sp.Symbol("rho")
d = sp.Symbol("d", integer=True, positive=True)
k = sp.Symbol("k", integer=True, nonnegative=True)
i, j = sp.symbols("i j", integer=True)
x, r = sp.IndexedBase("x", real=True), mask("r", keep=rho)
_CHAIN = sp.Product(r[i], (i, 1, k))


def _equation(number: int, masks: sp.Expr, power: sp.Expr, setting: str) -> Entry:
    return Entry(
        id=f"gao-zhou/lemma-4-eq-{number}",
        title=f"Mean squared norm under {setting}",
        source=GAO_ZHOU,
        number=f"Lemma 4, Eq. {number}",
        statement=f"Under {setting}, with independent entries that are 1 with probability ρ, the mean "
        "squared norm of x is ‖x‖² times one factor ρ for each mask.",
        claim=equal(
            E(sp.Sum((x[j] * masks) ** 2, (j, 1, d))),
            rho**power * sp.Sum(x[j] ** 2, (j, 1, d)),
        ),
        expected="proved",
    )


ENTRIES = (
    _equation(4, r[1, j], sp.S.One, "one vector mask"),
    _equation(5, r[1, j] * r[2, j], sp.Integer(2), "two vector masks"),
    _equation(6, r[1, j] * _CHAIN, k + 1, "one vector mask and k scalar masks"),
    _equation(7, r[1, j] * r[2, j] * _CHAIN, k + 2, "two vector masks and k scalar masks"),
)
