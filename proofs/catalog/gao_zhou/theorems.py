"""Theorems 2 to 4 as printed, for each type of dropout."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import sympy as sp

from proofs.catalog.entry import Entry
from proofs.catalog.gao_zhou.grounds import Link, counterexamples, with_written_proof
from proofs.catalog.gao_zhou.instances import (
    CLIPPED,
    EPSILON,
    HALF,
    ONE,
    SLANTED,
    TYPES,
    Instance,
    complexity_symbol,
    grid,
    scope,
)
from proofs.catalog.relations import at_most, equal
from proofs.catalog.sources import GAO_ZHOU, OURS
from proofs.claims.verdict import Step, Verdict, undecided
from proofs.masks.moments import E
from proofs.masks.variables import mask
from proofs.networks import bounds
from proofs.networks.dropout import Dropout

rho, L = sp.symbols("rho L", positive=True)
n, d, k = sp.symbols("n d k", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
INPUT_RADIUS = sp.Symbol("B̂", positive=True)
UNITS, WEIGHTS, BOTH = Dropout

_DROPPED = {UNITS: "dropped units", WEIGHTS: "dropped weights", BOTH: "dropped units and weights"}
CLASS = (
    "Inputs have norm at most B̂, first-layer units have weights of ℓ₂ norm at most B₀, units of a later "
    "layer j have weights of ℓ₁ norm at most Bⱼ, and σ is L-Lipschitz with σ(0) = 0."
)


def within_printed(instance: Instance) -> Verdict:
    return instance.case(at_most(instance.value, bounds.printed(**instance.architecture)))


def exceeds_printed(instance: Instance, bound: sp.Expr | None = None) -> Verdict:
    """Tries the bound on explicit weights, through the enumerator. ``rademacher`` must find the same value."""
    x = instance.sample[0]
    directions: Sequence[Any] = [x] if len(x) == 1 else [(1, 0), (0, 1), x]
    bound = bounds.printed(**instance.architecture) if bound is None else bound
    verdict = instance.case(at_most(instance.on_explicit_weights(directions), bound))
    if verdict.witness is not None and verdict.witness.lhs != instance.value:
        reason = f"The enumerator gives {verdict.witness.lhs}, but the exact complexity is {instance.value}."
        return undecided(reason)
    return verdict


def _refute(examples: Sequence[Instance], deep: bool) -> Verdict:
    def text(instance: Instance) -> str:
        widths, x = (", ".join(map(str, values)) for values in (instance.widths, instance.sample[0]))
        layers = f"{widths} ReLUs" if len(instance.widths) == 1 else f"ReLU layers of widths {widths}"
        inputs = "one input" if len(instance.sample) == 1 else f"{len(instance.sample)} inputs"
        return f"{layers} at ρ = {instance.keep}, on {inputs} equal to {f'({x})' if ',' in x else x}"

    how = Step(
        "All radii are 1, and the law of the data is one point. The supremum is taken only over the "
        "networks with a single path of weights of norm 1, and every mask and sign is enumerated. That "
        "lower bound already exceeds the printed bound, and it equals the exact complexity."
    )
    tried = ((text(instance), exceeds_printed(instance)) for instance in examples)
    return counterexamples(*tried, scope="every width, activation and law of the data", steps=[how])


def _printed_formula(dropout: Dropout, depth: Any) -> list[sp.Le]:
    if depth == k:
        radii = sp.Product(sp.IndexedBase("B")[j], (j, 0, k))
    else:
        radii = sp.Mul(*sp.symbols(f"B_:{depth + 1}", positive=True))
    bound = bounds.printed(
        dropout=dropout, depth=depth, n=n, keep=rho, lipschitz=L, input_radius=INPUT_RADIUS
    )
    return [at_most(complexity_symbol(dropout), radii * bound)]


def _false_theorem(number: int, dropout: Dropout, *examples: Instance) -> Entry:
    layers = "one hidden layer" if number == 3 else "k hidden layers"
    return Entry(
        id=f"gao-zhou/theorem-{number}" + ("" if dropout is WEIGHTS else f"-{dropout}"),
        title=f"The printed bound for {layers} with {_DROPPED[dropout]}",
        source=GAO_ZHOU,
        number=f"Theorem {number}, type {TYPES[dropout]}",
        statement=f"{CLASS} With {layers} and {_DROPPED[dropout]}, each kept with probability ρ, this bound "
        "holds at every width.",
        check=partial(_refute, examples),
        formulas=partial(_printed_formula, dropout, 1 if number == 3 else k),
        expected="refuted",
        corrected_by=f"gao-zhou/theorem-{number}-corrected",
    )


def _theorem_2(dropout: Dropout, deep: bool) -> Verdict:
    keep, x, w = sp.Symbol("rho"), sp.IndexedBase("x", real=True), sp.IndexedBase("w", real=True)
    masks = sp.Mul(*(mask(name, keep=keep)[i, j] for name in "rs"[: dropout.masks_per_connection]))
    squared_norm = sp.Sum(sp.Sum(EPSILON[i] * masks * x[i, j], (i, 1, n)) ** 2, (j, 1, d))
    squares, length = sp.Sum(x[i, j] ** 2, (i, 1, n), (j, 1, d)), sp.Symbol("t", positive=True)
    links = (
        Link(
            "the supremum over a ball is at most its radius times a norm",
            at_most(
                sp.Sum(w[j] * x[j], (j, 1, d)) ** 2,
                sp.Sum(w[j] ** 2, (j, 1, d)) * sp.Sum(x[j] ** 2, (j, 1, d)),
            ),
        ),
        Link(
            "the weights x/‖x‖ reach that norm",
            equal(sp.Sum(x[j] / length * x[j], (j, 1, d)), length),
            [equal(length**2, sp.Sum(x[j] ** 2, (j, 1, d)))],
        ),
        Link(
            "the mean of that norm obeys the bound, for every n, d and sample",
            at_most(
                E(sp.sqrt(squared_norm)) / n,
                bounds.printed(dropout=dropout, depth=0, n=n, keep=keep, input_radius=INPUT_RADIUS),
            ),
            [at_most(squares, n * INPUT_RADIUS**2)],
        ),
    )
    instances = list(grid(deep, widths=[()], activations=["identity"], dropouts=[dropout]))
    cases = [within_printed(one) for one in instances]
    if dropout is WEIGHTS:
        cases += [one.case(equal(one.value, one.but(dropout=UNITS).value)) for one in instances]
    return with_written_proof(links, cases, scope=scope(deep, [()]))


def _true_theorem(dropout: Dropout) -> Entry:
    return Entry(
        id="gao-zhou/theorem-2" + ("" if dropout is WEIGHTS else f"-{dropout}"),
        title=f"The printed bound for a linear predictor with {_DROPPED[dropout]}",
        source=GAO_ZHOU,
        number=f"Theorem 2, type {TYPES[dropout]}",
        statement="For inputs of norm at most B̂ and weights of norm below B₀, which the paper calls B₂ "
        f"and B₁, this bound holds with {_DROPPED[dropout]}."
        + " The complexity equals that with dropped units."
        * (dropout is WEIGHTS),
        check=partial(_theorem_2, dropout),
        formulas=partial(_printed_formula, dropout, 0),
        proof=(
            Step(
                "A mask on a weight acts as a mask on the input that it multiplies. The supremum over the "
                "open ball, as over the closed one, is B₀ times the norm of the signed sum of the masked "
                "inputs."
            ),
            Step("The last step above bounds the mean of that norm for each sample. Average over the data."),
        ),
        expected="supported",
    )


_CHAINS = ((1,), (1, 1), (1, 1, 1))


def _width_one(deep: bool) -> Verdict:
    instances = list(grid(deep, widths=_CHAINS, activations=["identity", CLIPPED]))
    wide = grid(deep, widths=[(3,)], activations=["identity", CLIPPED], dropouts=[UNITS])
    instances += [one.but(keep=(one.keep, sp.S.One)) for one in wide]
    cases = (within_printed(one) for one in instances)
    return with_written_proof(
        [], cases, scope=f"{scope(deep, _CHAINS)}; and width 3 with masked inputs alone"
    )


_TWO_THIRDS, _THREE_QUARTERS = sp.Rational(2, 3), sp.Rational(3, 4)

ENTRIES = (
    *map(_true_theorem, Dropout),
    _false_theorem(
        3,
        UNITS,
        Instance(ONE * 3, (2,), UNITS, _TWO_THIRDS),
        Instance(ONE * 2, (3,), UNITS, HALF),
        Instance((SLANTED,), (2,), UNITS, _TWO_THIRDS),
    ),
    _false_theorem(3, WEIGHTS, Instance(ONE, (3,), WEIGHTS, HALF), Instance(ONE, (2,), WEIGHTS, _TWO_THIRDS)),
    _false_theorem(3, BOTH, Instance(ONE, (2,), BOTH, sp.Rational(6, 7))),
    _false_theorem(4, UNITS, Instance(ONE, (2, 2), UNITS, _THREE_QUARTERS)),
    _false_theorem(4, WEIGHTS, Instance(ONE, (2, 2), WEIGHTS, _TWO_THIRDS)),
    _false_theorem(4, BOTH, Instance(ONE, (2, 2), BOTH, _THREE_QUARTERS)),
    Entry(
        id="gao-zhou/width-one",
        title="The printed bounds hold for an odd activation if all paths are alike",
        source=OURS,
        statement="For an odd σ the bounds of Theorems 3 and 4 hold as printed, for all three types, if "
        "every hidden layer has one unit. At any width they hold if ρ = 1, or if only input units are dropped.",
        check=_width_one,
        proof=(
            Step("At width one N = 1, and T2(a) is the printed bound."),
            Step(
                "If no mask tells one unit of a layer from another, all of them have the same supremum. Each "
                "round of T1 then needs one unit only, so again N may be taken as 1."
            ),
        ),
        expected="supported",
    ),
)
