"""Numbers and labels as people write them: with either decimal mark, grouped digits, or in mixed case."""

import re

MARKS = {"point": ".", "comma": ","}
MISSING = frozenset({"", "na", "n/a", "nan", "null", "#n/a", "<na>", "?"})
"""How a missing value is written, in lower case."""


def _pattern(mark: str, other_mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{other_mark} '’\u00a0\u202f]\d{{3}})+"
    return re.compile(
        rf"[-+−]?(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+−]?\d+)?", flags=re.ASCII
    )


_PATTERNS = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_GROUPING = " '’\u00a0\u202f"
_TO_PYTHON = {
    "point": str.maketrans("−", "-", "," + _GROUPING),
    "comma": str.maketrans("−,", "-.", "." + _GROUPING),
}


def number(cell: str, decimal: str) -> float | None:
    """The value of ``cell`` with the ``decimal`` mark, or ``None`` if it is no such number.

    >>> number("1.234,5", "comma"), number("−1,234.5", "point"), number("1,5", "point")
    (1234.5, -1234.5, None)
    """
    cell = cell.strip()
    return float(cell.translate(_TO_PYTHON[decimal])) if _PATTERNS[decimal].fullmatch(cell) else None


def readings(cell: str) -> dict[str, float]:
    """The value of ``cell`` under each decimal mark that fits it."""
    return {decimal: value for decimal in MARKS if (value := number(cell, decimal)) is not None}


def label_key(label: str) -> str | float:
    """Equal for two spellings of one label: Yes and YES, or 1 and 1.0."""
    values = set(readings(label).values())
    return values.pop() if len(values) == 1 else " ".join(label.casefold().split())
