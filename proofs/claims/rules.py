"""Assumptions about every entry, or every row, of an array.

A witness lists finitely many entries. The forms allowed here are those for which copying a listed entry or row
to all other places gives whole arrays that meet every rule.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import sympy as sp

from proofs.errors import InputError

Index = TypeVar("Index")


@dataclass(frozen=True)
class Rule:
    """``condition`` holds for all values of ``indices``, as in ``x[i] >= 0``."""

    indices: tuple[sp.Basic, ...]
    condition: sp.Basic
    slots: frozenset[tuple[sp.IndexedBase, int, tuple[int, ...]]]
    """Each array, its rank, and where the rule's indices stand among its own."""

    def places(self, array: sp.IndexedBase, indices: Sequence[Index]) -> list[tuple[Index, ...]]:
        """The values of the rule's indices at which it speaks of this entry."""
        return [
            tuple(indices[position] for position in positions)
            for base, rank, positions in self.slots
            if base == array and rank == len(indices)
        ]


def as_rule(condition: sp.Basic, indices: Sequence[sp.Basic]) -> Rule | None:
    """None unless each index stands once, by itself, in every entry that mentions any, and nowhere else."""
    entries = {entry for entry in condition.atoms(sp.Indexed) if entry.has(*indices)}
    if _mentions(condition, set(indices), skipping=entries):
        return None
    for entry in entries:
        if sorted((index for index in entry.indices if index.has(*indices)), key=str) != sorted(
            indices, key=str
        ):
            return None
    patterns = {entry.indices for entry in entries}
    if len(indices) > 1 and (len(patterns) > 1 or len(patterns.pop()) > len(indices)):
        return None
    slots = frozenset((e.base, e.rank, tuple(map(e.indices.index, indices))) for e in entries)
    return Rule(tuple(indices), condition, slots)


def require_one_direction(rules: Iterable[Rule]) -> None:
    partial = {positions for rule in rules for _, rank, positions in rule.slots if rank > len(positions)}
    if len(partial) > 1:
        raise InputError("assume= may speak of every row or of every column of its arrays, but not of both.")


def _mentions(node: sp.Basic, symbols: set[sp.Basic], skipping: set[sp.Basic]) -> bool:
    return node not in skipping and (
        node in symbols or any(_mentions(a, symbols, skipping) for a in node.args)
    )
