"""Random entries as atoms, and the moments and cumulants of their laws."""

import math
from collections import Counter
from functools import cache
from itertools import product

from flint import fmpq, fmpq_poly

from proofs.masks.normal.indices import Affine
from proofs.masks.normal.polynomial import Atom, Kind, Poly
from proofs.masks.variables import Bernoulli, Gaussian, Rademacher, RandomEntry


def random_entry(source: RandomEntry, indices: tuple[Affine, ...], rate: tuple[Poly, ...]) -> Poly:
    """``rate`` holds a Bernoulli entry's rate, and is empty for the other laws."""
    return Atom(
        Kind.RANDOM,
        source.name,
        source=source,
        indices=indices,
        parts=rate,
        idempotent=isinstance(source, Bernoulli),
        nonnegative=isinstance(source, Bernoulli),
        cycle=(2, Poly.number(1)) if isinstance(source, Rademacher) else None,
        rebuild=lambda indices, parts, facts: random_entry(source, indices, parts),
    ).poly


def family(entry: Atom) -> tuple[str, int]:
    """Entries of different families are independent."""
    return entry.source.name, len(entry.indices)


def random_entries(poly: Poly) -> dict[Atom, None]:
    """The entries that ``poly`` depends on, at every depth but inside an expectation."""
    entries: dict[Atom, None] = {}
    for atom in poly.atoms:
        if atom.kind is Kind.RANDOM:
            entries[atom] = None
        elif atom.random:
            for part in atom.parts:
                entries |= random_entries(part)
    return entries


def two_point_law(entry: Atom) -> list[tuple[int, Poly, Poly]]:
    """Each value of the entry, its probability and its indicator; nothing for a Gaussian entry."""
    if isinstance(entry.source, Bernoulli):
        return [(0, 1 - entry.parts[0], 1 - entry.poly), (1, entry.parts[0], entry.poly)]
    if isinstance(entry.source, Rademacher):
        return [(value, Poly.number(fmpq(1, 2)), (entry.poly * value + 1) * fmpq(1, 2)) for value in (-1, 1)]
    return []


def cumulant(entry: Atom, powers: list[int]) -> Poly:
    """The joint cumulant of the given powers of one entry. For one power, it is the mean."""
    law: type = type(entry.source)
    coefficients = _cumulant(law, tuple(sorted(powers))).coeffs()
    if len(coefficients) <= 1:
        return Poly.number(sum(coefficients))
    if coefficients == [0, 1]:
        return entry.parts[0]
    return Poly.sum(entry.parts[0] ** k * coefficient for k, coefficient in enumerate(coefficients))


@cache
def _cumulant(law: type, powers: tuple[int, ...]) -> fmpq_poly:
    """As a polynomial in the rate: the moment, less every way of splitting off a block with the first power."""
    first, others = powers[0], Counter(powers[1:])
    result = _moment(law, sum(powers))
    for taken in product(*(range(count + 1) for count in others.values())):
        block = tuple(power for power, count in zip(others, taken, strict=True) for _ in range(count))
        if len(block) < len(powers) - 1:
            ways = math.prod(map(math.comb, others.values(), taken))
            result = (
                result - _cumulant(law, (first, *block)) * _moment(law, sum(powers[1:]) - sum(block)) * ways
            )
    return result


def _moment(law: type, power: int) -> fmpq_poly:
    if law is Bernoulli:
        return fmpq_poly([0, 1])
    if power % 2:
        return fmpq_poly([])
    return fmpq_poly([math.prod(range(1, power, 2)) if law is Gaussian else 1])
