"""What every reader of a user's file checks: that the file opens, is not too large and is not damaged."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from proofs.errors import InputError, LimitError, ProofsError

NUMPY_FILE = "a NumPy file of numbers (Python objects are never unpickled)"


def read_text(path: Path, most_bytes: int, formats: str) -> str:
    """``formats`` are what to offer in place of a file that is not UTF-8."""
    with reading(path, "text", most_bytes):
        try:
            return path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f"{path.name} is not UTF-8 text: save it as {formats}.") from None


@contextmanager
def reading(path: Path, kind: str, most_bytes: int) -> Iterator[None]:
    """Around a library's reader of files of this ``kind``. An archive counts at its full size."""
    try:
        _check_size(path, path.stat().st_size, most_bytes)
        if path.suffix.lower() in (".npy", ".npz") and _is_archive(path):
            with zipfile.ZipFile(path) as archive:
                _check_size(path, sum(member.file_size for member in archive.infolist()), most_bytes)
        yield
    except ProofsError:
        raise
    except Exception as error:  # on a damaged file the readers pass on whatever zipfile or zlib raises
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None
        raise InputError(f"{path.name} is damaged, or is not {kind}.") from None


def _is_archive(path: Path) -> bool:
    """By its start, as NumPy decides. ``zipfile`` looks for a mark near the end, which numbers can spell."""
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def _check_size(path: Path, size: int, most: int) -> None:
    if size > most:
        raise LimitError(f"{path.name} holds more than the limit of {most // 10**6:,} MB for its format.")
