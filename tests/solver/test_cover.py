"""The cells that cover the line of α, and the points that are reported from them."""

from fractions import Fraction
from itertools import pairwise
from unittest.mock import Mock

import pytest
from flint import arb, fmpq

from proofs import AlphaModel
from proofs.alpha.certificate import cover
from proofs.alpha.certificate.charts import Chart
from proofs.alpha.certificate.effort import EFFORTS
from proofs.alpha.certificate.objective import DISC
from proofs.alpha.certificate.roots import Bracket
from proofs.alpha.points import Kind
from tests.solver.given import EFFORT, Given, X

pytestmark = pytest.mark.usefixtures("precision")


def covered(monkeypatch, objectives, effort, even):
    seen = {}
    monkeypatch.setattr(
        cover, "isolate", lambda objective, cells, _: seen.update({objective: sorted(cells)}) or []
    )
    list(cover.stationary_points(objectives, effort, even=even))
    for cells in seen.values():
        assert all(low < high for low, high in cells) and all(a[1] == b[0] for a, b in pairwise(cells))
    return {chart: (seen[objective][0][0], seen[objective][-1][1]) for chart, objective in objectives.items()}


@pytest.mark.parametrize("effort", EFFORTS)
@pytest.mark.parametrize("size", [0.01, 3, 1e6])
def test_the_cells_cover_the_line(effort, size, monkeypatch):
    equal, unequal = (cover.objectives(AlphaModel([size], n, keep=0.3, ridge=1), 1) for n in (9, (2, 7)))
    assert covered(monkeypatch, equal, effort, True) == {Chart.EVEN: (0, 1)}
    for even in (False, True):
        spans = covered(monkeypatch, unequal, effort, even)
        (low, high), (before, after) = spans[Chart.NEAR], spans[Chart.FAR]
        assert before == -after and high * after == 1 and (-high < low < 0 if even else low == -high)


@pytest.mark.parametrize("even", [False, True])
def test_which_brackets_are_reported(even, monkeypatch):
    def bracket(low, high, steepness):
        return Bracket(fmpq(low, 1000), fmpq(high, 1000), arb(0), steepness)

    left, right = bracket(-9, -1, arb(1)), bracket(1, 9, arb(-1))
    middle, vague = bracket(-1, 1, arb(2)), bracket(-1, 1, None)
    monkeypatch.setattr(cover, "isolate", lambda *_: [left, middle, vague, right])
    points = cover.stationary_points({Chart.NEAR: Given(X), Chart.FAR: Given(X)}, EFFORT, even=even)
    both = [(Kind.UNRESOLVED, vague), (Kind.MAXIMUM, right)]
    mirrored = [] if even else [(Kind.MINIMUM, left)]
    near = [*mirrored, (Kind.MINIMUM, None if even else middle), *both]
    expected = [(Chart.NEAR, *point) for point in near] + [(Chart.FAR, *point) for point in mirrored + both]
    assert [(point.chart, point.kind, point.bracket) for point in points] == expected


def test_a_kind_needs_a_sign():
    bends = [arb(1e-99), arb(-1e-99), arb(0), arb(1, 2), arb(-1, 2), arb(1, 1), arb.nan(), None]
    assert list(map(cover._kind, bends)) == [Kind.MINIMUM, Kind.MAXIMUM] + [Kind.UNRESOLVED] * 6


@pytest.mark.parametrize("effort", EFFORTS)
@pytest.mark.parametrize("n", [9, (2, 7)])
def test_a_cell_is_as_wide_as_its_distance_to_a_pole_allows(effort, n, monkeypatch):
    objectives, isolate = cover.objectives(AlphaModel([30], n, keep=0.3, ridge=1), 1), Mock(return_value=[])
    monkeypatch.setattr(cover, "isolate", isolate)
    list(cover.stationary_points(objectives, effort, even=True))
    objective, cells, _ = isolate.call_args_list[0].args
    for low, high in cells[:-1]:  # the last is cut short
        measured_at = (low + high) / 2 if n == 9 or low < 0 else low
        share = (high - low) / 2 / objective.pole_distance(arb(measured_at))
        assert abs(share / float(effort.reach) - 1) < 1e-3


def test_a_bracket_that_ends_at_0_does_not_hold_it(monkeypatch):
    before, after = Bracket(fmpq(-1), fmpq(0), arb(0), arb(1)), Bracket(fmpq(0), fmpq(1), arb(0), arb(1))
    monkeypatch.setattr(cover, "isolate", lambda *_: [before, after])
    points = cover.stationary_points({Chart.NEAR: Given(X), Chart.FAR: Given(X)}, EFFORT, even=True)
    assert [point.bracket for point in points] == [after, after]


def test_the_efforts_keep_their_promises():
    assert all(effort.block.bit_count() == 1 and effort.reach < Fraction(str(DISC)) / 2 for effort in EFFORTS)
    assert len({effort.reach for effort in EFFORTS}) == len(EFFORTS)
