"""Products of symbolic length."""

import sympy as sp

from proofs.masks.normal.indices import Affine, Facts, Range, Ranges
from proofs.masks.normal.polynomial import Atom, Kind, Poly, canonical_index
from proofs.masks.normal.powers import exponential, power
from proofs.masks.normal.reciprocals import factorise, integer_power
from proofs.masks.normal.substitution import substitute
from proofs.masks.normal.sums import SHORT, require_forward, total


def product(body: Poly, index: Atom, span: Range, facts: Facts) -> Poly:
    """The product of ``body`` over one index, split into the products of its factors."""
    require_forward(span, facts)
    if not span.length.terms and span.length.constant <= SHORT:
        result = Poly.number(1)
        for offset in range(span.length.constant):
            result *= substitute(body, {index: span.low + offset}, facts)
        return result
    count = Poly.of_index(span.length)
    if index not in body.variables:
        return power(body, count, facts)
    constant, factors = factorise(body)
    result = power(Poly.number(constant), count, facts)
    for factor, times in factors:
        result *= integer_power(_product_of_factor(factor, index, span, facts), times)
    return result


def _product_of_factor(factor: Poly, index: Atom, span: Range, facts: Facts) -> Poly:
    if index not in factor.variables:
        return power(factor, Poly.of_index(span.length), facts)
    atom = factor.as_atom()
    depends_on_index = any(variable.kind is Kind.INDEX for variable in span.variables)
    if atom is not None and atom.kind is Kind.INVERSE:
        return integer_power(product(atom.parts[0], index, span, facts), -1)
    if atom is not None and atom.source is sp.exp and not atom.random and not depends_on_index:
        return exponential(total(atom.parts[0], {index: span}, facts))
    height = 1 + max(part.height for part in factor.atoms)
    name = canonical_index(height, 0)
    body = substitute(factor, {index: Affine.of(name)}, facts.within({name: span}))
    square = factor**2 if len(factor.terms) <= 2 else None
    return Atom(
        Kind.PRODUCT,
        parts=(body,),
        ranges={name: span},
        height=height,
        partial=depends_on_index,  # outside the enclosing range, this range may be reversed
        idempotent=square == factor,
        cycle=(2, square) if square == Poly.number(1) else None,
        nonnegative=factor.nonnegative or square == factor,
        rebuild=_rebuilt,
    ).poly


def _rebuilt(ranges: Ranges, parts: tuple[Poly, ...], facts: Facts) -> Poly:
    [(index, span)] = ranges.items()
    return product(parts[0], index, span, facts)
