"""A quantity of the limit at one α or at an array of them."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from proofs.alpha import balls, floats, limit
from proofs.alpha.digits import checked_digits
from proofs.alpha.setting import Array, Setting
from proofs.errors import InputError, LimitError
from proofs.exact import entries_of, rational


def exact_alphas(alpha: Any) -> NDArray[Any]:
    """α as an array of fractions, with no axes for a single number."""
    given = entries_of(alpha, "alpha")
    return np.reshape(np.array([rational(x, "alpha") for x in given.flat], dtype=object), given.shape)


def float_alphas(alpha: Any) -> Array:
    given = entries_of(alpha, "alpha")
    try:
        values = (given if given.dtype.kind in "iuf" else exact_alphas(alpha)).astype(float)
    except OverflowError:
        raise LimitError("alpha is too large for a float.") from None
    if not np.isfinite(values).all():
        raise InputError(f"alpha must be finite, not {values[~np.isfinite(values)].flat[0]}.")
    return values


def unwrapped(values: NDArray[Any]) -> Any:
    return values if values.ndim else values.item()


def curve(setting: Setting, quantity: sp.Expr, alpha: Any, digits: Any) -> Any:
    """Floats, or with ``digits`` mpmath numbers. So is a single value that no float can hold."""
    if digits is not None:
        return unwrapped(_in_balls(setting, quantity, exact_alphas(alpha), checked_digits(digits)))
    alphas = float_alphas(alpha)
    try:
        values = _in_floats(setting, quantity, alphas.ravel()).reshape(alphas.shape)
        if alphas.ndim or (values and floats.is_normal(values)):
            return unwrapped(values)
    except FloatingPointError:
        pass
    numbers = _in_balls(setting, quantity, exact_alphas(alpha), floats.DIGITS)
    if not alphas.ndim and not floats.is_normal(numbers.item()):
        return numbers.item()
    if any(math.isinf(number) for number in numbers.flat):
        raise LimitError("A value is too large for an array of floats; pass digits= for mpmath numbers.")
    return unwrapped(numbers.astype(float))


def _in_floats(setting: Setting, quantity: sp.Expr, alphas: Array) -> Array:
    evaluate = floats.FloatLimit(setting, *setting.entries.distinct)
    if quantity != limit.TEST_ERROR:
        return evaluate(quantity, alphas)
    return floats.errors_of_margins(evaluate(limit.MARGIN, alphas))


def _in_balls(setting: Setting, quantity: sp.Expr, alphas: NDArray[Any], digits: int) -> NDArray[Any]:
    def value(alpha: Fraction) -> Any:
        return balls.value_at(setting, quantity, alpha, digits)

    return np.fromiter(map(value, alphas.flat), dtype=object).reshape(alphas.shape)
