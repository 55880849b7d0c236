"""The global minimum of the test error, with its proof.

The error tends to 1/2, its supremum, as |α| grows. So it has a global minimum, which is the lowest of its
local minima; ``cover`` finds them all.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

from flint import arb

from proofs.alpha import balls
from proofs.alpha.certificate import cover
from proofs.alpha.certificate.charts import Chart
from proofs.alpha.certificate.cover import Located
from proofs.alpha.certificate.effort import EFFORTS, Effort
from proofs.alpha.certificate.objective import Objective
from proofs.alpha.certificate.roots import enclose
from proofs.alpha.digits import enclosure, has_digits, midpoint
from proofs.alpha.points import Kind, Solution, StationaryPoint
from proofs.alpha.setting import Setting
from proofs.errors import LimitError, PrecisionError
from proofs.evaluate.precision import flint_precision

MAX_VALUES = 200_000
"""The most distinct entries of μ."""

_Charts = Callable[[int, int], dict[Chart, Objective]]


@dataclass(frozen=True)
class _Refined:
    kind: Kind
    alpha: arb
    ratio: arb
    error: arb


def solve(setting: Setting, digits: int, *, even: bool) -> Solution:
    """For a setting whose error depends on α. ``even`` says that ±α are known to tie."""
    if len(setting.entries.distinct[0]) > MAX_VALUES:
        raise LimitError(
            f"mu is past the certificate's limit of {MAX_VALUES:,} distinct values; pass certify=False."
        )
    charts = cache(partial(_charts, setting))
    located, effort = _locate(charts, even)
    for points, at_zero in _refinements(charts, located, effort, digits):
        best = min((p for p in points if p.kind is not Kind.MAXIMUM), key=lambda point: point.ratio.mid())
        doubt = _shortfall(points, best, at_zero, digits)
        if not doubt:
            break
    if any(point.kind is Kind.UNRESOLVED for point in points):
        doubt = "The error is too flat to count its stationary points near those marked unresolved."
    if not all(value.is_finite() for point in points for value in (point.alpha, point.error)):
        raise PrecisionError(f"{doubt} Use a less extreme mu, keep or ridge.")
    shown = [_shown(point, digits) for point in points]
    return Solution(
        best=shown[[point is best for point in points].index(True)],
        points=tuple(sorted(shown, key=lambda point: point.alpha)),
        error_at_zero=midpoint(at_zero, digits),
        doubt=doubt,
    )


def _charts(setting: Setting, bits: int, block: int) -> dict[Chart, Objective]:
    with flint_precision(bits):
        return cover.objectives(setting, block)


def _locate(charts: _Charts, even: bool) -> tuple[list[Located], Effort]:
    for effort in EFFORTS:
        is_last = effort is EFFORTS[-1]
        located = []
        with flint_precision(effort.bits, series_terms=effort.terms + 1):
            try:
                for point in cover.stationary_points(charts(effort.bits, effort.block), effort, even=even):
                    if point.kind is Kind.UNRESOLVED and not is_last:
                        break
                    located.append(point)
                else:
                    break
            except PrecisionError:
                if is_last:
                    raise
    return located, effort


def _refinements(
    charts: _Charts, located: list[Located], effort: Effort, digits: int
) -> Iterator[tuple[list[_Refined], arb]]:
    """The stationary points and the error at α = 0, at rising precisions."""
    for bits in sorted({max(bits, effort.bits) for bits in balls.precisions(digits)}):
        objectives = charts(bits, effort.block)
        chart, objective = next(iter(objectives.items()))
        with flint_precision(bits):
            points = [_refine(point, objectives[point.chart]) for point in located]
            at_zero = _error(objective.value(cover.origin(chart)))
        yield points, at_zero


def _refine(point: Located, objective: Objective) -> _Refined:
    if point.bracket is None:
        t, alpha = cover.origin(point.chart), arb(0)
    else:
        t = point.bracket.guess if point.kind is Kind.UNRESOLVED else enclose(objective, point.bracket)
        alpha = objective.alpha(t)
    ratio = objective.value(t)
    return _Refined(point.kind, alpha, ratio, _error(ratio))


def _error(ratio: arb) -> arb:
    return balls.error_of_margin(ratio.rsqrt())


def _shortfall(points: list[_Refined], best: _Refined, at_zero: arb, digits: int) -> str:
    """What more precision might yet settle."""
    numbers = [at_zero, *(number for point in points for number in (point.alpha, point.error))]
    if not all(has_digits(number, digits) for number in numbers):
        return f"A stationary point could not be refined to {digits} digits."
    if not all(best.ratio < p.ratio for p in points if p.kind is Kind.MINIMUM and p is not best):
        return "Two local minima are too close in error to tell which is lower."
    return ""


def _shown(point: _Refined, digits: int) -> StationaryPoint:
    bounds = None if point.kind is Kind.UNRESOLVED else enclosure(point.alpha, digits)
    return StationaryPoint(midpoint(point.alpha, digits), midpoint(point.error, digits), point.kind, bounds)
