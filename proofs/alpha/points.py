"""What a search over α finds."""

from dataclasses import dataclass
from enum import StrEnum

from proofs.alpha.digits import Number


class Kind(StrEnum):
    MINIMUM = "minimum"
    MAXIMUM = "maximum"
    UNRESOLVED = "unresolved"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class StationaryPoint:
    """A local minimum or maximum of the test error. ``enclosure``, if proved, is an interval around it."""

    alpha: Number
    error: Number
    kind: Kind
    enclosure: tuple[Number, Number] | None


@dataclass(frozen=True)
class Solution:
    """``doubt`` says why ``best`` is not proved to be the global minimum, and is empty if it is."""

    best: StationaryPoint
    points: tuple[StationaryPoint, ...]
    error_at_zero: Number
    doubt: str
