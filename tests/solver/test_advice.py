"""``recommended``, judged on fresh training sets by the plain simulator."""

import numpy as np
import pytest

from proofs.alpha import advice, reference_simulator
from tests.solver.models import FIGURE, TWO_MINIMA, UNEQUAL, build

ONE_SIGN = FIGURE | {"values": [2 / 200**0.5], "counts": [200], "n": (80, 320)}
SQUARE = FIGURE | {"counts": [2, 2, 196], "n": 200, "ridge": 1e-8}


def mean_error(model, alpha, trials):
    setting = {"n": model.class_sizes, "keep": float(model.keep), "ridge": float(model.ridge)}
    rng = np.random.default_rng(11)
    return np.mean(
        [
            reference_simulator.trial(model.mu, **setting, alpha=float(alpha), rng=rng).test_error
            for _ in range(trials)
        ]
    )


@pytest.mark.parametrize(
    ("model", "misleads", "trials"), [(TWO_MINIMA, True, 150), (ONE_SIGN, True, 60), (SQUARE, False, 100)]
)
def test_where_the_limit_is_far_from_a_finite_n(model, misleads, trials):
    built = build(model)
    best = built.optimal_alpha()
    errors = {alpha: mean_error(built, alpha, trials) for alpha in {0, best.alpha, best.recommended}}
    assert best.certified and best.error < best.error_at_zero
    assert (errors[best.alpha] > errors[0]) == misleads == (best.recommended != best.alpha)
    assert errors[best.recommended] <= errors[0]
    assert ("hurts" if misleads else "helps") in best.advice.reason
    assert float(best.advice.error_at_zero) == pytest.approx(errors[0], rel=0.3)


@pytest.mark.parametrize("model", [TWO_MINIMA, ONE_SIGN])
def test_the_formula_alone_is_not_misled(model, monkeypatch):
    monkeypatch.setattr(advice, "BUDGET", 0)
    best = build(model).optimal_alpha()
    assert best.advice.method == "formula" and best.recommended != best.alpha


@pytest.mark.parametrize("model", [FIGURE, UNEQUAL])
def test_a_true_gain_is_recommended(model):
    best = build(model).optimal_alpha()
    assert best.advice.method == "simulation" and best.recommended == best.alpha
    assert float(best.advice.error) == pytest.approx(float(best.error), rel=0.1)


def test_a_model_too_large_to_simulate():
    best = build(FIGURE, counts=[2, 2, 10**6], n=10**7).optimal_alpha()
    assert best.advice.method == "formula" and best.recommended == best.alpha


@pytest.mark.parametrize(
    "changes",
    [
        {"ridge": 10},
        {"values": [2e20, -2e20, 0]},
        {"keep": 1e-150},
        {"ridge": 1e300, "values": [1e-99, 0, 0], "n": (5, 9)},
    ],
)
def test_without_evidence_the_advice_is_zero(changes):
    best = build(FIGURE, **changes).optimal_alpha()
    assert best.recommended == 0 and best.advice.method == "none" and best.advice.error is None


def test_an_optimum_that_no_float_holds_is_not_recommended():
    best = build(UNEQUAL, values=[1e-200, 0], ridge=1e200).optimal_alpha()
    assert best.certified and best.alpha > 0 and float(best.alpha) == 0 == best.recommended
