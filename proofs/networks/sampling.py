"""Monte Carlo for a network that is too large for an exact answer. It estimates, and proves nothing."""

import math
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from proofs.errors import InputError, LimitError
from proofs.evaluate.arithmetics import NUMPY
from proofs.evaluate.estimate import Estimate
from proofs.evaluate.program import Program
from proofs.exact import whole
from proofs.networks.arguments import flag
from proofs.networks.dropout import T
from proofs.networks.layers import Array, Layer
from proofs.networks.masked import MaskedNetwork, checked_order
from proofs.parallel import Progress, run_tasks, task_seeds

MAX_SAMPLES = 10**8
"""The most trials times outputs."""
MAX_DRAWS = 10**13
"""The most trials times masks."""
_TASK_DRAWS = 1 << 25
_CACHED_CELLS = 1 << 16
_MOST_CELLS = 1 << 22
_LEAST_BLOCK = 128
"""Products of matrices need about this many trials at once to run at full speed."""


@dataclass(frozen=True)
class MonteCarlo:
    """Estimates with their standard errors, and the output of each trial."""

    mean: Estimate
    variance: Estimate
    samples: Array = field(repr=False, compare=False)

    def moment(self, order: Any, *, central: bool = False) -> Estimate:
        order, central = checked_order(order, minimum=0), flag(central, "central")
        with np.errstate(over="ignore", invalid="ignore"):
            if not central or order == 0:
                return _estimate(self.samples**order, order)
            deviations = self.samples - self.mean.value
            # The second term averages to 0, and puts the error of the sample mean into the standard error.
            slope = order * (deviations ** (order - 1)).mean(axis=0)
            return _estimate(deviations**order - slope * deviations, order)


def _estimate(powers: Array, order: int) -> Estimate:
    if not np.isfinite(powers.sum()):
        raise InputError(f"The output to the power {order} is not a finite float, as Monte Carlo needs.")
    return Estimate.of(powers)


@dataclass(frozen=True)
class _FloatLayer:
    weights: Array
    bias: Array
    formula: sp.Expr
    unit_keep: float
    weight_keep: float


def sample(
    net: MaskedNetwork, scalar: bool, trials: Any, seed: Any, n_jobs: int | None, progress: Progress | None
) -> MonteCarlo:
    trials = whole(trials, "trials", minimum=2)
    if trials * net.layers[-1].shape[0] > MAX_SAMPLES:
        raise LimitError(f"trials times the number of outputs is past the limit of {MAX_SAMPLES:,}.")
    try:
        layers, x = [_float_layer(layer) for layer in net.layers], net.x.floats()
    except TypeError:
        raise InputError("Monte Carlo needs numbers for keep, x and the weights, not symbols.") from None
    except OverflowError:
        raise InputError("A weight or input is too large for Monte Carlo, which uses floats.") from None
    draws = sum(layer.weights.size if layer.weight_keep < 1 else max(layer.weights.shape) for layer in layers)
    if trials * draws > MAX_DRAWS:
        raise LimitError(f"trials is past the limit of {MAX_DRAWS // draws:,} for a network of this size.")
    size = max(_LEAST_BLOCK, _TASK_DRAWS // draws)
    counts = [min(size, trials - start) for start in range(0, trials, size)]
    tasks = list(zip(counts, task_seeds(seed, len(counts)), strict=True))
    width = max(max(layer.weights.shape) for layer in layers)
    block = max(1, _CACHED_CELLS // width, min(_LEAST_BLOCK, _MOST_CELLS // width))
    run = partial(_run, layers, x, block)
    samples = np.concatenate(run_tasks(run, tasks, n_jobs=n_jobs, progress=progress))
    samples = samples[:, 0] if scalar else samples
    with np.errstate(over="ignore", invalid="ignore"):
        squares = (samples - samples.mean(axis=0)) ** 2 * (trials / (trials - 1))
        return MonteCarlo(_estimate(samples, 1), _estimate(squares, 2), samples)


def _float_layer(layer: Layer) -> _FloatLayer:
    weights, keeps = layer.weights.floats() * float(layer.scale), (layer.unit_keep, layer.weight_keep)
    return _FloatLayer(weights, layer.bias.floats(), layer.activation.formula, *map(float, keeps))


def _run(layers: list[_FloatLayer], x: Array, block: int, task: tuple[int, np.random.SeedSequence]) -> Array:
    trials, seed = task
    generator = np.random.default_rng(seed)
    programs = [Program([layer.formula], [T], NUMPY) for layer in layers]
    outputs = []
    for start in range(0, trials, block):
        count = min(block, trials - start)
        units = x[:, None]  # a column for each trial, but one serves all until the first mask
        for layer, activate in zip(layers, programs, strict=True):
            with np.errstate(all="ignore"):  # the caller refuses what is not finite
                sums = _masked_products(layer, units, count, generator)
                if layer.bias.any():
                    sums += layer.bias[:, None]
                units = np.broadcast_to(activate(sums)[0], sums.shape)
        outputs.append(np.broadcast_to(units, (len(units), count)))
    return np.concatenate(outputs, axis=1).T


def _masked_products(layer: _FloatLayer, units: Array, count: int, generator: np.random.Generator) -> Array:
    shape = len(units), count
    if layer.unit_keep < 1:
        units = _kept(generator, layer.unit_keep, shape) * units
    if layer.weight_keep == 1:
        return np.asarray(layer.weights @ units)
    sums = np.empty((len(layer.weights), count))
    for row, total in zip(layer.weights, sums, strict=True):  # one unit's masks fit the cache
        kept = _kept(generator, layer.weight_keep, shape)
        total[:] = (row * units[:, 0]) @ kept if units.shape[1] == 1 else row @ (kept * units)
    return sums


def _kept(generator: np.random.Generator, keep: float, shape: tuple[int, ...]) -> Array:
    """Masks from one random byte each. Only a byte that ties with ``keep`` needs further digits."""
    count = math.prod(shape)
    draws = (
        generator.bit_generator.random_raw(count // 8 + 1).astype("<u8", copy=False).view(np.uint8)[:count]
    )
    threshold, remainder = divmod(keep * 256, 1)
    kept = draws < int(threshold)
    if remainder:
        ties = np.flatnonzero(draws == int(threshold))
        kept[ties] = generator.random(len(ties)) < remainder
    return np.asarray(kept.reshape(shape), dtype=float)
