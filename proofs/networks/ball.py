"""A real number that is known to lie in a small interval, as a SymPy number."""

from typing import Any

import sympy as sp
from flint import arb, fmpq

from proofs.errors import LimitError, PrecisionError
from proofs.evaluate.precision import flint_precision

MAX_EXPONENT_BITS = 1 << 20
_LEAST_RADIUS = arb((1, 64 - MAX_EXPONENT_BITS))  # with room for a mantissa
_GUARD_BITS = 64


class Ball(sp.AtomicExpr):
    """A number proved to lie between ``low`` and ``high``. ``float`` and ``evalf`` give the midpoint.

    >>> third = Ball(sp.Rational(1, 3), sp.Rational(1, 10**6))
    >>> third, third.low < sp.Rational(1, 3) < third.high
    ([0.33333 +/- 4.34e-6], True)
    """

    is_commutative = True
    is_number = True
    is_real = True
    midpoint: sp.Rational
    radius: sp.Rational

    def __new__(cls, midpoint: sp.Rational, radius: sp.Rational) -> "Ball":
        # An atom, so that no substitution or abbreviation can reach the two numbers.
        ball: Ball = super().__new__(cls)
        ball.midpoint, ball.radius = midpoint, radius
        return ball

    def __getnewargs__(self) -> tuple[sp.Rational, sp.Rational]:
        return self.midpoint, self.radius

    _hashable_content = __getnewargs__

    def sort_key(self, order: Any = None) -> Any:
        return self.midpoint.sort_key(order)

    @classmethod
    def of(cls, ball: arb) -> sp.Expr:
        """An exact ball is a plain rational."""
        if not ball.is_finite():
            raise PrecisionError("The ball is unbounded.")
        if ball.is_exact():
            return _dyadic(ball)
        # Where erf or exp saturates, the radius can be too small to write as a fraction.
        return cls(_dyadic(ball.mid()), _dyadic(max(ball.rad(), _LEAST_RADIUS)))

    @property
    def low(self) -> sp.Rational:
        return self.midpoint - self.radius

    @property
    def high(self) -> sp.Rational:
        return self.midpoint + self.radius

    def as_arb(self) -> arb:
        """An enclosure at the current ``flint_precision``."""
        midpoint, radius = (arb(fmpq(value.p, value.q)) for value in (self.midpoint, self.radius))
        return midpoint + arb(0, radius.upper())

    def has_digits(self, digits: int) -> bool:
        return bool(self.radius * 10 ** (digits + 1) <= abs(self.midpoint))

    def trimmed(self, digits: int) -> "Ball":
        """The same number, claiming no more than ``digits`` significant digits."""
        return Ball(self.midpoint, max(self.radius, abs(self.midpoint) / 10 ** (digits + 1)))

    def _eval_is_extended_positive(self) -> bool | None:
        return True if self.low > 0 else False if self.high <= 0 else None

    def _eval_is_extended_negative(self) -> bool | None:
        return True if self.high < 0 else False if self.low >= 0 else None

    def _eval_evalf(self, precision: int) -> sp.Float:
        return sp.Float(self.midpoint, precision=precision)

    def _sympystr(self, printer: Any) -> str:
        bits = self.midpoint.p.bit_length() + self.radius.q.bit_length() + _GUARD_BITS
        with flint_precision(bits):
            return str(self.as_arb().str(bits // 3))

    def _pretty(self, printer: Any) -> Any:
        return printer.emptyPrinter(self)

    def _latex(self, printer: Any) -> str:
        sides = (side.strip().partition("e") for side in str(self).strip("[]").split("+/-"))
        written = (digits + (rf" \cdot 10^{{{int(power)}}}" if power else "") for digits, _, power in sides)
        return r"\left[" + r" \pm ".join(written) + r"\right]"


def _dyadic(point: arb) -> sp.Rational:
    mantissa, exponent = map(int, point.man_exp())
    if abs(exponent) > MAX_EXPONENT_BITS:
        raise LimitError(f"A value is past the limit of 2 to the power ±{MAX_EXPONENT_BITS:,}.")
    return sp.Rational(mantissa << max(exponent, 0), 1 << max(-exponent, 0))
