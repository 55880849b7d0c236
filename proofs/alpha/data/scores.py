"""The scores of the user's own rows over draws of the mask, and their averages."""

import numpy as np

from proofs.alpha.data.examples import Array, Examples
from proofs.alpha.data.leave_one_out import balanced_mean, left_out_probes, left_out_scores, mean_and_variance
from proofs.alpha.data.training import Fill, draw_mask, masked_rows, ridge_weights, squared_scale
from proofs.evaluate.estimate import Estimate

AVERAGES = ("mean", "variance", "margin", "test_error", "train_error")


def scores_of_draw(
    examples: Examples, keep: float, ridge: float, fill: Fill, seed: np.random.SeedSequence
) -> Array:
    """Each row's clean score when it is left out, and its masked score in training, both times its label."""
    kept = draw_mask(examples.features.shape, keep, np.random.default_rng(seed))
    rows, scale = masked_rows(examples.features, kept, fill), squared_scale(keep, fill)
    penalties = np.array([(len(rows) - 1) * scale * ridge])
    clean = np.sqrt(scale) * left_out_scores(rows, examples.targets, left_out_probes(examples), penalties)
    fitted = rows @ ridge_weights(rows, examples.targets, len(rows) * scale * ridge)
    return np.sign(examples.targets) * np.stack([clean[:, 0], fitted - fitted @ examples.weights])


def averages(scores: Array, examples: Examples) -> dict[str, Estimate]:
    """The fields of a ``Simulation``, from the (draws × 2 × rows) results of ``scores_of_draw``."""
    clean, fitted = scores[:, 0], scores[:, 1]
    centres = np.stack([clean[:, examples.classes == k].mean(axis=1) for k in (0, 1)], axis=1)
    squares = np.square(clean - centres[:, examples.classes])
    mean, variance = (_estimate(values, examples) for values in (clean, squares))
    # m/√ν to first order in each row's share of m and ν, which gives its standard error too.
    spread = variance.value or np.inf
    margins = (clean - mean.value * (squares / spread - 1) / 2) / np.sqrt(spread)
    errors = (Estimate(*balanced_mean((1 - np.sign(x)) / 2, examples)) for x in (clean, fitted))
    return dict(zip(AVERAGES, (mean, variance, _estimate(margins, examples), *errors), strict=True))


def _estimate(values: Array, examples: Examples) -> Estimate:
    mean, variance = mean_and_variance(values, examples)
    return Estimate(mean, float(np.sqrt(variance)))
