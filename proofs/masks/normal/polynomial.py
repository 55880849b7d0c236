"""Polynomials over the rationals whose indeterminates, the atoms, may be whole sums or functions.

Every operation on them keeps one invariant: wherever the expression that was read is defined, its normal
form is defined too and has the same value. A symbolic power of 0 that came out of an empty sum counts as 0.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from itertools import count
from typing import Any

from flint import fmpq

from proofs.masks.budget import spend
from proofs.masks.normal.indices import Affine, Facts, Range, Ranges

_ATOM_STEPS = 10


class Kind(Enum):
    SYMBOL = "a"
    INDEX = "b"  # a variable bound by a sum or a product
    ENTRY = "c"  # of an array
    RANDOM = "d"
    EQUAL = "e"  # 1 if its index is 0, otherwise 0
    STEP = "f"  # 1 if its index is at least 0, otherwise 0
    POSITIVE = "g"  # 1 if its part is above 0, otherwise 0
    INVERSE = "h"
    ROOT = "i"
    POWER = "j"
    FUNCTION = "k"
    SUM = "l"
    PRODUCT = "m"
    MEAN = "n"  # an expectation with no closed form
    MARKER = "o"  # stands for a factor that has joined a cumulant


class Atom(str):
    """An indeterminate. The string is its canonical spelling, so atoms hash, compare and sort as strings do.

    ``rebuild(indices or ranges, parts, facts)`` makes the same thing from other operands. ``partial`` atoms
    are undefined somewhere. ``cycle = (n, value)`` says that the n-th power is ``value``.
    """

    kind: Kind
    source: Any
    indices: tuple[Affine, ...]
    parts: tuple["Poly", ...]
    ranges: Ranges
    variables: frozenset["Atom"]
    random: bool
    height: int
    rebuild: Callable[[Any, tuple["Poly", ...], Facts], "Poly"]
    partial: bool = False
    idempotent: bool = False
    nonnegative: bool = False
    nonzero: bool = False
    integer: bool = False
    cycle: tuple[int, "Poly"] | None = None

    def __new__(
        cls,
        kind: Kind,
        name: str = "",
        *,
        source: Any = None,
        indices: tuple[Affine, ...] = (),
        parts: tuple["Poly", ...] = (),
        ranges: Ranges | None = None,
        **traits: Any,
    ) -> "Atom":
        ranges = ranges or {}
        spelled = [*map(str, indices), *map(str, parts), *(f"{v}:{span}" for v, span in ranges.items())]
        atom = super().__new__(cls, f"{kind.value}{name!r}({';'.join(spelled)})")
        spend(_ATOM_STEPS + len(atom) // 50)
        inner = [child for part in parts for child in part.atoms]
        atom.__dict__.update(traits, kind=kind, source=source, indices=indices, parts=parts, ranges=ranges)
        own = {atom} if kind in (Kind.SYMBOL, Kind.INDEX) else set()
        operands: list[Affine | Atom | Range] = [*indices, *inner, *ranges.values()]
        atom.variables = frozenset(own.union(*(item.variables for item in operands)).difference(ranges))
        atom.random = kind is Kind.RANDOM or (kind is not Kind.MEAN and any(child.random for child in inner))
        atom.partial = atom.partial or any(part.partial for part in parts)
        atom.height = traits.get("height", max((child.height for child in inner), default=0))
        return atom

    @property
    def poly(self) -> "Poly":
        return Poly({((self, 1),): fmpq(1)})


Monomial = tuple[tuple[Atom, int], ...]


class Poly:
    """A map from monomials to coefficients. Exponents may be negative."""

    __slots__ = ("terms",)

    def __init__(self, terms: dict[Monomial, fmpq] | None = None) -> None:
        self.terms = terms or {}

    @staticmethod
    def number(value: int | fmpq) -> "Poly":
        return Poly({(): fmpq(value)} if value != 0 else None)

    @staticmethod
    def monomial(factors: Iterable[tuple[Atom, int]]) -> "Poly":
        """The product of some of the factors of a monomial, in their order."""
        return Poly({tuple(factors): fmpq(1)})

    @staticmethod
    def of_index(form: Affine) -> "Poly":
        return Poly({((variable, 1),): fmpq(c) for variable, c in form.terms}) + form.constant

    @staticmethod
    def sum(addends: Iterable["Poly"]) -> "Poly":
        result = Poly()
        for addend in addends:
            spend(len(addend.terms))
            for monomial, coefficient in addend.terms.items():
                result._accumulate(monomial, coefficient)
        return result

    def _accumulate(self, monomial: Monomial, coefficient: fmpq) -> None:
        if monomial in self.terms:
            coefficient = coefficient + self.terms[monomial]
        if coefficient:
            self.terms[monomial] = coefficient
        else:
            del self.terms[monomial]

    def map_terms(self, image: Callable[[Monomial], "Poly"]) -> "Poly":
        """The linear map that takes each monomial to its ``image``."""
        return Poly.sum(image(monomial) * coefficient for monomial, coefficient in self.terms.items())

    def __add__(self, other: "Poly | int | fmpq") -> "Poly":
        return Poly.sum((self, other if isinstance(other, Poly) else Poly.number(other)))

    def __sub__(self, other: "Poly | int | fmpq") -> "Poly":
        return self + other * -1

    def __rsub__(self, other: int) -> "Poly":
        return self * -1 + other

    def __mul__(self, other: "Poly | int | fmpq") -> "Poly":
        if not isinstance(other, Poly):
            return Poly({m: c * other for m, c in self.terms.items()} if other != 0 else None)
        spend(len(self.terms) * len(other.terms) * 2)
        result = Poly()
        for left, a in self.terms.items():
            spend(a.height_bits() // 256 * len(other.terms) + len(left) // 8 * len(other.terms))
            for right, b in other.terms.items():
                monomial, carried = _multiply(left, right)
                if carried is None:
                    result._accumulate(monomial, a * b)
                else:
                    for reduced, c in (Poly({monomial: a * b}) * carried).terms.items():
                        result._accumulate(reduced, c)
        return result

    def __pow__(self, exponent: int) -> "Poly":
        if exponent < 0:
            raise ValueError("Negative powers go through reciprocals.integer_power.")
        if exponent <= 1:
            return self if exponent else Poly.number(1)
        if len(self.terms) == 1 or exponent > 64:
            half = self ** (exponent // 2)
            spend(sum(c.height_bits() for c in half.terms.values()) // 4)
            return half * half * self if exponent % 2 else half * half
        return self ** (exponent - 1) * self

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms))

    def __repr__(self) -> str:
        return "+".join(
            str(self.terms[monomial]) + "".join(f"*{atom}^{power}" for atom, power in monomial)
            for monomial in sorted(self.terms)
        )

    @property
    def atoms(self) -> dict[Atom, None]:
        return {atom: None for monomial in self.terms for atom, _ in monomial}

    def all_atoms(self) -> Iterator[Atom]:
        """The atoms at every depth."""
        for atom in self.atoms:
            yield atom
            for part in atom.parts:
                yield from part.all_atoms()

    @property
    def variables(self) -> frozenset[Atom]:
        return frozenset().union(*(atom.variables for atom in self.atoms))

    @property
    def random(self) -> bool:
        return any(atom.random for atom in self.atoms)

    @property
    def partial(self) -> bool:
        return any(is_partial(*factor) for monomial in self.terms for factor in monomial)

    @property
    def nonnegative(self) -> bool:
        """Whether every term is plainly at least 0."""
        return all(
            coefficient > 0 and all(atom.nonnegative or power % 2 == 0 for atom, power in monomial)
            for monomial, coefficient in self.terms.items()
        )

    def as_number(self) -> fmpq | None:
        return self.terms.get((), fmpq(0)) if self.terms.keys() <= {()} else None

    def as_atom(self) -> Atom | None:
        if len(self.terms) != 1:
            return None
        [(monomial, coefficient)] = self.terms.items()
        return monomial[0][0] if coefficient == 1 and len(monomial) == 1 and monomial[0][1] == 1 else None

    def as_index(self) -> Affine | None:
        """This polynomial as an affine form in integer variables, if it is one."""
        terms = []
        for monomial, coefficient in sorted(self.terms.items()):
            if coefficient.q != 1 or len(monomial) > 1 or any(p != 1 or not a.integer for a, p in monomial):
                return None
            terms += [(atom, int(coefficient.p)) for atom, _ in monomial]
        return Affine(tuple(terms), int(self.terms.get((), fmpq(0)).p))


def without(monomial: Monomial, *atoms: Atom) -> Poly:
    return Poly.monomial(factor for factor in monomial if factor[0] not in atoms)


def is_partial(atom: Atom, power: int) -> bool:
    return atom.partial or (power < 0 and not atom.nonzero)


def _multiply(left: Monomial, right: Monomial) -> tuple[Monomial, Poly | None]:
    """The product, and the polynomial that full cycles of its atoms leave behind."""
    if not left or not right:
        return left or right, None
    powers, carried = dict(left), None
    for atom, power in right:
        if atom in powers and not atom.idempotent:
            power += powers[atom]
            if atom.cycle is not None and power >= atom.cycle[0]:
                power -= atom.cycle[0]
                carried = atom.cycle[1] if carried is None else carried * atom.cycle[1]
        if power:
            powers[atom] = power
        else:
            del powers[atom]
    return tuple(sorted(powers.items())), carried


_SERIAL_NUMBERS = count()


def fresh_index() -> Atom:
    # Zero-padded, so that later indices always sort later and results do not depend on earlier calls.
    return Atom(Kind.INDEX, f"{next(_SERIAL_NUMBERS):015}", integer=True)


def canonical_index(height: int, position: int) -> Atom:
    """A closed sum names its indices by its height above the innermost sum, so nested names never clash."""
    return Atom(Kind.INDEX, f"@{height}.{position}", source=(height, position), integer=True)
