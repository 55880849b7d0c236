"""``dropout-proofs alpha --mu``."""

import math
from dataclasses import asdict
from typing import Any

from proofs.alpha.digits import checked_digits
from proofs.alpha.model import DEFAULT_DIGITS, AlphaModel
from proofs.alpha.optimum import Optimum
from proofs.alpha.tuning import JointOptimum, TunedRidge
from proofs.cli.grid import Grid
from proofs.cli.lists import mean_entries, one_or_many
from proofs.cli.options import print_json, print_labelled, print_table, progress_bar
from proofs.errors import InputError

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
    sizes = [one_or_many(text) for text in n]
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
    print_labelled(rows, LABEL_WIDTH)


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
