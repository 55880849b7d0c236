"""The one table from a SymPy node to the operation that evaluates it."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import sympy as sp

from proofs.errors import UndefinedError, UnsupportedError
from proofs.evaluate.functions import relu

Operation = Callable[..., Any]


@dataclass(frozen=True)
class Arithmetic:
    """A kind of number. Its values add and multiply with ``+`` and ``*``; the rest is in ``functions``.

    Beside the names in ``FUNCTION_NAMES`` these are ``power(x, integer)``, ``root(x, degree)``, ``pow(x, y)``,
    ``pi()``, ``compare(x, y, "<=")``, ``piecewise(value, condition, ...)`` and, for any other function,
    ``other(function, ...)``. A table may leave out any of them.
    """

    name: str
    rational: Callable[[int, int], Any]
    functions: Mapping[str, Operation]

    def function(self, name: str) -> Operation:
        if name not in self.functions:
            raise UnsupportedError(f"{name} cannot be evaluated in {self.name}.")
        return self.functions[name]


ANALYTIC = (
    "exp", "log", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "sin", "cos", "atan", "erf", "erfc",
)  # fmt: skip

FUNCTION_NAMES: Mapping[type, str] = {
    **{getattr(sp, name): name for name in (*ANALYTIC, "sign", "floor", "ceiling", "factorial", "binomial")},
    relu: "relu",
    sp.And: "and",
    sp.Or: "or",
    sp.Not: "not",
    sp.Abs: "abs",
    sp.Max: "max",
    sp.Min: "min",
    sp.KroneckerDelta: "delta",
    sp.Heaviside: "heaviside",
}


def operation(node: sp.Basic, arithmetic: Arithmetic) -> tuple[Operation, Sequence[sp.Basic]]:
    """The function that gives the value of ``node``, and the nodes whose values it takes in any arithmetic."""
    if node.is_Rational:
        constant = arithmetic.rational(int(node.p), int(node.q))
        return lambda: constant, ()
    if node.is_Add:
        return lambda *terms: reduce(operator.add, terms), node.args
    if node.is_Mul:
        return lambda *factors: reduce(operator.mul, factors), node.args
    if node.is_Pow:
        return _power(node, arithmetic)
    if isinstance(node, relu) and "relu" not in arithmetic.functions:
        largest, zero = arithmetic.function("max"), arithmetic.rational(0, 1)
        return lambda value: largest(value, zero), node.args
    if isinstance(node, sp.Piecewise):
        return arithmetic.function("piecewise"), [part for piece in node.args for part in piece.args]
    if node.is_Relational:
        compare = arithmetic.function("compare")
        return lambda lhs, rhs: compare(lhs, rhs, node.rel_op), node.args
    if node in (sp.true, sp.false):
        return lambda: bool(node), ()
    if isinstance(node, sp.log) and len(node.args) == 2:
        raise UnsupportedError(f"Write {node} as a ratio of natural logarithms.")
    if type(node) in FUNCTION_NAMES:
        operands = node.args[:2] if isinstance(node, sp.KroneckerDelta) else node.args
        return arithmetic.function(FUNCTION_NAMES[type(node)]), operands
    if isinstance(node, sp.Function) and "other" in arithmetic.functions:
        return partial(arithmetic.function("other"), node.func), node.args
    if node is sp.pi:
        return arithmetic.function("pi"), ()
    if node is sp.E:
        return arithmetic.function("exp"), (sp.S.One,)
    if node in (sp.nan, sp.zoo):
        raise UndefinedError("The expression divides by zero.")
    if node.is_Symbol or isinstance(node, sp.Indexed):
        raise UnsupportedError(f"{node} has no value.")
    raise UnsupportedError(f"{type(node).__name__} cannot be evaluated in {arithmetic.name}.")


def _power(node: sp.Pow, arithmetic: Arithmetic) -> tuple[Operation, Sequence[sp.Basic]]:
    if not node.exp.is_Rational:
        return arithmetic.function("pow"), node.args
    power, numerator, degree = arithmetic.function("power"), int(node.exp.p), int(node.exp.q)
    if degree == 1:
        return lambda base: power(base, numerator), (node.base,)
    root = arithmetic.function("root")
    if numerator == 1:  # a first power would copy an array
        return lambda base: root(base, degree), (node.base,)
    return lambda base: power(root(base, degree), numerator), (node.base,)
