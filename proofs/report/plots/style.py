"""What the figures share."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from proofs.errors import InputError, LimitError

PANEL_INCHES = (5.2, 4.2)
MAX_POINTS = 2_500
"""The most values on an axis, and the most cells in a grid."""

# Colours that stay distinct for colour-blind readers; line styles tell the curves apart in print.
CORRECTED: dict[str, Any] = {"color": "#0072B2", "linestyle": "-"}
PRINTED: dict[str, Any] = {"color": "#D55E00", "linestyle": "--"}
REPAIRED: dict[str, Any] = {"color": "#E69F00", "linestyle": "-."}
GUIDE: dict[str, Any] = {"color": "#009E73", "linestyle": ":"}
MEASURED = "black"
STAR: dict[str, Any] = CORRECTED | {
    "linestyle": "",
    "marker": "*",
    "markersize": 13,
    "markerfacecolor": "white",
}
DOTS: dict[str, Any] = {"fmt": "o", "markersize": 3, "capsize": 2, "color": MEASURED, "zorder": 3}


def _new_axes(count: int) -> tuple[Axes, ...]:
    from matplotlib import pyplot  # which picks a backend, so only when it is needed

    return panels(pyplot.figure(), count)


def panels(figure: Figure, count: int) -> tuple[Axes, ...]:
    """Size an empty figure for ``count`` axes side by side, and make them."""
    figure.set_size_inches(PANEL_INCHES[0] * count, PANEL_INCHES[1])
    figure.set_layout_engine("constrained")
    return tuple(figure.subplots(1, count, squeeze=False).flat)


def axes(ax: Axes | None) -> Axes:
    if ax is not None and not isinstance(ax, Axes):
        raise InputError(f"ax must be one Matplotlib Axes, not a {type(ax).__name__}.")
    return ax or _new_axes(1)[0]


def pair_of_axes(ax: Any) -> tuple[Axes, ...]:
    if ax is not None and np.shape(ax) != (2,):
        raise InputError("ax must be a pair of Matplotlib Axes, one for each error.")
    return _new_axes(2) if ax is None else tuple(map(axes, ax))


def is_list(values: Any) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, str) and getattr(values, "ndim", 1) > 0


def listed(values: Any, name: str) -> list[Any]:
    found = list(islice(values, MAX_POINTS + 1)) if is_list(values) else [values]
    if not found:
        raise InputError(f"{name} is empty; give at least one value.")
    if len(found) > MAX_POINTS:
        raise LimitError(f"{name} is past the limit of {MAX_POINTS:,} values in a figure.")
    return found


def finish(ax: Axes, *, x: str, y: str) -> None:
    """Labels, and a legend above the axes, where it hides no curve."""
    ax.set(xlabel=x, ylabel=y)
    ax.grid(alpha=0.25)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, fontsize="small", frameon=False)
