import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pytest
import sympy as sp

import proofs
from proofs.alpha import limit, printed
from proofs.alpha.definitions import CORRECTED
from proofs.alpha.named_values import float_curve
from proofs.alpha.printed import Fix

NAMES = ["q", "m", "nu", "dm_dalpha", "dsqrt_nu_dalpha", "stationarity"]
FIGURE = proofs.AlphaModel([2, 2, -2, -2] + [0] * 121, 2000, keep=0.25, ridge=0.01)
SMALL = proofs.AlphaModel([2, "-1/2"], (3, 5), keep="1/4", ridge="1/2")


def with_matrices(mu, n, keep, ridge, alpha, fixes):
    """m, ν, m̄ and ν̄ with p × p matrices, as the paper writes them."""
    p, outer = len(mu), np.outer(mu, mu)
    c, a, b = p / n, *(np.array([keep, 1 - keep]) / (1 + alpha**2 * (1 - keep)))
    q = (c - ridge - 1 + np.sqrt((c - ridge - 1) ** 2 + 4 * ridge * c)) / (2 * ridge * c)
    D = q * np.diag((1 + c * q) / (1 + c * q + b * q * mu**2))
    Q = D - a * D @ outer @ D / (1 + c * q + a * mu @ D @ mu)
    C, C1 = np.eye(p) + a * outer + b * np.diag(mu**2), np.eye(p) + outer
    if Fix.SECOND_MOMENT not in fixes:
        C = C + b * (np.diag(2 * alpha * mu) - alpha**2 / p)
    delta, u = np.trace(C @ Q) / n, mu @ Q @ mu
    e = 1 + delta

    def eta(A):
        return e * np.trace(C @ Q @ A @ Q) / n / (e**2 - np.trace(C @ Q @ C @ Q) / n)

    def Delta(A):
        return mu @ Q @ (A + eta(A) * C / e) @ Q @ mu

    t1, t = (eta(A) * (e if Fix.ETA in fixes else 1) for A in (C1, C))
    cross = delta * u / e**3 * (2 if Fix.CROSS_TERM in fixes else 1)
    return [
        np.sqrt(a) * u / e,
        (t1 + a * (Delta(C1) - u ** (2 if Fix.SQUARE in fixes else 1) - 2 * t1 * u / e)) / e**2,
        delta / e + a * u / e**2,
        (delta / e) ** 2 + t / e**4 + a * (cross + Delta(C) / e**4 - 2 * t * u / e**5),
    ]


@pytest.mark.parametrize("fixes", [Fix.NONE, *Fix, ~Fix.NONE])
def test_the_sums_equal_the_papers_matrices(fixes):
    mu = np.random.default_rng(0).normal(0.5, 1, 7)
    for n, alpha in product((4, 30), (-1.5, 0.7)):
        model = proofs.AlphaModel(mu, n, keep=0.3, ridge=0.4)
        names = (limit.m, limit.nu, printed.train_mean, printed.train_square)
        ours = [float_curve(printed.printed(fixes), name, model, [alpha])[0] for name in names]
        assert ours == pytest.approx(with_matrices(mu, n, 0.3, 0.4, alpha, fixes), rel=1e-12)


@pytest.mark.parametrize("name", [limit.m, limit.nu])
def test_the_repaired_formulas_differ_from_the_corrected_limit_by_one_over_n(name):
    scaled_gaps = []
    for n in (10**3, 10**5, 10**7):
        model = proofs.AlphaModel([2, -1, 0], n, counts=[2, 1, 2 * n - 3], keep=0.25, ridge=1)
        repaired, corrected = (
            float_curve(x, name, model, [2.0])[0] for x in (printed.printed(~Fix.NONE), CORRECTED)
        )
        scaled_gaps.append(n * (repaired - corrected))
    assert scaled_gaps == pytest.approx([scaled_gaps[0]] * 3, rel=0.02)


@pytest.mark.parametrize("keep", [0.1, 0.25, 0.5])
def test_with_the_printed_variance_zero_is_the_best_alpha_of_the_figure(keep):
    errors = float_curve(
        printed.printed(), limit.TEST_ERROR, FIGURE.replace(keep=keep), np.linspace(0, 10, 41)
    )
    assert errors.argmin() == 0


@pytest.mark.parametrize(
    ("version", "name"),
    [*product(["corrected"], NAMES), *product(["printed"], ["q", "m", "nu", "dm_dalpha"])],
)
def test_plain_substitution_gives_the_value(version, name):
    f = proofs.formulas(version=version)
    values = f.substitutions(SMALL) | {f.alpha: sp.Rational(3, 2)}
    number = getattr(f, name).xreplace(values).doit().xreplace(values).evalf(30)
    assert abs(number / sp.Float(str(f.evaluate(name, SMALL, "3/2")), 30) - 1) < 1e-28


def test_subs_works_too_and_sympy_finds_the_same_derivative():
    f = proofs.formulas()
    values = f.substitutions(SMALL)
    m, slope = (x.subs(values).doit().subs(values) for x in (f.m, f.dm_dalpha))
    assert m.free_symbols == {f.alpha}
    assert float(m.diff(f.alpha).subs(f.alpha, 2)) == pytest.approx(float(slope.subs(f.alpha, 2)), rel=1e-14)


@pytest.mark.parametrize("version", ["corrected", "printed"])
def test_only_the_exposed_symbols_are_left(version):
    f = proofs.formulas(version)
    exposed = {f.alpha, f.keep, f.ridge, f.n, f.p, f.mu.label} | (
        {f.imbalance} if version == "corrected" else set()
    )
    assert {x for x in f.stationarity.atoms(sp.Symbol) if x.name != "j"} == exposed


@pytest.mark.parametrize("version", ["corrected", "printed"])
def test_the_displayed_equations_are_short(version):
    equations = proofs.formulas(version).displayed()
    assert {"q", "m", "nu", "m'", "sigma'", "Psi"} <= {str(equation.lhs) for equation in equations}
    assert max(len(str(equation.rhs)) for equation in equations) < 400


def test_known_values():
    f = proofs.formulas()
    assert str(f.evaluate("m", FIGURE, 2, digits=15)) == "1.44892931388851"
    assert str(f.evaluate("nu", FIGURE, Fraction(2), digits=15)) == "0.172688681130698"
    assert abs(f.evaluate("stationarity", FIGURE, "2.170789227864258502162530149079054295150")) < 1e-38


@pytest.mark.parametrize("version", ["corrected", "printed"])
def test_a_derivative_that_cancels_exactly_is_zero(version):
    assert proofs.formulas(version).evaluate("dm_dalpha", FIGURE, 0) == 0


@pytest.mark.parametrize(("size", "ridge"), list(product(["1e-150", "1e150"], ["1e-12", "1e12"])))
def test_extreme_models_agree_with_the_solver(size, ridge):
    model = proofs.AlphaModel([size, 1, 0], 3, keep="1e-9", ridge=ridge)
    assert str(proofs.formulas().evaluate("nu", model, 2, digits=40)) == str(model.variance(2, digits=40))


def test_threads_pickling_and_the_callers_precision():
    f = pickle.loads(pickle.dumps(proofs.formulas("printed")))
    assert f is proofs.formulas("printed")
    assert pickle.loads(pickle.dumps(proofs.formulas().dm_dalpha)) == proofs.formulas().dm_dalpha
    expected = [str(f.evaluate("nu", FIGURE, 2, digits=digits)) for digits in (10, 200)]
    with mpmath.workdps(5), ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda digits: str(f.evaluate("nu", FIGURE, 2, digits=digits)), (10, 200) * 3)
        assert list(found) == expected * 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f: proofs.formulas("draft"), "version must be"),
        (lambda f: f.evaluate("mean", FIGURE, 1), "name must be"),
        (lambda f: f.displayed("mean"), "name must be"),
        (lambda f: f.evaluate("m", [1, 2], 1), "model must be"),
        (lambda f: f.evaluate("m", FIGURE, float("nan")), "alpha must be"),
        (lambda f: f.evaluate("m", FIGURE, 1, digits=10**6), "digits is past"),
        (
            lambda f: f.evaluate("stationarity", proofs.AlphaModel([0], 4, keep=0.5, ridge=1), 1),
            "divides by m",
        ),
        (
            lambda f: f.substitutions(proofs.AlphaModel([1], 4, counts=[10**12], keep=0.5, ridge=1)),
            "past the limit",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(proofs.ProofsError, match=message):
        call(proofs.formulas())
