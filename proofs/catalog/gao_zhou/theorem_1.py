"""Theorem 1, the generalization bound, and T6, which replaces it."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.catalog.gao_zhou.grounds import Link, case, counterexamples, largest, with_written_proof
from proofs.catalog.gao_zhou.instances import complexity_symbol
from proofs.catalog.relations import at_most, equal
from proofs.catalog.sources import GAO_ZHOU, OURS
from proofs.claims.verdict import Step, Verdict
from proofs.evaluate.functions import relu
from proofs.evaluate.reals import sign_of
from proofs.masks.moments import E
from proofs.masks.variables import mask
from proofs.networks.bounds.complexity import EXAMPLES
from proofs.networks.bounds.gap import DEVIATIONS, FAILURE, LOSS_BOUND, LOSS_SPAN, generalization

Losses = Sequence[tuple[int, int]]
"""For each hypothesis, its loss on each of two data points."""

a, b, u, v = sp.symbols("a b u v", real=True)
_SCOPE = "exact failure probabilities for one or two hypotheses on two data points"
_BELOW_ONE = (FAILURE < 1,)


def _binomial(count: int, chance: Fraction) -> Iterator[tuple[int, Fraction]]:
    return ((j, math.comb(count, j) * chance**j * (1 - chance) ** (count - j)) for j in range(count + 1))


def _empirical_complexity(losses: Losses, counts: tuple[int, int]) -> Fraction:
    sums = ([(2 * j - count, chance) for j, chance in _binomial(count, Fraction(1, 2))] for count in counts)
    best = (p * q * max(s * loss[0] + t * loss[1] for loss in losses) for (s, p), (t, q) in product(*sums))
    return sum(best, Fraction(0)) / sum(counts)


def _failure_probability(
    losses: Losses, chance: Fraction, n: int, empirical: bool, **bound: Any
) -> sp.Rational:
    law = dict(_binomial(n, chance))
    complexities = {j: _empirical_complexity(losses, (n - j, j)) for j in law}
    mean = sum(law[j] * complexities[j] for j in law)
    deviation = generalization(0, n=n, empirical=empirical, **bound)

    def fails(j: int) -> bool:
        gap = max((chance - Fraction(j, n)) * (second - first) for first, second in losses)
        return sign_of(sp.Rational(gap - 2 * (complexities[j] if empirical else mean)) - deviation) > 0

    return sp.Rational(sum(law[j] for j in law if fails(j)))


def _cases(deep: bool, version: str, *, low: int, empirical: Sequence[bool]) -> Iterator[Verdict]:
    sizes, deltas = ((1, 2, 3, 5, 10, 20), (2, 3, 6, 20, 100)) if deep else ((1, 8), (3, 6))
    classes = ([(1, low)], [(1, low), (low, 1)])
    for losses, chance, n, inverse, kind in product(classes, (5, 2), sizes, deltas, empirical):
        delta = sp.Rational(1, inverse)
        bound = {"delta": delta, "loss_range": (low, 1), "version": version}
        probability = _failure_probability(losses, Fraction(1, chance), n, kind, **bound)
        yield case(at_most(probability, delta), n=n, delta=delta, losses=losses)


def _eq_2(deep: bool) -> Verdict:
    loss, delta, limit = 1 - 2 * mask("z", keep=sp.Rational(1, 5)), sp.Rational(1, 6), sp.Rational(101, 100)
    bound = generalization(0, n=1, delta=delta, loss_range=(-limit, limit), version="printed")
    fails = relu(sp.sign(E(loss) - loss - bound, evaluate=False))
    return counterexamples(
        (
            "one hypothesis, so that the complexity is 0, with the loss −1 with probability 1/5 and "
            "otherwise 1; the left side is the probability that the bound fails",
            case(at_most(E(fails), delta), n=1, B=limit, delta=delta),
        ),
        scope="every loss with |ℓ| < B",
    )


def _eq_2_nonnegative(deep: bool) -> Verdict:
    smaller = DEVIATIONS["corrected", False].xreplace({LOSS_SPAN: LOSS_BOUND})
    link = Link(
        "the last term of T6 with c = B is the smaller",
        at_most(smaller**2, DEVIATIONS["printed", False] ** 2),
        _BELOW_ONE,
    )
    return with_written_proof([link], _cases(deep, "printed", low=0, empirical=[False]), scope=_SCOPE)


def _eq_3(deep: bool) -> Verdict:
    smaller = DEVIATIONS["corrected", True].xreplace({LOSS_SPAN: 2 * LOSS_BOUND})
    link = Link(
        "the last term of T6 with c = 2B is the smaller",
        at_most(smaller**2, DEVIATIONS["printed", True] ** 2),
        _BELOW_ONE,
    )
    return with_written_proof([link], _cases(deep, "printed", low=-1, empirical=[True]), scope=_SCOPE)


def _t6(deep: bool) -> Verdict:
    def exponent(empirical: bool) -> Link:
        difference = (1 + empirical) * LOSS_SPAN / EXAMPLES
        square = sp.Pow(DEVIATIONS["corrected", empirical], 2, evaluate=False)
        value = sp.Mul(2 / (EXAMPLES * difference**2), square, evaluate=False)
        text = f"with differences of {'2' * empirical}c/n, the exponent in McDiarmid's inequality gives δ"
        return Link(text, equal(value, sp.log(1 / FAILURE)), _BELOW_ONE)

    with_example, without = (largest([a + u, b + v]) + largest([a - u, b - v])) / 2, largest([a, b])
    links = (
        Link("one more example does not lower the mean supremum", at_most(without, with_example)),
        Link(
            "one more example raises it by at most c/2 if its centred losses u and v are within c/2 of 0",
            at_most(with_example, without + LOSS_SPAN / 2),
            [at_most(abs(u), LOSS_SPAN / 2), at_most(abs(v), LOSS_SPAN / 2)],
        ),
        exponent(False),
        exponent(True),
    )
    return with_written_proof(links, _cases(deep, "corrected", low=-1, empirical=[False, True]), scope=_SCOPE)


def _formula(version: str, empirical: bool) -> sp.Le:
    complexity = sp.Symbol("ℜ̂_n") if empirical else complexity_symbol()
    return at_most(sp.Symbol("R"), sp.Symbol("R̂") + 2 * complexity + DEVIATIONS[version, empirical])


ENTRIES = (
    Entry(
        id="gao-zhou/theorem-1-eq-2",
        title="Generalization from the complexity, for a signed loss",
        source=GAO_ZHOU,
        number="Theorem 1, Eq. 2",
        statement="With probability at least 1 − δ this bound on the risk holds for all weights, the "
        "complexity being that of the losses. The loss is bounded by B, which the paper's proof takes to "
        "mean |ℓ| < B.",
        check=_eq_2,
        formulas=lambda: [_formula("printed", False)],
        expected="refuted",
        corrected_by="gao-zhou/t6",
    ),
    Entry(
        id="gao-zhou/theorem-1-eq-2-nonnegative",
        title="Generalization from the complexity, for a loss in [0, B]",
        source=GAO_ZHOU,
        number="Theorem 1, Eq. 2",
        statement="The same bound, reading its hypothesis as a loss between 0 and B, with 0 < δ < 1.",
        check=_eq_2_nonnegative,
        formulas=lambda: [_formula("printed", False)],
        proof=(Step("It follows from T6 with c = B."),),
        expected="supported",
    ),
    Entry(
        id="gao-zhou/theorem-1-eq-3",
        title="Generalization from the empirical complexity",
        source=GAO_ZHOU,
        number="Theorem 1, Eq. 3",
        statement="For |ℓ| ≤ B and 0 < δ < 1, this bound holds for all weights with probability at least 1 "
        "− δ.",
        check=_eq_3,
        formulas=lambda: [_formula("printed", True)],
        proof=(
            Step(
                "The printed proof goes through Eq. 2, so it covers a loss in [0, B] only; we read its B/m "
                "as B/n. For a signed loss use T6 with c = 2B, whose constant 2√2 is below 3."
            ),
        ),
        expected="supported",
    ),
    Entry(
        id="gao-zhou/t6",
        title="Generalization for a loss in any interval",
        source=OURS,
        number="T6",
        statement="If the loss lies in an interval of length c, each of these bounds holds for all weights "
        "with probability at least 1 − δ. The risks are those of the masked network, and the complexity "
        "that of its losses. The entropy and square losses lie in an interval only where f does.",
        check=_t6,
        formulas=lambda: [_formula("corrected", False), _formula("corrected", True)],
        proof=(
            Step(
                "Treat an example with its masks as one variable. Changing one moves the greatest gap Φ by "
                "at most c/n, and by symmetrization the mean of Φ is at most twice the complexity. "
                "McDiarmid's inequality gives the first bound."
            ),
            Step(
                "Centring the loss leaves the empirical complexity as it is. It then lies within c/(2n) "
                "above its value without any one example, so changing that example moves it by at most "
                "c/(2n)."
            ),
            Step(
                "So Φ minus twice the empirical complexity has differences of 2c/n and a mean of at most "
                "0. One use of McDiarmid's inequality gives the second bound."
            ),
        ),
        expected="supported",
    ),
)
