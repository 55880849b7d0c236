"""Numbers, arrays, estimates and dictionaries as SymPy objects to be written out."""

import math
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy as sp

from proofs.evaluate.estimate import Estimate

ERROR_DIGITS = 2


class _Pair(sp.Basic):
    """Two sides and a sign between them, at which a line may break."""

    is_Relational = True
    rel_op: str

    @property
    def lhs(self) -> sp.Basic:
        return self.args[0]

    @property
    def rhs(self) -> sp.Basic:
        return self.args[1]

    def _latex(self, printer: Any) -> str:
        return f"{printer._print(self.lhs)} {self.rel_op} {printer._print(self.rhs)}"


class _MapsTo(_Pair):
    rel_op = r"\mapsto"


class _PlusMinus(_Pair):
    rel_op = r"\pm"


def as_formula(value: Any) -> sp.Basic | None:
    """``value`` as SymPy, or ``None`` if it is not mathematics."""
    if isinstance(value, sp.MatrixBase):
        return value.as_immutable()
    if isinstance(value, sp.Basic):
        return value
    if isinstance(value, np.ndarray):
        is_matrix = value.ndim == 2 and value.dtype.kind in "iuf"
        if is_matrix and value.size:
            return sp.ImmutableMatrix(*value.shape, [*map(as_formula, value.flat)])
        return as_formula(list(value) if value.ndim else value[()])
    if isinstance(value, float | np.floating) or hasattr(value, "_mpf_"):
        return decimal(value)
    if isinstance(value, numbers.Number):
        return sp.sympify(value, strict=True)
    if isinstance(value, Estimate):
        return _estimate(value.value, value.stderr)
    if isinstance(value, Mapping):
        keys = [sp.core.symbol.Str(key) if isinstance(key, str) else key for key in value]
        pairs = as_formula(list(zip(keys, value.values(), strict=True)))
        return None if pairs is None else sp.Tuple(*(_MapsTo(*pair) for pair in pairs))
    if isinstance(value, list | tuple) and value:
        items = [as_formula(item) for item in value]
        return None if any(item is None for item in items) else sp.Tuple(*items)
    return None


def decimal(number: Any) -> sp.Expr:
    """A float or an mpmath number, with just the digits that it prints."""
    text = str(number)
    if not text[-1].isdigit():
        return sp.Float(float(number))  # an infinity or NaN
    mantissa = text.lower().partition("e")[0].lstrip("-0.").replace(".", "")
    return sp.Float(text, len(mantissa)) if mantissa else sp.S.Zero


def _estimate(value: Any, stderr: Any) -> sp.Basic:
    """The value to the last of the digits shown of its standard error."""
    if np.ndim(value):
        return sp.Tuple(*map(_estimate, value, stderr))
    if 0 < stderr < math.inf:
        places = ERROR_DIGITS - 1 - math.floor(math.log10(stderr))
        value, stderr = round(float(value), places), round(float(stderr), places)
        if places <= 0 and max(abs(value), stderr) < 2**53:  # a trailing .0 would claim a digit
            return _PlusMinus(sp.Integer(int(value)), sp.Integer(int(stderr)))
    return _PlusMinus(decimal(value), decimal(stderr))
