"""A network's input, from ``--x``: a list of numbers, or a file that holds one."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from proofs.cli.lists import repeats
from proofs.cli.reading import NUMPY_FILE, read_text, reading
from proofs.cli.weights import MAX_FILE_BYTES, widened
from proofs.errors import InputError, LimitError
from proofs.networks.layers import Array

MAX_TEXT_BYTES = 10_000_000
MAX_INPUTS = 1_000_000
_TEXTS = (".txt", ".csv", ".tsv")


def read_input(text: str, row: int | None) -> Any:
    """``row`` picks one example from a .npy table."""
    path = Path(text)
    if path.suffix.lower() == ".npy":
        with reading(path, NUMPY_FILE, MAX_FILE_BYTES):
            return _picked(widened(np.load(path, allow_pickle=False)), row, path)
    if row is not None:
        raise InputError("--row applies only if --x is a .npy file.")
    if path.suffix.lower() in _TEXTS:
        text = read_text(path, MAX_TEXT_BYTES, "UTF-8 or .npy")
    terms = repeats(text, "--x", "1,-2/3,0x8, or a .npy, .txt, .csv or .tsv file of them")
    if sum(count for _, count in terms) > MAX_INPUTS:
        raise LimitError(f"--x has more than the limit of {MAX_INPUTS:,} entries.")
    return [value for value, count in terms for _ in range(count)]


def _picked(array: Array, row: int | None, path: Path) -> Array:
    """An example may itself be a table, as an image is."""
    if row is None:
        if math.prod(array.shape) != max(array.shape, default=1):
            raise InputError(f"{path.name} has the shape {array.shape}: pick one example with --row.")
        return array
    if array.ndim < 2 or not 0 <= row < len(array):
        raise InputError(f"--row must count from 0 to a row of {path.name}, whose shape is {array.shape}.")
    return np.ravel(array[row])
