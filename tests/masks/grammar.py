"""Seeded expressions of every supported kind, and points that favour zeros, ties and empty ranges."""

import random

import sympy as sp

from proofs import Cov, E, Var, relu
from proofs.masks.syntax import survey
from tests.claims.names import *
from tests.masks import plain

_FUNCTIONS = [
    sp.Abs,
    relu,
    sp.exp,
    sp.tanh,
    sp.cosh,
    sp.sqrt,
    sp.log,
    sp.sign,
    sp.Heaviside,
    lambda value: 1 / value,
]
_EXPONENTS = [
    2,
    2,
    2,
    3,
    -1,
    -2,
    half,
    sp.Rational(3, 2),
    sp.Rational(-1, 3),
    d,
    n,
    n - 1,
    d - 1,
    k,
    2 * d,
    d / 2,
    d * n,
]
_VALUES = [0, 0, 1, 1, -1, 2, -2, half, sp.Rational(-3, 2), sp.Rational(2, 7)]
_RATES = [0, 1, half, sp.Rational(1, 3), sp.Rational(5, 7)]


def _index(draw, bound):
    own = [
        *bound * 5,
        *(index + draw.choice([-1, 1]) for index in bound),
        *(d + 1 - index for index in bound),
    ]
    return draw.choice([*own, *(2 * index for index in bound), 1, 2, k, d])


def _leaf(draw, bound, averaged):
    first, second = _index(draw, bound), _index(draw, bound)
    fixed = [
        x[first],
        x[first],
        y[first],
        A[first, second],
        a,
        u,
        rho,
        sp.S(first),
        sp.S(draw.choice(_VALUES[2:])),
    ]
    drawn = [
        r[first],
        r[first],
        r[first],
        1 - r[first],
        s[first],
        each[first],
        r[first, second],
        r[first] * x[first],
    ]
    return draw.choice(drawn if averaged and draw.random() < 0.6 else fixed)


def _limits(draw, bound):
    usual = [(1, d)] * 8 + [
        (1, n),
        (1, n),
        (0, d - 1),
        (2, d),
        (1, d + 1),
        (0, d),
        (1, 2),
        (1, 6),
        (k, d),
        (1, k),
    ]
    usual += [(d + 1, 2 * d), (3, n)]
    return draw.choice(
        usual + [ends for index in bound for ends in ((1, index), (1, index - 1), (index + 1, d))]
    )


def expression(draw, depth=4, bound=(), averaged=False):
    def part(depth=depth - 1):
        return expression(draw, depth, bound, averaged)

    if depth <= 0:
        return _leaf(draw, bound, averaged)
    kind = draw.choices(
        ["add", "multiply", "sum", "product", "moment", "power", "function", "branch", "leaf"],
        [3, 5, 5 * (len(bound) < 2), 1 * (len(bound) < 2), 0.3 if averaged else 4, 1.5, 1.5, 0.8, 1],
    )[0]
    if kind in ("sum", "product"):
        index = (i, j)[len(bound)]
        body = expression(draw, depth - 1, (*bound, index), averaged)
        return (sp.Sum if kind == "sum" else sp.Product)(body, (index, *_limits(draw, bound)))
    if kind == "moment":
        first, second = (expression(draw, depth - 1, bound, True) for _ in range(2))
        return draw.choice([E(first), E(first), E(first * second), Var(first), Cov(first, second)])
    if kind == "branch":
        sides = draw.choice([(_index(draw, bound), _index(draw, bound)), (_leaf(draw, bound, False), a)])
        condition = sp.Rel(*sides, draw.choice(["==", "!=", "<", "<=", ">", ">="]))
        if draw.random() < 0.5:
            return draw.choice([sp.Max, sp.Min])(part(0), part(0), evaluate=False)
        return sp.Piecewise((part(0), condition), (part(0), True))
    return {
        "add": lambda: part() + draw.choice([1, -1, 2]) * part(),
        "multiply": lambda: part() * part(),
        "power": lambda: part() ** draw.choice([*_EXPONENTS, *bound]),
        "function": lambda: draw.choice(_FUNCTIONS)(part()),
        "leaf": lambda: part(0),
    }[kind]()


def point(draw):
    def array(values):
        known = {}
        return lambda *indices: known.setdefault(indices, draw.choice(values))

    values = _VALUES if draw.random() < 0.5 else [sp.Rational(top, 7) for top in range(1, 20)]
    return {
        d: draw.choice([1, 1, 2, 2, 3, 4]),
        n: draw.choice([0, 0, 1, 2, 3]),
        k: draw.choice([-1, 0, 1, 2, 3]),
        a: draw.choice(values),
        u: draw.choice([1, half, 3]),
        rho: draw.choice(_RATES),
        p: array(_RATES),
        **{name: array(values) for name in (x, y, A)},
    }


def values_of(drawn, draw, points=5):
    """The expression's value, or None, at each of some points."""
    for at in (point(draw) for _ in range(points)):
        try:
            yield at, plain.value(drawn, at)
        except plain.Undefined:
            yield at, None
        except plain.TooLarge:
            pass


def try_seed(compare, seed, deep, build=expression):
    """Draws until ``compare(expression, values)``, which yields after each comparison, has made some."""
    draw, wanted = random.Random(seed), 20 if deep else 1
    for _ in range(40 * wanted):
        try:
            drawn = build(draw)
            survey([drawn])
        except (TypeError, ValueError):  # a constant that is not real, or a Piecewise that SymPy moved
            continue
        if drawn.is_Atom or drawn.has(sp.I, sp.re, sp.im, sp.arg, sp.pi, sp.oo, sp.zoo, sp.nan, sp.conjugate):
            continue
        try:
            wanted -= bool(list(compare(drawn, list(values_of(drawn, draw)))))
        except AssertionError as error:
            raise AssertionError(f"{drawn}: {error}") from error
        if not wanted:
            return
    raise AssertionError("Too few of the expressions could be compared.")
