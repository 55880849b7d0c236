"""The mutants that no test needs to catch, each with the reason why."""

import tomllib
from pathlib import Path

LIST = Path(__file__).with_suffix(".toml")


def harmless():
    """The kind of each listed mutant, by its label."""
    files = tomllib.loads(LIST.read_text(encoding="utf-8"))
    return {
        f"{path} {name}": group["kind"]
        for path, groups in files.items()
        for group in groups
        for name in group["mutants"]
    }
