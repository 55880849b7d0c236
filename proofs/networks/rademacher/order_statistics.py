"""The mean of the greatest of m independent values: Σ vₜ (Fₜᵐ − Fₜ₋₁ᵐ), so m is only an exponent."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any

import sympy as sp
from flint import arb, fmpq, fmpz

from proofs.evaluate.reals import real_value
from proofs.networks.rademacher.budget import POWERS_PER_PRODUCT, Budget, product_cost
from proofs.networks.rademacher.laws import Law, Probability
from proofs.networks.rademacher.paths import Conditional
from proofs.networks.rademacher.results import root

Value = Callable[[sp.Expr], sp.Expr]
"""A function that does not decrease, applied to each supremum."""

_ROOT_COST = 300


def mean_maximum(
    conditional: Conditional, width: int, value: Value | None, budget: Budget
) -> dict[sp.Expr, Probability]:
    """The mean of the greatest of ``width`` suprema, as the coefficient of each irrational."""
    laws = []
    squares: set[Any] = set()
    for chance, law in conditional:
        budget.spend(len(law) * (5 + max(product_cost(p, width) for p in law.values()) / POWERS_PER_PRODUCT))
        laws.append((chance, law))
        squares.update(law)
    budget.spend_once(len(squares) * _ROOT_COST * (1 if value is None else 30))
    values = {square: _split(square, value) for square in squares}
    terms: dict[sp.Expr, list[tuple[Probability, Probability]]] = defaultdict(list)
    for chance, law in laws:
        for square, following, cumulative in _steps(law):
            here, above = values[square], values.get(following, {})
            for factor in here.keys() | above.keys():
                terms[factor].append((chance * (here.get(factor, 0) - above.get(factor, 0)), cumulative))
    return {factor: _sum_of_powers(pairs, width) for factor, pairs in terms.items()}


def mean_maximum_in_balls(conditional: Conditional, width: int, value: Value | None, budget: Budget) -> arb:
    """The same mean at the current ``flint_precision``, for which the width costs next to nothing."""
    total, values = arb(0), {None: arb(0)}
    for chance, law in conditional:
        fresh = law.keys() - values.keys()
        budget.spend(5 * len(law))
        budget.spend_once(len(fresh) * (5 if value is None else 30 * _ROOT_COST))
        for square in fresh:
            plain = arb(_fraction(square)).sqrt()
            values[square] = plain if value is None else arb(real_value(_applied(value, square)))
        total += chance * sum(
            (values[square] - values[following]) * arb(cumulative) ** width
            for square, following, cumulative in _steps(law)
        )
    return total


def _steps(law: Law) -> Iterator[tuple[Any, Any, Probability]]:
    """Each square, the next one up or None, and the probability of at most the first."""
    ordered = sorted(law)
    return zip(ordered, [*ordered[1:], None], accumulate(map(law.get, ordered)), strict=True)


def _fraction(square: Any) -> fmpq:
    return fmpq(*map(int, square.as_integer_ratio()))


def _applied(value: Value, square: Any) -> sp.Expr:
    return value(sp.sqrt(sp.Rational(*map(int, square.as_integer_ratio()))))


def _split(square: Any, value: Value | None) -> dict[sp.Expr, fmpq]:
    if value is None:
        return dict([root(_fraction(square))])
    parts = (term.as_coeff_Mul() for term in sp.Add.make_args(_applied(value, square)))
    return {factor: fmpq(coefficient.p, coefficient.q) for coefficient, factor in parts}


def _sum_of_powers(pairs: Sequence[tuple[Probability, Probability]], power: int) -> Probability:
    """Σ weight · baseᵖᵒʷᵉʳ. Fractions are summed over one denominator, as reducing long ones is slow."""
    if power == 1 or not all(isinstance(part, fmpq) for pair in pairs for part in pair):
        return sum(weight * base**power for weight, base in pairs)
    scale = fmpz(1)
    for weight, _ in pairs:
        scale = scale.lcm(weight.q)
    numerators: dict[int, Any] = defaultdict(fmpz)
    for weight, base in pairs:
        numerators[int(base.q)] += weight.p * (scale // weight.q) * (base.p**power if base.p != 1 else 1)
    total, common = fmpz(0), 1
    for denominator in sorted(numerators):
        larger = math.lcm(common, denominator)
        total = total * _power(larger // common, power) + numerators[denominator] * _power(
            larger // denominator, power
        )
        common = larger
    return fmpq(total, scale * _power(common, power))


def _power(base: int, power: int) -> fmpz:
    return fmpz(base) ** power if base != 1 else fmpz(1)
