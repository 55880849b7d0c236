"""Moments and claims"""

import itertools
import math
from fractions import Fraction

import sympy as sp
import sympy.stats
import z3  # noqa: F401  (loaded before the fork, so that no call is timed on imports)

from proofs import E, Var, check, enumerate_masks, mask, relu
from tests.benchmarks.harness import Comparison
from tests.claims.names import d, eq, i, linear, masked, norm, r, rho, s, total, x

LARGEST_FOR_SYMPY = 11
"""The most masks for which sympy.stats finishes the variance within a minute."""


def by_sympy_stats(size):
    masks = [sympy.stats.Bernoulli(f"r{at}", rho) for at in range(size)]
    return sympy.stats.variance(sum(kept * x[at + 1] for at, kept in enumerate(masks)))


def same_polynomial(ours, theirs):
    return sp.expand(ours.doit() - theirs) == 0


def weights(size):
    return [Fraction((-1) ** at * (at * at + 3), 7) for at in range(size)]


def by_enumerator(size):
    masks = mask("g", keep="2/3")
    return enumerate_masks(E(relu(sum(masks[at] * weight for at, weight in enumerate(weights(size))))))


def by_fraction_loop(size):
    chance = [Fraction(2**kept, 3**size) for kept in range(size + 1)]
    values = weights(size)
    return sum(
        chance[sum(kept)] * max(sum(itertools.compress(values, kept)), 0)
        for kept in itertools.product((0, 1), repeat=size)
    )


CLAIMS = {
    "proves the variance of a masked sum": eq(Var(masked), rho * (1 - rho) * norm),
    "refutes a wrong variance": eq(Var(masked), rho**2 * norm),
    "refutes it at d = 784": eq(Var(masked.subs(d, 784)), rho * norm.subs(d, 784)),
    "proves Jensen's inequality for ReLU": E(relu(masked)) >= relu(rho * linear),
    "proves Khintchine's inequality": E(abs(total(s[i] * r[i] * x[i]))) <= sp.sqrt(rho * norm),
    "refutes a claim that fails from d = 9": eq(
        E(masked), rho * linear + math.prod(d - at for at in range(1, 9))
    ),
    "supports Hoeffding's lemma": E(sp.exp(total(s[i] * x[i]))) <= sp.exp(norm / 2),
    "gives up on 200 masks under tanh": E(sp.tanh(total(mask("g", keep="1/2")[i] * i, 200) / 10**5))
    <= sp.S(1) / 2,
}


def comparisons():
    for power in (2, 4, 6, 12):
        yield Comparison(
            feature=f"Moment {power} of a masked sum, symbolic d",
            ours=lambda power=power: E(masked**power).doit(),
            seconds=1 if power <= 6 else None,
        )
    for size, target in ((4, 2), (LARGEST_FOR_SYMPY, 100)):
        yield Comparison(
            feature=f"Variance of a sum of {size} masks",
            ours=lambda size=size: Var(masked.subs(d, size)).doit(),
            baseline=lambda size=size: by_sympy_stats(size),
            baseline_name="`sympy.stats`",
            agree=same_polynomial,
            target=target,
        )
    for size in (8, 16, 20):
        yield Comparison(
            feature=f"`enumerate_masks`, ReLU of {size} masks",
            ours=lambda size=size: by_enumerator(size),
            baseline=lambda size=size: by_fraction_loop(size),
            baseline_name="`Fraction` loop",
            agree=lambda ours, theirs: ours == theirs,
            target=2,
        )
    for name, claim in CLAIMS.items():
        yield Comparison(feature=f"`check` {name}", ours=lambda claim=claim: check(claim))
