"""Chooses the method that a class allows, and scales its result."""

from collections.abc import Callable
from typing import Any

import sympy as sp
from flint import fmpq, fmpq_mpoly_ctx

from proofs.errors import InputError, LimitError, UnsupportedError
from proofs.exact import whole
from proofs.networks.activation_shape import Shape, shape_of
from proofs.networks.bounds.complexity import candidates, least
from proofs.networks.function_class import FunctionClass, function_class
from proofs.networks.rademacher.budget import MAX_STEPS, Budget
from proofs.networks.rademacher.curved_units import Enclosed, PiecewiseLinear, Search
from proofs.networks.rademacher.examples import Examples, read_examples
from proofs.networks.rademacher.laws import ONE, Probability
from proofs.networks.rademacher.order_statistics import mean_maximum
from proofs.networks.rademacher.paths import Conditional, Layers, best_path
from proofs.networks.rademacher.results import Enclosure, printable
from proofs.networks.rademacher.two_layers import best_mixture
from proofs.networks.rademacher.units import Homogeneous, Linear, Slopes, Unit, Unopposed, Unsigned

MAX_CURVED_DEPTH = 30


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
    max_steps: int = MAX_STEPS,
) -> sp.Expr | Enclosure:
    """E sup (1/n) Σ εᵢ f(w, xᵢ, rᵢ), over the signs εᵢ and a fresh set of masks rᵢ for each example.

    ``sample`` has one example in each row. Given ``n``, the rows are instead the support of a law, uniform or
    with these ``probabilities``, and the mean is also over n draws from it. Each first-layer unit's weights
    have an ℓ₂ norm, and every other unit's an ℓ₁ norm, of at most its layer's ``radii``. ``keep`` and
    ``radii`` are one value, or one for each layer of weights from the input up; ``keep`` may be symbolic.

    The result is an exact SymPy expression or, where no exact supremum is known, an ``Enclosure``.

    >>> rademacher([[1]], widths=(2,), activation="relu", dropout="weights", keep="2/3")
    56/81
    """
    family = function_class(
        dropout=dropout, widths=widths, keep=keep, drop=drop, radii=radii, inverted=inverted
    )
    if not all(width.is_Integer for width in family.widths):
        raise InputError(f"widths must be whole numbers here, not {widths}.")
    shape, budget = shape_of(activation), Budget(whole(max_steps, "max_steps"))
    return _Job(read_examples(sample, n, probabilities, budget), family, shape, budget).solve()


class _Job:
    def __init__(self, examples: Examples, family: FunctionClass, shape: Shape, budget: Budget) -> None:
        self._examples, self._family, self._shape, self._budget = examples, family, shape, budget
        self._rates = list(dict.fromkeys(keep for keep in family.keeps if not keep.is_Rational))
        self._ring = fmpq_mpoly_ctx.get(("rate", len(self._rates)))
        keeps, unmasked = tuple(map(self._probability, family.keeps)), (ONE,) * len(family.keeps)
        self._layers = Layers(
            tuple(map(int, family.widths)),
            keeps if family.dropout.masks_units else unmasked,
            keeps if family.dropout.masks_weights else unmasked,
        )
        self._scale = sp.Mul(*family.radii) / examples.denominator

    def solve(self) -> sp.Expr | Enclosure:
        shape, depth = self._shape, self._family.depth
        linear = Linear(self._examples.dimension)
        if not depth:
            return self._by_paths(linear, self._scale)
        if shape.slopes is not None:
            if shape.odd or self._examples.count == 1:
                return self._by_paths(linear, self._scale * max(map(abs, shape.slopes)) ** depth)
            return self._homogeneous(shape.slopes)
        if not all(radius.is_Rational for radius in self._family.radii[:-1]):
            raise InputError(
                f"radii, and keep if inverted, must be rational numbers for {shape.activation.name}, which "
                "does not scale with its argument."
            )
        if self._examples.count == 1 and shape.lipschitz is not None:
            conditional = best_path(self._examples, self._layers, linear, self._budget)
            return self._mean(conditional, self._family.radii[-1], self._peak)
        return self._curved()

    def _homogeneous(self, slopes: Slopes) -> sp.Expr | Enclosure:
        depth, rectified = self._family.depth, slopes[0] == 0 and slopes[1] > 0
        unit = Homogeneous(_chains(slopes, depth))
        # On two examples |relu(a) ± relu(b)| splits over the units below, so mixing them gains nothing.
        if depth == 1 or max(self._layers.widths[:-1]) == 1 or (rectified and self._examples.count == 2):
            return self._by_paths(unit, self._scale)
        if depth == 2 and self._examples.dimension == 1:
            return self._mean(best_mixture(self._examples, self._layers, slopes, self._budget), self._scale)
        lower = self._by_paths(unit, self._scale)
        return self._enclosure(lower, self._by_paths(Unopposed(unit), self._scale) if rectified else None)

    def _curved(self) -> sp.Expr | Enclosure:
        shape, radii = self._shape, self._family.radii
        reach, formula = radii[0] / self._examples.denominator, shape.activation.formula
        if self._family.depth == 1 and self._examples.dimension == 1 and shape.kinks is not None:
            return self._by_paths(PiecewiseLinear(formula, shape.kinks, reach), radii[-1])
        if self._family.depth > 1 and shape.lipschitz is None:
            raise UnsupportedError(
                f"activation {shape.activation.name} has no known Lipschitz constant, which more than one "
                "hidden layer needs."
            )
        if self._family.depth > MAX_CURVED_DEPTH:
            raise LimitError(f"widths is past the limit of {MAX_CURVED_DEPTH} layers for this activation.")
        for radius in radii[1:-1]:
            formula = shape.activation(radius * formula)
        search = Search(formula, reach)
        lower = self._by_paths(Enclosed(search, 0), radii[-1])
        if self._family.depth > 1:
            return self._enclosure(lower, None)
        return self._enclosure(lower, self._by_paths(Enclosed(search, 1), radii[-1]))

    def _enclosure(self, lower: sp.Expr, upper: sp.Expr | None) -> sp.Expr | Enclosure:
        family, shape = self._family, self._shape
        if upper is None:  # Σ|fᵢ| is at most the greatest such sum along one path
            absolute = Unsigned([(sp.S.NegativeOne, sp.S.One)])
            upper = self._by_paths(absolute, self._scale * sp.Pow(shape.lipschitz, family.depth))
        if lower == upper:
            return lower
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
            upper = least([upper, *closed_forms.values()])
        return Enclosure(lower, upper, f"no exact supremum is known for this {shape.activation.name} class")

    def _peak(self, square: sp.Rational) -> sp.Expr:
        """The peak |output| of a last-layer unit on one example, from its best path's squared norm."""
        value = sp.sqrt(square) / self._examples.denominator
        for radius in self._family.radii[:-1]:
            value = self._shape.peak(sp.expand(radius * value))
        return value

    def _by_paths(self, unit: Unit, scale: sp.Expr) -> sp.Expr:
        return self._mean(best_path(self._examples, self._layers, unit, self._budget), scale)

    def _mean(
        self, conditional: Conditional, scale: sp.Expr, value: Callable[[sp.Rational], sp.Expr] = sp.sqrt
    ) -> sp.Expr:
        width = self._layers.widths[-1] if self._layers.widths else 1
        number, symbolic = (scale / self._examples.count).as_coeff_Mul()
        parts = mean_maximum(conditional, width, value, self._budget)
        mean = symbolic * sp.Add(
            *(factor * self._expression(part * fmpq(number.p, number.q)) for factor, part in parts.items())
        )
        return printable(mean)

    def _probability(self, keep: sp.Expr) -> Probability:
        return fmpq(keep.p, keep.q) if keep.is_Rational else self._ring.gen(self._rates.index(keep))

    def _expression(self, value: Probability) -> sp.Expr:
        if isinstance(value, fmpq):
            return sp.Rational.from_coprime_ints(int(value.p), int(value.q))
        return sp.Add(
            *(
                self._expression(coefficient) * sp.Mul(*map(sp.Pow, self._rates, map(int, powers)))
                for powers, coefficient in value.terms()
            )
        )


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
