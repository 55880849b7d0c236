"""Normal forms as SMT-LIB. Every atom is a real variable, tied to its operands by true statements only."""

from collections.abc import Iterator
from itertools import combinations

import sympy as sp
from flint import arb, fmpq

from proofs.claims import axioms
from proofs.claims.problem import Problem
from proofs.claims.rules import Rule
from proofs.claims.solver import Answer, solve
from proofs.errors import LimitError, PrecisionError, UnsupportedError
from proofs.evaluate.reals import real_value, with_rising_precision
from proofs.masks.budget import spend
from proofs.masks.normal.indices import Affine, Facts
from proofs.masks.normal.laws import two_point_law
from proofs.masks.normal.polynomial import Atom, Kind, Poly
from proofs.masks.normal.powers import exponential
from proofs.masks.normal.reader import Place, Reader
from proofs.masks.normal.writer import to_sympy

MAX_DEGREE = 64
MAX_TERMS = 5_000
_MAX_PAIRED = 8
_SIGN_MARKS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


def relation(lhs: str, operator: str, rhs: str = "0") -> str:
    return f"(not (= {lhs} {rhs}))" if operator == "!=" else f"({operator.replace('==', '=')} {lhs} {rhs})"


def _number(value: fmpq) -> str:
    text = f"(/ {abs(value.p)}.0 {value.q}.0)"
    return f"(- {text})" if value < 0 else text


class Encoding:
    """The problem's assumptions, and whatever terms are added. ``facts`` says where any open index lies.

    ``exact`` stays true while every atom is defined completely, so that a solution is a real point.
    """

    def __init__(self, problem: Problem, reader: Reader, facts: Facts | None = None) -> None:
        self._problem, self._reader = problem, reader
        self._facts = facts or reader.facts
        self.names: dict[Atom, str] = {}
        self.exact = True
        self._reciprocals: dict[str, None] = {}
        self._assertions: list[str] = []
        self._ruled: set[tuple[object, ...]] = set()
        for condition in problem.assumptions:
            self._assert(self._condition(condition, Place(reader.facts)))
        for form in self._facts.nonnegative:
            self._assert(relation(self._index(form), ">="))
        for rate in list(reader.rates):
            self._assert(f"(<= 0 {self.term(rate)} 1)")
        for part in list(reader.defined):
            if part.random:  # defined at every outcome, which one solution cannot vouch for
                self.exact = False
            else:
                self.term(part)

    def solve(self, *assertions: str, effort: int = 1) -> Answer:
        self._apply_rules()
        integers = [name for atom, name in self.names.items() if atom.integer]
        reals = [*self.names.values(), *self._reciprocals]
        return solve(reals, [*self._assertions, *self._comparisons(), *assertions], integers, effort)

    def point(self, answer: Answer) -> dict[sp.Basic, fmpq]:
        """The values that a solution gives to the claim's own variables."""
        return {
            to_sympy(atom.poly, self._reader): answer.model[name]
            for atom, name in self.names.items()
            if atom.kind in (Kind.SYMBOL, Kind.ENTRY, Kind.RANDOM) and name in answer.model
        }

    def term(self, poly: Poly) -> str:
        if len(poly.terms) > MAX_TERMS or any(sum(abs(p) for _, p in m) > MAX_DEGREE for m in poly.terms):
            raise LimitError(
                f"z3 is given polynomials of up to {MAX_TERMS:,} terms and degree {MAX_DEGREE} only."
            )
        spend(len(poly.terms))
        products = (
            f"(* {_number(coefficient)} 1.0 {' '.join(self._factor(*factor) for factor in monomial)})"
            for monomial, coefficient in poly.terms.items()
        )
        return f"(+ 0.0 0.0 {' '.join(products)})"

    def _assert(self, *assertions: str) -> None:
        self._assertions.append(f"(and true {' '.join(assertions)})")

    def _where_defined(self, domain: str, statement: str) -> None:
        """An atom is defined wherever the claim is, unless it came out of a sum that may be empty."""
        self._assert(
            *((domain, statement) if self._reader.exact_domain else [f"(=> {domain} (and {statement}))"])
        )

    def _index(self, form: Affine) -> str:
        return self.term(Poly.of_index(form))

    def _condition(self, node: sp.Basic, place: Place) -> str:
        if isinstance(node, sp.Rel):
            gap = self._reader.read(node.lhs, place) - self._reader.read(node.rhs, place)
            return relation(self.term(gap), node.rel_op)
        if isinstance(node, sp.And | sp.Or | sp.Not):
            return f"({type(node).__name__.lower()} {' '.join(self._condition(a, place) for a in node.args)})"
        raise UnsupportedError(f"{type(node).__name__} is not supported in an assumption.")

    def _factor(self, atom: Atom, power: int) -> str:
        if atom not in self.names:
            self.names[atom] = f"v{len(self.names)}"
            self._describe(atom, self.names[atom])
        name = self.names[atom]
        if power < 0:
            value, name = name, f"{name}r"
            if name not in self._reciprocals:
                self._reciprocals[name] = None
                self._where_defined(relation(value, "!="), f"(= (* {name} {value}) 1)")
        return " ".join([name] * abs(power))

    def _describe(self, atom: Atom, v: str) -> None:
        if atom.nonnegative and not atom.partial:
            self._assert(relation(v, ">" if atom.nonzero else ">="))
        if atom.kind in (Kind.SYMBOL, Kind.ENTRY):
            marks = atom.source.assumptions0
            self._assert(
                *(relation(v, operator) for mark, operator in _SIGN_MARKS.items() if marks.get(mark))
            )
            self.exact &= not atom.integer and not any(
                mark in marks for mark in ("integer", "rational", "algebraic")
            )
        elif atom.kind is Kind.RANDOM:
            if law := two_point_law(atom):
                self._assert(
                    f"(or {' '.join(relation(v, '==', _number(fmpq(value))) for value, _, _ in law)})"
                )
        elif atom.kind in (Kind.EQUAL, Kind.STEP, Kind.POSITIVE):
            operand = self.term(atom.parts[0]) if atom.parts else self._index(atom.indices[0])
            operator = {Kind.EQUAL: "==", Kind.STEP: ">=", Kind.POSITIVE: ">"}[atom.kind]
            self._assert(f"(= {v} (ite {relation(operand, operator)} 1 0))")
        elif atom.kind is Kind.INVERSE:
            base = self.term(atom.parts[0])
            self._where_defined(relation(base, "!="), f"(= (* {v} {base}) 1)")
        elif atom.kind is Kind.ROOT and atom.source <= MAX_DEGREE:
            base = self.term(atom.parts[0])
            self._where_defined(f"(>= {base} 0)", f"(>= {v} 0) (= (* {' '.join([v] * atom.source)}) {base})")
        elif atom.source in axioms.EXACT:
            self._assert(axioms.EXACT[atom.source].format(v=v, t=self.term(atom.parts[0])))
        elif atom.source in (sp.Max, sp.Min):
            operands = [self.term(part) for part in atom.parts]
            self._assert(
                *(relation(v, ">=" if atom.source is sp.Max else "<=", operand) for operand in operands)
            )
            self._assert(f"(or {' '.join(relation(v, '==', operand) for operand in operands)})")
        else:
            self.exact = False
            self._bound(atom, v)

    def _bound(self, atom: Atom, v: str) -> None:
        if atom.kind is Kind.SUM:
            if atom.parts[0].nonnegative and all(self._facts.holds(s.length) for s in atom.ranges.values()):
                self._assert(relation(v, ">="))
        elif atom.kind is Kind.POWER:
            self._assert(axioms.POWER.format(v=v, b=self.term(atom.parts[0]), t=self.term(atom.parts[1])))
        elif atom.source in axioms.BOUNDS:
            t = self.term(atom.parts[0])
            domain = axioms.DOMAINS.get(atom.source, "true").format(t=t)
            self._where_defined(domain, axioms.BOUNDS[atom.source].format(v=v, t=t))
        if all(
            inner.kind in (Kind.FUNCTION, Kind.ROOT, Kind.INVERSE, Kind.POWER)
            for inner in atom.poly.all_atoms()
        ):
            self._enclose(atom, v)
        elif atom.source in axioms.IN_EXPONENTIALS and len(atom.parts[0].terms) == 1:
            e = self.term(exponential(atom.parts[0]))
            self._assert(axioms.IN_EXPONENTIALS[atom.source].format(v=v, e=e))
        if atom.cycle is not None and atom.cycle[0] <= MAX_DEGREE:
            self._assert(relation(f"(* {' '.join([v] * atom.cycle[0])})", "==", self.term(atom.cycle[1])))

    def _enclose(self, constant: Atom, v: str) -> None:
        def ends() -> list[fmpq]:
            ball = arb(real_value(to_sympy(constant.poly, self._reader)))
            if not abs(ball) < 2**256 or not abs(ball) > fmpq(1, 2**256):
                raise PrecisionError("The constant is too large or too small to write out.")
            pairs = (end.man_exp() for end in (ball.lower(), ball.upper()))
            return [fmpq(mantissa) * fmpq(2) ** int(exponent) for mantissa, exponent in pairs]

        try:
            low, high = with_rising_precision(ends, (128,))
        except (PrecisionError, UnsupportedError):
            return
        self._assert(f"(<= {_number(low)} {v} {_number(high)})")

    def _apply_rules(self) -> None:
        """Each rule about all entries, at every entry in play and at one at least."""
        before = None
        while before != len(self._ruled):
            before = len(self._ruled)
            for rule in self._problem.rules:
                places = list(self._places(rule))
                for indices in places or [(Affine((), 1),) * len(rule.indices)]:
                    if (rule, indices) not in self._ruled:
                        self._ruled.add((rule, indices))
                        place = Place(
                            self._reader.facts,
                            dict(zip(rule.indices, indices, strict=True)),
                            always_read=False,
                        )
                        self._assert(self._condition(rule.condition, place))

    def _places(self, rule: Rule) -> Iterator[tuple[Affine, ...]]:
        """Where the rule speaks of an entry in play, also inside a sum, unless that sum binds the index."""
        for atom in self.names:
            for entry in (inner for inner in atom.poly.all_atoms() if inner.kind is Kind.ENTRY):
                for place in rule.places(entry.source, entry.indices):
                    if all(index.variables <= atom.variables for index in place):
                        yield place

    def _comparisons(self) -> Iterator[str]:
        """Monotonicity between values of one function, and equality of entries whose indices coincide."""
        groups: dict[object, list[Atom]] = {}
        for atom in self.names:
            if atom.kind is Kind.ENTRY or (atom.kind is Kind.FUNCTION and atom.source in axioms.PAIRS):
                groups.setdefault((atom.source, len(atom.indices)), []).append(atom)
        for group in groups.values():
            for first, second in combinations(group[:_MAX_PAIRED], 2):
                u, v = self.names[first], self.names[second]
                indices = first.variables | second.variables
                if first.kind is Kind.FUNCTION:
                    s, t = self.term(first.parts[0]), self.term(second.parts[0])
                    domain = axioms.DOMAINS.get(first.source, "true")
                    order = axioms.PAIRS[first.source].format(s=s, t=t, u=u, v=v)
                    yield f"(=> (and {domain.format(t=s)} {domain.format(t=t)}) (and {order}))"
                elif indices and indices <= self.names.keys():
                    gaps = (self._index(a - b) for a, b in zip(first.indices, second.indices, strict=True))
                    yield f"(=> (and {' '.join(relation(gap, '==') for gap in gaps)}) (= {u} {v}))"
