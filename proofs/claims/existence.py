"""Whether an expression has a value, told from its shape, or else by evaluating the part in doubt.

A Gaussian mean exists if what it averages is defined everywhere and grows at most exponentially.
"""

import math
from dataclasses import dataclass
from enum import IntEnum

import sympy as sp
from sympy.core.function import AppliedUndef

from proofs.errors import LimitError, UndefinedError, UnsupportedError
from proofs.evaluate.functions import relu
from proofs.masks.grounding import Node, Role
from proofs.masks.outcomes import Evaluation
from proofs.masks.variables import Bernoulli, Gaussian

_TAME = (
    sp.Max, sp.Min, sp.tanh, sp.asinh, sp.erf, sp.erfc, sp.atan, sp.sin, sp.cos, sp.sign, sp.Heaviside,
    sp.floor, sp.ceiling, sp.KroneckerDelta, sp.Rel, sp.And, sp.Or, sp.Not, AppliedUndef,
)  # fmt: skip
"""Defined everywhere and of at most linear growth. An undefined function may be a constant."""


class _Floor(IntEnum):
    NONE = 0
    ZERO = 1
    POSITIVE = 2  # one positive number is below every outcome


@dataclass(frozen=True)
class _Shape:
    """A polynomial of this ``degree`` in the Gaussian entries bounds the size; if infinite, exp of a linear one."""

    degree: float
    floor: _Floor = _Floor.NONE


def has_value(root: Node, evaluation: Evaluation) -> bool:
    """False means "not known"."""
    shapes: dict[Node, _Shape | None] = {}

    def shape(node: Node) -> _Shape | None:
        if node not in shapes:
            parts = [part for part in map(shape, node.operands) if part is not None]
            derived = _derived(node, parts) if len(parts) == len(node.operands) else None
            shapes[node] = derived or _evaluated(node, evaluation)
        return shapes[node]

    return shape(root) is not None


def _evaluated(node: Node, evaluation: Evaluation) -> _Shape | None:
    try:
        value = evaluation.value(node)
    except (LimitError, UndefinedError, UnsupportedError):  # the last also for whatever is random
        return None
    return _Shape(0, _Floor((value >= 0) + (value > 0)))


def _derived(node: Node, parts: list[_Shape]) -> _Shape | None:
    source = node.source
    if node.role is Role.RANDOM:
        return _Shape(isinstance(source, Gaussian), _Floor(isinstance(source, Bernoulli)))
    if node.role is Role.MOMENT:
        return _Shape(0)
    if not parts:
        return None
    degrees, floors = [part.degree for part in parts], [part.floor for part in parts]
    if source.is_Add:
        return _Shape(max(degrees), min(floors) and max(floors))
    if source.is_Mul:
        return _Shape(sum(degrees), min(floors))
    if source.is_Pow:
        return _power(parts[0], source.exp) if len(parts) == 1 else _exponential(*parts)
    if isinstance(source, sp.exp | sp.cosh | sp.sinh):
        grown = _exponential(_Shape(0, _Floor.POSITIVE), parts[0])
        return _Shape(grown.degree) if grown and isinstance(source, sp.sinh) else grown
    if isinstance(source, sp.log) and floors[0] is _Floor.POSITIVE:
        return _Shape(min(degrees[0], 1))
    if isinstance(source, sp.Abs | relu):
        return _Shape(degrees[0], _Floor.ZERO)
    is_total = isinstance(source, sp.Piecewise) and source.args[-1].cond is sp.true
    return _Shape(max(degrees)) if is_total or isinstance(source, _TAME) else None


def _power(base: _Shape, exponent: sp.Rational) -> _Shape | None:
    if exponent.p <= 0:
        return _Shape(0, _Floor.ZERO) if base.floor is _Floor.POSITIVE else None
    if not (exponent.is_Integer or base.floor):
        return None
    return _Shape(base.degree * float(exponent), max(base.floor, _Floor(exponent.p % 2 == 0)))


def _exponential(base: _Shape, exponent: _Shape) -> _Shape | None:
    if base != _Shape(0, _Floor.POSITIVE) or exponent.degree > 1:
        return None
    return _Shape(math.inf, _Floor.ZERO) if exponent.degree else base
