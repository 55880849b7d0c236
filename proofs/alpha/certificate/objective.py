"""ν/m² on one chart, in ball arithmetic: its value, and its slope as a Taylor polynomial with a proved tail.

"Slope" is top′·bottom − top·bottom′ for ν/m² = top/bottom. It has the sign of the error's derivative in t.
Everything here runs inside ``flint_precision``.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_poly, arb_series, fmpq
from numpy.typing import NDArray

from proofs.alpha.certificate import charts
from proofs.alpha.certificate.sums import LinearSums, QuadraticSums, taylor
from proofs.alpha.setting import Counted

DISC = fmpq(3, 4)
"""Cauchy's estimate is taken on a disc of this share of the distance to the nearest pole."""


@dataclass(frozen=True)
class Expansion:
    """The slope at t = centre + radius·s, for |s| ≤ 1.

    ``polynomial`` holds its first ``known`` Taylor coefficients in s. Past those, the coefficient of sⁿ is at
    most size·(n + 1)(n + 2)·decayⁿ.
    """

    centre: fmpq
    radius: fmpq
    polynomial: arb_poly
    known: int
    size: arb
    decay: arb

    def tails(self, reach: arb) -> tuple[arb, arb]:
        """Bounds on what the polynomial omits from the slope, and from its derivative, for |s| ≤ reach."""
        n, shrink = self.known, self.decay * reach
        gap = 1 - shrink * (n + 3) / n  # each term of either tail is at most 1 − gap times the one before
        if not gap > 0:
            return arb.pos_inf(), arb.pos_inf()
        common = self.size * (n + 1) * (n + 2) * self.decay * shrink ** (n - 1) / gap
        return (common * reach).abs_upper(), (common * n).abs_upper()


class Objective:
    """For the entries of one μ and the constants of one model, at the precision at which it is made."""

    def __init__(self, chart: charts.Chart, entries: Counted, constants: Sequence[arb], block: int) -> None:
        self._formulas, self._constants = charts.formulas(chart), constants
        t, one = arb_poly([0, 1]), arb_poly([1])
        self._scales = [one * scale for scale in self._formulas.scales(t, *constants)]
        self._coefficients = charts.ratio().coefficients(*constants)
        term_coefficients = self._formulas.term.coefficients(t, *constants)
        values = np.array([arb(value) for value, _ in entries], dtype=object)
        weights, denominators = self._formulas.term.evaluate(values, *map(_boxed, term_coefficients))
        weights = weights * [count for _, count in entries]
        if chart is charts.Chart.EVEN:
            self._sums: LinearSums | QuadraticSums = LinearSums(weights, denominators, block)
        else:  # the zeros of σ are no poles, but the objective bends near them too
            self._sums = QuadraticSums(weights, denominators, block, also_avoid=self._scales[0])
        self.pole_distance = self._sums.pole_distance

    def alpha(self, t: arb) -> arb:
        return self._formulas.alpha(t, *self._constants)[0]

    def value(self, t: arb) -> arb:
        top, bottom = self._ratio(self._variables(t, arb(1), 1))
        return top[0] / bottom[0]

    def slope(self, t: arb) -> tuple[arb, arb]:
        """The slope and its derivative."""
        series = self._slope(self._variables(t, arb(1), 3))
        return series[0], series[1]

    def expand(self, centre: fmpq, radius: fmpq, terms: int) -> Expansion:
        """On the disc, each 1/L_j is at most (1 − DISC)^−degree times its value at the centre. That bounds
        top and bottom there, and Cauchy's estimate bounds their Taylor coefficients."""
        middle, unit = arb(centre), arb(radius)
        variables = self._variables(middle, unit, terms)
        disc, growth = DISC * self.pole_distance(middle), (1 - DISC) ** -self._sums.degree
        scales = [_largest(scale, middle, disc) for scale in self._scales]
        sizes = [variables[0][0] * growth, variables[1][0] * growth**2, *scales, *self._coefficients]
        top, bottom = charts.ratio().evaluate(*(size.abs_upper() for size in sizes))
        slope = self._slope(variables)
        polynomial = arb_poly(slope.coeffs()[: slope.prec]) * (1 / unit)
        decay = unit / disc if disc > 0 else arb.nan()
        return Expansion(centre, radius, polynomial, slope.prec, top * bottom / disc, decay)

    def _variables(self, centre: arb, radius: arb, terms: int) -> list[arb_series]:
        """t₁, t₂, σ and φ at centre + radius·s, as series in s."""
        scales = [taylor(scale, centre, radius, terms) for scale in self._scales]
        return [*self._sums.series(centre, radius, terms), *scales]

    def _ratio(self, variables: Sequence[arb_series]) -> list[arb_series]:
        return charts.ratio().evaluate(*variables, *self._coefficients)

    def _slope(self, variables: Sequence[arb_series]) -> arb_series:
        top, bottom = self._ratio(variables)
        return top.derivative() * bottom - top * bottom.derivative()


def _boxed(value: object) -> NDArray[Any]:
    """An array of one object. NumPy would take a bare polynomial for a sequence."""
    return np.fromiter([value], dtype=object)


def _largest(polynomial: arb_poly, centre: arb, radius: arb) -> arb:
    """A bound on the polynomial's size on a complex disc."""
    return sum((c.abs_upper() for c in polynomial(arb_poly([centre, radius])).coeffs()), arb(0))
