"""The cells of a text table as numbers and labels. A cell that is neither is named by line and column."""

import re
import reprlib
import shlex
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from proofs.alpha.data.examples import Array
from proofs.cli import spelling
from proofs.cli.delimited import Sheet
from proofs.cli.numeric_rows import plain_rows
from proofs.errors import InputError

MOST_NAMED = 12

_TRUTH = {"true": 1.0, "false": 0.0}
_MARK_IN_DOUBT = {
    ",": re.compile(r'"[-+−\d .\'’\u00a0\u202f]*,[\d,.]+(?:[eE][-+−]?\d+)? *"'),
    ";": re.compile("[,.]"),
    "\t": re.compile(","),
    "|": re.compile(","),
}
"""For each delimiter, what a file holds if its decimal mark may be other than a point."""


class Cells(NamedTuple):
    """``names`` are those of the features; ``skipped`` lists the lines left out for a missing value."""

    features: Array
    labels: NDArray[Any]
    names: list[str]
    skipped: list[int]


def read_cells(
    sheet: Sheet, places: list[int], target: int, *, decimal: str | None, skip_incomplete: bool
) -> Cells:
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
            return Cells(plain[0], _merged(labels), [_name(sheet, place) for place in places], [])
    return _cell_by_cell(sheet, places, target, decimal, skip_incomplete)


def _name(sheet: Sheet, place: int) -> str:
    return sheet.names[place] or str(place)


def _ignoring(names: list[str]) -> str:
    options = " ".join(f"--ignore {shlex.quote(name)}" for name in names[:MOST_NAMED])
    return options if len(names) <= MOST_NAMED else f"{options} and {len(names) - MOST_NAMED:,} more"


def _cell_by_cell(sheet: Sheet, places: list[int], target: int, decimal: str, skip_incomplete: bool) -> Cells:
    """Reads grouped digits and truth values too. It reads on past a bad cell, to name every bad column."""
    features, labels = [], []
    texts: dict[int, tuple[int, str]] = {}
    gaps: dict[int, int] = {}
    for line, row in sheet.rows():
        values = _plain_values([row[place] for place in places], decimal)
        if values is None:
            values = np.array([_value(row[place], decimal) for place in places])
            for place in (places[index] for index in np.flatnonzero(~np.isfinite(values))):
                if row[place].strip().casefold() in spelling.MISSING:
                    gaps.setdefault(line, place)
                else:
                    texts[place] = line, row[place].strip()
            places = [place for place in places if place not in texts]
        if row[target].strip().casefold() in spelling.MISSING:
            gaps[line] = target
        if line not in gaps and not texts:
            features.append(values)
            labels.append(row[target].strip())
    if texts:
        raise _not_numbers(sheet, texts, decimal)
    if gaps and not (skip_incomplete and features):
        raise _incomplete(sheet, gaps, target, every_row=not features)
    return Cells(np.array(features), _merged(labels), [_name(sheet, place) for place in places], list(gaps))


def _not_numbers(sheet: Sheet, texts: dict[int, tuple[int, str]], decimal: str) -> InputError:
    """``texts`` has the line and the text of each column's first bad cell."""
    names, (line, cell) = [_name(sheet, place) for place in texts], next(iter(texts.values()))
    found = f"Line {line}, column {names[0]!r}, holds {reprlib.repr(cell)}"
    if spelling.readings(cell).keys() == spelling.MARKS.keys() - {decimal}:
        return InputError(f"{found}, but the file is read with a decimal {decimal}: use one mark.")
    others = f", and {len(names):,} columns hold such cells" if len(names) > 1 else ""
    return InputError(
        f"{found}, which is not a finite number{others}: write numbers, or pass {_ignoring(names)}."
    )


def _incomplete(sheet: Sheet, gaps: dict[int, int], target: int, *, every_row: bool) -> InputError:
    """``gaps`` has, for each incomplete line, a column whose value is missing."""
    line, place = next(iter(gaps.items()))
    found = f"Line {line}, column {_name(sheet, place)!r}, has a missing value"
    if place == target:
        found = f"Line {line} has a missing label"
    if len(gaps) > 1:
        found += f", and {'all' if every_row else f'{len(gaps):,}'} rows are incomplete"
    ways = ["fill in what is missing"]
    if not every_row:
        ways.append("pass --skip-incomplete to leave such rows out")
    if target not in gaps.values():
        ways.append(f"pass {_ignoring([_name(sheet, place) for place in dict.fromkeys(gaps.values())])}")
    return InputError(f"{found}: {', or '.join(ways)}.")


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


def _value(cell: str, decimal: str) -> float:
    value = _TRUTH.get(cell.strip().casefold(), spelling.number(cell, decimal))
    return np.nan if value is None else value


def _merged(cells: list[str]) -> NDArray[Any]:
    distinct = dict.fromkeys(cells)
    # Two spellings are two classes, even if they are A and a.
    if len(distinct) > 2:
        first: dict[str | float, str] = {}
        spelled = {cell: first.setdefault(spelling.label_key(cell), cell) for cell in distinct}
        cells = [spelled[cell] for cell in cells]
    return np.array(cells, dtype=object)
