"""Factoring and division."""

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from proofs.errors import UndefinedError, UnsupportedError
from proofs.masks.budget import spend
from proofs.masks.normal.polynomial import Atom, Kind, Poly

_MAX_FACTORED_TERMS = 400
_MAX_FACTORED_DEGREE = 60
_MAX_FACTORED_BITS = 80


def content(poly: Poly) -> fmpq:
    """The rational that leaves coprime whole coefficients, the first of them positive."""
    numerator, denominator = fmpz(0), fmpz(1)
    for coefficient in poly.terms.values():
        numerator, denominator = numerator.gcd(coefficient.p), denominator.lcm(coefficient.q)
    return fmpq(numerator if poly.terms[min(poly.terms)] > 0 else -numerator, denominator)


def factorise(poly: Poly) -> tuple[fmpq, list[tuple[Poly, int]]]:
    """A non-zero polynomial as a constant times powers of factors; a large one is not split fully."""
    atoms = sorted(poly.atoms)
    spend(len(atoms) * len(poly.terms) // 4)
    rows = {
        tuple(powers.get(atom, 0) for atom in atoms): c for m, c in poly.terms.items() for powers in [dict(m)]
    }
    lowest = [min(column) for column in zip(*rows, strict=True)]
    rows = {tuple(power - low for power, low in zip(row, lowest, strict=True)): c for row, c in rows.items()}
    factors = [(atom.poly, low) for atom, low in zip(atoms, lowest, strict=True) if low]
    constant, pieces = fmpq(1), [(rows, 1)]
    if len(rows) <= _MAX_FACTORED_TERMS and 1 < max(map(sum, rows)) <= _MAX_FACTORED_DEGREE:
        spend(20 * len(rows))
        constant, split = fmpq_mpoly_ctx.get(("t", len(atoms))).from_dict(rows).factor()
        pieces = [(piece.to_dict(), int(power)) for piece, power in split]
    for terms, power in pieces:
        piece = Poly(
            {tuple((a, int(p)) for a, p in zip(atoms, row, strict=True) if p): c for row, c in terms.items()}
        )
        scale = content(piece)
        constant *= scale**power
        if piece.as_number() is None:
            factors.append((piece * (1 / scale), power))
    return constant, sorted(factors, key=repr)  # FLINT's order differs by its version


def prime_powers(number: fmpq) -> list[tuple[fmpz, int]]:
    """The factors of ``|number|``. A huge numerator or denominator stays whole."""
    return [
        (prime, direction * int(power))
        for whole, direction in ((abs(number.p), 1), (number.q, -1))
        for prime, power in (whole.factor() if whole.bit_length() <= _MAX_FACTORED_BITS else [(whole, 1)])
    ]


def integer_power(base: Poly, exponent: int) -> Poly:
    return base**exponent if exponent >= 0 else reciprocal(base) ** -exponent


def reciprocal(poly: Poly) -> Poly:
    if not poly:
        raise UndefinedError("The expression divides by zero.")
    constant, factors = factorise(poly)
    result = Poly.number(1 / constant)
    for factor, power in factors:
        result *= _reciprocal_of_factor(factor) ** power if power > 0 else factor**-power
    return result


def _reciprocal_of_factor(factor: Poly) -> Poly:
    atom = factor.as_atom()
    if atom is None:
        positive = factor.nonnegative and () in factor.terms
        return Atom(
            Kind.INVERSE,
            parts=(factor,),
            partial=not positive,
            nonnegative=factor.nonnegative,
            rebuild=lambda _, parts, facts: reciprocal(parts[0]),
        ).poly
    if atom.idempotent:
        raise UnsupportedError("The expression divides by a quantity that is 0 or 1, such as a mask.")
    if atom.kind is Kind.INVERSE:
        return atom.parts[0]
    if atom.cycle is not None:
        return factor ** (atom.cycle[0] - 1) * reciprocal(atom.cycle[1])
    return Poly.monomial([(atom, -1)])


def as_fraction(poly: Poly) -> tuple[Poly, list[tuple[Poly, int]]]:
    """A numerator free of ``INVERSE`` atoms, and the factors of the denominator with their powers."""
    denominator = []
    while inverses := [atom for atom in poly.atoms if atom.kind is Kind.INVERSE]:
        inverse = max(inverses, key=len)  # the outermost first, since it may hold the others
        by_power: dict[int, Poly] = {}
        for monomial, coefficient in poly.terms.items():
            rest = tuple(factor for factor in monomial if factor[0] != inverse)
            by_power.setdefault(dict(monomial).get(inverse, 0), Poly()).terms[rest] = coefficient
        highest = max(by_power)
        poly = Poly.sum(part * inverse.parts[0] ** (highest - power) for power, part in by_power.items())
        denominator.append((inverse.parts[0], highest))
    return poly, denominator
