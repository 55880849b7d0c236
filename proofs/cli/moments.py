"""``dropout-proofs moments``: the mean and variance of a saved network's output under dropout."""

from typing import Annotated

import typer

from proofs.cli import network_options as network
from proofs.cli.options import Jobs, Json, Scheduler, progress_bar, workers
from proofs.errors import InputError

TABLE_DIGITS = 10
JSON_DIGITS = 30


def moments(
    weights: network.Weights,
    x: network.Input,
    activation: network.Activation,
    dropout: network.Dropout,
    keep: network.Keep = None,
    drop: network.Drop = None,
    inverted: network.Inverted = False,
    row: network.Row = None,
    layers: network.Layers = None,
    transpose: network.Transpose = False,
    index: Annotated[int | None, typer.Option(metavar="N", help="Only this output, counting from 0.")] = None,
    order: Annotated[
        int | None, typer.Option(metavar="N", help="Also print E[f^2] to E[f^N]; 1 for the mean alone.")
    ] = None,
    distribution: Annotated[
        bool, typer.Option("--distribution", help="Also print every output with its probability.")
    ] = False,
    digits: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"Digits of decimals: {TABLE_DIGITS}, or {JSON_DIGITS} in JSON."),
    ] = None,
    trials: Annotated[
        int | None,
        typer.Option(metavar="N", help="Estimate from N random masks instead, with standard errors."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="With --trials: the seed; 0 by default.")
    ] = None,
    as_json: Json = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Exact mean and variance of a network under dropout.

    WEIGHTS holds dense layers, named like 0.weight and 0.bias or W1 and b1. The gap is the true mean minus
    the output of the usual test-time network. For Linear, ReLU, Dropout(0.2), Linear in PyTorch, see the
    second example.

    \b
    Examples:
      dropout-proofs moments net.npz --x 1,-2,0.5 --activation relu \\
        --dropout weights --keep 2/3
      dropout-proofs moments net.safetensors --x inputs.npy --row 0 \\
        --activation relu --dropout units --drop 0,0.2 --inverted
    """
    from proofs.cli import network_results as results
    from proofs.cli.inputs import read_input

    if trials is None and any(option is not None for option in (seed, jobs, scheduler)):
        raise InputError("--seed, --jobs and --scheduler apply only with --trials.")
    if trials is not None and (distribution or digits is not None):
        raise InputError("--distribution and --digits are for exact results, so leave out --trials.")
    net = network.load(weights, activation, dropout, inverted=inverted, layers=layers, transpose=transpose)
    net = net if index is None else net.select(index)
    question = results.Question(net, read_input(x, row), network.rates(keep, drop), order)
    if trials is None:
        default_digits = JSON_DIGITS if as_json else TABLE_DIGITS
        with progress_bar("Computing") as progress:
            answer = question.exact(default_digits if digits is None else digits, distribution, progress)
    else:
        with workers(scheduler), progress_bar("Sampling") as progress:
            answer = question.sampled(trials, seed or 0, jobs, progress)
    if as_json:
        answer.print_json()
    else:
        answer.print_text()
