"""Each layer of the inequality prover says only true things about drawn expressions."""

import random
from contextlib import suppress

import pytest
import sympy as sp

from proofs import E, LimitError, UndefinedError, UnsupportedError, relu
from proofs.claims.cases import whole_case
from proofs.claims.inequality import Prover
from proofs.claims.problem import pose
from proofs.masks.budget import work_limit
from proofs.masks.normal.writer import to_sympy
from tests.claims.names import *
from tests.claims.near_misses import NEAR_THE_RULES
from tests.claims.test_examples import provable
from tests.masks import grammar, plain


def near_an_inequality(draw):
    """An expression that the classical rules apply to, or nearly do."""
    outer = [sp.Abs, relu, sp.exp, sp.log, sp.tanh, sp.cosh, lambda v: sp.Max(v, a), lambda v: sp.Min(v, a)]
    outer += [
        lambda v, power=power: v ** sp.Rational(power)
        for power in ("2", "3", "4", "-1", "-2", "1/2", "3/2", "-1/2")
    ]
    outer += [lambda v, scale=scale: sp.log(3 + scale * sp.exp(v)) for scale in (2, -half, a)]
    upper = draw.choice([d, d, d, n, k])

    def summed(averaged):
        term = grammar.expression(draw, draw.choice([0, 1]), (i,), averaged)
        return total(draw.choice([term, term, term**2, sp.Abs(term), -1 - term**2]), upper)

    def part():
        function = draw.choice(outer)
        shift = draw.choice([0, 0, 1, sp.Rational(-1, 3), a])
        return draw.choice(
            [
                lambda: E(function(summed(True) + shift)),
                lambda: function(E(function(summed(True)))),
                lambda: function(draw.choice([1, -1, a]) * summed(False) + shift),
                lambda: summed(False),
                lambda: total(function(total(A[i, j] * x[j], draw.choice([d, k]), j)), upper),
            ]
        )()

    return draw.choice([part(), part() - part(), part() * part(), part() + draw.choice([1, -1, a])])


def compare_facts(expression, values):
    facts = []
    with suppress(UnsupportedError, LimitError, UndefinedError), work_limit(200_000, "The test"):
        problem = pose(ge(expression, 0), ())
        prover = Prover(problem, whole_case(problem), 4)
        facts = [to_sympy(fact.gap, prover._reader) for fact in [*prover._termwise(), *prover._classical()]]
    for gap in facts:
        for point, value in values:
            with suppress(plain.TooLarge):
                assert value is None or plain.value(gap, {**point, plain.ZERO_POWERS: True}) > -(10**-40), (
                    gap,
                    point,
                )
                yield


def compare_bounds(expression, values):
    """A bound that the value at a point violates is never proved, even with the scalars pinned to that point."""
    for point, value in [pair for pair in values if pair[1] is not None and abs(pair[1]) < 10**6][:1]:
        pinned = [sp.Eq(name, point[name]) for name in (d, n, k, a, u, rho) if expression.has(name)]
        rounded = sp.Rational(int(plain.mp.nint(value * 1000)), 1000)
        for assume in (pinned, [condition for condition in pinned if not condition.lhs.is_integer]):
            assert not provable(ge(expression, rounded + sp.Rational(1, 1000)), assume), point
            assert not provable(le(expression, rounded - sp.Rational(1, 1000)), assume), point
        yield


@pytest.mark.parametrize("expression", NEAR_THE_RULES, ids=range(len(NEAR_THE_RULES)))
def test_the_lemmas_hold_on_either_side_of_each_rule(expression):
    assert list(compare_facts(expression, list(grammar.values_of(expression, random.Random(0), points=12))))


@pytest.mark.parametrize("seed", range(60))
def test_every_lemma_holds(seed, deep):
    grammar.try_seed(compare_facts, seed, deep, near_an_inequality)


@pytest.mark.parametrize("seed", range(80))
def test_no_false_bound_is_proved(seed, deep):
    grammar.try_seed(compare_bounds, seed, deep, lambda draw: grammar.expression(draw, depth=3))
