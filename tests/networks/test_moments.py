import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
import sympy as sp

import proofs
from proofs.networks.ball import Ball
from tests.networks.examples import MEAN, VARIANCE, W0, W1, X, enumerated, gaussian, small

rho = sp.Symbol("rho")


def test_the_shared_example_agrees_with_the_oracle():
    first, second = (enumerated([np.array(W0), np.array([W1])], X, "weights", 2 / 3, n) for n in (1, 2))
    assert (first, second - first**2) == pytest.approx((MEAN, VARIANCE))
    summary = small().summary(X, keep="2/3", order=3)
    assert (summary.mean, summary.variance, summary.moments[1]) == (MEAN, VARIANCE, VARIANCE + MEAN**2)
    assert summary.weight_scaled == small().weight_scaled(X, keep="2/3") == Fraction(-16, 9)
    assert summary.gap == small().gap(X, keep="2/3") == MEAN + Fraction(16, 9)


def test_keep_is_not_drop():
    net = small([[1]], dropout="units")
    assert net.mean([1], keep="4/5") == net.mean([1], drop="1/5") == Fraction(4, 5)
    assert net.distribution([1], drop=rho) == {0: rho, 1: 1 - rho}


@pytest.mark.parametrize("activation", ["relu", "identity", sp.Symbol("t") ** 2])
@pytest.mark.parametrize("dropout", ["units", "weights", "both"])
def test_keep_of_zero_and_one(activation, dropout):
    net = small([W0, [2, -1]], biases=[[3, 0], 7], activation=activation, dropout=dropout)
    power = 1 if isinstance(activation, str) else 2
    for keep, value in (0, 7), ([0, 1], 2 * 3**power + 7), (1, 2 * 2**power - 4**power + 7):
        assert net.distribution(X, keep=keep) == {value: 1}
        summary = net.summary(X, keep=keep)
        assert (summary.mean, summary.variance, summary.gap) == (value, 0, 0)


@pytest.mark.parametrize("keep", [Fraction(1, 10**300), 1 - Fraction(1, 10**300)])
def test_extreme_keep_and_weights(keep):
    net = small([[[1e150]], [1e150]])
    assert net.variance([1e150], keep=keep) == 10**900 * keep**2 * (1 - keep**2)


def test_a_deep_chain_of_single_units():
    net = small([[[2]]] * 199 + [[2]], dropout="both")
    assert net.moment([1], 3, keep=rho) == 8**200 * rho**400
    assert net.mean([-1], keep=rho) == 0


@pytest.mark.parametrize(
    ("widths", "dropout"),
    [((13, 1, 1), "weights"), ((12, 3, 1), "units"), ((2, 3, 2, 1), "weights"), ((4, 4, 4, 3, 1), "units")],
)
@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_float32_weights_against_enumeration(widths, dropout, activation):
    weights, x = gaussian(widths, seed=3)
    oracle = {"activation": np.tanh} if activation == "tanh" else {}
    moments = small(weights, activation=activation, dropout=dropout).summary(x, keep=0.7, order=3).moments
    expected = [enumerated(weights, x, dropout, 0.7, n, **oracle) for n in (1, 2, 3)]
    assert expected[1] > 0 and [float(moment[0]) for moment in moments] == pytest.approx(expected, rel=1e-10)


def test_meeting_in_the_middle_past_enumeration():
    """Powers of two make the sum uniform on 0, …, 2²⁶ − 1, with no two subsets alike."""
    net = small([[[2**i for i in range(26)]], [1]], biases=[[-(2**25)], None])
    top = 2**25 - 1
    expected = Fraction(top * (top + 1) * (2 * top + 1), 6) / 2**26
    assert net.moment([1] * 26, 2, keep=["1/2", 1]) == expected


@pytest.mark.parametrize("dropout", ["units", "weights"])
def test_equal_sums_merge(dropout):
    net = small([[[1] * 200], [1]], biases=[[-100], None], dropout=dropout)
    expected = sum(Fraction(math.comb(200, k) * (k - 100), 2**201) for k in range(100, 201))
    assert net.mean([1] * 200, keep="1/2") == expected
    assert len(net.distribution([1] * 200, keep="1/2")) == 101


def test_a_wide_identity_network():
    (first, second), x = gaussian((300, 100, 1))
    summary = small([first, second[0]], activation="identity", inverted=True).summary(x, keep="1/2")
    terms, outer = first * x.astype(float), second[0].astype(float)
    variance = outer**2 @ (terms.sum(axis=1) ** 2 + 2 * (terms**2).sum(axis=1))
    assert summary.gap == 0 and float(summary.variance) == pytest.approx(variance, rel=1e-12)


def test_inverted_dropout_with_a_symbolic_keep():
    for biases in None, [[1, -2], 3]:
        net = small(biases=biases, inverted=True)
        assert net.variance(X, keep=rho).subs(rho, sp.Rational(2, 3)) == net.variance(X, keep="2/3")
        law = net.distribution(X, keep=rho)
        mean = sum(value * chance for value, chance in law.items()).subs(rho, sp.Rational(2, 3))
        assert mean == net.mean(X, keep="2/3")


def test_high_orders_agree_with_the_distribution():
    net = small(dropout="units")
    law = net.distribution(X, keep="2/3")
    assert list(law) == sorted(law)
    mean = net.mean(X, keep="2/3")
    for order in 0, 16, 17, 100:
        central = sum((value - mean) ** order * chance for value, chance in law.items())
        assert net.moment(X, order, keep="2/3", central=True) == central


def test_very_many_symbols():
    x = sp.symbols("x:300")
    assert small([[2] * 300], dropout="units").mean(x, keep=rho) == sp.Add(*(2 * rho * entry for entry in x))


def test_a_ball_has_the_digits_asked_for():
    ball = small([[[1]], [1]], activation="tanh").mean([1], keep="1/2", digits=1000)
    exact = sp.Rational(str((sp.tanh(1) / 4).evalf(1100)))
    assert ball.low < exact < ball.high and ball.radius < exact / 10**1000
    assert ball.is_positive and float(ball) == pytest.approx(math.tanh(1) / 4)


def test_balls_around_zero():
    net = small([[[1], [1]], [1, -1]], activation="tanh", dropout="units")
    for zero in (
        net.mean([1], keep="1/3"),
        net.variance([1], keep=1),
        net.moment([1], 3, keep=0.5, central=True),
    ):
        assert zero == 0 or (zero.low <= 0 <= zero.high and zero.radius < 1e-60 and zero.is_positive is None)
    assert list(net.distribution([1], keep="1/2").values()) == [Fraction(n, 8) for n in (1, 6, 1)]


def test_balls_as_coefficients():
    variance = small([[[1]], [1]], activation="tanh").variance([1], keep=rho)
    assert float(variance.subs(rho, sp.S.Half)) == pytest.approx(math.tanh(1) ** 2 * 3 / 16)
    assert len(variance.atoms(Ball)) == 2


def test_a_ball_is_not_taken_for_its_midpoint_in_a_claim():
    ball = small(activation="tanh").mean(X, keep="1/2")
    assert proofs.check(sp.Eq(ball, ball.midpoint, evaluate=False)).status == "undecided"


def test_the_output_in_a_claim():
    output = small().output(X, keep=rho)
    assert proofs.check(sp.Eq(proofs.E(output), small().mean(X, keep=rho))).status == "proved"
    assert proofs.check(sp.Eq(proofs.E(output), small().weight_scaled(X, keep=rho))).status == "refuted"


def results(net):
    return [net.summary(X, keep=rho), net.distribution(X, keep="2/3"), net.cost(X, keep=0.5)]


@pytest.mark.parametrize("activation", ["leaky_relu:0.2", "tanh"])
def test_pickling(activation):
    net = small(activation=activation)
    before = results(net)
    assert results(pickle.loads(pickle.dumps(net))) == before == pickle.loads(pickle.dumps(before))


def test_threads_agree_and_leave_the_precision_alone(monkeypatch):
    net = small(activation="tanh")

    def variance(digits):
        return net.variance(X, keep="2/3", digits=digits)

    digits = [5, 300, 40] * 8
    expected = list(map(variance, digits))
    monkeypatch.setattr(flint.ctx, "prec", 17)
    with mpmath.workdps(5), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(variance, digits)) == expected
        assert (flint.ctx.prec, mpmath.mp.dps) == (17, 5)


@pytest.mark.parametrize("dropout", ["units", "weights"])
def test_progress_reaches_its_total(dropout):
    weights, x = gaussian((3, 3, 3, 1))
    calls = []
    small(weights, dropout=dropout).summary(x, keep=0.5, progress=lambda *call: calls.append(call))
    assert calls == sorted(calls) and calls[-1][0] == calls[-1][1]


def test_an_activation_with_a_jump_at_zero_is_not_taken_for_a_line():
    z = sp.Symbol("z")
    net = small([[[1]], [1]], activation=sp.Piecewise((1, sp.Eq(z, 0)), (z, True)))
    assert net.distribution([3], keep=["1/2", 1]) == {1: sp.S.Half, 3: sp.S.Half}
    assert net.mean([3], keep=["1/2", 1]) == 2


def test_a_saturated_activation_still_gives_a_ball():
    z = sp.Symbol("z")
    gelu = small([[[1]], [1]], activation=z * (1 + sp.erf(z / sp.sqrt(2))) / 2)
    for x, expected in ((2000, 500), (-2000, 0)):
        ball = gelu.mean([x], keep="1/2")
        assert ball.low < expected < ball.high and ball.radius < 1e-25
        assert "+/-" in repr(ball)


t = sp.Symbol("t")


@pytest.mark.parametrize(
    ("activation", "values"),
    [
        (sp.Piecewise((sp.log(t), t > 0), (t, True)), (-4, 0, sp.log(4))),
        (sp.Piecewise((sp.sqrt(t), t > 0), (-sp.sqrt(-t), True)), (-2, 0, 2)),
        (1 + sp.Piecewise((1 / t, sp.Ne(t, 0)), (0, True)), (0.75, 1, 1.25)),
        (sp.Piecewise((0, t <= 0), (1, sp.log(t) > 1), (2, True)), (0, 0, 1)),
    ],
    ids=str,
)
def test_a_branch_that_is_not_taken_may_be_undefined(activation, values):
    net, weight = small([[[1]], [1]], activation=activation), sp.Symbol("weight")
    symbolic = small([[[1]], [weight]], activation=activation)
    for x, value in zip((-4, 0, 4), values, strict=True):
        expected = pytest.approx(float(value + values[1]) / 2, rel=1e-15)
        assert float(net.mean([x], keep=["1/2", 1])) == expected
        assert float(symbolic.mean([x], keep=["1/2", 1]).subs(weight, 1)) == expected


@pytest.mark.parametrize(
    "activation",
    [
        sp.Piecewise((sp.log(t), t < 1), (t, True)),
        sp.Piecewise((t, t > 0)),
        sp.Piecewise((t, sp.log(t) > 1), (0, True)),
    ],
    ids=str,
)
def test_a_branch_that_is_taken_must_be_defined(activation):
    net = small([[[1]], [1]], activation=activation)
    assert net.mean([3], keep=1) == 3
    with pytest.raises(proofs.UndefinedError):
        net.mean([-1], keep=1)
