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
    def call(value: Any) -> Any:
        import scipy.special  # slow to import, and most formulas do without

        return getattr(scipy.special, name)(value)

    return call


NUMPY = Arithmetic(
    "floating point",
    operator.truediv,
    {
        **{name: getattr(np, name, None) or _special(name) for name in (*ANALYTIC, "abs", "sign")},
        "power": operator.pow,
        "root": lambda x, degree: np.sqrt(x) if degree == 2 else x ** (1 / degree),
        "pow": operator.pow,
        "max": lambda *values: reduce(np.maximum, values),
        "min": lambda *values: reduce(np.minimum, values),
        "pi": lambda: np.pi,
    },
)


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
