"""T1 and T2, which replace the peeling argument and the bounds of Theorems 3 and 4."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.catalog.gao_zhou.grounds import Link, case, largest, with_written_proof
from proofs.catalog.gao_zhou.instances import (
    EPSILON,
    FOLDED,
    HALF,
    complexity_symbol,
    grid,
    scope,
    signed_sum,
)
from proofs.catalog.gao_zhou.theorems import CLASS
from proofs.catalog.relations import at_most, equal
from proofs.catalog.sources import OURS
from proofs.claims.verdict import Step, Verdict
from proofs.evaluate.functions import relu
from proofs.masks.moments import E
from proofs.masks.variables import mask
from proofs.networks import bounds
from proofs.networks.bounds.complexity import (
    EXAMPLES,
    KEEP,
    LOGARITHMIC,
    SURVIVAL,
    TILT,
    TILTED,
    UNION,
)
from proofs.networks.dropout import Dropout

a, b, t, u, v = sp.symbols("a b t u v", real=True)
s, p = sp.Symbol("s", positive=True), sp.Symbol("p")
NOTATION = (
    "K is Lᵏ B̂ B₀⋯Bₖ. N is the product of the hidden widths, times 2ᵏ unless σ is odd. The probability p "
    "that a path is open is ρᵏ⁺¹ for types I and II, and its square for type III."
)


def _t1(deep: bool) -> Verdict:
    on, (w, h) = mask("r", keep=p), (sp.IndexedBase(name, real=True) for name in "wh")
    j, m = sp.Symbol("j", integer=True), sp.Symbol("m", integer=True, positive=True)
    links = (
        Link(
            "an ℓ₁ ball peaks at a signed vertex, at every width m",
            at_most(sp.Sum(w[j] * h[j], (j, 1, m)), s * sp.Sum(abs(w[j]), (j, 1, m))),
            [at_most(abs(h[j]), s)],
        ),
        Link("a mask moves inside σ, here ReLU", equal(E((on * relu(t) - relu(on * t)) ** 2), 0)),
        Link(
            "a maximum of values that are not negative is at most their sum",
            at_most(largest([a, b]), a + b),
            [a >= 0, b >= 0],
        ),
    )

    def cases() -> Iterator[Verdict]:
        x, patterns = (1, -HALF, HALF), list(product((0, 1), repeat=3))
        pairs = product(patterns, repeat=2) if deep else zip(patterns[3:6], patterns[5:], strict=True)
        for masks, (sigma, copies), convex in product(pairs, ((relu, 2), (sp.Id, 1)), (sp.exp, sp.Id)):
            paths = [[kept * sp.S(entry) for kept, entry in zip(unit, x, strict=True)] for unit in masks]
            supremum = largest(
                side * signed_sum(sigma(w * z) for z in path)
                for path in paths
                for w, side in product((-1, 1), repeat=2)
            )
            bound = copies * sp.Add(*(E(convex(abs(signed_sum(path)))) for path in paths))
            yield case(at_most(E(convex(supremum)), bound), x=x, r=masks)

    return with_written_proof(
        links, cases(), scope="two ReLU or identity units on three scalar inputs, under fixed masks"
    )


def _below_bounds(
    deep: bool, widths: Sequence[tuple[int, ...]], names: Sequence[str], tilt: Any = None
) -> Iterator[Verdict]:
    for one in grid(
        deep, widths=widths, activations=("identity", "relu", FOLDED) if deep else ("identity", "relu")
    ):
        values = bounds.candidates(**one.architecture, tilt=tilt)
        yield from (one.case(at_most(one.value, values[name])) for name in names)


def _t2(deep: bool) -> Verdict:
    i, z, on = sp.Symbol("i", integer=True), sp.IndexedBase("z", real=True), mask("r", keep=p)
    best = s / (1 + s / 3)
    links = (
        Link(
            "the signs cancel every cross term",
            equal(
                E(sp.Sum(EPSILON[i] * on[i] * z[i], (i, 1, EXAMPLES)) ** 2),
                p * sp.Sum(z[i] ** 2, (i, 1, EXAMPLES)),
            ),
        ),
        Link("the mean for one example of norm 1", equal(E(sp.cosh(TILT * on)), 1 + p * (sp.cosh(TILT) - 1))),
        Link("cosh is at least half the exponential", at_most(sp.exp(u) / 2, sp.cosh(u))),
        Link("1 + u is at most the exponential", at_most(1 + u, sp.exp(u))),
        Link(
            "with ln 2N = vs²/2 and v = np, the choice λ = s/(1 + s/3) gives (b)",
            equal(v * s**2 / (2 * best) + v * best / (2 * (1 - best / 3)), v * s + v * s**2 / 6),
        ),
        Link("a chain of ReLUs is a multiple of one", equal(relu(v * relu(t)), relu(v) * relu(t))),
    )
    widths = [(), (3,), (2, 1)]
    cases = (
        verdict
        for tilt in ((HALF, 1, 3) if deep else (1,))
        for verdict in _below_bounds(deep, widths, ["tilted"], tilt)
    )
    return with_written_proof(links, cases, scope=f"(c) against {scope(deep, widths)}")


def _corrected_theorem(widths: Sequence[tuple[int, ...]], deep: bool) -> Verdict:
    cases = _below_bounds(deep, widths, ["union", "logarithmic"])
    return with_written_proof([], cases, scope=f"all three types against {scope(deep, widths)}")


def _by_type(depth: Any) -> list[sp.Le]:
    return [
        at_most(
            complexity_symbol(dropout),
            bound.xreplace({SURVIVAL: KEEP ** (dropout.masks_per_connection * (depth + 1))}),
        )
        for dropout in Dropout
        for bound in (UNION, LOGARITHMIC)
    ]


def _theorem(number: int, layers: str, depth: Any, widths: Sequence[tuple[int, ...]]) -> Entry:
    return Entry(
        id=f"gao-zhou/theorem-{number}-corrected",
        title=f"The corrected bounds for {layers}",
        source=OURS,
        number=f"T2 for Theorem {number}",
        statement=f"{CLASS} With {layers} these bounds hold. {NOTATION} The printed power of ρ survives, at "
        "the price of a factor that grows like the root of ln N, once np is at least about ln 2N.",
        check=partial(_corrected_theorem, widths),
        formulas=partial(_by_type, depth),
        proof=(Step("These are T2(a) and T2(b) with the value of p for each type."),),
        expected="supported",
    )


ENTRIES = (
    Entry(
        id="gao-zhou/t1",
        title="Peeling by a sum over paths",
        source=OURS,
        number="T1",
        statement="Scale K to 1, fix the sample and the masks, and let G be convex, non-decreasing and not "
        "negative. A path picks one unit of each hidden layer, and zᵢ is input i under the masks of that "
        "path. The mean of G(sup Σ εᵢfᵢ) is at most cᵏ times the sum over paths of the mean of G(‖Σ "
        "εᵢzᵢ‖), with c = 1 for an odd σ and otherwise 2.",
        check=_t1,
        proof=(
            Step(
                "The sum is linear in the top weights, so it peaks where one of them is ±1. Bound G of "
                "this maximum by the sum of G over the units and the two signs. For an odd σ both signs "
                "give the same supremum, and one is enough."
            ),
            Step(
                "In each term move the masks met so far inside σ, and remove σ by T0. What is left has the "
                "same form, with one layer fewer."
            ),
            Step("After k rounds the supremum is over an ℓ₂ ball, and equals the norm."),
        ),
        expected="supported",
    ),
    Entry(
        id="gao-zhou/t2",
        title="Three bounds on the complexity, for every type",
        source=OURS,
        number="T2",
        statement=f"{CLASS} {NOTATION} Then the bounds (a), (b) and (c) below hold, the last for every λ > "
        "0. For a chain of single ReLUs, N may be taken as 2 at any depth. With a keep rate for each layer, p "
        "is the product of the rates of the masks on a path.",
        check=_t2,
        formulas=lambda: [at_most(complexity_symbol(), bound) for bound in (UNION, LOGARITHMIC, TILTED)],
        proof=(
            Step(
                "Scale K to 1 and let S = Σ εᵢzᵢ on one path. In an even power of ‖S‖ every term has a "
                "mean sign of 0 or 1, and ⟨zᵢ, zⱼ⟩ ≤ ‖zᵢ‖ ‖zⱼ‖. Summing the series, the mean of cosh(λ‖S‖) "
                "is at most the product of cosh(λ‖zᵢ‖)."
            ),
            Step(
                "cosh(λ√u) is convex in u on [0, 1], and by Lemma 4 the mean of ‖zᵢ‖² is at most p. So "
                "each factor has a mean of at most 1 + p(cosh λ − 1)."
            ),
            Step(
                "Apply T1 to cosh(λu) − 1, taken as 0 for u < 0, and then Jensen's inequality. This is "
                "(c), and its limit as λ → 0 is (a)."
            ),
            Step(
                "For (b), bound cosh from below by half the exponential, use cosh λ − 1 ≤ λ²/(2(1 − λ/3)) "
                "for λ < 3, and take the best λ."
            ),
            Step(
                "A ReLU of a multiple of a ReLU is a multiple of that ReLU, so a chain of them needs only "
                "one round of T1."
            ),
        ),
        expected="supported",
    ),
    _theorem(3, "one hidden layer", 1, [(1,), (2,), (40,)]),
    _theorem(4, "k hidden layers", sp.Symbol("k", integer=True, positive=True), [(2, 2), (1, 1, 1)]),
)
