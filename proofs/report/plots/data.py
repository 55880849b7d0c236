"""The error against α on the user's own examples."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from proofs.alpha.curves import float_alphas
from proofs.alpha.data.model import DataModel
from proofs.errors import InputError
from proofs.parallel import Progress
from proofs.report.plots import style

POINTS = 13


def alpha_on_data(
    model: DataModel,
    *,
    alphas: Any = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The leave-one-out error against α for a model from ``from_data``, beside the formula that chose α.

    By default ``alphas`` run from a little short of 0 to well past the chosen α, which is marked.
    """
    if not isinstance(model, DataModel):
        raise InputError(f"model must come from AlphaModel.from_data, not be a {type(model).__name__}.")
    best = model.optimal_alpha(n_jobs=n_jobs)
    if alphas is None:
        spread = np.median(model.examples.features.std(axis=0)) or 1.0
        alphas = np.copysign(max(abs(best.alpha), spread), best.alpha) * np.linspace(-0.5, 2.5, POINTS)
    grid = np.unique(float_alphas(style.listed(alphas, "alphas")))
    measured = model.simulate(grid, n_jobs=n_jobs, progress=progress).test_error

    ax = style.axes(ax)
    if best.predicted_error is not None:
        ax.plot(grid, model.predicted_error(grid), label="formula (optimistic)", **style.CORRECTED)
    if grid[0] <= best.alpha <= grid[-1]:
        ax.plot(best.alpha, best.error, label=f"chosen, α = {best.alpha:.3g}", **style.STAR)
    ax.axhline(best.tuned_ridge.error, label="α = 0 with a tuned ridge", **style.GUIDE)
    ax.axhline(best.feature_means.error, label="feature means", **style.REPAIRED)
    ax.errorbar(grid, measured.value, 2 * measured.stderr, label="leave-one-out, ± 2 s.e.", **style.DOTS)
    ax.set_ylim(bottom=0)
    style.finish(ax, x="α", y="test error")
    return ax
