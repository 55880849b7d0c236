"""A published statement with its check: at once a test, a page of the manual and a part of the report."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from proofs.claims.verdict import Status, Step, Verdict, restored
from proofs.errors import InputError
from proofs.masks.unevaluated import Verbatim


def _require(record: object, names: str, kind: Any, wanted: str) -> None:
    for name in names.split():
        if not isinstance(value := getattr(record, name), kind):
            raise InputError(f"{name} must be {wanted}, not {type(value).__name__}.")


@dataclass(frozen=True, kw_only=True)
class Source:
    """Where statements come from. ``version`` says which text of it was checked."""

    authors: str
    title: str
    version: str = ""

    def __post_init__(self) -> None:
        _require(self, "authors title version", str, "text")


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A statement, how to check it, and the status that the check should give.

    Give either ``claim``, a relation for ``proofs.check`` under ``assume``, or ``check``, a function that
    takes the flag ``deep`` and returns a verdict. ``formulas`` returns more mathematics to show with the
    statement, and ``proof`` is a written proof, which no machine has checked. All text is plain Unicode.
    """

    id: str
    title: str
    source: Source
    statement: str
    expected: Status | str
    number: str = ""
    claim: sp.Basic | None = None
    assume: Sequence[sp.Basic] = ()
    check: Callable[[bool], Verdict] | None = None
    formulas: Callable[[], Sequence[sp.Basic]] | None = None
    proof: Sequence[Step] = ()
    corrected_by: str | None = None
    open: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.claim, bool):  # for check to refuse, with its advice
            object.__setattr__(self, "claim", sp.S(self.claim))
        _require(self, "id title statement number", str, "text")
        _require(self, "source", Source, "a proofs.Source")
        _require(self, "claim", sp.Basic | None, "a SymPy relation")
        _require(self, "check formulas", Callable | None, "a function")
        if not isinstance(self.proof, Sequence) or not all(isinstance(step, Step) for step in self.proof):
            raise InputError("proof must be a list of proofs.Step(text, formula).")
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9./-]*", self.id):
            raise InputError(f'id must be letters, digits, "-", "." and "/", not {self.id!r}.')
        if self.expected not in list(Status):
            raise InputError(f"expected must be one of {', '.join(Status)}, not {self.expected!r}.")
        if (self.claim is None) == (self.check is None):
            raise InputError(f"The entry {self.id} needs exactly one of claim and check.")
        object.__setattr__(self, "expected", Status(self.expected))
        # Like check, take one relation or any collection of them.
        conditions = tuple(self.assume) if isinstance(self.assume, Iterable) else (self.assume,)
        if not all(isinstance(condition, sp.Basic | bool) for condition in conditions):
            raise InputError("assume must be a list of relations such as x > 0.")
        object.__setattr__(self, "assume", conditions)

    def __reduce__(self) -> tuple[Any, ...]:
        return restored, (type(self), Verbatim(vars(self)))

    def __repr__(self) -> str:
        return f"<Entry {self.id}: {self.title}>"

    def displayed(self) -> list[sp.Basic]:
        """The mathematics to show under the statement."""
        claims = [] if self.claim is None else [self.claim]
        return [*claims, *(self.formulas() if self.formulas else ())]

    def verify(self, *, deep: bool = False) -> Verdict:
        """Compute the verdict. ``deep`` tries many more cases."""
        if self.check is not None:
            return self.check(deep)
        from proofs.claims.check import check  # listing the catalog should not load the provers

        return check(self.claim, assume=self.assume, deep=deep)
