"""Seeded tasks through joblib, on this machine or on a Dask cluster."""

import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, TypeVar

import numpy as np

from proofs.errors import InputError, LimitError, MissingExtraError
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
    if n_jobs is not None and n_jobs != -1:
        n_jobs = min(whole(n_jobs, "n_jobs (or -1, for every core)"), max(len(items), 1))
    results = []
    with closing(_results(task, items, n_jobs)) as stream:
        for result in stream:
            results.append(result)
            if progress is not None:
                progress(len(results), len(items))
    return results


def _results(
    task: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None
) -> Generator[Result, None, None]:
    # joblib is slow to import, and until someone has imported it nobody can have configured it.
    if n_jobs == 1 or (n_jobs is None and "joblib" not in sys.modules):
        yield from map(task, items)
        return
    import joblib
    from joblib.externals.loky import BrokenProcessPool

    try:
        # On Dask, a large argument would be sent to one worker only, and be lost with it.
        calls = (joblib.delayed(partial(task, item))() for item in items)
        yield from joblib.Parallel(n_jobs=n_jobs, return_as="generator")(calls)
    except BrokenProcessPool as error:
        raise LimitError(
            "A worker process ended before its task did, most likely for lack of memory; use fewer jobs."
        ) from error


@contextmanager
def cluster(scheduler: str) -> Iterator[None]:
    """Send the parallel work inside the block to the Dask scheduler at the address ``scheduler``."""
    import joblib

    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise MissingExtraError.needed_for("A scheduler", "dask") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError as error:
            raise InputError(f"The Dask scheduler at {scheduler} has no workers.") from error
        try:
            with joblib.parallel_config(backend=_dask_backend(client), n_jobs=-1):
                yield
        except KilledWorker as error:
            raise LimitError(
                "One task ended several Dask workers, most likely for lack of memory."
            ) from error
        except (CancelledError, OSError) as error:
            if client.status == "running":
                raise
            raise InputError(
                f"The Dask scheduler at {scheduler} was lost before the work was done."
            ) from error


def _dask_backend(client: Any) -> Any:
    from joblib._dask import DaskDistributedBackend

    class Backend(DaskDistributedBackend):
        def effective_n_jobs(self, n_jobs: int) -> int:
            # Given a cluster of one thread, joblib would do the work in the calling process.
            return max(int(super().effective_n_jobs(n_jobs)), 2)

        def submit(self, func: Any, callback: Any = None) -> Any:
            # joblib is not told when the scheduler gives up on a task, and would wait for ever.
            future = super().submit(func, callback)
            future.add_done_callback(lambda done: done.exception() and callback(done.exception()))
            return future

    return Backend(client=client)
