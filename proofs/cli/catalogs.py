"""The entries that a command works on: the catalog's, or those of a user's Python file."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Annotated

import typer

from proofs.cli.options import progress_bar, workers
from proofs.errors import InputError

if TYPE_CHECKING:
    from proofs.catalog.entry import Entry
    from proofs.report.outcomes import Outcome

CHECK_FAILED = 1

EntriesFile = Annotated[
    Path | None,
    typer.Option(
        "--entries", metavar="FILE", help="Run this Python file and use its ENTRIES, not the catalog."
    ),
]
Deep = Annotated[bool, typer.Option("--deep", help="Try many more cases.")]


def available(path: Path | None) -> list["Entry"]:
    from proofs.catalog.entry import Entry
    from proofs.catalog.registry import entries

    if path is None:
        return entries()
    found = getattr(_run(path), "ENTRIES", None)
    if not isinstance(found, list | tuple) or not found or not all(isinstance(item, Entry) for item in found):
        raise InputError(f"{path} must define ENTRIES, a list of one or more proofs.Entry objects.")
    ids = [item.id for item in found]
    if repeated := [entry_id for entry_id in ids if ids.count(entry_id) > 1]:
        raise InputError(f"{path} has two entries with the id {repeated[0]}.")
    for item in found:
        if item.corrected_by is not None and item.corrected_by not in ids:
            raise InputError(f"{item.id} is corrected_by {item.corrected_by}, which is not in {path}.")
        with _blamed_on(path):
            item.displayed()
    return list(found)


def _run(path: Path) -> ModuleType:
    if not path.is_file():
        raise InputError(f"--entries must be a Python file, and {path} is not a file.")
    # Dataclasses need the module to be registered, and workers need it not to be: it is then sent by value.
    module = sys.modules["_entries"] = ModuleType("_entries")
    module.__file__ = str(path)
    sys.path.append(str(path.resolve().parent))
    with _blamed_on(path):
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    del sys.modules["_entries"]
    return module


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    import traceback

    try:
        yield
    except Exception as error:  # a user's own code can raise anything
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f"{path}, line {frames[-1].lineno}," if frames else path
        raise InputError(f"{where} raised {type(error).__name__}: {error}") from error


def verified(
    entries: Sequence["Entry"], deep: bool, jobs: int | None, scheduler: str | None
) -> list["Outcome"]:
    from proofs.report.outcomes import verify

    with workers(scheduler), progress_bar("Verifying") as progress:
        return verify(entries, deep=deep, n_jobs=jobs, progress=progress)


def exit_unless_expected(outcomes: Sequence["Outcome"]) -> None:
    surprises = [outcome for outcome in outcomes if not outcome.as_expected]
    for outcome in surprises:
        typer.echo(f"{outcome.entry.id}: {outcome.label}. {outcome.verdict.reason}".rstrip(), err=True)
    if surprises:
        raise typer.Exit(CHECK_FAILED)
