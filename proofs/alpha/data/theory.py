"""The large-n test error for any two class means Mₖ and covariances Cₖ.

With cₖ the class shares, ε the keep probability, and everything multiplied through by s²:

    Vₖ = ε²Cₖ + ε(1−ε) diag(diag Cₖ + (Mₖ − α)²)      the covariance of a masked row
    R = (Σ cₖVₖ/(1+δₖ) + γs²I)⁻¹,  δₖ = tr(VₖR)/n
    Tₖₗ = cₗ tr(VₖRVₗR)/(n(1+δₗ)²),  r = εR(M₂ − M₁),  e = (I − T)⁻¹(tr(VₗRCₖR)/n)ₗ
    class k's score has variance rᵀCₖr + Σ eₗ(cₗ rᵀVₗr/(1+δₗ)² + 1/cₗ)
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr

from proofs.alpha.data.examples import Array, Examples
from proofs.alpha.data.resolvent import Covariances, DenseCovariances, LowRankCovariances, singular_features
from proofs.alpha.data.training import Fill, squared_scale

FIXED_POINT_TOLERANCE = 1e-5
MAX_NEWTON_STEPS = 100
MAX_MARGIN = 1e50
"""Keeps the logarithm of an error finite where a class has no variance."""


@dataclass(frozen=True, eq=False)
class Prediction:
    """The logarithm of the mean of the two classes' errors, each class's mean score over its standard
    deviation, and the δ that gave them.
    """

    log_error: float
    margins: Array
    delta: Array


@dataclass(frozen=True, eq=False)
class Theory:
    """The formula at given class sizes, means (one row a class) and covariances."""

    counts: Array
    means: Array
    covariances: Covariances
    known_midpoint: bool = False

    @classmethod
    def estimated(cls, examples: Examples) -> "Theory":
        factors = [
            (examples.features[examples.classes == k] - examples.means[k]) / np.sqrt(examples.counts[k] - 1)
            for k in (0, 1)
        ]
        rows, columns = examples.features.shape
        covariances = LowRankCovariances(factors) if columns > rows else DenseCovariances(factors)
        return cls(examples.counts.astype(float), examples.means, covariances)

    def predict(self, fill: Fill, *, keep: float, ridge: float, start: Array | None = None) -> Prediction:
        """``start`` is a guess at δ, such as that of a nearby α."""
        n, repeats = self.counts.sum(), self.covariances.repeats
        shares = self.counts / n
        penalty = ridge * squared_scale(keep, fill)
        noise = keep * (1 - keep) * (self.covariances.variances + np.square(self.means - fill))
        gap = self.means[1] - self.means[0]
        # Each Vₖ as a combination of C₁, C₂ and the two diagonals of noise.
        masked = np.hstack([keep**2 * np.eye(2), np.eye(2)])
        delta = np.zeros(2) if start is None else start
        for _ in range(MAX_NEWTON_STEPS):
            weights = shares / (1 + delta)
            resolvent = self.covariances.resolvent(
                keep**2 * weights, weights @ noise + penalty, noise, keep * gap
            )
            damping = weights / (1 + delta)
            feedback = np.eye(2) - masked @ resolvent.products @ masked.T * damping / n
            # The map for δ is concave, so Newton's method converges from wherever T contracts, and it
            # contracts at the bound that R ≤ 1/penalty gives.
            if feedback[0, 0] <= 0 or np.linalg.det(feedback) <= 0:
                delta = (keep**2 * self.covariances.variances + noise) @ repeats / (n * penalty)
                continue
            step = np.linalg.solve(feedback, masked @ resolvent.traces / n - delta)
            if (np.abs(step) <= FIXED_POINT_TOLERANCE * (1 + delta)).all():
                break
            delta = np.maximum(delta + step, 0)
        else:
            raise singular_features()

        direction = resolvent.solution
        clean_forms = self.covariances.forms(direction)
        masked_forms = keep**2 * clean_forms + noise @ (repeats * np.square(direction))
        spill = np.linalg.solve(feedback, masked @ resolvent.products[:, :2] / n)
        variances = clean_forms + (damping * masked_forms + 1 / shares) @ spill
        # A midpoint estimated from the rows that trained the weights shifts every score.
        offset = 0 if self.known_midpoint else keep * np.diff(resolvent.traces[:2] / self.counts)[0] / 2
        margins = direction @ (repeats * gap) / 2 + np.array([offset, -offset])
        deviations = np.sqrt(np.maximum(variances, np.finfo(float).tiny))
        margins = np.clip(margins / deviations, -MAX_MARGIN, MAX_MARGIN)
        return Prediction(float(np.logaddexp(*log_ndtr(-margins)) - np.log(2)), margins, delta)
