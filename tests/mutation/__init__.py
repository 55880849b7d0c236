"""Mutation testing: ``python -m pytest -p tests.mutation --mutate proofs/claims tests/claims``.

Each mutant lives in a forked process, and meets only the tests that reach its line. No file is changed.
"""

import gc
import multiprocessing
import signal
import time
from collections import Counter, defaultdict
from pathlib import Path

import coverage
from _pytest.runner import runtestprotocol
from sympy.core.cache import clear_cache

from tests.mutation.mutants import install, loaded, mutants_of


def pytest_addoption(parser):
    parser.addoption("--mutate", action="append", type=Path, required=True, help="a source file or folder")
    parser.addoption("--mutant-seconds", type=float, default=60, help="the CPU time for one mutant's tests")
    parser.addoption(
        "--mutants-in", type=Path, help="only the mutants that this earlier output lists as alive"
    )


def forked(action):
    """The action's result, or None if its process died."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=lambda: sender.send(action()))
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


def profiled(item, paths):
    tracer = coverage.Coverage(data_file=None, include=[str(path) for path in paths])
    start = time.process_time()
    with tracer.collect():
        passed = passes(item)
    seconds, data = time.process_time() - start, tracer.get_data()
    return passed, seconds, {path: data.lines(str(path.resolve())) or [] for path in paths}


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


def pytest_runtestloop(session):
    option = session.config.option
    paths = [path for root in option.mutate for path in (sorted(root.rglob("*.py")) or [root])]
    seconds, reaching = {}, defaultdict(set)
    for item in session.items:
        passed, seconds[item], lines = profiled(item, paths)
        assert passed, f"{item.nodeid} fails with no mutant"
        for key in ((path, line) for path in paths for line in lines[path]):
            reaching[key].add(item)
    for path in paths:
        loaded(path)
    gc.freeze()  # or each forked process would copy the whole heap as it collects
    listed = option.mutants_in and option.mutants_in.read_text()
    tally, kills = Counter(), Counter()
    for mutant in (mutant for path in paths for mutant in mutants_of(path)):
        if listed and mutant.label not in listed:
            continue
        tests = sorted(
            set().union(*(reaching[mutant.path, line] for line in mutant.lines)),
            key=lambda item: seconds[item] / (1 + 20 * kills[mutant.path, item.nodeid]),
        )
        result = forked(
            lambda mutant=mutant, tests=tests: first_killer(mutant, tests, seconds, option.mutant_seconds)
        )
        kills[mutant.path, result] += 1
        fate = {True: "survived", False: "outlasted"}.get(result, "killed")
        tally[fate] += 1
        if fate != "killed":
            print(f"{fate}: {mutant.label}", flush=True)
    print(dict(tally))
    return True
