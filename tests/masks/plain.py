"""The meaning of an expression, spelled out as plainly as possible, in 100-digit floats."""

import itertools
import math
import operator

import mpmath
import sympy as sp

from proofs import Cov, E, Var, relu
from proofs.masks.variables import Bernoulli, RandomEntry

mp = mpmath.MPContext()
mp.dps = 100
TINY = mp.mpf(10) ** -70
MAX_ENTRIES = 7
ZERO_POWERS = "In a point, this key makes 0 to a negative symbolic power 0, as in the normal form."


class Undefined(Exception):
    pass


class TooLarge(Exception):
    pass


class _Unset(Exception):
    """The value needs a random entry that has no outcome yet."""


def _snapped(value):
    """Rounding must not decide a branch, so values next to a whole number are that number."""
    return mp.nint(value) if abs(value - mp.nint(value)) < TINY else value


def _power(base, exponent):
    base, exponent = _snapped(base), _snapped(exponent)
    if (base == 0 and exponent < 0) or (base < 0 and not mp.isint(exponent)):
        raise Undefined
    return base**exponent


def _log(value):
    if _snapped(value) <= 0:
        raise Undefined
    return mp.log(value)


def _exp(value):
    if abs(value) > 30:
        raise TooLarge
    return mp.exp(value)


_FUNCTIONS = {
    sp.Add: lambda *terms: mp.fsum(terms),
    sp.Mul: lambda *factors: mp.fprod(factors),
    sp.Pow: _power,
    sp.log: _log,
    sp.exp: _exp,
    sp.cosh: lambda value: (_exp(value) + _exp(-value)) / 2,
    sp.sinh: lambda value: (_exp(value) - _exp(-value)) / 2,
    sp.tanh: mp.tanh,
    sp.Abs: abs,
    sp.Max: max,
    sp.Min: min,
    sp.sign: lambda value: mp.sign(_snapped(value)),
    sp.Heaviside: lambda value, at_zero: at_zero if _snapped(value) == 0 else mp.mpf(value > 0),
    relu: lambda value: max(value, mp.zero),
    sp.KroneckerDelta: lambda first, second: mp.mpf(first == second),
    sp.And: lambda *conditions: all(conditions),
    sp.Or: lambda *conditions: any(conditions),
    sp.Not: operator.not_,
}
_RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def value(node, point, outcome=None):
    """``point`` maps symbols to numbers, and arrays to functions of the indices."""

    def of(part):
        return value(part, point, outcome)

    if node in (sp.true, sp.false):
        return bool(node)
    if node.is_Rational:
        return mp.mpf(node.p) / node.q
    if node is sp.E:
        return mp.e + 0
    if node is sp.I:  # SymPy writes (−1)^(d/2) as i^d
        raise TooLarge
    if node is sp.zoo or node is sp.nan:
        raise Undefined
    if node.is_Symbol:
        return of(sp.S(point[node]))
    if isinstance(node, sp.Indexed):
        return of(sp.S(point[node.base](*(int(of(index)) for index in node.indices))))
    if isinstance(node, RandomEntry):
        key = node.name, tuple(int(of(index)) for index in node.indices)
        if key not in outcome:
            rate = of(node.rate) if isinstance(node, Bernoulli) else None
            raise _Unset(key, {-1: 0.5, 1: 0.5} if rate is None else {0: 1 - rate, 1: rate})
        return mp.mpf(outcome[key])
    if isinstance(node, sp.Sum | sp.Product):
        return _over_range(node, point, outcome)
    if isinstance(node, E):
        return _mean(lambda outcome: value(node.args[0], point, outcome))
    if isinstance(node, Var | Cov):
        first, second = node.args[0], node.args[-1]
        both = _mean(lambda outcome: value(first, point, outcome) * value(second, point, outcome))
        return both - of(E(first)) * of(E(second))
    if node.is_Pow and ZERO_POWERS in point and not node.exp.is_Rational and _snapped(of(node.base)) == 0:
        return mp.mpf(of(node.exp) == 0)
    if isinstance(node, sp.Piecewise):
        return of(next(branch for branch, condition in node.args if of(condition)))
    if node.is_Relational:
        return getattr(operator, _RELATIONS[node.rel_op])(_snapped(of(node.lhs) - of(node.rhs)), 0)
    return _FUNCTIONS[type(node)](*map(of, node.args))


def _over_range(node, point, outcome):
    *inner, (index, low, high) = node.limits
    body = node.func(node.function, *inner) if inner else node.function
    low, high = (int(value(end, point)) for end in (low, high))
    forward = low <= high + 1
    indices = range(low, high + 1) if forward else range(high + 1, low)
    terms = [value(body, {**point, index: at}, outcome) for at in indices]
    if isinstance(node, sp.Sum):
        return mp.fsum(terms) * (1 if forward else -1)
    return _power(mp.fprod(terms), 1 if forward else -1)


def _mean(function):
    laws = {}
    while len(laws) <= MAX_ENTRIES:
        try:
            return mp.fsum(
                function(dict(zip(laws, values, strict=True)))
                * math.prod(law[at] for law, at in zip(laws.values(), values, strict=True))
                for values in itertools.product(*laws.values())
            )
        except _Unset as unset:
            laws[unset.args[0]] = unset.args[1]
    raise TooLarge


def close(first, second):
    return abs(first - second) <= mp.mpf(10) ** -40 * (1 + abs(first) + abs(second))
