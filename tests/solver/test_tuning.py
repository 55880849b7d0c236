"""Tuning the ridge, and sweeps."""

import math
from itertools import product

import numpy as np
import pytest

from proofs import InputError, LimitError
from tests.solver.models import FIGURE, TWO_MINIMA, UNEQUAL, build
from tests.solver.oracle import typed_limit


@pytest.mark.parametrize("model", [FIGURE, TWO_MINIMA, UNEQUAL])
def test_the_tuned_ridge(model):
    tuned = build(model).optimal_alpha().tuned_ridge
    at = lambda ridge: build(model, ridge=ridge).test_error(0) / float(tuned.error)  # noqa: E731
    assert at(1e30) == pytest.approx(1, rel=1e-10)
    assert 1 < at(tuned.ridge) <= 1.01 < at(tuned.ridge / 10)


def test_for_equal_classes_the_ridge_wins():
    joint = build(FIGURE).optimal_alpha_and_ridge()
    assert (joint.alpha, joint.ridge, joint.certified, f"{joint.error:.3e}") == (
        0,
        math.inf,
        True,
        "3.607e-5",
    )


@pytest.mark.parametrize(
    ("changes", "alpha_wins"),
    [
        ({"n": (40, 1960)}, True),
        ({"n": (1960, 40), "keep": 0.5}, True),
        ({"n": (10, 300)}, False),
        ({}, False),
    ],
    ids=str,
)
def test_the_joint_optimum_against_a_grid(changes, alpha_wins):
    model = UNEQUAL | changes
    joint = build(model).optimal_alpha_and_ridge()
    margins = []
    for ridge in np.logspace(-6, 5, 60).tolist():
        mean, variance = typed_limit(**model | {"ridge": ridge})(np.linspace(-6, 6, 601))
        margins.append((mean / np.sqrt(variance)).max())
    assert not joint.certified and bool(joint.alpha) == alpha_wins
    assert float(joint.error) <= math.erfc(max(margins) / 2**0.5) / 2 * (1 + 1e-6)
    attained = build(model, ridge=min(joint.ridge, 1e30)).test_error(joint.alpha)
    assert attained == pytest.approx(float(joint.error), rel=1e-6)


def test_a_sweep_is_the_optimum_at_each_point_for_any_number_of_workers():
    model, axes = (
        build(FIGURE, counts=[2, 2, 16]),
        {"drop": [0.75, "1/2"], "ridge": 0.1, "n": [100, (30, 70)]},
    )
    alone, shared = (model.sweep(**axes, digits=20, advise=True, n_jobs=jobs) for jobs in (1, 2))
    each = [
        model.replace(drop=drop, ridge=0.1, n=n).optimal_alpha(20)
        for drop, n in product(axes["drop"], axes["n"])
    ]
    assert all("advice" in vars(best) for best in shared)
    assert repr(alone) == repr(shared) == repr(each)
    assert [best.model.n for best in shared] == axes["n"] * 2


@pytest.mark.parametrize(
    ("axes", "error"),
    [
        ({}, InputError),
        ({"keep": []}, InputError),
        ({"keep": [0.5], "drop": [0.5]}, InputError),
        ({"ridge": [1, 0]}, InputError),
        ({"n": range(2, 10**12)}, LimitError),
    ],
    ids=str,
)
def test_a_bad_sweep(axes, error):
    with pytest.raises(error):
        build(FIGURE).sweep(**axes)
