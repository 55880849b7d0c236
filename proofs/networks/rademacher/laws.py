"""Laws of finite support, as dictionaries from an outcome to its probability.

A probability is a flint fraction or, where a keep rate is symbolic, a flint polynomial.
"""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from flint import fmpq

from proofs.networks.rademacher.budget import Budget, product_cost

Probability = Any
Law = dict[Any, Probability]
Combine = Callable[[Any, Any], Hashable]
Vector = tuple[int, ...]

ONE = fmpq(1)


def merged(outcomes: Iterable[tuple[Hashable, Probability]]) -> Law:
    """Adds up the probabilities of equal outcomes, and leaves out the impossible ones."""
    law: Law = {}
    for outcome, probability in outcomes:
        if probability:
            law[outcome] = law[outcome] + probability if outcome in law else probability
    return law


def mapped(law: Law, function: Callable[[Any], Hashable]) -> Law:
    return merged((function(outcome), probability) for outcome, probability in law.items())


def weight_cost(law: Law) -> float:
    return max(product_cost(next(iter(law.values()))), product_cost(next(reversed(law.values()))))


def joined(first: Law, second: Law, combine: Combine, budget: Budget, *, cost: float = 1) -> Law:
    """The law of ``combine`` of two independent outcomes. ``cost`` is the steps in one call of it."""
    budget.spend(len(first) * len(second) * (cost + max(weight_cost(first), weight_cost(second))))
    law: Law = {}
    for left, chance in first.items():
        for right, other in second.items():
            outcome = combine(left, right)
            law[outcome] = law[outcome] + chance * other if outcome in law else chance * other
        budget.hold(len(law))
    return law


def repeated(law: Law, count: int, combine: Combine, budget: Budget, *, cost: float = 1) -> Law:
    """The law of ``combine`` over ``count`` independent draws, by squaring."""
    result = law
    for bit in bin(count)[3:]:
        result = joined(result, result, combine, budget, cost=cost)
        if bit == "1":
            result = joined(result, law, combine, budget, cost=cost)
    return result


def tallies(law: Law, count: int, budget: Budget) -> Law:
    """The multinomial law of ``count`` draws, each outcome a sorted tuple of (value, times drawn)."""
    shorter = min(count, len(law) - 1)
    outcomes = math.comb(count + len(law) - 1, shorter) if shorter < 30 else 2**shorter
    budget.hold(outcomes)
    budget.spend(outcomes * (2 + shorter) * max(product_cost(chance, count) for chance in law.values()))
    values = sorted(law)
    result: Law = {}
    pending: list[tuple[tuple[Any, ...], int, int, Probability]] = [((), 0, count, ONE)]
    while pending:
        tally, start, left, probability = pending.pop()
        if not left:
            result[tally] = probability
            continue
        for place in range(start, len(values)):
            value = values[place]
            for times in range(left if place == len(values) - 1 else 1, left + 1):
                weight = probability * math.comb(left, times) * law[value] ** times
                pending.append(((*tally, (value, times)), place + 1, left - times, weight))
    return result


def thinned(vector: Vector, keep: Probability, budget: Budget) -> Law:
    """The law of ``vector`` with each coordinate kept independently."""
    if keep == 1:
        return {vector: ONE}
    outcomes = 2 ** sum(map(bool, vector))
    budget.hold(outcomes)
    budget.spend_once(outcomes * (len(vector) + product_cost(keep, len(vector))))
    law: Law = {vector: ONE}
    for place in (place for place, entry in enumerate(vector) if entry):
        law = merged(
            branch
            for kept, chance in law.items()
            for branch in (
                (kept, chance * keep),
                ((*kept[:place], 0, *kept[place + 1 :]), chance * (1 - keep)),
            )
        )
    return law


def mixed(law: Law, branch: Callable[[Any], Law], budget: Budget) -> Law:
    """The law of a draw from ``branch`` of a draw from ``law``."""
    result: Law = {}
    for outcome in budget.each(law):
        inner = branch(outcome)
        budget.spend(len(inner) * max(product_cost(law[outcome]), weight_cost(inner)))
        for value, chance in inner.items():
            result[value] = (
                result[value] + law[outcome] * chance if value in result else law[outcome] * chance
            )
        budget.hold(len(result))
    return result
