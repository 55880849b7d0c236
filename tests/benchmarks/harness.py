"""Times a feature and its baseline, each in a forked process so that peak memory is its own."""

import multiprocessing
import resource
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

from sympy.core.cache import clear_cache

REPEAT_SECONDS = 2
MAX_REPEATS = 7


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """``ours`` against ``baseline``. ``target`` is the least speed ratio and ``seconds`` the most time.

    ``agree`` gets both results, so that a wrong answer cannot win.
    """

    feature: str
    ours: Callable
    baseline: Callable | None = None
    baseline_name: str = ""
    agree: Callable | None = None
    target: float | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float
    result: object


def _repeat(call, keep_result, pipe):
    times = []
    while len(times) < MAX_REPEATS and sum(times) < REPEAT_SECONDS:
        clear_cache()
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    pipe.send(Measurement(statistics.median(times), peak / 1024, result if keep_result else None))


def measure(call, *, keep_result):
    """The median time of up to seven calls, and the peak resident memory of the process that made them."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_repeat, args=(call, keep_result, sender))
    process.start()
    sender.close()
    measurement = receiver.recv()
    process.join()
    return measurement
