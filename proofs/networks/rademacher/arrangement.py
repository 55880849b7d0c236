"""The faces into which the hyperplanes ⟨w, zᵢ⟩ = 0 cut the space of weights, in integer arithmetic."""

import math
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

Gram = list[list[int]]


class Flat(NamedTuple):
    """An intersection of hyperplanes. Only the inputs at the places ``live`` are not orthogonal to it."""

    live: tuple[int, ...]
    gram: Gram
    """The inner products of those inputs' projections on the flat, times ``scale``."""
    scale: int
    faces: set[tuple[bool, ...]]
    """For each face that is open in the flat, whether each ⟨w, zᵢ⟩ is positive there."""


def faces(vectors: Sequence[Sequence[int]]) -> list[Flat]:
    """Every flat on which some input is not zero.

    >>> [len(flat.faces) for flat in faces([(1, 0), (0, 1), (1, 1)])]
    [2, 2, 2, 6]
    """
    flats: dict[tuple[int, ...], Flat] = {}
    _visit(tuple(range(len(vectors))), [[dot(a, b) for b in vectors] for a in vectors], 1, flats)
    return [flat for flat in flats.values() if flat.live]


def _visit(live: tuple[int, ...], gram: Gram, scale: int, flats: dict[tuple[int, ...], Flat]) -> Flat:
    """Each face has a wall in some hyperplane, so it is one step off a face of a smaller flat."""
    found: set[tuple[bool, ...]] = set() if live else {()}
    for place, pivot in enumerate(gram):
        length = pivot[place]
        kept = [j for j, row in enumerate(gram) if row[j] * length != pivot[j] ** 2]
        smaller = tuple(live[j] for j in kept)
        if smaller not in flats:  # Bareiss's elimination, whose divisions are exact
            projected = [[(gram[i][j] * length - pivot[i] * pivot[j]) // scale for j in kept] for i in kept]
            _visit(smaller, projected, length, flats)
        for side in (False, True):
            sides = [(entry > 0) == side for entry in pivot]
            for wall in flats[smaller].faces:
                for j, positive in zip(kept, wall, strict=True):
                    sides[j] = positive
                found.add(tuple(sides))
    flats[live] = Flat(live, gram, scale, found)
    return flats[live]


def most_faces(count: int, dimension: int) -> int:
    """Their number for inputs in general position, which no others exceed."""
    rank = min(count, dimension, 40)
    return sum(
        2 * math.comb(count, zeros) * math.comb(count - zeros - 1, free)
        for zeros in range(rank)
        for free in range(rank - zeros)
    )


def dot(first: Sequence[Any], second: Sequence[Any]) -> Any:
    return sum(map(operator.mul, first, second))
