"""The whole real line of α as finitely many cells, and the stationary points in them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from flint import arb, fmpq

from proofs.alpha import balls
from proofs.alpha.certificate.charts import Chart
from proofs.alpha.certificate.effort import Effort
from proofs.alpha.certificate.objective import Objective
from proofs.alpha.certificate.roots import Bracket, isolate, short_fraction
from proofs.alpha.points import Kind
from proofs.alpha.setting import Setting
from proofs.errors import PrecisionError


@dataclass(frozen=True)
class Located:
    """A stationary point: in a bracket, or with no bracket exactly at α = 0."""

    kind: Kind
    chart: Chart
    bracket: Bracket | None


def objectives(setting: Setting, block: int) -> dict[Chart, Objective]:
    """The charts that together cover every α. The first contains α = 0."""
    constants = balls.constants(setting)
    if not setting.imbalance:
        return {Chart.EVEN: Objective(Chart.EVEN, setting.entries.exact_sizes, constants, block)}
    return {
        chart: Objective(chart, setting.entries.exact, constants, block) for chart in (Chart.NEAR, Chart.FAR)
    }


def origin(chart: Chart) -> arb:
    """The t at which α = 0."""
    return arb(1 if chart is Chart.EVEN else 0)


def stationary_points(charts: dict[Chart, Objective], effort: Effort, *, even: bool) -> Iterator[Located]:
    """Every stationary point; of an ``even`` error, those with α ≥ 0."""
    if Chart.EVEN in charts:
        return _for_equal_classes(charts[Chart.EVEN], effort)
    return _for_unequal_classes(charts[Chart.NEAR], charts[Chart.FAR], effort, even)


def _for_equal_classes(objective: Objective, effort: Effort) -> Iterator[Located]:
    # t falls from 1 as α leaves 0, so the error falls with it where the slope is positive.
    slope, _ = objective.slope(origin(Chart.EVEN))
    yield Located(_kind(-slope), Chart.EVEN, None)
    # Every pole lies to the left, so a cell's centre is farther from them than its start is, by its radius.
    cells = _cells(objective, fmpq(0), fmpq(1), replace(effort, reach=effort.reach / (1 - effort.reach)))
    for bracket in isolate(objective, cells, effort):
        yield Located(_kind(bracket.steepness), Chart.EVEN, bracket)


def _for_unequal_classes(near: Objective, far: Objective, effort: Effort, even: bool) -> Iterator[Located]:
    # In |α|, core is below every pole and 1/edge is above them all.
    core, edge = _radius(near, fmpq(0), effort), _radius(far, fmpq(0), effort)
    cells = [(-core, core), *_cells(near, core, 1 / edge, effort)]
    if not even:
        cells += _cells(near, -core, -1 / edge, effort)
    for chart, objective, parts in ((Chart.NEAR, near, cells), (Chart.FAR, far, [(-edge, edge)])):
        for bracket in isolate(objective, parts, effort):
            kind = _kind(bracket.steepness)
            holds_zero = kind is not Kind.UNRESOLVED and bracket.low < 0 < bracket.high
            if holds_zero and chart is Chart.FAR:
                continue  # the slope vanishes at t = 0, which is α = ∞, where the error rises to 1/2
            if holds_zero and even:
                yield Located(kind, chart, None)
            elif bracket.high > 0 or not even:
                yield Located(kind, chart, bracket)


def _kind(bend: arb | None) -> Kind:
    if bend is not None and bend > 0:
        return Kind.MINIMUM
    return Kind.MAXIMUM if bend is not None and bend < 0 else Kind.UNRESOLVED


def _radius(objective: Objective, t: fmpq, effort: Effort) -> fmpq:
    distance = objective.pole_distance(arb(t))
    if not (distance.is_finite() and distance > 0):
        raise PrecisionError(f"Balls of {effort.bits:,} bits do not keep the poles off the real line.")
    return short_fraction(distance) * fmpq(*effort.reach.as_integer_ratio())


def _cells(objective: Objective, start: fmpq, end: fmpq, effort: Effort) -> list[tuple[fmpq, fmpq]]:
    """Cells from ``start`` to ``end``, in either direction, each small beside its distance to a pole."""
    cells = []
    while start != end:
        width = 2 * _radius(objective, start, effort)
        following = min(start + width, end) if start < end else max(start - width, end)
        cells.append((min(start, following), max(start, following)))
        start = following
    return cells
