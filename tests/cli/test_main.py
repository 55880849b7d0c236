"""What every command shares: help, the version, and the answer to bad input."""

import os
import pty
import subprocess
import sys

import pytest
import typer

import proofs
from proofs.cli.main import app
from tests.cli.running import COMMAND, OWN_ENTRIES, call, run


def commands(group, path=()):
    for name, command in group.commands.items():
        yield from commands(command, (*path, name)) if hasattr(command, "commands") else [(*path, name)]


@pytest.mark.parametrize("path", [(), *commands(typer.main.get_command(app))], ids=" ".join)
def test_help_has_an_example_and_fits(path):
    result = call(*path, "--help")
    assert result.returncode == 0
    assert " ".join(["  dropout-proofs", *path]) in result.stdout.partition("Example")[2]
    assert max(map(len, result.stdout.splitlines())) <= 80


def test_help_loads_no_heavy_library():
    code = "import sys; from proofs.cli.main import app; app(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "proofs.cli.verify" in loaded
    assert not {"sympy", "numpy", "mpmath", "rich", "flint"} & set(loaded)


def test_version():
    assert run("--version").stdout == f"dropout-proofs {proofs.__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show", "gao-zhou/theorem-33"], "the closest is gao-zhou/theorem-3"),
        (["verify", "no-such-thing"], "'no-such-thing'"),
        (["verify", "--jobs", "0"], "jobs"),
        (["verify", "--entries", "absent.py"], "absent.py is not a file"),
        (["latex", "-o", "absent/report.tex"], "Cannot write absent/report.tex"),
        (["latex", "-o", "."], "not a regular file"),
        (["latex", "-o", "report.pdf"], "write report.tex"),
        (["latex", "--fragment", "--macros"], "not both"),
        (["latex", "--width", "nan"], "width"),
    ],
)
def test_bad_input_gets_one_sentence(tmp_path, arguments, cause):
    result = call(*arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert cause in line
    assert list(tmp_path.iterdir()) == []


def test_progress_is_drawn_on_a_terminal_only(tmp_path):
    (tmp_path / "own.py").write_text(OWN_ENTRIES, encoding="utf-8")
    piped = run("verify", "--entries", "own.py", cwd=tmp_path)
    screen, terminal = pty.openpty()
    shown = subprocess.run(
        [COMMAND, "verify", "--entries", "own.py"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        encoding="utf-8",
    )
    assert b"Verifying" in os.read(screen, 65536)
    os.close(screen), os.close(terminal)
    assert (piped.stderr, piped.stdout) == ("", shown.stdout)


def test_output_is_utf8_whatever_the_locale(tmp_path):
    (tmp_path / "own.py").write_text(OWN_ENTRIES, encoding="utf-8")
    command = [COMMAND, "show", "notes/right", "--entries", "own.py"]
    output = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "r₁ ≤ 1" in output.decode()
