"""A state dict from a safetensors or .npz file. Nothing is ever unpickled."""

from pathlib import Path

import numpy as np

from proofs.cli.reading import NUMPY_FILE, reading
from proofs.errors import InputError, MissingExtraError
from proofs.networks.layers import MAX_WEIGHTS, Array

MAX_FILE_BYTES = 10 * MAX_WEIGHTS
_PICKLES = (".pt", ".pth", ".bin", ".ckpt", ".pkl", ".pickle", ".joblib")
_TYPES = {
    "BF16": "V2",
    "BOOL": "?",
    **{f"{kind}{bits}": f"<{kind.lower()}{bits // 8}" for kind in "FIU" for bits in (8, 16, 32, 64)},
}


def read_state(path: Path) -> dict[str, Array]:
    suffix = path.suffix.lower()
    if suffix in _PICKLES:
        raise InputError(
            f"{path.name} is a pickle, which could run code and is never opened: save the weights with "
            'safetensors.torch.save_file(model.state_dict(), "weights.safetensors").'
        )
    if suffix == ".npz":
        with reading(path, NUMPY_FILE, MAX_FILE_BYTES), path.open("rb") as file:
            arrays = np.load(file, allow_pickle=False)
            return {name: widened(arrays[name]) for name in arrays.files}
    if suffix == ".safetensors":
        with reading(path, "a safetensors file", MAX_FILE_BYTES):
            return _from_safetensors(path)
    raise InputError(f"WEIGHTS must be a .safetensors or .npz file, not {path}.")


def widened(array: Array) -> Array:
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
        state[name] = widened(np.frombuffer(tensor["data"], _TYPES[tensor["dtype"]])).reshape(tensor["shape"])
    return state
