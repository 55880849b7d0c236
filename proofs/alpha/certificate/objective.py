"""ν/m² on one chart, in ball arithmetic: its value, and its slope as a Taylor polynomial with a proved tail.

"Slope" is top′·bottom − top·bottom′ for ν/m² = top/bottom. It has the sign of the error's derivative in t.
Everything here runs inside ``flint_precision``.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np
from flint import arb, arb_poly, arb_series, fmpq
from numpy.typing import NDArray

from proofs.alpha.certificate import charts
from proofs.alpha.setting import Counted

DISC = fmpq(3, 4)
"""Cauchy's estimate is taken on a disc of this share of the distance to the nearest pole."""

_FEW_TERMS = 3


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
    """The sums over μ are held as fractions of polynomials, ``block`` values to a fraction, so that an
    evaluation takes a few calls into flint for each block and not for each value."""

    def __init__(self, chart: charts.Chart, entries: Counted, constants: Sequence[arb], block: int) -> None:
        self._formulas, self._constants = charts.formulas(chart), constants
        t, one = arb_poly([0, 1]), arb_poly([1])
        self._scales = [one * scale for scale in self._formulas.scales(t, *constants)]
        self._coefficients = charts.ratio().coefficients(*constants)
        term_coefficients = self._formulas.term.coefficients(t, *constants)
        values = np.array([arb(value) for value, _ in entries], dtype=object)
        weights, denominators = self._formulas.term.evaluate(values, *map(_boxed, term_coefficients))
        self._blocks = _add_fractions(weights * [count for _, count in entries], denominators, block)
        self._degree = denominators[0].degree()
        if self._degree == 1:  # the same pole is the nearest to every t
            self._monic = [t + reduce(arb.min, [p[0] / p[1] for p in denominators])]
        else:  # the zeros of σ are no poles, but the objective bends near them too
            self._monic = [p * (1 / p[2]) for p in (*denominators, self._scales[0])]

    def alpha(self, t: arb) -> arb:
        return self._formulas.alpha(t, *self._constants)[0]

    def pole_distance(self, t: arb) -> arb:
        """A lower bound on the distance from t to a zero of any L_j.

        L_j is positive on the chart and has one real zero or a conjugate pair, so L_j(t) over its leading
        coefficient is that distance or its square.
        """
        nearest = reduce(arb.min, [polynomial(t) for polynomial in self._monic]).lower()
        return nearest.root(self._degree).lower()

    def value(self, t: arb) -> arb:
        top, bottom = self._ratio(self._variables(t, arb(1), 1))
        return top[0] / bottom[0]

    def slope(self, t: arb) -> tuple[arb, arb]:
        """The slope and its derivative."""
        series = self._slope(self._variables(t, arb(1), _FEW_TERMS))
        return series[0], series[1]

    def expand(self, centre: fmpq, radius: fmpq, terms: int) -> Expansion:
        """On the disc, each 1/L_j is at most (1 − DISC)^−degree times its value at the centre. That bounds
        top and bottom there, and Cauchy's estimate bounds their Taylor coefficients."""
        middle, unit = arb(centre), arb(radius)
        variables = self._variables(middle, unit, terms)
        disc, growth = DISC * self.pole_distance(middle), (1 - DISC) ** -self._degree
        scales = [_largest(scale, middle, disc) for scale in self._scales]
        sizes = [variables[0][0] * growth, variables[1][0] * growth**2, *scales, *self._coefficients]
        top, bottom = charts.ratio().evaluate(*(size.abs_upper() for size in sizes))
        slope = self._slope(variables)
        polynomial = arb_poly(slope.coeffs()[: slope.prec]) * (1 / unit)
        decay = unit / disc if disc > 0 else arb.nan()
        return Expansion(centre, radius, polynomial, slope.prec, top * bottom / disc, decay)

    def _variables(self, centre: arb, radius: arb, terms: int) -> list[arb_series]:
        """t₁, t₂, σ and φ at centre + radius·s, as series in s."""
        shifted = partial(_taylor, centre=centre, radius=radius, terms=terms)
        first = second = arb_series([], prec=terms)
        for over_denominator, over_square, denominator in self._blocks:
            series = shifted(denominator)
            if not series[0] > 0:  # rounding has swamped it
                first = second = arb_series([arb.nan()] * terms, prec=terms)
                break
            inverse = series.inv()
            first += shifted(over_denominator) * inverse
            second += shifted(over_square) * inverse * inverse
        return [first, second, *map(shifted, self._scales)]

    def _ratio(self, variables: Sequence[arb_series]) -> list[arb_series]:
        return charts.ratio().evaluate(*variables, *self._coefficients)

    def _slope(self, variables: Sequence[arb_series]) -> arb_series:
        top, bottom = self._ratio(variables)
        return top.derivative() * bottom - top * bottom.derivative()


def _boxed(value: object) -> NDArray[Any]:
    """An array of one object. NumPy would take a bare polynomial for a sequence."""
    return np.fromiter([value], dtype=object)


def _add_fractions(
    weights: NDArray[Any], denominators: NDArray[Any], block: int
) -> list[tuple[arb_poly, ...]]:
    """For each block, A, B and D such that Σ weight/L = A/D and Σ weight/L² = B/D². Adds by pairs."""
    numerators = np.fromiter((arb_poly([weight]) for weight in weights), dtype=object)
    # Rows for the first and the second powers.
    tops, bottoms = np.stack([numerators, numerators]), np.stack([denominators, denominators * denominators])
    for _ in range(block.bit_length() - 1):
        paired = tops.shape[1] // 2 * 2
        left, right, odd = np.s_[:, :paired:2], np.s_[:, 1:paired:2], np.s_[:, paired:]
        tops = np.hstack([tops[left] * bottoms[right] + tops[right] * bottoms[left], tops[odd]])
        bottoms = np.hstack([bottoms[left] * bottoms[right], bottoms[odd]])
    return list(zip(*tops, bottoms[0], strict=True))


def _taylor(polynomial: arb_poly, centre: arb, radius: arb, terms: int) -> arb_series:
    """The polynomial at centre + radius·s. A few terms come quicker from its derivatives."""
    if terms > _FEW_TERMS:
        return arb_series(polynomial(arb_poly([centre, radius])).truncate(terms).coeffs(), prec=terms)
    coefficients, factor = [polynomial(centre)], arb(1)
    for order in range(1, terms):
        polynomial, factor = polynomial.derivative(), factor * radius / order
        coefficients.append(polynomial(centre) * factor)
    return arb_series(coefficients, prec=terms)


def _largest(polynomial: arb_poly, centre: arb, radius: arb) -> arb:
    """A bound on the polynomial's size on a complex disc."""
    return sum((c.abs_upper() for c in polynomial(arb_poly([centre, radius])).coeffs()), arb(0))
