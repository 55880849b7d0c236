"""The options and the output that the commands share. Importing this loads nothing heavier than Typer."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON, with exact values and all digits.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", metavar="N", help="Run on N worker processes; -1 for every core.")
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on the Dask scheduler at ADDRESS.")
]


def option(metavar: str, help: str, *names: str) -> Any:
    """An option that takes a value."""
    return typer.Option(*names, metavar=metavar, help=help)


@contextmanager
def workers(scheduler: str | None) -> Iterator[None]:
    """Send the block's parallel work to ``--scheduler``, if one was given."""
    if scheduler is None:
        yield
        return
    import logging

    from proofs.parallel import cluster

    # Dask logs what it recovers from, and a traceback for each task that Ctrl-C cancels.
    logging.disable(logging.ERROR)
    with cluster(scheduler):
        yield


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None] | None]:
    """A ``progress`` callback that draws a bar on stderr, or ``None`` if that is not a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from proofs.report.terminal import table

    typer.echo(table(columns, rows))


def print_labelled(rows: Iterable[tuple[str, str]], indent: int) -> None:
    """Each text wraps to the right of its label."""
    from textwrap import fill

    from proofs.report.terminal import WIDTH

    for label, text in rows:
        typer.echo(fill(f"{label:<{indent}}{text}", WIDTH, subsequent_indent=" " * indent))


def print_json(data: Any) -> None:
    """Print ``data``. What JSON lacks, such as a fraction or a SymPy expression, becomes its text.

    Give an mpmath number as text with the digits that it deserves.
    """
    import json

    typer.echo(json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False, default=str))
