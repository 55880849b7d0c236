"""Real numbers that can be trusted: exact fractions for as long as possible, then balls.

A point outside a function's domain raises ``UndefinedError``. A ball too wide to tell raises
``PrecisionError``, and ``with_rising_precision`` tries again.
"""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

import sympy as sp
from flint import arb, fmpq, fmpz

from proofs.errors import LimitError, PrecisionError, UndefinedError
from proofs.evaluate.arithmetics import BALLS, MAX_EXACT_BITS
from proofs.evaluate.nodes import ANALYTIC, Arithmetic, Operation
from proofs.evaluate.precision import flint_precision
from proofs.evaluate.program import Program

Real = Any  # fmpq or arb
Result = TypeVar("Result")

PRECISIONS = (128, 1024, 16_384)
MAX_FACTORIAL = 20_000


def with_rising_precision(compute: Callable[[], Result], precisions: tuple[int, ...] = PRECISIONS) -> Result:
    """Run ``compute`` at each precision in turn, until it no longer raises ``PrecisionError``."""
    for bits in precisions:
        with flint_precision(bits):
            try:
                return compute()
            except PrecisionError:
                continue
    raise PrecisionError(f"Balls of {precisions[-1]:,} bits do not separate the two values.")


def sign(value: Real) -> int:
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:  # for a ball, only when it is the single point 0
        return 0
    raise PrecisionError("The ball contains 0.")


def sympy_rational(value: fmpq | int) -> sp.Rational:
    """The fraction is in lowest terms already, and on long ones a second gcd is slow."""
    return sp.Rational.from_coprime_ints(int(value.numerator), int(value.denominator))


def real_value(number: sp.Expr) -> Real:
    """A SymPy number as a fraction, or as a ball at the current ``flint_precision``."""
    return Program([number], [], REALS)()[0]


def sign_of(number: sp.Expr) -> int:
    """The proved sign of a SymPy number. A zero in disguise raises ``PrecisionError``.

    >>> sign_of(sp.log(1 + sp.Rational(1, 10**40)))
    1
    """
    return with_rising_precision(lambda: sign(real_value(number)))


def _finite(ball: arb) -> arb:
    if not ball.is_finite():
        raise PrecisionError("The ball is unbounded.")
    return ball


def _power(base: Real, exponent: int) -> Real:
    if exponent < 0 and sign(base) == 0:
        raise UndefinedError("The expression divides by zero.")
    if exponent.bit_length() > 256:
        raise LimitError("An exponent is past the limit of 2²⁵⁶.")
    if isinstance(base, fmpq) and (base.height_bits() - 1) * abs(exponent) > MAX_EXACT_BITS:
        base = arb(base)
    return BALLS.functions["power"](base, exponent)


def _root(base: Real, degree: int) -> Real:
    if sign(base) < 0:
        raise UndefinedError("The expression takes a root of a negative number.")
    if base == 0:
        return fmpq(0)
    if degree.bit_length() > 30:
        return _finite(arb(base) ** arb(fmpq(1, degree)))
    if isinstance(base, fmpq):
        candidate = fmpq(base.p.root(degree), base.q.root(degree))
        if candidate**degree == base:
            return candidate
    return _finite(arb(base).root(degree))


def _pow(base: Real, exponent: Real) -> Real:
    if isinstance(exponent, fmpq):
        return _power(base if exponent.q == 1 else _root(base, int(exponent.q)), int(exponent.p))
    if sign(base) > 0:
        return _finite(arb(base) ** exponent)
    if sign(base) == 0 and sign(exponent) > 0:
        return fmpq(0)
    raise PrecisionError("A base that is not positive needs an exact exponent.")


_DOMAINS: dict[str, Callable[[Real], bool]] = {
    "log": lambda x: sign(x) > 0,
    "acosh": lambda x: sign(x - 1) >= 0,
    "atanh": lambda x: sign(1 - x * x) > 0,
}


def _analytic(name: str) -> Operation:
    def call(value: Real) -> Real:
        if name in _DOMAINS and not _DOMAINS[name](value):
            raise UndefinedError(f"The expression takes {name} outside its domain.")
        ball = _finite(BALLS.functions[name](value))
        return fmpq(ball.unique_fmpz()) if ball == 0 or ball == 1 else ball

    return call


def _larger(first: Real, second: Real) -> Real:
    if first >= second:
        return first
    return second if second >= first else arb(first).max(arb(second))


def _floor(value: Real) -> fmpq:
    if isinstance(value, fmpq):
        return fmpq(value.floor())
    floor = value.floor().unique_fmpz() if abs(value) < fmpz(2) ** MAX_EXACT_BITS else None
    if floor is None:
        raise PrecisionError("The ball contains an integer.")
    return fmpq(floor)


def _is_integer(value: Real) -> bool:
    return isinstance(value, fmpq) and value.q == 1


def _check_count(value: Real) -> None:
    if abs(value) > MAX_FACTORIAL:
        raise LimitError(f"A factorial or binomial is past the limit of {MAX_FACTORIAL:,}.")


def _factorial(n: Real) -> Real:
    """Γ(n + 1), as in SymPy."""
    if _is_integer(n) and n < 0:
        raise UndefinedError("The expression takes the factorial of a negative integer.")
    _check_count(n)
    return fmpq(math.factorial(int(n))) if _is_integer(n) else _finite(arb(n + 1).gamma())


def _binomial(n: Real, k: Real) -> Real:
    """As in SymPy: 0 if k is a negative integer, a polynomial in n if it is another, else a ratio of Γ."""
    if not _is_integer(k):
        if isinstance(k, arb) and k.contains_integer():
            raise PrecisionError("The ball contains an integer.")
        return _finite(_factorial(n) * arb(k + 1).rgamma() * arb(n - k + 1).rgamma())
    if k < 0:
        return fmpq(0)
    _check_count(k)
    if _is_integer(n) and 0 <= n <= MAX_FACTORIAL:
        return fmpq(math.comb(int(n), int(k)))
    if isinstance(n, fmpq) and n.height_bits() * k > MAX_EXACT_BITS:
        n = arb(n)
    return math.prod(((n - j) / (j + 1) for j in range(int(k))), start=fmpq(1))


SIGNS_WHERE_TRUE = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}


def compare(lhs: Real, rhs: Real, relation: str) -> bool:
    return sign(lhs - rhs) in SIGNS_WHERE_TRUE[relation]


def _piecewise(*parts: Any) -> Real:
    for value, condition in zip(parts[::2], parts[1::2], strict=True):
        if condition:
            return value
    raise UndefinedError("No branch of the Piecewise applies.")


REALS = Arithmetic(
    "exact or ball arithmetic",
    fmpq,
    {
        **{name: _analytic(name) for name in ANALYTIC},
        "power": _power,
        "root": _root,
        "pow": _pow,
        "abs": abs,
        "max": lambda *values: reduce(_larger, values),
        "min": lambda *values: -reduce(_larger, [-value for value in values]),
        "sign": lambda value: fmpq(sign(value)),
        "delta": lambda first, second: fmpq(int(sign(first - second) == 0)),
        "heaviside": lambda value, at_zero: {-1: fmpq(0), 0: at_zero, 1: fmpq(1)}[sign(value)],
        "floor": _floor,
        "ceiling": lambda value: -_floor(-value),
        "factorial": _factorial,
        "binomial": _binomial,
        "pi": arb.pi,
        "compare": compare,
        "piecewise": _piecewise,
        "and": lambda *conditions: all(conditions),
        "or": lambda *conditions: any(conditions),
        "not": lambda condition: not condition,
    },
)
