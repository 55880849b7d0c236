"""q(z), the α-dropout formulas, the training error and the figures"""

import io
from functools import partial

import mpmath
import numpy as np
import scipy.optimize  # noqa: F401  (loaded before the fork, so that neither side is timed on imports)
import sympy as sp
from matplotlib.figure import Figure

import proofs
from proofs import plots
from proofs.alpha import definitions, reference_simulator
from proofs.alpha.formulas import Formulas
from tests.benchmarks.harness import Comparison

FIGURE = proofs.AlphaModel([2, 2, -2, -2] + [0] * 121, 2000, keep=0.25, ridge=0.01)


def spread(p):
    mu = np.random.default_rng(p).normal(0, 2 / np.sqrt(p), p)
    return proofs.AlphaModel(mu, 2 * p, keep=0.5, ridge=0.1)


def stable_numpy(z, c):
    linear = 1 + z - c
    root = np.sqrt(linear**2 + 4 * z * c)
    return np.where(linear > 0, 2 / (linear + root), (root - linear) / (2 * z * c))


def uncached_formulas():
    definitions._names_in.cache_clear()
    return Formulas("corrected")


def derivative_by_sympy():
    f = uncached_formulas()
    return sp.sqrt(f.nu).diff(f.alpha)


def slope_by_mpmath(model, alpha):
    """∂m/∂α at 30 digits, by mpmath's numerical derivative of the O(p) formula."""
    context = mpmath.MPContext()
    context.dps = 35
    keep, ridge, c = (context.mpf(x.numerator) / x.denominator for x in (model.keep, model.ridge, model.c))
    e = 1 + (c - ridge - 1 + context.sqrt((c - ridge - 1) ** 2 + 4 * ridge * c)) / (2 * ridge)
    squares = [context.mpf(repr(x)) ** 2 for x in model.mu.tolist() if x]

    def mean(x):
        a, b = (share / (1 + x**2 * (1 - keep)) for share in (keep, 1 - keep))
        total = context.fsum(square / ((1 + b * square) / e + ridge) for square in squares)
        return context.sqrt(a) * total / (e + a * total)

    return float(context.diff(mean, alpha))


def simulated(model, alpha, trials):
    rng, options = np.random.default_rng(0), {"keep": float(model.keep), "ridge": float(model.ridge)}
    return [
        reference_simulator.trial(model.mu, n=model.class_sizes, alpha=alpha, rng=rng, **options)
        for _ in range(trials)
    ]


def simulated_training_error(model, trials):
    return np.mean([trial.train_error for trial in simulated(model, 1, trials)])


def saved(draw):
    figure = Figure(layout="constrained")
    draw(ax=figure.subplots())
    figure.savefig(io.BytesIO())


def plain_error_figure(ax):
    alphas = np.linspace(0, 10, 11)
    errors = np.array([[trial.test_error for trial in simulated(FIGURE, alpha, 40)] for alpha in alphas])
    ax.errorbar(alphas, errors.mean(axis=1), 2 * errors.std(axis=1) / np.sqrt(40))
    ax.semilogy(alphas, FIGURE.test_error(alphas))


def comparisons():
    for size in (1_000, 100_000, 1_000_000):
        z = np.logspace(-12, 16, size)
        yield Comparison(
            feature=f"stieltjes at {size:,} points",
            ours=partial(proofs.stieltjes, z, c=2),
            baseline=partial(stable_numpy, z, 2),
            baseline_name="two-branch NumPy, real z only",
            agree=partial(np.allclose, rtol=1e-13, atol=0),
            target=2,
        )
    yield Comparison(
        feature="∂√ν/∂α for any p",
        ours=lambda: bool(uncached_formulas().dsqrt_nu_dalpha),
        baseline=lambda: bool(derivative_by_sympy()),
        baseline_name="sympy.diff of the written-out ν",
        target=2,
    )
    for p in (10, 1_000, 10_000):
        yield Comparison(
            feature=f"∂m/∂α to 30 digits, {p:,} distinct entries",
            ours=lambda p=p: float(proofs.formulas().evaluate("dm_dalpha", spread(p), 2)),
            baseline=lambda p=p: slope_by_mpmath(spread(p), 2),
            baseline_name="mpmath.diff",
            agree=partial(np.isclose, rtol=1e-14, atol=0),
            target=2,
        )
    for name, model, trials in [
        ("Figure 2", FIGURE, 100),
        ("p = 100", spread(100), 100),
        ("p = 1,000", spread(1000), 10),
    ]:
        yield Comparison(
            feature=f"train_error, {name}",
            ours=partial(model.train_error, 1),
            baseline=partial(simulated_training_error, model, trials),
            baseline_name=f"{trials} simulated training sets",
            agree=partial(np.isclose, rtol=0.1),
            target=2,
        )
    yield Comparison(feature="train_error, p = 100,000", ours=partial(spread(100_000).train_error, 1))
    yield Comparison(
        feature="plots.alpha_error, Figure 2",
        ours=partial(saved, partial(plots.alpha_error, FIGURE)),
        baseline=partial(saved, plain_error_figure),
        baseline_name="a NumPy loop and Matplotlib",
        target=2,
    )
    yield Comparison(
        feature="plots.alpha_gain, 35 cells", ours=partial(saved, partial(plots.alpha_gain, FIGURE))
    )
    widths = partial(
        plots.rademacher, [[1]] * 8, width=[1, 4, 16, 64], activation="relu", dropout="weights", keep=0.5
    )
    yield Comparison(feature="plots.rademacher, widths to 64", ours=partial(saved, widths))
    network = proofs.Network([np.sqrt(np.arange(2, 14))], activation="identity", dropout="units")
    yield Comparison(
        feature="plots.distribution, 12 masks",
        ours=partial(saved, partial(plots.distribution, network, [1] * 12, keep=0.5)),
    )
    yield Comparison(
        feature="the α-dropout catalog",
        ours=lambda: [str(entry.verify().status) for entry in proofs.entries("seddik/")],
        seconds=25,
    )
