"""The value of a written-out expression, by visiting every outcome of its random entries.

Each random entry is one axis of a NumPy array of exact numbers; an expectation weighs and adds its cells.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import flint
import numpy as np
import sympy as sp

from proofs.errors import LimitError, UndefinedError, UnsupportedError
from proofs.evaluate.nodes import Arithmetic, operation
from proofs.masks.budget import spend
from proofs.masks.grounding import Node, Role
from proofs.masks.moments import E
from proofs.masks.variables import Bernoulli, Gaussian

MAX_MASK_BITS = 20
MAX_GAUSSIAN_DEGREE = 64

_SYMPY_STEPS = 100
_ARRAY_STEPS = 10


class _Undefined:
    """No value. It spreads through every operation, except from a branch that ``Piecewise`` does not take."""

    def __add__(self, other: Any) -> "_Undefined":
        return self

    __radd__ = __mul__ = __rmul__ = __add__


_UNDEFINED = _Undefined()


class Evaluation:
    """Values in ``arithmetic``, given those of the parameters."""

    def __init__(self, arithmetic: Arithmetic, known: Mapping[Node, Any]) -> None:
        self.arithmetic = arithmetic
        self._known = dict(known)

    def value(self, node: Node) -> Any:
        result = self.fixed(node)
        if result is _UNDEFINED:
            raise UndefinedError(
                "The expression is undefined: it divides by zero or leaves a function's domain."
            )
        return result

    def fixed(self, node: Node) -> Any:
        if node not in self._known:
            if node.role is Role.MOMENT:
                self._known[node] = _Outcomes(self, node).moment()
            else:
                self._known[node] = self.apply(node, [self.fixed(operand) for operand in node.operands])
        return self._known[node]

    def apply(self, node: Node, operands: Sequence[Any]) -> Any:
        function = operation(node.source, self.arithmetic)[0]
        if (node.source.is_Add or node.source.is_Mul) and len(operands) > 1:
            result = operands[0]
            for operand in operands[1:]:
                result = _cellwise(np.add if node.source.is_Add else np.multiply, function, result, operand)
            return result

        def guarded(*values: Any) -> Any:
            if isinstance(node.source, sp.Piecewise):
                values = _up_to_first_true(values)
            if any(value is _UNDEFINED for value in values):
                return _UNDEFINED
            try:
                return function(*values)
            except UndefinedError:
                return _UNDEFINED

        return _cellwise(None, guarded, *operands)


def _up_to_first_true(pieces: tuple[Any, ...]) -> tuple[Any, ...]:
    """Drops the branches that are not taken, so that they may be undefined."""
    kept: tuple[Any, ...] = ()
    for value, condition in zip(pieces[::2], pieces[1::2], strict=True):
        if condition is not False:
            kept += value, condition
        if condition is True:
            break
    return kept


def _cellwise(ufunc: np.ufunc | None, function: Callable[..., Any], *operands: Any) -> Any:
    last = function(*(value.flat[-1] if isinstance(value, np.ndarray) else value for value in operands))
    shapes = [value.shape for value in operands if isinstance(value, np.ndarray)]
    if not shapes:
        spend(_size(last) + 3)
        return last
    spend(math.prod(np.broadcast_shapes(*shapes)) * _size(last) * (1 if ufunc else 5) + _ARRAY_STEPS)
    arrays = [value if isinstance(value, np.ndarray) else _cells([value]) for value in operands]
    return (ufunc or np.frompyfunc(function, len(arrays), 1))(*arrays)


def _size(value: Any) -> int:
    if isinstance(value, flint.fmpq):
        return 1 + int(value.height_bits()) // 256
    if isinstance(value, flint.arb):
        return 1 + int(flint.ctx.prec) // 256
    if isinstance(value, flint.fmpq_mpoly):
        return 2 + len(value) // 4
    return _SYMPY_STEPS if isinstance(value, sp.Basic) else 1


def _cells(values: Sequence[Any]) -> Any:
    return np.fromiter(values, dtype=object, count=len(values))


class _Outcomes:
    """The joint outcomes of the random entries under one expectation."""

    def __init__(self, evaluation: Evaluation, moment: Node) -> None:
        self._evaluation = evaluation
        self._number = evaluation.arithmetic.rational
        self._moment = moment
        self._weights: list[list[Any]] = []
        self._tables: dict[Node, Any] = {}

    def moment(self) -> Any:
        tables = [self._table(operand) for operand in self._moment.operands]
        if isinstance(self._moment.source, E):
            return self._mean(tables[0])
        first, second = tables[0], tables[-1]
        product = self._mean(_times(first, second))
        return product + self._number(-1, 1) * self._mean(first) * self._mean(second)

    def _table(self, node: Node) -> Any:
        if not node.random:
            return self._evaluation.fixed(node)
        if node not in self._tables:
            if node.role is Role.RANDOM:
                self._tables[node] = self._new_axis(node)
            elif self._has_zero_factor(node):
                self._tables[node] = self._number(0, 1)
            else:
                self._tables[node] = self._evaluation.apply(
                    node, [self._table(part) for part in node.operands]
                )
        return self._tables[node]

    def _has_zero_factor(self, node: Node) -> bool:
        """Masks that only multiply 0 need no visit, which puts sparse witnesses of any size within reach."""
        if not node.source.is_Mul or not all(part.polynomial for part in node.operands if part.random):
            return False
        factors = [self._evaluation.fixed(part) for part in node.operands if not part.random]
        return any(factor == 0 for factor in factors) and not any(factor is _UNDEFINED for factor in factors)

    def _new_axis(self, entry: Node) -> Any:
        values, weights = self._law(entry)
        if len(values) == 1:
            return values[0]
        self._weights.append(weights)
        if math.prod(map(len, self._weights)) > 2**MAX_MASK_BITS:
            raise LimitError(f"Enumeration is limited to 2^{MAX_MASK_BITS} outcomes under one expectation.")
        return _cells(values).reshape(-1, *[1] * (len(self._weights) - 1))

    def _law(self, entry: Node) -> tuple[list[Any], list[Any]]:
        number = self._number
        if isinstance(entry.source, Bernoulli):
            rate = self._evaluation.fixed(entry.operands[0])
            # An outcome of probability 0 still needs a visit if something may be undefined there.
            harmless = all(part.polynomial for part in self._moment.operands)
            if entry.source.rate in (0, 1) or (harmless and rate in (0, 1)):
                return [rate], [number(1, 1)]
            return [number(0, 1), number(1, 1)], [number(1, 1) + number(-1, 1) * rate, rate]
        if isinstance(entry.source, Gaussian):
            degree = sum(part.gaussian_degrees.get(entry, 0) for part in self._moment.operands)
            if len(self._moment.operands) == 1 and not isinstance(self._moment.source, E):
                degree *= 2
            if degree > MAX_GAUSSIAN_DEGREE:
                raise UnsupportedError(
                    f"Gaussian entries are enumerated in polynomials of degree up to {MAX_GAUSSIAN_DEGREE} only."
                )
            rule = _gaussian_rule(int(degree) // 2)
            return [number(at, 1) for at in rule], [number(int(w.p), int(w.q)) for w in rule.values()]
        return [number(-1, 1), number(1, 1)], [number(1, 2)] * 2

    def _mean(self, table: Any) -> Any:
        if not isinstance(table, np.ndarray):
            return table
        for weights in self._weights[: table.ndim]:
            # The first entry met is the last axis.
            if table.shape[-1] > 1:
                table = np.add.reduce(_times(table, _cells(weights)), axis=-1, keepdims=True)
            table = table.reshape(table.shape[:-1])
        return table.flat[0]


def _times(first: Any, second: Any) -> Any:
    return _cellwise(np.multiply, lambda a, b: a * b, first, second)


@cache
def _gaussian_rule(reach: int) -> dict[int, flint.fmpq]:
    """Weights on −reach … reach that give the normal mean of each polynomial of degree up to 2·reach + 1."""
    points = range(-reach, reach + 1)
    moments = [[0 if k % 2 else math.prod(range(1, k, 2))] for k in range(len(points))]
    powers = [[at**k for at in points] for k in range(len(points))]
    weights = flint.fmpq_mat(powers).solve(flint.fmpq_mat(moments)).entries()
    return {at: weight for at, weight in zip(points, weights, strict=True) if weight != 0}
