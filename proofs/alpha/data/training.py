"""Ridge regression on features whose dropped entries are replaced by α.

Dividing the features by s is the same as multiplying the ridge by s², so this package leaves them unscaled.
"""

import numpy as np
from numpy.typing import NDArray

from proofs.alpha import limit
from proofs.alpha.data.examples import Array, Examples
from proofs.alpha.data.formula import SQUARED_SCALE
from proofs.evaluate.arithmetics import NUMPY
from proofs.evaluate.program import Program

Fill = float | Array
"""What replaces a dropped entry: one α, or one for each feature."""

TRUSTED_CONDITION = 1e10
"""Up to this condition number, a Gram matrix leaves six good digits; past it, the rows are decomposed."""

_SQUARED_SCALE = Program([SQUARED_SCALE], [limit.keep, limit.alpha**2], NUMPY)


def squared_scale(keep: float, fill: Fill) -> float:
    """s². With one α a feature, α² stands for the mean of their squares."""
    return float(_SQUARED_SCALE(keep, np.mean(np.square(fill)))[0])


def draw_mask(shape: tuple[int, ...], keep: float, rng: np.random.Generator) -> NDArray[np.bool_]:
    return rng.random(shape) < keep


def masked_rows(features: Array, kept: NDArray[np.bool_], fill: Fill) -> Array:
    """The training rows, with each feature centred."""
    # Taking α off first centres nothing differently, and makes the mask one product.
    rows: Array = features - fill
    rows *= kept
    rows -= rows.mean(axis=0)
    return rows


def spectrum(rows: Array, least_penalty: float) -> tuple[Array, Array, Array]:
    """``left``, ``squares`` and ``right`` such that centred ``rows`` are ``left @ right``.

    ``left`` has orthonormal columns, and the rows of ``right`` are orthogonal with squared norms ``squares``.
    The direction that centring removes is left out, so there are at most n − 1 of them.
    """
    n, p = rows.shape
    if p < n - 1:
        gram = rows.T @ rows
        squares, axes = np.linalg.eigh(gram)
        # A column of zeros, such as an image's border, adds an eigenvalue of 0 that does no harm.
        least = squares[min(np.count_nonzero(gram.diagonal() == 0), p - 1)]
        if squares[-1] < TRUSTED_CONDITION * (least + least_penalty):
            present = (squares >= least) & (squares > 0)
            sizes, axes = np.sqrt(squares[present]), axes[:, present]
            return rows @ (axes / sizes), sizes**2, (axes * sizes).T
        left, sizes, axes = np.linalg.svd(rows, full_matrices=False)
        return left, sizes**2, sizes[:, None] * axes
    from scipy.linalg import helmert

    contrasts = helmert(n)
    squares, axes = np.linalg.eigh(contrasts @ (rows @ rows.T) @ contrasts.T)
    if squares[-1] < TRUSTED_CONDITION * (squares[0] + least_penalty):
        left = contrasts.T @ axes
        return left, np.maximum(squares, 0), left.T @ rows
    left, sizes, axes = np.linalg.svd(contrasts @ rows, full_matrices=False)
    return contrasts.T @ left, sizes**2, sizes[:, None] * axes


def fit(examples: Examples, *, keep: float, ridge: float, fill: Fill, rng: np.random.Generator) -> Array:
    """The weights w from one draw of the mask. A clean x is scored by wᵀ(x − midpoint)."""
    rows = masked_rows(examples.features, draw_mask(examples.features.shape, keep, rng), fill)
    scale = squared_scale(keep, fill)
    weights: Array = np.sqrt(scale) * ridge_weights(rows, examples.targets, len(rows) * ridge * scale)
    return weights


def ridge_weights(rows: Array, targets: Array, penalty: float) -> Array:
    left, squares, right = spectrum(rows, penalty)
    weights: Array = targets @ left / (squares + penalty) @ right
    return weights
