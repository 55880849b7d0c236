"""Leave-one-out errors of the masked ridge classifier, in closed form."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil

import numpy as np

from proofs.alpha.data.examples import Array, Examples
from proofs.alpha.data.training import Fill, draw_mask, masked_rows, spectrum, squared_scale
from proofs.parallel import Progress, run_tasks, task_seeds

MOST_DEFAULT_DRAWS = 16
SCORES_WANTED = 16_000
"""Masks are drawn until this many rows are scored, which puts their noise well below that of the rows."""


@dataclass(frozen=True, eq=False)
class Trial:
    """One replacement for dropped entries, and the ridges to try with it."""

    fill: Fill
    ridges: Array


def default_draws(rows: int, keep: float) -> int:
    return 1 if keep == 1 else min(MOST_DEFAULT_DRAWS, ceil(SCORES_WANTED / rows))


def mistakes(
    examples: Examples,
    trials: Sequence[Trial],
    *,
    keep: float,
    draws: int,
    seed: int,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> list[Array]:
    """For each trial, a (ridges × draws × rows) array that is 1 where a left-out row is misclassified.

    Every trial sees the same masks. A score of exactly 0 counts as half a mistake.
    """
    task = partial(_mistakes_of_draw, examples, trials, keep)
    by_draw = run_tasks(task, task_seeds(seed, draws), n_jobs=n_jobs, progress=progress)
    return [np.transpose(wrong, (2, 0, 1)) for wrong in zip(*by_draw, strict=True)]


def mean_and_variance(values: Array, examples: Examples) -> tuple[float, float]:
    """The mean of (draws × rows) ``values`` with both classes weighted equally, and that mean's variance.

    The variance has a term for the rows and one for the masks.
    """
    by_draw, by_row = values @ examples.weights, values.mean(axis=0)
    variance = sum(by_row[examples.classes == k].var(ddof=1) / examples.counts[k] for k in (0, 1)) / 4
    if len(by_draw) > 1:
        variance += by_draw.var(ddof=1) / len(by_draw)
    return float(by_draw.mean()), float(variance)


def balanced_mean(wrong: Array, examples: Examples) -> tuple[float, float]:
    """An error and its standard error, with one row's worth added, so that no mistakes is not certainty."""
    mean, variance = mean_and_variance(wrong, examples)
    # Rounding makes a tie exactly 0, whatever the order of the sum.
    return round(mean, 12) + 0.0, float(np.sqrt(variance + np.mean(examples.weights**2)))


def _mistakes_of_draw(
    examples: Examples, trials: Sequence[Trial], keep: float, seed: np.random.SeedSequence
) -> list[Array]:
    kept = draw_mask(examples.features.shape, keep, np.random.default_rng(seed))
    probes = left_out_probes(examples)
    signs = np.sign(examples.targets)[:, None]
    wrong = []
    for trial in trials:
        penalties = (len(kept) - 1) * squared_scale(keep, trial.fill) * trial.ridges
        rows = masked_rows(examples.features, kept, trial.fill)
        wrong.append((1 - signs * np.sign(left_out_scores(rows, examples.targets, probes, penalties))) / 2)
    return wrong


def left_out_probes(examples: Examples) -> Array:
    """Each clean row, less the midpoint of the class means of all the other rows."""
    probes: Array = examples.features - examples.means[examples.classes]
    probes /= 2 * (examples.counts[examples.classes, None] - 1)
    probes += examples.features
    probes -= examples.midpoint
    return probes


def left_out_scores(rows: Array, targets: Array, probes: Array, penalties: Array) -> Array:
    """(rows × penalties): the score of probe i under the weights fitted, with an intercept, without row i.

    Leaving a row out is the same as moving its target by its residual over one minus its leverage.
    """
    n = len(rows)
    left, squares, right = spectrum(rows, penalties.min())
    inverses = 1 / (squares[:, None] + penalties)
    shrinkage = penalties * inverses
    projected = (targets @ left)[:, None]
    residuals = left @ (shrinkage * projected)
    slack = np.square(left) @ shrinkage
    # With n − 1 directions nothing lies outside their span, and rounding must not pretend otherwise.
    if len(squares) < n - 1:
        residuals += targets[:, None] - left @ projected
        slack += np.maximum(1 - 1 / n - np.einsum("ij,ij->i", left, left), 0)[:, None]
    overlaps = probes @ right.T
    scores: Array = overlaps @ (inverses * projected)
    overlaps *= left
    return scores - overlaps @ inverses * residuals / slack
