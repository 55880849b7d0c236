"""Rebuilding and pickling expressions just as they were written.

SymPy evaluates an expression again on unpickling, so ``Eq(1, 2, evaluate=False)`` returns as ``False``.
"""

import io
import pickle
from collections.abc import Sequence
from typing import Any

import cloudpickle
import sympy as sp
from sympy.core.function import Application
from sympy.core.relational import Relational

_EAGER = (sp.Add, sp.Mul, sp.Pow, Relational, Application)


def rebuilt(head: Any, arguments: Sequence[sp.Basic]) -> sp.Basic:
    """``head(*arguments)`` with no evaluation."""
    return head(*arguments, evaluate=False) if issubclass(head, _EAGER) else head(*arguments)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _EAGER):
            return rebuilt, (value.func, value.args)
        return super().reducer_override(value)


class Verbatim:
    """A wrapper that survives pickling with the expressions anywhere inside ``value`` unevaluated."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __reduce__(self) -> tuple[Any, ...]:
        stream = io.BytesIO()
        _Pickler(stream).dump(self.value)
        return _unpacked, (stream.getvalue(),)


def _unpacked(data: bytes) -> Verbatim:
    return Verbatim(pickle.loads(data))
