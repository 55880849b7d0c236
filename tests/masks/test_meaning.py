"""The normal form and the enumerator both keep an expression's meaning, wherever it is defined."""

import random

import pytest
import sympy as sp
from flint import arb, fmpq

from proofs import LimitError, PrecisionError, UndefinedError, UnsupportedError
from proofs.evaluate.reals import REALS, with_rising_precision
from proofs.masks.budget import work_limit
from proofs.masks.grounding import Grounding
from proofs.masks.normal.alignment import aligned
from proofs.masks.normal.reader import Reader
from proofs.masks.normal.writer import to_sympy
from proofs.masks.outcomes import Evaluation
from proofs.masks.syntax import survey
from tests.claims.names import d, k, n
from tests.masks import grammar, plain

BATCH = 60


def defined_values(seed):
    """An expression, and its value at those of six points where it has one."""
    draw = random.Random(seed)
    try:
        expression = grammar.expression(draw)
        survey([expression])
    except (TypeError, ValueError):  # a constant that is not real, or a Piecewise that SymPy moved
        return sp.S.Zero, []
    if expression.has(sp.I, sp.re, sp.im, sp.arg, sp.pi, sp.oo, sp.zoo, sp.nan, sp.conjugate):
        return expression, []
    values = []
    for point in (grammar.point(draw) for _ in range(6)):
        try:
            values.append((point, plain.value(expression, point)))
        except plain.Undefined:
            values.append((point, None))
        except plain.TooLarge:
            pass
    return expression, values


def normal_forms(expression):
    with work_limit(100_000, "The test"):
        reader = Reader(survey([expression]))
        poly = reader.read(expression)
        forms = dict.fromkeys([poly, aligned(poly, reader.facts)])
        return [(to_sympy(form, reader), form.nonnegative, reader.exact_domain) for form in forms]


def compare_normal_form(seed):
    expression, values = defined_values(seed)
    values = [(point, value) for point, value in values if value is not None]
    try:
        forms = normal_forms(expression) if values else []
    except (UnsupportedError, LimitError):
        return 0
    except UndefinedError:  # as in a sum, of no terms, of 1/0
        return 0
    compared = 0
    for form, nonnegative, exact_domain in forms:
        for point, value in values:
            try:
                assert plain.close(plain.value(form, {**point, plain.ZERO_POWERS: True}), value), (
                    seed,
                    expression,
                    form,
                    point,
                )
            except plain.TooLarge:
                continue
            except plain.Undefined:
                assert not exact_domain, (seed, expression, form, point)
                continue
            assert not nonnegative or value > -plain.TINY, (seed, expression, form, point)
            compared += 1
    return compared


def enumerated(expression, point):
    with work_limit(10**7, "The test"):
        grounding = Grounding({size: point[size] for size in (d, n, k)})
        root = grounding.write(expression)
        known = {}
        for name, node in grounding.parameters.items():
            number = sp.S(point[name.base](*map(int, name.indices)) if name.is_Indexed else point[name])
            known[node] = fmpq(number.p, number.q)
        try:
            ball = with_rising_precision(lambda: arb(Evaluation(REALS, known).value(root)), (512,))
        except UndefinedError:
            return None
    return plain.mp.mpf(tuple(map(int, ball.mid().man_exp())))


def compare_enumerator(seed):
    expression, values = defined_values(seed)
    compared = 0
    for point, value in values:
        try:
            found = enumerated(expression, point)
        except (PrecisionError, LimitError):
            continue
        assert (found is None) == (value is None), (seed, expression, point)
        assert value is None or plain.close(found, value), (seed, expression, point)
        compared += 1
    return compared


@pytest.mark.parametrize("batch", range(8))
@pytest.mark.parametrize("compare", [compare_normal_form, compare_enumerator])
def test_meaning_is_kept(compare, batch, deep):
    size = BATCH * (20 if deep else 1)
    assert sum(map(compare, range(batch * size, (batch + 1) * size))) > size
