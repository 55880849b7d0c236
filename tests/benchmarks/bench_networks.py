"""Dropout networks.

Weights are Gaussian float32, and each time includes building the network. Our results are exact; those of
NumPy and ProbLog are floats.
"""

import itertools
import json
import math
import subprocess
import sys
import tempfile
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import sympy as sp
from problog import get_evaluatable
from problog.program import PrologString
from safetensors.numpy import save_file

import proofs
from proofs.networks.network import Network
from tests.benchmarks.harness import Comparison

KEEP = Fraction(2, 3)
RHO = sp.Symbol("rho")
BLOCK_BITS = 14
ACTIVATIONS = {"relu": lambda t: np.maximum(t, 0), "tanh": np.tanh, "identity": lambda t: t}


class Job:
    def __init__(self, shape, activation, dropout):
        widths, generator = list(map(int, shape.split("-"))), np.random.default_rng(41)
        self.weights = [
            (generator.standard_normal((outputs, inputs)) / math.sqrt(inputs)).astype(np.float32)
            for inputs, outputs in itertools.pairwise(widths)
        ]
        self.x = generator.standard_normal(widths[0]).astype(np.float32)
        self.activation, self.dropout = activation, dropout
        self.name = f"{activation} {shape}, dropped {dropout}"

    def network(self):
        return Network(self.weights, activation=self.activation, dropout=self.dropout)

    def moments(self, keep=KEEP):
        summary = self.network().summary(self.x, keep=keep)
        return summary.mean[0], summary.variance[0]

    def call(self, method, *arguments, keep=KEEP):
        return getattr(self.network(), method)(self.x, *arguments, keep=keep)

    def mask_sizes(self):
        return [matrix.size if self.dropout == "weights" else matrix.shape[1] for matrix in self.weights]

    def forward(self, masks):
        """One output for each row of each layer's masks."""
        units = self.x.astype(float)[None]
        for matrix, mask in zip(self.weights, masks, strict=True):
            if self.dropout == "weights":
                sums = np.einsum("nji,ni->nj", mask.reshape(-1, *matrix.shape) * matrix.astype(float), units)
            else:
                sums = (mask * units) @ matrix.T
            units = ACTIVATIONS[self.activation](sums)
        return sums[:, 0]

    def outcomes(self):
        """Every mask, in blocks that fit the cache: the outputs, and how many entries each mask keeps."""
        sizes = self.mask_sizes()
        low = min(BLOCK_BITS, sum(sizes))
        masks = ((np.arange(1 << low)[:, None] >> np.arange(sum(sizes))) & 1).astype(float)
        kept = masks.sum(axis=1).astype(int)
        for high in itertools.product((0, 1), repeat=sum(sizes) - low):
            masks[:, low:] = high
            yield self.forward(np.split(masks, np.cumsum(sizes)[:-1], axis=1)), kept + sum(high)

    def chances(self):
        kept = np.arange(sum(self.mask_sizes()) + 1)
        return float(KEEP) ** kept * float(1 - KEEP) ** kept[::-1]


def enumerated(job, orders=(1, 2)):
    chances = job.chances()
    return sum(np.array([chances[kept] @ outputs**n for n in orders]) for outputs, kept in job.outcomes())


def enumerated_moments(job):
    mean, square = enumerated(job)
    return mean, square - mean**2


def enumerated_gap(job):
    scaled = job.forward([np.full((1, size), float(KEEP)) for size in job.mask_sizes()])
    return enumerated(job, [1]) - scaled


def enumerated_polynomials(job):
    bits = sum(job.mask_sizes())
    sums = sum(
        np.array([np.bincount(kept, outputs**n, bits + 1) for n in (1, 2)])
        for outputs, kept in job.outcomes()
    )
    basis = [sp.Poly(RHO, RHO) ** k * sp.Poly(1 - RHO, RHO) ** (bits - k) for k in range(bits + 1)]
    mean, square = (
        sum(term * sp.Rational(value) for term, value in zip(basis, row, strict=True)) for row in sums
    )
    return mean.as_expr(), (square - mean**2).as_expr()


def enumerated_distribution(job):
    outputs, kept = map(np.concatenate, zip(*job.outcomes(), strict=True))
    values, places = np.unique(outputs, return_inverse=True)
    return values, np.bincount(places, job.chances()[kept])


def by_problog(job, independent):
    """From the laws of the output's terms and of their pairs: ProbLog takes over a minute for the output's.

    If the terms are known to be ``independent``, the pairs are not needed.
    """
    (first, last), keep = job.weights, float(KEEP)
    facts = [f"term({j},{i},{float(w) * float(job.x[i])!r})." for (j, i), w in np.ndenumerate(first)]
    facts += [f"out({j},{float(w)!r})." for j, w in enumerate(last[0])]
    rules = f"""
        {keep}::m(J,I) :- term(J,I,_).
        {keep}::r(J) :- out(J,_).
        sum(_,0,0.0).
        sum(J,N,S) :- N > 0, I is N - 1, sum(J,I,A), term(J,I,T), m(J,I), S is A + T.
        sum(J,N,S) :- N > 0, I is N - 1, sum(J,I,S), \\+m(J,I).
        unit(J,V) :- out(J,W), r(J), sum(J,{len(job.x)},S), S > 0, V is W * S.
        pair(J,K,V) :- unit(J,A), unit(K,B), J < K, V is A * B.
    """

    def law(query):
        program = PrologString("\n".join([*facts, rules, f"query({query})."]))
        return get_evaluatable().create_from(program).evaluate().items()

    means, square = np.zeros(len(first)), 0
    for term, chance in law("unit(_,_)"):
        means[int(term.args[0])] += float(term.args[1]) * chance
        square += float(term.args[1]) ** 2 * chance
    for j, k in itertools.combinations(range(len(first)), 2):
        if independent:
            square += 2 * means[j] * means[k]
        else:
            square += 2 * sum(float(term.args[2]) * chance for term, chance in law(f"pair({j},{k},_)"))
    return means.sum(), square - means.sum() ** 2


def exact_covariances(job):
    """The means and second moments of each layer, in Python's integers, for an identity network."""

    def integers(array):
        scale = max(Fraction(float(value)).denominator for value in array.flat)
        return np.frompyfunc(int, 1, 1)(array.astype(float) * scale), scale

    (mean, scale), (kept, total) = integers(job.x), KEEP.as_integer_ratio()
    second = None
    for matrix in job.weights:
        matrix, size = integers(matrix)
        squares = mean * mean if second is None else second.diagonal()
        mean = matrix @ mean
        products = np.outer(mean, mean) if second is None else matrix @ second @ matrix.T
        second = products * kept**2 + (matrix * squares) @ matrix.T * (kept * (total - kept))
        mean, scale = mean * kept, scale * size * total
    return Fraction(mean[0], scale), Fraction(second[0, 0] - mean[0] ** 2, scale**2)


def by_sympy(job):
    """Expand the square, and replace each power of a mask by its mean."""
    units, masks = sp.Matrix(job.x), []
    for depth, matrix in enumerate(job.weights):
        masks += sp.symbols(f"r{depth}_:{len(units)}")
        units = matrix * units.multiply_elementwise(sp.Matrix(masks[-len(units) :]))
    terms = sp.Poly(units[0] ** 2, *masks).terms()
    return sp.expand(sp.Add(*(factor * RHO ** sum(map(bool, powers)) for powers, factor in terms)))


def sampled(job, trials):
    generator, sizes = np.random.default_rng(0), job.mask_sizes()
    block = max(1, 2**18 // sum(sizes))
    outputs = np.concatenate(
        [
            job.forward([generator.random((block, size), np.float32) < float(KEEP) for size in sizes])
            for _ in range(0, trials, block)
        ]
    )
    return outputs.mean(), outputs.std() / math.sqrt(len(outputs))


def monte_carlo(job, trials):
    mean = job.network().monte_carlo(job.x, keep=KEEP, trials=trials).mean
    return mean.value[0], mean.stderr[0]


def refused(job):
    try:
        job.moments()
    except proofs.LimitError:
        return
    raise SystemExit(f"{job.name} was not refused")


def command(job):
    with tempfile.TemporaryDirectory() as folder:
        save_file({f"{n}.weight": matrix for n, matrix in enumerate(job.weights)}, f"{folder}/w.safetensors")
        np.save(f"{folder}/x.npy", job.x)
        arguments = f"moments w.safetensors --x x.npy --activation {job.activation} --dropout {job.dropout}"
        line = [
            Path(sys.executable).with_name("dropout-proofs"),
            *arguments.split(),
            f"--keep={KEEP}",
            "--json",
        ]
        output = json.loads(subprocess.run(line, cwd=folder, capture_output=True, check=True).stdout)[
            "outputs"
        ][0]
    return [Fraction(output[name]["exact"]) for name in ("mean", "variance")]


def close(ours, theirs):
    floats = ([float(sp.S(value).subs(RHO, KEEP)) for value in side] for side in (ours, theirs))
    return np.allclose(*floats, rtol=1e-8, atol=1e-12)


def against_numpy(feature, ours, baseline, target=2, agree=close):
    return Comparison(
        feature=feature,
        ours=ours,
        baseline=baseline,
        baseline_name="NumPy enumeration",
        agree=agree,
        target=target,
    )


def comparisons():
    small = Job("5-4-1", "relu", "weights")
    yield against_numpy(
        f"Mean and variance, {small.name}", small.moments, partial(enumerated_moments, small), 100
    )
    for name, independent in ("ProbLog", False), ("ProbLog, given our split into independent units", True):
        yield Comparison(
            feature=f"Mean and variance, {small.name}",
            ours=small.moments,
            baseline=partial(by_problog, small, independent),
            baseline_name=name,
            agree=close,
            target=2 if independent else 100,
        )
    for job in (
        Job("10-10-1", "relu", "units"),
        Job("7-7-7-1", "relu", "units"),
        Job("3-3-2-1", "relu", "weights"),
        Job("4-4-1", "tanh", "weights"),
    ):
        yield against_numpy(f"Mean and variance, {job.name}", job.moments, partial(enumerated_moments, job))
    for job in (
        Job("26-26-1", "relu", "weights"),
        Job("16-64-1", "relu", "units"),
        Job("12-12-12-1", "relu", "units"),
        Job("12-12-1", "relu", "both"),
        Job("22-260-1", "relu", "weights"),
        Job("14-640-1", "relu", "units"),
    ):
        yield Comparison(feature=f"Mean and variance, {job.name}", ours=job.moments, seconds=60)

    linear = Job("784-256-256-1", "identity", "units")
    yield Comparison(
        feature=f"Mean and variance, {linear.name}",
        ours=linear.moments,
        baseline=partial(exact_covariances, linear),
        baseline_name="covariances in Python integers",
        agree=lambda ours, theirs: ours == theirs,
        target=2,
        seconds=10,
    )
    for job in Job("784-256-256-1", "identity", "weights"), Job("7840-256-256-1", "identity", "both"):
        yield Comparison(feature=f"Mean and variance, {job.name}", ours=job.moments, seconds=10)
    large = Job("784-256-256-10", "relu", "units")
    yield Comparison(
        feature=f"Mean and variance, {large.name} in the last layer",
        ours=partial(large.moments, [1, 1, KEEP]),
        seconds=10,
    )
    yield Comparison(feature=f"A refusal, {large.name}", ours=partial(refused, large), seconds=1)
    yield Comparison(feature=f"`cost`, {large.name}", ours=partial(large.call, "cost"), seconds=1)

    job = Job("4-4-1", "relu", "weights")
    yield against_numpy(
        f"Polynomials in keep, {job.name}", partial(job.moments, RHO), partial(enumerated_polynomials, job)
    )
    yield against_numpy(f"E f⁶, {job.name}", partial(job.call, "moment", 6), partial(enumerated, job, [6]))
    yield against_numpy(f"`gap`, {job.name}", partial(job.call, "gap"), partial(enumerated_gap, job))
    yield against_numpy(
        f"`distribution`, {small.name}",
        partial(small.call, "distribution"),
        partial(enumerated_distribution, small),
        agree=lambda law, table: close(
            [sum(f**2 * p for (f,), p in law.items())], [table[0] ** 2 @ table[1]]
        ),
    )

    symbolic = Job("4-4-1", "identity", "units")
    symbolic.weights = [sp.Matrix(sp.symarray(f"w{n}", m.shape)) for n, m in enumerate(symbolic.weights)]
    symbolic.x = sp.symbols("x:4")
    yield Comparison(
        feature=f"E f² with symbolic weights, {symbolic.name}",
        ours=partial(symbolic.call, "moment", 2, keep=RHO),
        baseline=partial(by_sympy, symbolic),
        baseline_name="SymPy expansion",
        agree=lambda ours, theirs: ours[0] == theirs,
        target=2,
    )

    for job, trials in (small, 10**6), (large, 20_000), (Job("784-256-10", "relu", "weights"), 1_000):
        yield Comparison(
            feature=f"`monte_carlo`, {trials:,} trials, {job.name}",
            ours=partial(monte_carlo, job, trials),
            baseline=partial(sampled, job, trials),
            baseline_name="NumPy sampling",
            agree=lambda ours, theirs: abs(ours[0] - theirs[0]) < 5 * math.hypot(ours[1], theirs[1]),
            target=2,
        )
    yield against_numpy(
        f"`dropout-proofs moments`, {small.name}", partial(command, small), partial(enumerated_moments, small)
    )
    yield Comparison(
        feature=f"`dropout-proofs moments`, {linear.name}", ours=partial(command, linear), seconds=10
    )
