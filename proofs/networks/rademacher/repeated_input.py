"""Every example is the same number, so a path's sum is a signed count of the examples that it is open for.

The functions give the mean of the greatest |count|: exactly, or as a ball at the current ``flint_precision``.
"""

import math
from collections.abc import Iterator
from itertools import accumulate, zip_longest
from typing import Any

from flint import arb, ctx, fmpq, fmpz, fmpz_poly

from proofs.networks.rademacher.budget import POWERS_PER_PRODUCT, Budget, long_cost


def on_one_path(n: int, survival: fmpq, budget: Budget, *, exact: bool) -> Any:
    """Σⱼ P(j examples survive) · E|ε₁ + … + εⱼ|, by Horner's rule. That mean grows only after an even j.

    A ball sums only the j within ``reach`` of their mean, and Hoeffding's inequality bounds the rest.
    """
    reach = n if exact else math.isqrt(n * (ctx.prec + n.bit_length()) // 2) + 1
    middle = int((n * survival).floor())
    low, high = max(1, middle - reach), min(n, middle + reach)
    budget.spend((high - low + 1) * (4 + exact * min(n, 10**12) * survival.height_bits() // 5_000))
    number, choose = (fmpq, fmpz.bin_uiui) if exact else (arb, arb.bin_uiui)

    def mean_size(j: int) -> Any:
        return j * choose(j - 1, (j - 1) // 2) / number(2) ** (j - 1)

    if survival in (0, 1):
        return survival * mean_size(n)
    odds, total = number(survival / (1 - survival)), number(1)
    for j in range(high - 1, low - 1, -1):
        total = 1 + total * (odds * fmpq(n - j, j + j % 2))
    total *= choose(n, low) * number(survival) ** low * number(1 - survival) ** (n - low) * mean_size(low)
    if (low, high) != (1, n):
        total += arb(0, 1) * 2 * n * arb(fmpq(-2 * reach**2, n)).exp()
    return total


def over_one_layer(n: int, shared: fmpq, own: fmpq, width: int, budget: Budget, *, exact: bool) -> Any:
    """An example reaches the layer at the rate ``shared``, and then passes each unit at the rate ``own``."""
    conditions = (n // 2 + 1) * (1 if shared == 1 else n // 2 + 1)
    bits = (n if shared == 1 else 3 * n // 4 + 1) * own.height_bits()
    powers = long_cost(bits * width) / POWERS_PER_PRODUCT if exact else 3
    budget.spend(conditions * (n if shared == 1 else 2 * n // 3 + 1) * int(1 + long_cost(bits) + powers))
    number = fmpq if exact else arb
    total, growth = number(0), (fmpz(own.q) ** width if exact else 1)
    # Horner's rule in ``growth`` keeps one denominator, as reducing long fractions is slow.
    sums, weight = fmpz(0) if exact else arb(0), 2 * shared.q
    for arrived in range(n if shared == 1 else 0, n + 1):
        chance = math.comb(n, arrived) * shared.p**arrived * (2 * (shared.q - shared.p)) ** (n - arrived)
        outcomes, steps, below = own.q**arrived, fmpz(0), 0
        for ways, counts in _conditions(arrived, own):
            steps += ways * len(counts)
            below += ways * sum((count if exact else arb(count) / outcomes) ** width for count in counts)
        total += chance * steps
        sums = sums * growth + chance * below
    return (total - number(sums) / growth**n) / weight**n


def _conditions(arrived: int, own: fmpq) -> Iterator[tuple[int, list[fmpz]]]:
    """The number of ways to each split of the signs, and for v = 0, 1, … the weight of |count| ≤ v."""
    passed, stopped = own.p, own.q - own.p
    for minus in range(arrived // 2 + 1):
        plus = arrived - minus
        law = (fmpz_poly([stopped, passed]) ** plus * fmpz_poly([passed, stopped]) ** minus).coeffs()
        law += [fmpz(0)] * (arrived + 1 - len(law))
        folded = zip_longest(law[minus:-1], [0, *reversed(law[:minus])], fillvalue=0)
        yield math.comb(arrived, minus) * (1 + (plus != minus)), list(accumulate(map(sum, folded)))[:plus]
