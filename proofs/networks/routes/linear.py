"""The mean and variance of a network with no nonlinearity, by products of matrices.

Each mask adds noise that is uncorrelated with all earlier noise and reaches the output through the mean
weights. So the variance is a sum of squared gains times the variances of the noise.
"""

from collections.abc import Sequence
from typing import Any

import sympy as sp
from flint import fmpq, fmpq_mat, fmpz_mat

from proofs.networks.layers import Layer, Scaled
from proofs.networks.routes.budget import Cost, Plan, length_steps
from proofs.networks.routes.rings import Polynomials, unknowns
from proofs.networks.routes.stages import value_bits

_ENTRY_STEPS = 30
_PRODUCTS_A_STEP = 8


def plan_linear(layers: Sequence[Layer], x: Scaled, order: int) -> Plan | None:
    arrays = [x, *(array for layer in layers for array in (layer.weights, layer.bias))]
    if order > 2 or any(array.symbolic for array in arrays):
        return None
    if any(layer.activation.slopes != (1, 1) for layer in layers):
        return None
    ring = Polynomials(unknowns(value for layer in layers for value in (layer.keep, layer.scale)))
    terms, reach, steps = min(3 ** len(ring.symbols), 10**9) * len(layers) if ring.symbols else 1, 0, 0
    for layer in layers:
        outputs, inputs = layer.shape
        steps += outputs * inputs * reach * (order - 1) // _PRODUCTS_A_STEP  # carrying the earlier noise
        reach = inputs if order == 1 else reach + inputs
        steps += outputs * reach * (_ENTRY_STEPS + terms // _PRODUCTS_A_STEP)
        steps += (outputs + reach) * terms * _ENTRY_STEPS
    cost = Cost("matrix products", steps * length_steps(value_bits(layers, x)))
    return Plan(cost, lambda progress: _moments(layers, x, order, ring))


def _moments(layers: Sequence[Layer], x: Scaled, order: int, ring: Polynomials) -> list[list[sp.Expr]]:
    one = ring.lift(sp.S.One)
    means = [one * fmpq(entry, x.denominator) for entry in x.entries]
    variances = [one * 0] * len(means)
    sources: list[tuple[Any, Any, list[Any]]] = []  # the gains as integers, their factor squared, the noise
    for layer in layers:
        matrix = fmpz_mat(layer.weights.entries.tolist())
        scale = ring.lift(layer.scale) / layer.weights.denominator
        units, links = ring.lift(layer.unit_keep), ring.lift(layer.weight_keep)
        gain = scale * units * links
        if order == 2:
            squares = [variance + mean**2 for variance, mean in zip(variances, means, strict=True)]
            sources = [(matrix * gains, factor * gain**2, noise) for gains, factor, noise in sources]
            # The masks of weights add noise at this layer's outputs, and those of units at its inputs.
            spread = _apply(_squared(matrix), squares, ring)
            own = [scale**2 * units * links * (1 - links) * value for value in spread]
            shared = (scale * links) ** 2 * units * (1 - units)
            variances = [noise + shared * value for noise, value in zip(own, spread, strict=True)]
            for gains, factor, noise in sources:
                carried = _apply(_squared(gains), noise, ring)
                variances = [total + factor * value for total, value in zip(variances, carried, strict=True)]
            if layer.unit_keep != 1:
                sources.append((matrix, shared, squares))
            if layer.weight_keep != 1:
                sources.append((1, one, own))
        means = [
            gain * value + fmpq(bias, layer.bias.denominator)
            for value, bias in zip(_apply(matrix, means, ring), layer.bias.entries, strict=True)
        ]
    return [
        [ring.lower(moment) for moment in (mean, variance + mean**2)[:order]]
        for mean, variance in zip(means, variances if order == 2 else means, strict=True)
    ]


def _squared(matrix: fmpz_mat) -> fmpz_mat:
    return fmpz_mat(matrix.nrows(), matrix.ncols(), [entry * entry for entry in matrix.entries()])


def _apply(matrix: fmpz_mat, vector: Sequence[Any], ring: Polynomials) -> list[Any]:
    """A matrix of integers times a vector of polynomials, as one product with their coefficients."""
    entries = [entry.to_dict() for entry in vector]
    monomials = list(set().union(*entries))
    flat = [entry.get(monomial, 0) for entry in entries for monomial in monomials]
    rows = (matrix * fmpq_mat(len(entries), len(monomials), flat)).tolist()
    return [ring.context.from_dict(dict(zip(monomials, row, strict=True))) for row in rows]
