"""Reading the flags, counts and per-layer values that networks, complexities and bounds all take."""

import reprlib
from typing import Any

import numpy as np
import sympy as sp

from proofs.errors import InputError
from proofs.exact import expression, keep_probability, whole


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {reprlib.repr(value)}.")
    return bool(value)


def is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range | sp.Tuple) or (
        isinstance(value, np.ndarray) and value.ndim > 0
    )


def keep_rates(layers: int, keep: Any, drop: Any) -> list[sp.Expr]:
    """The keep probability of each layer of weights."""
    name, given = ("drop", drop) if keep is None else ("keep", keep)
    if (keep is None) == (drop is None) or not (is_list(given) or np.ndim(given) == 1):
        return [keep_probability(keep, drop)] * layers
    if len(given) != layers:
        raise InputError(
            f"{name} lists {len(given)} probabilities, but needs {layers}: one for what enters each layer."
        )
    return [keep_probability(**{"keep": None, "drop": None, name: rate}) for rate in given]


def count(value: Any, name: str, *, minimum: int = 1) -> sp.Expr:
    """A whole number, or an expression that stands for one."""
    if isinstance(value, sp.Expr) and value.free_symbols:
        return size(value, name)
    return sp.Integer(whole(value, name, minimum=minimum))


def size(value: Any, name: str) -> sp.Expr:
    """A number that is not negative, or an expression that stands for one."""
    number = expression(value, name)
    if number.is_negative:
        raise InputError(f"{name} must not be negative, not {value}.")
    return number
