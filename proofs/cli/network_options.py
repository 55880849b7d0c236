"""The options that describe a network and its input. Importing this loads nothing heavier than Typer."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from proofs.cli.lists import items, one_or_many
from proofs.cli.options import option

if TYPE_CHECKING:
    from proofs.networks.network import Network


Weights = Annotated[
    Path, typer.Argument(metavar="WEIGHTS", help="A .safetensors or .npz state dict.", show_default=False)
]
Input = Annotated[
    str,
    option("X", "The input: 1,-2/3,0x8 (0x8 is eight zeros), or a .npy or text file.", "--x", "--input"),
]
Row = Annotated[int | None, option("N", "The row of a .npy table of inputs, from 0.")]
Activation = Annotated[
    str,
    option(
        "NAME",
        "relu, leaky_relu[:SLOPE], identity, tanh, sigmoid or centred_sigmoid; or one for each hidden layer.",
    ),
]
Dropout = Annotated[str, option("KIND", "What is dropped: units, weights or both.")]
Keep = Annotated[
    str | None,
    option(
        "PROB",
        "The probability of keeping, or rho for a formula. One value masks the inputs too; 1,0.5 gives one "
        "for each layer and leaves them alone.",
    ),
]
Drop = Annotated[str | None, option("PROB", "The probability of dropping, instead.")]
Inverted = Annotated[
    bool, typer.Option("--inverted", help="Divide what is kept by keep, as PyTorch and Keras do.")
]
Layers = Annotated[str | None, option("NAMES", "The layers to use, from input to output, such as fc1,head.")]
Transpose = Annotated[bool, typer.Option("--transpose", help="The matrices are (inputs × outputs).")]


def load(
    path: Path, activation: str, dropout: str, *, inverted: bool, layers: str | None, transpose: bool
) -> "Network":
    from proofs.cli.weights import read_state
    from proofs.networks.network import Network

    return Network.from_state_dict(
        read_state(path),
        activation=one_or_many(activation),
        dropout=dropout,
        inverted=inverted,
        layers=None if layers is None else items(layers),
        transpose=transpose,
    )


def rates(keep: str | None, drop: str | None) -> dict[str, Any]:
    """The ``keep`` and ``drop`` arguments of a network's methods."""
    return {"keep": _probabilities(keep), "drop": _probabilities(drop)}


def _probabilities(text: str | None) -> Any:
    from sympy import Symbol

    if text is None:
        return None
    values = [
        Symbol(item.replace("ρ", "rho")) if re.fullmatch(r"(rho|ρ)_?[0-9]*", item) else item
        for item in items(text)
    ]
    return values if len(values) > 1 else values[0]
