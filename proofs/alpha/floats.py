"""The limit in NumPy. An overflow or underflow raises ``FloatingPointError``; callers then turn to balls."""

import sys
from functools import cache
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from proofs.alpha import balls, limit
from proofs.alpha.setting import Array, Entries, Setting
from proofs.evaluate.arithmetics import NUMPY
from proofs.evaluate.program import Program

DIGITS = 17
MERGE_ABOVE = 4096
"""``summary`` merges nearly equal entries of a μ longer than this."""

_BIN_SHIFT = np.uint64(46)  # keeps a float's sign, exponent and six more bits
_CHUNK = 8192  # entries × α at a time: it stays in the processor's cache


@cache
def _programs(quantity: sp.Expr) -> tuple[Program, Program]:
    return balls.summand_program(NUMPY), balls.quantity_program(quantity, NUMPY)


def is_normal(value: Any) -> bool:
    """Whether a float holds ``value`` to full accuracy."""
    return not value or sys.float_info.min <= abs(float(value)) <= sys.float_info.max


def errors_of_margins(margins: Array) -> Array:
    """Φ(−margin). An error below the smallest float is 0."""
    with np.errstate(under="ignore"):
        return np.asarray(Program([limit.ERROR_OF_MARGIN], [limit.margin], NUMPY)(margins)[0])


def summary(entries: Entries, *, signed: bool) -> tuple[Array, NDArray[Any]]:
    """Values and counts that stand for μ, or unless ``signed`` for its absolute values.

    For a long μ, each narrow bin of values becomes two, which have the bin's count, mean and variance.
    """
    if len(entries.floats) <= MERGE_ABOVE:
        return entries.distinct
    values = entries.floats if signed else np.abs(entries.floats)
    bins = (values.view(np.uint64) >> _BIN_SHIFT).view(np.int64)
    with np.errstate(all="raise"):
        weighted = entries.counts * values
        moments = [np.bincount(bins, weights) for weights in (entries.counts, weighted, weighted * values)]
        used = np.flatnonzero(moments[0])
        count, total, squares = (moment[used] for moment in moments)
        mean = total / count
        deviation = np.sqrt(np.maximum(squares / count - mean**2, 0))
    return np.concatenate([mean - deviation, mean + deviation]), np.tile(count / 2, 2)


class FloatLimit:
    """The limit for a μ in which ``values[i]`` occurs ``counts[i]`` times."""

    def __init__(self, setting: Setting, values: Array, counts: NDArray[Any]) -> None:
        constants = balls.to_digits(lambda: balls.constants(setting), DIGITS)
        if not all(map(is_normal, constants)):
            raise FloatingPointError("A constant of the limit is outside the range of floats.")
        self.constants = [np.float64(constant) for constant in constants]
        self._values, self._counts = values, counts

    def __call__(self, quantity: sp.Expr, alphas: NDArray[Any]) -> NDArray[Any]:
        """``quantity`` at each α of a one-dimensional array, real or complex."""
        summands, total = _programs(quantity)
        sums = np.zeros((len(limit.SUMMANDS), len(alphas)), dtype=alphas.dtype)
        rows = max(1, _CHUNK // max(1, len(self._values)))
        with np.errstate(all="raise"):
            for first in range(0, len(alphas), rows):
                column = alphas[first : first + rows, None]
                for start in range(0, len(self._values), _CHUNK):
                    parts = summands(column, self._values[start : start + _CHUNK], *self.constants)
                    counts = self._counts[start : start + _CHUNK].astype(float)
                    sums[:, first : first + rows] += [part @ counts for part in parts]
            return np.full(alphas.shape, total(alphas, *sums, *self.constants)[0])
