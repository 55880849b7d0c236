"""What ``rademacher`` returns where a plain SymPy number will not do."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from functools import cmp_to_key
from typing import Any

import sympy as sp
from flint import arb, fmpq, fmpz

from proofs.errors import InconclusiveError
from proofs.evaluate.precision import flint_precision
from proofs.evaluate.reals import real_value, sympy_rational
from proofs.exact import expression
from proofs.networks.activation_shape import exactly

_PRINTABLE_BITS = 14_000  # Python refuses to print an integer of more than 4,300 digits
_SHOWN_DIGITS = 7
_TRIAL_BITS = 15  # SymPy looks for square factors this far


class _Abridged:
    """An exact number that is too long to print in full. It shows its first digits."""

    __slots__ = ()

    def _sympystr(self, printer: Any) -> str:
        return f"{_rounded(self, ROUND_FLOOR, 15)}… (exact; it has an integer of {_bits(self):,} bits)"

    def _latex(self, printer: Any) -> str:
        return rf"{printer._print(sp.Float(_rounded(self, ROUND_FLOOR, 15), 15))}\ldots"

    def _pretty(self, printer: Any) -> Any:
        return printer._print(sp.Symbol(self._sympystr(printer)))


class LongRational(_Abridged, sp.Rational):
    __slots__ = ()

    def __hash__(self) -> int:
        return hash(sp.Rational.from_coprime_ints(self.p, self.q))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return LongRational.from_coprime_ints, (self.p, self.q)


class _AbridgedOperation(_Abridged):
    """It equals the plain sum or product, ``func``, and anything built from it is plain."""

    __slots__ = ()
    func: Any
    args: Any

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, self.func) and self.args == other.args

    def __hash__(self) -> int:
        return hash(self.func(*self.args, evaluate=False))


class LongSum(_AbridgedOperation, sp.Add):
    __slots__ = ()
    func = sp.Add


class LongProduct(_AbridgedOperation, sp.Mul):
    __slots__ = ()
    func = sp.Mul


def _bits(number: sp.Expr) -> int:
    coefficients = (term.as_coeff_Mul()[0] for term in sp.Add.make_args(number))
    return max(int(max(abs(part.p), part.q)).bit_length() for part in coefficients)


def printable(number: sp.Expr) -> sp.Expr:
    if not (number.is_number and _bits(number) > _PRINTABLE_BITS):
        return number
    if number.is_Rational:
        return LongRational.from_coprime_ints(number.p, number.q)
    return (LongSum if number.is_Add else LongProduct)(*number.args, evaluate=False)


def root(square: fmpq) -> tuple[sp.Expr, fmpq]:
    """√square as the root of an integer and a fraction to multiply it by: SymPy's form, found faster."""
    outside, inside = fmpq(int(square != 0)), fmpz(1)
    for part, side in ((square.p, 1), (square.q, -1)) if square else ():
        for factor, power in part.factor_smooth(_TRIAL_BITS):
            outside *= fmpq(factor) ** (side * power // 2)
            inside *= factor ** (power % 2)
    return sp.S.One if inside == 1 else sp.Pow(int(inside), sp.S.Half, evaluate=False), outside


def sum_of_roots(coefficients: dict[sp.Expr, fmpq]) -> sp.Expr:
    """The sum that SymPy would build, without its second search of each root for square factors."""
    terms = [
        radical if part == 1 else sp.Mul(sympy_rational(part), radical, evaluate=False)
        for radical, part in coefficients.items()
        if part and radical != 1
    ]
    constant = [sympy_rational(part)] if (part := coefficients.get(sp.S.One)) else []
    return sp.Add(*constant, *sorted(terms, key=cmp_to_key(sp.Basic.compare)), evaluate=False)


@dataclass(frozen=True, repr=False)
class Enclosure:
    """The complexity lies between ``lower`` and ``upper``; ``reason`` says why it is not known exactly."""

    lower: sp.Expr
    upper: sp.Expr
    reason: str

    def displayed(self) -> list[sp.Basic]:
        """The mathematics for ``proofs.latex``."""
        value = sp.Symbol("ℜ_n")
        lower, upper = (
            sp.Float(text, _SHOWN_DIGITS) if end.is_number else end
            for end, text in zip(self, self._texts(), strict=True)
        )
        return [sp.Le(lower, value, evaluate=False), sp.Le(value, upper, evaluate=False)]

    def __iter__(self) -> Iterator[sp.Expr]:
        return iter((self.lower, self.upper))

    def __contains__(self, value: Any) -> bool:
        return bool(exactly(self.lower) <= exactly(expression(value, "The value")) <= exactly(self.upper))

    def __float__(self) -> float:
        raise InconclusiveError(f"Read .lower and .upper, as this is only an enclosure: {self.reason}.")

    def __repr__(self) -> str:
        return f"between {' and '.join(self._texts())}: {self.reason}"

    def _texts(self) -> tuple[str, str]:
        return _rounded(self.lower, ROUND_FLOOR), _rounded(self.upper, ROUND_CEILING)


def _rounded(number: sp.Expr, rounding: str, digits: int = _SHOWN_DIGITS) -> str:
    if not number.is_number:
        return str(number)
    with flint_precision(128):
        ball = arb(real_value(number))
        mantissa, exponent = map(int, (ball.lower() if rounding == ROUND_FLOOR else ball.upper()).man_exp())
    context = Context(prec=digits, rounding=rounding)
    return str(context.divide(Decimal(mantissa << max(exponent, 0)), Decimal(1 << max(-exponent, 0))))
