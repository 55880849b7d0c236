"""A user's weights, biases and input as exact arrays, and a layer with its masks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from proofs.errors import InputError, LimitError
from proofs.exact import entries_of, expression, rational
from proofs.networks.dropout import ACTIVATIONS, Activation, activation_function

Array = NDArray[Any]

MAX_WEIGHTS = 25_000_000
MAX_DENOMINATOR_BITS = 1 << 15
_SINGLE_BITS = 24


@dataclass(frozen=True, eq=False)
class Scaled:
    """``entries / denominator``: Python integers over a common denominator, or SymPy expressions over 1."""

    entries: Array
    denominator: int = 1
    symbolic: bool = False

    @cached_property
    def bits(self) -> int:
        """The size of the longest integer."""
        largest = 0 if self.symbolic else np.abs(self.entries).max()
        return int(max(largest, self.denominator)).bit_length()

    @property
    def is_zero(self) -> bool:
        return bool((self.entries == 0).all())

    def expressions(self) -> Array:
        return np.asarray(self.entries * sp.Rational(1, self.denominator))

    def floats(self) -> Array:
        return np.asarray(self.entries / self.denominator, dtype=float)


def scaled(values: Any, name: str) -> Scaled:
    array = entries_of(values, name)
    if array.size == 0:
        raise InputError(f"{name} is empty.")
    if array.dtype.kind in "iu":
        return Scaled(array.astype(object))
    if array.dtype.kind in "fV" and np.can_cast(array.dtype, np.float32) and np.isfinite(array).all():
        return _from_narrow_floats(array)
    if array.dtype == object and all(type(value) is float for value in array.flat):
        array = array.astype(float)
    if array.dtype == float and np.isfinite(array).all():
        # The decimals that ``rational`` gives, without its checks on each entry.
        ratios = [Decimal(repr(value)).as_integer_ratio() for value in array.ravel().tolist()]
        return _over_one_denominator(ratios, array.shape, name)
    exact = [_entry(value, name, array.shape, place) for place, value in enumerate(array.flat)]
    if any(isinstance(value, sp.Expr) for value in exact):
        return Scaled(np.fromiter(map(sp.S, exact), object).reshape(array.shape), symbolic=True)
    return _over_one_denominator([value.as_integer_ratio() for value in exact], array.shape, name)


def _over_one_denominator(ratios: Sequence[tuple[int, int]], shape: tuple[int, ...], name: str) -> Scaled:
    denominator = 1
    for factor in {below for _, below in ratios}:
        denominator = math.lcm(denominator, factor)
        if denominator.bit_length() > MAX_DENOMINATOR_BITS:
            raise LimitError(f"{name} needs a common denominator of over {MAX_DENOMINATOR_BITS:,} bits.")
    numerators = (above * (denominator // below) for above, below in ratios)
    return Scaled(np.fromiter(numerators, object).reshape(shape), denominator)


def _entry(value: Any, name: str, shape: tuple[int, ...], place: int) -> Any:
    """A fraction, or a SymPy expression that is not rational."""
    try:
        exact = expression(value, "it") if isinstance(value, sp.Expr) else value
        return exact if isinstance(exact, sp.Expr) and not exact.is_Rational else rational(exact, "it")
    except (InputError, LimitError) as error:
        index = [int(axis) for axis in np.unravel_index(place, shape)]
        raise type(error)(f"{name} has a bad entry at {index}: {error}") from None


def _from_narrow_floats(array: Array) -> Scaled:
    """The binary values that ``rational`` gives, for a whole array at once."""
    fractions, exponents = np.frexp(array.astype(float))
    integers = np.ldexp(fractions, _SINGLE_BITS).astype(np.int64)
    spare = np.bitwise_count((integers & -integers) - (integers != 0))  # trailing zeros
    exponents = np.where(integers == 0, 0, exponents - _SINGLE_BITS + spare)
    shift = max(0, -int(exponents.min()))
    entries = (integers >> spare).astype(object) << (exponents + shift).astype(object)
    return Scaled(np.asarray(entries, dtype=object), 1 << shift)


@dataclass(frozen=True)
class Layer:
    """h ↦ σ(scale · (M ∘ weights)(r ∘ h) + bias). r has the rate ``unit_keep``, M ``weight_keep``."""

    weights: Scaled
    bias: Scaled
    activation: Activation
    unit_keep: sp.Expr = sp.S.One
    weight_keep: sp.Expr = sp.S.One
    scale: sp.Expr = sp.S.One
    name: str = ""

    @property
    def shape(self) -> tuple[int, ...]:
        """(outputs, inputs)"""
        return self.weights.entries.shape

    @property
    def keep(self) -> sp.Expr:
        """The probability that one connection survives."""
        return self.unit_keep * self.weight_keep


def read_layers(weights: Any, biases: Any, activation: Any) -> tuple[tuple[Layer, ...], bool]:
    """The layers, not yet masked, and whether the last was given as a vector."""
    if not isinstance(weights, list | tuple | Mapping) or not weights:
        raise InputError("weights must be a list of matrices, one for each layer, and not empty.")
    named = list(weights.items() if isinstance(weights, Mapping) else enumerate(weights))
    names = [f"layer {key}" for key, _ in named]
    matrices = [entries_of(given, f"The weight matrix of layer {key}") for key, given in named]
    if len(named) > 1 and isinstance(named[-1][1], sp.MatrixBase) and matrices[-2].shape[:1] != (1,):
        # SymPy has no flat vectors, and after several units a column can be nothing else.
        matrices[-1] = matrices[-1][:, 0] if matrices[-1].shape[1:] == (1,) else matrices[-1]
    if sum(matrix.size for matrix in matrices) > MAX_WEIGHTS:
        raise LimitError(f"The network has more than the limit of {MAX_WEIGHTS:,} weights.")
    biases = [None] * len(names) if biases is None else biases
    if not isinstance(biases, list | tuple) or len(biases) != len(names):
        raise InputError(f"biases must be a list of {len(names)}, one for each layer, with None for no bias.")

    layers: list[Layer] = []
    for (key, _), name, given, bias, function in zip(
        named, names, matrices, biases, _activations(activation, names), strict=True
    ):
        matrix = scaled(given, f"The weight matrix of {name}")
        is_vector = matrix.entries.ndim == 1 and len(layers) == len(names) - 1
        if is_vector:
            matrix = Scaled(matrix.entries[None], matrix.denominator, matrix.symbolic)
        if matrix.entries.ndim != 2:
            raise InputError(
                f"The weights of {name} have the shape {matrix.entries.shape}, but must be a matrix "
                "(outputs × inputs); only the last layer may be a vector."
            )
        outputs, inputs = matrix.entries.shape
        if layers and inputs != layers[-1].shape[0]:
            raise InputError(
                f"The weights of {name} take {inputs} inputs, but {names[len(layers) - 1]} has "
                f"{layers[-1].shape[0]} outputs; each matrix must be (outputs × inputs)."
            )
        bias = np.zeros(outputs, int) if bias is None else bias
        layers.append(
            Layer(
                matrix,
                read_vector(bias, f"The bias of {name}", outputs, "the layer has {} outputs"),
                function,
                name=str(key),
            )
        )
    return tuple(layers), is_vector


def _activations(activation: Any, names: Sequence[str]) -> list[Activation]:
    hidden = names[:-1]
    if not isinstance(activation, list | tuple):
        place = f"The activation after {hidden[0]}" if hidden else "activation"
        functions = [activation_function(activation, place)] * len(hidden)
    elif len(activation) == len(hidden):
        functions = [
            activation_function(given, f"The activation after {name}")
            for given, name in zip(activation, hidden, strict=True)
        ]
    else:
        raise InputError(f"activation lists {len(activation)} functions for {len(hidden)} hidden layers.")
    return [*functions, ACTIVATIONS["identity"]]


def read_vector(values: Any, name: str, length: int, wanted: str) -> Scaled:
    """A flat vector, from a list, a row or a column."""
    vector = scaled(values, name)
    if vector.entries.size != max(vector.entries.shape, default=1):
        raise InputError(f"{name} must be one vector, not an array of shape {vector.entries.shape}.")
    if vector.entries.size != length:
        raise InputError(f"{name} has {vector.entries.size} entries, but {wanted.format(length)}.")
    return Scaled(vector.entries.reshape(length), vector.denominator, vector.symbolic)
