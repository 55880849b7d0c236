"""The numbered steps in the proofs of Theorems 2 to 4. Eqs. 16 to 18 are about fixed masks."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.catalog.gao_zhou.grounds import Link, case, counterexamples, largest, with_written_proof
from proofs.catalog.gao_zhou.instances import (
    CLIPPED,
    EPSILON,
    FOLDED,
    HALF,
    ONE,
    Instance,
    finite_complexity,
    grid,
)
from proofs.catalog.gao_zhou.theorems import exceeds_printed
from proofs.catalog.relations import at_most, equal
from proofs.catalog.sources import GAO_ZHOU, OURS
from proofs.claims.verdict import Step, Verdict
from proofs.evaluate.functions import relu
from proofs.masks.moments import E
from proofs.masks.variables import mask
from proofs.networks import bounds
from proofs.networks.dropout import Dropout, T

n, d = sp.symbols("n d", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
z = sp.IndexedBase("z", real=True)
_EVERY = "every width, sample and choice of masks"
_ENDS = (-1, 0, 1)
"""A sum that is linear in w on each side of 0 peaks on [−1, 1] at one of these."""

Masks = Sequence[Sequence[int]]
"""For each example, the masks on the output weights. Every input is 1, and every other mask is on."""


def _network(masks: Masks) -> sp.Expr:
    """A lower bound on the complexity of a ReLU network: one path, with the last weight ±1."""
    return finite_complexity(
        [[side * on for on in unit] for unit in zip(*masks, strict=True) for side in (-1, 1)]
    )


def _one_unit(masks: Masks, unit: int, activation: Any) -> sp.Expr:
    return finite_complexity([[row[unit] * activation(sp.S(w)) for row in masks] for w in _ENDS])


def _against_one_unit(masks: Masks, activation: Any, units: Sequence[int] = (0,)) -> Verdict:
    """The right side is that of the best of these units."""
    claim = at_most(_network(masks), largest(_one_unit(masks, unit, activation) for unit in units))
    return case(claim, n=len(masks), x=1, r=masks)


def _unmasked_chain(sample: Any, activation: Any) -> Verdict:
    chain = Instance(sample, (1,), Dropout.WEIGHTS, sp.S.One, activation)
    return chain.case(at_most(chain.value, chain.but(widths=()).value))


_FIRST_UNIT_OFF = [(0, 1)]


def _eq_16(deep: bool) -> Verdict:
    return counterexamples(
        (
            "one ReLU with every mask on, since the output weight may be negative",
            _against_one_unit([(1,)], relu),
        ),
        (
            "two ReLUs with the first masked, and the weights 1 and ±1 on the second",
            _against_one_unit(_FIRST_UNIT_OFF, relu),
        ),
        scope=_EVERY,
    )


def _eq_17(deep: bool) -> Verdict:
    quarter = sp.Rational(1, 4)
    return counterexamples(
        (
            "one ReLU with every mask on, at the inputs (1, 0), (0, 1) and (1, 1)",
            _unmasked_chain(((1, 0), (0, 1), (1, 1)), "relu"),
        ),
        (
            "one unit at the inputs 1, 1/4 and 1/4, if σ(t) is |t| from −1/4 up and t + 1/2 below",
            _unmasked_chain(((1,), (quarter,), (quarter,)), FOLDED),
        ),
        (
            "the first of two ReLUs as the path, when it is masked",
            _against_one_unit(_FIRST_UNIT_OFF, sp.Id),
        ),
        (
            "two ReLUs with the output masks r below, against the better of the two paths",
            _against_one_unit([(1, 1), (1, 0)], sp.Id, (0, 1)),
        ),
        scope=_EVERY,
    )


def _eq_18(deep: bool) -> Verdict:
    text = (
        "ReLU layers of widths 1, 2 with the first top unit masked, so that every term on the right is 0; "
        "the weights on the other path are 1, 1 and ±1"
    )
    return counterexamples((text, _against_one_unit(_FIRST_UNIT_OFF, sp.Id)), scope=_EVERY)


def _odd_chain(deep: bool) -> Verdict:
    def cases() -> Iterator[Verdict]:
        for one in grid(
            deep, widths=[(1,), (1, 1)], activations=["identity", CLIPPED], dropouts=[Dropout.WEIGHTS]
        ):
            chain = one.but(keep=sp.S.One)
            slope = bounds.printed(
                dropout=one.dropout, widths=one.widths, activation=one.activation, n=1, keep=1
            )
            yield chain.case(at_most(chain.value, slope * chain.but(widths=()).value))
        inputs = [
            (side * first, side * second, side) for first, second in ((1, HALF), (-2, 1)) for side in (-1, 1)
        ]
        for masks in product((0, 1), repeat=3):
            linear = [[on * value for on, value in zip(masks, row, strict=True)] for row in inputs]
            outputs = [[side * sp.tanh(value) for value in row] for row in linear for side in (-1, 1)]
            yield case(at_most(finite_complexity(outputs), finite_complexity(linear)), r=masks)

    link = Link(
        "the sign of the output weight moves inside an odd σ, here a clipped line",
        equal(-CLIPPED, CLIPPED.xreplace({T: -T})),
    )
    return with_written_proof(
        [link],
        cases(),
        scope="chains of one or two units, and one tanh unit under each choice of three masks",
    )


def _norm_equality(deep: bool) -> Verdict:
    claim = equal(2 * finite_complexity([[w, w] for w in _ENDS]), sp.sqrt(2))
    return counterexamples(
        ("two inputs of 1, with every mask on", case(claim, n=2, x=1)),
        scope="every sample and choice of masks",
    )


def _lost_root(deep: bool) -> Verdict:
    r = mask("r", keep=HALF)
    square = (r[0] * r[1] * HALF) ** 2
    verdict = case(at_most(E(sp.sqrt(square, evaluate=False)), E(square)), n=1, x=HALF, rho=HALF)
    return counterexamples(("one input shorter than 1", verdict), scope="every sample")


def _lost_constant(deep: bool) -> Verdict:
    steep = Instance(ONE, (1,), Dropout.BOTH, sp.Rational(3, 4), 2 * T)
    bound = bounds.printed(**steep.but(activation="identity").architecture)
    return counterexamples(
        ("one unit with σ(t) = 2t", exceeds_printed(steep, bound)), scope="every activation"
    )


def _false_step(name: str, number: str, title: str, statement: str, check: Any, correction: str) -> Entry:
    return Entry(
        id=f"gao-zhou/{name}",
        title=title,
        source=GAO_ZHOU,
        number=number,
        statement=statement,
        check=check,
        expected="refuted",
        corrected_by=f"gao-zhou/{correction}",
    )


ENTRIES = (
    Entry(
        id="gao-zhou/eq-14",
        title="The mean norm of a signed sum",
        source=GAO_ZHOU,
        number="Eq. 14",
        statement="For fixed masked inputs zᵢ, the mean norm of Σ εᵢzᵢ is at most the root of Σ ‖zᵢ‖².",
        claim=at_most(
            E(sp.sqrt(sp.Sum(sp.Sum(EPSILON[i] * z[i, j], (i, 1, n)) ** 2, (j, 1, d)))),
            sp.sqrt(sp.Sum(z[i, j] ** 2, (i, 1, n), (j, 1, d))),
        ),
        expected="proved",
    ),
    _false_step(
        "eq-16",
        "Eq. 16",
        "A hidden layer is no more complex than its first unit",
        "For fixed masks, the complexity of one hidden layer is at most B₁ times that of its first unit "
        "alone.",
        _eq_16,
        "t1",
    ),
    _false_step(
        "norm-equality",
        "Proof of Theorem 3",
        "The mean supremum equals a root of a sum",
        "In the display that follows the pattern of Eq. 14, the mean supremum of Σ εᵢ⟨w, zᵢ⟩ equals B₀ "
        "times the root of Σ ‖zᵢ‖².",
        _norm_equality,
        "eq-14",
    ),
    _false_step(
        "lost-root",
        "Proof of Theorem 3",
        "The last display holds without its square root",
        "In the last display, the mean of the root of Σ ‖zᵢ‖² is at most the mean of Σ ‖zᵢ‖². Here zᵢ is "
        "input i under two masks: that on a weight into a hidden unit, and that on the weight out of it.",
        _lost_root,
        "theorem-2",
    ),
    _false_step(
        "lost-constant",
        "Proof of Theorem 3",
        "The type III bound holds without the factor L",
        "The last line of the proof gives the bound for type III without the factor L.",
        _lost_constant,
        "theorem-3-corrected",
    ),
    _false_step(
        "eq-17",
        "Eq. 17",
        "A deep network is no more complex than one path",
        "For fixed masks, the complexity is at most Lᵏ B₁⋯Bₖ times that of a linear predictor under the "
        "masks of one path. The paper does not say which path.",
        _eq_17,
        "t1",
    ),
    _false_step(
        "eq-18",
        "Eq. 18",
        "The top layer can be peeled off through its first unit",
        "For fixed masks, the complexity is at most L Bₖ times that of the input to the first unit of the "
        "top layer.",
        _eq_18,
        "t1",
    ),
    Entry(
        id="gao-zhou/eq-16-to-18-odd",
        title="Eqs. 16 to 18 for single units and an odd activation",
        source=OURS,
        statement="Let σ be odd. Then Eq. 16 holds if the hidden layer has one unit, Eq. 18 if the top "
        "hidden layer has, and Eq. 17 if every hidden layer has.",
        check=_odd_chain,
        proof=(
            Step(
                "With one unit there is no other mask to choose, and as σ is odd a negative output weight "
                "is the same as negating the weights below. That is Eq. 16. T0 then removes σ, which is "
                "Eq. 18, and repeating it gives Eq. 17."
            ),
        ),
        expected="supported",
    ),
)
