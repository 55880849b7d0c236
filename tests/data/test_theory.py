import numpy as np
import pytest
from scipy.special import ndtr

from proofs import AlphaModel
from proofs.alpha.data.resolvent import DenseCovariances, DiagonalCovariances, LowRankCovariances
from proofs.alpha.data.theory import Theory
from tests.data.oracles import midpoint, plain_weights


@pytest.mark.parametrize("ridge", [1e-12, 0.01, 100])
@pytest.mark.parametrize("p", [3, 19, 60])
def test_the_dense_and_the_low_rank_forms_agree(p, ridge):
    rng = np.random.default_rng(p)
    factors, means = [rng.normal(size=(rows, p)) / 3 for rows in (8, 12)], rng.normal(size=(2, p))
    dense, low_rank = (
        Theory(np.array([8.0, 12.0]), means, kind(factors)).predict(0.7, keep=0.4, ridge=ridge)
        for kind in (DenseCovariances, LowRankCovariances)
    )
    assert low_rank.margins == pytest.approx(dense.margins, rel=1e-7)


def test_the_diagonal_form_agrees_with_the_dense_one():
    variances, means = np.array([[1, 2.0], [3, 0.5]]), np.array([[0, 1.0], [1, 3]])
    repeats, counts = np.array([3, 5]), np.array([10.0, 30.0])
    factors = [np.diag(np.sqrt(row.repeat(repeats))) for row in variances]
    short = Theory(counts, means, DiagonalCovariances(variances, repeats * 1.0))
    long = Theory(counts, means.repeat(repeats, axis=1), DenseCovariances(factors))
    margins = [theory.predict(2.0, keep=0.3, ridge=0.1).margins for theory in (short, long)]
    assert margins[0] == pytest.approx(margins[1], rel=1e-10)


@pytest.mark.parametrize("ridge", [0.01, 1])
def test_white_noise_gives_the_limit_of_the_mean_vector_model(ridge):
    values, repeats, n = np.array([2.0, -2, 0]), np.array([2, 2, 124_996]), 200_000
    white = DiagonalCovariances(np.ones((2, 3)), repeats * 1.0)
    theory = Theory(np.full(2, n / 2), np.stack([-values, values]), white, known_midpoint=True)
    margin = AlphaModel(values, n, counts=repeats, keep=0.25, ridge=ridge).margin(2)
    assert theory.predict(2.0, keep=0.25, ridge=ridge).margins == pytest.approx(margin, rel=1e-3)


@pytest.mark.parametrize(("counts", "per_feature"), [((60, 240), False), ((30, 70), True)])
def test_each_class_margin_matches_gaussian_simulations(counts, per_feature):
    rng, p, keep, ridge = np.random.default_rng(0), 150, 0.5, 0.1
    factors = [scale * (np.eye(p) + rng.normal(size=(p, p)) / 25) for scale in (1.3, 0.8)]
    means = 1 + rng.normal(size=(2, p)) / 4
    alpha = means.mean(axis=0) if per_feature else 2.0
    y, simulated = np.repeat([0, 1], counts), []
    for _ in range(300):
        X = np.concatenate([means[k] + rng.normal(size=(counts[k], p)) @ factors[k] for k in (0, 1)])
        w = plain_weights(X, y, rng.random(X.shape) < keep, keep=keep, ridge=ridge, alpha=alpha)
        margins = (means - midpoint(X, y)) @ w * [-1, 1] / np.linalg.norm(np.array(factors) @ w, axis=1)
        simulated.append(margins)
    theory = Theory(np.array(counts, dtype=float), means, DenseCovariances(factors))
    predicted = theory.predict(alpha, keep=keep, ridge=ridge)
    stderr = np.std(simulated, axis=0) / np.sqrt(len(simulated))
    assert (np.abs(predicted.margins - np.mean(simulated, axis=0)) < 3 * stderr).all()
    assert np.exp(predicted.log_error) == pytest.approx(ndtr(-predicted.margins).mean())
