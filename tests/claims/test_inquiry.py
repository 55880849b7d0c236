"""The order in which ``check`` tries things, and what it reports where they give out."""

from unittest.mock import Mock

import pytest
import sympy as sp

from proofs import E, InputError, LimitError, Step, check
from proofs.claims import check as inquiry
from proofs.claims import encoding, search
from proofs.claims.inequality import Attempt, Prover
from proofs.claims.instance import Instance, Outcome
from proofs.claims.search import Search
from proofs.claims.solver import Answer
from proofs.masks.budget import work_limit
from tests.claims.examples import TRUE
from tests.claims.names import *
from tests.claims.posing import posed
from tests.recorded.forms import watched

one = sp.sin(1) ** 2 + sp.cos(1) ** 2
NEEDS_INDUCTION = le(total(1 / i**2), 2)


pytestmark = pytest.mark.usefixtures("short_search")


@pytest.fixture
def solve_unknown(monkeypatch):
    solve = Mock(return_value=Answer("unknown"))
    monkeypatch.setattr(encoding, "solve", solve)
    return solve


@pytest.fixture
def stages(monkeypatch):
    names = []

    def spy(owner, name):
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: names.append(name) or function(*arguments))

    for name in ("glance", "look_closely", "find_point", "offer"):
        spy(Search, name)
    spy(Prover, "attempt")
    spy(Prover, "admissible_point")
    spy(inquiry, "prove_identity")
    spy(inquiry, "assumptions_are_contradictory")
    return names


@pytest.mark.parametrize(
    ("case", "status", "after_a_glance"),
    [
        ((eq(E(r), rho),), "proved", "prove_identity"),
        ((le(third**2, 1),), "proved", "prove_identity attempt"),
        ((le(E(third), 1),), "proved", ""),
        ((eq(E(masked), linear),), "refuted", "look_closely"),
        (TRUE["any function"], "proved", "prove_identity find_point"),
        (TRUE["irrational point"], "proved", "attempt find_point assumptions_are_contradictory admissible_point offer"),
        ((gt((7 * a - 3) ** 2 * total(i, 5), 0),), "refuted", "attempt offer look_closely"),
        ((gt((7 * a - 3) ** 2 * d, 0), x[d] > 0), "refuted", "attempt offer look_closely"),
        ((gt(total((7 * x[i] - 3) ** 2), 0),), "refuted", "attempt attempt offer look_closely"),
        ((NEEDS_INDUCTION,), "supported", "prove_identity attempt attempt attempt attempt attempt look_closely"),
        ((eq(one, 1),), "supported", "prove_identity attempt offer look_closely"),
    ],
)  # fmt: skip
def test_nothing_is_tried_once_the_verdict_is_known(case, status, after_a_glance, stages):
    assert check(case[0], assume=case[1:]).status == status
    assert stages == ["glance", *after_a_glance.split()]


@pytest.mark.parametrize(("options", "factor"), [({}, 1), ({"deep": True}, 20)])
def test_deep_multiplies_every_limit(options, factor, solve_unknown, monkeypatch):
    budgets = []
    monkeypatch.setattr(
        Search, "look_closely", lambda searching: budgets.append((searching.depth * 800_000, None))
    )
    with watched(inquiry, budgets):
        check(ge(a**2, 0), **options)
    assert {allowed for allowed, _ in budgets} == {factor * 800_000}
    assert solve_unknown.call_args_list[0].args[3] == factor


def test_a_proof_waits_for_the_close_look_to_find_it_a_point(stages, monkeypatch):
    monkeypatch.setattr(Search, "find_point", Mock())
    monkeypatch.setattr(Prover, "admissible_point", Mock(side_effect=LimitError("Too large.")))
    assert check(eq(x[d], x[d]), assume=a - b > 10**11).status == "proved"
    assert "attempt" not in stages and stages[-1] == "look_closely"
    assert check(eq(a, a), assume=sp.Eq(a**2, 2)).status == "undecided"


def test_numbers_too_dear_for_a_glance_are_evaluated_later(monkeypatch, solve_unknown):
    monkeypatch.setattr(search, "GLANCE_STEPS", 10)
    verdict = check(le(E(sp.tanh(third[1] + third[2])), 1))
    assert verdict.status == "proved" and "Both sides are numbers" in verdict.steps[0].text


def test_a_proof_goes_on_where_the_integers_cannot_be_bounded(monkeypatch):
    monkeypatch.setattr(inquiry, "whole_case", Mock(side_effect=LimitError("Too large.")))
    assert check(eq(E(r), rho)).status == "proved"


def test_bounds_that_exclude_every_integer_need_no_z3(solve_unknown):
    with pytest.raises(InputError, match="No point"):
        check(eq(x[d], 0), assume=[d > 1, d < 2])


def test_an_exact_failure_that_cannot_be_confirmed_leaves_the_claim_undecided():
    verdict = check(gt((x[k] ** 2 - 2) ** 2, 0))
    assert verdict.status == "undecided" and "could not confirm" in verdict.reason


def test_a_failure_for_symbolic_sizes_is_only_a_hint(monkeypatch):
    attempts = [Attempt(suspect={}, exact=True), *[Attempt()] * 4]
    monkeypatch.setattr(Prover, "attempt", Mock(side_effect=attempts))
    assert check(NEEDS_INDUCTION).status == "supported"


def test_only_the_sizes_that_z3_settled_are_named(monkeypatch):
    attempts = [Attempt(), Attempt([Step("So.")]), Attempt(), Attempt([Step("So.")]), Attempt()]
    monkeypatch.setattr(Prover, "attempt", Mock(side_effect=attempts))
    verdict = check(le(total(total(1 / (i * j) ** 2, m, j)), 4))
    assert verdict.steps == (Step("Proved by z3 for all values at (d, m) = (1, 1), (1, 2)."),)
    assert verdict.scope.startswith("the points tried at (d, m) = (1, 1), (1, 2),")
    assert verdict.reason == "Not proved. No rule gave a proof."


def test_an_obstacle_ends_the_small_sizes_and_the_first_is_reported(monkeypatch):
    attempt = Mock(side_effect=[LimitError("First."), LimitError("Second.")] * 2)
    monkeypatch.setattr(Prover, "attempt", attempt)
    verdict = check(NEEDS_INDUCTION)
    assert (verdict.reason, verdict.steps, attempt.call_count) == ("Not proved. First.", (), 2)
    assert check(ge(sp.Function("f")(x[d]) ** 2, 0)).reason.endswith("arithmetic. First.")


def test_a_supported_claim_says_how_its_cases_were_judged(solve_unknown):
    strict, close = check(gt(a**2 + 1, 0)), check(eq(one, 1))
    assert (strict.scope, strict.evidence.tolerance) == ("the points tried", "none: exact or ball arithmetic")
    assert close.evidence.tolerance == "2^-200 in 1 of them, where balls overlap"
    assert check(gt(one, 1)).status == "undecided"


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        (eq(2**810 * (one - 1), 0), Outcome.CLOSE),
        (eq(2**835 * (one - 1), 0), Outcome.UNKNOWN),
        (eq(2**900 * one, 2**900), Outcome.CLOSE),
    ],
)
def test_balls_that_overlap_count_only_if_they_are_narrow(claim, outcome):
    with work_limit(10**4, "The test"):
        assert Instance(*posed(claim), {}).test({}) is outcome


def test_only_a_false_identity_gets_the_values_of_its_moments():
    both, left, neither = check(eq(E(r), E(q))), check(eq(E(r), a)), check(eq(a, b))
    assert (both.correction, both.steps) == (rho, (Step("The right side equals", sigma),))
    assert (left.correction, left.steps, neither.correction) == (rho, (), None)
    assert check(le(E(r), a)).correction is None


@pytest.mark.parametrize(("size", "is_shown"), [(200, True), (201, False)])
def test_a_long_normal_form_is_counted_not_shown(size, is_shown):
    terms = sum(a**power for power in range(size))
    assert (check(eq(terms, terms)).steps[0].formula is not None) == is_shown
    assert (check(eq(E(terms), 0)).correction is not None) == is_shown


@pytest.mark.parametrize(("values", "is_cut"), [(12, False), (13, True)])
def test_a_scope_names_twelve_values_at_most(values, is_cut):
    terms = sum(sp.symbols(f"w:{values}"))
    scope = check(eq(terms, terms)).scope
    assert (scope.count("w"), scope.endswith("…")) == (12, is_cut)
