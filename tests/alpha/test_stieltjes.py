import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy as sp
from flint import arb, fmpq

import proofs
from proofs.alpha.stieltjes import C, Q, Z
from proofs.evaluate.arithmetics import BALLS, NUMPY
from proofs.evaluate.precision import flint_precision
from proofs.evaluate.program import Program

MP = mpmath.MPContext()
MP.dps = 700
RATIOS = ["1e-9", "0.3", "0.999999999999", "1", "1.000000000001", "2", "1e9"]


def reference(z, c):
    """The root of zcq² + (1 + z − c)q = 1 that is positive, or whose imaginary part opposes that of z."""
    z, c = MP.convert(z), MP.mpf(c)
    root = MP.sqrt((c - z - 1) ** 2 + 4 * z * c)
    roots = [(c - z - 1 + sign * root) / (2 * z * c) for sign in (1, -1)]
    if z.imag == 0:
        return roots[0]
    (right,) = [q for q in roots if q.imag * z.imag < 0 < (z * q).imag * z.imag]
    return right


@pytest.mark.parametrize("c", RATIOS)
def test_floats_keep_full_accuracy(c):
    points = np.array([1e-150, *np.logspace(-12, 16, 29), 1e200])
    expected = [float(reference(z, c)) for z in points]
    assert proofs.stieltjes(points, c=c) == pytest.approx(expected, rel=1e-15, abs=0)


@pytest.mark.parametrize("c", RATIOS)
def test_complex_points_are_on_the_right_branch(c):
    points = [complex(x, y) for x in (-1e6, -9, -2.5, -2, -0.5, -0.01, 0, 3) for y in (-5, -0.1, -1e-9, 0.1)]
    expected = [complex(reference(z, c)) for z in points]
    assert proofs.stieltjes(points, c=c) == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("c", [0.3, 1.0, 3.0])
@pytest.mark.parametrize("z", [1e-12, 1.0, 1e16])
def test_the_expression_itself_cancels_neither_in_floats_nor_in_balls(z, c):
    assert Program([Q], [Z, C], NUMPY)(z, c)[0] == pytest.approx(float(reference(z, c)), rel=1e-15, abs=0)
    with flint_precision(100):
        (ball,) = Program([Q], [Z, C], BALLS)(arb(z), fmpq(*c.as_integer_ratio()))
        assert ball.rel_accuracy_bits() > 90


@pytest.mark.parametrize("z", [3, Fraction(3), "3", np.int64(3), 3.0, sp.Integer(3), mpmath.mpf(3)])
def test_every_kind_of_number_gives_the_same_digits(z):
    assert abs(MP.convert(proofs.stieltjes(z, c=0.3, digits=60)) / reference(3, "0.3") - 1) < 1e-59


def test_the_kind_of_result_follows_the_argument():
    assert type(proofs.stieltjes(0.5, c=2)) is float
    assert type(proofs.stieltjes(np.float32(0.5), c=2)) is float
    assert type(proofs.stieltjes(1j, c=2)) is complex
    assert type(proofs.stieltjes(np.array(0.5), c=2)) is float
    assert proofs.stieltjes(np.array(1j), c=2) == proofs.stieltjes(1j, c=2)
    assert proofs.stieltjes([[1, "1/2"]], c=2).shape == (1, 2)
    assert proofs.stieltjes([], c=2).shape == (0,)
    assert proofs.stieltjes("1/2", c=1) == 1
    assert proofs.stieltjes(0.5, c=sp.Symbol("c")).subs("c", 1) == 1
    assert abs(MP.convert(proofs.stieltjes(mpmath.mpc(-2, -1), c=2)) - reference(-2 - 1j, 2)) < 1e-49
    exact = proofs.stieltjes(-2 - sp.I / 10, c="1/4")
    assert complex(exact) == pytest.approx(proofs.stieltjes(-2 - 0.1j, c=0.25))


def test_the_callers_precision_and_other_threads_do_not_matter():
    with mpmath.workdps(5), ThreadPoolExecutor(4) as pool:
        values = list(pool.map(lambda digits: proofs.stieltjes(2, c=3, digits=digits), [20, 300] * 4))
        assert mpmath.mp.dps == 5
    assert abs(MP.convert(values[1]) - reference(2, 3)) < 1e-299
    assert values == values[:2] * 4


def test_a_result_can_be_pickled():
    value = proofs.stieltjes(2, c=3, digits=40)
    assert pickle.loads(pickle.dumps(value)) == value


@pytest.mark.parametrize(
    ("z", "options", "message"),
    [
        (0, {"c": 1}, "z must be"),
        (-1.0, {"c": 1}, "z must be"),
        (-1 + 0j, {"c": 1}, "z must be"),
        ([1.0, float("nan")], {"c": 1}, "z must be"),
        (sp.oo, {"c": 1}, "z must be"),
        ("z", {"c": 1}, "z must be"),
        (None, {"c": 1}, "z must be"),
        ([[1], [1, 2]], {"c": 1}, "z has rows"),
        (1, {"c": 0}, "c must be"),
        (1, {"c": float("inf")}, "c must be"),
        (1, {"c": 1, "digits": 0}, "digits must be"),
        (1, {"c": 1, "digits": 10**9}, "digits is past"),
        (sp.Symbol("z"), {"c": 1, "digits": 9}, "digits needs"),
        ([1.0], {"c": 1, "digits": 9}, "An array"),
        ([1.0, sp.Symbol("z")], {"c": 1}, "must hold numbers"),
        (1, {"c": "-1/2"}, "c must be"),
        (1, {"c": 1 - sp.sqrt(2)}, "c must be"),
        (1e-320, {"c": 2}, "overflows"),
    ],
)
def test_bad_input_is_named(z, options, message):
    with pytest.raises(proofs.ProofsError, match=message):
        proofs.stieltjes(z, **options)


def test_a_long_array_in_any_memory_order_keeps_each_value_in_its_place():
    z = np.logspace(-3, 3, 30_000).reshape(100, 300).T
    q = proofs.stieltjes(z, c=2)
    assert q == pytest.approx((1 + 2 * q) / (1 + z * (1 + 2 * q)), rel=1e-14)
