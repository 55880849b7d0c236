"""The α at which the formula predicts the least error."""

import numpy as np
from scipy.optimize import minimize_scalar

from proofs.alpha.data.examples import Examples
from proofs.alpha.data.result import Dip
from proofs.alpha.data.theory import Prediction, Theory

MAX_FEATURE_MEANS = 32
EVEN_POINTS = 5
REACH = np.array([0.5, 2.0])
"""How far past the feature means the scan starts, in standard deviations of a feature."""
MAX_EXTENSIONS = 8
REFINED_DIPS = 3
TIED_STDERRS = 0.25
"""Dips whose errors differ by less than this many standard errors are tied: only chance orders them."""
TOLERANCE = 0.01
"""α is located to about this share of the scan's spacing, far finer than the data can tell."""


def best_alpha(
    examples: Examples, theory: Theory, *, keep: float, ridge: float
) -> tuple[float, tuple[Dip, ...]]:
    """Scan the data's own scale, and refine the deepest dips. Gives the α chosen, and those dips.

    Of dips that are tied, it chooses the nearest to 0.
    """
    seen: dict[float, Prediction] = {}

    def log_error(alpha: float) -> float:
        if alpha not in seen:
            nearest = min(seen, key=lambda other: abs(other - alpha), default=None)
            start = None if nearest is None else seen[nearest].delta
            seen[alpha] = theory.predict(alpha, keep=keep, ridge=ridge, start=start)
        return seen[alpha].log_error

    def best() -> float:
        return min(seen, key=lambda alpha: (log_error(alpha), abs(alpha)))

    def dips() -> list[tuple[float, float, float]]:
        grid = sorted(seen)
        return [
            (low, middle, high)
            for low, middle, high in zip(grid, grid[1:], grid[2:], strict=False)
            if log_error(low) > log_error(middle) < log_error(high)
        ]

    for alpha in _scan(examples, theory):
        log_error(alpha)
    for _ in range(MAX_EXTENSIONS):
        if min(seen) < best() < max(seen):
            break
        log_error(best() + (max(seen) - min(seen)) * np.sign(best()))
    for low, middle, high in sorted(dips(), key=lambda dip: log_error(dip[1]))[:REFINED_DIPS]:
        # Brent's tolerance is relative, so it searches a variable that is 1 at the dip.
        step = min(middle - low, high - middle)
        bracket = {1 + (alpha - middle) / step: alpha for alpha in (low, middle, high)}
        minimize_scalar(
            lambda t, known, origin, unit: log_error(known.get(t, origin + (t - 1) * unit)),
            bracket=tuple(bracket),
            args=(bracket, middle, step),
            options={"xtol": TOLERANCE},
        )
    least = np.exp(log_error(best()))
    level = least + TIED_STDERRS * np.sqrt(least * (1 - least) / len(examples.classes))
    tied = [middle for _, middle, _ in dips() if np.exp(log_error(middle)) < level]
    deepest = sorted((middle for _, middle, _ in dips()), key=log_error)[:REFINED_DIPS]
    found = (Dip(float(alpha), float(np.exp(log_error(alpha)))) for alpha in sorted({*tied, *deepest}))
    return float(min([best(), *tied], key=abs)), tuple(found)


def _scan(examples: Examples, theory: Theory) -> list[float]:
    """Dropout harms a feature least when α is at its mean, so each may make a dip as wide as its spread."""
    means = examples.feature_means
    between = examples.means.var(axis=0)
    variances = theory.covariances.variances.mean(axis=0) + between
    reach = np.sqrt(variances.mean()) * REACH
    low, high = min(means.min(), 0), max(means.max(), 0)
    varying = np.flatnonzero(variances)
    telling = varying[np.argsort(-between[varying] / variances[varying], kind="stable")]
    wanted = [
        *zip(means[telling], np.sqrt(variances[telling]) / 2, strict=True),
        *((alpha, (high - low) / EVEN_POINTS / 2) for alpha in np.linspace(low, high, EVEN_POINTS)),
    ]
    points = [0.0, *(low - reach), *(high + reach)]
    most = len(points) + MAX_FEATURE_MEANS
    for index, (alpha, width) in enumerate(wanted):
        room = len(points) < most or index >= len(telling)
        if room and all(abs(alpha - point) > width for point in points):
            points.append(alpha)
    return sorted(set(points))
