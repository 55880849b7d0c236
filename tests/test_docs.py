"""Every example in the README and the manual runs, and prints what the page says.

A page runs from top to bottom in a new process, in an empty directory of its own. ``pycon`` blocks are doctests
that share their names, ``console`` blocks are shell commands, and a block whose first line is ``# file: NAME``
(``% file: NAME`` in LaTeX) is written to disk. ``...`` stands for any text. Any other ``python``
block must begin with ``# not run: REASON``. ``sh`` blocks are not run.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_page(page, directory):
    environment = {
        **os.environ,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "COLUMNS": "80",
        "MPLBACKEND": "agg",
    }
    command = [sys.executable, Path(__file__).with_name("examples.py"), page]
    return subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples(page, tmp_path):
    done = run_page(page, tmp_path)
    if done.returncode:
        pytest.fail(done.stdout + done.stderr, pytrace=False)


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("```pycon\n>>> x = 2\n```\n```pycon\n>>> x + 2\n4\n```", True),
        ("```pycon\n>>> 2 + 2\n5\n```", False),
        ("- Item\n\n    ```pycon\n    >>> 2 + 2\n    5\n    ```", False),
        ("```python\n# file: a.py\nprint('a b c')\n```\n```console\n$ python \\\n  a.py\na ... c\n```", True),
        ("```console\n$ echo one\ntwo\n```", False),
        ("```console\n$ false\n```", False),
        ("```console\n$ false; echo $?\n1\n```", True),
        ("```python\nprint('never run')\n```", False),
    ],
)
def test_a_wrong_example_fails(text, passes, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(text + "\n")
    assert (run_page(page, tmp_path).returncode == 0) == passes
