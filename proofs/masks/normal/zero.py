"""Whether a normal form is 0, allowing for denominators, hyperbolic functions, shifted ranges and orders."""

from collections.abc import Iterator
from itertools import combinations, pairwise

import sympy as sp
from flint import fmpq

from proofs.masks.normal.alignment import aligned
from proofs.masks.normal.indices import Affine, Facts, Range
from proofs.masks.normal.polynomial import Atom, Kind, Monomial, Poly, fresh_index, without
from proofs.masks.normal.powers import exponential
from proofs.masks.normal.reciprocals import as_fraction, reciprocal
from proofs.masks.normal.substitution import opened, rebuilt, replace_atoms, substitute
from proofs.masks.normal.sums import power_sum

_HYPERBOLIC = sp.sinh, sp.cosh, sp.tanh
_HALF = Poly.number(fmpq(1, 2))


def residue(poly: Poly, facts: Facts) -> Poly:
    """What keeps ``poly`` from being 0. If nothing is left, it vanishes wherever it is defined."""
    if not (poly := as_fraction(poly)[0]):
        return poly
    poly = as_fraction(aligned(_in_exponentials(poly, facts), facts))[0]
    return Poly() if _vanishes_in_every_order(poly, facts) else poly


def _in_exponentials(poly: Poly, facts: Facts) -> Poly:
    def image(atom: Atom) -> Poly | None:
        if atom.source in _HYPERBOLIC:
            operand = _in_exponentials(atom.parts[0], facts)
            rising, falling = exponential(operand), exponential(operand * -1)
            if atom.source is sp.tanh:
                return (rising - falling) * reciprocal(rising + falling)
            return (rising - falling if atom.source is sp.sinh else rising + falling) * _HALF
        holds_one = any(inner.source in _HYPERBOLIC for inner in atom.poly.all_atoms())
        return rebuilt(atom, _in_exponentials, facts) if holds_one else None

    return replace_atoms(poly, image)


def _vanishes_in_every_order(poly: Poly, facts: Facts) -> bool:
    """Splits sums by the order of their indices, which settles identities about Σ_{j<i}."""
    ordered = [
        next(iter(atom.ranges.values()))
        for atom in poly.atoms
        if len(atom.ranges) > 1 and any(a.kind is Kind.STEP for a in atom.parts[0].atoms)
    ]
    if not ordered or not facts.holds(ordered[0].length):
        return not poly
    span = ordered[0]
    terms = [(*_opened_over(span, monomial, facts), c) for monomial, c in poly.terms.items()]
    chain = [fresh_index() for _ in range(max(len(indices) for _, indices, _ in terms))]
    # summands[n] is summed over the rising chains of n indices.
    summands: list[list[Poly]] = [[] for _ in range(len(chain) + 1)]
    for body, indices, coefficient in terms:
        for blocks in _weak_orders(indices):
            mapping = {index: Affine.of(chain[n]) for n, block in enumerate(blocks) for index in block}
            rising = _rising(chain[: len(blocks)], span, facts)
            summands[len(blocks)].append(substitute(body, mapping, rising) * coefficient)
    for length in reversed(range(len(summands))):
        for monomial, coefficient in Poly.sum(summands[length]).terms.items():
            shorter = _without_idle_link(monomial, chain[:length], span, facts)
            if shorter is None:
                return False
            summands[length - 1].append(shorter * coefficient)
    return True


def _rising(chain: list[Atom], span: Range, facts: Facts) -> Facts:
    gaps = (Affine.of(later) - Affine.of(earlier) - 1 for earlier, later in pairwise(chain))
    return facts.within(dict.fromkeys(chain, span)).assuming(*gaps)


def _without_idle_link(monomial: Monomial, chain: list[Atom], span: Range, facts: Facts) -> Poly | None:
    """Sums out an index of the chain that no entry depends on."""
    ends = [span.low - 1, *map(Affine.of, chain), span.high + 1]
    for position, link in enumerate(chain):
        rest, power = without(monomial, link), dict(monomial).get(link, 0)
        if link not in rest.variables and power >= 0:
            between = power_sum(Range(ends[position] + 1, ends[position + 2] - 1), power)
            closing_up = {later: Affine.of(earlier) for earlier, later in pairwise(chain[position:])}
            return substitute(rest * between, closing_up, _rising(chain[:-1], span, facts))
    return None


def _opened_over(span: Range, monomial: Monomial, facts: Facts) -> tuple[Poly, list[Atom]]:
    sums = [(a, p) for a, p in monomial if a.kind is Kind.SUM and p > 0 and set(a.ranges.values()) == {span}]
    body = Poly.monomial(factor for factor in monomial if factor not in sums)
    indices: list[Atom] = []
    for atom, power in sums:
        for _ in range(power):
            inner, ranges = opened(atom, facts)
            body *= inner
            indices += ranges
    return body, indices


def _weak_orders(indices: list[Atom]) -> Iterator[list[tuple[Atom, ...]]]:
    if not indices:
        yield []
    for size in range(1, len(indices) + 1):
        for first in combinations(indices, size):
            for rest in _weak_orders([index for index in indices if index not in first]):
                yield [first, *rest]
