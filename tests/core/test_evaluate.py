import flint
import mpmath
import numpy as np
import pytest
import sympy as sp
import threadpoolctl
from flint import arb, fmpq

from proofs import LimitError, PrecisionError, UndefinedError, UnsupportedError, check, relu
from proofs.evaluate.arithmetics import BALLS, NUMPY
from proofs.evaluate.blas import scipy_on_one_thread
from proofs.evaluate.nodes import ANALYTIC
from proofs.evaluate.precision import flint_precision, mp_context
from proofs.evaluate.program import Program
from proofs.evaluate.reals import REALS, sign_of, with_rising_precision

x = sp.Symbol("x")
FORMULAS = [getattr(sp, name)(x + int(name == "acosh")) for name in ANALYTIC]
FORMULAS += [
    x**-3,
    x ** sp.Rational(5, 3),
    sp.sqrt(x),
    x**x,
    abs(x - 1),
    relu(x - 1),
    relu(x),
    sp.pi * sp.E * x,
]
FORMULAS += [sp.Max(x, 1 - x, x**2), sp.Min(x, 1 - x, x**2)]


def real(formula, at):
    return with_rising_precision(lambda: Program([formula], [x], REALS)(at)[0])


@pytest.mark.parametrize("formula", FORMULAS, ids=str)
def test_every_arithmetic_agrees_with_sympy(formula):
    digits = str(formula.subs(x, sp.Rational(2, 7)).evalf(80))
    assert Program([formula], [x], NUMPY)(2 / 7)[0] == pytest.approx(float(digits), rel=1e-14)
    with flint_precision(128):
        for ball in (Program([formula], [x], BALLS)(arb(fmpq(2, 7)))[0], real(formula, fmpq(2, 7))):
            assert abs(ball - arb(digits)) < 1e-30


@pytest.mark.parametrize(
    ("formula", "at", "value"),
    [
        (sp.sqrt(x), fmpq(4, 9), fmpq(2, 3)),
        (sp.exp(x), fmpq(0), 1),
        (sp.floor(x), fmpq(-1, 2), -1),
        (sp.ceiling(x), fmpq(-1, 2), 0),
        (sp.floor(sp.pi * x), fmpq(1), 3),
        (sp.binomial(5, x) * sp.factorial(x), fmpq(2), 20),
        (x**x, fmpq(0), 1),
        (x**sp.pi, fmpq(0), 0),
        (sp.acosh(x), fmpq(1), 0),
    ],
)
def test_exact_values_stay_exact(formula, at, value):
    result = real(formula, at)
    assert isinstance(result, fmpq)
    assert result == value


@pytest.mark.parametrize(
    ("formula", "at"),
    [(1 / x, 0), (sp.sqrt(x), -1), (sp.cbrt(x), -8), (sp.log(x), 0), (sp.atanh(x), 1), (sp.acosh(x), 0),
     (sp.factorial(x), -1)],
)  # fmt: skip
def test_outside_the_domain_there_is_no_value(formula, at):
    with pytest.raises(UndefinedError):
        real(formula, fmpq(at))


COUNTS = [*map(sp.Integer, range(-3, 5)), *(sp.Rational(top, 2) for top in (-3, -1, 1, 5)), sp.sqrt(2)]


@pytest.mark.parametrize("n", COUNTS, ids=str)
def test_factorials_and_binomials_have_a_value_wherever_sympy_gives_one(n):
    for formula in [sp.factorial(n, evaluate=False), *(sp.binomial(n, k, evaluate=False) for k in COUNTS)]:
        expected = formula.func(*formula.args)
        if expected is sp.zoo:
            with pytest.raises(UndefinedError):
                real(formula, fmpq(0))
        elif n.is_Rational and formula.args[-1].is_Integer:
            assert real(formula, fmpq(0)) == fmpq(expected.p, expected.q)
        else:
            with flint_precision(128):
                assert abs(real(formula, fmpq(0)) - arb(str(expected.evalf(60)))) < 1e-30


def test_a_claim_is_not_excused_where_a_binomial_leaves_the_whole_numbers():
    k = sp.Symbol("k", integer=True)
    assert check(sp.binomial(2, k) >= 1, assume=[k >= -1, k <= 2]).witness.values == {k: -1}
    assert check(sp.binomial(x, 2) >= 0).status == "refuted"
    assert check(sp.factorial(x) >= 1, assume=[x >= 0]).status == "refuted"


def test_an_integer_in_disguise_is_not_taken_for_a_pole():
    with pytest.raises(PrecisionError):
        real(sp.binomial(x, sp.sin(1) ** 2 + sp.cos(1) ** 2, evaluate=False), fmpq(-1))


def test_large_binomials_stay_bounded():
    assert real(sp.binomial(x, 2), fmpq(10**6)) == 499_999_500_000
    assert isinstance(real(sp.binomial(x, 1000), fmpq(1, 10**100)), arb)
    for formula in (sp.factorial(x), sp.binomial(sp.S.Half, x)):
        with pytest.raises(LimitError):
            real(formula, fmpq(10**6))


def test_a_zero_in_disguise_gets_no_sign():
    with pytest.raises(PrecisionError):
        sign_of(sp.sin(1) ** 2 + sp.cos(1) ** 2 - 1)
    assert sign_of(sp.sin(1) ** 2 + sp.cos(1) ** 2 - 1 - sp.Rational(1, 10**2000)) == -1


def test_a_power_of_a_ball_around_zero_is_finite():
    assert Program([x**2], [x], BALLS)(arb(0, 1))[0].is_finite()


def test_an_unknown_node_is_named():
    with pytest.raises(UnsupportedError, match="zeta"):
        Program([sp.zeta(x)], [x], REALS)


def test_blas_threads_are_restored_when_callers_leave_in_any_order():
    before = threadpoolctl.threadpool_info()
    first, second = scipy_on_one_thread(), scipy_on_one_thread()
    first.__enter__()
    second.__enter__()
    limited = threadpoolctl.threadpool_info()
    first.__exit__(None, None, None)
    assert threadpoolctl.threadpool_info() == limited
    second.__exit__(None, None, None)
    assert threadpoolctl.threadpool_info() == before


def test_precision_is_restored_after_an_error():
    before = flint.ctx.prec, flint.ctx.cap, mpmath.mp.dps
    with pytest.raises(ZeroDivisionError), flint_precision(999, series_terms=3):
        mp_context(200).mpf(1) / 0
    assert (flint.ctx.prec, flint.ctx.cap, mpmath.mp.dps) == before


STEPS = [
    sp.floor(x), sp.ceiling(x), sp.sign(x), sp.Heaviside(x), sp.Heaviside(x, 1), sp.KroneckerDelta(x, 1),
    sp.factorial(x), sp.Piecewise((sp.log(x), x > 0), (x, True)), sp.Piecewise((x, x >= 1)),
    sp.Piecewise((1, (x > -1) & (x <= 1)), (2, (x < -2) | sp.Eq(x, 2)), (1 / x, sp.Ne(x, 3)), (4, True)),
    sp.Piecewise((1, ~((x > 0) & (x**3 < 2))), (0, True)), sp.Piecewise((1, sp.sqrt(x) > 1), (0, True)),
    *(sp.binomial(x, k, evaluate=False) for k in (-2, 0, 1, 2, 3, sp.S.Half)),
    *(sp.binomial(n, x, evaluate=False) for n in (-2, 0, 2, sp.S.Half, -sp.S.Half)),
]  # fmt: skip


@pytest.mark.parametrize("formula", STEPS, ids=str)
def test_floats_agree_with_exact_values_at_jumps_and_poles(formula):
    halves = range(-7, 8)
    with np.errstate(all="ignore"):
        *values, at_nan = Program([formula], [x], NUMPY)(np.array([*halves, np.nan]) / 2)[0]
    assert np.isnan(at_nan)
    for half, value in zip(halves, values, strict=True):
        try:
            assert value == pytest.approx(float(arb(real(formula, fmpq(half, 2)))), rel=1e-14, abs=0)
        except UndefinedError:
            assert not np.isfinite(value)


def test_floats_have_every_function_that_exact_values_have():
    assert NUMPY.functions.keys() == REALS.functions.keys()
