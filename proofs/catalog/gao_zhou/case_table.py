"""A network of widths (2, 1) that is more complex with dropped units than with dropped weights.

Two examples are drawn from the unit vectors of ℝ⁴. The masks matter only through the set of first-layer units
that carry each example to the output, so the supremum takes few values: explicit weights reach each of them,
and z3 shows that no weights do better.
"""

from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from typing import Any, NamedTuple

import sympy as sp
from flint import fmpq

from proofs.evaluate.functions import relu
from proofs.evaluate.nodes import Arithmetic
from proofs.evaluate.program import Program
from proofs.evaluate.reals import REALS, sympy_rational
from proofs.masks.moments import E
from proofs.masks.variables import mask
from proofs.networks.dropout import Dropout, T

KEEP, RADIUS, DIMENSION = sp.Rational(14, 15), 5, 4
ACTIVATION: sp.Expr = (
    6 * relu(T - sp.Rational(2, 3))
    - 6 * relu(T - sp.Rational(3, 4))
    + relu(T - 4)
    - relu(T - sp.Rational(9, 2))
)
RESOURCE_LIMIT = 20_000_000

_FIRST = sp.symbols("w:2", real=True)
"""One unit's weights on the inputs of the two examples. Its other weights can only use up the radius."""
_HIDDEN = sp.symbols("h:2(:2)", real=True)
"""Each first-layer unit's outputs on those two inputs."""
_SECOND = sp.symbols("v:2", real=True)

# A constraint is an expression that must not be negative.
_IN_BALL = RADIUS**2 - _FIRST[0] ** 2 - _FIRST[1] ** 2
_IN_DIAMOND = [1 - a * _SECOND[0] - b * _SECOND[1] for a, b in product((-1, 1), repeat=2)]


def _sigma(value: sp.Expr) -> sp.Expr:
    return ACTIVATION.xreplace({T: value})


def _possible(first: sp.Expr, second: sp.Expr) -> list[sp.Expr]:
    """Constraints on one unit's two outputs: both lie in [0, 1], and one is at most 1/2."""
    return [first, second, 1 - first, 1 - second, sp.S.Half - sp.Min(first, second, evaluate=False)]


class Situation(NamedTuple):
    same_input: bool
    same_sign: bool
    carried: tuple[tuple[int, ...], ...]
    """For each example and each first-layer unit, 1 if every mask on that path is on."""


def situations() -> Iterator[Situation]:
    subsets = list(product((0, 1), repeat=2))
    for same_input, same_sign, *carried in product((False, True), (False, True), subsets, subsets):
        yield Situation(bool(same_input), bool(same_sign), tuple(carried))


def _signed_sum(situation: Situation) -> sp.Expr:
    """With the output weight 1. The best output weight in [−1, 1] gives its absolute value."""
    outputs = []
    for example, carried in enumerate(situation.carried):
        hidden = _HIDDEN[0 if situation.same_input else example :: 2]
        outputs.append(
            _sigma(sp.Add(*(on * v * h for on, v, h in zip(carried, _SECOND, hidden, strict=True))))
        )
    return outputs[0] + (1 if situation.same_sign else -1) * outputs[1]


def reached(situation: Situation) -> sp.Rational:
    """The best value on a short list of admissible weights."""
    first_layer = Program([_IN_BALL, *map(_sigma, _FIRST)], _FIRST, REALS)
    tried = (first_layer(*weights) for weights in permutations((fmpq(9, 2), fmpq(3, 4))))
    units = [outputs for slack, *outputs in tried if slack >= 0]
    mixtures = [(fmpq(share, 2), fmpq(2 - share, 2)) for share in range(3)]
    program = Program([_signed_sum(situation)], (*_HIDDEN, *_SECOND), REALS)
    best = max(
        abs(program(*first, *second, *mixture)[0])
        for first, second, mixture in product(units, units, mixtures)
    )
    return sympy_rational(best)


def is_never_exceeded(situation: Situation, value: sp.Rational) -> bool:
    """Whether z3 proves that no admissible weights give more than ``value``, one layer at a time."""
    total, given = _signed_sum(situation), [*_possible(*_HIDDEN[:2]), *_possible(*_HIDDEN[2:]), *_IN_DIAMOND]
    return _implies((_IN_BALL,), tuple(_possible(*map(_sigma, _FIRST)))) and _implies(
        tuple(given), (value - total, value + total)
    )


@cache
def _implies(given: tuple[sp.Expr, ...], wanted: tuple[sp.Expr, ...]) -> bool:
    import z3

    context = z3.Context()
    arithmetic = Arithmetic(
        "z3",
        lambda numerator, denominator: z3.RatVal(numerator, denominator, context),
        {
            "power": lambda base, exponent: z3.Product([base] * exponent),
            "max": lambda a, b: z3.If(a > b, a, b),
            "min": lambda a, b: z3.If(a < b, a, b),
        },
    )
    unknowns = (*_FIRST, *_HIDDEN, *_SECOND)
    values = Program([*given, *wanted], unknowns, arithmetic)(*(z3.Real(str(x), context) for x in unknowns))
    solver = z3.Then("simplify", "smt", ctx=context).solver()
    solver.set(rlimit=RESOURCE_LIMIT, ctrl_c=False)
    solver.add(
        *(value >= 0 for value in values[: len(given)]), z3.Or([value < 0 for value in values[len(given) :]])
    )
    return bool(solver.check() == z3.unsat)


def complexity(table: dict[Situation, sp.Rational], dropout: Dropout) -> sp.Expr:
    """The mean of the table over the inputs, signs and masks, left for the enumerator."""
    r = mask("r", keep=KEEP)
    coincidences = mask("e", keep=sp.Rational(1, DIMENSION)), mask("s", keep=sp.S.Half)

    def path(example: int, unit: int) -> sp.Expr:
        on_input = r[example, 0, unit] if dropout is Dropout.WEIGHTS else r[example, 0]
        return on_input * r[example, 1, unit] * r[example, 2]

    def indicator(situation: Situation) -> sp.Expr:
        events: list[Any] = [*zip(coincidences, situation[:2], strict=True)]
        events += [(path(i, j), on) for i, row in enumerate(situation.carried) for j, on in enumerate(row)]
        return sp.Mul(*(event if happens else 1 - event for event, happens in events))

    return E(sp.Add(*(value * indicator(situation) for situation, value in table.items()))) / 2
