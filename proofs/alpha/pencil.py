"""Solves M(α)x = b(α) at many α, for a positive definite M that is quadratic in α and a b that is linear.

x is a smooth function of α. So one factorization also gives x's derivatives there, and their span holds the
solutions at the α nearby. Such a solution is kept only if its residual is near rounding; otherwise its α gets
a factorization of its own.
"""

import math

import numpy as np
from scipy.linalg import blas, lapack

from proofs.alpha.setting import Array
from proofs.errors import LimitError
from proofs.evaluate.blas import scipy_on_one_thread

TOLERANCE = 1e-10

_LEAST_PIVOT = 1e-13
_DERIVATIVES = 20
_SHARED_FROM_ROWS = 200
_SHARED_FROM_ALPHAS = 5


def _factorize(matrix: Array) -> Array:
    least = math.sqrt(_LEAST_PIVOT) * np.sqrt(np.abs(matrix.diagonal()))
    factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True, clean=False)
    if failed or (factor.diagonal() < least).any():
        raise LimitError("A simulated training set is too near singular for floats; use a larger ridge.")
    return np.asarray(factor)


def _divide(factor: Array, target: Array) -> Array:
    return np.asarray(blas.dtrsv(factor, blas.dtrsv(factor, target, lower=True), lower=True, trans=True))


@scipy_on_one_thread()
def solve_one(matrix: Array, target: Array) -> Array:
    """Overwrites ``matrix``."""
    return _divide(_factorize(matrix), target)


@scipy_on_one_thread()
def solve(matrices: Array, targets: Array, alphas: Array) -> Array:
    """x at each α (rows). ``matrices`` and ``targets`` stack the coefficients of 1, α and, for M, α²."""
    size = targets.shape[1]
    powers = np.vander(alphas, 3, increasing=True)
    wanted = powers[:, :2] @ targets
    solutions, basis = np.empty_like(wanted), np.empty((0, size))
    # M is singular near α = ±i, so two α are as close as their angles. The middle one goes first.
    angles = np.arctan(alphas)
    pending = np.argsort(np.abs(angles - (angles.min() + angles.max()) / 2))
    while len(pending):
        place, pending = pending[0], pending[1:]
        factor = _factorize((powers[place] @ matrices.reshape(3, -1)).reshape(size, size))
        solutions[place] = _divide(factor, wanted[place])
        if size >= _SHARED_FROM_ROWS and len(pending) >= _SHARED_FROM_ALPHAS and len(basis) < size // 4:
            series = _derivatives(matrices, targets[1], alphas[place], factor, solutions[place])
            basis = np.linalg.qr(np.concatenate([basis, series]).T)[0].T
            solutions[pending], residuals = _within(basis, matrices, powers[pending], wanted[pending])
            worst_first = np.argsort(-residuals)
            pending = pending[worst_first][~(residuals[worst_first] <= TOLERANCE)]
    return solutions


def _derivatives(matrices: Array, push: Array, alpha: float, factor: Array, solution: Array) -> Array:
    """Vectors that span x and its first derivatives at ``alpha``.

    Each Taylor coefficient follows from the two before it. They soon turn parallel, so the recurrence is run
    on orthonormal combinations of them, which have the same span (second-order Arnoldi).
    """
    size = len(solution)
    pairs = np.empty((_DERIVATIVES, 2 * size))
    latest, carried = solution, -push
    for step in range(_DERIVATIVES):
        linear, quadratic = matrices[1:] @ latest
        pair = np.concatenate([-_divide(factor, carried + linear + 2 * alpha * quadratic), quadratic])
        pair -= (pairs[:step, :size] @ pair[:size]) @ pairs[:step]
        pairs[step] = pair / (np.linalg.norm(pair[:size]) or 1)
        latest, carried = pairs[step, :size], pairs[step, size:]
    return np.vstack([solution, pairs[:, :size]])


def _within(basis: Array, matrices: Array, powers: Array, wanted: Array) -> tuple[Array, Array]:
    """The best solutions in the span of ``basis``, and their relative residuals."""
    images = basis @ matrices
    small = np.tensordot(powers, images @ basis.T, 1)
    mixes = np.linalg.solve(small, (wanted @ basis.T)[..., None])[..., 0]
    residuals = wanted - sum(
        power[:, None] * (mixes @ image) for power, image in zip(powers.T, images, strict=True)
    )
    # Each row is judged on its own scale, since the entries of μ may differ greatly in size.
    scales = np.sqrt(powers @ matrices.diagonal(axis1=1, axis2=2))
    left, whole = (np.linalg.norm(rows / scales, axis=1) for rows in (residuals, wanted))
    return mixes @ basis, left / np.maximum(whole, np.finfo(float).tiny)
