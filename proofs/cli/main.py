"""The ``dropout-proofs`` command."""

import io
import sys
from typing import Annotated, cast

import typer

import proofs
from proofs.cli.alpha import alpha
from proofs.cli.latex import latex
from proofs.cli.moments import moments
from proofs.cli.plot import plot
from proofs.cli.show import show
from proofs.cli.verify import verify
from proofs.errors import ProofsError

BAD_INPUT = 2

# Plain help, because Rich takes longer to import than all the rest.
app = typer.Typer(
    add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)
for command in verify, show, latex, alpha, moments:
    app.command()(command)
app.add_typer(plot, name="plot")


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"dropout-proofs {proofs.__version__}")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Prove or refute statements about dropout.

    The exit status is 0 if all went as expected, 1 if a check failed and 2 for bad input.

    \b
    Example:
      dropout-proofs verify gao-zhou
    """


def main() -> None:
    # Exact results can be longer than Python's default limit on printing an integer.
    sys.set_int_max_str_digits(0)
    for stream in sys.stdout, sys.stderr:
        cast(io.TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="dropout-proofs")
    except ProofsError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(BAD_INPUT)
