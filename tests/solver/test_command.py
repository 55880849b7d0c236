"""``dropout-proofs alpha --mu``."""

import json
import sys

import pytest

from proofs.cli.main import main
from tests.solver.models import FIGURE, build

SMALL = "--mu 2x2,-2x2,0x16 --n 200"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(arguments):
        monkeypatch.setattr(sys, "argv", ["dropout-proofs", "alpha", *arguments.split()])
        try:
            main()
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run


def test_the_papers_figure(run):
    status, out, _ = run("--mu 2x2,-2x2,0x121 --n 2000 --keep 0.25")
    assert status == 0 and "2.17078922786425850216253014908" in out and "yes, the global minimum" in out


def test_json_has_every_digit(run):
    record = json.loads(run(f"{SMALL} --drop 3/4 --digits 60 --joint --json")[1])
    best = build(FIGURE, counts=[2, 2, 16], n=200).optimal_alpha(60)
    assert record["alpha"] == record["recommended"] == str(best.alpha) and record["certified"]
    assert record["enclosure"] == list(map(str, best.enclosure)) and record["joint"]["ridge"] == "inf"
    assert [point["kind"] for point in record["stationary_points"]] == ["maximum", "minimum"]


def test_a_sweep(run):
    arguments = f"{SMALL} --n 60,140 --keep 0.25,1 --no-certify"
    records, table = json.loads(run(f"{arguments} --json")[1]), run(arguments)[1]
    points = [(record["keep"], record["n"], record["certified"]) for record in records]
    assert points == [
        ("1/4", 200, False),
        ("1/4", [60, 140], False),
        ("1", 200, True),
        ("1", [60, 140], True),
    ]
    assert all(f"{float(record['alpha']):.6g}" in table for record in records)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (f"{SMALL} --keep 1.5", "keep"),
        (f"{SMALL} --keep 0.5 --drop 0.5", "--keep"),
        (f"{SMALL} --keep 0.5 --ridge 0", "ridge"),
        (f"{SMALL} --keep 0.5 --digits 0", "digits"),
        (f"{SMALL} --keep 0.5 --jobs 0", "jobs"),
        (f"{SMALL} --keep 0.5,0.6 --joint", "--joint"),
        ("--mu 2,1 --n 20.5 --keep 0.5", "n must"),
        ("--mu 2,1 --keep 0.5", "--n"),
        *(
            (f"--mu {mu} --n 20 --keep 0.5", "mu")
            for mu in ("[]", "2x0", "2,,1", "2x", "2x1.5", "nan", "1+1")
        ),
    ],
)
def test_bad_input_gets_one_sentence(run, arguments, named):
    status, out, err = run(arguments)
    assert (status, out) == (2, "") and named in err and len(err.splitlines()) == 1
