"""Gao and Zhou's class of networks: ℓ₂ balls of weights in the first layer, and ℓ₁ balls above it."""

import reprlib
from dataclasses import dataclass
from typing import Any

import sympy as sp

from proofs.errors import InputError, LimitError
from proofs.networks.arguments import count, flag, is_list, keep_rates, size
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
    keeps, sizes = tuple(keep_rates(layers, keep, drop)), _radii(radii, layers)
    if flag(inverted, "inverted"):
        sizes = tuple(_inverted_radius(*layer, kind) for layer in zip(sizes, keeps, strict=True))
    return FunctionClass(kind, tuple(count(width, "Each of widths") for width in widths), keeps, sizes)


def _radii(radii: Any, layers: int) -> tuple[sp.Expr, ...]:
    if not is_list(radii):
        return (size(radii, "radii"),) * layers
    if len(radii) != layers:
        raise InputError(
            f"radii must be one value, or one for each of the {layers} layers of weights, not {len(radii)}."
        )
    return tuple(size(radius, "radii") for radius in radii)


def _inverted_radius(radius: sp.Expr, keep: sp.Expr, dropout: Dropout) -> sp.Expr:
    if keep == 0:
        raise InputError("keep must be greater than 0 for inverted dropout, which divides by it.")
    return radius / keep**dropout.masks_per_connection


def within_depth(depth: int) -> int:
    if depth > MAX_DEPTH:
        raise LimitError(f"The network has more hidden layers than the limit of {MAX_DEPTH:,}.")
    return depth
