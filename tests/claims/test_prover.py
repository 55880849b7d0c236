"""What the inequality prover makes of z3's answers."""

from unittest.mock import Mock

import pytest
import sympy as sp
from flint import fmpq

from proofs import E, LimitError, Step, UnsupportedError, check, mask, relu
from proofs.claims import encoding, inequality
from proofs.claims.cases import whole_case
from proofs.claims.encoding import Encoding
from proofs.claims.inequality import Attempt, Fact, Prover
from proofs.claims.lemmas import Lemma, _renames_to, _square_root
from proofs.claims.solver import Answer
from proofs.masks.budget import work_limit
from proofs.masks.normal.indices import Facts
from proofs.masks.normal.polynomial import Poly
from proofs.masks.normal.reader import Place
from tests.claims.examples import TRUE
from tests.claims.names import *
from tests.claims.posing import posed


@pytest.fixture(autouse=True)
def budget():
    with work_limit(10**7, "The test"):
        yield


def prover(claim, assume=()):
    [problem] = posed(claim, assume)
    return Prover(problem, whole_case(problem), 4)


def texts(claim, assume=()):
    return [step.text.split(",")[0] for step in check(claim, assume=assume).steps]


def test_a_proof_by_z3_says_what_it_was_given():
    assert texts(ge(a**2, 0)) == ["From the assumptions"]
    assert texts(*TRUE["variance bound"]) == [
        "Exactly",
        "Each sum or mean is one unknown",
        "From these and the assumptions",
    ]
    assert texts(*TRUE["unequal, term by term"]) == ["Term by term", "From these and the assumptions"]


def test_a_step_that_sympy_could_decide_is_still_shown():
    nothing = sp.Mul(0, E(r), evaluate=False)
    assert check(ge(nothing, -(a**2))).steps[0].formula == eq(nothing, 0)


@pytest.mark.parametrize("opaque", [linear, product(x[i]), E(sp.tanh(masked))], ids=str)
def test_no_point_is_suggested_for_a_sum_product_or_mean(opaque):
    assert prover(ge(opaque + a, 0)).attempt() == Attempt(None, None, False)


def test_a_suggested_point_gives_values_to_the_claims_own_variables():
    trying = prover(ge(a + x[1] + r[1] + sp.Abs(b), 0))
    encoded = Encoding(trying._problem, trying._reader)
    encoded.term(trying._gap)
    model = {name: fmpq(1) for atom, name in encoded.names.items() if atom.source != a}
    assert encoded.point(Answer("sat", model)).keys() == {rho, b, x[1], r[1]}


@pytest.mark.parametrize(
    ("claim", "is_sure"),
    [
        (ge(a, 1 / b), True),
        (ge(E(relu(masked)), 0), False),
        (eq(total(1 / a, 2) * n, total(2 / a, n)), False),
    ],
)
def test_z3_vouches_for_a_point_only_if_it_was_told_everything(claim, is_sure, monkeypatch):
    monkeypatch.setattr(encoding, "solve", solve := Mock(return_value=Answer("sat")))
    monkeypatch.setattr(Encoding, "_index", lambda *_: "0")  # since any integer makes a solution inexact
    assert prover(claim).admissible_point()[0] == is_sure
    assert solve.call_args.args[3] == 1


def test_a_proof_lists_only_the_lemmas_that_it_needs(monkeypatch):
    spare, needed, sibling = (Fact(Poly.number(at), Step(text, at)) for at, text in enumerate("ABB", 1))
    ask = Mock(side_effect=lambda facts: "unsat" if needed in facts else "sat")
    monkeypatch.setattr(Prover, "_classical", lambda _: [spare, needed, sibling])
    monkeypatch.setattr(Prover, "_ask", ask)
    assert prover(ge(a, 0))._from_lemmas()[:-1] == [needed.step]
    asked = [call.args[0] for call in ask.call_args_list]
    assert asked == [[spare, needed, sibling], [needed, sibling], [sibling], [needed]]


def test_a_lemma_that_cannot_be_read_is_left_out(monkeypatch):
    monkeypatch.setattr(inequality, "lemmas", lambda *_: [Lemma("So", sp.S.Zero, x[k**2])])
    assert prover(ge(x[k], 0))._classical() == []


def test_an_unknown_about_equal_sides_proves_nothing(monkeypatch):
    monkeypatch.setattr(encoding, "solve", lambda *_: Answer("unknown"))
    assert prover(ge(sp.Abs(linear), sp.Abs(linear))).attempt().steps is None


def test_a_sign_that_cannot_be_read_is_not_known():
    signs = prover(ge(x[k], 0))._signs
    assert not signs.nonnegative(x[k**2], Place(Facts()))


def test_a_sign_is_known_only_where_its_facts_hold():
    trying = prover(ge(k, 0))
    form, signs = trying._gap.as_index(), trying._signs
    assert signs.never_negative(trying._gap, Facts().assuming(form))
    assert not signs.never_negative(trying._gap, Facts())


def test_a_long_polynomial_is_not_given_to_z3(monkeypatch):
    monkeypatch.setattr(encoding, "MAX_TERMS", 2)
    assert prover(ge(a**2 + 1, 0)).attempt().steps
    with pytest.raises(LimitError, match="2 terms"):
        prover(ge(a**2 + b**2 + 1, 0)).attempt()


def test_only_and_or_and_not_join_assumptions():
    with pytest.raises(UnsupportedError, match="Xor"):
        prover(ge(a, 0), sp.Or(a > 1, sp.Xor(a > 0, b > 0))).attempt()


def test_the_range_of_a_rate_for_each_entry_is_a_rule_about_integers():
    [problem] = posed(ge(mask("g", keep=p)[1], 0))
    assert [index.is_integer for rule in problem.rules for index in rule.indices] == [True, True]


@pytest.mark.parametrize(
    ("other", "limits", "renames"),
    [
        (total(y[j], index=j), linear.limits, True),
        (total(y[j], m, j), linear.limits, False),
        (total(A[i, j], index=j), linear.limits, False),
        (sp.Sum(y[j], (j, 1, i)), ((i, 1, i),), False),
        (sp.Sum(y[j], (j, i, d)), ((i, i, d),), False),
        (sp.Sum(A[k, j], (k, 1, j), (j, 1, d)), ((low, 1, j), (high, 1, d)), False),
    ],
)
def test_a_sum_takes_other_index_names_only_if_none_is_captured(other, limits, renames):
    assert _renames_to(other, tuple(sp.Tuple(*map(sp.S, limit)) for limit in limits)) == renames


def test_a_negative_multiple_of_a_square_has_no_root():
    assert (_square_root(a**2 / 4), _square_root(-(a**2))) == (a / 2, None)
