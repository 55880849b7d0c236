"""Mutation testing: ``python -m pytest -p tests.mutation --mutate proofs/claims tests/claims``.

Each mutant lives in a forked process, and meets only the tests that reach its line. No file is changed.
"""

import gc
import multiprocessing
import os
import signal
import time
from collections import Counter
from functools import partial
from multiprocessing.connection import wait
from pathlib import Path

import coverage
from _pytest.runner import runtestprotocol
from sympy.core.cache import clear_cache

from tests.mutation.mutants import install, loaded, mutants_of

_FORK = multiprocessing.get_context("fork")


def pytest_addoption(parser):
    parser.addoption("--mutate", action="append", type=Path, required=True, help="a source file or folder")
    parser.addoption("--mutant-seconds", type=float, default=60, help="the CPU time for one mutant's tests")
    parser.addoption(
        "--mutants-in", type=Path, help="only the mutants that this earlier output lists as alive"
    )


def forked(action):
    """The action's result, or None if its process died."""
    receiver, sender = _FORK.Pipe(duplex=False)
    process = _FORK.Process(target=lambda: sender.send(action()))
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        return None
    finally:
        process.join()


def passes(item, seconds=0):
    signal.setitimer(signal.ITIMER_PROF, seconds)  # ends the process if a mutant loops
    return not any(report.failed for report in runtestprotocol(item, log=False))


def profile(items, paths):
    """Each test's CPU time, and for each file the tests that reach each line."""
    tracer = coverage.Coverage(data_file=None, include=[str(path) for path in paths])
    seconds, by_id = {}, {item.nodeid: item for item in items}
    with tracer.collect():
        for item in items:
            for cache in (cache for path in paths for cache in loaded(path)[1]):
                cache.cache_clear()  # or only the first test would seem to reach a cached function
            tracer.switch_context(item.nodeid)
            start = time.process_time()
            assert passes(item), f"{item.nodeid} fails with no mutant"
            seconds[item] = time.process_time() - start
    names = {path: tracer.get_data().contexts_by_lineno(str(path.resolve())) for path in paths}
    return seconds, {
        path: {line: {by_id[name] for name in ids} for line, ids in names[path].items()} for path in paths
    }


def first_killer(mutant, tests, seconds, allowed):
    """The first failing test, True if all pass, and False if time runs out first."""
    install(mutant)
    clear_cache()
    for item in tests:
        if time.process_time() > allowed:
            return False
        if not passes(item, 5 * seconds[item] + 2):
            return item.nodeid
    return True


def mutate(path, reaching, seconds, option):
    listed = option.mutants_in and option.mutants_in.read_text()
    tally, kills = Counter(), Counter()
    for mutant in mutants_of(path):
        if listed and mutant.label not in listed:
            continue
        tests = sorted(
            set().union(*(reaching.get(line, ()) for line in mutant.lines)),
            key=lambda item: (seconds[item] + 0.01) / (1 + 20 * kills[item.nodeid]),
        )
        result = forked(partial(first_killer, mutant, tests, seconds, option.mutant_seconds))
        kills[result] += 1
        fate = {True: "survived", False: "outlasted"}.get(result, "killed")
        tally[fate] += 1
        if fate != "killed":
            print(f"{fate}: {mutant.label}", flush=True)
    print(path, dict(tally), flush=True)


def pytest_runtestloop(session):
    option = session.config.option
    paths = [path for root in option.mutate for path in (sorted(root.rglob("*.py")) or [root])]
    seconds, reaching = profile(session.items, paths)
    gc.freeze()  # or each forked process would copy the whole heap as it collects
    running = []
    for path in paths:
        while len(running) >= os.cpu_count():
            wait([process.sentinel for process in running])
            running = [process for process in running if process.is_alive()]
        running.append(_FORK.Process(target=mutate, args=(path, reaching[path], seconds, option)))
        running[-1].start()
    for process in running:
        process.join()
    return True
