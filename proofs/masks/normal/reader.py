"""From SymPy to the normal form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import sympy as sp
from flint import fmpq

from proofs.errors import UndefinedError, UnsupportedError
from proofs.exact import rational
from proofs.masks.budget import spend
from proofs.masks.moments import E, Moment
from proofs.masks.normal.expectation import expectation
from proofs.masks.normal.functions import applied
from proofs.masks.normal.indicators import coincide, comparison, heaviside, inside
from proofs.masks.normal.indices import Affine, Facts, Range
from proofs.masks.normal.laws import family, random_entries, random_entry, two_point_law
from proofs.masks.normal.polynomial import Atom, Kind, Poly, fresh_index, is_partial
from proofs.masks.normal.powers import power
from proofs.masks.normal.products import product
from proofs.masks.normal.substitution import fix_entry
from proofs.masks.normal.sums import SHORT, require_forward, total
from proofs.masks.syntax import BINDERS, Survey, is_scalar_variable
from proofs.masks.variables import Bernoulli, RandomEntry

_MAX_INTERPOLATED = 3


@dataclass(frozen=True)
class Place:
    """Where in an expression the reader stands."""

    facts: Facts
    indices: Mapping[sp.Basic, Affine] = field(default_factory=dict)
    ranges: Mapping[Atom, Range] = field(default_factory=dict)
    averaged: bool = False
    always_read: bool = True


class Reader:
    """Reads the surveyed expressions. Ranges of up to ``unroll`` terms are written out.

    ``fixed`` gives values to integer symbols, and ``facts`` adds to what their own assumptions say.
    """

    def __init__(
        self,
        found: Survey,
        *,
        unroll: int = SHORT,
        fixed: Mapping[sp.Basic, Affine] | None = None,
        facts: Facts | None = None,
    ) -> None:
        self._unroll = unroll
        self._fixed = fixed or {}
        self._rates = {entry.args[2] for entry in found.of_type(Bernoulli)}
        integers = set(found.integers)
        self.symbols = {symbol: self._symbol(symbol, symbol in integers) for symbol in found.free}
        self.facts = (facts or Facts()).assuming(
            *(form.substitute(self.substitutions) for s in found.integers for form in self._signs(s))
        )
        self.index_names: dict[Range, list[sp.Basic]] = {}
        self.defined: list[Poly] = []
        """Parts that are defined wherever the expressions are, even if they cancel."""
        self.rates: list[Poly] = []
        """Values of rates that are functions of an index, which lie in [0, 1] wherever the expressions are defined."""
        self.whole_domain = True
        """False once a part of either kind was met in a sum or a branch, where it cannot be listed."""
        self.exact_domain = True
        """False once a denominator was taken out of a sum that may be empty, where it may be 0."""
        self._read: dict[tuple[Any, ...], Poly] = {}

    @property
    def substitutions(self) -> dict[Atom, Affine]:
        return {self.symbols[symbol]: value for symbol, value in self._fixed.items()}

    def _symbol(self, symbol: sp.Basic, integer: bool) -> Atom:
        return Atom(
            Kind.SYMBOL,
            f"{symbol}#{symbol.dummy_index}" if symbol.is_Dummy else str(symbol),
            source=symbol,
            integer=integer,
            nonnegative=bool(symbol.is_nonnegative) or symbol in self._rates,
            nonzero=symbol.is_zero is False,
        )

    def _signs(self, symbol: sp.Basic) -> list[Affine]:
        form = Affine.of(self.symbols[symbol])
        bounds = {
            "nonnegative": form,
            "positive": form - 1,
            "nonpositive": form * -1,
            "negative": form * -1 - 1,
        }
        return [bound for mark, bound in bounds.items() if getattr(symbol, f"is_{mark}")]

    def read(self, node: sp.Basic, place: Place | None = None) -> Poly:
        """An expression's normal form, or a condition's indicator."""
        place = place or Place(self.facts)
        key = node, *place.indices.items(), place.averaged, place.always_read
        if key not in self._read:
            spend(3)
            self._read[key] = self._read_node(node, place)
        return self._read[key]

    def _read_node(self, node: sp.Basic, place: Place) -> Poly:
        if node.is_Rational or node.is_Float:
            number = rational(node, "A float")
            return Poly.number(fmpq(number.numerator, number.denominator))
        if is_scalar_variable(node):
            value = place.indices.get(node, self._fixed.get(node))
            return self.symbols[node].poly if value is None else Poly.of_index(value)
        if isinstance(node, sp.Indexed | RandomEntry):
            return self._entry(node, place)
        if isinstance(node, BINDERS):
            return self._binder(node, list(node.limits), place)
        if isinstance(node, Moment):
            return self._moment(node, replace(place, averaged=True))
        if isinstance(node, sp.Piecewise):
            return self._piecewise(node, replace(place, always_read=False))
        if node is sp.pi:
            return Atom(Kind.FUNCTION, "pi", source=lambda: sp.pi, nonnegative=True, nonzero=True).poly
        if node is sp.E:
            return applied(sp.exp, (Poly.number(1),))
        if node in (sp.true, sp.false):
            return Poly.number(int(bool(node)))
        if node in (sp.nan, sp.zoo):
            raise UndefinedError("The expression divides by zero.")
        if isinstance(node, sp.exp) and node.has(sp.Sum) and node.has(RandomEntry) and place.averaged:
            return self._random_exponential(node.args[0], place)
        return self._operation(node, place)

    def _operation(self, node: sp.Basic, place: Place) -> Poly:
        known = sp.Add, sp.Mul, sp.Pow, sp.And, sp.Or, sp.Not, sp.Rel, sp.Function, sp.Max, sp.Min
        if not isinstance(node, known):
            raise UnsupportedError(f"{type(node).__name__} is not supported.")
        parts = tuple(self.read(argument, place) for argument in node.args)
        if node.is_Add:
            return Poly.sum(parts)
        if isinstance(node, sp.Mul | sp.And):
            return _product_of(parts)
        if isinstance(node, sp.Or | sp.Not):
            none_holds = _product_of(tuple(1 - part for part in parts))
            return none_holds if isinstance(node, sp.Not) else 1 - none_holds
        if node.is_Pow and node.exp.is_Integer and node.exp.p >= 0:
            return parts[0] ** int(node.exp)
        build: Callable[[tuple[Poly, ...]], Poly] = partial(applied, node.func)
        if node.is_Pow:
            build = lambda parts: power(parts[0], parts[1], place.facts)  # noqa: E731
        elif isinstance(node, sp.Rel | sp.KroneckerDelta):
            relation = getattr(node, "rel_op", "==")
            build = lambda parts: comparison(parts[0] - parts[1], relation, place.facts)  # noqa: E731
        elif isinstance(node, sp.Heaviside):
            build = lambda parts: heaviside(parts[0], parts[1], place.facts)  # noqa: E731
        result = _interpolated(build, parts, place.facts) if place.averaged else build(parts)
        if result.partial:
            self._restrict(self.defined, result, place)
        return result

    def _restrict(self, parts: list[Poly], part: Poly, place: Place) -> None:
        if place.always_read:
            parts.append(part)
        else:
            self.whole_domain = False

    def index(self, node: sp.Basic, place: Place) -> Affine:
        form = self.read(node, place).as_index()
        if form is None:
            raise UnsupportedError(f"The index or limit {node} is not a sum of whole multiples of symbols.")
        return form

    def _entry(self, node: sp.Basic, place: Place) -> Poly:
        indices = tuple(self.index(index, place) for index in node.indices)
        if isinstance(node, sp.Indexed):
            return _array_entry(node.base, indices, bool(node.is_nonnegative) or node.base in self._rates)
        if not isinstance(node, Bernoulli):
            return random_entry(node, indices, ())
        rate = self.read(node.rate, place)
        if isinstance(node.args[2], sp.Lambda):
            self._restrict(self.rates, rate, place)
        return rate if node.args[2] in (0, 1) else random_entry(node, indices, (rate,))

    def _moment(self, node: Moment, place: Place) -> Poly:
        parts = [self.read(argument, place) for argument in node.args]
        if isinstance(node, E):
            return expectation(parts[0], place.facts)
        means = [expectation(part, place.facts) for part in parts]
        return expectation(parts[0] * parts[-1], place.facts) - means[0] * means[-1]

    def _piecewise(self, node: sp.Piecewise, place: Place) -> Poly:
        result, unmatched = Poly(), Poly.number(1)
        for value, condition in node.args:
            holds = self.read(condition, place)
            taken, unmatched = unmatched * holds, unmatched * (1 - holds)
            branch = self.read(value, place) if taken else Poly()
            if holds.partial or (branch.partial and taken != Poly.number(1)):
                raise UnsupportedError("A branch of a Piecewise has a denominator, a root or a logarithm.")
            result += taken * branch
            if not unmatched:
                return result
        raise UnsupportedError("A Piecewise needs a last branch whose condition is True.")

    def _random_exponential(self, exponent: sp.Expr, place: Place) -> Poly:
        """exp Σ = Π exp, whose factors are independent."""
        factors = []
        for term in sp.Add.make_args(exponent):
            sums = [factor for factor in sp.Mul.make_args(term) if isinstance(factor, sp.Sum)]
            scale = sp.Mul(*(factor for factor in sp.Mul.make_args(term) if factor not in sums))
            if len(sums) == 1 and not scale.has(*sums[0].variables):
                factors.append(
                    self.read(sp.Product(sp.exp(scale * sums[0].function), *sums[0].limits), place)
                )
            else:
                factors.append(self._operation(sp.exp(term, evaluate=False), place))
        return _product_of(tuple(factors))

    def enter(self, symbol: sp.Basic, span: Range, place: Place) -> tuple[Place, Atom]:
        """The place inside a sum or product over ``symbol``, and the index that stands for it there."""
        self.index_names.setdefault(span, []).append(symbol)
        index = fresh_index()
        indices, ranges = {**place.indices, symbol: Affine.of(index)}, {**place.ranges, index: span}
        return Place(
            place.facts.within({index: span}), indices, ranges, place.averaged, always_read=False
        ), index

    def _binder(self, node: sp.Basic, limits: list[sp.Tuple], place: Place) -> Poly:
        if not limits:
            return self.read(node.function, place)
        symbol, low, high = limits[-1]
        span = Range(self.index(low, place), self.index(high, place))
        if not span.length.terms and 0 <= span.length.constant <= self._unroll:
            spend(span.length.constant)
            places = (
                replace(place, indices={**place.indices, symbol: span.low + offset})
                for offset in range(span.length.constant)
            )
            terms = tuple(self._binder(node, limits[:-1], inner) for inner in places)
            return Poly.sum(terms) if isinstance(node, sp.Sum) else _product_of(terms)
        inner, index = self.enter(symbol, span, place)
        body = self._binder(node, limits[:-1], inner)
        if not place.facts.holds(span.length - 1):
            self._allow_empty(body, index)
        if isinstance(node, sp.Product):
            return product(body, index, span, place.facts)
        if span.variables.isdisjoint(place.ranges):
            return total(body, {index: span}, place.facts)
        return _dependent_total(body, index, span, place)

    def _allow_empty(self, body: Poly, index: Atom) -> None:
        """An empty sum is defined whatever its summand is, but a factor taken out of it may not be."""
        for factor in (f for m in body.terms for f in m if is_partial(*f) and index not in f[0].variables):
            atoms = list(factor[0].poly.all_atoms())
            if any(atom.kind not in (Kind.SYMBOL, Kind.INVERSE) or atom.integer for atom in atoms):
                raise UnsupportedError(
                    "A sum that may be empty holds a denominator or a root that does not depend on its index; "
                    "move that factor outside, or declare the sum's length positive."
                )
            self.exact_domain = False


def _product_of(factors: tuple[Poly, ...]) -> Poly:
    result = Poly.number(1)
    for factor in factors:
        result *= factor
    return result


def _array_entry(base: sp.IndexedBase, indices: tuple[Affine, ...], nonnegative: bool) -> Poly:
    return Atom(
        Kind.ENTRY,
        str(base.label),
        source=base,
        indices=indices,
        nonnegative=nonnegative,
        nonzero=base.assumptions0.get("zero") is False,
        rebuild=lambda indices, _, facts: _array_entry(base, indices, nonnegative),
    ).poly


def _interpolated(build: Callable[[tuple[Poly, ...]], Poly], parts: tuple[Poly, ...], facts: Facts) -> Poly:
    """A function of a few two-valued entries is a polynomial in them: f(r) = (1 − r) f(0) + r f(1)."""
    entries = [entry for part in parts for entry in random_entries(part)]
    entries = list(dict.fromkeys(entries))
    loose = all(atom.kind is Kind.RANDOM or not atom.random for part in parts for atom in part.atoms)
    if not entries or not loose or len(entries) > _MAX_INTERPOLATED or not all(map(two_point_law, entries)):
        return build(parts)
    entry = entries[0]
    if any(family(e) == family(entry) and coincide(e.indices, entry.indices, facts) for e in entries[1:]):
        return build(parts)
    return Poly.sum(
        _interpolated(build, tuple(fix_entry(part, entry, value, facts) for part in parts), facts) * indicator
        for value, _, indicator in two_point_law(entry)
    )


def _dependent_total(body: Poly, index: Atom, span: Range, place: Place) -> Poly:
    """A sum such as Σ_{j<i}, as the sum over a fixed range of the terms with j < i."""
    require_forward(span, place.facts)
    if any(index in a.variables and is_partial(a, p) for monomial in body.terms for a, p in monomial):
        raise UnsupportedError("A sum whose limit is another sum's index has a denominator or a root.")
    low, high = span.low, span.high
    for outer, ends in reversed(list(place.ranges.items())):
        low = low.substitute({outer: ends.low if low.coefficient(outer) > 0 else ends.high})
        high = high.substitute({outer: ends.high if high.coefficient(outer) > 0 else ends.low})
    fixed = [ends for ends in place.ranges.values() if ends.variables.isdisjoint(place.ranges)]
    for hull in (*fixed, Range(low, high)):
        if place.facts.holds(span.low - hull.low) and place.facts.holds(hull.high - span.high):
            guard = inside(Affine.of(index), span, place.facts.within({index: hull}))
            return total(guard * body, {index: hull}, place.facts)
    raise UnsupportedError("The limits of an inner sum have no known bounds.")
