"""A claim at concrete sizes, evaluated as the user wrote it by the enumerator."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

import sympy as sp
from flint import arb, fmpq

from proofs.claims.existence import has_value
from proofs.claims.problem import Problem
from proofs.claims.verdict import Witness
from proofs.errors import LimitError, PrecisionError, UndefinedError
from proofs.evaluate.reals import REALS, Real, compare, sympy_rational, with_rising_precision
from proofs.masks.enumerator import symbolic_value
from proofs.masks.grounding import Grounding, Integers, Node, Role
from proofs.masks.outcomes import Evaluation
from proofs.masks.variables import Bernoulli, Rademacher

Point = Mapping[sp.Basic, fmpq]

SEARCH_PRECISIONS = (128, 1024)
CLOSE_BITS = 200
_SHOWN_DIGITS = 20


class Outcome(Enum):
    HOLDS = auto()
    FAILS = auto()
    CLOSE = auto()  # balls cannot tell the two sides apart
    OUTSIDE = auto()  # an assumption fails or a side is undefined
    UNKNOWN = auto()


class Instance:
    def __init__(self, problem: Problem, integers: Integers) -> None:
        self.problem, self.integers = problem, integers
        grounding = Grounding(integers)
        self._sides = [grounding.write(side) for side in problem.claim.args]
        self._conditions = [grounding.write(condition) for condition in problem.assumptions]
        self._conditions += _rule_instances(problem, grounding)
        self._rates = [entry.operands[0] for entry in grounding.entries.values() if entry.operands]
        self.parameters = grounding.parameters
        self._own_conditions: dict[Node, list[Node]] = {}
        for condition in self._conditions:
            if len(involved := _parameters_of(condition)) == 1:
                self._own_conditions.setdefault(involved.pop(), []).append(condition)

    def likeness(self, variable: sp.Basic) -> object:
        """At given sizes, variables with the same likeness admit the same values."""
        conditions = tuple(c.source for c in self._own_conditions.get(self.parameters[variable], ()))
        return (variable.base, conditions) if isinstance(variable, sp.Indexed) else variable

    def admits(self, variable: sp.Basic, value: fmpq) -> bool:
        """Whether the value suits the variable's own marks, and the assumptions about it alone."""
        node = self.parameters[variable]
        conditions = self._own_conditions.get(node, [])
        try:
            return fits_marks(variable, value) and with_rising_precision(
                lambda: all(map(Evaluation(REALS, {node: value}).value, conditions)), SEARCH_PRECISIONS
            )
        except (UndefinedError, PrecisionError):
            return False

    def test(self, point: Point, precisions: tuple[int, ...] = SEARCH_PRECISIONS) -> Outcome:
        """Raises ``LimitError`` or ``UnsupportedError`` where the enumerator cannot go."""
        unsettled = Outcome.UNKNOWN

        def attempt() -> Outcome:
            nonlocal unsettled
            if (evaluation := self._admitted(point)) is None:
                return Outcome.OUTSIDE
            lhs, rhs = map(evaluation.value, self._sides)
            size = abs(arb(lhs)) + abs(arb(rhs)) + 1
            unsettled = Outcome.CLOSE if abs(arb(lhs - rhs)) * 2**CLOSE_BITS < size else Outcome.UNKNOWN
            return Outcome.HOLDS if compare(lhs, rhs, self.problem.claim.rel_op) else Outcome.FAILS

        try:
            return with_rising_precision(attempt, precisions)
        except UndefinedError:
            return Outcome.OUTSIDE
        except PrecisionError:
            return unsettled

    def is_defined(self, point: Point) -> bool:
        """Whether the point meets the assumptions and both sides have values there, without averaging."""

        def attempt() -> bool:
            evaluation = self._admitted(point)
            return evaluation is not None and all(has_value(side, evaluation) for side in self._sides)

        try:
            return with_rising_precision(attempt, SEARCH_PRECISIONS)
        except (UndefinedError, PrecisionError):
            return False

    def _admitted(self, point: Point) -> Evaluation | None:
        if not all(fits_marks(variable, point[variable]) for variable in self.parameters):
            return None
        evaluation = Evaluation(REALS, {node: point[variable] for variable, node in self.parameters.items()})
        rates = map(evaluation.value, self._rates)
        if all(map(evaluation.value, self._conditions)) and all(
            compare(rate, 0, ">=") and compare(rate, 1, "<=") for rate in rates
        ):
            return evaluation
        return None

    def witness(self, point: Point) -> Witness:
        values = {
            variable: sympy_rational(point[variable])
            for variable in sorted(self.parameters, key=_reading_order)
        }
        known = {self.parameters[variable]: value for variable, value in values.items()}
        in_reals = Evaluation(REALS, {node: point[variable] for variable, node in self.parameters.items()})
        reals = with_rising_precision(lambda: [in_reals.value(side) for side in self._sides])
        lhs, rhs = (_written(real, side, known) for side, real in zip(self._sides, reals, strict=True))
        return Witness({**{symbol: sp.Integer(n) for symbol, n in self.integers.items()}, **values}, lhs, rhs)


def _written(real: Real, side: Node, known: dict[Node, sp.Expr]) -> sp.Expr:
    """The exact value, or its leading digits where that would not fit in memory."""
    try:
        return sympy_rational(real) if isinstance(real, fmpq) else symbolic_value(side, known)
    except LimitError:
        return sp.Float(real.mid(), _SHOWN_DIGITS)


def _reading_order(variable: sp.Basic) -> tuple[Any, ...]:
    indices = tuple(map(int, getattr(variable, "indices", ()))) if isinstance(variable, sp.Indexed) else ()
    return len(indices), str(getattr(variable, "base", variable)), indices


def fits_marks(variable: sp.Basic, value: fmpq) -> bool:
    """Whether the value meets what the variable was declared to be."""
    if isinstance(variable, Bernoulli):
        return bool(value == variable.rate.p) if variable.rate in (0, 1) else value in (0, 1)
    if isinstance(variable, Rademacher):
        return value in (-1, 1)
    marks = variable.base.assumptions0 if isinstance(variable, sp.Indexed) else variable.assumptions0
    if isinstance(variable, sp.Idx):
        marks = {"integer": True}
    number = sympy_rational(value)
    return all(getattr(number, f"is_{mark}", None) == wanted for mark, wanted in marks.items())


def _rule_instances(problem: Problem, grounding: Grounding) -> list[Node]:
    """Each rule at every entry in play, and at one entry at least, so that it is known to be satisfiable."""
    written: dict[tuple[Any, ...], Node] = {}
    while True:
        entries = [variable for variable in grounding.parameters if isinstance(variable, sp.Indexed)]
        before = len(written)
        for rule in problem.rules:
            places = [place for entry in entries for place in rule.places(entry.base, entry.indices)]
            for place in places or [(1,) * len(rule.indices)]:
                bound = dict(zip(rule.indices, map(int, place), strict=True))
                written[rule, *bound.values()] = grounding.write(rule.condition, bound)
        if len(written) == before:
            return list(written.values())


def _parameters_of(root: Node) -> set[Node]:
    seen, pending = {root}, [root]
    while pending:
        fresh = set(pending.pop().operands) - seen
        seen |= fresh
        pending += fresh
    return {node for node in seen if node.role is Role.PARAMETER}
