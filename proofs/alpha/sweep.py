"""The best α over a grid of keep probabilities, ridges and training sizes."""

import math
from collections.abc import Iterable
from functools import partial
from itertools import islice, product
from typing import Any

from proofs.alpha.digits import checked_digits
from proofs.alpha.optimum import Optimum, optimal_alpha
from proofs.alpha.setting import Setting
from proofs.errors import InputError, LimitError
from proofs.parallel import Progress, run_tasks

MAX_POINTS = 100_000


def sweep(
    setting: Setting,
    axes: dict[str, Any],
    *,
    digits: int,
    certify: bool,
    advise: bool,
    n_jobs: int | None,
    progress: Progress | None,
) -> list[Optimum]:
    grid = {name: _values(values, name) for name, values in axes.items() if values is not None}
    if not grid:
        raise InputError("Give a list of values for at least one of keep, drop, ridge and n.")
    if math.prod(map(len, grid.values())) > MAX_POINTS:
        raise LimitError(f"The sweep is past the limit of {MAX_POINTS:,} points.")
    settings = [setting.replace(**dict(zip(grid, point, strict=True))) for point in product(*grid.values())]
    task = partial(_solve, digits=checked_digits(digits), certify=certify, advise=advise)
    return run_tasks(task, settings, n_jobs=n_jobs, progress=progress)


def _values(values: Any, name: str) -> list[Any]:
    is_single = isinstance(values, str) or not isinstance(values, Iterable) or getattr(values, "ndim", 1) == 0
    listed = [values] if is_single else list(islice(values, MAX_POINTS + 1))
    if not listed:
        raise InputError(f"{name} is empty; give at least one value to sweep over.")
    return listed


def _solve(setting: Setting, *, digits: int, certify: bool, advise: bool) -> Optimum:
    best = optimal_alpha(setting, digits, certify=certify)
    if advise:
        _ = best.advice  # kept on the result, which carries it back from the worker
    return best
