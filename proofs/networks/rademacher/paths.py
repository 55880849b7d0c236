"""The law of the greatest supremum along any one path, a path being one unit of each hidden layer.

An ℓ₁ ball peaks at a vertex, so the network's supremum is the greatest of those of the last hidden layer's
units. Given everything below them, these units are independent and alike: each function here yields their
common law, under each condition, and the width of that layer enters later as an exponent.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any

from proofs.networks.rademacher.budget import Budget
from proofs.networks.rademacher.examples import Batch, Examples, batches, listed, signed
from proofs.networks.rademacher.laws import (
    ONE,
    Law,
    Probability,
    Vector,
    joined,
    mapped,
    merged,
    mixed,
    repeated,
    tallies,
    thinned,
)
from proofs.networks.rademacher.units import Linear, Unit

Conditional = Iterator[tuple[Probability, Law]]
"""The probability of each condition, and under it the law of one unit's squared supremum."""
Table = tuple[Any, ...]
"""A unit's squared supremum if only some examples count, indexed by that subset as a bit pattern."""


@dataclass(frozen=True)
class Layers:
    """The widths, and the keep rates of the units and of the weights that feed each layer: 1 if unmasked."""

    widths: tuple[int, ...]
    unit_keeps: tuple[Probability, ...]
    weight_keeps: tuple[Probability, ...]

    def survival(self, start: int) -> Probability:
        """The probability that a path is open from layer ``start`` to the output."""
        return math.prod(self.unit_keeps[start:] + self.weight_keeps[start:], start=ONE)


def best_path(examples: Examples, layers: Layers, unit: Unit, budget: Budget) -> Conditional:
    if all(width == 1 for width in layers.widths):
        return iter([(ONE, _one_path(examples, layers, unit, budget))])
    if layers.weight_keeps[0] * layers.survival(1) == 1:  # no mask tells one path from another
        return (
            (chance, {square: ONE}) for square, chance in _one_path(examples, layers, unit, budget).items()
        )
    if not isinstance(unit, Linear):
        # One path meets every sum that the others do, so this counts the costly suprema before finding any.
        _one_path(examples, layers, unit, budget)
    return (_one_layer if len(layers.widths) == 1 else _many_layers)(examples, layers, unit, budget)


def _terms(example: tuple[int, Vector], layers: Layers, unit: Unit, budget: Budget) -> Law:
    """The law of what one example adds to the sum of one path."""
    sign, vector = example
    inputs, survival = thinned(vector, layers.weight_keeps[0], budget), layers.survival(1)
    budget.spend_once(len(inputs) * 3 * unit.add_cost)
    arrivals = [(unit.term(sign, kept), chance * survival) for kept, chance in inputs.items()]
    return merged([*arrivals, (unit.zero, 1 - survival)])


def _added(first: Law, second: Law, unit: Unit, budget: Budget) -> Law:
    return joined(first, second, unit.add, budget, cost=unit.add_cost)


def _suprema(sums: Law, unit: Unit, budget: Budget) -> Law:
    return mapped(sums, unit.squares(sums, budget).__getitem__)


def _one_path(examples: Examples, layers: Layers, unit: Unit, budget: Budget) -> Law:
    sums: Law = {unit.zero: ONE}
    for law, draws in budget.each(examples.groups):
        inputs = signed(law, layers.unit_keeps[0], budget)
        terms = mixed(inputs, lambda example: _terms(example, layers, unit, budget), budget)
        budget.hold(draws)
        for _ in budget.each(range(draws)):
            sums = _added(sums, terms, unit, budget)
    return _suprema(sums, unit, budget)


def _one_layer(examples: Examples, layers: Layers, unit: Unit, budget: Budget) -> Conditional:
    law = batches(examples, layers.unit_keeps[0], budget)
    copies: dict[Any, list[Law]] = {}  # the law of the sum of 1, 2, … copies of an example
    for batch in law:
        for example, times in batch:
            known = copies.get(example) or copies.setdefault(example, [_terms(example, layers, unit, budget)])
            for _ in budget.each(range(len(known), times)):
                known.append(_added(known[-1], known[0], unit, budget))
    for batch in budget.each(law):
        parts = [copies[example][times - 1] for example, times in batch] or [{unit.zero: ONE}]
        sums = reduce(lambda first, second: _added(first, second, unit, budget), parts)
        yield law[batch], _suprema(sums, unit, budget)


def _many_layers(examples: Examples, layers: Layers, unit: Unit, budget: Budget) -> Conditional:
    budget.hold(2 ** min(examples.count, 64))
    law = batches(examples, layers.unit_keeps[0], budget)
    for batch in budget.each(law):
        first = _first_tables(batch, layers.weight_keeps[0], unit, budget)
        for chance, last in _Chain(first, layers, budget).last_layer():
            yield law[batch] * chance, last


def _first_tables(batch: Batch, keep: Probability, unit: Unit, budget: Budget) -> Law:
    subset_sums: Law = {(unit.zero,): ONE}
    for place, (sign, vector) in enumerate(listed(batch)):
        terms = merged(
            (unit.term(sign, kept), chance) for kept, chance in thinned(vector, keep, budget).items()
        )
        subset_sums = joined(
            subset_sums,
            terms,
            lambda sums, term: (*sums, *(unit.add(total, term) for total in sums)),
            budget,
            cost=unit.add_cost * 2**place,
        )
    squares = unit.squares((total for sums in subset_sums for total in sums), budget)
    return mapped(subset_sums, lambda sums: tuple(squares[total] for total in sums))


class _Chain:
    """A Markov chain up the layers. Its state tallies one layer's tables, as the next layer sees them.

    With one example and one input this is the chain on the number of units that the input reaches.
    """

    def __init__(self, first: Law, layers: Layers, budget: Budget) -> None:
        self._first, self._layers, self._budget = first, layers, budget
        self._size = len(next(iter(first)))
        self._cost = 1 + self._size / 6
        self._subsets = cache(self._subset_law)

    def last_layer(self) -> Conditional:
        states = self._layer(self._first, 1)
        top = len(self._layers.widths)
        for layer in range(2, top):
            states = self._advance(states, layer)
        for state in self._budget.each(states):
            tables = self._unit_above(state, top - 1)
            yield (
                states[state],
                joined(tables, self._subsets(top, True, True), tuple.__getitem__, self._budget),
            )

    def _advance(self, states: Law, layer: int) -> Law:
        return mixed(
            states, lambda state: self._layer(self._unit_above(state, layer - 1), layer), self._budget
        )

    def _layer(self, tables: Law, layer: int) -> Law:
        seen, width = self._masked(tables, self._subsets(layer, True, False)), self._layers.widths[layer - 1]
        if self._layers.weight_keeps[layer] == 1:  # every unit above sees the same maximum
            return mapped(self._greatest_of(seen, width), lambda table: ((table, 1),))
        return tallies(seen, width, self._budget)

    def _unit_above(self, state: Any, layer: int) -> Law:
        subsets = self._subsets(layer, False, True)
        parts = [self._greatest_of(self._masked({table: ONE}, subsets), times) for table, times in state]
        return reduce(
            lambda first, second: joined(first, second, _greater, self._budget, cost=self._cost), parts
        )

    def _greatest_of(self, tables: Law, count: int) -> Law:
        return repeated(tables, count, _greater, self._budget, cost=self._cost)

    def _masked(self, tables: Law, subsets: Law) -> Law:
        return joined(tables, subsets, _restricted, self._budget, cost=self._cost)

    def _subset_law(self, layer: int, units: bool, weights: bool) -> Law:
        """The law of the examples that pass one unit's mask, one weight's mask, or both."""
        keep = self._layers.unit_keeps[layer] ** int(units) * self._layers.weight_keeps[layer] ** int(weights)
        bits = tuple(1 << place for place in range(self._size.bit_length() - 1))
        return mapped(thinned(bits, keep, self._budget), sum)


def _greater(first: Table, second: Table) -> Table:
    return tuple(map(max, first, second))


def _restricted(table: Table, passed: int) -> Table:
    return tuple([table[subset & passed] for subset in range(len(table))])
