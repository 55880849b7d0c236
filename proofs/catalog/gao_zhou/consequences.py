"""What the paper does not state: its theorems combined, inverted dropout, and an open constant."""

import math
from collections.abc import Iterator
from itertools import product

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.catalog.gao_zhou.grounds import Link, case, counterexamples, with_written_proof
from proofs.catalog.gao_zhou.instances import (
    FOLDED,
    HALF,
    ONE,
    SLANTED,
    Instance,
    complexity_symbol,
    grid,
    scope,
)
from proofs.catalog.gao_zhou.theorems import exceeds_printed, within_printed
from proofs.catalog.gao_zhou.width import LOWER, lower_bound, survival
from proofs.catalog.relations import at_most, equal
from proofs.catalog.sources import OURS
from proofs.claims.verdict import Step, Verdict
from proofs.evaluate.functions import relu
from proofs.masks.enumerator import enumerate_masks
from proofs.masks.moments import E
from proofs.masks.variables import mask
from proofs.networks import bounds
from proofs.networks.bounds.complexity import SCALE, SURVIVAL, UNION
from proofs.networks.dropout import Dropout
from proofs.networks.network import Network


def _printed_gap(deep: bool) -> Verdict:
    n, width, delta = 16, 2**30, sp.Rational(1, 20)
    output = Network([[[1]], [1]], activation="relu", dropout="weights").output([1], keep=HALF)
    complexity = bounds.printed(dropout="weights", depth=1, n=n, keep=HALF)
    bound = bounds.generalization(complexity, n=n, delta=delta, version="printed")
    exceeded = relu(sp.sign(E(1 - output) - bound, evaluate=False))
    fits = E(output) ** n  # the output is 0 or 1
    some_unit_fits = width * fits - math.comb(width, 2) * fits**2
    how = Step(
        "Every input and label is 1, and the loss is min(1, |y − f|). A network that uses one unit, with "
        "weights 1, has the empirical risk 0 if that unit's masks are on for all n examples. Its risk, by "
        "the enumerator, and the bound are",
        sp.Tuple(enumerate_masks(E(1 - output)), bound),
    )
    text = (
        "one wide ReLU layer with dropped weights. The left side is Bonferroni's lower bound on the "
        "probability that some unit has all those masks on, so that the bound fails"
    )
    verdict = case(at_most(exceeded * some_unit_fits, delta), n=n, m=width, rho=HALF, delta=delta)
    return counterexamples((text, verdict), scope="every width and law of the data", steps=[how])


def _inverted(bound: sp.Expr) -> sp.Expr:
    return bound.xreplace({SCALE: SCALE / SURVIVAL})


def _gain(deep: bool) -> Verdict:
    def example(depth: int) -> Verdict:
        chain = Instance(ONE * 2, (1,) * depth, Dropout.UNITS, HALF, inverted=True)
        return exceeds_printed(chain, bounds.printed(**chain.but(keep=sp.S.One).architecture))

    return counterexamples(
        ("a chain of three ReLUs on two inputs, enumerated on explicit weights", example(3)),
        ("a chain of two", example(2)),
        ("a single ReLU", example(1)),
        scope="every depth",
    )


def _loss(deep: bool) -> Verdict:
    rho, (w, x) = sp.Symbol("rho", positive=True), sp.symbols("w x", real=True)
    link = Link("an inverted mask has mean 1", equal(E(w * mask("r", keep=rho) / rho * x), w * x))
    widths = [(2,), (1, 1, 1)]

    def cases() -> Iterator[Verdict]:
        for dropout, size in product(Dropout, (1, 2) if deep else (1,)):
            one = Instance(ONE * size, (2,) if size == 1 else (1,), dropout, sp.Rational(2, 3))
            yield one.case(equal(one.but(inverted=True).on_explicit_weights(), one.value / survival(one)))
        for plain in grid(deep, widths=widths, activations=["identity"]):
            one = plain.but(inverted=True)
            yield one.case(at_most(one.value, bounds.candidates(**one.architecture)["union"]))
            yield one.case(at_most(one.but(keep=sp.S.One).value, one.value))
        for depth in range(12 if deep else 4):
            one = Instance(ONE * 16, (1,) * depth, Dropout.UNITS, HALF, inverted=True)
            yield one.case(at_most(lower_bound(one) / survival(one), one.value))

    return with_written_proof(
        [link], cases(), scope=f"explicit weights, chains on 16 examples, and {scope(deep, widths)}"
    )


def _constant(deep: bool) -> Verdict:
    widths = [(1,), (1, 1)]
    instances = list(grid(deep, widths=widths, activations=["relu", FOLDED]))
    spread = ((1, 0), SLANTED, (0, 1), (-SLANTED[0], SLANTED[1]), (-1, 0), (0, -1))
    instances += [
        Instance(spread[:size], (2,), Dropout.UNITS, sp.S.One) for size in range(2, 7 if deep else 5)
    ]
    cases = (within_printed(one) for one in instances)
    return with_written_proof(
        [], cases, scope=f"{scope(deep, widths)}; and two unmasked ReLUs on points of a circle"
    )


ENTRIES = (
    Entry(
        id="gao-zhou/printed-gap",
        title="The printed complexity bounds the generalization gap",
        source=OURS,
        statement="For a 1-Lipschitz loss in [0, B], Eq. 2 holds for all weights at once with the bound of "
        "Theorem 3 or 4 in place of the complexity. The paper does not print this, but Lemma 3 would give it.",
        check=_printed_gap,
        expected="refuted",
        corrected_by="gao-zhou/t6",
    ),
    Entry(
        id="gao-zhou/inverted-gain",
        title="The gain with depth carries over to inverted dropout",
        source=OURS,
        statement="Libraries divide each mask by ρ. The paper makes no claim about this, but one might "
        "expect that the complexity then stays below the printed bound without dropout, K/√n.",
        check=_gain,
        expected="refuted",
        corrected_by="gao-zhou/inverted-dropout",
    ),
    Entry(
        id="gao-zhou/inverted-dropout",
        title="Inverted dropout turns the gain with depth into a loss",
        source=OURS,
        statement="With each mask divided by ρ, K becomes K/p in every bound, and for the identity and "
        "ReLU the complexity is divided by p exactly. T2(a), and T3 at x = 1, become the bounds below: "
        "both grow exponentially with the depth while np ≥ 1. For the identity the complexity is at least "
        "that without dropout.",
        check=_loss,
        formulas=lambda: [
            at_most(complexity_symbol(), _inverted(UNION)),
            at_most(_inverted(LOWER), complexity_symbol()),
        ],
        proof=(
            Step(
                "Dividing a layer's masks by ρ is the same as dividing its weights, and so its radius, by "
                "ρ, or by ρ² for type III. The product of these factors is 1/p."
            ),
            Step(
                "For the identity the masked output has the unmasked one as its mean, and a supremum is "
                "convex, so Jensen's inequality gives the last claim."
            ),
        ),
        expected="supported",
    ),
    Entry(
        id="gao-zhou/open-constant",
        title="The printed constant for an activation that is not odd",
        source=OURS,
        statement="Do the bounds of Theorems 3 and 4 hold as printed if σ is not odd, when every width is "
        "1 or when ρ = 1? The printed proof fails there, and T2 gives a larger constant. We know of no "
        "counterexample.",
        check=_constant,
        expected="supported",
        open=True,
    ),
)
