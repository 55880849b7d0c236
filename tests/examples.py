"""Runs the examples of one Markdown page in the current directory: ``python examples.py PAGE``."""

import doctest
import re
import subprocess
import sys
import textwrap
from pathlib import Path

BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FILE = re.compile(r"[#%] file: (\S+)\n")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def doctests_pass(text, names, page, line):
    test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), line)
    failed = doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
    names.update(test.globs)
    return not failed


def command_passes(command, expected, place):
    done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode == 0 and doctest.OutputChecker().check_output(expected, done.stdout, FLAGS):
        return True
    print(f"{place}: $ {command}\nExit status {done.returncode}. To show a failure, end with `; echo $?`.")
    print(f"Expected:\n{expected}Got:\n{done.stdout}")
    return False


def results(page):
    source = page.read_text(encoding="utf-8")
    names = {"__name__": "__main__"}
    for block in BLOCK.finditer(source):
        language, text = block[2], textwrap.dedent(block[3])
        line = source.count("\n", 0, block.start(3))
        if file := FILE.match(text):
            Path(file[1]).write_text(text, encoding="utf-8")
        elif language == "pycon":
            yield doctests_pass(text, names, page, line)
        elif language == "console":
            for command, expected in COMMAND.findall(text):
                yield command_passes(command, expected, f"{page}:{line}")
        elif language == "python" and not text.startswith("# not run: "):
            print(f"{page}:{line}: use pycon, or begin with `# file: NAME.py` or `# not run: REASON`.")
            yield False


if __name__ == "__main__":
    # As in a Python shell, the current directory can be imported from, and this one cannot.
    sys.path[0] = ""
    sys.exit(not all(list(results(Path(sys.argv[1])))))
