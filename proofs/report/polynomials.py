"""A long expanded polynomial as a short sum of products, whose repeated factors can then be named."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import sympy as sp
from flint import fmpq, fmpq_mpoly_ctx

from proofs.evaluate.reals import sympy_rational

LONG_SUM = 40
MAX_VARIABLES = 200
MAX_DEGREE = 200
MAX_SPLITS = 12

Polynomial = Any  # fmpq_mpoly


def regrouped(total: sp.Expr, name: Callable[[sp.Expr], sp.Expr]) -> sp.Expr:
    """``total`` collected by one family of variables and factored, with ``name`` applied to long factors.

    It comes back as it is if it is short, is no polynomial, or would not get much shorter.
    """
    if not total.is_Add or len(total.args) <= LONG_SUM:
        return total
    terms = [_monomial(term) for term in total.args]
    variables = sorted({base for _, powers in terms for base in powers}, key=sp.default_sort_key)
    degree = max(sum(powers.values()) for _, powers in terms)
    is_polynomial = all(isinstance(variable, sp.Symbol | sp.Indexed) for variable in variables)
    if not is_polynomial or len(variables) > MAX_VARIABLES or degree > MAX_DEGREE or not total.is_commutative:
        return total
    ring = fmpq_mpoly_ctx.get(("x", len(variables)), "lex")
    coefficients: dict[tuple[int, ...], Any] = defaultdict(fmpq)
    for number, powers in terms:
        coefficients[tuple(powers.get(variable, 0) for variable in variables)] += fmpq(number.p, number.q)
    polynomial = ring.from_dict(coefficients)
    splits = [_split(polynomial, family) for family in [set(), *_families(variables)[:MAX_SPLITS]]]
    best = min(splits, key=_size)
    if 2 * _size(best) > len(total.args):
        return total

    def written(factor: Polynomial) -> sp.Expr:
        parts = [
            sp.Mul(sympy_rational(number), *map(sp.Pow, variables, map(int, powers)))
            for powers, number in factor.terms()
        ]
        return name(sp.Add(*parts)) if len(parts) > 2 else sp.Add(*parts)

    return sp.Add(*(sp.Mul(*(written(factor) ** power for factor, power in product)) for product in best))


def _monomial(term: sp.Expr) -> tuple[sp.Rational, dict[sp.Expr, int]]:
    number, rest = term.as_coeff_Mul(rational=True)
    powers: dict[sp.Expr, int] = defaultdict(int)
    for factor in () if rest == 1 else sp.Mul.make_args(rest):
        base, power = (
            factor.args if factor.is_Pow and factor.exp.is_Integer and factor.exp > 0 else (factor, 1)
        )
        powers[base] += int(power)
    return number, powers


def _families(variables: list[sp.Expr]) -> list[set[int]]:
    """The positions of variables whose names start alike, such as a layer's weights; shortest start first."""
    families = defaultdict(set)
    for position, variable in enumerate(variables):
        words = re.findall(r"[^\W\d_]+|\d+", str(variable))
        for length in (1, 2):
            families[length, *words[:length]].add(position)
    distinct = {tuple(sorted(families[key])): None for key in sorted(families)}
    return [set(family) for family in distinct]


def _split(polynomial: Polynomial, family: set[int]) -> list[list[tuple[Polynomial, int]]]:
    """One product of powers for each monomial in the family's variables."""
    ring = polynomial.context()
    groups: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = defaultdict(dict)
    for powers, number in polynomial.terms():
        groups[tuple(powers[position] for position in sorted(family))][powers] = number
    factorizations = [ring.from_dict(group).factor() for group in groups.values()]
    return [
        [(ring.constant(content), 1), *((factor, int(power)) for factor, power in factors)]
        for content, factors in factorizations
    ]


def _size(products: list[list[tuple[Polynomial, int]]]) -> int:
    distinct = {str(factor): len(factor) for product in products for factor, _ in product if len(factor) > 1}
    return len(products) + sum(distinct.values())
