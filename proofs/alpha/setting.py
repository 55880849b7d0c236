"""The inputs of an α-dropout model, checked and held exactly."""

from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from proofs.errors import InputError, LimitError
from proofs.exact import entries_of, keep_probability, positive, rational, whole

Array = NDArray[np.float64]
Counted = list[tuple[fmpq, int]]

MAX_EXPONENT = 300
"""Apart from zeros, every entry of μ, the ridge, keep and 1 − keep lie between 10⁻³⁰⁰ and 10³⁰⁰ in size."""
MAX_COUNT = 10**18

_LARGEST = 10**MAX_EXPONENT
_LARGEST_WHOLE_FLOAT = 2**53


class Entries:
    """The entries of μ: ``floats[i]`` occurs ``counts[i]`` times. Exact values are made on first use."""

    def __init__(self, mu: Any, counts: Any = None) -> None:
        self._given = _vector(mu, "mu")
        if not len(self._given):
            raise InputError("mu is empty; give the class mean, with one entry a feature.")
        if self._given.dtype == object:
            self._given = np.array([_in_range(rational(x, "each entry of mu"), "mu") for x in self._given])
        self.floats: Array = self._given.astype(float, copy=False)
        sizes = np.abs(self.floats)
        for extreme in (sizes.max(), sizes.min(where=sizes > 0, initial=1)):
            _in_range(rational(extreme, "each entry of mu"), "mu")
        self.counts: NDArray[np.int64] = np.broadcast_to(np.int64(1), len(sizes))
        self.p = len(sizes)
        if counts is not None:
            repeats = [whole(x, "each entry of counts", minimum=0) for x in _vector(counts, "counts")]
            if len(repeats) != len(sizes) or not any(repeats):
                raise InputError("counts must have one entry for each entry of mu, and not all be 0.")
            self.p = _countable(sum(repeats), "The sum of counts")
            used = np.flatnonzero(repeats)
            self._given, self.floats = self._given[used], self.floats[used]
            self.counts = np.array(repeats)[used]

    def _grouped(self, values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int64]]:
        if self.p == len(values):
            return np.unique(values, return_counts=True)
        distinct, places = np.unique(values, return_inverse=True)
        totals = np.zeros(len(distinct), dtype=np.int64)
        np.add.at(totals, places, self.counts)
        return distinct, totals

    @cached_property
    def distinct(self) -> tuple[Array, NDArray[np.int64]]:
        """The distinct floats in increasing order, 0 included, and how often each occurs."""
        return self._grouped(self.floats)

    @cached_property
    def exact(self) -> Counted:
        """Each value other than 0 and how often it occurs, in increasing order."""
        return self._exactly(self._given)

    @cached_property
    def exact_sizes(self) -> Counted:
        """The same for the absolute values."""
        return self._exactly(np.abs(self._given))

    def _exactly(self, given: NDArray[Any]) -> Counted:
        values, counts = self._grouped(given)
        pairs = zip(values, counts.tolist(), strict=True)
        return [(fmpq(*rational(x, "mu").as_integer_ratio()), count) for x, count in pairs if x]

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out what is made on first use."""
        return {name: value for name, value in vars(self).items() if not hasattr(Entries, name)}

    @property
    def is_symmetric(self) -> bool:
        """Whether −μ has exactly the same entries as μ."""
        if self.floats.max() != -self.floats.min():
            return False
        values, counts = self._grouped(self._given)
        return np.array_equal(values, -values[::-1]) and np.array_equal(counts, counts[::-1])


def _vector(values: Any, name: str) -> NDArray[Any]:
    """A private copy: a numeric array if that loses nothing, and otherwise the entries as they were given."""
    if isinstance(values, list | tuple) and set(map(type, values)) <= {int, float, np.float64}:
        plain = np.array(values)
        if plain.dtype != object and not (np.abs(plain) >= _LARGEST_WHOLE_FLOAT).any():
            return plain
    array = entries_of(values, name)
    if array.ndim == 0 or array.size not in array.shape:
        raise InputError(f"{name} must be a list or a one-dimensional array of numbers.")
    if (
        array.dtype.kind in "iu"
        and max(int(array.max(initial=0)), -int(array.min(initial=0))) < _LARGEST_WHOLE_FLOAT
    ):
        return array.astype(np.int64).ravel()
    fits_a_float = array.dtype.kind == "f" and np.can_cast(array.dtype, float)
    return array.flatten() if fits_a_float else np.fromiter(array.flat, dtype=object)


def _in_range(value: Fraction, name: str) -> Fraction:
    size, scale = abs(value.numerator), value.denominator
    if size and (size > _LARGEST * scale or scale > _LARGEST * size):
        raise LimitError(f"{name} is past the limit of 1e-{MAX_EXPONENT} to 1e{MAX_EXPONENT} in size.")
    return value


def _countable(count: int, name: str) -> int:
    if count > MAX_COUNT:
        raise LimitError(f"{name} is past the limit of {MAX_COUNT:.0e}.")
    return count


def _class_sizes(n: Any) -> int | tuple[int, int]:
    given = entries_of(n, "n")
    if given.ndim == 0:
        return _countable(whole(n, "n", minimum=2), "n")
    if given.shape != (2,):
        raise InputError("n must be one whole number, or the pair (n_minus, n_plus) of the class sizes.")
    minus, plus = (_countable(whole(size, "each class size in n"), "n") for size in given)
    return minus, plus


def _keep(keep: Any, drop: Any) -> Fraction:
    name = "drop" if keep is None else "keep"
    probability = rational(keep_probability(keep, drop), name)
    if not probability:
        raise InputError(
            f"{name} = {int(keep is None)} drops every entry, which leaves nothing to learn from."
        )
    _in_range(1 - probability, "The probability of dropping")
    return _in_range(probability, "The probability of keeping")


class Setting:
    """μ, the class sizes, the keep probability and the ridge. ``AlphaModel`` describes the arguments."""

    def __init__(
        self, mu: Any, n: Any, *, keep: Any = None, drop: Any = None, ridge: Any, counts: Any = None
    ) -> None:
        self.entries = mu if isinstance(mu, Entries) else Entries(mu, counts)
        self.n = _class_sizes(n)
        self.keep = _keep(keep, drop)
        self.ridge = _in_range(positive(ridge, "ridge"), "ridge")

    @property
    def p(self) -> int:
        return self.entries.p

    @property
    def mu(self) -> Array:
        """All p entries, as floats."""
        return np.repeat(self.entries.floats, self.entries.counts)

    @property
    def class_sizes(self) -> tuple[int, int]:
        return self.n if isinstance(self.n, tuple) else (self.n // 2, self.n - self.n // 2)

    @property
    def c(self) -> Fraction:
        return Fraction(self.p, sum(self.class_sizes))

    @property
    def imbalance(self) -> Fraction:
        """The mean label ȳ. A single n, odd or even, means equal classes."""
        minus, plus = self.class_sizes
        return Fraction(plus - minus if isinstance(self.n, tuple) else 0, plus + minus)

    @property
    def alpha_matters(self) -> bool:
        """If nothing is dropped, or μ is 0, the test error is the same at every α."""
        return self.keep < 1 and bool(self.entries.floats.any())

    def replace(self, *, n: Any = None, keep: Any = None, drop: Any = None, ridge: Any = None) -> Self:
        """The same μ with other values of the arguments given."""
        return type(self)(
            self.entries,
            self.n if n is None else n,
            keep=self.keep if keep is None and drop is None else keep,
            drop=drop,
            ridge=self.ridge if ridge is None else ridge,
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}(p={self.p}, n={self.n}, keep={self.keep}, ridge={self.ridge})"
