"""One unit's supremum where the activation is not positively homogeneous, so that the radius matters."""

import heapq
import itertools
from collections.abc import Sequence
from typing import Any

import sympy as sp
from flint import arb, fmpq
from gmpy2 import mpq

from proofs.errors import UnsupportedError
from proofs.evaluate.arithmetics import BALLS
from proofs.evaluate.precision import flint_precision
from proofs.evaluate.program import Program
from proofs.evaluate.reals import REALS
from proofs.networks.dropout import T
from proofs.networks.rademacher.arrangement import dot
from proofs.networks.rademacher.units import Terms, Unit

MAX_BOXES = 400
"""The search for one supremum stops here, and the enclosure is then wider than ``TOLERANCE``."""
TOLERANCE = fmpq(1, 10**6)
"""Relative to the supremum."""
_BITS = 64


class PiecewiseLinear(Unit):
    """In one dimension the sum is piecewise linear in w, so it peaks at a kink or an end."""

    def __init__(self, formula: sp.Expr, kinks: Sequence[sp.Rational], radius: sp.Rational) -> None:
        super().__init__()
        self._activation = Program([formula], [T], REALS)
        self._kinks = [fmpq(kink.p, kink.q) for kink in kinks]
        self._radius = fmpq(radius.p, radius.q)

    def square(self, total: Terms) -> Any:
        points = [kink / entry for kink in self._kinks for (entry,), _ in total]
        best = max(
            abs(sum((weight * self._activation(w * entry)[0] for (entry,), weight in total), fmpq(0)))
            for w in (*points, -self._radius, self._radius)
            if abs(w) <= self._radius
        )
        return mpq(int(best.p), int(best.q)) ** 2

    def cost(self, total: Terms) -> float:
        return 1 + 4 * (len(self._kinks) * len(total)) ** 2


class Search:
    """Encloses a supremum by branch and bound in ball arithmetic, over boxes that cover the weights."""

    def __init__(self, formula: sp.Expr, radius: sp.Rational) -> None:
        self._formula = formula
        self._activation = Program([formula], [T], BALLS)
        self._radius = fmpq(radius.p, radius.q)
        self._found: dict[Terms, tuple[Any, Any]] = {}
        try:
            self._slope: Program | None = Program([formula.diff(T)], [T], BALLS)
        except UnsupportedError:  # σ has kinks, so only its range on a box is used
            self._slope = None

    def enclose(self, total: Terms) -> tuple[Any, Any]:
        if total not in self._found:
            with flint_precision(_BITS):
                low, high = self._search(total)
                if not high.is_finite():
                    raise UnsupportedError(f"activation {self._formula} cannot be bounded on these weights.")
                self._found[total] = _fraction(low), _fraction(high)
        return self._found[total]

    def _search(self, total: Terms) -> tuple[arb, arb]:
        used = [column for column in zip(*(vector for vector, _ in total), strict=True) if any(column)]
        if not used or not self._radius:
            return arb(0), arb(0)
        vectors, weights = list(zip(*used, strict=True)), [weight for _, weight in total]
        order, low = itertools.count(), arb(0)
        boxes: list[Any] = []
        fresh = [([fmpq(0)] * len(used), [self._radius] * len(used))]
        while True:
            for centre, halves in fresh:
                nearest = [max(abs(middle) - half, 0) for middle, half in zip(centre, halves, strict=True)]
                if dot(nearest, nearest) <= self._radius**2:
                    reached, ceiling = self._on_box(vectors, weights, centre, halves)
                    low = reached if reached > low else low
                    # Ceilings are exact, so the heap orders them without rounding.
                    heapq.heappush(boxes, (-ceiling, next(order), centre, halves))
            negated, _, centre, halves = heapq.heappop(boxes)
            if -negated <= low * (1 + TOLERANCE) or next(order) > 3 * MAX_BOXES // 2:
                return low, -negated
            widest = halves.index(max(halves))
            halves = [half / 2 if axis == widest else half for axis, half in enumerate(halves)]
            fresh = [
                ([middle + step * (axis == widest) for axis, middle in enumerate(centre)], halves)
                for step in (-halves[widest], halves[widest])
            ]

    def _on_box(self, vectors: Any, weights: list[int], centre: Any, halves: Any) -> tuple[arb, arb]:
        """A value that some weights reach, and one that no weights in this box exceed."""

        def apply(program: Program, arguments: Any) -> Any:
            return [weight * arb(program(value)[0]) for weight, value in zip(weights, arguments, strict=True)]

        def summed(arguments: Any) -> Any:
            return sum(apply(self._activation, arguments))

        middles = [arb(dot(vector, centre)) for vector in vectors]
        ranges = [
            middle + arb(0, 1) * dot([abs(entry) for entry in vector], halves)
            for middle, vector in zip(middles, vectors, strict=True)
        ]
        reached = at_centre = summed(middles)
        if squared_length := dot(centre, centre):
            stretch = self._radius / arb(squared_length).sqrt()
            on_sphere = summed([middle * stretch for middle in middles])
            if squared_length > self._radius**2 or abs(on_sphere) > abs(at_centre):
                reached = on_sphere
        ceilings = [abs(summed(ranges))]
        if self._slope is not None:
            slopes = apply(self._slope, ranges)
            gradient = [dot(slopes, column) for column in zip(*vectors, strict=True)]
            ceilings.append(self._mean_value_bound(at_centre, gradient, centre, halves))
        finite = [ceiling.upper() for ceiling in ceilings if ceiling.is_finite()]
        return abs(reached).lower(), min(finite, default=arb.pos_inf())

    def _mean_value_bound(self, value: Any, gradient: list[arb], centre: Any, halves: Any) -> arb:
        middle = [slope.mid() for slope in gradient]
        on_box = dot([abs(slope) for slope in middle], halves)
        on_ball, at_centre = self._radius * dot(middle, middle).sqrt(), dot(middle, centre)
        up, down = (side * value + on_box.min(on_ball - side * at_centre) for side in (1, -1))
        return up.max(down) + dot([slope.rad() for slope in gradient], halves)


class Enclosed(Unit):
    """One end of a search's enclosure: 0 for the lower, 1 for the upper."""

    def __init__(self, search: Search, end: int) -> None:
        super().__init__()
        self._search, self._end = search, end

    def square(self, total: Terms) -> Any:
        return self._search.enclose(total)[self._end] ** 2

    def cost(self, total: Terms) -> float:
        dimension = len(total[0][0]) if total else 0
        return 1 + MAX_BOXES * len(total) * (3 if dimension == 1 else 20 + dimension)


def _fraction(point: arb) -> Any:
    mantissa, exponent = point.man_exp()
    return int(mantissa) * mpq(2) ** int(exponent)
