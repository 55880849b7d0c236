"""Finding catalog entries."""

import difflib
import fnmatch
from collections.abc import Sequence
from functools import cache
from importlib import import_module

from proofs.catalog.entry import Entry
from proofs.errors import InputError

_TOPICS = ("bernoulli", "gao_zhou", "seddik", "applications")


@cache
def _built_in() -> tuple[Entry, ...]:
    return tuple(item for topic in _TOPICS for item in import_module(f"proofs.catalog.{topic}").ENTRIES)


def entries(pattern: str | None = None, *, among: Sequence[Entry] | None = None) -> list[Entry]:
    """The entries whose id contains ``pattern`` or matches it as a glob, from the catalog or ``among``."""
    candidates = _built_in() if among is None else among
    if pattern is None:
        return list(candidates)
    found = [item for item in candidates if pattern in item.id or fnmatch.fnmatchcase(item.id, pattern)]
    if not found:
        raise InputError(f"No entry matches the pattern {pattern!r}{_suggestion(pattern, candidates)}.")
    return found


def entry(id: str, *, among: Sequence[Entry] | None = None) -> Entry:
    """The entry with exactly this id."""
    candidates = entries(among=among)
    for item in candidates:
        if item.id == id:
            return item
    raise InputError(f"No entry has the id {id!r}{_suggestion(str(id), candidates)}.")


def _suggestion(text: str, candidates: Sequence[Entry]) -> str:
    close = difflib.get_close_matches(text, [item.id for item in candidates], n=1)
    return f"; the closest is {close[0]}" if close else ""
