"""``verify``, ``show`` and ``latex``."""

import json
import os
import subprocess

import pytest

import proofs
from proofs.report import listing
from tests.cli.running import COMMAND, OWN_ENTRIES, call
from tests.report.tex import article, compiled, needs_tex


@pytest.fixture
def own(tmp_path):
    def command(*arguments, source=OWN_ENTRIES):
        (tmp_path / "own.py").write_text(source, encoding="utf-8")
        return call(*arguments, "--entries", "own.py", cwd=tmp_path)

    return command


def test_a_refuted_statement_reads_as_refuted(own):
    result = own("verify")
    assert result.returncode == 0
    assert result.stdout.splitlines()[2].split() == ["notes/wrong", "Variance", "$", "wrong", "refuted"]
    assert "2 statements: 1 proved, 1 refuted." in result.stdout


@pytest.mark.parametrize("command", [["verify"], ["show", "notes/wrong"], ["latex"], ["verify", "--json"]])
def test_an_unexpected_status_exits_with_1(own, command):
    result = own(*command, source=OWN_ENTRIES.replace('"refuted"', '"proved"'))
    assert result.returncode == 1
    assert result.stderr.startswith("notes/wrong: refuted (expected proved).")


@pytest.mark.parametrize(
    ("check", "cause"), [("1 / 0", "ZeroDivisionError"), ("True", "must return a Verdict")]
)
def test_a_broken_check_fails_alone(own, check, cause):
    extra = f"proofs.Entry(id='x', title='', source=draft, statement='', expected='undecided', check=lambda _: {check})"
    result = own("verify", source=f"{OWN_ENTRIES}\nENTRIES.insert(0, {extra})")
    assert result.returncode == 1
    assert "1 proved, 1 refuted, 1 error" in result.stdout
    assert cause in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "must define ENTRIES"),
        ("ENTRIES = [1]", "must define ENTRIES"),
        ("\nmissing", "own.py, line 2, raised NameError"),
        ("def", "SyntaxError"),
        (f"{OWN_ENTRIES}ENTRIES *= 2", "two entries with the id notes/wrong"),
        (OWN_ENTRIES.replace('by="notes/right"', 'by="notes/rihgt"'), "notes/rihgt"),
        (OWN_ENTRIES.replace("claim=claim,", "claim=claim, formulas=lambda: [1 / 0],"), "ZeroDivisionError"),
    ],
    ids=range(7),
)
def test_a_bad_file_of_entries_is_explained(own, source, cause):
    result = own("latex", source=source)
    assert result.returncode == 2
    [line] = result.stderr.splitlines()
    assert cause in line


def test_a_file_saved_on_windows_gives_the_same_table(own):
    assert (
        own("verify", source="\ufeff" + OWN_ENTRIES.replace("\n", "\r\n")).stdout
        == own("verify").stdout
        != ""
    )


def test_the_entries_file_is_never_overwritten(own, tmp_path):
    assert own("latex", "-o", "own.py").returncode == 2
    assert (tmp_path / "own.py").read_text(encoding="utf-8") == OWN_ENTRIES


def test_show_gives_the_witness_and_the_correction():
    result = call("show", "gao-zhou/theorem-3")
    assert result.returncode == 0
    for part in "refuted", "56/81", "2/3", f"Corrected by {proofs.entry('gao-zhou/theorem-3').corrected_by}":
        assert part in result.stdout
    assert max(map(len, result.stdout.splitlines())) <= 80


def test_show_sets_figures_in_a_table():
    lines = call("show", "seddik/eta").stdout.splitlines()
    assert ["formula", "simulated"] in [line.split()[-2:] for line in lines]


def test_every_entry_fits_the_terminal_and_json(catalog_outcomes):
    for outcome in catalog_outcomes:
        assert max(map(len, listing.description(outcome).splitlines())) <= 80, outcome
        assert json.loads(json.dumps(listing.record(outcome)))["status"] == outcome.verdict.status
    assert max(map(len, listing.summary([*map(listing.row, catalog_outcomes)]).splitlines())) <= 80


def test_json_keeps_exact_values():
    record = json.loads(call("show", "gao-zhou/theorem-3", "--json").stdout)
    assert (record["status"], record["witness"]["lhs"], record["witness"]["rhs"]) == (
        "refuted",
        "56/81",
        "2/3",
    )


def test_workers_give_the_same_output(own):
    assert own("verify", "--json", "--jobs", "2").stdout == own("verify", "--json").stdout != ""


@needs_tex
def test_a_users_entry_compiles_with_its_correction(own, tmp_path):
    assert own("latex", "notes/wrong", "-o", "out.tex", "--title", "Ours & 5% {more").returncode == 0
    source = (tmp_path / "out.tex").read_text()
    assert r"\label{dp:notes/right}" in source
    assert "undefined" not in compiled(source, tmp_path, passes=2)


def test_the_whole_report_is_complete_and_the_same_every_run(catalog_outcomes):
    """The command's processes order their sets differently, and each runs only some of the entries."""
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    report = subprocess.check_output([COMMAND, "latex", "--jobs", "2"], env=environment, encoding="utf-8")
    assert report.splitlines() == proofs.latex(catalog_outcomes, form="document").splitlines()
    assert [entry.id for entry in proofs.entries() if rf"\label{{dp:{entry.id}}}" not in report] == []
    assert "U+" not in report


@needs_tex
def test_the_whole_report_compiles(catalog_outcomes, tmp_path):
    assert "LaTeX Warning" not in compiled(
        proofs.latex(catalog_outcomes, form="document"), tmp_path, passes=2
    )


@needs_tex
def test_the_whole_report_fits_two_columns(catalog_outcomes, tmp_path):
    compiled(article(proofs.latex(catalog_outcomes, width=22), "twocolumn"), tmp_path, passes=2)
