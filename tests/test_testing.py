"""The pytest support, in a project of a user's own."""

import subprocess
import sys
from pathlib import Path

import pytest
import sympy as sp

import proofs
from proofs.testing import assert_proved, assert_refuted, assert_status, entry_tests
from tests.cli.running import OWN_ENTRIES

TESTS = f"{OWN_ENTRIES}\nfrom proofs.testing import entry_tests\ntest_entry = entry_tests(ENTRIES)\n"

DEEP_TESTS = """
from hypothesis import given, settings, strategies as st
import proofs
from proofs.testing import entry_tests

drawn = []

@settings(max_examples=3)
@given(st.integers())
def test_draws(number):
    drawn.append(number)

def check(deep):
    print("DEEP", deep, len(drawn))
    return proofs.Verdict("undecided", "", reason="a stand-in")

source = proofs.Source(authors="", title="")
entry = proofs.Entry(id="a", title="", source=source, statement="", expected="undecided", check=check)
test_entry = entry_tests([entry])
"""


def pytest_run(folder, source, *options):
    (folder / "test_own.py").write_text(source, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-p", "proofs.testing", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("options", [[], ["-n", "2"]])
def test_a_green_run_ends_with_the_statuses(tmp_path, options):
    result = pytest_run(tmp_path, TESTS, *options)
    rows = [line.split() for line in result.stdout.splitlines() if line.startswith("notes/")]
    assert result.returncode == 0
    assert [(row[0], row[-1]) for row in rows] == [("notes/wrong", "refuted"), ("notes/right", "proved")]


def test_an_unexpected_status_fails_and_is_listed(tmp_path):
    result = pytest_run(tmp_path, TESTS.replace('"refuted"', '"proved"'))
    assert result.returncode == 1
    assert "refuted (expected proved)" in result.stdout


@pytest.mark.parametrize(("options", "seen"), [([], "DEEP False 3\n"), (["--deep"], "DEEP True 60\n")])
def test_deep_reaches_entries_and_hypothesis(tmp_path, options, seen):
    (tmp_path / "conftest.py").write_text((Path(__file__).parents[1] / "verify/conftest.py").read_text())
    assert seen in pytest_run(tmp_path, DEEP_TESTS, "-s", *options).stdout


def test_assertions_pass_only_on_their_own_status():
    rho = sp.Symbol("rho")
    mean = proofs.E(proofs.mask("r", keep=rho)[1])
    assert assert_proved(sp.Eq(mean, rho)).status == "proved"
    assert assert_refuted(sp.Eq(mean, rho**2)).witness is not None
    with pytest.raises(AssertionError, match="Expected proved, but the claim is refuted"):
        assert_proved(sp.Eq(mean, rho**2))
    with pytest.raises(AssertionError, match="supported"):
        assert_proved(proofs.Verdict("supported", "d ≤ 4", evidence=proofs.Evidence(4)))


def test_vacuous_use_is_refused():
    with pytest.raises(proofs.InputError, match="empty"):
        entry_tests([])
    with pytest.raises(proofs.InputError, match="expected"):
        assert_status(sp.Symbol("x") > 0, "true")
