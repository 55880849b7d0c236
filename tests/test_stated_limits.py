"""The limits in the manual are those in the code."""

from pathlib import Path

import pytest

from proofs.alpha.certificate import solve
from proofs.claims import check, encoding, instance, search, solver
from proofs.masks import enumerator, outcomes, syntax
from proofs.masks.normal import closed_form

DOCS = Path(__file__).parent.parent / "docs"

STATED = [
    ("alpha", "for a certificate | {:,} |", lambda: [solve.MAX_VALUES]),
    ("limits", "| {:,} nodes, nested {} deep |", lambda: [syntax.MAX_NODES, syntax.MAX_DEPTH]),
    ("limits", "`doit()` | {:,} steps", lambda: [closed_form.MAX_STEPS]),
    ("limits", "{:,} outcomes under one expectation", lambda: [2**outcomes.MAX_MASK_BITS]),
    ("limits", "expectation, and {:,} steps", lambda: [enumerator.MAX_STEPS]),
    ("limits", "polynomials up to degree {};", lambda: [outcomes.MAX_GAUSSIAN_DEGREE]),
    ("limits", "a proof | {:,} steps", lambda: [check.PROOF_STEPS]),
    ("limits", "{:,} of its own steps", lambda: [solver.RESOURCE_LIMIT]),
    ("limits", "a backstop of {} s", lambda: [solver.BACKSTOP_SECONDS]),
    ("limits", "up to {:,} terms and degree {} |", lambda: [encoding.MAX_TERMS, encoding.MAX_DEGREE]),
    ("limits", "a witness | {:,} steps", lambda: [search.SEARCH_STEPS]),
    ("limits", "allow {} times as many", lambda: [search.DEEP_FACTOR]),
    ("limits", "{:,} bits in the search", lambda: [instance.SEARCH_PRECISIONS[-1]]),
]


@pytest.mark.parametrize(("page", "sentence", "limits"), STATED, ids=[row[1] for row in STATED])
def test_a_limit_is_stated(page, sentence, limits):
    text = " ".join((DOCS / f"{page}.md").read_text(encoding="utf-8").split())
    assert sentence.format(*limits()) in text
