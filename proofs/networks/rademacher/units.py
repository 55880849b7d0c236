"""The supremum of |Σ εᵢ σ(⟨w, zᵢ⟩)| over the weights w of one unit, for fixed signs and masked inputs.

Inputs are integer vectors. A supremum is given by its square, which is rational in every exact case.
"""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from gmpy2 import mpq

from proofs.networks.rademacher.arrangement import Flat, dot, faces, most_faces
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
        """The squared supremum of each of ``sums``."""
        keys = {total: self.up_to_sign(total) for total in sums}
        missing = {key for key in keys.values() if key not in self._squares}
        budget.hold(len(self._squares) + len(missing))
        budget.spend_once(sum(map(self.cost, missing)))
        self._squares.update((key, self.square(key)) for key in missing)
        return {total: self._squares[key] for total, key in keys.items()}

    def up_to_sign(self, total: Any) -> Any:
        """One form for a sum and its negative, which have the same supremum."""
        return tuple((vector, -weight) for vector, weight in total) if total and total[0][1] < 0 else total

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

    def squares(self, sums: Iterable[Vector], budget: Budget) -> dict[Vector, Any]:
        return {total: self.square(total) for total in sums}  # which costs less than looking one up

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
        pairs = list(slopes)
        self._denominator = math.lcm(*(slope.q for pair in pairs for slope in pair))
        self._slopes = [tuple(int(slope * self._denominator) for slope in pair) for pair in pairs]
        self._faces = lru_cache(maxsize=1024)(faces)

    def term(self, sign: int, vector: Vector) -> Terms:
        length = math.gcd(*vector)
        return ((tuple(entry // length for entry in vector), sign * length),) if length else ()

    def square(self, total: Terms) -> Any:
        best = mpq(0)
        for flat in self._faces(tuple(vector for vector, _ in total)):
            weights = [total[place][1] for place in flat.live]
            for slopes in self._slopes:
                best = _best_on(flat, weights, slopes, best)
        return best / self._denominator**2

    def cost(self, total: Terms) -> float:
        terms, dimension = len(total), len(total[0][0]) if total else 0
        candidates = most_faces(terms, dimension) * len(self._slopes)
        return 1 + candidates * (3 + terms + terms * terms // 8) + terms * terms * dimension // 10


def _best_on(flat: Flat, weights: list[int], slopes: tuple[int, ...], best: Any) -> Any:
    """The greater of ``best`` and the squared sums at the candidates of this flat's faces."""
    (below, above), threshold = slopes, int(best * flat.scale)
    for sides in flat.faces:
        # A candidate g = Σ cⱼzⱼ is held as its coefficients and its inner products with the inputs.
        coefficients = [slopes[side] * weight for side, weight in zip(sides, weights, strict=True)]
        products = [dot(row, coefficients) for row in flat.gram]
        length = dot(coefficients, products)
        if length > threshold:  # at a maximizer the sum is ‖g‖
            positive = sum(w * value for w, value in zip(weights, products, strict=True) if value > 0)
            negative = dot(weights, products) - positive
            value = max(abs(above * positive + below * negative), abs(below * positive + above * negative))
            best = max(best, mpq(value * value, length * flat.scale))
            threshold = int(best * flat.scale)
    return best


class Unsigned(Homogeneous):
    """The sum with every sign made +1: an upper bound, if the activation is |t|."""

    def term(self, sign: int, vector: Vector) -> Terms:
        return super().term(1, vector)


class Unopposed(Unit):
    """The greater of the sums over each sign alone: an upper bound, if the activation is never negative."""

    add_cost = 5

    def __init__(self, unit: Unit) -> None:
        super().__init__()
        self._unit, self.zero = unit, (unit.zero, unit.zero)

    def term(self, sign: int, vector: Vector) -> tuple[Terms, Terms]:
        term = self._unit.term(1, vector)
        return (term, self._unit.zero) if sign > 0 else (self._unit.zero, term)

    def add(self, first: Any, second: Any) -> tuple[Terms, ...]:
        return tuple(map(self._unit.add, first, second))

    def up_to_sign(self, total: Any) -> Any:
        return min(total, total[::-1])

    def square(self, total: Any) -> Any:
        return max(map(self._unit.square, total))

    def cost(self, total: Any) -> float:
        return sum(map(self._unit.cost, total))
