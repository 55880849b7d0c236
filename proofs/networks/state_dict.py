"""Which arrays of a state dict are the weights and biases of which layer, and in what order."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from proofs.errors import InputError
from proofs.exact import entries_of
from proofs.networks.layers import Array

# Keras, Flax and scikit-learn store (inputs × outputs), under these names.
_TRANSPOSED = {"kernel", "coef", "coefs"}
_WEIGHTS = {"weight", "weights", "w", *_TRANSPOSED}
_BIASES = {"bias", "biases", "b", "intercept", "intercepts"}
_NORMALIZATION = re.compile(r"norm|(?<![a-z])(bn|ln)(?![a-z])", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_SEPARATORS = "._/-: "
_MOST_FAMILIES = 6
_MOST_LISTED = 8


@dataclass(frozen=True)
class Dense:
    """One layer, with its weights as (outputs × inputs)."""

    weights: Array
    bias: Any

    def feeds(self, other: "Dense") -> bool:
        return self.weights.ndim == 2 and len(self.weights) == other.weights.shape[-1]


def dense_layers(state: Any, layers: Sequence[str] | None, transpose: bool) -> dict[str, Dense]:
    """By name, from input to output. An array is left out only if ``layers`` does not list its layer."""
    if not isinstance(state, Mapping) or not state:
        raise InputError("The state dict must map names to arrays, and not be empty.")
    groups: dict[str, dict[str, Any]] = defaultdict(dict)
    for key in state:
        groups[_parts(str(key))[0]][str(key)] = key
    if layers is not None:
        names = list(map(str, layers)) if isinstance(layers, Iterable) and not isinstance(layers, str) else []
        if not names or len(set(names)) < len(names):
            raise InputError("layers must list the names of the layers to use, each once.")
        for name in names:
            if name not in groups:
                known = _listed(sorted(groups, key=_numbers))
                raise InputError(f"layers names {name!r}, but the state dict has {known}.")
        groups = {name: groups[name] for name in names}
    else:
        _refuse_strays(state)
    found = {
        name: _dense({text: state[key] for text, key in keys.items()}, transpose)
        for name, keys in groups.items()
    }
    return found if layers is not None else {name: found[name] for name in _ordered(found)}


def _parts(key: str) -> tuple[str, str | None]:
    """The layer's name, and the word that says what the array is.

    >>> [_parts(key) for key in ("net.10.weight", "b2", "dense_1/kernel:0", "weight", "arr_0")]
    [('net.10', 'weight'), ('2', 'b'), ('dense_1', 'kernel'), ('0', 'weight'), ('arr_0', None)]
    """
    key = key.removesuffix(":0")
    for word in reversed(list(_WORD.finditer(key))):
        if (role := word[0].lower()) in _WEIGHTS | _BIASES:
            sides = key[: word.start()].strip(_SEPARATORS), key[word.end() :].strip(_SEPARATORS)
            if not (sides[0] and _WORD.search(sides[1])):  # unlike 0.weight_scale
                return ".".join(filter(None, sides)) or "0", role
    return key, None


def _refuse_strays(state: Mapping[Any, Any]) -> None:
    """Arrays that are named as neither weights nor biases pass only as a plain list of matrices."""
    strays = [key for key in state if _parts(str(key))[1] is None]
    for key in strays:
        array = entries_of(state[key], repr(key))
        if array.ndim != 2 or not re.fullmatch(r"\D*[0-9]+", str(key)) or len(strays) < len(state):
            raise _not_dense(str(key), array)


def _not_dense(key: str, array: Array) -> InputError:
    return InputError(
        f"{key!r}, of shape {array.shape}, is not known to be part of a dense layer: name the arrays like "
        "0.weight and 0.bias, fold any normalization into them, or list the layers to use (--layers)."
    )


def _dense(arrays: Mapping[str, Any], transpose: bool) -> Dense:
    biases = [key for key in arrays if _parts(key)[1] in _BIASES]
    matrices = [key for key in arrays if key not in biases]
    if not matrices:
        raise InputError(f"{biases[0]!r} is a bias, but no weights have a matching name.")
    for keys in (matrices, biases):
        if len(keys) > 1:
            raise InputError(f"{_listed(keys)} name the same part of one layer.")
    key, role = matrices[0], _parts(matrices[0])[1]
    weights = entries_of(arrays[key], repr(key))
    if weights.ndim != 2 and (weights.ndim != 1 or _NORMALIZATION.search(key)):
        raise _not_dense(key, weights)
    return Dense(
        weights.T if transpose or role in _TRANSPOSED else weights, arrays[biases[0]] if biases else None
    )


def _ordered(found: Mapping[str, Dense]) -> list[str]:
    """Numbers order the layers of one family, such as fc2 and fc10. Only shapes can order the families."""
    families = defaultdict(list)
    for name in sorted(found, key=_numbers):
        families[tuple(_WORD.findall(name.lower()))].append(name)
    if len({(tuple(_WORD.findall(name.lower())), _numbers(name)) for name in found}) == len(found):
        if len(families) == 1:
            return families.popitem()[1]
        orders = itertools.permutations(families.values()) if len(families) <= _MOST_FAMILIES else ()
        chains = [
            names
            for names in (list(itertools.chain(*order)) for order in orders)
            if all(found[first].feeds(found[second]) for first, second in itertools.pairwise(names))
        ]
        if len(chains) == 1:
            return chains[0]
    raise InputError(
        f"Neither names nor shapes put the layers {_listed(sorted(found, key=_numbers))} in one order: list "
        "them from input to output (--layers), and see that each matrix is (outputs × inputs)."
    )


def _numbers(name: str) -> tuple[tuple[int, str], ...]:
    """Sorts 10 after 2, for digits of any length."""
    return tuple((len(digits), digits) for digits in re.findall(r"0*([0-9]+)", name))


def _listed(names: Iterable[str]) -> str:
    quoted = list(map(repr, names))
    return ", ".join(quoted[:_MOST_LISTED]) + (", …" if len(quoted) > _MOST_LISTED else "")
