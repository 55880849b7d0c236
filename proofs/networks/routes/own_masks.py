"""Output moments where each unit of the last hidden layer has masks of its own.

Given the layer below, those units are independent, so each one's moments are enough.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from proofs.networks.layers import Array
from proofs.networks.routes.budget import MAX_STEPS, Budget
from proofs.networks.routes.laws import (
    CALL_STEPS,
    Law,
    add_independent,
    count_sums,
    masked_sums,
    nonzero,
    powers,
    sums_steps,
)
from proofs.networks.routes.stages import Stage
from proofs.networks.routes.states import mask_units
from proofs.networks.routes.subsets import BATCH_TERMS, batches, bent_moments, count_subsets
from proofs.parallel import Progress

_COUNTED_TERMS = 20
"""From this many terms, the estimate looks for equal sums."""


def plan_own(
    law: Law, hidden: Stage, last: Stage, order: int, budget: Budget
) -> Callable[[Progress | None], list[Array]]:
    """Charge ``budget``, and return the function that gives the moments of orders 1 to ``order``."""
    if order == 1:  # a mean is a sum over the units, whichever masks they share
        hidden = replace(hidden, units=None, links=hidden.either)
    law = mask_units(law, hidden.units, budget)
    outputs, width = last.weights.shape
    if hidden.links is None:
        offsets = masked_sums(law.values, hidden.weights, hidden.bias, None, budget).values
        law, hidden = law.with_values(law.values[:, :0]), replace(hidden, weights=hidden.weights[:, :0])
    else:
        offsets = np.broadcast_to(hidden.bias, (len(law), width))
    counts = nonzero(law.values).sum(axis=1)
    short, long = np.flatnonzero(counts <= BATCH_TERMS), np.flatnonzero(counts > BATCH_TERMS)

    steps = width * _batch_steps(*count_subsets(law.values[short]), hidden, order, budget)
    steps += len(law) * _sum_steps(last, order, budget)
    for row in long:
        budget.foresee(steps)
        steps += _long_steps(law.values[row], hidden, order, budget)
    budget.spend(steps)

    def unit_moments() -> Iterator[tuple[Array, list[Array]]]:
        for rows, moments in _batch_moments(offsets[short], law.values[short], hidden, order):
            yield short[rows], moments
        for row in long:
            units = [_long_moments(law.values[row], hidden, unit, order, budget) for unit in range(width)]
            yield np.array([row]), [np.fromiter(column, object)[None] for column in zip(*units, strict=True)]

    def run(progress: Progress | None) -> list[Array]:
        totals, done = [np.zeros(outputs, object) for _ in range(order)], 0
        keep = 1 if last.either is None else last.either.keep
        weights = [keep * power for power in powers(last.weights.T, order)[1:]]
        for rows, units in unit_moments():
            terms = [unit[..., None] * weight for unit, weight in zip(units, weights, strict=True)]
            for total, moment in zip(totals, _sum_units(terms), strict=True):
                total += law.chances[rows] @ moment
            done += len(rows)
            if progress is not None:
                progress(done, len(law))
        return totals

    return run


def _sum_units(terms: list[Array]) -> list[Array]:
    """The moments of the sum along axis 1, whose terms are independent: half of them to the other half."""
    while (count := terms[0].shape[1]) > 1:
        half = count // 2
        sums = add_independent(
            [1, *(term[:, :half] for term in terms)], [1, *(term[:, half : 2 * half] for term in terms)]
        )
        terms = [np.hstack([new, old[:, 2 * half :]]) for new, old in zip(sums[1:], terms, strict=True)]
    return [term[:, 0] for term in terms]


def _sum_steps(last: Stage, order: int, budget: Budget) -> int:
    return budget.steps(0, last.weights.size * order * (order + 2))


def _batch_moments(
    offsets: Array, sources: Array, hidden: Stage, order: int
) -> Iterator[tuple[Array, list[Array]]]:
    for batch in batches(offsets, sources, hidden.weights, hidden.links):
        yield batch.rows, [batch.average(power) for power in powers(hidden.activate(batch.sums), order)[1:]]


def _batch_steps(subsets: int, sizes: int, hidden: Stage, order: int, budget: Budget) -> int:
    return budget.steps(subsets * (1 + hidden.activation_cost + 2 * order), 2 * sizes * order)


def _halves(source: Array, hidden: Stage) -> list[Array]:
    live = np.flatnonzero(nonzero(source))
    return np.split(live, [_cut(len(live), hidden)])


def _cut(count: int, hidden: Stage) -> int:
    """In halves if the sums can meet in the middle, or else with one batch set apart."""
    return count // 2 if hidden.slopes else count - BATCH_TERMS


def _long_moments(source: Array, hidden: Stage, unit: int, order: int, budget: Budget) -> list[object]:
    weights, bias = hidden.weights[[unit]], hidden.bias[[unit]]
    left, right = _halves(source, hidden)
    budget = replace(budget, limit=MAX_STEPS, spent=0)  # the plan has paid already
    first = masked_sums(source[None, left], weights[:, left], bias, hidden.links, budget)
    if hidden.slopes:
        second = masked_sums(source[None, right], weights[:, right], bias * 0, hidden.links, budget)
        return bent_moments(first, second, hidden.slopes, order)[1:]
    sources, totals = np.tile(source[right], (len(first), 1)), np.zeros((order, 1), object)
    for rows, moments in _batch_moments(
        first.values, sources, replace(hidden, weights=weights[:, right]), order
    ):
        totals += [first.chances[rows] @ moment for moment in moments]
    return list(totals[:, 0])


def _long_steps(source: Array, hidden: Stage, order: int, budget: Budget) -> int:
    halves = _halves(source, hidden)
    counted = sum(map(len, halves)) >= _COUNTED_TERMS
    steps = 0
    for row in hidden.weights if counted else hidden.weights[:1]:
        terms = [(row[half] * source[half])[:, None] for half in halves]
        sizes = [count_sums(part) if counted else 1 << len(part) for part in terms]
        steps += _unit_steps(sizes, [len(half) for half in halves], hidden, order, budget)
    return steps if counted else steps * len(hidden.weights)


def _unit_steps(sizes: list[int], terms: list[int], hidden: Stage, order: int, budget: Budget) -> int:
    """The cost of one unit, whose inputs fall into two parts of so many ``terms`` and distinct sums."""
    budget.hold(max(sizes), 1)
    steps = order * order * CALL_STEPS // 4
    steps += sum(sums_steps(size, count, 1, budget) for size, count in zip(sizes, terms, strict=True))
    if hidden.slopes:
        comparisons = sum(size * size.bit_length() for size in sizes)
        return steps + budget.steps(
            comparisons, 2 * (order + 1) * sum(sizes) + order * (order + 3) * sizes[0]
        )
    return steps + sizes[0] * _batch_steps(1 << BATCH_TERMS, BATCH_TERMS + 1, hidden, order, budget)


def own_steps(inputs: int, hidden: Stage, last: Stage, order: int, budget: Budget) -> int:
    """The cost for one row of so many ``inputs``, no two of whose sums are equal."""

    def row_steps(count: int) -> int:
        parts = [_cut(count, hidden), count - _cut(count, hidden)]
        if hidden.links is None and order > 1:
            unit = budget.steps(2 * inputs)
        elif count <= BATCH_TERMS:
            unit = _batch_steps(1 << count, count + 1, hidden, order, budget)
        else:
            unit = _unit_steps([1 << part for part in parts], parts, hidden, order, budget)
        return unit * len(hidden.bias) + _sum_steps(last, order, budget)

    if hidden.units is None or order == 1:
        return row_steps(inputs)
    budget.hold(1 << inputs, inputs)
    return sum(math.comb(inputs, count) * row_steps(count) for count in range(inputs + 1))
