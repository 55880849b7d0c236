"""The order of the search, and what it does with a solver's point."""

from itertools import product as choices

import pytest
import sympy as sp
from flint import fmpq

from proofs.claims import search
from proofs.claims.candidates import by_rank
from proofs.claims.search import Search
from tests.claims.names import *
from tests.claims.posing import posed


def searching(claim, assume=()):
    return Search(*posed(claim, assume))


@pytest.mark.parametrize("lengths", [(), (3,), (2, 3, 4), (2, 0, 2), (0,)])
def test_choices_come_once_each_and_the_earliest_first(lengths):
    pools = [range(length) for length in lengths]
    ranked = list(by_rank(pools))
    assert sorted(ranked) == list(choices(*pools)) and list(map(sum, ranked)) == sorted(map(sum, ranked))


def test_sizes_that_a_solver_leaves_out_are_the_smallest_that_fit():
    claim = ge(A[d, m], 0)
    assert searching(claim, m > 2).sizes_in({d: fmpq(15, 2)}) == (7, 3)
    assert searching(claim, sp.Eq(m**2, 2)).sizes_in({}) == (1, 1)


def test_a_size_that_breaks_its_mark_is_not_tried():
    trying = searching(gt(total(1), 0))
    trying.offer((0,), {})
    assert trying.witness is None and not trying.tally


def test_a_search_that_has_a_witness_looks_no_further():
    trying = searching(ge(x[d], 0))
    trying.glance()
    assert (witness := trying.witness) is not None
    trying.look_closely()
    assert trying.witness is witness


@pytest.mark.parametrize(("nth", "is_found"), [(12, True), (13, False)])
def test_a_point_is_sought_at_twelve_sizes(nth, is_found):
    first, second = searching(ge(A[d, m], 0)).small_sizes[nth - 1]
    trying = searching(ge(A[d, m], 0), (d - first) ** 2 + (m - second) ** 2 + a**2 <= 0)
    trying.find_point()
    assert trying.has_point == is_found


def test_an_obstacle_with_no_step_to_spare_is_still_named():
    trying = searching(ge(a, 0))
    trying._steps = 0

    def refuse():
        raise search.UnsupportedError("Not this.")

    trying._limited(refuse)
    assert trying.obstacle == "Not this."
