"""A model's inputs, its curves, and the numbers that it returns."""

import copy
import math
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
import sympy as sp

from proofs import AlphaModel, InputError, ProofsError
from tests.solver.models import FIGURE, TWO_MINIMA, UNEQUAL, build
from tests.solver.oracle import precise_limit

SMALL = FIGURE | {"counts": [2, 2, 16], "n": 200}


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        *(({"keep": keep}, "keep") for keep in (0, -0.1, 1.5, math.nan, "half", None, sp.Symbol("rho"))),
        ({"drop": 0.75}, "exactly one"),
        ({"keep": None, "drop": 1}, "drop"),
        *(({"ridge": ridge}, "ridge") for ridge in (0, -1, math.nan, math.inf, "1e-301", [1, 2])),
        *(({"n": n}, r"\bn\b") for n in (1, 20.5, -4, (0, 5), (1, 2, 3), True, None, 10**19)),
        *(({"counts": counts}, "counts") for counts in ([1, 2], [0, 0, 0], [1, -1, 1], [1, 1.5, 1])),
        *(
            ({"values": mu, "counts": None}, "mu")
            for mu in (
                [],
                2,
                "2,2",
                [1, math.nan],
                [math.inf],
                [1j],
                [True],
                [[1, 2], [3, 4]],
                [1e301],
                [5e-324],
            )
        ),
    ],
    ids=str,
)
def test_bad_input_names_its_argument(changes, named):
    with pytest.raises(ProofsError, match=named):
        build(FIGURE, **changes)


@pytest.mark.parametrize("digits", [0, 2.5, "many", None, 10**6])
def test_bad_digits(digits):
    with pytest.raises(ProofsError, match="digits"):
        build(FIGURE).optimal_alpha(digits)


@pytest.mark.parametrize("alpha", [math.nan, [1, math.inf], "two", 1j, None, [[1], [1, 2]]], ids=str)
@pytest.mark.parametrize("method", ["mean", "test_error", "train_error", "simulate"])
def test_bad_alpha(method, alpha):
    with pytest.raises(InputError, match="alpha"):
        getattr(build(SMALL), method)(alpha)


def test_every_spelling_of_a_model_gives_the_same_digits():
    expected, mu = str(build(FIGURE).optimal_alpha(50).alpha), [2, 2, -2, -2] + [0] * 121
    kinds = [np.int8, np.int64, np.float16, np.float32, np.longdouble, Fraction, str, sp.Integer, mpmath.mpf]
    means = [*([kind(x) for x in mu] for kind in kinds), *(np.array(mu, kind) for kind in kinds[:5])]
    models = [AlphaModel(mean, 2000, keep=0.25, ridge=0.01) for mean in [*means, sp.Matrix(mu), mu[::-1]]]
    models += [
        build(FIGURE, keep=None, drop="3/4", ridge=Fraction(1, 100), n=(1000, np.int32(1000))),
        build(FIGURE, keep=np.float32(0.25), ridge="1e-2", n=2000.0),
        build(FIGURE, values=[2, 9, 2, 0], counts=[1, 0, 3, 121]),
    ]
    assert {str(model.optimal_alpha(50).alpha) for model in models} == {expected}
    assert len({str(models[0].mean(three, digits=50)) for three in (3, Fraction(3), "3", np.int64(3))}) == 1


def test_entries_that_one_float_would_merge_stay_apart():
    model = AlphaModel([2**60 + 1, -(2**60)], (10, 30), keep=0.5, ridge=1)
    assert model.optimal_alpha().tie == "none"


def test_a_model_keeps_its_own_copy_of_mu():
    mu = np.array([2.0, 0.0])
    model = AlphaModel(mu, 50, keep=0.5, ridge=1)
    mu[0] = model.mu[0] = 7
    assert model.mu.tolist() == [2, 0]


@pytest.mark.parametrize(
    "model",
    [
        FIGURE,
        UNEQUAL,
        TWO_MINIMA | {"ridge": 1e-12, "n": (30, 70)},
        UNEQUAL | {"ridge": 1e12, "keep": 1e-12},
        FIGURE | {"n": 125, "ridge": 1e-12},
        UNEQUAL | {"values": [2e150, 0]},
        UNEQUAL | {"values": [2e-150, 0], "keep": 1},
    ],
)
def test_curves_against_the_typed_limit(model):
    built, alphas = build(model), np.array([[-3, 0], [0.5, 1e3]])
    context, moments = precise_limit(400, **model)
    pairs = [moments(context.mpf(alpha)) for alpha in alphas.flat]
    expected = {
        "mean": [mean for mean, _ in pairs],
        "variance": [variance for _, variance in pairs],
        "margin": [mean / context.sqrt(variance) for mean, variance in pairs],
        "test_error": [context.ncdf(-mean / context.sqrt(variance)) for mean, variance in pairs],
    }
    for name, values in expected.items():
        curve = getattr(built, name)
        assert curve(alphas) == pytest.approx(np.reshape(values, (2, 2)).astype(float), rel=1e-11, abs=0)
        for alpha, precise, value in zip(alphas.flat, curve(alphas, digits=40).flat, values, strict=True):
            assert abs(precise / value - 1) < 1e-40 and abs(curve(alpha) / value - 1) < 1e-11


def test_shapes_of_alpha():
    model = build(SMALL)
    for curve in (model.mean, model.test_error, model.train_error):
        assert isinstance(curve(2), float) and curve([]).shape == (0,)
        assert curve(range(3)).tolist() == pytest.approx([curve(0), curve("1"), curve(Fraction(2))])


def test_an_error_below_the_smallest_float_keeps_its_digits():
    model = build(FIGURE, values=[2000, -2000, 0])
    error = model.test_error(2458)
    assert 0 < error < mpmath.mpf("1e-2000000") and model.test_error([2458]).tolist() == [0]


def test_a_number_formats_at_any_size():
    best = build(FIGURE).optimal_alpha(30)
    assert f"{best.alpha:.25f}" == "2.1707892278642585021625301" and f"{best.error:.2e}" == "2.43e-4"
    assert f"{best.alpha}" == repr(best.alpha) and isinstance(best.alpha, mpmath.mpf)
    tiny = build(FIGURE, values=["2e20", "-2e20", 0]).optimal_alpha(12).error
    assert f"{tiny:.2e}" == "1.24e" + str(tiny).partition("e")[2] and f"{tiny:.3f}" == "0.000"


def test_printing_shows_alpha_both_errors_and_the_tuned_ridge():
    best = build(SMALL).optimal_alpha(40)
    for number in (best.alpha, best.error, best.error_at_zero):
        assert len(str(number).lstrip("0.").replace(".", "")) == 40 and str(number) in repr(best)
    assert f"{best.tuned_ridge.error:.4g}" in repr(best)


def everything(digits):
    model = build(SMALL, n=(60, 140))
    best, quick = model.optimal_alpha(digits), model.optimal_alpha(certify=False)
    return repr([best, best.stationary_points, quick.stationary_points, model.test_error(1, digits=digits)])


@pytest.mark.parametrize("dps", [5, 200])
def test_the_callers_precision_is_neither_read_nor_changed(dps, monkeypatch):
    def answers():
        return everything(40), repr(build(UNEQUAL, n=(40, 1960)).optimal_alpha_and_ridge())

    expected = answers()
    with mpmath.workdps(dps):
        monkeypatch.setattr(flint.ctx, "prec", 3 * dps)
        monkeypatch.setattr(flint.ctx, "cap", 2)
        assert answers() == expected
        monkeypatch.setattr("proofs.alpha.certificate.cover.isolate", None)
        with pytest.raises(TypeError):
            build(FIGURE).optimal_alpha()
        assert (mpmath.mp.dps, flint.ctx.prec, flint.ctx.cap) == (dps, 3 * dps, 2)


def test_threads_that_ask_for_different_digits():
    asked = [5, 300, 40, 12]
    expected, interval = list(map(everything, asked)), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(everything, asked * 2)) == expected * 2
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_models_and_results_pickle(clone):
    model = build(SMALL, values=["7/3", -2, 0])
    best = model.optimal_alpha(60)
    before, text, after = clone(best), repr(best), clone(best)
    assert repr(before) == repr(after) == text == repr(clone(model).optimal_alpha(60))
    assert after.stationary_points == best.stationary_points and after.enclosure == best.enclosure
    for result in (model.simulate(1, trials=2), model.optimal_alpha_and_ridge()):
        assert clone(result) == result


def test_a_first_optimum_imports_no_slow_library():
    code = (
        "import sys, proofs; proofs.AlphaModel([2, 0], 50, keep=0.5, ridge=0.1).optimal_alpha();"
        "print(*{'scipy', 'joblib', 'z3', 'matplotlib', 'rich'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", code], text=True).strip()
