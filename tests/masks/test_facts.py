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


FIRST, SECOND = map(Affine.of, VARIABLES)


def test_an_excluded_value_moves_a_bound_that_it_lies_on():
    unbounded = Facts().excluding(FIRST)
    assert not unbounded.holds(FIRST - 1) and not unbounded.assuming(FIRST + 1).holds(FIRST - 1)
    assert unbounded.assuming(FIRST).holds(FIRST * 2 - 1)
    assert Facts().excluding(FIRST * 2 - 2).assuming(FIRST - 1).holds(FIRST * 2 - 3)


def test_multiples_of_a_form_have_one_representative():
    assert (FIRST * -4 + SECOND * 6 + 2).oriented() == FIRST * 2 - SECOND * 3 - 1
    assert (FIRST * 2 - 1).oriented() == FIRST * 2 - 1


def test_two_bounds_pin_a_value():
    assert Facts().assuming(FIRST - SECOND, SECOND - FIRST).is_zero(FIRST - SECOND) is True


def test_a_number_has_its_sign_whatever_is_assumed():
    absurd = Facts().assuming(Affine((), -1))
    assert not absurd.holds(FIRST * 0 - 1) and absurd.is_zero(FIRST * 0) is True


def test_the_search_for_a_least_value_stops():
    assert Facts().assuming(FIRST - 100).least(FIRST) == 8


@pytest.mark.parametrize(
    "bounds",
    [
        [FIRST * -1, SECOND - 1, SECOND * -1],
        [FIRST - SECOND * 2, SECOND * 2 - FIRST, FIRST - 1, FIRST * -1 + 1, SECOND + 9],
    ],
    ids=["beside another variable", "only in integers"],
)
def test_a_contradiction_is_found(bounds):
    assert Facts().assuming(*bounds).contradictory


@pytest.mark.parametrize(("bounds", "chained"), [(199, True), (200, False)])
def test_too_many_bounds_are_looked_up_but_not_chained(bounds, chained):
    facts = Facts().assuming(SECOND, FIRST - SECOND, *(FIRST + slack for slack in range(1, bounds - 1)))
    assert facts.holds(SECOND) and facts.holds(FIRST) == chained
