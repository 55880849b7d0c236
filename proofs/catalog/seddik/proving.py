"""Arguments in which the machine checks each step."""

from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp

from proofs.claims.combine import all_of
from proofs.claims.verdict import Status, Step, Verdict


class Lemma(NamedTuple):
    """A claim and the sentence that introduces it. ``shown`` stands in for a claim too long to read."""

    text: str
    claim: sp.Basic
    assume: Sequence[sp.Basic] = ()
    shown: sp.Basic | None = None


def decide(claim: sp.Basic, deep: bool, assume: Sequence[sp.Basic] = ()) -> Verdict:
    from proofs.claims.check import check  # listing the catalog should not load the provers

    return check(claim, assume=assume, deep=deep)


def prove_all(scope: str, deep: bool, *lemmas: Lemma) -> Verdict:
    """``proved`` in ``scope`` if every lemma is; otherwise the verdict on the weakest."""
    verdict = all_of(decide(lemma.claim, deep, lemma.assume) for lemma in lemmas)
    if verdict.status is not Status.PROVED:
        return verdict
    steps = []
    for lemma in lemmas:
        steps.append(Step(lemma.text, lemma.claim if lemma.shown is None else lemma.shown))
        if lemma.assume and lemma.shown is None:
            steps.append(Step("This assumes", sp.Tuple(*lemma.assume)))
    return Verdict(Status.PROVED, scope, steps=tuple(steps))
