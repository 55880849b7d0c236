"""From the suprema of units to their mean over the signs and masks, as a SymPy number or a ball."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import sympy as sp
from flint import arb, fmpq, fmpq_mpoly_ctx

from proofs.errors import InputError, PrecisionError
from proofs.evaluate.reals import real_value, sympy_rational, with_rising_precision
from proofs.exact import limited
from proofs.networks.ball import Ball
from proofs.networks.function_class import FunctionClass
from proofs.networks.rademacher.budget import Budget
from proofs.networks.rademacher.examples import Examples
from proofs.networks.rademacher.laws import ONE, Probability
from proofs.networks.rademacher.order_statistics import Value, mean_maximum, mean_maximum_in_balls
from proofs.networks.rademacher.paths import Conditional, Layers, best_path
from proofs.networks.rademacher.repeated_input import on_one_path, over_one_layer
from proofs.networks.rademacher.results import printable, sum_of_roots
from proofs.networks.rademacher.two_layers import best_mixture
from proofs.networks.rademacher.units import Linear, Slopes, Unit

MAX_DIGITS = 1_000
_GUARD_BITS = 96
_PRODUCT_COST = 4_000  # SymPy searches a root for square factors whenever it multiplies it


class Means:
    """Each method gives ``scale`` times the mean supremum, divided by the number of examples."""

    def __init__(self, examples: Examples, family: FunctionClass, digits: Any, budget: Budget) -> None:
        self._examples, self._family, self._budget = examples, family, budget
        self._rates = list(dict.fromkeys(keep for keep in family.keeps if not keep.is_Rational))
        self._ring = fmpq_mpoly_ctx.get(("rate", len(self._rates)))
        keeps, unmasked = tuple(map(self._probability, family.keeps)), (ONE,) * len(family.keeps)
        self._layers = Layers(
            tuple(map(int, family.widths)),
            keeps if family.dropout.masks_units else unmasked,
            keeps if family.dropout.masks_weights else unmasked,
        )
        self._width = self._layers.widths[-1] if family.depth else 1
        self._digits = None if digits is None else limited(digits, "digits", MAX_DIGITS)
        if self._digits and (self._rates or not all(radius.is_number for radius in family.radii)):
            raise InputError("digits needs a rational keep probability, and radii that are numbers.")

    def on(self, examples: Examples) -> "Means":
        """The same class and budget, on other examples."""
        return Means(examples, self._family, self._digits, self._budget)

    def by_paths(self, unit: Unit, scale: sp.Expr, value: Value | None = None) -> sp.Expr:
        examples, layers, budget = self._examples, self._layers, self._budget
        counted = isinstance(unit, Linear) and value is None and not self._rates and examples.repeated_number
        if counted and max(layers.widths[:-1], default=1) == 1:
            return self._by_counts(scale * examples.repeated_number / examples.count)
        return self._mean(partial(best_path, examples, layers, unit, budget), scale, value)

    def by_mixtures(self, slopes: Slopes, scale: sp.Expr) -> sp.Expr:
        return self._mean(partial(best_mixture, self._examples, self._layers, slopes, self._budget), scale)

    def _by_counts(self, scale: sp.Expr) -> sp.Expr:
        layers, n = self._layers, self._examples.count
        if self._width == 1:
            count = partial(on_one_path, n, layers.survival(0), self._budget)
        else:
            shared = math.prod(layers.unit_keeps[:-1] + layers.weight_keeps[:-2], start=ONE)
            own = layers.weight_keeps[-2] * layers.survival(-1)
            count = partial(over_one_layer, n, shared, own, self._width, self._budget)
        if self._digits:
            return self._ball(partial(count, exact=False), scale, self._digits)
        return printable(scale * sympy_rational(count(exact=True)))

    def _mean(self, laws: Callable[[], Conditional], scale: sp.Expr, value: Value | None = None) -> sp.Expr:
        scale, arguments = scale / self._examples.count, (self._width, value, self._budget)
        if self._digits:
            return self._ball(lambda: mean_maximum_in_balls(laws(), *arguments), scale, self._digits)
        number, symbolic = scale.as_coeff_Mul()
        parts = {
            factor: part * fmpq(number.p, number.q)
            for factor, part in mean_maximum(laws(), *arguments).items()
        }
        if self._rates or value is not None:
            self._budget.spend_once(len(parts) * _PRODUCT_COST)
            mean = sp.Add(*(factor * self._expression(part) for factor, part in parts.items()))
        else:
            mean = sum_of_roots(parts)
        return printable(mean if symbolic == 1 else symbolic * mean)

    def _ball(self, mean: Callable[[], arb], scale: sp.Expr, digits: int) -> sp.Expr:
        def compute() -> sp.Expr:
            ball = Ball.of(mean() * real_value(scale))
            if not isinstance(ball, Ball):
                return ball
            if not ball.has_digits(digits):
                raise PrecisionError("The ball is too wide.")
            return ball.trimmed(digits)

        # 1 − Fᵐ cancels down to about the probability of an open path, and the power magnifies errors.
        survival = self._layers.survival(0)
        lost = survival.q.bit_length() - survival.p.bit_length() + self._width.bit_length()
        bits = 10 * digits // 3 + lost + _GUARD_BITS
        return with_rising_precision(compute, (bits, 4 * bits, 16 * bits))

    def _probability(self, keep: sp.Expr) -> Probability:
        return fmpq(keep.p, keep.q) if keep.is_Rational else self._ring.gen(self._rates.index(keep))

    def _expression(self, value: Probability) -> sp.Expr:
        if isinstance(value, fmpq):
            return sympy_rational(value)
        return sp.Add(
            *(
                sympy_rational(coefficient) * sp.Mul(*map(sp.Pow, self._rates, map(int, powers)))
                for powers, coefficient in value.terms()
            )
        )
