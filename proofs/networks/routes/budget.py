"""What a computation may cost. A step is about one multiplication of two short integers."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from proofs.parallel import Progress

MAX_STEPS = 2 * 10**9
MAX_CELLS = 1 << 21
"""The most short numbers in one table of outcomes."""


@dataclass(frozen=True)
class Cost:
    """The estimated work of a method. Past the limit, ``steps`` may be only a lower estimate."""

    method: str
    steps: int

    @property
    def fits(self) -> bool:
        return self.steps <= MAX_STEPS

    def __repr__(self) -> str:
        verdict = "within" if self.fits else "past"
        return f"About {magnitude(self.steps)} steps by {self.method}: {verdict} the limit"


@dataclass(frozen=True)
class Plan:
    cost: Cost
    run: Callable[[Progress | None], Any]


class TooLarge(Exception):
    """Raised before work that would pass a limit. Planning turns it into a ``Cost`` that does not fit."""

    def __init__(self, steps: int) -> None:
        self.steps = steps


@dataclass
class Budget:
    """Counts the steps of one computation, given those of an operation on values and on probabilities."""

    value_steps: int
    chance_steps: int
    limit: int
    spent: int = 0

    def steps(self, values: int, chances: int = 0) -> int:
        return values * self.value_steps + chances * self.chance_steps

    def foresee(self, steps: int) -> None:
        if self.spent + steps > self.limit:
            raise TooLarge(self.spent + steps)

    def spend(self, steps: int) -> None:
        self.foresee(steps)
        self.spent += steps

    def hold(self, rows: int, width: int) -> None:
        """Allow a table in memory. A row counts for more where its numbers are long."""
        cells = rows * (width * math.isqrt(self.value_steps) + math.isqrt(self.chance_steps))
        if cells > MAX_CELLS:
            raise TooLarge(self.spent + self.steps(rows * width, rows))


def length_steps(bits: int) -> int:
    """The steps of one operation on integers of this length."""
    words = 1 + bits // 256
    return words * math.isqrt(words)


def magnitude(steps: int) -> str:
    exponent = int(math.log10(max(steps, 1)))
    return f"{steps:,}" if exponent < 4 else f"{steps / 10**exponent:.1f}e{exponent}"
