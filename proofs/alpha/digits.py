"""mpmath numbers that keep and show their digits, whatever the caller's precision."""

import re
from decimal import Decimal
from typing import Any

import mpmath
from flint import arb
from mpmath.libmp import dps_to_prec, from_man_exp, to_str

from proofs.evaluate.precision import flint_precision
from proofs.exact import MAX_DIGITS, limited

GUARD_DIGITS = 6

_LEAST_EXPONENT = -(10**6)


class Number(mpmath.mpf):
    """An ``mpmath.mpf`` that prints its ``digits`` significant digits, and stores a few more.

    Arithmetic on it is mpmath's own, at the caller's precision.
    """

    digits: int

    def __str__(self) -> str:
        return str(to_str(self._mpf_, self.digits, strip_zeros=False)) if self else "0"

    __repr__ = __str__

    def __format__(self, specification: str) -> str:
        if not specification:
            return str(self)
        mantissa, _, power = str(self).partition("e")
        # An error's exponent can be past what a Decimal holds, so the excess is put back afterwards.
        excess = min(int(power or 0) - _LEAST_EXPONENT, 0)
        text = format(Decimal(f"{mantissa}e{int(power or 0) - excess}"), specification)
        return re.sub(r"(?<=[eE])-\d+", lambda found: str(int(found[0]) + excess), text)

    def __reduce__(self) -> tuple[Any, ...]:
        negative, mantissa, exponent, _ = self._mpf_
        return _number, (int(-mantissa if negative else mantissa), int(exponent), self.digits)


def _number(mantissa: int, exponent: int, digits: int) -> Number:
    number: Number = object.__new__(Number)
    number._mpf_ = from_man_exp(mantissa, exponent, bits_for(digits))
    number.digits = digits
    return number


def midpoint(ball: arb, digits: int) -> Number:
    mantissa, exponent = ball.mid().man_exp()
    return _number(int(mantissa), int(exponent), digits)


def bits_for(digits: int) -> int:
    return int(dps_to_prec(digits + GUARD_DIGITS))


def has_digits(ball: arb, digits: int) -> bool:
    return bool(ball.is_finite() and ball.rel_accuracy_bits() >= bits_for(digits))


def checked_digits(digits: Any) -> int:
    return limited(digits, "digits", MAX_DIGITS)


def enclosure(ball: arb, digits: int) -> tuple[Number, Number]:
    """Bounds on the ball, with enough slack that they are still bounds once stored and once printed."""
    with flint_precision(2 * bits_for(digits)):
        slack = ball.abs_upper() / 10 ** (digits + 3)
        return midpoint(ball.lower() - slack, digits + 5), midpoint(ball.upper() + slack, digits + 5)
