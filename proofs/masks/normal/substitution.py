"""Replacing indices or atoms, and bringing the result back to normal form."""

from collections.abc import Callable, Mapping

from proofs.masks.normal.indices import Affine, Facts, Range
from proofs.masks.normal.polynomial import Atom, Monomial, Poly, fresh_index
from proofs.masks.normal.reciprocals import integer_power


def replace_atoms(poly: Poly, image: Callable[[Atom], Poly | None]) -> Poly:
    """Each outermost atom by its image, where it has one."""
    images = {atom: new for atom in poly.atoms if (new := image(atom)) is not None}

    def replaced(monomial: Monomial) -> Poly:
        result = Poly.monomial(factor for factor in monomial if factor[0] not in images)
        for atom, power in monomial:
            if atom in images:
                result *= integer_power(images[atom], power)
        return result

    return poly.map_terms(replaced) if images else poly


def substitute(poly: Poly, mapping: Mapping[Atom, Affine], facts: Facts) -> Poly:
    """All the given indices at once."""

    def image(atom: Atom) -> Poly | None:
        if atom.variables.isdisjoint(mapping):
            return None
        if atom in mapping:
            return Poly.of_index(mapping[atom])
        if atom.ranges:
            body, ranges = opened(atom, facts, mapping)
            return atom.rebuild(ranges, (body,), facts)
        indices = tuple(index.substitute(mapping) for index in atom.indices)
        return atom.rebuild(indices, tuple(substitute(part, mapping, facts) for part in atom.parts), facts)

    return replace_atoms(poly, image)


def opened(
    atom: Atom, facts: Facts, mapping: Mapping[Atom, Affine] | None = None
) -> tuple[Poly, dict[Atom, Range]]:
    """The body of a sum or a product in fresh indices, and their ranges."""
    mapping = mapping or {}
    names = {index: fresh_index() for index in atom.ranges}
    ranges = {names[index]: span.substitute(mapping) for index, span in atom.ranges.items()}
    renaming = {index: Affine.of(name) for index, name in names.items()}
    return substitute(atom.parts[0], {**mapping, **renaming}, facts.within(ranges)), ranges


def rebuilt(atom: Atom, change: Callable[[Poly, Facts], Poly], facts: Facts) -> Poly:
    """The atom with ``change`` applied to each of its parts."""
    if atom.ranges:
        body, ranges = opened(atom, facts)
        return atom.rebuild(ranges, (change(body, facts.within(ranges)),), facts)
    return atom.rebuild(atom.indices, tuple(change(part, facts) for part in atom.parts), facts)


def fix_entry(poly: Poly, entry: Atom, value: int, facts: Facts) -> Poly:
    """The polynomial where one random entry, spelled exactly so, takes ``value``."""

    def image(atom: Atom) -> Poly | None:
        if atom == entry:
            return Poly.number(value)
        if not atom.random or entry not in atom:
            return None
        return rebuilt(atom, lambda part, inner: fix_entry(part, entry, value, inner), facts)

    return replace_atoms(poly, image)
