"""Numbers as spreadsheets write them: with a decimal point or a decimal comma, and perhaps grouped digits."""

import re
from collections.abc import Iterable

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


def shown_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of the first cell that only one mark fits."""
    fitting = (readings(cell) for cell in cells if "." in cell or "," in cell)
    return next((next(iter(marks)) for marks in fitting if len(marks) == 1), None)
