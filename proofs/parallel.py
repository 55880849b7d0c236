"""Seeded tasks through joblib, on this machine or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from proofs.errors import InputError, MissingExtraError
from proofs.exact import whole

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[int, int], None]
"""Called with the number of tasks done and their total."""

CONNECT_SECONDS = 10


def task_seeds(seed: Any, count: int) -> list[np.random.SeedSequence]:
    """One independent stream a task, so that the draws do not depend on who runs which task."""
    return np.random.SeedSequence(whole(seed, "seed", minimum=0)).spawn(count)


def run_tasks(
    task: Callable[[Item], Result],
    items: Sequence[Item],
    *,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> list[Result]:
    """``[task(item) for item in items]``, on ``n_jobs`` workers.

    -1 means every core. ``None`` means one, unless ``cluster`` or ``joblib.parallel_config`` says otherwise.
    """
    import joblib  # slow to import, and most calls run no tasks

    if n_jobs is not None and n_jobs != -1:
        n_jobs = whole(n_jobs, "n_jobs (or -1, for every core)")
    results = []
    pool = joblib.Parallel(n_jobs=n_jobs, return_as="generator")
    for result in pool(joblib.delayed(task)(item) for item in items):
        results.append(result)
        if progress is not None:
            progress(len(results), len(items))
    return results


@contextmanager
def cluster(scheduler: str) -> Iterator[None]:
    """Send the parallel work inside the block to the Dask scheduler at the address ``scheduler``."""
    import joblib

    try:
        from distributed import Client
    except ImportError:
        raise MissingExtraError.needed_for("A scheduler", "dask") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}.") from error
    with client, joblib.parallel_config(backend="dask", n_jobs=-1):
        yield
