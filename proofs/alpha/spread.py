"""How the margin is distributed over training sets at a finite n, by formula."""

from typing import NamedTuple

import numpy as np

from proofs.alpha import limit
from proofs.alpha.balls import CONSTANTS, in_constants
from proofs.alpha.data.resolvent import DiagonalCovariances
from proofs.alpha.data.theory import Theory
from proofs.alpha.floats import FloatLimit, summary
from proofs.alpha.setting import Setting
from proofs.evaluate.arithmetics import NUMPY
from proofs.evaluate.program import Program

_NOISE_IN_ONE_WEIGHT = limit.R**2 * limit.S
_NOISE_SHARE = 1 - limit.DEFINITIONS[limit.nu].xreplace({limit.tau: 0}) / limit.nu
_STABILITY = limit.G / (1 + limit.delta) ** 2


class Spread(NamedTuple):
    """The margin's mean and variance, and the order of the relative error that the formula leaves."""

    mean: float
    variance: float
    doubt: float


def margin_spread(setting: Setting, alpha: float) -> Spread:
    """The mean keeps every feature's own variance, which the limit does only where μ_j is large.

    For the variance, the weights are taken as independent normal variables, whose noise the limit gives up
    to a common factor. Noise moves both μᵀw and ‖w‖; leaving out the part that cancels errs on the high side.
    """
    values, counts = summary(setting.entries, signed=True)
    features = DiagonalCovariances(np.ones((2, len(values))), counts.astype(float))
    theory = Theory(
        np.array(setting.class_sizes, float), np.stack([-values, values]), features, known_midpoint=True
    )
    evaluate = FloatLimit(setting, values, counts)
    noise_share, stability = (evaluate(x, np.array([alpha]))[0] for x in (_NOISE_SHARE, _STABILITY))
    program = Program([in_constants(_NOISE_IN_ONE_WEIGHT)], [limit.alpha, limit.entry, *CONSTANTS], NUMPY)
    with np.errstate(all="raise"):
        mean = theory.predict(alpha, keep=float(setting.keep), ridge=float(setting.ridge)).margins[0]
        (noise,) = program(alpha, values, *evaluate.constants)
        noise *= max(noise_share, 0) / (noise @ counts)
        variance = (noise * values**2 + (mean * noise) ** 2 / 2) @ counts
        return Spread(mean, variance, 1 / (min(setting.class_sizes) * float(setting.keep) * stability))
