import mpmath
import numpy as np
import pytest

from proofs import AlphaModel
from proofs.alpha.data.examples import checked_examples
from proofs.alpha.data.leave_one_out import left_out_probes, left_out_scores
from proofs.alpha.data.ridges import tuned
from proofs.alpha.data.training import masked_rows
from proofs.parallel import task_seeds
from tests.data.oracles import balanced_error, midpoint, plain_weights


def sample(n, p):
    rng = np.random.default_rng(p)
    y = (np.arange(n) % 3 == 0).astype(int)
    return 2 + rng.normal(size=(n, p)) + y[:, None], y


def refitted_scores(X, y, kept, **setting):
    others = ~np.eye(len(y), dtype=bool)
    return np.array(
        [
            (x - midpoint(X[rest], y[rest])) @ plain_weights(X[rest], y[rest], kept[rest], **setting)
            for x, rest in zip(X, others, strict=True)
        ]
    )


def closed_form_scores(X, y, kept, alpha, penalty):
    examples = checked_examples(X, y)
    rows = masked_rows(X, kept, alpha)
    return left_out_scores(rows, examples.targets, left_out_probes(examples), np.array([penalty]))[:, 0]


@pytest.mark.parametrize("p", [4, 12, 13, 14, 15, 40])
@pytest.mark.parametrize("alpha", [0.0, 1.5])
def test_the_closed_form_equals_refitting_without_each_row(p, alpha):
    X, y = sample(15, p)
    X[:, 0], X[:, 1] = 0, X[:, 2]
    kept = np.random.default_rng(0).random(X.shape) < 0.6
    scale = 0.6 + alpha**2 * 0.24
    scores = closed_form_scores(X, y, kept, alpha, 14 * 0.05 * scale) * np.sqrt(scale)
    assert scores == pytest.approx(refitted_scores(X, y, kept, keep=0.6, ridge=0.05, alpha=alpha), rel=1e-8)


@pytest.mark.parametrize("p", [3, 14])
def test_features_of_very_different_sizes_and_a_tiny_ridge_keep_their_accuracy(p):
    X, y = sample(9, p)
    X[:, 1] *= 1e9
    mp = mpmath.MPContext()
    mp.dps = 60
    expected = []
    for row, rest in enumerate(~np.eye(9, dtype=bool)):
        rows = (mp.eye(8) - mp.ones(8) / 8) * mp.matrix(X[rest].tolist())
        w = mp.lu_solve(rows.T * rows + mp.eye(p) * 1e-12, rows.T * mp.matrix((2 * y[rest] - 1).tolist()))
        expected.append(float(mp.fdot(w, (X[row] - midpoint(X[rest], y[rest])).tolist())))
    assert closed_form_scores(X, y, np.ones(X.shape, bool), 0.0, 1e-12) == pytest.approx(expected, rel=1e-4)


def test_the_reported_error_is_the_balanced_error_of_the_refits():
    X, y = sample(30, 5)
    masks = [np.random.default_rng(seed).random(X.shape) < 0.3 for seed in task_seeds(7, 3)]
    errors = [balanced_error(refitted_scores(X, y, kept, keep=0.3, ridge=2, alpha=4), y) for kept in masks]
    model = AlphaModel.from_data(X, y, keep=0.3, ridge=2, seed=7)
    assert model.test_error(4, draws=3) == pytest.approx(np.mean(errors))


def test_choosing_among_ridges_that_all_guess_is_not_reported_as_a_gain():
    examples, rng = checked_examples(*sample(60, 2)), np.random.default_rng(0)
    least, reported = [], []
    for wrong in rng.integers(2, size=(100, 20, 1, 60)).astype(float):
        index, mistakes = tuned(wrong, examples)
        least.append(wrong[index, 0] @ examples.weights)
        reported.append(mistakes[0] @ examples.weights)
    assert np.mean(least) < 0.4
    assert np.mean(reported) == pytest.approx(0.5, abs=0.05)
