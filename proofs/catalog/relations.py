"""Relations that are left to ``check``: SymPy would decide some of them as they are built."""

from typing import Any

import sympy as sp


def equal(lhs: Any, rhs: Any) -> sp.Eq:
    return sp.Eq(lhs, rhs, evaluate=False)


def below(lhs: Any, rhs: Any) -> sp.Lt:
    return sp.Lt(lhs, rhs, evaluate=False)


def at_most(lhs: Any, rhs: Any) -> sp.Le:
    return sp.Le(lhs, rhs, evaluate=False)
