"""Tables for a terminal."""

import io
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

WIDTH = 80


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table of at most 80 columns. A long cell wraps, and is never cut short."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column in columns:
        grid.add_column(Text(column), overflow="fold")
    for row in rows:
        grid.add_row(*(Text(str(cell)) for cell in row))
    page = io.StringIO()
    Console(file=page, width=WIDTH, color_system=None, force_jupyter=False).print(grid)
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())
