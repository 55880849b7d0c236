"""Expectations of normal forms.

E[X·rest] is the sum, over the sets B of factors that hold X, of the joint cumulant of B times the
expectation of the factors outside B. A cumulant of independent entries vanishes unless all their indices
coincide, so sums of any length reduce to sums of the same length with fewer indices.
"""

from proofs.masks.budget import spend
from proofs.masks.normal.indicators import coincide
from proofs.masks.normal.indices import Affine, Facts
from proofs.masks.normal.laws import cumulant, family, random_entries, two_point_law
from proofs.masks.normal.polynomial import Atom, Kind, Monomial, Poly, fresh_index, without
from proofs.masks.normal.products import product
from proofs.masks.normal.substitution import fix_entry, opened, substitute
from proofs.masks.normal.sums import total

_MAX_CONDITIONED = 12


def expectation(poly: Poly, facts: Facts) -> Poly:
    steps: dict[Monomial, Poly] = {}
    while poly.random:
        poly = _advanced(poly, facts, steps)
    return poly


def _advanced(poly: Poly, facts: Facts, steps: dict[Monomial, Poly]) -> Poly:
    def of_term(monomial: Monomial) -> Poly:
        random = tuple(factor for factor in monomial if factor[0].random)
        if not random:
            return Poly.monomial(monomial)
        if random not in steps:
            steps[random] = _step(random, facts)
        return Poly.monomial(factor for factor in monomial if not factor[0].random) * steps[random]

    return poly.map_terms(of_term)


def mean_atom(poly: Poly) -> Poly:
    if not poly.random:
        return poly
    return poly.map_terms(
        lambda monomial: (
            Atom(
                Kind.MEAN,
                parts=(Poly.monomial(monomial),),
                nonnegative=Poly.monomial(monomial).nonnegative,
                rebuild=lambda _, parts, facts: mean_atom(parts[0]),
            ).poly
        )
    )


def _step(term: Monomial, facts: Facts) -> Poly:
    """Something with the same expectation and less randomness."""
    tangled = Poly.monomial(factor for factor in term if not _is_plain(*factor))
    hidden = list(random_entries(tangled))
    loose = [atom for atom, power in term if atom.kind is Kind.RANDOM and power > 0]
    if free := [entry for entry in loose if not _may_coincide(entry, hidden, facts)]:
        return _average_entries(free, term, facts)
    for atom, power in term:
        if atom.kind is Kind.SUM and power > 0:
            body, ranges = opened(atom, facts)
            body *= without(term, atom) * atom.poly ** (power - 1)
            return total(_advanced(body, facts.within(ranges), {}), ranges, facts)
    for rule in (_average_product, _condition):
        if (result := rule(term, facts)) is not None:
            return result
    return mean_atom(Poly.monomial(term))


def _is_plain(atom: Atom, power: int) -> bool:
    """Whether the factor is a polynomial in its random entries."""
    if atom.kind is Kind.SUM and atom.random:
        return power > 0 and all(
            _is_plain(*factor) for monomial in atom.parts[0].terms for factor in monomial
        )
    return not atom.random or (atom.kind is Kind.RANDOM and power > 0)


def _may_coincide(entry: Atom, others: list[Atom], facts: Facts) -> bool:
    spend(len(others) // 4)
    name = family(entry)
    return any(family(other) == name and coincide(entry.indices, other.indices, facts) for other in others)


def _average_entries(free: list[Atom], term: Monomial, facts: Facts) -> Poly:
    powers, entries = dict(term), list(random_entries(Poly.monomial(term)))
    if any(entry.variables for entry in entries):
        alone = [e for e in free if not _may_coincide(e, list(random_entries(without(term, e))), facts)]
    else:
        alone = free
    if alone:
        result = without(term, *alone)
        for entry in alone:
            spend(powers[entry])
            result *= cumulant(entry, [powers[entry]])
        return result
    entry = free[0]

    def weighted(monomial: Monomial) -> Poly:
        markers = [atom for atom, _ in monomial if atom.kind is Kind.MARKER]
        block = [marker.source for marker in markers for _ in range(dict(monomial)[marker])]
        spend(sum(block) + powers[entry])
        return without(monomial, *markers) * cumulant(entry, [powers[entry], *block])

    return _marked(without(term, entry), entry, facts).map_terms(weighted)


def _marked(poly: Poly, entry: Atom, facts: Facts) -> Poly:
    """Each factor either stays, or coincides with ``entry`` and leaves a marker of its power.

    Multiplying out lists every set B; equal factors merge on the way, so the work is not exponential.
    """

    def of_term(monomial: Monomial) -> Poly:
        result = Poly.number(1)
        for atom, power in monomial:
            factor = Poly.monomial([(atom, power)])
            if atom.kind is Kind.RANDOM and power > 0 and family(atom) == family(entry):
                marker = Atom(Kind.MARKER, str(power), source=power)
                factor += coincide(entry.indices, atom.indices, facts) * marker.poly
            elif atom.kind is Kind.SUM and _is_plain(atom, power) and atom.random:
                body, ranges = opened(atom, facts)
                factor = total(_marked(body, entry, facts.within(ranges)), ranges, facts) ** power
            result *= factor
        return result

    return poly.map_terms(of_term)


def _is_inner(index: Atom) -> bool:
    """Whether the index belongs to a closed sum or product."""
    return index.kind is Kind.INDEX and index.source is not None


def _average_product(term: Monomial, facts: Facts) -> Poly | None:
    """E Π f(i) = Π E f(i), when no two factors share an entry and the rest of the term shares none with them."""
    products = [(atom, power) for atom, power in term if atom.kind is Kind.PRODUCT and power > 0]
    if not products:
        return None
    [span] = products[0][0].ranges.values()
    products = [(atom, power) for atom, power in products if span in atom.ranges.values()]
    index, body = fresh_index(), Poly.number(1)
    inside = facts.within({index: span})
    for atom, power in products:
        body *= substitute(atom.parts[0], dict.fromkeys(atom.ranges, Affine.of(index)), inside) ** power
    members = list(random_entries(body))
    if not all(
        _separated_by(index, [m for m in members if family(m) == family(member)]) for member in members
    ):
        return None
    rest = Poly.monomial(factor for factor in term if factor not in products)
    for entry in random_entries(rest):
        for member in (m for m in members if family(m) == family(entry)):
            if any(map(_is_inner, entry.variables | member.variables)):
                return None
            shared = total(coincide(entry.indices, member.indices, inside), {index: span}, facts)
            if shared == Poly.number(1) and member.idempotent and body * member.poly == body:
                rest = fix_entry(rest, entry, 1, facts)  # the product is 0 unless this mask is 1
            elif shared:
                return None
    return product(expectation(body, inside), index, span, facts) * rest


def _separated_by(index: Atom, entries: list[Atom]) -> bool:
    """Whether one position of these entries' indices tells the values of ``index`` apart."""
    return any(
        len(set(column)) == 1
        and column[0].coefficient(index)
        and not any(map(_is_inner, column[0].variables))
        for column in zip(*(entry.indices for entry in entries), strict=True)
    )


def _condition(term: Monomial, facts: Facts) -> Poly | None:
    """Averages over the two values of an entry that can equal no other in the term."""
    whole = Poly.monomial(term)
    entries = list(random_entries(whole))
    if len(entries) > _MAX_CONDITIONED:
        return None
    for entry in entries:
        law = two_point_law(entry)
        others = [other for other in entries if other != entry]
        if law and not any(map(_is_inner, entry.variables)) and not _may_coincide(entry, others, facts):
            return Poly.sum(fix_entry(whole, entry, value, facts) * weight for value, weight, _ in law)
    return None
