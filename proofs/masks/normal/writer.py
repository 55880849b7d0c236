"""From the normal form back to SymPy, as readable sums with factored coefficients."""

from collections.abc import Iterator, Mapping
from itertools import chain, count

import sympy as sp

from proofs.evaluate.reals import sympy_rational
from proofs.masks.moments import E
from proofs.masks.normal.indices import Affine, Range
from proofs.masks.normal.polynomial import Atom, Kind, Monomial, Poly
from proofs.masks.normal.reader import Reader
from proofs.masks.normal.reciprocals import as_fraction, factorise

Names = Mapping[Atom, sp.Basic]


def to_sympy(poly: Poly, reader: Reader) -> sp.Expr:
    """Sums get the index names that ``reader`` saw with the same range."""
    return _Writer(reader).poly(poly, {})


def _is_scalar(atom: Atom) -> bool:
    return all(inner.kind in (Kind.SYMBOL, Kind.INVERSE) for inner in atom.poly.all_atoms())


def _indicator(larger: sp.Expr, smaller: sp.Expr, *, strict: bool, in_sum: bool) -> sp.Expr:
    """SymPy would move a Piecewise out of an inner sum, away from its index."""
    if in_sum or larger.has(sp.Piecewise):
        return sp.Heaviside(larger - smaller, int(not strict))
    return sp.Piecewise((1, (sp.Gt if strict else sp.Ge)(larger, smaller)), (0, True))


class _Writer:
    def __init__(self, reader: Reader) -> None:
        self._preferred = reader.index_names
        self._facts = reader.facts
        self._taken = {str(symbol) for symbol in reader.symbols}

    def poly(self, poly: Poly, names: Names) -> sp.Expr:
        scalars = {atom for atom in poly.atoms if _is_scalar(atom)}
        coefficients: dict[Monomial, Poly] = {}
        for monomial, coefficient in poly.terms.items():
            rest = tuple(factor for factor in monomial if factor[0] not in scalars)
            scalar = tuple(factor for factor in monomial if factor[0] in scalars)
            coefficients.setdefault(rest, Poly()).terms[scalar] = coefficient
        terms = []
        for group in _take_like_sums(coefficients):
            # d·α² is the sum of α², which may complete a square.
            share = _per_term(coefficients.get((), Poly()), next(iter(group)))
            if share and (merged := self._merged_sums(group, share, names)) is not None:
                del coefficients[()]
            elif (merged := self._merged_sums(group, Poly(), names)) is None:
                merged = sp.Add(*(self._factored(c, names) * self._atom(a, names) for a, c in group.items()))
            terms.append(merged)
        for rest, coefficient in coefficients.items():
            term = sp.Mul(self._factored(coefficient, names), self._monomial(rest, names))
            terms.append(
                sp.powsimp(term, combine="exp") if any(a.kind is Kind.POWER for a, _ in rest) else term
            )
        return sp.Add(*terms)

    def _merged_sums(self, group: dict[Atom, Poly], share: Poly, names: Names) -> sp.Expr | None:
        """Σ p x² − Σ p² x² reads better as Σ p (1 − p) x². None if the summand does not factor."""
        first = next(iter(group))
        inner = self._named(first, names)
        body = self._factored(Poly.sum(atom.parts[0] * c for atom, c in group.items()) + share, inner)
        outside, inside = body.as_independent(*(inner[index] for index in first.ranges), as_Add=False)
        return None if inside.is_Add else outside * sp.Sum(inside, *self._limits(first, inner))

    def _factored(self, poly: Poly, names: Names) -> sp.Expr:
        numerator, denominator = as_fraction(poly)
        if not numerator:
            return sp.S.Zero
        constant, factors = factorise(numerator)
        factors += [(factor, -power) for factor, power in denominator]
        for position, (factor, power) in enumerate(factors):
            if (form := factor.as_index()) is not None and self._facts.holds(form * -1):
                factors[position], constant = (factor * -1, power), constant * (-1) ** (power % 2)  # d − 1
        return sp.Mul(
            sympy_rational(constant), *(self._expanded(factor, names) ** power for factor, power in factors)
        )

    def _expanded(self, poly: Poly, names: Names) -> sp.Expr:
        return sp.Add(
            *(sympy_rational(c) * self._monomial(monomial, names) for monomial, c in poly.terms.items())
        )

    def _monomial(self, monomial: Monomial, names: Names) -> sp.Expr:
        return sp.Mul(*(self._atom(atom, names) ** power for atom, power in monomial))

    def _index(self, form: Affine, names: Names) -> sp.Expr:
        return self._expanded(Poly.of_index(form), names)

    def _atom(self, atom: Atom, names: Names) -> sp.Expr:
        if atom.kind in (Kind.SYMBOL, Kind.INDEX):
            return names.get(atom, atom.source)
        if atom.ranges:
            return self._binder(atom, self._named(atom, names))
        if atom.kind in (Kind.EQUAL, Kind.STEP):
            form = atom.indices[0]
            left = Affine(tuple(term for term in form.terms if term[1] > 0))
            sides = self._index(left, names), self._index(left - form, names)
            if atom.kind is Kind.EQUAL:
                return sp.KroneckerDelta(*sides)
            return _indicator(*sides, strict=False, in_sum=not atom.variables.isdisjoint(names))
        indices = tuple(self._index(index, names) for index in atom.indices)
        if atom.kind is Kind.ENTRY:
            return atom.source[indices]
        if atom.kind is Kind.RANDOM:
            return atom.source.func(atom.source.args[0], sp.Tuple(*indices), *atom.source.args[2:])
        parts = [self.poly(part, names) for part in atom.parts]
        return {
            Kind.POSITIVE: lambda value: _indicator(value, sp.S.Zero, strict=True, in_sum=bool(names)),
            Kind.INVERSE: lambda value: 1 / value,
            Kind.ROOT: lambda value: sp.root(value, atom.source),
            Kind.POWER: sp.Pow,
            Kind.MEAN: E,
        }.get(atom.kind, atom.source)(*parts)

    def _binder(self, atom: Atom, names: Names) -> sp.Expr:
        if atom.kind is Kind.PRODUCT:
            return sp.Product(self.poly(atom.parts[0], names), *self._limits(atom, names))
        [monomial] = atom.parts[0].terms
        for bound, _ in monomial:
            if (limits := self._triangular_limits(atom, bound, names)) is not None:
                return sp.Sum(self._monomial(tuple(f for f in monomial if f[0] != bound), names), *limits)
        return sp.Sum(self._monomial(monomial, names), *self._limits(atom, names))

    def _limits(self, atom: Atom, names: Names) -> list[tuple[sp.Expr, ...]]:
        return [self._limit(index, span, names) for index, span in reversed(list(atom.ranges.items()))]

    def _limit(self, index: Atom, span: Range, names: Names) -> tuple[sp.Expr, ...]:
        return names[index], self._index(span.low, names), self._index(span.high, names)

    def _triangular_limits(self, atom: Atom, bound: Atom, names: Names) -> list[tuple[sp.Expr, ...]] | None:
        """Turns a factor [j ≤ i] or [j < i], for two indices with one range, into j's upper limit."""
        if bound.kind is not Kind.STEP or bound.indices[0].constant not in (0, -1):
            return None
        form = bound.indices[0]
        if sorted(c for _, c in form.terms) != [-1, 1] or not form.variables <= atom.ranges.keys():
            return None
        inner, outer = sorted(form.variables, key=form.coefficient)
        if atom.ranges[inner] != atom.ranges[outer]:
            return None
        first = self._limit(inner, Range(atom.ranges[inner].low, form.solve(inner)), names)
        return [first, *(limit for limit in self._limits(atom, names) if limit[0] != names[inner])]

    def _named(self, atom: Atom, names: Names) -> Names:
        chosen = dict(names)
        for index, span in atom.ranges.items():
            used = self._taken | {str(name) for name in chosen.values()}
            candidates = chain(self._preferred.get(span, ()), _spare_names())
            chosen[index] = next(name for name in candidates if str(name) not in used)
        return chosen


def _spare_names() -> Iterator[sp.Symbol]:
    for name in chain("ijklmn", (f"i{number}" for number in count(1))):
        yield sp.Symbol(name, integer=True)


def _per_term(constant: Poly, total: Atom) -> Poly:
    """``constant`` over the length of the sum, or 0 if that leaves a denominator."""
    [span] = total.ranges.values()
    length = Poly.of_index(span.length).as_atom()
    if length is None or any(dict(monomial).get(length, 0) < 1 for monomial in constant.terms):
        return Poly()
    return constant * Poly.monomial([(length, -1)])


def _take_like_sums(coefficients: dict[Monomial, Poly]) -> list[dict[Atom, Poly]]:
    """Removes and returns the groups of lone sums that run over the same indices."""
    groups: dict[tuple[tuple[Atom, Range], ...], dict[Atom, Poly]] = {}
    for monomial, coefficient in coefficients.items():
        atom = Poly.monomial(monomial).as_atom()
        if atom is not None and atom.kind is Kind.SUM and len(atom.ranges) == 1:
            groups.setdefault(tuple(atom.ranges.items()), {})[atom] = coefficient
    shared = [group for group in groups.values() if len(group) > 1]
    for atom in chain.from_iterable(shared):
        del coefficients[((atom, 1),)]
    return shared
