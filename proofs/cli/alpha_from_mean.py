"""``dropout-proofs alpha --mu``."""

import math
import re
from dataclasses import asdict
from textwrap import fill
from typing import Any

import typer

from proofs.alpha.digits import checked_digits
from proofs.alpha.model import DEFAULT_DIGITS, AlphaModel
from proofs.alpha.optimum import Optimum
from proofs.alpha.tuning import JointOptimum, TunedRidge
from proofs.cli.grid import Grid
from proofs.cli.options import print_json, print_table, progress_bar
from proofs.errors import InputError
from proofs.report.terminal import WIDTH

LABEL_WIDTH = 16


def run(
    mu: str,
    n: list[str],
    grid: Grid,
    *,
    digits: str | None,
    certify: bool,
    joint: bool,
    jobs: int | None,
    as_json: bool,
) -> None:
    values, counts = mean_entries(mu)
    sizes = [tuple(text.split(",")) if "," in text else text for text in n]
    places = checked_digits(DEFAULT_DIGITS if digits is None else digits)
    model = AlphaModel(values, sizes[0], counts=counts, **grid.points()[0])
    is_single = len(grid.points()) * len(sizes) == 1
    if joint and not is_single:
        raise InputError(f"--joint takes one value each of --{grid.name}, --ridge and --n.")
    axes: dict[str, Any] = {grid.name: grid.probabilities, "ridge": grid.ridges, "n": sizes}
    with progress_bar("Solving") as progress:
        results = model.sweep(
            **axes, digits=places, certify=certify, advise=True, n_jobs=jobs, progress=progress
        )
    pair = model.optimal_alpha_and_ridge() if joint else None
    if as_json:
        records = [_record(best) | ({"joint": _with_ridge(pair)} if pair else {}) for best in results]
        print_json(records[0] if is_single else records)
    elif is_single:
        _print_one(results[0], grid, pair)
    else:
        columns = ["keep", "ridge", "n", "α", "error", "at α = 0", "certified", "use α"]
        print_table(columns, map(_row, results))


def mean_entries(text: str) -> tuple[list[str], list[str]]:
    """The values of ``--mu`` and how often each occurs.

    >>> mean_entries("[2x2, -1/2, 0*121]")
    (['2', '-1/2', '0'], ['2', '1', '121'])
    """
    listed = re.sub(r" ?[x×*] ?", "x", " ".join(text.strip("[]() \n").split()))
    terms = [term.partition("x") for term in re.split(r" ?, ?| ", listed)] if listed else []
    if not all(value and (count.isdecimal() or not times) for value, times, count in terms):
        raise InputError("--mu must list numbers or VALUExCOUNT between commas, such as 2,-2,0x121.")
    if not any(count.strip("0") or not times for _, times, count in terms):
        raise InputError("--mu is empty; give the class mean, such as 2,-2,0x121.")
    return [value for value, _, _ in terms], [count or "1" for _, _, count in terms]


def _sizes(best: Optimum) -> str:
    return ",".join(map(str, best.model.n)) if isinstance(best.model.n, tuple) else str(best.model.n)


def _print_one(best: Optimum, grid: Grid, pair: JointOptimum | None) -> None:
    setting = f"{grid.name} = {grid.probabilities[0]}, ridge = {grid.ridges[0]}"
    rows = [("model", f"p = {best.model.p}, n = {_sizes(best)}, {setting}"), *best.summary()]
    if pair is not None:
        ridge = "→ ∞" if math.isinf(pair.ridge) else f"= {pair.ridge:.4g}"
        proof = "certified" if pair.certified else "not certified"
        rows.append(
            ("both tuned", f"error {pair.error:.4g} at α = {pair.alpha:.4g}, ridge {ridge} ({proof})")
        )
    for label, text in rows:
        typer.echo(fill(f"{label:<{LABEL_WIDTH}}{text}", WIDTH, subsequent_indent=" " * LABEL_WIDTH))


def _row(best: Optimum) -> list[str]:
    return [
        *(f"{float(value):.6g}" for value in (best.model.keep, best.model.ridge)),
        _sizes(best),
        f"{best.alpha:.6g}",
        *(f"{error:.3e}" for error in (best.error, best.error_at_zero)),
        "yes" if best.certified else "no",
        f"{best.recommended:.4g}",
    ]


def _record(best: Optimum) -> dict[str, Any]:
    """mpmath numbers and fractions are printed as text, so that no digit is lost."""
    answers = ("alpha", "error", "error_at_zero", "digits", "certified", "enclosure", "tie", "reason")
    return {
        **{name: getattr(best.model, name) for name in ("p", "n", "keep", "ridge")},
        **{name: getattr(best, name) for name in (*answers, "recommended")},
        "stationary_points": [asdict(point) for point in best.stationary_points],
        "advice": asdict(best.advice),
        "tuned_ridge": _with_ridge(best.tuned_ridge),
    }


def _with_ridge(tuned: TunedRidge | JointOptimum) -> dict[str, Any]:
    """JSON has no number for an infinite ridge."""
    return asdict(tuned) | {"ridge": "inf" if math.isinf(tuned.ridge) else tuned.ridge}
