"""One verdict from several."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from proofs.claims.verdict import Evidence, Status, Step, Verdict
from proofs.errors import InputError

_WORST_FIRST = (Status.REFUTED, Status.CONTRADICTED, Status.UNDECIDED, Status.SUPPORTED, Status.PROVED)


def _worst(verdicts: Sequence[Verdict]) -> Verdict:
    if not verdicts:
        raise InputError("There is no verdict to combine, and an empty check would prove nothing.")
    return min(verdicts, key=lambda verdict: _WORST_FIRST.index(verdict.status))


def all_of(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict on a statement that is the conjunction of the given claims: that of its weakest part."""
    parts = list(verdicts)
    worst = _worst(parts)
    if len(parts) == 1 or worst.status not in (Status.PROVED, Status.SUPPORTED):
        return worst
    # Parts may differ in scope: the whole holds where all do, and each part then names its own.
    scope = "; ".join(dict.fromkeys(clause for part in parts for clause in part.scope.split("; ")))
    steps: list[Step] = []
    for part in parts:
        if part.claim is not None:
            own = "" if part.scope == scope else f" ({part.scope})"
            steps.append(Step(f"{part.status.capitalize()}{own}:", part.claim))
        steps += part.steps
    evidence = worst.evidence and replace(
        worst.evidence, cases=sum(part.evidence.cases for part in parts if part.evidence)
    )
    return Verdict(worst.status, scope, steps=tuple(steps), evidence=evidence, reason=worst.reason)


def from_cases(cases: Iterable[Verdict], *, scope: str, steps: Sequence[Step] = ()) -> Verdict:
    """The verdict on a general statement from its special cases: one refutes it, and none can prove it.

    ``scope`` says which cases were tried.
    """
    tried = list(cases)
    worst = _worst(tried)
    if worst.status not in (Status.PROVED, Status.SUPPORTED):
        return worst
    evidence = replace(worst.evidence or Evidence(0), cases=len(tried))
    return Verdict(Status.SUPPORTED, scope, steps=tuple(steps), evidence=evidence)
