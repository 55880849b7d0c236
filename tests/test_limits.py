"""Jobs far past each limit are refused, in a process that would be ended if it tried them."""

import os
import resource
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import proofs
from proofs import E, LimitError, check, enumerate_masks
from tests.claims.names import a, b, c, d, eq, i, masked, product, r, s, total

MEMORY_BYTES, CPU_SECONDS = 2 << 30, 120


def model(**changes):
    return proofs.AlphaModel(**{"mu": [1, 2], "n": 100, "keep": 0.5, "ridge": 0.1, **changes})


def network(*widths, dropout="units"):
    draw = np.random.default_rng(0)
    weights = [draw.standard_normal((outputs, inputs), np.float32) for inputs, outputs in pairwise(widths)]
    return proofs.Network(weights, activation="relu", dropout=dropout)


def complexity(sample, width):
    return proofs.rademacher(sample, widths=(width,), activation="relu", dropout="weights", keep=0.5)


REFUSED = [
    lambda: E(total(s[i]) ** 5000).doit(),
    lambda: E((r[1] + a + b + c) ** 10**4).doit(),
    lambda: enumerate_masks(E((r[1] + a + b + c) ** 10**4)),
    lambda: enumerate_masks(E(masked.subs(d, 40) ** 2)),
    lambda: model().optimal_alpha(digits=10**7),
    lambda: model(n=10**12).simulate(1),
    lambda: model().simulate(1, trials=10**12),
    lambda: model().sweep(keep=np.linspace(0.1, 0.9, 1000), ridge=np.linspace(0.1, 1, 1000)),
    lambda: proofs.stieltjes(1, c="1e999999999"),
    lambda: network(100, 100, 1).variance([1] * 100, keep=0.5),
    lambda: network(30, 30, 30, 1, dropout="weights").distribution([1] * 30, keep=0.5),
    lambda: network(2, 2, 1).moment([1, 1], 10**9, keep=0.5),
    lambda: network(2, 2, 1).monte_carlo([1, 1], keep=0.5, trials=10**12),
    lambda: complexity([[1]] * 50, 10**12),
    lambda: complexity(np.random.default_rng(0).normal(size=(100, 100)), 5),
    lambda: proofs.bounds.printed(dropout="units", depth=10**12, n=10, keep=0.5),
]
UNDECIDED = [eq(E(masked.subs(d, 10**12) ** 2), 0), eq(E(product(1 + r[i], 10**9)), 2)]


def refuse_all():
    for limit, most in (resource.RLIMIT_AS, MEMORY_BYTES), (resource.RLIMIT_CPU, CPU_SECONDS):
        resource.setrlimit(limit, (most, most))
    for call in REFUSED:
        with pytest.raises(LimitError, match="limit"):
            call()
    for claim in UNDECIDED:
        assert check(claim).status == "undecided"


def test_oversized_jobs_are_refused_under_a_cap_on_memory_and_time():
    done = subprocess.run(
        [sys.executable, "-c", "from tests.test_limits import refuse_all; refuse_all()"],
        cwd=Path(__file__).parent.parent,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # each thread reserves address space
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
