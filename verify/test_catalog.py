"""Every catalog entry gets the status that it expects, and every false statement has a true correction."""

import pytest

import proofs
from proofs.report.outcomes import FALSE
from proofs.testing import entry_tests

ENTRIES = proofs.entries()

test_entry = entry_tests(ENTRIES)


def test_ids_are_distinct():
    assert len({entry.id for entry in ENTRIES}) == len(ENTRIES)


def test_every_false_statement_names_a_correction():
    assert [entry.id for entry in ENTRIES if entry.expected in FALSE and entry.corrected_by is None] == []


@pytest.mark.parametrize(
    "entry", [entry for entry in ENTRIES if entry.corrected_by], ids=lambda entry: entry.id
)
def test_the_correction_exists_and_holds(entry):
    assert proofs.entry(entry.corrected_by).expected in ("proved", "supported")
