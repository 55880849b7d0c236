"""What a verdict must hold, and how verdicts combine and read."""

import pytest
import sympy as sp

from proofs import Evidence, InconclusiveError, InputError, Step, Verdict, Witness, all_of, check, from_cases
from proofs.claims.verdict import Status
from tests.claims.names import *
from tests.claims.test_check import PROVED, REFUTED, SUPPORTED


@pytest.mark.parametrize("status", ["proved", "refuted", "supported", "contradicted", "undecided"])
def test_a_verdict_needs_its_grounds(status):
    with pytest.raises(InconclusiveError, match="needs"):
        Verdict(status, "anywhere", evidence=Evidence(0))


def test_a_conjunction_is_as_weak_as_its_weakest_part():
    ranked = [
        check(REFUTED),
        Verdict("contradicted", "a simulation", evidence=Evidence(3)),
        Verdict("undecided", "nowhere", reason="Too large."),
        Verdict("supported", "some points", evidence=Evidence(3)),
        check(PROVED),
    ]
    for position, weakest in enumerate(ranked):
        assert all_of(reversed(ranked[position:])).status == weakest.status
        assert all_of(ranked[position:]).status == weakest.status


def test_a_conjunction_shows_each_part_with_its_own_scope():
    verdict = all_of([check(PROVED), check(SUPPORTED), check(SUPPORTED)])
    assert verdict.steps[0] == Step(f"Proved ({check(PROVED).scope}):", PROVED)
    assert verdict.evidence.cases == 2 * check(SUPPORTED).evidence.cases


def test_cases_refute_but_never_prove():
    verdict = from_cases([check(PROVED)] * 3, scope="three cases", steps=[Step("By hand.")])
    assert (verdict.status, verdict.evidence.cases) == ("supported", 3)
    assert from_cases([check(PROVED), check(REFUTED)], scope="two cases").status == "refuted"
    assert from_cases([check(PROVED), check(eq(1 / 3 * a, a))], scope="two cases").status == "undecided"
    with pytest.raises(InputError, match="empty check"):
        from_cases([], scope="no case")


def test_one_case_is_evidence_and_no_evidence_is_not():
    assert Verdict("supported", "here", evidence=Evidence(1)).status is Status.SUPPORTED
    with pytest.raises(InconclusiveError, match="needs"):
        Verdict("supported", "here")


def test_a_conjunction_of_one_or_with_a_failure_is_that_part():
    proved, refuted = check(PROVED), check(REFUTED)
    assert all_of([proved]) is proved and all_of([proved, refuted]) is refuted


def test_a_conjunction_keeps_each_parts_steps_and_each_clause_of_scope():
    first = Verdict("proved", "all a; all b", steps=(Step("First."),))
    second = Verdict("proved", "all a; all b; all c", ge(a, a), steps=(Step("Second."),))
    both = all_of([first, second])
    assert (both.scope, both.evidence) == (second.scope, None)
    assert both.steps == (Step("First."), Step("Proved:", ge(a, a)), Step("Second."))


def test_cases_keep_the_tolerance_of_the_weakest():
    rough = Verdict("supported", "here", evidence=Evidence(9, "1e-9", seed=4))
    assert from_cases([rough, check(PROVED)], scope="two cases").evidence == Evidence(2, "1e-9", seed=4)


def lines(verdict):
    return [line.strip() for line in repr(verdict).splitlines()[1:]]


def test_evidence_reads_with_its_seed_tolerance_and_figures():
    assert str(Evidence(1)) == "1 case, in exact or ball arithmetic"
    evidence = Evidence(2000, "1%", 0, ("n", "gap"), (("10", "0.3"),))
    assert lines(Verdict("contradicted", "a run", evidence=evidence, reason="Far off.")) == [
        "Far off.",
        "Evidence: 2,000 cases, seed 0; tolerance 1%.",
        "n = 10, gap = 0.3",
    ]


def test_a_witness_reads_with_its_sides_and_correction():
    witness = Witness({"depth": sp.S(2), sp.S.One: sp.S.One}, sp.S(4), sp.S(5))
    assert lines(Verdict("refuted", "all a", eq(a, 1), (Step("So"),), witness, correction=a)) == [
        "Claim: a = 1",
        "So",
        "It fails at depth = 2, 1 = 1",
        "The left side is 4",
        "The right side is 5",
        "It would be true with the right side a",
    ]
    assert lines(Verdict("refuted", "numbers", witness=Witness({}, a, b)))[0] == "The left side is a"


@pytest.mark.parametrize(
    ("zeros", "text", "shown"), [(8, "It fails at", 10), (9, "With every other entry 0", 2)]
)
def test_many_zero_entries_are_not_listed(zeros, text, shown):
    values = {a: sp.S.Zero, y[1]: sp.S.One, **{x[at]: sp.S.Zero for at in range(zeros)}}
    step = next(Verdict("refuted", "all x", witness=Witness(values, a, b)).outline())
    assert step.text.startswith(text) and len(step.formula) == shown
