"""A user's keep, ridge and α for a table of examples, checked and turned into floats."""

from typing import Any

import numpy as np

from proofs.alpha.data.examples import MAX_MAGNITUDE, Array
from proofs.alpha.data.training import Fill
from proofs.errors import InputError, LimitError
from proofs.exact import entries_of, keep_probability, positive, rational

MIN_KEEP = 1e-6


def checked_keep(keep: Any, drop: Any) -> float:
    probability = rational(keep_probability(keep, drop), "drop" if keep is None else "keep")
    if float(probability) < MIN_KEEP:
        raise InputError(f"keep (or 1 − drop) must be at least {MIN_KEEP:g}, not {float(probability):g}.")
    return float(probability)


def checked_ridge(ridge: Any) -> float:
    exact = positive(ridge, "ridge")
    if not 0.5 / MAX_MAGNITUDE <= exact <= MAX_MAGNITUDE:
        raise LimitError(f"ridge is outside the limits of {1 / MAX_MAGNITUDE:g} to {MAX_MAGNITUDE:g}.")
    return float(exact)


def checked_fill(alpha: Any, feature_means: Array) -> Fill:
    """``alpha`` is a number, one number a feature, or ``"mean"`` for each feature's mean."""
    if isinstance(alpha, str) and alpha == "mean":
        return feature_means
    entries = entries_of(alpha, "alpha")
    if entries.shape not in ((), feature_means.shape):
        raise InputError(
            f'alpha must be a number, "mean", or one number for each of the {len(feature_means):,} features.'
        )
    exact = [rational(entry, "alpha") for entry in entries.flat]
    if max(map(abs, exact)) > MAX_MAGNITUDE:
        raise LimitError(f"alpha is past the limit of ±{MAX_MAGNITUDE:g}.")
    return np.array(exact, dtype=float) if entries.ndim else float(exact[0])
