"""Generated claims and their mutants get the verdicts that the enumerator says they deserve.

``pytest verify/test_claims.py --deep -s`` tries 2,400 claims and prints the tally.
"""

from collections import Counter

import sympy as sp

from proofs import check
from verify.claim_generator import fails_somewhere, seeded, witness_is_real

SEEDS, DEEP_SEEDS = 24, 1200


def judged(claim, draw):
    """The kind of claim, whether the enumerator finds it false, and its status."""
    verdict = check(claim)
    false = fails_somewhere(claim, draw)
    if verdict.status == "refuted":
        assert witness_is_real(claim, verdict.witness), verdict
    assert not (false and verdict.status == "proved"), verdict
    divides_by_entry = any(
        power.exp.is_negative and power.base.has(sp.Indexed) for power in claim.atoms(sp.Pow)
    )
    kind = "inequality" if not isinstance(claim, sp.Eq) else "ratio" if divides_by_entry else "polynomial"
    return kind, false or verdict.status == "refuted", str(verdict.status)


def test_generated_claims_and_mutants(deep):
    originals, mutants = Counter(), Counter()
    for seed in range(DEEP_SEEDS if deep else SEEDS):
        claim, mutant, draw = seeded(seed)
        originals[judged(claim, draw)] += 1
        mutants[judged(mutant, draw)] += 1
    print(f"(kind, false, status) of the claims: {originals}\nand of their mutants: {mutants}")

    assert not any(false for _, false, _ in originals)
    assert {status for kind, _, status in originals if kind == "polynomial"} == {"proved"}
    false_mutants = Counter(status for _, false, status in mutants.elements() if false)
    assert false_mutants["refuted"] >= 0.95 * false_mutants.total() > 0
