"""α-dropout for a ridge classifier on the user's own examples."""

from functools import cached_property
from typing import Any, Literal

import numpy as np

from proofs.alpha.curves import float_alphas, unwrapped
from proofs.alpha.data import leave_one_out, ridges
from proofs.alpha.data.examples import Array, checked_examples
from proofs.alpha.data.leave_one_out import Trial, balanced_mean
from proofs.alpha.data.result import DataOptimum, Method
from proofs.alpha.data.search import best_alpha
from proofs.alpha.data.theory import Theory
from proofs.alpha.data.training import Fill, checked_fill, checked_keep, checked_ridge
from proofs.errors import LimitError
from proofs.exact import whole
from proofs.parallel import Progress

MAX_DRAWS = 10_000
MAX_SCORES = 5_000_000
"""The limit on ``draws`` times the number of rows."""


class DataModel:
    """What ``AlphaModel.from_data`` returns. ``X`` is (examples × features), and ``y`` has any two labels.

    A clean example x is scored by wᵀ(x − midpoint of the class means). Every error is the mean of the two
    classes' errors. ``seed`` fixes the masks; ``draws`` is how many to average over.

    >>> rng = np.random.default_rng(0)
    >>> y = np.arange(200) % 2
    >>> X = 5 + rng.normal(size=(200, 10)) + y[:, None]
    >>> best = DataModel(X, y, keep=0.5).optimal_alpha()
    >>> 4 < best.alpha < 7, best.helps, best.certified
    (True, True, False)
    """

    def __init__(
        self, X: Any, y: Any, *, keep: Any = None, drop: Any = None, ridge: Any = 0.01, seed: Any = 0
    ) -> None:
        self.keep = checked_keep(keep, drop)
        self.ridge = checked_ridge(ridge)
        self.seed = whole(seed, "seed", minimum=0)
        self.examples = checked_examples(X, y)

    @property
    def labels(self) -> tuple[Any, Any]:
        return self.examples.labels

    @property
    def n(self) -> tuple[int, int]:
        """The class sizes, in the order of ``labels``."""
        first, second = self.examples.counts.tolist()
        return first, second

    @property
    def p(self) -> int:
        return int(self.examples.features.shape[1])

    def __repr__(self) -> str:
        return f"DataModel(p={self.p}, n={self.n}, keep={self.keep:g}, ridge={self.ridge:g})"

    @cached_property
    def _theory(self) -> Theory:
        return Theory.estimated(self.examples)

    @cached_property
    def formula_alpha(self) -> float:
        """The α that ``optimal_alpha`` chooses, without the cost of measuring its error."""
        return (
            best_alpha(self.examples, self._theory, keep=self.keep, ridge=self.ridge)
            if self.keep < 1
            else 0.0
        )

    def optimal_alpha(
        self,
        digits: Any = None,
        *,
        certify: bool = False,
        draws: Any = None,
        n_jobs: int | None = None,
        progress: Progress | None = None,
    ) -> DataOptimum:
        """The formula's α, compared by leave-one-out with α = 0, each feature's mean and a tuned ridge.

        ``digits`` and ``certify`` have no effect: a result from data is in floats and is never certified.
        """
        draws = self._draws(draws)
        alpha, given = self.formula_alpha, np.array([self.ridge])
        grid = ridges.ridge_grid(self.examples, self.keep, self.ridge)
        trials = [Trial(0.0, grid)]
        if self.keep < 1:
            trials += [Trial(alpha, given), Trial(self.examples.feature_means, given)]
        by_ridge, *others = self._mistakes(trials, draws, n_jobs, progress)
        at_zero = by_ridge[0]
        at_alpha, at_means = [wrong[0] for wrong in others] or [at_zero, at_zero]
        best_ridge, at_best_ridge = ridges.tuned(by_ridge, self.examples)

        def method(name: str, alpha: float | Literal["mean"], ridge: float, wrong: Array) -> Method:
            error, stderr = balanced_mean(wrong, self.examples)
            saved = at_zero - wrong
            gain, gain_stderr = balanced_mean(saved, self.examples) if saved.any() else (0.0, 0.0)
            return Method(
                name=name,
                alpha=alpha,
                ridge=ridge,
                error=error,
                stderr=stderr,
                gain=gain,
                gain_stderr=gain_stderr,
            )

        return DataOptimum(
            alpha=alpha,
            chosen=method("best α", alpha, self.ridge, at_alpha),
            at_zero=method("α = 0", 0.0, self.ridge, at_zero),
            feature_means=method("feature means", "mean", self.ridge, at_means),
            tuned_ridge=method("tuned ridge", 0.0, float(grid[best_ridge]), at_best_ridge),
            predicted_error=self.predicted_error(alpha) if self.keep < 1 else None,
            draws=draws,
        )

    def test_error(
        self, alpha: Any, *, draws: Any = None, n_jobs: int | None = None, progress: Progress | None = None
    ) -> Any:
        """The leave-one-out error at one α, or at each of an array of them."""
        alphas = float_alphas(alpha)
        trials = [Trial(self._fill(value), np.array([self.ridge])) for value in alphas.flat]
        mistakes = self._mistakes(trials, self._draws(draws), n_jobs, progress)
        errors = [balanced_mean(wrong[0], self.examples)[0] for wrong in mistakes]
        return unwrapped(np.reshape(errors, alphas.shape))

    def predicted_error(self, alpha: Any) -> Any:
        """The formula's error at one α or an array. It takes the sample for the population, so is too low."""
        alphas = float_alphas(alpha)
        logarithms = [
            self._theory.predict(self._fill(value), keep=self.keep, ridge=self.ridge).log_error
            for value in alphas.flat
        ]
        return unwrapped(np.exp(logarithms).reshape(alphas.shape))

    def _fill(self, alpha: Any) -> Fill:
        return checked_fill(alpha, self.examples.feature_means)

    def _draws(self, draws: Any) -> int:
        rows = sum(self.n)
        if draws is None:
            return leave_one_out.default_draws(rows, self.keep)
        count = whole(draws, "draws")
        most = max(1, min(MAX_DRAWS, MAX_SCORES // rows))
        if count > most:
            raise LimitError(f"draws is past the limit of {most:,} for {rows:,} rows.")
        return count

    def _mistakes(
        self, trials: list[Trial], draws: int, n_jobs: int | None, progress: Progress | None
    ) -> list[Array]:
        return leave_one_out.mistakes(
            self.examples,
            trials,
            keep=self.keep,
            draws=draws,
            seed=self.seed,
            n_jobs=n_jobs,
            progress=progress,
        )
