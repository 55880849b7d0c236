"""Mutation testing, as a pytest plugin.

Each mutant lives in a forked process, and meets only the tests that reach its line. No file is changed. The run
fails if a mutant survives that ``harmless.toml`` does not list. pytest's cache keeps the test that caught each
mutant, which makes the next run quick.
"""

import gc
import multiprocessing
import os
import resource
import signal
import time
from collections import Counter, defaultdict
from multiprocessing.connection import wait
from pathlib import Path

import coverage
import pytest
from _pytest.runner import runtestprotocol
from sympy.core.cache import clear_cache

from tests.mutation.harmless import harmless
from tests.mutation.mutants import mutants_of, sources
from tests.mutation.patching import install, loaded

_FORK = multiprocessing.get_context("fork")
_MEMORY = 6 * 2**30
_KILLERS = "mutation/killers"


def pytest_addoption(parser):
    parser.addoption("--mutate", action="append", type=Path, required=True, help="a source file or folder")
    parser.addoption(
        "--mutant-seconds", type=float, default=600, help="the CPU time after which a mutant has survived"
    )
    parser.addoption("--mutants-in", type=Path, help="only the survivors that this earlier output names")


def passes(item, seconds=0):
    signal.setitimer(signal.ITIMER_PROF, seconds)  # ends the process if a mutant loops
    return not any(report.failed for report in runtestprotocol(item, log=False))


class Suite:
    """The tests, with the time that each takes, the lines that it reaches and the mutants that it has caught."""

    def __init__(self, items, paths, killers):
        self.items, self.killers = {item.nodeid: item for item in items}, killers
        self.seconds, self._kills = {}, Counter()
        caches = [cache for path in paths for cache in loaded(path)[1]]
        tracer = coverage.Coverage(data_file=None, include=[str(path) for path in paths])
        with tracer.collect():
            for name, item in self.items.items():
                for cache in caches:
                    cache.cache_clear()  # or only the first test would seem to reach a cached function
                tracer.switch_context(name)
                start = time.process_time()
                assert passes(item), f"{name} fails with no mutant"
                self.seconds[name] = time.process_time() - start
        data = tracer.get_data()
        self._reaching = {path: data.contexts_by_lineno(str(path.resolve())) for path in paths}

    def likeliest_first(self, mutant):
        """Tests that are quick, have caught its neighbours, bear its file's name, or take a new way through it."""
        reaching, function, statement = self._reaching[mutant.path], mutant.function, mutant.statement
        ways = defaultdict(tuple)
        for line in range(function.lineno, function.end_lineno + 1) if function else reaching:
            for name in reaching.get(line, ()):
                ways[name] += (line,)
        lines = range(statement.lineno, mutant.node.end_lineno + 1)
        names = {name for line in lines for name in reaching.get(line, ())}
        if function is None or not ways:  # it may have run on import
            names = self.items
        readers = {name for line in mutant.lines_that_read_it for name in reaching.get(line, ())}
        rank, cost = Counter(), {}
        for name in sorted(names, key=self.seconds.get):
            rank[ways[name]] += 1
            merit = 1 + 100 * self._kills[name, function] + 10 * self._kills[name, mutant.path]
            merit += 30 * (mutant.path.stem in name) + 30 * (name in readers)
            cost[name] = (self.seconds[name] + 0.005) * rank[ways[name]] ** 0.5 / merit
        return sorted(cost, key=lambda name: (name != self.killers.get(mutant.label), cost[name]))

    def credit(self, name, mutant):
        self.killers[mutant.label] = name
        self._kills.update([(name, mutant.function), (name, mutant.path)])


def _meet_tests(mutant, suite, allowed, sender):
    """Names each test before it starts, since a mutant may end the process, and sends None if all pass."""
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    names = suite.likeliest_first(mutant)
    if not install(mutant):
        return sender.send("import")
    clear_cache()
    for name in names:
        if time.process_time() > allowed:
            break
        sender.send(name)
        if not passes(suite.items[name], 5 * suite.seconds[name] + 2):
            return
    sender.send(None)


def _trials(mutants, suite, allowed):
    """Each mutant, with the test that caught it or None."""
    waiting, running = mutants[::-1], {}
    while waiting or running:
        while waiting and len(running) < os.cpu_count():
            receiver, sender = _FORK.Pipe(duplex=False)
            process = _FORK.Process(target=_meet_tests, args=(waiting[-1], suite, allowed, sender))
            process.start()
            sender.close()
            running[receiver] = [process, waiting.pop(), None]
        for receiver in wait(list(running)):
            try:
                running[receiver][2] = receiver.recv()
            except EOFError:
                process, mutant, last = running.pop(receiver)
                process.join()
                yield mutant, last


def pytest_runtestloop(session):
    config, option = session.config, session.config.option
    paths, excused = sources(option.mutate), harmless()
    mutants = [mutant for path in paths for mutant in mutants_of(path)]
    if option.mutants_in:
        named = set(option.mutants_in.read_text(encoding="utf-8").splitlines())
        mutants = [mutant for mutant in mutants if f"survived: {mutant.label}" in named]
    tally = Counter(excused[mutant.label] for mutant in mutants if mutant.label in excused)
    tests = [item for item in session.items if isinstance(item, pytest.Function)]  # a doctest runs only once
    suite = Suite(tests, paths, config.cache.get(_KILLERS, {}))
    gc.freeze()  # or each forked process would copy the whole heap as it collects
    try:
        unlisted = [mutant for mutant in mutants if mutant.label not in excused]
        for mutant, killer in _trials(unlisted, suite, option.mutant_seconds):
            tally["caught" if killer else "survived"] += 1
            if killer:
                suite.credit(killer, mutant)
            else:
                print(f"survived: {mutant.label}", flush=True)
    finally:
        config.cache.set(_KILLERS, suite.killers)
    killers = {suite.killers.get(mutant.label) for mutant in unlisted} & suite.items.keys()
    for name in sorted(killers):
        assert passes(suite.items[name]), f"{name} fails a second time with no mutant"
    print(f"{tally.total()} mutants: {dict(tally)}")
    session.testsfailed = tally["survived"]
    return True
