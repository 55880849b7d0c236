"""Whether dropped units give a smaller complexity than dropped weights."""

from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.catalog.gao_zhou import case_table
from proofs.catalog.gao_zhou.grounds import Link, case, counterexamples, with_written_proof
from proofs.catalog.gao_zhou.instances import CLIPPED, FOLDED, HALF, complexity_symbol, grid, scope
from proofs.catalog.relations import at_most
from proofs.catalog.sources import GAO_ZHOU, OURS
from proofs.claims.verdict import Step, Verdict, undecided
from proofs.masks.moments import E
from proofs.masks.variables import mask
from proofs.networks.dropout import Dropout

_ORDER = at_most(complexity_symbol(Dropout.UNITS), complexity_symbol(Dropout.WEIGHTS))
_ONE_LAYER, _DEEP = [(1,), (2,), (7,)], [(2, 1), (2, 2), (2, 1, 2)]


def _ordered(deep: bool, widths: Sequence[tuple[int, ...]], activations: Sequence[Any]) -> Iterator[Verdict]:
    for one in grid(deep, widths=widths, activations=activations, dropouts=[Dropout.WEIGHTS]):
        yield one.case(at_most(one.but(dropout=Dropout.UNITS).value, one.value))


def _jensen() -> Iterator[Link]:
    first, second = sp.symbols("F_0 F_1", nonnegative=True)
    chance = first + (second - first) * mask("r", keep=sp.Symbol("rho"))
    for width in (2, 3):
        yield Link(
            f"Jensen's inequality for one shared mask at width {width}",
            at_most(E(chance) ** width, E(chance**width)),
        )


def _theorem_3(deep: bool) -> Verdict:
    return with_written_proof(
        [], _ordered(deep, _ONE_LAYER, ["relu", CLIPPED, FOLDED]), scope=scope(deep, _ONE_LAYER)
    )


def _t5(deep: bool) -> Verdict:
    widths = [(3,), *_DEEP]
    cases = [*_ordered(deep, widths[:1], ["relu", FOLDED]), *_ordered(deep, widths, ["identity"])]
    return with_written_proof(_jensen(), cases, scope=scope(deep, widths))


def _argument(deep: bool) -> Verdict:
    r = mask("r", keep=HALF)
    verdict = case(at_most(E(r[1] * r[1]), E(r[1] * r[2])), rho=HALF)
    return counterexamples(
        ("the product of two masks, first shared and then independent", verdict),
        scope="every function of the masks",
    )


def _theorem_4(deep: bool) -> Verdict:
    table = {situation: case_table.reached(situation) for situation in case_table.situations()}
    for situation, value in table.items():
        if not case_table.is_never_exceeded(situation, value):
            reason = f"z3 did not prove that the supremum is {value} in the case {situation}."
            return undecided(reason)
    verdict = case(
        at_most(*(case_table.complexity(table, dropout) for dropout in (Dropout.UNITS, Dropout.WEIGHTS))),
        m=(2, 1),
        n=2,
        d=case_table.DIMENSION,
        B_0=case_table.RADIUS,
        rho=case_table.KEEP,
    )
    steps = (
        Step(
            "The inputs are uniform on the unit vectors, the upper radii are 1, and the activation is",
            case_table.ACTIVATION,
        ),
        Step(
            "The supremum depends only on whether the two inputs agree, whether the two signs agree, and "
            f"which units carry each example to the output. In each of these {len(table)} cases explicit "
            "weights reach a value, and z3 proved that no weights exceed it. The values are",
            sp.Tuple(*sorted(set(table.values()))),
        ),
    )
    return counterexamples(
        ("this network, by the mean of that table over every mask for types I and II", verdict),
        scope="every depth and activation",
        steps=steps,
    )


def _open(deep: bool) -> Verdict:
    widths = _DEEP[:2]
    cases = _ordered(deep, widths, ["relu", "tanh"])
    return with_written_proof([], cases, scope=f"{scope(deep, widths)}; tanh on one example only")


ENTRIES = (
    Entry(
        id="gao-zhou/theorem-3-ordering",
        title="Dropping units gives the smaller complexity, with one hidden layer",
        source=GAO_ZHOU,
        number="Theorem 3, first inequality",
        statement="With one hidden layer, type I has at most the complexity of type II.",
        check=_theorem_3,
        formulas=lambda: [_ORDER],
        proof=(
            Step("The printed argument is not valid, but T5 proves the inequality for every activation."),
        ),
        expected="supported",
    ),
    Entry(
        id="gao-zhou/ordering-argument",
        title="Sharing masks never raises a mean",
        source=GAO_ZHOU,
        number="Proofs of Theorems 3 and 4",
        statement="The proofs order the two types on the ground that each value of the shared masks is a "
        "value of the independent ones. As an argument, this needs sharing masks never to raise a mean.",
        check=_argument,
        expected="refuted",
        corrected_by="gao-zhou/t5",
    ),
    Entry(
        id="gao-zhou/theorem-4-ordering",
        title="Dropping units gives the smaller complexity, at any depth",
        source=GAO_ZHOU,
        number="Theorem 4, first inequality",
        statement="At any depth and for any Lipschitz σ with σ(0) = 0, type I has at most the complexity "
        "of type II.",
        check=_theorem_4,
        formulas=lambda: [_ORDER],
        expected="refuted",
        corrected_by="gao-zhou/t5",
    ),
    Entry(
        id="gao-zhou/t5",
        title="Where dropped units give the smaller complexity",
        source=OURS,
        number="T5",
        statement="Type I has at most the complexity of type II with at most one hidden layer and any σ, "
        "and with the identity at any depth.",
        check=_t5,
        formulas=lambda: [_ORDER],
        proof=(
            Step(
                "Fix the data and the signs. The supremum is the greatest of m values, one for each hidden "
                "unit. Let F be the probability that one of them is at most t, given the masks on its "
                "inputs."
            ),
            Step(
                "With shared input masks the greatest is at most t with probability the mean of Fᵐ; with "
                "independent ones, the mth power of the mean of F. By Jensen's inequality the first is the "
                "larger at every t, so its maximum has the smaller mean."
            ),
            Step(
                "For the identity the supremum is a maximum over paths. Make the masks independent one "
                "layer at a time, from the input up. Given the other layers, the units that read this one "
                "are alike, so the same step applies."
            ),
        ),
        expected="supported",
    ),
    Entry(
        id="gao-zhou/open-ordering",
        title="Dropping units gives the smaller complexity, for deep ReLU or tanh networks",
        source=OURS,
        statement="Does type I have at most the complexity of type II for ReLU or tanh with two or more "
        "hidden layers? We know of no proof and no counterexample.",
        check=_open,
        formulas=lambda: [_ORDER],
        expected="supported",
        open=True,
    ),
)
