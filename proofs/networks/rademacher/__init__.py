"""Gao and Zhou's dropout Rademacher complexity: exact where a method is known, and enclosed elsewhere."""

from proofs.networks.rademacher.complexity import rademacher
from proofs.networks.rademacher.results import Enclosure

__all__ = ["Enclosure", "rademacher"]
