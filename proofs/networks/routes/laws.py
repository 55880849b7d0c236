"""Tables of outcomes with their probabilities, in which equal outcomes merge."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, fmpq

from proofs.networks.layers import Array
from proofs.networks.routes.budget import Budget

CALL_STEPS = 1_500
"""The fixed cost of one pass over a table, however short."""
MERGE_STEPS = 12
"""The cost of copying and hashing one number, relative to multiplying it."""
_SURELY_FEW = 10


def boxed(value: Any) -> Array:
    """An array of one entry. NumPy would take a bare polynomial for a sequence."""
    return np.fromiter([value], object)


def nonzero(values: Array) -> Array:
    # A ball that merely contains 0 is neither equal nor unequal to it, and must count as nonzero.
    return np.asarray(~(values == 0))


@dataclass(frozen=True)
class Coin:
    """The probabilities that a mask keeps and drops, each ``boxed``."""

    keep: Array
    drop: Array


@dataclass(frozen=True)
class Law:
    """Row i of ``values`` has the probability ``chances[i]``, given row ``parents[i]`` of an earlier law."""

    values: Array
    chances: Array
    parents: Array

    @classmethod
    def certain(cls, values: Array) -> "Law":
        """One sure outcome for each parent."""
        return cls(values, np.ones(len(values), object), np.arange(len(values)))

    def __len__(self) -> int:
        return len(self.values)

    def with_values(self, values: Array) -> "Law":
        return Law(values, self.chances, self.parents)

    def merged(self, budget: Budget) -> "Law":
        budget.spend(CALL_STEPS + budget.steps(MERGE_STEPS * self.values.size, 2 * len(self)))
        seen: dict[Any, int] = {}
        keys = zip(self.parents.tolist(), *(map(_hashable, column) for column in self.values.T), strict=True)
        labels = np.fromiter((seen.setdefault(key, len(seen)) for key in keys), int, len(self))
        if len(seen) == len(self):
            return self
        order = np.argsort(labels, kind="stable")
        starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
        rows = order[starts]
        return Law(self.values[rows], np.add.reduceat(self.chances[order], starts), self.parents[rows])

    def given(self, earlier: "Law", budget: Budget) -> "Law":
        """The law with its parents, the rows of ``earlier``, averaged out."""
        chances = self.chances * earlier.chances[self.parents]
        return Law(self.values, chances, earlier.parents[self.parents]).merged(budget)

    def plus_masked(self, terms: Array, coin: Coin, budget: Budget) -> "Law":
        """Add ``terms[parent]`` to each row, or not, as one new mask decides."""
        live = np.flatnonzero(np.take(nonzero(terms).any(axis=1), self.parents))
        if not len(live):
            return self
        budget.hold(len(self) + len(live), self.values.shape[1])
        chances = np.concatenate([self.chances, self.chances[live] * coin.keep])
        chances[live] *= coin.drop
        values = np.concatenate([self.values, self.values[live] + terms[self.parents[live]]])
        return Law(values, chances, np.concatenate([self.parents, self.parents[live]])).merged(budget)

    def pairs(self, other: "Law", width: int, budget: Budget) -> tuple[Array, "Law"]:
        """Each row with each row of ``other`` that has the same parent: our values, and their law.

        The two must be independent given the parent. ``width`` is that of the table which the caller builds.
        """
        order, sizes = np.argsort(other.parents, kind="stable"), np.bincount(other.parents)
        repeats = sizes[self.parents]
        budget.hold(int(repeats.sum()), width)
        ours = np.repeat(np.arange(len(self)), repeats)
        firsts = (np.cumsum(sizes) - sizes)[self.parents] - (np.cumsum(repeats) - repeats)
        theirs = order[firsts[ours] + np.arange(len(ours))]
        chances = self.chances[ours] * other.chances[theirs]
        return self.values[ours], Law(other.values[theirs], chances, self.parents[ours])


def _hashable(value: Any) -> Any:
    if type(value) is fmpq:  # its own hash is slow
        return int(value.p), int(value.q)
    # Identical balls may hide different numbers, but the one that stays encloses both.
    return (value.mid().man_exp(), value.rad().man_exp()) if type(value) is arb else value


def masked_sums(sources: Array, weights: Array, bias: Array, coin: Coin | None, budget: Budget) -> Law:
    """The law of ``weights @ (r * source) + bias`` for each row of ``sources``, with one mask an entry."""
    budget.hold(len(sources), len(bias))
    budget.spend(budget.steps(2 * len(sources) * weights.size))
    if coin is None:
        return Law.certain(sources @ weights.T + bias)
    densest = sources[nonzero(sources).sum(axis=1).argmax()]
    count = count_sums((weights * densest).T)
    budget.hold(count, len(bias))
    budget.foresee(sums_steps(count, len(densest), len(bias), budget))
    law = Law.certain(np.tile(bias, (len(sources), 1)))
    for source, column in zip(sources.T, weights.T, strict=True):
        law = law.plus_masked(np.outer(source, column), coin, budget)
    return law


def count_sums(terms: Array) -> int:
    """An upper bound on the number of distinct subset sums of the rows of ``terms``."""
    terms = terms[nonzero(terms).any(axis=1)]
    if len(terms) <= _SURELY_FEW:
        return 1 << len(terms)
    repeats = Counter(tuple(map(_hashable, row)) for row in terms)
    subsets, lattice = math.prod(count + 1 for count in repeats.values()), 1
    for column in terms.T:
        if lattice >= subsets or not all(isinstance(value, int | fmpq) for value in column):
            return subsets
        common = math.lcm(*(int(value.denominator) for value in column))
        sizes = [int(abs(value * common).numerator) for value in column]
        lattice *= sum(sizes) // (math.gcd(*sizes) or 1) + 1
    return min(subsets, lattice)


def sums_steps(count: int, terms: int, width: int, budget: Budget) -> int:
    """The cost of a table that reaches ``count`` rows: it doubles for a while, and then grows slowly."""
    rows = count * max(2, terms - count.bit_length())
    return terms * CALL_STEPS + budget.steps(rows * width * MERGE_STEPS, rows * 3)


def add_independent(first: Sequence[Any], second: Sequence[Any]) -> list[Any]:
    """The moments of X + Y from those of independent X and Y. Each list starts at the order 0."""
    return [
        first[0],
        *(
            sum((math.comb(n, k) * first[k] * second[n - k] for k in range(1, n)), first[n] + second[n])
            for n in range(1, len(first))
        ),
    ]


def powers(value: Any, order: int) -> list[Any]:
    """1, value, …, value**order, by products, since a ball's own power is NaN around 0."""
    result = [1, value]
    while len(result) <= order:
        result.append(result[-1] * value)
    return result[: order + 1]
