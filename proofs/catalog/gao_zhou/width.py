"""How the complexity depends on the width: the paper's remark, and T3 and T4."""

from collections.abc import Iterator
from itertools import product

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.catalog.gao_zhou.grounds import Link, counterexamples, largest, with_written_proof
from proofs.catalog.gao_zhou.instances import (
    EPSILON,
    HALF,
    ONE,
    Instance,
    complexity_symbol,
    grid,
    scope,
    signed_sum,
)
from proofs.catalog.gao_zhou.theorems import exceeds_printed
from proofs.catalog.relations import at_most, equal
from proofs.catalog.sources import GAO_ZHOU, OURS
from proofs.claims.verdict import Step, Verdict
from proofs.masks.enumerator import enumerate_masks
from proofs.masks.moments import E
from proofs.masks.variables import mask
from proofs.networks import bounds
from proofs.networks.bounds.complexity import EXAMPLES, SCALE, SURVIVAL, WIDTH_FREE
from proofs.networks.dropout import Dropout

a, b = sp.symbols("a b", real=True)
i, j = sp.symbols("i j", integer=True)
s, gamma = sp.symbols("s gamma", positive=True)

LOWER = SCALE * SURVIVAL / sp.sqrt(1 + 3 * (EXAMPLES - 1) * SURVIVAL)
_TWO_UNIT_RATIO = (sp.sqrt(1 + gamma) + sp.sqrt(1 - gamma)) / sp.sqrt(sp.pi)


def survival(instance: Instance) -> sp.Rational:
    return instance.keep ** (instance.dropout.masks_per_connection * (len(instance.widths) + 1))


def lower_bound(instance: Instance) -> sp.Expr:
    return LOWER.xreplace({SCALE: 1, SURVIVAL: survival(instance), EXAMPLES: len(instance.sample)})


def _independent_of_width(deep: bool) -> Verdict:
    wide = Instance(ONE * 16, (200,), Dropout.WEIGHTS, HALF)
    ratio = sp.floor(100 * wide.value / bounds.printed(**wide.architecture)) / 100
    growth = Step(f"At width 200 and n = 16 the exact complexity is over {float(ratio):g} times the bound.")
    verdict = exceeds_printed(wide.but(sample=ONE, widths=(3,)))
    text = "3 ReLUs with dropped weights, enumerated on explicit weights"
    return counterexamples((text, verdict), scope="every width", steps=[growth])


def _t3(deep: bool) -> Verdict:
    p, n = sp.Symbol("p"), EXAMPLES
    total = sp.Sum(EPSILON[i] * mask("r", keep=p)[i], (i, 1, n))
    links = (
        Link("the second moment on one path", equal(E(total**2), n * p)),
        Link("the fourth moment", equal(E(total**4), n * p + 3 * n * (n - 1) * p**2)),
        Link(
            "Hölder's inequality, before the mean is taken with a = S and s² = E S⁴ / E S²",
            at_most(3 * s**2 * a**2, 2 * s**3 * abs(a) + a**4),
        ),
        Link(
            "these give the bound",
            equal(
                SCALE**2 * (n * SURVIVAL) ** 3 / (n * SURVIVAL + 3 * n * (n - 1) * SURVIVAL**2),
                (n * LOWER) ** 2,
            ),
        ),
    )
    keeps = [sp.Rational(tenths, 10) for tenths in (range(1, 11) if deep else (3, 9))]
    shapes = [((), 20), ((1, 1), 1), ((1, 1), 12), ((2,), 5), ((2, 2), 2)]
    instances = (
        Instance(ONE * size, widths, dropout, keep)
        for (widths, size), dropout, keep in product(shapes, Dropout, keeps)
    )
    cases = (one.case(at_most(lower_bound(one), one.value)) for one in instances)
    return with_written_proof(
        links, cases, scope="exact ReLU complexities at x = 1, with n ≤ 20 and up to two hidden layers"
    )


def _t3_limit(deep: bool) -> Verdict:
    sizes = (100, 200) if deep else (32, 64)

    def cases() -> Iterator[Verdict]:
        for (power, dropout), size in product(enumerate(Dropout, 1), sizes):
            one = Instance(ONE * size, (2,), dropout, HALF)
            error = one.value / bounds.printed(**one.architecture) - _TWO_UNIT_RATIO.xreplace(
                {gamma: HALF**power}
            )
            yield one.case(at_most(sp.Abs(error, evaluate=False), 1 / (4 * size * survival(one))))

    shared, own = mask("r", keep=sp.Symbol("rho")), mask("m", keep=sp.Symbol("gamma"))
    first, second = (sp.Sum(EPSILON[i] * shared[i] * own[i, unit], (i, 1, EXAMPLES)) for unit in (1, 2))
    links = (
        Link(
            "two units' counts have the correlation γ, the keep rate of a unit's own masks together",
            equal(E(first * second), sp.Symbol("gamma") * E(first**2)),
        ),
        Link(
            "the greater of two absolute values",
            equal(largest([abs(a), abs(b)]), (abs(a + b) + abs(a - b)) / 2),
        ),
    )
    return with_written_proof(
        links,
        cases(),
        scope=f"exact ratios at width 2, ρ = 1/2 and n = {' and '.join(map(str, sizes))}",
        tolerance="1/(4np) from the limit",
    )


def _width_free(instance: Instance) -> sp.Expr:
    return bounds.candidates(**instance.architecture)["width-free"]


def _t4(deep: bool) -> Verdict:
    rho, n = sp.Symbol("rho"), EXAMPLES
    x, d = sp.IndexedBase("x", real=True), sp.Symbol("d", integer=True, positive=True)
    column, squares = sp.Sum(x[i, j], (i, 1, n)), sp.Sum(x[i, j] ** 2, (i, 1, n))
    masked = sp.Sum(mask("r", keep=rho)[i, j] * x[i, j], (i, 1, n))
    links = (
        Link(
            "the mean norm of a sum of masked inputs, for every n and d",
            at_most(
                E(sp.sqrt(sp.Sum(masked**2, (j, 1, d)))),
                sp.sqrt(sp.Sum(rho**2 * column**2 + rho * (1 - rho) * squares, (j, 1, d))),
            ),
        ),
        Link(
            "a coordinate of the unmasked sum",
            at_most(sp.Sum(x[i], (i, 1, n)) ** 2, n * sp.Sum(x[i] ** 2, (i, 1, n))),
        ),
    )
    widths = [(40,), (2, 2)]
    cases = (one.case(at_most(one.value, _width_free(one))) for one in grid(deep, widths=widths))
    return with_written_proof(links, cases, scope=scope(deep, widths))


def _t4_sharp(deep: bool) -> Verdict:
    def cases() -> Iterator[Verdict]:
        for dropout, size in product(Dropout, (1, 2, 3, 4) if deep else (1, 3)):
            one = Instance(ONE * size, (3_000 if deep else 600,), dropout, sp.Rational(3, 4))
            shared = one.keep if dropout.masks_units else 1
            spread = enumerate_masks(E(abs(signed_sum(mask("b", keep=shared)[row] for row in range(size)))))
            limit = shared * HALF + spread / (2 * size)
            yield one.case(at_most(abs(one.value - limit), sp.Rational(1, 10**6)))
            yield one.case(at_most(_width_free(one) / 2, one.value))

    link = Link("the greater of two norms is at least half their sum", at_most((a + b) / 2, largest([a, b])))
    return with_written_proof(
        [link],
        cases(),
        scope="exact complexities of one wide layer at x = 1 and ρ = 3/4; large d was not tried",
        tolerance="10⁻⁶ from the limit",
    )


ENTRIES = (
    Entry(
        id="gao-zhou/independent-of-width",
        title="The printed bound holds whatever the number of units",
        source=GAO_ZHOU,
        number="After Theorem 4",
        statement="The complexity is bounded through the norms of the weights alone, by the bound of "
        "Theorem 4, whatever the number of units.",
        check=_independent_of_width,
        expected="refuted",
        corrected_by="gao-zhou/t4",
    ),
    Entry(
        id="gao-zhou/t3",
        title="A lower bound at every width",
        source=OURS,
        number="T3",
        statement="For the identity or ReLU, with every input equal to 1 and K and p as in T2, this holds "
        "at every width. So the printed power of ρ cannot be improved.",
        check=_t3,
        formulas=lambda: [at_most(LOWER, complexity_symbol())],
        proof=(
            Step(
                "Use one path, and let S be the signed count of the examples for which it is open. By "
                "Hölder's inequality the cube of the mean of S² is at most the squared mean of |S| times "
                "the mean of S⁴."
            ),
        ),
        expected="supported",
    ),
    Entry(
        id="gao-zhou/t3-limit",
        title="The printed bound also fails for large n",
        source=OURS,
        number="T3",
        statement="For one hidden layer of m identity or ReLU units at x = 1, the ratio of the complexity "
        "to the printed bound tends, as n grows, to the mean of the greatest of m absolute standard "
        "normals with correlation γ. Here γ is ρ, ρ² or ρ³ for types I, II and III. For m = 2 the limit is "
        "below.",
        check=_t3_limit,
        formulas=lambda: [_TWO_UNIT_RATIO],
        proof=(
            Step(
                "The units' signed counts are sums of n independent vectors, so they are normal in the "
                "limit, and bounded second moments carry the means along. Two units share only the signs "
                "and the input's mask, which gives γ."
            ),
            Step(
                "For large m this mean grows like the root of 2(1 − γ) ln m, so the logarithm in T2(b) is "
                "needed. The shared masks of type I change γ, but no power of ρ."
            ),
        ),
        expected="supported",
    ),
    Entry(
        id="gao-zhou/t4",
        title="A bound that is free of the width",
        source=OURS,
        number="T4",
        statement="At every width and depth these bounds hold, with K as in T2. Only the mask on the input "
        "units helps, and neither bound tends to 0 as n grows.",
        check=_t4,
        formulas=lambda: [
            at_most(complexity_symbol(dropout), WIDTH_FREE if dropout.masks_units else SCALE)
            for dropout in Dropout
        ],
        proof=(
            Step(
                "Scale K to 1. The signed sum is at most Σ |fᵢ|, which is at most the same sum for the "
                "best unit below, and so on down to the first layer."
            ),
            Step(
                "There it is at most the norm of the sum of the inputs' absolute values under their unit "
                "masks. The mean square of that norm is at most nρ + n(n − 1)ρ². For type II, use |f| ≤ 1."
            ),
        ),
        expected="supported",
    ),
    Entry(
        id="gao-zhou/t4-sharp",
        title="No width-free bound tends to 0",
        source=OURS,
        number="T4",
        statement="For the identity or ReLU, k ≥ 1 and 0 < ρ < 1, the supremum of the complexity over "
        "widths, dimensions and laws is at least half the bound of T4. For one layer at x = 1 the "
        "complexity tends, as the width grows, to s/2 plus the mean of |Σ εᵢbᵢ|/(2n), where the bᵢ are "
        "masks with rate s: ρ for types I and III, and 1 for type II.",
        check=_t4_sharp,
        proof=(
            Step(
                "Take every input equal to the unit vector with d equal entries. As the widths grow, with "
                "probability tending to 1 some path is open for exactly the examples of sign +1, with all "
                "their input weights kept, and another for those of sign −1."
            ),
            Step(
                "The greater of the two norms is at least half the norm of the sum of all the masked "
                "inputs. As d grows, that norm tends to n times the bound of T4."
            ),
        ),
        expected="supported",
    ),
)
