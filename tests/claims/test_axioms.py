"""Everything that z3 is told about a function is true of it."""

from itertools import product as pairs

import pytest
import sympy as sp
import z3

from proofs.claims import axioms
from tests.claims.names import a, b, ge, gt, le, lt, u
from tests.claims.test_examples import provable

POINTS = [
    sign * sp.Rational(text) for text in ("1/1000", "1/2", "1", "3/2", "2", "7") for sign in (1, -1)
] + [sp.S.Zero]


def term(number):
    if not number.is_Rational:
        number = sp.Rational(number.evalf(60))
    return z3.RealVal(str(number)).sexpr()


def holds(statement, **values):
    text = statement.format(**{name: term(value) for name, value in values.items()})
    [formula] = z3.parse_smt2_string(f"(assert (and true {text}))")
    return z3.is_true(z3.simplify(formula))


def domain(function):
    return [t for t in POINTS if function(t).is_real]


@pytest.mark.parametrize("function", [*axioms.EXACT, *axioms.BOUNDS], ids=str)
def test_values(function):
    statement = {**axioms.EXACT, **axioms.BOUNDS}[function]
    points = domain(function) + [sp.pi / 2, sp.pi] * (function in (sp.sin, sp.cos))
    assert [t for t in points if not holds(statement, t=t, v=function(t))] == []
    assert [t for t in POINTS if holds(axioms.DOMAINS.get(function, "true"), t=t)] == domain(function)


@pytest.mark.parametrize("function", axioms.EXACT, ids=str)
def test_exact_functions_allow_no_other_value(function):
    assert not any(
        holds(axioms.EXACT[function], t=t, v=v) for t, v in pairs(POINTS, POINTS) if v != function(t)
    )


@pytest.mark.parametrize("function", axioms.PAIRS, ids=str)
def test_pairs(function):
    for s, t in pairs(domain(function), repeat=2):
        assert holds(axioms.PAIRS[function], s=s, t=t, u=function(s), v=function(t)), (s, t)


@pytest.mark.parametrize("function", axioms.IN_EXPONENTIALS, ids=str)
def test_hyperbolic_functions(function):
    for e in (point for point in POINTS if point > 0):
        assert holds(axioms.IN_EXPONENTIALS[function], e=e, v=function(sp.log(e)).rewrite(sp.exp))


def test_powers():
    for base, t in pairs(POINTS, POINTS):
        assert not (base**t).is_real or holds(axioms.POWER, b=base, t=t, v=base**t), (base, t)


SHARP = [
    *((lt(f(a) ** 2, 1),) for f in (sp.tanh, sp.erf)),
    *((gt(f(u), 0),) for f in (sp.tanh, sp.sinh, sp.asinh, sp.atan, sp.erf)),
    *((lt(f(u), u),) for f in (sp.tanh, sp.asinh, sp.atan)),
    *((lt(f(a), f(b)), a < b) for f in (sp.exp, sp.sinh, sp.tanh, sp.asinh, sp.atan, sp.erf)),
    (gt(sp.exp(u), 1 + u + u**2 / 2),), (lt(sp.exp(-u), 1 / (1 + u)),), (lt(sp.log(1 + u), u),), (gt(sp.log(1 + u), u / (1 + u)),),
    (gt(sp.sinh(u), u),), (gt(sp.atanh(u), u),), (ge(sp.acosh(a), 0),), (ge(sp.cosh(a), 1 + a**2 / 2),), (lt(sp.erfc(a), 2),), (gt(sp.erfc(a), 0),),
    (gt(sp.erfc(a), sp.erfc(b)), a < b), (le(sp.sin(a) ** 2, 1),), (le(sp.sin(a) ** 2, a**2),), (le(sp.cos(a) ** 2, 1),), (ge(sp.cos(a), 1 - a**2 / 2),),
    (gt(sp.floor(a), a - 1),), (le(sp.floor(a), a),), (lt(sp.ceiling(a), a + 1),), (ge(sp.ceiling(a), a),),
    (gt(a**b, 0), a > 0), (le(a**b, 1), [a >= 0, a <= 1, b >= 0]), (le(a**b, a), [a >= 0, a <= 1, b >= 1]),
    (ge(a**b, 1), [a >= 1, b >= 0]), (ge(a**b, 1 + b * (a - 1)), [a >= 0, b >= 1]),
]  # fmt: skip


@pytest.mark.parametrize("case", SHARP, ids=str)
def test_each_bound_gives_its_proof(case):
    assert provable(*case)
