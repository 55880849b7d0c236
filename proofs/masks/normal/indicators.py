"""Conditions as atoms that are 1 where they hold and 0 elsewhere."""

from proofs.masks.normal.indices import Affine, Facts, Range
from proofs.masks.normal.polynomial import Atom, Kind, Poly
from proofs.masks.normal.reciprocals import content


def equal(form: Affine, facts: Facts) -> Poly:
    """[form = 0]"""
    known = facts.is_zero(form)
    if known is not None:
        return Poly.number(int(known))
    return Atom(
        Kind.EQUAL,
        indices=(form.oriented(),),
        idempotent=True,
        nonnegative=True,
        rebuild=lambda indices, _, facts: equal(indices[0], facts),
    ).poly


def step(form: Affine, facts: Facts) -> Poly:
    """[form ≥ 0]"""
    if facts.holds(form):
        return Poly.number(1)
    if facts.holds(form * -1 - 1):
        return Poly()
    return Atom(
        Kind.STEP,
        indices=(form.tightened(),),
        idempotent=True,
        nonnegative=True,
        rebuild=lambda indices, _, facts: step(indices[0], facts),
    ).poly


def inside(form: Affine, span: Range, facts: Facts) -> Poly:
    return step(form - span.low, facts) * step(span.high - form, facts)


def coincide(first: tuple[Affine, ...], second: tuple[Affine, ...], facts: Facts) -> Poly:
    result = Poly.number(1)
    for a, b in zip(first, second, strict=True):
        if a != b and not (result := result * equal(a - b, facts)):
            break
    return result


def positive(value: Poly, facts: Facts) -> Poly:
    """[value > 0]"""
    if (number := value.as_number()) is not None:
        return Poly.number(int(number > 0))
    value *= 1 / abs(content(value))
    if (form := value.as_index()) is not None:
        return step(form - 1, facts)
    return Atom(
        Kind.POSITIVE,
        parts=(value,),
        idempotent=True,
        nonnegative=True,
        rebuild=lambda _, parts, facts: positive(parts[0], facts),
    ).poly


def heaviside(value: Poly, at_zero: Poly, facts: Facts) -> Poly:
    return comparison(value, ">=", facts) * at_zero + positive(value, facts) * (1 - at_zero)


def comparison(value: Poly, relation: str, facts: Facts) -> Poly:
    """[value ``relation`` 0], for a relation spelled as in Python."""
    if relation in ("==", "!=") and (form := value.as_index()) is not None:
        return equal(form, facts) if relation == "==" else 1 - equal(form, facts)
    if relation in (">=", "<=") and (form := value.as_index()) is not None:
        return step(form if relation == ">=" else form * -1, facts)
    above, below = positive(value, facts), positive(value * -1, facts)
    return {
        ">": above, "<": below, "!=": above + below, "<=": 1 - above, ">=": 1 - below, "==": 1 - above - below,
    }[relation]  # fmt: skip
