"""The cells of a text table as numbers and labels. A cell that is neither is named by line and column."""

import re
import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from proofs.alpha.data.examples import Array
from proofs.cli import spelling
from proofs.cli.delimited import Sheet
from proofs.cli.numeric_rows import plain_rows
from proofs.errors import InputError

_TRUTH = {"true": 1.0, "false": 0.0}
_MARK_IN_DOUBT = {
    ",": re.compile(r'"[-+−\d .\'’\u00a0\u202f]*,[\d,.]+(?:[eE][-+−]?\d+)? *"'),
    ";": re.compile("[,.]"),
    "\t": re.compile(","),
    "|": re.compile(","),
}
"""For each delimiter, what a file holds if its decimal mark may be other than a point."""


def features_and_labels(
    sheet: Sheet, places: list[int], target: int, decimal: str | None
) -> tuple[Array, NDArray[Any]]:
    """The columns at ``places``, less those that are wholly blank, and the one at ``target``."""
    unnamed = [place for place in places if not sheet.names[place]]
    filled = _filled(sheet, unnamed)
    if sheet.skipped and filled:
        place = min(filled)
        raise InputError(
            f"Column {place} has no name (is it a row index?): name it, or pass --ignore {place}."
        )
    places = [place for place in places if sheet.names[place] or place in filled]
    if not places:
        raise InputError("The file has no features: every column but the labels is blank.")
    decimal = decimal or _decimal_mark(sheet, places)
    if (plain := plain_rows(sheet, places, decimal)) is not None:
        labels = [cell.strip() for cell in plain[1][target]]
        if spelling.MISSING.isdisjoint(map(str.casefold, set(labels))):
            return plain[0], _merged(labels)
    return _cell_by_cell(sheet, places, target, decimal)


def _cell_by_cell(sheet: Sheet, places: list[int], target: int, decimal: str) -> tuple[Array, NDArray[Any]]:
    """Reads grouped digits and truth values too, and says where a cell is wrong."""
    features, labels = [], []
    for line, row in sheet.rows():
        values = _plain_values([row[place] for place in places], decimal)
        if values is None:
            values = np.array([_value(row[at], decimal, line, sheet.names[at] or at) for at in places])
        features.append(values)
        labels.append(row[target].strip())
        if labels[-1].casefold() in spelling.MISSING:
            raise InputError(
                f"Line {line} has a missing label ({labels[-1]!r}): fill it in or remove the row."
            )
    return np.array(features), _merged(labels)


def _filled(sheet: Sheet, places: list[int]) -> set[int]:
    """Those of ``places`` that are not wholly blank."""
    blank = set(places)
    for _, row in sheet.rows():
        blank = {place for place in blank if not row[place].strip()}
        if not blank:
            break
    return set(places) - blank


def _decimal_mark(sheet: Sheet, places: list[int]) -> str:
    """The mark that some cell settles. Failing that, 1.234 is a decimal unless the file has semicolons."""
    if not _MARK_IN_DOUBT[sheet.delimiter].search(sheet.body):
        return "point"
    doubt = ""
    for line, row in sheet.rows():
        for cell in (row[place] for place in places if "." in row[place] or "," in row[place]):
            marks = list(spelling.readings(cell))
            if len(marks) == 1:
                return marks[0]
            if marks and ("," in cell or sheet.delimiter == ";"):
                doubt = doubt or f"Line {line} holds {cell.strip()!r}"
    if doubt:
        raise InputError(
            f"{doubt}, whose mark may be decimal or may group thousands: "
            "pass --decimal point or --decimal comma."
        )
    return "point"


def _plain_values(cells: list[str], decimal: str) -> Array | None:
    """A row at NumPy's speed, if every cell is a finite number with no grouping."""
    joined = "".join(cells)
    if "_" in joined or (decimal == "comma" and "." in joined):
        return None
    try:
        values = np.array([cell.replace(",", ".") for cell in cells] if decimal == "comma" else cells, float)
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def _value(cell: str, decimal: str, line: int, column: str | int) -> float:
    cell = cell.strip()
    value = _TRUTH.get(cell.casefold(), spelling.number(cell, decimal))
    if value is not None and np.isfinite(value):
        return value
    where = f"Line {line}, column {column!r},"
    if cell.casefold() in spelling.MISSING:
        raise InputError(
            f"{where} has a missing value: fill it in, remove the row, or pass --ignore {column!r}."
        )
    if value is None and spelling.readings(cell):
        raise InputError(
            f"{where} holds {cell!r}, but the file is read with a decimal {decimal}: use one mark."
        )
    raise InputError(
        f"{where} holds {reprlib.repr(cell)}, which is not a finite number: write it as one, or pass "
        f"--ignore {column!r}."
    )


def _merged(cells: list[str]) -> NDArray[Any]:
    distinct = dict.fromkeys(cells)
    # Two spellings are two classes, even if they are A and a.
    if len(distinct) > 2:
        first: dict[str | float, str] = {}
        spelled = {cell: first.setdefault(spelling.label_key(cell), cell) for cell in distinct}
        cells = [spelled[cell] for cell in cells]
    return np.array(cells, dtype=object)
