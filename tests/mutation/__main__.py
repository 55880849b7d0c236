"""``python -m tests.mutation`` mutates all the code that decides. ``--mutate PATH`` picks a part of it."""

import sys

import pytest

SOURCES = ["proofs/masks", "proofs/claims", "proofs/alpha/certificate"]
TESTS = [
    *(f"tests/{folder}" for folder in ("masks", "claims", "recorded")),
    *(f"tests/solver/test_{name}.py" for name in ("certificate", "roots", "cover", "optimum")),
    "tests/report/test_notation.py",
    "tests/test_stated_limits.py",
]

if __name__ == "__main__":
    options = sys.argv[1:]
    if not any(option.startswith("--mutate") for option in options):
        options += (f"--mutate={source}" for source in SOURCES)
    sys.exit(pytest.main(["-p", "tests.mutation.plugin", "-qs", "--tb=no", "--no-summary", *options, *TESTS]))
