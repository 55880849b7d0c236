"""What tuning the ridge gives, alone or together with α."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache

from flint import arb

from proofs.alpha import balls, limit
from proofs.alpha.curves import curve
from proofs.alpha.digits import Number
from proofs.alpha.floats import DIGITS
from proofs.alpha.optimum import Optimum, optimal_alpha
from proofs.alpha.setting import MAX_EXPONENT, Setting
from proofs.evaluate.arithmetics import BALLS
from proofs.evaluate.precision import mp_context
from proofs.evaluate.program import Program

NEAR = 1.01
RIDGE_EXPONENTS = range(-12, 13)
"""The joint search scans these powers of ten, and refines the best."""


@dataclass(frozen=True)
class TunedRidge:
    """At α = 0 the error is least as the ridge grows without bound, and ``error`` is that least value.

    ``ridge`` is a power of ten that comes within 1% of it, or infinity if none up to 10³⁰⁰ does.
    """

    error: Number
    ridge: float


@dataclass(frozen=True)
class JointOptimum:
    """The best α and ridge together. An infinite ``ridge`` means that larger is always better.

    ``certified`` is true where α = 0 is best by a theorem, and false where a numerical search decided.
    """

    alpha: float
    ridge: float
    error: Number
    certified: bool


def _least_error_at_zero(setting: Setting, digits: int) -> Number:
    program = Program([balls.in_constants(limit.TUNED_MARGIN)], [limit.norm_squared, *balls.CONSTANTS], BALLS)

    def compute() -> list[arb]:
        norm = sum(count * arb(value) ** 2 for value, count in setting.entries.exact)
        margin = program(norm, *balls.constants(setting))[0] if setting.entries.exact else arb(0)
        return [balls.error_of_margin(margin)]

    return balls.to_digits(compute, digits)[0]


def tuned_ridge(setting: Setting, digits: int) -> TunedRidge:
    context = mp_context(DIGITS)
    least = _least_error_at_zero(setting, digits)

    def is_near(exponent: int) -> bool:
        error = curve(setting.replace(ridge=10**exponent), limit.TEST_ERROR, 0, None)
        return bool(context.mpf(error) <= context.mpf(least) * NEAR)

    exponents = range(MAX_EXPONENT + 1)
    # Ordinary models need a small ridge, and a huge one takes the slower ball arithmetic.
    exponents = exponents[: RIDGE_EXPONENTS.stop] if is_near(RIDGE_EXPONENTS[-1]) else exponents
    exponent = bisect_left(exponents, True, key=is_near)
    return TunedRidge(least, math.inf if exponent > MAX_EXPONENT else 10.0**exponent)


def joint_optimum(setting: Setting) -> JointOptimum:
    from scipy.optimize import minimize_scalar  # slow to import

    least = _least_error_at_zero(setting, DIGITS)
    if not setting.imbalance or not setting.alpha_matters:
        return JointOptimum(0.0, math.inf, least, certified=True)
    context = mp_context(DIGITS)

    @cache
    def best_at(exponent: float) -> Optimum:
        return optimal_alpha(setting.replace(ridge=10.0**exponent), DIGITS, certify=False)

    def shortfall(exponent: float) -> float:
        """Rises with the error, and stays in a float's range however small the error is."""
        return -float(context.log(-context.log(best_at(exponent).error)))

    # Far above every μ_j², a ridge is as good as an infinite one.
    enough = 2 * math.log10(1 + abs(setting.entries.floats).max()) + 3
    scanned = min((exponent for exponent in RIDGE_EXPONENTS if exponent <= enough), key=shortfall)
    bounds = max(scanned - 1, RIDGE_EXPONENTS[0]), min(scanned + 1, RIDGE_EXPONENTS[-1])
    refined = minimize_scalar(shortfall, bounds=bounds, method="bounded", options={"xatol": 1e-3}).x
    best = best_at(min(scanned, float(refined), key=shortfall))
    if not context.log(context.fdiv(least, best.error)) > 10.0 ** (1 - best.error.digits):
        return JointOptimum(0.0, math.inf, least, certified=False)
    return JointOptimum(float(str(best.alpha)), float(best.model.ridge), best.error, certified=False)
