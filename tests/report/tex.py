"""Compiling LaTeX in a test."""

import re
import shutil
import subprocess

import pytest

needs_tex = pytest.mark.skipif(shutil.which("pdflatex") is None, reason="pdflatex is not installed")


def article(body, options=""):
    preamble = rf"\documentclass[{options}]{{article}}\usepackage{{amsmath,amssymb}}"
    return "\n".join([preamble, r"\begin{document}", body, r"\end{document}"])


def compiled(source, folder, *, passes=1):
    """The log of a run with no error, overfull box, missing glyph or bitmap font."""
    (folder / "main.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "main.tex"]
    for _ in range(passes):
        status = subprocess.run(command, cwd=folder, capture_output=True, timeout=300).returncode
    log = (folder / "main.log").read_text(encoding="latin-1")
    assert status == 0, log[-2000:]
    faults = re.findall(r"^(?:Overfull|Missing character).*\n.*", log, re.MULTILINE)
    assert faults[:3] == []
    assert not re.search(r"\.\d+pk>", log.replace("\n", ""))
    return log


def page_count(log):
    return int(re.search(r"Output written on main.pdf \((\d+) page", log)[1])
