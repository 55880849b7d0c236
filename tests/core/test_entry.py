import pytest
import sympy as sp

import proofs
from proofs.report import listing

x = sp.Symbol("x")
SOURCE = proofs.Source(authors="The authors", title="Notes")


def entry(**changes):
    fields = {"id": "cube", "title": "Cubes", "source": SOURCE, "statement": "", "claim": x**3 >= 0}
    return proofs.Entry(expected="proved", **fields | changes)


@pytest.mark.parametrize("given", [lambda item: item, lambda item: iter([item])], ids=["bare", "iterator"])
def test_hypotheses_are_taken_as_check_takes_them_and_are_shown(given):
    (outcome,) = proofs.verify(given(entry(assume=given(x > 0))))
    assert outcome.status == "proved"
    assert listing.record(outcome)["assume"] == ["x > 0"]
    assert "Assuming" in listing.description(outcome) and "Assuming" in proofs.latex(outcome)


def test_a_claim_that_python_decided_is_reported_as_an_error():
    (outcome,) = proofs.verify([entry(claim=True)])
    assert outcome.status == "error" and "already True" in proofs.latex(outcome)


@pytest.mark.parametrize(
    ("name", "value"),
    [("id", 1), ("title", None), ("number", 3), ("source", "Notes"), ("claim", [x > 0]), ("formulas", [x]),
     ("proof", ["Obvious."]), ("proof", proofs.Step("Obvious.")), ("assume", "x > 0"), ("assume", None)],
)  # fmt: skip
def test_a_field_of_the_wrong_kind_is_named(name, value):
    with pytest.raises(proofs.InputError, match=f"^{name} must be"):
        entry(**{name: value})


def test_a_source_takes_text_and_verify_takes_entries():
    with pytest.raises(proofs.InputError, match=r"^authors must be text"):
        proofs.Source(authors=["Gao", "Zhou"], title="Notes")
    with pytest.raises(proofs.InputError, match=r"proofs\.entries"):
        proofs.verify("bernoulli")
