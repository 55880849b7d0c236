"""Expectation, variance and covariance: lazy, like ``sp.Integral``."""

from typing import Any

import sympy as sp

from proofs.errors import InputError
from proofs.exact import expression
from proofs.masks.variables import RandomEntry


class Moment(sp.Expr):
    """An average over every random variable inside it. ``doit()`` computes it."""

    is_commutative = True
    is_number = False
    latex_name: str

    @property
    def free_symbols(self) -> set[sp.Basic]:
        inner = set().union(*(argument.free_symbols for argument in self.args))
        return {symbol for symbol in inner if not isinstance(symbol, RandomEntry)}

    def has(self, *patterns: Any) -> bool:
        # sp.Sum asks this before it moves a Piecewise outward, which would take a random condition with it.
        return patterns != (sp.Piecewise,) and bool(super().has(*patterns))

    def doit(self, **hints: Any) -> sp.Expr:
        """The value in closed form. A part with none, such as E relu of a sum of d masks, stays an ``E``."""
        from proofs.masks.normal.closed_form import closed_form  # which reads and writes these classes

        return closed_form(self)

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr | None:
        value = self.doit()
        return None if value.has(Moment) else value.diff(symbol)

    def _eval_evalf(self, precision: int) -> None:
        return None

    def _latex(self, printer: Any) -> str:
        return rf"{self.latex_name}\left[{', '.join(map(printer._print, self.args))}\right]"


class E(Moment):
    """The expectation. That of a matrix is taken entry by entry.

    >>> from proofs import mask
    >>> r = mask("r", keep=sp.Symbol("rho"))
    >>> E(r[1] * r[2] ** 3).doit()
    rho**2
    """

    latex_name = r"\mathbb{E}"

    def __new__(cls, value: Any) -> Any:
        return _entrywise(cls, value)


class Var(Moment):
    """The variance. That of a matrix is taken entry by entry; ``Cov`` gives a covariance matrix."""

    latex_name = r"\operatorname{Var}"

    def __new__(cls, value: Any) -> Any:
        return _entrywise(cls, value)


class Cov(Moment):
    """The covariance of two scalars, or the matrix of covariances of two vectors. ``Cov(x)`` is ``Cov(x, x)``."""

    latex_name = r"\operatorname{Cov}"

    def __new__(cls, first: Any, second: Any = None) -> Any:
        operands = [_operand(value) for value in (first, first if second is None else second)]
        if not any(isinstance(value, sp.MatrixBase) for value in operands):
            return sp.Expr.__new__(cls, *operands)
        rows, columns = (sp.Matrix([value]) for value in operands)
        if 1 not in rows.shape or 1 not in columns.shape:
            raise InputError(f"Cov takes scalars or vectors, not shapes {rows.shape} and {columns.shape}.")
        return sp.ImmutableMatrix([[cls(row, column) for column in columns] for row in rows])


def _entrywise(moment: type[Moment], value: Any) -> Any:
    operand = _operand(value)
    if isinstance(operand, sp.MatrixBase):
        return operand.applyfunc(moment)
    return sp.Expr.__new__(moment, operand)


def _operand(value: Any) -> Any:
    if isinstance(value, sp.MatrixBase):
        return value.as_immutable()
    if isinstance(value, sp.MatrixExpr):
        if not all(sp.S(size).is_Integer for size in value.shape):
            raise InputError("A matrix needs a concrete shape; for any size, write one entry with sp.Sum.")
        return value.as_explicit()
    if isinstance(value, sp.Expr):
        return value
    return sp.Float(value) if isinstance(value, float) else expression(value, "The argument of a moment")
