"""The optimal α, and the simulator."""

import subprocess
import sys
from functools import partial

import numpy as np
from scipy.linalg import solve
from scipy.optimize import minimize_scalar
from scipy.special import ndtr

from proofs import AlphaModel
from tests.benchmarks.harness import Comparison
from tests.cli.running import run
from tests.solver.oracle import precise_limit

KEEP, RIDGE, DIGITS = 0.25, 0.01, 50
FIGURE = np.array([2.0, 2, -2, -2] + [0] * 121)
FIRST_CALL = "proofs.AlphaModel([2, 2, -2, -2] + [0] * 121, 2000, keep=0.25, ridge=0.01).optimal_alpha()"


def spiked(p):
    """Distinct entries: three large ones, so that the best α is not 0, among many small ones."""
    rng = np.random.default_rng(p)
    return np.concatenate([rng.uniform(1.5, 3, 3), rng.normal(size=p - 3) / np.sqrt(p)])


def scan_points(n):
    return np.sinh(np.linspace(-4 if isinstance(n, tuple) else 0, 4, 64))


def mpmath_solver(mu, n, keep=KEEP, digits=DIGITS):
    """A 64-point scan, then ``findroot`` on a complex-step derivative, at one evaluation a step."""
    model = {"values": mu.tolist(), "counts": [1] * len(mu), "n": n, "keep": keep, "ridge": RIDGE}
    context, moments = precise_limit(digits + 5, **model)

    def ratio(alpha):
        mean, variance = moments(alpha)
        return variance / mean**2

    grid = [context.mpf(alpha) for alpha in scan_points(n)]
    place = min(range(len(grid)), key=lambda index: ratio(grid[index]))
    step = context.mpf(10) ** -digits
    slope = lambda alpha: ratio(context.mpc(alpha, step)).imag / step  # noqa: E731
    return context.nstr(context.findroot(slope, (grid[place], grid[place + 1])), digits, strip_zeros=False)


def numpy_margin(mu, n, ridge=RIDGE):
    minus, plus = n if isinstance(n, tuple) else (n / 2, n / 2)
    c, ybar, squares = len(mu) / (minus + plus), (plus - minus) / (plus + minus), mu * mu
    q = 2 / (1 + ridge - c + np.sqrt((c - ridge - 1) ** 2 + 4 * ridge * c))
    load, tau, kappa = 1 + c * q, c * q * q, 1 - ybar**2
    gain = load**2 - tau

    def margin(alpha):
        a, b = np.array([KEEP, 1 - KEEP]) / (1 + alpha**2 * (1 - KEEP))
        spread = 1 + b * (squares - 2 * alpha * ybar * mu if ybar else squares)
        resolvent = 1 / (spread / load + ridge)
        first = squares * resolvent
        s2, s3 = first @ resolvent, (first * resolvent) @ spread
        return first.sum() / np.sqrt(s2 + tau * s3 / gain + tau * load**2 / (gain * kappa * a))

    return margin


def numpy_solver(mu, n):
    margin, grid = numpy_margin(mu, n), scan_points(n)
    place = np.argmax([margin(alpha) for alpha in grid])
    bounds = grid[max(place - 1, 0)], grid[place + 1]
    return minimize_scalar(lambda alpha: -margin(alpha), bounds=bounds, method="bounded").x


def numpy_loop(mu, n, alphas, trials):
    """Draws each training set once, and refits it at every α."""
    errors = np.empty((trials, 2, len(alphas)))
    labels = np.repeat([-1.0, 1.0], n // 2)
    for row, seed in zip(errors, np.random.SeedSequence(0).spawn(trials), strict=True):
        rng = np.random.default_rng(seed)
        clean = np.outer(mu, labels) + rng.standard_normal((len(mu), n))
        kept = rng.random(clean.shape) < KEEP
        for place, alpha in enumerate(alphas):
            x = np.where(kept, clean, alpha)
            x -= x.mean(axis=1, keepdims=True)
            x /= np.sqrt(KEEP + alpha**2 * KEEP * (1 - KEEP))
            if len(mu) < n:
                w = solve(x @ x.T + n * RIDGE * np.eye(len(mu)), x @ labels, assume_a="pos")
            else:
                w = x @ solve(x.T @ x + n * RIDGE * np.eye(n), labels, assume_a="pos")
            row[:, place] = ndtr(-mu @ w / np.linalg.norm(w)), np.mean(labels * (w @ x) <= 0)
    return errors.mean(axis=0)[0]


def model(mu, n):
    return AlphaModel(mu, n, keep=KEEP, ridge=RIDGE)


def solved(mu, n, *, certify=True):
    best = model(mu, n).optimal_alpha(DIGITS, certify=certify)
    assert best.certified == certify
    return str(best.alpha)


def simulated(mu, n, alphas, trials):
    return model(mu, n).simulate(alphas, trials=trials).test_error.value


def python(code):
    return partial(subprocess.run, [sys.executable, "-c", code], check=True)


def comparisons():
    # The first calls import libraries and derive the polynomials; one row below times that.
    for n in (2000, (400, 1600)):
        solved(FIGURE + 1, n), solved(FIGURE + 1, n, certify=False), simulated(FIGURE, n, 1, 2)
    for p in (10, 100, 1000, 10_000):
        equal_target = None if p < 100 else 15 if p == 10_000 else 5
        for classes, n, target in (("equal", 4 * p, equal_target), ("unequal", (p, 4 * p), 1)):
            yield Comparison(
                feature=f"Certified α to 50 digits, {classes} classes, {p:,} distinct values",
                ours=partial(solved, spiked(p), n),
                baseline=partial(mpmath_solver, spiked(p), n),
                baseline_name="mpmath scan and `findroot`, uncertified",
                agree=lambda ours, theirs: ours[:45] == theirs[:45],
                target=target,
            )
    yield Comparison(
        feature="Certified α, equal classes, 100,000 distinct values",
        ours=partial(solved, spiked(100_000), 400_000),
    )
    yield Comparison(
        feature="Certified α to 1,000 digits, equal classes, 100 distinct values",
        ours=lambda: str(model(spiked(100), 400).optimal_alpha(1000).alpha),
        baseline=partial(mpmath_solver, spiked(100), 400, digits=1000),
        baseline_name="mpmath scan and `findroot`, uncertified",
        agree=lambda ours, theirs: ours[:990] == theirs[:990],
    )
    for p, n in ((1000, 4000), (10**6, 4 * 10**6), (10**6, (10**6, 4 * 10**6)), (10**7, 4 * 10**7)):
        yield Comparison(
            feature=f"`certify=False`, {'un' * isinstance(n, tuple)}equal classes, p = {p:,}",
            ours=partial(solved, spiked(p), n, certify=False),
            baseline=partial(numpy_solver, spiked(p), n),
            baseline_name="NumPy scan and SciPy's bounded minimizer",
            agree=lambda ours, theirs: abs(float(ours) - theirs) < 1e-4,
            target=10 if p == 10**6 else None,
        )
    alphas = np.linspace(0, 5, 50)
    for mu, n, trials in ((FIGURE, 2000, 10), (spiked(800), 400, 3), (spiked(400), 6000, 2)):
        yield Comparison(
            feature=f"`simulate` at 50 values of α, p = {len(mu)}, n = {n:,}, {trials} trials",
            ours=partial(simulated, mu, n, alphas, trials),
            baseline=partial(numpy_loop, mu, n, alphas, trials),
            baseline_name="NumPy loop on shared draws",
            agree=np.allclose,
            target=8,
        )
    many = np.linspace(0, 5, 10_000)
    yield Comparison(
        feature="`test_error` at 10,000 values of α, p = 125",
        ours=lambda: model(FIGURE, 2000).test_error(many),
        baseline=lambda: ndtr(-np.array(list(map(numpy_margin(FIGURE, 2000), many)))),
        baseline_name="NumPy loop",
        agree=np.allclose,
    )
    keeps = [place / 25 for place in range(1, 21)]
    yield Comparison(
        feature="`sweep` over 20 keep probabilities, 100 distinct values",
        ours=lambda: model(spiked(100), 400).sweep(keep=keeps, digits=DIGITS),
        baseline=lambda: [mpmath_solver(spiked(100), 400, keep) for keep in keeps],
        baseline_name="mpmath scan and `findroot`, uncertified",
    )
    yield Comparison(
        feature="`optimal_alpha_and_ridge`, unequal classes, p = 1,000",
        ours=lambda: model(spiked(1000), (100, 4000)).optimal_alpha_and_ridge(),
    )
    for mu, n in ((FIGURE, 2000), (spiked(10_000), 40_000)):
        yield Comparison(
            feature=f"`recommended`, with its optimum, p = {len(mu):,}, n = {n:,}",
            ours=lambda mu=mu, n=n: model(mu, n).optimal_alpha().recommended,
        )
    yield Comparison(
        feature="`dropout-proofs alpha --mu`, the paper's Figure 2, with its advice",
        ours=lambda: run("alpha", "--mu", "2x2,-2x2,0x121", "--n", 2000, "--keep", KEEP).check_returncode(),
    )
    yield Comparison(
        feature="A first `optimal_alpha()` in a new process",
        ours=python(f"import proofs; {FIRST_CALL}"),
        baseline=python("import flint, mpmath, numpy, sympy"),
        baseline_name="importing its libraries",
        target=0.5,
    )
