"""The keep probabilities and ridges that a command is asked to try."""

from dataclasses import dataclass
from itertools import product

from proofs.cli.lists import items
from proofs.errors import InputError, LimitError

DEFAULT_RIDGE = "0.01"
MAX_POINTS = 10_000


@dataclass(frozen=True)
class Grid:
    """The values as they were typed. ``name`` is "keep" or "drop"."""

    name: str
    probabilities: list[str]
    ridges: list[str]

    @classmethod
    def of(cls, keep: list[str] | None, drop: list[str] | None, ridge: list[str] | None) -> "Grid":
        """Each option may be repeated, and may hold a list with commas."""
        if bool(keep) == bool(drop):
            raise InputError(
                "Give exactly one of --keep (the probability of keeping) and --drop (of dropping)."
            )
        grid = cls("keep" if keep else "drop", _listed(keep or drop or []), _listed(ridge or [DEFAULT_RIDGE]))
        if len(grid.probabilities) * len(grid.ridges) > MAX_POINTS:
            raise LimitError(f"--{grid.name} and --ridge make more than the limit of {MAX_POINTS:,} pairs.")
        return grid

    def points(self) -> list[dict[str, str]]:
        """The keyword arguments of a model, for each pair."""
        return [
            {self.name: value, "ridge": ridge} for value, ridge in product(self.probabilities, self.ridges)
        ]


def _listed(options: list[str]) -> list[str]:
    return [value for option in options for value in items(option)]
