"""The classifier on simulated training sets, at many α for little more than the cost of one.

A masked training set is X₀ + αX₁ up to scale, so its Gram matrix is quadratic in α: three products serve
every α. ``reference_simulator`` is the oracle for this module.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval

from proofs.alpha import pencil
from proofs.alpha.curves import float_alphas
from proofs.alpha.floats import errors_of_margins
from proofs.alpha.setting import Array, Setting
from proofs.errors import InputError, LimitError
from proofs.evaluate.estimate import Estimate
from proofs.exact import whole
from proofs.parallel import Progress, run_tasks, task_seeds

MAX_CELLS = 50_000_000
"""The most entries, n × p, in one training set."""
MAX_FITS = 1_000_000
"""The most trials × values of α."""
MAX_ENTRY = 1e8
MAX_SIZE = 1e50
"""|α|, the ridge, and the reciprocals of the ridge and of keep are at most this."""

_SHARED_GRAMS_FROM = 3
_ALPHAS_AT_ONCE = 128


@dataclass(frozen=True)
class Simulation:
    """Averages over training sets. Given the weights w, a clean score has mean μᵀw and variance ‖w‖², so
    ``test_error`` needs no test set; ``margin`` is μᵀw/‖w‖."""

    mean: Estimate
    variance: Estimate
    train_error: Estimate
    margin: Estimate
    test_error: Estimate
    trials: int


@dataclass(frozen=True, eq=False)
class Experiment:
    mu: Array
    class_sizes: tuple[int, int]
    keep: float
    ridge: float
    alphas: Array

    @classmethod
    def of(cls, setting: Setting, alphas: Array) -> "Experiment":
        if setting.p * sum(setting.class_sizes) > MAX_CELLS:
            raise LimitError(f"n × p is past the simulator's limit of {MAX_CELLS:,}; use a smaller model.")
        if np.abs(setting.entries.floats).max() > MAX_ENTRY:
            raise LimitError(f"mu has an entry past the simulator's limit of {MAX_ENTRY:.0e}.")
        sizes = {"alpha": np.abs(alphas).max(), "keep": 1 / setting.keep}
        for name, size in {**sizes, "ridge": max(setting.ridge, 1 / setting.ridge)}.items():
            if size > MAX_SIZE:
                raise LimitError(
                    f"{name} is past the simulator's range of {1 / MAX_SIZE:.0e} to {MAX_SIZE:.0e}."
                )
        return cls(setting.mu, setting.class_sizes, float(setting.keep), float(setting.ridge), alphas)


def simulate(
    setting: Setting, alpha: Any, *, trials: Any, seed: Any, n_jobs: int | None, progress: Progress | None
) -> Simulation:
    alphas, count = float_alphas(alpha), whole(trials, "trials", minimum=2)
    if not alphas.size:
        raise InputError("alpha is empty; give at least one value to simulate.")
    if count * alphas.size > MAX_FITS:
        raise LimitError(f"trials × values of alpha is past the limit of {MAX_FITS:,}.")
    task = partial(trial, Experiment.of(setting, alphas.ravel()))
    results = run_tasks(task, task_seeds(seed, count), n_jobs=n_jobs, progress=progress)
    mean, variance, train_error, margin = np.stack(results, axis=1).reshape(-1, count, *alphas.shape)
    return Simulation(
        mean=Estimate.of(mean),
        variance=Estimate.of(variance),
        train_error=Estimate.of(train_error),
        margin=Estimate.of(margin),
        test_error=Estimate.of(errors_of_margins(margin)),
        trials=count,
    )


def trial(experiment: Experiment, seed: np.random.SeedSequence) -> Array:
    """The mean, variance, training error and margin (rows) at each α (columns), on one training set."""
    fixed, moving, labels = _draw(experiment, np.random.default_rng(seed))
    keep, centred = experiment.keep, labels - labels.mean()
    # X is left unscaled, so s², a polynomial in α, moves into the ridge and the weights.
    squared_scale = np.array([keep, 0, keep * (1 - keep)])
    penalties = len(labels) * experiment.ridge * squared_scale
    is_wide = len(fixed) >= len(labels)
    targets = np.array([centred, 0 * centred] if is_wide else [fixed @ centred, moving @ centred])
    sides = (fixed.T, moving.T) if is_wide else (fixed, moving)
    columns = []
    for alphas, weights in _solutions(*sides, penalties, targets, experiment.alphas, is_wide):
        if is_wide:
            weights = weights @ fixed.T + alphas[:, None] * (weights @ moving.T)
        scores = weights @ fixed + alphas[:, None] * (weights @ moving)
        weights *= np.sqrt(polyval(alphas, squared_scale))[:, None]
        mean, variance = weights @ experiment.mu, np.square(weights).sum(axis=1)
        margin = np.divide(mean, np.sqrt(variance), out=np.zeros_like(mean), where=variance > 0)
        columns.append([mean, variance, (scores * labels <= 0).mean(axis=1), margin])
    return np.concatenate(columns, axis=1)


def _draw(experiment: Experiment, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """X₀ (the kept entries) and X₁ (1 where an entry is dropped), both p × n and centred, and the labels."""
    labels = np.repeat([-1.0, 1.0], experiment.class_sizes)
    first_plus, column = experiment.class_sizes[0], experiment.mu[:, None]
    fixed = rng.standard_normal((len(column), len(labels)))
    fixed[:, :first_plus] -= column
    fixed[:, first_plus:] += column
    moving = rng.random(fixed.shape)
    kept = moving < experiment.keep
    fixed *= kept
    fixed -= fixed.mean(axis=1, keepdims=True)
    np.subtract(np.count_nonzero(kept, axis=1, keepdims=True) / len(labels), kept, out=moving)
    return fixed, moving, labels


def _solutions(
    fixed: Array, moving: Array, penalties: Array, targets: Array, alphas: Array, is_wide: bool
) -> Iterator[tuple[Array, Array]]:
    """Some α at a time, each with (XXᵀ + penalty·I)⁻¹ target for X = fixed + α·moving."""
    if len(alphas) < _SHARED_GRAMS_FROM:
        for alpha in alphas:
            features = fixed + alpha * moving
            gram = _regularized(features @ features.T, polyval(alpha, penalties), is_wide)
            yield np.array([alpha]), pencil.solve_one(gram, polyval(alpha, targets))[None]
        return
    grams = np.empty((3, len(fixed), len(fixed)))
    for gram, right, left in zip(grams, (fixed, moving, moving), (fixed, fixed, moving), strict=True):
        np.matmul(left, right.T, out=gram)
    grams[1] += grams[1].T
    for gram, penalty in zip(grams, penalties, strict=True):
        _regularized(gram, penalty, is_wide)
    for start in range(0, len(alphas), _ALPHAS_AT_ONCE):
        some = alphas[start : start + _ALPHAS_AT_ONCE]
        yield some, pencil.solve(grams, targets, some)


def _regularized(gram: Array, penalty: float, is_wide: bool) -> Array:
    """Changes ``gram`` in place, and linearly, so that it serves each coefficient of a polynomial too."""
    if is_wide:
        # Centring leaves the constant vector in the null space. The target has no part along it, so lifting
        # that eigenvalue changes nothing but the conditioning.
        gram += gram.trace() / gram.size
    np.fill_diagonal(gram, gram.diagonal() + penalty)
    return gram
