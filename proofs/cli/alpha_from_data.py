"""``dropout-proofs alpha DATA``."""

from dataclasses import asdict
from textwrap import fill
from typing import Any

import typer

from proofs.alpha.data.arguments import checked_keep, checked_ridge
from proofs.alpha.data.model import DataModel
from proofs.alpha.data.result import DataOptimum
from proofs.cli.grid import Grid
from proofs.cli.options import print_json, print_table, progress_bar
from proofs.cli.tables import Table
from proofs.report.terminal import WIDTH


def check(grid: Grid) -> None:
    """Refuse a bad value before a long file is read, or half of a sweep is run."""
    for point in grid.points():
        checked_keep(point.get("keep"), point.get("drop"))
        checked_ridge(point["ridge"])


def run(table: Table, grid: Grid, *, seed: str | int, jobs: int | None, as_json: bool) -> None:
    for note in table.notes:
        typer.echo(fill(f"Note: {note}", WIDTH, break_on_hyphens=False), err=True)
    points = grid.points()
    results, records = [], []
    for point in points:
        model = DataModel(table.features, table.labels, seed=seed, **point)
        with progress_bar("Leaving each row out") as progress:
            results.append(model.optimal_alpha(n_jobs=jobs, progress=progress))
        records.append(_record(model, results[-1]))
    if as_json:
        print_json(records if len(records) > 1 else records[0])
        return
    classes = " and ".join(
        f"{count:,} of {label!r}" for label, count in zip(model.labels, model.n, strict=True)
    )
    heading = f"{model.p:,} features; rows: {classes}"
    if len(points) == 1:
        typer.echo(fill(f"{heading}; {grid.name} {grid.probabilities[0]}", WIDTH) + f"\n\n{results[0]}")
        return
    typer.echo(fill(heading, WIDTH) + "\n")
    print_table(
        [grid.name, "ridge", "α", "use α", "error", "at α = 0", "means", "tuned ridge"],
        (_row(point, best) for point, best in zip(points, results, strict=True)),
    )
    typer.echo("\nNot certified: leave-one-out errors, ± one standard error.")


def _row(point: dict[str, str], best: DataOptimum) -> list[str]:
    errors = [f"{best.error:.4f} ± {best.stderr:.4f}", *(f"{other.error:.4f}" for other in best.methods[1:])]
    return [*point.values(), f"{best.alpha:.3g}", f"{best.recommended:.3g}", *errors]


def _record(model: DataModel, best: DataOptimum) -> dict[str, Any]:
    inputs = ("p", "n", "labels", "keep", "ridge", "seed")
    answers = ("alpha", "error", "stderr", "error_at_zero", "recommended", "helps", "advice", "certified")
    return {
        **{name: getattr(model, name) for name in inputs},
        **{name: getattr(best, name) for name in (*answers, "predicted_error", "draws")},
        "methods": [asdict(method) for method in best.methods],
    }
