"""The audit's figures are the known ones, and its checks fail when they should."""

import cloudpickle
import numpy as np
import pytest
import sympy as sp

import proofs
from proofs.catalog.gao_zhou import case_table, grounds, theorems
from proofs.catalog.gao_zhou.instances import ONE, Instance
from proofs.catalog.relations import at_most
from proofs.networks.bounds import complexity, gap
from proofs.networks.dropout import Dropout
from tests.rademacher import oracle


def verdict_of(name):
    return proofs.entry(f"gao-zhou/{name}").verify()


@pytest.mark.parametrize(
    ("name", "lhs", "rhs"),
    [
        ("theorem-3", "56/81", "2/3"),
        ("theorem-3-units", "272/405", "2/3"),
        ("theorem-3-both", "609120/823543", "36/49"),
        ("theorem-4-units", "675/1024", "3*sqrt(3)/8"),
        ("theorem-4-ordering", "28924504/94921875", "19517394232/64072265625"),
        ("theorem-1-eq-2", "1/5", "1/6"),
        ("lemma-1", "0", "1"),
        ("eq-16", "1", "0"),
        ("eq-17", "3/4", "1/2"),
        ("norm-equality", "1", "sqrt(2)"),
    ],
)
def test_witnesses(name, lhs, rhs):
    witness = verdict_of(name).witness
    assert (witness.lhs, witness.rhs) == (sp.sympify(lhs), sp.sympify(rhs))


def test_the_ordering_counterexample_by_brute_force():
    """Four unit vectors, of which two draws agree one time in four."""

    def sigma(t):
        return np.interp(t, [2 / 3, 3 / 4, 4, 9 / 2], [0, 1 / 2, 1 / 2, 1])

    first = [[0.75, 4.5], [4.5, 0.75], [3.5, 3.5], [5, 0], [0, 5], [0, 0]]
    networks = oracle.every_network([first, oracle.diamond(2, 6), [[-1], [1]]], (2, 1))
    witness = verdict_of("theorem-4-ordering").witness
    for dropout, value in (("units", witness.lhs), ("weights", witness.rhs)):
        same, different = (
            oracle.complexity([[1, 0], x], networks, activation=sigma, dropout=dropout, keep=14 / 15)
            for x in ([1, 0], [0, 1])
        )
        assert float(value) == pytest.approx((same + 3 * different) / 4, 1e-12)


def test_z3_accepts_no_smaller_supremum():
    for situation in list(case_table.situations())[3::4]:
        value = case_table.reached(situation)
        assert not case_table.is_never_exceeded(situation, value - sp.Rational(1, 1000))


def test_a_written_proof_is_never_proved():
    entries = proofs.entries("gao-zhou")
    assert {entry.expected for entry in entries if entry.proof or entry.open} == {"supported"}
    assert all(entry.proof or entry.open for entry in entries if entry.expected == "supported")


def test_a_false_step_leaves_a_theorem_undecided():
    x, true_case = sp.Symbol("x"), grounds.case(at_most(0, 1))
    verdict = grounds.with_written_proof([grounds.Link("wrong", x <= x**2)], [true_case], scope="one case")
    assert verdict.status == "undecided"


def test_an_example_that_obeys_the_bound_refutes_nothing():
    obeys = theorems.exceeds_printed(Instance(ONE, (2,), Dropout.WEIGHTS, sp.S.Half))
    assert grounds.counterexamples(("width 2", obeys), scope="all").status == "undecided"


@pytest.mark.parametrize(
    ("name", "formula", "wrong"),
    [
        ("theorem-3-corrected", "UNION", complexity.PRINTED),
        ("theorem-4-corrected", "UNION", complexity.PRINTED),
        (
            "theorem-3-corrected",
            "LOGARITHMIC",
            complexity.LOGARITHMIC.xreplace({complexity.PATHS: sp.S(3) / 5}),
        ),
        ("t2", "TILTED", complexity.TILTED.xreplace({complexity.PATHS: sp.S.One})),
        ("t4", "WIDTH_FREE", complexity.PRINTED),
        ("theorem-2", "PRINTED", complexity.PRINTED * sp.sqrt(complexity.SURVIVAL)),
    ],
)
def test_a_wrong_bound_would_be_caught(monkeypatch, name, formula, wrong):
    monkeypatch.setattr(complexity, formula, wrong)
    assert verdict_of(name).status == "refuted"


def test_a_wrong_deviation_would_be_caught(monkeypatch):
    monkeypatch.setitem(gap.DEVIATIONS, ("corrected", False), gap.DEVIATIONS["corrected", False] / 4)
    assert verdict_of("t6").status == "refuted"


def test_entries_pickle():
    for entry in proofs.entries("gao-zhou"):
        restored = cloudpickle.loads(cloudpickle.dumps(entry))
        assert restored.displayed() == entry.displayed()
