"""The mutation run can fail, reaches every kind of code, and excuses only mutants that exist."""

import os
import subprocess
import sys
from pathlib import Path

from tests.mutation.harmless import KINDS, harmless
from tests.mutation.mutants import mutants_of

ROOT = Path(__file__).parents[2]

SOURCE = """
from dataclasses import dataclass

BASE = 2
TWICE = BASE * 3
UNUSED = 7


def scaled(by):
    return lambda value: value * by


triple = scaled(3)


@dataclass
class Box:
    size: int = 4

    def grown(self, by=BASE, *, extra=5):
        return self.size + by + extra


def at_least_0(value):
    while value < 0:
        value += 1
    return 0 if value < 0 else value
"""
TESTS = """
from toy import logic


def test_all():
    assert (logic.TWICE, logic.triple(5), logic.Box().grown()) == (6, 15, 11)
    assert [logic.at_least_0(value) for value in (-3, 0, 2)] == [0, 0, 2]
"""


def test_only_the_changes_that_no_test_sees_survive(tmp_path):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy" / "logic.py").write_text(SOURCE)
    (tmp_path / "test_toy.py").write_text(TESTS)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "tests.mutation.plugin", "--mutate", "toy", "-q"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )
    survivors = sorted(
        line.partition("«")[2].partition("»")[0] for line in done.stdout.splitlines() if "«" in line
    )
    assert survivors == ["0 → 1", "0 → 1", "7 → 8", "value < 0 → False", "value < 0 → LtE"], done.stdout
    assert done.returncode == 1


def test_each_excused_mutant_exists_and_is_of_a_known_kind(monkeypatch):
    monkeypatch.chdir(ROOT)
    excused = harmless()
    paths = {Path(label.partition(" ")[0]) for label in excused}
    assert excused.keys() - {mutant.label for path in paths for mutant in mutants_of(path)} == set()
    assert set(excused.values()) == set(KINDS)
