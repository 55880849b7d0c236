"""The normal form's operations, where SymPy would do their work before they saw an expression."""

from itertools import islice

import pytest
import sympy as sp

from proofs import relu
from proofs.evaluate.nodes import ANALYTIC
from proofs.masks.budget import work_limit
from proofs.masks.normal import sums, zero
from proofs.masks.normal.functions import applied
from proofs.masks.normal.indicators import step
from proofs.masks.normal.indices import Affine, Facts, Range
from proofs.masks.normal.polynomial import Poly, fresh_index
from proofs.masks.normal.reader import Reader
from proofs.masks.normal.reciprocals import factorise, reciprocal
from proofs.masks.normal.writer import _spare_names
from proofs.masks.syntax import survey
from tests.claims.names import *

POINTS = [sign * sp.Rational(text) for text in ("0", "1/3", "1", "5/2", "4") for sign in (1, -1)]


@pytest.fixture(autouse=True)
def budget():
    with work_limit(10**6, "The test"):
        yield


def read(expression):
    return Reader(survey([expression])).read(expression)


@pytest.mark.parametrize("name", [*(name for name in ANALYTIC if name != "exp"), "sign", "floor", "ceiling"])
def test_a_function_has_the_traits_and_the_symmetry_of_its_values(name):
    function = getattr(sp, name)
    values = {t: function(t).evalf() for t in POINTS if function(t).is_real}
    ahead, behind = applied(function, (read(a / 2),)), applied(function, (read(-a / 2),))
    assert ahead.partial == (len(values) < len(set(POINTS)))
    assert ahead.nonnegative == (min(values.values()) >= 0)
    for sign in (1, -1):
        assert (ahead == behind * sign) == all(values.get(-t) == sign * value for t, value in values.items())


@pytest.mark.parametrize("value", [sp.factorial(a), sp.binomial(a, b), sp.Function("f")(a)], ids=str)
def test_a_function_that_is_not_known_everywhere_is_partial(value):
    assert read(value).partial and not read(relu(a)).partial


def test_a_sign_has_size_1():
    assert applied(sp.Abs, (read(s[1]),)) == Poly.number(1)


def test_a_sum_of_no_terms_is_0():
    index = fresh_index()
    assert not sums.total(reciprocal(index.poly), {index: Range(Affine((), 1), Affine())}, Facts())


def test_a_sum_over_indices_that_share_no_factor_is_a_product_of_sums():
    first, second = fresh_index(), fresh_index()
    ranges = {first: Range(Affine((), 1), Affine((), 10)), second: Range(Affine((), 1), Affine((), 20))}
    inverses = sums.total(reciprocal(second.poly), {second: ranges[second]}, Facts())
    assert sums.total(first.poly * reciprocal(second.poly), ranges, Facts()) == inverses * 55


def test_a_chain_keeps_its_order_when_a_link_is_summed_out():
    chain = [fresh_index() for _ in range(3)]
    [monomial] = step(Affine.of(chain[2]) - Affine.of(chain[1]) - 1, Facts()).terms
    span = Range(Affine((), 1), Affine((), 99))
    assert zero._without_idle_link(monomial, chain, span, Facts()) == chain[0].poly - 1


def test_a_polynomial_has_no_negative_power():
    with pytest.raises(ValueError, match="Negative"):
        read(a) ** -1


@pytest.mark.parametrize(("rows", "columns", "is_split"), [(20, 20, True), (27, 15, False)])
def test_a_long_polynomial_is_not_factored(rows, columns, is_split):
    grid = read(sum(a**row for row in range(rows)) * sum(b**column for column in range(columns)))
    assert (len(factorise(grid)[1]) > 1) == is_split


def test_spare_names_are_integers_and_never_run_out():
    assert list(islice(_spare_names(), 8)) == list(sp.symbols("i:n i1 i2", integer=True))
