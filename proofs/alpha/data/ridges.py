"""The ridge with the least leave-one-out error."""

import numpy as np

from proofs.alpha.data.examples import MAX_MAGNITUDE, Array, Examples

STEPS_A_DECADE = 2
DECADES = 10


def ridge_grid(examples: Examples, keep: float, given: float) -> Array:
    """``given`` first, then a grid on the data's own scale, in order of distance from it.

    It reaches a ridge that outweighs the masked features, which gives the rule of the nearer class mean.
    """
    power = np.sum(examples.features.var(axis=0) + (1 - keep) * np.square(examples.feature_means))
    exponents = (
        np.ceil(np.log10(max(power, 1 / MAX_MAGNITUDE**2)))
        + 1
        - np.arange(DECADES * STEPS_A_DECADE + 1) / STEPS_A_DECADE
    )
    grid = 10**exponents
    return np.append(given, grid[np.argsort(np.abs(exponents - np.log10(given)), kind="stable")])


def tuned(wrong: Array, examples: Examples) -> tuple[int, Array]:
    """The index of the best ridge in (ridges × draws × rows) ``wrong``, and the mistakes to report for it.

    The least of many errors is optimistic, so each row is scored at the ridge that the other rows choose.
    """
    shares = wrong.mean(axis=1) * examples.weights
    totals = shares.sum(axis=1)
    # Rounding lets equal errors tie exactly, and the first of them is the nearest to the given ridge.
    choices = (totals[:, None] - shares).round(12).argmin(axis=0)
    return int(totals.round(12).argmin()), wrong[choices, :, np.arange(len(choices))].T
