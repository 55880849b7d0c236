"""True claims are proved, and false ones are refuted and out of every prover's reach."""

import pytest
import sympy as sp

import proofs
from proofs.claims import encoding
from proofs.claims.check import _Inquiry
from proofs.claims.solver import Answer
from tests.claims.examples import FALSE, FALSE_WITH_NO_WITNESS, TRUE
from tests.claims.posing import posed


def provable(claim, assume=()):
    """Whether the provers accept the claim when no witness search runs before them."""
    return all(_Inquiry(problem, deep=False)._proof() for problem in posed(claim, assume))


def checked(claim, assume=()):
    return proofs.check(claim, assume=assume)


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    verdict = checked(*TRUE[name])
    assert verdict.status == "proved", verdict
    assert verdict.witness is None


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted(name):
    verdict = checked(*FALSE[name])
    assert verdict.status == "refuted", verdict
    gap = (verdict.witness.lhs - verdict.witness.rhs).evalf(60)
    assert not sp.Rel(gap, 0, verdict.claim.rel_op)


@pytest.mark.parametrize("name", FALSE)
def test_no_prover_accepts_a_false_claim(name):
    assert not provable(*FALSE[name])


@pytest.mark.parametrize("name", FALSE_WITH_NO_WITNESS)
def test_a_false_claim_that_cannot_be_evaluated_is_undecided(name):
    assert checked(*FALSE_WITH_NO_WITNESS[name]).status == "undecided"


@pytest.mark.parametrize("name", FALSE)
def test_an_unknown_from_z3_proves_nothing(name, monkeypatch):
    monkeypatch.setattr(encoding, "solve", lambda *_: Answer("unknown"))
    assert not provable(*FALSE[name])
