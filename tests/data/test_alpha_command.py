import json
import sys

import numpy as np
import pytest
from distributed import LocalCluster

from proofs import AlphaModel
from proofs.cli.lists import mean_entries
from proofs.cli.main import main

FIGURE = "--mu 2x2,-2x2,0x121 --n 2000"
y = np.arange(60) % 3
X = 5 + np.random.default_rng(0).normal(size=(60, 4)) + y[:, None]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs the command beside ``rows.csv``, and gives its output, or its message if it refuses."""
    monkeypatch.chdir(tmp_path)
    np.savetxt(
        "rows.csv", np.column_stack([X, y]), delimiter=",", header="a,b,c,d,kind", comments="", fmt="%s"
    )

    def run(arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["dropout-proofs", "alpha", *arguments.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed.err if status else printed.out

    return run


def test_the_papers_figure(run):
    text = run(f"{FIGURE} --keep 0.25 --joint")
    assert "2.17078922786425850216" in text
    assert "at α = 0, ridge → ∞ (certified)" in text


def test_json_keeps_every_digit(run):
    record = json.loads(run(f"{FIGURE} --drop 3/4 --ridge 1e-2 --digits 38 --joint --json"))
    assert record["alpha"] == "2.1707892278642585021625301490790542952"
    assert float(record["error_at_zero"]) == pytest.approx(5.94638970208e-4, rel=1e-11)
    assert (record["keep"], record["certified"], record["joint"]["ridge"]) == ("1/4", True, "inf")
    assert [point["kind"] for point in record["stationary_points"]] == ["maximum", "minimum"]


def test_unequal_classes_without_a_certificate(run):
    record = json.loads(run("--mu 2x4,0x121 --n 400,1600 --keep 0.25 --no-certify --json"))
    assert float(record["alpha"]) == pytest.approx(2.29622833, rel=1e-6)
    assert (record["n"], record["certified"], record["enclosure"]) == ([400, 1600], False, None)


def test_a_sweep_has_one_result_for_each_combination(run):
    records = json.loads(run("--mu 2,0x9 --n 40 --n 10,30 --keep 0.25,0.5 --digits 8 --json"))
    assert len({(str(record["n"]), record["keep"]) for record in records}) == len(records) == 4
    for record in records:
        model = AlphaModel([2] + [0] * 9, record["n"], keep=record["keep"], ridge=0.01)
        assert record["alpha"] == str(model.optimal_alpha(8).alpha)


def test_a_file_gives_the_result_of_its_arrays(run):
    record = json.loads(run("rows.csv --label kind --classes 0 2 --ignore d --keep 0.5 --seed 3 --json"))
    best = AlphaModel.from_data(X[y != 1, :3], y[y != 1], keep=0.5, seed=3).optimal_alpha()
    assert (record["alpha"], record["error"], record["certified"]) == (best.alpha, best.error, False)
    assert [method["error"] for method in record["methods"]] == [method.error for method in best.methods]


def test_a_scheduler_does_the_work_on_a_file_and_changes_nothing(run):
    arguments = "rows.csv --label kind --classes 0 2 --keep 0.5 --json"
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **local) as cluster:
        remote = run(f"{arguments} --scheduler {cluster.scheduler_address}")
        assert cluster.workers[0].state.executed_count > 0
    assert remote == run(arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        "--mu 2,0x9 --n 40 --keep 0.25 --digits 200",
        "--mu 1e3,0x9 --n 40 --n 10,30 --keep 1/3,1 --ridge 1e-6",
        "rows.csv --label kind --classes 0 1 --keep 0.5",
        "rows.csv --label kind --classes 0 1 --drop 0.5,0 --ridge 1e-6 --ridge 1000",
        "--help",
    ],
)
def test_output_fits_80_columns(run, arguments):
    assert 0 < max(map(len, run(arguments).splitlines())) <= 80


@pytest.mark.parametrize("text", ["2x2,-1", "[2 * 2, -1]", " 2×2\n-1\n", "(2 x 2 , -1)", '"2x2";"-1";'])
def test_ways_to_write_the_mean(text):
    assert mean_entries(text) == (["2", "-1"], [2, 1])


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("--keep 0.5", "--mu"),
        (f"rows.csv {FIGURE} --keep 0.5", "either"),
        (FIGURE, "--keep"),
        (f"{FIGURE} --keep 0.5 --drop 0.5", "exactly one"),
        (f"{FIGURE} --keep 1.5", "keep"),
        (f"{FIGURE} --keep nan", "keep"),
        (f"{FIGURE} --keep 0.5 --ridge 0", "ridge"),
        (f"{FIGURE} --keep 0.5 --digits 0", "digits"),
        (f"{FIGURE} --keep 0.5 --label kind", "--label applies only with DATA"),
        (f"{FIGURE} --keep 0.5,0.6 --joint", "--joint"),
        ("--mu 1 --keep 0.5", "--n"),
        ("--mu 1 --n 10.5 --keep 0.5", "n must be a whole number"),
        ("--mu 1 --n 1,2,3 --keep 0.5", "n must be"),
        ("--mu [] --n 10 --keep 0.5", "mu is empty"),
        ("--mu 1,,2 --n 10 --keep 0.5", "--mu"),
        ("--mu 1x2.5 --n 10 --keep 0.5", "--mu"),
        ("--mu 1,pi --n 10 --keep 0.5", "mu"),
        ("rows.csv --keep 0.5", "--label"),
        ("rows.csv --label kind --keep 0.5", "two classes, not 3"),
        ("rows.csv --label kind --keep 0.5 --n 10", "--n applies only with --mu"),
        ("rows.csv --label kind --keep 0.5 --certify", "--certify applies only with --mu"),
        ("absent.csv --label kind --keep 0.5", "absent.csv"),
    ],
)
def test_bad_input_gets_one_sentence_and_status_2(run, arguments, named):
    message = run(arguments, status=2)
    assert named in message
    assert message.count("\n") == 1
