"""What each figure draws, read back from its axes, and the plot command."""

import math
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
import sympy as sp
from matplotlib.figure import Figure
from typer.testing import CliRunner

import proofs
from proofs import plots
from proofs.cli.main import app
from tests.cli.running import run

MODEL = proofs.AlphaModel([2, 2, -2, -2] + [0] * 21, 400, keep=0.25, ridge=0.01)
NETWORK = proofs.Network([[1, 2]], activation="identity", dropout="units")
RELU = {"activation": "relu", "dropout": "weights"}
MEAN = ["--mu", "2x2,-2x2,0x21", "--n", "400"]

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def ax():
    return Figure().subplots()


def drawn(ax):
    ax.figure.draw_without_rendering()
    return {line.get_label(): line.get_xydata() for line in ax.lines}


def test_the_error_figure_shows_the_model_the_simulation_and_the_optimum():
    pair = Figure().subplots(1, 2)
    test, train = plots.alpha_error(MODEL, error="both", trials=4, seed=3, ax=pair)
    assert (test, train) == tuple(pair)
    best, runs = MODEL.optimal_alpha(), MODEL.simulate(np.linspace(0, 10, 11), trials=4, seed=3)
    for ax, curve, mean in (
        (test, MODEL.test_error, runs.test_error),
        (train, MODEL.train_error, runs.train_error),
    ):
        lines = drawn(ax)
        x, y = lines["corrected"].T
        assert y == pytest.approx(curve(x))
        assert lines[f"best α in the limit: {best.alpha:.4g}"][0] == pytest.approx(
            [float(best.alpha), curve(float(best.alpha))], rel=1e-5
        )
        dots, _, (bars,) = ax.containers[0]
        assert dots.get_ydata() == pytest.approx(mean.value)
        assert [np.ptp(bar[:, 1]) for bar in bars.get_segments()] == pytest.approx(4 * mean.stderr)
    m, nu = (float(proofs.formulas("printed").evaluate(name, MODEL, 0)) for name in ("m", "nu"))
    assert drawn(test)["as printed"][0, 1] == pytest.approx(math.erfc(m / math.sqrt(2 * nu)) / 2)


def test_unequal_classes_show_both_signs_of_alpha(ax):
    model = proofs.AlphaModel([2, 2, 0], (40, 160), keep=0.25, ridge=0.01)
    x, _ = drawn(plots.alpha_error(model, trials=0, printed=False, ax=ax))["corrected"].T
    assert x[0] == -x[-1] < 0
    assert not ax.containers and "as printed" not in drawn(ax)


def test_a_negative_printed_variance_is_named(ax):
    wide = proofs.AlphaModel([2, 2, -2, -2] + [0] * 796, 400, keep=0.25, ridge=1)
    assert "as printed, where defined" in drawn(plots.alpha_error(wide, error="train", trials=0, ax=ax))


@pytest.mark.parametrize(("mu", "keep"), [([0, 0], 0.5), ([1, 0], 1), ([300, 300], 0.9), ([1e-100], 0.5)])
def test_degenerate_models_are_drawn(mu, keep):
    model = proofs.AlphaModel(mu, 2000, keep=keep, ridge=1)
    for ax in plots.alpha_error(model, error="both", trials=2, ax=Figure().subplots(1, 2)):
        assert np.isfinite(drawn(ax)["corrected"]).all()
    assert np.isfinite(
        plots.alpha_gain(model, keep=keep, ridge=1, ax=Figure().subplots()).images[0].get_array()
    ).all()


def test_the_gain_has_a_row_for_each_probability(ax):
    gains = plots.alpha_gain(MODEL, drop=[0.75, 0], ridge=[0.01, 0.1, 100], ax=ax).images[0].get_array()
    best = MODEL.optimal_alpha()
    assert gains.shape == (2, 3)
    assert gains[0, 0] == pytest.approx(1 - float(best.error) / float(best.error_at_zero))
    assert gains[0, 2] == 0 and not gains[1].any()
    assert [label.get_text() for label in ax.get_yticklabels()] == ["0.75", "0"]


def test_the_complexity_crosses_the_printed_bound_at_width_two(ax):
    lines = drawn(plots.rademacher([[3]], width=[2, 1], keep="2/3", **RELU, ax=ax))
    assert lines["exact"][1] == pytest.approx([2, 3 * 56 / 81])
    assert lines["printed bound"][:, 1] == pytest.approx([2, 2])
    assert (lines["corrected bound"] >= lines["exact"]).all()


def test_an_enclosure_is_not_called_exact(ax):
    plots.rademacher([[1]] * 3, width=3, depth=[1, 3], drop=0.5, **RELU, ax=ax)
    assert drawn(ax)["exact"][:, 0].tolist() == [1]
    assert ax.containers[0].get_label() == "enclosed"


def test_past_the_limit_of_exact_work_the_bounds_are_still_drawn(ax):
    sample = np.random.default_rng(0).integers(1, 9, size=(60, 30))
    lines = drawn(plots.rademacher(sample, width=[3], keep=0.5, **RELU, ax=ax))
    assert "exact" not in lines and not ax.containers
    assert lines["not computed: too much work"][0, 0] == 3 and lines["corrected bound"][0, 1] > 0


def test_a_tuned_ridge_far_below_the_curve_does_not_flatten_it(ax):
    model = proofs.AlphaModel([19.9, 0], 100, counts=[1, 199], keep=0.25, ridge=0.01)
    labels = drawn(plots.alpha_error(model, trials=0, printed=False, ax=ax))
    assert f"tuned ridge: {model.optimal_alpha().tuned_ridge.error:.1g}, off scale" in labels
    assert ax.get_ylim()[0] > labels["corrected"][:, 1].min() / 100


@pytest.mark.parametrize("keep", [0.5, 1])
def test_the_figure_on_data_shows_leave_one_out_and_the_choice(ax, keep):
    y = np.arange(40) % 2
    model = proofs.AlphaModel.from_data(
        np.random.default_rng(0).normal(y[:, None] - 5, size=(40, 3)), y, keep=keep
    )
    lines, best = drawn(plots.alpha_on_data(model, ax=ax)), model.optimal_alpha()
    alphas, errors = ax.containers[0][0].get_xydata().T
    assert errors == pytest.approx(model.test_error(alphas))
    assert lines[f"chosen, α = {best.alpha:.3g}"].tolist() == [[best.alpha, best.error]]
    assert ("formula (optimistic)" in lines) == (keep < 1)


def test_the_distribution_and_its_largest_gap(ax):
    lines = drawn(plots.distribution(NETWORK, [1, 1], keep="4/5", ax=ax))
    assert lines["exact: 4 values"][1:-1] == pytest.approx(np.array([[0, 0.04], [1, 0.2], [2, 0.36], [3, 1]]))
    assert "normal: mean 2.4, s.d. 0.894" in lines
    assert f"largest gap: {math.erfc(-0.6 / math.sqrt(1.6)) / 2 - 0.36:.3g}" in lines


def test_a_constant_output_one_of_several_and_balls():
    assert "exact: 1 value" in drawn(plots.distribution(NETWORK, [1, 1], keep=1, ax=Figure().subplots()))
    two = proofs.Network([[[1, 2]], [[1], [0]]], activation="tanh", dropout="units")
    for output, label in enumerate(["exact: 4 values", "exact: 1 value"]):
        assert label in drawn(
            plots.distribution(two, [1, 1], keep=0.5, output=output, ax=Figure().subplots())
        )
    with pytest.raises(proofs.InputError, match="output must pick one of the network's 2"):
        plots.distribution(two, [1, 1], keep=0.5)


def test_without_axes_new_ones_are_made():
    matplotlib.use("agg")
    from matplotlib import pyplot

    ax = plots.distribution(NETWORK, [1, 1], keep=0.5)
    assert ax.figure is pyplot.gcf()
    pyplot.close(ax.figure)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plots.alpha_error(MODEL, error="validation"), "error must be"),
        (lambda: plots.alpha_error([1]), "model must be"),
        (lambda: plots.alpha_on_data(MODEL), "from_data"),
        (lambda: plots.alpha_error(MODEL, alphas=[]), "alphas is empty"),
        (lambda: plots.alpha_error(MODEL, alphas=range(10**12)), "past the limit"),
        (lambda: plots.alpha_error(MODEL, trials=0, ax="left"), "ax must be one"),
        (lambda: plots.alpha_error(MODEL, trials=0, error="both", ax=Figure().subplots()), "a pair"),
        (lambda: plots.alpha_gain(MODEL, keep=[0.5], drop=[0.5]), "not both"),
        (lambda: plots.alpha_gain(MODEL, keep=[0.5] * 99, ridge=[1] * 99), "limit"),
        (lambda: plots.rademacher([[1]], width=2, keep=0.5, **RELU), "exactly one of width"),
        (lambda: plots.rademacher([[1]], width=[1.5], keep=0.5, **RELU), "width must be"),
        (lambda: plots.rademacher([[1]], width=[1], depth=10**9, keep=0.5, **RELU), "limit"),
        (lambda: plots.rademacher([[1]], width=[1], keep=sp.Symbol("rho"), **RELU), "keep must be"),
        (lambda: plots.distribution(NETWORK, [1, 1], keep=sp.Symbol("rho")), "not symbols"),
        (lambda: plots.distribution(MODEL, [1], keep=0.5), "network must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(proofs.ProofsError, match=message):
        call()


@pytest.mark.parametrize(("suffix", "start"), [("PNG", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_the_command_writes_the_same_file_every_time(tmp_path, suffix, start):
    paths = [tmp_path / f"{name}.{suffix}" for name in ("first", "second")]
    for path in paths:
        arguments = ["plot", "gain", *MEAN, "--keep", "0.25,0.5", "--ridge", "1", "-o", str(path)]
        assert CliRunner().invoke(app, arguments).output == f"Wrote {path}\n"
    assert paths[0].read_bytes().startswith(start)
    assert paths[0].read_bytes() == paths[1].read_bytes()


@pytest.mark.parametrize(
    "arguments",
    [
        ["alpha", *MEAN, "--drop", "3/4", "--trials", "2", "--between", "-1", "5/2"],
        ["rademacher", "--activation", "relu", "--dropout", "both", "--width", "2", "--keep", "0.2,0.8"],
    ],
)
def test_each_command_draws(tmp_path, arguments):
    assert CliRunner().invoke(app, ["plot", *arguments, "-o", str(tmp_path / "figure.png")]).exit_code == 0
    assert (tmp_path / "figure.png").stat().st_size > 10_000


@pytest.mark.parametrize(
    ("name", "trials", "message"),
    [("old.png", 1, "trials"), ("old.gif", 0, "--output"), ("no/old.png", 0, "Cannot write")],
)
def test_a_failure_leaves_the_old_file(tmp_path, name, trials, message):
    (tmp_path / "old.png").write_text("old")
    result = run("plot", "alpha", *MEAN, "--keep", 0.5, "--trials", trials, "-o", name, cwd=tmp_path)
    assert result.returncode == 2 and message in result.stderr and "Traceback" not in result.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.png", "old")]


def test_the_command_module_loads_nothing_heavy():
    code = "import sys, proofs.cli.plot; sys.exit(bool({'numpy', 'sympy', 'matplotlib'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
