"""CSV and TSV files as a header and rows of text."""

import csv
import io
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from proofs.alpha.data.examples import listing
from proofs.cli.spelling import readings
from proofs.errors import InputError

DELIMITERS = "\t;,|"
"""In order of preference: a comma may be a decimal mark where the others cannot."""
MAX_TITLE_LINES = 50


@dataclass(frozen=True)
class Sheet:
    """``names`` is empty text where a column has none. ``lines`` gives the line on which each row ends."""

    names: list[str]
    rows: list[list[str]]
    lines: list[int]
    delimiter: str


def read_sheet(path: Path, label: str, *, header: bool) -> Sheet:
    """The header is the first line with a cell named ``label``; lines above it are a title."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text: save it as CSV UTF-8, .npy or .npz.") from None
    if not text.strip():
        raise InputError(f"{path.name} is empty.")
    opening = "\n".join(text.lstrip().split("\n", MAX_TITLE_LINES)[:MAX_TITLE_LINES])
    starts = {mark: list(_filled_rows(opening, mark, strict=False)) for mark in DELIMITERS}
    delimiter, skipped = _find_header(starts, label) if header else (_widest(starts)[0], 0)
    numbered = list(islice(_filled_rows(text, delimiter, strict=True), skipped, None))
    names = [name.strip() for name in numbered.pop(0)[1]] if header else [""] * len(numbered[0][1])
    if not numbered:
        raise InputError(f"{path.name} has no rows below its header.")
    # A delimiter may end every line, or only some.
    while header and not names[-1] and all(len(row) < len(names) for _, row in numbered):
        names.pop()
    least = max((index + 1 for index, name in enumerate(names) if name), default=len(names))
    for line, row in numbered:
        if len(row) < least or "".join(row[len(names) :]).strip():
            raise InputError(
                f"Line {line} splits at {delimiter!r} into {len(row)}, where the table has "
                f"{len(names)} columns: it starts {reprlib.repr(delimiter.join(row))}."
            )
        row[len(names) :] = [""] * (len(names) - len(row))
    return Sheet(names, [row for _, row in numbered], [line for line, _ in numbered], delimiter)


def _filled_rows(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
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
        if wanted in (cell.strip().casefold() for cell in row) and sum(map(bool, row)) > 1
    ]
    if not found:
        raise InputError(
            f"No column is named {label!r} among {listing(_widest(starts)[1], 8)}; "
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
