"""``dropout-proofs latex``."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from proofs.cli.catalogs import Deep, EntriesFile, available, exit_unless_expected, verified
from proofs.cli.options import Jobs, Scheduler
from proofs.errors import InputError


def latex(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Ids, or patterns as for `verify`. Default: all."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Where to write. Default: stdout.")
    ] = None,
    fragment: Annotated[bool, typer.Option("--fragment", help="Write no preamble, for \\input.")] = False,
    macros: Annotated[bool, typer.Option("--macros", help="Write only the \\dropoutvalue macros.")] = False,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The document's title.")] = None,
    width: Annotated[float | None, typer.Option(metavar="EM", help="Break formulas at this width.")] = None,
    entries_file: EntriesFile = None,
    deep: Deep = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Write statements, verdicts and corrections as LaTeX.

    \b
    Example:
      dropout-proofs latex -o report.tex
      dropout-proofs latex gao-zhou/theorem-3 --fragment -o theorem.tex
    """
    from proofs.catalog.registry import entries
    from proofs.report.files import replacing
    from proofs.report.latex import checked_width
    from proofs.report.latex import latex as written
    from proofs.report.outcomes import with_corrections

    if fragment and macros:
        raise InputError("Give --fragment or --macros, not both; a fragment already defines the macros.")
    if output is not None and output.suffix.lower() == ".pdf":
        raise InputError(
            f"--output gets LaTeX, not PDF: write {output.with_suffix('.tex')}, then run pdflatex."
        )
    if output is not None and entries_file is not None and output.resolve() == entries_file.resolve():
        raise InputError(f"--output would overwrite the entries in {entries_file}.")
    known = available(entries_file)
    exact = {entry.id: [entry] for entry in known}
    chosen = (
        [entry for text in ids for entry in exact.get(text) or entries(text, among=known)] if ids else known
    )
    form = "fragment" if fragment else "macros" if macros else "document"
    width = checked_width(width, form)
    with ExitStack() as stack:
        # A path that cannot be written is refused before the long work.
        draft = output and stack.enter_context(replacing(output))
        outcomes = verified(with_corrections(chosen, known), deep, jobs, scheduler)
        text = written(outcomes, form=form, width=width, title=title)
        if draft is None:
            typer.echo(text, nl=False)
        else:
            draft.write_text(text, encoding="utf-8", newline="\n")
    exit_unless_expected(outcomes)
