"""How hard to try for a certificate. No choice here affects whether one is right."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Effort:
    """``terms`` of a Taylor series, at ``bits`` of precision, with ``block`` entries of μ to a fraction.

    ``reach`` is a cell's radius over its distance to a pole, and a cell is cut at most ``depth`` times over.
    The effort is given up after ``expansions`` series on one chart.
    """

    terms: int
    bits: int
    block: int
    reach: Fraction
    depth: int
    expansions: int


EFFORTS = (
    Effort(terms=32, bits=256, block=16, reach=Fraction(1, 3), depth=40, expansions=20_000),
    Effort(terms=64, bits=1536, block=4, reach=Fraction(2, 7), depth=600, expansions=10_000),
    Effort(terms=128, bits=8192, block=1, reach=Fraction(3, 13), depth=20, expansions=1_000),
)
"""The second separates close stationary points, and the third is for cancellation at extreme sizes. No two
share cell edges, so a zero that falls on an edge in one does not in the next."""

EXPANSIONS_IN_A_CELL = 32
"""A cell that needs more is so flat that longer series are quicker."""
