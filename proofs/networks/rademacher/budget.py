"""Counts work before it is done, so that a job that is too large is refused near its start."""

import math
from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from flint import fmpq

from proofs.errors import LimitError

MAX_STEPS = 100_000_000
"""A step is about one product and sum of small fractions."""
MAX_OUTCOMES = 1_000_000
"""The most outcomes that one law may hold in memory."""
POWERS_PER_PRODUCT = 8
"""A power of an integer needs no greatest common divisor, so it is this much cheaper."""

Item = TypeVar("Item")


class Budget:
    """Inside ``each`` the work so far on one item is taken as an estimate for every item of the loop."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._spent = 0.0
        self._on_item = 0.0
        self._repeats = 1

    def spend(self, steps: float) -> None:
        self.spend_once(steps)
        self._on_item += steps
        self._allow(self._on_item * self._repeats)

    def spend_once(self, steps: float) -> None:
        """For work whose result is kept, so that later items do not repeat it."""
        self._allow(steps)  # a count too large for a float stops here
        self._spent += steps
        self._allow(self._spent)

    def hold(self, outcomes: int) -> None:
        if outcomes > MAX_OUTCOMES:
            raise _refusal(f"more than {MAX_OUTCOMES:,} outcomes in memory")

    def each(self, items: Collection[Item]) -> Iterator[Item]:
        on_outer_item, repeats = self._on_item, self._repeats
        self._repeats *= len(items)
        for item in items:
            self._on_item = 0
            yield item
            on_outer_item += self._on_item
        self._on_item, self._repeats = on_outer_item, repeats

    def _allow(self, steps: float) -> None:
        if steps > self._limit:
            raise _refusal(f"more than max_steps = {self._limit:,}, by estimate")


def _refusal(need: str) -> LimitError:
    return LimitError(
        f"This complexity is past the limit, as it needs {need}; use fewer examples, coordinates or layers, "
        "digits= for a wide last layer, or proofs.bounds.corrected, which works at any size."
    )


def long_cost(bits: int) -> float:
    """The extra steps in a product and sum of fractions of this length."""
    return math.pow(min(bits, 1e12) / 600, 1.3)


def product_cost(probability: Any, power: int = 1) -> float:
    """The steps in a product and sum of numbers, or polynomials, as long as ``probability ** power``."""
    if isinstance(probability, fmpq):
        return 1 + long_cost(probability.height_bits() * power)
    degrees = [min(int(degree) * power, 10**9) + 1 for degree in probability.degrees() if degree > 0]
    terms = 1.0
    for degree in degrees:
        terms = min(terms * degree, 1e30)
    return 3 + math.pow(terms * (1 + sum(degrees) / 64), 1.2) / 4
