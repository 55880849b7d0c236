"""What was found out about a claim."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import sympy as sp

from proofs.errors import InconclusiveError
from proofs.masks.notation import jupyter_outline, plain_outline
from proofs.masks.unevaluated import Verbatim

NO_TOLERANCE = "none: exact or ball arithmetic"
_LISTED_ZEROS = 8


def restored(kind: Callable[..., Any], fields: Verbatim) -> Any:
    """Unpickles a record whose relations SymPy would otherwise evaluate to True or False."""
    return kind(**fields.value)


class Status(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Step:
    """One step of an argument: a sentence of plain Unicode text, and the formula that it leads to."""

    text: str
    formula: sp.Basic | None = None


@dataclass(frozen=True)
class Witness:
    """A point at which a claim fails, and the exact values of its two sides there."""

    values: dict[Any, Any]
    lhs: sp.Expr
    rhs: sp.Expr


@dataclass(frozen=True)
class Evidence:
    """The cases behind a verdict that is no proof. ``rows`` holds figures as text, under ``columns``."""

    cases: int
    tolerance: str = NO_TOLERANCE
    seed: int | None = None
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()

    def __str__(self) -> str:
        seed = "" if self.seed is None else f", seed {self.seed}"
        how = (
            ", in exact or ball arithmetic"
            if self.tolerance == NO_TOLERANCE
            else f"; tolerance {self.tolerance}"
        )
        return f"{self.cases:,} case{'s' * (self.cases != 1)}{seed}{how}"


@dataclass(frozen=True, repr=False)
class Verdict:
    """A status, the range in which it holds, and its grounds.

    ``bool(verdict)`` is true for ``proved``, false for ``refuted``, and raises otherwise. ``correction`` is
    the right side that would make a false identity true.
    """

    status: Status
    scope: str
    claim: sp.Basic | None = None
    steps: tuple[Step, ...] = ()
    witness: Witness | None = None
    evidence: Evidence | None = None
    correction: sp.Expr | None = None
    reason: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "status", Status(self.status))
        has_cases = self.evidence is not None and self.evidence.cases > 0
        grounds, present = {
            Status.PROVED: ("its steps", bool(self.steps)),
            Status.REFUTED: ("a witness", self.witness is not None),
            Status.SUPPORTED: ("at least one case", has_cases),
            Status.CONTRADICTED: ("the figures", has_cases),
            Status.UNDECIDED: ("a reason", bool(self.reason)),
        }[self.status]
        if not present:
            raise InconclusiveError(f"A verdict of {self.status} needs {grounds}.")

    def __reduce__(self) -> tuple[Any, ...]:
        return restored, (type(self), Verbatim(vars(self)))

    def __bool__(self) -> bool:
        if self.status not in (Status.PROVED, Status.REFUTED):
            raise InconclusiveError(
                f"The claim is {self.status}, neither proved nor refuted; read verdict.status. {self.reason}"
            )
        return self.status is Status.PROVED

    def outline(self) -> Iterator[Step]:
        """The grounds, in the order in which every renderer shows them. The evidence's table comes after."""
        if self.reason:
            yield Step(self.reason)
        yield from self.steps
        if self.witness is not None:
            values = self.witness.values
            zeros = [name for name, value in values.items() if isinstance(name, sp.Indexed) and value == 0]
            hidden = set(zeros) if len(zeros) > _LISTED_ZEROS else set()
            point = [
                sp.Eq(sp.Symbol(name) if isinstance(name, str) else name, value, evaluate=False)
                for name, value in values.items()
                if name not in hidden
            ]
            if point:
                yield Step(
                    "With every other entry 0, it fails at" if hidden else "It fails at", sp.Tuple(*point)
                )
            yield Step("The left side is", self.witness.lhs)
            yield Step("The right side is", self.witness.rhs)
        if self.correction is not None:
            yield Step("It would be true with the right side", self.correction)
        if self.evidence is not None:
            yield Step(f"Evidence: {self.evidence}.")

    def _lines(self) -> Iterator[Step]:
        if self.claim is not None:
            yield Step("Claim:", self.claim)
        yield from self.outline()
        if self.evidence is not None:
            for row in self.evidence.rows:
                yield Step(", ".join(map(" = ".join, zip(self.evidence.columns, row, strict=True))))

    def __repr__(self) -> str:
        return plain_outline(self.status, self.scope, self._lines())

    def _repr_latex_(self) -> str:
        return jupyter_outline(self.status, self.scope, self._lines())


def undecided(reason: str, claim: sp.Basic | None = None) -> Verdict:
    return Verdict(Status.UNDECIDED, "nothing was established", claim, reason=reason)
