"""The one place where a user's number becomes an exact one.

Integers, fractions, mpmath numbers and strings such as ``"2/3"`` are taken as they are. A 64-bit float means
the decimal that it prints as. A narrower float, such as a trained weight, means its binary value.
"""

import math
import numbers
import reprlib
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from proofs.errors import InputError, LimitError

MAX_DIGITS = 4_000
"""The most digits, and the largest decimal exponent, of a number given as text or in floating point."""

_DOUBLE_BITS = 53


def rational(value: Any, name: str) -> Fraction:
    """The exact value of a finite real number. ``name`` is the argument to blame in an error.

    >>> rational(0.01, "ridge"), rational("2/3", "keep"), rational(np.float32(0.1), "weight")
    (Fraction(1, 100), Fraction(2, 3), Fraction(13421773, 134217728))
    """
    if isinstance(value, float) and math.isfinite(value):
        return Fraction(*Decimal(float.__repr__(value)).as_integer_ratio())
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return rational(as_array(value, name)[()], name)
    if isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be a number, not {value}.")
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, str | Decimal | float):
        return _from_text(str(value), name)
    if isinstance(value, np.generic) and np.can_cast(value.dtype, np.longdouble):
        if not np.isfinite(value):
            raise InputError(f"{name} must be finite, not {value}.")
        return Fraction(*np.longdouble(value).as_integer_ratio())
    if isinstance(value, sp.Float) and value._prec >= _DOUBLE_BITS:
        return _from_text(decimal_text(value), name)
    if type(value).__name__ == "arb" and not value.is_exact():
        raise InputError(f"{name} must be one number, not the ball {value}.")
    if hasattr(value, "_mpf_") and (isinstance(value, sp.Float) or not isinstance(value, sp.Basic)):
        return _from_binary(value, name)
    if type(value).__name__ in ("fmpq", "fmpz"):
        return Fraction(int(value.numerator), int(value.denominator))
    raise InputError(f'{name} must be a finite real number such as 0.25 or "2/3", not {reprlib.repr(value)}.')


def decimal_text(value: sp.Float) -> str:
    """The decimal that a SymPy float stands for; at 53 bits, the one that Python prints."""
    as_double = float(value)
    if value._prec == _DOUBLE_BITS and sp.Float(as_double)._mpf_ == value._mpf_:
        return repr(as_double)
    return str(value)


def _from_text(text: str, name: str) -> Fraction:
    if len(text) > MAX_DIGITS:
        raise LimitError(f"{name} is longer than the limit of {MAX_DIGITS:,} digits.")
    numerator, slash, denominator = text.replace("−", "-").partition("/")
    try:
        parts = Decimal(numerator), Decimal(denominator if slash else 1)
    except InvalidOperation:
        raise InputError(
            f'{name} must be a number such as 0.25 or "2/3", not {reprlib.repr(text)}.'
        ) from None
    if not all(part.is_finite() for part in parts) or parts[1].is_zero():
        raise InputError(f"{name} must be a finite number, not {text.strip()}.")
    if any(abs(part.adjusted()) > MAX_DIGITS for part in parts):
        raise LimitError(f"{name} has an exponent past the limit of ±{MAX_DIGITS:,}.")
    return Fraction(parts[0]) / Fraction(parts[1])


def _from_binary(value: Any, name: str) -> Fraction:
    if type(value).__name__ == "constant":
        raise InputError(
            f"{name} must be a fixed number, but an mpmath constant ({value.name}) changes with mpmath's "
            "precision: round it first, as in +mpmath.pi."
        )
    negative, mantissa, exponent, bits = value._mpf_
    if not mantissa and exponent:
        raise InputError(f"{name} must be finite, not {value}.")
    if abs(exponent + bits) > MAX_DIGITS * 10 // 3:
        raise LimitError(f"{name} has an exponent past the limit of ±{MAX_DIGITS:,}.")
    return (-1 if negative else 1) * int(mantissa) * Fraction(2) ** int(exponent)


def whole(value: Any, name: str, *, minimum: int = 1) -> int:
    """A count. ``100.0`` and ``"1e2"`` pass; ``100.5`` does not."""
    number = rational(value, name)
    if number.denominator != 1 or number < minimum:
        raise InputError(f"{name} must be a whole number of at least {minimum}, not {value}.")
    return number.numerator


def limited(value: Any, name: str, limit: int, *, minimum: int = 1) -> int:
    """A whole number of at most ``limit``."""
    number = whole(value, name, minimum=minimum)
    if number > limit:
        raise LimitError(f"{name} is past the limit of {limit:,}.")
    return number


def positive(value: Any, name: str) -> Fraction:
    number = rational(value, name)
    if number <= 0:
        raise InputError(f"{name} must be greater than 0, not {value}.")
    return number


def expression(value: Any, name: str) -> sp.Expr:
    """A number or a SymPy expression, with every float made exact. Text is read as a number, never run."""
    if not isinstance(value, sp.Expr):
        return sp.Rational(rational(value, name))
    if value.has(sp.nan, sp.oo, -sp.oo, sp.zoo, sp.I) or (value.is_number and value.is_real is False):
        raise InputError(f"{name} must be finite and real, not {value}.")
    return value.xreplace({f: sp.Rational(rational(f, name)) for f in value.atoms(sp.Float)})


def keep_probability(keep: Any, drop: Any) -> sp.Expr:
    """The keep probability, from exactly one of ``keep`` and ``drop``. It may be symbolic.

    >>> keep_probability(None, "1/5")
    4/5
    """
    if (keep is None) == (drop is None):
        raise InputError("Give exactly one of keep (the probability of keeping) and drop (of dropping).")
    name, given = ("drop", drop) if keep is None else ("keep", keep)
    probability = expression(given, name)
    if probability.is_Rational:  # SymPy's assumptions are slow on a new fraction
        outside = not 0 <= probability.p <= probability.q
    else:
        outside = probability.is_negative or (1 - probability).is_negative
    if outside:
        raise InputError(f"{name} must lie between 0 and 1, not {given}.")
    return 1 - probability if keep is None else probability


def as_array(values: Any, name: str) -> NDArray[Any]:
    """``np.asarray``, for a PyTorch tensor too. It refuses masked entries, which NumPy would uncover."""
    if any(map(np.ma.is_masked, values if isinstance(values, list | tuple) else [values])):
        raise InputError(f"{name} has masked (missing) values: fill them in or remove them.")
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        if str(values.dtype) == "torch.bfloat16":  # NumPy lacks it, and float32 holds every value
            values = values.float()
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths.") from None


def entries_of(values: Any, name: str) -> NDArray[Any]:
    """``values`` as an array whose entries keep their own types, so that a narrow float stays narrow."""
    if isinstance(values, sp.MatrixBase):
        values = values.tolist()
    if not isinstance(values, list | tuple):
        array = as_array(values, name)
        if array.ndim == 2 and hasattr(values, "iloc") and any(kind != array.dtype for kind in values.dtypes):
            # pandas has widened the columns of this DataFrame to one type.
            return entries_of([column for _, column in values.items()], name).T
        return array
    rows = [entries_of(row, name) if _is_nested(row) else row for row in values]
    shapes = {row.shape if isinstance(row, np.ndarray) else () for row in rows}
    if len(shapes) > 1:
        raise InputError(f"{name} has rows of different lengths.")
    flat = (entry for row in rows for entry in (row.flat if isinstance(row, np.ndarray) else (row,)))
    return np.fromiter(flat, dtype=object).reshape(len(rows), *next(iter(shapes), ()))


def _is_nested(value: Any) -> bool:
    return isinstance(value, list | tuple | sp.MatrixBase) or (
        hasattr(value, "__array__") and not isinstance(value, np.generic)
    )
