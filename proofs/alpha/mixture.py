"""The chance that a masked sum plus normal noise is negative."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from proofs.alpha.setting import Array
from proofs.errors import LimitError

MAX_STATES = 2**16
"""Up to this many patterns of kept entries are enumerated."""
MAX_TERMS = 3 * 10**8
"""The most nodes times distinct entries in an inversion."""

_LOG_TOLERANCE = -32
_LOG_UNDERFLOW = -760
_BLOCK_TERMS = 2**17


@dataclass(frozen=True)
class Mixture:
    """T = offset + Σ Bⱼ shiftsⱼ + √(1 + Σ Bⱼ variancesⱼ) Z, for Bⱼ ~ Bernoulli(keep) and Z ~ N(0, 1).

    Entry i of the arrays stands for ``counts[i]`` independent terms. ``drop`` is 1 − keep, to full accuracy.
    """

    offset: float
    shifts: Array
    variances: Array
    counts: Array
    keep: float
    drop: float

    def below_zero(self) -> float:
        few = np.log1p(self.counts).sum() <= math.log(MAX_STATES + 0.5)
        return self.by_enumeration() if few else self.by_inversion()

    def by_enumeration(self) -> float:
        """P(T < 0), as a sum over how many terms of each kind are kept."""
        means, variances, log_weights = np.array([self.offset]), np.ones(1), np.zeros(1)
        for shift, variance, count in zip(self.shifts, self.variances, self.counts, strict=True):
            kept = np.arange(count + 1)
            log_binomial = -math.log1p(count) - special.betaln(kept + 1, count - kept + 1)
            log_chances = special.xlogy(kept, self.keep) + special.xlogy(count - kept, self.drop)
            means = np.add.outer(means, kept * shift).ravel()
            variances = np.add.outer(variances, kept * variance).ravel()
            log_weights = np.add.outer(log_weights, log_binomial + log_chances).ravel()
        return float(np.exp(log_weights) @ special.ndtr(-means / np.sqrt(variances)))

    def by_inversion(self) -> float:
        """P(T < 0) = (1/π) ∫₀^∞ Re E exp(−sT)/s dt on the line s = θ + it, by the trapezoid rule.

        The line passes through the saddle point, so that a tiny probability keeps its relative accuracy.
        """
        theta = self._saddle_point()
        log_bound = self._log_transform(theta)
        if log_bound < _LOG_UNDERFLOW:
            return 0.0
        # The rule's error is from copies of the law, 2π/step apart; Chernoff's bound makes them negligible.
        step = 2 * math.pi * theta / (max(self._log_transform(2 * theta), 0) - log_bound - _LOG_TOLERANCE)
        tilted = self._tilted_keep(theta)
        nodes = math.ceil(self._cutoff(tilted) / step)
        if nodes * len(self.counts) > MAX_TERMS:
            raise LimitError(
                f"The training error needs {nodes:.3g} nodes for each of {len(self.counts):,} distinct "
                f"entries of mu, past the limit of {MAX_TERMS:.0e} terms; simulate it instead."
            )
        total, block = 1 / (2 * theta), max(1, _BLOCK_TERMS // max(len(self.counts), 1))
        for first in range(1, nodes + 1, block):
            t = step * np.arange(first, min(first + block, nodes + 1))
            phases = np.outer(1j * t, theta * self.variances - self.shifts) - np.outer(
                t**2 / 2, self.variances
            )
            factors = special.log1p(tilted * special.expm1(phases))
            masked = np.maximum(factors.real, _LOG_UNDERFLOW) @ self.counts + 1j * (
                factors.imag @ self.counts
            )
            total += (
                np.exp(1j * t * (theta - self.offset) - t**2 / 2 + masked) / (theta + 1j * t)
            ).real.sum()
        return min(math.exp(log_bound) * step * total / math.pi, 1.0)

    def _exponents(self, theta: float) -> Array:
        return theta * (theta * self.variances / 2 - self.shifts)

    @property
    def _log_drop(self) -> float:
        return math.log(self.drop) if self.drop else -math.inf

    def _log_transform(self, theta: float) -> float:
        """log E exp(−θT)."""
        exponents = self._exponents(theta)
        small = np.log1p(self.keep * np.expm1(exponents.clip(-1, 1)))
        large = np.logaddexp(self._log_drop, math.log(self.keep) + exponents)
        masked = float(np.where(np.abs(exponents) < 1, small, large) @ self.counts)
        return theta * (theta / 2 - self.offset) + masked

    def _tilted_keep(self, theta: float) -> Array:
        """The chance that each term is kept, once the law is weighted by exp(−θT)."""
        chances: Array = special.expit(self._exponents(theta) + math.log(self.keep) - self._log_drop)
        return chances

    def _saddle_point(self) -> float:
        def slope(log_theta: float) -> float:
            theta = math.exp(log_theta)
            terms = self._tilted_keep(theta) * (theta * self.variances - self.shifts)
            return math.asinh(theta - self.offset + float(terms @ self.counts) - 1 / theta)

        reach = (
            2 + abs(self.offset) + np.abs(self.shifts) @ self.counts + math.sqrt(self.variances @ self.counts)
        )
        return math.exp(optimize.brentq(slope, -math.log(2 * reach), math.log(2 * reach), xtol=1e-3))

    def _cutoff(self, tilted: Array) -> float:
        """A t beyond which the integrand is negligible, by a bound on its size that falls with t."""

        def log_size(t: float) -> float:
            damping = np.maximum(tilted * np.expm1(-(t**2) / 2 * self.variances), np.nextafter(-1, 0))
            return float(np.log1p(damping) @ self.counts - t**2 / 2)

        t = math.sqrt(-2 * _LOG_TOLERANCE)
        for factor in (8, 2, 1.2):
            while log_size(t / factor) < _LOG_TOLERANCE:
                t /= factor
        return t
