"""The rows of a text table through NumPy's reader, which is quick and knows plain numbers only."""

import re
from itertools import groupby
from typing import Any

import numpy as np

from proofs.alpha.data.examples import Array
from proofs.cli.delimited import Sheet

_SWAP_MARKS = str.maketrans(",.", ".,")


def plain_rows(sheet: Sheet, places: list[int], decimal: str) -> tuple[Array, dict[int, list[str]]] | None:
    """The numbers at ``places`` and the text of the other columns, or ``None`` if a cell needs a closer look."""
    body, delimiter = sheet.body, sheet.delimiter
    if decimal == "comma":
        body, delimiter = body.translate(_SWAP_MARKS), delimiter.translate(_SWAP_MARKS)
    lines = [line for line in body.split("\n") if line.strip(f" \t{delimiter}")]
    if not lines or _has_stray_quotes(body, delimiter):
        return None
    # Every column is in a field, so that NumPy checks the width of every row.
    columns = groupby(range(len(sheet.names)), set(places).__contains__)
    runs = [(str(index), numeric, list(run)) for index, (numeric, run) in enumerate(columns)]
    fields: list[Any] = [(name, float if numeric else object, (len(run),)) for name, numeric, run in runs]
    try:
        # Told the number of rows, NumPy allocates the table once.
        table = np.loadtxt(
            lines,
            np.dtype(fields),
            delimiter=delimiter,
            quotechar='"',
            comments=None,
            ndmin=1,
            max_rows=len(lines),
        )
    except ValueError:
        return None
    blocks = []
    texts: dict[int, list[str]] = {}
    for name, numeric, run in runs:
        if numeric:
            blocks.append(table[name])
        else:
            texts |= dict(zip(run, table[name].T.tolist(), strict=True))
    features = blocks[0] if len(blocks) == 1 else np.hstack(blocks)
    if not np.isfinite(features).all():
        return None
    if decimal == "comma":
        texts = {place: [cell.translate(_SWAP_MARKS) for cell in cells] for place, cells in texts.items()}
    return features, texts


def _has_stray_quotes(body: str, delimiter: str) -> bool:
    """Whether a quote does anything but enclose a cell. NumPy would let it swallow lines in silence."""
    if '"' not in body:
        return False
    inside = f"[^{delimiter}\n]"
    cells = re.finditer(f'"(?<!{inside}")[^"\n]*"(?!{inside})', body)
    return 2 * sum(1 for _ in cells) != body.count('"')
