"""Exact Rademacher complexity against the printed and the corrected bounds."""

from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from proofs.errors import InputError, LimitError
from proofs.exact import entries_of, rational, whole
from proofs.networks import bounds
from proofs.networks.function_class import within_depth
from proofs.networks.rademacher import Enclosure
from proofs.networks.rademacher import rademacher as exact_complexity
from proofs.parallel import Progress, run_tasks
from proofs.report.plots import style

_AXES = {"width": "width", "depth": "hidden layers", "keep": "keep probability", "drop": "drop probability"}


def rademacher(
    sample: Any,
    *,
    width: Any,
    depth: Any = 1,
    activation: Any,
    dropout: str,
    keep: Any = None,
    drop: Any = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The complexity on ``sample`` and its bounds, for ``depth`` hidden layers of one ``width``; radii are 1.

    Exactly one of ``width``, ``depth``, ``keep`` and ``drop`` is a list, which becomes the horizontal axis.
    Where the complexity is known only to lie in an interval, a bar shows that interval. Where it is
    past the limit of exact work, only the bounds are drawn, and the legend says so.
    """
    given = {"width": width, "depth": depth, "keep": keep, "drop": drop}
    varying = [name for name, value in given.items() if style.is_list(value)]
    if len(varying) != 1:
        raise InputError("Give a list for exactly one of width, depth, keep and drop; it becomes the axis.")
    (name,) = varying
    points = sorted(rational(value, name) for value in style.listed(given[name], name))
    task = partial(_figures, sample, {"activation": activation, "dropout": dropout})
    rows = run_tasks(task, [given | {name: point} for point in points], n_jobs=n_jobs, progress=progress)
    x, (lower, upper, printed, corrected) = np.array(points, dtype=float), np.transpose(rows)

    ax = style.axes(ax)
    ax.plot(x, corrected, marker=".", label="corrected bound", **style.CORRECTED)
    exact, enclosed = lower == upper, lower < upper
    if exact.any():
        ax.plot(x[exact], lower[exact], "o", markersize=4, color=style.MEASURED, label="exact", zorder=3)
    if enclosed.any():
        middle, radius = (upper + lower)[enclosed] / 2, (upper - lower)[enclosed] / 2
        ax.errorbar(
            x[enclosed], middle, radius, fmt="none", capsize=3, color=style.MEASURED, label="enclosed"
        )
    if (beyond := np.isnan(lower)).any():
        label = "not computed: too much work"
        ax.plot(x[beyond], 0 * x[beyond], "x", color=style.MEASURED, clip_on=False, label=label)
    ax.plot(x, printed, marker=".", label="printed bound", **style.PRINTED)
    ax.set_ylim(bottom=0)
    if name == "width" and x[-1] >= 16 * x[0]:
        ax.set_xscale("log", base=2)
        ax.xaxis.set_major_formatter("{x:g}")
    elif name in ("width", "depth"):
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    style.finish(ax, x=_AXES[name], y="Rademacher complexity")
    return ax


def _figures(sample: Any, kind: dict[str, Any], point: dict[str, Any]) -> list[float]:
    """Both ends of the complexity, the printed bound and the corrected one."""
    widths = (whole(point["width"], "width"),) * within_depth(whole(point["depth"], "depth", minimum=0))
    rates = {name: rational(point[name], name) for name in ("keep", "drop") if point[name] is not None}
    family: dict[str, Any] = kind | rates | {"widths": widths}
    try:
        value = exact_complexity(sample, **family)
    except LimitError:
        value = sp.nan
    rows = entries_of(sample, "sample")
    radius = sp.sqrt(sp.Rational(max(sum(rational(x, "sample") ** 2 for x in row) for row in rows)))
    limits = [
        bound(n=len(rows), input_radius=radius, **family) for bound in (bounds.printed, bounds.corrected)
    ]
    return [
        float(number) for number in (*(value if isinstance(value, Enclosure) else (value, value)), *limits)
    ]
