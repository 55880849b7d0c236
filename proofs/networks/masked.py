"""A network with its masks and its input: the random output, and what can be said of it exactly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sympy as sp

from proofs.errors import InputError, LimitError
from proofs.exact import limited
from proofs.masks.syntax import survey
from proofs.masks.variables import mask
from proofs.networks.dropout import Dropout
from proofs.networks.layers import Layer, Scaled
from proofs.networks.routes.budget import Cost, Plan
from proofs.networks.routes.distribution import distribution
from proofs.networks.routes.laws import add_independent, powers
from proofs.networks.routes.planning import cheapest_plan, refusal
from proofs.networks.routes.rings import unknowns
from proofs.parallel import Progress

MAX_ORDER = 100
MAX_PATHS = 100_000
"""The most paths from an input to an output in an expression that spells them all out."""


def checked_order(order: Any, *, minimum: int) -> int:
    return limited(order, "order", MAX_ORDER, minimum=minimum)


def mask_layers(
    layers: Sequence[Layer], dropout: Dropout, inverted: bool, rates: Sequence[sp.Expr]
) -> list[Layer]:
    if inverted and 0 in rates:
        raise InputError("Inverted dropout divides by keep, so keep cannot be 0 nor drop 1.")
    masked = []
    for layer, rate in zip(layers, rates, strict=True):
        if rate == 0:  # outcomes that cannot happen are left out of every table
            masked.append(replace(layer, scale=sp.S.Zero))
            continue
        layer = replace(
            layer,
            unit_keep=rate if dropout.masks_units else sp.S.One,
            weight_keep=rate if dropout.masks_weights else sp.S.One,
        )
        masked.append(replace(layer, scale=1 / layer.keep) if inverted else layer)
    return masked


@dataclass(frozen=True)
class MaskedNetwork:
    layers: Sequence[Layer]
    x: Scaled

    def __post_init__(self) -> None:
        arrays = [self.x, *(array for layer in self.layers for array in (layer.weights, layer.bias))]
        values = [value for array in arrays if array.symbolic for value in array.entries.flat]
        # This refuses two symbols of one name, which would print alike and not cancel.
        survey(unknowns([*values, *(layer.keep for layer in self.layers)]))

    def weight_scaled(self) -> "MaskedNetwork":
        """With each mask replaced by its mean."""
        one = sp.S.One
        layers = [
            replace(layer, scale=layer.scale * layer.keep, unit_keep=one, weight_keep=one)
            for layer in self.layers
        ]
        return MaskedNetwork(layers, self.x)

    def cost(self, order: int) -> Cost:
        plan = cheapest_plan(self._factored()[0], self.x, order)
        return plan.cost if isinstance(plan, Plan) else plan

    def moments(self, order: int, progress: Progress | None = None) -> list[list[sp.Expr]]:
        """For each output, its moments of orders 0 to ``order``, not yet ``expanded``."""
        layers, factor, offsets = self._factored()
        plan = cheapest_plan(layers, self.x, order)
        if isinstance(plan, Cost):
            raise refusal(layers, self.x, order, plan)
        return [
            shifted([factor**n * moment for n, moment in enumerate([sp.S.One, *moments])], offset)
            for moments, offset in zip(plan.run(progress), offsets, strict=True)
        ]

    def distribution(self) -> dict[tuple[sp.Expr, ...], sp.Expr]:
        layers, factor, offsets = self._factored()
        if factor == 1:
            return distribution(self.layers, self.x, factor, ())
        return distribution(layers, self.x, factor, offsets)

    def _factored(self) -> tuple[list[Layer], sp.Expr, list[sp.Expr]]:
        """Layers, a factor and offsets, such that the output is factor · (that of the layers) + offsets.

        The factor takes the symbolic scales that pass through all later layers, so that values stay numbers.
        """
        last = self.layers[-1]
        layers = [*self.layers[:-1], replace(last, bias=Scaled(np.zeros(last.shape[0], object)))]
        factor = sp.S.One
        for depth, layer in reversed(list(enumerate(layers))):
            if layer.activation.slopes is None or not layer.bias.is_zero:
                break
            if not layer.scale.is_Rational:
                factor, layers[depth] = factor * layer.scale, replace(layer, scale=sp.S.One)
        return layers, factor, list(last.bias.expressions())

    def expressions(self) -> list[sp.Expr]:
        """The outputs, in ``proofs.mask`` entries."""
        if math.prod(layer.shape[0] for layer in self.layers) * len(self.x.entries) > MAX_PATHS:
            raise LimitError(f"The output has more than the limit of {MAX_PATHS:,} paths to write out.")
        units = self.x.expressions()
        for depth, layer in enumerate(self.layers):
            weights = layer.weights.expressions() * layer.scale
            weights = weights * _masks(f"m{depth}", layer.weight_keep, layer.shape)
            terms = weights * (units * _masks(f"r{depth}", layer.unit_keep, layer.shape[1:]))
            sums = (sp.Add(*row, bias) for row, bias in zip(terms, layer.bias.expressions(), strict=True))
            units = np.fromiter(map(layer.activation, sums), object)
        return list(units)


def _masks(name: str, keep: sp.Expr, shape: tuple[int, ...]) -> Any:
    if keep == 1:
        return 1
    family = mask(name, keep=keep)
    return np.fromiter((family[index] for index in np.ndindex(shape)), object).reshape(shape)


def shifted(moments: Sequence[sp.Expr], offset: sp.Expr) -> list[sp.Expr]:
    """The moments of X + offset, from those of X."""
    return list(moments) if offset == 0 else add_independent(moments, powers(offset, len(moments) - 1))
