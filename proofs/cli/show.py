"""``dropout-proofs show``."""

from typing import Annotated

import typer

from proofs.cli.catalogs import Deep, EntriesFile, available, exit_unless_expected, verified
from proofs.cli.options import Json, print_json


def show(
    entry_id: Annotated[str, typer.Argument(metavar="ID", help="An id that `verify` lists.")],
    entries_file: EntriesFile = None,
    deep: Deep = False,
    as_json: Json = False,
) -> None:
    """Show one statement, its verdict and the grounds for it.

    \b
    Example:
      dropout-proofs show gao-zhou/theorem-3
    """
    from proofs.catalog.registry import entry
    from proofs.report import listing

    [outcome] = verified([entry(entry_id, among=available(entries_file))], deep, jobs=None, scheduler=None)
    if as_json:
        print_json(listing.record(outcome))
    else:
        typer.echo(listing.description(outcome))
    exit_unless_expected([outcome])
