"""The printed and the corrected bounds side by side, for one architecture."""

import textwrap
from dataclasses import dataclass
from typing import Any

import sympy as sp

from proofs.claims.verdict import Status
from proofs.errors import LimitError
from proofs.exact import expression
from proofs.networks.activation_shape import Shape, exactly, shape_of
from proofs.networks.bounds.complexity import candidates, least, printed
from proofs.networks.bounds.gap import generalization
from proofs.networks.function_class import FunctionClass, count, function_class

WITNESS_STEPS = 3_000_000
"""The work allowed in looking for a counterexample at the user's own sizes."""
_WITNESS_WIDTH = 64

_SOURCES = {"union": "T2(a)", "logarithmic": "T2(b)", "tilted": "T2(c)", "width-free": "T4"}


@dataclass(frozen=True)
class Bound:
    """``status`` is that of the theorem behind the bound; a written proof is ``supported``."""

    name: str
    value: sp.Expr
    status: Status
    note: str


@dataclass(frozen=True, repr=False)
class Comparison:
    """The rows of the table, which can be looked up by name."""

    rows: tuple[Bound, ...]

    def __getitem__(self, name: str) -> Bound:
        return {row.name: row for row in self.rows}[name]

    def __repr__(self) -> str:
        lines = []
        for row in self.rows:
            value = row.value.evalf(5) if row.value.is_number else row.value
            start = f"{row.name:<14} {value!s:<11} {row.status:<10} "
            lines.append(textwrap.fill(row.note, 80, initial_indent=start, subsequent_indent=" " * 38))
        return "\n".join(lines)


def compare(
    *,
    dropout: str,
    widths: Any,
    n: Any,
    keep: Any = None,
    drop: Any = None,
    activation: Any = None,
    tilt: Any = None,
    delta: Any = "1/20",
    loss_range: Any = (0, 1),
    loss_lipschitz: Any = 1,
    **scales: Any,
) -> Comparison:
    """Every bound on the complexity and on the generalization gap, each with the status of its theorem.

    The arguments are those of ``candidates`` and ``generalization``.

    >>> compare(dropout="weights", widths=(2,), n=1, keep="2/3")["printed"].status
    <Status.REFUTED: 'refuted'>
    """
    masking = {"dropout": dropout, "widths": widths, "keep": keep, "drop": drop}
    ours = candidates(**masking, n=n, activation=activation, tilt=tilt, **scales)
    best, theirs = least(list(ours.values())), printed(**masking, n=n, activation=activation, **scales)
    status, note = _standing(
        function_class(**masking, radii=1, inverted=False),
        None if activation is None else shape_of(activation),
        count(n, "n"),
    )
    loss = {"n": n, "delta": delta, "loss_range": loss_range, "loss_lipschitz": loss_lipschitz}
    gap, gap_status, gap_note = generalization(best, **loss), status, "Eq. 2 with the printed complexity"
    low, high = (expression(end, "loss_range") for end in loss_range)
    if not (low.is_nonnegative or high.is_nonpositive):
        gap_status, gap_note = Status.REFUTED, "Eq. 2 is false for a loss that may take both signs"
    return Comparison(
        (
            Bound("printed", theirs, status, note),
            *(Bound(name, value, Status.SUPPORTED, _SOURCES[name]) for name, value in ours.items()),
            Bound("corrected", best, Status.SUPPORTED, "the least of these"),
            Bound("printed gap", generalization(theirs, **loss, version="printed"), gap_status, gap_note),
            Bound("corrected gap", gap, Status.SUPPORTED, "T6"),
        )
    )


def _standing(family: FunctionClass, shape: Shape | None, n: sp.Expr) -> tuple[Status, str]:
    """The status of the printed bound for this kind of network, and the reason."""
    if not family.depth:
        return Status.SUPPORTED, "Theorem 2"
    theorem = "Theorem 3" if family.depth == 1 else "Theorem 4"
    if all(width == 1 for width in family.widths) or all(keep == 1 for keep in family.keeps):
        if shape is not None and shape.odd:
            return Status.SUPPORTED, f"{theorem} holds for an odd activation if all paths are alike"
        return Status.UNDECIDED, f"{theorem} is open here, unless the activation is odd"
    sizes = (n, *family.widths, *family.keeps)
    if all(size.is_Rational for size in sizes) and (shape is None or shape.slopes in ((0, 1), (1, 1))):
        try:
            ratio = _excess(family, n)
        except LimitError:
            ratio = sp.S.Zero
        if exactly(ratio) > exactly(sp.S.One):
            shown = sp.floor(1000 * ratio) / 1000
            return Status.REFUTED, (
                f"{theorem} fails at these sizes: on equal inputs the complexity is over {float(shown):g} "
                "times the bound"
            )
    return (
        Status.REFUTED,
        f"{theorem} is false from width 2, though no counterexample was found at these sizes",
    )


def _excess(family: FunctionClass, n: sp.Expr) -> sp.Expr:
    """A lower bound on complexity / printed bound at x = 1, using one unit of each layer but the widest."""
    from proofs.networks.rademacher import rademacher  # which uses the corrected bounds

    widest = family.widths.index(max(family.widths))
    kind, (inward, outward) = family.dropout, family.keeps[widest : widest + 2]
    own = inward ** int(kind.masks_weights) * outward**kind.masks_per_connection
    survival = sp.Mul(*family.keeps) ** kind.masks_per_connection
    if survival == 0:
        return sp.S.Zero
    # Those units share the masks of the other layers, which act as one mask on the input.
    alike = {"dropout": "units", "keep": (survival / own, own), "n": n}
    width = min(family.widths[widest], _WITNESS_WIDTH)
    value = rademacher([[1]], widths=(width,), activation="identity", max_steps=WITNESS_STEPS, **alike)
    return value / printed(depth=1, **alike)
