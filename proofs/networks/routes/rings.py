"""The kinds of number that probabilities and moments are computed in, and the way from and to SymPy."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import sympy as sp
from flint import arb, fmpq, fmpq_mpoly_ctx

from proofs.errors import LimitError
from proofs.evaluate.arithmetics import BALLS
from proofs.evaluate.nodes import Arithmetic
from proofs.evaluate.program import Program
from proofs.networks.ball import Ball

MAX_TERMS = 50_000
"""The most terms in a symbolic result."""
MAX_PRODUCT_WORDS = 1 << 25
"""Bounds the memory that one product of polynomials can take."""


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


class Ring:
    """Fractions, or balls where an activation makes them. Subclasses add unknowns."""

    def lift(self, value: sp.Expr) -> Any:
        return fmpq(value.p, value.q)

    def lower(self, value: Any) -> sp.Expr:
        if isinstance(value, arb):
            return Ball.of(value)
        return sp.Rational.from_coprime_ints(int(value.numerator), int(value.denominator))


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
            parts = map(self.lift, [value.base] * int(value.exp) if value.is_Pow else value.args)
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
class BallPolynomial:
    """A coefficient for each SymPy monomial. flint has no polynomials in several variables over balls."""

    terms: dict[sp.Expr, Any]

    def __add__(self, other: Any) -> "BallPolynomial":
        return _collected([*self.terms.items(), *_terms(other).items()])

    def __mul__(self, other: Any) -> "BallPolynomial":
        if not isinstance(other, BallPolynomial):
            return BallPolynomial({monomial: value * other for monomial, value in self.terms.items()})
        return _collected((a * b, u * v) for a, u in self.terms.items() for b, v in other.terms.items())

    __radd__ = __add__
    __rmul__ = __mul__


def _terms(value: Any) -> dict[sp.Expr, Any]:
    return value.terms if isinstance(value, BallPolynomial) else {sp.S.One: value}


def _collected(terms: Iterable[tuple[sp.Expr, Any]]) -> BallPolynomial:
    sums: dict[sp.Expr, Any] = {}
    for monomial, value in terms:
        sums[monomial] = sums.get(monomial, 0) + value
    return BallPolynomial(sums)


class BallPolynomials(Ring):
    _ARITHMETIC = Arithmetic("polynomials over balls", fmpq, {"power": BALLS.functions["power"]})

    def lift(self, value: sp.Expr) -> Any:
        parts = unknowns([value])
        inputs = [part.as_arb() if isinstance(part, Ball) else BallPolynomial({part: 1}) for part in parts]
        return BallPolynomial(_terms(Program([value], parts, self._ARITHMETIC)(*inputs)[0]))

    def lower(self, value: Any) -> sp.Expr:
        return sp.Add(*(NUMBERS.lower(number) * monomial for monomial, number in _terms(value).items()))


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
    ring = BallPolynomials() if any(isinstance(part, Ball) for part in symbols) else Polynomials(symbols)
    return ring.lower(ring.lift(value))
