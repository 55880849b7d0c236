"""A state dict from a safetensors or .npz file, and an input vector. Nothing is ever unpickled."""

import math
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from proofs.errors import InputError, LimitError, MissingExtraError, ProofsError
from proofs.networks.layers import MAX_WEIGHTS, Array

MAX_FILE_BYTES = 10 * MAX_WEIGHTS
MAX_TEXT_BYTES = 10_000_000
MAX_INPUTS = 1_000_000
_PICKLES = (".pt", ".pth", ".bin", ".ckpt", ".pkl", ".pickle", ".joblib")
_TYPES = {
    "BF16": "V2",
    "BOOL": "?",
    **{f"{kind}{bits}": f"<{kind.lower()}{bits // 8}" for kind in "FIU" for bits in (8, 16, 32, 64)},
}
_TEXTS = (".txt", ".csv", ".tsv")


def read_state(path: Path) -> dict[str, Array]:
    suffix = path.suffix.lower()
    if suffix in _PICKLES:
        raise InputError(
            f"{path.name} is a pickle, which could run code and is never opened: save the weights with "
            'safetensors.torch.save_file(model.state_dict(), "weights.safetensors").'
        )
    if suffix == ".npz":
        with _reading(path, "an .npz file of numbers (Python objects are never unpickled)"):
            return _from_npz(path)
    if suffix == ".safetensors":
        with _reading(path, "a safetensors file"):
            return _from_safetensors(path)
    raise InputError(f"WEIGHTS must be a .safetensors or .npz file, not {path}.")


@contextmanager
def _reading(path: Path, kind: str, most_bytes: int = MAX_FILE_BYTES) -> Iterator[None]:
    try:
        with path.open("rb"):
            _check_size(path, path.stat().st_size, most_bytes)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    try:
        yield
    except ProofsError:
        raise
    except Exception:  # on a damaged file the readers pass on whatever zipfile, zlib or tokenize raises
        raise InputError(f"{path.name} is damaged, or is not {kind}.") from None


def _check_size(path: Path, size: int, most: int) -> None:
    if size > most:
        raise LimitError(f"{path.name} holds more than the limit of {most // 10**6:,} MB.")


def _from_npz(path: Path) -> dict[str, Array]:
    with zipfile.ZipFile(path) as archive:
        _check_size(path, sum(member.file_size for member in archive.infolist()), MAX_FILE_BYTES)
    with np.load(path, allow_pickle=False) as arrays:
        return {name: _widened(arrays[name]) for name in arrays.files}


def _widened(array: Array) -> Array:
    """NumPy knows bfloat16 only as two raw bytes: the upper half of the float32 of the same value."""
    if array.dtype != np.dtype("V2"):
        return array
    return (array.view("<u2").astype(np.uint32) << 16).view(np.float32)


def _from_safetensors(path: Path) -> dict[str, Array]:
    try:
        from safetensors import deserialize
    except ImportError:
        raise MissingExtraError.needed_for("Reading safetensors", "data") from None
    state = {}
    for name, tensor in sorted(deserialize(path.read_bytes())):
        if tensor["dtype"] not in _TYPES:
            raise InputError(f"{name!r} in {path.name} has the type {tensor['dtype']}; save it as float32.")
        state[name] = _widened(np.frombuffer(tensor["data"], _TYPES[tensor["dtype"]])).reshape(
            tensor["shape"]
        )
    return state


def read_input(text: str, row: int | None) -> Any:
    """The value of ``--x``: a list of numbers, or a file that holds one. ``row`` picks from a .npy table."""
    path = Path(text)
    if path.suffix.lower() == ".npy":
        with _reading(path, "a .npy file of numbers (Python objects are never unpickled)"):
            return _picked(_widened(np.load(path, allow_pickle=False)), row, path)
    if row is not None:
        raise InputError("--row applies only if --x is a .npy file.")
    if path.suffix.lower() in _TEXTS:
        with _reading(path, "UTF-8 text", MAX_TEXT_BYTES):
            text = path.read_text(encoding="utf-8-sig")
    return _entries(text)


def _picked(array: Array, row: int | None, path: Path) -> Array:
    """An example may itself be a table, as an image is."""
    if row is None:
        if math.prod(array.shape) != max(array.shape, default=1):
            raise InputError(f"{path.name} has the shape {array.shape}: pick one example with --row.")
        return array
    if array.ndim < 2 or not 0 <= row < len(array):
        raise InputError(f"--row must count from 0 to a row of {path.name}, whose shape is {array.shape}.")
    return np.ravel(array[row])


def _entries(text: str) -> list[str]:
    """
    >>> _entries("[1/2, -1x2]"), _entries("0.5\\t1\\n")
    (['1/2', '-1', '-1'], ['0.5', '1'])
    """
    if "," in text and ";" in text:
        raise InputError("--x has both commas and semicolons: write decimals with a point, as in 0.5.")
    lines = (line.rstrip(",; \t") for line in text.replace('"', "").strip().strip("[]()").splitlines())
    terms = [term.partition("x") for term in re.split(r" ?[,;] ?| ", " ".join(" ".join(lines).split()))]
    for place, (value, times, count) in enumerate(terms):
        if not value or (times and not re.fullmatch(r"[0-9]{1,9}", count)):
            raise InputError(
                f"--x must be numbers such as 1,-2/3,0x8, or a .npy, .txt, .csv or .tsv file of them; entry "
                f"{place} is {(value + times + count)[:40]!r}."
            )
    if sum(int(count or 1) for _, _, count in terms) > MAX_INPUTS:
        raise LimitError(f"--x has more than the limit of {MAX_INPUTS:,} entries.")
    return [value for value, _, count in terms for _ in range(int(count or 1))]
