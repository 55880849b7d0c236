"""Sums of symbolic length. Each becomes a polynomial in closed sums that no longer split into factors."""

import math
from collections.abc import Iterator
from itertools import chain, groupby, permutations, product

from flint import fmpq_poly

from proofs.errors import UnsupportedError
from proofs.masks.budget import spend
from proofs.masks.normal.indicators import inside, step
from proofs.masks.normal.indices import Affine, Facts, Range, Ranges
from proofs.masks.normal.polynomial import Atom, Kind, Monomial, Poly, canonical_index, is_partial, without
from proofs.masks.normal.substitution import opened, substitute

SHORT = 4
"""A range of at most this many terms is always written out."""


def total(body: Poly, ranges: Ranges, facts: Facts) -> Poly:
    """The sum of ``body`` over ranges whose limits mention no bound index."""
    return body.map_terms(lambda monomial: _total_of_term(monomial, ranges, facts)) if ranges else body


def require_forward(span: Range, facts: Facts) -> None:
    if not facts.holds(span.length):
        names = ", ".join(sorted(str(v.source) for v in span.variables if v.kind is Kind.SYMBOL))
        raise UnsupportedError(
            f"A range may be reversed, which SymPy does not read as empty; declare {names or 'its limits'} "
            "with integer=True, positive=True, or assume that the upper limit is at least the lower."
        )


def _others(ranges: Ranges, index: Atom) -> Ranges:
    return {other: span for other, span in ranges.items() if other != index}


def _total_of_term(monomial: Monomial, ranges: Ranges, facts: Facts) -> Poly:
    for index, span in ranges.items():
        if not span.length.terms and 0 <= span.length.constant <= SHORT:
            others = _others(ranges, index)
            values = (span.low + offset for offset in range(span.length.constant))
            terms = (substitute(Poly.monomial(monomial), {index: at}, facts.within(others)) for at in values)
            return total(Poly.sum(terms), others, facts)
    for atom, power in monomial:
        rule = _RULES.get(atom.kind)
        if rule is not None and power > 0 and not atom.variables.isdisjoint(ranges):
            result = rule(atom, monomial, ranges, facts)
            if result is not None:
                return result
    result = Poly.monomial(factor for factor in monomial if factor[0].variables.isdisjoint(ranges))
    for indices in _linked_indices(monomial, ranges):
        factors = tuple(factor for factor in monomial if not factor[0].variables.isdisjoint(indices))
        result *= _closed(factors, {index: ranges[index] for index in ranges if index in indices}, facts)
    return result


def _merge_inner_sum(atom: Atom, monomial: Monomial, ranges: Ranges, facts: Facts) -> Poly:
    body, inner = opened(atom, facts.within(ranges))
    rest = without(monomial, atom) * atom.poly ** (dict(monomial)[atom] - 1)
    return total(rest * body, {**ranges, **inner}, facts)


def _resolve_equality(atom: Atom, monomial: Monomial, ranges: Ranges, facts: Facts) -> Poly | None:
    """Σᵢ [i = e] f(i) is f(e) if e lies in the range."""
    form, choices = atom.indices[0], []
    for index in ranges:
        if abs(form.coefficient(index)) == 1:
            require_forward(ranges[index], facts)
            inner = facts.within(_others(ranges, index))
            choices.append((inside(form.solve(index), ranges[index], inner), index, inner))
            if choices[-1][0].as_number() is not None:
                break
    if not choices:
        return None
    guard, index, inner = choices[-1]
    if not guard:
        return guard
    if guard.as_number() is None and any(index in a.variables and is_partial(a, p) for a, p in monomial):
        raise UnsupportedError("A term with a denominator or a root would be read outside its sum's range.")
    term = substitute(without(monomial, atom), {index: form.solve(index)}, inner)
    return total(guard * term, _others(ranges, index), facts)


def _resolve_step(atom: Atom, monomial: Monomial, ranges: Ranges, facts: Facts) -> Poly | None:
    """A bound on an index narrows its range."""
    form, rest = atom.indices[0], without(monomial, atom)
    siblings = (other.indices[0] for other in rest.atoms if other.kind is Kind.STEP)
    if (known := step(form, facts.within(ranges).assuming(*siblings)).as_number()) is not None:
        return total(rest * known, ranges, facts)
    for index, span in ranges.items():
        if abs(form.coefficient(index)) != 1:
            continue
        end, others = form.solve(index), _others(ranges, index)
        narrow = Range(end, span.high) if form.coefficient(index) > 0 else Range(span.low, end)
        inner = facts.within(others)
        if not (inner.holds(narrow.length) and inner.holds(span.length - narrow.length)):
            continue
        if (
            index not in without(monomial, atom, index).variables
            and (power := dict(monomial).get(index, 0)) >= 0
        ):
            return total(without(monomial, atom, index) * power_sum(narrow, power), others, facts)
        if all(v.kind is Kind.SYMBOL for v in end.variables) and facts.holds(narrow.length):
            return total(rest, {**ranges, index: narrow}, facts)
    return None


def _cancel_denominator(atom: Atom, monomial: Monomial, ranges: Ranges, facts: Facts) -> Poly | None:
    """Partial fractions inside a sum: t/(c + a·t) = (1 − c/(c + a·t))/a, and likewise for 1/t."""
    denominator = atom.parts[0]
    indexed = [m for m in denominator.terms if not Poly.monomial(m).variables.isdisjoint(ranges)]
    variable = Poly.monomial(indexed[0]).as_atom() if len(indexed) == 1 else None
    powers = dict(monomial)
    if variable is None or variable not in powers or variable.idempotent or variable.cycle is not None:
        return None
    slope = denominator.terms[indexed[0]]
    offset, inverse = denominator - variable.poly * slope, Poly.monomial([(variable, -1)])
    rest = without(monomial, atom) * atom.poly ** (powers[atom] - 1)
    if powers[variable] > 0:
        return total(rest * inverse * (1 - offset * atom.poly) * (1 / slope), ranges, facts)
    if constant := offset.as_number():
        return total(rest * (1 - variable.poly * atom.poly * slope) * (1 / constant), ranges, facts)
    return None


_RULES = {
    Kind.SUM: _merge_inner_sum,
    Kind.EQUAL: _resolve_equality,
    Kind.STEP: _resolve_step,
    Kind.INVERSE: _cancel_denominator,
}


def _linked_indices(monomial: Monomial, ranges: Ranges) -> list[frozenset[Atom]]:
    groups = [frozenset([index]) for index in ranges]
    for atom, _ in monomial:
        touched = [group for group in groups if not group.isdisjoint(atom.variables)]
        if touched:
            groups = [group for group in groups if group not in touched] + [frozenset().union(*touched)]
    return groups


def power_sum(span: Range, power: int) -> Poly:
    """Σ iᵖ, by Bernoulli polynomials."""
    spend(power**2)
    high, low = Poly.of_index(span.high + 1), Poly.of_index(span.low)
    coefficients = (fmpq_poly.bernoulli_poly(power + 1) / (power + 1)).coeffs()
    return Poly.sum((high**k - low**k) * coefficient for k, coefficient in enumerate(coefficients))


def _closed(factors: Monomial, ranges: Ranges, facts: Facts) -> Poly:
    """A connected sum, under the naming of its indices that spells least."""
    if all(atom in ranges and power > 0 for atom, power in factors):  # then there is one index
        return power_sum(next(iter(ranges.values())), sum(power for _, power in factors))
    height = 1 + max(atom.height for atom, _ in factors)
    names = [canonical_index(height, position) for position in range(len(ranges))]
    spellings = []
    for order in _candidate_orders(factors, ranges):
        named = {name: ranges[index] for name, index in zip(names, order, strict=True)}
        renaming = {index: Affine.of(name) for name, index in zip(names, order, strict=True)}
        spellings.append(substitute(Poly.monomial(factors), renaming, facts.within(named)))
    body = min(spellings, key=lambda spelling: sorted(spelling.terms))
    return body.map_terms(
        lambda monomial: (
            Atom(
                Kind.SUM,
                parts=(Poly.monomial(monomial),),
                ranges=named,
                height=height,
                rebuild=lambda ranges, parts, facts: total(parts[0], ranges, facts),
            ).poly
        )
    )


def _candidate_orders(factors: Monomial, ranges: Ranges) -> Iterator[list[Atom]]:
    """Orders of the indices, sorted by range and then by the part that each plays; ties are permuted."""
    colours = dict.fromkeys(ranges, 0)
    roles: dict[Atom, tuple[str, int, tuple[str, ...]]] = {}
    for _ in range(len(ranges) - 1):
        for index in ranges:
            uses = []
            for atom, power in factors:
                if index in atom.variables and atom.kind in (Kind.ENTRY, Kind.RANDOM):
                    spelling = f"{atom}^{power}"
                    for other in atom.variables.intersection(ranges):
                        spelling = spelling.replace(other, "!" if other == index else f"#{colours[other]}")
                    uses.append(spelling)
            roles[index] = str(ranges[index]), colours[index], tuple(sorted(uses))
        ranking = sorted(set(roles.values()))
        colours = {index: ranking.index(roles[index]) for index in ranges}
        if len(ranking) == len(ranges):
            break
    ties = [list(tie) for _, tie in groupby(sorted(ranges, key=colours.__getitem__), key=colours.__getitem__)]
    spend(math.prod(math.factorial(len(tie)) for tie in ties))
    for arrangement in product(*map(permutations, ties)):
        yield list(chain.from_iterable(arrangement))
