"""CSV and TSV files as a header and rows of text."""

import csv
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import islice

from proofs.alpha.data.examples import listing
from proofs.cli.spelling import readings
from proofs.errors import InputError

DELIMITERS = "\t;,|"
"""In order of preference: a comma may be a decimal mark where the others cannot."""
MAX_TITLE_LINES = 50


@dataclass(frozen=True)
class Sheet:
    """``names`` is empty text where a column has none. ``skipped`` counts the filled rows above the data."""

    text: str
    delimiter: str
    names: list[str]
    skipped: int

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row of data with its line number. They are not kept, since text takes far more room."""
        width = len(self.names)
        # A delimiter may end every line, or only some.
        least = max((place + 1 for place, name in enumerate(self.names) if name), default=width)
        for line, row in islice(self._all_rows(), self.skipped, None):
            if len(row) < least or "".join(row[width:]).strip():
                raise InputError(
                    f"Line {line} splits at {self.delimiter!r} into {len(row)}, where the table has {least} "
                    f"columns: it starts {reprlib.repr(self.delimiter.join(row))}."
                )
            yield line, row + [""] * (width - len(row))

    @cached_property
    def body(self) -> str:
        """The text below the header."""
        above = list(islice(self._all_rows(), self.skipped))
        return self.text.split("\n", above[-1][0])[-1] if above else self.text

    def _all_rows(self) -> Iterator[tuple[int, list[str]]]:
        return _filled_rows(_lines(self.text), self.delimiter, strict=True)


def read_sheet(text: str, file: str, label: str, *, header: bool) -> Sheet:
    """The header is the first line with a cell named ``label``; lines above it are a title."""
    if not text or text.isspace():
        raise InputError(f"{file} is empty.")
    opening = list(islice(_lines(text.lstrip()), MAX_TITLE_LINES))
    starts = {mark: list(_filled_rows(opening, mark, strict=False)) for mark in DELIMITERS}
    if header:
        delimiter, index = _find_header(starts, label)
        sheet = Sheet(text, delimiter, [name.strip() for name in starts[delimiter][index][1]], index + 1)
    else:
        delimiter, _ = _widest(starts)
        sheet = Sheet(text, delimiter, [""] * len(starts[delimiter][0][1]), 0)
    if next(sheet.rows(), None) is None:
        raise InputError(f"{file} has no rows below its header.")
    return sheet


def choices(names: Sequence[str], wanted: str) -> str:
    """Some of ``names`` for a message, with any that is close to ``wanted`` first."""
    close = get_close_matches(wanted.casefold(), [name.casefold() for name in names], n=1)
    return listing(sorted(names, key=lambda name: name.casefold() not in close), 8)


def _lines(text: str) -> Iterator[str]:
    """One at a time, since a file's opening is read several times and the rest may be long."""
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end]
        start = end


def _filled_rows(lines: Iterable[str], delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield reader.line_num, row
    except csv.Error as error:
        # A wrong guess at the delimiter can make one overlong cell of a whole line.
        if strict:
            raise InputError(
                f"Line {reader.line_num} is not valid CSV ({error}): check the quotes."
            ) from None


Starts = dict[str, list[tuple[int, list[str]]]]


def _widest(starts: Starts) -> tuple[str, list[str]]:
    """The preferred delimiter that splits the last opening line, and the first line that is as wide."""
    for delimiter, rows in starts.items():
        if rows and (width := len(rows[-1][1])) > 1:
            full = (row for _, row in rows if len(row) == width and sum(map(bool, row)) > 1)
            return delimiter, next(full, rows[0][1])
    raise InputError("The file has one column: separate its cells by commas, semicolons, tabs or bars.")


def _is_data(row: list[str], above: list[str], label: str) -> bool:
    """Whether ``label`` was found among values. Names may be numbers too: pandas' 0, 1, 2, or wavelengths."""
    cells = [cell.strip() for cell in row if cell.strip()]
    if readings(label):
        return cells != [str(place) for place in range(len(cells))]
    return sum(not readings(cell) for cell in cells) == 1 and sum(map(bool, above)) >= len(cells)


def _find_header(starts: Starts, label: str) -> tuple[str, int]:
    """The delimiter, and the number of filled rows above the header."""
    wanted = label.strip().casefold()
    found = [
        (index, delimiter, row)
        for delimiter, rows in starts.items()
        for index, (_, row) in enumerate(rows)
        if wanted in "".join(row).casefold()  # which rules out a row of numbers far sooner
        and wanted in (cell.strip().casefold() for cell in row)
        and sum(map(bool, row)) > 1
    ]
    if not found:
        raise InputError(
            f"No column is named {label!r} among {choices(_widest(starts)[1], label)}; "
            "if the file has no header, pass --no-header and the column's number."
        )
    # A title may mention the label too, but is not as wide as the table.
    index, delimiter, row = min(
        found, key=lambda match: (len(match[2]) != len(starts[match[1]][-1][1]), match[0])
    )
    if _is_data(row, starts[delimiter][index - 1][1] if index else [], wanted):
        raise InputError(
            f"The line that holds {label!r} looks like data, not a header: give --label a column's name, or "
            "pass --no-header to count columns from 0."
        )
    return delimiter, index
