"""Two hidden layers on inputs of one dimension, with a positively homogeneous activation such as ReLU.

Here the best path is not the supremum: a second-layer unit gains by mixing first-layer units. Their weights
can be taken as ±1, since any shrinking can move into the ℓ₁ ball above. On that ball the sum is piecewise
linear, so it peaks on a ray where enough coordinates and pre-activations vanish.
"""

import math
from collections import Counter
from functools import cache, reduce
from itertools import combinations, product
from typing import Any

from flint import fmpz_mat
from gmpy2 import mpq

from proofs.networks.rademacher.arrangement import dot
from proofs.networks.rademacher.budget import Budget
from proofs.networks.rademacher.examples import Examples, batches, listed
from proofs.networks.rademacher.laws import (
    Law,
    Probability,
    Vector,
    joined,
    mapped,
    repeated,
    tallies,
    thinned,
)
from proofs.networks.rademacher.paths import Conditional, Layers
from proofs.networks.rademacher.units import Slopes, Unit

Columns = tuple[Vector, ...]
"""What each first-layer unit is fed on each example, sorted. Of equal columns two are enough: for w = ±1."""


def best_mixture(examples: Examples, layers: Layers, slopes: Slopes, budget: Budget) -> Conditional:
    budget.hold(2 ** min(examples.count, 64))
    law, unit = batches(examples, layers.unit_keeps[0], budget), _Mixing(slopes)
    for batch in budget.each(law):
        signs = tuple(sign for sign, _ in listed(batch))
        column = thinned(
            tuple(entry for _, (entry,) in listed(batch)),
            layers.weight_keeps[0] * layers.unit_keeps[1],
            budget,
        )
        passed = thinned(signs, layers.survival(2), budget)
        if layers.weight_keeps[1] == 1:
            first = mapped(_pool(column, layers.widths[0], budget), lambda pool: tuple(Counter(pool).items()))
        else:
            first = tallies(column, layers.widths[0], budget)
        for tally in budget.each(first):
            fed = _fed(tally, layers.weight_keeps[1], budget)
            sums = joined(fed, passed, _problem, budget, cost=4 + 2 * len(signs))
            yield law[batch] * first[tally], mapped(sums, unit.squares(sums, budget).__getitem__)


def _fed(tally: Any, keep: Probability, budget: Budget) -> Law:
    """The law of the ``Columns`` that reach one second-layer unit."""
    parts = [_pool(thinned(column, keep, budget), times, budget) for column, times in tally or [((), 1)]]
    return reduce(lambda first, second: joined(first, second, _together, budget, cost=4), parts)


def _pool(column: Law, count: int, budget: Budget) -> Law:
    return repeated(
        mapped(column, lambda entries: _together((entries,), ())), count, _together, budget, cost=4
    )


def _together(first: Columns, second: Columns) -> Columns:
    columns = sorted(filter(any, first + second))
    return tuple(column for place, column in enumerate(columns) if place < 2 or column != columns[place - 2])


def _problem(columns: Columns, signs: Vector) -> tuple[Vector, Columns]:
    """Leaves out the examples that do not count, and sorts the others."""
    rows = sorted(row for row in zip(signs, *columns, strict=True) if row[0] and any(row[1:]))
    kept_signs, *kept = zip(*rows, strict=True) if rows else ((),)
    return kept_signs, _together(tuple(kept), ())


class _Mixing(Unit):
    def __init__(self, slopes: Slopes) -> None:
        super().__init__()
        self._denominator = math.lcm(*(slope.q for slope in slopes))
        self._below, self._above = (int(slope * self._denominator) for slope in slopes)
        self._on_rays = cache(self._best_ray)

    def up_to_sign(self, total: tuple[Vector, Columns]) -> tuple[Vector, Columns]:
        signs, columns = total
        return min(total, _problem(columns, tuple(-sign for sign in signs)))

    def square(self, total: tuple[Vector, Columns]) -> Any:
        signs, columns = total
        choices = product(*map(self._outputs, columns))
        best = max(self._on_rays(signs, tuple(sorted(set(choice)))) for choice in choices)
        return (best / self._denominator**2) ** 2

    def cost(self, total: tuple[Vector, Columns]) -> float:
        signs, columns = total
        choices = math.prod(len(self._outputs(column)) for column in columns)
        return 1 + 20 * choices * math.comb(len(signs) + len(columns), len(signs) + 1)

    def _activation(self, value: int) -> int:
        return value * (self._above if value > 0 else self._below)

    def _outputs(self, column: Vector) -> list[Vector]:
        both = (tuple(self._activation(weight * entry) for entry in column) for weight in (-1, 1))
        return [output for output in both if any(output)]

    def _best_ray(self, signs: Vector, outputs: Columns) -> Any:
        best = mpq(0)
        for size in range(1, min(len(outputs), len(signs) + 1) + 1):
            for support in combinations(outputs, size):
                rows = list(zip(*support, strict=True))
                for zeros in combinations(set(filter(any, rows)), size - 1):
                    basis, nullity = fmpz_mat(size - 1, size, [x for row in zeros for x in row]).nullspace()
                    if nullity == 1:
                        ray = [int(basis[place, 0]) for place in range(size)]
                        inputs = [dot(row, ray) for row in rows]
                        for side in (-1, 1):
                            value = dot(signs, [self._activation(side * entry) for entry in inputs])
                            best = max(best, mpq(abs(value), sum(map(abs, ray))))
        return best
