"""Other functions, as atoms. Only symmetries that hold on the whole domain are applied."""

from typing import Any

import sympy as sp
from flint import fmpq

from proofs.errors import UnsupportedError
from proofs.evaluate.functions import relu
from proofs.evaluate.nodes import FUNCTION_NAMES
from proofs.evaluate.reals import REALS, with_rising_precision
from proofs.masks.normal.polynomial import Atom, Kind, Poly
from proofs.masks.normal.powers import exponential
from proofs.masks.normal.reciprocals import content, factorise, integer_power, prime_powers

_ODD = (sp.sinh, sp.tanh, sp.asinh, sp.atanh, sp.sin, sp.atan, sp.erf, sp.sign)
_EVEN = (sp.cosh, sp.cos)
_NONNEGATIVE = (sp.Abs, relu, sp.cosh, sp.acosh, sp.erfc)
_PARTIAL = (sp.log, sp.acosh, sp.atanh, sp.factorial, sp.binomial)


def applied(function: Any, operands: tuple[Poly, ...]) -> Poly:
    """``function``, a SymPy class, at ``operands``."""
    if function not in FUNCTION_NAMES:
        return _atom(function, *operands)
    if function is sp.log and len(operands) > 1:
        raise UnsupportedError("Write a logarithm to a base as a ratio of natural logarithms.")
    if (value := _rational_value(function, operands)) is not None:
        return Poly.number(value)
    first = operands[0]
    if function is sp.exp:
        return exponential(first)
    if function is sp.Abs:
        return _absolute(first)
    if function is relu:
        return _rectified(first)
    if function in (sp.Max, sp.Min):
        return _extreme(function, operands)
    if function is sp.log and (number := first.as_number()) is not None:
        return Poly.sum(_atom(sp.log, Poly.number(prime)) * power for prime, power in prime_powers(number))
    if function in _ODD + _EVEN and content(first) < 0:
        return _atom(function, first * -1) * (-1 if function in _ODD else 1)
    return _atom(function, *operands)


def _rational_value(function: Any, operands: tuple[Poly, ...]) -> fmpq | None:
    numbers = [operand.as_number() for operand in operands]
    name = FUNCTION_NAMES[function]
    if name not in REALS.functions or any(number is None for number in numbers):
        return None
    value = with_rising_precision(lambda: REALS.functions[name](*numbers))
    return value if isinstance(value, fmpq) else None


def _atom(function: Any, *operands: Poly, **traits: Any) -> Poly:
    return Atom(
        Kind.FUNCTION,
        f"{function.__module__}.{function.__name__}",
        source=function,
        parts=operands,
        partial=function in _PARTIAL or function not in FUNCTION_NAMES,
        nonnegative=function in _NONNEGATIVE,
        rebuild=lambda _, parts, facts: applied(function, parts),
        **traits,
    ).poly


def _absolute(value: Poly) -> Poly:
    constant, factors = factorise(value)
    result = Poly.number(abs(constant))
    for factor, power in factors:
        if not factor.nonnegative:
            square = factor**2
            factor = square if square.as_number() == 1 else _atom(sp.Abs, factor, cycle=(2, square))
        result *= integer_power(factor, power)
    return result


def _rectified(value: Poly) -> Poly:
    if value.nonnegative:
        return value
    if (value * -1).nonnegative:
        return Poly()
    scale = abs(content(value))
    return _atom(relu, value * (1 / scale)) * Poly.number(scale)


def _extreme(function: Any, operands: tuple[Poly, ...]) -> Poly:
    distinct = sorted(set(operands), key=str)
    if len(distinct) == 1:
        return distinct[0]
    if len(distinct) == 2 and not distinct[0]:
        direction = 1 if function is sp.Max else -1
        return _rectified(distinct[1] * direction) * direction
    return _atom(function, *distinct)
