"""The mutants that no test needs to catch, each with the reason why."""

import tomllib
from pathlib import Path

LIST = Path(__file__).with_suffix(".toml")
KINDS = {
    "same": "computes the same result in the same number of steps",
    "text": "changes how something is worded or typeset",
    "tuning": "moves a limit or a starting guess by a notch, which leaves every result true",
}


def harmless():
    """The kind of each listed mutant, by its label."""
    files = tomllib.loads(LIST.read_text(encoding="utf-8"))
    return {
        f"{path} {name}": group["kind"]
        for path, groups in files.items()
        for group in groups
        for name in group["mutants"]
    }
