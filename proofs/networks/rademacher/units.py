"""The supremum of |Σ εᵢ σ(⟨w, zᵢ⟩)| over the weights w of one unit, for fixed signs and masked inputs.

Inputs are integer vectors. A supremum is given by its square, which is rational in every exact case.
"""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gmpy2 import mpq

from proofs.networks.rademacher.budget import Budget
from proofs.networks.rademacher.laws import Vector

Terms = tuple[tuple[Vector, int], ...]
"""Σ c σ(⟨w, z⟩), as sorted pairs (z, c) with distinct z and no zero."""
Slopes = tuple[Any, Any]


class Unit(ABC):
    """Sums of terms are kept in a form in which those with the same supremum for a plain reason are equal."""

    zero: Any = ()
    add_cost: float = 2

    def __init__(self) -> None:
        self._squares: dict[Any, Any] = {}

    def term(self, sign: int, vector: Vector) -> Any:
        return ((vector, sign),) if any(vector) else ()

    def add(self, first: Any, second: Any) -> Any:
        total = dict(first)
        for vector, weight in second:
            if weight := weight + total.pop(vector, 0):
                total[vector] = weight
        return tuple(sorted(total.items()))

    def squares(self, sums: Iterable[Any], budget: Budget) -> dict[Any, Any]:
        """A table that holds the squared supremum of each of ``sums``."""
        missing = {total for total in sums if total not in self._squares}
        budget.hold(len(self._squares) + len(missing))
        budget.spend_once(sum(map(self.cost, missing)))
        self._squares.update((total, self.square(total)) for total in missing)
        return self._squares

    @abstractmethod
    def square(self, total: Any) -> Any: ...

    @abstractmethod
    def cost(self, total: Any) -> float: ...


class Linear(Unit):
    """The identity on the unit ball: the norm of Σ εᵢzᵢ."""

    def __init__(self, dimension: int) -> None:
        super().__init__()
        self.zero = (0,) * dimension
        self.add_cost = 1 + dimension / 10

    def term(self, sign: int, vector: Vector) -> Vector:
        return tuple(sign * entry for entry in vector)

    def add(self, first: Vector, second: Vector) -> Vector:
        return tuple(map(operator.add, first, second))

    def square(self, total: Vector) -> Any:
        return dot(total, total)

    def cost(self, total: Vector) -> float:
        return self.add_cost


class Homogeneous(Unit):
    """The best of some activations with one slope below 0 and one above, on the unit ball.

    The hyperplanes ⟨w, zᵢ⟩ = 0 cut the ball into faces, on each of which the sum is ⟨w, g⟩ for some g. A
    maximizer lies inside one face, so it points along ± the projection of g on that face.
    """

    def __init__(self, slopes: Iterable[Slopes]) -> None:
        super().__init__()
        self._slopes = [(mpq(below.p, below.q), mpq(above.p, above.q)) for below, above in slopes]

    def term(self, sign: int, vector: Vector) -> Terms:
        length = math.gcd(*vector)
        return ((tuple(entry // length for entry in vector), sign * length),) if length else ()

    def square(self, total: Terms) -> Any:
        gram = [[mpq(dot(first, second)) for second, _ in total] for first, _ in total]
        weights = [weight for _, weight in total]
        candidates = (
            _best_on_face(face, weights, *slopes) for face in _faces(gram, 0) for slopes in self._slopes
        )
        return max(candidates, default=0)

    def cost(self, total: Terms) -> float:
        terms, dimension = len(total), len(total[0][0]) if total else 0
        candidates = sum(math.comb(terms, zeros) << (terms - zeros) for zeros in range(min(terms, dimension)))
        return 1 + len(self._slopes) * candidates * (2 + terms) + terms * terms * dimension // 10


def _faces(gram: list[list[Any]], start: int) -> Iterator[list[list[Any]]]:
    """The Gram matrix of the inputs, projected orthogonally to each independent subset of them."""
    if any(row[place] for place, row in enumerate(gram)):
        yield gram
    for place in range(start, len(gram)):
        pivot = gram[place]
        if pivot[place]:
            projected = [
                [entry - row[place] * other / pivot[place] for entry, other in zip(row, pivot, strict=True)]
                for row in gram
            ]
            yield from _faces(projected, place + 1)


def _best_on_face(gram: list[list[Any]], weights: list[int], below: Any, above: Any) -> Any:
    live = [place for place, row in enumerate(gram) if row[place]]
    # A candidate g = Σ cⱼzⱼ is held as its coefficients and its inner products with the inputs.
    candidates: list[tuple[tuple[Any, ...], list[Any]]] = [((), [0] * len(live))]
    for place in live:
        row = [gram[place][other] for other in live]
        candidates = [
            (
                (*coefficients, step),
                [value + step * entry for value, entry in zip(products, row, strict=True)],
            )
            for coefficients, products in candidates
            for step in (below * weights[place], above * weights[place])
        ]
    best, live_weights = 0, [weights[place] for place in live]
    for coefficients, products in candidates:
        if length := dot(coefficients, products):
            positive = sum(
                weight * value for weight, value in zip(live_weights, products, strict=True) if value > 0
            )
            negative = dot(live_weights, products) - positive
            value = max(abs(above * positive + below * negative), abs(below * positive + above * negative))
            best = max(best, value * value / length)
    return best


class Unsigned(Homogeneous):
    """The sum with every sign made +1: an upper bound, if the activation is |t|."""

    def term(self, sign: int, vector: Vector) -> Terms:
        return super().term(1, vector)


class Unopposed(Unit):
    """The greater of the sums over each sign alone: an upper bound, if the activation is never negative."""

    zero = ((), ())
    add_cost = 5

    def __init__(self, unit: Homogeneous) -> None:
        super().__init__()
        self._unit = unit

    def term(self, sign: int, vector: Vector) -> tuple[Terms, Terms]:
        term = self._unit.term(1, vector)
        return (term, ()) if sign > 0 else ((), term)

    def add(self, first: Any, second: Any) -> tuple[Terms, ...]:
        return tuple(map(self._unit.add, first, second))

    def square(self, total: Any) -> Any:
        return max(map(self._unit.square, total))

    def cost(self, total: Any) -> float:
        return sum(map(self._unit.cost, total))


def dot(first: Sequence[Any], second: Sequence[Any]) -> Any:
    return sum(map(operator.mul, first, second))
