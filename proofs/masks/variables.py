"""Families of independent random variables, as SymPy expressions."""

from decimal import Decimal
from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from proofs.errors import InputError
from proofs.exact import keep_probability

TYPED_DIGITS = 12
"""A float with more significant digits than this was rounded on the way, not typed."""


class RandomEntry(sp.Expr):
    """One variable of a family. Index it for the others: ``r``, ``r[i]`` and ``r[i, j]`` are independent.

    Its arguments are the family's name, the indices and the law's parameter, so rebuilding loses nothing.
    """

    is_commutative = True
    is_real = True
    is_number = False
    _iterable = False
    __iter__ = None

    @property
    def name(self) -> str:
        return str(self.args[0].name)

    @property
    def indices(self) -> tuple[sp.Expr, ...]:
        return tuple(self.args[1])

    @property
    def free_symbols(self) -> set[sp.Basic]:
        # With no free symbol, SymPy would take a sum of entries for a number and try to evaluate it.
        return {self.func(self.args[0], sp.Tuple(), *self.args[2:])}.union(
            *(argument.free_symbols for argument in self.args)
        )

    def __getitem__(self, key: Any) -> "RandomEntry":
        indices = key if isinstance(key, tuple) else (key,)
        for index in indices:
            if not hasattr(index, "__index__") and not isinstance(index, sp.Expr):
                raise InputError(f"An index of {self.name} must be an integer or a symbol, not {index!r}.")
            if getattr(index, "is_integer", None) is False or isinstance(index, sp.Float):
                raise InputError(f"An index of {self.name} must be an integer, not {index}.")
        entry: RandomEntry = self.func(self.args[0], sp.Tuple(*self.indices, *indices), *self.args[2:])
        return entry

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        return sp.S.Zero

    def _eval_evalf(self, precision: int) -> None:
        return None

    def _sympystr(self, printer: Any) -> str:
        return str(printer._print(self._lookalike()))

    def _latex(self, printer: Any) -> str:
        return str(printer._print(self._lookalike()))

    def _pretty(self, printer: Any) -> Any:
        return printer._print(self._lookalike())

    def _lookalike(self) -> sp.Expr:
        return sp.IndexedBase(self.name)[self.indices] if self.indices else sp.Symbol(self.name)


class Bernoulli(RandomEntry):
    """1 with probability ``rate``, otherwise 0."""

    def __new__(cls, name: Str, indices: sp.Tuple, law: sp.Expr) -> "Bernoulli":
        entry: Bernoulli = super().__new__(cls, name, indices, _one_spelling(law))
        return entry

    @property
    def rate(self) -> sp.Expr:
        law = self.args[2]
        if isinstance(law, sp.Lambda):
            if len(law.variables) != len(self.indices):
                raise InputError(
                    f"The rate of {self.name} takes {len(law.variables)} indices, unlike {self}."
                )
            return law(*self.indices)
        arrays = law.atoms(sp.IndexedBase) - {entry.base for entry in law.atoms(sp.Indexed)}
        if arrays and not self.indices:
            raise InputError(f"{self.name} has a rate for each entry, so it needs an index.")
        return law.xreplace({array: array[self.indices] for array in arrays})


class Rademacher(RandomEntry):
    """−1 or 1, with equal probability."""


class Gaussian(RandomEntry):
    """A standard normal variable."""


def mask(name: str, *, keep: Any = None, drop: Any = None) -> Bernoulli:
    """Independent Bernoulli entries, each 1 with probability ``keep``.

    The probability is a number or an expression. For one that differs by entry, give an ``IndexedBase``
    (``r[i]`` then has the rate ``p[i]``) or a ``Lambda`` of the indices.

    >>> mask("r", drop="1/5")[1].rate
    4/5
    >>> mask("r", keep=sp.IndexedBase("p"))[3].rate
    p[3]
    """
    given = drop if keep is None else keep
    if isinstance(given, sp.Lambda) and (keep is None) != (drop is None):
        # Fixed names keep a later subs() from reaching the function's own variables.
        slots = [sp.Symbol(f"_index{slot}", integer=True) for slot in range(len(given.variables))]
        body = given(*slots)
        law = sp.Lambda(tuple(slots), keep_probability(*((None, body) if keep is None else (body, None))))
    else:
        law = keep_probability(keep, drop)
    if law.has(RandomEntry):
        raise InputError(f"The rate of {name} cannot itself be random.")
    if isinstance(given, float) and significant_digits(str(given)) > TYPED_DIGITS:
        law = sp.Float(law, 40)  # stays a float, so that check() can point at it
    return Bernoulli(_label(name), sp.Tuple(), law)


def signs(name: str) -> Rademacher:
    """Independent Rademacher variables: each −1 or 1 with equal probability."""
    return Rademacher(_label(name), sp.Tuple())


def gaussian(name: str) -> Gaussian:
    """Independent standard normal variables. For other moments write ``mu[i] + sigma * z[i]``."""
    return Gaussian(_label(name), sp.Tuple())


def significant_digits(decimal: str) -> int:
    return len("".join(map(str, Decimal(decimal).as_tuple().digits)).strip("0"))


@sp.cacheit  # type: ignore[untyped-decorator]
def _one_spelling(law: sp.Expr) -> sp.Expr:
    """Abs and simplify respell 1 − σ as −(σ − 1), which would make one mask look like two."""
    return sp.expand(law, power_base=False, power_exp=False, log=False, multinomial=False)


def _label(name: Any) -> Str:
    if not isinstance(name, str) or not name:
        raise InputError(f"name must be a non-empty string, not {name!r}.")
    return Str(name)
