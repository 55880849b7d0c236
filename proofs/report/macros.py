r"""Computed numbers as ``\dropoutvalue{KEY}``, so that a draft never holds a typed copy of one."""

from collections.abc import Mapping

from proofs.claims.verdict import Verdict
from proofs.masks.notation import latex_math, latex_text
from proofs.masks.notation.plain import approximation

# Global, since a fragment is a group.
_LOOKUP = r"""\gdef\dropoutvalue#1{\ifcsname dp@#1\endcsname\csname dp@#1\endcsname
\else\PackageError{dropout-proofs}{No value has the key #1}{}\fi}"""


def definitions(values: Mapping[str, str]) -> str:
    lines = (rf"\expandafter\gdef\csname dp@{key}\endcsname{{{value}}}%" for key, value in values.items())
    return "\n".join([f"{_LOOKUP}%", *lines])


def of_verdict(prefix: str, verdict: Verdict) -> dict[str, str]:
    values = {"status": str(verdict.status)}
    if verdict.witness is not None:
        for key, side in {"lhs": verdict.witness.lhs, "rhs": verdict.witness.rhs}.items():
            values |= of_number(key, side)
    if verdict.evidence is not None:
        values["cases"] = str(verdict.evidence.cases)
        for row, cells in enumerate(verdict.evidence.rows, 1):
            values |= {f"row-{row}/{column}": latex_text(cell) for column, cell in enumerate(cells, 1)}
    return {f"{prefix}/{key}": value for key, value in values.items()}


def of_number(key: str, number: object) -> dict[str, str]:
    return {key: math(number), f"{key}-decimal": math(approximation(number) or number)}


def math(value: object) -> str:
    return rf"\ensuremath{{{latex_math(value)}}}"
