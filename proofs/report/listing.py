"""Catalog outcomes as terminal text and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import sympy as sp

from proofs.claims.verdict import Step, Verdict
from proofs.masks.notation.outline import plain_line, wrapped
from proofs.masks.notation.plain import exact_text
from proofs.report.outcomes import Outcome, tally
from proofs.report.terminal import table


def summary(rows: Sequence[Sequence[str]]) -> str:
    """The table of statements, from each one's id, title and ``Outcome.label``."""
    counts = tally(label.split()[0] for _, _, label in rows)
    lines = [table(["Entry", "Statement", "Status"], rows, unbroken=[0]), "", wrapped(counts)]
    if any(label.startswith(("refuted", "contradicted")) for _, _, label in rows):
        lines.append("A refuted or contradicted statement is wrong as stated, even when expected.")
    return "\n".join(lines)


def row(outcome: Outcome) -> tuple[str, str, str]:
    return outcome.entry.id, outcome.entry.title, outcome.label


def description(outcome: Outcome) -> str:
    entry, source = outcome.entry, outcome.entry.source
    citation = ", ".join(filter(None, [source.authors, source.title, entry.number]))
    blocks = [
        [wrapped(f"{entry.id}: {entry.title}", rest="  "), wrapped(citation, rest="  ")],
        [wrapped(f"{'Open question' if entry.open else 'Statement'}: {entry.statement}", rest="  ")],
        *([text] for text in _verdict(outcome.verdict)),
    ]
    blocks[0] += [wrapped(f"Version checked: {source.version}", rest="  ")] * bool(source.version)
    blocks[1] += [plain_line(Step("", formula)) for formula in entry.displayed()]
    blocks[1] += [plain_line(Step("Assuming", sp.Tuple(*entry.assume)))] * bool(entry.assume)
    if entry.proof:
        blocks.append(["Written proof, not checked by machine:", *map(plain_line, entry.proof)])
    if entry.corrected_by is not None:
        blocks.append([f"Corrected by {entry.corrected_by}"])
    if not outcome.as_expected:
        blocks.append([f"The entry expects {entry.expected}."])
    return "\n\n".join("\n".join(block) for block in blocks)


def _verdict(verdict: Verdict) -> list[str]:
    evidence = verdict.evidence
    if evidence is None or not evidence.rows:
        return [repr(verdict)]
    return [
        repr(replace(verdict, evidence=replace(evidence, rows=()))),
        table(evidence.columns, evidence.rows),
    ]


def record(outcome: Outcome) -> dict[str, Any]:
    """Everything about an outcome, in JSON's types. Mathematics is text with every digit."""
    entry = outcome.entry
    return {
        "id": entry.id,
        "title": entry.title,
        "source": asdict(entry.source),
        "number": entry.number,
        "statement": entry.statement,
        "formulas": [exact_text(formula) for formula in entry.displayed()],
        "assume": [exact_text(condition) for condition in entry.assume],
        "open": entry.open,
        "corrected_by": entry.corrected_by,
        "expected": str(entry.expected),
        "status": outcome.status,
        "as_expected": outcome.as_expected,
        **_grounds(outcome.verdict),
        "proof": _steps(entry.proof),
    }


def _grounds(verdict: Verdict) -> dict[str, Any]:
    witness = verdict.witness and {
        "values": {exact_text(name): exact_text(value) for name, value in verdict.witness.values.items()},
        "lhs": exact_text(verdict.witness.lhs),
        "rhs": exact_text(verdict.witness.rhs),
    }
    return {
        "scope": verdict.scope,
        "claim": _optional(verdict.claim),
        "reason": verdict.reason,
        "steps": _steps(verdict.steps),
        "witness": witness,
        "correction": _optional(verdict.correction),
        "evidence": verdict.evidence and asdict(verdict.evidence),
    }


def _steps(steps: Sequence[Step]) -> list[dict[str, str | None]]:
    return [{"text": step.text, "formula": _optional(step.formula)} for step in steps]


def _optional(formula: sp.Basic | None) -> str | None:
    return None if formula is None else exact_text(formula)
