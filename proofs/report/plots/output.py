"""A network's exact output distribution against the normal law of the same mean and variance."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.special import ndtr

from proofs.errors import InputError
from proofs.networks.network import Network
from proofs.report.plots import style

_CURVE_POINTS = 400


def distribution(
    network: Network,
    x: Any,
    *,
    keep: Any = None,
    drop: Any = None,
    output: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The distribution function of the network's output at the input ``x``, and its normal approximation.

    The largest gap between the two is marked. ``output`` picks one of several outputs, counting from 0.
    """
    if not isinstance(network, Network):
        raise InputError(f"network must be a proofs.Network, not a {type(network).__name__}.")
    if output is None and network.widths[-1] > 1:
        raise InputError(
            f"output must pick one of the network's {network.widths[-1]} outputs (--index), from 0."
        )
    values, chances = _atoms(network.select(output or 0).distribution(x, keep=keep, drop=drop))
    below = np.concatenate([[0], np.cumsum(chances)])
    mean = chances @ values
    scale = np.abs(values - mean).max() if len(values) > 1 else 0
    deviation = scale * np.sqrt(chances @ ((values - mean) / scale) ** 2) if scale else 0
    margin = 3 * deviation or abs(mean) or 1
    low, high = min(values[0] - margin / 10, mean - margin), max(values[-1] + margin / 10, mean + margin)

    ax = style.axes(ax)
    label = f"exact: {len(values):,} value{'s' * (len(values) != 1)}"
    ax.step([low, *values, high], [*below, 1], where="post", label=label, color=style.MEASURED)
    if deviation:
        grid = np.union1d(
            np.linspace(low, high, _CURVE_POINTS), np.linspace(mean - margin, mean + margin, _CURVE_POINTS)
        )
        label = f"normal: mean {mean:.3g}, s.d. {deviation:.3g}"
        ax.plot(grid, ndtr((grid - mean) / deviation), label=label, **style.CORRECTED)
        normal, sides = ndtr((values - mean) / deviation), np.array([below[:-1], below[1:]])
        side, atom = np.unravel_index(np.abs(sides - normal).argmax(), sides.shape)
        ends = (normal[atom], sides[side, atom])
        label = f"largest gap: {abs(ends[1] - ends[0]):.3g}"
        ax.plot([values[atom]] * 2, ends, linewidth=3, color=style.PRINTED["color"], label=label)
    style.finish(ax, x="output t", y="P(output ≤ t)")
    return ax


def _atoms(law: Mapping[Any, Any]) -> tuple[Any, Any]:
    """The values in increasing order, and their probabilities."""
    try:
        values, chances = np.array([(float(value), float(chance)) for value, chance in law.items()]).T
    except TypeError:
        raise InputError("A figure needs numbers, not symbols, for the weights, x and keep.") from None
    if not np.isfinite(values).all():
        raise InputError("An output of the network is too large for a float, so it cannot be drawn.")
    distinct, places = np.unique(values, return_inverse=True)
    return distinct, np.bincount(places, chances)
