"""Verdicts for theorems with a written proof, and for statements with a counterexample."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from proofs.claims.check import check
from proofs.claims.combine import from_cases
from proofs.claims.verdict import Status, Step, Verdict, undecided


def largest(values: Iterable[sp.Expr]) -> sp.Expr:
    """A maximum that is left to ``check``, not to SymPy's comparisons."""
    return sp.Max(*dict.fromkeys(values), evaluate=False)


def case(claim: sp.Basic, **setting: Any) -> Verdict:
    """The verdict on one instance of a statement. If it fails, its witness names the instance."""
    verdict = check(claim)
    if verdict.witness is None:
        return verdict
    values = {name: _shown(value) for name, value in setting.items()}
    return replace(verdict, witness=replace(verdict.witness, values={**values, **verdict.witness.values}))


def _shown(value: Any) -> sp.Basic:
    if isinstance(value, list | tuple):
        return _shown(value[0]) if len(value) == 1 else sp.Tuple(*map(_shown, value))
    return sp.Symbol(value) if isinstance(value, str) else sp.S(value)


@dataclass(frozen=True)
class Link:
    """A step of a written proof that ``check`` can reach."""

    text: str
    claim: sp.Basic
    assume: Sequence[sp.Basic] = ()


def with_written_proof(
    links: Iterable[Link], cases: Iterable[Verdict], *, scope: str, tolerance: str = ""
) -> Verdict:
    """At best ``supported``: the links are proved by machine, but the argument that joins them is not."""
    verdict = from_cases(cases, scope=scope)
    if tolerance and verdict.evidence:
        verdict = replace(verdict, evidence=replace(verdict.evidence, tolerance=tolerance))
    if verdict.status is not Status.SUPPORTED:
        return verdict
    steps = []
    for link in links:
        status = check(link.claim, assume=link.assume).status
        if status is not Status.PROVED:
            reason = f"A step of the written proof is {status}, not proved: {link.text}."
            return undecided(reason, link.claim)
        steps.append(Step(f"Proved by machine: {link.text}.", link.claim))
        if link.assume:
            steps.append(Step("That step assumes", sp.Tuple(*link.assume)))
    return replace(verdict, steps=tuple(steps))


def counterexamples(*examples: tuple[str, Verdict], scope: str, steps: Sequence[Step] = ()) -> Verdict:
    """``refuted`` with the last example's witness, provided that every example does refute its claim."""
    shown = list(steps)
    for number, (text, verdict) in enumerate(examples, 1):
        if verdict.witness is None:
            reason = f"This example comes out {verdict.status}, so it refutes nothing: {text}."
            return undecided(reason)
        found = sp.Ne if isinstance(verdict.claim, sp.Eq) else sp.Gt
        sides = found(verdict.witness.lhs, verdict.witness.rhs, evaluate=False)
        opening = "A counterexample is" if number == 1 else "Another is"
        shown.append(Step(f"{opening} {text}.", sides if number < len(examples) else None))
    return Verdict(Status.REFUTED, f"as a claim about {scope}", steps=tuple(shown), witness=verdict.witness)
