"""Instances of the classical inequalities that hold in every dimension, their side conditions checked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product

import sympy as sp

from proofs.claims.problem import Problem
from proofs.claims.signs import Signs
from proofs.evaluate.functions import relu
from proofs.masks.moments import E, Moment, Var
from proofs.masks.normal.reader import Place
from proofs.masks.syntax import BINDERS, is_random

NONNEGATIVE = "No term is negative, so"
JENSEN = "By Jensen's inequality,"
TRIANGLE = "By the triangle inequality,"
CAUCHY_SCHWARZ = "By the Cauchy–Schwarz inequality,"
DIAGONAL = "A product of sums of non-negative terms is at least its diagonal:"
SUMMED = "Summing the assumption,"

_ALWAYS_CONVEX = sp.Abs, relu, sp.Max, sp.exp, sp.cosh
_MAX_PAIRED = 8


@dataclass(frozen=True)
class Lemma:
    """``smaller ≤ larger``, wherever the expression that it was found in is defined."""

    rule: str
    smaller: sp.Expr
    larger: sp.Expr

    def under(self, average: Callable[[sp.Expr], sp.Expr]) -> "Lemma":
        return Lemma(self.rule, average(self.smaller), average(self.larger))


def lemmas(expressions: list[sp.Expr], signs: Signs, place: Place) -> Iterator[Lemma]:
    parts = list(dict.fromkeys(part for expression in expressions for part in _level_parts(expression)))
    for part in parts:
        if isinstance(part, (*BINDERS, Moment)):
            if signs.nonnegative(part, place):
                yield Lemma(NONNEGATIVE, sp.S.Zero, part)
            yield from _lifted(part, signs, place)
        yield from _jensen(part, signs, place)
        yield from _triangle(part, signs, place)
    yield from _cauchy_schwarz(parts, signs, place)


def summed_rules(problem: Problem, signs: Signs, place: Place) -> Iterator[Lemma]:
    """What holds for every entry or row holds for their sum over any of the claim's ranges."""
    ranges = dict.fromkeys(limit[1:] for total in problem.found.of_type(sp.Sum) for limit in total.limits)
    for rule, ends in product(problem.rules, ranges):
        condition, names = rule.condition, sp.Tuple(*ends).free_symbols
        if len(rule.indices) > 1 or not isinstance(condition, sp.Rel) or condition.has(sp.Piecewise):
            continue
        sides = [sp.Sum(side, (*rule.indices, *ends)) for side in condition.args]
        if names <= set(problem.structural) and signs.inside(sides[0], place) is not None:
            directions = {"==": (1, -1), "<": (1,), "<=": (1,), ">": (-1,), ">=": (-1,), "!=": ()}
            yield from (Lemma(SUMMED, *sides[::direction]) for direction in directions[condition.rel_op])


def _level_parts(node: sp.Basic) -> Iterator[sp.Expr]:
    """The subexpressions outside every sum, moment and branch: those that are defined wherever ``node`` is."""
    if isinstance(node, sp.Expr):
        yield node
    if not isinstance(node, (*BINDERS, Moment, sp.Piecewise, sp.Indexed)):
        for argument in node.args:
            yield from _level_parts(argument)


def _lifted(node: sp.Expr, signs: Signs, place: Place) -> Iterator[Lemma]:
    """Sums and expectations keep inequalities."""
    if isinstance(node, E):
        yield from (lemma.under(E) for lemma in lemmas([node.args[0]], signs, place))
    elif isinstance(node, sp.Sum) and (inner := signs.inside(node, place)) is not None:
        for lemma in lemmas([node.function], signs, inner):
            yield lemma.under(partial(_summed, node.limits))


def _jensen(node: sp.Expr, signs: Signs, place: Place) -> Iterator[Lemma]:
    if isinstance(node, E):
        for term in sp.Add.make_args(node.args[0]):
            random = [factor for factor in sp.Mul.make_args(term) if is_random(factor)]
            if len(random) == 1 and (direction := _curvature(random[0], signs, place)):
                function = random[0]
                operands = [E(operand) if is_random(operand) else operand for operand in function.args]
                yield Lemma(JENSEN, *(function.func(*operands, evaluate=False), E(function))[::direction])
                if _is_log_sum_exp(function):  # convex in the exponents
                    terms = (term.as_coeff_Mul() for term in sp.Add.make_args(function.args[0]))
                    at_means = (c * sp.exp(E(e.args[0])) if e.args else c for c, e in terms)
                    yield Lemma(JENSEN, sp.log(sp.Add(*at_means), evaluate=False), E(function))
    elif isinstance(node, sp.Abs | relu) and isinstance(node.args[0], E):
        yield Lemma(JENSEN, node, E(node.func(node.args[0].args[0])))


def _is_log_sum_exp(function: sp.Expr) -> bool:
    terms = [term.as_coeff_Mul() for term in sp.Add.make_args(function.args[0])]
    return isinstance(function, sp.log) and all(
        scale.is_positive and (rest == 1 or isinstance(rest, sp.exp)) for scale, rest in terms
    )


def _curvature(function: sp.Expr, signs: Signs, place: Place) -> int:
    """1 if convex and −1 if concave, on an interval that holds every value of the operand; otherwise 0."""
    if isinstance(function, _ALWAYS_CONVEX):
        return 1
    if isinstance(function, sp.Min | sp.log):
        return -1
    if not function.is_Pow or not function.exp.is_Rational:
        return 0
    exponent = function.exp
    if not exponent.is_Integer:  # then the base is not negative wherever the power is defined
        return -1 if 0 < exponent.p < exponent.q else 1
    return int((exponent.p > 0 and exponent.p % 2 == 0) or signs.nonnegative(function.base, place))


def _triangle(node: sp.Expr, signs: Signs, place: Place) -> Iterator[Lemma]:
    """abs and relu are subadditive, and commute with a factor that is not negative."""
    if not isinstance(node, sp.Abs | relu) or not node.has(sp.Sum):
        return
    bounds = []
    for term in sp.Add.make_args(node.args[0]):
        factors = sp.Mul.make_args(term)
        total = next(
            (f for f in factors if isinstance(f, sp.Sum) and signs.inside(f, place) is not None), None
        )
        scale = sp.Mul(*(factor for factor in factors if factor is not total))
        if total is None or scale.has(*total.variables):
            bounds.append(node.func(term, evaluate=False))
        else:
            bounds.append(sp.Sum(node.func(scale * total.function, evaluate=False), *total.limits))
    yield Lemma(TRIANGLE, node, sp.Add(*bounds))


def _cauchy_schwarz(parts: list[sp.Expr], signs: Signs, place: Place) -> Iterator[Lemma]:
    """(Σ √(ab))² ≤ Σa · Σb for a, b ≥ 0, and the same for expectations."""
    means = [part.args[0] for part in parts if isinstance(part, E)]
    squares = [(part.args[0] - E(part.args[0])) ** 2 for part in parts if isinstance(part, Var)]
    squares += [mean**2 for mean in means]
    weights = [mean for mean in means if signs.nonnegative(mean, place)] + squares
    yield from _pairs(weights, E, diagonal=False)
    by_limits: dict[tuple[sp.Tuple, ...], list[sp.Expr]] = {}
    for total in parts:
        if isinstance(total, sp.Sum) and signs.nonnegative(total, place):
            limits = next((known for known in by_limits if _renames_to(total, known)), total.limits)
            names = {old[0]: new[0] for old, new in zip(total.limits, limits, strict=True)}
            by_limits.setdefault(limits, []).append(total.function.xreplace(names))
    for limits, summands in by_limits.items():
        yield from _pairs(summands, partial(_summed, limits), diagonal=True)


def _summed(limits: tuple[sp.Tuple, ...], summand: sp.Expr) -> sp.Expr:
    return sp.Sum(summand, *limits)


def _renames_to(total: sp.Sum, limits: tuple[sp.Tuple, ...]) -> bool:
    if [limit[1:] for limit in total.limits] != [limit[1:] for limit in limits]:
        return False
    names = [limit[0] for limit in limits]
    dependent = any(end.has(*total.variables, *names) for limit in limits for end in limit[1:])
    return not (dependent or total.function.has(*names))


def _pairs(
    weights: list[sp.Expr], average: Callable[[sp.Expr], sp.Expr], *, diagonal: bool
) -> Iterator[Lemma]:
    weights = list(dict.fromkeys(weights))[:_MAX_PAIRED]
    for first, second in combinations([sp.S.One, *weights], 2):
        if (root := _square_root(first * second)) is not None:
            for middle in dict.fromkeys([root, sp.Abs(root, evaluate=False)]):
                yield Lemma(CAUCHY_SCHWARZ, average(middle) ** 2, average(first) * average(second))
    for first, second in [*combinations(weights, 2), *zip(weights, weights, strict=True)] if diagonal else ():
        yield Lemma(DIAGONAL, average(first * second), average(first) * average(second))


def _square_root(square: sp.Expr) -> sp.Expr | None:
    """Something whose square is ``square``, found by halving even exponents."""
    halves = []
    for factor in sp.Mul.make_args(square):
        base, exponent = factor.as_base_exp()
        if factor.is_Rational and factor.p > 0:
            halves.append(sp.sqrt(factor))
        elif exponent.is_Integer and exponent.p % 2 == 0:
            halves.append(base ** (exponent / 2))
        else:
            return None
    return sp.Mul(*halves)
