"""``check``: look for a witness, try for a proof, look harder, and say what was established."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import sympy as sp

from proofs.claims.candidates import SEED
from proofs.claims.cases import Case, case_at, whole_case
from proofs.claims.combine import all_of
from proofs.claims.identity import closed_side, prove_identity
from proofs.claims.inequality import Prover, assumptions_are_contradictory
from proofs.claims.instance import CLOSE_BITS, Outcome, Point
from proofs.claims.problem import Problem, conditions_of, pose, relations_of
from proofs.claims.search import DEEP_FACTOR, Search, Sizes
from proofs.claims.verdict import NO_TOLERANCE, Evidence, Status, Step, Verdict, undecided
from proofs.errors import InputError, LimitError, PrecisionError, UndefinedError, UnsupportedError
from proofs.masks.budget import work_limit
from proofs.masks.normal.sums import SHORT
from proofs.masks.syntax import BINDERS

Result = TypeVar("Result")

PROOF_STEPS = 800_000
_ALL = 10**6
_SOLVED_SHAPES = 4


def check(claim: Any, *, assume: Any = (), deep: bool = False) -> Verdict:
    """Decide an equation or inequality between SymPy expressions, or a conjunction of them.

    Unmarked symbols are real, and the claim ranges over the points that meet ``assume`` and at which both
    sides are defined. ``proved`` and ``refuted`` rest on exact or ball arithmetic alone. All limits are
    counted in steps, and ``deep=True`` multiplies them by 20.

    >>> from proofs import Var, mask
    >>> rho = sp.Symbol("rho")
    >>> verdict = check(sp.Eq(Var(mask("r", keep=rho)), rho**2))
    >>> print(verdict.status, verdict.witness.values, verdict.correction)
    refuted {rho: 1} rho*(1 - rho)
    """
    stated = conditions_of(assume)
    try:
        verdicts = []
        for problem in [pose(relation, stated) for relation in relations_of(claim)]:
            verdicts.append(_Inquiry(problem, deep).verdict())
            if verdicts[-1].status is Status.REFUTED:
                return verdicts[-1]
    except UnsupportedError as error:
        return undecided(str(error), claim)
    except LimitError as error:
        return undecided(str(error))  # without the claim, which is too large to print
    return replace(all_of(verdicts), claim=claim)


class _Inquiry:
    def __init__(self, problem: Problem, deep: bool) -> None:
        self._problem = problem
        self._effort = DEEP_FACTOR if deep else 1
        self._search = Search(problem, deep=deep)
        self._obstacles: list[str] = []
        self._doubt = ""
        self._case = self._bounded(whole_case, problem) or Case()

    def verdict(self) -> Verdict:
        search = self._search
        search.glance()
        steps = None if search.witness else self._proof()
        solved: list[Sizes] = []
        if steps is None or not self._has_point():
            solved = [] if steps or search.witness else self._solve_small_sizes()
            search.look_closely()
            steps = self._evaluation() or steps
        has_point = search.witness is not None or self._has_point()
        if search.witness is not None:
            return self._refutation()
        if steps is not None and has_point:
            return Verdict(Status.PROVED, self._problem.scope(), self._problem.claim, steps=tuple(steps))
        return self._without_proof(solved)

    def _bounded(self, action: Callable[..., Result], *arguments: Any) -> Result | None:
        try:
            with work_limit(PROOF_STEPS * self._effort, "The proof"):
                return action(*arguments)
        except (LimitError, UnsupportedError, UndefinedError, PrecisionError) as error:
            self._obstacles.append(str(error))
            return None

    def _evaluation(self) -> list[Step] | None:
        if self._problem.is_numeric and self._search.tally[Outcome.HOLDS]:
            return [Step("Both sides are numbers, evaluated exactly or in balls over every outcome.")]
        return None

    def _proof(self) -> list[Step] | None:
        problem = self._problem
        if steps := self._evaluation():
            return steps
        lengths = [high - low for node in problem.found.of_type(*BINDERS) for _, low, high in node.limits]
        has_long_range = any(length.is_Integer and length >= SHORT for length in lengths)
        for unroll in (SHORT, _ALL) if has_long_range or (lengths and problem.stated) else (SHORT,):
            obstacles = len(self._obstacles)
            if problem.claim.rel_op in ("==", "<=", ">="):
                steps = self._bounded(prove_identity, problem, self._case, unroll)
            readable = len(self._obstacles) == obstacles
            if not steps and readable and (unroll == SHORT or has_long_range or self._case.fixed):
                steps = self._solve(self._case, unroll)
            if steps or self._search.witness:
                return steps
        return None

    def _solve(self, case: Case, unroll: int, sizes: Sizes = ()) -> list[Step] | None:
        attempt = self._bounded(lambda: Prover(self._problem, case, unroll, self._effort).attempt())
        if attempt is not None and attempt.suspect is not None:
            self._search.offer(sizes or self._search.sizes_in(attempt.suspect), attempt.suspect)
            if attempt.exact and (sizes or not self._problem.structural):
                self._doubt = (
                    "z3 finds a point where the claim fails, but the enumerator could not confirm it."
                )
        return attempt.steps if attempt is not None else None

    def _solve_small_sizes(self) -> list[Sizes]:
        solved = []
        for sizes in self._search.small_sizes[:_SOLVED_SHAPES] if self._problem.structural else ():
            obstacles = len(self._obstacles)
            if self._solve(case_at(self._problem, sizes), _ALL, sizes) is not None:
                solved.append(sizes)
            elif self._search.witness or len(self._obstacles) > obstacles:
                break
        return solved

    def _has_point(self) -> bool:
        """Whether the claim is about any point at all. Assumptions that nothing meets are an error."""
        problem, search = self._problem, self._search
        if not search.has_point:
            search.find_point()
        if not search.has_point and self._bounded(assumptions_are_contradictory, problem, self._case):
            raise InputError("No point satisfies assume= and the symbols' own marks, so the claim is empty.")
        for sizes in search.small_sizes[:_SOLVED_SHAPES]:
            if search.has_point:
                break
            exists, point = self._bounded(self._admissible_point, sizes) or (False, None)
            if point is not None:
                search.offer(sizes, point)
            search.has_point |= exists
        return search.has_point

    def _admissible_point(self, sizes: Sizes) -> tuple[bool, Point | None]:
        return Prover(self._problem, case_at(self._problem, sizes), _ALL).admissible_point()

    def _refutation(self) -> Verdict:
        problem, claim = self._problem, self._problem.claim
        verdict = Verdict(Status.REFUTED, problem.scope(), claim, witness=self._search.witness)
        if not isinstance(claim, sp.Eq):
            return verdict
        lhs, rhs = (self._bounded(closed_side, problem, side, self._case) for side in claim.args)
        return replace(
            verdict, correction=lhs, steps=() if rhs is None else (Step("The right side equals", rhs),)
        )

    def _without_proof(self, solved: list[Sizes]) -> Verdict:
        problem, search = self._problem, self._search
        why = self._obstacles[0] if self._obstacles else "No rule gave a proof."
        close = search.tally[Outcome.CLOSE]
        if close and problem.claim.rel_op in ("<", ">", "!="):
            return undecided(
                "At some point balls cannot tell the two sides apart, so they may be equal.", problem.claim
            )
        if self._doubt:
            return undecided(f"{self._doubt} It may be irrational, or have too many masks.", problem.claim)
        if not search.agreeing:
            missing = "No point was found that meets the assumptions and at which both sides are defined."
            reasons = dict.fromkeys([search.obstacle or missing, *self._obstacles[:1]])
            return undecided(" ".join(reasons), problem.claim)
        tolerance = f"2^-{CLOSE_BITS} in {close:,} of them, where balls overlap" if close else NO_TOLERANCE
        steps = (Step(f"Proved by z3 for all values at {self._shapes(solved)}."),) if solved else ()
        return Verdict(
            Status.SUPPORTED,
            f"the points tried{' at ' + self._shapes(list(search.agreeing)) if problem.structural else ''}",
            problem.claim,
            steps=steps,
            evidence=Evidence(search.tally[Outcome.HOLDS] + close, tolerance, SEED),
            reason=f"Not proved. {why}",
        )

    def _shapes(self, shapes: list[Sizes]) -> str:
        def written(items: tuple[Any, ...]) -> str:
            return str(items[0]) if len(items) == 1 else f"({', '.join(map(str, items))})"

        return f"{written(self._problem.structural)} = {', '.join(map(written, sorted(shapes)))}"
