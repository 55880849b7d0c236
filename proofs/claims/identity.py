"""Proving an identity by its normal form, with a split into cases where indices may coincide."""

from collections.abc import Iterator

import sympy as sp

from proofs.claims.cases import Case
from proofs.claims.problem import Problem
from proofs.claims.verdict import Step
from proofs.masks.budget import spend
from proofs.masks.moments import Moment
from proofs.masks.normal.indices import Affine, Facts
from proofs.masks.normal.polynomial import Kind, Poly
from proofs.masks.normal.reader import Reader
from proofs.masks.normal.writer import to_sympy
from proofs.masks.normal.zero import residue

MAX_SHOWN_TERMS = 200
_CASE_STEPS = 2_000
_MAX_LISTED_VALUES = 16


def prove_identity(problem: Problem, case: Case, unroll: int) -> list[Step] | None:
    """The steps of a proof that the two sides are equal, or None."""
    reader = case.reader(problem, unroll=unroll)
    cases = _cases_needed(problem, case, reader, unroll)
    if cases is None:
        return None
    lhs = reader.read(problem.claim.lhs)
    steps = [Step(f"Split into {cases} cases, by which indices coincide or lie in range.")] * (cases > 1)
    if len(lhs.terms) > MAX_SHOWN_TERMS:
        return [*steps, Step(f"Both sides have the same exact normal form, of {len(lhs.terms):,} terms.")]
    return [*steps, Step("Both sides reduce exactly to", to_sympy(lhs, reader))]


def _cases_needed(problem: Problem, case: Case, reader: Reader, unroll: int) -> int | None:
    left = residue(reader.read(problem.claim.lhs) - reader.read(problem.claim.rhs), reader.facts)
    if not left:
        return 1
    branches = next(_splits(left, case, reader.facts), None)
    if branches is None:
        return None
    count = 0
    for branch in branches:
        spend(_CASE_STEPS)
        if not branch.facts.contradictory:
            needed = _cases_needed(problem, branch, branch.reader(problem, unroll=unroll), unroll)
            if needed is None:
                return None
            count += needed
    return count


def _splits(left: Poly, case: Case, facts: Facts) -> Iterator[tuple[Case, Case]]:
    """Pairs of cases that together cover ``case``, and each settle something in ``left``."""
    thresholds: list[Affine] = []
    for atom in left.all_atoms():
        if atom.kind is Kind.EQUAL and _is_free(form := atom.indices[0]) and facts.is_zero(form) is None:
            yield case.where_zero(form), case.where_nonzero(form)
        elif atom.kind is Kind.STEP:
            thresholds.append(atom.indices[0])
        for index, span in atom.ranges.items():
            for bound in (inner.indices[0] for inner in atom.parts[0].atoms if inner.kind is Kind.STEP):
                thresholds += (bound.substitute({index: end}) for end in (span.low, span.high))
    for symbol in sorted(variable for variable in left.variables if variable.integer):
        least = facts.least(Affine.of(symbol), up_to=_MAX_LISTED_VALUES)
        if least is not None and facts.holds(Affine((), least + _MAX_LISTED_VALUES) - Affine.of(symbol)):
            if facts.holds(Affine((), least) - Affine.of(symbol)):
                yield (
                    case.where_zero(Affine.of(symbol) - least),
                    case.where_nonzero(Affine.of(symbol) - least),
                )
            thresholds.append(Affine.of(symbol) - least - 1)
    for form in thresholds:
        if _is_free(form) and not facts.holds(form) and not facts.holds(form * -1 - 1):
            yield case.where_nonnegative(form * -1 - 1), case.where_nonnegative(form)


def _is_free(form: Affine) -> bool:
    return all(variable.kind is Kind.SYMBOL for variable in form.variables)


def closed_side(problem: Problem, side: sp.Expr, case: Case) -> sp.Expr | None:
    """A side that holds a moment, with the moment computed; None if it has no short closed form."""
    reader = case.reader(problem)
    return closed_form_of(reader.read(side), reader) if side.has(Moment) else None


def closed_form_of(poly: Poly, reader: Reader) -> sp.Expr | None:
    if len(poly.terms) > MAX_SHOWN_TERMS or any(atom.kind is Kind.MEAN for atom in poly.all_atoms()):
        return None
    return to_sympy(poly, reader)
