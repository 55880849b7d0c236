"""The uncertified search in floats: a scan of the margin's slope, then Brent's method where it turns."""

import math
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import NDArray
from scipy.optimize import brentq

from proofs.alpha import balls, limit
from proofs.alpha.digits import Number, midpoint
from proofs.alpha.floats import MERGE_ABOVE, FloatLimit, summary
from proofs.alpha.points import Kind, Solution, StationaryPoint
from proofs.alpha.setting import Array, Setting
from proofs.evaluate.precision import flint_precision

DIGITS = 8
MERGED_DIGITS = 6

_MARGIN_DIGITS = 13
_STEP = 0.125
_PAST_THE_POLES = 2.5
_NEAR_ZERO = 1e-5
_COMPLEX_STEP = 1e-12
_FLAT = 1e-7


def solve(setting: Setting, digits: int, *, even: bool) -> Solution:
    """Raises ``FloatingPointError`` where floats would not give the digits."""
    entries = setting.entries
    merged = len(entries.floats) > MERGE_ABOVE
    summarized = FloatLimit(setting, *summary(entries, signed=bool(setting.imbalance)))
    exact = FloatLimit(setting, entries.floats, entries.counts) if merged else summarized
    found = _Scan(setting, summarized).stationary_points(even)
    alphas = np.array(sorted({0.0, *found}))
    margins = dict(zip(alphas.tolist(), exact(limit.MARGIN, alphas).tolist(), strict=True))
    alpha_digits = min(digits, MERGED_DIGITS if merged else DIGITS)
    points = {
        alpha: StationaryPoint(midpoint(arb(alpha), alpha_digits), _error(margins[alpha], digits), kind, None)
        for alpha, kind in found.items()
    }
    return Solution(
        best=points[max((x for x in found if found[x] is Kind.MINIMUM), key=margins.__getitem__)],
        points=tuple(points.values()),
        error_at_zero=_error(margins[0.0], digits),
        doubt="The search ran in floats, which can miss a narrow minimum.",
    )


def _error(margin: float, digits: int) -> Number:
    """The error magnifies the margin's rounding by the margin's square."""
    right = _MARGIN_DIGITS - math.ceil(2 * math.log10(1 + margin))
    if right < 1:
        raise FloatingPointError("The margin is too large for floats to give a digit of the error.")
    with flint_precision(192):
        return midpoint(balls.error_of_margin(arb(margin)), min(digits, DIGITS, right))


class _Scan:
    """Works in u = asinh(α√(1 − ε)), in which the error's features are about equally wide."""

    def __init__(self, setting: Setting, evaluate: FloatLimit) -> None:
        self._evaluate = evaluate
        self._root_of_drop = math.sqrt(1 - setting.keep)
        largest = max(setting.entries.floats.max(), -setting.entries.floats.min())
        self._end = math.asinh(largest * self._root_of_drop) + _PAST_THE_POLES

    def _alpha(self, u: Any) -> Any:
        return np.sinh(u) / self._root_of_drop

    def _slopes(self, u: Array) -> Array:
        """The derivative of the margin's logarithm, by a complex step."""
        with np.errstate(all="raise"):
            margins: NDArray[np.complex128] = self._evaluate(
                limit.MARGIN, self._alpha(u + _COMPLEX_STEP * 1j)
            )
            return margins.imag / margins.real / _COMPLEX_STEP

    def stationary_points(self, even: bool) -> dict[float, Kind]:
        """In increasing order of α."""
        end = self._end
        while not (self._slopes(np.array([-end, end])) * [1, -1] > 0).all():
            end *= 1.5
        grid = np.linspace(_NEAR_ZERO, end, math.ceil(end / _STEP))
        grid = grid if even else np.concatenate([-grid[::-1], grid])
        slopes = self._slopes(grid)
        if (
            np.maximum(np.abs(slopes[1:]), np.abs(slopes[:-1])) < _FLAT * np.minimum(np.abs(grid[1:]), 1)
        ).any():
            raise FloatingPointError("The error is too flat for floats.")
        improving = slopes > 0
        found = {0.0: Kind.MAXIMUM if improving[0] else Kind.MINIMUM} if even else {}
        for place in np.flatnonzero(improving[1:] != improving[:-1]):
            if grid[place] < 0 < grid[place + 1]:
                raise FloatingPointError("A stationary point is too near 0 for floats.")
            u = brentq(lambda x: self._slopes(np.array([x]))[0], grid[place], grid[place + 1], xtol=1e-15)
            found[float(self._alpha(u))] = Kind.MINIMUM if improving[place] else Kind.MAXIMUM
        return found
