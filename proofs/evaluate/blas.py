"""NumPy's and SciPy's wheels each carry a BLAS, whose idle threads spin and take the cores from the other's."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import scipy.linalg  # noqa: F401  (loads the library that is to be limited)
from threadpoolctl import ThreadpoolController

_LOCK = threading.Lock()
_LIMIT = ExitStack()
_users = 0


@cache
def _scipy_blas() -> Any:
    controller = ThreadpoolController()
    files = [library.filepath for library in controller.lib_controllers]
    return controller.select(
        filepath=[file for file in files if {"scipy", "scipy.libs"} & set(Path(file).parts)]
    )


@contextmanager
def scipy_on_one_thread() -> Iterator[None]:
    """For code that mixes the two, which it makes up to three times faster. The limit is global to the
    process, so the last thread to leave restores it."""
    global _users
    with _LOCK:
        if not _users:
            _LIMIT.enter_context(_scipy_blas().limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _LOCK:
            _users -= 1
            if not _users:
                _LIMIT.close()
