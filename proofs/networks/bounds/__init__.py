"""Bounds on dropout Rademacher complexity and on the generalization gap, as printed and as corrected."""

from proofs.networks.bounds.comparison import compare
from proofs.networks.bounds.complexity import candidates, corrected, printed
from proofs.networks.bounds.gap import generalization

__all__ = ["candidates", "compare", "corrected", "generalization", "printed"]
