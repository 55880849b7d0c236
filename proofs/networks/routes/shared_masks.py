"""Output moments where the units of the last hidden layer share the masks of their inputs.

Given those masks the output is a sum of fixed terms tⱼ under independent masks. Its cumulants are those of
one mask times the power sums Σ tⱼⁿ, so the last layer's masks are never listed.
"""

import math
import operator
from collections.abc import Callable
from functools import cache, reduce
from typing import Any

import numpy as np
from sympy.utilities.iterables import partitions

from proofs.networks.layers import Array
from proofs.networks.routes.budget import Budget
from proofs.networks.routes.laws import Law, masked_sums, powers, sums_steps
from proofs.networks.routes.stages import Stage
from proofs.networks.routes.subsets import BATCH_TERMS, batches, count_subsets
from proofs.parallel import Progress

MAX_ORDER = 16
"""Past this order there are too many products of power sums to be worth forming."""


def plan_shared(
    law: Law, hidden: Stage, last: Stage, order: int, budget: Budget
) -> Callable[[Progress | None], list[Array]]:
    """Charge ``budget``, and return the function that gives the moments of orders 1 to ``order``."""
    outputs = len(last.bias)
    cut = len(law.values.T) if hidden.either is None else max(0, len(law.values.T) - BATCH_TERMS)
    outer = masked_sums(law.values[:, :cut], hidden.weights[:, :cut], hidden.bias, hidden.either, budget)
    sources, chances = law.values[outer.parents, cut:], law.chances[outer.parents] * outer.chances
    shapes = _shapes(order)
    subsets, sizes = count_subsets(sources)
    budget.spend(_steps(subsets, sizes, hidden, last, order, budget))

    def run(progress: Progress | None) -> list[Array]:
        totals, done = [np.zeros(outputs, object) for _ in shapes], 0
        weights = powers(last.weights.T, order)
        for batch in batches(outer.values, sources, hidden.weights[:, cut:], hidden.either):
            units = powers(hidden.activate(batch.sums), order)
            sums = {n: units[n] @ weights[n] for n in range(1, order + 1)}
            for total, shape in zip(totals, shapes, strict=True):
                total += chances[batch.rows] @ batch.average(_product(sums, shape))
            done += math.prod(batch.sums.shape[:2])
            if progress is not None:
                progress(done, subsets)
        cumulants = _cumulants(np.ones(1, object) if last.either is None else last.either.keep, order)
        moments = [np.zeros(outputs, object) for _ in range(order)]
        for total, shape in zip(totals, shapes, strict=True):
            n = sum(size * count for size, count in shape.items())
            symmetries = math.prod(math.factorial(k) ** c * math.factorial(c) for k, c in shape.items())
            moments[n - 1] += total * _product(cumulants, shape) * (math.factorial(n) // symmetries)
        return moments

    return run


@cache
def _shapes(order: int) -> list[dict[int, int]]:
    """The partitions of 1, …, ``order``, each as a count for each size of part."""
    return [dict(shape) for n in range(1, order + 1) for shape in partitions(n)]


def _steps(subsets: int, sizes: int, hidden: Stage, last: Stage, order: int, budget: Budget) -> int:
    (outputs, width), products = last.weights.shape, len(_shapes(order))
    per_subset = width * (hidden.activation_cost + order * (1 + 2 * outputs)) + order * products * outputs
    return budget.steps(subsets * per_subset, 2 * sizes * products * outputs)


def shared_steps(inputs: int, hidden: Stage, last: Stage, order: int, budget: Budget) -> int:
    """The cost for one row of so many ``inputs``, no two of whose sums are equal."""
    rows = 1 << max(0, inputs - BATCH_TERMS)
    budget.hold(rows, len(hidden.bias))
    steps = sums_steps(rows, inputs - BATCH_TERMS, len(hidden.bias), budget)
    return steps + _steps(1 << inputs, rows * (BATCH_TERMS + 1), hidden, last, order, budget)


def _product(factors: dict[int, Any], shape: dict[int, int]) -> Any:
    return reduce(operator.mul, (factors[size] for size, count in shape.items() for _ in range(count)))


def _cumulants(keep: Array, order: int) -> dict[int, Any]:
    """Those of a mask, all of whose moments are ``keep``."""
    cumulants: dict[int, Any] = {}
    for n in range(1, order + 1):
        cumulants[n] = keep * (1 + sum(-math.comb(n - 1, k - 1) * cumulants[k] for k in range(1, n)))
    return cumulants
