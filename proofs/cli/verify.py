"""``dropout-proofs verify``."""

from typing import Annotated

import typer

from proofs.cli.catalogs import Deep, EntriesFile, available, exit_unless_expected, verified
from proofs.cli.options import Jobs, Json, Scheduler, print_json


def verify(
    pattern: Annotated[str | None, typer.Argument(help="A part of an id, or a glob. Default: all.")] = None,
    entries_file: EntriesFile = None,
    deep: Deep = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Check the catalog's statements and list their statuses.

    The exit status is 1 if a status is not the one that its entry expects. An entry for a false statement
    expects to be refuted, so 0 does not mean that every statement is true.

    \b
    Example:
      dropout-proofs verify gao-zhou --jobs 2
    """
    from proofs.catalog.registry import entries
    from proofs.report import listing

    outcomes = verified(entries(pattern, among=available(entries_file)), deep, jobs, scheduler)
    if as_json:
        print_json([listing.record(outcome) for outcome in outcomes])
    else:
        typer.echo(listing.summary([listing.row(outcome) for outcome in outcomes]))
    exit_unless_expected(outcomes)
