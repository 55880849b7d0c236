"""Roots, exponentials, and powers with a symbolic exponent such as ρᵏ."""

import math

import sympy as sp
from flint import fmpq

from proofs.errors import UndefinedError
from proofs.masks.normal.indicators import step
from proofs.masks.normal.indices import Affine, Facts
from proofs.masks.normal.polynomial import Atom, Kind, Monomial, Poly
from proofs.masks.normal.reciprocals import content, factorise, integer_power, prime_powers

_MAX_SPLIT_NUMERATOR, _MAX_SPLIT_DENOMINATOR = 64, 12


def root(base: Poly, degree: int) -> Poly:
    if degree == 1 or not base:
        return base
    scale = abs(content(base))
    base *= 1 / scale
    if base.as_number() == -1:
        raise UndefinedError("The expression takes a root of a negative number.")
    result = Poly.number(1) if base.as_number() == 1 else _root_atom(base, degree)
    for prime, power in prime_powers(scale):
        result *= integer_power(_root_atom(Poly.number(prime), degree), power)
    return result


def _root_atom(base: Poly, degree: int) -> Poly:
    return Atom(
        Kind.ROOT,
        str(degree),
        source=degree,
        parts=(base,),
        cycle=(degree, base),
        nonnegative=True,
        nonzero=_is_nonzero(base),
        partial=not base.nonnegative,
        rebuild=lambda _, parts, facts: root(parts[0], degree),
    ).poly


def _is_nonzero(value: Poly) -> bool:
    return len(value.terms) == 1 and all(atom.nonzero for atom in value.atoms)


def exponential(value: Poly) -> Poly:
    """exp of a sum is the product over its terms."""
    result = Poly.number(1)
    for monomial, coefficient in value.terms.items():
        term, numerator, denominator = Poly.monomial(monomial), int(coefficient.p), int(coefficient.q)
        if abs(numerator) > _MAX_SPLIT_NUMERATOR or denominator > _MAX_SPLIT_DENOMINATOR:
            result *= integer_power(_exp_atom(term * abs(coefficient)), 1 if numerator > 0 else -1)
        else:
            cycle = (denominator, _exp_atom(term)) if denominator > 1 else None
            result *= integer_power(_exp_atom(term * fmpq(1, denominator), cycle), numerator)
    return result


def _exp_atom(value: Poly, cycle: tuple[int, Poly] | None = None) -> Poly:
    return Atom(
        Kind.FUNCTION,
        "exp",
        source=sp.exp,
        parts=(value,),
        cycle=cycle,
        nonnegative=True,
        nonzero=True,
        rebuild=lambda _, parts, facts: exponential(parts[0]),
    ).poly


def power(base: Poly, exponent: Poly, facts: Facts) -> Poly:
    if (number := exponent.as_number()) is not None:
        return integer_power(root(base, int(number.q)), int(number.p))
    degree = math.lcm(*(int(coefficient.q) for coefficient in exponent.terms.values()))
    counts = all(atom.integer and p > 0 for monomial in exponent.terms for atom, p in monomial)
    if not counts or (degree > 1 and not base.nonnegative):
        return _power_atom(base, exponent, partial=not (base.nonnegative and _is_nonzero(base)))
    base, exponent = root(base, degree), exponent * degree
    if not base:
        return _whole_power(base, exponent, facts)
    constant, factors = factorise(base)
    factors += [(Poly.number(prime), times) for prime, times in prime_powers(constant)]
    result = _whole_power(Poly.number(-1), exponent, facts) if constant < 0 else Poly.number(1)
    for factor, times in factors:
        result *= integer_power(_whole_power(factor, exponent, facts), times)
    return result


def _whole_power(base: Poly, exponent: Poly, facts: Facts) -> Poly:
    """One factor to an integer exponent. The exponent is split only where no 0⁻¹ can come of it."""
    atom, form = base.as_atom(), exponent.as_index()
    natural = form is not None and facts.holds(form)
    if form is not None and natural and (not base or (atom is not None and atom.idempotent)):
        return 1 - step(form - 1, facts) * (1 - base)
    if atom is not None and atom.kind is Kind.INVERSE:
        return integer_power(power(atom.parts[0], exponent, facts), -1)
    if atom is not None and atom.kind is Kind.POWER and _is_natural(atom.parts[1], facts):
        return power(atom.parts[0], atom.parts[1] * exponent, facts)
    terms = {monomial: int(c.p) for monomial, c in exponent.terms.items() if monomial}
    floors = {monomial: 0 if _is_nonzero(base) else _least(monomial, facts) for monomial in terms}
    spare = int(exponent.terms.get((), fmpq(0)).p) + sum(terms[m] * (floors[m] or 0) for m in terms)
    if not _is_nonzero(base) and (None in floors.values() or spare < 0 or min(terms.values()) < 0):
        return _power_atom(base, exponent, partial=not natural)
    result = integer_power(base, spare)
    for monomial, times in terms.items():
        result *= integer_power(_power_atom(base, Poly.monomial(monomial) - (floors[monomial] or 0)), times)
    return result


def _least(monomial: Monomial, facts: Facts) -> int | None:
    bound = 1
    for atom, times in monomial:
        least = facts.least(Affine.of(atom))
        if least is None:
            return None
        bound *= least**times
    return bound


def _is_natural(exponent: Poly, facts: Facts) -> bool:
    form = exponent.as_index()
    return form is not None and facts.holds(form)


def _power_atom(base: Poly, exponent: Poly, *, partial: bool = False) -> Poly:
    # An exponent with a bound index is known to be natural only inside that index's range.
    indexed = any(variable.kind is Kind.INDEX for variable in exponent.variables)
    alternates = not partial and base.as_number() == -1
    return Atom(
        Kind.POWER,
        parts=(base, exponent),
        partial=partial or (indexed and not _is_nonzero(base)),
        nonnegative=base.nonnegative,
        nonzero=_is_nonzero(base),
        cycle=(2, Poly.number(1)) if alternates else None,
        rebuild=lambda _, parts, facts: power(parts[0], parts[1], facts),
    ).poly
