"""Writing a file whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from proofs.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path of the same name, which takes the place of ``path`` if the block ends well."""
    try:
        target = path.resolve()  # so that a symbolic link stays one
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is not a regular file.")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".dropout-proofs-") as folder:
            draft = Path(folder, path.name)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
