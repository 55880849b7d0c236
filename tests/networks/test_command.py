import json
import pickle
import shlex
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import save_file
from typer.testing import CliRunner

import proofs
from proofs.cli.main import app
from proofs.cli.weights import read_state
from tests.cli.running import run
from tests.networks.examples import MEAN, VARIANCE, W0, W1, X, gaussian, small

OPTIONS = "--activation relu --dropout weights --keep 2/3 --x 1,1"
STATE = {"10.weight": np.float32([W1]), "2.weight": np.float32(W0)}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_file(STATE, "net.safetensors")
    np.savez("net.npz", **STATE)


def moments(more="", file="net.npz"):
    """A later option replaces an earlier one."""
    line = shlex.split(f"moments {file} {OPTIONS} {more}")
    return CliRunner().invoke(app, line, catch_exceptions=False).output


def record(more="", file="net.npz"):
    return json.loads(moments(f"{more} --json", file))


def variance(more="", file="net.npz"):
    return Fraction(record(more, file)["outputs"][0]["variance"]["exact"])


@pytest.mark.parametrize("kind", [np.float16, ml_dtypes.bfloat16, np.float32, np.float64])
def test_each_type_is_read_exactly(kind):
    weights, x = gaussian((2, 3, 1), seed=1)
    first, second, bias = (array.astype(kind) for array in (*weights, x[:1]))
    state = {"10.weight": second, "10.bias": bias, "2.weight": first}
    save_file(state, "net.safetensors")
    np.savez_compressed("net.npz", **state)
    exact = [
        np.vectorize(Fraction)(array.astype(str if kind is np.float64 else float))
        for array in (first, second)
    ]
    expected = small(exact).variance(X, keep="2/3")[0]
    assert variance(file="net.safetensors") == variance() == expected > 0


def test_the_table():
    text = moments("--order 3 --distribution")
    assert "2-2-1, relu; layers 2, 10" in text and "inputs masked too" in text
    assert (
        f"{MEAN} ≈ -1.6296" in text
        and f"{VARIANCE} ≈ 3.1879" in text
        and "E[f^3]" in text
        and "P(-4)" in text
    )


@pytest.mark.parametrize("more", ["", "--order 6", "--activation tanh", "--keep rho", "--trials 100"])
def test_many_outputs_fit_the_terminal(more):
    np.savez("net.npz", *gaussian((2, 3, 4))[0])
    lines = moments(more).splitlines()
    assert max(map(len, lines)) <= 80 and any(line.startswith("3 ") for line in lines)


def test_json():
    answer = record("--order 2 --distribution")
    assert (answer["method"], answer["layers"], answer["keep"]) == ("exact", ["2", "10"], ["2/3", "2/3"])
    assert Fraction(answer["outputs"][0]["moment_2"]["exact"]) == VARIANCE + MEAN**2
    law = [
        (Fraction(row["output"][0]["exact"]), Fraction(row["probability"]["exact"]))
        for row in answer["distribution"]
    ]
    assert sum(value * chance for value, chance in law) == MEAN
    assert list(record("--order 1")["outputs"][0]) == ["mean", "weight_scaled", "gap"]
    assert record("--keep ρ")["outputs"][0]["mean"] == {"exact": "-rho**3 - 3*rho**2"}


def test_balls_and_estimates_are_not_called_exact():
    answer, ball = record("--activation tanh"), small(activation="tanh").mean(X, keep="2/3")
    mean = answer["outputs"][0]["mean"]
    assert answer["method"] == "balls" and (Fraction(mean["low"]), Fraction(mean["high"])) == (
        ball.low,
        ball.high,
    )
    answer, estimate = (
        record("--trials 500 --seed 3"),
        small().monte_carlo(X, keep="2/3", trials=500, seed=3).mean,
    )
    assert answer["method"] == "monte carlo"
    assert answer["outputs"][0]["mean"] == pytest.approx({"value": estimate.value, "stderr": estimate.stderr})
    assert "exact" not in moments("--trials 500") + moments("--activation tanh")


def test_rates_for_each_layer():
    assert variance("--keep 1,0.8 --inverted") == small(inverted=True).variance(X, keep=[1, "4/5"])


def test_one_of_several_outputs():
    np.savez("net.npz", W0=W0, W1=[[5, 7], W1], b1=[1, 2])
    (output,) = record("--index 1")["outputs"]
    assert Fraction(output["mean"]["exact"]) == MEAN + 2


def test_inputs():
    Path("x.csv").write_bytes(b"\xef\xbb\xbf1.0\r\n\r\n1e0\r\n")
    np.save("x.npy", np.float32([[1, 1]]))
    np.save("images.npy", np.float16([[[0], [0]], [[1], [1]]]))
    Path("sheet.csv").write_text('"1","1",\n,,\n')
    for x in "sheet.csv", "1x2", "'[1, 2/2]'", "x.csv", "x.npy", "images.npy --row 1":
        assert variance(f"--x {x}") == VARIANCE


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


@pytest.mark.parametrize("file", ["net.pt", "net.npz", "renamed.npz", "renamed.safetensors", "x.npy"])
def test_nothing_is_unpickled(file):
    np.savez("net.npz", W0=np.array([Trap()]))
    np.save("x.npy", np.array([Trap()]))
    for name in "net.pt", "renamed.npz", "renamed.safetensors":
        Path(name).write_bytes(pickle.dumps(Trap()))
    with pytest.raises(proofs.InputError, match=file):
        moments("--x x.npy", "net.safetensors") if file == "x.npy" else moments(file=file)
    assert not Path("unpickled").exists()


@pytest.mark.parametrize("suffix", ["npz", "safetensors"])
def test_a_damaged_file_is_read_or_named(suffix):
    whole, path = Path(f"net.{suffix}").read_bytes(), Path(f"damaged.{suffix}")

    @settings(max_examples=100, derandomize=True, deadline=None, database=None)
    @given(st.integers(0, len(whole)), st.binary(max_size=3), st.integers(0, 3))
    def read(place, inserted, removed):
        path.write_bytes(whole[:place] + inserted + whole[place + removed :])
        try:
            assert len(read_state(path)) <= len(STATE)
        except proofs.ProofsError as error:
            assert path.name in str(error)

    read()


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "safetensors", None)
    with pytest.raises(proofs.MissingExtraError, match=r'pip install "\.\[data\]"'):
        moments(file="net.safetensors")
    assert variance() == VARIANCE


def test_a_compressed_file_counts_at_its_full_size(monkeypatch):
    monkeypatch.setattr("proofs.cli.weights.MAX_FILE_BYTES", 10**6)
    np.savez_compressed("net.npz", W0=np.zeros((1000, 1000)))
    with pytest.raises(proofs.LimitError, match="limit of 1 MB"):
        moments()


@pytest.mark.parametrize(
    ("more", "file", "message"),
    [
        ("", "missing.npz", "Cannot read missing.npz"),
        ("", "net.h5", "must be a .safetensors or .npz"),
        ("", "float8.safetensors", "has the type F8"),
        ("--x 1,,1", "net.npz", "entry 1 is ''"),
        ("--x 1,5;2,5", "net.npz", "decimals with a point"),
        ("--x 1,two", "net.npz", r"x has a bad entry at \[1\]"),
        ("--x 0x999999999", "net.npz", "limit of 1,000,000 entries"),
        ("--x table.npy", "net.npz", "pick one example with --row"),
        ("--x table.npy --row 3", "net.npz", "--row must count"),
        ("--index 1", "net.npz", "must be from 0 to 0"),
        ("--row 0", "net.npz", "--row applies only"),
        ("--keep half", "net.npz", "keep must be a number"),
        ("--drop 0.5", "net.npz", "exactly one of keep"),
        ("--order 0", "net.npz", "order must be"),
        ("--jobs 2", "net.npz", "only with --trials"),
        ("--trials 9 --distribution", "net.npz", "leave out --trials"),
    ],
)
def test_bad_input_is_named(more, file, message):
    save_file({"weight": np.ones((1, 2), ml_dtypes.float8_e4m3fn)}, "float8.safetensors")
    np.save("table.npy", np.ones((3, 2)))
    with pytest.raises(proofs.ProofsError, match=message):
        moments(more, file)


def test_the_installed_command():
    done = run("moments", "net.safetensors", *OPTIONS.split())
    assert (done.returncode, done.stderr) == (0, "") and str(VARIANCE) in done.stdout
    failed = run("moments", "net.safetensors", *OPTIONS.split(), "--activation", "swish")
    assert failed.returncode == 2 and failed.stderr.count("\n") == 1 and "after layer 2" in failed.stderr


def test_help_has_an_example_and_loads_nothing_heavy():
    assert "dropout-proofs moments net.npz" in CliRunner().invoke(app, ["moments", "--help"]).output
    code = "import sys, proofs.cli.moments; sys.exit(bool({'numpy', 'sympy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_figure():
    line = f"plot distribution net.npz {OPTIONS} -o output.png".split()
    assert CliRunner().invoke(app, line, catch_exceptions=False).output == "Wrote output.png\n"
    assert Path("output.png").read_bytes().startswith(b"\x89PNG")
