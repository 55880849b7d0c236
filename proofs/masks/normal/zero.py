"""Whether a normal form is 0, allowing for denominators, shifted ranges and ordered indices."""

from collections.abc import Iterator
from itertools import combinations, pairwise

from proofs.masks.normal.indices import Affine, Facts, Range, Ranges
from proofs.masks.normal.polynomial import Atom, Kind, Monomial, Poly, fresh_index, is_partial
from proofs.masks.normal.products import product
from proofs.masks.normal.reciprocals import as_fraction
from proofs.masks.normal.substitution import opened, rebuilt, replace_atoms, substitute
from proofs.masks.normal.sums import total

_MAX_PEELED = 16
_ONE = Affine((), 1)


def residue(poly: Poly, facts: Facts) -> Poly:
    """What keeps ``poly`` from being 0. If nothing is left, it vanishes wherever it is defined."""
    if not (poly := as_fraction(poly)[0]):
        return poly
    poly = as_fraction(aligned(poly, facts))[0]
    return Poly() if _vanishes_in_every_order(poly, facts) else poly


def aligned(poly: Poly, facts: Facts) -> Poly:
    """The same value, with every range moved to 1…n where that is known to be safe."""

    def image(atom: Atom) -> Poly | None:
        if not atom.height:
            return None
        if atom.kind is Kind.SUM:
            body, ranges = opened(atom, facts)
            return _aligned_total(aligned(body, facts.within(ranges)), ranges, list(ranges), facts)
        if atom.kind is Kind.PRODUCT:
            body, ranges = opened(atom, facts)
            return _aligned_product(aligned(body, facts.within(ranges)), ranges, facts)
        return rebuilt(atom, aligned, facts)

    return replace_atoms(poly, image)


def _shifted(body: Poly, index: Atom, ranges: Ranges, facts: Facts) -> tuple[Poly, Ranges]:
    """Re-indexed so that the earliest entry is x[i], not x[i + 1]."""
    entries = (atom for atom in body.all_atoms() if atom.kind in (Kind.ENTRY, Kind.RANDOM))
    offset = min((i.constant for a in entries for i in a.indices if i.terms == ((index, 1),)), default=0)
    ranges = {**ranges, index: Range(ranges[index].low + offset, ranges[index].high + offset)}
    return substitute(body, {index: Affine.of(index) - offset}, facts.within(ranges)), ranges


def _aligned_total(body: Poly, ranges: Ranges, pending: list[Atom], facts: Facts) -> Poly:
    if not pending or not body:
        return total(body, ranges, facts)
    index, *later = pending
    body, ranges = _shifted(body, index, ranges, facts)
    span, others = ranges[index], {other: ends for other, ends in ranges.items() if other != index}
    prefixes = [(span.high, 1), (span.low - 1, -1)]
    undefined = any(index in a.variables and is_partial(a, p) for monomial in body.terms for a, p in monomial)
    if undefined or not all(_can_peel(end, facts) for end, _ in prefixes):
        return _aligned_total(body, ranges, later, facts)
    parts = []
    for end, direction in prefixes:
        # Σ₁^{n+c} is Σ₁ⁿ plus, or for c < 0 less, the terms between.
        stem = end if not end.terms and end.constant > _MAX_PEELED else Affine(end.terms)
        if stem != Affine():
            parts.append(_aligned_total(body, {**ranges, index: Range(_ONE, stem)}, later, facts) * direction)
        extra = (end - stem).constant
        for offset in range(min(extra, 0) + 1, max(extra, 0) + 1):
            term = substitute(body, {index: stem + offset}, facts.within(others))
            parts.append(
                _aligned_total(term, others, later, facts) * (direction if extra > 0 else -direction)
            )
    return Poly.sum(parts)


def _can_peel(end: Affine, facts: Facts) -> bool:
    if not end.terms:
        return end.constant >= -_MAX_PEELED
    return abs(end.constant) <= _MAX_PEELED and facts.holds(Affine(end.terms))


def _aligned_product(body: Poly, ranges: Ranges, facts: Facts) -> Poly:
    """Products only give up factors, since taking in another would need a division."""
    [index] = ranges
    body, ranges = _shifted(body, index, ranges, facts)
    span = ranges[index]
    before = 1 - span.low.constant if not span.low.terms else 0
    after = span.high.constant if span.high.terms else 0
    before, after = (max(extra, 0) if extra <= _MAX_PEELED else 0 for extra in (before, after))
    core = Range(span.low + before, span.high - after)
    if not facts.holds(core.length):
        return product(body, index, span, facts)
    result = product(body, index, core, facts)
    for at in [span.low + k for k in range(before)] + [span.high - k for k in range(after)]:
        result *= substitute(body, {index: at}, facts)
    return result


def _vanishes_in_every_order(poly: Poly, facts: Facts) -> bool:
    """Splits sums by the order of their indices, which settles identities about Σ_{j<i}."""
    ordered = [
        next(iter(atom.ranges.values()))
        for atom in poly.atoms
        if atom.kind is Kind.SUM
        and len(atom.ranges) > 1
        and any(a.kind is Kind.STEP for a in atom.parts[0].atoms)
    ]
    if not ordered or not facts.holds(ordered[0].length):
        return not poly
    span = ordered[0]
    chain: list[Atom] = []
    by_length: dict[int, list[Poly]] = {}
    for monomial, coefficient in poly.terms.items():
        body, indices = _opened_over(span, monomial, facts)
        chain += [fresh_index() for _ in range(len(indices) - len(chain))]
        for blocks in _weak_orders(indices):
            links = [Affine.of(link) for link in chain[: len(blocks)]]
            rising = facts.within(dict.fromkeys(chain[: len(blocks)], span)).assuming(
                *(later - earlier - 1 for earlier, later in pairwise(links))
            )
            mapping = {index: link for block, link in zip(blocks, links, strict=True) for index in block}
            by_length.setdefault(len(blocks), []).append(substitute(body, mapping, rising) * coefficient)
    return not any(Poly.sum(terms) for terms in by_length.values())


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
