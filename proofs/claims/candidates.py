"""The sizes and values that the search tries, simplest first."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from typing import TypeVar

import sympy as sp
from flint import fmpq

from proofs.claims.problem import Problem
from proofs.exact import rational

Value = TypeVar("Value")

SEED = 0

SIMPLE = [fmpq(*pair) for pair in (
    (1, 1), (0, 1), (-1, 1), (2, 1), (1, 2), (-2, 1), (3, 1), (1, 3), (2, 3), (-1, 2), (1, 4), (3, 4), (-3, 1),
    (4, 1), (5, 1), (3, 2), (1, 10), (9, 10), (10, 1), (-10, 1),
)]  # fmt: skip
_SCALES = [fmpq(10) ** power for power in (2, 3, 7, 12, 30)]
EXTREME = [value for scale in _SCALES for value in (scale, 1 / scale, -scale, -1 / scale, 1 - 1 / scale)]


def _generic_values() -> list[fmpq]:
    draw = random.Random(SEED).randrange
    return [
        *(fmpq(draw(1, 97), 97) for _ in range(12)),
        *(fmpq(draw(-400, 400), 89) for _ in range(24)),
        *map(fmpq, (2, 3, 7, -5)),
    ]


GENERIC = _generic_values()
"""Values at which a false polynomial identity is unlikely to hold by accident."""

SMALL_SIZES = (1, 2, 3, 0, 4, -1, 5, 6, -2)
LARGE_SIZES = (7, 8, 9, 10, 11, 12, 13, 16, 17, 21, 33, 65, 101, 257, 1001)
_MAX_LANDMARKS = 8


def _constants(problem: Problem) -> list[fmpq]:
    numbers = {abs(rational(node, "A number")) for node in problem.found.of_type(sp.Rational, sp.Float)} - {0}
    unusual = sorted(numbers, key=lambda number: (-max(number.numerator, number.denominator), number))
    return [fmpq(number.numerator, number.denominator) for number in unusual[:_MAX_LANDMARKS]]


def landmarks(problem: Problem) -> list[fmpq]:
    """Values around the numbers in the claim, where a claim tends to change its mind."""
    near = (v for c in _constants(problem) for v in (c, c + 1, c - 1, 2 * c, c / 2, 1 / c, 2 / c, c * c + 1))
    return list(dict.fromkeys(signed for value in near for signed in (value, -value)))


def size_landmarks(problem: Problem) -> list[int]:
    near = {int(c.floor()) + offset for c in _constants(problem) for offset in (-1, 0, 1, 2)}
    return sorted((near | set(LARGE_SIZES)) - set(SMALL_SIZES))


def by_rank(pools: Sequence[Sequence[Value]]) -> Iterator[tuple[Value, ...]]:
    """Every choice of one value a pool, in order of the sum of their positions."""

    def summing_to(rank: int, start: int) -> Iterator[tuple[Value, ...]]:
        if start == len(pools):
            yield from [()] if rank == 0 else []
            return
        later = sum(len(pool) - 1 for pool in pools[start + 1 :])
        for position in range(min(rank, len(pools[start]) - 1), max(rank - later, 0) - 1, -1):
            for rest in summing_to(rank - position, start + 1):
                yield pools[start][position], *rest

    if all(pools):
        for rank in range(sum(len(pool) - 1 for pool in pools) + 1):
            yield from summing_to(rank, 0)


def drawn(choose: Callable[[random.Random], Value], how_many: int, stream: str) -> Iterator[Value]:
    """Seeded draws, the same on every machine."""
    generator = random.Random(f"{SEED}/{stream}")
    return islice((choose(generator) for _ in count()), how_many)
