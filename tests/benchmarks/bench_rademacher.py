"""Rademacher complexity and its bounds."""

import itertools
import math
from collections import Counter
from fractions import Fraction
from functools import partial

import numpy as np
import sympy as sp
from scipy.stats import binom

import proofs
from proofs import bounds, rademacher
from tests.benchmarks.harness import Comparison
from tests.rademacher import oracle

RATES = {
    "units": lambda keep: (keep, keep),
    "weights": lambda keep: (1, keep**2),
    "both": lambda keep: (keep, keep**3),
}
"""The rate of the masks that all units of one hidden layer share, and that of a unit's own."""


def gaussian(rows, columns):
    return np.random.default_rng(rows * columns).normal(size=(rows, columns)).astype(np.float32)


def close(tolerance):
    return lambda ours, theirs: math.isclose(float(ours), float(theirs), rel_tol=tolerance)


def binomial(count, rate):
    return [math.comb(count, j) * rate**j * (1 - rate) ** (count - j) for j in range(count + 1)]


def order_statistics_in_fractions(n, width, dropout, keep):
    shared, own = RATES[dropout](keep)
    laws, total = [binomial(count, own) for count in range(n + 1)], 0
    for arrived, chance in enumerate(binomial(n, shared)):
        for minus in range(arrived // 2 + 1 if chance else 0):
            law = Counter()
            for (i, p), (j, q) in itertools.product(enumerate(laws[arrived - minus]), enumerate(laws[minus])):
                law[abs(i - j)] += p * q
            mean = sum(1 - below**width for below in itertools.accumulate(law[v] for v in range(len(law))))
            total += chance * math.comb(arrived, minus) * (1 + (2 * minus < arrived)) * mean / 2**arrived
    return total / n


def simulated(n, width, dropout, keep, trials):
    generator, (shared, own) = np.random.default_rng(0), RATES[dropout](keep)
    arrived = generator.binomial(n, shared, (trials, 1))
    plus, shape = generator.binomial(arrived, 0.5), (trials, width)
    counts = generator.binomial(plus, own, shape) - generator.binomial(arrived - plus, own, shape)
    return np.abs(counts).max(axis=1).mean() / n


def linear_by_enumeration(sample, keep):
    """Exact, with no hidden layer."""
    rows, law = [[Fraction(float(x)) for x in row] for row in sample], Counter()
    for bits in itertools.product((0, 1), repeat=sample.size):
        chance = keep ** sum(bits) * (1 - keep) ** (len(bits) - sum(bits)) / 2 ** len(rows)
        for signs in itertools.product((-1, 1), repeat=len(rows)):
            sums = (
                sum(sign * on * x for sign, on, x in zip(signs, bits[j :: len(rows[0])], column, strict=True))
                for j, column in enumerate(zip(*rows, strict=True))
            )
            law[sum(total**2 for total in sums)] += chance
    return sp.Add(*(chance * sp.sqrt(square) for square, chance in law.items())) / len(rows)


def open_path_in_fractions(widths, keep):
    """The chain on the number of units that one input reaches through dropped weights."""
    law = {1: Fraction(1)}
    for width in (*widths, 1):
        above = Counter()
        for reached, chance in law.items():
            for count, p in enumerate(binomial(width, 1 - (1 - keep) ** reached)):
                above[count] += chance * p
        law = above
    return law[1]


def one_path_in_floats(n, keep):
    j = np.arange(1, n + 1)
    return binom.pmf(j, n, keep) @ (j * binom.pmf((j - 1) // 2, j - 1, 0.5)) / n


def on_a_grid(sample, widths, activation, dropout, directions):
    networks = oracle.path_networks(directions, widths)
    return oracle.complexity(sample, networks, activation=activation, dropout=dropout, keep=0.7)


def corrected_in_sympy(widths, n, keep):
    paths, p = 2 ** len(widths) * math.prod(widths), keep ** (len(widths) + 1)
    log = sp.log(2 * paths)
    free = sp.sqrt(keep**2 + keep * (1 - keep) / n)
    return sp.Min(sp.sqrt(paths * p / n), sp.sqrt(2 * p * log / n) + log / (3 * n), free)


def one_layer():
    for n, width, dropout, keep, fractions in [
        (8, 4, "units", "0.7", True),
        (50, 1000, "weights", "1/2", True),
        (30, 300, "units", "1/2", True),
        (50, 1000, "units", "1/2", False),
        (50, 1000, "both", "1/2", False),
        (50, 1000, "units", "0.9", False),
        (50, 1000, "both", "0.9", False),
        (50, 10_000, "weights", "1/2", False),
    ]:
        yield Comparison(
            feature=f"exact, x = 1, n = {n}, width {width:,}, dropped {dropout}, keep {keep}",
            ours=partial(
                rademacher, [[1]] * n, widths=(width,), activation="relu", dropout=dropout, keep=keep
            ),
            seconds=10,
            **{
                "baseline": partial(order_statistics_in_fractions, n, width, dropout, Fraction(keep)),
                "baseline_name": "the same formula in fractions",
                "agree": lambda ours, theirs: (ours.p, ours.q) == theirs.as_integer_ratio(),
                "target": 2,
            }
            if fractions
            else {},
        )
    for n, width, dropout in [(50, 1000, "both"), (500, 10_000, "weights")]:
        setting = {"widths": (width,), "activation": "relu", "dropout": dropout, "keep": 0.9}
        yield Comparison(
            feature=f"30 digits, x = 1, n = {n}, width {width:,}, dropped {dropout}, keep 0.9",
            ours=partial(rademacher, [[1]] * n, **setting, digits=30),
            baseline=partial(simulated, n, width, dropout, 0.9, 2 * 10**7 // width),
            baseline_name="NumPy simulation, 2 digits",
            agree=close(0.03),
            target=2,
        )


def samples():
    for sample in (gaussian(2, 2), gaussian(3, 3)):
        yield Comparison(
            feature=f"exact, no hidden layer, Gaussian sample of {sample.shape[0]} × {sample.shape[1]}",
            ours=partial(rademacher, sample, widths=(), activation="identity", dropout="units", keep=0.7),
            baseline=partial(linear_by_enumeration, sample, Fraction(7, 10)),
            baseline_name="enumeration in fractions and SymPy",
            agree=close(1e-14),
            target=2,
        )
    for shape, widths, activation, dropout in [
        ((3, 2), (2,), "relu", "weights"),
        ((4, 2), (2,), "relu", "units"),
        ((2, 2), (2, 1), "identity", "weights"),
        ((3, 1), (3,), "tanh", "weights"),
    ]:
        sample = gaussian(*shape)
        directions = oracle.circle(sample, 2000) if shape[1] == 2 else np.linspace(-1, 1, 2001)[:, None]
        yield Comparison(
            feature=f"{activation}, widths {widths}, dropped {dropout}, Gaussian sample of {shape[0]} × {shape[1]}",
            ours=partial(rademacher, sample, widths=widths, activation=activation, dropout=dropout, keep=0.7),
            baseline=partial(on_a_grid, sample, widths, activation, dropout, directions),
            baseline_name="NumPy enumeration on a grid of weights, 6 digits",
            agree=lambda ours, theirs: close(1e-5)(getattr(ours, "lower", ours), theirs),
            target=2,
        )
    for feature, sample, setting in [
        ("ReLU, width 100, Gaussian sample of 5 × 2", gaussian(5, 2), {"widths": (100,)}),
        ("ReLU, no masks, Gaussian sample of 10 × 3", gaussian(10, 3), {"widths": (4,), "keep": 1}),
        ("ReLU, widths (2, 2), Gaussian sample of 3 × 1", gaussian(3, 1), {"widths": (2, 2)}),
        ("ReLU, width 100, 20 draws from a law on ±1", [[1], [-1]], {"widths": (100,), "n": 20}),
        (
            "polynomial in keep, x = 1, n = 10, width 10",
            [[1]] * 10,
            {"widths": (10,), "keep": sp.Symbol("rho")},
        ),
    ]:
        setting = {"activation": "relu", "dropout": "weights", "keep": 0.7} | setting
        yield Comparison(feature=feature, ours=partial(rademacher, sample, **setting), seconds=10)


def chains():
    setting = {"activation": "relu", "dropout": "weights", "keep": 0.7}
    for widths in [(4,) * 3, (20,) * 10]:
        yield Comparison(
            feature=f"exact, one example, {len(widths)} layers of width {widths[0]}",
            ours=partial(rademacher, [[1]], widths=widths, **setting),
            baseline=partial(open_path_in_fractions, widths, Fraction(7, 10)),
            baseline_name="the same chain in fractions",
            agree=lambda ours, theirs: (ours.p, ours.q) == theirs.as_integer_ratio(),
            target=2,
        )
    yield Comparison(
        feature="30 digits, no hidden layer, x = 1, n = 100,000",
        ours=partial(rademacher, [[1]], widths=(), n=10**5, digits=30, **setting),
        baseline=partial(one_path_in_floats, 10**5, 0.7),
        baseline_name="SciPy in floats, no error bound",
        agree=close(1e-9),
        target=2,
    )


def closed_forms():
    keep = sp.Rational(9, 10)
    for widths, n in [((8, 8), 100), ((4096,) * 100, 10**7)]:
        setting = {"dropout": "units", "widths": widths, "n": n, "keep": keep}
        yield Comparison(
            feature=f"bounds.corrected, {len(widths)} layers",
            ours=partial(bounds.corrected, **setting),
            baseline=partial(corrected_in_sympy, widths, n, keep),
            baseline_name="the formulas typed into SymPy",
            agree=close(1e-12),
            target=2,
        )
        for call in (bounds.printed, bounds.compare):
            feature = f"bounds.{call.__name__}, {len(widths)} layers"
            yield Comparison(feature=feature, ours=partial(call, **setting), seconds=1)
    gap = partial(bounds.generalization, 0.1, n=1000, delta=0.05)
    yield Comparison(feature="bounds.generalization", ours=gap, seconds=1)


def comparisons():
    yield from itertools.chain(one_layer(), samples(), chains(), closed_forms())
    entries = proofs.entries("gao-zhou")
    yield Comparison(
        feature=f"all {len(entries)} entries on Gao and Zhou",
        ours=lambda: [entry.verify() for entry in entries],
        seconds=15,
    )
