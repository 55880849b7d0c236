"""The α to use at the model's own n, where the large-n limit may mislead.

An α is recommended only on evidence that it beats α = 0 on the error averaged over training sets. That
average can be ruled by rare sets with a poor margin, so the margin's variance counts as well as its mean.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from flint import arb
from numpy.typing import NDArray
from scipy.special import log_ndtr, logsumexp, softmax

from proofs.alpha.digits import Number, midpoint
from proofs.alpha.floats import is_normal
from proofs.alpha.setting import Array, Setting
from proofs.alpha.simulation import Experiment, trial
from proofs.alpha.spread import margin_spread
from proofs.errors import ProofsError
from proofs.evaluate.precision import flint_precision
from proofs.parallel import task_seeds

SEED = 0
TRIALS = (64, 256, 1024, 2048)
"""The simulation stops at the first of these that settles the question, or at the last that it can afford."""
BUDGET = 3e11
"""In floating-point operations, so that the answer does not depend on the machine's speed."""
RESAMPLES = 1000

Method = Literal["simulation", "formula", "none"]

_OPERATIONS_TO_DRAW = 1000
_HANDFUL = 20
_FRACTIONS = (0.5, 0.25)
_ERROR_DIGITS = 3


@dataclass(frozen=True)
class Advice:
    """``alpha`` is the value to use, and ``reason`` says why.

    The errors are rough estimates at the model's own n: at ``alpha``, at the limit's optimum and at α = 0.
    They are ``None`` if ``method`` is "none".
    """

    alpha: Number
    method: Method
    reason: str
    error: Number | None = None
    error_at_optimum: Number | None = None
    error_at_zero: Number | None = None


class _Findings(NamedTuple):
    """For α = 0, the limit's optimum and then the other candidates."""

    method: Method
    source: str
    log_errors: Array
    helps: NDArray[np.bool_]


def advise(setting: Setting, optimum: Number, minima: Sequence[Number]) -> Advice:
    zero = midpoint(arb(0), optimum.digits)
    if not optimum:
        return Advice(zero, "none", "No α improves on 0 in the limit.")
    too_extreme = Advice(zero, "none", "This model is too extreme to check α at its own n, so keep α = 0.")
    if not all(map(is_normal, [optimum, *minima])):
        return too_extreme
    smaller = [midpoint(arb(float(f"{float(optimum) * share:.2g}")), 2) for share in _FRACTIONS]
    candidates = [zero, optimum, *(alpha for alpha in minima if alpha and alpha != optimum), *smaller]
    findings = _findings(setting, np.array(candidates, dtype=float))
    if findings is None:
        return too_extreme
    gains = np.where(findings.helps, findings.log_errors[0] - findings.log_errors, 0)
    # The optimum stands unless another candidate gains far more.
    chosen = 1 if gains[1] > gains.max() / 2 else int(gains.argmax())
    error, at_optimum, at_zero = (_exponential(findings.log_errors[place]) for place in (chosen, 1, 0))
    verdict = "helps" if findings.helps[1] else "hurts" if at_optimum > at_zero else "does not clearly help"
    reason = f"The limit's α {verdict}: error {at_optimum:.3g} against {at_zero:.3g} at α = 0"
    if chosen > 1:
        reason += f", and {error:.3g} at α = {candidates[chosen]:.3g}"
    return Advice(
        candidates[chosen], findings.method, f"{reason} ({findings.source}).", error, at_optimum, at_zero
    )


def _findings(setting: Setting, alphas: Array) -> _Findings | None:
    n, side = sum(setting.class_sizes), min(setting.p, sum(setting.class_sizes))
    cost = n * (setting.p + len(alphas)) * (4 * side + _OPERATIONS_TO_DRAW) + len(alphas) * side**3
    affordable = [count for count in TRIALS if count * cost <= BUDGET]
    with suppress(ProofsError, FloatingPointError):
        return _by_simulation(setting, alphas, affordable) if affordable else _by_formula(setting, alphas)
    return None


def _log_error(mean: Any, variance: Any) -> Any:
    """E Φ(−M) = Φ(−mean/√(1 + variance)) for a normal margin M."""
    return log_ndtr(-mean / np.sqrt(1 + variance))


def _log_errors(margins: Array, logs: Array) -> Array:
    """Two estimates from margins and their errors' logarithms (… × trials × α): the plain average, and one
    that allows for the poor training sets that a short run has not met."""
    plain = logsumexp(logs, axis=-2) - np.log(margins.shape[-2])
    return np.stack([plain, _log_error(margins.mean(axis=-2), margins.var(axis=-2, ddof=1))])


def _is_trustworthy(margins: Array) -> Any:
    """Where a handful of training sets make up an α's whole error, rarer ones may outweigh them all. Such an
    α must beat 0 on every training set."""
    shares = softmax(log_ndtr(-margins), axis=0)
    return (1 / np.square(shares).sum(axis=0) >= _HANDFUL) | (margins > margins[:, :1]).all(axis=0)


def _by_simulation(setting: Setting, alphas: Array, counts: Sequence[int]) -> _Findings:
    """Every α sees the same training sets. One helps if both estimates say so in every bootstrap resample."""
    experiment, rng = Experiment.of(setting, alphas), np.random.default_rng(SEED)
    seeds = task_seeds(SEED, counts[-1])
    rows: list[Array] = []
    for count in counts:
        rows += [trial(experiment, seed)[-1] for seed in seeds[len(rows) : count]]
        margins = np.array(rows)
        logs = log_ndtr(-margins)
        batches = np.array_split(rng.integers(count, size=(RESAMPLES, count)), count // TRIALS[0])
        resampled = np.concatenate([_log_errors(margins[batch], logs[batch]) for batch in batches], axis=1)
        better: Any = resampled < resampled[..., :1]
        helps, hurts = better.all(axis=(0, 1)) & _is_trustworthy(margins), ~better.any(axis=(0, 1))
        if helps[1] or (hurts[1] and count > TRIALS[0]):  # the other candidates get a second round
            break
    return _Findings(
        "simulation", f"{count:,} simulated training sets", _log_errors(margins, logs).max(axis=0), helps
    )


def _by_formula(setting: Setting, alphas: Array) -> _Findings:
    """An α helps if it still does with its variance doubled and its mean cut by the formula's own error."""
    mean, variance, doubt = np.array([margin_spread(setting, alpha) for alpha in alphas]).T
    helps = _log_error(mean * (1 - doubt), 2 * variance) < _log_error(mean[0], 0)
    return _Findings("formula", "by a finite-size formula", _log_error(mean, variance), helps)


def _exponential(logarithm: float) -> Number:
    with flint_precision(1200):  # enough for the exponent of any float
        return midpoint(arb(float(logarithm)).exp(), _ERROR_DIGITS)
