"""Tables for a terminal."""

import io
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

WIDTH = 80


def table(columns: Sequence[str], rows: Iterable[Sequence[object]], *, unbroken: Sequence[int] = ()) -> str:
    """A table of at most 80 columns. A long cell wraps, and is never cut short.

    The columns at the positions ``unbroken`` may take up to half of the width before they wrap.
    """
    cells = [[Text(str(cell)) for cell in row] for row in rows]
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for position, column in enumerate(columns):
        longest = max([len(column), *(row[position].cell_len for row in cells)])
        fixed = min(longest, WIDTH // 2) if position in unbroken else None
        grid.add_column(Text(column), overflow="fold", width=fixed)
    for row in cells:
        grid.add_row(*row)
    page = io.StringIO()
    Console(file=page, width=WIDTH, color_system=None, force_jupyter=False).print(grid)
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())
