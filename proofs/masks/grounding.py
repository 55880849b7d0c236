"""An expression written out at concrete sizes, term by term, for the enumerator.

Numbers never go back into SymPy's nodes, so SymPy's own simplifications and comparisons decide nothing.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

import sympy as sp

from proofs.errors import UndefinedError, UnsupportedError
from proofs.evaluate.arithmetics import SYMBOLIC
from proofs.evaluate.nodes import operation
from proofs.exact import rational
from proofs.masks.budget import spend
from proofs.masks.moments import Moment
from proofs.masks.syntax import BINDERS, is_scalar_variable
from proofs.masks.variables import Bernoulli, Gaussian, RandomEntry

_NODE_STEPS = 20
_ADD, _MULTIPLY, _INVERT = (sp.Dummy() + sp.Dummy(), sp.Dummy() * sp.Dummy(), 1 / sp.Dummy())

Integers = Mapping[sp.Basic, int]


class Role(Enum):
    PARAMETER = auto()
    RANDOM = auto()
    MOMENT = auto()
    OPERATION = auto()


@dataclass(eq=False)
class Node:
    """``source`` says what the node computes from its operands; a Bernoulli entry's operand is its rate."""

    role: Role
    source: sp.Basic
    operands: tuple["Node", ...] = ()
    random: bool = field(init=False)
    polynomial: bool = field(init=False)
    gaussian_degrees: dict["Node", float] = field(init=False)

    def __post_init__(self) -> None:
        spend(_NODE_STEPS)
        self.random = self.role is Role.RANDOM or (
            self.role is Role.OPERATION and any(operand.random for operand in self.operands)
        )
        self.polynomial = self.is_ring_operation and all(operand.polynomial for operand in self.operands)
        self.gaussian_degrees = self._gaussian_degrees() if self.random else {}

    @property
    def is_ring_operation(self) -> bool:
        source = self.source
        if self.role is not Role.OPERATION or source.is_Rational or source.is_Add or source.is_Mul:
            return True
        return bool(source.is_Pow and source.exp.is_Integer and source.exp.p >= 0)

    def _gaussian_degrees(self) -> dict["Node", float]:
        degrees: dict[Node, float] = {self: 1} if isinstance(self.source, Gaussian) else {}
        for operand in self.operands:
            for entry, degree in operand.gaussian_degrees.items():
                if not self.is_ring_operation:
                    degrees[entry] = math.inf
                elif self.source.is_Add:
                    degrees[entry] = max(degree, degrees.get(entry, 0))
                else:
                    power = max(int(self.source.exp), 1) if self.source.is_Pow else 1
                    degrees[entry] = degrees.get(entry, 0) + degree * power
        return degrees


class Grounding:
    """Writes out expressions for given values of their integer symbols, and collects what else needs a value.

    A random entry outside every expectation is a parameter: the claim is about each of its outcomes.
    """

    def __init__(self, integers: Integers) -> None:
        self.integers = integers
        self.parameters: dict[sp.Basic, Node] = {}
        self.entries: dict[sp.Basic, Node] = {}
        self._written: dict[tuple[sp.Basic, tuple[tuple[sp.Basic, int], ...], bool], Node] = {}

    def write(self, expression: sp.Basic, bound: Integers | None = None, *, averaged: bool = False) -> Node:
        bound = bound or {}
        key = expression, tuple(bound.items()), averaged
        if key not in self._written:
            self._written[key] = self._write(expression, bound, averaged)
        return self._written[key]

    def _write(self, node: sp.Basic, bound: Integers, averaged: bool) -> Node:
        if node in bound or node in self.integers:
            return Node(Role.OPERATION, sp.Integer(self._integer(node, bound)))
        if node.is_Float:
            return Node(Role.OPERATION, sp.Rational(rational(node, "A float")))
        if is_scalar_variable(node):
            return self._parameter(node)
        if isinstance(node, sp.Indexed):
            return self._parameter(node.base[tuple(self._integer(index, bound) for index in node.indices)])
        if isinstance(node, RandomEntry):
            entry = self._entry(node, bound)
            return entry if averaged else self._parameter(entry.source)
        if isinstance(node, BINDERS):
            return self._unrolled(node, list(node.limits), bound, averaged)
        if isinstance(node, Moment):
            return Node(
                Role.MOMENT, node, tuple(self.write(part, bound, averaged=True) for part in node.args)
            )
        operands = operation(node, SYMBOLIC)[1]
        return Node(
            Role.OPERATION, node, tuple(self.write(part, bound, averaged=averaged) for part in operands)
        )

    def _parameter(self, variable: sp.Basic) -> Node:
        if variable not in self.parameters:
            self.parameters[variable] = Node(Role.PARAMETER, variable)
        return self.parameters[variable]

    def _entry(self, node: RandomEntry, bound: Integers) -> Node:
        indices = sp.Tuple(*(self._integer(index, bound) for index in node.indices))
        entry = node.func(node.args[0], indices, *node.args[2:])
        if entry not in self.entries:
            rate = (self.write(entry.rate),) if isinstance(entry, Bernoulli) else ()
            self.entries[entry] = Node(Role.RANDOM, entry, rate)
        return self.entries[entry]

    def _integer(self, expression: sp.Basic, bound: Integers) -> int:
        values = {**self.integers, **bound}
        if expression in values:
            return values[expression]
        number = expression.xreplace({symbol: sp.Integer(value) for symbol, value in values.items()})
        if number.is_Integer:
            return int(number)
        if number.is_Rational:
            raise UndefinedError(f"The index or limit {expression} is not a whole number.")
        raise UnsupportedError(f"Enumeration needs a whole number for the index or limit {expression}.")

    def _unrolled(self, node: sp.Basic, limits: list[sp.Tuple], bound: Integers, averaged: bool) -> Node:
        if not limits:
            return self.write(node.function, bound, averaged=averaged)
        index, *ends = limits[-1]
        low, high = (self._integer(end, bound) for end in ends)
        # SymPy reads a reversed range as the negated sum, or the reciprocal product, of the terms between.
        reverse = high < low - 1
        start, stop = (high + 1, low) if reverse else (low, high + 1)
        spend(stop - start)
        terms = [self._unrolled(node, limits[:-1], {**bound, index: k}, averaged) for k in range(start, stop)]
        if isinstance(node, sp.Sum):
            total = Node(Role.OPERATION, _ADD, tuple(terms)) if terms else self.write(sp.S.Zero)
            return (
                Node(Role.OPERATION, _MULTIPLY, (self.write(sp.S.NegativeOne), total)) if reverse else total
            )
        product = Node(Role.OPERATION, _MULTIPLY, tuple(terms)) if terms else self.write(sp.S.One)
        return Node(Role.OPERATION, _INVERT, (product,)) if reverse else product
