"""The test error by ``formula``, in floats: its fixed point, and the two classes' margins."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import sympy as sp
from scipy.special import log_ndtr

from proofs.alpha import limit
from proofs.alpha.data import formula
from proofs.alpha.data.examples import Array, Examples
from proofs.alpha.data.resolvent import Covariances, DenseCovariances, LowRankCovariances, singular_features
from proofs.alpha.data.training import Fill, squared_scale
from proofs.alpha.definitions import n
from proofs.evaluate.arithmetics import NUMPY
from proofs.evaluate.program import Program

FIXED_POINT_TOLERANCE = 1e-5
MAX_NEWTON_STEPS = 100
MAX_MARGIN = 1e50
"""Keeps the logarithm of an error finite where a class has no variance."""


class _Programs(NamedTuple):
    noise: Program
    inverse: Program
    """The coefficients in R⁻¹ of C₁, C₂, D₁ and D₂."""
    feedback: Program
    step: Program
    scores: Program


@cache
def _programs(known_midpoint: bool) -> _Programs:
    parameters = [limit.keep, n, *formula.share, *formula.delta]
    traces = [*parameters, *formula.TRACES, *formula.PRODUCTS]
    inverse = formula.INVERSE_OF_R.xreplace(formula.MASKED)
    matrices = {matrix: sp.Dummy() for matrix in (*formula.C, *formula.D)}
    offset = {formula.offset: 0} if known_midpoint else {}
    scores = [*(formula.SCORE.table[name].xreplace(offset) for name in formula.mean), *formula.variance]

    def program(outputs: list[sp.Expr], *more: sp.Expr) -> Program:
        return Program(formula.in_traces(sp.Tuple(*outputs)), [*traces, *more], NUMPY)

    return _Programs(
        Program(
            [formula.NOISE], [limit.keep, limit.alpha, formula.entry_mean, formula.entry_variance], NUMPY
        ),
        Program([inverse.xreplace(matrices).diff(x) for x in matrices.values()], parameters, NUMPY),
        program([1 - formula.T[0, 0], formula.determinant]),
        program(list(formula.NEWTON_STEP)),
        program(scores, *formula.FORMS, formula.separation),
    )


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
        programs, rows, repeats = _programs(self.known_midpoint), self.counts.sum(), self.covariances.repeats
        penalty = ridge * squared_scale(keep, fill)
        (noise,) = programs.noise(keep, fill, self.means, self.covariances.variances)
        gap = self.means[1] - self.means[0]
        delta = np.zeros(2) if start is None else start
        for _ in range(MAX_NEWTON_STEPS):
            parameters = [keep, rows, *(self.counts / rows), *delta]
            weights = np.array(programs.inverse(*parameters))
            resolvent = self.covariances.resolvent(
                weights[:2], weights[2:] @ noise + penalty, noise, keep * gap
            )
            traces = [*parameters, *resolvent.traces, *resolvent.products.flat]
            # The map for δ is concave, so Newton's method converges from wherever T contracts, and it
            # contracts at the bound that R ≤ 1/penalty gives.
            if min(programs.feedback(*traces)) <= 0:
                delta = (keep**2 * self.covariances.variances + noise) @ repeats / (rows * penalty)
                continue
            step = np.array(programs.step(*traces))
            if (np.abs(step) <= FIXED_POINT_TOLERANCE * (1 + delta)).all():
                break
            delta = np.maximum(delta + step, 0)
        else:
            raise singular_features()

        direction = resolvent.solution
        forms = [*self.covariances.forms(direction), *(noise @ (repeats * np.square(direction)))]
        means, variances = np.reshape(programs.scores(*traces, *forms, direction @ (repeats * gap)), (2, 2))
        deviations = np.sqrt(np.maximum(variances, np.finfo(float).tiny))
        margins = np.clip(means / deviations, -MAX_MARGIN, MAX_MARGIN)
        return Prediction(float(np.logaddexp(*log_ndtr(-margins)) - np.log(2)), margins, delta)
