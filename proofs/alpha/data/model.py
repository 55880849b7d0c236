"""α-dropout for a ridge classifier on the user's own examples."""

from functools import cached_property, partial
from typing import Any, Literal

import numpy as np

from proofs.alpha.curves import float_alphas, unwrapped
from proofs.alpha.data import leave_one_out, ridges, scores
from proofs.alpha.data.arguments import checked_fill, checked_keep, checked_ridge
from proofs.alpha.data.examples import Array, checked_examples
from proofs.alpha.data.leave_one_out import Trial, balanced_mean
from proofs.alpha.data.result import DataOptimum, Dip, Method
from proofs.alpha.data.search import best_alpha
from proofs.alpha.data.theory import Theory
from proofs.alpha.data.training import Fill
from proofs.alpha.simulation import Simulation
from proofs.errors import InputError, LimitError
from proofs.evaluate.estimate import Estimate
from proofs.exact import whole
from proofs.parallel import Progress, run_tasks, task_seeds

MAX_DIGITS = 17
"""What a float holds."""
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
    def _search(self) -> tuple[float, tuple[Dip, ...]]:
        if self.keep == 1:
            return 0.0, ()
        return best_alpha(self.examples, self._theory, keep=self.keep, ridge=self.ridge)

    @property
    def formula_alpha(self) -> float:
        """The α that ``optimal_alpha`` chooses, without the cost of measuring its error."""
        return self._search[0]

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

        ``digits`` rounds α to that many significant digits before its error is measured. Nothing estimated
        from data can be certified, so ``certify=True`` is an error.
        """
        if certify:
            raise InputError(
                "certify=True needs a model made from mu: the errors on data are estimates, so leave it out."
            )
        draws = self._draws(draws)
        places = MAX_DIGITS if digits is None else whole(digits, "digits")
        if places > MAX_DIGITS:
            raise LimitError(f"digits is past the limit of {MAX_DIGITS} for data, where α is a float.")
        alpha, given = float(f"{self.formula_alpha:.{places}g}"), np.array([self.ridge])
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
            stationary_points=self._search[1],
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

    def simulate(
        self,
        alpha: Any,
        trials: Any = None,
        seed: Any = None,
        *,
        n_jobs: int | None = None,
        progress: Progress | None = None,
    ) -> Simulation:
        """Train on these rows under ``trials`` draws of the mask; by default, the draws of ``test_error``.

        The clean scores are those of rows left out, and ``variance`` is within a class. Each standard error
        counts the rows as well as the masks, so more trials do not bring it to 0.
        """
        alphas = float_alphas(alpha)
        fills = [self._fill(value) for value in alphas.flat]
        seeds = task_seeds(self.seed if seed is None else seed, self._draws(trials, "trials"))

        def report(before: int, done: int, total: int) -> None:
            if progress is not None:
                progress(before * total + done, len(fills) * total)

        found = []
        for index, fill in enumerate(fills):
            task = partial(scores.scores_of_draw, self.examples, self.keep, self.ridge, fill)
            draws = run_tasks(task, seeds, n_jobs=n_jobs, progress=partial(report, index))
            found.append(scores.averages(np.array(draws), self.examples))

        def gathered(name: str) -> Estimate:
            parts = ([getattr(one[name], part) for one in found] for part in ("value", "stderr"))
            return Estimate(*(unwrapped(np.reshape(part, alphas.shape)) for part in parts))

        return Simulation(**{name: gathered(name) for name in scores.AVERAGES}, trials=len(seeds))

    def mean(self, alpha: Any) -> Any:
        """The mean clean score of a row that is left out, signed so that a positive score is right."""
        return self.simulate(alpha).mean.value

    def variance(self, alpha: Any) -> Any:
        """The variance of that score within a class."""
        return self.simulate(alpha).variance.value

    def train_error(self, alpha: Any) -> Any:
        """The error on the masked training rows, with the boundary midway between their class means."""
        return self.simulate(alpha).train_error.value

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

    def _draws(self, draws: Any, name: str = "draws") -> int:
        rows = sum(self.n)
        if draws is None:
            return leave_one_out.default_draws(rows, self.keep)
        count = whole(draws, name)
        most = max(1, min(MAX_DRAWS, MAX_SCORES // rows))
        if count > most:
            raise LimitError(f"{name} is past the limit of {most:,} for {rows:,} rows.")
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
