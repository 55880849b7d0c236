"""``dropout-proofs alpha``: the best α, from a class mean or from a file of examples."""

from pathlib import Path
from typing import Annotated

import typer

from proofs.cli.grid import Grid
from proofs.cli.options import Jobs, Json, Scheduler, option, workers
from proofs.errors import InputError


def alpha(
    data: Annotated[
        Path | None,
        typer.Argument(metavar="DATA", help="A CSV, TSV, .npy or .npz file of examples.", show_default=False),
    ] = None,
    mu: Annotated[str | None, option("VALUES", "The class mean. 0x121 is 121 entries of 0.")] = None,
    n: Annotated[
        list[str] | None,
        typer.Option("--n", metavar="N", help="Training examples: 2000, or 400,1600 for classes −1 and +1."),
    ] = None,
    keep: Annotated[list[str] | None, option("PROB", "The probability of keeping an entry.")] = None,
    drop: Annotated[list[str] | None, option("PROB", "The probability of dropping it, instead.")] = None,
    ridge: Annotated[list[str] | None, option("PENALTY", "The ridge penalty; 0.01 by default.")] = None,
    digits: Annotated[str | None, option("N", "With --mu: digits of α; 30 by default.")] = None,
    certify: Annotated[
        bool | None,
        typer.Option(
            "--certify/--no-certify",
            help="With --mu: prove the optimum, as by default, or search in floats.",
            show_default=False,
        ),
    ] = None,
    joint: Annotated[
        bool, typer.Option("--joint", help="With --mu: also tune α and the ridge together.")
    ] = False,
    label: Annotated[str | None, option("COLUMN", "With DATA: the column or array of the labels.")] = None,
    ignore: Annotated[list[str] | None, option("COLUMNS", "With DATA: leave out these columns.")] = None,
    classes: Annotated[
        tuple[str, str] | None, option("A B", "With DATA: use the rows of these labels.")
    ] = None,
    no_header: Annotated[
        bool, typer.Option("--no-header", help="With DATA: no header; count columns from 0.")
    ] = False,
    skip_incomplete: Annotated[
        bool, typer.Option("--skip-incomplete", help="With DATA: leave out rows with a missing value.")
    ] = False,
    decimal: Annotated[str | None, option("point|comma", "With DATA: the decimal mark, if unclear.")] = None,
    seed: Annotated[str | None, option("N", "With DATA: the seed of the masks; 0 by default.")] = None,
    as_json: Json = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Find the best α to put in place of dropped entries.

    Give either the class mean (--mu and --n), for a certified optimum, or a file of examples (DATA and
    --label), for leave-one-out errors. To sweep, give a list to --keep, --drop or --ridge, or repeat --n.

    \b
    Examples:
      dropout-proofs alpha --mu 2x2,-2x2,0x121 --n 2000 --keep 0.25
      dropout-proofs alpha --mu 2x4,0x121 --n 400,1600 --keep 0.25,0.5
      dropout-proofs alpha patients.csv --label diagnosis --keep 0.5
    """
    if (data is None) == (mu is None):
        raise InputError("Give either --mu (a class mean) or DATA (a file of examples); --help has examples.")
    if data is not None and label is None:
        raise InputError("DATA needs --label, the column that holds the classes.")
    grid = Grid.of(keep, drop, ridge)
    if data is None:
        from proofs.cli import alpha_from_mean

        _refuse(
            "DATA",
            label=label,
            ignore=ignore,
            classes=classes,
            no_header=no_header,
            skip_incomplete=skip_incomplete,
            decimal=decimal,
            seed=seed,
        )
        if not n:
            raise InputError("--mu needs --n, the number of training examples.")
        with workers(scheduler):
            alpha_from_mean.run(
                str(mu),
                n,
                grid,
                digits=digits,
                certify=certify is not False,
                joint=joint,
                jobs=jobs,
                as_json=as_json,
            )
    else:
        from proofs.cli import alpha_from_data
        from proofs.cli.tables import read_table

        _refuse("--mu", n=n, digits=digits, joint=joint, certify=certify)
        alpha_from_data.check(grid)
        table = read_table(
            data,
            str(label),
            ignore=ignore or (),
            header=not no_header,
            decimal=decimal,
            skip_incomplete=skip_incomplete,
        )
        table = table.of_classes(classes) if classes else table
        with workers(scheduler):
            alpha_from_data.run(table, grid, seed=seed or 0, jobs=jobs, as_json=as_json)


def _refuse(source: str, **options: object) -> None:
    for name, value in options.items():
        if value:
            raise InputError(f"--{name.replace('_', '-')} applies only with {source}.")
