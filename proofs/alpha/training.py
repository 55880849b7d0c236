"""The training error for large n and p, with any class sizes.

Leaving example i out, (1 + δ) yᵢ wᵀxᵢ = δ(1 − yᵢȳ) + yᵢ xᵢᵀw₋ᵢ. The weights w₋ᵢ are their mean v plus
noise that is spread over all p features, so given the example's own mask the score is normal. The few large
entries of v do not average that mask out: the score is a mixture.
"""

from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp
from flint import arb, fmpq
from numpy.typing import NDArray

from proofs.alpha import limit
from proofs.alpha.definitions import CORRECTED, R, j, mu, over_entries
from proofs.alpha.named_values import flint_inputs
from proofs.alpha.printed import train_mean
from proofs.alpha.setting import Array, Setting
from proofs.errors import LimitError, PrecisionError
from proofs.evaluate.arithmetics import BALLS, NUMPY
from proofs.evaluate.reals import with_rising_precision

label = sp.Symbol("y", real=True)
scale, noise, offset, centring = sp.symbols("s omega t t_0", real=True)
weight, shift, variance = (sp.IndexedBase(name, real=True)[j] for name in "vhg")
train_variance = sp.Symbol("Vbar", real=True)

SCORE = CORRECTED | {
    scale: limit.keep / sp.sqrt(limit.a),
    # m is Σ vⱼμⱼ, and the part of ν that s₂ leaves is ν − Σ vⱼ².
    weight: limit.DEFINITIONS[limit.m].xreplace({limit.s1: R * mu[j]}),
    noise: sp.sqrt(limit.DEFINITIONS[limit.nu].xreplace({limit.s2: 0})),
    shift: weight * (mu[j] - label * limit.alpha) / (scale * noise),
    variance: (weight / (scale * noise)) ** 2,
    centring: over_entries(weight * (limit.alpha - limit.imbalance * mu[j])),
    offset: (limit.delta * (1 - label * limit.imbalance) + label * limit.keep * centring / scale) / noise,
}
"""Up to a positive factor, y times the score of a training example is t + Σ Bⱼhⱼ + √(1 + Σ Bⱼgⱼ) Z."""

_kept = sp.IndexedBase("B")[j]
ERROR_GIVEN_MASKS = limit.ERROR_OF_MARGIN.xreplace(
    {limit.margin: (offset + over_entries(_kept * shift)) / sp.sqrt(1 + over_entries(_kept * variance))}
)

MOMENTS = CORRECTED | {
    train_mean: (limit.delta + sp.sqrt(limit.a) * limit.m) / (1 + limit.delta),
    train_variance: (limit.a * limit.s3 + limit.tau) / (limit.G * limit.N**2),
}
"""The mean and the variance of a training example's score, for equal classes."""

_WITHOUT_MU = SCORE.needed_for(limit.G, limit.kappa, limit.a, limit.b)
_FLOAT_BITS = 50


def training_error(setting: Setting, alpha: float | Fraction) -> float:
    """The share of training scores with the wrong sign."""
    from proofs.alpha.mixture import Mixture  # which loads SciPy, while the catalog needs only the formulas

    parameters, keep = flint_inputs(setting, Fraction(alpha)), setting.keep
    values, counts = setting.entries.distinct
    values, counts = values[values != 0], counts[values != 0]
    error = 0.0
    for y in (-1, 1):
        start, shifts, variances = _score(parameters | {label: fmpq(y)}, values, counts)
        mixture = Mixture(float(start), shifts, variances, counts.astype(float), float(keep), float(1 - keep))
        try:
            with np.errstate(over="raise", invalid="raise", under="ignore"):
                error += float((1 + y * setting.imbalance) / 2) * mixture.below_zero()
        except (FloatingPointError, OverflowError):
            raise _too_extreme() from None
    return error


def _too_extreme() -> LimitError:
    return LimitError(
        "The training error is computed in floats, and this mu, keep, ridge and alpha overflow them."
    )


def _score(parameters: dict[sp.Expr, Any], values: Array, counts: NDArray[np.int64]) -> list[Any]:
    """t, h and g as floats. What may cancel is found in balls, as is the rest if floats overflow."""

    def compute() -> list[Any]:
        scalars = _WITHOUT_MU.values(parameters, counts, BALLS)
        if any(isinstance(x, arb) and x.rel_accuracy_bits() < _FLOAT_BITS for x in scalars.values()):
            raise PrecisionError("The balls are wider than a float's rounding.")
        floats = {name: np.float64(float(arb(x))) for name, x in scalars.items()}
        try:
            if any(x != 0 and not 1e-300 < abs(floats[name]) < 1e300 for name, x in scalars.items()):
                raise FloatingPointError
            with np.errstate(all="raise"):
                found = SCORE.values(floats | {mu[j]: values}, counts, NUMPY)
        except FloatingPointError:
            balls = np.fromiter(map(arb, values.tolist()), dtype=object)
            found = SCORE.values(scalars | {mu[j]: balls}, counts.astype(object), BALLS)
        return [np.asarray(found[name]).astype(float) for name in (offset, shift, variance)]

    score = with_rising_precision(compute)
    if not all(np.isfinite(part).all() for part in score):
        raise _too_extreme()
    return score
