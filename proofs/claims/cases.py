"""A region of the integer symbols: some fixed, the others bounded."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import sympy as sp

from proofs.claims.problem import Problem
from proofs.errors import UndefinedError, UnsupportedError
from proofs.masks.normal.indices import Affine, Facts
from proofs.masks.normal.reader import Reader
from proofs.masks.normal.reciprocals import content
from proofs.masks.normal.sums import SHORT
from proofs.masks.syntax import survey


@dataclass(frozen=True)
class Case:
    fixed: Mapping[sp.Basic, Affine] = field(default_factory=dict)
    facts: Facts = field(default_factory=Facts)

    def reader(self, problem: Problem, *, unroll: int = SHORT) -> Reader:
        return Reader(problem.found, unroll=unroll, fixed=self.fixed, facts=self.facts)

    def where_nonnegative(self, form: Affine) -> "Case":
        narrower = Case(self.fixed, self.facts.assuming(form))
        return narrower.where_zero(form) if narrower.facts.holds(form * -1) else narrower

    def where_nonzero(self, form: Affine) -> "Case":
        return Case(self.fixed, self.facts.excluding(form))

    def where_zero(self, form: Affine) -> "Case":
        variable = next((v for v, coefficient in reversed(form.terms) if abs(coefficient) == 1), None)
        if variable is None:
            return Case(self.fixed, self.facts.assuming(form, form * -1))
        mapping = {variable: form.solve(variable)}
        facts = Facts(
            tuple(known.substitute(mapping).tightened() for known in self.facts.nonnegative),
            frozenset(known.substitute(mapping).oriented() for known in self.facts.nonzero),
        )
        fixed = {symbol: value.substitute(mapping) for symbol, value in self.fixed.items()}
        return Case({**fixed, variable.source: mapping[variable]}, facts)


def whole_case(problem: Problem) -> Case:
    """All that the symbols' marks and the linear assumptions say about the integers."""
    case = Case(facts=Case().reader(problem).facts)
    for condition in _integer_relations(problem):
        reader = case.reader(problem)
        try:
            gap = reader.read(condition.lhs) - reader.read(condition.rhs)
        except (UnsupportedError, UndefinedError):
            continue
        form = (gap * (1 / abs(content(gap))) if gap else gap).as_index()
        if form is None:
            continue
        if condition.rel_op in ("==", "!="):
            case = case.where_zero(form) if condition.rel_op == "==" else case.where_nonzero(form)
        else:
            oriented = form if condition.rel_op.startswith(">") else form * -1
            case = case.where_nonnegative(oriented if condition.rel_op.endswith("=") else oriented - 1)
    return case


def case_at(problem: Problem, sizes: tuple[int, ...]) -> Case:
    return Case({symbol: Affine((), size) for symbol, size in zip(problem.structural, sizes, strict=True)})


def _integer_relations(problem: Problem) -> Iterator[sp.Rel]:
    integers = set(problem.found.integers)
    for condition in problem.assumptions:
        found = survey([condition])
        if isinstance(condition, sp.Rel) and found.free.keys() <= integers and not found.of_type(sp.Indexed):
            yield condition
