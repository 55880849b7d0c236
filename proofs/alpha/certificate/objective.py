"""ν/m² on one chart, in ball arithmetic: its value, and its slope as a Taylor polynomial with a proved tail.

"Slope" is top′·bottom − top·bottom′ for ν/m² = top/bottom. It has the sign of the error's derivative in t.
Everything here runs inside ``flint_precision``.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import arb, arb_poly, arb_series, fmpq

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
        weights, denominators = [], []
        for value, count in entries:
            weight, denominator = self._formulas.term.evaluate(arb(value), *term_coefficients)
            weights.append(count * weight)
            denominators.append(denominator)
        self._blocks = [
            _add_fractions(weights[start : start + block], denominators[start : start + block])
            for start in range(0, len(weights), block)
        ]
        self._degree = degree = denominators[0].degree()
        # The zeros of σ are no poles, but the objective bends near them, so cells should be small there too.
        with_poles = [p for p in (*denominators, self._scales[0]) if p.degree()]
        self._monic = [p * (1 / p[degree]) for p in with_poles]

    def alpha(self, t: arb) -> arb:
        return self._formulas.alpha(t, *self._constants)[0]

    def pole_distance(self, t: arb) -> arb:
        """A lower bound on the distance from t to a zero of any L_j.

        L_j is positive on the chart and has one real zero or a conjugate pair, so L_j(t) over its leading
        coefficient is that distance or its square.
        """
        nearest = arb.pos_inf()
        for polynomial in self._monic:
            nearest = nearest.min(polynomial(t).lower())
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
        line = arb_poly([centre, radius])

        def shifted(polynomial: arb_poly) -> arb_series:
            coefficients = polynomial(line).truncate(terms).coeffs() if terms > 1 else [polynomial(centre)]
            return arb_series(coefficients, prec=terms)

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


def _add_fractions(weights: Sequence[arb], denominators: Sequence[arb_poly]) -> tuple[arb_poly, ...]:
    """A, B and D such that Σ weight/L = A/D and Σ weight/L² = B/D²."""
    first = second = arb_poly([])
    product = squares = arb_poly([1])
    for weight, denominator in zip(weights, denominators, strict=True):
        square = denominator * denominator
        first, second = first * denominator + product * weight, second * square + squares * weight
        product, squares = product * denominator, squares * square
    return first, second, product


def _largest(polynomial: arb_poly, centre: arb, radius: arb) -> arb:
    """A bound on the polynomial's size on a complex disc."""
    return sum((c.abs_upper() for c in polynomial(arb_poly([centre, radius])).coeffs()), arb(0))
