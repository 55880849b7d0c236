"""Moments of a network with polynomial activations, with no mask listed.

The n-th power of an output is a polynomial in the units below it. Averaging over one layer's masks turns it
into a polynomial in the units one layer further down, and so on to the input.
"""

import math
from collections.abc import Sequence
from typing import Any

import sympy as sp

from proofs.networks.dropout import T
from proofs.networks.layers import Layer, Scaled
from proofs.networks.routes.budget import Cost, Plan, length_steps
from proofs.networks.routes.laws import add_independent
from proofs.networks.routes.rings import MAX_PRODUCT_WORDS, Polynomials, unknowns
from proofs.networks.routes.stages import value_bits

MAX_DEGREE = 256
_CALL_STEPS = 60


def plan_polynomial(layers: Sequence[Layer], x: Scaled, order: int) -> Plan | None:
    degrees = [max(1, len(layer.activation.coefficients or ()) - 1) for layer in layers]
    if not all(layer.activation.coefficients for layer in layers) or order * math.prod(degrees) > MAX_DEGREE:
        return None
    arrays = [x, *(array for layer in layers for array in (layer.weights, layer.bias))]
    rates = unknowns(value for layer in layers for value in (layer.keep, layer.scale))
    symbols = [*rates, *unknowns(entry for array in arrays if array.symbolic for entry in array.entries.flat)]
    symbols = list(dict.fromkeys(symbols))
    # With no shared masks, the first layer reads x itself and needs no variables for its inputs.
    widths = [layer.shape[1] for layer in layers]
    widths[0] *= layers[0].unit_keep != 1 and len(layers) > 1 and layers[0].shape[0] > 1
    spare = max(widths) + max(sorted([0, *widths])[-2], 1)

    steps, degree, above, largest = 0, order, 1, 0
    for layer, inputs, power in reversed(list(zip(layers, widths, degrees, strict=True))):
        terms = sum(
            math.comb(above + n - 1, n) * math.comb(inputs + (degree - n) * power, inputs)
            for n in range(degree + 1)
        )
        degree *= power
        terms *= (1 + degree) ** min(len(rates), len(layers)) if rates else 1
        steps += (above + inputs) * terms * (2 + degree) + above * layer.shape[1] * degree**2 * _CALL_STEPS
        above, largest = max(inputs, 1), max(largest, terms)
    words = 3 + (len(symbols) + spare) // 8
    if largest * words > MAX_PRODUCT_WORDS:
        return None
    steps *= layers[-1].shape[0] * (1 + words // 4) * length_steps(value_bits(layers, x) * order)

    def run(progress: object) -> list[list[sp.Expr]]:
        ring = Polynomials(symbols, spare)
        return [
            _output_moments(layers, x, widths, output, order, ring) for output in range(layers[-1].shape[0])
        ]

    return Plan(Cost("polynomial moments", steps), run)


def _output_moments(
    layers: Sequence[Layer], x: Scaled, widths: Sequence[int], output: int, order: int, ring: Polynomials
) -> list[sp.Expr]:
    inputs = list(map(ring.lift, x.expressions()))
    # Neighbouring layers take their variables from opposite ends of the spare ones.
    places = range(len(ring.symbols), len(ring.variables))
    slots = [places[:: -1 if depth % 2 else 1][:width] for depth, width in enumerate(widths)]
    reads = [[ring.variables[slot] for slot in layer] or inputs for layer in slots]

    last = layers[-1]
    moments = _unit_moments(last, output, reads[-1], last.keep, order, ring)[1:]
    for depth in reversed(range(len(layers) - 1)):
        layer, shared = layers[depth], bool(slots[depth])
        for unit, slot in enumerate(slots[depth + 1]):
            degree = max(int(moment.degrees()[slot]) for moment in moments)
            keep = layer.weight_keep if shared else layer.keep
            averages = _unit_moments(layer, unit, reads[depth], keep, max(degree, 0), ring)
            moments = [_average(moment, slot, averages, ring) for moment in moments]
        for slot, value in zip(slots[depth], reads[depth] if depth else inputs, strict=False):
            degree = max(int(moment.degrees()[slot]) for moment in moments)
            averages = _masked_powers(value, layer.unit_keep, degree, ring)
            moments = [_average(moment, slot, averages, ring) for moment in moments]
    return list(map(ring.lower, moments))


def _masked_powers(value: Any, keep: sp.Expr, order: int, ring: Polynomials) -> list[Any]:
    """The moments of a mask times ``value``, from the order 0."""
    moments, power = [ring.lift(sp.S.One)], ring.lift(keep)
    for _ in range(order):
        power = ring.multiply(power, value)
        moments.append(power)
    return moments


def _unit_moments(
    layer: Layer, unit: int, inputs: Sequence[Any], keep: sp.Expr, order: int, ring: Polynomials
) -> list[Any]:
    """The moments of a unit, from the order 0, if each of its connections survives with chance ``keep``."""
    activation = sp.Poly(layer.activation.formula, T)
    degree = order * max(activation.degree(), 0)
    scale = ring.lift(layer.scale) / layer.weights.denominator
    bias = ring.lift(sp.S(layer.bias.entries[unit])) / layer.bias.denominator
    sums = _masked_powers(bias, sp.S.One, degree, ring)
    for weight, value in zip(layer.weights.entries[unit], inputs, strict=True):
        term = _masked_powers(ring.multiply(scale * ring.lift(sp.S(weight)), value), keep, degree, ring)
        ring.allow_product(max(sums, key=len), term[-1])
        sums = add_independent(sums, term)
    return [
        sum(ring.lift(coefficient) * sums[power] for (power,), coefficient in (activation**n).terms())
        for n in range(order + 1)
    ]


def _average(polynomial: Any, slot: int, moments: Sequence[Any], ring: Polynomials) -> Any:
    """Replace each power of one variable by the moment of that order."""
    total = polynomial * 0
    for moment in moments:
        constant = polynomial.subs({slot: 0})
        total += ring.multiply(constant, moment)
        polynomial = (polynomial - constant) / ring.variables[slot]
    return total
