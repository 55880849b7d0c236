"""A limit on work, counted in steps, so that no answer depends on the speed of the machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from proofs.errors import LimitError


@dataclass
class Budget:
    left: int
    refusal: str


_CURRENT: ContextVar[Budget] = ContextVar("budget")


@contextmanager
def work_limit(steps: int, job: str) -> Iterator[Budget]:
    """Inside the block, ``spend`` raises ``LimitError`` after ``steps`` steps."""
    budget = Budget(
        steps, f"{job} is past the limit of {steps:,} steps; try a smaller size or a lower power."
    )
    token = _CURRENT.set(budget)
    try:
        yield budget
    finally:
        _CURRENT.reset(token)


def spend(steps: int) -> None:
    budget = _CURRENT.get()
    budget.left -= steps
    if budget.left < 0:
        raise LimitError(budget.refusal)
