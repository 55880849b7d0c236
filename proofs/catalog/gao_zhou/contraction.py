"""Definition 1, Lemmas 1 to 3, and the contraction principle T0 behind them."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.catalog.gao_zhou.grounds import Link, case, counterexamples, largest, with_written_proof
from proofs.catalog.gao_zhou.instances import EPSILON, FOLDED, HALF, finite_complexity, signed_sum
from proofs.catalog.relations import at_most, equal
from proofs.catalog.sources import GAO_ZHOU, OURS
from proofs.claims.verdict import Step, Verdict
from proofs.evaluate.functions import relu
from proofs.masks.moments import E
from proofs.masks.variables import mask
from proofs.networks.dropout import T

a, b, c, s, t, u, v = sp.symbols("a b c s t u v", real=True)
n, i = sp.Symbol("n", integer=True, positive=True), sp.Symbol("i", integer=True)

_POINTS = ((1, -1, HALF), (-2, 0, 1), (HALF, 2, 2), (0, -HALF, -1), (-1, -1, -1), (3, 1, -2))
_CONTRACTIONS = (relu(T), sp.tanh(T), FOLDED)


def _classes(deep: bool) -> Iterator[tuple[tuple[Any, ...], ...]]:
    """Sets of functions, each given by its values on three examples."""
    for size in (2, 3, 4, 5) if deep else (3,):
        yield from combinations(_POINTS if deep else _POINTS[:4], size)


def _composed(functions: Any, outer: Any) -> list[list[sp.Expr]]:
    return [[phi.xreplace({T: sp.S(value)}) for phi, value in zip(outer, h, strict=True)] for h in functions]


def _with_negatives(functions: Any) -> list[list[Any]]:
    return [[side * value for value in h] for h in functions for side in (1, -1)]


def _lemma_1(deep: bool) -> Verdict:
    def claim(functions: Any) -> sp.Eq:
        return equal(finite_complexity(functions), finite_complexity(_with_negatives(functions)))

    return counterexamples(
        (
            "the class relu(wx) with |w| ≤ 1 at x = 1, whose values fill [0, 1]",
            case(claim([[0], [1]])),
        ),
        ("the class of the constant 1 on one example, whose hull holds −1", case(claim([[1]]), n=1, h=1)),
        scope="every class and sample",
    )


def _lemma_1_corrected(deep: bool) -> Verdict:
    links = (
        Link(
            "a combination of two values with |s| + |t| = 1 is at most the best of them and their negatives",
            at_most(s * a + t * b, largest([a, -a, b, -b])),
            [equal(abs(s) + abs(t), 1)],
        ),
        Link(
            "the greater of two suprema that are not negative is at most their sum",
            at_most(largest([a, b]), a + b),
            [a >= 0, b >= 0],
        ),
        Link(
            "the factor 2 is attained",
            equal(finite_complexity([[0], [1], [-1]]), 2 * finite_complexity([[0], [1]])),
        ),
    )

    def cases() -> Iterator[Verdict]:
        for functions in _classes(deep):
            even = _with_negatives(functions)
            hull = [
                [(p + 2 * q) / sp.S(3) for p, q in zip(*pair, strict=True)] for pair in combinations(even, 2)
            ]
            yield case(equal(finite_complexity(even + hull), finite_complexity(even)), H=functions)
            yield case(
                at_most(finite_complexity(even), 2 * finite_complexity([*functions, (0, 0, 0)])), H=functions
            )

    return with_written_proof(links, cases(), scope="finite classes on three examples")


_ON_TWO_POINTS = (largest([u + a, v + b]), largest([u - a, v - b]))
_UNCONTRACTED = (largest([u + s, v + t]), largest([u - s, v - t]))
_SUM_LINK = Link(
    "the sum of the two suprema does not grow, where a = φ(s) and b = φ(t)",
    at_most(sum(_ON_TWO_POINTS), sum(_UNCONTRACTED)),
    [at_most(abs(a - b), abs(s - t))],
)


def _lemma_2(deep: bool) -> Verdict:
    cases = (
        case(
            at_most(
                finite_complexity(_composed(functions, [2 * phi + 1] * 3)), 2 * finite_complexity(functions)
            ),
            H=functions,
        )
        for functions, phi in product(_classes(deep), _CONTRACTIONS)
    )
    return with_written_proof(
        [_SUM_LINK], cases, scope="finite classes on three examples, with L = 2 and φ(0) = 1"
    )


def _lemma_3(deep: bool) -> Verdict:
    r = mask("r", keep=sp.Rational(2, 3))
    weights = ((1, 0), (-1, HALF), (HALF, -2))
    outputs = [[w[0] * r[row, 1] + w[1] * row * r[row, 2] for row in (1, 2)] for w in weights]
    labels = product((-1, 1, HALF, 3) if deep else (-1, 1), repeat=2)
    cases = (
        case(at_most(finite_complexity(_composed(outputs, losses)), finite_complexity(outputs)), y=pair)
        for pair in labels
        for losses in ([abs(T - y) for y in pair], [relu(1 - sp.sign(y) * T) for y in pair])
    )
    shift = Link(
        "subtracting ℓ(0, y) changes no complexity",
        equal(E(sp.Sum(EPSILON[i] * sp.IndexedBase("c", real=True)[i], (i, 1, n))), 0),
    )
    return with_written_proof(
        [shift, _SUM_LINK],
        cases,
        scope="the absolute and hinge losses of three masked linear predictors on two examples",
    )


def _t0(deep: bool) -> Verdict:
    links = (
        _SUM_LINK,
        Link(
            "nor does the greater of them, as φ(0) = 0",
            at_most(largest(_ON_TWO_POINTS), largest(_UNCONTRACTED)),
            [at_most(abs(a), abs(s)), at_most(abs(b), abs(t))],
        ),
        Link(
            "these two facts order the sums of every hinge function",
            at_most(relu(a - c) + relu(b - c), relu(s - c) + relu(t - c)),
            [at_most(a + b, s + t), at_most(largest([a, b]), largest([s, t]))],
        ),
    )

    def mean(convex: Any, functions: Any) -> sp.Expr:
        return E(convex(largest(map(signed_sum, functions))))

    cases = (
        case(at_most(mean(convex, _composed(functions, _CONTRACTIONS)), mean(convex, functions)), H=functions)
        for functions, convex in product(_classes(deep), (sp.exp, lambda value: relu(value) ** 2))
    )
    return with_written_proof(
        links, cases, scope="finite classes on three examples, a different φ on each, and two functions G"
    )


ENTRIES = (
    Entry(
        id="gao-zhou/definition-1",
        title="A single function has complexity 0",
        source=GAO_ZHOU,
        number="Definition 1",
        statement="The complexity is the mean, over signs, data and masks, of the supremum of (1/n) Σ εᵢ "
        "h(zᵢ, rᵢ). No absolute value is taken, so a class of one function h has complexity 0 for every n.",
        claim=equal(E(sp.Sum(EPSILON[i] * sp.IndexedBase("h", real=True)[i], (i, 1, n)) / n), 0),
        expected="proved",
    ),
    Entry(
        id="gao-zhou/lemma-1",
        title="The absolute convex hull has the same complexity",
        source=GAO_ZHOU,
        number="Lemma 1",
        statement="A class H has the same empirical complexity as the class of its combinations Σ αᵢhᵢ "
        "with Σ |αᵢ| = 1.",
        check=_lemma_1,
        expected="refuted",
        corrected_by="gao-zhou/lemma-1-corrected",
    ),
    Entry(
        id="gao-zhou/lemma-1-corrected",
        title="The absolute convex hull costs at most a factor 2",
        source=OURS,
        statement="The absolute convex hull of H has the complexity of H together with −H. This is the "
        "complexity of H if H = −H, and at most twice it if H holds 0.",
        check=_lemma_1_corrected,
        proof=(
            Step(
                "For fixed signs the sum is linear in h, so on the hull it peaks at a member of H or of −H."
            ),
            Step(
                "If H holds 0, neither of those two suprema is negative, so the greater is at most their "
                "sum. Flipping every sign shows that the two have the same mean."
            ),
        ),
        expected="supported",
    ),
    Entry(
        id="gao-zhou/lemma-2",
        title="Contraction",
        source=GAO_ZHOU,
        number="Lemma 2",
        statement="Composing a bounded class with an L-Lipschitz φ with φ(0) = 0 multiplies its complexity "
        "by at most L.",
        check=_lemma_2,
        proof=(
            Step(
                "This is T0 with G the identity, applied to φ/L. Only its first inequality is needed, so "
                "φ(0) may be anything."
            ),
        ),
        expected="supported",
    ),
    Entry(
        id="gao-zhou/lemma-3",
        title="From the networks to their losses",
        source=GAO_ZHOU,
        number="Lemma 3",
        statement="If the loss is L-Lipschitz in the prediction, the complexity of the losses is at most L "
        "times that of the networks.",
        check=_lemma_3,
        proof=(
            Step(
                "The loss at example i is a function φᵢ of the prediction that depends on the label. Lemma 2 "
                "has one φ for all examples, so the step needs T0, which allows one for each."
            ),
        ),
        expected="supported",
    ),
    Entry(
        id="gao-zhou/t0",
        title="Contraction under a convex function",
        source=OURS,
        number="T0",
        statement="Let G be convex and non-decreasing, and each φᵢ be 1-Lipschitz with φᵢ(0) = 0. Over any "
        "bounded set of vectors t, the mean of G(sup Σ εᵢφᵢ(tᵢ)) is at most the mean of G(sup Σ εᵢtᵢ).",
        check=_t0,
        proof=(
            Step(
                "Remove one φᵢ at a time, with the other signs fixed. The two values of εᵢ give two "
                "suprema with φᵢ, and two without it."
            ),
            Step(
                "Each pair is approached at two points of the set, so it is enough to treat two points. "
                "There the Lipschitz bound shows that the first pair has the smaller sum, and |φᵢ(t)| ≤ "
                "|t| that it has the smaller maximum."
            ),
            Step(
                "On a bounded range G is a constant plus a mixture of hinge functions with weights that "
                "are not negative, and each hinge has the smaller sum on the first pair."
            ),
        ),
        expected="supported",
    ),
)
