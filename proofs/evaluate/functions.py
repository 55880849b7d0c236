"""Functions that SymPy lacks."""

from typing import Any

import sympy as sp


class relu(sp.Function):
    """max(x, 0). Only rational arguments evaluate by themselves, so no rounded comparison picks the branch.

    >>> relu(-3), relu(sp.Rational(1, 2)), relu(sp.Symbol("x"))
    (0, 1/2, relu(x))
    """

    nargs = 1
    is_real = True

    @classmethod
    def eval(cls, argument: sp.Expr) -> sp.Expr | None:
        if argument.is_Rational:
            return argument if argument.p > 0 else sp.S.Zero
        return None

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.Heaviside(self.args[0])

    def _eval_evalf(self, precision: int) -> sp.Expr | None:
        value = self.args[0]._eval_evalf(precision)
        return sp.Max(value, 0) if value is not None and value.is_Number else None

    def _eval_rewrite_as_Max(self, argument: sp.Expr, **hints: Any) -> sp.Expr:
        return sp.Max(argument, 0)
