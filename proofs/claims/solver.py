"""Asking z3, under a limit counted in its own steps."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from flint import fmpq

from proofs.masks.budget import spend

RESOURCE_LIMIT = 400_000
BACKSTOP_SECONDS = 10
"""z3 counts little while it isolates the roots of huge polynomials; running out here gives "unknown"."""

_SETUP_STEPS = 5_000


@dataclass(frozen=True)
class Answer:
    result: Literal["sat", "unsat", "unknown"]
    model: dict[str, fmpq] = field(default_factory=dict)
    """An irrational value is rounded, so a model is only ever a point to try."""


def solve(
    reals: Sequence[str], assertions: Sequence[str], integers: Sequence[str] = (), effort: int = 1
) -> Answer:
    """Whether the SMT-LIB assertions have a solution. ``integers`` are among ``reals``."""
    script = "".join(f"(declare-const {name} Real)" for name in reals)
    script += "".join(f"(assert {assertion})" for assertion in assertions)
    whole = "".join(f"(declare-const {name}n Int)(assert (= {name} (to_real {name}n)))" for name in integers)
    # nlsat decides real arithmetic; the general core is quicker on lemmas and knows about integers.
    first = _run(script, "qfnra-nlsat", RESOURCE_LIMIT * effort)
    if first.result == "unsat" or (
        first.result == "sat" and all(first.model.get(n, fmpq(0)).q == 1 for n in integers)
    ):
        return first
    second = _run(script + whole, "smt", RESOURCE_LIMIT * effort // 4)
    return first if second.result == "unknown" else second


def _run(script: str, tactic: str, limit: int) -> Answer:
    import z3  # most claims are settled without it

    spend(_SETUP_STEPS + len(script) // 4)
    # A context of its own makes the call safe in threads, and its answer independent of earlier calls.
    context = z3.Context()
    solver = z3.Then("simplify", tactic, ctx=context).solver()
    solver.set(rlimit=limit, timeout=BACKSTOP_SECONDS * 1000, ctrl_c=False)
    solver.from_string(script)
    result = solver.check()
    if result == z3.unsat:
        return Answer("unsat")
    if result != z3.sat:
        spend(limit // 2 if "timeout" not in solver.reason_unknown() else 10**12)
        return Answer("unknown")
    model, values = solver.model(), {}
    for name in model.decls():
        value = model[name]
        if z3.is_algebraic_value(value):
            value = value.approx(20)
        if z3.is_rational_value(value):
            number = Fraction(value.as_string())
            values[name.name()] = fmpq(number.numerator, number.denominator)
    return Answer("sat", values)
