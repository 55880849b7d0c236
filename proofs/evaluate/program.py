"""SymPy expressions as a straight-line program over any arithmetic."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import sympy as sp

from proofs.evaluate.nodes import Arithmetic, Operation, operation


class Program:
    """Evaluates ``outputs`` from the values of ``inputs``, each shared subexpression once.

    An input may be any subexpression, a whole ``Sum`` for instance. Inputs must already be numbers of the
    arithmetic. Constants are kept exact, so one program serves every precision of ball arithmetic.
    A branch that a ``Piecewise`` does not take may be undefined.

    >>> from proofs.evaluate.arithmetics import NUMPY
    >>> x = sp.Symbol("x")
    >>> Program([x**2 + 1, 1 / x], [x], NUMPY)(2.0)
    [5.0, 0.5]
    """

    def __init__(
        self, outputs: Sequence[sp.Basic], inputs: Sequence[sp.Basic], arithmetic: Arithmetic
    ) -> None:
        self._arity = len(inputs)
        self._steps: list[tuple[Operation, tuple[int, ...]]] = []
        slots = {node: slot for slot, node in enumerate(inputs)}

        def place(node: sp.Basic) -> int:
            if node not in slots:
                function, operands = operation(node, arithmetic)
                if isinstance(node, sp.Piecewise):
                    parts = [Program([part], inputs, arithmetic) for part in operands]
                    function, operands = partial(_on_reached_branches, function, parts), inputs
                self._steps.append((function, tuple(map(place, operands))))
                slots[node] = self._arity + len(self._steps) - 1
            return slots[node]

        self._outputs = [place(node) for node in outputs]

    def __call__(self, *inputs: Any) -> list[Any]:
        if len(inputs) != self._arity:
            raise TypeError(f"The program takes {self._arity} values, not {len(inputs)}.")
        values = list(inputs)
        for function, operands in self._steps:
            values.append(function(*[values[slot] for slot in operands]))
        return [values[slot] for slot in self._outputs]


def _on_reached_branches(piecewise: Operation, parts: Sequence[Program], *inputs: Any) -> Any:
    """A condition on an array or a symbol is neither ``True`` nor ``False``, so it rules out no branch."""
    reached = []
    for value, condition in zip(parts[::2], parts[1::2], strict=True):
        (holds,) = condition(*inputs)
        if holds is not False:
            reached += [*value(*inputs), holds]
        if holds is True:
            break
    return piecewise(*reached)
