"""What ``doit()`` does."""

import sympy as sp

from proofs.errors import LimitError
from proofs.masks.budget import work_limit
from proofs.masks.normal.reader import Reader
from proofs.masks.normal.sums import SHORT
from proofs.masks.normal.writer import to_sympy
from proofs.masks.syntax import survey

MAX_STEPS = 5_000_000
_WRITTEN_OUT = 12


def closed_form(expression: sp.Expr) -> sp.Expr:
    """The expression with its moments computed. Short sums are written out, unless that is too much work."""
    found = survey([expression])

    def computed(unroll: int, steps: int) -> sp.Expr:
        with work_limit(steps, "The expectation"):
            reader = Reader(found, unroll=unroll)
            return to_sympy(reader.read(expression), reader)

    if any(
        (high - low).is_Integer for node in found.of_type(sp.Sum, sp.Product) for _, low, high in node.limits
    ):
        try:
            return computed(_WRITTEN_OUT, MAX_STEPS // 5)
        except LimitError:
            pass
    return computed(SHORT, MAX_STEPS)
