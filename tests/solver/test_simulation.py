"""The fast simulator against the plain one, on the same draws."""

import numpy as np
import pytest

from proofs import InputError, LimitError
from proofs.alpha import pencil, reference_simulator
from tests.solver.models import FIGURE, UNEQUAL, build

SMALL = FIGURE | {"counts": [2, 2, 16], "n": 200}


def plain(model, alpha, trials, seed):
    setting = {"n": model.class_sizes, "keep": float(model.keep), "ridge": float(model.ridge), "alpha": alpha}
    return [
        reference_simulator.trial(model.mu, **setting, rng=np.random.default_rng(stream))
        for stream in np.random.SeedSequence(seed).spawn(trials)
    ]


@pytest.mark.parametrize(
    ("changes", "count"),
    [
        ({}, 1),
        ({"n": 9}, 2),
        ({"n": (3, 12)}, 5),
        ({"n": 20, "keep": 1}, 3),
        ({"n": (50, 20)}, 140),
        ({"counts": [2, 2, 200], "n": 420}, 30),
        ({"counts": [2, 2, 330], "n": (60, 150), "ridge": 1e-4}, 30),
        ({"values": [1e5, -2, 0], "counts": [1, 2, 200], "n": 400, "ridge": 3}, 30),
    ],
    ids=str,
)
def test_the_plain_simulator_agrees(changes, count):
    model, alphas = build(SMALL, **changes), np.linspace(-2, 5, count)
    fast = model.simulate(alphas, trials=2, seed=3)
    for place in {0, count // 3, count // 2, count - 1}:
        trials = plain(model, alphas[place], 2, 3)
        for name in ("mean", "variance", "test_error", "train_error"):
            first, second = (getattr(trial, name) for trial in trials)
            assert getattr(fast, name).value[place] == pytest.approx((first + second) / 2, rel=1e-7)
            assert getattr(fast, name).stderr[place] == pytest.approx(abs(first - second) / 2, rel=1e-5)


def test_few_factorizations_serve_many_alphas(monkeypatch):
    factorize, calls = pencil._factorize, []
    monkeypatch.setattr(pencil, "_factorize", lambda matrix: calls.append(1) or factorize(matrix))
    rng, alphas = np.random.default_rng(0), np.linspace(-6, 6, 100)
    fixed, moving = rng.normal(size=(2, 250, 2000))
    matrices = np.array([fixed @ fixed.T, fixed @ moving.T + moving @ fixed.T, moving @ moving.T])
    targets = rng.normal(size=(2, 250))
    for alpha, solution in zip(alphas, pencil.solve(matrices, targets, alphas), strict=True):
        residual = (fixed + alpha * moving) @ (solution @ (fixed + alpha * moving)) - [1, alpha] @ targets
        assert np.abs(residual).max() < 1e-8
    assert len(calls) < 10


@pytest.mark.parametrize("model", [FIGURE, UNEQUAL])
def test_the_limit_agrees_at_a_large_n(model):
    built, alphas = build(model), [-2, 0, 2]
    simulated = built.simulate(alphas, trials=20)
    for name in ("mean", "variance", "margin", "train_error"):
        assert getattr(simulated, name).value == pytest.approx(getattr(built, name)(alphas), rel=0.03)


def test_the_draws_do_not_depend_on_the_workers():
    model, done = build(SMALL), []
    alone = model.simulate(2, trials=9, seed=4, progress=lambda *counts: done.append(counts))
    assert alone == model.simulate(2, trials=9, seed=4, n_jobs=2) != model.simulate(2, trials=9, seed=5)
    assert isinstance(alone.test_error.value, float) and done[-1] == (9, 9)


@pytest.mark.parametrize("counts", [[2, 2, 16], [2, 2, 300]])
def test_a_training_set_with_nothing_kept_is_a_coin_toss(counts):
    simulated = build(SMALL, keep=1e-12, counts=counts, n=250).simulate(np.arange(9), trials=2)
    assert simulated.test_error.value.tolist() == [0.5] * 9


@pytest.mark.parametrize(
    ("changes", "arguments", "error", "named"),
    [
        ({}, {"trials": 1}, InputError, "trials"),
        ({}, {"trials": 2.5}, InputError, "trials"),
        ({}, {"seed": -1}, InputError, "seed"),
        ({}, {"n_jobs": 0}, InputError, "n_jobs"),
        ({}, {"alpha": []}, InputError, "alpha"),
        ({}, {"trials": 10**9}, LimitError, "trials"),
        ({}, {"alpha": 1e60}, LimitError, "alpha"),
        ({"n": 10**9}, {}, LimitError, "n × p"),
        ({"values": [1e150, 1, 0]}, {}, LimitError, "mu"),
        ({"n": 20, "ridge": 1e-30}, {"alpha": 0}, LimitError, "ridge"),
    ],
    ids=str,
)
def test_refusals(changes, arguments, error, named):
    with pytest.raises(error, match=named):
        build(SMALL, **changes).simulate(**{"alpha": 1} | arguments)
