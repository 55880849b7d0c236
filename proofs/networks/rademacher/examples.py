"""The data, the signs and the input masks: the randomness that every unit of a network shares."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from flint import fmpq

from proofs.errors import InputError, LimitError
from proofs.exact import entries_of, rational, whole
from proofs.networks.rademacher.arrangement import dot
from proofs.networks.rademacher.budget import Budget
from proofs.networks.rademacher.laws import (
    ONE,
    Law,
    Probability,
    Vector,
    joined,
    mapped,
    merged,
    mixed,
    tallies,
    thinned,
)

MAX_ENTRIES = 100_000

Batch = tuple[tuple[tuple[int, Vector], int], ...]
"""Sorted pairs ((sign, input), times drawn), without the inputs that are all zero."""


@dataclass(frozen=True)
class Examples:
    """Groups of independent draws, as (law, number of draws). Inputs are integers, over ``denominator``."""

    groups: tuple[tuple[Law, int], ...]
    denominator: int
    dimension: int

    @property
    def count(self) -> int:
        return sum(draws for _, draws in self.groups)

    @property
    def inputs(self) -> set[Vector]:
        return {vector for law, _ in self.groups for vector in law}

    @property
    def largest_square(self) -> Fraction:
        return Fraction(max(dot(vector, vector) for vector in self.inputs), self.denominator**2)

    @property
    def on_one_ray(self) -> bool:
        """Whether the inputs are numbers of one sign."""
        return self.dimension == 1 and min(self.inputs)[0] * max(self.inputs)[0] >= 0

    @property
    def repeated_number(self) -> int:
        """The |input| if it is one number throughout, and otherwise 0."""
        return abs(min(self.inputs)[0]) if self.dimension == len(self.inputs) == 1 else 0

    def one_at_random(self) -> "Examples":
        count = self.count
        shares = ((x, chance * draws / count) for law, draws in self.groups for x, chance in law.items())
        return replace(self, groups=((merged(shares), 1),))


def read_examples(sample: Any, n: Any, probabilities: Any) -> Examples:
    entries = entries_of(sample, "sample")
    if entries.ndim != 2 or not entries.size:
        raise InputError(
            f"sample must have one row for each example, as in [[1], [2]], not the shape {entries.shape}."
        )
    if entries.size > MAX_ENTRIES:
        raise LimitError(
            f"sample has more than the limit of {MAX_ENTRIES:,} entries, but proofs.bounds.corrected works at "
            "any size."
        )
    rows = [[rational(entry, "Each entry of sample") for entry in row] for row in entries]
    denominator = math.lcm(*(entry.denominator for row in rows for entry in row))
    columns = [column for column in zip(*rows, strict=True) if any(column)] or [(Fraction(0),) * len(rows)]
    vectors = [tuple(int(entry * denominator) for entry in row) for row in zip(*columns, strict=True)]
    if n is None:
        if probabilities is not None:
            raise InputError("n, the number of draws, must be given with probabilities.")
        groups = tuple(({vector: ONE}, times) for vector, times in Counter(vectors).items())
    else:
        groups = ((merged(zip(vectors, _chances(probabilities, len(rows)), strict=True)), whole(n, "n")),)
    return Examples(groups, denominator, len(columns))


def _chances(probabilities: Any, rows: int) -> list[fmpq]:
    if probabilities is None:
        return [fmpq(1, rows)] * rows
    entries = entries_of(probabilities, "probabilities")
    if entries.shape != (rows,):
        raise InputError(f"probabilities must have one entry for each of the {rows} rows of sample.")
    chances = [rational(entry, "Each of probabilities") for entry in entries]
    if min(chances) < 0 or sum(chances) != 1:
        raise InputError(
            'probabilities must not be negative, and must add up to exactly 1: write "1/3", say.'
        )
    return [fmpq(chance.numerator, chance.denominator) for chance in chances]


def signed(law: Law, keep: Probability, budget: Budget) -> Law:
    """The law of (sign, input), each coordinate kept at the rate ``keep``. A zero input has the sign 0."""
    inputs = mixed(law, lambda vector: thinned(vector, keep, budget), budget)
    return merged(
        ((sign * any(vector), vector), chance / 2) for vector, chance in inputs.items() for sign in (-1, 1)
    )


def batches(examples: Examples, keep: Probability, budget: Budget) -> Law:
    """The law of the ``Batch``, the fullest first. It is merged with its negative, as the class is even."""
    groups = [tallies(signed(law, keep, budget), draws, budget) for law, draws in examples.groups]
    budget.hold(math.prod(map(len, groups)))
    law: Law = {(): ONE}
    for group in groups:
        law = joined(law, group, _pooled, budget, cost=5)
    law = mapped(law, lambda batch: min(batch, tuple(sorted(((-s, z), times) for (s, z), times in batch))))
    return dict(sorted(law.items(), key=lambda item: _fullness(item[0]), reverse=True))


def _pooled(first: Batch, second: Batch) -> Batch:
    total = dict(first)
    for example, times in second:
        if example[0]:
            total[example] = total.get(example, 0) + times
    return tuple(sorted(total.items()))


def _fullness(batch: Batch) -> int:
    return math.prod((times + 1) << sum(map(bool, vector)) for (_, vector), times in batch)


def listed(batch: Batch) -> list[tuple[int, Vector]]:
    return [example for example, times in batch for _ in range(times)]
