"""Gao and Zhou's class of networks: ℓ₂ balls of weights in the first layer, and ℓ₁ balls above it."""

import reprlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from proofs.errors import InputError, LimitError
from proofs.exact import expression, keep_probability, whole
from proofs.networks.dropout import Dropout, dropout_type

MAX_DEPTH = 1_000


@dataclass(frozen=True)
class FunctionClass:
    """``keeps`` and ``radii`` have an entry for each layer of weights, from the input up."""

    dropout: Dropout
    widths: tuple[sp.Expr, ...]
    keeps: tuple[sp.Expr, ...]
    radii: tuple[sp.Expr, ...]

    @property
    def depth(self) -> int:
        return len(self.widths)


def function_class(
    *, dropout: Any, widths: Any, keep: Any, drop: Any, radii: Any, inverted: bool
) -> FunctionClass:
    """Reads the arguments. Inverted dropout is the same class with each radius divided by its keep rate."""
    kind = dropout_type(dropout)
    if not is_list(widths):
        raise InputError(
            f"widths must list the hidden layers' widths, as in (8, 8) or (), not {reprlib.repr(widths)}."
        )
    layers = within_depth(len(widths)) + 1
    if is_list(keep) or is_list(drop):
        keeps = tuple(map(keep_probability, per_layer(keep, layers, "keep"), per_layer(drop, layers, "drop")))
    else:
        keeps = (keep_probability(keep, drop),) * layers
    if is_list(radii):
        sizes = tuple(size(radius, "radii") for radius in per_layer(radii, layers, "radii"))
    else:
        sizes = (size(radii, "radii"),) * layers
    if flag(inverted, "inverted"):
        sizes = tuple(inverted_radius(*layer, kind) for layer in zip(sizes, keeps, strict=True))
    return FunctionClass(kind, tuple(count(width, "Each of widths") for width in widths), keeps, sizes)


def inverted_radius(radius: sp.Expr, keep: sp.Expr, dropout: Dropout) -> sp.Expr:
    if keep == 0:
        raise InputError("keep must be greater than 0 for inverted dropout, which divides by it.")
    return radius / keep**dropout.masks_per_connection


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {reprlib.repr(value)}.")
    return bool(value)


def within_depth(depth: int) -> int:
    if depth > MAX_DEPTH:
        raise LimitError(f"The network has more hidden layers than the limit of {MAX_DEPTH:,}.")
    return depth


def is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range | sp.Tuple) or (
        isinstance(value, np.ndarray) and value.ndim > 0
    )


def per_layer(value: Any, layers: int, name: str) -> list[Any]:
    if not is_list(value):
        return [value] * layers
    if len(value) != layers:
        raise InputError(
            f"{name} must be one value, or one for each of the {layers} layers of weights, not {len(value)}."
        )
    return list(value)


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
