"""The kinds of number that probabilities and moments are computed in, and the way from and to SymPy."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import sympy as sp
from flint import arb, fmpq, fmpq_mpoly_ctx

from proofs.errors import LimitError
from proofs.evaluate.reals import sympy_rational
from proofs.networks.ball import Ball

MAX_TERMS = 50_000
"""The most terms in a symbolic result."""
MAX_PRODUCT_WORDS = 1 << 25
"""Bounds the memory that one product of polynomials can take."""
MAX_SPARSE_PRODUCTS = 2_000_000
_MOST_DENSE_UNKNOWNS = 64


def unknowns(expressions: Iterable[sp.Expr]) -> list[sp.Expr]:
    """What ``expressions`` are polynomials in: symbols, and parts such as relu(x), 1/ρ or √2."""
    found, seen, pending = [], set(), list(expressions)
    while pending:  # shared parts are visited once, unlike in SymPy's own traversals
        node = pending.pop()
        if node in seen or node.is_Rational:
            continue
        seen.add(node)
        if node.is_Add or node.is_Mul:
            pending.extend(node.args)
        elif node.is_Pow and node.exp.is_Integer and node.exp > 0:
            pending.append(node.base)
        else:
            found.append(node)
    return found


def _operands(value: sp.Expr) -> Sequence[sp.Expr]:
    return [value.base] * int(value.exp) if value.is_Pow else list(value.args)


class Ring:
    """Fractions, or balls where an activation makes them. Subclasses add unknowns."""

    def lift(self, value: sp.Expr) -> Any:
        return fmpq(value.p, value.q)

    def lower(self, value: Any) -> sp.Expr:
        return Ball.of(value) if isinstance(value, arb) else sympy_rational(value)


NUMBERS = Ring()


class Polynomials(Ring):
    """flint's polynomials in ``symbols``, and in ``spare`` variables that never reach SymPy."""

    def __init__(self, symbols: Sequence[sp.Expr], spare: int = 0) -> None:
        self.symbols = symbols
        self.context = fmpq_mpoly_ctx.get(("v", len(symbols) + spare))
        self.words = 3 + self.context.nvars() // 8
        if self.context.nvars() * self.words > MAX_PRODUCT_WORDS:
            raise too_many_terms()
        self.variables = self.context.gens()
        self._known = dict(zip(symbols, self.variables, strict=False))

    def lift(self, value: sp.Expr) -> Any:
        if value not in self._known:
            if value.is_Rational:
                return self.context.constant(super().lift(value))
            parts = map(self.lift, _operands(value))
            self._known[value] = reduce(operator.add if value.is_Add else self.multiply, parts)
        return self._known[value]

    def allow_product(self, first: Any, second: Any) -> None:
        if len(first) * len(second) * self.words > MAX_PRODUCT_WORDS:
            raise too_many_terms()

    def multiply(self, first: Any, second: Any) -> Any:
        self.allow_product(first, second)
        return first * second

    def lower(self, value: Any) -> sp.Expr:
        value = value + self.context.constant(0)
        if len(value) > MAX_TERMS:
            raise too_many_terms()
        return sp.Add(
            *(
                sp.Mul(
                    NUMBERS.lower(coefficient),
                    *(symbol ** int(n) for symbol, n in zip(self.symbols, powers, strict=False) if n),
                )
                for powers, coefficient in value.terms()
            )
        )


def too_many_terms() -> LimitError:
    return LimitError(
        f"The symbolic result would be past the limit of {MAX_TERMS:,} terms; use fewer symbols, a lower "
        "order or a smaller network."
    )


@dataclass(frozen=True)
class Sparse:
    """A coefficient for each monomial, which is the sorted numbers of its factors.

    flint has no polynomials in several variables over balls, and stores an exponent for every variable.
    """

    terms: dict[tuple[int, ...], Any]

    def __add__(self, other: Any) -> "Sparse":
        return _collected([*self.terms.items(), *_terms(other).items()])

    def __mul__(self, other: Any) -> "Sparse":
        if not isinstance(other, Sparse):
            return Sparse({monomial: value * other for monomial, value in self.terms.items()})
        if len(self.terms) * len(other.terms) > MAX_SPARSE_PRODUCTS:
            raise too_many_terms()
        return _collected(
            (tuple(sorted(a + b)), u * v) for a, u in self.terms.items() for b, v in other.terms.items()
        )

    __radd__ = __add__
    __rmul__ = __mul__


def _terms(value: Any) -> dict[tuple[int, ...], Any]:
    return value.terms if isinstance(value, Sparse) else {(): value}


def _collected(terms: Iterable[tuple[Any, Any]]) -> Sparse:
    sums: dict[Any, Any] = {}
    for monomial, value in terms:
        sums[monomial] = sums.get(monomial, 0) + value
        if len(sums) > MAX_TERMS:
            raise too_many_terms()
    return Sparse(sums)


class SparsePolynomials(Ring):
    """For coefficients that are balls, or for very many unknowns."""

    def __init__(self, symbols: Sequence[sp.Expr]) -> None:
        self.symbols = symbols
        self._known = {
            symbol: Sparse({(): symbol.as_arb()} if isinstance(symbol, Ball) else {(place,): 1})
            for place, symbol in enumerate(symbols)
        }

    def lift(self, value: sp.Expr) -> Sparse:
        if value not in self._known:
            if value.is_Rational:
                return Sparse({(): super().lift(value)})
            parts = map(self.lift, _operands(value))
            if value.is_Add:
                self._known[value] = _collected(term for part in parts for term in part.terms.items())
            else:
                self._known[value] = reduce(operator.mul, parts)
        return self._known[value]

    def lower(self, value: Any) -> sp.Expr:
        # Collected once more, since unknowns such as ρ and 1/ρ cancel only in SymPy.
        written = _collected(
            (sp.Mul(*(self.symbols[place] for place in monomial)), number)
            for monomial, number in _terms(value).items()
        )
        return sp.Add(*(NUMBERS.lower(number) * monomial for monomial, number in written.terms.items()))


class Expressions(Ring):
    """SymPy itself, for symbolic weights: each value of the activation is a new unknown."""

    def lift(self, value: sp.Expr) -> Any:
        return value

    def lower(self, value: Any) -> sp.Expr:
        return expanded(sp.S(value))


def expanded(value: sp.Expr) -> sp.Expr:
    """Like ``sp.expand``, but quicker, limited in size, and with one ball for each coefficient."""
    if value.is_Atom:
        return value
    symbols = unknowns([value])
    sparse = len(symbols) > _MOST_DENSE_UNKNOWNS or any(isinstance(part, Ball) for part in symbols)
    ring = SparsePolynomials(symbols) if sparse else Polynomials(symbols)
    return ring.lower(ring.lift(value))
