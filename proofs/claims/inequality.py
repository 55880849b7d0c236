"""Proving a relation with z3: directly at concrete sizes, and from lemmas in every dimension."""

from collections.abc import Iterator
from dataclasses import dataclass

import sympy as sp

from proofs.claims.cases import Case
from proofs.claims.encoding import Encoding, relation
from proofs.claims.identity import closed_form_of
from proofs.claims.instance import Point
from proofs.claims.lemmas import CAUCHY_SCHWARZ, DIAGONAL, lemmas, summed_rules
from proofs.claims.problem import Problem
from proofs.claims.signs import Signs
from proofs.claims.verdict import Step
from proofs.errors import UndefinedError, UnsupportedError
from proofs.masks.moments import Moment
from proofs.masks.normal.alignment import aligned
from proofs.masks.normal.indices import Affine, Facts, Range
from proofs.masks.normal.polynomial import Atom, Kind, Poly, fresh_index, without
from proofs.masks.normal.reader import Place
from proofs.masks.normal.reciprocals import content
from proofs.masks.normal.substitution import substitute
from proofs.masks.normal.writer import to_sympy
from proofs.masks.variables import Gaussian

_MAX_LEMMAS = 40
_MAX_POOLED = 12
_OPAQUE = Kind.SUM, Kind.PRODUCT, Kind.MEAN


@dataclass(frozen=True)
class Fact:
    """``gap ≥ 0``, and the step that says why."""

    gap: Poly
    step: Step


@dataclass(frozen=True)
class Attempt:
    """A proof, or else perhaps a point at which the claim seems to fail: surely so, if ``exact``."""

    steps: list[Step] | None = None
    suspect: Point | None = None
    exact: bool = False


class Prover:
    def __init__(self, problem: Problem, case: Case, unroll: int, effort: int = 1) -> None:
        self._problem, self._effort = problem, effort
        self._reader = case.reader(problem, unroll=unroll)
        self._signs = Signs(problem, self._reader)
        self._operator = problem.claim.rel_op.replace("<", ">")
        self._sides = problem.claim.args[:: -1 if problem.claim.rel_op.startswith("<") else 1]
        self._gap = self._read_gap(*self._sides)

    def _read_gap(self, larger: sp.Expr, smaller: sp.Expr) -> Poly:
        return aligned(self._reader.read(larger) - self._reader.read(smaller), self._reader.facts)

    def attempt(self) -> Attempt:
        encoding = Encoding(self._problem, self._reader)
        denial = f"(not {relation(encoding.term(self._gap), self._operator)})"
        opaque = any(atom.kind in _OPAQUE for atom in encoding.names)
        answer = encoding.solve(denial, effort=self._effort)
        if answer.result == "unsat":
            return Attempt(self._steps([], opaque=opaque))
        suspect = encoding.point(answer) if answer.result == "sat" and not opaque else None
        if suspect is not None and encoding.exact:
            return Attempt(suspect=suspect, exact=True)
        return Attempt(self._from_lemmas(), suspect)

    def admissible_point(self) -> tuple[bool, Point | None]:
        """Whether a point is known to meet the assumptions with both sides defined, and one to try."""
        encoding = Encoding(self._problem, self._reader)
        encoding.term(self._gap)
        answer = encoding.solve(effort=self._effort)
        if answer.result != "sat":
            return False, None
        # The normal form cancels means whether or not they exist, and a Gaussian one may not.
        is_sure = encoding.exact and self._reader.whole_domain and not self._problem.found.of_type(Gaussian)
        return is_sure, encoding.point(answer)

    def _from_lemmas(self) -> list[Step] | None:
        facts = list(self._termwise())
        if not any(map(self._is_the_goal, facts)):
            facts += self._classical()
        for fact in filter(self._is_the_goal, facts):
            return self._steps([fact], solver=False)
        families = [
            [fact for fact in facts if fact.step.text == text]
            for text in dict.fromkeys(f.step.text for f in facts)
        ]
        if not facts:
            return None
        result = self._ask(facts)
        if result == "unknown":
            facts = next(
                (family for family in families if len(families) > 1 and self._ask(family) == "unsat"), []
            )
        if result == "sat" or not facts:
            return None
        for unneeded in [*families, *([fact] for fact in facts)]:
            fewer = [fact for fact in facts if fact not in unneeded]
            if fewer and len(fewer) < len(facts) and self._ask(fewer) == "unsat":
                facts = fewer
        return self._steps(facts)

    def _is_the_goal(self, fact: Fact) -> bool:
        goal = self._gap
        return (
            self._operator == ">="
            and bool(goal)
            and fact.gap * abs(content(goal) / content(fact.gap)) == goal
        )

    def _ask(self, facts: list[Fact]) -> str:
        encoding = Encoding(self._problem, self._reader)
        known = [relation(encoding.term(fact.gap), ">=") for fact in facts]
        denial = f"(not {relation(encoding.term(self._gap), self._operator)})"
        return encoding.solve(*known, denial, effort=self._effort).result

    def _steps(self, facts: list[Fact], *, solver: bool = True, opaque: bool = False) -> list[Step]:
        steps = []
        for side in self._problem.claim.args:
            poly = self._reader.read(side)
            if side.has(Moment) and (value := closed_form_of(poly, self._reader)) is not None:
                steps.append(Step("Exactly,", sp.Eq(side, value, evaluate=False)))
        steps += (fact.step for fact in facts)
        if not solver:
            return [*steps, Step("That is the claim, once both are in normal form.")]
        if opaque:
            steps.append(Step("Each sum or mean is one unknown, at least 0 if all its terms are."))
        given = "From these and the assumptions" if steps else "From the assumptions"
        return [
            *steps,
            Step(f"{given}, z3 decides in exact real arithmetic that no point violates the claim."),
        ]

    def _classical(self) -> list[Fact]:
        sums = [atom for atom in self._gap.all_atoms() if atom.kind is Kind.SUM and not atom.random]
        pooled = [
            a
            for a in dict.fromkeys(sums)
            if all(v.kind is Kind.SYMBOL for v in a.variables) and not a.partial
        ]
        sources = [
            *self._sides,
            *(side for c in self._problem.assumptions if isinstance(c, sp.Rel) for side in c.args),
        ]
        sources += (to_sympy(atom.poly, self._reader) for atom in pooled[:_MAX_POOLED])
        facts: dict[Poly, Fact] = {}
        place = Place(self._reader.facts, always_read=False)
        for lemma in [*lemmas(sources, self._signs, place), *summed_rules(self._problem, self._signs, place)]:
            try:
                gap = self._read_gap(lemma.larger, lemma.smaller)
            except (UnsupportedError, UndefinedError):
                continue
            if not gap.nonnegative:
                facts.setdefault(
                    gap, Fact(gap, Step(lemma.rule, sp.Le(lemma.smaller, lemma.larger, evaluate=False)))
                )
        return self._relevant(list(facts.values()), sources)

    def _relevant(self, facts: list[Fact], sources: list[sp.Expr]) -> list[Fact]:
        """Drops the instances of the pairwise rules that would bring in sums which nothing else mentions."""
        pairwise = CAUCHY_SCHWARZ, DIAGONAL
        polys = [
            self._gap,
            *map(self._reader.read, sources),
            *(f.gap for f in facts if f.step.text not in pairwise),
        ]
        known = {atom for poly in polys for atom in poly.all_atoms()}
        kept = [f for f in facts if all(a in known for a in f.gap.atoms if a.kind in _OPAQUE)]
        return sorted(kept, key=lambda fact: not self._is_the_goal(fact))[:_MAX_LEMMAS]

    def _termwise(self) -> Iterator[Fact]:
        """Parts of the gap that are one sum, or one mean, of something that keeps its sign."""
        for part, inside, inner_facts in self._gathered():
            for direction in (1, -1) if self._operator in ("==", "!=") else (1,):
                if self._signs.never_negative(inside * direction, inner_facts):
                    gap = part * direction
                    formula = sp.Ge(to_sympy(gap, self._reader), 0, evaluate=False)
                    yield Fact(gap, Step("Term by term, or outcome by outcome, z3 shows that", formula))

    def _gathered(self) -> Iterator[tuple[Poly, Poly, Facts]]:
        facts = self._reader.facts
        by_shape: dict[tuple[Range, ...], list[tuple[Poly, Poly, Atom]]] = {}
        rest = Poly()
        for monomial, coefficient in self._gap.terms.items():
            term = Poly({monomial: coefficient})
            opaque = [(atom, power) for atom, power in monomial if atom.kind in (Kind.SUM, Kind.MEAN)]
            if len(opaque) == 1 and opaque[0][1] == 1 and not without(monomial, opaque[0][0]).random:
                atom = opaque[0][0]
                scale = without(monomial, atom) * coefficient
                by_shape.setdefault(tuple(atom.ranges.values()), []).append((term, scale, atom))
            else:
                rest += term
        for shape, members in by_shape.items():
            if not all(facts.holds(span.length) for span in shape):
                continue
            ranges = {fresh_index(): span for span in shape}
            inner, names = facts.within(ranges), [Affine.of(index) for index in ranges]
            part = Poly.sum(term for term, _, _ in members)
            inside = Poly.sum(
                scale * substitute(atom.parts[0], dict(zip(atom.ranges, names, strict=True)), inner)
                for _, scale, atom in members
            )
            yield part, inside, inner
            # A constant c is the mean of c, and the sum of c/n over n terms.
            count = Poly.number(1)
            for span in shape:
                count *= Poly.of_index(span.length)
            others = self._gap - part if not shape else rest
            if others and not others.random and all(facts.holds(span.length - 1) for span in shape):
                yield part + others, inside * count + others, inner


def assumptions_are_contradictory(problem: Problem, case: Case) -> bool:
    if case.facts.contradictory:
        return True
    return Encoding(problem, case.reader(problem)).solve().result == "unsat"
