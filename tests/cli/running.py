"""Running the command as a user would."""

import io
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from unittest import mock

import pytest

from proofs.cli.main import main

COMMAND = str(Path(sys.executable).with_name("dropout-proofs"))

OWN_ENTRIES = """
import sympy as sp
import proofs

rho = sp.Symbol("rho")
r = proofs.mask("r", keep=rho)
draft = proofs.Source(authors="Müller & Co.", title="100% of_our {notes} on ρ", version="draft #2")


def entry(name, right, expected, **more):
    claim = sp.Eq(proofs.Var(r[1]), right)
    return proofs.Entry(
        id=f"notes/{name}", title=f"Variance $ {name}", source=draft, statement="Var r₁ ≤ 1, \\\\oops",
        claim=claim, expected=expected, **more,
    )


ENTRIES = [entry("wrong", rho**2, "refuted", corrected_by="notes/right"), entry("right", rho - rho**2, "proved")]
"""


def run(*arguments, cwd=None):
    return subprocess.run(
        [COMMAND, *map(str, arguments)], cwd=cwd, capture_output=True, encoding="utf-8", timeout=600
    )


def call(*arguments, cwd="."):
    """As ``run``, but in this process, which saves importing SymPy again."""
    stdout, stderr = (io.TextIOWrapper(io.BytesIO(), write_through=True) for _ in range(2))
    own = {
        "argv": [COMMAND, *map(str, arguments)],
        "path": list(sys.path),
        "set_int_max_str_digits": mock.Mock(),
    }
    with (
        chdir(cwd),
        mock.patch.multiple(sys, stdout=stdout, stderr=stderr, **own),
        pytest.raises(SystemExit) as end,
    ):
        main()
    texts = (stream.buffer.getvalue().decode() for stream in (stdout, stderr))
    return subprocess.CompletedProcess(arguments, end.value.code, *texts)
