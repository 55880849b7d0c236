"""t₁ = Σ weight/L_j and t₂ = Σ weight/L_j² as Taylor series, for polynomials L_j that are positive on the chart.

The terms are added up once, ``block`` of them (a power of two) to a fraction of polynomials. A series then
takes a few calls into flint for each block, and not for each entry of μ.
"""

from functools import reduce
from typing import Any

import numpy as np
from flint import arb, arb_poly, arb_series
from numpy.typing import NDArray

_FEW_TERMS = 4


class LinearSums:
    """For L_j = base + rate_j·t, with one base and positive rates."""

    degree = 1

    def __init__(self, weights: NDArray[Any], denominators: NDArray[Any], block: int) -> None:
        self._blocks = _add_fractions(weights, denominators, block)
        self._base = denominators[0][0]
        self._gap = self._base / reduce(arb.max, [denominator[1] for denominator in denominators])

    def pole_distance(self, t: arb) -> arb:
        """A lower bound on the distance from t ≥ 0 to a zero of any L_j."""
        return (t + self._gap).lower()

    def series(self, centre: arb, radius: arb, terms: int) -> tuple[arb_series, arb_series]:
        """In s, at t = centre + radius·s. Since (t/L_j)′ = base/L_j², t₂ comes from t₁."""
        first = arb_series([], prec=terms + 1)
        for top, bottom in self._blocks:
            first += taylor(top, centre, radius, terms + 1) * _inverse(bottom, centre, radius, terms + 1)
        t = arb_series([centre, radius], prec=terms + 1)
        return first, (t * first).derivative() * (1 / (radius * self._base))


class QuadraticSums:
    """For L_j of degree 2. The zeros of ``also_avoid``, another such polynomial, count as poles."""

    degree = 2

    def __init__(
        self, weights: NDArray[Any], denominators: NDArray[Any], block: int, *, also_avoid: arb_poly
    ) -> None:
        self._blocks = _add_fractions(weights, denominators, block)
        self._over_squares = [top for top, _ in _add_fractions(weights, denominators * denominators, block)]
        self._monic = [polynomial * (1 / polynomial[2]) for polynomial in (*denominators, also_avoid)]

    def pole_distance(self, t: arb) -> arb:
        """A lower bound. The zeros of L_j are a conjugate pair, so a monic L_j(t) is their squared distance."""
        return reduce(arb.min, [polynomial(t) for polynomial in self._monic]).sqrt().lower()

    def series(self, centre: arb, radius: arb, terms: int) -> tuple[arb_series, arb_series]:
        """In s, at t = centre + radius·s."""
        first = second = arb_series([], prec=terms)
        for (top, bottom), over_square in zip(self._blocks, self._over_squares, strict=True):
            inverse = _inverse(bottom, centre, radius, terms)
            first += taylor(top, centre, radius, terms) * inverse
            second += taylor(over_square, centre, radius, terms) * inverse * inverse
        return first, second


def taylor(polynomial: arb_poly, centre: arb, radius: arb, terms: int) -> arb_series:
    """The polynomial at centre + radius·s. A few terms come quicker from its derivatives."""
    if terms > _FEW_TERMS:
        return arb_series(polynomial(arb_poly([centre, radius])).truncate(terms).coeffs(), prec=terms)
    coefficients, factor = [polynomial(centre)], arb(1)
    for order in range(1, terms):
        polynomial, factor = polynomial.derivative(), factor * radius / order
        coefficients.append(polynomial(centre) * factor)
    return arb_series(coefficients, prec=terms)


def _inverse(polynomial: arb_poly, centre: arb, radius: arb, terms: int) -> arb_series:
    """Indeterminate where rounding has swamped the polynomial's value."""
    series = taylor(polynomial, centre, radius, terms)
    return series.inv() if series[0] > 0 else arb_series([arb.nan()] * terms, prec=terms)


def _add_fractions(
    weights: NDArray[Any], bottoms: NDArray[Any], block: int
) -> list[tuple[arb_poly, arb_poly]]:
    """Σ weight/bottom over each block, as a numerator and a denominator. Adds by pairs."""
    tops = np.fromiter((arb_poly([weight]) for weight in weights), dtype=object)
    for _ in range(block.bit_length() - 1):
        paired = len(tops) // 2 * 2
        left, right, odd = np.s_[:paired:2], np.s_[1:paired:2], np.s_[paired:]
        tops = np.concatenate([tops[left] * bottoms[right] + tops[right] * bottoms[left], tops[odd]])
        bottoms = np.concatenate([bottoms[left] * bottoms[right], bottoms[odd]])
    return list(zip(tops, bottoms, strict=True))
