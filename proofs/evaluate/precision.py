"""Working precision that neither reads nor changes the caller's settings."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import flint
import mpmath

_FLINT_LOCK = threading.RLock()


@contextmanager
def flint_precision(bits: int, *, series_terms: int = 10) -> Iterator[None]:
    """Run ball arithmetic at ``bits``. flint's settings are global to the process, hence the lock."""
    with _FLINT_LOCK:
        saved = flint.ctx.prec, flint.ctx.cap
        flint.ctx.prec, flint.ctx.cap = bits, series_terms
        try:
            yield
        finally:
            flint.ctx.prec, flint.ctx.cap = saved


def mp_context(digits: int) -> mpmath.MPContext:
    """An mpmath context private to this thread, since mpmath's functions raise its precision as they work."""
    return _context(digits, threading.get_ident())


@lru_cache(maxsize=64)
def _context(digits: int, thread: int) -> mpmath.MPContext:
    context = mpmath.MPContext()
    context.dps = digits
    return context
