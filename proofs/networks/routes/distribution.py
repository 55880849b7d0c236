"""Every value of the output, with its probability."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy as sp
from flint import arb, fmpq

from proofs.errors import LimitError
from proofs.networks.layers import Layer, Scaled
from proofs.networks.routes.budget import MAX_CELLS, MAX_STEPS, TooLarge
from proofs.networks.routes.laws import Law
from proofs.networks.routes.rings import NUMBERS, Expressions, Polynomials, expanded, unknowns
from proofs.networks.routes.stages import has_symbolic_values, staged
from proofs.networks.routes.states import output_law

_LOWERING_OPERATIONS = 40


def distribution(
    layers: Sequence[Layer], x: Scaled, factor: sp.Expr, offsets: Sequence[sp.Expr]
) -> dict[tuple[sp.Expr, ...], sp.Expr]:
    """The law of ``factor * output + offsets``, in increasing order of the numbers among its outcomes."""
    # Probabilities never meet values here, so they stay exact beside balls.
    symbols = unknowns(layer.keep for layer in layers)
    ring = Polynomials(symbols) if symbols else NUMBERS
    try:
        net = staged(layers, x, 1, MAX_STEPS, ring)
        law = output_law(net.x, net.stages, net.budget)
        net.budget.spend(net.budget.steps(law.values.size * _LOWERING_OPERATIONS))
    except TooLarge:
        raise LimitError(
            f"The exact distribution is past the limit of {MAX_CELLS:,} numbers in a table: about 18 masks "
            "would fit, fewer with symbols and more where outcomes coincide; moments reach further, and "
            "monte_carlo (--trials) draws samples."
        ) from None
    values = Expressions() if has_symbolic_values(layers, x) else NUMBERS
    if values is NUMBERS:
        law = _in_order(law)
    chances: dict[tuple[sp.Expr, ...], Any] = defaultdict(int)
    for row, chance in zip(law.values, law.chances, strict=True):
        outcome = tuple(values.lower(net.unscaled(value)) for value in row)
        if factor != 1 or any(offsets):
            outcome = tuple(expanded(factor * a + b) for a, b in zip(outcome, offsets, strict=True))
        chances[outcome] += chance
    # Few of the probabilities differ, and making a SymPy polynomial is slow.
    lowered = {text: ring.lower(chance) for text, chance in {str(c): c for c in chances.values()}.items()}
    return {outcome: lowered[str(chance)] for outcome, chance in chances.items()}


def _in_order(law: Law) -> Law:
    """Sorted, and with balls that overlap widened to their union, so that equal values share one ball."""
    values = law.values.copy()
    for column in values.T:
        if any(isinstance(value, arb) for value in column):
            column[:] = _unions(column)
    order = sorted(range(len(law)), key=lambda row: [_lowest(value) for value in values[row]])
    return Law(values[order], law.chances[order], law.parents)


def _lowest(value: Any) -> Any:
    return value.lower() if isinstance(value, arb) else value


def _unions(column: Sequence[int | fmpq | arb]) -> list[Any]:
    balls = [arb(value) for value in column]
    unions: list[Any] = []
    labels = np.empty(len(balls), int)
    for row in sorted(range(len(balls)), key=lambda row: balls[row].lower()):
        if unions and arb(unions[-1]).overlaps(balls[row]):
            if not unions[-1] == column[row]:  # noqa: SIM201 (for balls, != means surely apart)
                unions[-1] = balls[row].union(arb(unions[-1]))
        else:
            unions.append(column[row])
        labels[row] = len(unions) - 1
    return [unions[label] for label in labels]
