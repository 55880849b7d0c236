"""The normal form and the enumerator both keep an expression's meaning, wherever it is defined."""

import functools
import random
from contextlib import suppress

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
from tests.masks import plain
from tests.masks.corners import CORNERS
from tests.masks.grammar import try_seed, values_of


def value_or_none(expression, point):
    with suppress(plain.Undefined):
        return plain.value(expression, {**point, plain.ZERO_POWERS: True})


def has_its_traits(atom, value):
    """The provers rely on these without looking inside."""
    if value is None:
        return atom.partial
    return not (
        (atom.nonnegative and value < -plain.TINY)
        or (atom.nonzero and abs(value) < plain.TINY)
        or (atom.idempotent and value not in (0, 1))
    )


def compare_normal_forms(expression, values):
    try:
        with work_limit(50_000, "The test"):
            reader = Reader(survey([expression]))
            poly = reader.read(expression)
            forms = {form: to_sympy(form, reader) for form in (poly, aligned(poly, reader.facts))}
            atoms = {atom: to_sympy(atom.poly, reader) for atom in poly.atoms}
            assumed = [to_sympy(part, reader) for part in reader.defined if not part.random]
    except (UnsupportedError, LimitError, UndefinedError):  # the last, as in a sum of no terms of 1/0
        return
    for point, value in values:
        with suppress(plain.TooLarge):
            assert value is None or all(value_or_none(part, point) is not None for part in assumed), point
            for atom, written in atoms.items():
                assert has_its_traits(atom, value_or_none(written, point)), (written, point)
    for form, written in forms.items():
        for point, value in values:
            try:
                found = plain.value(written, {**point, plain.ZERO_POWERS: True})
            except plain.TooLarge:
                continue
            except plain.Undefined:
                assert value is None or not reader.exact_domain, (written, point)
                continue
            if value is not None:
                assert plain.close(found, value), (written, point)
                assert not form.nonnegative or value > -plain.TINY, (written, point)
                yield


def enumerated(expression, point):
    with work_limit(10**6, "The test"):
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


def compare_enumerator(expression, values):
    for point, value in values:
        try:
            found = enumerated(expression, point)
        except (PrecisionError, LimitError):
            continue
        assert (found is None) == (value is None), point
        assert value is None or plain.close(found, value), point
        yield


@functools.cache
def corner_values(expression):
    return list(values_of(expression, random.Random(0), points=16))


@pytest.mark.parametrize("expression", CORNERS, ids=range(len(CORNERS)))
@pytest.mark.parametrize("compare", [compare_normal_forms, compare_enumerator])
def test_each_corner_keeps_its_value_or_is_refused(compare, expression):
    values = corner_values(expression)
    assert any(value is not None for _, value in values)
    list(compare(expression, values))


@pytest.mark.parametrize("seed", range(200))
def test_the_normal_form_has_the_same_value(seed, deep):
    try_seed(compare_normal_forms, seed, deep)


@pytest.mark.parametrize("seed", range(100))
def test_the_enumerator_finds_the_same_value(seed, deep):
    try_seed(compare_enumerator, seed, deep)
