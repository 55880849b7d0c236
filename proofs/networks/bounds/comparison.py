"""The printed and the corrected bounds side by side, for one architecture."""

import math
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sympy as sp

from proofs.claims.verdict import Status
from proofs.errors import LimitError
from proofs.exact import expression
from proofs.networks.activation_shape import Shape, exactly, shape_of
from proofs.networks.arguments import count
from proofs.networks.ball import Ball
from proofs.networks.bounds.complexity import candidates, least, printed
from proofs.networks.bounds.gap import generalization
from proofs.networks.function_class import FunctionClass, function_class

WITNESS_STEPS = 3_000_000
"""The work allowed in looking for a counterexample at the user's own sizes."""

_THEOREMS = {"union": "T2(a)", "logarithmic": "T2(b)", "tilted": "T2(c)", "width-free": "T4"}
_NAME_WIDTH, _VALUE_WIDTH, _STATUS_WIDTH = 15, 12, 11

Standing = tuple[Status, str, str]
"""A status, the reason, and the catalog entry."""


@dataclass(frozen=True)
class Bound:
    """``status`` is that of the theorem behind the bound, which the catalog's ``entry`` checks.

    A theorem with a written proof is ``supported``, and an open question is ``undecided``.
    """

    name: str
    value: sp.Expr
    status: Status
    reason: str
    entry: str

    @property
    def note(self) -> str:
        return f"{self.reason} ({self.entry})"


@dataclass(frozen=True, repr=False)
class Comparison:
    """The rows of the table, which can be iterated over or looked up by name."""

    rows: tuple[Bound, ...]

    def __getitem__(self, name: str) -> Bound:
        return {row.name: row for row in self.rows}[name]

    def __iter__(self) -> Iterator[Bound]:
        return iter(self.rows)

    def __contains__(self, name: str) -> bool:
        return any(row.name == name for row in self.rows)

    def __repr__(self) -> str:
        lines, indent = [], " " * (_NAME_WIDTH + _VALUE_WIDTH + _STATUS_WIDTH)
        for row in self.rows:
            number = str(row.value.evalf(5)) if row.value.is_number else ""
            start = f"{row.name:<{_NAME_WIDTH}}{number + ' ':<{_VALUE_WIDTH}}{row.status:<{_STATUS_WIDTH}}"
            lines.append(
                textwrap.fill(
                    row.note, 80, initial_indent=start, subsequent_indent=indent, break_on_hyphens=False
                )
            )
            if not number:
                lines.append(f"  = {row.value}")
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
    family = function_class(**masking, radii=1, inverted=False)
    shape = None if activation is None else shape_of(activation)
    status, reason, entry = _standing(family, shape)
    if status is Status.REFUTED:
        # A counterexample may use only the slope that σ really has, whatever constant was given.
        reach = printed(**masking, n=n, **scales | {"lipschitz": _positive_slope(shape, scales)})
        reason = _failure(family, count(n, "n"), reach, theirs) or reason
    loss = {"n": n, "delta": delta, "loss_range": loss_range, "loss_lipschitz": loss_lipschitz}
    gap, printed_gap = generalization(best, **loss), generalization(theirs, **loss, version="printed")
    rows = [
        Bound(name, value, Status.SUPPORTED, _THEOREMS[name], f"gao-zhou/{_THEOREMS[name][:2].lower()}")
        for name, value in ours.items()
    ]
    source = next((row.entry for row in rows if row.value == best), "gao-zhou/t2")
    return Comparison(
        (
            Bound("printed", theirs, status, reason, entry),
            *rows,
            Bound("corrected", best, Status.SUPPORTED, "the least of these", source),
            Bound("printed gap", printed_gap, *_gap_standing(status, entry, loss_range)),
            Bound("corrected gap", gap, Status.SUPPORTED, "T6", "gao-zhou/t6"),
        )
    )


def _standing(family: FunctionClass, shape: Shape | None) -> Standing:
    """That of the printed bound, for this kind of network."""
    number = 2 + min(family.depth, 2)
    entry = f"gao-zhou/theorem-{number}" + (f"-{family.dropout}" if family.dropout.masks_units else "")
    if not family.depth:
        return Status.SUPPORTED, "Theorem 2", entry
    unshared = family.keeps if family.dropout.masks_weights else family.keeps[1:]
    if any(width != 1 for width in family.widths) and any(keep != 1 for keep in unshared):
        return Status.REFUTED, "false in general; no counterexample was computed at these sizes", entry
    if shape is not None and shape.odd:
        return Status.SUPPORTED, "σ is odd, and all paths are alike", "gao-zhou/width-one"
    return Status.UNDECIDED, "an open question, unless σ is odd", "gao-zhou/open-constant"


def _gap_standing(status: Status, entry: str, loss_range: Any) -> Standing:
    """That of Eq. 2 with the printed bound, from the standing of that bound."""
    low, high = (expression(end, "loss_range") for end in loss_range)
    if not (low.is_nonnegative or high.is_nonpositive):
        return Status.REFUTED, "false in general for a loss of both signs", "gao-zhou/theorem-1-eq-2"
    if status is Status.REFUTED:
        return status, "false in general, for wide layers", "gao-zhou/printed-gap"
    if status is Status.SUPPORTED:
        entry = "gao-zhou/theorem-1-eq-2-nonnegative"
    return status, "Eq. 2 with the printed bound", entry


def _positive_slope(shape: Shape | None, scales: dict[str, Any]) -> Any:
    """An a with σ(t) = at for t ≥ 0, or 0 if there is none. With no activation named, σ may be linear."""
    if shape is None:
        return scales.get("lipschitz")
    return 0 if shape.slopes is None else max(shape.slopes[1], 0)


def _failure(family: FunctionClass, n: sp.Expr, reach: sp.Expr, bound: sp.Expr) -> str | None:
    """How far the bound fails at the user's own sizes, if that is quick to show."""
    sizes = (n, *family.widths, *family.keeps)
    if reach != 0 and (reach / bound).is_number and all(size.is_Rational for size in sizes):
        with suppress(LimitError):
            excess = _excess(family, n) * (reach / bound)
            thousandths = math.floor(1000 * float(excess))
            if thousandths > 1000 and exactly(excess) >= exactly(sp.Rational(thousandths, 1000)):
                return f"at these sizes equal inputs give at least {thousandths / 1000} times the bound"
    return None


def _excess(family: FunctionClass, n: sp.Expr) -> sp.Expr:
    """A lower bound on complexity / printed bound at x = 1, using one unit of each layer but the widest."""
    from proofs.networks.rademacher import rademacher  # which uses the corrected bounds

    widest = family.widths.index(max(family.widths))
    kind, (inward, outward) = family.dropout, family.keeps[widest : widest + 2]
    own = inward ** int(kind.masks_weights) * outward**kind.masks_per_connection
    survival = sp.Mul(*family.keeps) ** kind.masks_per_connection
    # Those units share the masks of the other layers, which act as one mask on the input.
    alike = {"dropout": "units", "keep": (survival / own, own), "n": n, "widths": (family.widths[widest],)}
    value: Any = rademacher([[1]], activation="identity", digits=6, max_steps=WITNESS_STEPS, **alike)
    bound = printed(dropout=kind, widths=family.widths, keep=family.keeps, n=n)
    return (value.low if isinstance(value, Ball) else value) / bound
