"""A long formula as a list of short ones: each name is defined in terms of those before it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from proofs.alpha import limit
from proofs.evaluate.arithmetics import SYMBOLIC
from proofs.evaluate.nodes import Arithmetic
from proofs.evaluate.program import Program

p = sp.Symbol("p", integer=True, positive=True)
n = sp.Symbol("n", positive=True)
j = sp.Symbol("j", integer=True)
mu = sp.IndexedBase("mu", real=True)


class SharedSum(sp.Sum):
    """A sum that ``doit()`` expands once. A derivative, written out, holds each sum hundreds of times."""

    doit = sp.cacheit(sp.Sum.doit)


def over_entries(term: sp.Expr) -> sp.Sum:
    return sp.Sum(term, (j, 1, p))


def prime(name: sp.Expr) -> sp.Expr:
    """The name of a name's derivative."""
    if isinstance(name, sp.Indexed):
        return sp.IndexedBase(prime(name.base.label))[name.indices]
    return sp.Symbol(f"{name.name}'")


def _body(value: sp.Expr) -> sp.Expr:
    return value.function if isinstance(value, sp.Sum) else value


@lru_cache(maxsize=1024)
def _names_in(value: sp.Expr) -> tuple[sp.Expr, ...]:
    body = _body(value)
    entries = body.atoms(sp.Indexed)
    scalars = body.atoms(sp.Symbol) - {j, *(entry.base.label for entry in entries)}
    return tuple(sorted(entries | scalars, key=sp.default_sort_key))


class Definitions:
    """Names and their definitions, in order.

    An indexed name has a value for each entry of μ. A whole definition may be a sum over those entries.
    """

    def __init__(self, table: Mapping[sp.Expr, sp.Expr]) -> None:
        self.table = dict(table)
        self._written: dict[sp.Expr, sp.Expr] = {}
        self._needed: dict[tuple[sp.Expr, ...], Definitions] = {}
        self._programs: dict[tuple[sp.Expr, str], tuple[Program, tuple[sp.Expr, ...]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Definitions, (self.table,)

    def __or__(self, more: Mapping[sp.Expr, sp.Expr]) -> "Definitions":
        return Definitions({**self.table, **more})

    def needed_for(self, *names: sp.Expr) -> "Definitions":
        if names not in self._needed:
            wanted = set(names)
            for name in reversed(self.table):
                if name in wanted:
                    wanted.update(_names_in(self.table[name]))
            self._needed[names] = Definitions({name: x for name, x in self.table.items() if name in wanted})
        return self._needed[names]

    def differentiated(self, variable: sp.Symbol) -> "Definitions":
        """These definitions, then the derivative of each that depends on ``variable``, by the chain rule."""
        slopes: dict[sp.Expr, sp.Expr] = {}
        for name, value in self.table.items():
            body = _body(value)
            varying = [other for other in _names_in(value) if prime(other) in slopes]
            slope = body.diff(variable) + sp.Add(*(body.diff(other) * prime(other) for other in varying))
            if slope != 0:
                slopes[prime(name)] = over_entries(slope) if isinstance(value, sp.Sum) else slope
        return self | slopes

    def equations(self, *names: sp.Expr) -> list[sp.Eq]:
        """The definitions of ``names``, or all of them."""
        return [sp.Eq(name, self.table[name], evaluate=False) for name in names or self.table]

    def written_out(self, name: sp.Expr) -> sp.Expr:
        """A name as one expression that uses no other name."""
        if name not in self._written:
            value = self.table[name]
            inner = {other: self.written_out(other) for other in _names_in(value) if other in self.table}
            body = _body(value).xreplace(inner)
            self._written[name] = SharedSum(body, *value.limits) if isinstance(value, sp.Sum) else body
        return self._written[name]

    def values(self, given: Mapping[sp.Expr, Any], counts: Any, arithmetic: Arithmetic) -> dict[sp.Expr, Any]:
        """The value of every name that is not given. μ is an array, whose entries occur ``counts`` times."""
        known = dict(given)
        for name, value in self.table.items():
            if name in known:
                continue
            program, inputs = self._program(name, arithmetic)
            arguments = [known[other] for other in inputs]
            # SymPy would take a whole array for one of its own.
            if arithmetic is SYMBOLIC and any(isinstance(argument, np.ndarray) for argument in arguments):
                result = np.frompyfunc(lambda *row, run=program: run(*row)[0], len(inputs), 1)(*arguments)
            else:
                (result,) = program(*arguments)
            known[name] = np.sum(result * counts) if isinstance(value, sp.Sum) else result
        return known

    def _program(self, name: sp.Expr, arithmetic: Arithmetic) -> tuple[Program, tuple[sp.Expr, ...]]:
        if (name, arithmetic.name) not in self._programs:
            body = _body(self.table[name])
            inputs = _names_in(body)
            self._programs[name, arithmetic.name] = Program([body], inputs, arithmetic), inputs
        return self._programs[name, arithmetic.name]


S, R = (sp.IndexedBase(name, real=True)[j] for name in "SR")


def indexed(expression: sp.Expr) -> sp.Expr:
    """An expression of ``limit``, with its quantities for one entry of μ indexed by j."""
    return expression.xreplace({limit.entry: mu[j], limit.S: S, limit.R: R})


def _corrected() -> Definitions:
    table = {limit.c: p / n}
    for name, value in limit.DEFINITIONS.items():
        for total in sorted(value.free_symbols & limit.SUMMANDS.keys(), key=str):
            table[total] = over_entries(indexed(limit.SUMMANDS[total]))
        table[indexed(name)] = indexed(value)
    return Definitions(table)


CORRECTED = _corrected()
"""The formulas of ``limit``, with their sums written for any p."""
