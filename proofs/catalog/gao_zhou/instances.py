"""Small classes on which statements are tried, and complexities written out for the enumerator."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any

import sympy as sp

from proofs.catalog.gao_zhou.grounds import case, largest
from proofs.claims.verdict import Verdict
from proofs.errors import UnsupportedError
from proofs.evaluate.functions import relu
from proofs.masks.moments import E
from proofs.masks.variables import Bernoulli, signs
from proofs.networks.dropout import Dropout, T, activation_function
from proofs.networks.network import Network
from proofs.networks.rademacher import Enclosure, rademacher

EPSILON = signs("epsilon")
HALF = sp.S.Half
ONE = ((1,),)
SLANTED = (sp.Rational(3, 5), sp.Rational(4, 5))
TYPES = {Dropout.UNITS: "I", Dropout.WEIGHTS: "II", Dropout.BOTH: "III"}

CLIPPED = relu(2 * T + 1) - relu(2 * T - 1) - 1
"""Odd, with L = 2."""
FOLDED = T + HALF - 2 * relu(T + sp.Rational(1, 4)) + 2 * relu(T)
"""|t| from −1/4 up, and t + 1/2 below."""


def complexity_symbol(dropout: Dropout | None = None) -> sp.Symbol:
    return sp.Symbol("ℜ_n" + ("" if dropout is None else f"^{{({TYPES[dropout]})}}"))


@dataclass(frozen=True)
class Instance:
    """A class with all radii 1, and a fixed sample of norm at most 1."""

    sample: tuple[tuple[Any, ...], ...]
    widths: tuple[int, ...]
    dropout: Dropout
    keep: Any
    activation: Any = "relu"
    inverted: bool = False

    @property
    def architecture(self) -> dict[str, Any]:
        """The arguments of ``proofs.bounds``."""
        return {**self._network, "n": len(self.sample)}

    @property
    def _network(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "sample"}

    @property
    def value(self) -> sp.Expr:
        return _exact_value(self)

    def but(self, **changes: Any) -> "Instance":
        return replace(self, **changes)

    def case(self, claim: sp.Basic) -> Verdict:
        return case(
            claim,
            dropout=self.dropout.value,
            n=len(self.sample),
            x=self.sample[:1] if len(set(self.sample)) == 1 else self.sample,
            m=self.widths,
            rho=self.keep,
            sigma=activation_function(self.activation).formula,
        )

    def on_explicit_weights(self, directions: Sequence[Sequence[Any]] = ((1,),)) -> sp.Expr:
        """A lower bound on the complexity, as an expectation over every sign and mask.

        The supremum is cut down to the networks with one path: its first weights are one of ``directions``,
        its last weight is ±1, those between are 1, and every other weight is 0.
        """
        outputs = []
        for direction, path in product(directions, product(*map(range, self.widths))):
            rows = [
                list(direction),
                *([int(j == unit) for j in range(m)] for unit, m in zip(path, self.widths, strict=True)),
            ]
            hidden = [
                [row if j == unit else [0] * len(row) for j in range(m)]
                for row, unit, m in zip(rows, path, self.widths, strict=False)
            ]
            network = Network(
                [*hidden, rows[-1]], activation=self.activation, dropout=self.dropout, inverted=self.inverted
            )
            values = [_fresh(network.output(x, keep=self.keep), i) for i, x in enumerate(self.sample, 1)]
            outputs += [values, [-value for value in values]]
        return finite_complexity(outputs)


@lru_cache(maxsize=4096)
def _exact_value(instance: Instance) -> sp.Expr:
    value = rademacher(instance.sample, **instance._network)
    if isinstance(value, Enclosure):
        raise UnsupportedError(f"A catalog case needs an exact complexity, but {value.reason}.")
    return value


def _fresh(output: sp.Expr, example: int) -> sp.Expr:
    return output.xreplace({entry: entry[example] for entry in output.atoms(Bernoulli)})


def signed_sum(values: Iterable[Any]) -> sp.Expr:
    return sp.Add(*(EPSILON[i] * value for i, value in enumerate(values, 1)))


def finite_complexity(functions: Sequence[Sequence[Any]]) -> sp.Expr:
    """Definition 1 for finitely many functions, each given by its values on the examples."""
    return E(largest(map(signed_sum, functions))) / len(functions[0])


def grid(
    deep: bool,
    *,
    widths: Sequence[tuple[int, ...]],
    activations: Sequence[Any] = ("identity", "relu"),
    dropouts: Iterable[Dropout] = Dropout,
) -> Iterator[Instance]:
    """Every combination for which the supremum is exact; ``scope`` describes them."""
    samples: list[Any] = [ONE, ((1,), (-HALF,)), ((1, 0), SLANTED)]
    keeps = [sp.Rational(2, 3)]
    if deep:
        samples += [(SLANTED,), ONE * 2, ONE * 3, ((1,), (HALF,), (-1,)), ((1, 0), (0, 1))]
        keeps += [sp.Rational(1, 10), sp.Rational(1, 3), HALF, sp.Rational(9, 10), sp.S.One]
    for dropout, shape, activation, keep, sample in product(dropouts, widths, activations, keeps, samples):
        scalar_layer = len(shape) == 1 and len(sample[0]) == 1
        if activation not in ("identity", "relu") and len(sample) > 1 and not scalar_layer:
            continue
        if (
            len(shape) < 2
            or len(sample) < 3
            or ((shape[1:] == (1,) or dropout is Dropout.UNITS) and len(shape) == 2)
        ):
            yield Instance(sample, shape, dropout, keep, activation)


def scope(deep: bool, widths: Sequence[tuple[int, ...]]) -> str:
    shapes = [f"widths {shape}" if len(shape) > 1 else f"width {shape[0]}" for shape in widths if shape]
    networks = ", ".join(["no hidden layer"] * (() in widths) + shapes)
    sizes = "n ≤ 3, d ≤ 2 and six rates ρ from 1/10 to 1" if deep else "n ≤ 2, d ≤ 2 and ρ = 2/3"
    return f"exact complexities for {networks}; {sizes}"
