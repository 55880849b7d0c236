"""What ``rademacher`` returns where a plain SymPy number will not do."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any

import sympy as sp
from flint import arb

from proofs.errors import InconclusiveError
from proofs.evaluate.precision import flint_precision
from proofs.evaluate.reals import real_value
from proofs.exact import expression
from proofs.networks.activation_shape import exactly

_PRINTABLE_BITS = 14_000  # Python refuses to print an integer of more than 4,300 digits


class LongRational(sp.Rational):
    """An exact fraction that is too long to print in full. It shows its first digits."""

    __slots__ = ()

    def _sympystr(self, printer: Any) -> str:
        return f"{_rounded(self, ROUND_FLOOR, 15)}… (exact; denominator of {self.q.bit_length():,} bits)"

    def _latex(self, printer: Any) -> str:
        return rf"{printer._print(sp.Float(_rounded(self, ROUND_FLOOR, 15), 15))}\ldots"

    def _pretty(self, printer: Any) -> Any:
        return printer._print(sp.Symbol(self._sympystr(printer)))

    def __hash__(self) -> int:
        return hash(sp.Rational.from_coprime_ints(self.p, self.q))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return LongRational.from_coprime_ints, (self.p, self.q)


def printable(number: sp.Expr) -> sp.Expr:
    if number.is_Rational and number.q.bit_length() > _PRINTABLE_BITS:
        return LongRational.from_coprime_ints(number.p, number.q)
    return number


@dataclass(frozen=True, repr=False)
class Enclosure:
    """The complexity lies between ``lower`` and ``upper``; ``reason`` says why it is not known exactly."""

    lower: sp.Expr
    upper: sp.Expr
    reason: str

    def displayed(self) -> list[sp.Basic]:
        """The mathematics for ``proofs.latex``."""
        value = sp.Symbol(r"\mathfrak{R}_n")
        return [sp.Le(self.lower, value, evaluate=False), sp.Le(value, self.upper, evaluate=False)]

    def __iter__(self) -> Iterator[sp.Expr]:
        return iter((self.lower, self.upper))

    def __contains__(self, value: Any) -> bool:
        return bool(exactly(self.lower) <= exactly(expression(value, "The value")) <= exactly(self.upper))

    def __float__(self) -> float:
        raise InconclusiveError(f"Read .lower and .upper, as this is only an enclosure: {self.reason}.")

    def __repr__(self) -> str:
        lower, upper = _rounded(self.lower, ROUND_FLOOR), _rounded(self.upper, ROUND_CEILING)
        return f"between {lower} and {upper}: {self.reason}"


def _rounded(number: sp.Expr, rounding: str, digits: int = 7) -> str:
    if not number.is_number:
        return str(number)
    with flint_precision(128):
        ball = arb(real_value(number))
        mantissa, exponent = map(int, (ball.lower() if rounding == ROUND_FLOOR else ball.upper()).man_exp())
    context = Context(prec=digits, rounding=rounding)
    return str(context.divide(Decimal(mantissa << max(exponent, 0)), Decimal(1 << max(-exponent, 0))))
