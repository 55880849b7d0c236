"""Isolating the zeros of a slope that is given exactly."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
from flint import arb, arb_poly, fmpq

from proofs import PrecisionError
from proofs.alpha.certificate import roots
from proofs.alpha.certificate.roots import Bracket, enclose, isolate
from tests.solver.given import EFFORT, Given, X

pytestmark = pytest.mark.usefixtures("precision")


def with_zeros(*zeros):
    return np.prod(np.fromiter((X - zero for zero in zeros), dtype=object))


def found(objective, low=-3, high=2, effort=EFFORT):
    return sorted(isolate(objective, [(fmpq(low), fmpq(high))], effort), key=lambda bracket: bracket.low)


def check_brackets(objective, zeros):
    for bracket, zero in zip(found(objective), zeros, strict=True):
        assert bracket.low < zero < bracket.high
        for t in (bracket.low, zero, bracket.high):
            assert bracket.steepness.overlaps(objective.slope(arb(t))[1])
        assert not bracket.steepness.contains(0)
        assert objective.known < 99 or abs(bracket.guess - zero) < 1e-40
        ball = enclose(objective, bracket)
        assert ball.overlaps(arb(zero)) and ball.rad() < 1e-20


def test_a_small_residual_is_no_root():
    assert found(Given((X**2 + 1) / 10**30), -20, 20) == []
    assert found(Given((X**2 - 2) ** 2 + fmpq(1, 10**40))) == []


def test_a_double_root_is_unresolved():
    brackets = found(Given((X**2 - 2) ** 2))
    assert all(bracket.steepness is None for bracket in brackets)
    for root in (-arb(2).sqrt(), arb(2).sqrt()):
        assert any(bracket.low < root < bracket.high for bracket in brackets)


@pytest.mark.parametrize("zero", [-3, 2, None], ids=["low", "high", "cut"])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_zero_on_an_edge_is_not_lost(zero, sign):
    zero = -3 + 5 * roots._SPLIT if zero is None else zero
    brackets = found(Given(sign * with_zeros(zero, fmpq(1, 7), fmpq(-13, 7))))
    assert any(b.steepness is None and b.low <= zero <= b.high for b in brackets)


@pytest.mark.parametrize("sign", [1, -1])
def test_an_exact_zero_has_no_sign(sign):
    assert any(b.steepness is None and b.low == 0 for b in found(Given(sign * X), 0, 2))
    assert not roots._has_sign(arb(0)) and roots._has_sign(arb(sign * 1e-99))


def test_close_zeros_are_separated():
    zeros = [fmpq(-1, 3), fmpq(1, 3), fmpq(1, 3) + fmpq(1, 10**25)]
    check_brackets(Given(with_zeros(*zeros)), zeros)


def test_a_zero_where_the_slope_is_nearly_flat():
    (bracket,) = found(Given(X**2 + X / 10**9 - fmpq(1, 3)), 0, 1)
    assert bracket.steepness > 0


@pytest.mark.parametrize("known", [2, 3, 4])
def test_zeros_that_only_the_tail_knows_of(known, monkeypatch):
    monkeypatch.setattr(roots, "EXPANSIONS_IN_A_CELL", 10_000)
    rng = np.random.default_rng(known)
    for _ in range(30):
        zeros = [
            fmpq(int(k), 101) + fmpq(1, 997)
            for k in sorted(rng.choice(range(-300, 200), rng.integers(1, 6), False))
        ]
        check_brackets(Given(with_zeros(*zeros) * int(rng.choice([-1, 1])), known), zeros)


def test_the_work_is_limited():
    objective, cells = Given(X**2 + 1), [(fmpq(k), fmpq(k + 1)) for k in range(5)]
    assert list(isolate(objective, cells, replace(EFFORT, expansions=5))) == []
    with pytest.raises(PrecisionError, match="too flat"):
        list(isolate(objective, cells, replace(EFFORT, expansions=4)))
    with pytest.raises(PrecisionError, match="too flat"):
        found(Given(with_zeros(*(fmpq(k, 7) for k in range(-9, 9))), known=2))


@pytest.mark.parametrize("sign", [1, -1])
def test_an_enclosure_holds_wherever_newtons_method_stops(sign, monkeypatch):
    objective = Given(sign * (X**3 + X - fmpq(10, 27)))
    bracket = Bracket(fmpq(0), fmpq(2), arb(1), sign * arb(7, 6))
    for point in (2**-9, 0.25, 1.5, -5, 5):
        value = objective.slope(arb(point))[0] if 0 < point < 2 else arb(0)
        monkeypatch.setattr(roots, "newton", Mock(return_value=(arb(point), value)))
        assert enclose(objective, bracket).contains(arb(1) / 3)


def test_newtons_method_stays_in_its_bracket():
    for sign in (1, -1):
        shape = lambda t, sign=sign: (sign * (t - 3).atan(), sign / (1 + (t - 3) ** 2))  # noqa: E731
        for start in (-40, 45):
            point, value = roots.newton(shape, arb(-50), arb(50), arb(start), rising=sign > 0)
            assert abs(point - 3) < 1e-60 and abs(value) < 1e-60


def test_a_slope_far_from_0_needs_no_cut():
    assert found(Given(X**2 + 2), -1, 1, replace(EFFORT, depth=0)) == []


@pytest.mark.parametrize("depth", [0, 1, 5])
def test_a_cell_is_cut_as_often_as_the_effort_allows(depth):
    brackets = found(Given(X**2), 0, 1, replace(EFFORT, depth=depth))
    assert (brackets[0].low, brackets[0].high) == (0, roots._SPLIT**depth)
    assert enclose(Given(X**2), brackets[0]).contains(arb(0).union(arb(brackets[0].high)))


def test_pieces_share_their_cells_expansion():
    objective = Mock(wraps=Given(with_zeros(-1, fmpq(1, 3), 1)))
    assert len(found(objective)) == 3 and objective.expand.call_count == 1


def test_zeros_closer_than_a_cells_rounding_get_an_expansion_of_their_own():
    zeros = [fmpq(1, 3), fmpq(1, 3) + fmpq(1, 10**50)]
    assert [bracket.steepness > 0 for bracket in found(Given(with_zeros(*zeros)))] == [False, True]


@pytest.mark.parametrize(
    ("polynomial", "noise", "lost"), [(8 * X + 8, 0.99, False), (8 * X + 8, 1.01, True), (16 * X**0, 1, True)]
)
def test_a_piece_is_lost_once_its_tails_reach_a_sixteenth_of_it(polynomial, noise, lost):
    expansion = Given(polynomial).expand(fmpq(0), fmpq(1), 9)
    expansion.tails = lambda reach: (arb(noise / 2), arb(noise / 2))
    assert roots._Piece(expansion, fmpq(-1), fmpq(1)).is_lost_in_tail() == lost


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("scale", [1, fmpq(1, 1000), -1])
def test_a_guess_stays_in_its_bracket_where_newtons_method_would_leave_it(side, scale):
    slope = scale * (X + X**2 * fmpq(9, 20) - X**20 / 500 - fmpq(7, 5))(side * X)
    [bracket] = found(Given(slope), -1, 1)
    assert -1 < bracket.guess < 1 and abs(arb_poly(slope)(bracket.guess)) < 1e-60


@pytest.mark.parametrize("zero", [0.25, 0.75])
def test_newtons_method_never_steps_onto_an_end(zero):
    function = Mock(side_effect=lambda t: (t - zero, arb(0.5 if t == 0.5 else 1)))
    assert roots.newton(function, arb(0), arb(1), arb(0.5), rising=True) == (zero, 0)
    assert [call.args[0] for call in function.call_args_list] == [0.5, zero]


def test_newtons_method_stops_when_its_step_is_lost_in_rounding():
    function = Mock(return_value=(arb(-1e-300), arb(1)))
    assert roots.newton(function, arb(0), arb(2), arb(1), rising=True)[0] == 1 and function.call_count == 1


def test_a_short_fraction_is_short_and_near():
    for value in (arb(1) / 3, -arb.pi() * 10**40, arb(7) ** -90, arb(1365), arb(3)):
        short = roots.short_fraction(value)
        assert abs(short / value - 1) < 1e-3 and arb(short).man_exp()[0].bit_length() <= 11
