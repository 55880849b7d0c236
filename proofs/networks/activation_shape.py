"""What the complexity of a class needs to know of its activation: kinks, oddness, Lipschitz constant."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cmp_to_key, lru_cache
from itertools import combinations, pairwise
from typing import Any

import sympy as sp

from proofs.errors import InputError, LimitError, PrecisionError
from proofs.evaluate.functions import relu
from proofs.evaluate.precision import flint_precision
from proofs.evaluate.reals import real_value, sign, sign_of
from proofs.networks.dropout import Activation, T, activation_function

MAX_KINKS = 200


def _compare(first: sp.Expr, second: sp.Expr) -> int:
    with suppress(PrecisionError), flint_precision(128):
        return sign(real_value(first) - real_value(second))
    return sign_of(sp.expand(first - second))  # which is slow on long sums, but cancels equal ones


exactly = cmp_to_key(_compare)
"""A key for ``min`` and ``max`` that orders SymPy numbers in exact or ball arithmetic."""


@dataclass(frozen=True)
class Shape:
    """``kinks`` is given for a piecewise-linear σ, and holds 0. ``lipschitz`` is None where it is unknown."""

    activation: Activation
    kinks: tuple[sp.Rational, ...] | None
    slopes: tuple[sp.Rational, sp.Rational] | None
    lipschitz: sp.Expr | None
    odd: bool

    def peak(self, reach: sp.Expr) -> sp.Expr:
        """The greatest |σ(t)| for |t| ≤ ``reach``. σ is piecewise linear or a·tanh(bt)."""
        if self.kinks is None:
            height, function = self.activation.formula.as_coeff_Mul()
            return abs(height) * sp.tanh(abs(function.args[0].coeff(T)) * reach)
        values = [self.activation(kink) for kink in self.kinks if exactly(abs(kink)) <= exactly(reach)]
        for end in (-reach, reach):
            pieces = _pieces(self.kinks)
            left, right = next((piece for piece in pieces if exactly(end) <= exactly(piece[1])), pieces[-1])
            slope = _slope(self.activation.formula, left, right)
            values.append(sp.expand(self.activation(left) + slope * (end - left)))
        return max((side * value for value in values for side in (-1, 1)), key=exactly)


def shape_of(activation: Any) -> Shape:
    """Reads an activation, and insists on σ(0) = 0.

    >>> hard_tanh = shape_of(relu(T + 1) - relu(T - 1) - 1)
    >>> hard_tanh.kinks, hard_tanh.lipschitz, hard_tanh.odd
    ((-1, 0, 1), 1, True)
    """
    return _shape(activation_function(activation))


@lru_cache(maxsize=64)
def _shape(activation: Activation) -> Shape:
    if activation(0) != 0:
        raise InputError(
            f"activation must be 0 at 0, as relu, tanh and centred_sigmoid are, but {activation.name} is "
            f"{activation(0)} there."
        )
    formula, found = activation.formula, _kinks(activation.formula)
    if found is None:
        scales = _tanh_scales(formula)
        lipschitz = None if scales is None else abs(scales[0] * scales[1])
        return Shape(activation, None, None, lipschitz, formula.xreplace({T: -T}) == -formula)
    kinks = tuple(sorted(found))
    slopes = [_slope(formula, *piece) for piece in _pieces(kinks)]
    probes = [*kinks, 1 + max(map(abs, kinks))]
    return Shape(
        activation,
        kinks,
        (slopes[0], slopes[-1]) if kinks == (0,) else None,
        max(map(abs, slopes)),
        all(activation(-point) == -activation(point) for point in probes),
    )


def _tanh_scales(formula: sp.Expr) -> tuple[sp.Rational, sp.Rational] | None:
    height, function = formula.as_coeff_Mul()
    if not isinstance(function, sp.tanh):
        return None
    rate, variable = function.args[0].as_coeff_Mul()
    return (height, rate) if variable == T else None


def _pieces(kinks: Any) -> list[tuple[sp.Rational, sp.Rational]]:
    """Two points of each linear piece; the outer pieces go on for ever."""
    return list(pairwise([min(kinks) - 1, *sorted(kinks), max(kinks) + 1]))


def _slope(formula: sp.Expr, left: sp.Rational, right: sp.Rational) -> sp.Rational:
    return (formula.xreplace({T: right}) - formula.xreplace({T: left})) / (right - left)


def _kinks(node: sp.Expr) -> set[sp.Rational] | None:
    """Points between which ``node`` is linear with rational coefficients, or None if there are none."""
    if node.is_Rational or node == T:
        return {sp.S.Zero}
    scaled = node.is_Mul and len(node.args) == 2 and node.args[0].is_Rational
    if not (scaled or node.is_Add or isinstance(node, relu | sp.Abs | sp.Max | sp.Min)):
        return None
    kinks: set[sp.Rational] = set()
    for inner in map(_kinks, node.args):
        if inner is None:
            return None
        kinks |= inner
    if len(kinks) > MAX_KINKS:
        raise LimitError(f"activation has more than the limit of {MAX_KINKS} kinks.")
    if node.is_Function or isinstance(node, sp.Max | sp.Min):
        rivals = node.args if len(node.args) > 1 else (node.args[0], sp.S.Zero)
        for first, second in combinations(rivals, 2):
            kinks |= _zeros(first - second, kinks)
    return kinks


def _zeros(formula: sp.Expr, kinks: set[sp.Rational]) -> set[sp.Rational]:
    zeros, first, last = set(), min(kinks), max(kinks)
    for left, right in _pieces(kinks):
        if slope := _slope(formula, left, right):
            zero = left - formula.xreplace({T: left}) / slope
            if (left <= zero or right == first) and (zero <= right or left == last):
                zeros.add(zero)
    return zeros
