"""Gao and Zhou's paper statement by statement, then our corrections, then what stays open."""

from proofs.catalog.gao_zhou import (
    consequences,
    contraction,
    corrections,
    lemma_4,
    losses,
    ordering,
    proof_steps,
    theorem_1,
    theorems,
    width,
)

_MODULES = (
    contraction,
    theorem_1,
    losses,
    lemma_4,
    theorems,
    proof_steps,
    corrections,
    width,
    ordering,
    consequences,
)

ENTRIES = tuple(entry for module in _MODULES for entry in module.ENTRIES)
