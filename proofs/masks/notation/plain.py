"""Mathematics for a terminal."""

from typing import Any

import sympy as sp
from flint import arb
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from proofs.errors import ProofsError
from proofs.evaluate.precision import flint_precision
from proofs.evaluate.reals import real_value
from proofs.masks.notation.printer import digits, distinct_nodes

LONGEST_INTEGER = 40
APPROXIMATE_DIGITS = 6
LONGEST_NUMBER = 30
"""In distinct subexpressions."""

_RELATIONS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "<": "<", ">": ">"}


class _Printer(StrPrinter):
    def __init__(self, shorten: bool) -> None:
        super().__init__({"full_prec": False})
        self._shorten = shorten

    def _print_Relational(self, relation: sp.Rel) -> str:
        left, right = (self.parenthesize(side, PRECEDENCE["Relational"]) for side in relation.args)
        return f"{left} {_RELATIONS[relation.rel_op]} {right}"

    def _print_And(self, conjunction: sp.And) -> str:
        return str(self.stringify(conjunction.args, " and ", PRECEDENCE["And"]))

    def _print_Integer(self, number: Any) -> str:
        text = digits(number)
        if self._shorten and len(text) > LONGEST_INTEGER:
            return f"{text[:8]}…{text[-8:]}[{len(text.lstrip('-'))} digits]"
        return text

    def _print_Rational(self, number: sp.Rational) -> str:
        return f"{self._print_Integer(number.p)}/{self._print_Integer(number.q)}"

    def _print_MatrixBase(self, matrix: sp.MatrixBase) -> str:
        return str(self._print(matrix.tolist()))


def exact_text(value: Any) -> str:
    """An expression as text, with every digit."""
    return str(_Printer(shorten=False).doprint(value))


def plain_math(expression: Any) -> str:
    """An expression to read. A very long integer shows only its ends.

    >>> plain_math(sp.Tuple(sp.Eq(sp.Symbol("x"), 2**200), sp.Symbol("y") <= 1))
    'x = 16069380…35301376[61 digits], y ≤ 1'
    """
    parts = expression if isinstance(expression, sp.Tuple) else [expression]
    return ", ".join(map(_Printer(shorten=True).doprint, parts))


def in_place_of(value: Any) -> sp.Float | None:
    """Twenty digits of a number whose exact form is too long to be worth reading, or else ``None``."""
    is_long = isinstance(value, sp.Expr) and len(distinct_nodes(value)) > LONGEST_NUMBER
    return approximation(value, 20) if is_long else None


def approximation(value: Any, digits: int = APPROXIMATE_DIGITS) -> sp.Float | None:
    """The first digits of a number, or ``None`` if it is a short integer or cannot be evaluated."""
    if not isinstance(value, sp.Expr) or not value.is_number or value.is_Float:
        return None
    if value.is_Integer and abs(value) < 10**12:
        return None
    try:
        with flint_precision(1024):
            ball = arb(real_value(value))
            if ball == 0 or ball.rel_accuracy_bits() < 64 + 4 * digits or abs(abs(ball).log()) > 1e5:
                return None
            return sp.Float(ball.str(digits, radius=False), digits)
    except ProofsError:
        return None
