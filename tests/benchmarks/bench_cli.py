"""Start-up, commands and LaTeX."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import sympy as sp

import proofs
from tests.benchmarks.harness import Comparison

COMMAND = Path(sys.executable).with_name("dropout-proofs")


def process(*command):
    return partial(subprocess.check_output, command)


def python(code):
    return process(sys.executable, "-c", code)


def start_up():
    for feature, ours in {
        "`import proofs`": python("import proofs"),
        "`dropout-proofs --help`": process(COMMAND, "--help"),
        "`dropout-proofs alpha --help`": process(COMMAND, "alpha", "--help"),
        "`dropout-proofs --version`": process(COMMAND, "--version"),
    }.items():
        yield Comparison(
            feature=feature,
            ours=ours,
            baseline=python("import sympy"),
            baseline_name="`import sympy`",
            target=2,
        )


def commands():
    yield Comparison(feature="`show gao-zhou/theorem-3`", ours=process(COMMAND, "show", "gao-zhou/theorem-3"))
    yield Comparison(feature="`latex`, the whole report", ours=process(COMMAND, "latex"), seconds=120)
    yield Comparison(
        feature="`verify --jobs 2`, the whole catalog",
        ours=process(COMMAND, "verify", "--jobs", "2"),
        baseline=process(COMMAND, "verify"),
        baseline_name="one process",
        agree=bytes.__eq__,
        seconds=120,
    )


def formulas():
    """SymPy's printer does less: it writes one line, however long."""
    rho, x = sp.Symbol("rho"), sp.IndexedBase("x")
    cases = {
        "a short formula": rho * (1 - rho) * sum(x[k] ** 2 for k in range(3)),
        "∂√ν/∂α, written out": proofs.formulas().dsqrt_nu_dalpha,
    }
    for size in 8, 16:
        power = sp.expand(rho * sum(k * x[k] for k in range(1, size + 1)) ** 4)
        cases[f"a polynomial of {len(power.args):,} terms"] = power
    for name, formula in cases.items():
        yield Comparison(
            feature=f"`proofs.latex`, {name}",
            ours=partial(proofs.latex, formula),
            baseline=partial(sp.latex, formula),
            baseline_name="`sympy.latex`, on one line",
        )


def comparisons():
    yield from start_up()
    yield from commands()
    yield from formulas()
