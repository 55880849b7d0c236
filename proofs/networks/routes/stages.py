"""A network and its input in the quickest kind of number that holds their values."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from flint import ctx, fmpq

from proofs.evaluate.functions import relu
from proofs.evaluate.program import Program
from proofs.evaluate.reals import REALS
from proofs.networks.dropout import Activation, T, substituted
from proofs.networks.layers import Array, Layer, Scaled, scaled
from proofs.networks.routes.budget import Budget, length_steps
from proofs.networks.routes.laws import Coin, boxed, nonzero
from proofs.networks.routes.rings import (
    NUMBERS,
    Expressions,
    Polynomials,
    Ring,
    SparsePolynomials,
    expanded,
    unknowns,
)

_RING_STEPS = {Ring: 6, Polynomials: 20, SparsePolynomials: 400, Expressions: 50_000}
"""Steps for one operation on each kind of number."""
_NODE_STEPS = 4


@dataclass(frozen=True)
class Stage:
    """A ``Layer`` ready to compute with. A coin is ``None`` where nothing is dropped."""

    weights: Array
    bias: Array
    activate: Callable[[Array], Array]
    activation_cost: int  # in operations on values
    slopes: tuple[int, int] | None  # set if the values are integers
    units: Coin | None
    links: Coin | None
    either: Coin | None  # a connection's two masks as one


@dataclass(frozen=True)
class Stages:
    """The network's output is that of ``stages`` on ``x``, divided by ``denominator``."""

    x: Array
    stages: list[Stage]
    denominator: int
    ring: Ring
    budget: Budget

    def unscaled(self, value: Any, order: int = 1) -> Any:
        """The output's power of this order, from that of the stages."""
        return value if self.denominator == 1 else value * fmpq(1, self.denominator**order)


def value_bits(layers: Sequence[Layer], x: Scaled) -> int:
    """About how long the exact output is."""
    bits = x.bits
    for layer in layers:
        scale = layer.scale.p.bit_length() + layer.scale.q.bit_length() if layer.scale.is_Rational else 0
        bits = max(bits + layer.weights.bits + scale, layer.bias.bits) + layer.shape[1].bit_length()
        if layer.activation.slopes is None and _is_exact(layer.activation):
            exponents = (abs(int(power.exp)) for power in layer.activation.formula.atoms(sp.Pow))
            bits *= max(exponents, default=1)
    return bits


def has_symbolic_values(layers: Sequence[Layer], x: Scaled) -> bool:
    return x.symbolic or any(
        layer.weights.symbolic or layer.bias.symbolic or not layer.scale.is_Rational for layer in layers
    )


def _is_exact(activation: Activation) -> bool:
    """Whether σ takes fractions to fractions."""
    return all(
        node.is_Rational
        or node == T
        or isinstance(node, sp.Add | sp.Mul | relu | sp.Abs | sp.Max | sp.Min | sp.sign)
        or (node.is_Pow and node.exp.is_Integer)
        for node in sp.preorder_traversal(activation.formula)
    )


def staged(layers: Sequence[Layer], x: Scaled, order: int, limit: int, ring: Ring | None = None) -> Stages:
    """Ready for powers up to ``order`` within ``limit`` steps.

    Probabilities are in ``ring``: by default, one whose members can be multiplied by the values.
    """
    symbols = unknowns(layer.keep for layer in layers)
    symbolic = has_symbolic_values(layers, x)
    exact = all(layer.activation.slopes or _is_exact(layer.activation) for layer in layers)
    # A probability is a product over the masks that it depends on. Moments never list the last layer's.
    counts = [int(nonzero(x.entries).sum()), *(layer.shape[1] for layer in layers[1:])]
    counts[-1] = order if ring is None else counts[-1]
    masks = [(count, layer.keep) for count, layer in zip(counts, layers, strict=True) if layer.keep != 1]
    if ring is None and symbolic:
        ring = Expressions()
    elif ring is None:
        ring = NUMBERS if not symbols else Polynomials(symbols) if exact else SparsePolynomials(symbols)

    length = length_steps(value_bits(layers, x) * order if exact else ctx.prec)
    bits = sum(count * (keep.q.bit_length() if keep.is_Rational else 2) for count, keep in masks)
    terms = math.prod(1 + sum(count for count, keep in masks if keep.has(symbol)) // 32 for symbol in symbols)
    chance_steps = _RING_STEPS[type(ring)] * terms * max(length, length_steps(bits))

    if symbolic:
        budget = Budget(_RING_STEPS[Expressions], chance_steps, limit)
        return _staged_as(layers, x, Scaled.expressions, _symbolic_activation, ring, budget)
    if all(layer.activation.slopes for layer in layers):
        return _staged_as_integers(layers, x, ring, Budget(length, chance_steps, limit))
    budget = Budget(length * _RING_STEPS[Ring], chance_steps, limit)
    return _staged_as(layers, x, _fractions, _real_activation, ring, budget)


def _coins(layer: Layer, ring: Ring) -> list[Coin | None]:
    return [
        None if keep == 1 else Coin(boxed(ring.lift(keep)), boxed(ring.lift(keep) * -1 + 1))
        for keep in (layer.unit_keep, layer.weight_keep, layer.keep)
    ]


def _staged_as_integers(layers: Sequence[Layer], x: Scaled, ring: Ring, budget: Budget) -> Stages:
    """With σ(ct) = cσ(t), every denominator can wait until the end."""
    stages, denominator = [], x.denominator
    for layer in layers:
        assert layer.activation.slopes is not None
        incoming = denominator * layer.weights.denominator * layer.scale.q
        denominator = math.lcm(incoming, layer.bias.denominator)
        weights = layer.weights.entries * (layer.scale.p * (denominator // incoming))
        bias = layer.bias.entries * (denominator // layer.bias.denominator)
        common = math.lcm(*(slope.q for slope in layer.activation.slopes))
        below, above = (int(slope * common) for slope in layer.activation.slopes)
        activate = partial(_bend, below, above)
        stages.append(Stage(weights, bias, activate, 2, (below, above), *_coins(layer, ring)))
        denominator *= common
    return Stages(x.entries, stages, denominator, ring, budget)


def _bend(below: int, above: int, values: Array) -> Array:
    if (below, above) == (0, 1):
        return np.asarray(np.maximum(values, 0))
    return values if below == above == 1 else values * np.array([below, above], object)[(values > 0) * 1]


def _staged_as(
    layers: Sequence[Layer],
    x: Scaled,
    convert: Callable[[Scaled], Array],
    vectorize: Callable[[Activation], Callable[[Array], Array]],
    ring: Ring,
    budget: Budget,
) -> Stages:
    budget.spend(budget.steps(sum(layer.weights.entries.size for layer in layers)))
    stages = []
    for layer in layers:
        scale = convert(scaled([layer.scale], "scale"))
        cost = _NODE_STEPS * sum(1 for _ in sp.preorder_traversal(layer.activation.formula))
        arrays = convert(layer.weights) * scale, convert(layer.bias)
        stages.append(Stage(*arrays, vectorize(layer.activation), cost, None, *_coins(layer, ring)))
    return Stages(convert(x), stages, 1, ring, budget)


def _fractions(array: Scaled) -> Array:
    return np.asarray(array.entries * fmpq(1, array.denominator))


def _real_activation(activation: Activation) -> Callable[[Array], Array]:
    program = Program([activation.formula], [T], REALS)
    return np.vectorize(lambda value: program(value)[0], otypes=[object])


def _symbolic_activation(activation: Activation) -> Callable[[Array], Array]:
    return np.vectorize(lambda value: substituted(activation.formula, expanded(value)), otypes=[object])
