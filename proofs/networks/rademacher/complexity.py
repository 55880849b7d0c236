"""Chooses the method that a class allows."""

from typing import Any

import sympy as sp

from proofs.errors import InputError, LimitError, UnsupportedError
from proofs.exact import whole
from proofs.networks.activation_shape import Shape, shape_of
from proofs.networks.ball import Ball
from proofs.networks.bounds.complexity import candidates, least
from proofs.networks.function_class import FunctionClass, function_class
from proofs.networks.rademacher.budget import MAX_STEPS, Budget
from proofs.networks.rademacher.curved_units import Enclosed, PiecewiseLinear, Search
from proofs.networks.rademacher.examples import Examples, read_examples
from proofs.networks.rademacher.means import Means
from proofs.networks.rademacher.results import Enclosure
from proofs.networks.rademacher.units import Homogeneous, Linear, Slopes, Unit, Unopposed, Unsigned

MAX_COMPOSITIONS = 50
"""The most hidden layers, unless the activation composed with itself is a multiple of itself."""


def rademacher(
    sample: Any,
    *,
    widths: Any,
    activation: Any,
    dropout: str,
    keep: Any = None,
    drop: Any = None,
    radii: Any = 1,
    inverted: bool = False,
    n: Any = None,
    probabilities: Any = None,
    digits: Any = None,
    max_steps: int = MAX_STEPS,
) -> sp.Expr | Enclosure:
    """E sup (1/n) Σ εᵢ f(w, xᵢ, rᵢ), over the signs εᵢ and a fresh set of masks rᵢ for each example.

    ``sample`` has one example in each row. Given ``n``, the rows are instead the support of a law, uniform or
    with these ``probabilities``, and the mean is also over n draws from it. Each first-layer unit's weights
    have an ℓ₂ norm, and every other unit's an ℓ₁ norm, of at most its layer's ``radii``. ``keep`` and
    ``radii`` are one value, or one for each layer of weights from the input up; ``keep`` may be symbolic.

    The result is an exact SymPy expression or, where no exact supremum is known, an ``Enclosure``. Given
    ``digits``, a ``Ball`` proved to hold the value takes the expression's place, and far wider layers fit.

    >>> rademacher([[1]], widths=(2,), activation="relu", dropout="weights", keep="2/3")
    56/81
    """
    family = function_class(
        dropout=dropout, widths=widths, keep=keep, drop=drop, radii=radii, inverted=inverted
    )
    if not all(width.is_Integer for width in family.widths):
        raise InputError(f"widths must be whole numbers here, not {widths}.")
    shape, budget = shape_of(activation), Budget(whole(max_steps, "max_steps"))
    examples = read_examples(sample, n, probabilities)
    return _Job(examples, family, shape, Means(examples, family, digits, budget)).solve()


class _Job:
    def __init__(self, examples: Examples, family: FunctionClass, shape: Shape, means: Means) -> None:
        self._examples, self._family, self._shape, self._means = examples, family, shape, means
        self._scale = sp.Mul(*family.radii) / examples.denominator
        self._linear = Linear(examples.dimension)

    def solve(self) -> sp.Expr | Enclosure:
        shape, family, examples, by_paths = self._shape, self._family, self._examples, self._means.by_paths
        if not family.depth:
            return by_paths(self._linear, self._scale)
        if family.depth > MAX_COMPOSITIONS and not (shape.slopes and (shape.odd or 0 in shape.slopes)):
            raise LimitError(
                f"widths is past the limit of {MAX_COMPOSITIONS} hidden layers for {shape.activation.name}."
            )
        if shape.slopes is not None:
            return self._homogeneous(shape.slopes)
        if not all(radius.is_Rational for radius in family.radii[:-1]):
            raise InputError(
                f"radii, and keep if inverted, must be rational numbers for {shape.activation.name}, which "
                "does not scale with its argument."
            )
        if shape.lipschitz is not None:
            if (size := examples.repeated_number) and max(family.widths[:-1], default=1) == 1:
                # A unit of the last layer then has one value, on all the examples that reach it.
                return by_paths(self._linear, family.radii[-1] * self._peak(sp.Integer(size)) / size)
            if examples.count == 1:
                return by_paths(self._linear, family.radii[-1], self._peak)
        return self._curved()

    def _homogeneous(self, slopes: Slopes) -> sp.Expr | Enclosure:
        depth, examples, by_paths = self._family.depth, self._examples, self._means.by_paths
        unit: Unit = self._linear
        scale = self._scale * max(map(abs, slopes)) ** depth
        if self._shape.odd or examples.count == 1:
            return by_paths(unit, scale)
        if not examples.on_one_ray:
            unit, scale = Homogeneous(_chains(slopes, depth)), self._scale
        rectified = slopes[0] == 0 and slopes[1] > 0
        # On two examples |relu(a) ± relu(b)| splits over the units below, so mixing them gains nothing.
        if max(self._family.widths[:-1], default=1) == 1 or (rectified and examples.count == 2):
            return by_paths(unit, scale)
        if depth == 2 and examples.dimension == 1:
            return self._means.by_mixtures(slopes, self._scale)
        return self._enclosure(by_paths(unit, scale), by_paths(Unopposed(unit), scale) if rectified else None)

    def _curved(self) -> sp.Expr | Enclosure:
        shape, radii = self._shape, self._family.radii
        reach, formula = radii[0] / self._examples.denominator, shape.activation.formula
        if self._family.depth == 1 and self._examples.dimension == 1 and shape.kinks is not None:
            return self._means.by_paths(PiecewiseLinear(formula, shape.kinks, reach), radii[-1])
        if self._family.depth > 1 and shape.lipschitz is None:
            raise UnsupportedError(
                f"activation {shape.activation.name} has no known Lipschitz constant, which more than one "
                "hidden layer needs."
            )
        for radius in radii[1:-1]:
            formula = shape.activation(radius * formula)
        search = Search(formula, reach)
        lower = self._means.by_paths(Enclosed(search, 0), radii[-1])
        if self._family.depth > 1:
            return self._enclosure(lower, None)
        return self._enclosure(lower, self._means.by_paths(Enclosed(search, 1), radii[-1]))

    def _enclosure(self, lower: sp.Expr, upper: sp.Expr | None) -> sp.Expr | Enclosure:
        family, shape = self._family, self._shape
        if upper is None:  # Σ|fᵢ| is at most the greatest such sum along one path
            absolute = Unsigned([(sp.S.NegativeOne, sp.S.One)])
            upper = self._means.by_paths(absolute, self._scale * sp.Pow(shape.lipschitz, family.depth))
        if lower == upper:
            return lower
        lower, upper = lower.low if isinstance(lower, Ball) else lower, _high(upper)
        ceilings = [upper]
        if upper.is_number and shape.slopes is None and family.depth > 1:
            # Giving each example its own weights raises the sum, but sees that σ levels off.
            one = self._examples.one_at_random()
            ceilings.append(_high(_Job(one, family, shape, self._means.on(one)).solve()))
        if upper.is_number and shape.lipschitz is not None:
            closed_forms = candidates(
                dropout=family.dropout,
                widths=family.widths,
                n=self._examples.count,
                keep=family.keeps,
                radii=family.radii,
                activation=shape.activation,
                input_radius=sp.sqrt(sp.Rational(self._examples.largest_square)),
            )
            upper = least([*ceilings, *closed_forms.values()])
        return Enclosure(lower, upper, f"no exact supremum is known for this {shape.activation.name} class")

    def _peak(self, norm: sp.Expr) -> sp.Expr:
        """The peak |output| of a last-layer unit on one example, from its best path's norm."""
        value = norm / self._examples.denominator
        for radius in self._family.radii[:-1]:
            value = self._shape.peak(sp.expand(radius * value))
        return value


def _high(value: Any) -> sp.Expr:
    return value.high if isinstance(value, Ball) else value


def _chains(slopes: Slopes, depth: int) -> set[Slopes]:
    """The slopes of σ(±σ(± … σ(t))), up to an overall sign."""
    below, above = slopes

    def activation(value: sp.Rational) -> sp.Rational:
        return value * (above if value > 0 else below)

    chains = {slopes}
    for _ in range(depth - 1):
        composed = (
            (-activation(-weight * left), activation(weight * right))
            for left, right in chains
            for weight in (-1, 1)
        )
        chains = {max(chain, (-chain[0], -chain[1])) for chain in composed if any(chain)}
    return chains
