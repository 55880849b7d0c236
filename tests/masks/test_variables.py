import pytest
import sympy as sp

from proofs import InputError, mask
from proofs.masks.unevaluated import rebuilt
from tests.claims.names import *


def test_an_entry_is_a_real_variable_that_stands_for_its_family():
    assert r[1].is_real and r[1].is_commutative and not third[1].is_number
    assert r[i].free_symbols == {r, i, rho}


def test_indices_may_come_together_or_one_by_one():
    assert r[i, 2] == r[i][2] and r[i, 2].indices == (i, 2)
    assert (str(r), str(r[i, 2])) == ("r", "r[i, 2]")


@pytest.mark.parametrize("index", [half, sp.Float(2), sp.Symbol("w", integer=False)], ids=str)
def test_an_index_is_an_integer(index):
    with pytest.raises(InputError, match="must be an integer"):
        r[index]


def test_a_name_is_text():
    with pytest.raises(InputError, match="name must be"):
        mask(7, keep=half)


def test_a_rate_may_be_a_function_of_the_indices():
    entry = mask("g", keep=sp.Lambda(a, 1 / a))
    assert entry[3].rate == sp.Rational(1, 3) and entry.args[2].variables[0].is_integer
    with pytest.raises(InputError, match="takes 1 indices"):
        _ = entry[1, 2].rate
    with pytest.raises(InputError, match="exactly one of keep"):
        mask("g", keep=sp.Lambda(i, 1 / i), drop=half)


@pytest.mark.parametrize("given", ["keep", "drop"])
def test_a_float_rate_is_exact_if_it_could_have_been_typed(given):
    assert mask("g", **{given: 0.123456789012}).rate.is_Rational
    assert mask("g", **{given: 0.1234567890123}).rate.is_Float


@pytest.mark.parametrize("rate", [(u * a) ** b, sp.exp(a + b), sp.log(2 * u), (1 - sigma) ** 9], ids=str)
def test_a_rate_keeps_its_powers_and_logarithms(rate):
    assert mask("g", keep=rate).rate == rate


def test_only_what_sympy_would_evaluate_is_rebuilt_unevaluated():
    assert rebuilt(sp.Mul, (sp.S(2), sp.S(3))).args == (2, 3)
    assert rebuilt(type(r), r[1].args) == r[1]
