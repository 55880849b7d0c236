"""The arithmetics for formulas: NumPy, balls, and SymPy itself."""

import operator
from functools import reduce
from typing import Any

import flint
import numpy as np
import sympy as sp

from proofs.errors import LimitError
from proofs.evaluate.nodes import ANALYTIC, FUNCTION_NAMES, Arithmetic, Operation


def _special(name: str) -> Operation:
    def call(*values: Any) -> Any:
        import scipy.special  # slow to import, and most formulas do without

        return getattr(scipy.special, name)(*values)

    return call


_RELATIONS = {
    "==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
}  # fmt: skip


def _float_compare(lhs: Any, rhs: Any, relation: str) -> Any:
    """1, 0 or NaN, so that an undefined value cannot pass for a condition that fails."""
    return np.where(np.isnan(lhs) | np.isnan(rhs), np.nan, _RELATIONS[relation](lhs, rhs))


def _float_piecewise(*parts: Any) -> Any:
    values, conditions = parts[::2], parts[1::2]
    choices = [np.where(holds == 1, value, np.nan) for value, holds in zip(values, conditions, strict=True)]
    return np.select([np.not_equal(holds, 0) for holds in conditions], choices, np.nan)


def _float_binomial(n: Any, k: Any) -> Any:
    """SciPy has no value where n is a negative integer, but for whole k SymPy has."""
    binom = _special("binom")
    reflected = np.where(k < 0, 0, (1 - 2 * (k % 2)) * binom(k - n - 1, k))
    return np.where((n < 0) & (k % 1 == 0), reflected, binom(n, k))


def _float_max(*values: Any) -> Any:
    return reduce(np.maximum, values)


def _float_min(*values: Any) -> Any:
    return reduce(np.minimum, values)


NUMPY = Arithmetic(
    "floating point",
    operator.truediv,
    {
        **{name: getattr(np, name, None) or _special(name) for name in (*ANALYTIC, "abs", "sign")},
        "power": operator.pow,
        "root": lambda x, degree: np.sqrt(x) if degree == 2 else x ** (1 / degree),
        "pow": operator.pow,
        "max": _float_max,
        "min": _float_min,
        "delta": lambda first, second: _float_compare(first, second, "=="),
        "heaviside": np.heaviside,
        "floor": np.floor,
        "ceiling": np.ceil,
        "factorial": lambda n: _special("gamma")(n + 1),
        "binomial": _float_binomial,
        "pi": lambda: np.pi,
        "compare": _float_compare,
        "piecewise": _float_piecewise,
        "and": _float_min,
        "or": _float_max,
        "not": lambda condition: 1 - condition,
    },
)
"""For floats and arrays of them. Outside a domain the value is not finite."""


def _ball(value: Any) -> Any:
    return flint.arb(value) if isinstance(value, flint.fmpq) else value


def _ball_method(name: str) -> Operation:
    return lambda value: getattr(_ball(value), name)()


def _ball_power(base: Any, exponent: int) -> Any:
    """By products, since arb's own power is NaN on a ball that contains 0."""
    if exponent < 0:
        return 1 / _ball_power(base, -exponent)
    if exponent <= 1:
        return base if exponent else flint.fmpq(1)
    half = _ball_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


BALLS = Arithmetic(
    "ball arithmetic",
    flint.fmpq,
    {
        **{name: _ball_method(name) for name in ANALYTIC},
        "power": _ball_power,
        "root": lambda x, degree: _ball(x).sqrt() if degree == 2 else _ball(x).root(degree),
        "pow": lambda x, y: _ball(x) ** _ball(y),
        "abs": abs,
        "max": lambda *values: reduce(flint.arb.max, map(_ball, values)),
        "min": lambda *values: reduce(flint.arb.min, map(_ball, values)),
        "pi": flint.arb.pi,
    },
)
"""For ``arb``, ``acb`` and ``arb_series``, inside ``flint_precision``. Outside a domain the ball is NaN."""

MAX_EXACT_BITS = 1 << 18


def _symbolic_power(base: sp.Expr, exponent: Any) -> sp.Expr:
    exponent = sp.S(exponent)
    bits = max((max(abs(x.p), x.q).bit_length() - 1 for x in base.atoms(sp.Rational)), default=0)
    if exponent.is_Rational and bits * abs(exponent) > MAX_EXACT_BITS:
        raise LimitError(f"An exact power is past the limit of {MAX_EXACT_BITS:,} bits.")
    return base**exponent


SYMBOLIC = Arithmetic(
    "SymPy",
    sp.Rational,
    {
        **{name: function for function, name in FUNCTION_NAMES.items()},
        "power": _symbolic_power,
        "root": sp.root,
        "pow": _symbolic_power,
        "compare": sp.Rel,
        "piecewise": lambda *parts: sp.Piecewise(*zip(parts[::2], parts[1::2], strict=True)),
        "other": lambda function, *operands: function(*operands),
        "pi": lambda: sp.pi,
    },
)
