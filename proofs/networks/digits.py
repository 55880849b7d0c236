"""The precision at which a network's balls get the digits that were asked for."""

from collections.abc import Callable, Sequence
from typing import Any

import sympy as sp

from proofs.errors import LimitError, PrecisionError
from proofs.evaluate.precision import flint_precision
from proofs.exact import limited
from proofs.networks.ball import Ball
from proofs.networks.routes.rings import expanded

DIGITS = 30
MAX_DIGITS = 2_000
_GUARD_BITS = 64


def checked_digits(digits: Any) -> int:
    return limited(digits, "digits", MAX_DIGITS)


def working_bits(digits: int) -> int:
    return digits * 10 // 3 + _GUARD_BITS


def to_digits(compute: Callable[[], Sequence[sp.Expr]], digits: int) -> list[sp.Expr]:
    """The results, expanded, at a precision that gives each ball its digits.

    The precision rises twice at most, since a ball around an exact 0 never has any. It still encloses.
    """
    results = None
    for bits in (working_bits(digits), 2 * working_bits(digits), 6 * working_bits(digits)):
        with flint_precision(bits):
            try:
                results = [expanded(value) for value in compute()]
            except PrecisionError:
                continue
            except LimitError:
                if results is None:
                    raise
                break  # more bits would cost too much
        if all(ball.has_digits(digits) for value in results for ball in value.atoms(Ball)):
            break
    if results is None:
        raise PrecisionError(f"Balls of {bits:,} bits cannot evaluate the activation; ask for more digits.")
    return [value.xreplace({ball: ball.trimmed(digits) for ball in value.atoms(Ball)}) for value in results]
