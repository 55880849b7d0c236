"""Integer indices as affine forms, and what is known about them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

Variable = Any  # an integer-valued Atom
_MAX_ELIMINATED = 200


@dataclass(frozen=True, slots=True)
class Affine:
    """A constant plus whole multiples of integer variables."""

    terms: tuple[tuple[Variable, int], ...] = ()
    constant: int = 0

    @staticmethod
    def of(variable: Variable) -> "Affine":
        return Affine(((variable, 1),))

    def __add__(self, other: "Affine | int") -> "Affine":
        if isinstance(other, int):
            return Affine(self.terms, self.constant + other)
        terms = dict(self.terms)
        for variable, coefficient in other.terms:
            terms[variable] = terms.get(variable, 0) + coefficient
        return Affine(
            tuple(sorted(term for term in terms.items() if term[1])), self.constant + other.constant
        )

    def __mul__(self, factor: int) -> "Affine":
        return Affine(tuple((v, c * factor) for v, c in self.terms if factor), self.constant * factor)

    def __sub__(self, other: "Affine | int") -> "Affine":
        return self + other * -1

    def __str__(self) -> str:
        return "".join(f"{c}{v}+" for v, c in self.terms) + str(self.constant)

    @property
    def variables(self) -> frozenset[Variable]:
        return frozenset(variable for variable, _ in self.terms)

    def coefficient(self, variable: Variable) -> int:
        return dict(self.terms).get(variable, 0)

    def substitute(self, mapping: Mapping[Variable, "Affine"]) -> "Affine":
        if len(self.terms) == 1 and self.terms[0][1] == 1:
            return mapping[self.terms[0][0]] + self.constant if self.terms[0][0] in mapping else self
        result = Affine((), self.constant)
        for variable, coefficient in self.terms:
            result += mapping.get(variable, Affine.of(variable)) * coefficient
        return result

    def solve(self, variable: Variable) -> "Affine":
        """The value of a variable with coefficient ±1 at which this form is 0."""
        return Affine.of(variable) - self * self.coefficient(variable)

    def tightened(self) -> "Affine":
        """The form in lowest terms that is non-negative at the same integer points."""
        divisor = math.gcd(*(coefficient for _, coefficient in self.terms))
        if divisor <= 1:
            return self
        return Affine(tuple((v, c // divisor) for v, c in self.terms), self.constant // divisor)

    def oriented(self) -> "Affine":
        """One representative of this form and its multiples, which are 0 at the same points."""
        if not self.terms:
            return self
        divisor = math.gcd(self.constant, *(coefficient for _, coefficient in self.terms))
        divisor *= -1 if self.terms[0][1] < 0 else 1
        return Affine(tuple((v, c // divisor) for v, c in self.terms), self.constant // divisor)


@dataclass(frozen=True, slots=True)
class Range:
    low: Affine
    high: Affine

    @property
    def length(self) -> Affine:
        return self.high - self.low + 1

    @property
    def variables(self) -> frozenset[Variable]:
        return self.low.variables | self.high.variables

    def substitute(self, mapping: Mapping[Variable, Affine]) -> "Range":
        return Range(self.low.substitute(mapping), self.high.substitute(mapping))

    def __str__(self) -> str:
        return f"{self.low}..{self.high}"


Ranges = Mapping[Variable, Range]


@dataclass(frozen=True)
class Facts:
    """Forms known to be non-negative, and forms known not to be 0. A query that fails means "not known"."""

    nonnegative: tuple[Affine, ...] = ()
    nonzero: frozenset[Affine] = frozenset()
    _answers: dict[Affine, bool] = field(default_factory=dict, compare=False, repr=False)

    def assuming(self, *nonnegative: Affine) -> "Facts":
        return Facts((*self.nonnegative, *(form.tightened() for form in nonnegative)), self.nonzero)

    def excluding(self, zero: Affine) -> "Facts":
        return Facts(self.nonnegative, self.nonzero | {zero.oriented()})

    def within(self, ranges: Ranges) -> "Facts":
        """These facts inside a sum. A range that may be reversed says nothing about its index."""
        ends: list[Affine] = []
        for variable, span in ranges.items():
            if self.holds(span.length):
                ends += Affine.of(variable) - span.low, span.high - Affine.of(variable)
        return self.assuming(*ends) if ends else self

    def holds(self, form: Affine) -> bool:
        """Whether ``form ≥ 0`` follows."""
        if not form.terms:
            return form.constant >= 0
        if form not in self._answers:
            tight = form.tightened()
            self._answers[form] = self._follows(tight) or (
                (tight + 1).oriented() in self.nonzero and self.holds(tight + 1)
            )
        return self._answers[form]

    def is_zero(self, form: Affine) -> bool | None:
        if not form.terms:
            return form.constant == 0
        if form.oriented() in self.nonzero or self.holds(form - 1) or self.holds(form * -1 - 1):
            return False
        return True if self.holds(form) and self.holds(form * -1) else None

    def least(self, form: Affine, *, up_to: int = 8) -> int | None:
        """The best lower bound of ``form`` between 0 and ``up_to``, if it is known to be non-negative."""
        bound = -1
        while bound < up_to and self.holds(form - (bound + 1)):
            bound += 1
        return bound if bound >= 0 else None

    @property
    def contradictory(self) -> bool:
        return _infeasible(self.nonnegative) or any(
            self.holds(form) and self.holds(form * -1) for form in self.nonzero
        )

    def _follows(self, form: Affine) -> bool:
        if any(known.terms == form.terms and known.constant <= form.constant for known in self.nonnegative):
            return True
        bounded = {(v, c > 0) for known in self.nonnegative for v, c in known.terms}
        if any((v, c > 0) not in bounded for v, c in form.terms):
            return False
        return _infeasible([*self.nonnegative, (form * -1 - 1).tightened()])


def _infeasible(nonnegative: Iterable[Affine]) -> bool:
    """Fourier–Motzkin elimination. True proves that no integer point makes every form non-negative."""
    forms = set(nonnegative)
    while len(forms) <= _MAX_ELIMINATED:
        if any(not form.terms and form.constant < 0 for form in forms):
            return True
        variable = min((form.terms[0][0] for form in forms if form.terms), default=None)
        if variable is None:
            break
        lower = [form for form in forms if form.coefficient(variable) > 0]
        upper = [form for form in forms if form.coefficient(variable) < 0]
        forms.difference_update(lower, upper)
        forms.update(
            (a * -b.coefficient(variable) + b * a.coefficient(variable)).tightened()
            for a in lower
            for b in upper
        )
    return False
