"""The library's other results as LaTeX: a network's summary, a simulation, a table of bounds and so on."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import sympy as sp

from proofs.claims.verdict import Step
from proofs.masks.notation.plain import approximation, plain_math
from proofs.networks.bounds.comparison import Comparison
from proofs.report import macros
from proofs.report.passages import Passages
from proofs.report.values import as_formula


def is_record(value: Any) -> bool:
    return is_dataclass(value) and type(value).__module__.startswith("proofs.")


def of_record(record: Any, passages: Passages, prefix: str) -> tuple[str, dict[str, str]]:
    """The text, and the values to offer as macros."""
    if isinstance(record, Comparison):
        return _bounds(record, passages), _values({row.name: row.value for row in record.rows}, prefix)
    shown = {field.name: getattr(record, field.name) for field in fields(record) if field.repr}
    return passages.steps(_steps(shown)), _values(shown, prefix)


def _steps(shown: dict[str, Any]) -> Iterator[Step]:
    for name, value in shown.items():
        heading, formula = f"{name.replace('_', ' ').capitalize()}:", as_formula(value)
        if isinstance(value, bool):
            yield Step(f"{heading} {'yes' if value else 'no'}.")
        elif formula is not None:
            yield Step(heading, formula)
        elif value:
            yield Step(f"{heading} {str(value).rstrip('.')}.")


def _values(shown: dict[str, Any], prefix: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, value in shown.items():
        if not isinstance(value, bool) and (formula := as_formula(value)) is not None:
            values |= macros.of_number(f"{prefix}/{name.replace('_', '-').replace(' ', '-')}", formula)
    return values


def _bounds(comparison: Comparison, passages: Passages) -> str:
    if not all(sp.sympify(row.value).is_number for row in comparison.rows):
        return passages.steps(
            Step(f"{row.name.capitalize()} ({row.status}; {row.note}):", row.value) for row in comparison.rows
        )
    rows = [
        (row.name, plain_math(approximation(row.value) or row.value), str(row.status), row.note)
        for row in comparison.rows
    ]
    return passages.figures(["Bound", "Value", "Status", "Grounds"], rows)
