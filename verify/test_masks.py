"""Moments derived for every dimension equal those that enumeration finds, with no tolerance."""

import pytest
import sympy as sp
from hypothesis import find, given, settings
from hypothesis import strategies as st

from proofs import Cov, E, Var, enumerate_masks, mask, signs

rho = sp.Symbol("rho")
d, k = sp.symbols("d k", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
x, y = sp.IndexedBase("x", real=True), sp.IndexedBase("y", real=True)
r, s = mask("r", keep=rho), signs("s")


def total(term):
    return sp.Sum(term, (i, 1, d))


masked, plain, norm = total(r[i] * x[i]), total(x[i]), total(x[i] ** 2)
layered = total((sp.Product(r[i, j], (j, 1, k)) * x[i]) ** 2)

WRONG_VARIANTS = {
    E(r[1] ** k): [rho**k, 1 - rho],
    E(sp.Product(r[i], (i, 1, k))): [rho, rho ** (k - 1), k * rho],
    Cov(r[k], r[d]): [sp.S.Zero, rho * (1 - rho), rho * sp.KroneckerDelta(k, d)],
    E(masked): [(1 - rho) * plain, plain, rho * norm],
    Var(masked): [rho**2 * norm, rho * norm, rho * (1 - rho) * plain**2],
    Cov(masked, total(r[i] * y[i])): [sp.S.Zero, rho * (1 - rho) * plain * total(y[i])],
    E(total(s[i] * r[i] * x[i]) ** 2): [rho**2 * norm, rho * plain**2],
    E(layered): [rho ** (2 * k) * norm, rho * norm, rho**k * norm * (1 + sp.Rational(1, 10**30))],
}

rationals = st.fractions(-3, 3, max_denominator=7).map(sp.Rational)
points = st.fixed_dictionaries(
    {
        d: st.integers(1, 3),
        k: st.integers(1, 3),
        rho: st.just(rho) | st.fractions(0, 1, max_denominator=7).map(sp.Rational),
        **{array[at]: rationals for array in (x, y) for at in (1, 2, 3)},
    }
)
factors = st.sampled_from([r[i], 1 - r[i], r[i] - rho, s[i], r[1], r[k], r[i + 1], x[i], y[i], r[i] * x[i]])
sums = st.lists(factors, min_size=1, max_size=3).map(sp.prod).map(total)
moments = st.builds(
    lambda moment, parts: moment(sp.prod(parts)),
    st.sampled_from([E, Var]),
    st.lists(sums, min_size=1, max_size=2),
)


def agrees(moment, formula, point):
    """The formula is written out by SymPy alone, and the moment by the enumerator alone."""
    sizes = {d: point[d], k: point[k]}
    values = {name: sp.S(value) for name, value in point.items()}
    difference = enumerate_masks(moment.subs(sizes)) - formula.subs(sizes).doit()
    return sp.expand(difference.xreplace(values)) == 0


@pytest.mark.parametrize("moment", WRONG_VARIANTS, ids=str)
@settings(max_examples=15)
@given(point=points)
def test_each_identity_matches_enumeration(moment, point):
    assert agrees(moment, moment.doit(), point)


@settings(max_examples=40)
@given(moments, points)
def test_drawn_moments_match_enumeration(moment, point):
    assert agrees(moment, moment.doit(), point)


@pytest.mark.parametrize(
    ("moment", "wrong"),
    [(moment, wrong) for moment, variants in WRONG_VARIANTS.items() for wrong in variants],
    ids=str,
)
def test_a_wrong_variant_is_caught(moment, wrong):
    once = settings(max_examples=50, phases=["generate"])
    assert not agrees(
        moment, wrong, find(points, lambda point: not agrees(moment, wrong, point), settings=once)
    )
