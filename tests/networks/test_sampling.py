import pickle

import numpy as np
import pytest
import sympy as sp

import proofs
from tests.networks.examples import MEAN, X, gaussian, small


@pytest.mark.parametrize("dropout", ["units", "weights", "both"])
@pytest.mark.parametrize(
    ("activation", "keep"), [("relu", 0.7), ("tanh", [1, 0.3, 0.9]), ("relu", [0.5, 1, 1])]
)
def test_estimates_are_near_the_exact_values(dropout, activation, keep):
    weights, x = gaussian((2, 3, 2, 2), seed=5)
    biases = [[0.3, 0.2, 0.1], [0.5, 0.2], [1, 2]]
    net = small(weights, biases=biases, activation=activation, dropout=dropout, inverted=True)
    run, exact = net.monte_carlo(x, keep=keep, trials=50_000), net.summary(x, keep=keep, order=3)
    skew = net.moment(x, 3, keep=keep, central=True)
    for estimate, value in zip(
        (run.mean, run.variance, run.moment(3), run.moment(3, central=True)),
        (exact.mean, exact.variance, exact.moments[2], skew),
        strict=True,
    ):
        assert (abs(estimate.value - list(map(float, value))) < 4 * estimate.stderr).all()


def test_the_standard_error_is_calibrated():
    means = [small().monte_carlo(X, keep="2/3", trials=500, seed=seed).mean for seed in range(200)]
    assert np.std([(mean.value - float(MEAN)) / mean.stderr for mean in means]) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("keep", [0, 0.001, 0.5, 0.999, 1])
def test_rates_finer_than_a_byte(keep):
    mean = small([[1]]).monte_carlo([1], keep=keep, trials=10**6).mean
    assert abs(mean.value - keep) <= 4 * np.sqrt(keep * (1 - keep) / 10**6)


def test_the_same_draws_on_any_number_of_workers():
    weights, x = gaussian((300, 100, 2))
    tasks = []

    def samples(seed, n_jobs):
        options = {"seed": seed, "n_jobs": n_jobs, "progress": lambda done, total: tasks.append(total)}
        return small(weights).monte_carlo(x, keep=0.5, trials=2_500, **options).samples

    alone = samples(1, 1)
    assert alone.shape == (2_500, 2) and len(np.unique(alone[:, 0])) == 2_500 and min(tasks) > 2
    assert np.array_equal(alone, samples(1, 2)) and not np.array_equal(alone, samples(2, 1))


def test_pickling():
    run = small().monte_carlo(X, keep=0.5, trials=100)
    assert pickle.loads(pickle.dumps(run)).moment(3) == run.moment(3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: small().monte_carlo(X, keep=sp.Symbol("rho")), "not symbols"),
        (lambda: small().monte_carlo(X, keep=0.5, trials=1), "trials must be"),
        (lambda: small().monte_carlo(X, keep=0.5, seed=-1), "seed must be"),
        (lambda: small().monte_carlo(["1e400", 1], keep=0.5), "too large"),
        (lambda: small().monte_carlo([1e200, 1], keep=0.5), "power 2 is not a finite"),
        (lambda: small().monte_carlo([1e10, 1], keep=0.5).moment(50), "power 50 is not a finite"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(proofs.InputError, match=message):
        call()


t = sp.Symbol("t")
ELU = sp.Piecewise((t, t > 0), (sp.exp(t) - 1, True))


@pytest.mark.parametrize(
    "activation",
    [ELU, sp.Piecewise((sp.log(t), t > 0), (t, True)), sp.Heaviside(t), sp.floor(t / 2)],
    ids=str,
)
def test_activations_with_branches_and_jumps(activation):
    net = small(activation=activation)
    mean = net.monte_carlo(X, keep=0.7, trials=50_000).mean
    assert abs(mean.value - float(net.mean(X, keep=0.7))) < 4 * mean.stderr


def test_a_later_condition_does_not_hide_an_undefined_value():
    net = small([[[1]], [[1]], [1]], activation=[sp.sqrt(t), sp.Piecewise((1, t > 0), (0, True))])
    with pytest.raises(proofs.InputError, match="not a finite"):
        net.monte_carlo([-1], keep=0.5)
