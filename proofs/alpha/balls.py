"""The limit in ball arithmetic: right at every size of input, to any number of digits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

import sympy as sp
from flint import arb, fmpq

from proofs.alpha import limit
from proofs.alpha.digits import Number, bits_for, has_digits, midpoint
from proofs.alpha.setting import Setting
from proofs.errors import PrecisionError
from proofs.evaluate.arithmetics import BALLS
from proofs.evaluate.nodes import Arithmetic
from proofs.evaluate.precision import flint_precision
from proofs.evaluate.program import Program

PARAMETERS = (limit.keep, limit.ridge, limit.c, limit.imbalance)
_DERIVED = (limit.delta, limit.tau, limit.G, limit.kappa, 1 - limit.keep)
CONSTANTS = (*PARAMETERS, *_DERIVED)
"""What depends on neither α nor μ. Some of these cancel in floats, so they always come from balls."""

MAX_EXTRA_BITS = 1 << 14


def _erfc(x: arb) -> arb:
    """Far out, flint's erfc only bounds its value. Tricomi's function U gives the digits there."""
    if not x > 1000:
        return x.erfc()
    square = x * x
    return (-square).exp() * square.hypgeom_u(0.5, 0.5) / arb.pi().sqrt()


_BALLS = replace(BALLS, functions={**BALLS.functions, "erfc": _erfc})
_ERROR_OF_MARGIN = Program([limit.ERROR_OF_MARGIN], [limit.margin], _BALLS)


def ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def in_constants(expression: sp.Expr) -> sp.Expr:
    return limit.written_out(expression, leaving=CONSTANTS)


def summand_program(arithmetic: Arithmetic) -> Program:
    """From α, an entry of μ and the constants, to that entry's part of each sum."""
    summands = [in_constants(summand) for summand in limit.SUMMANDS.values()]
    return Program(summands, [limit.alpha, limit.entry, *CONSTANTS], arithmetic)


def quantity_program(quantity: sp.Expr, arithmetic: Arithmetic) -> Program:
    """From α, the sums and the constants, to ``quantity``."""
    return Program([in_constants(quantity)], [limit.alpha, *limit.SUMMANDS, *CONSTANTS], arithmetic)


@cache
def _constants_program() -> Program:
    return Program([limit.written_out(name) for name in _DERIVED[:-1]], PARAMETERS, BALLS)


def constants(setting: Setting) -> list[arb]:
    """The values of ``CONSTANTS`` at the current ``flint_precision``."""
    parameters = [ball(x) for x in (setting.keep, setting.ridge, setting.c, setting.imbalance)]
    return [*parameters, *_constants_program()(*parameters), ball(1 - setting.keep)]


def precisions(digits: int) -> Iterator[int]:
    """Working precisions to try in turn."""
    extra = 64
    while extra <= MAX_EXTRA_BITS:
        yield bits_for(digits) + extra
        extra *= 4


def to_digits(compute: Callable[[], Sequence[arb]], digits: int) -> list[Number]:
    """Raise the precision until every ball from ``compute`` has ``digits`` right digits."""
    for bits in precisions(digits):
        with flint_precision(bits):
            values = compute()
            if all(has_digits(value, digits) for value in values):
                return [midpoint(value, digits) for value in values]
    raise PrecisionError(f"{MAX_EXTRA_BITS:,} extra bits do not give {digits} digits; use a less extreme α.")


@cache
def _programs(quantity: sp.Expr) -> tuple[Program, Program]:
    return summand_program(BALLS), quantity_program(quantity, _BALLS)


def value_at(setting: Setting, quantity: sp.Expr, alpha: Fraction, digits: int) -> Number:
    summands, total = _programs(quantity)
    entries = setting.entries.exact

    def compute() -> Any:
        fixed, point = constants(setting), ball(alpha)
        sums = [arb(0)] * len(limit.SUMMANDS)
        for value, count in entries:
            parts = summands(point, arb(value), *fixed)
            sums = [so_far + count * part for so_far, part in zip(sums, parts, strict=True)]
        return total(point, *sums, *fixed)

    return to_digits(compute, digits)[0]


def error_of_margin(margin: arb) -> arb:
    return _ERROR_OF_MARGIN(margin)[0]
