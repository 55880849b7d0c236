"""Moving sums and products to one range, so that Σ₀ⁿ⁻¹ x[i + 1] and Σ₁ⁿ x[i] are spelled alike."""

from proofs.masks.normal.indicators import equal, step
from proofs.masks.normal.indices import Affine, Facts, Range, Ranges
from proofs.masks.normal.polynomial import Atom, Kind, Poly, is_partial
from proofs.masks.normal.products import product
from proofs.masks.normal.substitution import opened, rebuilt, replace_atoms, substitute
from proofs.masks.normal.sums import total

_MAX_PEELED = 16
_MAX_PASSES = 4
_ONE = Affine((), 1)


def aligned(poly: Poly, facts: Facts) -> Poly:
    """The same value, with every range moved to 1…n where that is known to be safe."""
    for _ in range(_MAX_PASSES):  # a term split off one sum may narrow the range of another
        poly, before = _aligned_once(poly, facts), poly
        if poly == before:
            break
    return poly


def _aligned_once(poly: Poly, facts: Facts) -> Poly:
    def image(atom: Atom) -> Poly | None:
        if not atom.height:
            return None
        if atom.kind is Kind.SUM:
            body, ranges = opened(atom, facts)
            return _aligned_total(_aligned_once(body, facts.within(ranges)), ranges, list(ranges), facts)
        if atom.kind is Kind.PRODUCT:
            body, ranges = opened(atom, facts)
            return _aligned_product(_aligned_once(body, facts.within(ranges)), ranges, facts)
        return rebuilt(atom, _aligned_once, facts)

    return replace_atoms(poly, image)


def _shifted(body: Poly, index: Atom, ranges: Ranges, facts: Facts) -> tuple[Poly, Ranges]:
    """Re-indexed so that the earliest entry is x[i], not x[i + 1]."""
    entries = (atom for atom in body.all_atoms() if atom.kind in (Kind.ENTRY, Kind.RANDOM))
    offset = min((i.constant for a in entries for i in a.indices if i.terms == ((index, 1),)), default=0)
    ranges = {**ranges, index: Range(ranges[index].low + offset, ranges[index].high + offset)}
    return substitute(body, {index: Affine.of(index) - offset}, facts.within(ranges)), ranges


def _aligned_total(body: Poly, ranges: Ranges, pending: list[Atom], facts: Facts) -> Poly:
    if not pending or not body:
        return total(replace_atoms(body, lambda atom: _plain_order(atom, ranges, facts)), ranges, facts)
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
        stem = end if end.constant > _MAX_PEELED else Affine(end.terms)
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


def _plain_order(atom: Atom, ranges: Ranges, facts: Facts) -> Poly | None:
    """[j ≤ i + c] as [j < i] and the diagonals between."""
    if atom.kind is not Kind.STEP or len(atom.variables) != 2 or not atom.variables <= ranges.keys():
        return None
    gap, slack = Affine(atom.indices[0].terms), atom.indices[0].constant + 1
    if not 0 < abs(slack) <= _MAX_PEELED:
        return None
    diagonals = Poly.sum(equal(gap + offset, facts) for offset in range(min(slack, 0), max(slack, 0)))
    return step(gap - 1, facts) + diagonals * (1 if slack > 0 else -1)
