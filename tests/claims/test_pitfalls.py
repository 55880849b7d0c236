"""Inputs on which the obvious implementation gives a wrong verdict."""

import pickle

import pytest
import sympy as sp

import proofs
from proofs import E, InputError, Var, check, mask, relu
from tests.claims.names import *


def test_an_identity_that_sympy_equals_denies_is_not_refuted():
    claim = eq(sp.sqrt(sp.exp(2 * u) + sp.exp(-2 * u) - 2), sp.exp(u) - sp.exp(-u))
    assert check(claim).status == "proved"


def test_an_error_of_ten_to_the_minus_thirty_is_refuted():
    verdict = check(eq(E(total((r[i] * x[i]) ** 2)), rho * norm + rho * norm / 10**30))
    assert verdict.witness.rhs - verdict.witness.lhs == sp.Rational(1, 10**30)
    assert verdict.correction == rho * norm


def test_a_square_in_place_of_the_variance_is_refuted_away_from_one_half():
    verdict = check(eq(Var(masked), rho**2 * norm))
    assert verdict.witness.values == {d: 1, rho: 1, x[1]: 1}
    assert sp.expand(verdict.correction - rho * (1 - rho) * norm) == 0


def test_the_mean_does_not_pass_through_relu():
    lhs, rhs = E(relu(pair)), relu(rho * (x[1] + x[2]))
    assert (check(eq(lhs, rhs)).status, check(lhs >= rhs).status) == ("refuted", "proved")


def test_a_failure_only_for_large_values_is_found():
    assert check(eq(E(r * sp.Min(a, 10**6)), rho * a)).witness.values[a] > 10**6


def test_a_failure_only_in_nine_dimensions_is_found():
    vanishing = sp.prod(d - size for size in range(1, 9))
    assert check(eq(E(masked), rho * linear + vanishing)).witness.values[d] == 9


@pytest.mark.parametrize(
    "claim", [sp.log(1 + sp.Rational(1, 10**10)) <= 0, sp.Eq(1e-20 * a + 1.0 * a, 1.0 * a), E(r) == rho]
)
def test_a_claim_decided_before_check_saw_it_is_refused(claim):
    with pytest.raises(InputError, match="evaluate=False"):
        check(claim)


def test_the_same_comparison_unevaluated_is_refuted():
    assert check(le(sp.log(1 + sp.Rational(1, 10**10)), 0)).status == "refuted"


def test_a_reversed_range_is_not_empty():
    claim = ge(sp.Sum(x[i] ** 2, (i, low, high)), 0)
    witness = check(claim).witness
    assert witness.values[high] < witness.values[low] - 1
    assert check(claim, assume=high >= low - 1).status == "proved"


@pytest.mark.parametrize(
    ("claim", "named"),
    [
        (eq(1 / 3 * a, a / 3), "0.333333333333"),
        (eq((0.1 * a) ** 2, a**2 / 100), "0.010000000000000002"),
        (eq(E(mask("g", keep=1 / 3)), sp.Rational(1, 3)), "0.333333333333"),
    ],
)
def test_a_rounded_float_is_pointed_at(claim, named):
    verdict = check(claim)
    assert verdict.status == "undecided"
    assert named in verdict.reason


def test_twelve_digits_are_a_decimal_and_thirteen_are_not():
    assert check(eq(0.123456789012 * a, sp.Rational(123456789012, 10**12) * a)).status == "proved"
    assert check(eq(0.1234567890123 * a, sp.Rational(1234567890123, 10**13) * a)).status == "undecided"


@pytest.mark.parametrize(
    ("rebuild", "rate"),
    [
        (lambda moment: moment.subs(rho, half), half),
        (lambda moment: moment.xreplace({rho: sigma}), sigma),
        (sp.expand, rho),
        (lambda moment: pickle.loads(pickle.dumps(moment)), rho),
    ],
)
def test_a_rebuilt_mask_keeps_its_rate(rebuild, rate):
    assert rebuild(E(masked)).doit() == rate * linear


@pytest.mark.parametrize("respell", [sp.Abs, sp.simplify, sp.factor, sp.together, sp.signsimp])
@pytest.mark.parametrize("drop", [sigma, 1 / u, p, sp.Lambda(i, sigma / i)], ids=str)
def test_a_respelled_rate_is_the_same_mask(respell, drop):
    entry = mask("g", drop=drop)[2]
    assert respell(entry * (a - b)).atoms(type(entry)) == {entry}


def test_a_matrix_is_averaged_entry_by_entry():
    assert E(sp.Matrix([r[1], r[1] * r[2]])).doit() == sp.Matrix([rho, rho**2])


@pytest.mark.parametrize(
    ("claim", "name"),
    [
        (eq(E(r[1] * mask("r", keep=sigma)[1]), rho), "r"),
        (eq(E(r[1] * proofs.signs("r")[1]), 0), "r"),
        (eq(E(r[1]), sp.Symbol("rho", positive=True)), "rho"),
        (eq(x[1], sp.IndexedBase("x", positive=True)[1]), "x"),
        (eq(sp.Function("f")(a), sp.Function("f", positive=True)(a)), "f"),
    ],
)
def test_one_name_for_two_things_is_an_error(claim, name):
    with pytest.raises(InputError, match=f"named {name} "):
        check(claim)


@pytest.mark.parametrize(
    "name", ["gamma", "beta", "lambda", "N", "S", "Q", "E", "I", "pi", "v0", ") (assert false"]
)
def test_reserved_names_are_ordinary_symbols(name):
    rate = sp.Symbol(name)
    variance = Var(mask(name, keep=rate)[1])
    assert check(le(variance, sp.Rational(1, 4))).status == "proved"
    assert check(le(variance, sp.Rational(1, 5))).status == "refuted"


def test_keep_and_drop_are_not_swapped():
    assert E(mask("g", keep="4/5")).doit() == E(mask("g", drop="1/5")).doit() == sp.Rational(4, 5)
