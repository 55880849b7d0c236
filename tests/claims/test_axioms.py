"""Everything that z3 is told about a function is true of it."""

from itertools import product as pairs

import pytest
import sympy as sp
import z3

from proofs.claims import axioms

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
    assert [t for t in domain(function) if not holds(statement, t=t, v=function(t))] == []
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
    for b, t in pairs(POINTS, POINTS):
        assert not (b**t).is_real or holds(axioms.POWER, b=b, t=t, v=b**t), (b, t)
