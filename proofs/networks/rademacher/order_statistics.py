"""The mean of the greatest of m independent values: Σ vₜ (Fₜᵐ − Fₜ₋₁ᵐ), so m is only an exponent."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import sympy as sp
from flint import fmpq, fmpz

from proofs.networks.rademacher.budget import Budget, product_cost
from proofs.networks.rademacher.laws import Probability
from proofs.networks.rademacher.paths import Conditional

_ROOT_COST = 1_000  # SymPy looks for square factors
_POWERS_PER_PRODUCT = 8  # a power of an integer needs no greatest common divisor


def mean_maximum(
    conditional: Conditional, width: int, value: Callable[[sp.Rational], sp.Expr], budget: Budget
) -> dict[sp.Expr, Probability]:
    """The mean of ``value`` of the greatest of ``width`` squares, as the coefficient of each irrational."""
    laws = []
    squares: set[Any] = set()
    for chance, law in conditional:
        budget.spend(len(law) * (3 + max(product_cost(p, width) for p in law.values()) / _POWERS_PER_PRODUCT))
        laws.append((chance, law))
        squares.update(law)
    budget.spend_once(len(squares) * _ROOT_COST)
    values = {square: _split(value(sp.Rational(*map(int, square.as_integer_ratio())))) for square in squares}
    terms: dict[sp.Expr, list[tuple[Probability, Probability]]] = defaultdict(list)
    for chance, law in laws:
        ordered, cumulative = sorted(law), fmpq(0)
        for square, following in zip(ordered, [*ordered[1:], None], strict=True):
            cumulative += law[square]
            here, above = values[square], values.get(following, {})
            for factor in here.keys() | above.keys():
                terms[factor].append((chance * (here.get(factor, 0) - above.get(factor, 0)), cumulative))
    return {factor: _sum_of_powers(pairs, width) for factor, pairs in terms.items()}


def _split(number: sp.Expr) -> dict[sp.Expr, fmpq]:
    parts = (term.as_coeff_Mul() for term in sp.Add.make_args(number))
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
