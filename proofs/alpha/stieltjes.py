"""q(z) = ∫ dF(t)/(t + z), for the Marchenko–Pastur law F of ratio c."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from flint import acb, arb

from proofs.alpha.digits import bits_for, checked_digits, has_digits, midpoint
from proofs.errors import InputError, LimitError, PrecisionError
from proofs.evaluate.arithmetics import BALLS, NUMPY
from proofs.evaluate.program import Program
from proofs.evaluate.reals import real_value, with_rising_precision
from proofs.exact import entries_of, expression, rational

Z = sp.Symbol("z")
C = sp.Symbol("c", positive=True)

LOWER_EDGE, UPPER_EDGE = (1 - sp.sqrt(C)) ** 2, (1 + sp.sqrt(C)) ** 2
_GAP, _EXCESS, _SCALE = sp.Abs(C - 1), sp.Max(C - 1, 0), sp.Max(C, 1)

Q = (_EXCESS / Z + 2 / (Z + _GAP + sp.sqrt(Z + LOWER_EDGE) * sp.sqrt(Z + UPPER_EDGE))) / _SCALE
"""The law's atom at 0 plus its bulk. For z > 0 every term is positive, so none cancels; and with one root for
each edge of the bulk, the principal branches are right for every complex z."""

DEFAULT_DIGITS = 50
_FLOAT_DIGITS = 17
_BLOCK = 8_192
"""Points at a time, so that the steps between stay in the processor's cache."""
_EXTRA_BITS = (32, 512, 32_768)
_CONSTANTS = (LOWER_EDGE, UPPER_EDGE, _GAP, _EXCESS, _SCALE)
_OFF_THE_CUT = "z must be finite, and neither 0 nor a negative real number"


def stieltjes(z: Any, *, c: Any, digits: int | None = None) -> Any:
    """q(z): the limit of tr (XXᵀ/n + zI)⁻¹/p for a p × n matrix X of white noise, as p/n tends to ``c``.

    It is defined for complex z off the closed negative real axis. A float, a complex number or an array gives
    the same kind, to full float accuracy. An exact number or a SymPy expression gives a SymPy expression. An
    mpmath number, or any number with ``digits``, gives an mpmath number (of 50 digits by default).

    >>> round(stieltjes(0.5, c=0.25), 12)
    0.744562646538
    >>> stieltjes(sp.Symbol("z"), c="1/4")
    2/(z + sqrt(z + 1/4)*sqrt(z + 9/4) + 3/4)
    >>> print(stieltjes(1, c=1, digits=30))
    0.618033988749894848204586834366
    """
    ratio = expression(c, "c")
    # SymPy's assumptions take longer on a new fraction than q does on a thousand points.
    is_positive = ratio.p > 0 if ratio.is_Rational else ratio.is_positive
    if is_positive is False:
        raise InputError(f"c must be greater than 0, not {c}.")
    if isinstance(z, np.ndarray) and z.ndim == 0:
        z = z[()]
    is_array = isinstance(z, list | tuple) or np.ndim(z) > 0
    if is_array and (digits is not None or not ratio.is_number):
        raise InputError("An array of z is evaluated in floats, so it needs a numeric c and takes no digits.")
    if digits is None and ratio.is_number and (is_array or isinstance(z, float | complex | np.inexact)):
        return _in_floats(z, ratio)
    point = _exact_point(z)
    is_mpmath = not isinstance(z, sp.Basic) and (hasattr(z, "_mpf_") or hasattr(z, "_mpc_"))
    if digits is None and not (is_mpmath and ratio.is_number):
        return Q.xreplace({Z: point, C: ratio})
    if not (point.is_number and ratio.is_number):
        raise InputError("digits needs numbers for z and c, not symbols.")
    return _in_mpmath(point, ratio, DEFAULT_DIGITS if digits is None else checked_digits(digits))


def _exact_point(z: Any) -> sp.Expr:
    if isinstance(z, sp.Expr):
        point = z.xreplace({part: sp.Rational(rational(part, "z")) for part in z.atoms(sp.Float)})
    elif isinstance(z, complex | np.complexfloating) or hasattr(z, "_mpc_"):
        point = expression(z.real, "z") + sp.I * expression(z.imag, "z")
    else:
        point = expression(z, "z")
    if point.is_nonpositive or point.has(sp.nan, sp.oo, -sp.oo, sp.zoo):
        raise InputError(f"{_OFF_THE_CUT}, not {z}.")
    return point


def _to_digits(compute: Callable[[], list[Any]], digits: int) -> list[Any]:
    def accurate() -> list[Any]:
        balls = compute()
        if not all(has_digits(ball, digits) for ball in balls):
            raise PrecisionError("The balls are too wide.")
        return balls

    return with_rising_precision(accurate, tuple(bits_for(digits) + extra for extra in _EXTRA_BITS))


@lru_cache(maxsize=256)
def _float_constants(ratio: sp.Expr) -> list[np.float64]:
    """The parts that depend on c alone. They cancel near c = 1, so they are found in balls."""
    program = Program(_CONSTANTS, [C], BALLS)
    balls = _to_digits(lambda: [arb(x) for x in program(real_value(ratio))], _FLOAT_DIGITS)
    return [np.float64(float(ball)) for ball in balls]


_IN_FLOATS = Program([Q], [Z, *_CONSTANTS], NUMPY)
_IN_BALLS = Program([Q], [Z, C], BALLS)


def _float_point(z: Any) -> complex:
    if isinstance(z, float | complex):
        return z
    point = _exact_point(z)
    if not point.is_number:
        raise InputError(f"An array of z is evaluated in floats, so it must hold numbers, not {z}.")
    return complex(point)


def _in_floats(z: Any, ratio: sp.Expr) -> Any:
    points = entries_of(z, "z")
    if points.dtype.kind not in "iufc":
        points = np.reshape([_float_point(x) for x in points.flat], points.shape)
        points = points if points.imag.any() else points.real
    points = points.astype(complex if points.dtype.kind == "c" else float, copy=False)
    if not (points.dtype.kind == "f" and 0 < points.min(initial=1) <= points.max(initial=1) < np.inf):
        outside = ~np.isfinite(points) | ((points.imag == 0) & (points.real <= 0))
        if outside.any():
            raise InputError(f"{_OFF_THE_CUT}, not {points[outside].flat[0]}.")
    flat, constants = points.ravel(), _float_constants(ratio)
    values_of_q = np.empty_like(flat)
    try:
        with np.errstate(over="raise", invalid="raise"):
            for start in range(0, len(flat), _BLOCK):
                (values_of_q[start : start + _BLOCK],) = _IN_FLOATS(flat[start : start + _BLOCK], *constants)
    except FloatingPointError:
        raise LimitError(
            "q(z) overflows floats at this z and c; pass digits= for an mpmath number."
        ) from None
    return values_of_q.reshape(points.shape) if points.ndim else values_of_q.item()


def _in_mpmath(point: sp.Expr, ratio: sp.Expr, digits: int) -> Any:
    parts = point.as_real_imag()
    (ball,) = _to_digits(lambda: _IN_BALLS(acb(*map(real_value, parts)), real_value(ratio)), digits)
    real, imaginary = midpoint(ball.real, digits), midpoint(ball.imag, digits)
    return mpmath.mp.make_mpc((real._mpf_, imaginary._mpf_)) if parts[1] else real
