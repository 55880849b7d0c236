"""How z3's answers are read, and what each call may cost."""

from unittest.mock import Mock

import pytest
import z3
from flint import fmpq

from proofs import LimitError
from proofs.claims import solver
from proofs.claims.solver import RESOURCE_LIMIT, Answer, solve
from proofs.masks.budget import work_limit

UNSAT, UNKNOWN = Answer("unsat"), Answer("unknown")
WHOLE, FRACTION = (Answer("sat", {"x": value}) for value in (fmpq(3), fmpq(1, 2)))


@pytest.fixture(autouse=True)
def budget():
    with work_limit(10**7, "The test") as budget:
        yield budget


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ([UNSAT], UNSAT),
        ([WHOLE], WHOLE),
        ([FRACTION, WHOLE], WHOLE),
        ([FRACTION, UNSAT], UNSAT),
        ([FRACTION, UNKNOWN], FRACTION),
        ([UNKNOWN, UNSAT], UNSAT),
        ([UNKNOWN, UNKNOWN], UNKNOWN),
    ],
)
def test_the_general_core_is_asked_only_about_what_nlsat_leaves_open(answers, expected, monkeypatch):
    run = Mock(side_effect=answers)
    monkeypatch.setattr(solver, "_run", run)
    assert solve(["x", "y"], [], integers=["x", "y"], effort=3) == expected
    limits = [call.args[2] for call in run.call_args_list]
    assert limits == [3 * RESOURCE_LIMIT, 3 * RESOURCE_LIMIT // 4][: len(answers)]


def test_an_integer_lies_at_no_fraction():
    between = ["(< 0 x 1)"]
    assert (solve(["x"], between).result, solve(["x"], between, ["x"]).result) == ("sat", "unsat")


def test_a_model_is_exact_or_else_close():
    model = solve(["x", "y"], ["(= (* 3 x) (- 1))", "(= (* y y) 2)"]).model
    assert model["x"] == fmpq(-1, 3) and abs(model["y"] ** 2 - 2) < fmpq(1, 10**19)


def test_a_model_holds_the_real_variables_only():
    assert solve(["x"], ["(< 2.5 x 3.5)"], ["x"]).model == {"x": 3}


def test_running_out_of_z3s_steps_is_unknown_and_is_paid_for(budget, monkeypatch):
    monkeypatch.setattr(solver, "RESOURCE_LIMIT", 8)
    assert solve(["x", "y"], ["(= (* x x x y) (+ y 2))", "(> (* x y y) 7)"]) == UNKNOWN
    setting_up, reading = 5_000, 25
    assert 10**7 - budget.left == 2 * (setting_up + reading) + (8 + 2) // 2


def test_running_out_of_time_ends_the_attempt(monkeypatch):
    settings = Mock()
    monkeypatch.setattr(z3.Solver, "set", settings)
    monkeypatch.setattr(z3.Solver, "check", lambda _: z3.unknown)
    monkeypatch.setattr(z3.Solver, "reason_unknown", lambda _: "timeout")
    with pytest.raises(LimitError):
        solve([], [])
    settings.assert_called_once_with(rlimit=RESOURCE_LIMIT, timeout=10_000, ctrl_c=False)
