"""A claim about a mean that may not exist is never proved, however plainly the mean cancels."""

import pytest
import sympy as sp
from flint import fmpq
from sympy import Abs, Piecewise, exp, log, sqrt

from proofs import E, check, relu
from proofs.claims.instance import Instance
from proofs.masks.budget import work_limit
from tests.claims.names import *
from tests.claims.posing import posed

_ONE_OPERAND = "Abs tanh asinh erf erfc atan sin cos sign Heaviside floor ceiling exp cosh sinh"
KNOWN_TO_EXIST = [
    *(getattr(sp, name)(z) for name in _ONE_OPERAND.split()), relu(z), sp.Max(z, 1), sp.Min(z, 1), sp.KroneckerDelta(z, 1), sp.Function("f")(z),
    Piecewise((z, (z > 0) & (a < 1)), (1, (z < -1) | ~((z > 2) & (a > 2))), (0, True)), 2**z, exp(r * z + s), exp(z) ** 5 * z**9, exp(E(z**4 * relu(z)) * z),
    1 / (1 + exp(-z)), 1 / (1 + r * z**2), 1 / (1 + relu(z)), 1 / (u + Abs(z) ** 3), 1 / (exp(r) + z**2), 1 / (2 * (1 + z**2) ** 3 + sp.cosh(z)),
    sqrt(Abs(z)), sqrt(r * z**2), sqrt(sp.sin(1) ** 2 * z**2), exp(sqrt(1 + z**2)), exp(log(1 + exp(z)) * 2 + 1), exp(z / (1 + z**2)), exp(z * log(2 + r)), exp(z * exp(r)), exp(relu(log(1 + exp(z)))),
]  # fmt: skip
NOT_KNOWN = [
    exp(z**2), exp(z * z[1]), exp(z**2 + z), exp(exp(z)), sp.cosh(z**2), sp.sinh(z**2), 2 ** (z**2), exp(sp.Max(z**2, 1)), exp(Abs(z**2 - 1)), exp(Abs(z) ** sp.Rational(3, 2)),
    exp(z * log(1 + z**2)), (1 + z**2) ** (z**2), (1 + exp(z)) ** z, (-2) ** z, r**z, sp.tan(z), log(z**2 * r), log(z), sqrt(z), sqrt(z**3), sqrt(s * z**2), sqrt(z**2 - 1), sqrt(sp.sinh(z)),
    1 / z, 1 / (z + 1), 1 / (z**2 + r), 1 / (r * (1 + z**2)), 1 / Abs(z), 1 / (s + 1), 1 / (1 + sp.sinh(z)), 1 / (1 + sp.tanh(z) * z**3 + z), 1 / (1 / (1 + z**2) + 1 - exp(r)),
    exp(1 / (1 / (1 + z**2) + r)), exp(1 / (exp(z) + r)), relu(1 / z), Piecewise((z, z > 0)), sqrt(E(relu(z)) - 1), sp.Function("f")() * z,
    sp.Pow(exp(z), 0, evaluate=False),
]  # fmt: skip


pytestmark = pytest.mark.usefixtures("short_search")


def status(value):
    return check(gt(E(value + 1), E(value))).status


@pytest.mark.parametrize("value", KNOWN_TO_EXIST, ids=str)
def test_a_mean_exists_by_its_shape(value):
    assert status(value) == "proved"


@pytest.mark.parametrize("value", NOT_KNOWN, ids=str)
def test_a_mean_not_known_to_exist_proves_nothing(value):
    assert status(value) == "undecided"


def test_a_factor_of_mean_0_does_not_tame_a_divergent_mean():
    assert check(eq(E(z[2] * exp(z[1] ** 2)), 0)).status == "undecided"


def test_a_denominator_may_be_0_only_where_its_constant_is():
    value = 1 / (a + z**2)
    assert check(gt(E(value + 1), E(value)), assume=a >= 1).status == "proved"
    assert check(gt(E(value + 1), E(value)), assume=sp.Eq(a, 0)).status == "undecided"
    assert check(gt(E(sqrt(a + z**2) + 1), E(sqrt(a + z**2))), assume=sp.Eq(a, 0)).status == "proved"
    assert check(gt(E(sqrt(a + z**2) + 1), E(sqrt(a + z**2))), assume=a < 0).status == "undecided"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [(ge(E(Piecewise((z, z > a))), 0), ()), (ge(a, 0), 1 / a < 1)],
    ids=["side", "assumption"],
)
def test_no_point_is_found_where_something_has_no_value(claim, assume):
    with work_limit(10**4, "The test"):
        assert not Instance(*posed(claim, assume), {}).is_defined({a: fmpq(0)})
