"""A verdict from a table of figures that should agree."""

from collections.abc import Sequence
from typing import NamedTuple

from proofs.claims.verdict import Evidence, Status, Step, Verdict


class Reading(NamedTuple):
    cells: tuple[str, ...]
    gap: float
    """The relative difference between the two figures."""


def agreement(scope: str, columns: tuple[str, ...], readings: Sequence[Reading], tolerance: float) -> Verdict:
    """``supported`` if every gap is within ``tolerance``. A larger one refutes nothing: ``undecided``."""
    rows = tuple((*reading.cells, f"{reading.gap:.1e}") for reading in readings)
    evidence = Evidence(len(rows), f"{tolerance:g}, relative", columns=(*columns, "gap"), rows=rows)
    misses = sum(not reading.gap <= tolerance for reading in readings)
    if misses:
        reason = f"{misses} of the {len(rows)} figures differ by more than the tolerance; see the table."
        return Verdict(Status.UNDECIDED, scope, evidence=evidence, reason=reason)
    largest = Step(f"The largest relative gap is {max(reading.gap for reading in readings):.2g}.")
    return Verdict(Status.SUPPORTED, scope, steps=(largest,), evidence=evidence)
