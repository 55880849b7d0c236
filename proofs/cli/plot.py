"""``dropout-proofs plot``: the figures of ``proofs.plots``, written to a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from proofs.cli import network_options as network
from proofs.cli.grid import DEFAULT_RIDGE
from proofs.cli.lists import mean_entries, one_or_many
from proofs.cli.options import Jobs, Scheduler, option, progress_bar, workers
from proofs.errors import InputError

if TYPE_CHECKING:
    from proofs.alpha.model import AlphaModel

DOTS_PER_INCH = 100
MAX_EXAMPLES = 10_000
# Without a date in it, a file is the same on every run.
_METADATA: dict[str, dict[str, Any]] = {".png": {}, ".pdf": {"CreationDate": None}, ".svg": {"Date": None}}

plot = typer.Typer(
    rich_markup_mode=None,
    no_args_is_help=True,
    help="""Draw a figure, as PNG, PDF or SVG.

    \b
    Example:
      dropout-proofs plot alpha --mu 2x4,0x121 --n 2000 --keep 0.25 -o a.pdf
    """,
)


Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .png, .pdf or .svg file.")]
Mu = Annotated[str, option("VALUES", "The class mean. 0x121 is 121 entries of 0.")]
Sizes = Annotated[
    str, typer.Option("--n", metavar="N", help="Examples: 2000, or 400,1600 for classes −1 and +1.")
]
Keep = Annotated[str | None, option("PROB", "The probability of keeping.")]
Drop = Annotated[str | None, option("PROB", "The probability of dropping, instead.")]


@contextmanager
def _panels(path: Path, count: int = 1) -> Iterator[tuple[Any, ...]]:
    """Axes side by side, saved to ``path`` if the block ends well."""
    if path.suffix.lower() not in _METADATA:
        raise InputError(f"--output must end in .png, .pdf or .svg, unlike {path}.")
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    from proofs.report.files import replacing
    from proofs.report.plots.style import panels

    with replacing(path) as draft, rc_context({"svg.hashsalt": "dropout-proofs", "pdf.fonttype": 42}):
        figure = Figure()
        yield panels(figure, count)
        figure.savefig(draft, dpi=DOTS_PER_INCH, metadata=_METADATA[path.suffix.lower()])
    typer.echo(f"Wrote {path}")


def _model(mu: str, n: str, **setting: Any) -> "AlphaModel":
    from proofs.alpha.model import AlphaModel

    values, counts = mean_entries(mu)
    return AlphaModel(values, one_or_many(n), counts=counts, **setting)


@plot.command()
def alpha(
    mu: Mu,
    n: Sizes,
    output: Output,
    keep: Keep = None,
    drop: Drop = None,
    ridge: Annotated[str, option("PENALTY", "The ridge penalty.")] = DEFAULT_RIDGE,
    between: Annotated[tuple[str, str] | None, option("LOW HIGH", "The range of α.")] = None,
    printed: Annotated[
        bool, typer.Option("--printed/--no-printed", help="Show the printed formulas.")
    ] = True,
    trials: Annotated[int, option("N", "Simulated training sets; 0 for none.")] = 40,
    seed: Annotated[int, option("N", "The seed of the simulation.")] = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """The test and the training error against α.

    \b
    Example:
      dropout-proofs plot alpha --mu 2x2,-2x2,0x121 --n 2000 --keep 0.25 \\
        -o alpha.pdf
    """
    import numpy as np

    from proofs.alpha.curves import float_alphas
    from proofs.report.plots.alpha import CURVE_POINTS, alpha_error

    model = _model(mu, n, keep=keep, drop=drop, ridge=ridge)
    ends = None if between is None else float_alphas(between)
    alphas = None if ends is None else np.linspace(ends[0], ends[1], CURVE_POINTS)
    options: dict[str, Any] = {"alphas": alphas, "printed": printed, "trials": trials, "seed": seed}
    with _panels(output, 2) as pair, workers(scheduler), progress_bar("Simulating") as progress:
        alpha_error(model, error="both", **options, n_jobs=jobs, progress=progress, ax=pair)


@plot.command()
def gain(
    mu: Mu,
    n: Sizes,
    output: Output,
    keep: Annotated[str | None, option("PROBS", "Probabilities of keeping; five by default.")] = None,
    drop: Annotated[str | None, option("PROBS", "Probabilities of dropping, instead.")] = None,
    ridge: Annotated[str | None, option("PENALTIES", "Ridge penalties; 0.001 to 10 by default.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """What the best α gains over α = 0, by keep and ridge.

    \b
    Example:
      dropout-proofs plot gain --mu 2x2,-2x2,0x121 --n 2000 --keep 0.1,0.5 \\
        -o gain.png
    """
    from proofs.report.plots.alpha import RIDGES, alpha_gain

    model = _model(mu, n, keep=1, ridge=DEFAULT_RIDGE)  # the grid replaces both
    grid = {
        "keep": one_or_many(keep),
        "drop": one_or_many(drop),
        "ridge": RIDGES if ridge is None else one_or_many(ridge),
    }
    with _panels(output) as (ax,), workers(scheduler), progress_bar("Solving") as progress:
        alpha_gain(model, **grid, n_jobs=jobs, progress=progress, ax=ax)


@plot.command()
def rademacher(
    activation: Annotated[str, option("NAME", "Such as relu, identity or tanh.")],
    dropout: Annotated[str, option("KIND", "units, weights or both.")],
    width: Annotated[str, option("N", "Units in each hidden layer.")],
    output: Output,
    depth: Annotated[str, option("N", "Hidden layers.")] = "1",
    keep: Keep = None,
    drop: Drop = None,
    n: Annotated[
        int, typer.Option("--n", metavar="N", min=1, max=MAX_EXAMPLES, help="Examples, each x = 1.")
    ] = 1,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Exact Rademacher complexity against its bounds.

    Give a list with commas to one of --width, --depth, --keep and --drop: it becomes the horizontal axis.

    \b
    Example:
      dropout-proofs plot rademacher --activation relu --dropout weights \\
        --width 1,2,4,8,16 --keep 0.5 --n 8 -o width.png
    """
    from proofs.report.plots.complexity import rademacher as draw

    given = {"width": width, "depth": depth, "keep": keep, "drop": drop}
    options = {name: one_or_many(text) for name, text in given.items()} | {
        "activation": activation,
        "dropout": dropout,
    }
    with _panels(output) as (ax,), workers(scheduler), progress_bar("Computing") as progress:
        draw([[1]] * n, **options, n_jobs=jobs, progress=progress, ax=ax)


@plot.command()
def distribution(
    weights: network.Weights,
    x: network.Input,
    activation: network.Activation,
    dropout: network.Dropout,
    output: Output,
    keep: network.Keep = None,
    drop: network.Drop = None,
    inverted: network.Inverted = False,
    row: network.Row = None,
    layers: network.Layers = None,
    transpose: network.Transpose = False,
    index: Annotated[int | None, option("N", "Which of several outputs to draw, from 0.")] = None,
) -> None:
    """A network's exact output distribution against the normal law.

    \b
    Example:
      dropout-proofs plot distribution net.npz --x 1,-2,0.5 --activation relu \\
        --dropout units --keep 0.8 -o output.png
    """
    from proofs.cli.inputs import read_input
    from proofs.report.plots.output import distribution as draw

    net = network.load(weights, activation, dropout, inverted=inverted, layers=layers, transpose=transpose)
    with _panels(output) as (ax,):
        draw(net, read_input(x, row), **network.rates(keep, drop), output=index, ax=ax)
