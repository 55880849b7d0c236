"""Whatever is deduced about integer indices holds at every point of a box."""

import itertools
import random

import pytest

from proofs.masks.budget import work_limit
from proofs.masks.normal.indicators import step
from proofs.masks.normal.indices import Affine, Facts, Range
from proofs.masks.normal.polynomial import Poly, fresh_index

with work_limit(100, "The test"):
    VARIABLES = fresh_index(), fresh_index()
BOX = [dict(zip(VARIABLES, values, strict=True)) for values in itertools.product(range(-4, 5), repeat=2)]


def drawn_form(draw):
    terms = (Affine.of(variable) * draw.choice([0, 0, 1, 1, -1, -1, 2, -3]) for variable in VARIABLES)
    return sum(terms, Affine((), draw.randint(-2, 2)))


def at(form, point):
    return form.constant + sum(coefficient * point[variable] for variable, coefficient in form.terms)


@pytest.mark.parametrize("seed", range(4))
def test_deductions_hold_at_every_point(seed):
    draw, deduced = random.Random(seed), 0
    for _ in range(150):
        bounds, excluded = [drawn_form(draw) for _ in range(draw.randint(1, 3))], drawn_form(draw)
        facts = Facts().assuming(*bounds).excluding(excluded)
        points = [
            point for point in BOX if at(excluded, point) and all(at(form, point) >= 0 for form in bounds)
        ]
        assert not (facts.contradictory and points)
        for form in (
            drawn_form(draw),
            excluded,
            excluded - 1,
            excluded * -1 - 1,
            bounds[0] - 1,
            bounds[0] * -1,
        ):
            values = [at(form, point) for point in points]
            with work_limit(1000, "The test"):
                indicator = step(form, facts)
            if facts.holds(form) or indicator == Poly.number(1):
                deduced += bool(points)
                assert all(value >= 0 for value in values)
            assert indicator or all(value < 0 for value in values)
            assert facts.is_zero(form) is None or all((value == 0) == facts.is_zero(form) for value in values)
            assert facts.least(form) is None or all(value >= facts.least(form) for value in values)
    assert deduced > 20


def test_bounds_are_chained():
    first, second = map(Affine.of, VARIABLES)
    facts = Facts().assuming(second - 2).within({VARIABLES[0]: Range(second, second * 2)})
    assert (facts.least(first), facts.least(second * 3 - first), facts.least(second - first)) == (2, 2, None)
    assert facts.excluding(second - 2).least(second) == 3
    assert facts.assuming(first * -1 + 1).contradictory


def test_a_range_that_may_be_reversed_says_nothing():
    facts = Facts().within({VARIABLES[0]: Range(Affine((), 1), Affine.of(VARIABLES[1]))})
    assert facts.least(Affine.of(VARIABLES[0])) is None
