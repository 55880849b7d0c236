"""Bad and extreme input, limits, threads and pickles."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
import sympy as sp

import proofs
from proofs import bounds

z = sp.Symbol("z")
CLASS = {"widths": (2,), "activation": "relu", "dropout": "weights", "keep": "1/2"}


def complexity(sample=((1,), (2,)), **changes):
    return proofs.rademacher(sample, **CLASS | changes)


BAD_CLASSES = [
    ({"keep": 1.5}, "keep"),
    ({"keep": float("nan")}, "keep"),
    ({"keep": None}, "keep"),
    ({"drop": 0.5}, "drop"),
    ({"keep": [0.5] * 3}, "keep"),
    ({"keep": 0, "inverted": True}, "keep"),
    ({"inverted": "no"}, "inverted"),
    ({"widths": 2}, "widths"),
    ({"widths": (0,)}, "widths"),
    ({"widths": (2.5,)}, "widths"),
    ({"radii": -1}, "radii"),
    ({"radii": [1]}, "radii"),
    ({"activation": "gelu"}, "activation"),
    ({"activation": "sigmoid"}, "activation must be 0 at 0"),
    ({"dropout": "I"}, "dropout"),
    ({"n": 0}, "n must"),
]


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        *BAD_CLASSES,
        ({"sample": []}, "sample"),
        ({"sample": [[]]}, "sample"),
        ({"sample": [1, 2]}, "sample"),
        ({"sample": [[1], [1, 2]]}, "sample"),
        ({"sample": [[float("inf")]]}, "sample"),
        ({"sample": [[z]]}, "sample"),
        ({"widths": (z,)}, "widths"),
        ({"probabilities": [0.5, 0.5]}, "n, the number of draws"),
        ({"n": 2, "probabilities": [1]}, "probabilities"),
        ({"n": 2, "probabilities": [2, -1]}, "probabilities"),
        ({"n": 2, "probabilities": [0.5, 0.4]}, "probabilities"),
        ({"activation": "tanh", "radii": z}, "radii"),
        ({"digits": 0}, "digits"),
        ({"digits": 10, "keep": z}, "digits"),
        ({"digits": 10, "radii": z}, "digits"),
        ({"max_steps": -1}, "max_steps"),
    ],
)
def test_bad_input_to_rademacher_names_the_argument(changes, named):
    with pytest.raises(proofs.InputError, match=named):
        complexity(**changes)


@pytest.mark.parametrize("call", [bounds.printed, bounds.corrected, bounds.compare])
@pytest.mark.parametrize(
    ("changes", "named"),
    [
        *BAD_CLASSES,
        ({"lipschitz": 0.5}, "lipschitz"),
        ({"activation": z**3}, "lipschitz"),
        ({"input_radius": -1}, "input_radius"),
    ],
)
def test_bad_input_to_the_bounds_names_the_argument(call, changes, named):
    with pytest.raises(proofs.InputError, match=named):
        call(**CLASS | {"n": 5} | changes)


@pytest.mark.parametrize("call", [bounds.printed, bounds.corrected])
def test_depth_and_widths_together_are_refused(call):
    with pytest.raises(proofs.InputError, match="depth"):
        call(**CLASS, n=5, depth=1)


@pytest.mark.parametrize(
    "changes",
    [
        {"delta": 0},
        {"delta": 1},
        {"loss_range": 1},
        {"loss_range": (1, 0)},
        {"loss_lipschitz": -1},
        {"version": "new"},
        {"empirical": "yes"},
        {"complexity": -1},
    ],
)
def test_bad_input_to_the_gap_names_the_argument(changes):
    with pytest.raises(proofs.InputError, match=next(iter(changes))):
        bounds.generalization(**{"complexity": 0.1, "n": 5, "delta": 0.1} | changes)


@pytest.mark.parametrize(
    "changes",
    [
        {"sample": np.ones((1000, 784))},
        {"sample": np.arange(1, 1001).reshape(100, 10)},
        {"sample": [[1]], "n": 10**400},
        {"sample": [[1]], "n": 10**9, "widths": ()},
        {"sample": [[1]], "n": 10**9, "widths": (2, 2)},
        {"n": 10**9},
        {"widths": (10**400,)},
        {"widths": (10**400, 2)},
        {"widths": (1,) * 1001},
        {"widths": (1,) * 51, "activation": "tanh"},
        {"widths": (1,) * 51, "activation": "leaky_relu"},
        {"sample": [[1]] * 50, "widths": (1000,), "keep": z},
        {"digits": 1001},
        {"max_steps": 10},
    ],
    ids=lambda changes: "-".join(changes),
)
def test_a_job_past_the_limits_is_refused(changes):
    with pytest.raises(proofs.LimitError, match="limit"):
        complexity(**changes)


@pytest.mark.parametrize("scale", [Fraction(1, 10**150), 10**150])
def test_the_complexity_scales_with_extreme_inputs(scale):
    sample = [[3, 4], [-1, 2]]
    scaled = complexity([[scale * entry for entry in row] for row in sample])
    assert scaled == complexity(sample) * sp.Rational(scale)


@pytest.mark.parametrize("keep", [Fraction(1, 10**150), 1 - Fraction(1, 10**150)])
@pytest.mark.parametrize("sample", [[[1]] * 3, [[1, 2], [-2, 1]]])
def test_balls_keep_their_digits_at_extreme_rates(sample, keep):
    ball, exact = complexity(sample, keep=keep, digits=1000), complexity(sample, keep=keep).evalf(1100)
    assert ball.low < exact < ball.high
    assert ball.radius < exact / 10**1000


@pytest.mark.parametrize("changes", [{"keep": 0}, {"radii": 0}, {"sample": [[0, 0]] * 2}])
@pytest.mark.parametrize("activation", ["relu", "tanh"])
@pytest.mark.parametrize("digits", [None, 5])
def test_a_class_of_zeros_has_complexity_zero(changes, activation, digits):
    assert complexity(activation=activation, digits=digits, **changes) == 0


def test_numbers_are_read_exactly():
    one = {"widths": (), "keep": 1}
    assert complexity([[0.1]], **one) == sp.Rational(1, 10)
    assert complexity(np.float32([[0.1]]), **one) == sp.Rational(13421773, 134217728)
    assert complexity(np.array([[3 * 10**18, 4 * 10**18]]), **one) == 5 * 10**18
    assert complexity(widths=np.array([2]), keep=None, drop=np.float64(0.2)) == complexity(keep="4/5")


@pytest.mark.parametrize(
    "changes", [{}, {"sample": [[1, 1], [2, 0]]}, {"sample": [[1]] * 2, "activation": "tanh"}]
)
def test_a_number_too_long_to_print_shows_its_first_digits(changes):
    value = complexity(widths=(9000,), **changes)
    assert "exact" in repr(value)
    assert float(repr(value).partition("…")[0]) == pytest.approx(float(value), 1e-13)
    assert repr(value)[:12] in proofs.latex(value)
    assert (value + 1) - 1 == value
    assert hash((value + 1) - 1) == hash(value)


CALLS = [
    lambda: complexity([[1, 2], [3, -1]]),
    lambda: complexity([[1, 2], [3, -1]], digits=60),
    lambda: complexity([[1]] * 9, digits=5),
    lambda: complexity(widths=(9000,)),
    lambda: complexity([[1, 1], [2, 0]], widths=(9000,)),
    lambda: complexity(keep=z),
    lambda: complexity(activation="tanh"),
    lambda: bounds.corrected(**CLASS | {"keep": z}, n=9),
    lambda: bounds.compare(**CLASS, n=9),
]


@pytest.mark.parametrize("call", CALLS)
def test_results_pickle(call):
    result = call()
    restored = pickle.loads(pickle.dumps(result))
    assert restored == result
    assert repr(restored) == repr(result)


def test_threads_agree_and_leave_the_callers_precision_alone(monkeypatch):
    expected = [call() for call in CALLS]
    monkeypatch.setattr(mpmath.mp, "prec", 10)
    monkeypatch.setattr(flint.ctx, "prec", 11)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda call: call(), CALLS * 3)) == expected * 3
    assert (mpmath.mp.prec, flint.ctx.prec) == (10, 11)
