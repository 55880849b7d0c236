import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import proofs
from proofs.alpha import reference_simulator
from proofs.alpha.mixture import Mixture

FIGURE = [2, 2, -2, -2] + [0] * 121

terms = st.lists(st.tuples(st.floats(-6, 6), st.floats(0, 9), st.integers(1, 6)), min_size=1, max_size=4)


def mixture(offset, kinds, keep):
    return Mixture(offset, *np.array(kinds, dtype=float).T, keep, 1 - keep)


def test_enumeration_visits_every_mask():
    shifts, variances, expected = np.array([1.5, 1.5, -0.5]), np.array([2, 2, 0.25]), 0
    for mask in map(np.array, product((0, 1), repeat=3)):
        margin = (0.3 + mask @ shifts) / math.sqrt(1 + mask @ variances)
        expected += np.where(mask, 0.2, 0.8).prod() * math.erfc(margin / math.sqrt(2)) / 2
    assert mixture(0.3, [(1.5, 2, 2), (-0.5, 0.25, 1)], 0.2).by_enumeration() == pytest.approx(
        expected, rel=1e-14
    )


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.floats(-10, 30), terms, st.sampled_from([1e-6, 0.1, 0.5, 0.99, 1]))
def test_both_routes_agree_even_far_in_the_tail(offset, kinds, keep):
    law = mixture(offset, kinds, keep)
    assert law.by_inversion() == pytest.approx(law.by_enumeration(), rel=1e-10, abs=1e-300)


def test_very_many_tiny_terms_are_normal():
    count = 1e18
    law = mixture(1, [(4 / count, 6 / count, count)], 0.5)
    assert law.below_zero() == pytest.approx(math.erfc(1.5 / math.sqrt(2)) / 2, rel=1e-10)


def test_too_much_work_is_refused():
    with pytest.raises(proofs.LimitError, match="past the limit"):
        mixture(-2e9, [(1e9 + i, 1e-3, 1) for i in range(20)], 0.1).below_zero()


@pytest.mark.parametrize(("alpha", "expected"), [(0, 0.0278), (2.22, 0.1118)])
def test_known_values(alpha, expected):
    model = proofs.AlphaModel(FIGURE, 2000, keep=0.5, ridge=0.01)
    assert model.train_error(alpha) == pytest.approx(expected, abs=5e-5)


def test_a_single_odd_n_means_equal_classes():
    odd = proofs.AlphaModel([2, 2, 2, 0, 0], 21, keep=0.25, ridge=0.01)
    assert odd.train_error(2) == pytest.approx(odd.train_error(-2), rel=1e-14)
    unequal = odd.replace(n=(10, 11))
    assert unequal.train_error(-2) - unequal.train_error(2) > 0.01


@pytest.mark.parametrize(
    ("mu", "n", "ridge", "alpha"),
    [
        ([2] * 4 + [0] * 46, (160, 640), 0.01, -2),
        ([2] * 4 + [0] * 46, (640, 160), 0.01, -2),
        (np.linspace(-0.25, 0.25, 100), (300, 300), 0.01, 1),
        (np.linspace(-0.25, 0.25, 300), (50, 150), 5, 1),
        ([0] * 100, (100, 300), 1, 1),
    ],
)
def test_it_matches_the_plain_simulator(mu, n, ridge, alpha):
    rng, setting = np.random.default_rng(0), {"n": n, "keep": 0.5, "ridge": ridge}
    errors = [
        reference_simulator.trial(np.array(mu), alpha=alpha, rng=rng, **setting).train_error
        for _ in range(64)
    ]
    predicted = proofs.AlphaModel(mu, **setting).train_error(alpha)
    assert abs(predicted - np.mean(errors)) < 4 * np.std(errors) / 8


@pytest.mark.parametrize("size", [1e-150, 1, 1e150])
@pytest.mark.parametrize("count", [2, 10**6])
def test_extreme_input_gives_a_probability_or_a_clear_error(size, count):
    answered = 0
    for keep, ridge, n, alpha in product((1e-9, 0.5, 1), (1e-12, 1e12), (2, count + 2, 10**12), (0, 1e9)):
        model = proofs.AlphaModel([size, 0], n, counts=[count, 2], keep=keep, ridge=ridge)
        try:
            assert 0 <= model.train_error(alpha) <= 1
            answered += 1
        except proofs.LimitError:
            assert size > 1 or count > 2
    assert answered


def test_the_simulator_solves_the_ridge_problem():
    mu, rng = np.array([1.0, -2, 0]), np.random.default_rng(1)
    clean, kept, labels = reference_simulator.draw(mu, (4, 6), 0.5, rng)
    x = reference_simulator.features(clean, kept, 0.5, 2)
    assert x.sum(axis=1) == pytest.approx([0] * 3)
    weights = np.linalg.lstsq(np.vstack([x.T, np.sqrt(10 * 0.3) * np.eye(3)]), [*labels, 0, 0, 0])[0]
    trial = reference_simulator.fit(x, labels, mu, 0.3)
    assert (trial.mean, trial.variance) == pytest.approx((mu @ weights, weights @ weights))
    wrong = (mu + rng.standard_normal((10**5, 3))) @ weights < 0
    assert trial.test_error == pytest.approx(wrong.mean(), abs=0.006)
