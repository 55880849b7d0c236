"""Every zero of the slope on an interval, each in a bracket that provably holds no other."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from flint import arb, arb_poly, fmpq

from proofs.alpha.certificate.effort import EXPANSIONS_IN_A_CELL, Effort
from proofs.alpha.certificate.objective import Expansion, Objective
from proofs.errors import PrecisionError

_SPLIT = fmpq(15, 32)  # off the middle, where a symmetric objective has a zero
_NOISE_SHARE = 16
_NEWTON_STEPS = 200


@dataclass(frozen=True)
class Bracket:
    """The slope has exactly one zero between ``low`` and ``high``, near ``guess``, and its derivative stays
    in the ball ``steepness``, which excludes 0. With no ``steepness``, the interval is unresolved."""

    low: fmpq
    high: fmpq
    guess: arb
    steepness: arb | None = None


def short_fraction(value: arb) -> fmpq:
    """A fraction of few bits, within a thousandth of the ball's midpoint."""
    mantissa, exponent = value.mid().man_exp()
    spare = max(0, mantissa.bit_length() - 11)
    return fmpq(mantissa >> spare) * fmpq(2) ** int(exponent + spare)


def _around(value: arb, radius: arb) -> arb:
    return value + arb(0, radius)


def _has_sign(value: arb) -> bool:
    return bool(value > 0 or value < 0)


class _Piece:
    """The slope on part of an expansion's cell, as a function of a variable that runs from −1 to 1."""

    def __init__(self, expansion: Expansion, low: fmpq, high: fmpq) -> None:
        self._low, self._high = low, high
        self._middle, self._half = (low + high) / 2, (high - low) / 2
        offset = arb((self._middle - expansion.centre) / expansion.radius)
        share = arb(self._half / expansion.radius)
        self._polynomial = expansion.polynomial(arb_poly([offset, share]))
        self._derivative = self._polynomial.derivative()
        self._tail, derivative_tail = expansion.tails(abs(offset) + share)
        self._derivative_tail = derivative_tail * share

    def _at(self, point: arb) -> tuple[arb, arb]:
        return (
            _around(self._polynomial(point), self._tail),
            _around(self._derivative(point), self._derivative_tail),
        )

    def brackets(self) -> list[Bracket] | None:
        """No bracket or one, if that can be proved."""
        values, derivatives = self._at(arb(0, 1))
        if _has_sign(values):
            return []
        (first, _), (last, _) = self._at(arb(-1)), self._at(arb(1))
        steepness = derivatives / self._half
        if not (_has_sign(steepness) and _has_sign(first) and _has_sign(last)):
            return None
        if (first > 0) == (last > 0):
            return []
        place, _ = newton(self._at, arb(-1), arb(1), arb(0), rising=last > 0)
        guess = (self._middle + self._half * place).mid()
        return [Bracket(self._low, self._high, guess, steepness)]

    def is_lost_in_tail(self) -> bool:
        return self._is_lost_in(self._tail + self._derivative_tail)

    def is_lost_in_rounding(self) -> bool:
        return self._is_lost_in(sum(coefficient.rad() for coefficient in self._polynomial.coeffs()))

    def _is_lost_in(self, noise: arb) -> bool:
        return not noise * _NOISE_SHARE < self._polynomial(arb(0, 1)).abs_upper()


def isolate(objective: Objective, cells: list[tuple[fmpq, fmpq]], effort: Effort) -> Iterator[Bracket]:
    """Brackets outside which the slope has no zero on ``cells``."""
    spent = 0
    for cell in cells:
        allowed = min(spent + EXPANSIONS_IN_A_CELL, effort.expansions)
        pending: list[tuple[fmpq, fmpq, int, Expansion | None]] = [(*cell, 0, None)]
        while pending:
            low, high, cuts, inherited = pending.pop()
            middle, spent = (low + high) / 2, spent + (inherited is None)
            if spent > allowed:
                raise PrecisionError(
                    "The error is too flat in α to find its minimum; use a less extreme mu, keep or ridge."
                )
            expansion = inherited or objective.expand(middle, high - middle, effort.terms)
            piece = _Piece(expansion, low, high)
            found = piece.brackets()
            if found is not None:
                yield from found
            elif inherited and (piece.is_lost_in_tail() or piece.is_lost_in_rounding()):
                pending.append((low, high, cuts, None))
            elif cuts == effort.depth or piece.is_lost_in_rounding():
                yield Bracket(low, high, arb(middle))
            else:
                cut = low + (high - low) * _SPLIT
                pending += [(low, cut, cuts + 1, expansion), (cut, high, cuts + 1, expansion)]


def newton(
    function: Callable[[arb], tuple[arb, arb]], low: arb, high: arb, start: arb, *, rising: bool
) -> tuple[arb, arb]:
    """A point where a monotone function is as near 0 as its balls can tell, and its value there."""
    following = start
    for _ in range(_NEWTON_STEPS):
        point = following
        value, derivative = function(point)
        if not _has_sign(value):
            break
        low, high = (low, point) if (value > 0) == rising else (point, high)
        following = (point - value.mid() / derivative.mid()).mid()
        if following == point:
            break
        if not low < following < high:
            following = ((low + high) / 2).mid()
    return point, value


def enclose(objective: Objective, bracket: Bracket) -> arb:
    """A narrow ball around the bracket's zero.

    A small value alone proves nothing. By the mean value theorem, though, the zero is no farther from a point
    of the bracket than the value there over the least steepness.
    """
    low, high = arb(bracket.low), arb(bracket.high)
    if bracket.steepness is not None:
        point, value = newton(objective.slope, low, high, bracket.guess, rising=bracket.steepness > 0)
        if low < point < high:
            return _around(point, (value / bracket.steepness.abs_lower()).abs_upper())
    return low.union(high)
