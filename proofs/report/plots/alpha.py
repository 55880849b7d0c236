"""The error against α, and what α gains."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from proofs.alpha import limit
from proofs.alpha.curves import float_alphas
from proofs.alpha.model import AlphaModel
from proofs.alpha.named_values import float_curve
from proofs.alpha.optimum import Optimum
from proofs.alpha.printed import TRAINING_ERROR, Fix, printed
from proofs.alpha.setting import Array
from proofs.errors import InputError, LimitError
from proofs.evaluate.precision import mp_context
from proofs.exact import whole
from proofs.parallel import Progress
from proofs.report.plots import style

CURVE_POINTS = 121
SIMULATED_POINTS = 11
KEEPS = ("0.1", "0.25", "0.5", "0.75", "0.9")
RIDGES = ("0.001", "0.01", "0.1", "0.3", "1", "3", "10")

_DIGITS = 6
_MOST_LABELS = 10
_ERRORS = {"test": "test error", "train": "training error"}
_LOWEST_GUIDE = 1e-3
"""A guide line below this share of the curve's least value would flatten the curve."""


def alpha_error(
    model: AlphaModel,
    *,
    error: str = "test",
    alphas: Any = None,
    printed: bool = True,
    trials: int = 40,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    ax: Any = None,
) -> Any:
    """The ``"test"`` or ``"train"`` error against α: the paper's Figure 2, corrected and as ``printed``.

    With ``error="both"``, ``ax`` and the result are a pair of axes. The dots are means over ``trials``
    simulated training sets (0 for none), with bars of two standard errors. By default ``alphas`` reach well
    past the best α, which is marked.
    """
    if error not in (*_ERRORS, "both"):
        raise InputError(f'error must be "test", "train" or "both", not {error!r}.')
    best = _checked(model).optimal_alpha(_DIGITS)
    grid = _around(best) if alphas is None else np.unique(float_alphas(style.listed(alphas, "alphas")))
    kinds = list(_ERRORS) if error == "both" else [error]
    curves = {kind: getattr(model, f"{kind}_error")(np.append(grid, float(best.alpha))) for kind in kinds}
    points, runs = np.unique(np.linspace(grid[0], grid[-1], SIMULATED_POINTS)), None
    if whole(trials, "trials", minimum=0):
        runs = model.simulate(points, trials=trials, seed=seed, n_jobs=n_jobs, progress=progress)

    panels = style.pair_of_axes(ax) if error == "both" else (style.axes(ax),)
    for panel, (kind, values) in zip(panels, curves.items(), strict=True):
        panel.plot(grid, values[:-1], label="corrected", **style.CORRECTED)
        if printed:
            _draw_printed(panel, model, grid, kind)
        if grid[0] <= float(best.alpha) <= grid[-1]:
            panel.plot(
                float(best.alpha), values[-1], label=f"best α in the limit: {best.alpha:.4g}", **style.STAR
            )
        if runs is not None:
            mean = getattr(runs, f"{kind}_error")
            panel.errorbar(points, mean.value, 2 * mean.stderr, label="simulated, ± 2 s.e.", **style.DOTS)
        if kind == "test" and values[:-1].max() > 0:
            panel.set_yscale("log")
            _draw_tuned_ridge(panel, best, values.min())
        elif panel.get_ylim()[0] < 0:
            panel.set_ylim(bottom=0)
        style.finish(panel, x="α", y=_ERRORS[kind])
    return panels if error == "both" else panels[0]


def _checked(model: AlphaModel) -> AlphaModel:
    if not isinstance(model, AlphaModel):
        raise InputError(
            f"model must be an AlphaModel made from mu, not a {type(model).__name__}; for data, use alpha_on_data."
        )
    return model


def _around(best: Optimum) -> Array:
    reach = math.ceil(max(4.5 * abs(float(best.alpha)), 4))
    return np.linspace(-reach if best.tie == "none" else 0, reach, CURVE_POINTS)


def _draw_tuned_ridge(ax: Axes, best: Optimum, least: float) -> None:
    error = best.tuned_ridge.error
    if float(error) > _LOWEST_GUIDE * least:
        ax.axhline(float(error), label="α = 0 with a tuned ridge", **style.GUIDE)
    else:
        ax.plot([], [], label=f"tuned ridge: {error:.1g}, off scale", **style.GUIDE)


def _draw_printed(ax: Axes, model: AlphaModel, grid: Array, error: str) -> None:
    formula = limit.TEST_ERROR if error == "test" else TRAINING_ERROR
    values = float_curve(printed(), formula, model, grid)
    label = "as printed" if np.isfinite(values).all() else "as printed, where defined"
    ax.plot(grid, values, label=label, **style.PRINTED)
    if error == "test":
        squared = float_curve(printed(Fix.SQUARE), formula, model, grid)
        ax.plot(grid, squared, label="printed, with the square in ν", zorder=1, **style.REPAIRED)


def alpha_gain(
    model: AlphaModel,
    *,
    keep: Any = None,
    drop: Any = None,
    ridge: Any = RIDGES,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The share of the limiting test error at α = 0 that the best α removes, for each keep and ridge listed.

    In a grid of up to ten by ten, each cell shows its best α.
    """
    if keep is not None and drop is not None:
        raise InputError("Give keep or drop, not both.")
    name, given = ("keep", KEEPS if keep is None else keep) if drop is None else ("drop", drop)
    rates, ridges = style.listed(given, name), style.listed(ridge, "ridge")
    if len(rates) * len(ridges) > style.MAX_POINTS:
        raise LimitError(f"{name} and ridge make more than the limit of {style.MAX_POINTS:,} cells.")
    grid: dict[str, Any] = {name: rates, "ridge": ridges}
    results = _checked(model).sweep(**grid, digits=_DIGITS, n_jobs=n_jobs, progress=progress)
    ratios = [float(mp_context(_DIGITS + 3).fdiv(best.error, best.error_at_zero)) for best in results]
    gains = 1 - np.reshape(ratios, (len(rates), len(ridges)))

    ax = style.axes(ax)
    image = ax.imshow(gains, origin="lower", aspect="auto", cmap="Blues", vmin=0, vmax=1)
    ax.figure.colorbar(image, ax=ax, format=PercentFormatter(1), label="test error removed by the best α")
    if max(gains.shape) <= _MOST_LABELS:
        for ((row, column), gain), best in zip(np.ndenumerate(gains), results, strict=True):
            text = "any α" if best.tie == "all" else f"α={float(best.alpha):.2g}"
            color = "white" if gain > 0.6 else "black"
            ax.text(column, row, f"{text}\n{gain:.0%}", ha="center", va="center", fontsize=7, color=color)
    kept = [best.model.keep for best in results[:: len(ridges)]]
    _label(ax.xaxis, [best.model.ridge for best in results[: len(ridges)]], "ridge γ")
    _label(ax.yaxis, kept if name == "keep" else [1 - x for x in kept], f"{name} probability")
    return ax


def _label(axis: Any, values: list[Any], title: str) -> None:
    places = range(0, len(values), math.ceil(len(values) / _MOST_LABELS))
    axis.set_ticks(places, [f"{float(values[place]):.3g}" for place in places])
    axis.set_label_text(title)
