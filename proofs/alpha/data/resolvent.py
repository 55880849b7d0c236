"""Traces of R = (w₁C₁ + w₂C₂ + diag(floor))⁻¹, at a cost set by the shorter side of the data."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.linalg import lapack

from proofs.alpha.data.examples import Array
from proofs.errors import InputError
from proofs.evaluate.blas import scipy_on_one_thread


@dataclass(frozen=True, eq=False)
class Resolvent:
    """For A and B among C₁, C₂ and two diagonal matrices: tr(AR), tr(ARBR), and R times a vector."""

    traces: Array
    products: Array
    solution: Array


class Covariances(Protocol):
    """The covariances C₁ and C₂. Column j stands for ``repeats[j]`` features."""

    variances: Array
    repeats: Array

    def forms(self, vector: Array) -> Array:
        """vᵀC₁v and vᵀC₂v."""

    def resolvent(self, weights: Array, floor: Array, diagonals: Array, vector: Array) -> Resolvent: ...


class DiagonalCovariances:
    """Independent features, with one row of ``variances`` a class."""

    def __init__(self, variances: Array, repeats: Array) -> None:
        self.variances, self.repeats = variances, repeats

    def forms(self, vector: Array) -> Array:
        return self.variances @ (self.repeats * np.square(vector))

    def resolvent(self, weights: Array, floor: Array, diagonals: Array, vector: Array) -> Resolvent:
        inverse = 1 / (weights @ self.variances + floor)
        applied = np.concatenate([self.variances, diagonals]) * inverse
        return Resolvent(applied @ self.repeats, applied * self.repeats @ applied.T, inverse * vector)


class DenseCovariances:
    """p × p matrices. Class k's ``factors`` are F with C = FᵀF."""

    def __init__(self, factors: list[Array]) -> None:
        self._matrices = np.stack([factor.T @ factor for factor in factors])
        self.variances = self._matrices.diagonal(axis1=1, axis2=2)
        self.repeats = np.ones(self._matrices.shape[1])

    def forms(self, vector: Array) -> Array:
        return self._matrices @ vector @ vector

    def resolvent(self, weights: Array, floor: Array, diagonals: Array, vector: Array) -> Resolvent:
        inverse = _inverse(np.einsum("k,kij->ij", weights, self._matrices), floor)
        applied = self._matrices @ inverse
        mixed = np.einsum("kij,ij->kj", applied, inverse) @ diagonals.T
        return Resolvent(
            np.concatenate([np.einsum("kii->k", applied), diagonals @ inverse.diagonal()]),
            _symmetric(_pair_traces(applied), mixed, diagonals @ np.square(inverse) @ diagonals.T),
            inverse @ vector,
        )


class LowRankCovariances:
    """The same for more features than rows, where Woodbury's identity needs only n × n matrices."""

    def __init__(self, factors: list[Array]) -> None:
        self._rows = np.concatenate(factors)
        self._membership = np.repeat(np.eye(2), [len(factor) for factor in factors], axis=1)
        self.variances = self._membership @ np.square(self._rows)
        self.repeats = np.ones(self._rows.shape[1])

    def forms(self, vector: Array) -> Array:
        return self._membership @ np.square(self._rows @ vector)

    def resolvent(self, weights: Array, floor: Array, diagonals: Array, vector: Array) -> Resolvent:
        # Scaled by the floor, R = I − GᵀHG with H = (I + GGᵀ)⁻¹, so that GR = HG.
        root = np.sqrt(floor)
        rows = np.sqrt(weights @ self._membership)[:, None] * self._rows / root
        diagonals, vector = diagonals / floor, vector / root
        by_class = self._membership / weights[:, None]
        gram = rows @ rows.T
        inverse = _inverse(gram.copy(), np.ones(len(rows)))
        applied, hat = inverse @ rows, inverse @ gram
        leverages = np.einsum("ij,ij->j", rows, applied)
        weighted = np.stack([(applied * diagonal) @ rows.T for diagonal in diagonals])
        return Resolvent(
            np.concatenate([by_class @ hat.diagonal(), diagonals @ (1 - leverages)]),
            _symmetric(
                by_class @ np.square(hat) @ by_class.T,
                by_class @ np.square(applied) @ diagonals.T,
                diagonals * (1 - 2 * leverages) @ diagonals.T + _pair_traces(weighted),
            ),
            (vector - (applied @ vector) @ rows) / root,
        )


@scipy_on_one_thread()
def _inverse(matrix: Array, added_diagonal: Array) -> Array:
    """The inverse of the positive definite ``matrix + diag(added_diagonal)``. Overwrites ``matrix``."""
    matrix.flat[:: len(matrix) + 1] += added_diagonal
    factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
    if failed:
        raise singular_features()
    lower: Array = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
    inverse = lower + lower.T
    np.fill_diagonal(inverse, lower.diagonal())
    return inverse


def singular_features() -> InputError:
    return InputError(
        "ridge is too small for features so near to linearly dependent: raise it, or rescale them."
    )


def _pair_traces(matrices: Array) -> Array:
    traces: Array = matrices.reshape(2, -1) @ matrices.transpose(0, 2, 1).reshape(2, -1).T
    return traces


def _symmetric(top: Array, corner: Array, bottom: Array) -> Array:
    whole = np.empty((4, 4))
    whole[:2, :2], whole[:2, 2:], whole[2:, :2], whole[2:, 2:] = top, corner, corner.T, bottom
    return whole
